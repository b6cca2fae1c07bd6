//! A run's folder: locked while it is in use, and replaced all at once or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Folder, current_folder, exports, file, vault};
use crate::error::{Error, Result};
use crate::event_log::EventLog;
use crate::export::obsidian::FOLDERS;
use crate::export::{Format, Lookup, news};
use crate::input::Project;
use crate::parallel;
use crate::run::{
    CAST_FILE, EDITS_FILE, EVENTS_FILE, QUESTS_FILE, Run, TELLING_FILE, TellOptions, TellingFile, UNDO_FILE,
    USUAL_CAST, Unsaved, WORLD_FILE, edits_file, read_edits,
};

/// A folder to keep a run in. No other process can write to it until this is dropped.
///
/// ```
/// use bygones::{RunFolder, Setting, TellOptions};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let path = scratch.path().join("haven");
/// let mut run = bygones::generate(&Setting::built_in("haven")?, 7)?;
/// RunFolder::create(&path)?.save(&mut run)?;
///
/// let (again, _folder) = RunFolder::load(&path, TellOptions::default())?;
/// assert_eq!(again.cast(), run.cast());
/// # Ok::<(), bygones::Error>(())
/// ```
#[derive(Debug)]
pub struct RunFolder(Folder);

impl RunFolder {
    /// Takes a folder that is empty or not yet there. Do so before the work, so that a bad path costs nothing.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::claim(Some(path.as_ref()), "", false)
    }

    /// Takes a folder whatever it holds: to save a run where it came from, or for
    /// [`Generator::replacing`](crate::Generator::replacing).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Folder::open(path.as_ref()).map(Self)
    }

    /// Takes the folder of a run, and opens that run as [`Run::open`] does.
    pub fn load(path: impl AsRef<Path>, options: TellOptions) -> Result<(Run, Self)> {
        let path = path.as_ref();
        let folder = Self::open_if_told(path)?;
        let run = Run::open(&current_folder(), path, options)?;
        Ok((run, folder.map_or_else(|| Self::open(path), Ok)?))
    }

    /// Takes `out`, which must be empty unless `force`; or without one, a new folder under `runs/`.
    pub(crate) fn claim(out: Option<&Path>, name: &str, force: bool) -> Result<Self> {
        Folder::claim(out, name, force).map(Self)
    }

    /// Tells another simulator's log for the folder `out`. If the same log was told there before, it goes on from
    /// that telling, and `draw_seed` is not needed.
    pub(crate) fn tell_log(
        log: EventLog,
        (out, force): (Option<&Path>, bool),
        (seed, draw_seed): (Option<u64>, impl FnOnce() -> u64),
        options: TellOptions,
    ) -> Result<(Run, Self)> {
        let locked = out.map_or(Ok(None), Self::open_if_told)?;
        let earlier = locked.as_ref().map_or(Ok(None), |folder| TellingFile::earlier(&folder.project()))?;
        let earlier = earlier.filter(|telling_file| telling_file.is_of(&log.log.chronicle));
        let name = Path::new(&log.name).file_stem().unwrap_or_default().to_string_lossy();
        let folder = locked.filter(|_| earlier.is_some()).map_or_else(|| Self::claim(out, &name, force), Ok)?;
        let mut telling_file = earlier.unwrap_or_else(|| TellingFile::new(&log.log.chronicle, draw_seed(), USUAL_CAST));
        telling_file.seed = seed.unwrap_or(telling_file.seed);
        let mut run = Run::from_log_with(log, telling_file, read_edits(&folder.project())?, options)?;
        run.unsaved.folder = folder.project().on_disk("");
        Ok((run, folder))
    }

    /// A folder is locked before it is read, so that what is read is not about to be replaced. One that holds no run
    /// is left untouched.
    fn open_if_told(path: &Path) -> Result<Option<Self>> {
        (TellingFile::is_in(&Project::folder(path)) || Folder::is_unsettled(path)).then(|| Self::open(path)).transpose()
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Its files, to read.
    pub fn project(&self) -> Project {
        Project::folder(self.path())
    }

    /// Writes whatever of `run` the folder lacks, and returns where the stories are. It refuses to replace a run that
    /// this one neither came from nor was generated to replace.
    ///
    /// The writer's `edits.json` is changed only if the run was told with other edits, and is then kept beside the new
    /// one. So is an export that somebody has changed, and [`Run::warnings`] then says so.
    pub fn save(&self, run: &mut Run) -> Result<Vec<PathBuf>> {
        let project = self.project();
        let is_own_folder = run.unsaved.folder == project.on_disk("");
        if self.holds_another_run(run, is_own_folder)? {
            return Err(Error::in_file(self.path().display(), "holds another run; choose another folder"));
        }
        let is_whole = !is_own_folder || run.unsaved.history || !TellingFile::is_in(&project);
        let formats = run.telling_file.formats.iter().copied().filter(|&format| format != Format::Obsidian);
        let news = news::FILES.into_iter().filter(|_| run.telling_file.advanced.is_some());
        let stories: Vec<_> =
            formats.clone().flat_map(Format::file_names).chain([CAST_FILE, QUESTS_FILE]).chain(news).collect();
        let has_history = is_whole && run.setting.is_some();
        let mut stale =
            if has_history { [&[TELLING_FILE, EVENTS_FILE, WORLD_FILE], &stories[..]].concat() } else { Vec::new() };
        // In a folder that has seen no advance, files with these names are somebody else's.
        if has_history && TellingFile::earlier(&project)?.is_some_and(|earlier| earlier.advanced.is_some()) {
            stale.extend(news::FILES.into_iter().chain([UNDO_FILE]));
        }

        let displaced = run.unsaved.displaced.iter().filter(|_| is_own_folder);
        let mut warnings = Vec::new();
        let held = self.0.replace(&stale, |draft| {
            file::write_all(draft, &Vec::from_iter(displaced.map(TellingFile::file_aside)))?;
            write_draft(run, draft, (has_history, is_whole || run.unsaved.theme), formats.clone().collect())?;
            exports::keep_changed(self.path(), draft, &stories).map(|kept| warnings = kept)
        })?;
        run.saving_warnings = [warnings, held].concat();

        // The writer may be at work on these, so they are changed where they stand.
        let has_vault = run.telling_file.formats.contains(&Format::Obsidian);
        let shared = self.save_edits(run, is_own_folder);
        let shared = shared.and_then(|()| if has_vault { vault::update(&run.book(), self.path()) } else { Ok(()) });
        shared.map_err(|error| error.followed_by("The run itself is saved; `bygones tell` finishes it."))?;

        let mut paths: Vec<_> =
            stories.iter().chain(has_vault.then_some(&FOLDERS[0])).map(|name| self.0.join(name)).collect();
        paths.sort();
        run.unsaved =
            Unsaved { folder: project.on_disk(""), moment: Some(run.telling_file.moment()), ..Unsaved::default() };
        Ok(paths)
    }

    /// Writes only the edits of a run that came from this folder. `save` can do the rest later.
    pub(crate) fn save_edits_alone(&self, run: &mut Run) -> Result<()> {
        self.save_edits(run, true).map(|()| run.unsaved.edits = false)
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.0
    }

    fn holds_another_run(&self, run: &Run, is_own_folder: bool) -> Result<bool> {
        if !is_own_folder {
            return Ok(TellingFile::is_in(&self.project()));
        }
        // A run that was generated to replace the folder's may do so. One that was opened from it may not.
        let Some(left) = &run.unsaved.moment else { return Ok(false) };
        Ok(TellingFile::earlier(&self.project())?.is_some_and(|now| now.moment() != *left))
    }

    fn save_edits(&self, run: &Run, is_own_folder: bool) -> Result<()> {
        let (path, new) = (self.0.join(EDITS_FILE), edits_file(run.edits(), &run.telling_file.history));
        if path.exists() {
            let present = fs::read(&path).unwrap_or_default();
            // Blank is as bygones wrote it, without so much as a comment of the writer's.
            let is_blank = read_edits(&self.project()).is_ok_and(|edits| {
                edits.is_empty()
                    && edits.history.as_ref().is_some_and(|own| present == edits_file(&Default::default(), own).bytes)
            });
            let is_changed = run.unsaved.edits || !is_own_folder && !run.edits().is_empty();
            if present == new.bytes || !is_blank && !is_changed {
                return Ok(());
            }
            let amended = run.edits().amends.as_ref();
            if !is_blank && !self.project().source(EDITS_FILE).is_ok_and(|present| Some(&present.text) == amended) {
                file::set_aside(&path)?;
            }
        }
        file::write(&path, new.bytes)
    }
}

/// Writes the files of `Run::files` side by side. The largest are never held as text.
fn write_draft(run: &Run, draft: &Path, (with_history, with_theme): (bool, bool), formats: Vec<Format>) -> Result<()> {
    let (book, exporters) = (run.book(), Vec::from_iter(formats.into_iter().flat_map(Format::exporters)));
    let exports = || {
        let lookup = Lookup::new(&book);
        let written = parallel::map(&exporters, |(name, export)| {
            file::write_with(&draft.join(name), |file| export(&lookup, file))
        });
        written.into_iter().collect()
    };
    let history = || {
        file::write_all(draft, &run.history_files())?;
        file::write_with(&draft.join(EVENTS_FILE), |out| run.write_events(out))
    };
    let jobs: [(bool, &(dyn Fn() -> Result<()> + Sync)); _] = [
        (with_history, &history),
        (with_theme, &|| file::write_all(draft, &[run.theme_file()])),
        (true, &|| file::write_with(&draft.join(TELLING_FILE), |file| run.telling_file.write(file))),
        (true, &|| file::write_all(draft, &run.news_files())),
        (true, &|| file::write_json(&draft.join(QUESTS_FILE), &run.quests())),
        (true, &|| file::write_json(&draft.join(CAST_FILE), run.cast())),
        (true, &exports),
    ];
    parallel::map(&jobs, |(is_wanted, job)| if *is_wanted { job() } else { Ok(()) }).into_iter().collect()
}
