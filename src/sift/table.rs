//! The events that fit one pattern, grouped by the values of the roles that a search knows when it asks.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Index;
use super::grouped::Grouped;
use super::pattern::{Bindings, Field, Pattern};
use super::plan::Lookup;
use crate::chronicle::{Action, Event};
use crate::input::same_name;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    pub key: Key,
    pub position: u32,
    /// A mutual event has a second row, in which it is read the other way round.
    pub flipped: bool,
}

/// The first known value, above a hash of the others. Different values rarely share a key, and a search compares the
/// values themselves.
type Key = u64;

/// A lookup's pattern, in the actions and details of one log.
pub(super) struct Filter<'a> {
    events: &'a [Event],
    lookup: &'a Lookup,
    /// Each with whether it is mutual.
    pub actions: Vec<(Action, bool)>,
    /// Whether each detail of the log fits. `None` if the pattern names none.
    details: Option<Vec<bool>>,
}

impl<'a> Filter<'a> {
    pub fn new(index: &Index<'a>, lookup: &'a Lookup) -> Self {
        let Pattern { actions, details, .. } = &*lookup.pattern;
        let fits = |detail| details.iter().any(|name| same_name(name, detail));
        Self {
            events: index.events,
            lookup,
            actions: index
                .actions_called(actions)
                .into_iter()
                .map(|action| (action, index.is_mutual(action)))
                .collect(),
            details: (!details.is_empty()).then(|| index.vocabulary.detail_names().map(fits).collect()),
        }
    }

    /// Gives `add` the rows, if any, of the event at `position`, whose action is one of `actions`.
    #[inline]
    pub fn rows(&self, position: u32, is_mutual: bool, mut add: impl FnMut(Row)) {
        let (event, pattern) = (&self.events[position as usize], &*self.lookup.pattern);
        if pattern.secret.is_some_and(|secret| secret != event.secret)
            || self.details.as_ref().is_some_and(|fits| !event.detail.is_some_and(|detail| fits[detail.index()]))
        {
            return;
        }
        for &flipped in &[false, true][..=usize::from(is_mutual)] {
            if pattern.fields.iter().all(|(field, _)| field.of(event, position, flipped) != 0) {
                let key = key(self.lookup.known_fields().map(|(field, _)| field.of(event, position, flipped)));
                add(Row { key, position, flipped });
            }
        }
    }
}

/// Rows in order. They are cut into buckets by their first known value, so a look-up costs no more in a longer log.
pub(super) struct Table {
    buckets: Grouped<Row>,
    /// A key's bucket is `key >> shift`.
    shift: u32,
}

/// The tables that have been made of one log, since many archetypes have a pattern in common.
#[derive(Default)]
pub(super) struct TableCache(Mutex<(FxHashMap<Contents, Arc<Table>>, usize)>);

/// A table's actions, details and secrecy, and its fields, each with whether it is known.
type Contents = (Vec<String>, Vec<String>, Option<bool>, Vec<(Field, bool)>);

impl TableCache {
    /// No more tables are kept once they have this many rows in all.
    const MOST_ROWS: usize = 2_000_000;

    pub fn get(&self, index: &Index<'_>, lookup: &Lookup) -> Arc<Table> {
        let (pattern, cache) = (&*lookup.pattern, || self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let fields = pattern.fields.iter().map(|&(field, role)| (field, lookup.known & 1 << role != 0));
        let contents = (pattern.actions.clone(), pattern.details.clone(), pattern.secret, fields.collect());
        if let Some(table) = cache().0.get(&contents) {
            return table.clone();
        }
        let table = Arc::new(Table::new(index, lookup));
        let (tables, rows) = &mut *cache();
        if *rows < Self::MOST_ROWS {
            *rows += table.buckets.total();
            tables.insert(contents, table.clone());
        }
        table
    }
}

impl Index<'_> {
    /// Frees the tables that searches have left. Any that is needed again is made again.
    pub(crate) fn drop_tables(&self) {
        *self.tables.0.lock().unwrap_or_else(PoisonError::into_inner) = Default::default();
    }
}

impl Table {
    fn new(index: &Index<'_>, lookup: &Lookup) -> Self {
        let (filter, mut rows) = (Filter::new(index, lookup), Vec::new());
        for &(action, is_mutual) in &filter.actions {
            index.positions(action).iter().for_each(|&position| filter.rows(position, is_mutual, |row| rows.push(row)));
        }
        Self::sorted(&rows)
    }

    fn sorted(unsorted: &[Row]) -> Self {
        let last = unsorted.iter().map(|row| row.key).max().unwrap_or(0);
        // No more buckets than rows, however high the values go.
        let shift =
            (u32::BITS..u64::BITS).find(|shift| last >> shift <= unsorted.len() as u64).unwrap_or(u64::BITS - 1);
        let rows = || unsorted.iter().map(|&row| ((row.key >> shift) as usize, row));
        let mut buckets = Grouped::new((last >> shift) as usize + 1, rows);
        buckets.sort_each();
        Self { buckets, shift }
    }

    /// The rows that may agree with `bindings`, in log order, from position `start` up to but not including `end`.
    #[inline]
    pub fn rows(&self, lookup: &Lookup, bindings: &Bindings, start: u32, end: u32) -> &[Row] {
        let key = key_sought(lookup, bindings);
        let bucket = self.buckets.get((key >> self.shift) as usize);
        let rest = &bucket[bucket.partition_point(|row| (row.key, row.position) < (key, start))..];
        &rest[..rest.partition_point(|row| (row.key, row.position) < (key, end))]
    }
}

#[inline]
pub(super) fn key_sought(lookup: &Lookup, bindings: &Bindings) -> Key {
    key(lookup.known_fields().map(|(_, role)| bindings[role]))
}

#[inline]
fn key(mut values: impl Iterator<Item = u32>) -> Key {
    let first = values.next().unwrap_or(0);
    let others = values.fold(0, |hash: u32, value| hash.wrapping_mul(0x9e37_79b1).wrapping_add(value));
    u64::from(first) << u32::BITS | u64::from(others)
}
