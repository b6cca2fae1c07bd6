//! A run's quest: a published-shape outline, and the fields that tie it to the history.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::quest::outline::{Entry, Outline};

#[derive(Serialize)]
pub(super) struct Quest<'a> {
    pub id: String,
    pub name: &'a str,
    pub kind: String,
    /// A character's id.
    pub giver: String,
    pub objective: &'a str,
    pub description: &'a str,
    pub first_tasks: &'a [String],
    pub rewards: Vec<String>,
    pub involves: Vec<String>,
    pub events: Vec<usize>,
    pub secret: bool,
    pub regiments: Regiments,
    pub prerequisites: Vec<String>,
    pub exclusions: Vec<String>,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Regiments {
    pub diurnal: f64,
    pub synthetic: f64,
    pub nocturnal: f64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Choice {
    pub id: String,
    pub text: String,
    pub outcome: String,
    pub regiments: Regiments,
}

impl<'a> Quest<'a> {
    /// `place` is its position in the list, which names a quest that has no id.
    pub fn new(place: usize, outline: &'a Outline) -> Self {
        Self {
            id: field::<Option<String>>(outline, "id").unwrap_or_else(|| format!("q{place}")),
            name: if outline.name.is_empty() { &outline.objective } else { &outline.name },
            kind: field(outline, "kind"),
            giver: field(outline, "giver"),
            objective: &outline.objective,
            description: &outline.description,
            first_tasks: &outline.first_tasks,
            rewards: outline.reward.iter().filter_map(reward).collect(),
            involves: field(outline, "involves"),
            events: field(outline, "events"),
            secret: field(outline, "secret"),
            regiments: field(outline, "regiments"),
            prerequisites: field(outline, "prerequisites"),
            exclusions: field(outline, "exclusions"),
            choices: field(outline, "choices"),
        }
    }
}

fn field<T: DeserializeOwned + Default>(outline: &Outline, name: &str) -> T {
    outline.extra.get(name).and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
}

fn reward(entry: &Entry) -> Option<String> {
    let what = entry.given_name().or(entry.given_description())?;
    Some(entry.count().map_or_else(|| what.to_owned(), |count| format!("{count} {what}")))
}
