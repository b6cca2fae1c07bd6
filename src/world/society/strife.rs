//! Quarrels, wounds and killings, and the grudges that kin inherit.

use super::World;
use super::agenda::Step;
use super::person::{BITTER, Feeling, MORTAL, Tie, Trait};
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, EventId, PlaceId};
use crate::rulebook::{Chance, Limit};

/// Those younger cannot understand an oath.
const OATH_AGE: i32 = 12;

impl World {
    pub(super) fn is_at_odds(&self, first: CharacterId, second: CharacterId) -> bool {
        self[first].tie(second, Feeling::Grudge).or(self[second].tie(first, Feeling::Grudge)).is_some()
    }

    /// Ends the friendship on both sides.
    pub(super) fn end_friendship(&mut self, first: CharacterId, second: CharacterId) {
        self[first].forget(second, Feeling::Friendship);
        self[second].forget(first, Feeling::Friendship);
    }

    pub(super) fn quarrel(&mut self, first: CharacterId, second: CharacterId, topic: Detail, cause: Option<EventId>) {
        let quarrel = self.deed(first, Action::QUARREL).to(second).detail(topic).because(cause).emit();
        self.fall_out(first, second, quarrel);
    }

    /// Each resents the other as much as their temper bids, and someone may be asked to judge.
    pub(super) fn fall_out(&mut self, first: CharacterId, second: CharacterId, quarrel: EventId) {
        for (who, other) in [(first, second), (second, first)] {
            let heat = 1 + (4.0 * self[who].has(Trait::Wrath)) as u8;
            self.feel(who, Feeling::Grudge, other, heat, quarrel);
        }
        self.schedule(0..2, Step::Hearing, first, second, quarrel);
    }

    pub(super) fn nurse_grudge(&mut self, who: CharacterId) {
        let Some(grudge) = self[who].strongest(Feeling::Grudge) else { return };
        let foe = grudge.other;
        if !self[foe].is_alive() || self.was_settled(who, grudge) {
            self[who].forget(foe, Feeling::Grudge);
            if !self[foe].is_alive() {
                self.turn_on_their_house(who, grudge);
            }
            return;
        }
        if self.relents(who, grudge) {
            return;
        }
        let heat = f32::from(grudge.heat);
        if !self.is_free_adult(foe)
            || self.spouse(who) == Some(foe)
            || !self.rolls_scaled(Chance::ActOnGrudge, [who, who], heat)
        {
            return;
        }
        let can_fight = self.age(who) < 66 && !self.is_family(who, foe) && self[who].house != self[foe].house;
        if grudge.heat >= BITTER && can_fight && self.rolls(Chance::Attack, who) {
            self.attack(who, grudge);
        } else if grudge.heat < BITTER && self.rolls(Chance::QuarrelAgain, who) {
            let quarrel = self.deed(who, Action::QUARREL).to(foe).because(grudge.since).emit();
            self[who].remember(Tie { heat: grudge.heat + 1, ..grudge });
            self.feel(foe, Feeling::Grudge, who, 1, quarrel);
        }
    }

    /// When an enemy has died, a strong grudge may pass, weakened, to their next of kin in the same house.
    fn turn_on_their_house(&mut self, who: CharacterId, grudge: Tie) {
        let house = self[grudge.other].house;
        if grudge.heat > BITTER + 1
            && house != self[who].house
            && self.rolls(Chance::HateTheHeir, who)
            && let Some(heir) =
                self.heir(grudge.other, |heir| self[heir].house == house && self.is_free_adult(heir) && heir != who)
            && !self.is_family(who, heir)
        {
            self[who].remember(Tie { other: heir, heat: grudge.heat - 2, ..grudge });
        }
    }

    fn attack(&mut self, who: CharacterId, grudge: Tie) {
        let foe = grudge.other;
        // Revenge is sometimes taken at the scene of the wrong.
        let place = if self.rolls(Chance::RevengeAtTheScene, who) { grudge.place } else { self.place_of(foe) };
        let attack = self.deed(who, Action::ATTACK).to(foe).because(grudge.since).at(place).emit();
        // Striking first counts for a lot, so the weaker can win.
        let (ours, theirs) = (self.might(who) * 2.2, self.might(foe));
        if !self.chance(ours / (ours + theirs)) {
            if !self.is_spared(who) && self.rolls(Chance::KillInDefence, foe) {
                self.kill(foe, who, attack, None, place, None);
            } else {
                self.wound(foe, who, attack, None, place, None);
            }
            return;
        }
        self[who].forget(foe, Feeling::Grudge);
        let (murder, heat) = if grudge.heat >= MORTAL {
            (Chance::KillInRevenge, 1.0)
        } else {
            (Chance::KillInAnger, grudge.heat.into())
        };
        if grudge.heat > BITTER + 1 && !self.must_stay_at_odds(who, foe) && self.rolls(Chance::Spare, who) {
            let motive = self.why_hold_back(who, foe);
            let draft = self.deed(who, Action::SPARE).to(foe).because(grudge.since).also(attack);
            let sparing = draft.motive(motive).at(place).emit();
            self.feel(foe, Feeling::Gratitude, who, 6, sparing);
            self.soften(foe, who, sparing);
        } else if !self.is_spared(foe) && self.rolls_scaled(murder, [who, foe], heat) {
            self.kill(who, foe, grudge.since, Some(attack), place, None);
        } else {
            self.wound(who, foe, grudge.since, Some(attack), place, None);
        }
    }

    /// `secret` is the hidden deed that it is part of, if any.
    pub(super) fn wound(
        &mut self,
        who: CharacterId,
        victim: CharacterId,
        cause: EventId,
        attack: Option<EventId>,
        place: PlaceId,
        secret: Option<EventId>,
    ) {
        // Maiming drops strength below 4, so nobody is maimed twice and loses the same eye again.
        let lasting = self.book.allows(Limit::Maiming) && self[victim].strength >= 4 && self.rolls(Chance::Maim, who);
        let injury = if lasting {
            self[victim].strength = 3;
            self.choose(&[Detail::SCAR, Detail::LAMED, Detail::LOST_EYE, Detail::LOST_FINGERS])
        } else {
            self.choose(&[Detail::BEATING, Detail::BROKEN_BONE])
        };
        let draft = self.deed(who, Action::WOUND).to(victim).detail(injury).because(cause).also(attack).at(place);
        let wound = draft.part_of(secret).emit();
        if let Some(secret) = secret {
            return self.feel(victim, Feeling::Grudge, who, BITTER, secret);
        }
        self.shed_blood(who, victim, wound);
        if attack.is_some() {
            self.expect_remorse(who, victim, wound);
        }
        // The victim either gains a bitter grudge, or is cowed and their grudge weakens.
        if self.rolls(Chance::ResentWound, victim) {
            self.feel(victim, Feeling::Grudge, who, BITTER + 2 * u8::from(lasting), wound);
        } else if let Some(grudge) = self[victim].tie(who, Feeling::Grudge).filter(|grudge| grudge.heat < MORTAL) {
            self[victim].forget(who, Feeling::Grudge);
            self[victim].remember(Tie { heat: 2, ..grudge });
        }
        self.rouse_kin(Wrong { deed: wound, doer: who, victim, heat: BITTER + u8::from(lasting) }, wound);
    }

    /// If it is not yet settled whether it is `hidden`, the last event was the attack that led to it.
    pub(super) fn kill(
        &mut self,
        who: CharacterId,
        victim: CharacterId,
        cause: EventId,
        attack: Option<EventId>,
        place: PlaceId,
        hidden: Option<bool>,
    ) {
        let hidden = hidden.unwrap_or_else(|| {
            let hidden = self.rolls(Chance::KillInSecret, who);
            self.pending.last_mut().into_iter().for_each(|attack| attack.secret = hidden);
            hidden
        });
        let killing =
            self.deed(who, Action::KILL).to(victim).because(cause).also(attack).at(place).secretly(hidden).emit();
        self.rob_body(who, victim, killing, hidden);
        self.die(victim, if hidden { Detail::FOUND_DEAD } else { Detail::SLAIN }, Some(killing), None);
        self.wrong_done(Wrong { deed: killing, doer: who, victim, heat: MORTAL + 1 }, hidden);
        if !hidden {
            self.shed_blood(who, victim, killing);
            let (how, chance) = if self[who].has(Trait::Courage) < 0.35 {
                (Detail::FLED, Chance::KillerFlees)
            } else {
                (Detail::BANISHED, Chance::KillerBanished)
            };
            self.drive_out(who, how, killing, chance, if attack.is_some() { 1.0 } else { 1.0 / 3.0 });
        }
    }

    /// The victim's kin hear of a wrong through the event `news`, and may gain a grudge against the doer.
    pub(super) fn rouse_kin(&mut self, wrong: Wrong, news: EventId) {
        for relative in self.next_of_kin(wrong.victim).into_iter().flatten() {
            let chance = if wrong.heat >= MORTAL { Chance::KinResentKilling } else { Chance::KinResentWrong };
            if self.rolls(chance, relative) {
                self.adopt_grudge(relative, wrong, news);
            }
        }
        self.rouse_fellows(wrong, news);
    }

    /// Gives `who` a grudge over `wrong`, unless the doer is family. After a killing they may vow revenge.
    pub(super) fn adopt_grudge(&mut self, who: CharacterId, wrong: Wrong, news: EventId) {
        if who == wrong.doer || self.is_family(who, wrong.doer) {
            return;
        }
        self[who].forget(wrong.doer, Feeling::Friendship);
        self.feel(who, Feeling::Grudge, wrong.doer, wrong.heat, wrong.deed);
        if wrong.heat >= MORTAL && self.can_swear(who, wrong.doer) && self.rolls(Chance::Vow, who) {
            let hidden = self.is_hidden(wrong.deed);
            let draft = self.deed(who, Action::VOW).to(wrong.doer).concerning(wrong.victim);
            draft.because(wrong.deed).also(news).secretly(hidden).emit();
        }
    }

    fn can_swear(&self, who: CharacterId, foe: CharacterId) -> bool {
        self.emits(Action::VOW) && self[who].is_home() && self.age(who) >= OATH_AGE && self[foe].is_alive()
    }

    pub(super) fn bequeath_grudge(&mut self, dying: CharacterId) {
        if let Some(grudge) = self[dying].strongest(Feeling::Grudge).filter(|grudge| grudge.heat >= BITTER)
            && let Some(heir) = self.heir(dying, |heir| heir != grudge.other && self.can_swear(heir, grudge.other))
            && !self.is_family(heir, grudge.other)
            && !self.was_settled(dying, grudge)
            && !self.is_hidden(grudge.since)
            && self.rolls(Chance::DeathbedVow, heir)
        {
            let draft = self.deed(heir, Action::VOW).to(grudge.other).concerning(dying);
            draft.because(grudge.since).detail(Detail::DEATHBED).emit();
            self[heir].remember(Tie { heat: grudge.heat.max(BITTER + 1), ..grudge });
            self.end_friendship(heir, grudge.other);
        }
    }

    pub(super) fn let_grudges_cool(&mut self, who: CharacterId) {
        if self.rolls(Chance::GrudgesCool, who) {
            for held in &mut self[who].ties {
                if let Some(tie) = held.as_mut().filter(|tie| tie.feeling == Feeling::Grudge) {
                    tie.heat -= 1;
                }
                held.take_if(|tie| tie.heat == 0);
            }
        }
    }
}
