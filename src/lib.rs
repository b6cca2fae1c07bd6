//! A backstory simulation engine: say what cast you need, and get characters whose pasts really happened.
//!
//! ```
//! let setting = bygones::Setting::built_in("haven")?;
//! let run = bygones::generate(&setting, 7)?;
//! for character in run.featured().take(3) {
//!     println!("{}\n", character.story());
//! }
//! # Ok::<(), bygones::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Give the engine your files | [`Project`], [`FileSource`] |
//! | Read and check them | [`Setting`], [`Theme`], [`check`] |
//! | Make a cast | [`generate`], or [`Generator`] for options, progress and cancelling |
//! | Read, edit, export and keep it | [`Run`], [`cast`], [`Quest`], [`Edits`], `RunFolder` |
//! | Give it deeds, and let time pass | [`Run::advance`], [`Deed`], [`Time`] |
//! | Play in its world | [`Campaign`] |
//! | Offer any quests to a player | [`director`] |
//! | Step a world yourself | [`World`] |
//! | Question a history or a table | [`EventLog`], [`compare`], [`stats`] |
//! | Do all that from another language | [`Session`] |
//!
//! With `default-features = false` the engine needs no terminal, disk, network or threads, and builds for
//! `wasm32-unknown-unknown`. `docs/library.md` is the guide, and `ARCHITECTURE.md` the map of the code.

#![warn(missing_docs)]
#![deny(unsafe_code)]
// Some of the engine's internals have only the command for a caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod campaign;
pub mod cast;
mod chronicle;
#[cfg(feature = "cli")]
mod cli;
mod customs;
mod deed;
pub mod director;
mod english;
mod error;
mod event_log;
pub mod evolve;
#[cfg(feature = "cli")]
mod experiment;
#[cfg(feature = "cli")]
mod explore;
mod export;
mod input;
mod live_world;
mod output;
mod parallel;
mod play;
mod project_files;
mod quest;
mod random;
mod report;
mod request;
mod rulebook;
mod run;
mod script;
mod setting;
mod sift;
pub mod stats;
mod store;
mod story;
#[cfg(feature = "cli")]
mod studio;
mod theme;
mod tuning;
mod world;

pub use campaign::{Belief, Campaign, Changes, Feeling, Opinion, Sighting};
pub use chronicle::log::Id;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{run_command_line, run_command_line_as};
pub use deed::{Deed, Deeds};
pub use error::{Error, ErrorKind, Fault, Result, Span};
pub use event_log::{EventLog, Explanation, Finding, Findings};
pub use export::Format;
pub use input::{FileSource, Project};
pub use live_world::{Tally, World};
pub use output::File;
pub use project_files::{Checked, FileKind, check};
pub use quest::Quest;
pub use quest::outline::{Entry, Outline};
pub use report::sample::CompareOptions;
pub use report::{TableComparison, compare};
pub use request::Session;
pub use run::{GenerateOptions, Generator, Progress, Run, Stage, TellOptions, Time, generate};
pub use setting::{GoalResult, ProfileCount, Setting};
#[cfg(feature = "folders")]
pub use store::RunFolder;
pub use story::Edits;
pub use theme::Theme;
pub use tuning::{Method as SearchMethod, Profiles};
