//! Collects what is wrong in one value, so that a file's faults can be reported together.

use std::fmt::Display;

use super::{Fault, Span};

/// Messages, each at a field path such as `goals[2].share`. `Document::report` gives them their file and line.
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

    /// The faults, for a value that stands on one line of `file`.
    pub fn on_line(self, file: &str, line: &Span) -> impl Iterator<Item = Fault> {
        self.found
            .into_iter()
            .map(move |(field, message)| Fault::in_file(file, message).in_field(&field).at(line.clone()))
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
