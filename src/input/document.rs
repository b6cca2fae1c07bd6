//! A JSON file, with comments and trailing commas, that can say on which line a field stands.

use std::fmt::Display;
use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value};

use super::{Migration, Source, lenient, same_name, version};
use crate::error::{Error, Fault, Faults, Result, Span};

const MAX_NESTING: usize = 64;
const MAX_REPORTED: usize = 50;

#[derive(Clone, Debug)]
pub(crate) struct Document {
    source: Source,
    /// May be changed before it is read; fields that the text lacks are then reported at their parent's line.
    pub value: Value,
}

impl Document {
    /// Parses a kind of file that is still at format 1.
    pub fn parse(source: Source) -> Result<Self> {
        Self::parse_as_written(source)?.upgrade(&[])
    }

    /// Parses the text, whatever its `version`.
    pub fn parse_as_written(source: Source) -> Result<Self> {
        let mut faults = Faults::default();
        let value = to_value(syntax_tree(&source)?, 0, &mut faults);
        let document = Self { source, value };
        document.report(faults).map(|()| document)
    }

    /// Applies those of `migrations` that its `version` calls for, and removes that field and `$schema`.
    pub fn upgrade(mut self, migrations: &[Migration]) -> Result<Self> {
        let Value::Object(fields) = &mut self.value else { return Ok(self) };
        let mut faults = Faults::default();
        let stated = fields.iter().find(|(key, _)| same_name(key, "version"));
        let stated = stated.and_then(|(_, stated)| faults.within("version", |faults| lenient::read(stated, faults)));
        fields.retain(|key, _| !same_name(key, "version") && key != "$schema");
        match version::pending(stated.unwrap_or(1), migrations) {
            Ok(pending) => pending.iter().for_each(|migrate| migrate(fields)),
            Err(refusal) => faults.add("version", refusal),
        }
        self.report(faults).map(|()| self)
    }

    pub fn source(&self) -> &Source {
        &self.source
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
        checked.ok_or_else(|| Error::in_file(self.name(), "cannot be used"))
    }

    /// Reads any JSON value as a `T`. Keys and enum names match whatever their case or spacing, numbers may be
    /// quoted or percentages, one value stands for a list of one, and an unknown key is a fault. After a fault
    /// the result may hold stand-ins. Serde's `untagged`, `tag` and `flatten` lose all of this: read a `Value` and
    /// call this again instead.
    pub fn read_part<T: DeserializeOwned>(value: &Value, faults: &mut Faults) -> Option<T> {
        lenient::read(value, faults)
    }

    /// `Ok` if there are no faults; else one error that holds them all.
    pub fn report(&self, faults: Faults) -> Result<()> {
        Error::all(self.locate(faults))
    }

    /// An error about one field, with its line.
    pub fn fault(&self, field: &str, message: impl Display) -> Error {
        let mut faults = Faults::default();
        faults.add(field, message);
        self.locate(faults).remove(0).into()
    }

    /// Gives each fault this file's name and its place in the text, and puts them in order of line.
    pub fn locate(&self, faults: Faults) -> Vec<Fault> {
        if faults.is_empty() {
            return Vec::new();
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
        let place = |(field, message): &(String, String)| {
            let span = tree.as_ref().map(|tree| match find_field(tree, field) {
                bytes if field.is_empty() => Span::line_at(&self.source.text, bytes.start),
                bytes => Span::of(&self.source.text, bytes),
            });
            Fault { span, ..Fault::in_file(self.name(), message).in_field(field) }
        };
        let mut located: Vec<_> = found.iter().take(MAX_REPORTED).map(place).collect();
        located.sort_by_key(|fault| fault.span.as_ref().map(|span| span.line));
        if found.len() > MAX_REPORTED {
            located.push(Fault::in_file(self.name(), format!("and {} more faults", found.len() - MAX_REPORTED)));
        }
        located
    }
}

/// The values of a file that has one after another, or a list of them. Each comes with the line on which it starts.
pub(crate) fn values_in(source: &Source) -> Result<Vec<(Span, Value)>> {
    let listed = format!("[{}\n]", source.text);
    let mut nodes = match parse_text(source, &listed, true)? {
        ast::Value::Array(array) => array.elements,
        other => vec![other],
    };
    if let [ast::Value::Array(array)] = &mut nodes[..] {
        nodes = std::mem::take(&mut array.elements);
    }
    let (mut lines, mut counted, mut errors) = (0, 0, Vec::new());
    let mut values = Vec::new();
    for node in nodes {
        // Lines are counted on from the last value, so that a long file is read only once.
        let start = source.text[..(node.start() - 1).min(source.text.len())].rfind('\n').map_or(0, |end| end + 1);
        (lines, counted) = (lines + source.text[counted..start].matches('\n').count(), start);
        let (span, mut faults) =
            (Span { line: lines + 1, ..Span::line_at(&source.text[start..], 0) }, Faults::default());
        values.push((span.clone(), to_value(node, 0, &mut faults)));
        errors.extend(faults.on_line(&source.name, &span));
    }
    Error::all(errors).map(|()| values)
}

fn syntax_tree(source: &Source) -> Result<ast::Value<'_>> {
    parse_text(source, &source.text, false)
}

/// `text` is that of `source`, or with `is_listed`, that in brackets.
fn parse_text<'a>(source: &Source, text: &'a str, is_listed: bool) -> Result<ast::Value<'a>> {
    let options = ParseOptions { allow_missing_commas: is_listed, ..ParseOptions::default() };
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        let line = source.text.lines().nth(error.line_display() - 1).unwrap_or_default();
        let fix = if line.contains(['“', '”']) {
            "use straight quotes (\"), not curly ones"
        } else if line.trim_start().starts_with("```") {
            "remove the ``` lines, which belong to Markdown"
        } else {
            "check the commas, quotes and brackets here"
        };
        let [start, end] = [error.range().start, error.range().end].map(|at| at.saturating_sub(is_listed.into()));
        let span = Span::of(&source.text, start..end);
        Fault::in_file(&source.name, format!("not valid JSON: {}; {fix}", error.kind())).at(span)
    })?;
    parsed.value.ok_or_else(|| Error::in_file(&source.name, "the file is empty; it should hold JSON"))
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

/// The bytes of the field at `path`, or of its nearest ancestor that the text has.
fn find_field(node: &ast::Value<'_>, path: &str) -> Range<usize> {
    let path = path.strip_prefix('.').unwrap_or(path);
    let inner = match node {
        ast::Value::Array(array) => path.strip_prefix('[').and_then(|rest| {
            let (index, rest) = rest.split_once(']')?;
            Some(find_field(array.elements.get(index.parse::<usize>().ok()?)?, rest))
        }),
        // Keys may hold dots themselves, so every way to split the path is tried, longest first.
        ast::Value::Object(object) if !path.is_empty() => {
            let mut ends = std::iter::once(path.len()).chain(path.rmatch_indices(['.', '[']).map(|(end, _)| end));
            ends.find_map(|end| {
                let property =
                    object.properties.iter().rfind(|property| same_name(property.name.as_str(), &path[..end]))?;
                Some(if end == path.len() {
                    property.start()..property.end()
                } else {
                    find_field(&property.value, &path[end..])
                })
            })
        }
        _ => None,
    };
    inner.unwrap_or_else(|| node.start()..node.end())
}
