//! How a quest can end.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Regiments;

/// One way to end a quest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Choice {
    /// What the game calls it. No two choices of a quest share one.
    pub id: String,
    /// What the player decides to do.
    #[serde(default)]
    pub text: String,
    /// What comes of it.
    #[serde(default)]
    pub outcome: String,
    /// What choosing it says of the player.
    pub regiments: Regiments,
    #[serde(flatten)]
    #[schemars(skip)]
    pub(crate) details: Map<String, Value>,
}

impl Choice {
    /// A choice with no words.
    pub fn new(id: impl Into<String>, regiments: Regiments) -> Self {
        Self { id: id.into(), text: String::new(), outcome: String::new(), regiments, details: Map::new() }
    }
}
