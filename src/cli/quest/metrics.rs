//! `bygones quest metrics`.

use std::path::PathBuf;

use crate::cli::Terminal;
use crate::error::Result;
use crate::quest::outline::QuestFile;
use crate::quest::text::metrics::{Report, Spread, Summary};
use crate::store;

/// Measure descriptions: Flesch-Kincaid grade, type-token ratio and words, overall and for each game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones quest metrics quests.json")]
pub(super) struct Args {
    /// Files of quests, or run folders
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let files: Vec<_> =
        args.files.iter().map(|file| QuestFile::open(&store::current_folder(), file)).collect::<Result<_>>()?;
    let report = Report::of(files.iter().flat_map(|file| &file.outlines))?;
    if let missing @ 1.. = report.quests.len() - report.overall.descriptions {
        terminal.warn(format!("{missing} of {} quests have no description, and are left out", report.quests.len()));
    }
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
