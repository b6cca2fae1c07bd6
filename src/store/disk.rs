//! Gives the engine the files on a disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use crate::input::{FileSource, Project};

/// The largest file that is read.
const MAX_BYTES: u64 = 1 << 30;

impl Project {
    /// The project in a folder on the disk.
    pub fn folder(path: impl AsRef<Path>) -> Self {
        Self::new(Disk).within(path)
    }
}

/// The project in which a path means what it does in a shell.
pub(crate) fn current_folder() -> Project {
    Project::folder("")
}

pub(crate) struct Disk;

impl FileSource for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, "larger than the limit of 1 GiB");
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        if length > MAX_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize)?;
        // A pipe has no length to go by.
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
    }

    fn open(&self, path: &Path) -> Option<Box<dyn Read>> {
        // A pipe could not be read again.
        path.metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_BYTES)?;
        Some(Box::new(File::open(path).ok()?))
    }

    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let entries = fs::read_dir(or_here(folder)).ok()?;
        Some(entries.flatten().map(|entry| folder.join(entry.file_name())).collect())
    }

    fn has_file(&self, path: &Path) -> bool {
        path.metadata().is_ok_and(|found| !found.is_dir())
    }

    fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        path::absolute(or_here(path)).ok()
    }
}

fn or_here(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}
