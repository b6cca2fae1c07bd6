//! A pool as JSON: a list of quests, or that list with rules.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::links::MAX_QUESTS;
use super::{Pool, Rules};
use crate::director::{Choice, Quest, Regiments};
use crate::error::{Faults, Result};
use crate::input::{Document, find_name, same_name, suggest};

pub(in crate::director) const QUEST_FIELDS: [&str; 7] =
    ["id", "regiments", "giver", "prerequisites", "exclusions", "pinned", "choices"];
const CHOICE_FIELDS: [&str; 4] = ["id", "text", "outcome", "regiments"];
/// Likely wrong names for a field, with the right one, that are too unlike it for `suggest` to catch as typos.
const SYNONYMS: [(&str, &str); 5] = [
    ("requires", "prerequisites"),
    ("prereqs", "prerequisites"),
    ("after", "prerequisites"),
    ("excludes", "exclusions"),
    ("pin", "pinned"),
];

/// A game's quests and the rules for offering them. A bare list of quests is a pool too.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Pool")]
pub(crate) struct PoolFile<Q = Quest> {
    /// A quest may have any further fields of your own.
    quests: Vec<Q>,
    /// What every offer must respect.
    #[serde(default)]
    rules: Option<Rules>,
}

pub(super) fn read(document: &Document) -> Result<Pool> {
    if let Value::Array(quests) = &document.value {
        let mut faults = Faults::default();
        let mut pool = read_quests(quests, "", Rules::default(), &mut faults);
        pool.rules.varied = pool.quests.iter().all(Quest::is_of_a_run);
        return document.report(faults).map(|()| pool);
    }
    document.read_checked(|file: PoolFile<Value>, faults| {
        Some(read_quests(&file.quests, "quests", file.rules.unwrap_or_default(), faults))
    })
}

/// The field among `fields` that the author's own `key` probably stands for, unless that field is `given` as well.
/// A rule that was misspelt would otherwise be ignored in silence.
pub(super) fn slip_for(key: &str, fields: &[&'static str], given: impl Fn(&str) -> bool) -> Option<&'static str> {
    let synonym = SYNONYMS.iter().find(|(word, _)| same_name(key, word)).map_or(key, |(_, field)| field);
    suggest(synonym, fields.iter().copied()).filter(|field| !given(field))
}

fn read_quests(written: &[Value], field: &str, rules: Rules, faults: &mut Faults) -> Pool {
    let read = |(place, quest)| faults.within(&format!("{field}[{place}]"), |faults| read_quest(quest, place, faults));
    let quests = written.iter().enumerate().take(MAX_QUESTS + 1).map(read).collect();
    Pool::assemble(quests, field, rules, faults)
}

pub(super) fn read_quest(written: &Value, place: usize, faults: &mut Faults) -> Quest {
    let (mut ours, details) = part(written, &QUEST_FIELDS, faults);
    let choices = ours.as_object_mut().and_then(|fields| fields.remove("choices")).unwrap_or_default();
    let choices: Vec<Value> =
        faults.within("choices", |faults| Document::read_part(&choices, faults)).unwrap_or_default();
    let choices = choices.iter().enumerate().map(|(place, written)| {
        faults.within(&format!("choices[{place}]"), |faults| {
            let (ours, details) = part(written, &CHOICE_FIELDS, faults);
            let stand_in = || Choice::new(stand_in_id(&ours, place), Regiments::default());
            Choice { details: details.into(), ..Document::read_part(&ours, faults).unwrap_or_else(stand_in) }
        })
    });
    let choices = choices.collect();
    let stand_in = || Quest::new(stand_in_id(&ours, place), Regiments::default());
    Quest { choices, details: details.into(), ..Document::read_part(&ours, faults).unwrap_or_else(stand_in) }
}

/// An id for a quest or choice that could not be read, so that references to it are not reported as faults too.
fn stand_in_id(written: &Value, place: usize) -> String {
    match &written["id"] {
        Value::String(id) => id.clone(),
        Value::Number(id) => id.to_string(),
        _ => format!("[{place}]"),
    }
}

/// Splits an object into the director's `fields` and the author's own, and reports likely misspellings.
fn part(written: &Value, fields: &[&'static str], faults: &mut Faults) -> (Value, Map<String, Value>) {
    let (mut ours, mut details) = (Map::new(), Map::new());
    let Value::Object(written) = written else { return (written.clone(), details) };
    for (key, value) in written {
        let field = find_name(key, fields).map(|index| fields[index]).or_else(|| {
            let meant = slip_for(key, fields, |field| find_name(field, written.keys()).is_some())?;
            faults.add(key, format!("unknown key `{key}`; did you mean `{meant}`? If it is your own, rename it"));
            Some(meant)
        });
        match field {
            None => drop(details.insert(key.clone(), value.clone())),
            Some(_) if value.is_null() => {}
            Some(field) => {
                if ours.insert(field.to_owned(), value.clone()).is_some() {
                    faults.add(key, "given twice; keep one");
                }
            }
        }
    }
    (Value::Object(ours), details)
}
