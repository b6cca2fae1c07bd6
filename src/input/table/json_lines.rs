//! A JSON object for each row: one a line, or all in one list. Nested objects give columns such as `world.days`.

use std::collections::BTreeMap;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::{MAX_COLUMNS, Origin, Rows, Table};
use crate::error::{Error, Result, join_path};
use crate::input::{Source, find_name};

pub(super) fn is_json(text: &str) -> bool {
    let start = first_content(text);
    start == "[" || start.trim_start_matches(['[', ' ']).starts_with('{')
}

fn first_content(text: &str) -> &str {
    text.lines().map(str::trim).find(|line| !is_remark(line)).unwrap_or_default()
}

fn is_remark(line: &str) -> bool {
    let is_whole_comment = line.starts_with("/*") && line.find("*/") == Some(line.len() - 2);
    line.is_empty() || is_whole_comment || ["//", "#", "```"].iter().any(|start| line.starts_with(start))
}

pub(super) fn read(source: &Source) -> Result<Table> {
    // Objects one after another become a list, in which the parser lets commas be missing. Lines keep their numbers.
    let lines: Vec<_> = source.text.lines().map(|line| if is_remark(line.trim()) { "" } else { line }).collect();
    let listed = first_content(&source.text).starts_with('[');
    let text = if listed { lines.join("\n") } else { format!("[{}\n]", lines.join("\n")) };
    let options = ParseOptions { allow_missing_commas: true, ..ParseOptions::default() };
    let parsed = jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options).map_err(|error| {
        let (name, line) = (&source.name, error.line_display().min(lines.len()));
        Error::on_line(name, line, format!("not valid JSON: {}; write one whole object a line", error.kind()))
    })?;

    let mut columns = Columns::default();
    let mut rows = Rows::new(&source.name);
    let (mut offset, mut line) = (0, 1);
    for item in parsed.value.iter().filter_map(Value::as_array).flat_map(|list| &list.elements) {
        line += text[offset..item.start()].matches('\n').count();
        offset = item.start();
        let fault = |message| Error::on_line(&source.name, line, message);
        let object = item.as_object().ok_or_else(|| fault("a row must be an object in { }".to_owned()))?;
        let mut cells = Vec::new();
        columns.fill(&mut cells, "", object, &text).map_err(fault)?;
        rows.push(line, cells.into_iter().map(Option::unwrap_or_default))?;
    }
    if rows.rows.is_empty() {
        return Err(Error::in_file(&source.name, "the table is empty; it needs rows of values"));
    }
    let (name, header) = (source.name.clone(), columns.names);
    Ok(Table { name, header, rows: rows.rows, notes: Vec::new(), origin: Origin::Typed })
}

#[derive(Default)]
struct Columns {
    names: Vec<String>,
    by_spelling: BTreeMap<String, usize>,
}

impl Columns {
    fn fill<'a>(
        &mut self,
        cells: &mut Vec<Option<&'a str>>,
        prefix: &str,
        object: &'a Object<'a>,
        text: &'a str,
    ) -> Result<(), String> {
        for property in &object.properties {
            let key = join_path(prefix, property.name.as_str().trim());
            let cell = match &property.value {
                Value::Object(inner) => {
                    self.fill(cells, &key, inner, text)?;
                    continue;
                }
                Value::NullKeyword(_) => "",
                Value::StringLit(literal) => &literal.value,
                other => &text[other.start()..other.end()],
            };
            let column = self.position(&key)?;
            cells.resize(cells.len().max(column + 1), None);
            if cells[column].replace(cell).is_some() {
                return Err(format!("`{key}` is given twice; keep one"));
            }
        }
        Ok(())
    }

    fn position(&mut self, key: &str) -> Result<usize, String> {
        if let Some(&column) = self.by_spelling.get(key) {
            return Ok(column);
        }
        if self.by_spelling.len() == MAX_COLUMNS {
            return Err("past the limit of 2,000 columns; split the table".to_owned());
        }
        let column = find_name(key, &self.names).unwrap_or_else(|| {
            self.names.push(key.to_owned());
            self.names.len() - 1
        });
        self.by_spelling.insert(key.to_owned(), column);
        Ok(column)
    }
}
