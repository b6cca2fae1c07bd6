//! `bygones generate`: the main job.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::Terminal;
use super::evolve::{TuningArgs, describe_lead, describe_search};
use super::tell::TellingArgs;
use super::told;
use crate::error::{Error, ErrorKind, Result};
use crate::input::{Collection, Document, Project};
use crate::output::File;
use crate::run::{GenerateOptions, Generator, Progress, Run, Stage, TellOptions, read_edits};
use crate::setting::Setting;
use crate::store::{self, RunFolder, current_folder};
use crate::tuning::{self, Profiles};

/// Make a cast: tune a world until the archetypes that you asked for emerge, and tell its stories
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bygones generate village\n  bygones generate my-town.json --seed 7 --cast 20 --format ink,csv"
)]
pub(super) struct Args {
    /// A setting file, or the name of a built-in one (see `bygones list`)
    setting: String,
    /// The same seed gives the same stories [default: one is drawn and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The run folder to write [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the run that is in --out. Your edits.json is kept
    #[arg(long)]
    force: bool,
    /// First add the characters whom you have edited in that run to the setting's own, so that the new history has them
    #[arg(long, requires_all = ["force", "out"])]
    keep_edited: bool,
    /// Exit with 3 if a goal is missed or one of your own characters finds no life
    #[arg(long)]
    strict: bool,
    /// Skip the tuning, and use this profiles.json or the one in this folder
    #[arg(long, value_name = "PROFILES", conflicts_with_all = ["profiles", "search"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    telling: TellingArgs,
    #[command(flatten)]
    tuning: TuningArgs,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let (mut setting, seed) = (Setting::open(&current_folder(), &args.setting)?, terminal.seed(args.seed));
    if let Some(earlier) = args.out.as_deref().filter(|_| args.force).and_then(edited_run) {
        let names: Vec<_> = earlier.edited_characters().iter().map(|who| who.name.as_str()).collect();
        if args.keep_edited && !names.is_empty() {
            setting = keep_edited(&earlier, &args.setting)?;
            terminal.note(format!("Added to the setting's own characters: {}.", names.join(", ")));
        } else if !earlier.own_edits().is_empty() && !earlier.has_history_of(&setting, seed) {
            let offer =
                format!(", or add --keep-edited to have {} in the new one as your own characters", names.join(", "));
            terminal.warn(format!(
                "another setting or seed makes another history, and your edits will not apply to its people; press Ctrl-C and choose another --out{}",
                if names.is_empty() { "" } else { &offer }
            ));
        }
    }
    let tuning::Options { search, profiles, budget } = args.tuning.options();
    let from = args.from.map(|path| Profiles::open(&current_folder(), path, &setting)).transpose()?;
    let options = GenerateOptions { search, profiles, budget, from, telling: args.telling.options()? };
    let generator = Generator::new(&setting, seed, options)?;
    let folder = RunFolder::claim(args.out.as_deref(), setting.name(), args.force)?;
    // First, so that a Ctrl-C in answer to a warning is heard.
    let (on_progress, mut searched) = (show_progress(terminal), None);
    terminal.warn_of(&generator.warnings());
    let run = generator.replacing(&folder.project())?.run_keeping(on_progress, &mut searched);
    let mut run = run.map_err(|error| keep_search(error, searched, folder.path()))?;
    if let Some(tuned) = run.making.as_ref().and_then(|making| making.tuned.as_ref()) {
        terminal.note(describe_search(tuned).trim_end());
    }
    told::save_and_show(&mut run, &folder, None, None, terminal)?;
    if args.strict && !run.meets_setting() {
        return Err(Error::new(
            ErrorKind::GoalsUnmet,
            format!("not everything that {} asks for came about", setting.name()),
        ));
    }
    Ok(())
}

/// Saves the profiles of a search whose telling failed, and says so after the `error`.
fn keep_search(error: Error, searched: Option<File>, folder: &Path) -> Error {
    let path = folder.join("unfinished-profiles.json");
    match searched.map(|file| store::write(&path, file.bytes)) {
        Some(Ok(())) => error.followed_by(format!(
            "The search is kept. Once this is mended, add --from {} to go on without another.",
            path.display()
        )),
        _ => error,
    }
}

/// The run in `folder`, if the writer has edited it. One that cannot be opened is replaced like any other.
fn edited_run(folder: &Path) -> Option<Run> {
    read_edits(&Project::folder(folder)).ok().filter(|edits| !edits.is_empty())?;
    Run::open(&current_folder(), folder, TellOptions::default()).ok()
}

/// The setting with the edited characters of `earlier`. They are written into its file, unless it is built in.
fn keep_edited(earlier: &Run, setting: &str) -> Result<Setting> {
    let (source, project) = Collection::Settings.open(&current_folder(), setting)?;
    let amended = earlier.keep_edited_in(&source, &project)?;
    if !source.is_built_in {
        store::write(Path::new(&source.name), &amended.text)?;
    }
    Setting::from_document(&Document::parse(amended)?, &project)
}

/// Draws a bar.
fn show_progress(terminal: &Terminal) -> impl FnMut(Progress) -> ControlFlow<()> + Send + use<> {
    let bar = terminal.progress("", 0);
    // A stopped run is not kept, and its files are replaced together or not at all, so there is nothing to wait for.
    terminal.end_at_interrupt(&bar);
    move |Progress { stage, done, total, best_score }| {
        bar.set_length(total);
        bar.set_position(done);
        match stage {
            Stage::Tuning => bar.set_prefix("Tuning"),
            Stage::ChoosingWorld | Stage::Simulating => bar.set_prefix("Choosing a world"),
            Stage::SeekingAdvice => bar.set_prefix("Trying changes"),
            Stage::Telling if done == total => bar.finish_and_clear(),
            Stage::Telling => bar.set_prefix("Telling"),
        }
        bar.set_message(describe_lead(best_score));
        ControlFlow::Continue(())
    }
}
