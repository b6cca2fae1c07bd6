//! `bygones sift`.

use std::path::PathBuf;

use super::Terminal;
use crate::error::Result;
use crate::event_log::EventLog;
use crate::store::current_folder;

/// Find archetypes in an event log, from bygones or from any other simulator
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones sift runs/revenge avenger warrior\n  \
    bygones sift town.jsonl archetypes/widow.json --vocabulary town-words.json --why-not \"Ann Lee\"")]
pub(super) struct Args {
    /// A log of JSON events, each with a `day`, an `action` and any names; or a run folder
    events: PathBuf,
    /// The path or name of an archetype
    #[arg(required = true, value_name = "ARCHETYPE")]
    archetypes: Vec<String>,
    /// Report every different binding of the roles, not just each character's earliest match
    #[arg(long)]
    all: bool,
    /// Say how far this character got, and which clause stopped them
    #[arg(long, value_name = "NAME", conflicts_with = "all")]
    why_not: Option<String>,
    /// A file that says which of the log's actions are births, deaths and marriages, and which are mutual
    #[arg(long, value_name = "FILE")]
    vocabulary: Option<PathBuf>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let log = EventLog::open(&current_folder(), &args.events, args.vocabulary.as_deref())?;
    if let Some(name) = &args.why_not {
        let explanation = log.why_not(name, &args.archetypes)?;
        terminal.warn_of(explanation.warnings());
        return terminal.result(&explanation, || explanation.to_string());
    }
    let findings = if args.all { log.sift_all(&args.archetypes) } else { log.sift(&args.archetypes) }?;
    terminal.warn_of(findings.warnings());
    terminal.result(&findings, || findings.to_string())
}
