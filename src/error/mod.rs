//! The one error type: a list of faults, and whose fault they are.

mod collector;
mod fault;

use std::fmt::{self, Display};
use std::path::Path;

pub(crate) use collector::{Faults, join_path};
pub use fault::{Fault, Span};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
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

/// What went wrong, as one or more [`Fault`]s. It displays them a line each, in words meant for the user.
///
/// ```
/// let error = bygones::Setting::parse("{\n  \"goals\": [{ \"archetype\": \"avanger\", \"count\": 2 }]\n}").unwrap_err();
/// let fault = &error.faults()[0];
/// assert_eq!(fault.span.as_ref().map(|span| span.line), Some(2));
/// assert_eq!(fault.fix.as_deref(), Some("did you mean `avenger`?"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    faults: Vec<Fault>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, faults: vec![Fault::new(message)] }
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Bad input that concerns a file as a whole.
    pub(crate) fn in_file(file: impl Display, message: impl Display) -> Self {
        Fault::in_file(file, message).into()
    }

    /// Bad input on a line whose text is not at hand.
    pub(crate) fn on_line(file: impl Display, line: usize, message: impl Display) -> Self {
        Fault::in_file(file, message).at(Span::line(line)).into()
    }

    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "Stopped.")
    }

    pub(crate) fn writing(path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot write {}: {cause}", path.display()))
    }

    /// One error that reports all of `errors`, or `Ok` if there are none.
    pub(crate) fn all(errors: impl IntoIterator<Item = impl Into<Error>>) -> Result<()> {
        let joined = errors.into_iter().map(Into::into).reduce(|mut first: Self, next| {
            first.faults.extend(next.faults);
            first
        });
        joined.map_or(Ok(()), Err)
    }

    /// Adds a last line, such as what was saved in spite of the error.
    pub(crate) fn followed_by(mut self, message: impl Display) -> Self {
        self.faults.push(Fault::new(message));
        self
    }

    pub(crate) fn into_faults(self) -> Vec<Fault> {
        self.faults
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each thing that is wrong. There is at least one.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self { kind: ErrorKind::Input, faults: vec![fault] }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.faults.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}
