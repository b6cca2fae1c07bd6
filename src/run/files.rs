//! Writes a run's folder, and opens it again.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::edits_file::start_edits;
use super::record::{RECORD_FILE, Record};
use super::{Run, Told, themes};
use crate::chronicle::log::{self, Log};
use crate::error::{Error, Result};
use crate::export::{self, Book};
use crate::input::Document;
use crate::output::{self, FORMAT_VERSION, Folder};
use crate::setting::Setting;
use crate::story::Edits;
use crate::story::theme::ThemeFile;

const SETTING_FILE: &str = "setting.json";
const THEME_FILE: &str = "theme.json";
const EVENTS_FILE: &str = "events.jsonl";
const CAST_FILE: &str = "cast.json";
const QUESTS_FILE: &str = "quests.json";

impl Run {
    /// Opens a run folder, with its own theme or `instead`.
    pub fn open(folder: &Path, instead: Option<&str>) -> Result<Self> {
        if !Record::is_in(folder) || !folder.join(SETTING_FILE).is_file() {
            return Err(Error::input(format!(
                "{}: not a finished run; name a folder that `bygones generate` wrote",
                folder.display()
            )));
        }
        let record = Record::read(folder)?;
        let setting = Setting::from_document(&Document::open(&folder.join(SETTING_FILE))?, folder)?;
        let chronicle = Log::open(&folder.join(EVENTS_FILE))?.chronicle;
        if !record.is_of(&chronicle) {
            let fix = "restore it, or generate the run again";
            return Err(Error::input(format!(
                "{}: not the history that this run was told from; {fix}",
                folder.join(EVENTS_FILE).display()
            )));
        }
        let theme =
            themes::for_run(instead.unwrap_or(&folder.join(THEME_FILE).to_string_lossy()), &setting, &chronicle)?;
        Ok(Self { setting: Some(setting), theme, chronicle, record })
    }

    /// Replaces whatever run is in `folder`, with the files that `beside` adds. Returns where the stories are.
    pub fn save(
        &self,
        told: &Told,
        edits: &Edits,
        folder: &Folder,
        beside: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Vec<PathBuf>> {
        let exports = self.record.formats.iter().filter(|format| !format.is_shared()).flat_map(|format| format.files());
        let stale: Vec<_> = [RECORD_FILE, CAST_FILE, QUESTS_FILE, EVENTS_FILE].iter().chain(exports).copied().collect();
        self.write(told, edits, folder, &stale, |draft| {
            beside(draft)?;
            self.setting.iter().try_for_each(|setting| output::write_json(&draft.join(SETTING_FILE), setting))?;
            output::write_with(&draft.join(EVENTS_FILE), |out| log::write(&self.chronicle, out))?;
            self.write_theme(draft)
        })
    }

    /// Replaces only what a new telling changes. Returns where the stories are.
    pub fn save_telling(&self, told: &Told, edits: &Edits, folder: &Folder, new_theme: bool) -> Result<Vec<PathBuf>> {
        self.write(told, edits, folder, &[], |draft| if new_theme { self.write_theme(draft) } else { Ok(()) })
    }

    fn write(
        &self,
        told: &Told,
        edits: &Edits,
        folder: &Folder,
        stale: &[&str],
        beside: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Vec<PathBuf>> {
        let book = self.book(told);
        let export = |shared: bool, to: &Path| {
            let mut formats = self.record.formats.iter().filter(|format| format.is_shared() == shared);
            formats.try_for_each(|&format| export::write(&book, format, to))
        };
        folder.replace(stale, |draft| {
            beside(draft)?;
            self.record.write(draft)?;
            output::write_json(&draft.join(QUESTS_FILE), &told.quests)?;
            output::write_json(&draft.join(CAST_FILE), &told.cast)?;
            export(false, draft)
        })?;
        // The writer may be at work on these, so they are changed where they stand.
        start_edits(folder.path(), edits, &self.record.history).and_then(|()| export(true, folder.path())).map_err(
            |error| Error::new(error.kind(), format!("{error}\nThe run itself is saved; `bygones tell` finishes it.")),
        )?;

        let exports = self.record.formats.iter().flat_map(|format| format.files()).copied();
        let mut paths: Vec<_> = exports.chain([CAST_FILE, QUESTS_FILE]).map(|name| folder.join(name)).collect();
        paths.sort();
        Ok(paths)
    }

    fn write_theme(&self, folder: &Path) -> Result<()> {
        #[derive(Serialize)]
        struct Saved<'a> {
            version: u32,
            #[serde(flatten)]
            theme: &'a ThemeFile,
        }
        output::write_json(&folder.join(THEME_FILE), &Saved { version: FORMAT_VERSION, theme: &self.theme.file })
    }

    fn book<'a>(&'a self, told: &'a Told) -> Book<'a> {
        let setting = self.setting.as_ref();
        let archetypes = setting.iter().flat_map(|setting| &setting.archetypes);
        Book {
            cast: &told.cast,
            setting: setting.map_or(&self.theme.file.name, |setting| &setting.name),
            about: setting.map_or(&self.theme.file.about, |setting| &setting.about),
            seed: Some(self.record.seed),
            goals: told.goals.clone(),
            progress: self
                .record
                .progress
                .iter()
                .map(|&(worlds, best, mean)| export::Progress { worlds, best, mean })
                .collect(),
            archetypes: archetypes.map(|archetype| (archetype.name.clone(), archetype.about.clone())).collect(),
            quests: &told.quests,
        }
    }
}
