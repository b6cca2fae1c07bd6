//! The events that fit one pattern, grouped by the values of the roles that a search knows when it asks.

use super::Index;
use super::pattern::Bindings;
use super::plan::Lookup;
use crate::input::same_name;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    key: u64,
    pub position: u32,
    /// A mutual event has a second row, in which it is read the other way round.
    pub flipped: bool,
}

pub(super) struct Table(Vec<Row>);

impl Table {
    pub fn new(index: &Index<'_>, lookup: &Lookup) -> Self {
        let pattern = &*lookup.pattern;
        let mut rows = Vec::new();
        for action in index.actions_called(&pattern.actions) {
            let mutual = index.is_mutual(action);
            for &position in index.positions(action) {
                let event = &index.events[position as usize];
                let detail = || event.detail.map(|detail| index.vocabulary.detail_name(detail));
                let has_detail = |name: &String| detail().is_some_and(|detail| same_name(name, detail));
                if pattern.secret.is_some_and(|secret| secret != event.secret)
                    || !(pattern.details.is_empty() || pattern.details.iter().any(has_detail))
                {
                    continue;
                }
                for &flipped in &[false, true][..=usize::from(mutual)] {
                    if pattern.fields.iter().all(|(field, _)| field.of(event, position, flipped) != 0) {
                        let known = pattern.fields.iter().filter(|(_, role)| lookup.known & 1 << role != 0);
                        let key = key(known.map(|(field, _)| field.of(event, position, flipped)));
                        rows.push(Row { key, position, flipped });
                    }
                }
            }
        }
        rows.sort_unstable();
        Self(rows)
    }

    /// The rows that may agree with `bindings`, in log order, from position `start` up to but not including `end`.
    #[inline]
    pub fn rows(&self, lookup: &Lookup, bindings: &Bindings, start: u32, end: u32) -> &[Row] {
        let known = lookup.pattern.fields.iter().filter(|(_, role)| lookup.known & 1 << role != 0);
        let key = key(known.map(|&(_, role)| bindings[role]));
        let rest = &self.0[self.0.partition_point(|row| (row.key, row.position) < (key, start))..];
        let inside = |row: &Row| (row.key, row.position) < (key, end);
        // Most groups are short, so their end is sought by doubling.
        let mut reach = 1;
        while reach < rest.len() && inside(&rest[reach - 1]) {
            reach *= 2;
        }
        &rest[..rest[..reach.min(rest.len())].partition_point(inside)]
    }
}

/// Different values rarely share a key, and a search compares the values themselves.
#[inline]
fn key(values: impl Iterator<Item = u32>) -> u64 {
    values.fold(0, |key: u64, value| key.wrapping_mul(0x1_0000_01b3).wrapping_add(value.into()))
}
