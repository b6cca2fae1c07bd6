//! A genetic algorithm for any kind of genome.
//!
//! A [`Problem`] says how genomes are made, bred and scored. A [`Strategy`] says who breeds and who goes on.
//! A [`Search`] is the plain, serialisable state of one run, which ends at its [`Limits`] and says why it stopped.
//! A result depends on the seed alone: not on threads, nor on where the search was saved and resumed.
//!
//! ```
//! use bygones::evolve::rand::RngExt;
//! use bygones::evolve::{Limits, Problem, Random, Search, Stop, Tournament};
//!
//! /// Spell a word, knowing only how many letters are right.
//! struct Spell(&'static [u8]);
//!
//! impl Problem for Spell {
//!     type Genome = Vec<u8>;
//!
//!     fn random(&self, random: &mut Random) -> Vec<u8> {
//!         self.0.iter().map(|_| random.random_range(b'a'..=b'z')).collect()
//!     }
//!
//!     fn cross(&self, first: &mut Vec<u8>, second: &mut Vec<u8>, random: &mut Random) {
//!         let cut = random.random_range(1..first.len());
//!         first[cut..].swap_with_slice(&mut second[cut..]);
//!     }
//!
//!     fn mutate(&self, word: &mut Vec<u8>, random: &mut Random) {
//!         let place = random.random_range(0..word.len());
//!         word[place] = random.random_range(b'a'..=b'z');
//!     }
//!
//!     fn evaluate(&self, word: &Vec<u8>, _seed: u64) -> f64 {
//!         word.iter().zip(self.0).filter(|(letter, wanted)| letter == wanted).count() as f64
//!     }
//! }
//!
//! let mut search = Search::new(Tournament::new(100), Limits::default().generations(200).target(7.0), 1);
//! assert_eq!(search.run(&Spell(b"bygones")), Stop::Target);
//! assert_eq!(search.best().unwrap().genome, b"bygones");
//! ```

mod decision;
mod finals;
mod forest;
mod individual;
mod limits;
mod racing;
mod search;
mod survival;
#[cfg(test)]
mod tests;
mod tournament;
mod truncation;

/// The release of `rand` whose traits [`Random`] implements. Use this re-export, so that the versions always match.
pub use rand;
use serde::{Deserialize, Serialize};

pub(crate) use decision::rounded_p;
pub use decision::{Decision, Test, Verdict};
pub use individual::Individual;
pub use limits::{Limits, Stop};
pub use racing::Racing;
pub use search::{Record, Search};
pub use tournament::Tournament;
pub use truncation::Truncation;

/// The source of every draw that an operator makes.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A kind of genome, its operators and its fitness.
pub trait Problem {
    /// One candidate solution.
    type Genome: Clone + PartialEq;

    /// A genome with no parents.
    fn random(&self, random: &mut Random) -> Self::Genome;

    /// Turns copies of two parents into their two children.
    fn cross(&self, first: &mut Self::Genome, second: &mut Self::Genome, random: &mut Random);

    /// Changes a genome at random.
    fn mutate(&self, genome: &mut Self::Genome, random: &mut Random);

    /// The fitness of a genome. Higher is better, so negate a cost; NaN counts as the worst.
    /// Any noise must come from `seed`.
    fn evaluate(&self, genome: &Self::Genome, seed: u64) -> f64;

    /// One fitness for each genome and seed, in order. A strategy asks for a whole generation at once,
    /// so override this to spread a costly fitness over threads. By default it stays on the caller's.
    fn evaluate_all(&self, trials: &[(&Self::Genome, u64)]) -> Vec<f64> {
        trials.iter().map(|&(genome, seed)| self.evaluate(genome, seed)).collect()
    }

    /// Numbers from 0 to 1 that describe a genome, by which [`Racing`] tells genomes apart and learns which children
    /// are worth evaluating. By default there are none, and every child is evaluated.
    fn features(&self, _genome: &Self::Genome) -> Vec<f64> {
        Vec::new()
    }
}

/// Who breeds, and who goes on to the next generation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Strategy {
    /// See [`Racing`].
    Racing(Racing),
    /// See [`Tournament`].
    Tournament(Tournament),
    /// See [`Truncation`].
    Truncation(Truncation),
}

impl From<Racing> for Strategy {
    fn from(strategy: Racing) -> Self {
        Self::Racing(strategy)
    }
}

impl From<Tournament> for Strategy {
    fn from(strategy: Tournament) -> Self {
        Self::Tournament(strategy)
    }
}

impl From<Truncation> for Strategy {
    fn from(strategy: Truncation) -> Self {
        Self::Truncation(strategy)
    }
}
