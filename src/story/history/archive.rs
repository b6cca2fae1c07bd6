//! The true history and the public one of a world that is still going on, kept up to date a few events at a time.

use std::collections::BTreeSet;

use super::{Digest, History};
use crate::chronicle::{Action, Chronicle, EventId};
use crate::theme::Theme;

/// It is always given the same theme, and a chronicle that only grows.
pub(crate) struct Archive {
    truth: Digest,
    /// `None` if the theme has no plots, and so tells everything from the true history.
    public: Option<PublicSide>,
}

struct PublicSide {
    chronicle: Chronicle,
    /// The action that stands for a hidden event.
    blank: Action,
    digest: Digest,
}

impl Archive {
    pub fn new(chronicle: &Chronicle, theme: &Theme, today: i32) -> Self {
        let truth = Digest::new(chronicle, theme, today);
        let censored = theme.has_plots().then(|| History::with_digest(chronicle, theme, today, &truth).censored());
        let public = censored.flatten().map(|(chronicle, blank)| PublicSide {
            digest: Digest::new(&chronicle, theme, today),
            chronicle,
            blank,
        });
        Self { truth, public }
    }

    /// The true history and the public one.
    pub fn histories<'a>(&'a self, chronicle: &'a Chronicle, theme: &'a Theme, today: i32) -> [History<'a>; 2] {
        let public =
            self.public.as_ref().map_or((chronicle, &self.truth), |public| (&public.chronicle, &public.digest));
        [(chronicle, &self.truth), public]
            .map(|(chronicle, digest)| History::with_digest(chronicle, theme, today, digest))
    }

    pub fn catch_up(&mut self, chronicle: &Chronicle, theme: &Theme, today: i32) {
        let first = self.truth.len();
        self.truth.catch_up(chronicle, theme, today);
        let Some(public) = &mut self.public else { return };
        let truth = History::with_digest(chronicle, theme, today, &self.truth);
        for id in stirred_up(&truth, first) {
            let known = truth.as_known(id, public.blank);
            if std::mem::replace(&mut public.chronicle.events[id.index()], known) != known {
                public.digest.revise(id, truth.is_secret(id), &public.chronicle, theme);
            }
        }
        let new = (first..chronicle.events.len()).map(|index| truth.as_known(EventId::new(index), public.blank));
        public.chronicle.events.extend(new);
        public.chronicle.characters = chronicle.characters;
        public.digest.catch_up(&public.chronicle, theme, today);
    }
}

/// The events before `first` of which the later ones may have brought more to light: the secrets that those follow
/// from, every secret that is linked to one of them, and whatever followed from any.
fn stirred_up(truth: &History<'_>, first: usize) -> BTreeSet<EventId> {
    let causes = |id: EventId| [truth[id].cause, truth[id].also, truth[id].about].into_iter().flatten();
    let mut waiting: Vec<_> = (first..truth.chronicle.events.len()).map(EventId::new).flat_map(causes).collect();
    let mut found = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        if id.index() < first && found.insert(id) && truth[id].secret {
            waiting.extend(causes(id).chain(truth.effects(id)).chain(truth.side_effects(id)));
        }
    }
    found
}
