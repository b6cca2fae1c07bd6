//! The strategy of García-Ortega and others' backstories paper.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::individual::rank;
use super::{Problem, Random, Search, Stop};

/// Parents, their children and their mutated copies form one pool. The best of it go on, and random newcomers
/// fill the rest. Each genome is scored once and for all, by the mean of several evaluations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Truncation {
    /// The size of each generation.
    pub population: usize,
    /// How many pairs of random parents are crossed in a generation, for two children each.
    pub crossings: usize,
    /// How many of the pool go on.
    pub survivors: usize,
    /// How many evaluations each genome gets.
    pub samples: usize,
}

impl Truncation {
    /// Crossings of 35% and survivors of 90% of `population`, rounded down, and 10 samples.
    pub fn new(population: usize) -> Self {
        Self { population, crossings: population * 35 / 100, survivors: population * 90 / 100, samples: 10 }
    }

    pub(super) fn advance<P: Problem>(
        &self,
        search: &mut Search<P::Genome>,
        problem: &P,
        random: &mut Random,
    ) -> Option<Stop> {
        let (size, samples) = (self.population.max(1), self.samples.max(1));
        let mut pool = std::mem::take(&mut search.population);
        if pool.is_empty() {
            let founders = search.found(size, problem, random);
            pool = search.admit(founders, samples, problem, random);
        } else {
            let mut genomes = Vec::new();
            for _ in 0..self.crossings {
                let [mut first, mut second] = [(); 2].map(|()| pool[random.random_range(0..pool.len())].genome.clone());
                problem.cross(&mut first, &mut second, random);
                genomes.extend([first, second]);
            }
            for parent in &pool {
                let mut copy = parent.genome.clone();
                problem.mutate(&mut copy, random);
                genomes.extend((copy != parent.genome).then_some(copy));
            }
            let (offspring, survivors) = (genomes.len(), self.survivors.clamp(1, size));
            genomes.extend((survivors..size).map(|_| problem.random(random)));

            let mut admitted = search.admit(genomes, samples, problem, random);
            let mut newcomers = admitted.split_off(offspring.min(admitted.len()));
            pool.append(&mut admitted);
            rank(&mut pool);
            pool.truncate(survivors);
            pool.append(&mut newcomers);
        }
        rank(&mut pool);
        search.population = pool;
        search.limit_met(samples)
    }
}
