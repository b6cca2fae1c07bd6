//! Scores many worlds at once, on every thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::setting::{Outcome, Scorer, Setting};
use crate::world::Profile;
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

    /// The outcome of each trial's profiles on its seed, in order.
    pub fn score(&self, trials: &[(&[Profile], u64)]) -> Result<Vec<Outcome>> {
        parallel::map(trials, |&(profiles, seed)| self.score_one(profiles, seed)).into_iter().collect()
    }

    /// The outcomes of `profiles` on the seeds `random::derive(seed, series, 0..count)`.
    pub fn sample(&self, profiles: &[Profile], seed: u64, series: &str, count: u64) -> Result<Vec<Outcome>> {
        self.score(&(0..count).map(|index| (profiles, random::derive(seed, series, index))).collect::<Vec<_>>())
    }

    pub(super) fn check_stop(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
    }

    fn score_one(&self, profiles: &[Profile], seed: u64) -> Result<Outcome> {
        self.check_stop()?;
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut scorer = spare.unwrap_or_else(|| Scorer::new(self.setting));
        let outcome = scorer.score(profiles, seed);
        idle().push(scorer);
        (self.on_each)();
        Ok(outcome)
    }
}
