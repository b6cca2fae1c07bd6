//! The history as the town knows it. Whatever is told from this cannot give a secret away.

use crate::chronicle::{Action, Chronicle, Event, EventId};
use crate::story::history::History;

/// The action that replaces a hidden event, so that the others keep their ids. No pattern can match this name.
const BLANK: &str = "(hidden)";

impl History<'_> {
    /// The chronicle without its secrets, or `None` if it has none. A hidden deed that left a sign stays, with only
    /// what the sign shows: who suffered, where, and the loss of what.
    pub fn public_chronicle(&self) -> Option<Chronicle> {
        (!self.secrets.is_empty()).then(|| self.censored()).flatten().map(|(public, _)| public)
    }

    /// The same in any case, with the action that stands for a hidden event.
    pub(super) fn censored(&self) -> Option<(Chronicle, Action)> {
        let mut public = self.chronicle.clone();
        let blank = public.vocabulary.add_action(BLANK)?;
        for (index, event) in public.events.iter_mut().enumerate() {
            *event = self.as_known(EventId::new(index), blank);
        }
        Some((public, blank))
    }

    /// The event as the town knows it.
    pub(super) fn as_known(&self, id: EventId, blank: Action) -> Event {
        let event = self[id];
        if !self.is_secret(id) {
            let cause = event.cause.filter(|&cause| !self.is_secret(cause) || self.is_death(id));
            Event { cause, also: event.also.filter(|&also| !self.is_secret(also)), ..event }
        } else if self.sign_of(id).is_some() {
            let Event { day, action, object, against, place, item, detail, .. } = event;
            Event { object, against, place, item, detail, secret: true, ..Event::new(day, action) }
        } else {
            Event::new(event.day, blank)
        }
    }

    fn is_death(&self, id: EventId) -> bool {
        self[id].characters().any(|who| self[who].death == Some(id))
    }

    /// The first open event that shows that the hidden `deed` was done: a death, a loss or a charge.
    pub fn sign_of(&self, deed: EventId) -> Option<EventId> {
        self.effects(deed).find(|&id| !self.is_secret(id) && (self[id].about == Some(deed) || self.is_death(id)))
    }

    /// What a public sentence cites for `id`: the event itself or, if that is hidden, its sign.
    pub fn in_public(&self, id: EventId) -> Option<EventId> {
        if self.is_secret(id) { self.sign_of(id) } else { Some(id) }
    }
}
