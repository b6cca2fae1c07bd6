//! Sharing, lending, nursing and rescue, and the debts and friendships that they leave.

use super::World;
use super::agenda::Step;
use super::person::{Feeling, Trait};
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

impl World {
    pub(super) fn owe(&mut self, who: CharacterId, lender: CharacterId, loan: EventId) {
        self.feel(who, Feeling::Debt, lender, 4, loan);
        self.schedule(3..9, Step::DebtFallsDue, lender, who, loan);
    }

    /// Returns whether `giver` fed `hungry`.
    pub(super) fn give_food(&mut self, giver: CharacterId, hungry: CharacterId, hunger: EventId) -> bool {
        let owed =
            [Feeling::Gratitude, Feeling::Friendship].into_iter().find_map(|feeling| self[giver].tie(hungry, feeling));
        let chance = if owed.is_some() { Chance::ShareWithFriend } else { Chance::Share };
        let willing = if self.is_at_odds(giver, hungry) { self[giver].has(Trait::Mercy) } else { 1.0 };
        if !self.rolls_scaled(chance, [giver, hungry], willing) {
            return false;
        }
        self[giver].stores -= 1;
        self[hungry].stores += 1;
        let what = if self[giver].stores == 0 { Detail::LAST_FOOD } else { Detail::FOOD };
        let gift = self
            .deed(giver, Action::SHARE)
            .to(hungry)
            .detail(what)
            .because(hunger)
            .also(owed.map(|tie| tie.since))
            .emit();
        self.be_indebted(hungry, giver, 4, gift);
        true
    }

    /// Returns whether someone from outside the family sat with `patient`.
    pub(super) fn find_nurse(&mut self, patient: CharacterId, illness: EventId) -> bool {
        let Some(nurse) = self.acquaintance(patient) else { return false };
        let is_healer = self[nurse].trade == Some(Detail::HEALING);
        let comes = self.rolls(if is_healer { Chance::HealerNurses } else { Chance::Nurse }, nurse);
        if comes {
            let nursing = self.deed(nurse, Action::NURSE).to(patient).because(illness).emit();
            self.be_indebted(patient, nurse, 5, nursing);
        }
        comes
    }

    /// Returns whether someone pulled `who` out of `peril`.
    pub(super) fn find_rescuer(&mut self, who: CharacterId, peril: Detail, cause: Option<EventId>) -> bool {
        let Some(rescuer) =
            self.enemy_nearby(who).or_else(|| self.acquaintance(who)).filter(|&rescuer| self.age(rescuer) < 62)
        else {
            return false;
        };
        let dares = self.rolls(Chance::Rescue, rescuer);
        if dares {
            let grudge = self[rescuer].tie(who, Feeling::Grudge).or(self[who].tie(rescuer, Feeling::Grudge));
            let draft = self.deed(rescuer, Action::RESCUE).to(who).detail(peril).because(cause);
            let rescue = draft.also(grudge.map(|grudge| grudge.since)).emit();
            self.be_indebted(who, rescuer, 6, rescue);
        } else {
            self.abandon(rescuer, who, cause);
        }
        dares
    }

    pub(super) fn be_indebted(&mut self, who: CharacterId, helper: CharacterId, heat: u8, kindness: EventId) {
        self.feel(who, Feeling::Gratitude, helper, heat, kindness);
        self.remember_kindness(who, helper, kindness, 0.15 * f32::from(heat.saturating_sub(3)));
        if self.is_free_adult(who) {
            self.soften(who, helper, kindness);
            self.warm_to(who, helper, kindness);
        }
    }

    pub(super) fn warm_to(&mut self, who: CharacterId, other: CharacterId, reason: EventId) {
        if self.could_befriend(who, other) && self.rolls(Chance::BefriendHelper, who) {
            self.befriend(who, other, Some(reason));
        }
    }

    pub(super) fn could_befriend(&self, who: CharacterId, other: CharacterId) -> bool {
        let already = self[who].tie(other, Feeling::Friendship).or(self[other].tie(who, Feeling::Friendship));
        let are_home = self[who].is_home() && self[other].is_home();
        are_home && already.is_none() && !self.is_at_odds(who, other) && !self.is_family(who, other)
    }

    pub(super) fn befriend(&mut self, who: CharacterId, friend: CharacterId, reason: Option<EventId>) {
        let friendship = self.deed(who, Action::BEFRIEND).to(friend).because(reason).emit();
        self.make_friends(who, friend, friendship);
    }

    pub(super) fn make_friends(&mut self, who: CharacterId, friend: CharacterId, friendship: EventId) {
        self.feel(who, Feeling::Friendship, friend, 5, friendship);
        self.feel(friend, Feeling::Friendship, who, 5, friendship);
    }
}
