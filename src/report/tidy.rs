//! CSV files with one observation a row, for R, pandas and spreadsheets.

use serde_json::{Map, Value};

use super::Comparison;
use crate::error::{Error, Result};
use crate::output::{self, File};

/// A row's cells by column name.
pub(crate) type Row = Map<String, Value>;

/// The fields of a struct or a JSON object.
pub(crate) fn row(fields: &impl serde::Serialize) -> Row {
    if let Value::Object(row) = serde_json::json!(fields) { row } else { Row::new() }
}

/// A file of `records` under the first one's column names. Null and absent cells are left empty.
pub(crate) fn file(name: &str, records: impl IntoIterator<Item = Row>) -> Result<File> {
    let mut records = records.into_iter().peekable();
    let header: Vec<String> = records.peek().into_iter().flat_map(Map::keys).cloned().collect();
    File::written(name, |file| {
        let mut writer = csv::Writer::from_writer(file);
        writer.write_record(header.iter().map(|name| text(name)))?;
        for record in records {
            writer.write_record(header.iter().map(|name| match record.get(name) {
                None | Some(Value::Null) => String::new(),
                Some(Value::String(words)) => text(words),
                Some(other) => other.to_string(),
            }))?;
        }
        writer.flush()
    })
}

/// A label such as `-1` is a number to a spreadsheet, which shows it as it is. `+1` would lose its sign.
fn text(words: &str) -> String {
    if !words.starts_with('+') && words.parse::<f64>().is_ok_and(f64::is_finite) {
        words.to_owned()
    } else {
        output::spreadsheet_text(words)
    }
}

/// `groups.csv`, `omnibus.csv` and `pairs.csv`. Each comparison's rows start with the cells that name it.
pub(crate) fn comparison_files(comparisons: &[(Row, &Comparison)]) -> Result<Vec<File>> {
    let mut files = [("groups", Vec::new()), ("omnibus", Vec::new()), ("pairs", Vec::new())];
    for (names, comparison) in comparisons {
        let whole = serde_json::to_value(comparison).map_err(Error::failed)?;
        for (part, records) in &mut files {
            let items = whole[*part].as_array().map_or(std::slice::from_ref(&whole[*part]), Vec::as_slice);
            for mut fields in items.iter().filter_map(Value::as_object).cloned() {
                if let Some(interval) = fields.shift_remove("median_interval") {
                    fields.extend(["low", "high"].map(|end| (format!("median_{end}"), interval[end].clone())));
                }
                records.push(names.clone().into_iter().chain(fields).collect());
            }
        }
    }
    files.into_iter().map(|(part, records)| file(&format!("{part}.csv"), records)).collect()
}
