//! CSV and its kin, with the separator found from the text.

use super::{Origin, Rows, Table, header};
use crate::error::{Error, Result};
use crate::input::Source;

/// The likeliest come last, and win a tie. Commas come first because they also stand inside numbers and prose.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLED_ROWS: usize = 50;

pub(super) fn read(source: &Source, expected: &[&str]) -> Result<Table> {
    let text = source.text.as_str();
    let splits = |&separator: &u8| {
        reader(text, separator).into_records().take(SAMPLED_ROWS).flatten().filter(|record| record.len() > 1).count()
    };
    let separator = SEPARATORS.into_iter().max_by_key(splits).filter(|best| splits(best) > 0).unwrap_or(b',');

    let mut rows = Rows::new(&source.name);
    let mut last = None;
    for record in reader(text, separator).into_records() {
        let record = record.map_err(|cause| Error::in_file(&source.name, cause))?;
        let (start, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        // The reader puts a record's start before the blank lines that it skipped.
        let rest = &text.as_bytes()[start..];
        let line = line + rest.iter().take_while(|&&byte| byte == b'\n').count();
        last = Some((line, rest, record.iter().next_back().is_some_and(|cell| cell.contains('\n'))));
        rows.push(line, record.iter().map(unquote))?;
    }
    // A quote that is never closed would swallow the rest of the file unnoticed.
    if let Some((line, rest, true)) = last
        && rest.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
    {
        return Err(Error::on_line(&source.name, line, "a quote (\") is never closed; close or remove it"));
    }
    header::split(rows, Origin::Delimited(separator), expected)
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The reader leaves the quotes on a cell that has a space before them.
fn unquote(cell: &str) -> &str {
    let quoted = cell.strip_prefix(' ').and_then(|padded| padded.trim().strip_prefix('"')?.strip_suffix('"'));
    quoted.unwrap_or(cell)
}
