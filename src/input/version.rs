//! Reads a stored file through its `version`.
//!
//! Each kind of file has a list of migrations, kept beside its reader. The first takes format 1 to format 2, and so
//! on, so a kind with an empty list is still at format 1.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Source;
use crate::error::{Error, Result};

/// Rewrites a file's top-level fields as the next format has them.
pub(crate) type Migration = fn(&mut Map<String, Value>);

/// The migrations that a file of this `version` still needs, or why it cannot be opened.
pub(crate) fn pending(version: u64, migrations: &[Migration]) -> Result<&[Migration], String> {
    let done = version.checked_sub(1).ok_or("versions start at 1")?;
    let too_new = || format!("this is format {version}, from a newer bygones than this one; update bygones to open it");
    usize::try_from(done).ok().and_then(|done| migrations.get(done..)).ok_or_else(too_new)
}

/// Reads a file that only bygones writes. The outer error is for a format that this release does not know, and the
/// inner for damage.
pub(crate) fn read_stored<T: DeserializeOwned>(
    source: &Source,
    migrations: &[Migration],
) -> Result<serde_json::Result<T>> {
    #[derive(Deserialize)]
    struct Header {
        version: std::num::NonZeroU64,
    }
    let version = serde_json::from_str(&source.text).map_or(1, |header: Header| header.version.get());
    Ok(match pending(version, migrations).map_err(|refusal| Error::in_file(&source.name, refusal))? {
        [] => serde_json::from_str(&source.text),
        pending => serde_json::from_str(&source.text).and_then(|mut fields| {
            pending.iter().for_each(|migrate| migrate(&mut fields));
            serde_json::from_value(Value::Object(fields))
        }),
    })
}
