//! Backtracks through a plan, for one character at a time.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Index;
use super::condition::Count;
use super::pattern::{Bindings, MAX_ROLES, Role, RoleSet, Roles, SELF, members};
use super::plan::{Between, Lookup, Pick, Plan, Step};
use super::rows::{Asked, RowFinder};
use super::table::Row;
use crate::chronicle::CharacterId;
use crate::chronicle::Relation;

/// A search may take this many steps, and `STEPS_PER_EVENT` more for each event and character in the log.
/// Close to linear work never comes near it; roles that multiply without constraining one another do.
const BASE_STEPS: usize = 20_000_000;
const STEPS_PER_EVENT: usize = 200;
/// With no more rows than this, trying a binding twice is cheaper than keeping a set of those tried.
const FEW_ROWS: usize = 8;

/// The search ran out of steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct TooCostly;

/// One way in which the plan holds.
pub(super) struct Solution<'a> {
    pub bindings: &'a Bindings,
    /// The positions of its events, in no order.
    pub events: &'a [u32],
    /// The position after its last event; 0 if it has none.
    pub end: u32,
}

/// What to look for after a solution.
pub(super) enum Next {
    Nothing,
    Earlier,
    Any,
}

type Visitor<'v> = &'v mut dyn FnMut(Solution<'_>) -> Next;

/// What a plan looks things up in, built as it is first needed.
pub(super) struct Tables<'a> {
    index: &'a Index<'a>,
    plan: &'a Plan,
    events: Vec<RowFinder<'a>>,
    archetypes: Vec<OnceCell<Result<Arc<[bool]>, TooCostly>>>,
}

impl<'a> Tables<'a> {
    pub fn new(index: &'a Index<'a>, plan: &'a Plan, asked: Asked) -> Self {
        let events = plan.lookups.iter().map(|lookup| RowFinder::new(index, lookup, asked)).collect();
        Self { index, plan, events, archetypes: plan.archetypes.iter().map(|_| OnceCell::new()).collect() }
    }
}

/// The state of a backtracking search for one plan's solutions.
pub(super) struct Search<'a> {
    index: &'a Index<'a>,
    plan: &'a Plan,
    tables: &'a Tables<'a>,
    /// For each role, those that may not share its value.
    rivals: [RoleSet; MAX_ROLES],
    bindings: Bindings,
    /// The position of the event chosen for each `Slot`.
    chosen: Vec<u32>,
    /// The positions of the events in the match so far.
    events: Vec<u32>,
    /// Only solutions whose `end` is below this are wanted.
    horizon: u32,
    steps_left: usize,
}

impl<'a> Search<'a> {
    pub fn new(tables: &'a Tables<'a>, roles: &Roles) -> Self {
        let Tables { index, plan, .. } = *tables;
        let mut rivals = [0; MAX_ROLES];
        for (role, rivals) in rivals.iter_mut().enumerate().take(roles.names().count()) {
            *rivals = roles.of_kind(roles.kind(role)) & !(1 << role);
        }
        let steps_left =
            BASE_STEPS.saturating_add(STEPS_PER_EVENT.saturating_mul(index.events.len() + index.characters));
        let (bindings, chosen) = ([0; MAX_ROLES], vec![0; plan.slots]);
        Self { index, plan, tables, rivals, bindings, chosen, events: Vec::new(), horizon: u32::MAX, steps_left }
    }

    /// Shows `visitor` solutions in which `self` is `who`. For each binding, one that ends earliest is among them.
    pub fn run(&mut self, who: Option<CharacterId>, visitor: Visitor<'_>) -> Result<(), TooCostly> {
        self.bindings[SELF] = who.map_or(0, value_of);
        self.horizon = u32::MAX;
        let _ = self.plan.alternatives.iter().try_for_each(|steps| self.step(steps, 0, visitor));
        if self.steps_left == 0 { Err(TooCostly) } else { Ok(()) }
    }

    pub fn holds(&mut self, who: Option<CharacterId>) -> Result<bool, TooCostly> {
        let mut found = false;
        self.run(who, &mut |_| {
            found = true;
            Next::Nothing
        })?;
        Ok(found)
    }

    /// Every step leaves the bindings and events as it found them. `Break` ends the search.
    fn step(&mut self, steps: &'a [Step], end: u32, visitor: Visitor<'_>) -> ControlFlow<()> {
        if end >= self.horizon {
            return Continue(());
        }
        let Some((step, rest)) = steps.split_first() else {
            match visitor(Solution { bindings: &self.bindings, events: &self.events, end }) {
                Next::Nothing => return Break(()),
                Next::Earlier => self.horizon = end,
                Next::Any => {}
            }
            return Continue(());
        };
        let holds = match *step {
            Step::Pick(ref pick) => return self.pick(pick, rest, end, visitor),
            Step::Count { lookup, ref count } => {
                let depth = self.events.len();
                let mut flow = Continue(());
                if self.count(lookup, count)? {
                    flow = self.step(rest, self.events[depth..].last().map_or(end, |last| end.max(last + 1)), visitor);
                }
                self.events.truncate(depth);
                return flow;
            }
            Step::Kin { roles: [who, other], ref relations } if self.bindings[other] == 0 => {
                let relatives = self.index.relatives(self.character(who), relations);
                return self.try_each(other, relatives.into_iter(), rest, end, visitor);
            }
            Step::Anyone(role) => return self.try_each(role, self.index.everyone(), rest, end, visitor),
            Step::Kin { roles: [who, other], ref relations } => {
                let has = |&kin: &Relation| self.index.families().has(self.character(who), kin, self.character(other));
                relations.iter().any(has)
            }
            Step::Absent { lookup, between } => self.is_absent(lookup, between)?,
            Step::Alive(who) => self.index.is_alive(self.character(who)),
            Step::Is { who, archetype } => {
                let find = || self.index.membership(&self.plan.archetypes[archetype]);
                let Ok(members) = self.tables.archetypes[archetype].get_or_init(find) else {
                    self.steps_left = 0;
                    return Break(());
                };
                members[self.character(who).index()]
            }
            Step::Not(ref alternatives) => {
                let horizon = std::mem::replace(&mut self.horizon, u32::MAX);
                let found = alternatives.iter().try_for_each(|steps| self.step(steps, 0, &mut |_| Next::Nothing));
                self.horizon = horizon;
                self.spend()?;
                found.is_continue()
            }
        };
        if holds { self.step(rest, end, visitor) } else { Continue(()) }
    }

    fn pick(&mut self, pick: &Pick, rest: &'a [Step], end: u32, visitor: Visitor<'_>) -> ControlFlow<()> {
        let (lookup, rows) = self.rows(pick.lookup, pick.between);
        let mut rows = &*rows;
        if let Some((days, ends)) = pick.within {
            let day = |position: u32| i64::from(self.index.events[position as usize].day);
            if let Some(last) = ends.before {
                rows =
                    &rows[rows.partition_point(|row| day(row.position) < day(self.chosen[last]) - i64::from(days))..];
            }
            if let Some(first) = ends.after {
                rows =
                    &rows[..rows.partition_point(|row| day(row.position) <= day(self.chosen[first]) + i64::from(days))];
            }
        }
        let skips_repeats = pick.earliest_serves && rows.len() > FEW_ROWS && lookup.binds.count_ones() <= 4;
        let mut tried = FxHashSet::default();
        for row in rows {
            let end = if pick.slot.is_some() { end.max(row.position + 1) } else { end };
            if end >= self.horizon {
                break;
            }
            self.spend()?;
            let fits = self.bind(lookup, row);
            let values = || members(lookup.binds).fold(0_u128, |all, role| all << 32 | u128::from(self.bindings[role]));
            let mut flow = Continue(());
            if fits && (!skips_repeats || lookup.binds == 0 || tried.insert(values())) {
                let depth = self.events.len();
                if let Some(slot) = pick.slot {
                    self.chosen[slot] = row.position;
                    self.events.push(row.position);
                }
                flow = self.step(rest, end, visitor);
                self.events.truncate(depth);
            }
            self.unbind(lookup);
            if flow.is_break() || (fits && pick.earliest_serves && lookup.binds == 0) {
                return flow;
            }
        }
        Continue(())
    }

    /// Whether the count is in range. Adds the first events, as many as it needs, to the match.
    fn count(&mut self, lookup: usize, count: &Count) -> ControlFlow<(), bool> {
        let (lookup, rows) = self.rows(lookup, Between::default());
        if rows.len() < count.at_least as usize {
            return Continue(false);
        }
        let enough = count.at_most.map_or(count.at_least, |most| most.saturating_add(1));
        let outside = count.distinct.map(|role| (role, std::mem::take(&mut self.bindings[role])));
        let (mut found, mut previous, mut values) = (0, None, FxHashSet::default());
        for row in &*rows {
            if found == enough || self.spend().is_break() {
                break;
            }
            let is_new = self.bind(lookup, row)
                && match count.distinct {
                    Some(role) => values.insert(self.bindings[role]),
                    None => previous.replace(row.position) != Some(row.position),
                };
            self.unbind(lookup);
            if is_new && found < count.at_least {
                self.events.push(row.position);
            }
            found += u32::from(is_new);
        }
        if let Some((role, value)) = outside {
            self.bindings[role] = value;
        }
        self.spend()?;
        Continue(found >= count.at_least && count.at_most.is_none_or(|most| found <= most))
    }

    fn is_absent(&mut self, lookup: usize, between: Between) -> ControlFlow<(), bool> {
        let (lookup, rows) = self.rows(lookup, between);
        for row in &*rows {
            self.spend()?;
            let fits = self.bind(lookup, row);
            self.unbind(lookup);
            if fits {
                return Continue(false);
            }
        }
        Continue(true)
    }

    fn try_each(
        &mut self,
        role: Role,
        mut characters: impl Iterator<Item = CharacterId>,
        rest: &'a [Step],
        end: u32,
        visitor: Visitor<'_>,
    ) -> ControlFlow<()> {
        while let Some(character) = characters.next().filter(|_| end < self.horizon) {
            self.spend()?;
            if self.is_free(role, value_of(character)) {
                self.bindings[role] = value_of(character);
                let flow = self.step(rest, end, visitor);
                self.bindings[role] = 0;
                flow?;
            }
        }
        Continue(())
    }

    #[inline]
    fn rows(&self, lookup: usize, between: Between) -> (&'a Lookup, Cow<'a, [Row]>) {
        let finder = &self.tables.events[lookup];
        let start = between.after.map_or(0, |slot| self.chosen[slot] + 1);
        let end = between.before.map_or(u32::MAX, |slot| self.chosen[slot]);
        (finder.lookup, finder.rows(&self.bindings, start..end))
    }

    /// Whether the row's event agrees with the bindings, to which it adds. `unbind` must follow either way.
    #[inline]
    fn bind(&mut self, lookup: &Lookup, row: &Row) -> bool {
        let event = &self.index.events[row.position as usize];
        lookup.pattern.fields.iter().all(|&(field, role)| {
            let value = field.of(event, row.position, row.flipped);
            if self.bindings[role] == 0 && self.is_free(role, value) {
                self.bindings[role] = value;
            }
            self.bindings[role] == value
        })
    }

    #[inline]
    fn unbind(&mut self, lookup: &Lookup) {
        members(lookup.binds).for_each(|role| self.bindings[role] = 0);
    }

    #[inline]
    fn is_free(&self, role: Role, value: u32) -> bool {
        members(self.rivals[role]).all(|rival| self.bindings[rival] != value)
    }

    #[inline]
    fn spend(&mut self) -> ControlFlow<()> {
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 { Break(()) } else { Continue(()) }
    }

    fn character(&self, role: Role) -> CharacterId {
        CharacterId::new(self.bindings[role] as usize - 1)
    }
}

fn value_of(character: CharacterId) -> u32 {
    character.index() as u32 + 1
}
