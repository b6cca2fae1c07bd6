//! A kind of quest as a theme writes it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// A kind of unfinished business, and the words for it. Each list of templates is a list to choose one from.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "QuestKind")]
pub(crate) struct WrittenKind {
    /// Patterns and clauses, as in a beat. `self` is the giver, and the event named `deed` is what the quest is about.
    #[serde(rename = "match")]
    pub clauses: Vec<Value>,
    /// Guards that must hold too: `{?!deed.secret}`.
    #[serde(rename = "if")]
    pub condition: String,
    /// The roles, perhaps `self`, that an exile may fill. Everyone else who is alive must be at home.
    pub away: Vec<String>,
    /// The roles that someone in a state that confines, such as a prisoner, may fill.
    pub confined: Vec<String>,
    /// What kind of story it is: `diurnal`, `synthetic` and `nocturnal`, each from 0 to 1, and 0 if left out.
    pub regiments: IndexMap<String, f64>,
    /// The kind that this is a sequel to. It arises only after a quest of that kind about the same deed. Without a
    /// `match` of its own it is the next step of a chain, and takes that kind's `match`, `if`, `away` and `confined`.
    pub after: Option<String>,
    /// The kinds whose quests about the same deed this one rules out, and is ruled out by.
    pub excludes: Vec<String>,
    /// The title.
    pub name: Vec<String>,
    /// The goal, starting with a verb.
    pub objective: Vec<String>,
    /// The first thing to do, starting with a verb.
    pub task: Vec<String>,
    /// Where that is done.
    #[serde(rename = "where")]
    pub location: Vec<String>,
    /// What the giver offers. In `says`, it is `{it}`.
    pub reward: Vec<String>,
    /// What each role's character or item is to the quest.
    pub cast: IndexMap<String, Vec<String>>,
    /// What the giver should pass on, a sentence each.
    pub facts: Vec<Vec<String>>,
    /// The giver's speech in the first person, part by part.
    pub says: Vec<Vec<String>>,
    /// The ways in which it can end.
    pub choices: Vec<WrittenChoice>,
}

/// One way for a quest to end.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(rename = "QuestEnding")]
pub(crate) struct WrittenChoice {
    /// What the game calls it.
    pub id: String,
    /// What choosing it says of the player.
    pub leans: Regiment,
    /// What the player decides to do.
    pub text: Vec<String>,
    /// What comes of it. Only this may name someone whose part the giver does not know.
    pub outcome: Vec<String>,
    /// What it does to the world: deeds, each written like a line of the log after any guards, as in
    /// `{?foe.here}player wound foe detail=beating`.
    #[serde(default)]
    pub effects: Vec<String>,
}

/// In the order of `Regiments::NAMES`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(description = "One of the three regiments.")]
#[serde(rename_all = "lowercase")]
pub(crate) enum Regiment {
    /// Confronting.
    Diurnal,
    /// Cycle, sacrifice and reconciling.
    Synthetic,
    /// Accepting, exploring and sheltering.
    Nocturnal,
}
