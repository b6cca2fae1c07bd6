//! The generational strategy of Utsch and others' drama manager.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::individual::rank;
use super::{Individual, Problem, Random, Search, Stop};

/// Each generation is replaced by the children of tournament winners. For a fitness without noise:
/// a child that equals its parent keeps the parent's score. [`Search::best`] is the best of any generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tournament {
    /// The size of each generation.
    pub population: usize,
    /// How many, drawn at random, compete to be each parent.
    pub entrants: usize,
    /// The chance that a pair of parents is crossed.
    pub crossover: f64,
    /// The chance that a child is mutated.
    pub mutation: f64,
    /// How many of the best go on unchanged.
    pub elite: usize,
}

impl Tournament {
    /// Tournaments of 10, crossover 0.6, mutation 0.4 and no elite.
    pub fn new(population: usize) -> Self {
        Self { population, entrants: 10, crossover: 0.6, mutation: 0.4, elite: 0 }
    }

    pub(super) fn advance<P: Problem>(
        &self,
        search: &mut Search<P::Genome>,
        problem: &P,
        random: &mut Random,
    ) -> Option<Stop> {
        let (mut next, unscored) = if search.population.is_empty() {
            (Vec::new(), search.found(self.population.max(1), problem, random))
        } else {
            self.breed(&search.population, problem, random)
        };
        next.append(&mut search.admit(unscored, 1, problem, random));
        rank(&mut next);
        if let Some(best) = next.first().filter(|best| search.best().is_none_or(|old| best.fitness > old.fitness)) {
            search.champion = Some(best.clone());
        }
        search.population = next;
        search.limit_met(1)
    }

    /// The next generation: those whose scores are known, and those to be evaluated.
    fn breed<P: Problem>(
        &self,
        ranked: &[Individual<P::Genome>],
        problem: &P,
        random: &mut Random,
    ) -> (Vec<Individual<P::Genome>>, Vec<P::Genome>) {
        let size = self.population.max(1);
        let mut scored = Vec::with_capacity(size);
        scored.extend(ranked.iter().take(self.elite).cloned());
        let mut unscored = Vec::with_capacity(size);
        while scored.len() + unscored.len() < size {
            let parents = [(); 2].map(|()| winner(ranked, self.entrants, random));
            let [mut first, mut second] = parents.map(|parent| parent.genome.clone());
            if random.random::<f64>() < self.crossover {
                problem.cross(&mut first, &mut second, random);
            }
            let room = size - scored.len() - unscored.len();
            for (mut genome, parent) in [first, second].into_iter().zip(parents).take(room) {
                if random.random::<f64>() < self.mutation {
                    problem.mutate(&mut genome, random);
                }
                if genome == parent.genome {
                    scored.push(Individual { genome, scores: parent.scores.clone(), ..*parent });
                } else {
                    unscored.push(genome);
                }
            }
        }
        (scored, unscored)
    }
}

/// The best of `entrants` drawn from `ranked`, which is not empty and has its best first.
pub(super) fn winner<'a, T>(ranked: &'a [T], entrants: usize, random: &mut Random) -> &'a T {
    let places = (0..entrants.max(1)).map(|_| random.random_range(0..ranked.len()));
    &ranked[places.min().unwrap_or(0)]
}
