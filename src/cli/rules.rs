//! `bygones rules`.

use std::path::PathBuf;

use super::Terminal;
use crate::error::Result;
use crate::setting::Setting;
use crate::store::current_folder;
use crate::tuning::Profiles;
use crate::world::society::{Frequency, Trial};

/// Show how often each action of a setting's rulebooks happens, and what stops any that never does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones rules noir")]
pub(super) struct Args {
    /// A setting file, or the name of a built-in one
    setting: String,
    /// A profiles file, or a run folder that holds one [default: people of average temperament]
    #[arg(long, value_name = "PROFILES")]
    from: Option<PathBuf>,
    /// How many worlds to simulate
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// Also count every action in the log, however it came about
    #[arg(long)]
    all: bool,
    /// The same seed gives the same worlds [default: one is drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let setting = Setting::open(&current_folder(), &args.setting)?;
    terminal.warn_of(setting.warnings());
    let profiles = args.from.as_ref().map(|path| Profiles::open(&current_folder(), path, &setting)).transpose()?;
    let profiles = profiles.as_ref().map(|profiles| profiles.for_rules(&setting.world)).transpose()?;
    let trial = setting.world.try_rules(profiles, terminal.seed(args.seed), args.runs as usize)?;
    terminal.result(&trial, || {
        let Trial { worlds, rules, actions } = &trial;
        table("Rule", rules, *worlds)
            + &if args.all { format!("\n{}", table("Action", actions, *worlds)) } else { String::new() }
    })
}

fn table(heading: &str, rows: &[Frequency], worlds: usize) -> String {
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0).max(heading.len());
    let mut text = format!("{heading:width$}  In a world  Worlds with any\n");
    for Frequency { name, times, worlds: seen, stopped_by } in rows {
        let note =
            stopped_by.as_ref().map_or_else(|| format!("{seen} of {worlds}"), |reason| format!("none: {reason}"));
        text += &format!("{name:width$}  {times:>10.1}  {note}\n");
    }
    text
}
