//! A run as the files of its folder, and back again.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::{Run, TellOptions, TellingFile, UNDO_FILE, WORLD_FILE, edits_file, read_edits};
use crate::chronicle::log::{self, Log};
use crate::error::{Error, Result};
use crate::export::{Book, Format, SearchPoint, news};
use crate::input::Project;
use crate::output::File;
use crate::setting::Setting;
use crate::theme::{self, Theme, ThemeFile, Years};
use crate::tuning::{PROFILES_FILE, Profiles, SEARCH_FILES};

pub(crate) const SETTING_FILE: &str = "setting.json";
pub(crate) const THEME_FILE: &str = "theme.json";
pub(crate) const EVENTS_FILE: &str = "events.jsonl";
pub(crate) const CAST_FILE: &str = "cast.json";
pub(crate) const QUESTS_FILE: &str = "quests.json";

impl Run {
    /// Opens the run in a `folder` of `project`, and tells it with the edits there and `options`. Runs stored by
    /// earlier releases open too.
    pub fn open(project: &Project, folder: impl AsRef<Path>, mut options: TellOptions) -> Result<Self> {
        let folder = project.within(folder);
        if !TellingFile::is_in(&folder) || !folder.has_file(SETTING_FILE) {
            let fix = "name a folder that `bygones generate` wrote";
            return Err(Error::in_file(folder.root().display(), format!("not a finished run; {fix}")));
        }
        let telling_file = TellingFile::read(&folder)?;
        let setting = Setting::from_stored(&folder.document(SETTING_FILE)?, &folder)?;
        let (source, pointer) = (
            folder.source(EVENTS_FILE)?,
            "To add events of your own, put them in a file for `bygones advance RUN --deeds FILE`.",
        );
        let log = Log::read(&source, setting.world.vocabulary().clone());
        let chronicle = log.map_err(|error| error.followed_by(pointer))?.chronicle;
        if !telling_file.is_of(&chronicle) {
            let message = "not the history that this run was told from; restore it, or generate the run again";
            return Err(Error::in_file(&source.name, message).followed_by(pointer));
        }
        let has_new_theme = options.theme.is_some();
        let (edits, own_theme) = (read_edits(&folder)?, || Theme::load(folder.source(THEME_FILE)?, &folder));
        let theme = match options.theme.clone() {
            // Edits may know people by the names that the run's own theme gave them, unless that is beyond reading.
            Some(new) if !edits.is_empty() => own_theme().unwrap_or(new),
            _ => options.theme.take().map_or_else(own_theme, Ok)?,
        };
        // Only the actions in its own log, so that a new action in the engine cannot stop an old run from opening.
        let theme = theme.with_words_for(&chronicle.action_names(), &setting)?;
        let mut run = Self::untold(Some(setting), chronicle, telling_file, theme, edits);
        run.search_files =
            SEARCH_FILES.iter().filter_map(|name| Some(File::new(*name, folder.bytes(name).ok()?))).collect();
        let stored = |name| folder.has_file(name).then(|| folder.source(name)).transpose();
        (run.world_file, run.undo_file, run.unsaved.moment) =
            (stored(WORLD_FILE)?, stored(UNDO_FILE)?, Some(run.telling_file.moment()));
        (run.unsaved.folder, run.unsaved.history, run.unsaved.theme) = (folder.on_disk(""), false, has_new_theme);
        run.tell(options).map(|()| run)
    }

    /// Takes up the telling and the edits in its `folder`, whose other files have not changed. It is quicker than `open`.
    pub(crate) fn read_telling(&mut self, folder: &Project) -> Result<()> {
        let (mut telling_file, own) = (TellingFile::read(folder)?, &self.telling_file);
        if !telling_file.is_of(&self.chronicle)
            || (telling_file.seed, telling_file.moment()) != (own.seed, own.moment())
        {
            return Self::open(folder, "", TellOptions::default()).map(|run| *self = run);
        }
        let options =
            TellOptions { cast: Some(telling_file.cast), words: Some(telling_file.words), ..TellOptions::default() };
        (telling_file.cast, telling_file.words) = (own.cast, own.words);
        let mut run = Self { telling_file, edits: read_edits(folder)?, ..self.clone() };
        run.tell(options).map(|()| *self = run)
    }

    /// Every file of its folder, to keep wherever you like. [`open`](Self::open) reads them back, unless the run is of
    /// another simulator's log: that has no copy of the log, and is told again by [`from_log`](Self::from_log).
    pub fn files(&self) -> Result<Vec<File>> {
        let mut files = self.history_files();
        files.extend([self.theme_file(), edits_file(&self.edits, &self.telling_file.history)]);
        files.extend(
            self.setting.is_some().then(|| File::written(EVENTS_FILE, |out| self.write_events(out))).transpose()?,
        );
        files.extend(self.telling_files());
        for &format in &self.telling_file.formats {
            files.extend(self.export(format)?);
        }
        Ok(files)
    }

    /// Its stories and quests in one format.
    pub fn export(&self, format: Format) -> Result<Vec<File>> {
        format.export(&self.book())
    }

    /// The profiles that made its world. With them, [`GenerateOptions::from`](super::GenerateOptions::from) makes more
    /// worlds like it without a search.
    pub fn profiles(&self) -> Result<Profiles> {
        let setting = self.setting.as_ref().ok_or_else(|| Error::input("another simulator's log has no profiles"))?;
        let files = self.search_files.iter().map(|file| (&file.name, file.bytes.clone()));
        Profiles::open(&Project::in_memory(files), PROFILES_FILE, setting)
    }

    /// The files that no telling changes, but for the events, which may be too large to hold twice.
    pub(crate) fn history_files(&self) -> Vec<File> {
        let setting = self.setting.iter().map(|setting| File::json(SETTING_FILE, setting));
        let state = [(WORLD_FILE, &self.world_file), (UNDO_FILE, &self.undo_file)];
        let state =
            state.into_iter().filter_map(|(name, source)| Some(File::new(name, source.as_ref()?.text.as_str())));
        self.search_files.iter().cloned().chain(setting).chain(state).collect()
    }

    pub(crate) fn write_events(&self, out: &mut dyn Write) -> io::Result<()> {
        log::write(&self.chronicle, out)
    }

    pub(crate) fn theme_file(&self) -> File {
        #[derive(Serialize)]
        struct Saved<'a> {
            version: usize,
            #[serde(flatten)]
            theme: &'a ThemeFile,
        }
        File::json(THEME_FILE, &Saved { version: theme::VERSION, theme: &self.theme.file })
    }

    /// The files that each telling changes, but for the exports.
    pub(crate) fn telling_files(&self) -> Vec<File> {
        let files =
            [self.telling_file.file(), File::json(QUESTS_FILE, &self.quests()), File::json(CAST_FILE, self.cast())];
        files.into_iter().chain(self.news_files()).collect()
    }

    pub(crate) fn news_files(&self) -> Vec<File> {
        self.telling_file.advanced.iter().flat_map(|_| news::files(self.cast(), self.news())).collect()
    }

    pub(crate) fn book(&self) -> Book<'_> {
        let setting = self.setting.as_ref();
        let archetypes = setting.iter().flat_map(|setting| &setting.archetypes);
        Book {
            cast: self.cast(),
            setting: setting.map_or(&self.theme.file.name, |setting| &setting.name),
            about: setting.map_or(&self.theme.file.about, |setting| &setting.about),
            seed: Some(self.telling_file.seed),
            goals: self.goals(),
            progress: self
                .telling_file
                .progress
                .iter()
                .map(|&(worlds, best, mean)| SearchPoint { worlds, best, mean })
                .collect(),
            archetypes: archetypes.map(|archetype| (archetype.name.clone(), archetype.about.clone())).collect(),
            quests: self.quests(),
            chronicle: &self.chronicle,
            families: self.chronicle.families(),
            years: Some(self.theme.years(&self.chronicle))
                .filter(|years| !matches!(years, Years::Even { days_in_each: 1, .. })),
        }
    }
}
