//! Brings a theme of an earlier format up to date as it is read.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::calls::base_name;
use super::{Compiler, ThemeFile};
use crate::error::Faults;
use crate::input::{Document, Migration, same_name};

pub(crate) const MIGRATIONS: &[Migration] = &[declare_what_names_implied];
/// The `version` of the themes that this release writes.
pub(crate) const VERSION: usize = MIGRATIONS.len() + 1;

/// In format 1, a phrase named `when…` told the time, a beat's event named `old…` was background, and items were
/// always heirlooms. Format 2 has a key for each.
fn declare_what_names_implied(theme: &mut Map<String, Value>) {
    // Faults are reported when the migrated theme is read.
    let file = Document::read_part(&Value::Object(theme.clone()), &mut Faults::default());
    let Some(file): Option<ThemeFile> = file else { return };
    if file.extends.is_empty() && file.item_kind.is_none() {
        set(theme, "item_kind", "heirloom".into());
    }
    let implied = file.phrases.keys().map(|name| base_name(name)).filter(|name| name.starts_with("when"));
    let time_phrases: IndexSet<_> = file.time_phrases.iter().map(String::as_str).chain(implied).collect();
    set(theme, "time_phrases", time_phrases.into_iter().collect());

    let beats = theme.iter_mut().find(|(key, _)| same_name(key, "beats")).and_then(|(_, beats)| beats.as_object_mut());
    for (name, beat) in beats.into_iter().flatten() {
        let (Some(Some(written)), Some(beat)) = (file.beats.get(name.trim()), beat.as_object_mut()) else { continue };
        let implied = Compiler::role_names(&written.clauses).into_iter().filter(|role| role.starts_with("old"));
        set(beat, "background", written.background.iter().cloned().chain(implied).collect());
    }
}

/// Sets `key`, however the file spells it.
fn set(fields: &mut Map<String, Value>, key: &str, value: Value) {
    fields.retain(|own, _| !same_name(own, key));
    fields.insert(key.to_owned(), value);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(version: u32) -> ThemeFile {
        let beat =
            json!({ "Match": ["foe cheat self as=old-wrong", "self wound foe as=deed"], "says": "{deed@whenever}." });
        let theme = json!({ "version": version, "Phrases": { "whenever.wound": "once" }, "Beats": { "sore": beat } });
        Document::from_value("theme", theme).upgrade(MIGRATIONS).unwrap().read().unwrap()
    }

    #[test]
    fn names_have_a_meaning_in_format_1_alone() {
        let meanings = |file: ThemeFile| {
            json!([file.time_phrases, file.beats["sore"].as_ref().unwrap().background, file.item_kind])
        };
        assert_eq!(meanings(read(1)), json!([["whenever"], ["old-wrong"], "heirloom"]));
        assert_eq!(meanings(read(2)), json!([[], [], null]));
    }
}
