//! Tells a cast by beats alone, as format 1 did.

use std::collections::BTreeMap;

use super::{Memory, Portraits, Teller};
use crate::chronicle::{CharacterId, EventId};
use crate::error::Result;
use crate::sift::Index;
use crate::story::compose::Usage;
use crate::story::sitter::Sitter;
use crate::story::{beats, ensemble};

impl Teller<'_> {
    pub(super) fn by_beats(&self, index: &Index<'_>, memory: &Memory) -> Result<Portraits> {
        let (history, brief) = (self.history, self.brief);
        let mut people = ensemble::choose(history, brief.size, &brief.eligible, &self.own(), &brief.asked, &|who| {
            ensemble::worth(history, who)
        });
        let unedited = people.len();
        people.extend(self.added(&people));
        let episodes = beats::find(history, index, &people)?;
        let mut defining: BTreeMap<CharacterId, Vec<Vec<EventId>>> = BTreeMap::new();
        for found in brief.asked.iter().flat_map(|goal| &goal.matches) {
            found.who.into_iter().for_each(|who| defining.entry(who).or_default().push(found.events.clone()));
        }
        let sitter = |who| Sitter {
            history,
            who,
            episodes: &episodes[&who],
            defining: defining.get(&who).map_or(&[], Vec::as_slice),
            words: brief.words,
        };
        let mut usage = Usage::default();
        let mut portraits = Vec::new();
        for (position, &who) in people.iter().enumerate() {
            let (portrait, used) = sitter(who).portray(&usage, brief.seed, &[]);
            if position < unedited {
                usage.absorb(&used);
            }
            portraits.push((who, portrait));
        }
        for (who, portrait) in &mut portraits {
            self.retell(*who, portrait, memory, |seed, pinned| sitter(*who).portray(&usage, seed, pinned).0);
        }
        Ok(portraits)
    }
}
