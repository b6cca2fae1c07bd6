//! What the director needs to know of a quest.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Choice, Regiments};
use crate::input::same_name;

/// Something that a player can be offered.
///
/// Serde keeps the author's own fields, but only [`Pool::parse`](super::Pool::parse) forgives and checks a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Quest {
    /// What the game calls it. No two quests share one.
    pub id: String,
    /// What kind of story it is.
    pub regiments: Regiments,
    /// Who asks, as any id or name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub giver: Option<String>,
    /// It is not offered until all of these quests are completed.
    #[serde(default)]
    pub prerequisites: Vec<String>,
    /// It is never offered beside these quests, and completing either closes the other.
    #[serde(default)]
    pub exclusions: Vec<String>,
    /// It is in every offer for as long as it is open.
    #[serde(default)]
    pub pinned: bool,
    /// The ways in which it can end.
    #[serde(default)]
    pub choices: Vec<Choice>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub(crate) details: Arc<Map<String, Value>>,
}

impl Quest {
    /// A quest that is open from the start.
    pub fn new(id: impl Into<String>, regiments: Regiments) -> Self {
        Self {
            id: id.into(),
            regiments,
            giver: None,
            prerequisites: Vec::new(),
            exclusions: Vec::new(),
            pinned: false,
            choices: Vec::new(),
            details: Arc::default(),
        }
    }

    /// Sets the [`giver`](Self::giver).
    #[must_use]
    pub fn given_by(self, giver: impl Into<String>) -> Self {
        Self { giver: Some(giver.into()), ..self }
    }

    /// Sets the [`prerequisites`](Self::prerequisites).
    #[must_use]
    pub fn after(self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { prerequisites: ids.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets the [`exclusions`](Self::exclusions).
    #[must_use]
    pub fn excluding(self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { exclusions: ids.into_iter().map(Into::into).collect(), ..self }
    }

    /// Whether it has the fields that only a run gives its quests.
    pub(super) fn is_of_a_run(&self) -> bool {
        ["kind", "involves", "events"].into_iter().all(|field| self.details.contains_key(field))
    }

    /// A text field or column of the author's own, such as `name` or `description`, as the pool's file gave it.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.details.iter().find(|(key, _)| same_name(key, field))?.1.as_str()
    }
}

impl From<&crate::quest::Quest> for Quest {
    fn from(quest: &crate::quest::Quest) -> Self {
        // Its choices are kept as they are, and would take longest to write out.
        let rest = crate::quest::Quest { choices: Vec::new(), ..quest.clone() };
        let mut details = if let Value::Object(fields) = serde_json::json!(rest) { fields } else { Map::new() };
        details.retain(|key, _| !super::pool::QUEST_FIELDS.contains(&key.as_str()));
        Self { choices: quest.choices.clone(), details: details.into(), ..Self::new(&quest.id, quest.regiments) }
            .given_by(&quest.giver)
            .after(&quest.prerequisites)
            .excluding(&quest.exclusions)
    }
}
