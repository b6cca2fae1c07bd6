//! The events that a cast cites, in plain words.

use std::collections::{BTreeMap, BTreeSet};

use super::say_alone;
use crate::cast::{Cast, Evidence, Sentence, Wording};
use crate::chronicle::{CharacterId, EventId};
use crate::parallel;
use crate::story::wording::piece::{Composed, Form, Piece};
use crate::story::wording::render::{Renderer, View};
use crate::story::wording::value::{Scope, Value};

impl Renderer<'_> {
    /// One event in the theme's words, with "someone" for a person whom they need and the log leaves out.
    pub(crate) fn themed_line(&self, id: EventId) -> Option<Composed> {
        let roles = Vec::new();
        let scope = Scope::new(self.history, None, &roles);
        let say = |fills_gaps| say_alone(Scope { fills_gaps, ..scope }, "line", Value::Event(id), id.index());
        say(false).or_else(|| say(true))
    }

    /// One event in plain words.
    pub(crate) fn line(&self, id: EventId) -> Wording {
        let composed = self.themed_line(id).unwrap_or_else(|| {
            let event = &self.history[id];
            let named = |who: Option<CharacterId>| who.map(|who| Piece::Person(who, Form::Full));
            let action = Piece::Text(format!(" {} ", self.history.action_name(id).replace(['_', '-'], " ")));
            let pieces = [named(event.subject), Some(action), named(event.object), Some(Piece::Text(".".to_owned()))];
            Composed { pieces: pieces.into_iter().flatten().collect(), ..Composed::default() }
        });
        self.sentence(View::Plain, &composed).wording
    }

    /// Every event that `cast` refers to or that is `cited`, with all of their causes.
    pub(super) fn evidence(&self, public: &Self, cast: &Cast, cited: &[EventId]) -> BTreeMap<usize, Evidence> {
        let mut wanted: BTreeSet<usize> =
            cast.threads.iter().flat_map(|thread| &thread.events).chain(&cast.timeline).copied().collect();
        wanted.extend(cast.groups.iter().flat_map(|group| &group.events));
        wanted.extend(cited.iter().map(|id| id.index()));
        for character in &cast.characters {
            wanted.extend(character.sentences().flat_map(|sentence: &Sentence| &sentence.events));
            wanted.extend(character.relationships.iter().flat_map(|relationship| &relationship.events));
            wanted.extend(&character.record);
            wanted.extend(character.secrets.iter().map(|secret| secret.event));
        }
        let mut all = Vec::new();
        while let Some(index) = wanted.pop_last() {
            wanted.extend(self.causes(EventId::new(index)));
            all.push(index);
        }
        parallel::map(&all, |&index| (index, self.evidence_of(public, EventId::new(index)))).into_iter().collect()
    }

    fn causes(&self, id: EventId) -> impl Iterator<Item = usize> + use<> {
        let event = &self.history[id];
        [event.cause, event.also, event.about]
            .into_iter()
            .flatten()
            .filter(move |&cause| cause < id)
            .map(EventId::index)
    }

    pub(crate) fn evidence_of(&self, public: &Self, id: EventId) -> Evidence {
        let (history, event) = (self.history, &self.history[id]);
        Evidence {
            date: self.date(event.day),
            action: history.action_name(id).to_owned(),
            wording: if history.is_secret(id) { self } else { public }.line(id),
            characters: event.characters().map(|who| history.chronicle.labels.character(who)).collect(),
            causes: Vec::from_iter(self.causes(id).collect::<BTreeSet<_>>()),
            secret: history.is_secret(id),
            authored: event.authored,
        }
    }
}
