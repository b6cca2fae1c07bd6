//! One thing that is wrong, as a value that any front can show in its own way.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::Serialize;

/// A longer line is not copied into each of its faults.
const LONGEST_QUOTED_LINE: usize = 2000;

/// One thing that is wrong: where, what, and how to mend it. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Fault {
    /// The file's path, or a name such as `built-in theme village`.
    pub file: Option<String>,
    /// Where in that file.
    pub span: Option<Span>,
    /// The field's path, such as `goals[2].share`, or a table's column.
    pub field: Option<String>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub fix: Option<String>,
}

/// A stretch of one line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Span {
    /// The line, or a sheet's row, from 1.
    pub line: usize,
    /// The first character, from 1. Without one, the span is the whole line.
    pub column: Option<usize>,
    /// How many characters it covers from `column`.
    pub length: usize,
    /// The whole line. It is empty for a workbook, and for a line of more than 2,000 bytes.
    pub text: String,
}

impl Fault {
    /// Messages throughout the crate are written as "what is wrong; what to do", and are parted here.
    pub(crate) fn new(text: impl Display) -> Self {
        let mut message = text.to_string();
        let fix = start_of_fix(&message).map(|start| message.split_off(start)["; ".len()..].to_owned());
        Self { file: None, span: None, field: None, message, fix }
    }

    pub(crate) fn in_file(file: impl Display, text: impl Display) -> Self {
        Self { file: Some(file.to_string()), ..Self::new(text) }
    }

    pub(crate) fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    /// An empty `field` stands for the whole file.
    pub(crate) fn in_field(self, field: &str) -> Self {
        Self { field: (!field.is_empty()).then(|| field.to_owned()), ..self }
    }

    /// The message and the fix, without the place.
    pub(crate) fn words(&self) -> String {
        self.fix.as_ref().map_or_else(|| self.message.clone(), |fix| format!("{}; {fix}", self.message))
    }
}

/// The first `; ` that is not inside a quotation of the user's own text.
fn start_of_fix(message: &str) -> Option<usize> {
    let is_quoted = |at: usize| message[..at].matches('`').count() % 2 == 1;
    message.match_indices("; ").map(|(at, _)| at).find(|&at| !is_quoted(at))
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            match &self.span {
                // A field's name is an easier guide than its column.
                Some(Span { line, column: Some(column), .. }) if self.field.is_none() => {
                    write!(formatter, "{file}:{line}:{column}: ")
                }
                Some(Span { line, .. }) => write!(formatter, "{file}:{line}: "),
                None => write!(formatter, "{file}: "),
            }?;
        }
        self.field.iter().try_for_each(|field| write!(formatter, "{field}: "))?;
        formatter.write_str(&self.words())
    }
}

impl Span {
    /// A line whose text is not at hand.
    pub(crate) fn line(line: usize) -> Self {
        Self { line, column: None, length: 0, text: String::new() }
    }

    /// The whole line of `text` on which the byte `offset` lies.
    pub(crate) fn line_at(text: &str, offset: usize) -> Self {
        Self { column: None, ..Self::of(text, offset..offset) }
    }

    /// These bytes of `text`, as far as the end of the line on which they start.
    pub(crate) fn of(text: &str, bytes: std::ops::Range<usize>) -> Self {
        let (before, rest) = text.split_at(text.floor_char_boundary(bytes.start));
        let (head, tail) =
            (before.rsplit('\n').next().unwrap_or_default(), rest.split('\n').next().unwrap_or_default());
        Self {
            line: before.matches('\n').count() + 1,
            column: Some(head.chars().count() + 1),
            length: tail[..tail.floor_char_boundary(bytes.len())].chars().count(),
            text: if head.len() + tail.len() > LONGEST_QUOTED_LINE { String::new() } else { format!("{head}{tail}") },
        }
    }
}
