//! How another program writes its log: its names for the fields, its marks for nobody, and its dates.

use super::dates::DateOrder;
use super::raw_event::{KEYS, Key};
use crate::input::{find_name, same_name, suggest};

/// What other programs often call a field, for advice only.
const OTHER_NAMES: [(Key, &[&str]); 4] = [
    (Key::Day, &["time", "timestamp", "tick", "step", "turn", "year", "when", "datetime"]),
    (Key::Action, &["type", "event", "verb", "event type", "activity", "kind"]),
    (Key::Subject, &["actor", "agent", "who", "source", "character", "person", "initiator"]),
    (Key::Object, &["target", "victim", "recipient", "patient"]),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Dialect {
    /// An index into `KEYS`, and the log's name for that field.
    pub(super) fields: Vec<(usize, String)>,
    /// `None` for the usual marks.
    pub(super) nobody: Option<Vec<String>>,
    pub(super) dates: Option<DateOrder>,
}

impl Dialect {
    /// Which of `KEYS` the log means by `name`. A key that it calls something else loses its own name.
    pub(super) fn key(&self, name: &str) -> Option<usize> {
        let renamed = self.fields.iter().find(|(_, own)| same_name(own, name)).map(|&(key, _)| key);
        renamed.or_else(|| find_name(name, KEYS).filter(|key| self.fields.iter().all(|(other, _)| other != key)))
    }

    /// Whether the engine's own logs mean the same in it.
    pub(super) fn is_ours(&self) -> bool {
        self.fields.is_empty() && self.nobody.is_none()
    }

    /// Whether a field is inside another, as `actor.name` is.
    pub(super) fn is_nested(&self) -> bool {
        self.fields.iter().any(|(_, name)| name.contains('.'))
    }
}

/// How to give a log the `field` that it lacks, where it has other fields that were `ignored`.
pub(crate) fn advice(field: &str, ignored: &[String]) -> String {
    let others = OTHER_NAMES.iter().filter(|(key, _)| KEYS[*key as usize] == field).flat_map(|(_, names)| *names);
    let likely = ignored.iter().find(|name| find_name(name, others.clone()).is_some());
    let example = likely.or_else(|| suggest(field, ignored)).map_or("ITS NAME", String::as_str);
    let fields = serde_json::json!({ "fields": { field: example } });
    let names: Vec<_> = ignored.iter().take(12).map(|name| format!("`{name:.40}`")).collect();
    let listed = if names.is_empty() { String::new() } else { format!(" (it ignores {})", names.join(", ")) };
    format!("if the log calls it something else{listed}, pass --vocabulary with {fields}")
}

/// Warnings of `ignored` fields that seem to be meant to be read.
pub(super) fn slips(ignored: &[String], has_subjects: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    for (key, others) in &OTHER_NAMES[2..] {
        let field = KEYS[*key as usize];
        if matches!(key, Key::Subject) && !has_subjects {
            warnings.push(format!("no event has a `subject`; {}", advice(field, ignored)));
        } else if let Some(name) = ignored.iter().find(|name| find_name(name, *others).is_some()) {
            let fields = serde_json::json!({ "fields": { field: name } });
            warnings
                .push(format!("the field `{name}` is ignored; if it is the {field}, pass --vocabulary with {fields}"));
        }
    }
    // `data` is no slip for `date`, and a field with a key's very name was set aside by the vocabulary.
    let known = || KEYS.iter().filter(|&&key| key != "date");
    let misspelt = ignored.iter().filter(|name| find_name(name, KEYS).is_none());
    warnings.extend(misspelt.filter_map(|name| {
        Some(format!("the field `{name}` is ignored; did you mean `{}`?", suggest(name, known())?))
    }));
    warnings
}
