//! `bygones quest describe`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use super::ServerArgs;
use super::flags::StyleArgs;
use crate::cli::Terminal;
use crate::error::{Error, Result};
use crate::quest::outline::{Outline, QuestFile, given};
use crate::quest::text::{Describer, Grammar, Job, PlaceholderKind, Server, Tally, TextCache};
use crate::store;

/// Write each quest's description, with the built-in grammar, a server's model or a local GPT-2
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bygones quest describe quests.json --out described.json\n  \
        bygones quest describe runs/village --server http://localhost:11434/v1 --model llama3.2",
    mut_arg("model", |model| model.help("The server's model; without --server, a GPT-2's folder or Hugging Face name"))
)]
pub(super) struct Args {
    /// A file of quests; or a run folder, whose own descriptions then stand in for the grammar's
    file: PathBuf,
    /// The same seed gives the same text [default: drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the described quests to this JSON file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace --out if it exists
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    model: ServerArgs,
    #[command(flatten)]
    style: StyleArgs,
    /// What a draft must name, separated by commas [default: all but quest_giver]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', ignore_case = true,
        value_parser = PossibleValuesParser::new(PlaceholderKind::ALL.map(PlaceholderKind::stem).into_iter().chain(["none"])))]
    require: Vec<String>,
    /// Where a model's finished texts are kept for reruns [default: model-text.jsonl in the run folder, or in runs/]
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let quests = QuestFile::open(&store::current_folder(), &args.file)?;
    if let Some(out) = &args.out {
        check_out(out, args.force)?;
    }
    let is_run = args.file.is_dir();
    let describer = describer(&args, terminal)?;
    let model = describer.model().map(str::to_owned);
    let keep =
        args.keep.clone().unwrap_or_else(|| if is_run { &args.file } else { Path::new("runs") }.join(TextCache::FILE));
    let kept = model.as_ref().map(|_| TextCache::open(&keep, args.seed)).transpose()?;
    let tries = args.model.tries(kept, terminal.seed(args.seed), terminal);
    let mut job = Job { describer, tries, required: Job::required(&args.require), keep_own_text: is_run };

    let progress = terminal.progress("Describing", quests.outlines.len() as u64);
    let (mut described, mut words) = (Vec::new(), String::new());
    for (index, (outline, written)) in quests.outlines.iter().zip(&quests.written).enumerate() {
        let description = job.describe(outline)?;
        let title = title(outline, index);
        if let Some(rejection) = &description.rejection {
            progress.suspend(|| {
                terminal.note(format!("{title}: no draft passed (the last {rejection}), so the plain text stands."))
            });
        }
        let _ = match &description.model_and_plain {
            Some((model, plain)) => {
                write!(words, "## {title}\n\n[Written by {model}]\n{}\n\n[Plain text]\n{plain}\n\n", description.text)
            }
            None => write!(words, "## {title}\n\n{}\n\n", description.text),
        };
        described.push(description.put_in(written));
        progress.inc(1);
    }
    progress.finish_and_clear();
    if let Some(model) = model {
        terminal.note(summary(&model, &job.tries.tally, described.len(), &keep));
    }
    let described = quests.holding(described);
    if let Some(out) = &args.out {
        store::write_json(out, &described)?;
        words = format!("Wrote {}", out.display());
    }
    terminal.result(&described, || words)
}

/// Before the work, so that a bad path costs nothing.
fn check_out(out: &Path, force: bool) -> Result<()> {
    let refuse = |why: &str| Err(Error::input(format!("{} {why}", out.display())));
    if out.is_dir() {
        return refuse("is a folder; give --out the name of a JSON file");
    }
    if out.exists() && !force {
        return refuse("already exists; choose another --out, or pass --force to replace it");
    }
    let folder = out.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(folder)
        .map(drop)
        .or_else(|cause| refuse(&format!("cannot be written: {cause}; choose another --out")))
}

fn describer(args: &Args, terminal: &Terminal) -> Result<Box<dyn Describer>> {
    match (&args.model.server, &args.model.model) {
        (Some(_), _) => Ok(Box::new(args.model.connect(args.style.or(Server::DEFAULT_STYLE), terminal)?)),
        (None, None) => Ok(Box::new(Grammar)),
        #[cfg(not(feature = "lm"))]
        (None, Some(_)) => Err(super::built_without_lm()),
        #[cfg(feature = "lm")]
        (None, Some(name)) => {
            use crate::quest::text::lm::{Local, Model};
            let model = Model::open(name, &|note| terminal.note(note))?;
            let style = args.style.or(model.style()?);
            Ok(Box::new(Local::new(model, style, args.model.sampling.sampling())?))
        }
    }
}

fn title(outline: &Outline, index: usize) -> String {
    given(&outline.name).map_or_else(|| format!("Quest {}", index + 1), str::to_owned)
}

fn summary(model: &str, tally: &Tally, quests: usize, keep: &Path) -> String {
    let &Tally { reused, passed, invented, left_out, unfinished } = tally;
    format!(
        "{} of {quests} descriptions are by {model}, {reused} of them kept from before in {}.\n\
         Of {} new drafts, {passed} passed, {invented} made something up, {left_out} left something out and \
         {unfinished} were empty or cut off.\nThe filters cannot see meaning: read a model's text before you use it.",
        reused + passed,
        keep.display(),
        passed + invented + left_out + unfinished,
    )
}
