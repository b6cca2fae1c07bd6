//! Writes files so that no crash leaves one that looks whole and is not.

mod folder;
mod handover;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;

use crate::error::{Error, Result};
pub(crate) use folder::Folder;

/// The `version` of every JSON file that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

const PARTIAL_PREFIX: &str = ".partial-";

/// Why a file of this `version` cannot be opened, if a later release wrote it.
pub(crate) fn too_new(version: u64) -> Option<String> {
    let fix = "from a newer bygones than this one; update bygones to open it";
    (version > FORMAT_VERSION.into()).then(|| format!("this is format {version}, {fix}"))
}

/// Replaces `path` with what `fill` writes, all at once or not at all.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // `File::create_new` keeps the user's usual permissions, which a plain temporary file would not.
        let partial = tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(folder, |path| File::create_new(path))?;
        let mut writer = BufWriter::with_capacity(1 << 16, partial);
        fill(&mut writer)?;
        let partial = writer.into_inner().map_err(io::IntoInnerError::into_error)?;
        partial.as_file().sync_all()?;
        partial.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|cause: io::Error| Error::writing(path, cause))
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |writer| writer.write_all(contents.as_ref()))
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_with(path, |writer| {
        serde_json::to_writer_pretty(&mut *writer, value)?;
        writer.write_all(b"\n")
    })
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

/// Text for a CSV cell that a spreadsheet will not run as a formula.
pub(crate) fn spreadsheet_text(text: &str) -> String {
    let formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if formula { format!("'{text}") } else { text.to_owned() }
}

/// `name` as one harmless part of a path.
pub(crate) fn file_stem(name: &str) -> String {
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(48).collect();
    if stem.is_empty() { "run".to_owned() } else { stem }
}
