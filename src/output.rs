//! What the engine hands back in place of writing to a disk: files, as names and bytes, and the helpers
//! that keep users' text harmless in a file's name or a spreadsheet's cell.

use std::io::{self, BufRead, BufWriter, Write};

use serde::Serialize;
use sha2::{Digest, Sha256};

/// The `version` of every kind of file that is still in its first format. Never raise it: a kind that changes gets
/// its own version and migrations, as in `theme/migrate.rs`.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// A file that has not been written anywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// Its path inside a run's or a report's folder, with `/` between the parts.
    pub name: String,
    /// Its contents, which are UTF-8 text in every format so far.
    pub bytes: Vec<u8>,
}

impl File {
    pub(crate) fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    pub(crate) fn json(name: impl Into<String>, value: &impl Serialize) -> Self {
        Self::new(name, json_text(value))
    }

    /// A file of whatever `fill` writes.
    pub(crate) fn written(name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> crate::Result<Self> {
        let mut bytes = Vec::new();
        fill(&mut bytes).map_err(|cause| crate::Error::failed(format!("cannot make {name}: {cause}")))?;
        Ok(Self::new(name, bytes))
    }
}

/// `value` as an indented JSON file.
pub(crate) fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("the engine's own types have text or numbers for keys") + "\n"
}

/// Writes what `json_text` gives, without holding it whole.
pub(crate) fn write_json(file: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // The many small writes of JSON are quicker to a buffer of a known type.
    let mut buffer = BufWriter::new(file);
    serde_json::to_writer_pretty(&mut buffer, value)?;
    buffer.write_all(b"\n").and_then(|()| buffer.flush())
}

/// Text for a CSV cell that a spreadsheet will not run as a formula.
pub(crate) fn spreadsheet_text(text: &str) -> String {
    let formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if formula { format!("'{text}") } else { text.to_owned() }
}

/// A cell without the guard of `spreadsheet_text`, which spreadsheets keep as a letter.
pub(crate) fn from_spreadsheet(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| spreadsheet_text(text) == cell).unwrap_or(cell)
}

/// Twelve digits that tell one text from another, whatever its line endings.
pub(crate) fn fingerprint(text: &[u8]) -> String {
    fingerprint_of(text).unwrap_or_default()
}

/// The same for a text that is read a part at a time.
pub(crate) fn fingerprint_of(mut text: impl BufRead) -> io::Result<String> {
    let mut hash = Sha256::new();
    while let part @ [_, ..] = text.fill_buf()? {
        let end = memchr::memchr(b'\r', part);
        hash.update(&part[..end.unwrap_or(part.len())]);
        let read = end.map_or(part.len(), |end| end + 1);
        text.consume(read);
    }
    Ok(hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect())
}

/// `name` as one harmless part of a path.
pub(crate) fn file_stem(name: &str) -> String {
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(48).collect();
    if stem.is_empty() { "run".to_owned() } else { stem }
}
