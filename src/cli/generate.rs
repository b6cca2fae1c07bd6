//! `bygones generate`: the main job.

use std::path::PathBuf;

use serde_json::json;

use super::Terminal;
use super::evolve::{self, TuningArgs};
use super::tell::TellingArgs;
use super::told::{describe, warn_of_unapplied};
use crate::error::{Error, ErrorKind, Result};
use crate::output::Folder;
use crate::run::{EDITS_FILE, Record, Run, best_world, read_edits, themes};
use crate::setting::{Setting, casting};
use crate::story::Own;
use crate::tuning::{self, Tuned, Tuning, Worlds};
use crate::world::Simulator;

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
    /// Exit with 3 if a goal is missed or one of your own characters finds no life
    #[arg(long)]
    strict: bool,
    /// Skip the tuning, and use this profiles.json or the one in this folder
    #[arg(long, value_name = "PROFILES", conflicts_with_all = ["profiles", "budget", "search"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    telling: TellingArgs,
    #[command(flatten)]
    tuning: TuningArgs,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let setting = Setting::open(&args.setting)?;
    setting.world.check_recordable()?;
    let theme = themes::for_setting(&setting, args.telling.theme.as_deref())?;
    let given = args.from.as_deref().map(|path| tuning::read_profiles(path, &setting.world)).transpose()?;
    let seed = terminal.seed(args.seed);
    let mut search = given.is_none().then(|| Tuning::new(&setting, &args.tuning.options(), seed)).transpose()?;
    let folder = Folder::claim(args.out.as_deref(), &setting.name, args.force)?;
    let (edits, earlier) = (read_edits(folder.path())?, Record::earlier(folder.path())?);

    let tuned = search.as_mut().map(|search| evolve::tune(search, &setting, terminal, |_| Ok(()))).transpose()?;
    drop(search);
    if let Some(tuned) = &tuned {
        terminal.note(evolve::describe_search(tuned).trim_end());
    }
    let found = tuned.iter().flat_map(|tuned| std::iter::once(&tuned.profiles).chain(tuned.runners_up.iter().take(3)));
    let candidates: Vec<_> = given.iter().chain(found).cloned().collect();
    let bar = terminal.progress("Choosing a world", 1024);
    let count_world = || bar.inc(1);
    let choice =
        best_world(&Worlds::new(&setting, terminal.watch_for_interrupt()).counted_by(&count_world), &candidates, seed)?;
    bar.finish_and_clear();
    let chronicle = Simulator::new(&setting.world).record(choice.profiles, choice.seed)?;

    let mut record = Record::new(&chronicle, seed, setting.cast.size);
    let displaced = earlier.and_then(|earlier| record.succeed(earlier, folder.path(), &chronicle, &edits));
    args.telling.apply(&mut record);
    record.progress =
        tuned.iter().flat_map(|tuned| &tuned.history).map(|step| (step.simulations, step.best, step.mean)).collect();
    let mut uncast = Vec::new();
    let names: Vec<_> = setting.characters.iter().map(|listed| listed.name.as_str()).collect();
    for (listed, life) in setting.characters.iter().zip(casting(&setting, &chronicle)?) {
        match life {
            Ok(who) => {
                let (name, short, family) = (listed.name.clone(), listed.short.clone(), listed.family.clone());
                let mut own = Own { who, name, pronouns: listed.pronouns, short, family };
                own.settle_name(&names).inspect(|doubt| terminal.warn(doubt));
                record.own.push(own);
            }
            Err(reason) => uncast.push(format!("{} was not cast: {reason}", listed.name)),
        }
    }
    let (name, rules) = (setting.name.clone(), setting.world.clone());
    let mut run = Run { setting: Some(setting), theme, chronicle, record };
    let told = run.tell(&edits, &[])?;

    displaced.iter().try_for_each(|record| record.set_aside(folder.path()))?;
    let files = run.save(&told, &edits, &folder, |draft| match &tuned {
        Some(tuned) if tuned.profiles == choice.profiles => tuned.write(draft, &rules),
        // A runner-up made the world, and the winner's score is not its own.
        Some(tuned) => Tuned { profiles: choice.profiles.to_vec(), unseen: None, ..tuned.clone() }.write(draft, &rules),
        None => tuning::write_profiles(draft, choice.profiles, &rules),
    })?;

    warn_of_unapplied(&told, folder.path(), terminal);
    if let Some(Record { seed, history, .. }) = displaced {
        if edits.history.is_none() && !edits.is_empty() {
            let fix = format!("add \"history\": \"{history}\" to tie them to the earlier one");
            terminal.warn(format!("{EDITS_FILE} names no history, so it was applied to other people; {fix}"));
        }
        terminal.warn(format!("this is another history than the one that you worked on, whose seed was {seed}. Generate that one here again, and its locks and rewordings come back"));
    }
    uncast.iter().for_each(|miss| terminal.warn(miss));
    let met = uncast.is_empty() && told.goals.iter().all(|goal| goal.met);
    let result = json!({
        "folder": folder.path(), "seed": seed, "met": met, "goals": told.goals, "uncast": uncast,
        "characters": told.cast.characters.len(), "featured": told.cast.featured.len(), "quests": told.quests.len(),
        "simulations": tuned.as_ref().map_or(0, |tuned| tuned.simulations), "worlds_tried": choice.tried,
        "unapplied_edits": told.unapplied, "files": files,
    });
    terminal.result(&result, || describe(&told, told.cast.featured.first(), folder.path(), &files))?;
    if args.strict && !met {
        return Err(Error::new(ErrorKind::GoalsUnmet, format!("not everything that {name} asks for came about")));
    }
    Ok(())
}
