//! A field's value, borrowed from the log's text where it can be.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::input::parse_number;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum FieldValue<'a> {
    /// Missing, null or blank.
    #[default]
    Absent,
    Whole(i64),
    Truth(bool),
    /// Trimmed. A number with a fraction is text too.
    Text(Cow<'a, str>),
    /// A list of several, with the first if that is a name. A list of one is just its item.
    Several(Option<Cow<'a, str>>),
    Object,
}

impl<'a> FieldValue<'a> {
    #[inline(always)]
    pub fn text(text: &'a str) -> Self {
        if let [first, .., last] = text.as_bytes()
            && first.is_ascii_graphic()
            && last.is_ascii_graphic()
        {
            return Self::Text(text.into());
        }
        let text = text.trim();
        if text.is_empty() { Self::Absent } else { Self::Text(text.into()) }
    }

    #[inline(always)]
    pub fn whole(&self) -> Option<i64> {
        match self {
            Self::Whole(number) => Some(*number),
            Self::Text(text) => parse_number(text).filter(|number| number.fract() == 0.0).map(|number| number as i64),
            _ => None,
        }
    }

    /// The value as a name: `Ok(None)` if absent, and the value itself back if it is no name.
    #[inline(always)]
    pub fn name(self) -> Result<Option<Cow<'a, str>>, Self> {
        match self {
            Self::Absent => Ok(None),
            Self::Text(text) => Ok(Some(text)),
            Self::Whole(number) => Ok(Some(number.to_string().into())),
            other => Err(other),
        }
    }
}

impl fmt::Display for FieldValue<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => formatter.write_str("nothing"),
            Self::Whole(number) => number.fmt(formatter),
            Self::Truth(truth) => truth.fmt(formatter),
            Self::Text(text) => write!(formatter, "`{text:.60}`"),
            Self::Several(_) => formatter.write_str("a list"),
            Self::Object => formatter.write_str("an object"),
        }
    }
}

impl<'de> Deserialize<'de> for FieldValue<'de> {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PlainVisitor)
    }
}

struct PlainVisitor;

impl<'de> Visitor<'de> for PlainVisitor {
    type Value = FieldValue<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<FieldValue<'de>, E> {
        Ok(FieldValue::Absent)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<FieldValue<'de>, E> {
        Ok(FieldValue::Truth(truth))
    }

    fn visit_i64<E>(self, number: i64) -> Result<FieldValue<'de>, E> {
        Ok(FieldValue::Whole(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<FieldValue<'de>, E> {
        Ok(i64::try_from(number).map_or_else(|_| FieldValue::Text(number.to_string().into()), FieldValue::Whole))
    }

    fn visit_f64<E>(self, number: f64) -> Result<FieldValue<'de>, E> {
        let is_whole = number as i64 as f64 == number;
        Ok(if is_whole { FieldValue::Whole(number as i64) } else { FieldValue::Text(number.to_string().into()) })
    }

    #[inline]
    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<FieldValue<'de>, E> {
        Ok(FieldValue::text(text))
    }

    fn visit_str<E>(self, text: &str) -> Result<FieldValue<'de>, E> {
        let text = text.trim();
        Ok(if text.is_empty() { FieldValue::Absent } else { FieldValue::Text(text.to_owned().into()) })
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<FieldValue<'de>, S::Error> {
        let (first, mut several) = (items.next_element::<FieldValue<'de>>()?.unwrap_or_default(), false);
        while items.next_element::<IgnoredAny>()?.is_some() {
            several = true;
        }
        Ok(if several { FieldValue::Several(first.name().ok().flatten()) } else { first })
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<FieldValue<'de>, M::Error> {
        IgnoredAny.visit_map(map).map(|_| FieldValue::Object)
    }
}
