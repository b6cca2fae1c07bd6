//! The requests about the session's files.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Call, Done, Operation};
use crate::error::Result;
use crate::input::Collection;
use crate::project_files::{Checked, FileKind, Listed, check, list};

/// Gives the session files, in memory. They hide any at the same paths, and are never written.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AddFiles {
    /// The text of each, by its path, such as `themes/mine.json`.
    files: IndexMap<PathBuf, String>,
}

impl Operation for AddFiles {
    type Reply = Done;

    fn perform(self, call: &mut Call<'_>) -> Result<Done> {
        call.session.project = call.session.project.with_files(self.files);
        Ok(Done {})
    }
}

/// Finds faults. It succeeds even if there are some.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Check {
    /// Projects' folders, runs' folders, files, or the names of settings.
    paths: Vec<PathBuf>,
    /// What kind of file they are, if their contents do not show it.
    r#as: Option<FileKind>,
}

impl Operation for Check {
    type Reply = Checked;

    fn perform(self, call: &mut Call<'_>) -> Result<Checked> {
        Ok(check(&call.session.project, &self.paths, self.r#as))
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ListReply {
    settings: Vec<Listed>,
    archetypes: Vec<Listed>,
    themes: Vec<Listed>,
}

/// Asks what can be named.
#[derive(Deserialize, JsonSchema)]
pub(super) struct List {}

impl Operation for List {
    type Reply = ListReply;

    fn perform(self, call: &mut Call<'_>) -> Result<ListReply> {
        let collections = [Collection::Settings, Collection::Archetypes, Collection::Themes];
        let [settings, archetypes, themes] =
            collections.map(|each| list(&call.session.project, each, &mut call.warnings));
        Ok(ListReply { settings, archetypes, themes })
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SchemaReply {
    schema: Value,
}

/// Asks for a JSON Schema.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ShowSchema {
    /// Without one, the schema of these requests.
    kind: Option<FileKind>,
}

impl Operation for ShowSchema {
    type Reply = SchemaReply;

    fn perform(self, _: &mut Call<'_>) -> Result<SchemaReply> {
        Ok(SchemaReply { schema: self.kind.map_or_else(super::schema, FileKind::schema) })
    }
}
