//! Tells a history: chooses each life's beats, then words them from a theme. Knows nothing of any one world.
//!
//! `ensemble` picks the lives, `beats` their episodes, and `portrait` composes those into sentences that hold no
//! names; `render` then names everyone. The unedited cast is always composed first and in the same order, so an
//! edit to one life never rewords another.

mod assemble;
mod beats;
pub(crate) mod cast;
pub(crate) mod compose;
mod edits;
pub(crate) mod english;
mod ensemble;
pub(crate) mod history;
mod names;
pub(crate) mod piece;
mod portrait;
pub(crate) mod render;
mod teller;
#[cfg(test)]
mod tests;
pub(crate) mod theme;
mod ties;
pub(crate) mod value;

pub(crate) use edits::Edits;
pub(crate) use ensemble::Asked;
pub(crate) use names::Own;
pub(crate) use teller::{Brief, Memory, Teller};

use crate::sift::Match;

/// Who is an archetype.
pub(crate) struct Label {
    pub name: String,
    pub counts_stories: bool,
    /// One for each character who is.
    pub matches: Vec<Match>,
}
