//! Finds the cheapest set of a given size in which no two quests conflict.
//!
//! The cheapest quests are the answer unless they break a rule. Then a branch and bound usually proves the best set
//! in a few steps. The problem is NP-hard, though, and where exclusions are too tangled for that to end within a
//! frame, the genetic algorithm goes on from the best set so far. Effort is counted in steps, never in time.

mod board;
mod exact;
mod genetic;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

pub(super) use board::{Board, Conflicts};

use super::options::MAX_OFFER;

/// The steps that the branch and bound normally gets: a few milliseconds' worth.
const USUAL_STEPS: usize = 300_000;
/// The steps for one last, long search, made only when no full set has been found, before reporting failure.
const LAST_STEPS: usize = 30_000_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    /// Its place in the pool.
    pub quest: usize,
    pub cost: f64,
    /// It goes against the player's grain.
    pub contrary: bool,
}

/// One selection problem: choose `size` of the `candidates` without conflicts, at the least total cost.
pub(super) struct Task<'a> {
    pub conflicts: Conflicts<'a>,
    /// The cheapest first.
    pub candidates: &'a [Candidate],
    pub size: usize,
    /// The set must hold a contrary quest. Then `size` is 1 or more, and there is one among the candidates.
    pub needs_contrary: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Failure {
    Impossible,
    /// There may be a set, but it was not found.
    NotFound,
}

/// A set of quests, as indexes into a task's `candidates`.
type Set = Vec<usize>;

impl Task<'_> {
    /// How many quests there would be if each giver had only one.
    pub fn groups(&self) -> usize {
        self.candidates.iter().map(|candidate| self.conflicts.group(candidate.quest)).collect::<FxHashSet<_>>().len()
    }

    fn cost(&self, set: &[usize]) -> f64 {
        set.iter().map(|&place| self.candidates[place].cost).sum()
    }

    fn quests(&self, set: Set) -> Vec<usize> {
        set.into_iter().map(|place| self.candidates[place].quest).collect()
    }

    /// The best set that the usual effort finds, which may be short; or `None` if none can be full.
    fn attempt(&self, seed: u64) -> Option<Set> {
        let sets = genetic::Sets::new(self);
        let greedy = sets.build(&[]);
        let full = greedy.len() == self.size;
        if full && greedy.iter().copied().eq(0..self.size) {
            return Some(greedy);
        }
        let outcome = exact::search(self, full.then_some(greedy), USUAL_STEPS);
        if outcome.finished { outcome.best } else { Some(sets.evolve(outcome.best, seed)) }
    }
}

/// The quests of the cheapest set.
pub(super) fn cheapest(task: &Task, seed: u64) -> Result<Vec<usize>, Failure> {
    let set = task.attempt(seed).ok_or(Failure::Impossible)?;
    if set.len() == task.size {
        return Ok(task.quests(set));
    }
    let outcome = exact::search(task, None, LAST_STEPS);
    outcome.best.map(|set| task.quests(set)).ok_or(if outcome.finished {
        Failure::Impossible
    } else {
        Failure::NotFound
    })
}

/// The quests of the cheapest set, of the task's size or else of the largest size that can be found.
pub(super) fn as_many_as_fit(task: &mut Task, seed: u64) -> Vec<usize> {
    // Sizes below `low` are known to fit, and sizes from `high` on not to.
    let (mut low, mut high, mut best) = (1, task.size.min(MAX_OFFER) + 1, Vec::new());
    task.size = high - 1;
    while low < high {
        match task.attempt(seed).filter(|set| set.len() == task.size) {
            Some(set) => (low, best) = (task.size + 1, set),
            None => high = task.size,
        }
        task.size = (low + high) / 2;
    }
    task.quests(best)
}
