//! Profiles and dials as a genome, with a world's outcome as its fitness.

use std::cell::RefCell;

use rand::RngExt;

use super::operators::{paper, standard};
use super::{Method, Worlds};
use crate::evolve::{Problem, Random};
use crate::rulebook::Dial;
use crate::world::Genome;

pub(crate) struct ProfileProblem<'w, 'a> {
    worlds: &'w Worlds<'a>,
    method: Method,
    profiles: usize,
    dials: &'a [Dial],
    /// Each evaluation since this was last emptied.
    pub trials: RefCell<Vec<(Genome, f64)>>,
}

impl<'w, 'a> ProfileProblem<'w, 'a> {
    pub fn new(worlds: &'w Worlds<'a>, method: Method, profiles: usize) -> Self {
        Self { worlds, method, profiles, dials: worlds.setting.world.dials(), trials: RefCell::default() }
    }
}

impl Problem for ProfileProblem<'_, '_> {
    type Genome = Genome;

    fn random(&self, random: &mut Random) -> Genome {
        let allele = if self.method == Method::Paper { paper::allele } else { standard::allele };
        let profiles = (0..self.profiles).map(|_| std::array::from_fn(|_| allele(random))).collect();
        Genome { profiles, dials: self.dials.iter().map(|dial| dial.at(allele(random))).collect() }
    }

    fn cross(&self, first: &mut Genome, second: &mut Genome, random: &mut Random) {
        let cross = if self.method == Method::Paper { paper::cross } else { standard::cross };
        cross(&mut first.profiles, &mut second.profiles, random);
        for (first, second) in first.dials.iter_mut().zip(&mut second.dials) {
            if random.random() {
                std::mem::swap(first, second);
            }
        }
    }

    fn mutate(&self, genome: &mut Genome, random: &mut Random) {
        let mutate = if self.method == Method::Paper { paper::mutate } else { standard::mutate };
        mutate(&mut genome.profiles, random);
        for (value, dial) in genome.dials.iter_mut().zip(self.dials) {
            if random.random_ratio(1, 4) {
                *value = dial.at(standard::nudged(dial.share(*value), random));
            }
        }
    }

    fn evaluate(&self, genome: &Genome, seed: u64) -> f64 {
        self.evaluate_all(&[(genome, seed)])[0]
    }

    /// An interrupted batch scores nothing, and `Tuning` throws its generation away.
    fn evaluate_all(&self, trials: &[(&Genome, u64)]) -> Vec<f64> {
        let Ok(outcomes) = self.worlds.score(trials) else { return vec![0.0; trials.len()] };
        let is_as_published = self.method == Method::Paper;
        let scores: Vec<_> =
            outcomes.iter().map(|outcome| if is_as_published { outcome.score } else { outcome.fitness }).collect();
        self.trials.borrow_mut().extend(trials.iter().map(|&(genome, _)| genome.clone()).zip(scores.iter().copied()));
        scores
    }

    /// Each profile's effective traits, then their means, since what helps one profile often helps them all.
    fn features(&self, genome: &Genome) -> Vec<f64> {
        let mut traits = self.worlds.setting.world.expressed(&genome.profiles);
        if let count @ 2.. = traits.len() {
            traits.push(std::array::from_fn(|each| traits.iter().map(|own| own[each]).sum::<f64>() / count as f64));
        }
        let mut features = traits.into_flattened();
        features.extend(self.dials.iter().zip(&genome.dials).map(|(dial, &value)| dial.share(value)));
        features
    }
}
