//! The run folder: choosing the world that goes in it, telling that world, and opening it again.

mod choice;
mod edits_file;
mod files;
mod record;
mod telling;
pub(crate) mod themes;

pub(crate) use choice::best_world;
pub(crate) use edits_file::{EDITS_FILE, read_edits, read_edits_file};
pub(crate) use record::Record;
pub(crate) use telling::{Run, Told};
