//! `bygones sift`.

mod show;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;

use super::Terminal;
use crate::chronicle::Vocabulary;
use crate::chronicle::log::{Log, VocabularyFile};
use crate::error::{Error, Result};
use crate::input::{Document, Source, find_name, same_name, suggest};
use crate::setting::{Library, Setting};
use crate::sift::{Among, Archetype, Index, Match};
use show::Presenter;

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

const RUN_LOG: &str = "events.jsonl";

struct Findings {
    matches: Vec<Match>,
    /// For an archetype with `count_by`.
    stories: Option<Vec<Match>>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let path = Some(args.events.join(RUN_LOG)).filter(|inside| inside.is_file()).unwrap_or(args.events);
    let run_folder = path.parent().filter(|_| path.ends_with(RUN_LOG));
    let archetypes = open_archetypes(&args.archetypes, run_folder)?;
    let (vocabulary, defined) = match &args.vocabulary {
        Some(path) => VocabularyFile::read(&Document::open(path)?)?,
        None => (Vocabulary::standard(), Vec::new()),
    };
    let log = Log::read(&Source::read(&path)?, vocabulary)?;
    let index = Index::new(&log.chronicle);
    for warning in log.warnings.iter().chain(&mismatches(&log, &index, &archetypes, &defined)) {
        terminal.warn(warning);
    }
    let presenter = Presenter::new(&log, run_folder.filter(|_| !terminal.json || args.why_not.is_some()));
    match &args.why_not {
        Some(name) => explain(name, &archetypes, &index, &presenter, terminal),
        None => report(args.all, &archetypes, &index, &presenter, terminal),
    }
}

/// Opens each archetype once. A name that is unknown here may be one of the run's own.
fn open_archetypes(names: &[String], run_folder: Option<&Path>) -> Result<Vec<Arc<Archetype>>> {
    let of_the_run = |name: &str| {
        let setting = Setting::open(run_folder?.join("setting.json").to_str()?).ok()?;
        let is_known_here = find_name(name, Library::new(Path::new("")).names()).is_some();
        setting.archetypes.into_iter().find(|archetype| !is_known_here && same_name(&archetype.name, name))
    };
    let (mut archetypes, mut errors) = (Vec::<Arc<Archetype>>::new(), Vec::new());
    for name in names {
        match Library::open(name).or_else(|error| of_the_run(name).ok_or(error)) {
            Ok(archetype) if archetypes.contains(&archetype) => {}
            Ok(archetype) if archetypes.iter().any(|earlier| earlier.name == archetype.name) => {
                errors
                    .push(Error::input(format!("{name}: two archetypes are called `{}`; rename one", archetype.name)));
            }
            Ok(archetype) => archetypes.push(archetype),
            Err(error) => errors.push(error),
        }
    }
    Error::all(errors).map(|()| archetypes)
}

/// Warnings for what the archetypes or the vocabulary speak of, and the log does not.
fn mismatches(log: &Log, index: &Index<'_>, archetypes: &[Arc<Archetype>], defined: &[String]) -> Vec<String> {
    if log.chronicle.events.is_empty() {
        return vec!["the log holds no events".to_owned()];
    }
    let vocabulary = &log.chronicle.vocabulary;
    let actions: Vec<&str> = index.actions().map(|(_, name)| name).collect();
    let absent = |owner: &str, what: &str, word: &str, present: &[&str]| {
        let hint = suggest(word, present).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        find_name(word, present)
            .is_none()
            .then(|| format!("{owner} names the {what} `{word}`, which never occurs in this log{hint}"))
    };
    let mut warnings: Vec<_> =
        defined.iter().filter_map(|word| absent("the vocabulary", "action", word, &actions)).collect();
    for archetype in archetypes {
        let owner = format!("`{}`", archetype.name);
        warnings.extend(archetype.actions().iter().filter_map(|word| absent(&owner, "action", word, &actions)));
        if !archetype.details().is_empty() {
            let details: indexmap::IndexSet<_> = log.chronicle.events.iter().filter_map(|event| event.detail).collect();
            let details: Vec<_> = details.into_iter().map(|detail| vocabulary.detail_name(detail)).collect();
            warnings.extend(archetype.details().iter().filter_map(|word| absent(&owner, "detail", word, &details)));
        }
        let fix = "if the log has its own words for them, pass --vocabulary";
        if archetype.uses_kin() && !index.has_kin() {
            warnings.push(format!("{owner} asks who is kin, but no births or marriages were found; {fix}"));
        }
        if archetype.uses_alive() && index.everyone().all(|who| index.is_alive(who)) {
            warnings.push(format!("{owner} asks who is alive, but no deaths were found; {fix}"));
        }
    }
    warnings
}

fn report(
    all: bool,
    archetypes: &[Arc<Archetype>],
    index: &Index<'_>,
    presenter: &Presenter<'_>,
    terminal: &Terminal,
) -> Result<()> {
    let find = |archetype: &Arc<Archetype>| {
        let matches = if all { index.all_matches(archetype) } else { index.matches(archetype) }?;
        let stories = archetype.counts_stories().then(|| index.counted(archetype, Among::All)).transpose()?;
        Ok(Findings { matches, stories })
    };
    let findings: Vec<Result<Findings>> = archetypes.par_iter().map(find).collect();
    let findings: Vec<Findings> = findings.into_iter().collect::<Result<_>>()?;
    let named = || archetypes.iter().map(|archetype| archetype.name.as_str()).zip(&findings);

    #[derive(serde::Serialize)]
    struct Report<'a, T> {
        archetypes: IndexMap<&'a str, T>,
        #[serde(skip_serializing_if = "IndexMap::is_empty")]
        stories: IndexMap<&'a str, T>,
    }
    let report = Report {
        archetypes: named().map(|(name, found)| (name, presenter.list(&found.matches))).collect(),
        stories: named().filter_map(|(name, found)| Some((name, presenter.list(found.stories.as_ref()?)))).collect(),
    };
    terminal.result(&report, || {
        let (mut text, mut totals) = (String::new(), String::new());
        for (name, found) in named() {
            let shown = found.stories.as_ref().filter(|_| !all).unwrap_or(&found.matches);
            text.extend(shown.iter().map(|found| format!("{name}: {}\n", presenter.match_words(found))));
            let characters = found.matches.chunk_by(|one, next| one.who == next.who).filter(|own| own[0].who.is_some());
            totals += &format!("{name}: {} of {} characters", characters.count(), index.everyone().count());
            totals.extend(all.then(|| format!("; matches: {}", found.matches.len())));
            totals.extend(found.stories.as_ref().map(|stories| format!("; stories: {}", stories.len())));
            totals.push('\n');
        }
        text + &totals
    })
}

fn explain(
    name: &str,
    archetypes: &[Arc<Archetype>],
    index: &Index<'_>,
    presenter: &Presenter<'_>,
    terminal: &Terminal,
) -> Result<()> {
    let who = presenter.find_character(name)?;
    let (mut answers, mut text) = (serde_json::Map::new(), String::new());
    for archetype in archetypes {
        let (name, called) = (&archetype.name, presenter.character_words(who));
        let Some(miss) = index.why_not(archetype, who)? else {
            let found = index.first_match(archetype, who)?;
            text.extend(found.iter().map(|found| format!("{called} is `{name}`: {}\n", presenter.match_words(found))));
            answers.insert(
                name.clone(),
                json!({ "matches": true, "match": found.as_ref().map(|found| presenter.entry(found)) }),
            );
            continue;
        };
        text += &format!("{called} is not `{name}`.\n");
        text.extend(miss.held.iter().map(|clause| format!("  holds: {clause}\n")));
        text += &presenter.event_lines(&miss.reached.events);
        text += &format!("  stopped at: {}\n{}\n", miss.reason(), presenter.event_lines(&miss.spoiled_by));
        let answer = json!({
            "matches": false,
            "held": miss.held,
            "reached": presenter.entry(&miss.reached),
            "stopped_by": miss.stopped_by,
            "count": miss.count,
            "spoiled_by": presenter.ids(&miss.spoiled_by),
        });
        answers.insert(name.clone(), answer);
    }
    terminal.result(&json!({ "self": presenter.label(who), "why_not": answers }), || text)
}
