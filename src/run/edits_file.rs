//! `edits.json`, which belongs to the writer.

use serde_json::json;

use crate::error::Result;
use crate::input::Project;
use crate::output::{FORMAT_VERSION, File};
use crate::story::Edits;

pub(crate) const EDITS_FILE: &str = "edits.json";

/// The edits in a run's `folder`; none if it has no such file.
pub(crate) fn read_edits(folder: &Project) -> Result<Edits> {
    if folder.has_file(EDITS_FILE) { Edits::read(&folder.document(EDITS_FILE)?) } else { Ok(Edits::default()) }
}

/// The file for `edits`: as the writer typed it if they did, and otherwise tied to this `history`.
pub(crate) fn edits_file(edits: &Edits, history: &str) -> File {
    let is_untouched =
        |text: &str| edits.history.as_ref().is_some_and(|own| text.as_bytes() == written(&Edits::default(), own).bytes);
    match &edits.source {
        Some(source) if is_untouched(&source.text) => written(&Edits::default(), history),
        Some(source) => File::new(EDITS_FILE, source.text.as_str()),
        None => written(edits, history),
    }
}

fn written(edits: &Edits, history: &str) -> File {
    let mut file = json!({ "version": FORMAT_VERSION, "history": history });
    json!(edits).as_object().into_iter().flatten().for_each(|(key, value)| file[key] = value.clone());
    File::json(EDITS_FILE, &file)
}
