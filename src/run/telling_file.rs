//! `telling.json`: how a run was told, so that `tell` can tell it the same way again.

use std::io::{self, BufWriter, Write};

use serde::{Deserialize, Serialize};

use super::Advanced;
use crate::chronicle::Chronicle;
use crate::error::{Error, Result};
use crate::export::Format;
use crate::input::{Project, version};
use crate::output::{self, FORMAT_VERSION, File};
use crate::random;
use crate::setting::Remedy;
use crate::story::{AuthoredCharacter, AuthoredThings, Edits, Memory};

pub(crate) const TELLING_FILE: &str = "telling.json";
const DEFAULT_WORDS: usize = 150;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TellingFile {
    version: u32,
    /// A fingerprint of the events that were generated. Edits are tied to it, and so outlast an advance.
    pub history: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advanced: Option<Advanced>,
    pub seed: u64,
    pub words: usize,
    /// How many are featured before any edits.
    pub cast: usize,
    pub formats: Vec<Format>,
    /// The lives on which the writer's own characters were cast.
    pub own: Vec<AuthoredCharacter>,
    /// How many of those were staged, and did not come to be their archetype.
    #[serde(default, skip_serializing_if = "is_default")]
    pub miscast: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub things: AuthoredThings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remedy: Remedy,
    /// The tuning, as worlds simulated with the estimated fitness of the best and the mean by then.
    pub progress: Vec<(u64, f64, f64)>,
    pub memory: Memory,
}

impl TellingFile {
    pub fn new(chronicle: &Chronicle, seed: u64, cast: usize) -> Self {
        Self {
            version: FORMAT_VERSION,
            history: fingerprint(chronicle, chronicle.events.len()),
            advanced: None,
            seed,
            words: DEFAULT_WORDS,
            cast,
            formats: vec![Format::Markdown, Format::Html],
            own: Vec::new(),
            miscast: 0,
            things: AuthoredThings::default(),
            remedy: Remedy::default(),
            progress: Vec::new(),
            memory: Memory::default(),
        }
    }

    pub fn is_in(folder: &Project) -> bool {
        folder.has_file(TELLING_FILE)
    }

    pub fn read(folder: &Project) -> Result<Self> {
        Self::read_file(folder, TELLING_FILE)?
    }

    /// The one that is about to be replaced, unless there is none or it is damaged. A newer release's is refused.
    pub fn earlier(folder: &Project) -> Result<Option<Self>> {
        Ok(Self::read_file(folder, TELLING_FILE)?.ok())
    }

    /// The outer error is for a file from a newer release, and the inner for any other fault.
    fn read_file(folder: &Project, name: &str) -> Result<Result<Self>> {
        let source = match folder.source(name) {
            Ok(source) => source,
            Err(error) => return Ok(Err(error)),
        };
        let damaged = |cause| format!("damaged ({cause}); restore it, or generate the run again");
        Ok(version::read_stored(&source, &[])?.map_err(|cause| Error::in_file(&source.name, damaged(cause))))
    }

    /// Takes over the formats of the `earlier` telling in `folder` and, if this history was told there before, its length,
    /// locked sentences and rewordings. Returns `earlier` if it holds such work on another history, to be kept aside.
    pub fn succeed(&mut self, earlier: Self, folder: &Project, chronicle: &Chronicle, edits: &Edits) -> Option<Self> {
        self.add_formats(&earlier.formats);
        if earlier.history == self.history {
            (self.memory, self.words) = (earlier.memory.within(chronicle), earlier.words);
            return None;
        }
        if let Ok(Ok(aside)) = Self::read_file(folder, &self.name_aside())
            && aside.history == self.history
        {
            (self.memory, self.words) = (aside.memory.within(chronicle), aside.words);
        }
        let is_edited = !edits.is_empty() && edits.history.as_ref().is_none_or(|history| *history == earlier.history);
        (is_edited || !earlier.memory.rewordings.is_empty()).then_some(earlier)
    }

    /// The file in which it waits until its history is generated in the same folder again.
    pub fn file_aside(&self) -> File {
        File { name: self.name_aside(), ..self.file() }
    }

    fn name_aside(&self) -> String {
        format!("telling-{}.json", output::file_stem(&self.history))
    }

    /// A fingerprint of all the events.
    pub fn tip(&self) -> &String {
        self.advanced.as_ref().map_or(&self.history, |advanced| &advanced.history)
    }

    /// What tells its history from any other, and from a later day with no further events.
    pub fn moment(&self) -> String {
        format!("{} {}", self.tip(), self.advanced.as_ref().map_or(0, |advanced| advanced.today))
    }

    pub fn is_of(&self, chronicle: &Chronicle) -> bool {
        let all = chronicle.events.len();
        let is_advanced_soundly = |Advanced { events, today, enemies, .. }: &Advanced| {
            *events <= all
                && self.history == fingerprint(chronicle, *events)
                && chronicle.events.last().is_none_or(|last| last.day <= *today)
                && enemies.is_sorted()
        };
        *self.tip() == fingerprint(chronicle, all)
            && self.advanced.as_ref().is_none_or(is_advanced_soundly)
            && self.own.iter().all(|own| own.who.index() < chronicle.characters)
            && self.memory.fits(chronicle)
    }

    pub fn file(&self) -> File {
        File::new(TELLING_FILE, serde_json::to_string(self).expect("its keys are text or numbers") + "\n")
    }

    /// Writes what `file` gives, without holding it whole.
    pub fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut buffer = BufWriter::new(file);
        serde_json::to_writer(&mut buffer, self)?;
        buffer.write_all(b"\n").and_then(|()| buffer.flush())
    }

    pub fn add_formats(&mut self, formats: &[Format]) {
        self.formats.extend(formats);
        self.formats.sort_unstable();
        self.formats.dedup();
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Of the first `events`. It rests on names and ids alone, so it is the same in every release.
pub(crate) fn fingerprint(chronicle: &Chronicle, events: usize) -> String {
    let hash = chronicle.events[..events].iter().fold(0, |hash, event| {
        let people = event.characters().fold(event.day as u64, |all, who| all.rotate_left(21) ^ who.index() as u64);
        random::derive(hash, chronicle.vocabulary.action_name(event.action), people)
    });
    format!("{hash:016x}")
}
