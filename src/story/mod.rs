//! Chooses a life's beats, then words them from a theme.

pub(crate) mod cast;
