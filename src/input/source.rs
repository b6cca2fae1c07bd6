//! A file's text, whatever its encoding.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::memchr;

use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// What messages call it: usually its path.
    pub name: String,
    /// Without a byte-order mark, and with `\n` ending each line.
    pub text: String,
    pub is_built_in: bool,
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
        Self { name: name.into(), text, is_built_in: false }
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
            return Err(Error::in_file(name, "this is not a text file; save it as plain text (UTF-8)"));
        }
        Ok(Self::new(name, text))
    }
}
