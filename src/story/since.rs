//! What has happened since a run was made: the turns that a story has gained, and the town's news.

use crate::cast::News;
use crate::chronicle::{Action, CharacterId, EventId};
use crate::story::facts;
use crate::story::history::History;
use crate::story::portrait::Portrait;
use crate::story::wording::render::Renderer;

/// The least weight of a turn in a life, and of news.
const TURN: f64 = 6.0;
const NEWS: f64 = 4.0;
/// The most open turns that a story gains, and the most secret ones.
const MOST_TURNS: [usize; 2] = [2, 1];
/// What an event weighs more for the player's being in it.
const PLAYERS_PART: f64 = 3.5;

fn has_player(history: &History<'_>, id: EventId) -> bool {
    history[id].characters().any(|who| history.is_player(who))
}

/// Adds the weightiest of what `who` has done or undergone since the event `first`. The histories are the true one and
/// the public one.
pub(super) fn add_turns(portrait: &mut Portrait, who: CharacterId, first: usize, histories: [&History<'_>; 2]) {
    let (history, life) = (histories[0], &histories[0][who]);
    // Someone whom no plot fits any more is told by their turns alone.
    let has_story = !portrait.backstory.is_empty();
    let weight = |id: EventId| {
        let is_milestone =
            history[id].action == Action::MARRY || !has_story && [life.entry, life.death].contains(&Some(id));
        history.weight(id).max(if is_milestone { TURN } else { 0.0 })
            + if has_player(history, id) { PLAYERS_PART } else { 0.0 }
    };
    let is_cited = |id: EventId| portrait.backstory.iter().any(|line| line.events.contains(&id));
    let is_turn = |&id: &EventId| {
        let event = &history[id];
        // After a story has ended in a death, only what caused it can be added.
        let is_in_place = !has_story || life.death.is_none_or(|death| history[death].cause == Some(id));
        let leads_on =
            event.action == Action::ATTACK && history.effects(id).any(|effect| history.is_a(effect, "kill+wound"));
        (id.index() >= first || !has_story)
            && [event.subject, event.object].contains(&Some(who))
            && (event.action != Action::FEEL || event.subject == Some(who))
            && weight(id) >= TURN
            && is_in_place
            && !leads_on
            && !is_cited(id)
    };
    let mut turns = Vec::new();
    for (is_secret, most) in [false, true].into_iter().zip(MOST_TURNS) {
        let mut events: Vec<_> =
            life.events.iter().copied().filter(is_turn).filter(|&id| history.is_secret(id) == is_secret).collect();
        events.sort_by(|&first, &second| weight(second).total_cmp(&weight(first)));
        turns.extend(events.into_iter().take(most));
    }
    turns.sort_unstable();
    facts::append(portrait, who, ("since", &turns), &|_| None, histories);
}

impl Renderer<'_> {
    /// The events from `first` on that people would talk of. Whatever is not secret is worded by the `public` renderer.
    pub(crate) fn news(&self, public: &Self, first: usize) -> Vec<News> {
        let history = self.history;
        let is_news = |&id: &EventId| {
            let event = &history[id];
            let is_milestone =
                matches!(event.action, Action::BIRTH | Action::ADOPT | Action::MARRY | Action::DIE | Action::EXILE);
            let is_a_life = event.action == Action::ARRIVE && event.age > 0 || is_milestone;
            // A fight is told by how it ended, and an open killing says that someone died.
            let is_told_by_another = match event.action {
                Action::ATTACK => history
                    .chronicle
                    .events
                    .get(id.index() + 1)
                    .is_some_and(|next| [next.cause, next.also].contains(&Some(id))),
                Action::DIE => {
                    event.cause.is_some_and(|cause| history[cause].action == Action::KILL && !history[cause].secret)
                }
                _ => false,
            };
            !is_told_by_another
                && (is_a_life || event.authored || history.weight(id) >= NEWS || has_player(history, id))
        };
        let events = (first..history.chronicle.events.len()).map(EventId::new);
        events.filter(is_news).map(|id| self.report(public, id)).collect()
    }

    pub(crate) fn report(&self, public: &Self, id: EventId) -> News {
        News { event: id.index(), evidence: self.evidence_of(public, id) }
    }
}
