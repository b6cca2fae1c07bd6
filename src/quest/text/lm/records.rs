//! Finds descriptions in text that is already in a prompt format.

use crate::error::{Error, Result};
use crate::input::Source;
use crate::quest::text::format::{END_OF_TEXT, Example, Format};

/// Reads what `quest format` prints, in any of the formats.
pub(crate) fn read_records(source: &Source) -> Result<Vec<Example>> {
    let read = |text: &str, format: Format| {
        let (open, close) = format.brackets();
        let (prompt, rest) = text.split_at(text.find(open)? + open.len());
        Some(Example { format, prompt: prompt.to_owned(), description: rest.strip_suffix(close)?.to_owned() })
    };
    let texts = source.text.split(END_OF_TEXT).map(str::trim).filter(|text| !text.is_empty());
    let records = texts.zip(1..).map(|(text, number)| {
        let record = [Format::Narrative, Format::Xml, Format::Simple].into_iter().find_map(|format| read(text, format));
        let fix = "give quests as JSON, or records as `bygones quest format` prints them";
        record
            .filter(|record| !record.description.is_empty())
            .ok_or_else(|| Error::in_file(&source.name, format!("record {number} has no description; {fix}")))
    });
    records.collect()
}

/// The description in what a model has written after a prompt, once it has come to its end.
pub(super) fn finished(text: &str, format: Format) -> Option<&str> {
    let body = text.split_once("<|").map(|(body, _)| body.trim());
    if format != Format::Narrative {
        return body;
    }
    // A model that was not fine-tuned closes the quotation and then goes on to other things.
    let quoted = body.unwrap_or(text);
    let closing = quoted.match_indices('"').step_by(2).find(|(at, _)| quoted[at + 1..].starts_with('\n'));
    closing.map(|(at, _)| quoted[..at].trim()).or(body.map(|body| body.strip_suffix('"').unwrap_or(body)))
}
