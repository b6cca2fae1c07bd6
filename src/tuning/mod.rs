//! The profile problem.
