//! A setting as people write it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::character::WrittenCharacter;
use super::facts::WrittenEvent;
use super::goal::WrittenGoal;
use crate::input::{parse_number, same_name};
use crate::sift::{Among, Written};
use crate::world::Rules;

/// What a writer asks for: a world, and goals for its cast.
#[derive(Deserialize, schemars::JsonSchema)]
#[schemars(rename = "Setting")]
pub(crate) struct SettingFile {
    /// What to call it. By default, the name of its file.
    #[serde(default)]
    pub(super) name: Option<String>,
    /// What it is for, in a sentence.
    #[serde(default)]
    pub(super) about: String,
    /// The rules of the world, and their numbers.
    #[serde(default)]
    #[schemars(with = "Option<Rules>")]
    pub(super) world: Option<Value>,
    /// How many temperaments the search tunes, or "auto" to let it choose. By default, 1.
    #[serde(default)]
    #[schemars(with = "Option<ProfileCount>")]
    pub(super) profiles: Option<String>,
    /// How many worlds the search may simulate.
    #[serde(default)]
    pub(super) budget: Option<u64>,
    /// The name or path of the theme that words the stories.
    #[serde(default)]
    pub(super) theme: Option<String>,
    /// Who gets a backstory.
    #[serde(default)]
    pub(super) cast: CastOptions,
    /// What the cast should hold.
    pub(super) goals: Vec<WrittenGoal>,
    /// Characters of your own, with the facts that must hold of them.
    #[serde(default)]
    pub(super) characters: Vec<WrittenCharacter>,
    /// What must have happened to the whole town.
    #[serde(default)]
    pub(super) events: Vec<WrittenEvent>,
    /// Archetypes of this setting's own, each with a `name`.
    #[serde(default)]
    #[schemars(with = "Vec<Written>")]
    pub(super) archetypes: Vec<Value>,
}

/// Who gets a backstory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Cast")]
pub(crate) struct CastOptions {
    /// How many characters are featured.
    pub size: usize,
    /// Whom they are chosen from: `all` who ever lived, the `living`, or those `present`, who are alive and not away.
    pub among: Among,
}

impl CastOptions {
    pub const MAX_SIZE: usize = 1_000_000;
}

impl Default for CastOptions {
    fn default() -> Self {
        Self { size: 40, among: Among::All }
    }
}

/// How many profiles the search tunes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProfileCount {
    /// This many, from 1 to 64.
    Fixed(usize),
    /// The fewest, from 1 to 5, that do as well as any.
    Auto,
}

impl ProfileCount {
    pub(crate) const MAX: usize = 64;
}

impl FromStr for ProfileCount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match parse_number(text) {
            Some(count) if count.fract() == 0.0 && (1.0..=Self::MAX as f64).contains(&count) => {
                Ok(Self::Fixed(count as usize))
            }
            _ if same_name(text, "auto") => Ok(Self::Auto),
            _ => Err(format!(
                "`{text}` is not a number of profiles; use a whole number from 1 to {}, or \"auto\"",
                Self::MAX
            )),
        }
    }
}

impl Serialize for ProfileCount {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Fixed(count) => count.serialize(serializer),
            Self::Auto => serializer.serialize_str("auto"),
        }
    }
}

impl schemars::JsonSchema for ProfileCount {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ProfileCount".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "integer", "minimum": 1, "maximum": Self::MAX }, { "const": "auto" }] })
    }
}
