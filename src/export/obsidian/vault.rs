//! The vault's files, which bygones shares with the writer.
//!
//! Each exported note carries a seal, a hash of the rest of it. Only a note whose seal still holds is ever replaced or
//! removed, so no list of files can fall out of step with the folder, and no word of the writer's is lost.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::{Error, Result};
use crate::export::names::UniqueNames;
use crate::output;

const SEAL_OPENING: &str = "---\nbygones: \"";
/// Leaves room for a number and an extension within any file system's limit.
const LONGEST_NAME_BYTES: usize = 120;

#[derive(Clone, Copy)]
pub(super) enum Shelf {
    Top,
    Characters,
    Threads,
    Quests,
}

impl Shelf {
    fn folder(self) -> &'static str {
        match self {
            Self::Top => "",
            Self::Characters => "Characters",
            Self::Threads => "Threads",
            Self::Quests => "Quests",
        }
    }
}

pub(super) struct Note {
    /// Unique in the vault, so a link needs nothing else.
    pub name: String,
    path: PathBuf,
}

pub(super) struct Vault {
    root: PathBuf,
    names: UniqueNames,
    /// The untouched notes of an earlier export that this one has not yet written, each with its seal.
    earlier: BTreeMap<PathBuf, String>,
}

impl Vault {
    pub fn open(root: &Path) -> Result<Self> {
        let mut vault = Self { root: root.to_owned(), names: UniqueNames::default(), earlier: BTreeMap::new() };
        for shelf in [Shelf::Top, Shelf::Characters, Shelf::Threads, Shelf::Quests] {
            let folder = root.join(shelf.folder());
            let entries = match fs::read_dir(&folder) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                entries => entries.map_err(|cause| Error::writing(&folder, cause))?,
            };
            for entry in entries {
                vault.notice(entry.map_err(|cause| Error::writing(&folder, cause))?.path());
            }
        }
        Ok(vault)
    }

    fn notice(&mut self, path: PathBuf) {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
            return;
        }
        if let Some(seal) = unbroken_seal(&path) {
            self.earlier.insert(path, seal);
        } else {
            self.names.reserve(&path.file_stem().unwrap_or_default().to_string_lossy());
        }
    }

    /// A note named after `title`, as nearly as file systems, links and the writer's own notes allow.
    pub fn name(&mut self, shelf: Shelf, title: &str) -> Note {
        let name = self.names.claim(&file_name(title), ' ');
        Note { path: self.root.join(shelf.folder()).join(format!("{name}.md")), name }
    }

    /// `title` and `body` are Markdown.
    pub fn write(&mut self, note: &Note, properties: &Value, title: &str, body: &str) -> Result<()> {
        // A JSON value is also a YAML one.
        let given = properties.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let properties: String = given.map(|(key, value)| format!("{key}: {value}\n")).collect();
        let rest = format!("{properties}---\n# {title}\n\n{body}\n");
        let seal = seal(&rest);
        if self.earlier.remove(&note.path).is_some_and(|earlier| earlier == seal) {
            return Ok(());
        }
        // The writer may have changed it since the vault was opened.
        if note.path.exists() && unbroken_seal(&note.path).is_none() {
            return Ok(());
        }
        output::write(&note.path, format!("{SEAL_OPENING}{seal}\"\n{rest}"))
    }

    pub fn remove_stale(self) -> Result<()> {
        // Where letter case does not tell files apart, a stale path may by now be that of a new note.
        let mut stale = self.earlier.iter().filter(|(path, seal)| unbroken_seal(path).as_ref() == Some(seal));
        stale.try_for_each(|(path, _)| fs::remove_file(path).map_err(|cause| Error::writing(path, cause)))
    }
}

fn unbroken_seal(path: &Path) -> Option<String> {
    // Version control may have changed the line endings, which is no edit.
    let text = fs::read_to_string(path).ok()?.replace("\r\n", "\n");
    let (stated, rest) = text.strip_prefix(SEAL_OPENING)?.split_once("\"\n")?;
    (stated == seal(rest)).then(|| stated.to_owned())
}

/// FNV-1a, which is the same in every release.
fn seal(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

fn file_name(title: &str) -> String {
    let breaks = |letter: char| {
        letter.is_whitespace() || letter.is_control() || (letter.is_ascii_punctuation() && !"'-,".contains(letter))
    };
    let mut name = title.split(breaks).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    name.truncate(name.floor_char_boundary(LONGEST_NAME_BYTES));
    let device = match name.to_uppercase().as_bytes() {
        [b'C', b'O', b'M', digit] | [b'L', b'P', b'T', digit] => digit.is_ascii_digit(),
        name => matches!(name, b"CON" | b"PRN" | b"AUX" | b"NUL"),
    };
    // Windows keeps its devices' names for itself.
    if name.is_empty() || device { format!("{name} note").trim().to_owned() } else { name.trim_end().to_owned() }
}
