//! Who is whose parent, child, sibling or spouse, by a log's births and marriages.

use super::Index;
use crate::chronicle::{Action, CharacterId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relation {
    Parent,
    Child,
    /// By either parent.
    Sibling,
    /// At any time.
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

/// Sorted pairs of a character and their relative.
struct Pairs(Vec<(CharacterId, CharacterId)>);

impl Pairs {
    fn new(mut pairs: Vec<(CharacterId, CharacterId)>) -> Self {
        pairs.retain(|(who, other)| who != other);
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    fn of(&self, who: CharacterId) -> impl Iterator<Item = CharacterId> {
        let start = self.0.partition_point(|pair| pair.0 < who);
        self.0[start..].iter().take_while(move |pair| pair.0 == who).map(|pair| pair.1)
    }

    fn has(&self, who: CharacterId, other: CharacterId) -> bool {
        self.0.binary_search(&(who, other)).is_ok()
    }
}

pub(super) struct Families {
    parents: Pairs,
    children: Pairs,
    spouses: Pairs,
}

impl Families {
    pub fn new(index: &Index<'_>) -> Self {
        let (mut parents, mut spouses) = (Vec::new(), Vec::new());
        for birth in &index.vocabulary.births {
            for event in index.events_of(birth.action) {
                parents.extend(birth.parents.iter().filter_map(|parent| birth.child.of(event).zip(parent.of(event))));
            }
        }
        for &(action, [first, second]) in &index.vocabulary.marriages {
            let couples = index.events_of(action).filter_map(|event| first.of(event).zip(second.of(event)));
            spouses.extend(couples.flat_map(|(first, second)| [(first, second), (second, first)]));
        }
        let children = parents.iter().map(|&(child, parent)| (parent, child)).collect();
        Self { parents: Pairs::new(parents), children: Pairs::new(children), spouses: Pairs::new(spouses) }
    }

    pub fn is_empty(&self) -> bool {
        self.parents.0.is_empty() && self.spouses.0.is_empty()
    }

    /// Whether `other` is `who`'s `relation`.
    pub fn has(&self, who: CharacterId, relation: Relation, other: CharacterId) -> bool {
        match relation {
            Relation::Parent => self.parents.has(who, other),
            Relation::Child => self.children.has(who, other),
            Relation::Sibling => who != other && self.parents.of(who).any(|parent| self.parents.has(other, parent)),
            Relation::Spouse => self.spouses.has(who, other),
        }
    }

    /// `who`'s relatives of these kinds, in order of id.
    pub fn relatives(&self, who: CharacterId, relations: &[Relation]) -> Vec<CharacterId> {
        let mut found = Vec::new();
        for relation in relations {
            match relation {
                Relation::Parent => found.extend(self.parents.of(who)),
                Relation::Child => found.extend(self.children.of(who)),
                Relation::Sibling => found.extend(self.parents.of(who).flat_map(|parent| self.children.of(parent))),
                Relation::Spouse => found.extend(self.spouses.of(who)),
            }
        }
        found.retain(|&other| other != who);
        found.sort_unstable();
        found.dedup();
        found
    }
}
