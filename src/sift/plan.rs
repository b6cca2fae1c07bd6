//! Orders an archetype's conditions so that each step looks up few events, given the roles bound before it.

use std::sync::Arc;

use super::Archetype;
use super::condition::{Alternative, Condition, Count, Sequence, bound_by};
use super::pattern::{Field, Pattern, Role, RoleKind, RoleSet, Roles, SELF, members};
use crate::chronicle::Relation;

/// Where a search remembers the event that it chose for one step of a sequence.
pub(super) type Slot = usize;

/// The events that fit a pattern, to be found by the values of the roles in `known`.
#[derive(Debug)]
pub(super) struct Lookup {
    pub pattern: Arc<Pattern>,
    pub known: RoleSet,
    /// The pattern's other roles, which take their values from the event.
    pub binds: RoleSet,
}

impl Lookup {
    #[inline]
    pub fn known_fields(&self) -> impl Iterator<Item = (Field, Role)> {
        self.pattern.fields.iter().copied().filter(|(_, role)| self.known & 1 << role != 0)
    }
}

/// The part of the log that lies strictly between two chosen events.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Between {
    pub after: Option<Slot>,
    pub before: Option<Slot>,
}

/// A step that tries each event of a lookup in turn, binding roles from it.
#[derive(Debug, Default)]
pub(super) struct Pick {
    pub lookup: usize,
    /// `None` when the event only proposes values for roles, and is no part of the match.
    pub slot: Option<Slot>,
    pub between: Between,
    /// The sequence's `within` in days, and the slots of its first and last events chosen so far, to measure from.
    pub within: Option<(u32, Between)>,
    /// Of the events that bind the same values, only the earliest need be tried.
    pub earliest_serves: bool,
}

/// One instruction of a search.
#[derive(Debug)]
pub(super) enum Step {
    Pick(Pick),
    Count {
        lookup: usize,
        count: Count,
    },
    /// No event in this part of the log fits.
    Absent {
        lookup: usize,
        between: Between,
    },
    /// The first role, which is bound, has the second among these relatives.
    Kin {
        roles: [Role; 2],
        relations: Vec<Relation>,
    },
    Is {
        who: Role,
        archetype: usize,
    },
    Alive(Role),
    /// Tries every character in a role that no event can supply.
    Anyone(Role),
    Not(Vec<Vec<Step>>),
}

/// An archetype's conditions as steps, in the order in which to search them.
#[derive(Debug, Default)]
pub(super) struct Plan {
    pub alternatives: Vec<Vec<Step>>,
    pub lookups: Vec<Lookup>,
    /// The archetypes that `Step::Is` refers to by index.
    pub archetypes: Vec<Arc<Archetype>>,
    /// How many `Slot`s a search needs.
    pub slots: usize,
    /// The roles that no event supplies, so that `Step::Anyone` must try every character.
    pub unpinned: RoleSet,
}

/// A part of a condition that is yet to be placed.
enum Task<'a> {
    /// The step of that index, in a sequence whose slots start at `first`.
    Step {
        sequence: &'a Sequence,
        first: Slot,
        index: usize,
    },
    Unless {
        pattern: &'a Arc<Pattern>,
        between: Between,
    },
    Whole(&'a Condition),
}

/// What is bound and chosen so far while one alternative is being ordered.
struct Scope {
    bound: RoleSet,
    /// The roles that will be bound in the end; any other is local to the condition that names it.
    eventually: RoleSet,
    chosen: Vec<Slot>,
    steps: Vec<Step>,
}

impl Scope {
    /// Whether a test on `roles` can run yet. A local role must differ from all others, so all must be bound.
    fn can_test(&self, roles: RoleSet) -> bool {
        roles & !self.bound == 0 || self.bound == self.eventually
    }
}

impl Plan {
    pub fn new(alternatives: &[Alternative], roles: &Roles, has_self: bool) -> Self {
        let mut plan = Self::default();
        let bound = RoleSet::from(has_self) << SELF;
        plan.alternatives = alternatives.iter().map(|all| plan.order(all, roles, bound)).collect();
        plan
    }

    fn order(&mut self, conditions: &[Condition], roles: &Roles, bound: RoleSet) -> Vec<Step> {
        let mut tasks = self.tasks(conditions);
        let mut scope =
            Scope { bound, eventually: bound | bound_by(conditions), chosen: Vec::new(), steps: Vec::new() };
        while !tasks.is_empty() {
            let costs = tasks.iter().enumerate().filter_map(|(index, task)| Some((cost(task, &scope, roles)?, index)));
            if let Some((_, index)) = costs.min() {
                if self.place(&tasks[index], &mut scope, roles) {
                    tasks.remove(index);
                }
            } else {
                let role = (scope.eventually & !scope.bound).trailing_zeros() as Role;
                self.unpinned |= 1 << role;
                scope.bound |= 1 << role;
                scope.steps.push(Step::Anyone(role));
            }
        }
        scope.steps
    }

    fn tasks<'a>(&mut self, conditions: &'a [Condition]) -> Vec<Task<'a>> {
        let mut tasks = Vec::new();
        for condition in conditions {
            match condition {
                Condition::Sequence(sequence) => {
                    let first = self.slots;
                    self.slots += sequence.steps.len();
                    let last = Some(self.slots - 1);
                    let (inside, later) =
                        (Between { after: Some(first), before: last }, Between { after: last, before: None });
                    tasks.extend((0..sequence.steps.len()).map(|index| Task::Step { sequence, first, index }));
                    tasks.extend(sequence.unless.iter().map(|pattern| Task::Unless { pattern, between: inside }));
                    tasks.extend(sequence.unless_after.iter().map(|pattern| Task::Unless { pattern, between: later }));
                }
                _ => tasks.push(Task::Whole(condition)),
            }
        }
        tasks
    }

    /// Adds a step for `task`, and says whether that finishes it.
    fn place(&mut self, task: &Task<'_>, scope: &mut Scope, roles: &Roles) -> bool {
        let known = scope.bound;
        let mut finished = true;
        let step = match *task {
            Task::Step { sequence, first, index } => Step::Pick(self.sequence_step(sequence, first, index, scope)),
            Task::Unless { pattern, between } => Step::Absent { lookup: self.lookup(pattern, known), between },
            Task::Whole(Condition::Count(count)) if count.at_most == Some(0) => {
                let known = known & count.fixed_roles();
                match count.distinct {
                    None => Step::Absent { lookup: self.lookup(&count.pattern, known), between: Between::default() },
                    Some(_) => Step::Count { lookup: self.lookup(&count.pattern, known), count: count.clone() },
                }
            }
            Task::Whole(Condition::Count(count)) if count.is_plain() => {
                scope.bound |= count.pattern.roles();
                self.slots += 1;
                let lookup = self.lookup(&count.pattern, known);
                Step::Pick(Pick { lookup, slot: Some(self.slots - 1), earliest_serves: true, ..Pick::default() })
            }
            Task::Whole(Condition::Count(count)) if count.fixed_roles() & !known != 0 => {
                let mut proposer = Pattern::clone(&count.pattern);
                proposer.fields.retain(|&(_, role)| Some(role) != count.distinct);
                scope.bound |= proposer.roles();
                finished = false;
                Step::Pick(Pick {
                    lookup: self.lookup(&Arc::new(proposer), known),
                    earliest_serves: true,
                    ..Pick::default()
                })
            }
            Task::Whole(Condition::Count(count)) => {
                Step::Count { lookup: self.lookup(&count.pattern, count.fixed_roles()), count: count.clone() }
            }
            Task::Whole(&Condition::Kin { roles: [first, second], ref relations }) => {
                scope.bound |= 1 << first | 1 << second;
                if known & 1 << second != 0 {
                    Step::Kin { roles: [second, first], relations: relations.clone() }
                } else {
                    Step::Kin { roles: [first, second], relations: relations.iter().map(|kin| kin.inverse()).collect() }
                }
            }
            Task::Whole(Condition::Is { who, archetype }) => {
                let index = self.archetypes.iter().position(|known| Arc::ptr_eq(known, archetype));
                let index = index.unwrap_or_else(|| {
                    self.archetypes.push(archetype.clone());
                    self.archetypes.len() - 1
                });
                Step::Is { who: *who, archetype: index }
            }
            Task::Whole(Condition::Alive(who)) => Step::Alive(*who),
            Task::Whole(Condition::Not(ways)) => {
                Step::Not(ways.iter().map(|all| self.order(all, roles, known)).collect())
            }
            Task::Whole(Condition::Sequence(_)) => unreachable!("`tasks` splits a sequence into its steps"),
        };
        scope.steps.push(step);
        finished
    }

    fn sequence_step(&mut self, sequence: &Sequence, first: Slot, index: usize, scope: &mut Scope) -> Pick {
        let (slot, last) = (first + index, first + sequence.steps.len() - 1);
        let earlier = (first..slot).filter(|slot| scope.chosen.contains(slot));
        let later = (slot + 1..=last).filter(|slot| scope.chosen.contains(slot));
        let between = Between { after: earlier.clone().next_back(), before: later.clone().next() };
        let ends = Between { after: earlier.min(), before: later.max() };
        let start_is_free = sequence.unless.is_empty() && (sequence.within.is_none() || ends.before == Some(last));
        let suits_earlier = if index == 0 { slot == last || start_is_free } else { between.after == Some(slot - 1) };
        let pick = Pick {
            lookup: self.lookup(&sequence.steps[index], scope.bound),
            slot: Some(slot),
            between,
            within: sequence.within.map(|days| (days, ends)),
            earliest_serves: suits_earlier && (slot != last || sequence.unless_after.is_empty()),
        };
        scope.bound |= sequence.steps[index].roles();
        scope.chosen.push(slot);
        pick
    }

    fn lookup(&mut self, pattern: &Arc<Pattern>, bound: RoleSet) -> usize {
        let (known, binds) = (pattern.roles() & bound, pattern.roles() & !bound);
        let same = |lookup: &Lookup| Arc::ptr_eq(&lookup.pattern, pattern) && lookup.known == known;
        self.lookups.iter().position(same).unwrap_or_else(|| {
            self.lookups.push(Lookup { pattern: pattern.clone(), known, binds });
            self.lookups.len() - 1
        })
    }
}

/// A rank of how many ways `task` is likely to branch; `None` if it must wait. Tests, which never branch, go first.
fn cost(task: &Task<'_>, scope: &Scope, roles: &Roles) -> Option<u8> {
    const KIN: u8 = 5;
    let of_pattern = |pattern: &Pattern, free: Option<Role>| {
        let known = pattern.roles() & scope.bound & !free.map_or(0, |role| 1 << role);
        let has = |kind| members(known).filter(|&role| roles.kind(role) == kind).count();
        match has(RoleKind::Character) {
            _ if pattern.fields.iter().any(|&(field, role)| field == Field::Itself && known & 1 << role != 0) => 1,
            _ if has(RoleKind::Event) > 0 && has(RoleKind::Character) > 0 => 2,
            2.. => 2,
            1 => 3,
            _ if has(RoleKind::Event) > 0 => 4,
            _ if has(RoleKind::Item) > 0 => KIN + 1,
            _ if known != 0 => KIN + 2,
            _ => KIN + 3,
        }
    };
    let is_bound = |role: Role| scope.bound & 1 << role != 0;
    let test = |ready: bool| ready.then_some(0);
    match *task {
        Task::Step { sequence, index, .. } => Some(of_pattern(&sequence.steps[index], None)),
        Task::Unless { pattern, between } => {
            let placed = [between.after, between.before].iter().flatten().all(|slot| scope.chosen.contains(slot));
            test(placed && scope.can_test(pattern.roles()))
        }
        Task::Whole(Condition::Count(count)) if count.at_least > 0 && count.fixed_roles() & !scope.bound != 0 => {
            Some(of_pattern(&count.pattern, count.distinct))
        }
        Task::Whole(&Condition::Kin { roles: [first, second], .. }) => match (is_bound(first), is_bound(second)) {
            (true, true) => Some(0),
            (false, false) => None,
            _ => Some(KIN),
        },
        Task::Whole(condition) => {
            let mut counts_values = false;
            condition.visit(&mut |inner| {
                counts_values |= matches!(inner, Condition::Count(Count { distinct: Some(_), .. }))
            });
            test(scope.can_test(if counts_values { scope.eventually } else { condition.mentions() }))
        }
    }
}
