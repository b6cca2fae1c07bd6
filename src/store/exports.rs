//! Keeps a copy of any export that somebody has changed, before a telling replaces it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufReader};
use std::path::Path;

use super::file;
use crate::error::{Fault, Result};
use crate::output::fingerprint_of;

/// The fingerprint of each export as it was written.
const RECORD_FILE: &str = ".bygones-exports";

/// Adds to `draft` the record of its exports, and a copy of each changed one in `folder`. Returns a warning for each copy.
pub(super) fn keep_changed(folder: &Path, draft: &Path, names: &[&str]) -> Result<Vec<Fault>> {
    let record: BTreeMap<String, String> =
        fs::read(folder.join(RECORD_FILE)).ok().and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
    let (mut new_record, mut warnings) = (BTreeMap::new(), Vec::new());
    for &name in names {
        let (path, new) = (folder.join(name), fingerprint(&draft.join(name)).unwrap_or_default());
        // Earlier releases kept no record. Nobody works by hand in a page or in JSON, so those need no copy.
        let may_be_changed = record.contains_key(name) || !name.ends_with(".html") && !name.ends_with(".json");
        if may_be_changed
            && fingerprint(&path).is_ok_and(|old| old != new && record.get(name) != Some(&old))
            && let Ok(present) = fs::read(&path)
        {
            let kept = file::free_name_beside(&path);
            file::write(&draft.join(kept.file_name().unwrap_or_default()), present)?;
            let fix = match name {
                crate::export::SENTENCES_FILE => "`bygones tell --import` takes its texts back",
                _ => "changes that should last go in edits.json",
            };
            let state = if record.contains_key(name) { "was changed" } else { "may have been changed" };
            let message = format!("{state} since it was exported, so it is kept as {}; {fix}", kept.display());
            warnings.push(Fault::in_file(path.display(), message));
        }
        new_record.insert(name, new);
    }
    file::write_json(&draft.join(RECORD_FILE), &new_record).map(|()| warnings)
}

fn fingerprint(path: &Path) -> io::Result<String> {
    fingerprint_of(BufReader::with_capacity(1 << 16, fs::File::open(path)?))
}
