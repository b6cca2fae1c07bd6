//! A report as a document, in the form of one HTML file, Markdown and a folder of plots.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Grid, template};
use crate::error::Result;
use crate::output::{self, File};

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub title: String,
    /// Paragraphs under the title.
    pub lead: Vec<String>,
    pub findings: Vec<Finding>,
    pub sections: Vec<Section>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    /// The part of the data that it is about. Empty if it is about the whole.
    pub scope: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Section {
    pub heading: String,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind", content = "it")]
pub(crate) enum Block {
    Heading(String),
    Text(String),
    Code(String),
    Table(Grid),
    Figure { stem: String, caption: String, svg: String },
}

impl Block {
    pub fn figure(name: &str, caption: String, svg: String) -> Self {
        Self::Figure { stem: name.to_owned(), caption, svg }
    }
}

impl Report {
    pub const HTML: &str = "report.html";

    /// `plots/*.svg`, `report.md` and, last, `report.html`.
    pub fn files(mut self) -> Result<Vec<File>> {
        let (mut stems, mut files) = (Stems::default(), Vec::new());
        for block in self.sections.iter_mut().flat_map(|section| &mut section.blocks) {
            if let Block::Figure { stem, svg, .. } = block {
                *stem = stems.fresh(stem);
                files.push(File::new(format!("plots/{stem}.svg"), svg.as_str()));
            }
        }
        for name in ["report.md", Self::HTML] {
            files.push(File::new(name, template::render(name, &self)?));
        }
        Ok(files)
    }
}

/// Hands out file names that differ, even where the file system ignores case.
#[derive(Default)]
pub(crate) struct Stems(FxHashSet<String>);

impl Stems {
    pub fn fresh(&mut self, name: &str) -> String {
        let mut stem = output::file_stem(name).to_lowercase();
        while !self.0.insert(stem.clone()) {
            stem = format!("{stem}-{}", self.0.len() + 1);
        }
        stem
    }
}
