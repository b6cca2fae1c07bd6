//! A project to start from.

use serde_json::{Value, json};

use super::FileKind;
use crate::error::{Error, Result};
use crate::input::{Collection, Document, unknown};
use crate::output::File;

const STARTER: [(&str, &str); 4] = [
    ("settings/my-town.json", include_str!("setting.json")),
    ("archetypes/late-avenger.json", include_str!("archetype.json")),
    ("themes/my-town.json", include_str!("theme.json")),
    ("rulebooks/my-town.json", include_str!("rulebook.json")),
];

/// A project's files, its setting first, and the schemas that they name. They are commented examples, or else copies
/// of what the built-in setting `from` is made of.
pub(crate) fn starter_files(from: Option<&str>) -> Result<Vec<File>> {
    let mut files = match from {
        Some(name) => copy_of(name)?,
        None => STARTER.map(|(name, text)| File::new(name, text)).into(),
    };
    let kinds = [FileKind::Setting, FileKind::Archetype, FileKind::Theme, FileKind::Rulebook, FileKind::Edits];
    files.extend(kinds.map(|kind| File::json(format!("schemas/{}.json", kind.name()), &kind.schema())));
    Ok(files)
}

/// A rulebook is copied whole, to be read and changed. A theme is far longer, so it is extended.
fn copy_of(name: &str) -> Result<Vec<File>> {
    let names = || Collection::Settings.built_in().into_iter().map(|(name, _)| name);
    let source = Collection::Settings.find_built_in(name);
    let built_in =
        Document::parse(source.ok_or_else(|| Error::input(unknown("built-in setting", name, names())))?)?.value;
    let own = |name: &Value| format!("my-{}", name.as_str().unwrap_or_default());
    let name = own(&built_in["name"]);
    let theme = json!({
        "$schema": "../schemas/theme.json", "version": 2, "name": name, "extends": [built_in["theme"]], "names": {}, "phrases": {}
    });
    let mut setting = json!({ "$schema": "../schemas/setting.json" });
    built_in.as_object().into_iter().flatten().for_each(|(key, value)| setting[key] = value.clone());
    (setting["name"], setting["theme"]) = (json!(name), json!(name));
    let mut rulebooks = Vec::new();
    for listed in setting.pointer_mut("/world/rulebooks").and_then(Value::as_array_mut).into_iter().flatten() {
        let Some((_, text)) = Collection::Rulebooks.built_in().into_iter().find(|(name, _)| listed == name) else {
            continue;
        };
        let heading = format!("\"$schema\": \"../schemas/rulebook.json\",\n  \"name\": \"{}\"", own(listed));
        rulebooks.push(File::new(
            format!("rulebooks/{}.json", own(listed)),
            text.replacen(&format!("\"name\": {listed}"), &heading, 1),
        ));
        *listed = own(listed).into();
    }
    let files =
        [File::json(format!("settings/{name}.json"), &setting), File::json(format!("themes/{name}.json"), &theme)];
    Ok(files.into_iter().chain(rulebooks).collect())
}
