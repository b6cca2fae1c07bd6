//! What is exported, and the look-ups that keep every format linear in its size.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::prose::Reader;
use crate::cast::{Cast, Character, Group, Standing};
use crate::chronicle::{CharacterId, Chronicle, Families, Relation};
use crate::quest::Quest;
use crate::quest::outline::Entry;
use crate::setting::GoalResult;
use crate::theme::Years;

/// A cast, with what was asked of it and what grew from it.
pub(crate) struct Book<'a> {
    pub cast: &'a Cast,
    /// The setting's name.
    pub setting: &'a str,
    /// What the setting says of itself.
    pub about: &'a str,
    pub seed: Option<u64>,
    pub goals: &'a [GoalResult],
    pub progress: Vec<SearchPoint>,
    /// What each archetype is about, by name.
    pub archetypes: BTreeMap<String, String>,
    pub quests: &'a [Quest],
    pub chronicle: &'a Chronicle,
    pub families: Families,
    /// `None` if the calendar counts only days.
    pub years: Option<Years>,
}

/// The estimated fitness of the tuning's best profiles, and its population's mean, once it had simulated this many worlds.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct SearchPoint {
    pub worlds: u64,
    pub best: f64,
    pub mean: f64,
}

pub(crate) struct Lookup<'a> {
    pub book: &'a Book<'a>,
    pub cast: &'a Cast,
    pub quests: &'a [Quest],
    /// Each character's place in the cast, which is their number in `Book::families`.
    characters: FxHashMap<&'a str, usize>,
    houses: FxHashMap<&'a str, &'a str>,
    groups: FxHashMap<&'a str, &'a Group>,
    quests_by_id: FxHashMap<String, usize>,
    quests_by_giver: FxHashMap<String, Vec<usize>>,
}

impl<'a> Lookup<'a> {
    pub fn new(book: &'a Book<'a>) -> Self {
        let (cast, quests) = (book.cast, book.quests);
        let mut quests_by_giver: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (place, quest) in quests.iter().enumerate() {
            quests_by_giver.entry(quest.giver.clone()).or_default().push(place);
        }
        Self {
            book,
            cast,
            characters: cast.characters.iter().enumerate().map(|(place, who)| (who.id.as_str(), place)).collect(),
            houses: cast.houses.iter().map(|house| (house.id.as_str(), house.name.as_str())).collect(),
            groups: cast.groups.iter().map(|group| (group.id.as_str(), group)).collect(),
            quests_by_id: quests.iter().enumerate().map(|(place, quest)| (quest.id.clone(), place)).collect(),
            quests_by_giver,
            quests,
        }
    }

    pub fn character(&self, id: &str) -> Option<&'a Character> {
        Some(&self.cast.characters[*self.characters.get(id)?])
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

    pub fn group(&self, id: &str) -> Option<&'a Group> {
        self.groups.get(id).copied()
    }

    /// Each of those that `reader` may know of, such as "boss (the Gasworks gang)" or "jailed".
    pub(super) fn standings(&self, character: &Character, reader: Reader) -> Vec<String> {
        let in_words = |held: &Standing| match held.group.as_deref().and_then(|id| self.group(id)) {
            Some(group) => format!("{} ({})", held.title, group.name),
            None => held.title.clone(),
        };
        character
            .standings
            .iter()
            .filter(|held| !held.secret || matches!(reader, Reader::Writer))
            .map(in_words)
            .collect()
    }

    /// The ids of `character`'s relatives of one kind.
    pub fn relatives(&self, character: &Character, relation: Relation) -> Vec<String> {
        let relatives = self.book.families.relatives_in_order(self.number(&character.id), &[relation]);
        relatives.into_iter().map(|other| self.cast.characters[other.index()].id.clone()).collect()
    }

    /// The number that the history knows one of the cast by.
    pub fn number(&self, id: &str) -> CharacterId {
        CharacterId::new(self.characters[id])
    }

    /// The ids of each couple or lone parent, in order, with those of their children.
    pub fn unions(&self) -> IndexMap<Vec<&'a str>, Vec<&'a str>> {
        let mut unions: IndexMap<_, Vec<_>> = IndexMap::new();
        let sorted = |mut ids: Vec<&'a str>| {
            ids.sort_unstable();
            ids
        };
        for character in &self.cast.characters {
            for spouse in &character.spouses {
                unions.entry(sorted(vec![&character.id, spouse])).or_default();
            }
            if !character.parents.is_empty() {
                let parents = sorted(character.parents.iter().map(String::as_str).collect());
                unions.entry(parents).or_default().push(character.id.as_str());
            }
        }
        unions
    }

    pub fn wedding_days(&self, first: &Character, second: &Character) -> Vec<i32> {
        let (marriages, spouse) = (self.book.families.marriages(self.number(&first.id)), self.number(&second.id));
        marriages.iter().filter(|(other, _)| *other == spouse).map(|&(_, id)| self.book.chronicle[id].day).collect()
    }

    pub fn quest(&self, id: &str) -> Option<&Quest> {
        self.quests_by_id.get(id).map(|&place| &self.quests[place])
    }

    pub fn quests_given_by(&self, giver: &Character) -> impl Iterator<Item = &Quest> {
        self.quests_by_giver.get(&giver.id).into_iter().flatten().map(|&place| &self.quests[place])
    }
}

pub(super) fn rewards(quest: &Quest) -> Vec<String> {
    quest.outline.reward.iter().filter_map(Entry::as_reward).collect()
}
