//! All that a director knows of its player.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Regiments;
use crate::error::{Faults, Result};
use crate::input::{Document, Project, Source, version};
use crate::output::FORMAT_VERSION;

/// One player's progress. Keep it as text, in a file, or inside your own save by way of serde.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Save {
    /// The format's version.
    #[serde(default = "first_version")]
    version: u32,
    /// What makes this playthrough differ from others.
    pub(crate) seed: u64,
    /// How many quests have been completed and offers passed over. Each round has its own draw.
    pub(crate) round: u64,
    pub(crate) player: Player,
    /// In the order in which they were completed.
    pub(crate) completed: Vec<Completion>,
    /// The ids of the quests that the player failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) failed: Vec<String>,
    /// The ids of those that the game closed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) closed: Vec<String>,
    /// The quests that the game added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) added: Vec<Value>,
    /// A campaign's world. It is text, so that no language's numbers can round it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) world: Option<String>,
}

fn first_version() -> u32 {
    1
}

/// A quest that the player has completed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Completion {
    /// The quest's id.
    pub quest: String,
    /// The id of the choice that ended it.
    #[serde(default)]
    pub choice: Option<String>,
}

/// A moving average of the player's actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Player {
    /// The paper's player vector, which starts at zero.
    pub vector: Regiments,
    /// How much of `vector` comes from actions, and not from that zero.
    pub weight: f64,
}

impl Player {
    pub fn act(&mut self, action: Regiments, alpha: f64) {
        let towards = |from: f64, to: f64| (from + alpha * (to - from)).clamp(0.0, 1.0);
        self.vector = Regiments::from_fn(|each| towards(self.vector.weights()[each], action.weights()[each]));
        self.weight = towards(self.weight, 1.0);
    }

    /// The average of the actions alone, if there have been any.
    pub fn leaning(&self) -> Option<Regiments> {
        (self.weight > 0.0).then(|| Regiments::from_fn(|each| (self.vector.weights()[each] / self.weight).min(1.0)))
    }
}

impl Save {
    pub(crate) fn new(seed: u64) -> Self {
        let (player, completed, failed, closed, added, world) = Default::default();
        Self { version: FORMAT_VERSION, seed, round: 0, player, completed, failed, closed, added, world }
    }

    /// Reads what [`to_json`](Self::to_json) gave.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::read(&Document::parse(Source::new("save", text))?)
    }

    /// The save as one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// Reads a save, or the player in a save of `bygones play`.
    pub(crate) fn open_in(project: &Project, path: &Path) -> Result<Self> {
        let mut document = project.document(path)?;
        if let Some(inner) = document.value.get_mut("director") {
            document.value = inner.take();
        }
        Self::read(&document)
    }

    pub(crate) fn read(document: &Document) -> Result<Self> {
        document.read_checked(|save: Self, faults| {
            save.check(faults);
            Some(save)
        })
    }

    pub(crate) fn check(&self, faults: &mut Faults) {
        if let Err(refusal) = version::pending(self.version.max(1).into(), &[]) {
            faults.add("version", refusal);
        }
        faults.within("player.vector", |faults| self.player.vector.check(faults));
        faults.require_range("player.weight", self.player.weight, 0.0, 1.0);
    }
}
