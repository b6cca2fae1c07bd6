//! Who was in which group, rank or state, and when.

use crate::chronicle::{Action, CharacterId, Chronicle, EventId};
use crate::story::history::History;

/// One time in a group, a rank or a state. A death does not end it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tenure {
    /// The `join` or `become`, whose `detail` says in what.
    pub start: EventId,
    pub end: Option<EventId>,
}

/// Begins or ends one of the `tenures` of the subject of `id`, if that event does.
pub(super) fn follow(tenures: &mut Vec<Tenure>, id: EventId, chronicle: &Chronicle) {
    let Some(detail) = chronicle[id].detail else { return };
    match chronicle[id].action {
        Action::JOIN | Action::BECOME => tenures.push(Tenure { start: id, end: None }),
        Action::LEAVE | Action::CEASE => {
            let is_ended =
                |tenure: &&mut Tenure| tenure.end.is_none() && chronicle[tenure.start].detail == Some(detail);
            tenures.iter_mut().find(is_ended).into_iter().for_each(|tenure| tenure.end = Some(id));
        }
        _ => {}
    }
}

impl<'a> History<'a> {
    /// The name of the kind of group, the rank or the state that `start` began.
    pub fn standing_name(&self, start: EventId) -> &'a str {
        self[start].detail.map_or("", |detail| self.chronicle.vocabulary.detail_name(detail))
    }

    /// The tenures of `who` in any of `kinds`, which are names or classes joined by `+`, the latest first.
    pub fn tenures_in(&self, who: CharacterId, kinds: &str) -> impl Iterator<Item = &Tenure> {
        self[who].tenures.iter().rev().filter(move |tenure| {
            self.is_a(tenure.start, kinds) || kinds.split('+').any(|kind| kind == self.standing_name(tenure.start))
        })
    }

    /// What began the state that keeps `who` out of everyday life today, such as prison.
    pub fn confinement(&self, who: CharacterId) -> Option<EventId> {
        let tenure = self.tenures_in(who, "confinement").find(|tenure| tenure.end.is_none())?;
        self.is_alive(who).then_some(tenure.start)
    }

    /// What began the tenure in any of `kinds` that `who` held when the event `at` happened.
    pub fn held_at(&self, who: CharacterId, kinds: &str, at: EventId) -> Option<EventId> {
        let held = |tenure: &&Tenure| tenure.start <= at && tenure.end.is_none_or(|end| end >= at);
        self.tenures_in(who, kinds).find(held).map(|tenure| tenure.start)
    }

    /// What began their latest rank or membership that is not secret, unless they have taken a trade since it ended.
    pub fn rank(&self, who: CharacterId) -> Option<EventId> {
        let is_job = |tenure: &&Tenure| {
            self[tenure.start].group.is_some()
                && self.theme.phrases.contains_key(&format!("worker.{}", self.standing_name(tenure.start)))
        };
        let jobs = || self[who].tenures.iter().rev().filter(|tenure| !self[tenure.start].secret).filter(is_job);
        let latest = jobs().find(|tenure| tenure.end.is_none()).or_else(|| jobs().next())?;
        let took_trade =
            |end: EventId| self[who].events.iter().any(|&id| id > end && self[id].action == Action::TAKE_TRADE);
        (!latest.end.is_some_and(took_trade)).then_some(latest.start)
    }
}
