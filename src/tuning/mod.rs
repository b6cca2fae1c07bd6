//! The profile problem: which temperaments make a world meet a setting's goals? Joins `setting`'s score to `evolve`.
//! `finder` goes on from a tuning to the one world that is told, by way of `beam` and `shortlist`.

mod beam;
mod checkpoint;
mod choice;
mod counting;
mod files;
mod finder;
mod ledger;
mod operators;
mod options;
mod problem;
pub(crate) mod remedy;
mod run;
mod shortlist;
mod simulation;
#[cfg(test)]
mod tests;
mod tuned;
mod worlds;

use std::sync::atomic::AtomicBool;

pub(crate) use choice::Choice;
pub(crate) use counting::find_counted;
pub use files::Profiles;
#[cfg(feature = "cli")]
pub(crate) use files::genome_json;
pub(crate) use files::{PROFILES_FILE, SEARCH_FILES, check_profiles, profiles_file, profiles_schema};
pub(crate) use finder::{Finder, Found, Work, best_world};
pub use options::Method;
pub(crate) use options::Options;
pub(crate) use problem::ProfileProblem;
pub(crate) use run::Tuning;
use shortlist::Shortlist;
pub(crate) use simulation::Simulation;
pub(crate) use tuned::{Estimate, Step, Tuned};
pub(crate) use worlds::Worlds;

use crate::error::Result;
use crate::setting::Setting;

/// Runs a whole tuning, with no progress reports. Fails with `ErrorKind::Interrupted` soon after `stop` is set.
pub(crate) fn tune(setting: &Setting, options: &Options, seed: u64, stop: &AtomicBool) -> Result<Tuned> {
    Tuning::new(setting, options, seed)?.run(&Worlds::new(setting, stop), |_| Ok(()))
}
