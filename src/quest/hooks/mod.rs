//! Quests that grow from what a history left unresolved.

use crate::chronicle::CharacterId;
use crate::error::Result;
use crate::input::Document;
use crate::quest::outline::Outline;
use crate::sift::Index;
use crate::story::render::Stage;
use crate::story::theme::{Theme, ThemeFile};

/// Reports the faults in the `quests` of each of a theme's files.
pub(crate) fn check(_theme: &Theme, _layers: &[(Document, ThemeFile)]) -> Result<()> {
    Ok(())
}

/// The quests that the living could give today.
pub(crate) fn grow(
    _stage: &Stage<'_>,
    _index: &Index<'_>,
    _featured: &[CharacterId],
    _seed: u64,
) -> Result<Vec<Outline>> {
    Ok(Vec::new())
}
