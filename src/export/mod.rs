//! Turns a told history into files, one module a format. Everything is made from a `Book` alone.

mod book;
mod csv;
mod dialogue;
mod dot;
mod foundry;
mod gedcom;
mod html;
mod ink;
mod markdown;
mod names;
pub(crate) mod news;
pub(crate) mod obsidian;
mod pages;
mod prose;
#[cfg(test)]
mod tests;
pub(crate) mod texts;
mod yarn;

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cast::Cast;
use crate::error::{Error, Result};
use crate::output::{self, File};
use crate::quest::Quest;
pub(crate) use book::{Book, Lookup, SearchPoint};
pub(crate) use html::{bible_data, page};

/// A way to write the stories out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The story bible: one page to browse.
    Html,
    /// Everything in one file, to paste from.
    Markdown,
    /// A vault of linked notes.
    Obsidian,
    /// The JSON Schemas of `cast.json` and `quests.json`, from which an engine can generate its classes.
    #[serde(rename = "json")]
    JsonSchema,
    /// Sheets of characters, relationships, sentences and quests.
    Csv,
    /// Graphviz graphs of relationships and families.
    Dot,
    /// A playable ink script.
    Ink,
    /// A Yarn Spinner script.
    Yarn,
    /// A journal for Foundry VTT.
    Foundry,
    /// Family trees in GEDCOM 7.
    Gedcom,
}

/// Writes one file.
type Exporter = fn(&Lookup, &mut dyn Write) -> io::Result<()>;
type NamedExporter = (&'static str, Exporter);

/// Each format, its name, and its files. Obsidian's are named after the characters, so none is listed.
const FORMATS: &[(Format, &str, &[NamedExporter])] = &[
    (Format::Html, "html", &[(BIBLE_FILE, html::write)]),
    (Format::Markdown, "markdown", &[("backstories.md", markdown::write)]),
    (Format::Obsidian, "obsidian", &[]),
    (
        Format::JsonSchema,
        "json",
        &[
            ("cast.schema.json", |_, file| output::write_json(file, &schemars::schema_for!(Cast))),
            ("quests.schema.json", |_, file| output::write_json(file, &schemars::schema_for!(Vec<Quest>))),
        ],
    ),
    (
        Format::Csv,
        "csv",
        &[
            ("characters.csv", csv::write_characters),
            ("relationships.csv", csv::write_relationships),
            (SENTENCES_FILE, csv::write_sentences),
            ("quests.csv", csv::write_quests),
        ],
    ),
    (Format::Dot, "dot", &[("relationships.dot", dot::write_relationships), ("families.dot", dot::write_families)]),
    (Format::Ink, "ink", &[("cast.ink", ink::write)]),
    (Format::Yarn, "yarn", &[("cast.yarn", yarn::write)]),
    (Format::Foundry, "foundry", &[("foundry-journal.json", foundry::write)]),
    (Format::Gedcom, "gedcom", &[("families.ged", gedcom::write)]),
];

pub(crate) const BIBLE_FILE: &str = "index.html";
pub(crate) const SENTENCES_FILE: &str = "sentences.csv";

impl Format {
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|(_, name, _)| *name)
    }

    pub(crate) fn exporters(self) -> impl Iterator<Item = NamedExporter> {
        FORMATS.iter().filter(move |(format, ..)| *format == self).flat_map(|(.., files)| files.iter().copied())
    }

    /// The files that it has in every run.
    pub(crate) fn file_names(self) -> impl Iterator<Item = &'static str> {
        self.exporters().map(|(name, _)| name)
    }

    pub(crate) fn export(self, book: &Book) -> Result<Vec<File>> {
        if self == Self::Obsidian {
            return Ok(obsidian::notes(book, &[]));
        }
        let lookup = Lookup::new(book);
        self.exporters().map(|(name, export)| File::written(name, |file| export(&lookup, file))).collect()
    }
}

impl Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        FORMATS.iter().filter(|(format, ..)| format == self).try_for_each(|(_, name, _)| formatter.write_str(name))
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
        FORMATS.iter().find(|(_, known, _)| *known == name).map(|(format, ..)| *format).ok_or_else(|| {
            Error::input(format!("{text:?} is not a format; use one of {}", Vec::from_iter(Self::names()).join(", ")))
        })
    }
}
