//! Hidden deeds: who saw them, who is told, who is blamed, and how they come out.

use serde::{Deserialize, Serialize};

use super::World;
use super::agenda::Step;
use super::person::{BITTER, Feeling, MORTAL, Tie};
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

/// A harmful deed, with who did it to whom.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Wrong {
    pub deed: EventId,
    pub doer: CharacterId,
    /// The doer again, if it had no victim.
    pub victim: CharacterId,
    /// The heat of the grudge that it earns.
    pub heat: u8,
}

/// A wrong that was done unseen. It stays in `World::secrets` after it becomes `public`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Secret {
    pub wrong: Wrong,
    pub public: bool,
    pub scapegoat: Option<Blame>,
    /// It left no sign, so nobody is blamed for it.
    #[serde(default)]
    is_unsuspected: bool,
    /// The writer has said who knows of it.
    #[serde(default)]
    pub is_sealed: bool,
}

/// An accusation of someone other than the doer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Blame {
    pub innocent: CharacterId,
    pub accuser: CharacterId,
    pub accusation: EventId,
}

impl World {
    /// Lets the wronged know of a deed or, if it is hidden, only those who happened to see it.
    pub(super) fn wrong_done(&mut self, wrong: Wrong, hidden: bool) {
        if !hidden {
            return self.resent(wrong, wrong.deed);
        }
        self.hide(wrong, true, 1.0);
    }

    /// Makes a secret of `wrong`. If it `is_mystery`, its victim does not know who did it. `witnesses` multiplies the
    /// chance that it is seen.
    pub(super) fn hide(&mut self, wrong: Wrong, is_mystery: bool, witnesses: f32) {
        let (secret, is_sealed) = (self.add_secret(wrong, is_mystery), self.is_sealing());
        if is_mystery && self[wrong.victim].is_home() {
            self.deed(wrong.victim, Action::MISS).about(wrong.deed).emit();
        }
        if let Some(wronged) = self.wronged(wrong).filter(|_| is_mystery) {
            self[wronged].mystery = Some(secret);
        }
        if let Some(passer_by) = self
            .neighbour(wrong.doer)
            .filter(|&other| !is_sealed && other != wrong.victim && self.age(other) >= 7 && !self[other].is_confined)
            && self.rolls_scaled(Chance::Witness, [passer_by, passer_by], witnesses)
        {
            let place = self.place_of_recent(wrong.deed);
            let draft = self.deed(passer_by, Action::WITNESS).about(wrong.deed).secretly(true);
            let sight = draft.with(|event| event.place = place).emit();
            self.learn(passer_by, secret, sight);
        }
    }

    /// Returns its index.
    pub(super) fn add_secret(&mut self, wrong: Wrong, is_mystery: bool) -> u32 {
        let (secret, is_sealed) = (self.secrets.len() as u32, self.is_sealing());
        self.secrets.push(Secret { wrong, public: false, scapegoat: None, is_unsuspected: !is_mystery, is_sealed });
        self.carry(wrong.doer, secret, wrong.deed);
        secret
    }

    pub(super) fn is_hidden(&self, deed: EventId) -> bool {
        self.secret_of(deed).is_some_and(|secret| !self.secrets[secret as usize].public)
    }

    pub(super) fn secret_of(&self, deed: EventId) -> Option<u32> {
        self.secrets.binary_search_by_key(&deed, |secret| secret.wrong.deed).ok().map(|index| index as u32)
    }

    /// The secret that `deed` is. Where a rule's hidden deed leads straight to a killing, that is the secret.
    pub(super) fn secret_behind(&self, deed: EventId) -> EventId {
        let next = self.secrets.get(self.secrets.partition_point(|secret| secret.wrong.deed < deed));
        let is_its_killing = |wrong: &Wrong| wrong.heat > MORTAL && wrong.deed.index() == deed.index() + 1;
        next.map(|secret| secret.wrong).filter(is_its_killing).map_or(deed, |wrong| wrong.deed)
    }

    /// The victim or, if they are dead, their next of kin.
    pub(super) fn wronged(&self, wrong: Wrong) -> Option<CharacterId> {
        Some(wrong.victim)
            .filter(|&victim| self[victim].is_alive())
            .or_else(|| self.heir(wrong.victim, |heir| heir != wrong.doer && self.is_free_adult(heir)))
    }

    fn resent(&mut self, wrong: Wrong, news: EventId) {
        if wrong.victim == wrong.doer {
            return;
        }
        if self[wrong.victim].is_alive() {
            self.adopt_grudge(wrong.victim, wrong, news);
            self.expect_remorse(wrong.doer, wrong.victim, wrong.deed);
        }
        if wrong.heat > BITTER {
            self.rouse_kin(wrong, news);
        }
    }

    /// Adds a secret to those that `who` knows. If there is no room, the oldest is forgotten.
    pub(super) fn carry(&mut self, who: CharacterId, secret: u32, how: EventId) {
        self[who].secrets.rotate_right(1);
        self[who].secrets[0] = Some((secret, how));
    }

    pub(super) fn learn(&mut self, who: CharacterId, secret: u32, how: EventId) {
        self.carry(who, secret, how);
        self[who].mystery.take_if(|mystery| *mystery == secret);
        let wrong = self.secrets[secret as usize].wrong;
        if who == wrong.victim || self.is_family(who, wrong.victim) {
            self.adopt_grudge(who, wrong, how);
        }
        self.schedule(0..3, Step::WeighSecret, who, wrong.doer, wrong.deed);
    }

    pub(super) fn carry_secrets(&mut self, who: CharacterId) {
        if let Some(mystery) = self[who].mystery {
            self.look_for_culprit(who, mystery);
        }
        let Some((index, how)) = self.choose(&{ self[who].secrets }).or(self[who].secrets[0]) else { return };
        let Secret { wrong, public, scapegoat, is_unsuspected, .. } = self.secrets[index as usize];
        if public || !self.is_free_adult(who) || self.is_sealed(index) {
            return;
        }
        // People are likelier to confess or tell when an innocent has been blamed.
        let conscience = if scapegoat.is_some() { 2.5 } else { 1.0 };
        let bond = self[who].tie(wrong.doer, Feeling::Friendship);
        if who == wrong.doer {
            if self.rolls_scaled(Chance::Confess, [who, who], conscience) {
                self.confess(who, index, None, None);
            } else if scapegoat.is_none()
                && !is_unsuspected
                && wrong.heat >= BITTER
                && self.rolls(Chance::ShiftBlame, who)
            {
                self.accuse(who, index);
            } else if self.rolls(Chance::ConfideOwnDeed, who) {
                self.confide(who, index, how, None);
            }
        } else if how == wrong.deed && who != wrong.victim {
            // An accomplice has as much to lose as the doer.
            if self.rolls_scaled(Chance::Confess, [who, who], conscience) {
                self.reveal(who, index, how);
            }
        } else if let Some(bond) = bond {
            if self[wrong.doer].is_alive() && self.rolls(Chance::BetraySecret, who) {
                self.betray(who, bond, Detail::SECRET, Some(how));
                self.reveal(who, index, how);
            }
        } else if !self.is_family(who, wrong.doer)
            && (self.rolls_scaled(Chance::Reveal, [who, who], conscience)
                || self.is_at_odds(who, wrong.doer) && self.rolls(Chance::RevealInAnger, who))
        {
            self.reveal(who, index, how);
        } else if self.rolls(Chance::Confide, who) {
            self.confide(who, index, how, None);
        }
    }

    fn look_for_culprit(&mut self, who: CharacterId, index: u32) {
        let Secret { wrong, public, scapegoat, .. } = self.secrets[index as usize];
        if public || self[who].learned(index).is_some() {
            self[who].mystery = None;
        } else if !self.is_sealed(index) && self.rolls(Chance::Discover, who) {
            let discovery =
                self.deed(who, Action::WITNESS).about(wrong.deed).detail(Detail::DISCOVERY).secretly(true).emit();
            self.learn(who, index, discovery);
        } else if scapegoat.is_none() && self.rolls(Chance::Accuse, who) {
            self.accuse(who, index);
        }
    }

    /// Blames an old enemy, or failing that a neighbour, for a deed that somebody else did.
    fn accuse(&mut self, who: CharacterId, index: u32) {
        let wrong = self.secrets[index as usize].wrong;
        let grudge = self[who].strongest(Feeling::Grudge).filter(|grudge| self.is_free_adult(grudge.other));
        let suspect = grudge.map(|grudge| grudge.other).or_else(|| self.acquaintance(who));
        // Nobody is blamed for what was done before they were grown.
        let plausible = |&suspect: &CharacterId| {
            suspect != wrong.doer && suspect != wrong.victim && self.age(suspect) + 8 >= self.age(wrong.doer)
        };
        if let Some(suspect) = suspect.filter(plausible) {
            self.blame(who, suspect, index, grudge);
        }
    }

    /// `who` accuses the innocent `suspect` of the secret `index`, out of any `grudge` that they bear them.
    pub(super) fn blame(&mut self, who: CharacterId, suspect: CharacterId, index: u32, grudge: Option<Tie>) {
        let wrong = self.secrets[index as usize].wrong;
        let cause = grudge.map_or(wrong.deed, |grudge| grudge.since);
        let motive = if grudge.is_some() { Detail::SPITE } else { Detail::HASTE };
        let draft = self.deed(who, Action::ACCUSE).to(suspect).about(wrong.deed).because(cause);
        let accusation = draft.motive(motive).emit();
        self[suspect].mystery = Some(index);
        self.secrets[index as usize].scapegoat = Some(Blame { innocent: suspect, accuser: who, accusation });
        self[suspect].forget(who, Feeling::Friendship);
        self.feel(suspect, Feeling::Grudge, who, BITTER + 1, accusation);
        let is_vouched_for = self.find_advocate(suspect, who, accusation);
        if wrong.heat >= BITTER && !is_vouched_for {
            self.drive_out(suspect, Detail::BANISHED, accusation, Chance::AccusedBanished, wrong.heat.into());
        }
    }

    fn confide(&mut self, who: CharacterId, index: u32, how: EventId, occasion: Option<Detail>) {
        let wrong = self.secrets[index as usize].wrong;
        let fits = |other| {
            self.is_free_adult(other)
                && other != wrong.doer
                && other != wrong.victim
                && self[other].learned(index).is_none()
        };
        let friend = self[who].strongest(Feeling::Friendship).map(|tie| tie.other).filter(|&friend| fits(friend));
        if let Some(confidant) = friend.or_else(|| self.heir(who, fits)) {
            let draft = self.deed(who, Action::CONFIDE).to(confidant).about(wrong.deed).because(how);
            let confidence = draft.detail(occasion).secretly(true).emit();
            self.learn(confidant, index, confidence);
        }
    }

    pub(super) fn unburden_on_deathbed(&mut self, who: CharacterId) {
        let Some((index, how)) = self[who].secrets[0] else { return };
        let Secret { wrong, public, .. } = self.secrets[index as usize];
        if public || wrong.heat < BITTER || self.is_sealed(index) {
        } else if wrong.doer == who && self.rolls(Chance::DeathbedConfession, who) {
            self.confess(who, index, Some(Detail::DEATHBED), None);
        } else if self.rolls(Chance::DeathbedConfidence, who) {
            self.confide(who, index, how, Some(Detail::DEATHBED));
        }
    }

    /// `who` confesses the secret `index`. `pressure` is the confrontation that forced them to, if any.
    pub(super) fn confess(
        &mut self,
        who: CharacterId,
        index: u32,
        occasion: Option<Detail>,
        pressure: Option<EventId>,
    ) {
        let Secret { wrong, scapegoat, .. } = self.secrets[index as usize];
        let victim = Some(wrong.victim).filter(|&victim| victim != who);
        let cause = scapegoat.map_or(wrong.deed, |blame| blame.accusation);
        let draft = self.deed(who, Action::CONFESS).concerning(victim).about(wrong.deed).because(cause);
        let motive = pressure.map(|_| Detail::FEAR).or(scapegoat.map(|_| Detail::PITY)).unwrap_or(Detail::GUILT);
        let confession = draft.also(pressure).detail(occasion).motive(motive).emit();
        self.come_out(index, confession, if occasion.is_some() { 0.0 } else { 0.5 });
    }

    pub(super) fn reveal(&mut self, who: CharacterId, index: u32, how: EventId) {
        let wrong = self.secrets[index as usize].wrong;
        let motive = if self.is_at_odds(who, wrong.doer) { Detail::ANGER } else { Detail::HONESTY };
        let draft = self.deed(who, Action::REVEAL).to(wrong.doer).about(wrong.deed).because(how);
        let revelation = draft.motive(motive).emit();
        if self[wrong.doer].is_alive() {
            self.feel(wrong.doer, Feeling::Grudge, who, BITTER, revelation);
        }
        self.come_out(index, revelation, 1.0);
    }

    pub(super) fn come_out(&mut self, index: u32, news: EventId, severity: f32) {
        self.secrets[index as usize].public = true;
        let Secret { wrong, scapegoat, .. } = self.secrets[index as usize];
        if let Some(Blame { innocent, accuser, accusation }) = scapegoat {
            let clearing = self.happening(Action::CLEAR).to(innocent).about(accusation).because(news).emit();
            if self[innocent].is_alive() {
                self.feel(innocent, Feeling::Grudge, wrong.doer, BITTER, accusation);
                self.call_home(innocent, clearing);
                self.expect_remorse(accuser, innocent, accusation);
            }
        }
        if wrong.heat >= MORTAL {
            self.shed_blood(wrong.doer, wrong.victim, wrong.deed);
        }
        self.resent(wrong, news);
        if wrong.heat >= BITTER {
            self.drive_out(
                wrong.doer,
                Detail::BANISHED,
                news,
                Chance::ExposedBanished,
                severity * f32::from(wrong.heat),
            );
        }
    }
}
