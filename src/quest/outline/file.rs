//! Reads a file of quests, as published or as the paper's appendix B describes them, and gives it back changed.

use std::path::Path;

use serde_json::{Map, Value};

use super::{Outline, given};
use crate::error::{Faults, Result};
use crate::input::{Document, Project, find_name, same_name, suggest, unknown};
use crate::output::FORMAT_VERSION;

const MAX_QUESTS: usize = 100_000;
const MAX_LIST: usize = 100;
const MAX_NAME: usize = 200;
const MAX_TEXT: usize = 20_000;

const TEXTS: [&str; 6] = ["name", "objective", "first_tasks", "tools", "description", "game"];
const ENTRIES: [&str; 8] =
    ["first_task_locations", "quest_giver", "reward", "characters", "enemies", "items", "groups", "locations"];
const ENTRY_FIELDS: [&str; 4] = ["name", "description", "location", "amount"];

/// The quests of one file.
#[derive(Clone, Debug)]
pub(crate) struct QuestFile {
    pub outlines: Vec<Outline>,
    /// Each quest as it was written, so that whatever a command does not change stays exactly as it was.
    pub written: Vec<Map<String, Value>>,
    /// The other fields of a file of the form `{ "quests": [...] }`.
    wrapper: Option<Map<String, Value>>,
}

impl QuestFile {
    /// Opens a file, or a run folder's `quests.json`.
    pub fn open(project: &Project, path: &Path) -> Result<Self> {
        Self::read(&project.document(project.file_or_inside(path, "quests.json"))?)
    }

    /// Reads a list of quests, `{ "quests": [...] }`, or a single quest.
    pub fn read(document: &Document) -> Result<Self> {
        let mut faults = Faults::default();
        let mut file = Self { outlines: Vec::new(), written: Vec::new(), wrapper: None };
        let wrapped = document.value.as_object().and_then(|all| all.iter().find(|(key, _)| same_name(key, "quests")));
        match (wrapped, &document.value) {
            (Some((key, list)), Value::Object(all)) => {
                file.wrapper = Some(all.clone().into_iter().filter(|(other, _)| other != key).collect());
                faults.within(key, |faults| file.add_all(list, faults));
            }
            (_, list) => file.add_all(list, &mut faults),
        }
        document.report(faults).map(|()| file)
    }

    fn add_all(&mut self, list: &Value, faults: &mut Faults) {
        match list {
            Value::Array(list) if list.len() > MAX_QUESTS => {
                faults.add("", format!("more than the limit of {MAX_QUESTS} quests; split the file"));
            }
            Value::Array(list) => {
                for (index, quest) in list.iter().enumerate() {
                    faults.within(&format!("[{index}]"), |faults| self.add(quest, faults));
                }
            }
            quest => self.add(quest, faults),
        }
    }

    fn add(&mut self, quest: &Value, faults: &mut Faults) {
        let Value::Object(written) = quest else {
            return faults.add("", "expected a quest: an object in { } with an `objective`");
        };
        self.outlines.extend(read_outline(written, faults));
        self.written.push(written.clone());
    }

    /// A file like this one that holds `quests`.
    pub fn holding(&self, quests: Vec<Map<String, Value>>) -> Value {
        let list = quests.into_iter().map(Value::Object).collect();
        let Some(wrapper) = &self.wrapper else { return list };
        let first = [("version".to_owned(), FORMAT_VERSION.into()), ("quests".to_owned(), list)];
        Value::Object(first.into_iter().chain(wrapper.clone()).collect())
    }
}

fn read_outline(written: &Map<String, Value>, faults: &mut Faults) -> Option<Outline> {
    let (mut known, extra) = sort_fields(written, &[&TEXTS[..], &ENTRIES].concat(), faults);
    for (key, value) in &mut known {
        faults.within(key, |faults| {
            if ENTRIES.contains(&key.as_str()) {
                tidy_entries(value, faults);
            }
            check_size(value, faults);
        });
    }
    let outline: Outline = Document::read_part(&Value::Object(known), faults)?;
    if given(&outline.objective).is_none() {
        faults.add("objective", "is empty; say what the player must do, such as \"find the ferryman\"");
    }
    Some(Outline { extra, ..outline })
}

/// Parts the fields that are `known` from the writer's own. One that looks like a slip for a missing field is a fault.
fn sort_fields(
    fields: &Map<String, Value>,
    known: &[&str],
    faults: &mut Faults,
) -> (Map<String, Value>, Map<String, Value>) {
    // Too many honest keys, such as `fame`, are a letter away from `game`.
    let missing = || known.iter().filter(|&&name| name != "game" && find_name(name, fields.keys()).is_none());
    let (mut ours, mut extra) = (Map::new(), Map::new());
    for (key, value) in fields {
        let meant = find_name(key, known).map(|index| &known[index]).or_else(|| {
            let plain = [("facts", "tools"), ("tasks", "first_tasks"), ("giver", "quest_giver")];
            let published = plain.iter().find(|(plain, _)| same_name(key, plain)).map_or(key.as_str(), |pair| pair.1);
            // A `giver` may be an id beside the `quest_giver`; it is a slip only when that is missing.
            let meant = suggest(published, missing())?;
            let message = if published == key {
                unknown("key", key, [meant])
            } else {
                format!("unknown key `{key}`; a quest calls this `{meant}`")
            };
            faults.add(key, message);
            Some(meant)
        });
        match meant {
            None => drop(extra.insert(key.clone(), value.clone())),
            Some(_) if value.is_null() => {}
            Some(&name) => {
                if ours.insert(name.to_owned(), value.clone()).is_some() {
                    faults.add(key, "given twice; keep one");
                }
            }
        }
    }
    (ours, extra)
}

/// Brings an entry, or a list of them, to the published shape.
fn tidy_entries(value: &mut Value, faults: &mut Faults) {
    match value {
        Value::Array(entries) => {
            for (index, entry) in entries.iter_mut().enumerate() {
                faults.within(&format!("[{index}]"), |faults| tidy_entries(entry, faults));
            }
        }
        Value::String(text) => {
            let is_name = text.trim_start().starts_with(|first: char| first.is_alphabetic() && !first.is_lowercase());
            let key = if is_name && !text.contains(',') && text.len() <= MAX_NAME { "name" } else { "description" };
            *value = serde_json::json!({ key: text });
        }
        Value::Object(fields) => {
            *fields = sort_fields(fields, &ENTRY_FIELDS, faults).0;
            if fields.get("name").and_then(Value::as_str).is_some_and(|name| name.chars().count() > MAX_NAME) {
                faults
                    .add("name", format!("longer than the limit of {MAX_NAME} characters; move some to `description`"));
            }
            if let Some(Value::String(amount)) = fields.get_mut("amount") {
                let grouped = amount.trim().split(',').skip(1).all(|group| group.len() == 3);
                if given(amount).is_none() {
                    fields.remove("amount");
                } else if grouped {
                    amount.retain(|letter| letter != ',');
                }
            }
        }
        _ => {}
    }
}

fn check_size(value: &Value, faults: &mut Faults) {
    match value {
        Value::String(text) if text.chars().count() > MAX_TEXT => {
            faults.add("", format!("longer than the limit of {MAX_TEXT} characters; shorten it"));
        }
        Value::Array(list) if list.len() > MAX_LIST => {
            faults.add("", format!("more than the limit of {MAX_LIST} entries; split the quest"));
        }
        Value::Array(list) => list.iter().for_each(|item| check_size(item, faults)),
        Value::Object(fields) => fields.values().for_each(|item| check_size(item, faults)),
        _ => {}
    }
}
