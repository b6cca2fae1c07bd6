//! Splits a log's text into records of plain values.
//!
//! Records may stand a line each, spread over lines, or in one list. Strict JSON is read in place; a record with
//! comments or trailing commas takes the slower way through `Document`.

use std::fmt;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use rustc_hash::FxHashMap;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor};

use super::flat::read_flat;
use super::plain::Plain;
use crate::error::{Error, Result};
use crate::input::{Document, Source, find_name};

macro_rules! keys {
    ($($key:ident $name:literal),*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Key { $($key),* }

        pub(super) const KEYS: &[&str] = &[$($name),*];

        #[inline(always)]
        fn exact_key(name: &str) -> Option<usize> {
            match name {
                $($name => Some(Key::$key as usize),)*
                _ => None,
            }
        }
    };
}

keys!(Id "id", Day "day", Action "action", Subject "subject", Object "object", Indirect "indirect", Place "place",
    Item "item", House "house", Against "against", Cause "cause", Also "also", About "about", Secret "secret",
    Detail "detail", Age "age", Motive "motive");

/// The value of each `Key` in one event.
#[derive(Default)]
pub(super) struct Record<'a> {
    pub values: [Plain<'a>; KEYS.len()],
    /// A key that was given twice.
    pub repeated: Option<&'static str>,
    /// Each other spelling met so far in the log, and which key it is, if any.
    pub spellings: FxHashMap<String, Option<usize>>,
}

impl<'a> Record<'a> {
    /// `None` for an absent value, as most are.
    #[inline(always)]
    pub fn take(&mut self, key: Key) -> Option<Plain<'a>> {
        let value = &mut self.values[key as usize];
        (!matches!(value, Plain::Absent)).then(|| std::mem::take(value))
    }

    /// Sets the value of `key`, if it is one. `None` if it is set already.
    #[inline(always)]
    pub fn put(&mut self, key: Option<usize>, value: impl FnOnce() -> Plain<'a>) -> Option<()> {
        let Some(key) = key else { return Some(()) };
        let slot @ Plain::Absent = &mut self.values[key] else { return None };
        // There is nothing to drop, and this tells the compiler so.
        std::mem::forget(std::mem::replace(slot, value()));
        Some(())
    }

    /// Which key `name` is, in any spelling.
    #[inline(always)]
    pub fn key(&mut self, name: &str) -> Option<usize> {
        exact_key(name).or_else(|| self.loose_key(name))
    }

    fn clear(&mut self) {
        self.values.fill(Plain::Absent);
        self.repeated = None;
    }

    #[inline(never)]
    fn loose_key(&mut self, name: &str) -> Option<usize> {
        const REMEMBERED: usize = 1000;
        self.spellings.get(name).copied().unwrap_or_else(|| {
            let key = find_name(name, KEYS);
            if self.spellings.len() < REMEMBERED {
                self.spellings.insert(name.to_owned(), key);
            }
            key
        })
    }
}

pub(super) struct Records<'a> {
    source: &'a Source,
    offset: usize,
    in_list: bool,
}

impl<'a> Records<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, offset: 0, in_list: false }
    }

    /// Fills `record`, whose values must all have been taken, and gives its offset; `None` at the end.
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Option<usize>> {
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
    fn read_object(&self, text: &'a str, record: &mut Record<'a>) -> Result<usize> {
        read_flat(text, record).map_or_else(|| self.read_any_object(text, record), Ok)
    }

    #[inline(never)]
    fn read_any_object(&self, text: &'a str, record: &mut Record<'a>) -> Result<usize> {
        record.clear();
        let mut json = serde_json::Deserializer::from_str(text);
        if Fill(record).deserialize(&mut json).is_ok() {
            // Only a stream tells its offset, which is where the object ended.
            return Ok(json.into_iter::<IgnoredAny>().byte_offset());
        }
        record.clear();
        let object = &text[..object_length(text)];
        // Only a failure pays for counting the lines before it.
        let parse = |padding: usize| Document::parse(Source::new(&self.source.name, "\n".repeat(padding) + object));
        let document = parse(0).or_else(|_| parse(line_of(self.source, self.offset) - 1))?;
        Fill(record).deserialize(document.value).map_err(|error| self.fault(&error.to_string()))?;
        Ok(object.len())
    }

    fn fault(&self, message: &str) -> Error {
        Error::input(format!("{}:{}: {message}", self.source.name, line_of(self.source, self.offset)))
    }
}

pub(super) fn line_of(source: &Source, offset: usize) -> usize {
    source.text[..offset].matches('\n').count() + 1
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

struct Fill<'r, 'a>(&'r mut Record<'a>);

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
            if !matches!(std::mem::replace(&mut self.0.values[key], map.next_value()?), Plain::Absent) {
                self.0.repeated = Some(KEYS[key]);
            }
        }
        Ok(())
    }
}

struct FindKey<'r, 'a>(&'r mut Record<'a>);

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
