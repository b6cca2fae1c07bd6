//! Second meetings after a wrong: apologies, grudges given up, quarrels judged and deathbed visits.

use super::World;
use super::agenda::{Matter, Step};
use super::person::{BITTER, Feeling, Tie, Trait};
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

impl World {
    /// May schedule an apology by `who` for `wrong`, which must be public.
    pub(super) fn expect_remorse(&mut self, who: CharacterId, wronged: CharacterId, wrong: EventId) {
        if self.rolls(Chance::Remorse, who) {
            self.schedule(1..12, Step::Remorse, who, wronged, wrong);
        }
    }

    /// Two who were close stop speaking.
    pub(super) fn estrange(&mut self, first: CharacterId, second: CharacterId, cause: EventId) {
        self[first].estranged = Some((second, cause));
        self[second].estranged = Some((first, cause));
    }

    pub(super) fn end_estrangement(&mut self, first: CharacterId, second: CharacterId) {
        self[first].estranged.take_if(|(other, _)| *other == second);
        self[second].estranged.take_if(|(other, _)| *other == first);
    }

    fn is_estranged(&self, who: CharacterId, from: CharacterId) -> bool {
        self[who].estranged.is_some_and(|(other, _)| other == from)
    }

    /// `who` apologises to `other`, if they still have a grudge or are estranged.
    pub(super) fn apologise(&mut self, Matter { who, other, since }: Matter, is_first_try: bool) {
        let is_open = self.is_at_odds(who, other) || self.is_estranged(who, other);
        if !is_open
            || self.must_stay_at_odds(who, other)
            || !self.is_free_adult(other)
            || !self.emits(Action::APOLOGISE)
        {
            return;
        }
        let motive = match self.is_family(who, other) {
            true => Detail::LOVE,
            false if self.age(who) >= 58 => Detail::WEARINESS,
            false => Detail::GUILT,
        };
        let apology = self.deed(who, Action::APOLOGISE).to(other).because(since).motive(motive).emit();
        if self.rolls(Chance::AcceptApology, other) {
            return self.reconcile([other, who], None, Detail::WORDS, apology, since);
        }
        let motive = self.strongest_motive(other, &[(Trait::Pride, Detail::PRIDE), (Trait::Wrath, Detail::ANGER)]);
        self.deed(other, Action::REBUFF).to(who).because(apology).also(since).motive(motive).emit();
        self.estrange(who, other, since);
        if is_first_try && self.rolls(Chance::SecondApology, who) {
            self.schedule(2..9, Step::SecondApology, who, other, since);
        }
    }

    /// Whether `who` gives up a grudge that they could have acted on.
    pub(super) fn relents(&mut self, who: CharacterId, grudge: Tie) -> bool {
        let is_live = grudge.heat > BITTER && self.is_free_adult(grudge.other) && !self.is_hidden(grudge.since);
        let relents = is_live && !self.must_stay_at_odds(who, grudge.other) && self.rolls(Chance::Relent, who);
        if relents {
            let motive = self.why_hold_back(who, grudge.other);
            self.deed(who, Action::RELENT).to(grudge.other).because(grudge.since).motive(motive).emit();
            self[who].forget(grudge.other, Feeling::Grudge);
        }
        relents
    }

    /// A friend or sibling of one of two who have quarrelled may be asked to say who is right.
    pub(super) fn hear_quarrel(&mut self, Matter { who, other, since }: Matter) {
        let friend = self[who].strongest(Feeling::Friendship).map(|tie| tie.other);
        let is_sibling = |kin: CharacterId| self[kin].parents[0].is_some() && self[kin].parents == self[who].parents;
        let can_judge = |judge: &CharacterId| {
            *judge != other && self.is_free_adult(*judge) && self.age(*judge) >= 28 && !self.is_family(*judge, other)
        };
        let Some(judge) = friend.or_else(|| self.heir(who, is_sibling)).filter(can_judge) else { return };
        if !self.is_free_adult(other)
            || !self.is_at_odds(who, other)
            || self.must_stay_at_odds(who, other)
            || !self.rolls(Chance::Hearing, judge)
        {
            return;
        }
        let motive = self.strongest_motive(judge, &[(Trait::Honesty, Detail::HONESTY), (Trait::Loyalty, Detail::LOVE)]);
        let (winner, loser) = if motive == Detail::HONESTY { (other, who) } else { (who, other) };
        let ruling = self.deed(judge, Action::JUDGE).to(winner).concerning(loser).because(since).motive(motive).emit();
        self[who].forget(other, Feeling::Grudge);
        self[other].forget(who, Feeling::Grudge);
        self.feel(loser, Feeling::Grudge, judge, 2, ruling);
        if loser == who {
            self.end_friendship(who, judge);
            self.estrange(who, judge, ruling);
            self.expect_remorse(who, judge, ruling);
        }
    }

    /// `dying` sends for the person from whom they are estranged, who either visits or refuses.
    pub(super) fn call_to_deathbed(&mut self, dying: CharacterId) {
        let Some((other, rift)) = self[dying].estranged.take() else { return };
        if !self.is_free_adult(other)
            || self.must_stay_at_odds(dying, other)
            || !self.rolls(Chance::DeathbedCall, dying)
        {
            return;
        }
        if self.rolls(Chance::DeathbedVisit, other) {
            let motive = self.strongest_motive(other, &[(Trait::Mercy, Detail::PITY), (Trait::Loyalty, Detail::DUTY)]);
            self.deed(other, Action::VISIT).to(dying).because(rift).motive(motive).emit();
            self[dying].forget(other, Feeling::Grudge);
            self[other].forget(dying, Feeling::Grudge);
        } else {
            let motive = self.strongest_motive(other, &[(Trait::Pride, Detail::PRIDE), (Trait::Wrath, Detail::ANGER)]);
            self.deed(other, Action::SHUN).to(dying).because(rift).motive(motive).emit();
        }
    }

    /// Sometimes picks the worst enemy of `who` as the bystander who could help them.
    pub(super) fn enemy_nearby(&mut self, who: CharacterId) -> Option<CharacterId> {
        let grudge = self[who].strongest(Feeling::Grudge).filter(|grudge| self.is_free_adult(grudge.other))?;
        (self.is_free_adult(who) && !self.is_hidden(grudge.since) && self.rolls(Chance::EnemyNearby, who))
            .then_some(grudge.other)
    }
}
