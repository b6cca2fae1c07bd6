//! Tells a table's header from the title above it and the data below.

use std::cmp::Reverse;

use super::number::{is_missing, is_number};
use super::{Origin, Row, Rows, Table};
use crate::error::{Error, Result};
use crate::input::find_name;

/// How many rows at the top are studied.
const HEAD: usize = 50;
/// The most rows that a block of export details is taken to have.
const MAX_PREAMBLE: usize = 8;

pub(super) fn split(Rows { name, mut rows, .. }: Rows<'_>, origin: Origin, expected: &[&str]) -> Result<Table> {
    rows.retain(|row| !row.text(0).starts_with("```") && !row.text(0).starts_with("sep="));
    let width = usual_width(&rows);
    rows.retain(|row| !(row.text(0).starts_with("# ") || row.text(0).starts_with("//")) || is_wide(row, width));
    if rows.is_empty() {
        return Err(Error::in_file(name, "the table is empty; it needs a header and rows of values"));
    }
    let head = &rows[..rows.len().min(HEAD)];
    let position = by_name(head, expected).unwrap_or_else(|| by_shape(head, width));
    let mut data = rows.split_off(position + 1);
    let top = &rows[position];
    let mut notes = Vec::new();
    if position > 0 {
        notes.push(format!("Line {} was taken as the header, and the text above it was skipped.", top.line));
    }
    if is_all_words(top) {
        // Files that were joined end to end repeat their header.
        data.retain(|row| row.cells != top.cells);
    }
    if data.is_empty() {
        return Err(Error::on_line(name, top.line, "there are no rows below this header; add some"));
    }

    let overlong: Vec<usize> =
        data.iter().filter(|row| row.cells.len() > top.cells.len()).map(|row| row.line).collect();
    let columns = data.iter().map(|row| row.cells.len()).fold(top.cells.len(), usize::max);
    let title = |column| match top.text(column) {
        "" if data.iter().any(|row| !row.text(column).is_empty()) => format!("column {}", column + 1),
        title => title.to_owned(),
    };
    let table = Table { name: name.to_owned(), header: (0..columns).map(title).collect(), rows: data, notes, origin };

    let repeats = table.header.iter().enumerate().filter(|(at, title)| table.header[..*at].contains(title));
    let repeats = repeats.filter(|(_, title)| !title.is_empty());
    let repeats = repeats.map(|(column, _)| table.fault(top, column, "two columns have this name; rename one"));
    // In a sheet, a remark beside the table shifts nothing. In text, a stray separator shifts the cells after it.
    let overlong = overlong.iter().filter(|_| origin != Origin::Typed).map(|line| {
        let fix = "name every column, and put quotes around a value that holds the separator, such as \"1,5\"";
        Error::on_line(name, *line, format!("more cells than the header on line {} has names; {fix}", top.line))
    });
    table.report(repeats.chain(overlong))?;
    Ok(table)
}

/// The median number of filled cells in a row.
fn usual_width(rows: &[Row]) -> usize {
    let mut widths: Vec<usize> = rows.iter().take(HEAD).map(|row| row.filled().count()).collect();
    widths.sort_unstable();
    widths.get(widths.len() / 2).copied().unwrap_or(0)
}

/// R and pandas leave the first column's name blank.
fn is_wide(row: &Row, width: usize) -> bool {
    row.filled().count() + usize::from(row.text(0).is_empty() && row.filled().count() > 1) >= width.max(2)
}

fn is_all_words(row: &Row) -> bool {
    row.filled().all(|cell| !is_number(cell) && !is_missing(cell))
}

/// The first row with the most expected names. One name is not enough, since a title or a label may hold it.
fn by_name(head: &[Row], expected: &[&str]) -> Option<usize> {
    let names = |row: &Row| expected.iter().filter(|name| find_name(name, row.filled()).is_some()).count();
    (0..head.len()).min_by_key(|&at| Reverse(names(&head[at]))).filter(|&at| names(&head[at]) > 1)
}

/// The first row as wide as the data, unless it starts a few lines of details that a gap parts from the table.
fn by_shape(head: &[Row], width: usize) -> usize {
    let starts_table = |&at: &usize| {
        let after_gap = head[at].line > head[at - 1].line + 1;
        let above_numbers = head.get(at + 1).is_some_and(|below| below.filled().any(is_number));
        let no_table_above = head[..at].iter().filter(|row| row.filled().any(is_number)).count() <= at / 2;
        after_gap && above_numbers && no_table_above && is_wide(&head[at], width) && is_all_words(&head[at])
    };
    let after_details = (1..head.len().min(MAX_PREAMBLE + 1)).find(starts_table);
    // Decimal commas that split the data make it wider than its header, which is still the header.
    let above_data = |at: usize| at > 0 && !is_all_words(&head[at]) && is_wide(&head[at - 1], 2);
    let first_wide = head.iter().position(|row| is_wide(row, width)).map(|at| {
        let touches = at > 0 && head[at].line == head[at - 1].line + 1 && is_all_words(&head[at - 1]);
        if touches && above_data(at) { at - 1 } else { at }
    });
    after_details.or(first_wide).unwrap_or(0)
}
