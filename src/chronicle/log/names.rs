//! Gives each name in a log an index.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::chronicle::{Action, Vocabulary};
use crate::input::find_name;

pub(super) const MAX_ACTIONS: usize = 4096;
/// The engine numbers nothing this high, so a name such as `p99999999` is someone else's.
const MAX_NUMBER: usize = 1 << 26;

/// Names in order of first appearance.
#[derive(Default)]
pub(super) struct Names<'a>(IndexSet<Cow<'a, str>, FxBuildHasher>);

impl<'a> Names<'a> {
    pub fn index(&mut self, name: Cow<'a, str>) -> usize {
        self.0.insert_full(name).0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The number in each name, if all are as the engine writes them: `prefix`, then a number below `limit`.
    pub fn numbers(&self, prefix: char, limit: Option<usize>) -> Option<Vec<usize>> {
        let number = |name: &Cow<'_, str>| {
            let digits =
                name.strip_prefix(prefix).filter(|digits| *digits == "0" || !digits.starts_with(['0', '+']))?;
            digits.parse().ok().filter(|&number| number < limit.unwrap_or(MAX_NUMBER))
        };
        self.0.iter().map(number).collect()
    }

    pub fn into_labels(self) -> Vec<String> {
        self.0.into_iter().map(Cow::into_owned).collect()
    }
}

/// The action of that name in any spelling, added if new. `None` once there are too many.
pub(super) fn action_called(name: &str, vocabulary: &mut Vocabulary) -> Option<Action> {
    match find_name(name, vocabulary.action_names()) {
        Some(index) => Some(Action(index as u16)),
        None if vocabulary.action_names().len() < MAX_ACTIONS => vocabulary.add_action(name.trim()),
        None => None,
    }
}
