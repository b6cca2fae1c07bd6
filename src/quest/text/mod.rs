//! Prompt formats, filters and describers.
