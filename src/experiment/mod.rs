//! Plans, cells, resume and shards. Only a kind of study, such as `tuning`, knows how a cell is computed.
//!
//! A *condition* is one combination of the levels that a plan varies, and a *cell* is one repeat of a condition.

mod cell;
mod director;
mod fields;
mod file;
mod plan;
pub(crate) mod runner;
pub(crate) mod slurm;
mod store;
mod study;
mod summary;
#[cfg(test)]
mod tests;
mod tuning;

pub(crate) use cell::{Cell, Shard};
pub(crate) use file::PlanFile;
pub(crate) use plan::Plan;
pub(crate) use store::Store;
pub(crate) use summary::Summary;

/// Each kind of study, by the name that a plan's `study` gives it. The first is the default.
const STUDIES: &[(&str, study::Prepare)] = &[("tuning", tuning::prepare), ("director", director::prepare)];
