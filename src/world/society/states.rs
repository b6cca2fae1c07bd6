//! States, such as being jailed or cursed, and what they share with memberships and ranks: a beginning and an end.

use std::cmp::Reverse;

use rand::RngExt;

use super::World;
use super::person::Held;
use super::record::Draft;
use super::rules::Due;
use crate::chronicle::{Action, CharacterId, EventId};
use crate::rulebook::{StandingId, YEAR};

impl World {
    /// Does nothing if `who` is in that state already. `term` replaces the state's own.
    pub(super) fn enter_state(
        &mut self,
        who: CharacterId,
        state: StandingId,
        cause: Option<EventId>,
        by: Option<CharacterId>,
        term: Option<i32>,
    ) {
        if self[who].holds(state).is_some() {
            return;
        }
        let event = self.standing_event(who, Action::BECOME, state, cause).emit();
        self.hold(who, Held { standing: state, group: None, since: cause.unwrap_or(event), day: self.day, by }, term);
        if self.book.standings[state].confines {
            self[who].is_confined = true;
            let seats = self[who].standings().iter().filter(|held| self.book.standings[held.standing].seats.is_some());
            for group in seats.filter_map(|held| held.group).collect::<Vec<_>>() {
                self.demote(who, group, cause.or(Some(event)));
            }
        }
    }

    /// Ends a state or a rank. By default, the cause is what began it.
    pub(super) fn cease(&mut self, who: CharacterId, standing: StandingId, cause: Option<EventId>) {
        if let Some(held) = self.release(who, standing) {
            self.closing_event(who, Action::CEASE, held, cause);
        }
    }

    /// A secret standing that a secret deed began comes out with that deed.
    pub(super) fn standing_event(
        &mut self,
        who: CharacterId,
        action: Action,
        standing: StandingId,
        cause: Option<EventId>,
    ) -> Draft<'_> {
        let (detail, is_secret) = (self.book.standings[standing].detail, self.book.standings[standing].is_secret);
        let is_secret = is_secret && self.rates.secrets.is_on();
        let secret = cause.filter(|&cause| is_secret && self.is_hidden(cause));
        self.deed(who, action).detail(detail).because(cause).secretly(is_secret).part_of(secret)
    }

    pub(super) fn closing_event(
        &mut self,
        who: CharacterId,
        action: Action,
        held: Held,
        cause: Option<EventId>,
    ) -> EventId {
        let secret = Some(held.since)
            .filter(|&since| self.book.standings[held.standing].is_secret && self.secret_of(since).is_some());
        let draft = self.standing_event(who, action, held.standing, cause.or(Some(held.since)));
        draft.part_of(secret).with(|event| event.group = held.group).emit()
    }

    pub(super) fn hold(&mut self, who: CharacterId, held: Held, term: Option<i32>) {
        self[who].extra_mut().held.push(held);
        self.rules.holders[held.standing].push(who);
        let own = self.book.standings[held.standing].term.clone();
        if let Some(term) = term.or_else(|| Some(self.random.random_range(own?))) {
            self.rules.due.push(Reverse((self.day + term.max(1), Due::End(who, held.standing, held.since))));
        }
    }

    /// Takes a standing away, and records nothing.
    pub(super) fn release(&mut self, who: CharacterId, standing: StandingId) -> Option<Held> {
        let held = self[who].holds(standing)?;
        self[who].extra_mut().held.retain(|held| held.standing != standing);
        self.rules.holders[standing].retain(|&holder| holder != who);
        self[who].is_confined = self[who].standings().iter().any(|held| self.book.standings[held.standing].confines);
        Some(held)
    }

    /// The term of the standing that began with `since` is up, unless it has ended already.
    pub(super) fn end_term(&mut self, who: CharacterId, standing: StandingId, since: EventId) {
        let Some(held) = self[who].holds(standing).filter(|held| held.since == since) else { return };
        if self.keeps(who, standing) {
            return self.rules.due.push(Reverse((self.day + YEAR, Due::End(who, standing, since))));
        }
        let Some(group) = held.group else { return self.cease(who, standing, None) };
        let Some(intake) = self.kind_of(group).intake else { return self.leave_group(who, group, None) };
        if let Some(leaving) = self.quit(who, group, None) {
            // A season later, so that a reaction to their leaving can give them a reason to stay.
            let stays = self.chance(intake.stay);
            self.rules.due.push(Reverse((self.day + 1, Due::Departure(who, leaving, stays))));
        }
    }
}
