//! `bygones explore`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use clap::value_parser;

use super::Terminal;
use super::shell::command_line;
use super::terminal::wrapped;
use crate::error::Result;
use crate::explore::{MOST_WORLDS, Question, Range, Sensitivity, TradeOff, counting_too};
use crate::report::Report;
use crate::setting::Setting;
use crate::store::{self, Folder, current_folder};
use crate::tuning::{Profiles, Worlds};

/// Find what moves a setting's archetypes, what casts it can give, or what one goal costs another
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bygones explore sensitivity village\n  bygones explore range village\n  \
    bygones explore trade-off village blood-avenger killer")]
pub(super) struct Args {
    #[command(subcommand)]
    question: Asked,
}

#[derive(clap::Subcommand)]
enum Asked {
    /// Which alleles and rates move which archetypes, with intervals
    #[command(after_help = "Example:\n  bygones explore sensitivity village --count traitor,thief")]
    Sensitivity {
        #[command(flatten)]
        shared: Shared,
        /// How many worlds to simulate, rounded down to a power of two
        #[arg(long, value_name = "N", default_value_t = Sensitivity::USUAL_WORLDS)]
        #[arg(value_parser = value_parser!(u64).range(1..=MOST_WORLDS))]
        worlds: u64,
        /// Archetypes to count besides the goals'
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        count: Vec<String>,
    },
    /// Plots of the casts that random and tuned profiles give, with the goals marked
    #[command(after_help = "Example:\n  bygones explore range village --from runs/village")]
    Range {
        #[command(flatten)]
        shared: Shared,
        /// How many worlds of random profiles to simulate; the tuned ones get a quarter as many
        #[arg(long, value_name = "N", default_value_t = Range::USUAL_WORLDS)]
        #[arg(value_parser = value_parser!(u64).range(1..=MOST_WORLDS))]
        worlds: u64,
        /// Archetypes to count besides the goals'
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        count: Vec<String>,
        /// Skip the tuning, and use this profiles.json or the one in this folder
        #[arg(long, value_name = "PROFILES")]
        from: Option<PathBuf>,
    },
    /// The profiles that cannot serve one goal better without serving another worse
    #[command(after_help = "Example:\n  bygones explore trade-off village blood-avenger killer")]
    TradeOff {
        #[command(flatten)]
        shared: Shared,
        /// Two goals, by archetype or by number from 1 [default: those of a setting that has two]
        #[arg(value_name = "GOAL")]
        goals: Vec<String>,
        /// The most worlds that the search may simulate
        #[arg(long, value_name = "N", default_value_t = TradeOff::USUAL_BUDGET)]
        #[arg(value_parser = value_parser!(u64).range(TradeOff::LEAST_BUDGET..=MOST_WORLDS))]
        budget: u64,
    },
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Shared {
    /// A setting file, or the name of a built-in one
    setting: String,
    /// The same seed gives the same report [default: one is drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where to write the report [default: a new folder under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace a report that is already there
    #[arg(long, requires = "out")]
    force: bool,
}

pub(super) fn run(Args { question }: Args, terminal: &Terminal) -> Result<()> {
    let (Asked::Sensitivity { shared, .. } | Asked::Range { shared, .. } | Asked::TradeOff { shared, .. }) = &question;
    let setting = Setting::open(&current_folder(), &shared.setting)?;
    terminal.warn_of(setting.warnings());
    let seed = terminal.seed(shared.seed);
    let (name, question): (_, Box<dyn Question>) = match &question {
        Asked::Sensitivity { worlds, count, .. } => {
            ("sensitivity", Box::new(Sensitivity::new(&setting, count, *worlds)?))
        }
        Asked::Range { worlds, count, from, .. } => {
            let given = from.as_ref().map(|path| Profiles::open(&current_folder(), path, &setting)).transpose()?;
            ("range", Box::new(Range::new(counting_too(&setting, count)?, given.as_ref(), *worlds, seed)?))
        }
        Asked::TradeOff { goals, budget, .. } => {
            ("trade-off", Box::new(TradeOff::new(setting.clone(), goals, *budget)?))
        }
    };
    let folder = Folder::claim(shared.out.as_deref(), &format!("{} {name}", setting.name()), shared.force)?;

    let bar = terminal.progress("Simulating", question.worlds());
    terminal.end_at_interrupt(&bar);
    let (never, count) = (AtomicBool::new(false), || bar.inc(1));
    let worlds = Worlds::new(question.setting(), &never).counted_by(&count);
    let answer = question.answer(&worlds, seed)?;
    bar.finish_and_clear();
    terminal.warn_of(&worlds.warnings());

    let findings = answer.report.findings.iter().map(|finding| match finding.scope.as_str() {
        "" => wrapped(&finding.text),
        scope => wrapped(&format!("{scope}: {}", finding.text)),
    });
    let (words, json) = (answer.table.to_text() + "\n" + &findings.collect::<String>(), answer.to_json(&setting, seed));
    let drawn = shared.seed.is_none().then(|| ["--seed".to_owned(), seed.to_string()]);
    let typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let files = answer.files(&json, command_line(typed.chain(drawn.into_iter().flatten())))?;
    // An earlier front may have been longer.
    let mut numbered =
        (1..).map(|number| folder.join(format!("front/{number}.json"))).take_while(|path| path.is_file());
    numbered.try_for_each(|path| if name == "trade-off" { store::remove(&path) } else { Ok(()) })?;
    store::write_all(folder.path(), &files)?;
    terminal.note(format!("Wrote {}", folder.join(Report::HTML).display()));
    terminal.result(&json, || words)
}
