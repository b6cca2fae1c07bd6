//! Quests: their outlines, where they come from, and how they are described. Knows nothing of the director.

pub(crate) mod hooks;
pub(crate) mod outline;
pub(crate) mod text;
