//! Descriptive statistics and rank tests.
