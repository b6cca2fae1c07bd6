//! A quest's ingredients, in the shape that Värtinen, Hämäläinen and Guckelsberger published.

mod file;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use file::QuestFile;

/// What a quest is made of. Write it in the third person: "return Maud's ring to her".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Outline {
    /// The quest's title.
    #[serde(default)]
    pub name: String,
    /// The goal, starting with a verb: "bring Maud her ring".
    pub objective: String,
    /// What to do first, each starting with a verb.
    #[serde(default)]
    pub first_tasks: Vec<String>,
    /// Where each of the first tasks is done, in the same order.
    #[serde(default)]
    pub first_task_locations: Vec<Entry>,
    /// Who asks.
    #[serde(default)]
    pub quest_giver: Entry,
    /// What the player gets.
    #[serde(default)]
    pub reward: Vec<Entry>,
    /// Other people in the quest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub characters: Vec<Entry>,
    /// What the player must fight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub enemies: Vec<Entry>,
    /// Things that matter to the quest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Entry>,
    /// Factions, families or peoples that matter to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Entry>,
    /// Further places that matter to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locations: Vec<Entry>,
    /// Facts that the giver should pass on, a sentence each.
    #[serde(default)]
    pub tools: Vec<String>,
    /// What the giver says to the player.
    #[serde(default)]
    pub description: String,
    /// The game that the quest is from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub game: String,
    /// Every other field, such as `id` or `regiments`, as it was given.
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub(crate) extra: Map<String, Value>,
}

/// A person, place, group or thing. It needs a name, a description or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Entry {
    /// Its proper name, if it has one. Commas separate other names for it.
    pub name: String,
    /// What it is, in a few words: "a ferryman".
    pub description: String,
    /// Where a person is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// How many there are of a reward, item or enemy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<u64>,
    /// In a run's quests, the id in `cast.json` of the character, place or item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

impl Entry {
    /// Whether it stands for something, and is not just the mark of an empty list.
    pub(crate) fn is_present(&self) -> bool {
        self.given_name().or(self.given_description()).is_some()
    }

    pub(crate) fn given_name(&self) -> Option<&str> {
        given(&self.name)
    }

    pub(crate) fn given_description(&self) -> Option<&str> {
        given(&self.description)
    }

    pub(crate) fn given_location(&self) -> Option<&str> {
        given(self.location.as_deref()?)
    }

    /// It as a reward is named: "3 silver coins".
    pub(crate) fn as_reward(&self) -> Option<String> {
        let what = self.given_name().or(self.given_description())?;
        Some(self.count().map_or_else(|| what.to_owned(), |count| format!("{count} {what}")))
    }

    /// The amount, unless it is 1, which goes without saying.
    pub(crate) fn count(&self) -> Option<u64> {
        self.amount.filter(|&amount| amount != 1)
    }
}

/// `text`, unless it is one of the ways in which the published data marks absence: empty, or `NONE`.
pub(crate) fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("none"))
}
