//! Reads a whole log, from JSON or from a table.

use std::path::Path;

use super::dialect::{self, Dialect, advice};
use super::own::read_own;
use super::raw_event::{KEYS, Key, RawEvent};
use super::read::Reader;
use super::split::RawEvents;
use super::table::Columns;
use super::value::FieldValue;
use crate::chronicle::{Chronicle, EventId, Vocabulary};
use crate::error::{Error, Fault, Result, Span};
use crate::input::table::{Table, is_workbook};
use crate::input::{Project, Source};

const MAX_FAULTS: usize = 20;

/// What a log calls a character, a thing or an event.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, schemars::JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Id {
    /// An event's number.
    Number(i64),
    /// An id such as `c17`, or a name.
    Name(String),
}

impl std::fmt::Display for Id {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

/// A history read from a file.
#[derive(Debug)]
pub(crate) struct Log {
    pub chronicle: Chronicle,
    /// Warnings of what was ignored in the file, and how often.
    pub warnings: Vec<Fault>,
    /// The names of the file's fields that were not read.
    pub ignored: Vec<String>,
    /// The file's own id for each event; empty when they count from 0.
    pub(super) ids: Vec<Id>,
}

impl From<Chronicle> for Log {
    fn from(chronicle: Chronicle) -> Self {
        Self { chronicle, warnings: Vec::new(), ignored: Vec::new(), ids: Vec::new() }
    }
}

impl Log {
    /// Reads JSON, CSV or a workbook, whatever the file's extension.
    pub fn open(project: &Project, path: &Path, vocabulary: Vocabulary, dialect: &Dialect) -> Result<Self> {
        let file = project.reader(path).filter(|_| dialect.is_ours());
        if let Some(chronicle) = file.and_then(|file| read_own(file, &vocabulary)) {
            return Ok(chronicle.into());
        }
        let (name, bytes) = (project.path(path).display().to_string(), project.bytes(path)?);
        if is_workbook(&bytes) {
            return Self::from_table(&Table::open(project, path, None, &expected(dialect))?, vocabulary, dialect);
        }
        Self::parse(&Source::decode(name, bytes)?, vocabulary, dialect)
    }

    /// Reads JSON or CSV.
    pub fn parse(source: &Source, vocabulary: Vocabulary, dialect: &Dialect) -> Result<Self> {
        let is_json = source.text.trim_start().chars().next().is_none_or(|first| matches!(first, '{' | '[' | '/'));
        if is_json && !dialect.is_nested() {
            return Self::from_json(source, vocabulary, dialect);
        }
        Self::from_table(&Table::parse(source, &expected(dialect))?, vocabulary, dialect)
    }

    /// Reads JSON with the engine's own field names.
    pub fn read(source: &Source, vocabulary: Vocabulary) -> Result<Self> {
        Self::from_json(source, vocabulary, &Dialect::default())
    }

    fn from_json(source: &Source, vocabulary: Vocabulary, dialect: &Dialect) -> Result<Self> {
        match dialect.is_ours().then(|| read_own(source.text.as_bytes(), &vocabulary)).flatten() {
            Some(chronicle) => Ok(chronicle.into()),
            None => Self::from_any_json(source, vocabulary, dialect),
        }
    }

    pub(super) fn from_any_json(source: &Source, vocabulary: Vocabulary, dialect: &Dialect) -> Result<Self> {
        let mut records = RawEvents::new(source);
        let file = File { name: &source.name, span: &|offset| Span::line_at(&source.text, offset), dialect };
        file.read(vocabulary, |record| records.next(record))
    }

    fn from_table(table: &Table, vocabulary: Vocabulary, dialect: &Dialect) -> Result<Self> {
        let ((columns, mut ignored), mut rows) = (Columns::find(table, dialect)?, table.rows.iter());
        let mut log = File { name: &table.name, span: &Span::line, dialect }.read(vocabulary, |record| {
            record.spellings.extend(ignored.drain(..).map(|name| (name, None)));
            Ok(rows.next().inspect(|row| columns.fill(row, record)).map(|row| row.line))
        })?;
        log.warnings.extend(table.notes.iter().map(|note| Fault::in_file(&table.name, note)));
        Ok(log)
    }

    /// What the file calls this event: its `id`, or else its place from 0.
    pub fn id(&self, event: EventId) -> Id {
        self.ids.get(event.index()).cloned().unwrap_or_else(|| Id::Number(event.index() as i64))
    }
}

/// The names by which a table's header is found.
fn expected(dialect: &Dialect) -> Vec<&str> {
    dialect.fields.iter().map(|(_, name)| name.as_str()).chain(KEYS.iter().copied()).collect()
}

struct File<'f> {
    name: &'f str,
    /// Turns a record's place, as an offset or a line, into a span.
    span: &'f dyn Fn(usize) -> Span,
    dialect: &'f Dialect,
}

impl File<'_> {
    /// `next` fills a record and gives its place, or `None` at the end.
    fn read<'a>(
        &self,
        vocabulary: Vocabulary,
        mut next: impl FnMut(&mut RawEvent<'a>) -> Result<Option<usize>>,
    ) -> Result<Log> {
        let mut record = RawEvent { dialect: self.dialect.clone(), ..RawEvent::default() };
        let (mut reader, mut errors) = (Reader::new(vocabulary), Vec::new());
        while errors.len() < MAX_FAULTS {
            let Ok(Some(place)) = next(&mut record).map_err(|error| errors.push(error)) else { break };
            if reader.is_empty() {
                self.check_first(&record, place)?;
            }
            reader
                .add(&mut record, place)
                .map_err(|_| Error::in_file(self.name, "too large for the memory; split it"))?;
            if !reader.faults.is_empty() {
                errors.extend(reader.faults.drain(..).map(|message| self.fault(place, message)));
            }
        }
        if errors.len() >= MAX_FAULTS {
            errors.push(Error::in_file(self.name, format!("stopped reading after {} faults", errors.len())));
        }
        Error::all(errors)?;
        let (mut log, notes) = reader.finish(self.dialect).map_err(|(place, message)| self.fault(place, message))?;
        log.ignored = record.ignored();
        let events = &log.chronicle.events;
        let has_subjects = events.is_empty() || events.iter().any(|event| event.subject.is_some());
        let warnings = dialect::slips(&log.ignored, has_subjects).into_iter().chain(notes);
        log.warnings = warnings.map(|warning| Fault::in_file(self.name, warning)).collect();
        Ok(log)
    }

    /// A log with other names for its fields gets one fault that says so, and not one for each event.
    fn check_first(&self, record: &RawEvent<'_>, place: usize) -> Result<()> {
        let (lacks, ignored) = (|key: Key| record.values[key as usize] == FieldValue::Absent, record.ignored());
        let missing = [("day", lacks(Key::Day) && lacks(Key::Date)), ("action", lacks(Key::Action))];
        let missing = missing.into_iter().filter(|&(_, is_missing)| is_missing && !ignored.is_empty());
        Error::all(
            missing.map(|(field, _)| self.fault(place, format!("{field}: is missing; {}", advice(field, &ignored)))),
        )
    }

    fn fault(&self, place: usize, message: String) -> Error {
        Fault::in_file(self.name, message).at((self.span)(place)).into()
    }
}
