//! Tells a cast by beats alone, as format 1 did.

use std::collections::BTreeMap;

use super::{Memory, Portraits, Teller};
use crate::chronicle::{CharacterId, EventId};
use crate::error::Result;
use crate::sift::Index;
use crate::story::beats::writer::BeatWriter;
use crate::story::wording::compose::Usage;
use crate::story::{beats, ensemble};

impl Teller<'_> {
    pub(super) fn by_beats(&self, index: &Index<'_>, memory: &Memory) -> Result<(Portraits, [Usage; 2])> {
        let (history, assignment) = (self.history, self.assignment);
        let worth = |who| ensemble::worth(history, who);
        let mut people = match &self.earlier {
            Some(earlier) => earlier.portraits.keys().copied().collect(),
            None => {
                ensemble::choose(history, assignment.size, &assignment.eligible, &self.own(), &assignment.asked, &worth)
            }
        };
        let unedited = if self.earlier.is_some() { 0 } else { people.len() };
        people.extend(self.added(&people));
        let episodes = beats::find(history, index, &people)?;
        let mut defining: BTreeMap<CharacterId, Vec<Vec<EventId>>> = BTreeMap::new();
        for found in assignment.asked.iter().flat_map(|goal| &goal.matches) {
            found.who.into_iter().for_each(|who| defining.entry(who).or_default().push(found.events.clone()));
        }
        let writer = |who| BeatWriter {
            history,
            who,
            episodes: &episodes[&who],
            defining: defining.get(&who).map_or(&[], Vec::as_slice),
            words: assignment.words,
            earlier: self.earlier_beats(who, false),
        };
        let mut usage = self.earlier.as_ref().map(|earlier| earlier.usage[0].clone()).unwrap_or_default();
        let mut portraits = Vec::new();
        for (position, &who) in people.iter().enumerate() {
            let (portrait, used) = writer(who).portray(&usage, assignment.seed, &[]);
            if position < unedited {
                usage.absorb(&used);
            }
            portraits.push((who, portrait));
        }
        for (who, portrait) in &mut portraits {
            self.retell(*who, portrait, memory, |seed, pinned| writer(*who).portray(&usage, seed, pinned).0);
        }
        Ok((portraits, [usage, Usage::default()]))
    }
}
