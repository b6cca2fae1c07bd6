//! Scores many worlds at once, on every thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::setting::{Outcome, Scorer, Setting};
use crate::world::Genome;
use crate::{parallel, random};

/// Simulates and scores batches of one setting's worlds in parallel.
pub(crate) struct Worlds<'a> {
    pub setting: &'a Setting,
    stop: &'a AtomicBool,
    on_each: &'a (dyn Fn() + Sync),
    /// Scorers that no thread is using, kept for their buffers.
    idle: Mutex<Vec<Scorer>>,
}

impl<'a> Worlds<'a> {
    /// Once `stop` is set, no new world starts and a batch fails with `ErrorKind::Interrupted`.
    pub fn new(setting: &'a Setting, stop: &'a AtomicBool) -> Self {
        Self { setting, stop, on_each: &|| (), idle: Mutex::default() }
    }

    /// Calls `on_each` after every world, from any thread.
    pub fn counted_by(self, on_each: &'a (dyn Fn() + Sync)) -> Self {
        Self { on_each, ..self }
    }

    /// The worlds of another setting, which are stopped and counted along with these.
    pub fn of<'b>(&self, setting: &'b Setting) -> Worlds<'b>
    where
        'a: 'b,
    {
        Worlds::new(setting, self.stop).counted_by(self.on_each)
    }

    /// The outcome of each trial's genome on its seed, in order.
    pub fn score(&self, trials: &[(&Genome, u64)]) -> Result<Vec<Outcome>> {
        parallel::map(trials, |&(genome, seed)| self.score_one(genome, seed)).into_iter().collect()
    }

    /// The outcomes of `genome` on the seeds `random::derive(seed, series, 0..count)`.
    pub fn sample(&self, genome: &Genome, seed: u64, series: &str, count: u64) -> Result<Vec<Outcome>> {
        self.score(&(0..count).map(|index| (genome, random::derive(seed, series, index))).collect::<Vec<_>>())
    }

    /// The same, each with its seed.
    pub(super) fn sample_with_seeds(
        &self,
        genome: &Genome,
        seed: u64,
        series: &str,
        count: u64,
    ) -> Result<Vec<(u64, Outcome)>> {
        Ok((0..)
            .map(|index| random::derive(seed, series, index))
            .zip(self.sample(genome, seed, series, count)?)
            .collect())
    }

    pub(super) fn count_one(&self) {
        (self.on_each)();
    }

    pub(super) fn check_stop(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
    }

    fn score_one(&self, genome: &Genome, seed: u64) -> Result<Outcome> {
        self.check_stop()?;
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut scorer = spare.unwrap_or_else(|| Scorer::new(self.setting));
        let outcome = scorer.score(genome, seed);
        idle().push(scorer);
        self.count_one();
        Ok(outcome)
    }
}
