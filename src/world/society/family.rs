//! Grown children and their parents: leaving or staying, squandering, the legacy and old age.

use super::World;
use super::agenda::{Matter, Step};
use super::person::{Feeling, Trait, TurningPoint};
use crate::chronicle::{Action, CharacterId, Detail, EventId};

impl World {
    /// The prouder of the parents of `who` who are at home.
    pub(super) fn parent_at_home(&self, who: CharacterId) -> Option<CharacterId> {
        let parents = self[who].parents.into_iter().flatten().filter(|&parent| self.is_about(parent));
        parents.max_by_key(|&parent| self[parent].traits[Trait::Pride as usize])
    }

    /// The two stop speaking, until the less proud of them perhaps makes the first move.
    pub(super) fn fall_out_with_parent(&mut self, child: CharacterId, parent: CharacterId, cause: EventId) {
        self.estrange(child, parent, cause);
        let is_humbler = self[child].has(Trait::Pride) + 0.15 < self[parent].has(Trait::Pride);
        let (first, second) = if is_humbler { (child, parent) } else { (parent, child) };
        if self.chance(0.3 + 0.6 * self[first].has(Trait::Mercy)) {
            self.after(4..14, Step::Remorse, first, second, cause);
        }
    }

    /// `who` is offered a better place far away, and either leaves or stays for a sweetheart, spouse or parent.
    pub(super) fn be_invited(&mut self, who: CharacterId) {
        let sweetheart = self[who].strongest(Feeling::Love).map(|love| love.other);
        let dear = sweetheart.or(self.spouse(who)).or_else(|| self.parent_at_home(who));
        let Some(dear) = dear.filter(|&dear| self.is_about(dear) && self.age(who) < 34) else { return };
        if !self.may(Action::INVITE, 0.7) || !self[who].pass(TurningPoint::Invitation) {
            return;
        }
        let trade = self[who].trade;
        let invitation = self.deed(who, Action::INVITE).detail(trade).emit();
        let longing = 0.7 * self[who].bent(Trait::Curiosity).min(1.2);
        if self[who].spouse.is_none() && self.may(Action::EXILE, longing) {
            let draft = self.deed(who, Action::EXILE).concerning(dear).detail(Detail::FORTUNE).because(invitation);
            let leaving = draft.motive(Detail::AMBITION).emit();
            return self.move_out(who, super::person::Status::Exiled(leaving, self.day));
        }
        let motive = match self[who].has(Trait::Courage) {
            ..0.33 => Detail::FEAR,
            _ if self[who].parents.contains(&Some(dear)) => Detail::DUTY,
            _ => Detail::LOVE,
        };
        self.deed(who, Action::STAY).to(dear).because(invitation).motive(motive).emit();
    }

    /// `who` runs through a parent's money, perhaps for the second time, after being let off by `pardon`.
    pub(super) fn squander(&mut self, who: CharacterId, pardon: Option<EventId>) {
        let Some(parent) = self.parent_at_home(who).filter(|_| self.config.emits(Action::SQUANDER)) else { return };
        let is_tempted = self.age(who) < 36 && self.chance(0.15 + 0.3 * self[who].lacks(Trait::Diligence));
        if pardon.is_none() && !(is_tempted && self[who].pass(TurningPoint::Squandering)) {
            return;
        }
        let motive = self.strongest_motive(who, &[(Trait::Pride, Detail::PRIDE), (Trait::Greed, Detail::GREED)]);
        let waste = self.deed(who, Action::SQUANDER).to(parent).because(pardon).motive(motive).emit();
        self[parent].stores /= 3;
        let patience = (0.25 + 0.7 * self[parent].has(Trait::Mercy)) * if pardon.is_some() { 0.5 } else { 1.0 };
        if self.may(Action::WAIVE, patience) {
            let waiver = self.deed(parent, Action::WAIVE).to(who).because(waste).motive(Detail::LOVE).emit();
            if pardon.is_none() {
                self.after(2..8, Step::Reckoning, who, parent, waiver);
            }
        } else {
            let breach = self.deed(parent, Action::DISOWN).to(who).because(waste).motive(Detail::ANGER).emit();
            self.fall_out_with_parent(who, parent, breach);
        }
    }

    /// `who` was let off by their parent `other`, and either earns the money back or does it again.
    pub(super) fn reform_or_relapse(&mut self, Matter { who, other, since }: Matter) {
        if !self.is_about(other) || self.parent_at_home(who) != Some(other) {
        } else if self.chance(0.25 + 0.6 * self[who].has(Trait::Honesty)) {
            self.deed(who, Action::REPAY).to(other).because(since).motive(Detail::GUILT).emit();
        } else {
            self.squander(who, Some(since));
        }
    }

    /// An ageing `parent` settles everything on one child, and passes over another.
    pub(super) fn favour(&mut self, parent: CharacterId) {
        let mut grown = self.children(parent).filter(|&child| self.is_about(child));
        let (Some(heir), Some(elder)) = (grown.next(), grown.last()) else { return };
        let is_first = |world: &mut Self, who: CharacterId| world[who].pass(TurningPoint::Legacy);
        if self.age(parent) < 50 || !self.may(Action::FAVOUR, 0.8) || !is_first(self, parent) {
            return;
        }
        if let Some(spouse) = self.spouse(parent) {
            is_first(self, spouse);
        }
        let legacy = self.deed(parent, Action::FAVOUR).to(heir).concerning(elder).motive(Detail::LOVE).emit();
        if self.chance(0.35 * self[heir].bent(Trait::Generosity)) {
            let motive =
                self.strongest_motive(heir, &[(Trait::Honesty, Detail::HONESTY), (Trait::Loyalty, Detail::LOVE)]);
            self.deed(heir, Action::CEDE).to(elder).concerning(parent).because(legacy).motive(motive).emit();
        } else {
            self.estrange(elder, heir, legacy);
            self.expect_remorse(heir, elder, legacy);
            self.after(4..14, Step::Dotage, elder, parent, legacy);
        }
    }

    /// The child who was passed over is asked to take in their old parent, `other`.
    pub(super) fn take_in_parent(&mut self, Matter { who, other, since }: Matter) {
        if !self.is_about(other) || !self.config.emits(Action::SHELTER) || !self[other].pass(TurningPoint::Sheltered) {
        } else if self.chance(0.25 + 0.7 * self[who].has(Trait::Loyalty)) {
            self.deed(who, Action::SHELTER).to(other).because(since).motive(Detail::DUTY).emit();
        } else {
            let refusal = self.deed(who, Action::NEGLECT).to(other).because(since).motive(Detail::SPITE).emit();
            self[other].estranged = Some((who, refusal));
        }
    }
}
