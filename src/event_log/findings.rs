//! Who in a log is each archetype.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::EventLog;
use super::present::Presenter;
use crate::chronicle::log::Id;
use crate::error::{Fault, Result};
use crate::input::same_name;
use crate::parallel;
use crate::sift::{Among, Index, Match};

/// One way in which an archetype holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The character who is the archetype. A story that is nobody's, such as a feud between houses, has none.
    #[serde(rename = "self", skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    /// Who or what fills each of its roles.
    #[serde(serialize_with = "as_object")]
    #[schemars(with = "BTreeMap<String, Id>")]
    pub roles: Vec<(String, Id)>,
    /// The events that make it so.
    pub events: Vec<Id>,
}

fn as_object<S: Serializer>(roles: &[(String, Id)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(roles.iter().map(|(role, id)| (role, id)))
}

/// What sifting found. It displays as `bygones sift` prints it, and serialises as its `--json`.
pub struct Findings<'a> {
    presenter: Presenter<'a>,
    archetypes: Vec<Matches>,
    is_every_binding: bool,
    characters: usize,
    warnings: Vec<Fault>,
}

struct Matches {
    archetype: String,
    matches: Vec<Match>,
    /// One match for each story, if the archetype has `count_by`.
    stories: Option<Vec<Match>>,
}

/// Findings by archetype.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Findings")]
pub(crate) struct Report<T> {
    archetypes: IndexMap<String, T>,
    /// One for each story, for the archetypes that count stories.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    stories: IndexMap<String, T>,
}

impl EventLog {
    /// Finds each character's earliest match of each archetype, given by name or by path.
    pub fn sift(&self, archetypes: &[impl AsRef<str>]) -> Result<Findings<'_>> {
        self.find(archetypes, false)
    }

    /// Finds a match for every different binding of each archetype's roles.
    pub fn sift_all(&self, archetypes: &[impl AsRef<str>]) -> Result<Findings<'_>> {
        self.find(archetypes, true)
    }

    fn find(&self, names: &[impl AsRef<str>], is_every_binding: bool) -> Result<Findings<'_>> {
        let (archetypes, index) = (self.archetypes(names)?, Index::new(&self.log.chronicle));
        let found = parallel::map(&archetypes, |archetype| {
            let matches = if is_every_binding { index.all_matches(archetype) } else { index.matches(archetype) }?;
            let stories = archetype.counts_stories().then(|| index.counted(archetype, Among::All)).transpose()?;
            Ok(Matches { archetype: archetype.name.clone(), matches, stories })
        });
        Ok(Findings {
            presenter: Presenter::new(self),
            archetypes: found.into_iter().collect::<Result<_>>()?,
            is_every_binding,
            characters: self.log.chronicle.characters,
            warnings: self.warnings(&index, &archetypes),
        })
    }
}

impl Findings<'_> {
    /// The matches of the archetype with this name, in order of character.
    pub fn of(&self, archetype: &str) -> Vec<Finding> {
        let named = self.archetypes.iter().filter(|found| same_name(&found.archetype, archetype));
        named.flat_map(|found| &found.matches).map(|found| self.presenter.entry(found)).collect()
    }

    /// What the log skipped, and what the archetypes ask about that the log never mentions.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    pub(crate) fn to_report(&self) -> Report<Vec<Finding>> {
        self.report(|matches| matches.iter().map(|found| self.presenter.entry(found)).collect())
    }

    fn report<'s, T>(&'s self, list: impl Fn(&'s [Match]) -> T) -> Report<T> {
        let each = || self.archetypes.iter();
        Report {
            archetypes: each().map(|found| (found.archetype.clone(), list(&found.matches))).collect(),
            stories: each()
                .filter_map(|found| Some((found.archetype.clone(), list(found.stories.as_ref()?))))
                .collect(),
        }
    }
}

impl Serialize for Findings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.report(|matches| self.presenter.list(matches)).serialize(serializer)
    }
}

impl Display for Findings<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Matches { archetype, matches, stories } in &self.archetypes {
            let shown = stories.as_ref().filter(|_| !self.is_every_binding).unwrap_or(matches);
            shown
                .iter()
                .try_for_each(|found| writeln!(formatter, "{archetype}: {}", self.presenter.match_words(found)))?;
        }
        for Matches { archetype, matches, stories } in &self.archetypes {
            let characters = matches.chunk_by(|one, next| one.who == next.who).filter(|own| own[0].who.is_some());
            write!(formatter, "{archetype}: {} of {} characters", characters.count(), self.characters)?;
            if self.is_every_binding {
                write!(formatter, "; matches: {}", matches.len())?;
            }
            stories.iter().try_for_each(|stories| write!(formatter, "; stories: {}", stories.len()))?;
            writeln!(formatter)?;
        }
        Ok(())
    }
}
