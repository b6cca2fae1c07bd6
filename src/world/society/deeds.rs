//! Has a given deed done, through the same behaviour as the world's own, so that the world answers it in the same way.

use super::World;
use super::agenda::Step;
use super::person::{BITTER, Feeling, Status};
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, Event, EventId, GroupId, PlaceId};
use crate::rulebook::{Chance, Limit};
use crate::script::{Staging, gravity};

pub(crate) type Deed = crate::script::Deed<CharacterId, EventId>;

impl World {
    /// Returns the deed's event, or `None` if it could not be done. Its people are at home, and old enough.
    pub(super) fn perform_deed(&mut self, deed: Deed) -> Option<EventId> {
        let start = self.pending.len();
        let earlier = match self.book.rule_for(deed.action, deed.detail) {
            Some(rule) => {
                self.perform_by_rule(rule, &deed);
                None
            }
            None => self.perform_built_in(&deed),
        };
        let is_it = |event: &Event| event.action == deed.action && event.subject == deed.people[0];
        let Some(found) = self.pending[start..].iter().position(is_it) else { return earlier };
        let event = &mut self.pending[start + found];
        (event.motive, event.place) = (deed.motive.or(event.motive), deed.place.or(event.place));
        Some(EventId::new(self.flushed + start + found))
    }

    /// Returns an earlier event that stands for the deed, where it is done already.
    fn perform_built_in(&mut self, deed: &Deed) -> Option<EventId> {
        let who = deed.people[0]?;
        let place = deed.place.unwrap_or_else(|| self.place_of(deed.people[1].unwrap_or(who)));
        let secret = deed.about.and_then(|about| self.secret_of(about));
        match (deed.action, deed.people[1], deed.cause, secret) {
            (Action::MARRY, ..) => return self[who].spouse.map(|(_, wedding)| wedding),
            (Action::JOIN | Action::LEAVE | Action::BECOME | Action::CEASE, ..) => {
                return self.change_standing(who, deed);
            }
            (Action::KILL, Some(victim), Some(cause), _) => {
                let hidden = deed.secret.unwrap_or_else(|| self.rolls(Chance::KillInSecret, who));
                self.kill(who, victim, cause, None, place, Some(hidden));
            }
            (Action::DIE, ..) => {
                let how = self.detail_of(deed).unwrap_or(Detail::SICKNESS);
                self.die(who, how, deed.cause, None);
            }
            (Action::RETURN, ..) => {
                let (Status::Exiled(exile, _) | Status::Gone(exile)) = self[who].status else { return None };
                let cell = self.any_home_near(Some(who));
                self.come_home_to(cell, who, exile, None);
            }
            (Action::OWN | Action::MAKE, ..) => self.create(who, deed.action),
            (Action::RECONCILE, Some(other), Some(cause), _) => {
                self.reconcile([who, other], deed.people[2], Detail::WORDS, cause, cause)
            }
            (Action::CONFESS, .., Some(secret)) => self.confess(who, secret, None, None),
            (Action::REVEAL, _, Some(cause), Some(secret)) => self.reveal(who, secret, cause),
            (Action::ACCUSE, Some(suspect), _, Some(secret)) => self.blame(who, suspect, secret, None),
            _ => {
                let event = self.record_deed(who, deed, place);
                self.answer_deed(who, deed, event);
            }
        }
        None
    }

    /// The deed's own detail, or else one that suits it.
    fn detail_of(&mut self, deed: &Deed) -> Option<Detail> {
        let [who, other, _] = deed.people;
        let trade = |who: Option<CharacterId>| self.staged_life(who?).and_then(|life| life.trade).or(self[who?].trade);
        let details = Staging::of(deed.action, None, &self.book).unwrap_or_default().details;
        match deed.action {
            _ if deed.detail.is_some() || deed.item.is_some() => deed.detail,
            Action::TEACH => trade(other).filter(|_| trade(who).is_none()).or(trade(who)),
            Action::INVITE | Action::VENTURE | Action::COMPETE | Action::BLUNDER => trade(who),
            Action::DIE => Some(if self.age(who?) < 70 { Detail::SICKNESS } else { Detail::OLD_AGE }),
            Action::WOUND if !self.book.allows(Limit::Maiming) => Some(self.choose(&details[..2])),
            Action::STEAL | Action::EXILE => details.first().copied(),
            _ => (!details.is_empty()).then(|| self.choose(&details)),
        }
    }

    fn record_deed(&mut self, who: CharacterId, deed: &Deed, place: PlaceId) -> EventId {
        let is_later = deed.about.is_some_and(|about| about.index() < self.flushed);
        let detail =
            if deed.action == Action::WITNESS { is_later.then_some(Detail::DISCOVERY) } else { self.detail_of(deed) };
        let is_usually_secret = deed.about.is_some() || matches!(deed.action, Action::STRAY | Action::SABOTAGE);
        let is_secret = deed.secret.unwrap_or(is_usually_secret && self.rates.secrets.is_on());
        let cause = deed.cause.filter(|_| deed.action != Action::WITNESS);
        let draft = self.deed(who, deed.action).concerning(deed.people[2]).detail(detail).item(deed.item).at(place);
        let draft = deed.people[1].into_iter().fold(draft, |draft, other| draft.to(other));
        draft.because(cause).secretly(is_secret).with(|event| event.about = deed.about).emit()
    }

    /// What follows at once from a deed that has been recorded as `event`.
    fn answer_deed(&mut self, who: CharacterId, deed: &Deed, event: EventId) {
        let Some(&mut Event { secret: is_secret, detail, .. }) = self.recent_mut(event) else { return };
        let (other, secret) = (deed.people[1].unwrap_or(who), deed.about.and_then(|about| self.secret_of(about)));
        deed.item.into_iter().for_each(|item| self.move_item(item, deed.action, [who, other], event));
        match deed.action {
            Action::EXILE => self.leave_town(who, detail == Some(Detail::MOVED_ON), event),
            Action::FEEL => self.begin_to_feel(deed, event),
            Action::COURT => self.fall_in_love(who, other, event),
            Action::STRAY if deed.secret.is_none() => self.schedule(0..5, Step::Suspicion, other, who, event),
            Action::WITNESS => secret.into_iter().for_each(|secret| self.learn(who, secret, event)),
            Action::CONFIDE => secret.into_iter().for_each(|secret| self.learn(other, secret, event)),
            Action::TEACH => self.be_taught(other, who, event),
            Action::RELENT | Action::SPARE | Action::FORGIVE => self[who].forget(other, Feeling::Grudge),
            Action::VOW => self.feel(who, Feeling::Grudge, other, BITTER + 2, deed.cause.unwrap_or(event)),
            Action::WAIVE | Action::SEIZE => self[other].forget(who, Feeling::Debt),
            Action::DISOWN => self.fall_out_with_parent(other, who, event),
            Action::REBUFF | Action::NEGLECT => self.estrange(who, other, event),
            Action::RUIN | Action::FAIL => self[who].stores = 0,
            Action::WOUND if !is_secret => self.shed_blood(who, other, event),
            _ => {}
        }
        if deed.action == Action::WOUND && !matches!(detail, Some(Detail::BEATING | Detail::BROKEN_BONE)) {
            self[other].strength = 3;
        }
        if let Some(heat) = gravity(deed.action) {
            self.wrong_done(Wrong { deed: event, doer: who, victim: other, heat }, is_secret);
        } else if is_a_kindness(deed.action) && !is_secret {
            self.feel(other, Feeling::Gratitude, who, 6, event);
            self.remember_kindness(other, who, event, 0.45);
        }
    }

    fn be_taught(&mut self, pupil: CharacterId, mentor: CharacterId, teaching: EventId) {
        self[pupil].mentor = Some((mentor, teaching)).filter(|_| !self.is_family(mentor, pupil));
        let trade = self.recent_mut(teaching).and_then(|event| event.detail);
        let is_settled = self.has_job(pupil) || self.staged_life(pupil).is_some_and(|life| life.trade.is_some());
        if trade.is_some() && trade != self[pupil].trade && !is_settled {
            self.take_trade(pupil, trade, Some(teaching));
        }
    }

    /// Returns what began the standing, if it is held already.
    fn change_standing(&mut self, who: CharacterId, deed: &Deed) -> Option<EventId> {
        let id = self.book.standing_of(deed.detail?)?;
        let (kind, level, held) = (self.book.standings[id].group, self.book.standings[id].level, self[who].holds(id));
        match (deed.action, held) {
            (Action::LEAVE, Some(held)) => self.leave_group(who, held.group?, deed.cause),
            (Action::CEASE, Some(_)) => self.cease(who, id, deed.cause),
            (Action::LEAVE | Action::CEASE, None) => {}
            (_, Some(held)) => return Some(held.since),
            (Action::JOIN, None) => {
                let of_kind = (0..self.rules.groups.len()).filter(|&group| Some(self.rules.groups[group].kind) == kind);
                let numbered = of_kind
                    .map(GroupId::new)
                    .nth(deed.group)
                    .filter(|_| self.book.groups[kind.unwrap_or(0)].intake.is_none());
                self.join_group(who, numbered.or_else(|| self.group_to_join(id, None))?, deed.cause);
            }
            _ if level.is_some() => self.seat(who, id, deed.cause),
            _ => self.enter_state(who, id, deed.cause, None, None),
        }
        None
    }
}

pub(super) fn is_a_kindness(action: Action) -> bool {
    use Action as A;
    [A::RESCUE, A::NURSE, A::SHARE, A::AID, A::SHELTER, A::WAIVE, A::RESTORE, A::COVER, A::FETCH, A::SPARE, A::TEACH]
        .contains(&action)
}
