//! Tells the caller how generating is going, and lets them stop it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};

/// How far a [`Generator`](crate::Generator) has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing.
    pub stage: Stage,
    /// The worlds simulated in this stage so far, or the steps of telling.
    pub done: u64,
    /// About how many the stage takes at most. It may end sooner.
    pub total: u64,
    /// The best score that the search has seen.
    pub best_score: Option<f64>,
}

/// The stages of generating. If the first two do not meet the goals, they may come round once more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Searching for profiles that meet the goals.
    Tuning,
    /// Searching through time for a world of the best profiles that meets the goals.
    ChoosingWorld,
    /// Recording that world and putting it into words, in a few steps.
    Telling,
    /// Before telling, if goals were missed: trying changes to the world that might meet them.
    SeekingAdvice,
    /// Scoring given profiles, for the request `simulate`.
    Simulating,
}

impl Stage {
    /// What other languages call it, such as `choosing_world`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tuning => "tuning",
            Self::ChoosingWorld => "choosing_world",
            Self::Telling => "telling",
            Self::SeekingAdvice => "seeking_advice",
            Self::Simulating => "simulating",
        }
    }
}

type Callback<'a> = Box<dyn FnMut(Progress) -> ControlFlow<()> + Send + 'a>;

/// Passes progress from every thread to the caller, and the caller's wish to stop back to them.
pub(crate) struct Reporter<'a> {
    state: Mutex<(Progress, Callback<'a>)>,
    pub stop: AtomicBool,
}

impl<'a> Reporter<'a> {
    pub fn new(callback: Callback<'a>) -> Self {
        let progress = Progress { stage: Stage::Tuning, done: 0, total: 0, best_score: None };
        Self { state: Mutex::new((progress, callback)), stop: AtomicBool::new(false) }
    }

    pub fn update(&self, change: impl FnOnce(&mut Progress)) {
        let (progress, callback) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        change(progress);
        self.stop.fetch_or(callback(*progress).is_break(), Ordering::Relaxed);
    }

    pub fn begin(&self, stage: Stage, total: u64) -> Result<()> {
        self.check(|progress| *progress = Progress { stage, done: 0, total, ..*progress })
    }

    /// Updates the progress, and fails if the caller has asked to stop.
    pub fn check(&self, change: impl FnOnce(&mut Progress)) -> Result<()> {
        self.update(change);
        if self.stop.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
    }
}
