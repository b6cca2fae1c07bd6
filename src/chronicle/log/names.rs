//! Gives each name in a log an index.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::chronicle::{Action, Vocabulary, own_number};
use crate::input::find_name;

pub(super) const MAX_ACTIONS: usize = 8192;
/// The engine's ids never get this high, so a name such as `p99999999` is kept as a plain label.
pub(super) const MAX_NUMBER: usize = 1 << 26;
/// Names with a number below this are found again without hashing.
const MAX_SHORT_CUT: usize = 1 << 22;

/// The names of one kind of thing, in order of first appearance. The engine's own are `PREFIX` and a number: `c17`.
#[derive(Default)]
pub(super) struct Names<'a, const PREFIX: u8> {
    names: IndexSet<Cow<'a, str>, FxBuildHasher>,
    /// A cache from the number in such a name to its index in `names`.
    by_number: Vec<Option<u32>>,
}

impl<'a, const PREFIX: u8> Names<'a, PREFIX> {
    #[inline]
    pub fn index(&mut self, name: Cow<'a, str>) -> usize {
        let Some(number) = own_number(&name, PREFIX).filter(|&number| number < MAX_SHORT_CUT) else {
            return self.names.insert_full(name).0;
        };
        if number >= self.by_number.len() {
            self.by_number.resize(number + 1, None);
        }
        *self.by_number[number].get_or_insert_with(|| self.names.insert_full(name).0 as u32) as usize
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The number in each name, if all are as the engine writes them, and below `limit`.
    pub fn numbers(&self, limit: Option<usize>) -> Option<Vec<usize>> {
        let limit = limit.unwrap_or(MAX_NUMBER);
        self.names.iter().map(|name| own_number(name, PREFIX).filter(|&number| number < limit)).collect()
    }

    pub fn into_labels(self) -> Vec<String> {
        self.names.into_iter().map(Cow::into_owned).collect()
    }
}

/// The action of that name in any spelling, added if new. `None` once there are too many.
pub(super) fn action_called(name: &str, vocabulary: &mut Vocabulary) -> Option<Action> {
    match find_name(name, vocabulary.action_names()) {
        Some(index) => Some(vocabulary.spell(Action(index as u16), name.trim())),
        None if vocabulary.action_names().len() < MAX_ACTIONS => vocabulary.add_action(name.trim()),
        None => None,
    }
}
