//! Questions about a setting as a whole: what moves its archetypes, what casts it can give, and what one goal costs
//! another. Each simulates many worlds, and ends in a report.

mod design;
mod front;
mod quantity;
mod range;
mod sensitivity;
mod trade_off;

use serde_json::{Value, json};

pub(crate) use quantity::counting_too;
pub(crate) use range::Range;
pub(crate) use sensitivity::Sensitivity;
pub(crate) use trade_off::TradeOff;

use crate::error::Result;
use crate::output::{FORMAT_VERSION, File};
use crate::report::{Block, Grid, Report, Section};
use crate::setting::{ProfileCount, Setting};
use crate::tuning::Worlds;

pub(crate) const MOST_WORLDS: u64 = 1_000_000;

/// A question that has been checked, and is ready to run.
pub(crate) trait Question {
    /// The setting whose worlds answer it.
    fn setting(&self) -> &Setting;

    /// How many worlds that takes at most.
    fn worlds(&self) -> u64;

    fn answer(&self, worlds: &Worlds<'_>, seed: u64) -> Result<Answer>;
}

pub(crate) struct Answer {
    pub report: Report,
    /// The chief table, for a terminal.
    pub table: Grid,
    /// The fields of `report.json` that are this question's own.
    pub results: Value,
    pub tables: Vec<File>,
}

impl Answer {
    pub fn to_json(&self, setting: &Setting, seed: u64) -> Value {
        let mut json = json!({ "version": FORMAT_VERSION, "setting": setting.name, "seed": seed });
        self.results.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());
        json["findings"] = json!(self.report.findings);
        json
    }

    /// Its report shows `command` as the way to reproduce it.
    pub fn files(mut self, json: &Value, command: String) -> Result<Vec<File>> {
        self.report.sections.push(Section { heading: "To reproduce".to_owned(), blocks: vec![Block::Code(command)] });
        Ok([vec![File::json("report.json", json)], self.tables, self.report.files()?].concat())
    }
}

fn profile_count(setting: &Setting) -> usize {
    // The fewest that can set one kind of character against another.
    if let ProfileCount::Fixed(count) = setting.profiles { count } else { 2 }
}
