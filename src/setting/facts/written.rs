//! Deeds and events as people write them.

use serde::{Deserialize, Serialize};

/// Something that one of your characters did. What you leave out is left to the world.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Deed")]
pub(crate) struct WrittenDeed {
    /// An action of the world, such as `kill` or `rescue`.
    pub action: String,
    /// The listed character that it was done to. By default, someone is made up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The third person of an action that has one, such as the lover in `stray`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// How old they were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub age: Option<u32>,
    /// How many years before the end it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ago: Option<u32>,
    /// Where, such as "the mill" or "behind the mill".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// With true it never comes out, and with false it is done openly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<bool>,
    /// The listed characters who know the secret. Nobody else learns it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known_by: Vec<String>,
    /// The action's particular, such as `lost-eye` for a `wound`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Why, such as `greed` or `love`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motive: Option<String>,
    /// What was stolen, given, made or won back, such as "the silver locket".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// Your own sentence for it, such as "Odile poisoned Hugh with foxglove." No plot then tells it another way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub told: Option<String>,
}

/// Something that happened to the whole town.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "TownEvent")]
pub(crate) struct WrittenEvent {
    /// `plague`, `famine`, `raid`, or a rulebook's action that has no subject.
    pub action: String,
    /// How many years before the end it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ago: Option<u32>,
    /// What people call it, such as "the Grey Cough".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}
