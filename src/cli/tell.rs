//! `bygones tell`: words a run again, or a log from elsewhere.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::Terminal;
use super::quest::ServerArgs;
use super::told::{describe, paragraph, warn_of_unapplied};
use crate::chronicle::Vocabulary;
use crate::chronicle::log::{Log, VocabularyFile};
use crate::error::{Error, Result};
use crate::export::Format;
use crate::input::{Document, Source};
use crate::output::Folder;
use crate::run::{Record, Run, read_edits, themes};
use crate::story::cast::Sentence;

const DEFAULT_CAST: usize = 40;
const MODEL_TEXT_FILE: &str = "model-text.jsonl";

/// Tell a run again with your edits, without simulating; or tell another simulator's log
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bygones tell runs/village\n  bygones tell runs/village --reword \"Maud Harrow\" --format obsidian\n  \
    bygones tell town.jsonl --theme town-theme.json --vocabulary town-actions.json --out runs/town"
)]
pub(super) struct Args {
    /// A run folder, or an event log
    run: PathBuf,
    /// Try another telling of this character, by name or id. It lasts
    #[arg(long, value_name = "NAME")]
    reword: Vec<String>,
    #[command(flatten)]
    telling: TellingArgs,
    /// Which of its actions are births, deaths and marriages
    #[arg(long, value_name = "FILE", help_heading = "For a log")]
    vocabulary: Option<PathBuf>,
    /// The folder to write [default: a new one under runs/]
    #[arg(long, value_name = "DIR", help_heading = "For a log")]
    out: Option<PathBuf>,
    /// The same seed gives the same wording [default: one is drawn and printed]
    #[arg(long, value_name = "N", help_heading = "For a log")]
    seed: Option<u64>,
    /// Replace what is in --out
    #[arg(long, help_heading = "For a log")]
    force: bool,
    /// Have a language model at --server rewrite each paragraph. Its text is marked, and kept beside the original
    #[arg(long, help_heading = "Polishing")]
    polish: bool,
    #[command(flatten)]
    server: ServerArgs,
}

/// How to tell. A run remembers these.
#[derive(clap::Args)]
pub(super) struct TellingArgs {
    /// How many characters get a story [default: the setting's, or 40]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    cast: Option<u32>,
    /// The most words in a backstory, from a tooltip (20) to a codex entry (400) [default: 150]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(10..=2000))]
    words: Option<u32>,
    /// Also export in these formats; html and markdown are always written
    #[arg(long, value_name = "FORMAT", value_delimiter = ',', ignore_case = true,
        value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>()))]
    format: Vec<Format>,
    /// A theme file, or the name of one, in place of the setting's
    #[arg(long)]
    pub theme: Option<String>,
}

impl TellingArgs {
    pub fn apply(&self, record: &mut Record) {
        record.cast = self.cast.map_or(record.cast, |cast| cast as usize);
        record.words = self.words.map_or(record.words, |words| words as usize);
        record.add_formats(&self.format);
    }
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let (mut run, folder) = if args.run.is_dir() { open_run(&args)? } else { open_log(&args, terminal)? };
    let edits = read_edits(folder.path())?;
    args.telling.apply(&mut run.record);
    let kept = folder.join(MODEL_TEXT_FILE);
    let mut polisher = args.polish.then(|| args.server.polisher(&kept, run.record.seed, terminal)).transpose()?;
    let mut told = run.tell(&edits, &args.reword)?;
    if let Some(polisher) = &mut polisher {
        let bar = terminal.progress("Polishing", told.cast.featured.len() as u64);
        let (mut paragraphs, mut rejected) = (0, 0);
        for character in told.cast.characters.iter_mut().filter(|character| character.featured) {
            // The writer's own words are never handed to a model.
            let untouched =
                |sentences: &&mut [Sentence]| !sentences.iter().any(|sentence| sentence.edited || sentence.locked);
            for sentences in character.backstory.chunk_by_mut(|_, next| !next.paragraph).filter(untouched) {
                let spans: Vec<_> = sentences.iter().flat_map(|sentence| sentence.wording.spans()).collect();
                let names: Vec<&str> =
                    spans.iter().filter(|(_, id)| id.is_some()).map(|(name, _)| name.as_str()).collect();
                let polished = polisher.polish(&paragraph(sentences), &names)?;
                (paragraphs, rejected) = (paragraphs + 1, rejected + usize::from(polished.is_none()));
                sentences[0].polished = polished;
            }
            bar.inc(1);
        }
        bar.finish_and_clear();
        terminal.note(format!(
            "{} rewrote {} of {paragraphs} paragraphs; the rest keep their own wording.",
            polisher.model(),
            paragraphs - rejected
        ));
    }
    let files = run.save_telling(&told, &edits, &folder, args.telling.theme.is_some())?;
    warn_of_unapplied(&told, folder.path(), terminal);
    let result = json!({
        "folder": folder.path(), "featured": told.cast.featured.len(), "quests": told.quests.len(),
        "unapplied_edits": told.unapplied, "files": files,
    });
    let named = |wanted: &String| {
        told.cast
            .characters
            .iter()
            .find(|one| [&one.id, &one.name].iter().any(|key| key.to_lowercase() == wanted.to_lowercase()))
    };
    let shown = args.reword.first().and_then(named).map(|character| &character.id).or(told.cast.featured.first());
    terminal.result(&result, || describe(&told, shown, folder.path(), &files))
}

/// A folder is locked before it is read, so that what is read is not about to be replaced.
fn lock_if_told(path: &Path) -> Result<Option<Folder>> {
    (Record::is_in(path) || Folder::is_unsettled(path)).then(|| Folder::open(path)).transpose()
}

fn open_run(args: &Args) -> Result<(Run, Folder)> {
    if args.vocabulary.is_some() || args.out.is_some() || args.seed.is_some() {
        return Err(Error::input(
            "a run is told in place, with its own seed; --vocabulary, --out and --seed are for a log",
        ));
    }
    let folder = lock_if_told(&args.run)?;
    let run = Run::open(&args.run, args.telling.theme.as_deref())?;
    Ok((run, folder.map_or_else(|| Folder::open(&args.run), Ok)?))
}

fn open_log(args: &Args, terminal: &Terminal) -> Result<(Run, Folder)> {
    let source = Source::read(&args.run)?;
    let needs_theme = || {
        Error::input(format!(
            "{}: a log needs --theme, with words for its actions; for a run, name its folder",
            source.name
        ))
    };
    let theme = themes::open(args.telling.theme.as_deref().ok_or_else(needs_theme)?)?;
    let vocabulary = match &args.vocabulary {
        Some(path) => VocabularyFile::read(&Document::open(path)?)?.0,
        None => Vocabulary::standard(),
    };
    let Log { chronicle, warnings, .. } = Log::read(&source, vocabulary)?;
    warnings.iter().for_each(|warning| terminal.warn(warning));
    let actions: std::collections::BTreeSet<_> =
        chronicle.events.iter().map(|event| chronicle.vocabulary.action_name(event.action)).collect();
    let unworded = theme.unworded(actions);
    if !unworded.is_empty() {
        terminal.warn(format!("the theme has no `line` phrase for: {}", unworded.join(", ")));
    }
    // A folder that was told from this same log is told again, as a run would be.
    let locked = args.out.as_deref().map_or(Ok(None), lock_if_told)?;
    let earlier = locked.as_ref().map_or(Ok(None), |folder| Record::earlier(folder.path()))?;
    let earlier = earlier.filter(|record| record.is_of(&chronicle));
    let name = args.run.file_stem().unwrap_or_default().to_string_lossy();
    let folder = match locked.filter(|_| earlier.is_some()) {
        Some(folder) => folder,
        None => Folder::claim(args.out.as_deref(), &name, args.force)?,
    };
    let mut record = earlier.unwrap_or_else(|| Record::new(&chronicle, terminal.seed(args.seed), DEFAULT_CAST));
    record.seed = args.seed.unwrap_or(record.seed);
    Ok((Run { setting: None, theme, chronicle, record }, folder))
}
