//! Splits a log's text into events, each a record of plain values.
//!
//! Records may stand a line each, spread over lines, or in one list. Strict JSON is read in place; a record with
//! comments or trailing commas takes the slower way through `Document`.

use std::fmt;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor};

use super::flat::read_flat;
use super::raw_event::{KEYS, RawEvent};
use super::value::FieldValue;
use crate::error::{Error, Fault, Result, Span};
use crate::input::{Document, Source};

/// A cursor that reads a log's text one event at a time.
pub(super) struct RawEvents<'a> {
    source: &'a Source,
    offset: usize,
    in_list: bool,
}

impl<'a> RawEvents<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, offset: 0, in_list: false }
    }

    /// Fills `record`, whose values must all have been taken, and gives its offset; `None` at the end.
    pub fn next(&mut self, record: &mut RawEvent<'a>) -> Result<Option<usize>> {
        let text = self.source.text.as_str();
        loop {
            let (start, rest) = (self.offset, &text[self.offset..]);
            self.offset += match rest.chars().next() {
                Some('{') => {
                    self.offset += self.read_object(rest, record)?;
                    return Ok(Some(start));
                }
                Some('\n') => 1,
                Some(letter) if letter.is_whitespace() || matches!(letter, ',' | '\u{feff}' | '\u{1a}') => {
                    letter.len_utf8()
                }
                Some(bracket @ ('[' | ']')) if self.in_list == (bracket == ']') => {
                    self.in_list = !self.in_list;
                    1
                }
                Some(_) if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
                Some(_) if let Some(end) = rest.strip_prefix("/*").and_then(|inside| inside.find("*/")) => end + 4,
                Some(_) => {
                    return Err(self.fault(
                        "expected an event, such as {\"day\": 1, \"action\": \"greet\", \"subject\": \"Ann\"}",
                    ));
                }
                None if self.in_list => {
                    return Err(self.fault("the list of events has no closing `]`; the file may be cut short"));
                }
                None => return Ok(None),
            };
        }
    }

    /// Reads the object with which `text` starts, and gives its length.
    fn read_object(&self, text: &'a str, record: &mut RawEvent<'a>) -> Result<usize> {
        read_flat(text, record).map_or_else(|| self.read_any_object(text, record), Ok)
    }

    #[inline(never)]
    fn read_any_object(&self, text: &'a str, record: &mut RawEvent<'a>) -> Result<usize> {
        record.clear();
        let mut json = serde_json::Deserializer::from_str(text);
        if Fill(record).deserialize(&mut json).is_ok() {
            // Only a stream tells its offset, which is where the object ended.
            return Ok(json.into_iter::<IgnoredAny>().byte_offset());
        }
        record.clear();
        let object = &text[..object_length(text)];
        // Parse again, padded to the right line number, only on failure: counting the earlier lines is slow.
        let parse = |padding: usize| Document::parse(Source::new(&self.source.name, "\n".repeat(padding) + object));
        let document = parse(0).or_else(|_| parse(Span::line_at(&self.source.text, self.offset).line - 1))?;
        Fill(record).deserialize(document.value).map_err(|error| self.fault(&error.to_string()))?;
        Ok(object.len())
    }

    fn fault(&self, message: &str) -> Error {
        Fault::in_file(&self.source.name, message).at(Span::line_at(&self.source.text, self.offset)).into()
    }
}

/// The length of the object with which `text` starts or, if it is broken, of its first line.
fn object_length(text: &str) -> usize {
    const MAX_LENGTH: usize = 1 << 20;
    let text = &text[..text.floor_char_boundary(MAX_LENGTH)];
    let (mut scanner, mut depth) = (Scanner::new(text, &ScannerOptions::default()), 0);
    while let Ok(Some(token)) = scanner.scan() {
        depth += i32::from(token == Token::OpenBrace) - i32::from(token == Token::CloseBrace);
        if depth == 0 {
            return scanner.token_end();
        }
    }
    text.find('\n').unwrap_or(text.len())
}

/// Deserialises a JSON object into an existing `RawEvent`.
struct Fill<'r, 'a>(&'r mut RawEvent<'a>);

impl<'a> DeserializeSeed<'a> for Fill<'_, 'a> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for Fill<'_, 'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an event")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key_seed(FindKey(self.0))? {
            let Some(key) = key else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            if !matches!(std::mem::replace(&mut self.0.values[key], map.next_value()?), FieldValue::Absent) {
                self.0.repeated = Some(KEYS[key]);
            }
        }
        Ok(())
    }
}

/// Deserialises a field's name as its index in `KEYS`, if it has one.
struct FindKey<'r, 'a>(&'r mut RawEvent<'a>);

impl<'de> DeserializeSeed<'de> for FindKey<'_, '_> {
    type Value = Option<usize>;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Option<usize>, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for FindKey<'_, '_> {
    type Value = Option<usize>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a key")
    }

    #[inline]
    fn visit_str<E>(self, name: &str) -> Result<Option<usize>, E> {
        Ok(self.0.key(name))
    }
}
