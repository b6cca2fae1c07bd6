//! The archetype language: finds and explains matches in any history. Does no I/O.
//!
//! `written` turns JSON into an [`Archetype`]: alternatives, each a list of conditions that must all hold.
//! `plan` orders the conditions by what is already bound, and `search` backtracks through that order over an
//! [`Index`]. For scoring, a [`Sieve`] counts the simplest archetypes as events stream past, and keeps for
//! the others only the events that they need.

mod archetype;
mod condition;
mod explain;
mod found;
mod grouped;
mod index;
mod outline;
mod pairs;
mod pattern;
mod plan;
mod rows;
mod search;
mod sieve;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod written;

pub(crate) use archetype::Archetype;
pub(crate) use found::{Bound, Match, too_costly};
pub(crate) use index::Index;
pub(crate) use outline::Outline;
pub(crate) use pattern::{Line, check_word, tidy};
pub(crate) use sieve::Sieve;
pub(crate) use written::Written;

/// Which characters count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Among {
    /// Everyone who ever lived.
    #[default]
    All,
    /// Those alive at the end.
    Living,
    /// Those alive at the end, and not away.
    Present,
}

impl Among {
    pub fn words(self) -> &'static str {
        ["all", "the living", "those present"][self as usize]
    }
}
