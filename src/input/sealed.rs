//! State that the engine trusts, stored with a checksum so that a changed copy is refused.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Source, version};
use crate::error::Result;
use crate::output::FORMAT_VERSION;
use crate::random;

#[derive(Serialize, Deserialize)]
struct Sealed {
    version: u32,
    checksum: String,
    content: Box<RawValue>,
}

fn checksum(content: &RawValue) -> String {
    format!("{:016x}", random::derive(0, content.get(), 0))
}

pub(crate) fn raw(value: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).unwrap_or_default()
}

/// One line of JSON.
pub(crate) fn seal(content: &impl Serialize) -> String {
    let content = raw(content);
    [raw(&Sealed { version: FORMAT_VERSION, checksum: checksum(&content), content }).get(), "\n"].concat()
}

/// `None` if it has been changed. The error is for a format that this release does not know.
pub(crate) fn unseal<T: DeserializeOwned>(source: &Source) -> Result<Option<T>> {
    let sealed =
        version::read_stored(source, &[])?.ok().filter(|sealed: &Sealed| sealed.checksum == checksum(&sealed.content));
    Ok(sealed.and_then(|sealed| serde_json::from_str(sealed.content.get()).ok()))
}
