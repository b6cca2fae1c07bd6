//! `bygones quest metrics`.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;

use crate::cli::Terminal;
use crate::error::{Error, Result};
use crate::quest::outline::{QuestFile, given};
use crate::quest::text::metrics::{self, Metrics, Spread};
use crate::store;

/// Measure descriptions: Flesch-Kincaid grade, type-token ratio and words, overall and for each game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones quest metrics quests.json")]
pub(super) struct Args {
    /// Files of quests, or run folders
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Summary {
    descriptions: usize,
    #[serde(flatten)]
    metrics: Metrics<Spread>,
}

#[derive(Serialize)]
struct Report {
    overall: Summary,
    games: IndexMap<String, Summary>,
    /// `null` for a quest without a description.
    quests: Vec<Option<Metrics<f64>>>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let (mut quests, mut games) = (Vec::new(), IndexMap::<String, Vec<_>>::new());
    for file in &args.files {
        for outline in QuestFile::open(&store::current_folder(), file)?.outlines {
            let measured = given(&outline.description).and_then(metrics::measure);
            quests.push(measured);
            if let (Some(game), Some(measured)) = (given(&outline.game), measured) {
                games.entry(game.to_owned()).or_default().push(measured);
            }
        }
    }
    let all: Vec<_> = quests.iter().flatten().copied().collect();
    if all.is_empty() {
        return Err(Error::input("no quest has a description to measure; write some with `bygones quest describe`"));
    }
    if all.len() < quests.len() {
        terminal.warn(format!(
            "{} of {} quests have no description, and are left out",
            quests.len() - all.len(),
            quests.len()
        ));
    }
    let summarize = |all: &[Metrics<f64>]| Summary { descriptions: all.len(), metrics: metrics::summarize(all) };
    let games = games.into_iter().map(|(game, measured)| (game, summarize(&measured))).collect();
    let report = Report { overall: summarize(&all), games, quests };
    terminal.result(&report, || table(&report))
}

fn table(report: &Report) -> String {
    let width = report.games.keys().map(|game| game.chars().count()).fold("Overall".len(), usize::max);
    let line = |[game, count, grade, ratio, words]: [&str; 5]| {
        format!("{game:width$}  {count:>6}  {grade:>14}  {ratio:>16}  {words:>9}\n")
    };
    let mut table = line(["Game", "Quests", "Flesch-Kincaid", "Type-token ratio", "Words"]);
    let cell = |spread: Spread, places: usize| format!("{:.places$} ± {:.places$}", spread.mean, spread.sd);
    let rows =
        report.games.iter().map(|(game, summary)| (game.as_str(), summary)).chain([("Overall", &report.overall)]);
    for (game, Summary { descriptions, metrics }) in rows {
        let (grade, ratio) = (cell(metrics.flesch_kincaid_grade, 2), cell(metrics.type_token_ratio, 2));
        table += &line([game, &descriptions.to_string(), &grade, &ratio, &cell(metrics.words, 0)]);
    }
    table
}
