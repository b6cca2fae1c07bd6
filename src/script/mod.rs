//! The writer's facts, solved for a family tree and dates. `world::society` stages the result.
//!
//! `plan` finds a tree in which every kinship holds and dates in which every fact can, or else the fewest facts that
//! clash. `schedule` then picks likely days within those dates.

mod dates;
mod kin;
mod plan;
mod repertoire;
mod schedule;
mod timeline;
mod tree;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub(crate) use kin::Kin;
pub(crate) use repertoire::{
    FEELINGS, Grounds, Staging, actions_to_choose, details_to_choose, gravity, motives_to_choose,
};
pub(crate) use schedule::{Cue, Life, Schedule};

use crate::chronicle::{Action, Detail, ItemId, PlaceId};
use crate::rulebook::{Rulebook, Verb};
use timeline::Timeline;

/// How many sets of days a script has. Each world takes one.
pub(crate) const SCHEDULES: usize = 16;

/// Something that is done, by people `P` and following from events `E`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Deed<P, E> {
    pub action: Action,
    /// The subject, object and indirect object. What happens to the whole town has none.
    pub people: [Option<P>; 3],
    pub detail: Option<Detail>,
    pub motive: Option<Detail>,
    pub place: Option<PlaceId>,
    /// In a script, this counts the writer's own items.
    pub item: Option<ItemId>,
    /// Which group of its kind is joined, counting from 0.
    pub group: usize,
    /// `None` leaves it to the world.
    pub secret: Option<bool>,
    pub cause: Option<E>,
    pub about: Option<E>,
}

impl<P: Copy, E: Copy> Deed<P, E> {
    pub fn new(action: Action, subject: Option<P>, object: Option<P>) -> Self {
        let people = [subject, object, None];
        let (detail, motive, place, item, group, secret, cause, about) = Default::default();
        Self { action, people, detail, motive, place, item, group, secret, cause, about }
    }

    /// Whoever dies of it.
    pub fn victim(&self, book: &Rulebook) -> Option<P> {
        book.fatal_role(self.action, self.detail).and_then(|role| self.people[role])
    }

    /// Whether it wrongs its object.
    pub fn is_a_harm(&self, book: &Rulebook) -> bool {
        let harms = [Verb::Wrong, Verb::Wound, Verb::Kill, Verb::Steal];
        match book.rule_for(self.action, self.detail) {
            Some(rule) => harms.into_iter().any(|verb| book.rules[rule].effect_on_object(verb).is_some()),
            None => self.action == Action::KILL || gravity(self.action).is_some(),
        }
    }

    /// The two between whom it is a matter of love.
    pub fn lovers(&self, book: &Rulebook) -> Option<[P; 2]> {
        let [who, object, indirect] = self.people;
        let is_love = book.is_romance(self.action) || (self.action, self.detail) == (Action::FEEL, Some(Detail::LOVE));
        Some([who?, if self.action == Action::STRAY { indirect } else { object.filter(|_| is_love) }?])
    }
}

/// A deed among the writer's people, who are given by their place in the setting. Other deeds are given by their `id`,
/// which in a whole script is their place in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scene {
    pub id: usize,
    pub deed: Deed<usize, usize>,
    /// The subject's age then, and how many years before the end that was.
    pub age: Option<i32>,
    pub ago: Option<i32>,
    /// A deed that must come first, though it is not the cause.
    pub after: Option<usize>,
    /// What it begins must still hold at the end: a feeling, an item, a rank.
    pub lasts: bool,
    /// It is a feeling between two who are said to be kin, so that love is no romance.
    pub is_between_kin: bool,
}

impl Scene {
    pub fn of(deed: Deed<usize, usize>) -> Self {
        Self { id: 0, deed, age: None, ago: None, after: None, lasts: false, is_between_kin: false }
    }

    /// Those of its subject, object and indirect object.
    fn least_ages(&self, book: &Rulebook) -> [i32; 3] {
        let detail = self.deed.detail.filter(|_| !self.is_between_kin);
        Staging::of(self.deed.action, detail, book).unwrap_or_default().least_ages
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fact {
    /// In years, at the end or at death.
    Age(usize, i32),
    Alive(usize, bool),
    Trade(usize, Detail),
    /// What the first is to the second.
    Kin(usize, &'static Kin, usize),
    /// Scenes that the writer gave as one, such as a secret and its discovery.
    Scenes(Vec<Scene>),
}

/// One of the writer's people, apart from the facts that may clash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    /// Otherwise they are cast on a life that fits, and the script has nothing to say of them.
    pub is_staged: bool,
    /// A lesser part is wanted only for a kinship or an archetype.
    pub is_named: bool,
    pub female: Option<bool>,
    /// People with the same number share a family name, and so a house.
    pub family: Option<usize>,
    /// They must be an archetype, which might need them to leave town.
    pub may_leave: bool,
}

/// What a script needs to know of its world.
#[derive(Clone, Copy)]
pub(crate) struct Theatre<'a> {
    pub book: &'a Rulebook,
    pub first_day: i32,
    pub last_day: i32,
}

/// Facts that can all hold.
#[derive(Debug)]
pub(crate) struct Script {
    pub parts: Vec<Part>,
    /// For each part, the couple whose child they are.
    pub homes: Vec<Option<usize>>,
    pub couples: Vec<[usize; 2]>,
    pub trades: Vec<Option<Detail>>,
    pub scenes: Vec<Scene>,
    timeline: Timeline,
    schedules: [OnceLock<Arc<Schedule>>; SCHEDULES],
}

impl Script {
    /// The indexes of the fewest `facts` that cannot hold together, if they cannot all.
    pub fn new(parts: &[Part], facts: &[Fact], theatre: Theatre<'_>) -> Result<Self, Vec<usize>> {
        Self::if_possible(parts, facts, theatre).ok_or_else(|| plan::clash(parts, facts, theatre))
    }

    pub fn if_possible(parts: &[Part], facts: &[Fact], theatre: Theatre<'_>) -> Option<Self> {
        let facts: Vec<_> = facts.iter().collect();
        let (tree, timeline) = plan::solve(parts, &facts, theatre)?;
        let mut parts = parts.to_vec();
        parts.resize(tree.homes.len(), Part { is_staged: true, ..Part::default() });
        let mut trades = vec![None; parts.len()];
        for fact in &facts {
            if let Fact::Trade(who, trade) = **fact {
                trades[who] = Some(trade);
            }
        }
        let couples = tree.couples.iter().filter_map(|&[first, second]| Some([first?, second?])).collect();
        let scenes = timeline::scenes(&facts).cloned().collect();
        Some(Self { parts, homes: tree.homes, couples, trades, scenes, timeline, schedules: Default::default() })
    }

    /// `number` is below `SCHEDULES`.
    pub fn schedule(&self, number: usize, theatre: Theatre<'_>) -> Arc<Schedule> {
        self.schedules[number].get_or_init(|| Schedule::new(self, number as u64, theatre).into()).clone()
    }

    /// Whether it may record `action`, where that is one that the world need not.
    pub fn records(&self, action: Action) -> bool {
        let is_of_one_sex = |[first, second]: [usize; 2]| {
            self.parts[first].female.is_some_and(|female| self.parts[second].female == Some(female))
        };
        match action {
            Action::ADOPT => self.homes.iter().flatten().any(|&home| is_of_one_sex(self.couples[home])),
            _ => self.scenes.iter().any(|scene| scene.deed.action == action),
        }
    }
}
