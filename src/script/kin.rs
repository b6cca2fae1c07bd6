//! The words for kin, each as steps through a family tree.

use crate::chronicle::Relation;
use crate::input::same_name;

/// What one person is to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Parent,
    Child,
    Sibling,
    HalfSibling,
    Twin,
    Spouse,
}

use Step::{Child, HalfSibling, Parent, Sibling, Spouse, Twin};

impl Step {
    pub(super) fn inverse(self) -> Self {
        match self {
            Parent => Child,
            Child => Parent,
            same => same,
        }
    }
}

/// A kind of kin.
#[derive(Debug, PartialEq)]
pub(crate) struct Kin {
    /// For a woman, a man and anyone.
    pub words: [&'static str; 3],
    /// Any one of these makes it so.
    pub(super) paths: &'static [&'static [Step]],
}

const fn kin(words: [&'static str; 3], paths: &'static [&'static [Step]]) -> Kin {
    Kin { words, paths }
}

/// The first four are in the order of `CLOSE`.
const KIN: [Kin; 21] = [
    kin(["mother", "father", "parent"], &[&[Parent]]),
    kin(["daughter", "son", "child"], &[&[Child]]),
    kin(["sister", "brother", "sibling"], &[&[Sibling]]),
    kin(["wife", "husband", "spouse"], &[&[Spouse]]),
    kin(["kin"; 3], &[&[Sibling], &[Parent], &[Child], &[Spouse]]),
    kin(["half-sister", "half-brother", "half-sibling"], &[&[HalfSibling]]),
    kin(["twin"; 3], &[&[Twin]]),
    kin(["grandmother", "grandfather", "grandparent"], &[&[Parent, Parent]]),
    kin(["granddaughter", "grandson", "grandchild"], &[&[Child, Child]]),
    kin(["great-grandmother", "great-grandfather", "great-grandparent"], &[&[Parent, Parent, Parent]]),
    kin(["great-granddaughter", "great-grandson", "great-grandchild"], &[&[Child, Child, Child]]),
    kin(["aunt", "uncle", "parent's sibling"], &[&[Sibling, Parent]]),
    kin(["niece", "nephew", "sibling's child"], &[&[Child, Sibling]]),
    kin(["great-aunt", "great-uncle", "grandparent's sibling"], &[&[Sibling, Parent, Parent]]),
    kin(["great-niece", "great-nephew", "sibling's grandchild"], &[&[Child, Child, Sibling]]),
    kin(["cousin"; 3], &[&[Child, Sibling, Parent]]),
    kin(["mother-in-law", "father-in-law", "parent-in-law"], &[&[Parent, Spouse]]),
    kin(["daughter-in-law", "son-in-law", "child-in-law"], &[&[Spouse, Child]]),
    kin(["sister-in-law", "brother-in-law", "sibling-in-law"], &[&[Sibling, Spouse], &[Spouse, Sibling]]),
    kin(["stepmother", "stepfather", "step-parent"], &[&[Spouse, Parent]]),
    kin(["stepdaughter", "stepson", "stepchild"], &[&[Child, Spouse]]),
];
const CLOSE: [Relation; 4] = [Relation::Parent, Relation::Child, Relation::Sibling, Relation::Spouse];

impl Kin {
    pub fn words() -> impl Iterator<Item = &'static str> + Clone {
        KIN.iter().flat_map(|kin| kin.words)
    }

    /// What `word` means, and whether it is said of a woman, if it tells.
    pub fn named(word: &str) -> Option<(&'static Self, Option<bool>)> {
        KIN.iter().find_map(|kin| {
            let place = kin.words.iter().rposition(|known| same_name(known, word))?;
            Some((kin, (place < 2).then_some(place == 0)))
        })
    }

    /// With `None`, any of the four.
    pub fn of(relation: Option<Relation>) -> &'static Self {
        &KIN[CLOSE.iter().position(|&close| Some(close) == relation).unwrap_or(CLOSE.len())]
    }

    /// The inverse of `of`, for the kin that it gives.
    pub fn relation(&self) -> Option<Option<Relation>> {
        KIN[..=CLOSE.len()].iter().position(|kin| kin == self).map(|place| CLOSE.get(place).copied())
    }

    /// What the other then is to them.
    pub fn inverse(&'static self) -> &'static Self {
        let back: Vec<_> = self.paths[0].iter().rev().map(|step| step.inverse()).collect();
        let is_inverse = |kin: &&Self| kin.paths.len() == self.paths.len() && kin.paths.contains(&&back[..]);
        KIN.iter().find(is_inverse).unwrap_or(self)
    }

    pub fn is_by_marriage_alone(&self) -> bool {
        self.paths == [[Spouse]]
    }
}
