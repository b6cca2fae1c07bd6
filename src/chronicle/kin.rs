//! Who is related to whom, by a log's births and marriages. Archetypes, stories and exports all ask here.

use std::ops::Range;

use super::{Action, CharacterId, Event, EventId, Vocabulary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relation {
    Parent,
    Child,
    /// By either parent.
    Sibling,
    /// A present or former spouse.
    Spouse,
}

impl Relation {
    pub const ALL: [Self; 4] = [Self::Parent, Self::Child, Self::Sibling, Self::Spouse];

    pub fn name(self) -> &'static str {
        ["parent", "child", "sibling", "spouse"][self as usize]
    }

    pub fn inverse(self) -> Self {
        [Self::Child, Self::Parent, Self::Sibling, Self::Spouse][self as usize]
    }

    /// The action that makes such kin in a simulated world.
    pub fn action(self) -> Action {
        if self == Self::Spouse { Action::MARRY } else { Action::BIRTH }
    }
}

/// What one character is to another, and how.
pub(crate) struct Kinship {
    /// A `Relation`'s name, or `grandparent`, `grandchild`, `aunt` or `niece`, whatever their sex.
    pub kind: &'static str,
    /// Those whose births make them kin.
    pub births: Vec<CharacterId>,
    pub wedding: Option<EventId>,
}

/// A list for each character, all in one allocation.
#[derive(Clone)]
struct Lists<T> {
    /// Where each character's list is in `items`.
    spans: Vec<Range<usize>>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Each list keeps the order of `entries`.
    fn new(mut entries: Vec<(CharacterId, T)>, characters: usize) -> Self {
        entries.sort_by_key(|(who, _)| *who);
        let mut lists = Self { spans: Vec::new(), items: Vec::with_capacity(entries.len()) };
        lists.add(entries, characters);
        lists
    }

    /// A list that grows is moved to the end of `items`, unless it is there already.
    fn add(&mut self, entries: Vec<(CharacterId, T)>, characters: usize) {
        self.spans.resize(characters, 0..0);
        for (who, item) in entries {
            let span = &mut self.spans[who.index()];
            if span.end != self.items.len() {
                self.items.extend_from_within(span.clone());
            }
            self.items.push(item);
            *span = self.items.len() - span.len() - 1..self.items.len();
        }
    }

    fn of(&self, who: CharacterId) -> &[T] {
        &self.items[self.spans[who.index()].clone()]
    }
}

/// Everyone's parents, children and spouses, each in the order of the log.
#[derive(Clone)]
pub(crate) struct Families {
    parents: Lists<CharacterId>,
    children: Lists<CharacterId>,
    marriages: Lists<(CharacterId, EventId)>,
}

/// The entries that some events add to each of those lists.
struct NewKin {
    parents: Vec<(CharacterId, CharacterId)>,
    children: Vec<(CharacterId, CharacterId)>,
    marriages: Vec<(CharacterId, (CharacterId, EventId))>,
}

impl NewKin {
    fn in_events(events: &[Event], first: usize, vocabulary: &Vocabulary) -> Self {
        // Another simulator may log a birth once for each parent, or twice over.
        let (mut descents, mut marriages) = (indexmap::IndexSet::with_hasher(rustc_hash::FxBuildHasher), Vec::new());
        for (index, event) in events.iter().enumerate().skip(first) {
            for birth in vocabulary.births.iter().filter(|birth| birth.action == event.action) {
                let pairs = birth.parents.iter().filter_map(|parent| birth.child.of(event).zip(parent.of(event)));
                descents.extend(pairs.filter(|(child, parent)| child != parent));
            }
            for (_, slots) in vocabulary.marriages.iter().filter(|(action, _)| *action == event.action) {
                if let [Some(first), Some(second)] = slots.map(|slot| slot.of(event))
                    && first != second
                {
                    let wedding = EventId::new(index);
                    marriages.extend([(first, (second, wedding)), (second, (first, wedding))]);
                }
            }
        }
        let children = descents.iter().map(|&(child, parent)| (parent, child)).collect();
        Self { children, parents: descents.into_iter().collect(), marriages }
    }
}

impl Families {
    pub fn new(events: &[Event], characters: usize, vocabulary: &Vocabulary) -> Self {
        let NewKin { parents, children, marriages } = NewKin::in_events(events, 0, vocabulary);
        Self {
            parents: Lists::new(parents, characters),
            children: Lists::new(children, characters),
            marriages: Lists::new(marriages, characters),
        }
    }

    /// Takes in the `events` from `first` on.
    pub fn add(&mut self, events: &[Event], first: usize, characters: usize, vocabulary: &Vocabulary) {
        let NewKin { parents, children, marriages } = NewKin::in_events(events, first, vocabulary);
        self.parents.add(parents, characters);
        self.children.add(children, characters);
        self.marriages.add(marriages, characters);
    }

    pub fn is_empty(&self) -> bool {
        self.parents.items.is_empty() && self.marriages.items.is_empty()
    }

    pub fn parents(&self, who: CharacterId) -> &[CharacterId] {
        self.parents.of(who)
    }

    pub fn children(&self, who: CharacterId) -> &[CharacterId] {
        self.children.of(who)
    }

    /// Each spouse, with the wedding.
    pub fn marriages(&self, who: CharacterId) -> &[(CharacterId, EventId)] {
        self.marriages.of(who)
    }

    /// Whether `other` is `who`'s `relation`.
    pub fn has(&self, who: CharacterId, relation: Relation, other: CharacterId) -> bool {
        match relation {
            Relation::Parent => self.parents(who).contains(&other),
            Relation::Child => self.parents(other).contains(&who),
            Relation::Sibling => {
                who != other && self.parents(who).iter().any(|ours| self.parents(other).contains(ours))
            }
            Relation::Spouse => self.marriages(who).iter().any(|&(spouse, _)| spouse == other),
        }
    }

    /// Whether two siblings differ in a parent. Where a log gives only one parent, the other may well be shared too.
    pub fn are_half_siblings(&self, who: CharacterId, other: CharacterId) -> bool {
        let (ours, theirs) = (self.parents(who), self.parents(other));
        ours.len().min(theirs.len()) > 1 && ours.iter().any(|parent| !theirs.contains(parent))
    }

    /// `who`'s relatives of these kinds, in order of id.
    pub fn relatives(&self, who: CharacterId, relations: &[Relation]) -> Vec<CharacterId> {
        let mut found = self.gather(who, relations);
        found.sort_unstable();
        found.dedup();
        found
    }

    /// `who`'s relatives of each of these kinds in turn, each once, in the order of the log.
    pub fn relatives_in_order(&self, who: CharacterId, relations: &[Relation]) -> Vec<CharacterId> {
        indexmap::IndexSet::<_>::from_iter(self.gather(who, relations)).into_iter().collect()
    }

    fn gather(&self, who: CharacterId, relations: &[Relation]) -> Vec<CharacterId> {
        let mut found = Vec::new();
        for relation in relations {
            match relation {
                Relation::Parent => found.extend(self.parents(who)),
                Relation::Child => found.extend(self.children(who)),
                Relation::Sibling => found.extend(self.parents(who).iter().flat_map(|&parent| self.children(parent))),
                Relation::Spouse => found.extend(self.marriages(who).iter().map(|(spouse, _)| spouse)),
            }
        }
        found.retain(|&other| other != who);
        found
    }

    /// The closest thing that `other` is to `who`, by blood or by a marriage made before the event `by`.
    pub fn kinship(&self, who: CharacterId, other: CharacterId, by: Option<EventId>) -> Option<Kinship> {
        let by_blood = |kind, births: &[CharacterId]| Some(Kinship { kind, births: births.to_vec(), wedding: None });
        let (ours, theirs) = (self.parents(who), self.parents(other));
        let child_of =
            |elder, among: &[CharacterId]| among.iter().copied().find(|&one| self.parents(one).contains(&elder));
        let mut marriages = self.marriages(who).iter();
        let marriage = marriages.find(|&&(spouse, wedding)| spouse == other && by.is_none_or(|by| wedding < by));
        if who == other {
            None
        } else if ours.contains(&other) {
            by_blood("parent", &[who])
        } else if theirs.contains(&who) {
            by_blood("child", &[other])
        } else if self.has(who, Relation::Sibling, other) {
            by_blood("sibling", &[who, other])
        } else if let Some(&(_, wedding)) = marriage {
            Some(Kinship { kind: "spouse", births: Vec::new(), wedding: Some(wedding) })
        } else if let Some(parent) = child_of(other, ours) {
            by_blood("grandparent", &[who, parent])
        } else if let Some(parent) = child_of(who, theirs) {
            by_blood("grandchild", &[other, parent])
        } else if let Some(parent) = theirs.iter().find_map(|&elder| child_of(elder, ours)) {
            by_blood("aunt", &[who, parent, other])
        } else {
            by_blood("niece", &[who, ours.iter().find_map(|&elder| child_of(elder, theirs))?, other])
        }
    }
}
