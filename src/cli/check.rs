//! `bygones check`: finds the faults in a project or a file, without doing any work.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Terminal;
use super::schema::Kind;
use super::told::warn_of_unapplied;
use crate::chronicle::log::VocabularyFile;
use crate::director::{Pool, Save};
use crate::error::{Error, Result};
use crate::experiment::Plan;
use crate::input::table::Table;
use crate::input::{Document, Shelf, find_name, same_name};
use crate::quest::outline::QuestFile;
use crate::run::{Record, Run, read_edits, read_edits_file, themes};
use crate::setting::{Library, Setting, unknown_actions};
use crate::sift::Archetype;
use crate::story::theme::Theme;
use crate::tuning::check_profiles;

/// Check a project, a run or a file, and report every fault
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bygones check\n  bygones check settings/my-town.json")]
pub(super) struct Args {
    /// Project folders, run folders, files or the names of settings
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// What kind of file they are [default: told from the contents]
    #[arg(long = "as", value_name = "KIND", ignore_case = true)]
    kind: Option<Kind>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let mut results: Vec<(PathBuf, Result<()>)> = Vec::new();
    for path in args.paths {
        if Record::is_in(&path) {
            results.push((path.clone(), check_run(&path, terminal)));
        } else if path.is_dir() {
            results.extend(
                project_files(&path)?.into_iter().map(|(file, kind)| (file.clone(), check_file(&file, kind, terminal))),
            );
        } else if args.kind.is_none() && is_table(&path) {
            results.push((path.clone(), check_table(&path)));
        } else {
            let kind = args.kind.map_or_else(|| kind_of(&path), Ok);
            results.push((path.clone(), kind.and_then(|kind| check_file(&path, kind, terminal))));
        }
    }
    // A faulty theme or archetype is met again through each setting that names it.
    let faults = results.iter().filter_map(|(_, result)| result.as_ref().err().map(ToString::to_string));
    let lines: indexmap::IndexSet<String> =
        faults.flat_map(|fault| fault.lines().map(str::to_owned).collect::<Vec<_>>()).collect();
    Error::all(lines.into_iter().map(Error::input))?;
    let paths: Vec<_> = results.into_iter().map(|(path, _)| path).collect();
    terminal
        .result(&json!({ "checked": paths }), || paths.iter().map(|path| format!("ok  {}\n", path.display())).collect())
}

fn project_files(project: &Path) -> Result<Vec<(PathBuf, Kind)>> {
    let shelves = [
        (Shelf::Settings, Kind::Setting),
        (Shelf::Archetypes, Kind::Archetype),
        (Shelf::Themes, Kind::Theme),
        (Shelf::Plans, Kind::Plan),
    ];
    let files: Vec<_> = shelves
        .into_iter()
        .flat_map(|(shelf, kind)| shelf.in_project(project).into_iter().map(move |(_, path)| (path, kind)))
        .collect();
    if files.is_empty() {
        let fix = "name a file, or start a project with `bygones init DIR`";
        return Err(Error::input(format!(
            "{}: no settings/, archetypes/, themes/ or runs/ with JSON files here; {fix}",
            project.display()
        )));
    }
    Ok(files)
}

fn is_table(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    find_name(&extension, ["csv", "tsv", "xlsx", "xls", "ods"]).is_some()
}

/// A pool if it has the regiments' columns, and otherwise any table.
fn check_table(path: &Path) -> Result<()> {
    let table = Table::open(path, None, &["diurnal"])?;
    if table.column("diurnal").is_some() { Pool::open(path).map(drop) } else { Ok(()) }
}

fn kind_of(path: &Path) -> Result<Kind> {
    const TELLTALES: [(Kind, &[&str]); 9] = [
        (Kind::Plan, &["repeats", "vary", "base", "study"]),
        (Kind::Setting, &["goals", "world"]),
        (Kind::Theme, &["plots", "beats", "phrases", "extends", "names"]),
        (Kind::Archetype, &["all", "any", "not", "event", "sequence", "kin", "is"]),
        (Kind::Vocabulary, &["births", "deaths", "marriages", "mutual"]),
        (Kind::Cast, &["evidence"]),
        (Kind::Save, &["player", "director"]),
        (Kind::Edits, &["sentences", "characters", "houses", "history", "title"]),
        (Kind::Pool, &["quests"]),
    ];
    if !path.exists() {
        return Ok(Kind::Setting);
    }
    let document = Document::open(path)?;
    let Some(fields) = document.value.as_object() else {
        return Ok(if document.value[0].get("regiments").is_some() { Kind::Pool } else { Kind::Quests });
    };
    let found = TELLTALES.into_iter().find(|(_, keys)| fields.keys().any(|key| find_name(key, *keys).is_some()));
    // A setting has `profiles` too, but as a number.
    let by_profiles = || {
        let (_, profiles) = fields.iter().find(|(key, _)| same_name(key, "profiles"))?;
        Some(if profiles.is_array() || profiles.is_object() { Kind::Profiles } else { Kind::Setting })
    };
    found.map(|(kind, _)| kind).or_else(by_profiles).ok_or_else(|| {
        Error::input(format!("{}: cannot tell what kind of file this is; say so with --as", path.display()))
    })
}

fn check_file(path: &Path, kind: Kind, terminal: &Terminal) -> Result<()> {
    let name = path.to_string_lossy();
    match kind {
        Kind::Setting => themes::for_setting(&Setting::open(&name)?, None).and_then(refuse_misfits),
        Kind::Archetype => Library::open(&name).map(|archetype| warn_of_strange_actions(&archetype, path, terminal)),
        Kind::Theme => themes::open(&name).and_then(refuse_misfits),
        Kind::Edits => read_edits_file(path).map(drop),
        Kind::Profiles => check_profiles(path),
        Kind::Plan => Plan::open(&name).map(drop),
        Kind::Vocabulary => VocabularyFile::read(&Document::open(path)?).map(drop),
        Kind::Pool => Pool::open(path).map(drop),
        Kind::Quests => QuestFile::open(path).map(drop),
        Kind::Cast => Err(Error::input(format!("{name}: bygones writes this file; check its run folder instead"))),
        Kind::Save => Save::open(path).map(drop),
    }
}

fn refuse_misfits(theme: Theme) -> Result<()> {
    Error::all(theme.misfits.into_iter().map(Error::input))
}

/// It is no fault, since an archetype may be meant for another simulator's log.
fn warn_of_strange_actions(archetype: &Archetype, path: &Path, terminal: &Terminal) {
    for fault in unknown_actions(archetype) {
        terminal.warn(format!("{}: only another simulator's log could match the {fault}", path.display()));
    }
}

fn check_run(folder: &Path, terminal: &Terminal) -> Result<()> {
    warn_of_unapplied(&Run::open(folder, None)?.tell(&read_edits(folder)?, &[])?, folder, terminal);
    Ok(())
}
