//! The texts that a model has finished, a JSON line each, so that no rerun pays for them again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::output::FORMAT_VERSION;
use crate::store;

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    /// A hash of the request, which is not itself stored.
    key: String,
    seed: u64,
    text: String,
}

/// A cache on disk of a model's accepted texts, keyed by a hash of the request.
pub(crate) struct TextCache {
    path: PathBuf,
    file: File,
    texts: BTreeMap<String, Vec<String>>,
    /// The file ends in a line that a crash cut short.
    torn: bool,
}

impl TextCache {
    /// What the file is called in a run's folder.
    pub const FILE: &str = "model-text.jsonl";

    /// With a `seed`, only texts written under it are reused; without, any are.
    pub fn open(path: &Path, seed: Option<u64>) -> Result<Self> {
        let open = || {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            File::options().create(true).append(true).open(path)
        };
        let unusable =
            |cause: io::Error| Error::input(format!("cannot keep the model's texts in {}: {cause}", path.display()));
        let file = open().map_err(unusable)?;
        let bytes = store::current_folder().bytes(path)?;
        let start = format!("{{\"version\":{FORMAT_VERSION},\"key\":");
        if !bytes.iter().zip(start.as_bytes()).all(|(found, wanted)| found == wanted) {
            return Err(Error::in_file(
                path.display(),
                "not a file of kept texts that this version can read; name a new file",
            ));
        }
        let mut texts = BTreeMap::<_, Vec<_>>::new();
        for line in bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok()) {
            if line.version == FORMAT_VERSION && seed.is_none_or(|seed| seed == line.seed) {
                texts.entry(line.key).or_default().push(line.text);
            }
        }
        Ok(Self { path: path.to_owned(), file, texts, torn: bytes.last().is_some_and(|&last| last != b'\n') })
    }

    /// The texts kept under `key`, the newest first.
    pub(super) fn texts(&self, key: u64) -> impl Iterator<Item = &str> {
        self.texts.get(&format!("{key:016x}")).into_iter().flatten().rev().map(String::as_str)
    }

    pub(super) fn add(&mut self, key: u64, seed: u64, text: String) -> Result<()> {
        let line = Line { version: FORMAT_VERSION, key: format!("{key:016x}"), seed, text };
        let json = serde_json::to_string(&line).map_err(Error::failed)?;
        // One write a line, so that two processes never interleave theirs.
        let whole = format!("{}{json}\n", if std::mem::take(&mut self.torn) { "\n" } else { "" });
        let written = self.file.write_all(whole.as_bytes()).and_then(|()| self.file.sync_data());
        self.texts.entry(line.key).or_default().push(line.text);
        written.map_err(|cause| Error::writing(&self.path, cause))
    }
}
