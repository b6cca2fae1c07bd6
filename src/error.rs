//! The one error type, and the collector that lets a file's faults be reported together.

use std::fmt::{self, Display};
use std::path::Path;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or argument is wrong, and the message says how to mend it.
    Input,
    /// The work itself failed, for example on a full disk.
    Failed,
    /// A setting's goals were required and not met.
    GoalsUnmet,
    /// The work was asked to stop.
    Interrupted,
}

/// What went wrong, in words meant for the user. Several faults take a line each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    pub(crate) fn writing(path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot write {}: {cause}", path.display()))
    }

    /// One error that reports all of `errors`, or `Ok` if there are none.
    pub(crate) fn all(errors: impl IntoIterator<Item = Error>) -> Result<()> {
        let joined = errors.into_iter().reduce(|first, next| Self::new(first.kind, format!("{first}\n{next}")));
        joined.map_or(Ok(()), Err)
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Faults found in a value, each at a field path such as `goals[2].share`.
/// `Document::report` turns them into an error with file and line.
#[derive(Debug, Default)]
pub(crate) struct Faults {
    prefix: String,
    pub found: Vec<(String, String)>,
}

impl Faults {
    pub fn add(&mut self, field: &str, message: impl Display) {
        self.found.push((join_path(&self.prefix, field), message.to_string()));
    }

    /// Runs `check` with paths taken as relative to `field`.
    pub fn within<T>(&mut self, field: &str, check: impl FnOnce(&mut Self) -> T) -> T {
        let inner = join_path(&self.prefix, field);
        let outer = std::mem::replace(&mut self.prefix, inner);
        let result = check(self);
        self.prefix = outer;
        result
    }

    pub fn require_range<T: PartialOrd + Display>(&mut self, field: &str, value: T, low: T, high: T) {
        if !(low <= value && value <= high) {
            self.add(field, format!("{value} is out of range; use a value from {low} to {high}"));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }
}

pub(crate) fn join_path(prefix: &str, field: &str) -> String {
    if prefix.is_empty() || field.is_empty() || field.starts_with('[') {
        format!("{prefix}{field}")
    } else {
        format!("{prefix}.{field}")
    }
}
