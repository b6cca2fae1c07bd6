//! `bygones advance`: continues a run with deeds and time.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Terminal;
use super::shell::quoted_path;
use super::terminal::prose_width;
use crate::cast::News;
use crate::deed::Deeds;
use crate::english::capitalised;
use crate::error::{Error, Result};
use crate::export::news;
use crate::input::parse_number;
use crate::run::{Run, TellOptions, Time};
use crate::store::{RunFolder, current_folder};

/// The most news that is printed. The rest is in the files.
const SHOWN: usize = 40;

/// Continue a run: do the deeds of players or anyone else, let time pass, and tell what came of it
#[derive(clap::Args)]
#[command(
    after_help = "A file of deeds has one a line:\n  {\"action\": \"kill\", \"subject\": \"player\", \"object\": \"Maud Harrow\"}\n\n\
    Examples:\n  bygones advance runs/village --years 5\n  bygones advance runs/village --deeds session.jsonl --out runs/what-if"
)]
pub(super) struct Args {
    /// A run folder
    run: PathBuf,
    /// How many years pass after the deeds; 0.25 is a season
    #[arg(long, value_name = "N", value_parser = parse_years, allow_negative_numbers = true)]
    years: Option<f64>,
    /// The same in the world's steps: seasons for people, and days for rats
    #[arg(long, value_name = "N", conflicts_with = "years")]
    days: Option<u32>,
    /// What is done first, all of it or none
    #[arg(long, value_name = "FILE")]
    deeds: Option<PathBuf>,
    /// Take back the last advance
    #[arg(long, conflicts_with_all = ["years", "days", "deeds"])]
    undo: bool,
    /// Write a branch here, and leave the run as it is
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn parse_years(text: &str) -> Result<f64, &'static str> {
    parse_number(&text.replace(',', ".")).ok_or("give a number, such as 5 or 0.25")
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    if !args.undo && args.deeds.is_none() && args.years.is_none() && args.days.is_none() {
        return Err(Error::input("nothing would happen; give --years, --deeds or --undo"));
    }
    let (project, time) = (current_folder(), Time::from_either(args.years, args.days)?);
    let deeds = args.deeds.map(|path| Deeds::open(&project, path)).transpose()?.unwrap_or_default();
    let out = args.out.filter(|out| project.on_disk(out) != project.on_disk(&args.run) || !out.exists());
    let (mut run, own) = match out {
        Some(_) => (Run::open(&project, &args.run, TellOptions::default())?, None),
        None => RunFolder::load(&args.run, TellOptions::default()).map(|(run, folder)| (run, Some(folder)))?,
    };
    let news = if args.undo { run.undo_advance().map(|()| Vec::new()) } else { run.advance(&deeds, time) }?;
    let folder = own.map_or_else(|| RunFolder::claim(out.as_deref(), "", false), Ok)?;
    let files = folder.save(&mut run)?;
    terminal.warn_of(&run.warnings());
    let mut result = json!(run.summary());
    (result["today"], result["news"]) = (json!(run.cast().today), json!(news));
    (result["folder"], result["files"]) = (json!(folder.path()), json!(files));
    terminal.result(&result, || describe(&run, &news, folder.path(), args.undo))
}

fn describe(run: &Run, news: &[News], folder: &Path, is_undone: bool) -> String {
    let cast = run.cast();
    let living = cast.characters.iter().filter(|character| character.alive).count();
    let mut text = format!("{}, {}: {living} living, {} quests.", cast.title, cast.today.text, run.quests().len());
    if is_undone {
        return text + "\nThe last advance is undone.";
    }
    // The player's part is what the reader most wants to see.
    let player = cast.characters.iter().find(|who| who.player).map(|who| &who.id);
    let mut shown: Vec<_> = news.iter().collect();
    shown.sort_by_key(|item| {
        !item.evidence.authored && !player.is_some_and(|player| item.evidence.characters.contains(player))
    });
    shown.truncate(SHOWN);
    shown.sort_by_key(|item| item.event);
    let layout = textwrap::Options::new(prose_width()).initial_indent("  ").subsequent_indent("    ");
    for day in shown.chunk_by(|first, second| first.evidence.date == second.evidence.date) {
        text += &format!("\n\n{}", capitalised(&day[0].evidence.date.text));
        for News { evidence, .. } in day {
            let line = format!("{}{}", if evidence.secret { "Secret: " } else { "" }, evidence.wording.text);
            text += &format!("\n{}", textwrap::fill(&line, &layout));
        }
    }
    if news.len() > SHOWN {
        text += &format!("\n\nAnd {} more.", news.len() - SHOWN);
    }
    if run.telling_file.advanced.is_some() {
        let [whole, public] = news::FILES;
        text += &format!("\n\nAll the news is in {}, and without secrets in {public}.", folder.join(whole).display());
        text += &format!("\nTo take this back, run: bygones advance {} --undo", quoted_path(folder));
    }
    text
}
