//! What tests a match or a marriage: a parent's veto, an old love, an affair, a long illness.

use super::World;
use super::agenda::{Matter, Step};
use super::households::WIDEST_AGE_GAP;
use super::person::{Feeling, Trait, TurningPoint};
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::{Chance, YEAR};

const LAST_COURTING_AGE: i32 = 72;

impl World {
    /// A parent may forbid a courtship, and then `child` must choose.
    pub(super) fn forbid(&mut self, child: CharacterId, beloved: CharacterId, courtship: EventId) {
        let Some(parent) = self.parent_at_home(child).filter(|_| self.age(child) < 30) else { return };
        if !self.rolls(Chance::Forbid, parent) || !self[child].pass(TurningPoint::ForbiddenMatch) {
            return;
        }
        let motive = if self[beloved].stores < self[parent].stores { Detail::PRIDE } else { Detail::FEAR };
        let draft = self.deed(parent, Action::FORBID).to(child).concerning(beloved).because(courtship);
        let veto = draft.motive(motive).emit();

        if self.rolls(Chance::Defy, child) {
            let draft = self.deed(child, Action::DEFY).to(parent).concerning(beloved).because(veto);
            let defiance = draft.detail(Detail::MATCH).motive(Detail::LOVE).emit();
            self.wed(child, beloved, Some(courtship));
            self.fall_out_with_parent(child, parent, defiance);
        } else {
            let motive = if self[child].has(Trait::Courage) < 0.4 { Detail::FEAR } else { Detail::DUTY };
            let draft = self.deed(child, Action::OBEY).to(parent).concerning(beloved).because(veto);
            let parting = draft.motive(motive).emit();
            self[child].forget(beloved, Feeling::Love);
            self[beloved].forget(child, Feeling::Love);
            self[child].rests_until = self.day + (14.0 * self[child].has(Trait::Passion)) as i32 * YEAR;
            self.schedule(6..14, Step::OldFlame, child, beloved, parting);
        }
    }

    /// `who` has not forgotten `other`, and courts them again if ever both are free.
    pub(super) fn seek_old_flame(&mut self, Matter { who, other, since }: Matter) {
        let is_free = |who: CharacterId| self[who].spouse.is_none() && self.is_free_adult(who);
        if !self[other].is_alive() || self.age(who) > LAST_COURTING_AGE || self.is_at_odds(who, other) {
        } else if is_free(who) && is_free(other) {
            let courtship = self.deed(who, Action::COURT).to(other).because(since).motive(Detail::LOVE).emit();
            self.feel(who, Feeling::Love, other, 8, courtship);
            self.feel(other, Feeling::Love, who, 8, courtship);
        } else {
            self.schedule(2..5, Step::OldFlame, who, other, since);
        }
    }

    /// The spouse of `who`, if they are at home and the two have not separated.
    fn spouse_at_home(&self, who: CharacterId) -> Option<CharacterId> {
        self.spouse(who).filter(|&spouse| self.is_free_adult(spouse) && self[who].rests_until != i32::MAX)
    }

    pub(super) fn stray(&mut self, who: CharacterId) {
        let Some(spouse) = self.spouse_at_home(who).filter(|_| self.age(who) < 56 && !self.is_busy(who)) else {
            return;
        };

        if !self.rolls(Chance::Stray, who) {
            return;
        }
        let Some(lover) = self.seek(who, 8, |world, other| {
            world.is_drawn_to(other, who)
                && other != spouse
                && (world.age(other) - world.age(who)).abs() <= WIDEST_AGE_GAP
                && !world.shares_blood(who, other)
                && !world.shares_blood(spouse, other)
                && !world.is_at_odds(who, other)
        }) else {
            return;
        };
        if self[who].pass(TurningPoint::Affair) {
            let motives =
                [(Trait::Passion, Detail::LOVE), (Trait::Pride, Detail::PRIDE), (Trait::Curiosity, Detail::WEARINESS)];
            let motive = self.strongest_motive(who, &motives);
            let affair =
                self.deed(who, Action::STRAY).to(spouse).concerning(lover).motive(motive).secretly(true).emit();
            self.schedule(0..5, Step::Suspicion, spouse, who, affair);
        }
    }

    /// `who` may find out the affair of their spouse, `other`.
    pub(super) fn discover_affair(&mut self, Matter { who, other, since }: Matter) {
        if self.spouse_at_home(who) != Some(other) || !self.rolls(Chance::DiscoverAffair, who) {
            return;
        }
        let discovery = self.deed(who, Action::WITNESS).detail(Detail::DISCOVERY).hidden_with(since).emit();
        if self.rolls(Chance::ConcealAffair, who) {
            let motive = if self.has_young_child(who) { Detail::DUTY } else { Detail::LOVE };
            self.deed(who, Action::CONCEAL).to(other).because(discovery).motive(motive).hidden_with(since).emit();
            return;
        }
        let meeting = self.deed(who, Action::CONFRONT).to(other).because(discovery).hidden_with(since).emit();
        if self.rolls(Chance::ForgiveAffair, who) {
            self.deed(who, Action::FORGIVE).to(other).because(meeting).motive(Detail::LOVE).hidden_with(since).emit();
            return;
        }
        self.deed(who, Action::REVEAL).to(other).about(since).because(meeting).motive(Detail::ANGER).emit();
        let parting = self.deed(who, Action::PART).to(other).because(since).motive(Detail::PRIDE).emit();
        // They stay married, and have no more children.
        (self[who].rests_until, self[other].rests_until) = (i32::MAX, i32::MAX);
        self.estrange(who, other, parting);
        if self.rolls(Chance::RegretAffair, other) {
            self.schedule(2..10, Step::Remorse, other, who, parting);
        }
    }

    /// `who` falls ill for years, and is nursed by a spouse or an unmarried grown child.
    pub(super) fn fall_ill_for_years(&mut self, who: CharacterId) {
        let child = || self.children(who).find(|&child| self.is_free_adult(child) && self[child].spouse.is_none());
        let Some(carer) = self.spouse_at_home(who).or_else(child) else { return };
        if !self.rolls(Chance::LongIllness, who) || !self[who].pass(TurningPoint::LongIllness) {
            return;
        }
        let illness = self.deed(who, Action::SICKEN).emit();
        let motive = self.strongest_motive(carer, &[(Trait::Passion, Detail::LOVE), (Trait::Loyalty, Detail::DUTY)]);
        let care = self.deed(carer, Action::TEND).to(who).because(illness).motive(motive).emit();
        self[who].rests_until = self[who].rests_until.max(self.day + 2 * YEAR);
        self.schedule(2..6, Step::IllnessEnds, who, carer, care);
    }

    pub(super) fn end_long_illness(&mut self, Matter { who, other, since }: Matter) {
        let chance = if self.age(who) < 55 { Chance::Rally } else { Chance::RallyWhenOld };
        if self.is_spared(who) || self.is_free_adult(other) && self.rolls(chance, who) {
            self.deed(who, Action::RALLY).concerning(other).because(since).emit();
        } else {
            self.die(who, Detail::SICKNESS, Some(since), None);
        }
    }
}
