//! The later outcome of a kindness or a loan: repaid when the helper is in need, neglected, forgiven or called in.

use super::World;
use super::agenda::{Matter, Step};
use super::person::{Feeling, Tie, Trait, TurningPoint};
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

const OLD_AGE: i32 = 60;

impl World {
    /// May schedule `who` to repay `kindness` when `helper` is old.
    pub(super) fn remember_kindness(&mut self, who: CharacterId, helper: CharacterId, kindness: EventId, weight: f32) {
        if self.rolls_scaled(Chance::RememberKindness, [who, who], weight) {
            self[helper].beholden = Some(who);
            let until_old = (OLD_AGE - self.age(helper)).clamp(8, 30);
            self.schedule(until_old..until_old + 8, Step::Requital, who, helper, kindness);
        }
    }

    /// Someone who owes `who` a kindness, or else a friend, together with their tie to `who`.
    pub(super) fn someone_bound_to(&self, who: CharacterId) -> Option<(CharacterId, Tie)> {
        let bound = |other: CharacterId, feeling| {
            let is_free = self.is_free_adult(other) && !self.is_at_odds(who, other);
            Some((other, self[other].tie(who, feeling).filter(|_| is_free)?))
        };
        let friend = || bound(self[who].strongest(Feeling::Friendship)?.other, Feeling::Friendship);
        self[who].beholden.and_then(|other| bound(other, Feeling::Gratitude)).or_else(friend)
    }

    /// Whether `who` helps `bond.other`. If not, records the neglect, with `excuse` as its motive, and estranges them.
    pub(super) fn stands_by(&mut self, who: CharacterId, bond: Tie, trouble: Option<EventId>, excuse: Detail) -> bool {
        let fails = self.emits(Action::NEGLECT) && self.rolls(Chance::Neglect, who);
        if fails {
            let draft = self.deed(who, Action::NEGLECT).to(bond.other).because(bond.since).also(trouble);
            let neglect = draft.motive(excuse).emit();
            self[who].forget(bond.other, Feeling::Gratitude);
            self.end_friendship(who, bond.other);
            self.estrange(who, bond.other, neglect);
            self.expect_remorse(who, bond.other, neglect);
        }
        !fails
    }

    /// Whether anyone speaks for the accused.
    pub(super) fn find_advocate(&mut self, accused: CharacterId, accuser: CharacterId, accusation: EventId) -> bool {
        let Some((who, bond)) = self.someone_bound_to(accused).filter(|(who, _)| *who != accuser) else { return false };
        let speaks = self.emits(Action::VOUCH) && self.stands_by(who, bond, Some(accusation), Detail::FEAR);
        if speaks {
            let draft = self.deed(who, Action::VOUCH).to(accused).because(bond.since).also(accusation);
            draft.motive(motive_of(bond)).emit();
        }
        speaks
    }

    /// Looks for someone to give `who` goods after a `loss`. Returns whether help was given and accepted.
    pub(super) fn find_aid(&mut self, who: CharacterId, loss: EventId) -> bool {
        if !self.emits(Action::AID) {
            return false;
        }
        let bound = self.someone_bound_to(who);
        let (helper, history, motive) = match bound {
            Some((helper, bond)) if self.stands_by(helper, bond, Some(loss), Detail::GREED) => {
                (helper, Some(bond.since), motive_of(bond))
            }
            _ => {
                let Some(helper) = self.enemy_nearby(who).or_else(|| self.acquaintance(who)) else { return false };
                let has_failed = bound.is_some_and(|(other, _)| other == helper);
                if has_failed || !self.rolls(Chance::Aid, helper) {
                    return false;
                }
                (helper, self[who].tie(helper, Feeling::Grudge).map(|grudge| grudge.since), Detail::PITY)
            }
        };
        let aid = self.deed(helper, Action::AID).to(who).because(loss).also(history).motive(motive).emit();
        if self.emits(Action::REBUFF) && self.rolls(Chance::RefuseAid, who) {
            self.deed(who, Action::REBUFF).to(helper).because(aid).motive(Detail::PRIDE).emit();
            return false;
        }
        self[who].stores += 2;
        self[helper].forget(who, Feeling::Gratitude);
        if motive == Detail::PITY {
            self.be_indebted(who, helper, 7, aid);
        }
        true
    }

    /// `who` owes `other` for the kindness `since`: a home in old age or, if it is too late, help for their child.
    pub(super) fn requite(&mut self, Matter { who, other, since }: Matter) {
        let Some(bond) = self[who].tie(other, Feeling::Gratitude).filter(|bond| bond.since == since) else { return };
        if !self[other].is_alive() {
            let is_needy = |&child: &CharacterId| child != who && self.is_free_adult(child) && self[child].stores <= 3;
            let child = self.children(other).find(is_needy).filter(|&child| !self.is_family(who, child));
            if let Some(child) = child.filter(|_| self.rolls(Chance::AidTheirChild, who)) {
                self.deed(who, Action::AID).to(child).concerning(other).also(since).motive(Detail::GRATITUDE).emit();
                self[child].stores += 2;
                self[who].forget(other, Feeling::Gratitude);
            }
        } else if self.age(other) < OLD_AGE || self[other].spouse.is_some() {
            self.schedule(4..9, Step::Requital, who, other, since);
        } else if self.is_free_adult(other)
            && !self.is_at_odds(who, other)
            && self[other].pass(TurningPoint::Sheltered)
            && self.stands_by(who, bond, None, Detail::WEARINESS)
        {
            self.deed(who, Action::SHELTER).to(other).because(since).motive(Detail::GRATITUDE).emit();
        }
    }

    /// If `other` has not repaid the loan `since`, the lender `who` may waive it or seize their goods.
    pub(super) fn call_in_debt(&mut self, Matter { who, other, since }: Matter) {
        let is_owed = self[other].tie(who, Feeling::Debt).is_some_and(|debt| debt.since == since);
        if !is_owed || !self.is_free_adult(other) || self.must_feel(other, Feeling::Debt, who) {
            return;
        }
        if self.rolls(Chance::WaiveDebt, who) {
            let waiver = self.deed(who, Action::WAIVE).to(other).because(since).motive(Detail::PITY).emit();
            self[other].forget(who, Feeling::Debt);
            self.be_indebted(other, who, 6, waiver);
        } else if self.rolls(Chance::Seize, who) {
            let motive = if self[who].stores <= 2 { Detail::NEED } else { Detail::GREED };
            let seizure = self.deed(who, Action::SEIZE).to(other).because(since).motive(motive).emit();
            self[other].stores = 0;
            self[other].forget(who, Feeling::Debt);
            self.feel(other, Feeling::Grudge, who, 3, seizure);
            self.expect_remorse(who, other, seizure);
        }
    }

    /// `who` comes on money that a neighbour has lost, with nobody looking.
    pub(super) fn find_purse(&mut self, who: CharacterId) {
        let Some(owner) = self.enemy_nearby(who).or_else(|| self.acquaintance(who)) else { return };
        if !self.rolls(Chance::FindPurse, who) || !self[who].pass(TurningPoint::Purse) {
            return;
        }
        let grudge = self[who].tie(owner, Feeling::Grudge).map(|grudge| grudge.since);
        let can_keep = self.rates.secrets.is_on() && self.rates.strife.is_on();
        if can_keep && self.rolls(Chance::KeepPurse, who) {
            let motive = if grudge.is_some() { Detail::SPITE } else { self.why_take(who, owner) };
            let draft = self.deed(who, Action::STEAL).to(owner).detail(Detail::PURSE).because(grudge);
            let theft = draft.motive(motive).secretly(true).emit();
            return self.wrong_done(Wrong { deed: theft, doer: who, victim: owner, heat: 3 }, true);
        }
        let motive = self.strongest_motive(who, &[(Trait::Honesty, Detail::HONESTY), (Trait::Pride, Detail::PRIDE)]);
        let restoring = self.deed(who, Action::RESTORE).to(owner).also(grudge).motive(motive).emit();
        if grudge.is_none() && self.rolls(Chance::PurseIsShort, owner) {
            // The owner counts it, and says that it is short.
            self.quarrel(owner, who, Detail::PURSE, Some(restoring));
        } else {
            self.be_indebted(owner, who, 6, restoring);
        }
    }
}

fn motive_of(bond: Tie) -> Detail {
    if bond.feeling == Feeling::Gratitude { Detail::GRATITUDE } else { Detail::LOVE }
}
