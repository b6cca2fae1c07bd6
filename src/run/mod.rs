//! A run: one history, told. It is made by `generate` or opened from its `files`, and can then be told again.

mod advance;
mod authored;
mod choice;
mod edits_file;
mod files;
mod generate;
mod groundwork;
mod import;
mod keep;
mod memory;
mod options;
mod polish;
mod present;
mod progress;
mod telling;
mod telling_file;
mod themes;
#[cfg(feature = "cli")]
mod why;

use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

pub use advance::Time;
pub(crate) use advance::{Advanced, UNDO_FILE};
pub(crate) use edits_file::{EDITS_FILE, edits_file, read_edits};
pub(crate) use files::{CAST_FILE, EVENTS_FILE, QUESTS_FILE, SETTING_FILE, THEME_FILE};
pub use generate::{Generator, generate};
pub(crate) use import::Imported;
pub(crate) use memory::memory_warning;
pub use options::{GenerateOptions, TellOptions};
pub(crate) use present::{Directory, Present, StoredWorld, WORLD_FILE};
pub(crate) use progress::Reporter;
pub use progress::{Progress, Stage};
pub(crate) use telling_file::{TELLING_FILE, TellingFile};

use crate::cast::{Cast, Character, News};
use crate::chronicle::Chronicle;
use crate::director::Pool;
use crate::error::{Error, Fault, Result};
use crate::event_log::EventLog;
use crate::input::{Document, Source, amend, unknown};
use crate::output::{File, json_text};
use crate::quest::Quest;
use crate::setting::{GoalResult, Setting};
use crate::story::Edits;
use crate::theme::{Theme, Years};
use crate::tuning::Tuned;
use telling::{Telling, Told};

/// How many of another simulator's characters are featured, unless the caller says.
pub(crate) const USUAL_CAST: usize = 40;

/// One history with its stories and quests, in memory.
///
/// ```
/// use bygones::{Format, Setting, TellOptions};
///
/// let mut run = bygones::generate(&Setting::built_in("haven")?, 7)?;
/// let id = run.cast().featured[0].clone();
///
/// let mut edits = run.edits().clone();
/// edits.rename(&id, "Maud Harrow");
/// run.tell(TellOptions::default().with_edits(edits))?;
///
/// assert!(run.featured().next().is_some_and(|who| who.story().contains("Maud Harrow")));
/// assert_eq!(run.export(Format::Ink)?[0].name, "cast.ink");
/// # Ok::<(), bygones::Error>(())
/// ```
#[derive(Clone)]
pub struct Run {
    /// `None` for a log from elsewhere.
    pub(crate) setting: Option<Setting>,
    pub(crate) chronicle: Chronicle,
    pub(crate) telling_file: TellingFile,
    pub(crate) theme: Theme,
    edits: Edits,
    told: Told,
    /// The state of its world on the last day, and what it was before the last advance. Neither is read until it is needed.
    world_file: Option<Source>,
    undo_file: Option<Source>,
    /// The profiles that made the world, and the account of the search for them.
    search_files: Vec<File>,
    /// Only until the run is stored and opened again.
    pub(crate) making: Option<Making>,
    /// What making or opening it gave rise to. Those of each telling are in `told`.
    warnings: Vec<Fault>,
    /// What the last saving gave rise to.
    pub(crate) saving_warnings: Vec<Fault>,
    pub(crate) unsaved: Unsaved,
}

/// How a run's world was found.
#[derive(Clone)]
pub(crate) struct Making {
    /// `None` if the profiles were given.
    pub tuned: Option<Tuned>,
    worlds_tried: u64,
    /// Why each of the writer's characters who has no life has none.
    uncast: Vec<String>,
}

/// How a run differs from the folder that it came from, so that saving it writes no more than it must.
#[derive(Clone, Default)]
pub(crate) struct Unsaved {
    /// The folder that it was opened from, or was generated to replace.
    pub folder: Option<PathBuf>,
    /// The `moment` of the history that it found or left there, unless it was generated to replace that.
    pub moment: Option<String>,
    pub history: bool,
    pub theme: bool,
    pub edits: bool,
    /// The telling of another history that the writer worked on in that folder, which must be kept.
    pub displaced: Option<TellingFile>,
}

/// A run in a few figures.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Summary {
    seed: u64,
    /// Whether every goal is met, and each of the writer's own characters has a life.
    met: bool,
    goals: Vec<GoalResult>,
    uncast: Vec<String>,
    characters: usize,
    featured: usize,
    quests: usize,
    /// How many worlds the search simulated, if the run was just generated.
    #[serde(skip_serializing_if = "Option::is_none")]
    simulations: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worlds_tried: Option<u64>,
    unapplied_edits: Vec<String>,
}

impl Run {
    /// Tells another simulator's log. `options` must have a theme, with words for the log's actions.
    pub fn from_log(log: EventLog, seed: u64, options: TellOptions) -> Result<Self> {
        let telling_file = TellingFile::new(&log.log.chronicle, seed, USUAL_CAST);
        Self::from_log_with(log, telling_file, Edits::default(), options)
    }

    /// Goes on from an earlier telling of the same log.
    pub(crate) fn from_log_with(
        log: EventLog,
        telling_file: TellingFile,
        edits: Edits,
        mut options: TellOptions,
    ) -> Result<Self> {
        let needs_theme = || Error::in_file(&log.name, "a log needs a theme; name one with words for its actions");
        let theme = options.theme.take().ok_or_else(needs_theme)?;
        let mut run = Self::untold(None, log.log.chronicle, telling_file, theme, edits);
        run.warnings = log.log.warnings;
        run.tell(options).map(|()| run)
    }

    fn untold(
        setting: Option<Setting>,
        chronicle: Chronicle,
        telling_file: TellingFile,
        theme: Theme,
        edits: Edits,
    ) -> Self {
        let unsaved = Unsaved { history: true, theme: true, ..Unsaved::default() };
        let (told, world_file, undo_file, search_files, making, warnings) = Default::default();
        Self {
            setting,
            chronicle,
            telling_file,
            theme,
            edits,
            told,
            world_file,
            undo_file,
            search_files,
            making,
            warnings,
            saving_warnings: Vec::new(),
            unsaved,
        }
    }

    /// Tells the same history again, without simulating. Whatever `options` leaves out stays as it was, and after an
    /// error, so does the whole run.
    pub fn tell(&mut self, options: TellOptions) -> Result<()> {
        self.tell_in_steps(options, &|| Ok(()))
    }

    fn tell_in_steps(&mut self, mut options: TellOptions, after_step: &dyn Fn() -> Result<()>) -> Result<()> {
        options.check()?;
        let mut telling_file = self.telling_file.clone();
        options.apply_to(&mut telling_file);
        let theme = match (options.theme.take(), &self.setting) {
            (Some(theme), Some(setting)) => Some(theme.with_words_for(&self.chronicle.action_names(), setting)?),
            (theme, _) => theme,
        };
        let is_alike = theme.is_none()
            && (telling_file.cast, telling_file.words) == (self.telling_file.cast, self.telling_file.words);
        let groundwork = if is_alike { self.told.groundwork.clone() } else { Default::default() };
        let edits = options.edits.as_ref().unwrap_or(&self.edits);
        let mut telling = Telling {
            setting: self.setting.as_ref(),
            theme: &self.theme,
            chronicle: &self.chronicle,
            telling_file: &mut telling_file,
            gave_up: Default::default(),
            after_step,
        };
        if let Some(theme) = &theme {
            telling.remember_names(edits);
            telling.theme = theme;
        }
        self.told = telling.tell(edits, &options, groundwork)?;
        (self.telling_file, self.saving_warnings) = (telling_file, Vec::new());
        if let Some(theme) = theme {
            (self.theme, self.unsaved.theme) = (theme, true);
        }
        if let Some(edits) = options.edits {
            (self.edits, self.unsaved.edits) = (edits, true);
        }
        Ok(())
    }

    /// Everyone who lived, and the stories of those who are featured.
    pub fn cast(&self) -> &Cast {
        &self.told.cast
    }

    /// The text of `cast.json`.
    pub fn cast_json(&self) -> String {
        json_text(self.cast())
    }

    /// The characters who have a story, the most story-worthy first.
    pub fn featured(&self) -> impl Iterator<Item = &Character> {
        let featured = self.cast().characters.iter().filter(|character| character.featured);
        let by_id: rustc_hash::FxHashMap<_, _> = featured.map(|character| (&character.id, character)).collect();
        self.cast().featured.iter().filter_map(move |id| by_id.get(id).copied())
    }

    /// What the living could ask a player to do.
    pub fn quests(&self) -> &[Quest] {
        &self.told.quests
    }

    /// All that is worth reporting of what has happened since it was generated, secrets included.
    pub fn news(&self) -> &[News] {
        &self.told.news
    }

    /// Its edits, unless they were made for another history.
    pub(crate) fn own_edits(&self) -> Edits {
        let own = Some(&self.edits).filter(|edits| edits.are_for(&self.telling_file.history));
        Edits { ids: self.telling_file.memory.ids.clone(), ..own.cloned().unwrap_or_default() }
    }

    /// Its edits with whatever turns the JSON `before` into `after`, and with the writer's comments.
    pub(crate) fn amended_edits(&self, before: &Value, after: &Value) -> Result<Edits> {
        let name = self.edits.source.as_ref().map_or(EDITS_FILE, |source| &source.name);
        if !self.edits.are_for(&self.telling_file.history) {
            return Err(Error::in_file(
                name,
                "these edits were made for another history; move the file away to make new ones",
            ));
        }
        let source = Source::decode(name.to_owned(), edits_file(&self.edits, &self.telling_file.history).bytes)?;
        let amended = Edits::read(&Document::parse(amend(&source, &json!(self.edits), before, after)?)?)?;
        let amends = self.edits.amends.clone().filter(|_| self.unsaved.edits);
        Ok(Edits {
            amends: amends.or_else(|| Some(self.edits.source.as_ref().filter(|_| !self.unsaved.edits)?.text.clone())),
            ..amended
        })
    }

    /// How many times the life of this id or name has been reworded.
    pub(crate) fn telling_number(&self, character: &str) -> Result<u64> {
        let cast = self.cast();
        let found = cast.character(character).and_then(|who| cast.characters.iter().position(|one| one.id == who.id));
        let index =
            found.ok_or_else(|| Error::input(unknown("character", character, self.featured().map(|who| &who.name))))?;
        Ok(self.telling_file.memory.rewordings.get(&index).copied().unwrap_or(0))
    }

    /// Its quests, for a [`Director`](crate::director::Director) to offer. A [`Campaign`](crate::Campaign) keeps them alive.
    pub fn pool(&self) -> Result<Pool> {
        Pool::read(&Document::from_value(QUESTS_FILE, json!(self.quests())))
    }

    /// What each of the setting's goals asked, and what it got.
    pub fn goals(&self) -> &[GoalResult] {
        &self.told.goals
    }

    /// Whether every goal is met, and each of the setting's own characters has a life that fits.
    pub fn meets_setting(&self) -> bool {
        let characters = self.setting.as_ref().map_or(0, |setting| setting.characters.len());
        let is_cast = self.telling_file.own.len() >= characters && self.telling_file.miscast == 0;
        is_cast && self.goals().iter().all(|goal| goal.met)
    }

    /// With the same setting and options, this seed gives the same run in this release.
    pub fn seed(&self) -> u64 {
        self.telling_file.seed
    }

    /// The writer's changes. To make more, change a copy and pass it to [`tell`](Self::tell).
    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    /// Its events, to look for archetypes in.
    pub fn event_log(&self) -> EventLog {
        EventLog::of_run(self.chronicle.clone(), self.setting.as_ref(), self.cast())
    }

    /// What the writer should know: edits that do not apply, names that could be misread, characters without a life.
    pub fn warnings(&self) -> Vec<Fault> {
        let file = self.edits.source.as_ref().map_or(EDITS_FILE, |source| &source.name);
        let unapplied = self.told.unapplied.iter().map(|reason| format!("kept but not applied: {reason}"));
        let of_edits = unapplied.chain(self.told.notes.iter().cloned()).map(|text| Fault::in_file(file, text));
        let uncast = self.making.iter().flat_map(|making| making.uncast.clone()).chain(self.told.gave_up.clone());
        let uncast =
            uncast.chain(self.setting.is_none().then(|| self.log_warnings()).into_iter().flatten()).map(Fault::new);
        of_edits
            .chain(self.theme.warnings.iter().chain(&self.warnings).chain(&self.saving_warnings).cloned())
            .chain(uncast)
            .collect()
    }

    /// Where the theme does not suit another simulator's log. With a setting, `with_words_for` has refused such a theme.
    fn log_warnings(&self) -> Vec<String> {
        let (theme, mut warnings) = (&self.theme, Vec::new());
        let unworded = theme.unworded(self.chronicle.action_names());
        if !unworded.is_empty() {
            warnings.push(format!("the theme has no `line` phrase for: {}", unworded.join(", ")));
        }
        warnings.extend(self.told.unworded.iter().filter(|action| !unworded.contains(&action.as_str())).map(|action| {
            format!("some events lack a field that `line.{action}` needs, and are told by the action's name; add a line without it")
        }));
        let is_unsaid = theme.calendar.first_year.or(theme.customs.start_year).is_none();
        if let Years::Even { first: first @ 1.., days_in_each: 1 } = theme.years(&self.chronicle)
            && is_unsaid
            && theme.calendar.unit[1] == "years"
        {
            let fix = "set `calendar.first_year` to 0 if the log's days are its years";
            warnings.push(format!("the calendar tells day 0 as year {first}, and shifts the rest alike; {fix}"));
        }
        warnings
    }

    pub(crate) fn summary(&self) -> Summary {
        let making = self.making.as_ref();
        Summary {
            seed: self.seed(),
            met: self.meets_setting(),
            goals: self.told.goals.clone(),
            uncast: making.map(|making| making.uncast.clone()).unwrap_or_default(),
            characters: self.cast().characters.len(),
            featured: self.cast().featured.len(),
            quests: self.quests().len(),
            simulations: making.map(|making| making.tuned.as_ref().map_or(0, |tuned| tuned.simulations)),
            worlds_tried: making.map(|making| making.worlds_tried),
            unapplied_edits: self.told.unapplied.clone(),
        }
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Run")
            .field("title", &self.cast().title)
            .field("seed", &self.seed())
            .finish_non_exhaustive()
    }
}
