//! What is exported, and the look-ups that keep every format linear in its size.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::quests::Quest;
use crate::quest::outline::Outline;
use crate::story::cast::{Cast, Character};

/// A cast, with what was asked of it and what grew from it.
pub(crate) struct Book<'a> {
    pub cast: &'a Cast,
    /// The setting's name.
    pub setting: &'a str,
    /// What the setting says of itself.
    pub about: &'a str,
    pub seed: Option<u64>,
    pub goals: Vec<Goal>,
    pub progress: Vec<Progress>,
    /// What each archetype is about, by name.
    pub archetypes: BTreeMap<String, String>,
    pub quests: &'a [Outline],
}

/// What was asked, against what was got.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Goal {
    pub archetype: String,
    /// In words, such as "at least 3".
    pub asked: String,
    /// In words or figures, such as "4" or "23% (71)".
    pub got: String,
    pub met: bool,
    pub advice: Option<String>,
}

/// The search's scores once it had simulated this many worlds.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Progress {
    pub worlds: u64,
    pub best: f64,
    pub mean: f64,
}

pub(super) struct Index<'a> {
    pub book: &'a Book<'a>,
    pub cast: &'a Cast,
    pub quests: Vec<Quest<'a>>,
    characters: FxHashMap<&'a str, &'a Character>,
    houses: FxHashMap<&'a str, &'a str>,
    children: FxHashMap<&'a str, Vec<String>>,
    quests_by_id: FxHashMap<String, usize>,
    quests_by_giver: FxHashMap<String, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(book: &'a Book<'a>) -> Self {
        let cast = book.cast;
        let quests: Vec<_> =
            book.quests.iter().enumerate().map(|(place, outline)| Quest::new(place, outline)).collect();
        let mut children: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for child in &cast.characters {
            for parent in &child.parents {
                children.entry(parent.as_str()).or_default().push(child.id.clone());
            }
        }
        let mut quests_by_giver: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (place, quest) in quests.iter().enumerate() {
            quests_by_giver.entry(quest.giver.clone()).or_default().push(place);
        }
        Self {
            book,
            cast,
            characters: cast.characters.iter().map(|character| (character.id.as_str(), character)).collect(),
            houses: cast.houses.iter().map(|house| (house.id.as_str(), house.name.as_str())).collect(),
            children,
            quests_by_id: quests.iter().enumerate().map(|(place, quest)| (quest.id.clone(), place)).collect(),
            quests_by_giver,
            quests,
        }
    }

    pub fn character(&self, id: &str) -> Option<&'a Character> {
        self.characters.get(id).copied()
    }

    /// The character's name, or the id itself if the cast has no such character.
    pub fn name<'b>(&'b self, id: &'b str) -> &'b str {
        self.character(id).map_or(id, |character| &character.name)
    }

    pub fn featured(&self) -> impl Iterator<Item = &'a Character> {
        self.cast.featured.iter().filter_map(|id| self.character(id))
    }

    pub fn house(&self, character: &Character) -> Option<&'a str> {
        self.houses.get(character.house.as_deref()?).copied()
    }

    pub fn children(&self, parent: &Character) -> &[String] {
        self.children.get(parent.id.as_str()).map_or(&[], Vec::as_slice)
    }

    pub fn siblings(&self, character: &Character) -> Vec<String> {
        let children = character.parents.iter().filter_map(|parent| self.children.get(parent.as_str())).flatten();
        let others: IndexSet<_> = children.filter(|&id| *id != character.id).collect();
        others.into_iter().cloned().collect()
    }

    pub fn quest(&self, id: &str) -> Option<&Quest<'a>> {
        self.quests_by_id.get(id).map(|&place| &self.quests[place])
    }

    pub fn quests_given_by(&self, giver: &Character) -> impl Iterator<Item = &Quest<'a>> {
        self.quests_by_giver.get(&giver.id).into_iter().flatten().map(|&place| &self.quests[place])
    }
}
