//! When a search stops, and why it did.

use serde::{Deserialize, Serialize};

/// When a search stops: at the first of these that it meets. With none, only an observer stops it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub(super) generations: Option<u32>,
    pub(super) evaluations: Option<u64>,
    pub(super) target: Option<f64>,
}

impl Limits {
    /// Breeds at most this many generations after the first, which has no parents.
    #[must_use]
    pub fn generations(self, most: u32) -> Self {
        Self { generations: Some(most), ..self }
    }

    /// Never evaluates more often than this. The last generation is cut short to fit.
    #[must_use]
    pub fn evaluations(self, most: u64) -> Self {
        Self { evaluations: Some(most), ..self }
    }

    /// Stops once the best fitness is at least this.
    #[must_use]
    pub fn target(self, fitness: f64) -> Self {
        Self { target: Some(fitness), ..self }
    }
}

/// Why a search stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// It bred as many generations as it was allowed.
    Generations,
    /// It spent its evaluations, or its operators made nothing new to spend them on.
    Evaluations,
    /// The best fitness reached the target.
    Target,
    /// Its observer asked it to. Running it again goes on from here.
    Interrupted,
}
