//! Writes files so that no crash leaves one that looks whole and is not.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::{Error, Result};

/// The `version` of every JSON file that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

const LOCK_FILE: &str = ".bygones-lock";
const PARTIAL_PREFIX: &str = ".partial-";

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

/// An output folder that this process alone is writing to, until it is dropped.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes `path`, whatever it holds. Claim a folder before the work, so that a bad path costs nothing.
    pub fn open(path: &Path) -> Result<Self> {
        let unusable =
            |cause| Error::input(format!("cannot write to {}: {cause}; choose another --out", path.display()));
        fs::create_dir_all(path).map_err(unusable)?;
        let lock = File::options().create(true).append(true).open(path.join(LOCK_FILE)).map_err(unusable)?;
        // A file system that cannot lock is still usable, just unguarded.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let message = "is being written by another bygones; wait for it, or choose another --out";
            return Err(Error::input(format!("{} {message}", path.display())));
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// Takes `out`, which must be empty unless `force`; or without one, a new folder `runs/NAME`, `runs/NAME-2`, ...
    pub fn claim(out: Option<&Path>, name: &str, force: bool) -> Result<Self> {
        let Some(path) = out else { return Self::fresh(&file_stem(name)) };
        let refuse_if_used = || {
            if force || !holds_files(path) {
                return Ok(());
            }
            let fix = "choose another --out, or pass --force to replace them";
            Err(Error::input(format!("{} already holds files; {fix}", path.display())))
        };
        // Before, so that a refused folder is left untouched; after, in case another process just finished.
        refuse_if_used()?;
        let folder = Self::open(path)?;
        refuse_if_used()?;
        Ok(folder)
    }

    fn fresh(stem: &str) -> Result<Self> {
        let runs = Path::new("runs");
        let unusable =
            |cause| Error::input(format!("cannot make a folder under runs/: {cause}; choose one with --out"));
        fs::create_dir_all(runs).map_err(unusable)?;
        let mut path = runs.join(stem);
        for number in 2_u64.. {
            match fs::create_dir(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                    path = runs.join(format!("{stem}-{number}"))
                }
                Err(cause) => return Err(unusable(cause)),
                Ok(()) => break,
            }
        }
        Self::open(&path)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }
}

fn holds_files(path: &Path) -> bool {
    fs::read_dir(path).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name();
        name != LOCK_FILE && !name.to_string_lossy().starts_with(PARTIAL_PREFIX)
    })
}
