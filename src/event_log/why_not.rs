//! How far one character got towards being an archetype.

use std::fmt::{self, Display};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::present::Presenter;
use super::{EventLog, Finding};
use crate::chronicle::log::Id;
use crate::error::{Fault, Result};
use crate::input::same_name;
use crate::sift::Index;

/// Whether a character is each of some archetypes, and what stopped them if not. It displays in plain words, and
/// serialises with each clause and event.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Explanation {
    #[serde(rename = "self")]
    who: String,
    why_not: IndexMap<String, Answer>,
    #[serde(skip)]
    words: String,
    #[serde(skip)]
    warnings: Vec<Fault>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
enum Answer {
    Match {
        matches: bool,
        #[serde(rename = "match")]
        finding: Option<Finding>,
    },
    Miss {
        matches: bool,
        /// The clauses that hold, in words.
        held: Vec<String>,
        /// The roles and events of those clauses.
        reached: Finding,
        stopped_by: String,
        /// If a count fell short, how far it got.
        count: Option<u32>,
        /// If something happened that must not, its events.
        spoiled_by: Vec<Id>,
    },
}

impl EventLog {
    /// Tests one `character`, by the log's name for them or the run's, against each archetype.
    pub fn why_not(&self, character: &str, archetypes: &[impl AsRef<str>]) -> Result<Explanation> {
        let (archetypes, index) = (self.archetypes(archetypes)?, Index::new(&self.log.chronicle));
        let presenter = Presenter::new(self);
        let who = presenter.find_character(character)?;
        let (mut why_not, mut words) = (IndexMap::new(), String::new());
        for archetype in &archetypes {
            let (name, called) = (&archetype.name, presenter.character_words(who));
            let Some(miss) = index.why_not(archetype, who)? else {
                let found = index.first_match(archetype, who)?;
                words.extend(
                    found.iter().map(|found| format!("{called} is `{name}`: {}\n", presenter.match_words(found))),
                );
                let finding = found.map(|found| presenter.entry(&found));
                why_not.insert(name.clone(), Answer::Match { matches: true, finding });
                continue;
            };
            words += &format!("{called} is not `{name}`.\n");
            words.extend(miss.held.iter().map(|clause| format!("  holds: {clause}\n")));
            words += &presenter.event_lines(&miss.reached.events);
            words += &format!("  stopped at: {}\n{}\n", miss.reason(), presenter.event_lines(&miss.spoiled_by));
            let (reached, spoiled_by) = (presenter.entry(&miss.reached), presenter.ids(&miss.spoiled_by));
            let (held, stopped_by, count) = (miss.held, miss.stopped_by, miss.count);
            why_not.insert(name.clone(), Answer::Miss { matches: false, held, reached, stopped_by, count, spoiled_by });
        }
        Ok(Explanation { who: presenter.label(who), why_not, words, warnings: self.warnings(&index, &archetypes) })
    }
}

impl Explanation {
    /// Whether the character is the archetype with this name after all.
    pub fn matches(&self, archetype: &str) -> bool {
        self.why_not.iter().any(|(name, answer)| same_name(name, archetype) && matches!(answer, Answer::Match { .. }))
    }

    /// As [`Findings::warnings`](super::Findings::warnings).
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }
}

impl Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.words)
    }
}
