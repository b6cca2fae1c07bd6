//! Writes a file so that no crash leaves one that looks whole and is not.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::{Error, Result};
use crate::output;

pub(super) const PARTIAL_PREFIX: &str = ".partial-";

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
    write(path, output::json_text(value))
}

/// Writes each of `files` in `folder`, in order.
pub(crate) fn write_all(folder: &Path, files: &[output::File]) -> Result<()> {
    files.iter().try_for_each(|file| write(&folder.join(&file.name), &file.bytes))
}

/// Renames the file at `path` to the first free `NAME.old-N.json`, and gives that path.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf> {
    let mut names = (1_u32..).map(|number| path.with_extension(format!("old-{number}.json")));
    let kept = names.find(|name| !name.exists()).unwrap_or_default();
    fs::rename(path, &kept).map_err(|cause| Error::writing(&kept, cause)).map(|()| kept)
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}
