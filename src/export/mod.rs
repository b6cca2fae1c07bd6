//! Writes a told history out, one file a format. Everything is made from a [`Book`] alone.

mod book;
mod csv;
mod dot;
mod html;
mod ink;
mod json;
mod markdown;
mod names;
mod obsidian;
mod pages;
mod prose;
mod quests;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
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

    /// The file or folder whose presence shows that a run was exported this way.
    pub fn main_file(self) -> &'static str {
        match self {
            Self::Html => "index.html",
            Self::Markdown => "backstories.md",
            Self::Obsidian => "vault",
            Self::Json => "cast.schema.json",
            Self::Csv => "characters.csv",
            Self::Dot => "relationships.dot",
            Self::Ink => "cast.ink",
        }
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

/// Writes `book` into `folder`, and returns the files written (for a vault, its folder).
pub(crate) fn write(book: &Book, format: Format, folder: &Path) -> Result<Vec<PathBuf>> {
    let index = Index::new(book);
    let mut paths = vec![folder.join(format.main_file())];
    let mut beside = |name: &str| {
        paths.push(folder.join(name));
        folder.join(name)
    };
    let main = &folder.join(format.main_file());
    match format {
        Format::Html => html::write(&index, main)?,
        Format::Markdown => markdown::write(&index, main)?,
        Format::Obsidian => obsidian::write(&index, main)?,
        Format::Json => json::write(book.cast, &beside("cast.json"), main)?,
        Format::Csv => {
            csv::write_characters(&index, main)?;
            csv::write_relationships(&index, &beside("relationships.csv"))?;
            csv::write_sentences(&index, &beside("sentences.csv"))?;
            csv::write_quests(&index, &beside("quests.csv"))?;
        }
        Format::Dot => {
            dot::write_relationships(&index, main)?;
            dot::write_families(&index, &beside("families.dot"))?;
        }
        Format::Ink => ink::write(&index, main)?,
    }
    Ok(paths)
}
