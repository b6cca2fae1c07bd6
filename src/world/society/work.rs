//! A working life: ventures, rivals, bad work and ruin.

use super::World;
use super::agenda::{Matter, Step};
use super::person::{BITTER, Feeling, Tie, Trait, TurningPoint};
use super::scarcity::FULL_STORES;
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

impl World {
    fn is_working(&self, who: CharacterId) -> bool {
        self[who].trade.is_some() && (20..60).contains(&self.age(who))
    }

    /// `who` stakes all that they have on a scheme, perhaps with a friend's money, or again after a `failure`.
    pub(super) fn begin_venture(&mut self, who: CharacterId, failure: Option<EventId>) {
        if !self.is_working(who)
            || failure.is_none() && !(self.rolls(Chance::Venture, who) && self[who].pass(TurningPoint::Venture))
        {
            return;
        }
        let friend = self[who].strongest(Feeling::Friendship).map(|tie| tie.other);
        let backer = friend.filter(|&friend| failure.is_none() && self.is_free_adult(friend));
        let motive = if self[who].stores <= 1 && failure.is_none() { Detail::NEED } else { Detail::AMBITION };
        let trade = self[who].trade;
        let draft = self.deed(who, Action::VENTURE).detail(trade).because(failure).motive(motive);
        let venture = backer.into_iter().fold(draft, |draft, backer| draft.to(backer)).emit();
        self.schedule(1..5, Step::VentureEnds, who, backer.unwrap_or(who), venture);
    }

    /// The venture `since` prospers or fails. `other` is the backer, or `who` again if there was none.
    pub(super) fn end_venture(&mut self, Matter { who, other, since }: Matter) {
        let bond = self[who].tie(other, Feeling::Friendship).filter(|_| self.is_free_adult(other));
        if self.rolls(Chance::Prosper, who) {
            let success = self.deed(who, Action::PROSPER).because(since).emit();
            self[who].stores = FULL_STORES;
            let Some(bond) = bond else { return };
            if self.rolls(Chance::BetrayBacker, who) {
                self.betray(who, Tie { since, ..bond }, Detail::PROFITS, Some(success));
            } else {
                self.deed(who, Action::REWARD).to(other).because(success).motive(Detail::GRATITUDE).emit();
            }
            return;
        }
        let failure = self.deed(who, Action::FAIL).because(since).emit();
        self[who].stores = 0;
        if bond.is_none() {
            if self.rolls(Chance::VentureAgain, who) {
                self.schedule(2..8, Step::SecondVenture, who, who, failure);
            } else {
                self.find_aid(who, failure);
            }
        } else if self.rolls(Chance::WaiveStake, other) {
            let waiver = self.deed(other, Action::WAIVE).to(who).because(failure).motive(Detail::LOVE).emit();
            self.be_indebted(who, other, 7, waiver);
        } else if self.rolls(Chance::SeizeStake, other) {
            let seizure = self.deed(other, Action::SEIZE).to(who).because(failure).motive(Detail::ANGER).emit();
            self.end_friendship(who, other);
            self.estrange(who, other, seizure);
            self.expect_remorse(other, who, seizure);
        }
    }

    /// `who` sets up against their old teacher, or another of their trade.
    pub(super) fn compete(&mut self, who: CharacterId) {
        if !self.is_working(who) || !self.rolls(Chance::Compete, who) {
            return;
        }
        let mentor = self[who].mentor.filter(|&(mentor, _)| self.is_free_adult(mentor) && self.age(mentor) < 70);
        let colleague = |world: &Self, other| {
            world[other].trade == world[who].trade && world.is_working(other) && !world.is_family(who, other)
        };
        let Some(rival) = mentor.map(|(mentor, _)| mentor).or_else(|| self.seek(who, 12, colleague)) else { return };
        if self[who].pass(TurningPoint::Rivalry) {
            let motive = self.strongest_motive(who, &[(Trait::Pride, Detail::AMBITION), (Trait::Envy, Detail::ENVY)]);
            let (trade, teaching) = (self[who].trade, mentor.map(|(_, teaching)| teaching));
            let rivalry =
                self.deed(who, Action::COMPETE).to(rival).detail(trade).because(teaching).motive(motive).emit();
            self.end_friendship(who, rival);
            self.schedule(2..7, Step::RivalryEnds, who, rival, rivalry);
        }
    }

    pub(super) fn end_rivalry(&mut self, Matter { who, other, since }: Matter) {
        if !self.is_free_adult(other) {
            return;
        }

        let (winner, loser) = if self.rolls_with(Chance::Outdo, who, other) { (who, other) } else { (other, who) };
        let defeat = self.deed(winner, Action::OUTDO).to(loser).because(since).emit();
        self[loser].stores /= 2;

        if self.rolls(Chance::Sabotage, loser) {
            let place = self.place_of(winner);
            let draft = self.deed(loser, Action::SABOTAGE).to(winner).because(defeat).motive(Detail::ENVY);
            let sabotage = draft.at(place).secretly(true).emit();
            self.wrong_done(Wrong { deed: sabotage, doer: loser, victim: winner, heat: BITTER }, true);
        } else if self.rolls(Chance::Hire, winner) {
            let offer = self.deed(winner, Action::HIRE).to(loser).because(defeat).motive(Detail::PITY).emit();
            if self.rolls(Chance::RefuseWork, loser) {
                self.deed(loser, Action::REBUFF).to(winner).because(offer).motive(Detail::PRIDE).emit();
                self.estrange(winner, loser, defeat);
            }
        } else {
            self.feel(loser, Feeling::Grudge, winner, 2, defeat);
            self.estrange(winner, loser, defeat);
        }
    }

    /// Bad work by `who` harms a neighbour. `who` either hides it or makes amends.
    pub(super) fn blunder(&mut self, who: CharacterId) {
        if !self.is_working(who) || !self.rolls(Chance::Blunder, who) {
            return;
        }
        let Some(victim) = self.acquaintance(who).filter(|_| self[who].pass(TurningPoint::Blunder)) else { return };
        let hidden = self.rolls(Chance::HideBlunder, who);
        let (trade, place) = (self[who].trade, self.place_of(victim));
        let draft = self.deed(who, Action::BLUNDER).to(victim).detail(trade).motive(Detail::HASTE);
        let blunder = draft.at(place).secretly(hidden).emit();
        self[victim].stores /= 2;
        if hidden {
            return self.wrong_done(Wrong { deed: blunder, doer: who, victim, heat: 3 }, true);
        }
        let motive = self.strongest_motive(who, &[(Trait::Honesty, Detail::HONESTY), (Trait::Pride, Detail::PRIDE)]);
        let amends = self.deed(who, Action::MEND).to(victim).because(blunder).motive(motive).emit();
        self[who].stores /= 2;
        if self.rolls(Chance::BefriendMender, victim) && self.could_befriend(victim, who) {
            self.befriend(victim, who, Some(amends));
        }
    }

    /// `who` loses their home and the tools of their trade.
    pub(super) fn suffer_ruin(&mut self, who: CharacterId) {
        if !self.rolls(Chance::Ruin, who) || self.age(who) < 24 || !self[who].pass(TurningPoint::Ruin) {
            return;
        }
        let how = self.choose(&[Detail::FIRE, Detail::FLOOD, Detail::COLLAPSE]);
        let ruin = self.deed(who, Action::RUIN).detail(how).emit();
        self[who].stores = 0;
        if !self.find_aid(who, ruin) {
            self.schedule(1..6, Step::Rebuilding, who, who, ruin);
        }
    }

    pub(super) fn rebuild(&mut self, Matter { who, since, .. }: Matter) {
        if self.rolls(Chance::Rebuild, who) {
            let motive = self.strongest_motive(who, &[(Trait::Pride, Detail::PRIDE), (Trait::Diligence, Detail::NEED)]);
            self.deed(who, Action::REBUILD).because(since).motive(motive).emit();
        }
    }
}
