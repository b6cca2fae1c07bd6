//! The language by brute force: tries every value for every role, and every event for every pattern.
//! It shares nothing with the real matcher, not even the parser.

use std::collections::BTreeMap;

use crate::chronicle::{Action, Chronicle, Event};

pub type Name = &'static str;
pub type Values = BTreeMap<Name, usize>;

pub const PEOPLE: [Name; 3] = ["self", "foe", "kin"];
pub const HOUSES: [Name; 2] = ["ours", "theirs"];
pub const DEEDS: [Name; 2] = ["deed", "reply"];
pub const KINDS: [&[Name]; 5] = [&PEOPLE, &HOUSES, &DEEDS, &["heirloom"], &["spot"]];
/// How many houses, items and places a log has.
pub const THINGS: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub actions: Vec<Name>,
    /// Each field, and its role.
    pub roles: Vec<(Name, Name)>,
    pub detail: Option<Name>,
    pub secret: Option<bool>,
}

#[derive(Clone, Debug)]
pub enum Clause {
    Event {
        line: Line,
        least: usize,
        most: Option<usize>,
        distinct: Option<Name>,
    },
    Sequence {
        steps: Vec<Line>,
        within: Option<i32>,
        unless: Vec<Line>,
        unless_after: Vec<Line>,
    },
    Kin(Name, Name, Option<Name>),
    /// An inner archetype, and who must be it.
    Is(Box<Clause>, Name),
    Alive(Name),
    All(Vec<Clause>),
    Any(Vec<Clause>),
    Not(Box<Clause>),
}

fn names(line: &Line) -> Vec<Name> {
    line.roles.iter().map(|role| role.1).collect()
}

impl Clause {
    /// Each way to take one choice from every `any`.
    fn choices(&self) -> Vec<Vec<&Self>> {
        match self {
            Self::Any(clauses) => clauses.iter().flat_map(Self::choices).collect(),
            Self::All(clauses) => clauses.iter().fold(vec![Vec::new()], |ways, clause| {
                ways.iter()
                    .flat_map(|way| clause.choices().into_iter().map(|more| [&way[..], &more].concat()))
                    .collect()
            }),
            _ => vec![vec![self]],
        }
    }

    fn shared_roles(&self) -> Vec<Name> {
        match self {
            Self::Event { most: Some(0), .. } | Self::Not(_) | Self::All(_) | Self::Any(_) => Vec::new(),
            Self::Event { line, distinct, .. } => {
                names(line).into_iter().filter(|name| Some(*name) != *distinct).collect()
            }
            Self::Sequence { steps, .. } => steps.iter().flat_map(names).collect(),
            Self::Kin(first, second, _) => vec![first, second],
            Self::Is(_, who) | Self::Alive(who) => vec![who],
        }
    }
}

pub struct Oracle<'a>(pub &'a Chronicle);

impl Oracle<'_> {
    /// Each binding under which `clause` holds, with the position after the last event of its earliest match.
    pub fn solve(&self, clause: &Clause, given: &Values) -> BTreeMap<Values, usize> {
        let mut found = BTreeMap::new();
        for parts in clause.choices() {
            let roles: Vec<Name> = parts.iter().flat_map(|part| part.shared_roles()).collect();
            for values in self.assignments(&roles, given) {
                if let Some(end) = parts.iter().try_fold(0, |end, part| Some(self.end(part, &values)?.max(end))) {
                    found.entry(values).and_modify(|best| *best = end.min(*best)).or_insert(end);
                }
            }
        }
        found
    }

    fn assignments(&self, roles: &[Name], given: &Values) -> Vec<Values> {
        let Some(&role) = roles.iter().find(|role| !given.contains_key(*role)) else { return vec![given.clone()] };
        let kind = KINDS.iter().position(|kind| kind.contains(&role)).unwrap();
        let size = [self.0.characters, THINGS, self.0.events.len(), THINGS, THINGS][kind];
        let free = (0..size).filter(|value| KINDS[kind].iter().all(|other| given.get(other) != Some(value)));
        free.flat_map(|value| self.assignments(roles, &given.clone().into_iter().chain([(role, value)]).collect()))
            .collect()
    }

    /// The positions of the events that fit, whatever values the line's local roles take.
    fn fitting(&self, line: &Line, given: &Values) -> Vec<usize> {
        let assignments = self.assignments(&names(line), given);
        let fits = |&position: &usize| {
            let (event, words) = (self.0.events[position], &self.0.vocabulary);
            let turned = Event {
                subject: event.object,
                object: event.subject,
                house: event.against,
                against: event.house,
                ..event
            };
            let readings = if words.mutual.contains(&event.action) { vec![event, turned] } else { vec![event] };
            let agrees = |event, values: &Values| {
                line.roles.iter().all(|(key, role)| field(event, position, key) == Some(values[role]))
            };
            (line.actions.is_empty() || line.actions.contains(&words.action_name(event.action)))
                && line.secret.is_none_or(|secret| secret == event.secret)
                && line.detail.is_none_or(|detail| event.detail.is_some_and(|held| words.detail_name(held) == detail))
                && readings.iter().any(|event| assignments.iter().any(|values| agrees(event, values)))
        };
        (0..self.0.events.len()).filter(fits).collect()
    }

    fn end(&self, clause: &Clause, values: &Values) -> Option<usize> {
        let holds = match clause {
            Clause::Event { line, least, most, distinct } => {
                let mut firsts = self.fitting(line, values);
                if let Some(role) = distinct {
                    let others: Values = values.clone().into_iter().filter(|(name, _)| name != role).collect();
                    let each = self.assignments(&[role], &others);
                    firsts = each.iter().filter_map(|values| self.fitting(line, values).first().copied()).collect();
                    firsts.sort_unstable();
                }
                let in_range = (*least..=most.unwrap_or(usize::MAX)).contains(&firsts.len());
                return in_range.then(|| firsts[..*least].last().map_or(0, |last| last + 1));
            }
            Clause::Sequence { steps, within, unless, unless_after } => {
                let mut spans: Vec<_> =
                    self.fitting(&steps[0], values).into_iter().map(|first| (first, first)).collect();
                for step in &steps[1..] {
                    let next = self.fitting(step, values);
                    spans = spans
                        .iter()
                        .flat_map(|&(first, last)| {
                            next.iter().filter(move |&&at| at > last).map(move |&at| (first, at))
                        })
                        .collect();
                }
                let any = |lines: &[Line], range: std::ops::Range<usize>| {
                    lines.iter().flat_map(|line| self.fitting(line, values)).any(|at| range.contains(&at))
                };
                spans.retain(|&(first, last)| {
                    within.is_none_or(|days| self.0.events[last].day - self.0.events[first].day <= days)
                        && !any(unless, first + 1..last)
                        && !any(unless_after, last + 1..usize::MAX)
                });
                return spans.iter().map(|span| span.1 + 1).min();
            }
            Clause::Kin(first, second, relation) => {
                let (first, second) = (values[first], values[second]);
                let has = |action, keys: [Name; 2], pair: [usize; 2]| {
                    self.0
                        .events
                        .iter()
                        .any(|event| event.action == action && keys.map(|key| field(event, 0, key)) == pair.map(Some))
                };
                let parent = |elder, child| {
                    elder != child
                        && ["subject", "indirect"].iter().any(|key| has(Action::BIRTH, [key, "object"], [elder, child]))
                };
                [
                    ("parent", parent(first, second)),
                    ("child", parent(second, first)),
                    ("sibling", (0..self.0.characters).any(|elder| parent(elder, first) && parent(elder, second))),
                    (
                        "spouse",
                        [[first, second], [second, first]]
                            .iter()
                            .any(|&pair| has(Action::MARRY, ["subject", "object"], pair)),
                    ),
                ]
                .iter()
                .any(|&(name, holds)| holds && relation.is_none_or(|wanted| wanted == name))
            }
            Clause::Is(inner, who) => !self.solve(inner, &Values::from([("self", values[who])])).is_empty(),
            Clause::Alive(who) => self.is_alive(values[who]),
            Clause::Not(inner) => self.solve(inner, values).is_empty(),
            Clause::All(_) | Clause::Any(_) => unreachable!("`choices` leaves none"),
        };
        holds.then_some(0)
    }

    pub fn is_alive(&self, who: usize) -> bool {
        !self.0.events.iter().any(|event| event.action == Action::DIE && field(event, 0, "subject") == Some(who))
    }
}

fn field(event: &Event, position: usize, key: &str) -> Option<usize> {
    match key {
        "subject" => event.subject.map(|id| id.index()),
        "object" => event.object.map(|id| id.index()),
        "indirect" => event.indirect.map(|id| id.index()),
        "place" => event.place.map(|id| id.index()),
        "item" => event.item.map(|id| id.index()),
        "house" => event.house.map(|id| id.index()),
        "against" => event.against.map(|id| id.index()),
        "cause" => event.cause.map(|id| id.index()),
        "also" => event.also.map(|id| id.index()),
        "about" => event.about.map(|id| id.index()),
        _ => Some(position),
    }
}
