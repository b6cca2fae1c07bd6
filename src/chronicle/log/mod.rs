//! The log file: an event a line. The engine's own logs read back to the same ids; any other needs only a
//! `day`, an `action` and any names in each event, as JSON or as a table.

mod dates;
mod dialect;
mod file;
mod flat;
mod names;
mod own;
mod raw_event;
mod read;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod tidy;
mod value;
mod vocabulary_file;
mod write;

pub(crate) use dialect::{Dialect, advice};
pub use file::Id;
pub(crate) use file::Log;
pub(crate) use vocabulary_file::VocabularyFile;
pub(crate) use write::{write, write_from};
