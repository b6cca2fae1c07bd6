//! What a plan says about one condition: values, each at a path such as `world.days` or `goals[0].share`.

use std::fmt::Display;

use serde_json::{Map, Value};

use crate::error::{Error, Faults, Result, join_path};
use crate::input::{Document, parse_number, same_name};

const MAX_STEPS: usize = 32;

#[derive(Clone, Debug)]
struct Field {
    path: String,
    value: Value,
    /// Where the plan gives it, such as `vary.profiles[2]`.
    origin: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Fields(Vec<Field>);

impl Fields {
    /// `value` at `path`. An object gives a field for each value inside it, so it adds to a file and erases nothing.
    pub fn new(path: &str, value: &Value, origin: &str) -> Self {
        let Value::Object(object) = value else {
            return Self(vec![Field { path: path.to_owned(), value: value.clone(), origin: origin.to_owned() }]);
        };
        let inner =
            |(key, value): (&String, _)| Self::new(&join_path(path, key.trim()), value, &join_path(origin, key)).0;
        Self(object.iter().flat_map(inner).collect())
    }

    /// Adds `others`, which win where both have a path.
    pub fn merge(&mut self, others: &Self) {
        self.0.retain(|field| !others.has(&field.path));
        self.0.extend_from_slice(&others.0);
    }

    pub fn has(&self, path: &str) -> bool {
        self.paths().any(|own| same_name(own, path))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|field| field.path.as_str())
    }

    /// Removes and returns the fields that have one of these paths.
    pub fn take(&mut self, paths: &[&str]) -> Self {
        Self(self.0.extract_if(.., |field| paths.iter().any(|path| same_name(path, &field.path))).collect())
    }

    /// The fields as one nested object.
    pub fn to_document(&self) -> Result<Document> {
        self.apply_to(Document::from_value("plan", Value::Object(Map::new())))
    }

    /// `document` with each field set in it.
    pub fn apply_to(&self, mut document: Document) -> Result<Document> {
        let set = |field: &Field| {
            let set = reach(&mut document.value, &field.path).map(|slot| *slot = field.value.clone());
            set.err().map(|message| Self::fault(&field.path, message))
        };
        Error::all(self.0.iter().filter_map(set))?;
        Ok(document)
    }

    /// An error that will be shown where the plan gives `path`.
    pub fn fault(path: &str, message: impl Display) -> Error {
        Error::input(message.to_string().lines().map(|line| format!("{path}: {line}")).collect::<Vec<_>>().join("\n"))
    }

    /// Adds each line of a study's `error` to `faults`, at the place in the plan that set the field that it names.
    pub fn blame(&self, error: &Error, faults: &mut Faults) {
        for line in error.to_string().lines() {
            let parts: Vec<&str> = line.split(": ").collect();
            let named = parts.iter().take(2).enumerate().find_map(|(at, part)| {
                let exact = self.0.iter().find(|field| same_name(&field.path, part)).map(|field| (field, at + 1));
                let related = |field: &&Field| is_inside(part, &field.path) || is_inside(&field.path, part);
                exact.or_else(|| Some((self.0.iter().find(related)?, at)))
            });
            match named {
                Some((field, start)) => faults.add(&field.origin, parts[start..].join(": ")),
                None => faults.add("", line.strip_prefix("plan: ").unwrap_or(line)),
            }
        }
    }

    /// The same text for the same fields, in whatever order, case or spelling of numbers they were written.
    pub fn identity(&self) -> String {
        let mut lines: Vec<_> =
            self.0.iter().map(|field| format!("{}={}", plain(&field.path), canonical(&field.value))).collect();
        lines.sort();
        lines.join("\n")
    }
}

fn is_inside(path: &str, outer: &str) -> bool {
    path.match_indices(['.', '[']).any(|(end, _)| same_name(&path[..end], outer))
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| letter.is_whitespace() || matches!(letter, '-' | '_'), "")
}

fn canonical(value: &Value) -> String {
    match value {
        Value::String(text) => parse_number(text).map_or_else(|| plain(text), |number| number.to_string()),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) if items.len() == 1 => canonical(&items[0]),
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Value::Object(object) => format!("{{{}}}", Fields::new("", &Value::Object(object.clone()), "").identity()),
        other => other.to_string(),
    }
}

/// The value at `path`, with any missing objects made on the way.
fn reach<'a>(mut slot: &'a mut Value, path: &str) -> Result<&'a mut Value, String> {
    let steps: Vec<&str> = path.split(['.', '[', ']']).map(str::trim).filter(|step| !step.is_empty()).collect();
    if !(1..=MAX_STEPS).contains(&steps.len()) {
        return Err(format!("a path has from 1 to {MAX_STEPS} parts; write it like `world.days` or `goals[0].share`"));
    }
    for step in steps {
        if slot.is_null() {
            *slot = Value::Object(Map::new());
        }
        slot = match slot {
            Value::Object(object) => {
                let key = object.keys().find(|key| same_name(key, step)).map_or(step, String::as_str).to_owned();
                object.entry(key).or_insert(Value::Null)
            }
            Value::Array(items) => {
                let missing = format!("this list has no item `{step}`; it has {}, counted from 0", items.len());
                step.parse::<usize>().ok().and_then(|index| items.get_mut(index)).ok_or(missing)?
            }
            other => return Err(format!("{other} has no `{step}` inside it; shorten the path")),
        };
    }
    Ok(slot)
}
