//! What can be named: a project's own files, and the built-ins.

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::Fault;
use crate::input::{Collection, Document, Project, same_name};

/// A setting, archetype, theme or plan.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Listed {
    pub name: String,
    pub about: String,
    /// The user's own file; absent for a built-in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// Everything in `collection`, in order of name. A file that cannot be read is still listed, and adds to `warnings`.
pub(crate) fn list(project: &Project, collection: Collection, warnings: &mut Vec<Fault>) -> Vec<Listed> {
    let own = collection.in_project(project);
    let item = |name: String| {
        let document = collection.find(&name, project).transpose()?.and_then(Document::parse_as_written);
        let document = document.map_err(|error| warnings.extend(error.into_faults()));
        let about = document.ok().and_then(|document| {
            let (_, about) = document.value.as_object()?.iter().find(|(key, _)| same_name(key, "about"))?;
            Some(about.as_str()?.split_whitespace().collect::<Vec<_>>().join(" "))
        });
        let path = own.iter().find(|(own, _)| same_name(own, &name)).map(|(_, path)| path.display().to_string());
        Some(Listed { name, about: about.unwrap_or_default(), path })
    };
    collection.names(project).into_iter().filter_map(item).collect()
}
