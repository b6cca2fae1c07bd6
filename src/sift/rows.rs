//! Finds the rows of one lookup: in a table of the whole log or, while that is less work, in one character's events.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::Arc;

use super::Index;
use super::pattern::{Bindings, Role, RoleKind};
use super::plan::Lookup;
use super::table::{Filter, Row, Table, key_sought};
use crate::chronicle::CharacterId;

/// How many of a log's characters a search is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asked {
    /// So few that most of a table would go unread.
    Few,
    Many,
}

impl Asked {
    /// `Few` is no more than one character for this many events.
    const EVENTS_EACH: usize = 500;

    pub fn about(characters: usize, index: &Index<'_>) -> Self {
        if characters <= index.indexed().len() / Self::EVENTS_EACH { Self::Few } else { Self::Many }
    }
}

pub(super) struct RowFinder<'a> {
    index: &'a Index<'a>,
    pub lookup: &'a Lookup,
    table: OnceCell<Arc<Table>>,
    /// A known role that is a character, if lives may be read in place of the table.
    life_of: Option<Role>,
    /// The filter for lives, and how many more of their events may be read before the table would have been cheaper.
    reading: OnceCell<(Filter<'a>, Cell<usize>)>,
}

impl<'a> RowFinder<'a> {
    pub fn new(index: &'a Index<'a>, lookup: &'a Lookup, asked: Asked) -> Self {
        let character = lookup.known_fields().find(|(field, _)| field.kind() == RoleKind::Character);
        let life_of = character.filter(|_| asked == Asked::Few).map(|(_, role)| role);
        Self { index, lookup, table: OnceCell::new(), life_of, reading: OnceCell::new() }
    }

    /// The rows among `positions` that may agree with `bindings`, in log order.
    #[inline]
    pub fn rows(&self, bindings: &Bindings, positions: Range<u32>) -> Cow<'_, [Row]> {
        if self.table.get().is_none()
            && let Some(rows) = self.read_life(bindings, &positions)
        {
            return Cow::Owned(rows);
        }
        let table = self.table.get_or_init(|| self.index.tables.get(self.index, self.lookup));
        Cow::Borrowed(table.rows(self.lookup, bindings, positions.start, positions.end))
    }

    /// `None` if it is time to make the table.
    fn read_life(&self, bindings: &Bindings, positions: &Range<u32>) -> Option<Vec<Row>> {
        let who = CharacterId::new(bindings[self.life_of?].checked_sub(1)? as usize);
        let (filter, allowance) = self.reading.get_or_init(|| {
            let filter = Filter::new(self.index, self.lookup);
            let table_cost = filter.actions.iter().map(|&(action, _)| self.index.positions(action).len()).sum();
            (filter, Cell::new(table_cost))
        });
        let life = self.index.life(who);
        let life = &life[life.partition_point(|&position| position < positions.start)..];
        let life = &life[..life.partition_point(|&position| position < positions.end)];
        allowance.set(allowance.get().checked_sub(life.len())?);
        let (key, mut rows) = (key_sought(self.lookup, bindings), Vec::new());
        for &position in life {
            let action = self.index.events[position as usize].action;
            if let Some(&(_, is_mutual)) = filter.actions.iter().find(|(wanted, _)| *wanted == action) {
                filter.rows(position, is_mutual, |row| rows.extend((row.key == key).then_some(row)));
            }
        }
        Some(rows)
    }
}
