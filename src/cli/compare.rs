//! `bygones compare`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::Terminal;
use super::shell::command_line;
use super::terminal::wrapped;
use crate::error::Result;
use crate::input::parse_number;
use crate::input::table::Table;
use crate::output::{self, FORMAT_VERSION, Folder};
use crate::report::sample::{Choices, Sample};
use crate::report::{Block, Comparison, Correction, Criteria, Finding, Report, Section, Subject, tidy};

/// Test whether the groups in a table differ, and say so in plain words
///
/// A long table has a row for each value, with columns `group` and `value`, and `block` if the values are paired.
/// A wide table has a column for each group.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones compare scores.csv\n  \
    bygones compare runs/paper-quick/results.csv --where setting=revenge --group profiles --value score --out revenge")]
pub(super) struct Args {
    /// A CSV, TSV, JSON Lines or spreadsheet file
    table: PathBuf,
    /// The column that names each row's group; give it again to cross several [default: group]
    #[arg(long, value_name = "COLUMN", conflicts_with = "wide")]
    group: Vec<String>,
    /// The column of numbers to compare [default: value]
    #[arg(long, value_name = "COLUMN", conflicts_with = "wide")]
    value: Option<String>,
    /// The column that pairs values across groups, such as a seed or a subject [default: block]
    #[arg(long, value_name = "COLUMN", conflicts_with = "unpaired")]
    block: Option<String>,
    /// Each column of numbers is a group
    #[arg(long)]
    wide: bool,
    /// The values in one row of a wide table belong together
    #[arg(long, conflicts_with = "unpaired")]
    paired: bool,
    /// Ignore a `block` column
    #[arg(long)]
    unpaired: bool,
    /// Use only the rows that match; may be given again
    #[arg(long = "where", value_name = "COLUMN=TEXT", value_parser = filter)]
    filters: Vec<(String, String)>,
    /// The sheet of a workbook [default: the first that holds a table]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The significance level
    #[arg(long, default_value = "0.05", value_parser = alpha)]
    alpha: f64,
    /// The correction for many pairs that findings rest on (bh is Benjamini-Hochberg)
    #[arg(long, default_value = "holm", value_parser = correction())]
    adjust: Correction,
    /// Write a report to this folder: HTML, Markdown, JSON, CSV and SVG
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace a report that is already there
    #[arg(long, requires = "out")]
    force: bool,
}

fn filter(text: &str) -> Result<(String, String), &'static str> {
    let (column, wanted) = text.split_once('=').ok_or("write it like setting=revenge")?;
    Ok((column.to_owned(), wanted.to_owned()))
}

fn alpha(text: &str) -> Result<f64, &'static str> {
    parse_number(text).filter(|&alpha| Criteria::accepts(alpha)).ok_or(Criteria::ALPHA_ADVICE)
}

fn correction() -> impl TypedValueParser<Value = Correction> {
    PossibleValuesParser::new(["holm", "bonferroni", "bh"]).try_map(|name| serde_json::from_value(name.into()))
}

#[derive(Serialize)]
struct Outcome {
    version: u32,
    #[serde(flatten)]
    comparison: Comparison,
    missing: usize,
    conclusion: String,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let paired = (args.paired || args.unpaired).then_some(args.paired);
    let Args { group: groups, value, block, wide, filters, .. } = args;
    let choices = Choices { groups, value, block, wide, paired, filters };
    let table = Table::open(&args.table, args.sheet.as_deref(), &choices.expected())?;
    let sample = Sample::from_table(table, &choices)?;
    let folder = args.out.as_deref().map(|out| Folder::claim(Some(out), "", args.force)).transpose()?;
    terminal.note(format!("Comparing {}.", sample.reading));
    sample.warnings.iter().for_each(|warning| terminal.warn(warning));

    let comparison = Comparison::new(sample.groups, sample.paired, Criteria { alpha: args.alpha, adjust: args.adjust });
    let conclusion = comparison.conclusion(&sample.subject);
    let outcome = Outcome { version: FORMAT_VERSION, comparison, missing: sample.missing, conclusion };
    if let Some(folder) = folder {
        let lead = [format!("This compares {}.", sample.reading)].into_iter().chain(sample.warnings).collect();
        save(&folder, &args.table, lead, &outcome, &sample.subject)?;
        terminal.note(format!("Wrote {}", folder.join(Report::HTML).display()));
    }
    terminal.result(&outcome, || {
        let (groups, pairs) = (outcome.comparison.group_grid(&sample.subject), outcome.comparison.pair_grid());
        let parts = [groups.to_text(), wrapped(&pairs.caption) + &pairs.to_text(), wrapped(&outcome.conclusion)];
        parts.join("\n")
    })
}

fn save(folder: &Folder, table: &Path, lead: Vec<String>, outcome: &Outcome, subject: &Subject) -> Result<()> {
    output::write_json(&folder.join("report.json"), outcome)?;
    tidy::write_comparisons(folder, &[(tidy::Record::new(), &outcome.comparison)])?;
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let report = Report {
        title: format!("Comparison of {}", table.file_name().unwrap_or_default().to_string_lossy()),
        lead,
        findings: vec![Finding { scope: String::new(), text: outcome.conclusion.clone() }],
        sections: vec![
            Section { heading: "Evidence".to_owned(), blocks: outcome.comparison.blocks(subject, &subject.measure)? },
            Section { heading: "To reproduce".to_owned(), blocks: vec![Block::Code(command_line(words))] },
        ],
    };
    report.save(folder)
}
