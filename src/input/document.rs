//! A JSON file, with comments and trailing commas, that can say on which line a field stands.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value};

use super::{Source, lenient, same_name};
use crate::error::{Error, Faults, Result};
use crate::output;

const MAX_NESTING: usize = 64;
const MAX_REPORTED: usize = 50;

#[derive(Clone, Debug)]
pub(crate) struct Document {
    source: Source,
    /// May be changed before it is read; fields that the text lacks are then reported at their parent's line.
    pub value: Value,
}

impl Document {
    /// Parses the text. A top-level `version` is checked and removed, and so is `$schema`.
    pub fn parse(source: Source) -> Result<Self> {
        let mut faults = Faults::default();
        let value = to_value(syntax_tree(&source)?, 0, &mut faults);
        let mut document = Self { source, value };
        if let Value::Object(fields) = &mut document.value {
            fields.retain(|key, value| {
                if same_name(key, "version") {
                    check_version(value, &mut faults);
                }
                !same_name(key, "version") && key != "$schema"
            });
        }
        document.report(faults)?;
        Ok(document)
    }

    pub fn open(path: &std::path::Path) -> Result<Self> {
        Self::parse(Source::read(path)?)
    }

    /// A document that was built rather than read: its messages have no line.
    pub fn from_value(name: impl Into<String>, value: Value) -> Self {
        Self { source: Source::new(name, ""), value }
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        self.read_checked(|value, _| Some(value))
    }

    /// Reads a `T` and passes it to `check`, reporting the faults of both together.
    /// `check` returns `None` only after adding a fault.
    pub fn read_checked<T: DeserializeOwned, U>(&self, check: impl FnOnce(T, &mut Faults) -> Option<U>) -> Result<U> {
        let mut faults = Faults::default();
        let checked = Self::read_part(&self.value, &mut faults).and_then(|value| check(value, &mut faults));
        self.report(faults)?;
        checked.ok_or_else(|| Error::input(format!("{}: cannot be used", self.name())))
    }

    /// Reads any JSON value as a `T`. Keys and enum names match whatever their case or spacing, numbers may be
    /// quoted or percentages, one value stands for a list of one, and an unknown key is a fault. After a fault
    /// the result may hold stand-ins. Serde's `untagged`, `tag` and `flatten` lose all of this: read a `Value` and
    /// call this again instead.
    pub fn read_part<T: DeserializeOwned>(value: &Value, faults: &mut Faults) -> Option<T> {
        lenient::read(value, faults)
    }

    /// `Ok` if there are no faults; else one error with a line `file:line: field: message` for each.
    pub fn report(&self, faults: Faults) -> Result<()> {
        if faults.is_empty() {
            return Ok(());
        }
        let mut found = faults.found;
        // A stand-in for an unreadable value may fail a later check too; the first message is the true one.
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|(field, message)| seen.insert((field.clone(), message.clone())));
        let unreadable: Vec<String> = found
            .iter()
            .filter(|(_, message)| message.starts_with("expected "))
            .take(MAX_REPORTED)
            .map(|(field, _)| field.clone())
            .collect();
        found.retain(|(field, message)| message.starts_with("expected ") || !unreadable.contains(field));

        let tree = syntax_tree(&self.source).ok();
        let mut lines: Vec<(usize, String)> = Vec::new();
        for (field, message) in found.iter().take(MAX_REPORTED) {
            let offset = tree.as_ref().map(|tree| locate(tree, field));
            let line = offset.map(|offset| self.source.text[..offset].matches('\n').count() + 1);
            let place = line.map_or_else(|| self.name().to_owned(), |line| format!("{}:{line}", self.name()));
            let field = if field.is_empty() { String::new() } else { format!("{field}: ") };
            lines.push((line.unwrap_or(0), format!("{place}: {field}{message}")));
        }
        lines.sort_by_key(|(line, _)| *line);
        if found.len() > MAX_REPORTED {
            lines.push((0, format!("{}: and {} more faults", self.name(), found.len() - MAX_REPORTED)));
        }
        Error::all(lines.into_iter().map(|(_, text)| Error::input(text)))
    }
}

fn syntax_tree(source: &Source) -> Result<ast::Value<'_>> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &options).map_err(|error| {
        let line = source.text.lines().nth(error.line_display() - 1).unwrap_or_default();
        let fix = if line.contains(['“', '”']) {
            "use straight quotes (\"), not curly ones"
        } else if line.trim_start().starts_with("```") {
            "remove the ``` lines, which belong to Markdown"
        } else {
            "check the commas, quotes and brackets here"
        };
        let place = format!("{}:{}:{}", source.name, error.line_display(), error.column_display());
        Error::input(format!("{place}: not valid JSON: {}; {fix}", error.kind()))
    })?;
    parsed.value.ok_or_else(|| Error::input(format!("{}: the file is empty; it should hold JSON", source.name)))
}

fn to_value(node: ast::Value<'_>, depth: usize, faults: &mut Faults) -> Value {
    if depth > MAX_NESTING {
        faults.add("", format!("nested more than {MAX_NESTING} deep; flatten it"));
        return Value::Null;
    }
    match node {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Bool(literal.value),
        ast::Value::StringLit(literal) => Value::String(literal.value.into_owned()),
        // What is not a JSON number (`+1`, `.5`, `1e999`) stays text, for its reader to accept or refuse.
        ast::Value::NumberLit(literal) => {
            literal.value.parse::<Number>().map_or_else(|_| Value::String(literal.value.to_owned()), Value::Number)
        }
        ast::Value::Array(array) => (array.elements.into_iter().enumerate())
            .map(|(index, item)| faults.within(&format!("[{index}]"), |faults| to_value(item, depth + 1, faults)))
            .collect(),
        ast::Value::Object(object) => {
            let mut fields = Map::new();
            for property in object.properties {
                let key = property.name.into_string();
                let value = faults.within(&key, |faults| to_value(property.value, depth + 1, faults));
                if fields.insert(key.clone(), value).is_some() {
                    faults.add(&key, "given twice; keep one");
                }
            }
            Value::Object(fields)
        }
    }
}

fn check_version(version: &Value, faults: &mut Faults) {
    match faults.within("version", |faults| lenient::read::<u64>(version, faults)) {
        Some(0) => faults.add("version", "versions start at 1"),
        Some(version) if let Some(refusal) = output::too_new(version) => faults.add("version", refusal),
        _ => {}
    }
}

/// The offset of the field at `path`, or of its nearest ancestor that the text has.
fn locate(node: &ast::Value<'_>, path: &str) -> usize {
    let path = path.strip_prefix('.').unwrap_or(path);
    let inner = match node {
        ast::Value::Array(array) => path.strip_prefix('[').and_then(|rest| {
            let (index, rest) = rest.split_once(']')?;
            Some(locate(array.elements.get(index.parse::<usize>().ok()?)?, rest))
        }),
        // Keys may hold dots themselves, so every way to split the path is tried, longest first.
        ast::Value::Object(object) if !path.is_empty() => {
            let mut ends = std::iter::once(path.len()).chain(path.rmatch_indices(['.', '[']).map(|(end, _)| end));
            ends.find_map(|end| {
                let property =
                    object.properties.iter().rfind(|property| same_name(property.name.as_str(), &path[..end]))?;
                Some(if end == path.len() { property.start() } else { locate(&property.value, &path[end..]) })
            })
        }
        _ => None,
    };
    inner.unwrap_or_else(|| node.start())
}
