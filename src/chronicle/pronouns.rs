//! How a character is spoken of. A setting asks for these, and a story keeps to them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema)]
pub(crate) enum Pronouns {
    #[serde(rename = "she/her")]
    She,
    #[serde(rename = "he/him")]
    He,
    #[serde(rename = "they/them")]
    They,
}
