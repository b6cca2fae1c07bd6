//! Sharing, lending, nursing and rescue, and the debts and friendships that they leave.

use super::World;
use super::agenda::Step;
use super::person::{Feeling, Trait};
use crate::chronicle::{Action, CharacterId, Detail, EventId};

impl World {
    pub(super) fn be_neighbourly(&mut self, who: CharacterId) {
        let rate = self.rates.kindness.0;
        if let Some(debt) = self[who].strongest(Feeling::Debt) {
            if !self[debt.other].is_alive() {
                self[who].forget(debt.other, Feeling::Debt);
            } else if self[debt.other].is_home()
                && self[who].stores > 3
                && self.chance(0.25 * self[who].bent(Trait::Honesty))
            {
                self[who].stores -= 2;
                self[who].forget(debt.other, Feeling::Debt);
                let repayment = self.deed(who, Action::REPAY).to(debt.other).because(debt.since).emit();
                self.warm_to(who, debt.other, repayment);
            }
        } else if self[who].stores <= 2 && self.chance(rate * 0.3) {
            self.borrow(who);
        } else if self[who].strongest(Feeling::Friendship).is_none()
            && self.chance(rate * 0.12 * self[who].has(Trait::Loyalty))
            && let Some(friend) = self.seek(who, 6, |world, other| {
                (world.age(other) - world.age(who)).abs() < 12 && world.could_befriend(who, other)
            })
        {
            self.befriend(who, friend, None);
        }
    }

    fn borrow(&mut self, who: CharacterId) {
        let Some(lender) = self.seek(who, 5, |world, other| {
            world[other].stores >= 5 && !world.is_family(who, other) && !world.is_at_odds(who, other)
        }) else {
            return;
        };
        if self.chance(0.2 + self[lender].has(Trait::Generosity)) {
            let purpose = self.choose(&[Detail::ROOF, Detail::TOOLS, Detail::STOCK]);
            let loan = self.deed(lender, Action::LEND).to(who).detail(purpose).emit();
            self[lender].stores -= 2;
            self[who].stores += 2;
            self.feel(who, Feeling::Debt, lender, 4, loan);
            self.after(3..9, Step::DebtFallsDue, lender, who, loan);
        }
    }

    /// Returns whether `giver` fed `hungry`.
    pub(super) fn give_food(&mut self, giver: CharacterId, hungry: CharacterId, hunger: EventId) -> bool {
        let owed =
            [Feeling::Gratitude, Feeling::Friendship].into_iter().find_map(|feeling| self[giver].tie(hungry, feeling));
        let mut willing = 0.15 + 0.5 * self[giver].bent(Trait::Generosity) + owed.map_or(0.0, |_| 0.4);
        if self.is_at_odds(giver, hungry) {
            willing *= self[giver].has(Trait::Mercy);
        }
        if !self.chance(self.rates.kindness.0 * willing) {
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
        let calling = if self[nurse].trade == Some(Detail::HEALING) { 0.5 } else { 0.0 };
        let comes = self.chance(self.rates.kindness.0 * (calling + 0.25 * self[nurse].bent(Trait::Mercy)));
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
        let dares = self.chance(self.rates.kindness.0 * (0.2 + 0.5 * self[rescuer].bent(Trait::Courage)));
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
        if self.is_about(who) {
            self.soften(who, helper, kindness);
            self.warm_to(who, helper, kindness);
        }
    }

    fn warm_to(&mut self, who: CharacterId, other: CharacterId, reason: EventId) {
        if self.could_befriend(who, other) && self.chance(self.rates.kindness.0 * 0.5 * self[who].has(Trait::Loyalty)) {
            self.befriend(who, other, Some(reason));
        }
    }

    pub(super) fn could_befriend(&self, who: CharacterId, other: CharacterId) -> bool {
        let already = self[who].tie(other, Feeling::Friendship).or(self[other].tie(who, Feeling::Friendship));
        already.is_none() && !self.is_at_odds(who, other) && !self.is_family(who, other)
    }

    pub(super) fn befriend(&mut self, who: CharacterId, friend: CharacterId, reason: Option<EventId>) {
        let friendship = self.deed(who, Action::BEFRIEND).to(friend).because(reason).emit();
        self.feel(who, Feeling::Friendship, friend, 5, friendship);
        self.feel(friend, Feeling::Friendship, who, 5, friendship);
    }
}
