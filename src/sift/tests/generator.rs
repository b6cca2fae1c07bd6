//! Random logs and archetypes, small and dense enough that many of them match.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::oracle::{Clause, DEEDS, HOUSES, Line, Name, PEOPLE, THINGS};
use crate::chronicle::{CharacterId, Chronicle, Detail, Event, EventId, HouseId, ItemId, PlaceId, Vocabulary};
use crate::random::Stream;

const ACTIONS: [Name; 10] =
    ["attack", "attack", "attack", "attack", "escape", "escape", "escape", "marry", "birth", "die"];

pub struct Generator {
    pub random: Stream,
    /// Keep mostly to what can be tallied.
    pub simple: bool,
}

impl Generator {
    fn one<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn maybe<T>(&mut self, chance: f64, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.random.random_bool(chance).then(|| make(self))
    }

    /// Like `maybe`, for what cannot be tallied.
    fn rarely<T>(&mut self, chance: f64, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.maybe(if self.simple { chance / 10.0 } else { chance }, make)
    }

    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.random.random_range(1..=most)).map(|_| make(self)).collect()
    }

    fn below(&mut self, chance: f64, limit: usize) -> Option<usize> {
        self.maybe(if limit == 0 { 0.0 } else { chance }, |this| this.random.random_range(0..limit))
    }

    pub fn log(&mut self, longest: usize) -> Chronicle {
        let (characters, length, mut day) = (self.one(&[2, 3, 4, 4]), self.one(&[0, 6, 12, 12, 20, 20, 45]), 0);
        let event = |position| {
            day += self.one(&[0, 1, 1, 3]);
            Event {
                subject: self.below(0.95, characters).map(CharacterId::new),
                object: self.below(0.9, characters).map(CharacterId::new),
                indirect: self.below(0.5, characters).map(CharacterId::new),
                place: self.below(0.8, THINGS).map(PlaceId::new),
                item: self.below(0.8, THINGS).map(ItemId::new),
                house: self.below(0.8, THINGS).map(HouseId::new),
                against: self.below(0.8, THINGS).map(HouseId::new),
                cause: self.below(0.8, position).map(EventId::new),
                also: self.below(0.6, position).map(EventId::new),
                about: self.below(0.6, position).map(EventId::new),
                detail: self.below(0.8, 2).map(|index| [Detail::FEMALE, Detail::MALE][index]),
                secret: self.one(&[true, false]),
                ..Event::new(day, Vocabulary::standard().find_action(self.one(&ACTIONS)).unwrap())
            }
        };
        Chronicle::simulated((0..longest.min(length)).map(event).collect(), characters, Vocabulary::standard())
    }

    fn line(&mut self) -> Line {
        let actions = self.maybe(0.9, |this| this.several(2, |this| this.one(&ACTIONS))).unwrap_or_default();
        let usual = [["self", "foe"], ["foe", "self"], ["self", "foe"], ["foe", "self"], ["self", "_"], ["_", "self"]];
        let any = |this: &mut Self| [0; 2].map(|_| this.one(&["self", "foe", "kin", "_"]));
        let [subject, object] = self.rarely(0.4, any).unwrap_or_else(|| self.one(&usual));
        let mut roles: Vec<_> =
            [("subject", subject), ("object", object)].into_iter().filter(|role| role.1 != "_").collect();
        let deeds = [DEEDS[0], DEEDS[0], DEEDS[0], DEEDS[1]];
        let fields: [(Name, f64, &[Name]); 9] = [
            ("indirect", 0.05, &PEOPLE),
            ("place", 0.05, &["spot"]),
            ("item", 0.05, &["heirloom"]),
            ("house", 0.08, &HOUSES),
            ("against", 0.08, &HOUSES),
            ("as", 0.2, &deeds),
            ("cause", 0.1, &deeds),
            ("also", 0.03, &deeds),
            ("about", 0.03, &deeds),
        ];
        roles.extend(
            fields
                .into_iter()
                .filter_map(|(key, chance, names)| Some((key, self.rarely(chance, |this| this.one(names))?))),
        );
        Line {
            actions,
            roles,
            detail: self.rarely(0.05, |_| "male"),
            secret: self.rarely(0.05, |this| this.one(&[true, false])),
        }
    }

    pub fn clause(&mut self, depth: usize) -> Clause {
        let lines = |this: &mut Self| this.rarely(0.25, |this| this.several(2, Self::line)).unwrap_or_default();
        let inner = |this: &mut Self| this.clause(depth - 1);
        let kinds = if self.simple {
            ["event", "sequence", "event", "all", "all", "any"].as_slice()
        } else {
            &[
                "event", "event", "sequence", "sequence", "sequence", "kin", "alive", "all", "all", "all", "all",
                "any", "not", "not", "is",
            ]
        };
        match self.one(kinds) {
            "all" if depth > 0 => Clause::All(self.several(3, inner)),
            "any" if depth > 0 => Clause::Any(self.several(2, inner)),
            "not" if depth > 0 => Clause::Not(Box::new(inner(self))),
            "is" if depth > 0 => Clause::Is(Box::new(inner(self)), self.one(&PEOPLE)),
            "alive" => Clause::Alive(self.one(&PEOPLE)),
            "kin" => {
                let (first, second) = self.one(&[("self", "kin"), ("kin", "foe"), ("foe", "self")]);
                Clause::Kin(first, second, self.maybe(0.6, |this| this.one(&["parent", "child", "sibling", "spouse"])))
            }
            "sequence" => Clause::Sequence {
                steps: self.several(4, Self::line),
                within: self.rarely(0.3, |this| this.one(&[0, 2, 6])),
                unless: lines(self),
                unless_after: lines(self),
            },
            _ => {
                let line = self.line();
                let (least, most) =
                    self.one(&[(1, None), (1, None), (2, None), (3, None), (0, Some(0)), (0, Some(1)), (1, Some(2))]);
                let last = line.roles.last().map(|role| role.1).filter(|role| *role != "self");
                Clause::Event { distinct: self.rarely(0.3, |_| last).flatten(), line, least, most }
            }
        }
    }
}

fn text(line: &Line) -> String {
    let role = |key| line.roles.iter().find(|role| role.0 == key).map_or("_", |role| role.1);
    let action = if line.actions.is_empty() { "_".to_owned() } else { line.actions.join("|") };
    let mut text = format!("{} {action} {} {}", role("subject"), role("object"), role("indirect"));
    let named = line.roles.iter().filter(|role| !["subject", "object", "indirect"].contains(&role.0));
    text.extend(named.map(|(key, role)| format!(" {key}={role}")));
    text.extend(line.detail.map(|detail| format!(" detail={detail}")));
    text.extend(line.secret.map(|secret| format!(" secret={secret}")));
    text
}

/// The clause as a user would write it. The name of an inner archetype is its own JSON.
pub fn written(clause: &Clause) -> Value {
    let texts = |lines: &[Line]| lines.iter().map(text).collect::<Vec<_>>();
    match clause {
        Clause::Event { line, least, most, distinct } => {
            json!({ "event": text(line), "at_least": least, "at_most": most, "distinct": distinct })
        }
        Clause::Sequence { steps, within, unless, unless_after } => {
            json!({ "sequence": texts(steps), "within": within, "unless": texts(unless), "unless_after": texts(unless_after) })
        }
        Clause::Kin(first, second, relation) => json!({ "kin": [first, second], "as": relation }),
        Clause::Is(inner, who) => json!({ "is": written(inner).to_string(), "who": who }),
        Clause::Alive(who) => json!({ "alive": who }),
        Clause::All(clauses) => json!({ "all": clauses.iter().map(written).collect::<Vec<_>>() }),
        Clause::Any(clauses) => json!({ "any": clauses.iter().map(written).collect::<Vec<_>>() }),
        Clause::Not(inner) => json!({ "not": written(inner) }),
    }
}
