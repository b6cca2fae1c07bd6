//! A table for people to read.

use serde::Serialize;
use textwrap::core::display_width;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Grid {
    pub caption: String,
    pub header: Vec<String>,
    /// How many columns at the left hold names. The rest hold figures, and are set to the right.
    pub labels: usize,
    /// A row of one entry is a heading for the rows below it.
    pub rows: Vec<Vec<Entry>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Entry {
    pub text: String,
    pub strong: bool,
    /// From 0 to 1: how deeply the cell is tinted, where a format can.
    pub shade: Option<f64>,
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Grid {
    pub fn new(caption: impl Into<String>, labels: &[&str], figures: &[&str]) -> Self {
        let header = labels.iter().chain(figures).map(|&title| title.to_owned()).collect();
        Self { caption: caption.into(), header, labels: labels.len(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<Entry>>) {
        self.rows.push(row.into_iter().map(Into::into).collect());
    }

    /// The header and rows in aligned columns, for a terminal.
    pub fn to_text(&self) -> String {
        let body = self.rows.iter().map(|row| row.iter().map(|entry| one_line(&entry.text)).collect());
        let header = self.header.iter().map(|title| one_line(title)).collect();
        let lines: Vec<Vec<String>> = std::iter::once(header).chain(body).collect();
        let width =
            |column| lines.iter().filter_map(|line| line.get(column)).map(|text: &String| display_width(text)).max();
        let widths: Vec<usize> = (0..self.header.len()).filter_map(width).collect();
        let align = |(column, (text, width)): (usize, (&String, &usize))| {
            let padding = " ".repeat(width - display_width(text));
            if column < self.labels { format!("{text}{padding}") } else { format!("{padding}{text}") }
        };
        let join = |line: &Vec<String>| line.iter().zip(&widths).enumerate().map(align).collect::<Vec<_>>().join("  ");
        lines.iter().map(|line| join(line).trim_end().to_owned() + "\n").collect()
    }
}

pub(super) fn one_line(text: &str) -> String {
    text.replace(['\n', '\r', '\t'], " ")
}
