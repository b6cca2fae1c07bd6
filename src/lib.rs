//! A backstory simulation engine. `ARCHITECTURE.md` is the map of the code.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod chronicle;
mod cli;
pub mod director;
mod error;
pub mod evolve;
mod experiment;
mod export;
mod input;
mod output;
mod quest;
mod random;
mod report;
mod run;
mod setting;
mod sift;
pub mod stats;
mod story;
mod tuning;
mod words;
mod world;

#[doc(hidden)]
pub use cli::run_command_line;
pub use error::{Error, ErrorKind, Result};
