//! Writes a told history out, one file a format. Everything is made from a [`Book`] alone.

mod book;
mod csv;
mod dot;
mod html;
mod ink;
mod markdown;
mod names;
mod obsidian;
mod pages;
mod prose;
mod quests;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::output;
use crate::story::cast::Cast;
use book::Index;
pub(crate) use book::{Book, Goal, Progress};

/// A way to write the stories out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Html,
    Markdown,
    Obsidian,
    Json,
    Csv,
    Dot,
    Ink,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Html, Self::Markdown, Self::Obsidian, Self::Json, Self::Csv, Self::Dot, Self::Ink];

    pub fn name(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Markdown => "markdown",
            Self::Obsidian => "obsidian",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Dot => "dot",
            Self::Ink => "ink",
        }
    }

    /// What it adds to a run's folder.
    pub fn files(self) -> &'static [&'static str] {
        match self {
            Self::Html => &["index.html"],
            Self::Markdown => &["backstories.md"],
            Self::Obsidian => &["vault"],
            Self::Json => &["cast.schema.json"],
            Self::Csv => &["characters.csv", "relationships.csv", "sentences.csv", "quests.csv"],
            Self::Dot => &["relationships.dot", "families.dot"],
            Self::Ink => &["cast.ink"],
        }
    }

    pub fn main_file(self) -> &'static str {
        self.files()[0]
    }

    /// Whether the writer keeps notes of their own among its files.
    pub fn is_shared(self) -> bool {
        self == Self::Obsidian
    }
}

impl Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lowered = text.trim().to_lowercase();
        let name = match lowered.as_str() {
            "md" => "markdown",
            "graphviz" => "dot",
            name => name,
        };
        Self::ALL.into_iter().find(|format| format.name() == name).ok_or_else(|| {
            Error::input(format!("{text:?} is not a format; use one of {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

/// Writes the `files` of `format` in `folder`.
pub(crate) fn write(book: &Book, format: Format, folder: &Path) -> Result<()> {
    let index = Index::new(book);
    let file = |number: usize| folder.join(format.files()[number]);
    match format {
        Format::Html => html::write(&index, &file(0)),
        Format::Markdown => markdown::write(&index, &file(0)),
        Format::Obsidian => obsidian::write(&index, &file(0)),
        // Every run has `cast.json`. An engine can generate its classes from this.
        Format::Json => output::write_json(&file(0), &schemars::schema_for!(Cast)),
        Format::Csv => {
            csv::write_characters(&index, &file(0))?;
            csv::write_relationships(&index, &file(1))?;
            csv::write_sentences(&index, &file(2))?;
            csv::write_quests(&index, &file(3))
        }
        Format::Dot => {
            dot::write_relationships(&index, &file(0))?;
            dot::write_families(&index, &file(1))
        }
        Format::Ink => ink::write(&index, &file(0)),
    }
}
