//! Finds the faults in a project, a run or a file, without generating anything.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::FileKind;
use crate::chronicle::Vocabulary;
use crate::chronicle::log::VocabularyFile;
use crate::director::{Pool, Save};
use crate::error::{Error, Fault, Faults, Result};
use crate::input::table::Table;
use crate::input::{Collection, Project, find_name, same_name};
use crate::quest::outline::QuestFile;
use crate::run::{Run, TellOptions, TellingFile};
use crate::setting::{ArchetypeLibrary, Setting, unknown_actions};
use crate::story::Edits;
use crate::theme::Theme;
use crate::tuning::check_profiles;
use crate::world::society;

/// What [`check`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Checked {
    /// Each file or run that was looked at.
    pub checked: Vec<PathBuf>,
    /// What must be mended, each fault once.
    pub faults: Vec<Fault>,
    /// What may be meant, but deserves a look.
    pub warnings: Vec<Fault>,
}

/// Checks each of `paths`: a project's folder, a run's folder, a file, or the name of a setting. Without a `kind`,
/// a file's is told from its contents.
pub fn check(project: &Project, paths: &[impl AsRef<Path>], kind: Option<FileKind>) -> Checked {
    let mut report = Checked::default();
    for path in paths.iter().map(AsRef::as_ref) {
        if TellingFile::is_in(&project.within(path)) {
            report.add(path, Run::open(project, path, TellOptions::default()).map(|run| run.warnings()));
        } else if project.has_folder(path) {
            report.add_project(project, path);
        } else if kind.is_none() && is_table(path) {
            report.add(path, check_table(project, path));
        } else {
            let kind = kind.map_or_else(|| FileKind::of(project, path), Ok);
            report.add(path, kind.and_then(|kind| check_file(project, path, kind)));
        }
    }
    // A faulty theme or archetype is met again through each setting that can see it.
    let faults = IndexSet::<_>::from_iter(report.faults);
    let warnings = IndexSet::<_>::from_iter(report.warnings.into_iter().filter(|warning| !faults.contains(warning)));
    Checked { checked: report.checked, faults: Vec::from_iter(faults), warnings: Vec::from_iter(warnings) }
}

impl Checked {
    fn add(&mut self, path: &Path, result: Result<Vec<Fault>>) {
        self.checked.push(path.to_owned());
        match result {
            Ok(warnings) => self.warnings.extend(warnings),
            Err(error) => self.faults.extend(error.into_faults()),
        }
    }

    fn add_project(&mut self, project: &Project, folder: &Path) {
        let (before, mut told_with) = (self.checked.len(), Vec::<String>::new());
        for (collection, kind) in [
            (Collection::Settings, FileKind::Setting),
            (Collection::Rulebooks, FileKind::Rulebook),
            (Collection::Archetypes, FileKind::Archetype),
            (Collection::Themes, FileKind::Theme),
            (Collection::Plans, FileKind::Plan),
        ] {
            for (name, path) in collection.in_project(&project.within(folder)) {
                let path = folder.join(path);
                // A setting's theme has been checked with the words of that setting's rulebooks, which it may need.
                let is_done = kind == FileKind::Theme && told_with.iter().any(|theme| same_name(theme, &name));
                // With no `./`, a file has one name however it is reached, and its faults are listed once.
                let plain = path.strip_prefix(".").unwrap_or(&path);
                self.add(&path, if is_done { Ok(Vec::new()) } else { check_file(project, plain, kind) });
                if kind == FileKind::Setting {
                    let setting = Setting::open(project, &path.to_string_lossy()).ok();
                    told_with.extend(setting.and_then(|setting| setting.theme));
                }
            }
        }
        if self.checked.len() == before {
            let fix = "name a file, or start a project with `bygones init DIR`";
            let message =
                format!("no settings/, rulebooks/, archetypes/, themes/ or runs/ with JSON files here; {fix}");
            self.faults.push(Fault::in_file(folder.display(), message));
        }
    }
}

fn is_table(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    find_name(&extension, ["csv", "tsv", "xlsx", "xls", "ods"]).is_some()
}

/// As a pool if it has the regiments' columns, and otherwise as any table.
fn check_table(project: &Project, path: &Path) -> Result<Vec<Fault>> {
    let table = Table::open(project, path, None, &["diurnal"])?;
    if table.column("diurnal").is_some() {
        Pool::open_in(project, path).map(|pool| pool.warnings())
    } else {
        Ok(Vec::new())
    }
}

/// Returns its warnings. Whatever would make a theme read wrongly is a fault here, though elsewhere only a warning.
fn check_file(project: &Project, path: &Path, kind: FileKind) -> Result<Vec<Fault>> {
    let name = path.to_string_lossy();
    let mut warnings = Vec::new();
    match kind {
        FileKind::Setting => {
            let setting = Setting::open(project, &name)?;
            warnings.extend_from_slice(setting.warnings());
            warnings.extend(crate::run::memory_warning(&setting, setting.cast.size));
            Error::all(Theme::for_setting(&setting, None)?.warnings)?;
        }
        FileKind::Archetype => {
            // An archetype may be meant for another simulator's log.
            let archetype = ArchetypeLibrary::open(project, &name)?;
            let (_, project) = Collection::Archetypes.open(project, &name)?;
            let vocabulary = every_action(&project);
            let foreign = |what| Fault::in_file(&name, format!("only another simulator's log could match the {what}"));
            warnings.extend(unknown_actions(&archetype, &vocabulary).map(foreign));
            warnings.extend(archetype.heaviness().map(|warning| Fault::in_file(&name, warning)));
        }
        FileKind::Rulebook => check_rulebook(project, &name)?,
        FileKind::Theme => Error::all(Theme::open(project, &name)?.warnings)?,
        FileKind::Edits => drop(Edits::read(&project.document(path)?)?),
        FileKind::Profiles => check_profiles(&project.document(path)?)?,
        #[cfg(feature = "cli")]
        FileKind::Plan => drop(crate::experiment::Plan::open(project, &name)?),
        #[cfg(not(feature = "cli"))]
        FileKind::Plan => {
            warnings.push(Fault::in_file(name, "this build runs no experiments; check it with the command"))
        }
        FileKind::Vocabulary => drop(VocabularyFile::read(&project.document(path)?)?),
        FileKind::Pool => warnings = Pool::open_in(project, path)?.warnings(),
        FileKind::Quests => drop(QuestFile::open(project, path)?),
        FileKind::Cast => return Err(Error::in_file(name, "bygones writes this file; check its run folder instead")),
        FileKind::Save => drop(Save::open_in(project, path)?),
    }
    Ok(warnings)
}

/// The built-in actions, and those of every rulebook that `project` can see.
fn every_action(project: &Project) -> Vocabulary {
    let mut vocabulary = Vocabulary::standard();
    for name in Collection::Rulebooks.names(project) {
        let world = society::Config::around(&[name], project, &mut Faults::default(), &mut Vec::new());
        world
            .iter()
            .flat_map(|world| world.rulebook().own_actions())
            .for_each(|action| _ = vocabulary.add_action(action));
    }
    vocabulary
}

fn check_rulebook(project: &Project, name: &str) -> Result<()> {
    let (_, own_project) = Collection::Rulebooks.open(project, name)?;
    let file = Path::new(name).file_name().unwrap_or_default();
    let paths = [Path::new(Collection::Rulebooks.folder()).join(file), file.into()];
    let is_it = |path: &&PathBuf| {
        own_project.has_file(path) && (Path::new(name).ends_with(path) || !own_project.has_file(file))
    };
    let path = paths.iter().find(is_it).map_or(name.into(), |path| path.to_string_lossy());
    let (mut faults, mut errors) = (Faults::default(), Vec::new());
    let world = society::Config::around(&[path.into_owned()], &own_project, &mut faults, &mut errors);
    errors.extend(faults.found.into_iter().map(|(_, message)| Error::in_file(name, message)));
    if let Some(book) = world.as_ref().map(society::Config::rulebook) {
        let mut library = ArchetypeLibrary::new(&own_project);
        library.add_rulebook(book);
        for (document, index, value) in book.archetypes.iter() {
            let mut faults = Faults::default();
            faults.within(&format!("archetypes[{index}]"), |faults| {
                let archetype = library.read(value, "", faults);
                let unknown = archetype.iter().flat_map(|archetype| unknown_actions(archetype, &book.vocabulary));
                unknown.for_each(|message| faults.add("", message));
            });
            errors.extend(document.report(faults).err());
        }
    }
    Error::all(errors)
}
