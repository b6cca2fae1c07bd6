//! A project to start from.

use super::FileKind;
use crate::output::File;

const STARTER: [(&str, &str); 3] = [
    ("settings/my-town.json", include_str!("setting.json")),
    ("archetypes/late-avenger.json", include_str!("archetype.json")),
    ("themes/my-town.json", include_str!("theme.json")),
];

/// A commented setting, archetype and theme, the setting first, and the schemas that they name.
pub(crate) fn starter_files() -> Vec<File> {
    let kinds = [FileKind::Setting, FileKind::Archetype, FileKind::Theme, FileKind::Edits];
    let schemas = kinds.map(|kind| File::json(format!("schemas/{}.json", kind.name()), &kind.schema()));
    STARTER.into_iter().map(|(name, text)| File::new(name, text)).chain(schemas).collect()
}
