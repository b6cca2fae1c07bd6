//! Childhood events with effects in adult life: a prank, running away, a promise, refusing the family trade.

use super::agenda::{Matter, Step};
use super::person::{Feeling, Trait};
use super::{ADULT_AGE, World};
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

impl World {
    pub(super) fn be_young(&mut self, child: CharacterId) {
        if !self.rates.households.is_on() {
            return;
        }
        match self.choose(&[Action::PRANK, Action::PROMISE, Action::RUN_AWAY]) {
            Action::PRANK if self.rolls(Chance::Prank, child) => self.play_prank(child),
            Action::PROMISE if self.rolls(Chance::Promise, child) => self.make_promise(child),
            Action::RUN_AWAY if self.rolls(Chance::RunAway, child) => self.run_away(child),
            _ => {}
        }
    }

    /// A child of about the same age, from another family.
    fn playmate(&mut self, child: CharacterId) -> Option<CharacterId> {
        (0..16).find_map(|_| {
            self.neighbour(child).filter(|&other| {
                other != child && (self.age(other) - self.age(child)).abs() <= 3 && !self.is_family(child, other)
            })
        })
    }

    /// `child` plays a prank, and a playmate takes the blame and earns their gratitude.
    fn play_prank(&mut self, child: CharacterId) {
        let Some(playmate) = self.playmate(child) else { return };
        let prank = self.deed(child, Action::PRANK).emit();
        let motive = self.strongest_motive(playmate, &[(Trait::Loyalty, Detail::LOVE), (Trait::Mercy, Detail::PITY)]);
        let cover = self.deed(playmate, Action::COVER).to(child).because(prank).motive(motive).emit();
        self.feel(child, Feeling::Gratitude, playmate, 7, cover);
        self.remember_kindness(child, playmate, cover, 1.0);
    }

    /// `child` runs away, and a neighbour fetches them back and earns their gratitude.
    fn run_away(&mut self, child: CharacterId) {
        let Some(finder) = self.acquaintance(child) else { return };
        let motive =
            self.strongest_motive(child, &[(Trait::Curiosity, Detail::AMBITION), (Trait::Wrath, Detail::ANGER)]);
        let flight = self.deed(child, Action::RUN_AWAY).motive(motive).emit();
        let fetching = self.deed(finder, Action::FETCH).to(child).because(flight).emit();
        self.feel(child, Feeling::Gratitude, finder, 7, fetching);
        self.remember_kindness(child, finder, fetching, 1.0);
    }

    /// `child` promises a playmate a journey together, once they are grown.
    fn make_promise(&mut self, child: CharacterId) {
        if let Some(playmate) = self.playmate(child) {
            let promise = self.deed(child, Action::PROMISE).to(playmate).emit();
            self.schedule(ADULT_AGE - 6..26, Step::PromiseFallsDue, child, playmate, promise);
        }
    }

    pub(super) fn keep_promise(&mut self, matter: Matter) {
        let Matter { who, other, since } = matter;
        if !self.is_free_adult(other) {
            self.remember_promise(matter);
        } else if self.is_at_odds(who, other) {
        } else if self.rolls(Chance::KeepPromise, who) {
            self.deed(who, Action::HONOUR).to(other).because(since).motive(Detail::LOVE).emit();
        } else {
            let motive = match self[who].has(Trait::Courage) {
                _ if self.has_young_child(who) => Detail::DUTY,
                ..0.45 => Detail::FEAR,
                _ => Detail::AMBITION,
            };
            self.deed(who, Action::RENEGE).to(other).because(since).motive(motive).emit();
            self.schedule(5..18, Step::PromiseRemembered, who, other, since);
        }
    }

    /// A promise that was put off may be kept late, or alone if `other` has died.
    pub(super) fn remember_promise(&mut self, Matter { who, other, since }: Matter) {
        let is_dead = !self[other].is_alive();
        if is_dead
            || self.is_free_adult(other) && !self.is_at_odds(who, other) && self.rolls(Chance::KeepPromiseLate, who)
        {
            let draft = self.deed(who, Action::HONOUR).to(other).because(since).motive(Detail::GUILT);
            draft.detail(is_dead.then_some(Detail::ALONE)).emit();
        }
    }

    /// `child` has gone to a stranger to learn another trade than `parent`'s, who may take it hard.
    pub(super) fn refuse_family_trade(&mut self, child: CharacterId, parent: CharacterId, teaching: EventId) {
        if self.emits(Action::DEFY)
            && self[child].trade != self[parent].trade
            && self.rolls(Chance::ResentOtherTrade, parent)
        {
            let draft = self.deed(child, Action::DEFY).to(parent).detail(Detail::TRADE).because(teaching);
            let defiance = draft.motive(Detail::AMBITION).emit();
            self.fall_out_with_parent(child, parent, defiance);
        }
    }
}
