//! What someone does on learning a secret: has it out with the doer, sells their silence, or chooses to keep it.

use super::World;
use super::agenda::Matter;
use super::person::{BITTER, Feeling, MORTAL, Trait};
use super::secrets::Secret;
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

impl World {
    /// `who` has learned that `other` did the hidden deed `since`.
    pub(super) fn weigh_secret(&mut self, Matter { who, other: doer, since: deed }: Matter) {
        let Some(index) = self.secret_of(deed) else { return };
        let Secret { wrong, public, scapegoat, .. } = self.secrets[index as usize];
        let Some(how) = self[who].learned(index).filter(|_| !public && who != doer && self.is_free_adult(doer)) else {
            return;
        };
        let is_wronged = who == wrong.victim || scapegoat.is_some_and(|blame| blame.innocent == who);
        let is_friend = self[who].tie(doer, Feeling::Friendship).or(self[who].tie(doer, Feeling::Gratitude)).is_some();
        let is_close = is_friend || self.is_family(who, doer);

        let is_sealed = self.is_sealed(index);
        if !is_sealed && !is_wronged && !is_close && self.rolls(Chance::Extort, who) {
            let motive = self.why_take(who, doer);
            self.deed(who, Action::EXTORT).to(doer).because(how).motive(motive).hidden_with(deed).emit();
            self[doer].stores /= 2;
        } else if !is_sealed && self.rolls(if is_wronged { Chance::VictimConfronts } else { Chance::Confront }, who) {
            self.confront(who, index, how);
        } else if is_sealed && !is_wronged || self.rolls(Chance::Conceal, who) {
            let motive = match is_close {
                true => Detail::LOVE,
                false if wrong.heat > BITTER && self[who].has(Trait::Courage) < 0.5 => Detail::FEAR,
                false => Detail::PITY,
            };
            let draft = self.deed(who, Action::CONCEAL).to(doer).because(how).motive(motive);
            draft.also(scapegoat.map(|blame| blame.accusation)).hidden_with(deed).emit();
        }
    }

    fn confront(&mut self, who: CharacterId, index: u32, how: EventId) {
        let wrong = self.secrets[index as usize].wrong;
        let (doer, deed) = (wrong.doer, wrong.deed);
        let meeting = self.deed(who, Action::CONFRONT).to(doer).because(how).hidden_with(deed).emit();
        if !self.rolls(Chance::Admit, doer) {
            let motive = self.strongest_motive(doer, &[(Trait::Pride, Detail::PRIDE), (Trait::Greed, Detail::FEAR)]);
            let denial = self.deed(doer, Action::DENY).to(who).because(meeting).motive(motive).hidden_with(deed).emit();
            if self.rolls(Chance::RevealAfterDenial, who) {
                self.reveal(who, index, denial);
            }
        } else if wrong.heat < MORTAL && self.rolls(Chance::Forgive, who) {
            self.deed(who, Action::FORGIVE).to(doer).because(meeting).motive(Detail::PITY).hidden_with(deed).emit();
            self[who].forget(doer, Feeling::Grudge);
            self[who].secrets.iter_mut().for_each(|held| _ = held.take_if(|(secret, _)| *secret == index));
        } else {
            self.confess(doer, index, None, Some(meeting));
        }
    }
}
