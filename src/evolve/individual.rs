//! A genome and what is known of its fitness.

use serde::{Deserialize, Serialize};

/// Scores are held within this, so that their sums and squares stay finite and JSON can hold them.
const LARGEST_SCORE: f64 = 1e100;

/// A genome and the scores that it has had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Individual<G> {
    /// Its number in the search: how many evaluations came before its first.
    pub id: u64,
    /// The candidate solution.
    pub genome: G,
    /// The mean of `scores`.
    pub fitness: f64,
    /// The result of each evaluation, oldest first.
    pub scores: Vec<f64>,
}

impl<G> Individual<G> {
    pub(super) fn new(id: u64, genome: G) -> Self {
        Self { id, genome, fitness: -LARGEST_SCORE, scores: Vec::new() }
    }

    pub(super) fn add(&mut self, score: f64) {
        self.scores.push(score);
        self.fitness = mean(self.scores.iter().copied());
    }
}

pub(super) fn bounded(score: f64) -> f64 {
    if score.is_nan() { -LARGEST_SCORE } else { score.clamp(-LARGEST_SCORE, LARGEST_SCORE) }
}

pub(super) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}

/// Puts the fittest first; equals keep their order.
pub(super) fn rank<G>(individuals: &mut [Individual<G>]) {
    individuals.sort_by(|first, second| second.fitness.total_cmp(&first.fitness));
}
