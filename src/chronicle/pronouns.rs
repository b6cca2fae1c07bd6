//! How a character is spoken of. A setting asks for these, and a story keeps to them.

use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::input::find_name;

const USUAL: [&str; 3] = ["she/her", "he/him", "they/them"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pronouns {
    She,
    He,
    They,
    /// The subject, object, possessive, standalone possessive and reflexive.
    Own(Arc<[String; 5]>),
}

impl Pronouns {
    /// Their place in lists of words for she, he and anyone else.
    pub fn gender(&self) -> usize {
        match self {
            Self::She => 0,
            Self::He => 1,
            Self::They | Self::Own(_) => 2,
        }
    }

    /// The first two forms: `she/her`.
    pub fn label(&self) -> String {
        if let Self::Own(forms) = self { forms[..2].join("/") } else { USUAL[self.gender()].to_owned() }
    }
}

impl FromStr for Pronouns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(index) = find_name(text, USUAL) {
            return Ok([Self::She, Self::He, Self::They][index].clone());
        }
        let forms = text.split('/').map(|form| form.trim().to_owned()).filter(|form| !form.is_empty());
        match <[String; 5]>::try_from(forms.collect::<Vec<_>>()) {
            Ok(forms) => Ok(Self::Own(forms.into())),
            Err(_) => Err(format!(
                "unknown pronouns `{text}`; use {}, or five forms of your own, such as xe/xem/xyr/xyrs/xemself",
                USUAL.join(", ")
            )),
        }
    }
}

impl Serialize for Pronouns {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&if let Self::Own(forms) = self { forms.join("/") } else { self.label() })
    }
}

impl<'de> Deserialize<'de> for Pronouns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl schemars::JsonSchema for Pronouns {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Pronouns".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "enum": USUAL }, { "type": "string", "pattern": "^[^/]+(/[^/]+){4}$" }] })
    }
}
