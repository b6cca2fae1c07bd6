//! The log file: an event a line. The engine's own logs read back to the same ids; any other needs only a
//! `day`, an `action` and any names in each event.

mod flat;
mod names;
mod raw_event;
mod read;
mod split;
#[cfg(test)]
mod tests;
mod value;
mod vocabulary_file;
mod write;

pub use read::Id;
pub(crate) use read::Log;
pub(crate) use vocabulary_file::VocabularyFile;
pub(crate) use write::{write, write_from};
