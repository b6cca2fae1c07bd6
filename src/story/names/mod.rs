//! The names of everyone and everything. They have random streams of their own, so no wording changes them.

mod deck;
mod namer;

use std::collections::BTreeMap;

pub(crate) use namer::Namer;

use crate::chronicle::{CharacterId, EventId, Pronouns};
use crate::english;

/// The player's name, until the writer gives another.
pub(crate) const STRANGER: &str = "the Stranger";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub full: String,
    /// What they are called once they have been introduced.
    pub given: String,
    pub pronouns: Pronouns,
}

impl Name {
    /// A name that a writer chose. Its first word serves as the short form only if it is a plain word, not a title.
    pub fn chosen(full: &str, pronouns: Pronouns) -> Self {
        Self { full: full.to_owned(), given: english::short_name(full).to_owned(), pronouns }
    }
}

/// One of the writer's own characters, and the simulated life (`who`) that they were matched to.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct AuthoredCharacter {
    pub who: CharacterId,
    pub name: String,
    pub pronouns: Option<Pronouns>,
    /// What they are called once introduced, and the name that their kin share, which is empty if they share none.
    /// Runs from before these could be stated have neither.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub short: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
}

impl AuthoredCharacter {
    /// Fills in whichever of `short` and `family` the writer left out. If the name could be read another way, says how
    /// it was read. `others` are the names of the writer's characters.
    pub fn settle_name(&mut self, others: &[&str]) -> Option<String> {
        let parts = english::NameParts::of(&self.name, others);
        // A name without its family part is the short one: "Kim Minjun" with the family "Kim".
        let rest = |part: &Option<String>| {
            let part = part.as_deref().filter(|part| !part.is_empty())?;
            self.name.strip_prefix(part).or(self.name.strip_suffix(part)).map(str::trim).filter(|rest| !rest.is_empty())
        };
        let short =
            self.short.as_deref().or(rest(&self.family).map(english::short_name)).unwrap_or(parts.short).to_owned();
        let family = self.family.as_deref().unwrap_or(if parts.family == short { "" } else { parts.family }).to_owned();
        let doubt = (parts.is_doubtful && self.family.is_none()).then(|| {
            format!(
                "{} can be read more than one way, so is called \"{short}\" for short and lends no family name to kin; give the character a `short` and a `family` (\"\" for none) to settle it",
                self.name
            )
        });
        (self.short, self.family) = (Some(short), Some(family));
        doubt
    }

    fn family(&self) -> &str {
        self.family.as_deref().unwrap_or_else(|| english::NameParts::last_word(&self.name))
    }
}

/// The name of everything in a history. The lists are indexed by id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub settlement: String,
    pub people: Vec<Name>,
    pub houses: Vec<String>,
    pub groups: Vec<String>,
    pub items: Vec<String>,
    pub places: Vec<String>,
    pub landmarks: BTreeMap<EventId, String>,
}
