//! Writes a file so that no crash leaves one that looks whole and is not.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::held;
use crate::error::{Error, Result};
use crate::output;

pub(super) const PARTIAL_PREFIX: &str = ".partial-";
const BUFFER: usize = 1 << 16;

/// Replaces `path` with what `fill` writes, all at once or not at all.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // On macOS a full sync is refused by network shares.
    write_and_sync(path, fill, |file| file.sync_all().or_else(|_| sync_to_drive(file)))
}

/// As `write`, for one of many files that can be made again. On macOS, a full sync for each would take minutes.
pub(super) fn write_one_of_many(path: &Path, contents: &[u8]) -> Result<()> {
    write_and_sync(path, |writer| writer.write_all(contents), sync_to_drive)
}

/// Hands the file to its drive, without waiting for the drive to empty its own cache. Only Apple tells these apart.
fn sync_to_drive(file: &File) -> io::Result<()> {
    #[cfg(target_vendor = "apple")]
    return Ok(rustix::fs::fsync(file)?);
    #[cfg(not(target_vendor = "apple"))]
    file.sync_all()
}

fn write_and_sync(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    sync: fn(&File) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // `File::create_new` keeps the user's usual permissions, which a plain temporary file would not.
        let partial = tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(folder, |path| File::create_new(path))?;
        let mut writer = BufWriter::with_capacity(BUFFER, partial);
        fill(&mut writer)?;
        let partial = writer.into_inner().map_err(io::IntoInnerError::into_error)?;
        sync(partial.as_file())?;
        // Dropping this removes the file, unless it has been renamed.
        let partial = partial.into_temp_path();
        held::patiently(|| fs::rename(&partial, path))
    };
    write().map_err(|cause| unwritable(path, &cause))
}

pub(super) fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::writing(path, if held::is_held(cause) { format!("{cause}; {}", held::ADVICE) } else { cause.to_string() })
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |writer| writer.write_all(contents.as_ref()))
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_with(path, |file| output::write_json(file, value))
}

/// Writes each of `files` in `folder`, in order.
pub(crate) fn write_all(folder: &Path, files: &[output::File]) -> Result<()> {
    files.iter().try_for_each(|file| write(&folder.join(&file.name), &file.bytes))
}

/// The first `NAME.old-N.EXTENSION` that is free.
pub(super) fn free_name_beside(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let mut names = (1_u32..).map(|number| path.with_extension(format!("old-{number}.{extension}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

/// Renames the file at `path` to a free name beside it, and gives that path.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf> {
    let kept = free_name_beside(path);
    held::patiently(|| fs::rename(path, &kept)).map_err(|cause| unwritable(path, &cause)).map(|()| kept)
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match held::patiently(|| fs::remove_file(path)) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(unwritable(path, &cause)),
        _ => Ok(()),
    }
}
