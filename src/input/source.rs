//! A file's text, whatever its encoding.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::memchr;

use crate::error::{Error, Result};

/// The largest file that is read.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// What messages call it: usually its path.
    pub name: String,
    /// Without a byte-order mark, and with `\n` ending each line.
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        if text.starts_with('\u{feff}') {
            text = text.trim_start_matches('\u{feff}').to_owned();
        }
        Self { name: name.into(), text }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path.display().to_string(), Self::read_bytes(path)?)
    }

    pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
        let name = path.display();
        let unreadable = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => Error::input(format!("{name}: no such file; check the path")),
            _ if path.is_dir() => Error::input(format!("{name}: this is a folder; name a file in it")),
            _ => Error::input(format!("{name}: cannot be read: {cause}")),
        };
        let too_large = || Error::input(format!("{name}: larger than the limit of 1 GiB; split it"));
        let file = File::open(path).map_err(unreadable)?;
        let length = file.metadata().map_err(unreadable)?.len();
        if length > MAX_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize).map_err(|cause| unreadable(cause.into()))?;
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
    }

    /// Reads UTF-8 or UTF-16, with or without a byte-order mark, and otherwise Windows-1252.
    pub fn decode(name: String, bytes: Vec<u8>) -> Result<Self> {
        let utf_16 = match (Encoding::for_bom(&bytes), bytes.as_slice()) {
            (Some((encoding, _)), _) if encoding != encoding_rs::UTF_8 => Some(encoding),
            (None, [1..=255, 0, ..]) => Some(UTF_16LE),
            (None, [0, 1..=255, ..]) => Some(UTF_16BE),
            _ => None,
        };
        let text = match utf_16 {
            Some(encoding) => encoding.decode(&bytes).0.into_owned(),
            None => {
                String::from_utf8(bytes).unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned())
            }
        };
        if memchr(0, text.as_bytes()).is_some() {
            return Err(Error::input(format!("{name}: this is not a text file; save it as plain text (UTF-8)")));
        }
        Ok(Self::new(name, text))
    }
}
