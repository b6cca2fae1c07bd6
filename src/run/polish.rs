//! Has a language model, or anything else, reword a run's stories.

use super::Run;
use crate::cast::Sentence;

impl Run {
    /// Offers each paragraph of each story to `rewrite`, with the names that it must keep. What comes back is stored
    /// beside the original, as [`Sentence::polished`], until the next telling. A paragraph that the writer has edited or
    /// locked is never offered.
    pub fn polish<E>(&mut self, mut rewrite: impl FnMut(&str, &[&str]) -> Result<Option<String>, E>) -> Result<(), E> {
        let stories = self.told.cast.characters.iter_mut().map(|character| &mut character.backstory);
        for paragraph in stories.flat_map(|story| story.chunk_by_mut(|_, next| !next.paragraph)) {
            if paragraph.iter().any(|sentence| sentence.edited || sentence.locked) {
                continue;
            }
            let spans: Vec<_> = paragraph.iter().flat_map(|sentence| sentence.wording.spans()).collect();
            let names: Vec<_> = spans.iter().filter(|(_, id)| id.is_some()).map(|(name, _)| name.as_str()).collect();
            paragraph[0].polished = rewrite(&Sentence::join(paragraph), &names)?;
        }
        Ok(())
    }
}
