//! Deeds as a game or a game master gives them: events that are yet to happen, by ids or names.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Fault, Faults, Result, Span};
use crate::input::{Document, Project, Source, values_in};

/// What a deed calls the player.
pub(crate) const PLAYER: &str = "player";
const MAX_DEEDS: usize = 100_000;

/// Something that is done today. It is a line of `events.jsonl` without `id` or `day`.
///
/// ```
/// let deed = bygones::Deed::new("player", "steal").to("Maud Harrow").secretly();
/// assert_eq!(deed.secret, Some(true));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "GivenDeed")]
#[non_exhaustive]
pub struct Deed {
    /// An action of the world, such as `kill` or `rescue`.
    pub action: String,
    /// Who does it: an id, a name, or `player`. What happens to the whole town has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// Whom it is done to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// The third person of an action that has one, such as the second party in `mediate`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub indirect: Option<String>,
    /// A place's id or name. By default, it happens at the home of those in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The id or name of what is stolen, given or won back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The id or name of the group that is joined.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The action's particular, such as `lost-eye` for a `wound`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Why, such as `greed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motive: Option<String>,
    /// Whether it is hidden. Someone may still see it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<bool>,
    /// The id of the event that brought it about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<u32>,
    /// The id of the secret event that is revealed, confessed or otherwise acted on. By default, the culprit's latest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<u32>,
}

impl Deed {
    /// `subject` does `action`.
    pub fn new(subject: impl Into<String>, action: impl Into<String>) -> Self {
        Self { action: action.into(), subject: Some(subject.into()), ..Self::default() }
    }

    /// Sets the [`object`](Self::object).
    #[must_use]
    pub fn to(self, object: impl Into<String>) -> Self {
        Self { object: Some(object.into()), ..self }
    }

    /// Makes it a secret.
    #[must_use]
    pub fn secretly(self) -> Self {
        Self { secret: Some(true), ..self }
    }
}

/// Deeds to be done in order, all or none.
#[derive(Clone, Debug, Default)]
pub struct Deeds {
    pub(crate) list: Vec<Deed>,
    /// The file that they were read from, and the line of each.
    origin: Option<(String, Vec<Span>)>,
}

impl Deeds {
    /// Reads a file of `project` that has a deed a line, or a list of them.
    pub fn open(project: &Project, path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&project.source(path)?)
    }

    /// Reads the text of such a file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(&Source::new("deeds", text))
    }

    fn read(source: &Source) -> Result<Self> {
        let (lines, values): (Vec<_>, Vec<_>) = values_in(source)?.into_iter().unzip();
        if values.len() > MAX_DEEDS {
            return Err(Error::in_file(
                &source.name,
                format!("more than the limit of {MAX_DEEDS} deeds; split the file"),
            ));
        }
        let (mut list, mut errors) = (Vec::new(), Vec::new());
        for (line, value) in lines.iter().zip(&values) {
            let mut faults = Faults::default();
            list.extend(Document::read_part::<Deed>(value, &mut faults));
            errors.extend(faults.on_line(&source.name, line));
        }
        Error::all(errors).map(|()| Self { list, origin: Some((source.name.clone(), lines)) })
    }

    /// A fault in a `field` of the deed with this `index`.
    pub(crate) fn fault(&self, index: usize, field: &str, message: &str) -> Fault {
        match &self.origin {
            Some((file, lines)) => Fault::in_file(file, message).in_field(field).at(lines[index].clone()),
            None if self.list.len() == 1 => Fault::in_file("deed", message).in_field(field),
            None => Fault::in_file("deeds", message).in_field(&format!("[{index}].{field}")),
        }
    }
}

impl FromIterator<Deed> for Deeds {
    fn from_iter<T: IntoIterator<Item = Deed>>(deeds: T) -> Self {
        Self { list: deeds.into_iter().collect(), origin: None }
    }
}
