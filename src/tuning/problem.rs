//! Profiles as a genome, with a world's score as its fitness.

use super::operators::{paper, standard};
use super::{Method, Worlds};
use crate::evolve::{Problem, Random};
use crate::world::Profile;

pub(super) struct ProfileProblem<'w, 'a> {
    pub worlds: &'w Worlds<'a>,
    pub method: Method,
    pub profiles: usize,
}

impl Problem for ProfileProblem<'_, '_> {
    type Genome = Vec<Profile>;

    fn random(&self, random: &mut Random) -> Vec<Profile> {
        let allele = if self.method == Method::Paper { paper::allele } else { standard::allele };
        (0..self.profiles).map(|_| std::array::from_fn(|_| allele(random))).collect()
    }

    fn cross(&self, first: &mut Vec<Profile>, second: &mut Vec<Profile>, random: &mut Random) {
        let cross = if self.method == Method::Paper { paper::cross } else { standard::cross };
        cross(first, second, random);
    }

    fn mutate(&self, profiles: &mut Vec<Profile>, random: &mut Random) {
        let mutate = if self.method == Method::Paper { paper::mutate } else { standard::mutate };
        mutate(profiles, random);
    }

    fn evaluate(&self, profiles: &Vec<Profile>, seed: u64) -> f64 {
        self.evaluate_all(&[(profiles, seed)])[0]
    }

    /// An interrupted batch scores nothing, and `Tuning` throws its generation away.
    fn evaluate_all(&self, trials: &[(&Vec<Profile>, u64)]) -> Vec<f64> {
        let trials: Vec<_> = trials.iter().map(|&(profiles, seed)| (profiles.as_slice(), seed)).collect();
        match self.worlds.score(&trials) {
            Ok(outcomes) => outcomes.iter().map(|outcome| outcome.score).collect(),
            Err(_) => vec![0.0; trials.len()],
        }
    }

    /// Each profile's effective traits, then their means, since what helps one profile often helps them all.
    fn features(&self, profiles: &Vec<Profile>) -> Vec<f64> {
        let mut traits = self.worlds.setting.world.expressed(profiles);
        if let count @ 2.. = traits.len() {
            traits.push(std::array::from_fn(|each| traits.iter().map(|own| own[each]).sum::<f64>() / count as f64));
        }
        traits.into_flattened()
    }
}
