//! `edits.json`, which belongs to the writer: it is made once, and from then on only read.

use std::path::Path;

use crate::error::Result;
use crate::input::Document;
use crate::output;
use crate::story::Edits;

pub(crate) const EDITS_FILE: &str = "edits.json";

/// The edits in `folder`; none if it has no such file.
pub(crate) fn read_edits(folder: &Path) -> Result<Edits> {
    let path = folder.join(EDITS_FILE);
    if path.exists() { read_edits_file(&path) } else { Ok(Edits::default()) }
}

pub(crate) fn read_edits_file(path: &Path) -> Result<Edits> {
    Document::open(path)?.read_checked(|edits: Edits, faults| {
        edits.check(faults);
        Some(edits)
    })
}

/// Writes an empty file of edits for this history, unless the writer has put anything in the one that is there.
pub(super) fn start_edits(folder: &Path, existing: &Edits, history: &str) -> Result<()> {
    let path = folder.join(EDITS_FILE);
    let untouched = existing
        .history
        .as_deref()
        .filter(|old| *old != history)
        .is_some_and(|old| std::fs::read(&path).is_ok_and(|bytes| bytes == blank(old).as_bytes()));
    if path.exists() && !untouched { Ok(()) } else { output::write(&path, blank(history)) }
}

fn blank(history: &str) -> String {
    format!(
        "{{\n  \"version\": 1,\n  \"history\": \"{history}\",\n  \"characters\": {{}},\n  \"houses\": {{}},\n  \"sentences\": {{}}\n}}\n"
    )
}
