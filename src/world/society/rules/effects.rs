//! Carries out a rule's effects through the built-in behaviour, so that the world answers them as it does its own
//! deeds. Whatever a rule says, no harm reaches a child here, and no content limit is broken.

use super::{Play, World};
use crate::chronicle::{CharacterId, Detail, EventId};
use crate::rulebook::{ADULT_AGE, Effect, Limit, Rule, Verb};
use crate::world::society::person::{BITTER, Feeling, Status};
use crate::world::society::scarcity::FULL_STORES;
use crate::world::society::secrets::Wrong;

/// The event that effects follow from.
#[derive(Clone, Copy)]
struct Occasion {
    deed: EventId,
    /// The secret that the deed is, or is a part of.
    secret: Option<EventId>,
    /// What the deed answers, or else the deed itself.
    trigger: EventId,
}

impl World {
    pub(super) fn apply_effects(&mut self, rule: &Rule, play: &Play, deed: EventId, secret: Option<EventId>) {
        let occasion = Occasion { deed, secret, trigger: play.trigger.unwrap_or(deed) };
        if secret == Some(deed) {
            self.keep_secret(rule, play, deed);
        }
        for effect in &rule.effects {
            let (Some(who), other) = (play.people[effect.who], effect.other.and_then(|role| play.people[role])) else {
                continue;
            };
            let is_grown = |who: CharacterId| self.age(who) >= ADULT_AGE;
            let is_allowed = is_grown(who) && other.is_none_or(is_grown) || rule.may_reach_children(effect, &self.book);
            if is_allowed
                && self[who].is_alive()
                && !self.would_undo_a_fact(effect, play)
                && (effect.odds >= 1.0 || self.chance(effect.odds))
            {
                match other {
                    Some(other) if effect.is_between_two() => self.affect_pair(effect, who, other, occasion),
                    _ => self.affect_one(effect, who, other, play, occasion),
                }
            }
        }
    }

    /// Makes a secret of `deed`, unless it leads straight to a killing or a theft, which is then the secret.
    fn keep_secret(&mut self, rule: &Rule, play: &Play, deed: EventId) {
        let Some(doer) = play.people[0] else { return };
        if rule.effect_on_object(Verb::Kill).is_some_and(|effect| effect.odds >= 1.0) {
            return;
        }
        let object = rule.event.as_ref().and_then(|event| play.people[event.people[1]?]);
        let wrong = rule.effects.iter().find(|effect| effect.verb == Verb::Wrong && effect.who == 0);
        let victim = wrong.and_then(|wrong| play.people[wrong.other?]).filter(|&victim| self.age(victim) >= ADULT_AGE);
        let wrong = Wrong { deed, doer, victim: victim.unwrap_or(doer), heat: wrong.map_or(1, |wrong| wrong.amount) };
        let knower = object.filter(|_| rule.object_knows);
        self.hide(wrong, victim.is_some() && victim != knower, rule.witnesses);
        if let Some(partner) = rule.event.as_ref().and_then(|event| play.people[event.people[2]?]) {
            self.carry(partner, self.secrets.len() as u32 - 1, deed);
        }
        if let Some(knower) = knower {
            self.carry(knower, self.secrets.len() as u32 - 1, deed);
            if victim == Some(knower) {
                self.adopt_grudge(knower, wrong, deed);
            }
        }
    }

    fn affect_pair(
        &mut self,
        effect: &Effect,
        who: CharacterId,
        other: CharacterId,
        Occasion { deed, secret, .. }: Occasion,
    ) {
        let are_home = self[who].is_in_town() && self[other].is_in_town();
        let place = self.place_of_recent(deed).unwrap_or_else(|| self.place_of(other));
        match effect.verb {
            // A secret wrong is resented when it comes out.
            Verb::Wrong if secret == Some(deed) && effect.who == 0 => {}
            Verb::Wrong if secret.is_none() => {
                self.wrong_done(Wrong { deed, doer: who, victim: other, heat: effect.amount }, false)
            }
            _ if !self[other].is_alive() => {}
            Verb::Wrong => self.feel(other, Feeling::Grudge, who, effect.amount, secret.unwrap_or(deed)),
            Verb::Resent => self.feel(who, Feeling::Grudge, other, effect.amount, deed),
            Verb::Quarrel => self.fall_out(who, other, deed),
            Verb::Estrange if secret.is_none() => self.estrange(who, other, deed),
            Verb::Befriend => self.make_friends(who, other, deed),
            Verb::Love if !self.shares_blood(who, other) => self.feel(who, Feeling::Love, other, effect.amount, deed),
            Verb::Thank if are_home && secret.is_none() => self.be_indebted(who, other, effect.amount, deed),
            Verb::Thank => self.feel(who, Feeling::Gratitude, other, effect.amount, deed),
            Verb::Owe => self.owe(who, other, deed),
            Verb::Repay => {
                self[who].forget(other, Feeling::Debt);
                self.warm_to(who, other, deed);
            }
            Verb::Forgive => {
                self[who].forget(other, Feeling::Grudge);
                self.end_estrangement(who, other);
            }
            Verb::Forsake => self[who].forsake(other),
            _ if !are_home => {}
            Verb::Reconcile => {
                let grudge = self[who].tie(other, Feeling::Grudge).or(self[other].tie(who, Feeling::Grudge));
                self.reconcile([who, other], None, Detail::WORDS, deed, grudge.map_or(deed, |grudge| grudge.since));
            }
            Verb::Wound if self.book.allows(Limit::Violence) => self.wound(who, other, deed, None, place, secret),
            Verb::Kill if self.book.allows(Limit::Killing) => {
                self.kill(who, other, deed, None, place, Some(secret.is_some()))
            }
            Verb::Give => self.give_token(who, other, deed, true),
            Verb::Steal => {
                if let Some(theft) = self.steal(who, other, Some(deed), secret.is_some()) {
                    self.wrong_done(
                        Wrong { deed: theft, doer: who, victim: other, heat: BITTER + 1 },
                        secret.is_some(),
                    );
                }
            }
            _ => {}
        }
    }

    /// `other` is whoever `by=` or `with=` names.
    fn affect_one(
        &mut self,
        effect: &Effect,
        who: CharacterId,
        other: Option<CharacterId>,
        play: &Play,
        occasion: Occasion,
    ) {
        let Occasion { deed, trigger, .. } = occasion;
        let group = self[who].holds(effect.standing).and_then(|held| held.group);
        let hidden =
            effect.event.map_or(occasion.secret, |role| play.events[role]).filter(|&deed| self.is_hidden(deed));
        let secret = hidden.and_then(|deed| self.secret_of(deed));
        match (effect.verb, self[who].status) {
            (Verb::Gain, _) => self[who].stores = (self[who].stores + effect.amount).min(FULL_STORES),
            (Verb::Lose, _) => self[who].stores = self[who].stores.saturating_sub(effect.amount),
            (Verb::Cease, _) => self.cease(who, effect.standing, Some(deed)),
            (Verb::Return, Status::Exiled(exile, _) | Status::Gone(exile)) => self.come_home(who, exile, Some(deed)),
            _ if !self[who].is_in_town() => {}
            (Verb::Die | Verb::Exile | Verb::Depart | Verb::Sicken | Verb::Hunger | Verb::Risk, Status::Visiting) => {}
            (Verb::Die, _) => _ = self.die(who, effect.detail, Some(deed), None),
            (Verb::Exile, _) => self.exile(who, effect.detail, deed),
            (Verb::Depart, _) => self.exile(who, Detail::MOVED_ON, deed),
            (Verb::Sicken, _) => self.sicken(who, Some(deed)),
            (Verb::Hunger, _) => self.go_hungry(who, Some(deed)),
            (Verb::Drop, _) => self.lose_heirloom(who, trigger),
            (Verb::Abandon, _) => {
                let friend = self[who].strongest(Feeling::Friendship);
                friend.into_iter().for_each(|friend| self.abandon(who, friend.other, Some(trigger)));
            }
            (Verb::Risk, _) => {
                let is_own_doing = effect.who == 0 && effect.detail != Detail::RAID;
                if !self.find_rescuer(who, effect.detail, Some(trigger))
                    && !self.is_spared(who)
                    && (is_own_doing || self.book.allows(Limit::Killing))
                {
                    self.die(who, effect.detail, Some(deed), Some(trigger));
                }
            }
            (Verb::Learn | Verb::Reveal, _) if let Some((hidden, secret)) = hidden.zip(secret) => {
                let is_doer = self.secrets[secret as usize].wrong.doer == who;
                let how = self[who]
                    .learned(secret)
                    .or(is_doer.then_some(hidden))
                    .unwrap_or_else(|| self.discover(who, hidden));
                match (effect.verb, is_doer) {
                    (Verb::Reveal, true) => self.confess(who, secret, None, Some(deed)),
                    (Verb::Reveal, false) => self.reveal(who, secret, how),
                    _ => {}
                }
            }
            (Verb::Join, _) => self
                .group_to_join(effect.standing, other)
                .into_iter()
                .for_each(|group| self.join_group(who, group, Some(deed))),
            (Verb::Become, _) if self.book.standings[effect.standing].level.is_some() => {
                self.seat(who, effect.standing, Some(deed))
            }
            (Verb::Become, _) => self.enter_state(who, effect.standing, Some(deed), other, effect.term),
            (Verb::Leave, _) if let Some(group) = group => self.leave_group(who, group, Some(deed)),
            (Verb::Rise, _) if let Some(group) = group => self.promote(who, group, deed),
            (Verb::Fall, _) if let Some(group) = group => self.demote(who, group, Some(deed)),
            _ => {}
        }
    }
}
