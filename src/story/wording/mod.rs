//! Turns a template into text, in two steps so that a rename never changes the wording.
//!
//! `compose` picks among a template's options, looking facts up through `value`, and gives a `piece::Composed`: words
//! and ids. `render` then writes in the names and pronouns, and makes the verbs agree.

pub(crate) mod compose;
pub(crate) mod piece;
pub(crate) mod render;
pub(crate) mod value;
