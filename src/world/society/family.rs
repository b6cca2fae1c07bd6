//! Grown children and their parents: leaving or staying, squandering, the legacy and old age.

use super::World;
use super::agenda::{Matter, Step};
use super::person::{Feeling, Trait, TurningPoint};
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

impl World {
    /// The prouder of the parents of `who` who are at home.
    pub(super) fn parent_at_home(&self, who: CharacterId) -> Option<CharacterId> {
        let parents = self[who].parents.into_iter().flatten().filter(|&parent| self.is_free_adult(parent));
        parents.max_by_key(|&parent| self[parent].traits[Trait::Pride as usize])
    }

    /// The two stop speaking, until the less proud of them perhaps makes the first move.
    pub(super) fn fall_out_with_parent(&mut self, child: CharacterId, parent: CharacterId, cause: EventId) {
        self.estrange(child, parent, cause);
        let is_humbler = self[child].has(Trait::Pride) + 0.15 < self[parent].has(Trait::Pride);
        let (first, second) = if is_humbler { (child, parent) } else { (parent, child) };
        if self.rolls(Chance::MendFamilyRift, first) {
            self.schedule(4..14, Step::Remorse, first, second, cause);
        }
    }

    /// `who` is offered a better place far away, and either leaves or stays for a sweetheart, spouse or parent.
    pub(super) fn be_invited(&mut self, who: CharacterId) {
        let sweetheart = self[who].strongest(Feeling::Love).map(|love| love.other);
        let dear = sweetheart.or(self.spouse(who)).or_else(|| self.parent_at_home(who));
        let Some(dear) = dear.filter(|&dear| self.is_free_adult(dear) && self.age(who) < 34) else { return };
        if !self.rolls(Chance::Invite, who) || !self[who].pass(TurningPoint::Invitation) {
            return;
        }
        let trade = self[who].trade;
        let invitation = self.deed(who, Action::INVITE).detail(trade).emit();

        if self[who].spouse.is_none() && !self.must_stay(who) && self.rolls(Chance::LeaveForFortune, who) {
            let draft = self.deed(who, Action::EXILE).concerning(dear).detail(Detail::FORTUNE).because(invitation);
            let leaving = draft.motive(Detail::AMBITION).emit();
            return self.leave_town(who, false, leaving);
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
        let Some(parent) = self.parent_at_home(who).filter(|_| self.emits(Action::SQUANDER)) else { return };
        let is_tempted = self.age(who) < 36 && self.rolls(Chance::Squander, who);
        if pardon.is_none() && !(is_tempted && self[who].pass(TurningPoint::Squandering)) {
            return;
        }
        let motive = self.strongest_motive(who, &[(Trait::Pride, Detail::PRIDE), (Trait::Greed, Detail::GREED)]);
        let waste = self.deed(who, Action::SQUANDER).to(parent).because(pardon).motive(motive).emit();
        self[parent].stores /= 3;
        let patience = if pardon.is_some() { 0.5 } else { 1.0 };
        if self.rolls_scaled(Chance::PardonProdigal, [parent, parent], patience) {
            let waiver = self.deed(parent, Action::WAIVE).to(who).because(waste).motive(Detail::LOVE).emit();
            if pardon.is_none() {
                self.schedule(2..8, Step::Reckoning, who, parent, waiver);
            }
        } else {
            let breach = self.deed(parent, Action::DISOWN).to(who).because(waste).motive(Detail::ANGER).emit();
            self.fall_out_with_parent(who, parent, breach);
        }
    }

    /// `who` was let off by their parent `other`, and either earns the money back or does it again.
    pub(super) fn reform_or_relapse(&mut self, Matter { who, other, since }: Matter) {
        if !self.is_free_adult(other) || self.parent_at_home(who) != Some(other) {
        } else if self.rolls(Chance::Reform, who) {
            self.deed(who, Action::REPAY).to(other).because(since).motive(Detail::GUILT).emit();
        } else {
            self.squander(who, Some(since));
        }
    }

    /// An ageing `parent` settles everything on one child, and passes over another.
    pub(super) fn favour(&mut self, parent: CharacterId) {
        let mut grown = self.children(parent).filter(|&child| self.is_free_adult(child));
        let (Some(heir), Some(elder)) = (grown.next(), grown.last()) else { return };
        let is_first = |world: &mut Self, who: CharacterId| world[who].pass(TurningPoint::Legacy);
        if self.age(parent) < 50 || !self.rolls(Chance::Favour, parent) || !is_first(self, parent) {
            return;
        }
        if let Some(spouse) = self.spouse(parent) {
            is_first(self, spouse);
        }
        let legacy = self.deed(parent, Action::FAVOUR).to(heir).concerning(elder).motive(Detail::LOVE).emit();
        if self.rolls(Chance::Cede, heir) {
            let motive =
                self.strongest_motive(heir, &[(Trait::Honesty, Detail::HONESTY), (Trait::Loyalty, Detail::LOVE)]);
            self.deed(heir, Action::CEDE).to(elder).concerning(parent).because(legacy).motive(motive).emit();
        } else {
            self.estrange(elder, heir, legacy);
            self.expect_remorse(heir, elder, legacy);
            self.schedule(4..14, Step::Dotage, elder, parent, legacy);
        }
    }

    /// The child who was passed over is asked to take in their old parent, `other`.
    pub(super) fn take_in_parent(&mut self, Matter { who, other, since }: Matter) {
        if !self.is_free_adult(other) || !self.emits(Action::SHELTER) || !self[other].pass(TurningPoint::Sheltered) {
        } else if self.rolls(Chance::TakeInParent, who) {
            self.deed(who, Action::SHELTER).to(other).because(since).motive(Detail::DUTY).emit();
        } else {
            let refusal = self.deed(who, Action::NEGLECT).to(other).because(since).motive(Detail::SPITE).emit();
            self[other].estranged = Some((who, refusal));
        }
    }
}
