//! Scores many worlds at once, on every thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::error::{Error, Fault, Result};
use crate::setting::{Outcome, Scorer, Setting};
use crate::sift::too_costly;
use crate::world::Genome;
use crate::{parallel, random};

/// How many worlds show whether a goal is too costly to count at all.
const FIRST_WORLDS: usize = 6;

/// Simulates and scores batches of one setting's worlds in parallel.
pub(crate) struct Worlds<'a> {
    pub setting: &'a Setting,
    stop: &'a AtomicBool,
    on_each: &'a (dyn Fn() + Sync),
    /// Scorers that no thread is using, kept for their buffers.
    idle: Mutex<Vec<Scorer>>,
    has_begun: AtomicBool,
    /// Why no more worlds are worth simulating. It stops the work as `stop` does.
    hopeless: OnceLock<Error>,
    /// For each goal, whether it was too costly to count in some world.
    gave_up: Vec<AtomicBool>,
}

impl<'a> Worlds<'a> {
    /// Once `stop` is set, no new world starts and a batch fails with `ErrorKind::Interrupted`.
    pub fn new(setting: &'a Setting, stop: &'a AtomicBool) -> Self {
        let gave_up = setting.goals.iter().map(|_| AtomicBool::new(false)).collect();
        Self {
            setting,
            stop,
            on_each: &|| (),
            idle: Mutex::default(),
            has_begun: AtomicBool::new(false),
            hopeless: OnceLock::new(),
            gave_up,
        }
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

    /// The outcome of each trial's genome on its seed, in order. It fails at once if a goal is too costly to count in
    /// most of the first worlds, since a search would grind on at a score of 0.
    pub fn score(&self, trials: &[(&Genome, u64)]) -> Result<Vec<Outcome>> {
        let score =
            |trials| parallel::map(trials, |&(genome, seed)| self.score_one(genome, seed)).into_iter().collect();
        if self.has_begun.swap(true, Ordering::Relaxed) {
            return score(trials);
        }
        let (first, rest) = trials.split_at(trials.len().min(FIRST_WORLDS));
        let first: Vec<Outcome> = score(first)?;
        let is_hopeless =
            |goal: usize| 2 * first.iter().filter(|world| world.goals[goal].gave_up).count() > first.len();
        let hopeless = self.setting.goals.iter().enumerate().filter(|&(number, _)| is_hopeless(number));
        Error::all(hopeless.map(|(_, goal)| too_costly(&goal.archetype)))
            .map_err(|error| self.hopeless.get_or_init(|| error).clone())?;
        Ok([first, score(rest)?].concat())
    }

    /// A warning for each goal that was too costly to count in some of the worlds.
    pub fn warnings(&self) -> Vec<Fault> {
        let goals = self.setting.goals.iter().zip(&self.gave_up).filter(|(_, gave_up)| gave_up.load(Ordering::Relaxed));
        goals
            .map(|(goal, _)| {
                Fault::new(format!("some worlds scored nothing for a goal: {}", too_costly(&goal.archetype)))
            })
            .collect()
    }

    /// The outcomes of `genome` on the seeds `random::derive(seed, series, 0..count)`.
    pub fn sample(&self, genome: &Genome, seed: u64, series: &str, count: u64) -> Result<Vec<Outcome>> {
        self.score(&(0..count).map(|index| (genome, random::derive(seed, series, index))).collect::<Vec<_>>())
    }

    /// The outcome of one world of each of `genomes`, on the same seeds as `sample` takes.
    pub fn one_of_each(&self, genomes: &[Genome], seed: u64, series: &str) -> Result<Vec<Outcome>> {
        self.score(&Vec::from_iter(genomes.iter().zip((0..).map(|index| random::derive(seed, series, index)))))
    }

    /// As `sample`, each with its seed.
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
        let interrupted = self.stop.load(Ordering::Relaxed).then(Error::interrupted);
        interrupted.or_else(|| self.hopeless.get().cloned()).map_or(Ok(()), Err)
    }

    fn score_one(&self, genome: &Genome, seed: u64) -> Result<Outcome> {
        self.check_stop()?;
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut scorer = spare.unwrap_or_else(|| Scorer::new(self.setting));
        let outcome = scorer.score(genome, seed);
        idle().push(scorer);
        let given_up = outcome.goals.iter().zip(&self.gave_up).filter(|(goal, _)| goal.gave_up);
        given_up.for_each(|(_, gave_up)| gave_up.store(true, Ordering::Relaxed));
        self.count_one();
        Ok(outcome)
    }
}
