//! `bygones evolve`, and the tuning step that `generate` shares with it.

mod words;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;

use super::Terminal;
use crate::error::{Error, ErrorKind, Result};
use crate::output::Folder;
use crate::setting::{ProfileCount, Setting};
use crate::tuning::{Method, Options, PROFILES_FILE, Tuned, Tuning, Worlds};
use words::figure;
pub(super) use words::{describe_estimate, describe_search};

/// The most work that a killed search loses.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(10);

/// Tune profiles for a setting, without telling any stories
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones evolve revenge --profiles 2 --seed 1 --out runs/tuned\n  \
                        bygones generate revenge --from runs/tuned/profiles.json")]
pub(super) struct Args {
    /// A setting file, or the name of a built-in one
    #[arg(required_unless_present = "resume")]
    setting: Option<String>,
    #[command(flatten)]
    tuning: TuningArgs,
    /// The same seed gives the same result [default: one is drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where to write profiles.json, history.csv and decisions.json [default: a new folder under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the results that the --out folder holds
    #[arg(long)]
    force: bool,
    /// Finish the search that was stopped in this folder, with the setting and options that it had
    #[arg(long, value_name = "DIR")]
    #[arg(conflicts_with_all = ["setting", "profiles", "budget", "search", "seed", "out", "force"])]
    resume: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct TuningArgs {
    /// How many profiles to tune; `auto` tries 1 to 5 and keeps the fewest that do as well [default: the setting's]
    #[arg(long, value_name = "N|auto")]
    profiles: Option<ProfileCount>,
    /// The most worlds that the search may simulate [default: the setting's, or 1500 for each search]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// How to search [default: default]
    #[arg(long, value_enum)]
    search: Option<SearchFlag>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SearchFlag {
    /// Breed profiles, and spend worlds on those that show promise
    Default,
    /// The backstories paper's genetic algorithm: 35,000 worlds and more, unless --budget stops it
    Paper,
    /// Random profiles, as a baseline
    Random,
}

impl TuningArgs {
    /// For `Tuning::new`, which checks them before any work.
    pub fn options(&self) -> Options {
        let search = match self.search {
            None | Some(SearchFlag::Default) => Method::Default,
            Some(SearchFlag::Paper) => Method::Paper,
            Some(SearchFlag::Random) => Method::Random,
        };
        Options { search, profiles: self.profiles, budget: self.budget }
    }
}

/// Runs `tuning` to its end behind a progress bar, showing `observer` each generation. Ctrl-C makes it fail.
pub(super) fn tune(
    tuning: &mut Tuning,
    setting: &Setting,
    terminal: &Terminal,
    mut observer: impl FnMut(&Tuning) -> Result<()>,
) -> Result<Tuned> {
    let bar = terminal.progress("Tuning", tuning.planned_worlds());
    bar.set_position(tuning.simulations());
    bar.set_message("worlds");
    let count = || bar.inc(1);
    let worlds = Worlds::new(setting, terminal.watch_for_interrupt()).counted_by(&count);
    tuning.run(&worlds, |tuning| {
        bar.set_message(format!("worlds, best score {}", figure(tuning.leading_score().unwrap_or(0.0))));
        observer(tuning)
    })
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let (mut tuning, setting, folder) = if let Some(folder) = &args.resume {
        let (tuning, setting) = Tuning::load(folder)?;
        (tuning, setting, Folder::open(folder)?)
    } else {
        let setting = Setting::open(args.setting.as_deref().unwrap_or_default())?;
        let tuning = Tuning::new(&setting, &args.tuning.options(), terminal.seed(args.seed))?;
        let folder = Folder::claim(args.out.as_deref(), &setting.name, args.force)?;
        (tuning, setting, folder)
    };
    // From the moment that there is a checkpoint, Ctrl-C must say how to use it.
    terminal.watch_for_interrupt();
    tuning.save(folder.path(), &setting)?;

    let mut saved = Instant::now();
    let tuned = tune(&mut tuning, &setting, terminal, |tuning| {
        if saved.elapsed() >= CHECKPOINT_EVERY {
            tuning.save(folder.path(), &setting)?;
            saved = Instant::now();
        }
        Ok(())
    });
    let tuned = match tuned {
        Err(error) if error.kind() == ErrorKind::Interrupted => return suspend(&tuning, &setting, &folder),
        other => other?,
    };
    tuned.write(folder.path(), &setting.world)?;
    Tuning::forget(folder.path())?;

    let mut result = tuned.to_json(&setting.world);
    result["winner"] = json!(tuned.winner);
    result["decisions"] = json!(tuned.decisions);
    result["out"] = json!(folder.path().to_string_lossy());
    terminal.result(&result, || words::describe(&tuned, &setting, folder.path()))
}

fn suspend(tuning: &Tuning, setting: &Setting, folder: &Folder) -> Result<()> {
    tuning.save(folder.path(), setting)?;
    let mut message = format!("Stopped after {} worlds.", tuning.simulations());
    if let Some(best) = tuning.best_so_far() {
        best.write(folder.path(), &setting.world)?;
        message += &format!(" The best profiles so far are in {}.", folder.join(PROFILES_FILE).display());
    }
    let quoted = super::shell::quoted_path(folder.path());
    Err(Error::new(ErrorKind::Interrupted, format!("{message}\nTo go on: bygones evolve --resume {quoted}")))
}
