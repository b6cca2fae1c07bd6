//! Tells a history in the words of a theme. Knows nothing of any one world.
//!
//! `plots` tells each life as one story, or `beats` and `sitter` as episodes, in sentences that hold no names.
//! `ensemble` picks the lives to feature, and `render` then names everyone. The unedited cast is always composed first and in the same order, so an
//! edit to one life never rewords another.

mod assemble;
mod beats;
pub(crate) mod cast;
pub(crate) mod compose;
mod edits;
pub(crate) mod english;
mod ensemble;
pub(crate) mod history;
mod kin;
mod names;
pub(crate) mod piece;
mod plots;
mod portrait;
mod public;
mod relationships;
pub(crate) mod render;
mod revise;
mod sitter;
mod teller;
#[cfg(test)]
mod tests;
pub(crate) mod theme;
mod ties;
pub(crate) mod value;

pub(crate) use edits::Edits;
pub(crate) use ensemble::Asked;
pub(crate) use names::Own;
pub(crate) use plots::Matter;
pub(crate) use teller::{Brief, Memory, Teller};

use crate::sift::Match;

/// Who is an archetype.
pub(crate) struct Label {
    pub name: String,
    pub counts_stories: bool,
    /// One for each character who is.
    pub matches: Vec<Match>,
    /// Those who are in the public history too.
    pub public_matches: Vec<Match>,
}
