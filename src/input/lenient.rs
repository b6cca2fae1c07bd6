//! A serde deserializer that forgives how people write JSON, and carries on past a fault to find the rest.

use std::cell::RefCell;
use std::fmt::{self, Display};

use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde_json::Value;

use super::{find_name, suggest, unknown};
use crate::error::{Faults, join_path};

pub(super) fn read<T: DeserializeOwned>(value: &Value, faults: &mut Faults) -> Option<T> {
    let shared = RefCell::new(faults);
    let result = T::deserialize(Reader { value, path: String::new(), faults: &shared });
    result.map_err(|stop| shared.borrow_mut().add(&stop.path.unwrap_or_default(), stop.message)).ok()
}

/// A finite number, perhaps padded with spaces or written as a percentage.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim().replace('\u{2212}', "-");
    let number = match text.strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim_end()).parse(),
        None => text.parse::<f64>(),
    };
    number.ok().filter(|number| number.is_finite())
}

/// A fault that reading cannot go on from.
#[derive(Debug)]
struct Stop {
    path: Option<String>,
    message: String,
}

impl Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Stop {}

impl de::Error for Stop {
    fn custom<T: Display>(message: T) -> Self {
        Self { path: None, message: message.to_string() }
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format!("`{field}` is missing; add it"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::custom(format!("`{field}` is given twice; keep one"))
    }
}

struct Reader<'a, 'f> {
    value: &'a Value,
    path: String,
    faults: &'a RefCell<&'f mut Faults>,
}

impl<'a, 'f> Reader<'a, 'f> {
    fn child(&self, field: &str, value: &'a Value) -> Self {
        Self { value, path: join_path(&self.path, field), faults: self.faults }
    }

    fn fault(&self, message: String) {
        self.faults.borrow_mut().add(&self.path, message);
    }

    fn mismatch(&self, wanted: &str) -> String {
        let found = match self.value {
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            scalar => scalar.to_string().chars().take(60).collect(),
        };
        format!("expected {wanted}, found {found}")
    }

    fn or_stand_in<T>(&self, value: Option<T>, wanted: &str, stand_in: T) -> T {
        value.unwrap_or_else(|| {
            self.fault(self.mismatch(wanted));
            stand_in
        })
    }

    fn number(&self) -> Option<f64> {
        self.value.as_f64().or_else(|| parse_number(self.value.as_str()?))
    }

    fn whole(&self) -> Option<i128> {
        let exact = self.value.as_number().and_then(serde_json::Number::as_i128);
        (exact.or_else(|| self.value.as_str()?.trim().parse().ok()))
            .or_else(|| self.number().filter(|number| number.fract() == 0.0).map(|number| number as i128))
    }

    fn hand_to<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        let path = self.path.clone();
        seed.deserialize(self).map_err(|stop| Stop { path: stop.path.or(Some(path)), ..stop })
    }

    fn entries(&self) -> Result<Vec<(&'a str, Self)>, Stop> {
        let fields = self.value.as_object().ok_or_else(|| de::Error::custom(self.mismatch("an object in { }")))?;
        Ok(fields.iter().map(|(key, value)| (key.as_str(), self.child(key, value))).collect())
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            let whole = self.whole();
            visitor.$visit(whole.and_then(|whole| <$type>::try_from(whole).ok()).unwrap_or_else(|| {
                let wanted = match whole {
                    Some(..0) if <$type>::MIN == 0 => "a whole number, 0 or more".to_owned(),
                    Some(_) => format!("a whole number up to {}", <$type>::MAX),
                    None => "a whole number".to_owned(),
                };
                self.or_stand_in(None, &wanted, 1)
            }))
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_, '_> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.value.clone().deserialize_any(visitor).map_err(de::Error::custom)
    }

    whole_numbers!(
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64
    );

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_f64(self.or_stand_in(self.number(), "a number, such as 0.25 or \"25%\"", 1.0))
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let spelled = || find_name(self.value.as_str()?, ["true", "yes", "false", "no"]).map(|index| index < 2);
        visitor.visit_bool(self.or_stand_in(self.value.as_bool().or_else(spelled), "true or false", true))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let text = self.value.as_str().map(str::to_owned).or_else(|| self.value.as_number().map(ToString::to_string));
        visitor.visit_string(self.or_stand_in(text, "text in quotes", String::new()))
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_string(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let items: Vec<_> = match self.value {
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, item)| self.child(&format!("[{index}]"), item)).collect()
            }
            Value::Null => Vec::new(),
            _ => vec![self],
        };
        visitor.visit_seq(Items(items.into_iter()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Stop> {
        if self.value.as_array().is_none_or(|items| items.len() != length) {
            return Err(de::Error::custom(self.mismatch(&format!("a list of exactly {length}"))));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_map(Entries { rest: self.entries()?.into_iter(), pending: None })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let given = self.entries()?;
        let mut taken: Vec<&str> = given.iter().filter_map(|(key, _)| Some(fields[find_name(key, fields)?])).collect();
        let mut known = Vec::new();
        for (key, reader) in given {
            if let Some(index) = find_name(key, fields) {
                known.push((fields[index], reader));
                continue;
            }
            reader.fault(unknown("key", key, fields));
            // Reading a slip as what it meant avoids a second message that the field is missing.
            if let Some(&meant) = suggest(key, fields).filter(|meant| !taken.contains(meant)) {
                taken.push(meant);
                known.push((meant, reader));
            }
        }
        visitor.visit_map(Entries { rest: known.into_iter(), pending: None })
    }

    /// Only enums without data are read.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let name = self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned);
        let index = find_name(&name, variants).unwrap_or_else(|| {
            self.fault(unknown("value", &name, variants));
            0
        });
        visitor.visit_enum(variants.get(index).copied().unwrap_or_default().into_deserializer())
    }

    serde::forward_to_deserialize_any!(char bytes byte_buf unit unit_struct tuple_struct identifier ignored_any);
}

struct Items<'a, 'f>(std::vec::IntoIter<Reader<'a, 'f>>);

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        self.0.next().map(|reader| reader.hand_to(seed)).transpose()
    }
}

struct Entries<'a, 'f> {
    rest: std::vec::IntoIter<(&'a str, Reader<'a, 'f>)>,
    pending: Option<Reader<'a, 'f>>,
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        let Some((key, reader)) = self.rest.next() else { return Ok(None) };
        self.pending = Some(reader);
        seed.deserialize(key.trim().into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        self.pending.take().ok_or_else(|| de::Error::custom("a value without a key"))?.hand_to(seed)
    }
}
