//! A director's pools and saves on the disk.

use std::path::Path;

use super::{current_folder, write_json};
use crate::director::{Pool, Save};
use crate::error::{Error, Result};

impl Pool {
    /// Reads a JSON file, a CSV file, a workbook, or the `quests.json` of a run folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&current_folder(), path)
    }
}

impl Save {
    /// Reads a file that [`write`](Self::write) wrote, or the player in a save of `bygones play`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&current_folder(), path.as_ref())
    }

    /// Replaces the file at `path`, all at once or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        write_json(path.as_ref(), self)
    }
}

/// Writes `save` unless something else is at `path`: a slip in a path must not cost the author their pool.
pub(crate) fn write_save(save: &Save, path: &Path) -> Result<()> {
    match path.metadata() {
        Ok(found) if !found.is_file() || found.len() > 0 && Save::open(path).is_err() => {
            Err(Error::input(format!("{} is there already and is not a save; choose another path", path.display())))
        }
        _ => save.write(path),
    }
}
