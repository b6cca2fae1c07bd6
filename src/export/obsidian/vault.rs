//! The vault's notes: their names, and their seals.
//!
//! The writer keeps notes of their own in the same folder, and may change ours. So each exported note carries a seal,
//! a hash of the rest of it, by which an untouched one can be told from theirs.

use serde_json::Value;

use crate::export::names::UniqueNames;
use crate::output::File;

/// The vault's folder in a run, and then each folder that holds notes.
pub(crate) const FOLDERS: [&str; 5] = ["vault", "vault/Characters", "vault/Groups", "vault/Threads", "vault/Quests"];
const SEAL_OPENING: &str = "---\nbygones: \"";
/// Leaves room for a number and an extension within any file system's limit.
const LONGEST_NAME_BYTES: usize = 120;

/// In the order of `FOLDERS`.
#[derive(Clone, Copy)]
pub(super) enum Section {
    Top,
    Characters,
    Groups,
    Threads,
    Quests,
}

pub(super) struct Note {
    /// Unique in the vault, so a link needs nothing else.
    pub name: String,
    section: Section,
}

#[derive(Default)]
pub(super) struct Vault {
    names: UniqueNames,
    pub files: Vec<File>,
}

impl Vault {
    /// A vault whose notes keep clear of the names that are `taken`.
    pub fn new(taken: &[String]) -> Self {
        let mut vault = Self::default();
        taken.iter().for_each(|name| _ = vault.names.reserve(name));
        vault
    }

    /// A note named after `title`, as nearly as file systems, links and the writer's own notes allow.
    pub fn name(&mut self, section: Section, title: &str) -> Note {
        Note { name: self.names.claim(&file_name(title), ' '), section }
    }

    /// `title` and `body` are Markdown.
    pub fn write(&mut self, note: &Note, properties: &Value, title: &str, body: &str) {
        // A JSON value is also a YAML one.
        let given = properties.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let properties: String = given.map(|(key, value)| format!("{key}: {value}\n")).collect();
        let rest = format!("{properties}---\n# {title}\n\n{body}\n");
        let path = format!("{}/{}.md", FOLDERS[note.section as usize], note.name);
        self.files.push(File::new(path, format!("{SEAL_OPENING}{}\"\n{rest}", seal(&rest))));
    }
}

/// The note's seal, if it has one and nobody has changed the note.
pub(crate) fn unbroken_seal(note: &[u8]) -> Option<String> {
    // Version control may have changed the line endings, which is no edit.
    let text = str::from_utf8(note).ok()?.replace("\r\n", "\n");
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
