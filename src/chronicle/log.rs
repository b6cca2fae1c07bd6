//! The log file: an event a line.
