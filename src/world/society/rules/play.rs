//! One try at a rule: its patterns are matched, its roles filled, its odds drawn, and its event recorded.

use super::trial::Stop;
use super::{Memo, World};
use crate::chronicle::{Action, CharacterId, Detail, EventId, GroupId};
use crate::rulebook::{MOST_EVENTS, MOST_FACTOR, MOST_PEOPLE, Rule, Rulebook, Shape, When, YEAR};
use crate::world::society::deeds::Deed;

/// Who and what is in each role of a rule.
#[derive(Clone, Copy, Default)]
pub(in crate::world::society) struct Play {
    pub people: [Option<CharacterId>; MOST_PEOPLE],
    pub events: [Option<EventId>; MOST_EVENTS],
    pub trigger: Option<EventId>,
    /// What began the first two feelings or states that the roles were chosen for. They become the event's causes.
    pub grounds: [Option<EventId>; 2],
    /// The nearest event of its patterns that is still secret.
    secret: Option<Memo>,
}

impl Play {
    pub fn of(who: CharacterId) -> Self {
        let mut play = Self::default();
        play.people[0] = Some(who);
        play
    }

    /// Puts those of `event` in the roles of `shape`. `None` if it does not fit.
    fn fit(&mut self, shape: &Shape, event: &Memo) -> Option<()> {
        let fits = (shape.actions.is_empty() || shape.actions.contains(&event.action))
            && (shape.details.is_empty() || event.detail.is_some_and(|detail| shape.details.contains(&detail)))
            && shape.secret.is_none_or(|secret| secret == event.secret);
        fits.then_some(())?;
        for (role, who) in shape.people.into_iter().zip(event.people) {
            role.map_or(Some(()), |role| put(&mut self.people, role, who?))?;
        }
        for (role, id) in shape.links.into_iter().zip(event.links).chain([(shape.own, Some(event.id))]) {
            role.map_or(Some(()), |role| put(&mut self.events, role, id?))?;
        }
        Some(())
    }
}

/// A role keeps one value, and different roles have different ones.
fn put<T: Copy + PartialEq>(roles: &mut [Option<T>], role: usize, value: T) -> Option<()> {
    let fits = roles[role].map_or(!roles.contains(&Some(value)), |known| known == value);
    fits.then(|| roles[role] = Some(value))
}

impl World {
    /// Matches a reaction's patterns, going back from its `trigger`.
    pub(super) fn bind(&self, shapes: &[Shape], mut trigger: Memo, flipped: bool) -> Option<Play> {
        let mut play = Play { trigger: Some(trigger.id), ..Play::default() };
        if flipped {
            trigger.people.swap(0, 1);
        }
        for (index, shape) in shapes.iter().enumerate() {
            let remembered = |id| self.rules.memos.binary_search_by_key(&id, |memo| memo.id).ok();
            let event = if index == 0 { trigger } else { self.rules.memos[remembered(play.events[shape.own?]?)?] };
            let is_out = self.secret_of(secret_in(&event)).is_some_and(|secret| self.secrets[secret as usize].public);
            let event = Memo { secret: event.secret && !is_out, ..event };
            play.fit(shape, &event)?;
            play.secret = play.secret.or(event.secret.then_some(event));
        }
        Some(play)
    }

    fn knows(&self, who: CharacterId, event: &Memo) -> bool {
        let [subject, object, indirect] = event.people.map(|person| person == Some(who));
        subject
            || match self.secret_of(secret_in(event)) {
                Some(secret) => self[who].learned(secret).is_some() || object && event.links[2].is_some(),
                None => indirect || object && event.action != Action::STRAY,
            }
    }

    /// Returns whether anything happened. With `is_drawn`, the rule's odds have come up already.
    pub(super) fn attempt(&mut self, book: &Rulebook, index: usize, mut play: Play, is_drawn: bool) -> bool {
        let rule = &book.rules[index];
        if !rule.days.contains(&self.day) || rule.season.is_some_and(|season| season != self.day.rem_euclid(YEAR)) {
            self.note(index, Stop::Time);
            return false;
        }
        let lead = rule.plan.iter().position(|casting| casting.role == 0 && play.people[0].is_none());
        let Some(lead) = lead.filter(|_| rule.is_for_everyone) else {
            return self.fill(index, rule, 0..rule.plan.len(), &mut play) && self.decide(book, index, &play, is_drawn);
        };
        let mut happened = false;
        if self.fill(index, rule, 0..lead, &mut play) {
            for who in self.everyone_for(&rule.plan[lead], &play) {
                let mut own = play;
                happened |= self.try_for(index, rule, lead, who, &mut own)
                    && self.fill(index, rule, lead + 1..rule.plan.len(), &mut own)
                    && self.decide(book, index, &own, false);
            }
        }
        happened
    }

    fn decide(&mut self, book: &Rulebook, index: usize, play: &Play, is_drawn: bool) -> bool {
        let (rule, who) = (&book.rules[index], play.people[0]);
        let rests = |who: CharacterId| {
            self[who].extra.iter().flat_map(|extra| &extra.rests).find(|rest| rest.0 == index).map(|rest| rest.1)
        };
        let unknown = play.secret.filter(|secret| !rule.is_unaware && who.is_none_or(|who| !self.knows(who, secret)));
        let object = rule.event.as_ref().and_then(|event| play.people[event.people[1]?]);
        let stop = if self.day < who.map_or(Some(self.rules.rests[index]), rests).unwrap_or(i32::MIN) {
            Stop::Rest
        } else if rule.is_romance && who.zip(object).is_some_and(|(who, object)| self.shares_blood(who, object)) {
            Stop::Kin
        } else if unknown.is_some() && !(rule.discovers && who.is_some()) {
            Stop::Secret
        } else if self.rules.allowance == 0
            || !is_drawn && !self.comes_up(rule, play)
            || self.is_against_the_script(rule, play, play.secret.as_ref().map(secret_in))
        {
            Stop::Odds(1)
        } else {
            self.rules.allowance -= 1;
            if self.is_replaced(book, rule, play) {
                self.note(index, Stop::Replaced);
            } else {
                self.perform(index, rule, play, unknown, None);
            }
            return true;
        };
        self.note(index, stop);
        false
    }

    fn comes_up(&mut self, rule: &Rule, play: &Play) -> bool {
        let factor = self.temperament(&rule.odds, |role| play.people[role].unwrap_or(CharacterId::new(0)));
        self.chance(match rule.when {
            When::Unprompted => factor / rule.odds.greatest_factor.min(MOST_FACTOR),
            _ => factor * rule.odds.base,
        })
    }

    fn is_replaced(&mut self, book: &Rulebook, rule: &Rule, play: &Play) -> bool {
        let Some((event, action)) = rule.event.as_ref().zip(rule.action()) else { return false };
        book.replacements[action.index()].iter().any(|&index| {
            let When::InsteadOf(shape) = &book.rules[index].when else { return false };
            let coming = Memo {
                id: EventId::new(self.flushed + self.pending.len()),
                action,
                detail: event.details.iter().find(|detail| shape.details.contains(detail)).copied(),
                secret: rule.secrecy >= 1.0,
                people: event.people.map(|role| play.people[role?]),
                links: links(event, play),
            };
            let mut other = Play { trigger: play.trigger, grounds: play.grounds, ..Play::default() };
            other.fit(shape, &coming).is_some() && self.attempt(book, index, other, false)
        })
    }

    /// Follows a rule for a given deed, whatever its conditions and odds.
    pub(in crate::world::society) fn perform_by_rule(&mut self, index: usize, deed: &Deed) {
        let (book, mut play) = (self.book.clone(), Play { trigger: deed.cause, ..Play::default() });
        let rule = &book.rules[index];
        for (role, who) in rule.event.iter().flat_map(|event| event.people).zip(deed.people) {
            role.into_iter().for_each(|role| play.people[role] = who);
        }
        self.perform(index, rule, &play, None, Some(deed));
    }

    /// `unknown` is a secret that `self` finds out first. What a `given` deed says is not left to chance.
    fn perform(&mut self, index: usize, rule: &Rule, play: &Play, unknown: Option<Memo>, given: Option<&Deed>) {
        self.note(index, Stop::Done);
        let until = self.day.saturating_add(rule.rest);
        let Some(who) = play.people[0] else {
            self.rules.rests[index] = until.max(self.day + 1);
            let Some((event, action)) = rule.event.as_ref().zip(rule.action()) else { return };
            let detail = self.choose_detail(event, given);
            self.happening(action).detail(detail).because(play.trigger).emit();
            return;
        };
        if rule.rest > 0 {
            let rests = &mut self[who].extra_mut().rests;
            rests.retain(|rest| rest.0 != index);
            rests.push((index, until));
        }
        let discovery = unknown.map(|secret| self.discover(who, secret_in(&secret)));
        let Some((event, action)) = rule.event.as_ref().zip(rule.action()) else {
            return play.trigger.into_iter().for_each(|trigger| self.apply_effects(rule, play, trigger, None));
        };
        let [_, object, indirect] = event.people.map(|role| play.people[role?]);
        let [cause, also, about] = links(event, play);
        let is_secret = given.and_then(|deed| deed.secret);
        let is_secret =
            is_secret.unwrap_or_else(|| rule.secrecy >= 1.0 || rule.secrecy > 0.0 && self.chance(rule.secrecy));
        let hidden_about = about.filter(|&about| self.is_hidden(about));
        // A secret event that is about another is a part of that secret, so an open deed cannot be what it is about.
        let about = if is_secret { hidden_about } else { about };
        let (detail, motive) =
            (self.choose_detail(event, given), self.fittest_motive(who, object.unwrap_or(who), &rule.motives));
        let shared_job = || {
            let is_shared =
                |group: &GroupId| object.is_some_and(|object| self.groups_of(&self[object]).any(|own| own == *group));
            let group = self.groups_of(&self[who]).filter(is_shared).find(|&group| self.kind_of(group).is_job)?;
            Some(self.rules.groups[group.index()].kind).filter(|_| action.is_of_a_rulebook())
        };
        let membership =
            rule.group.or_else(shared_job).and_then(|kind| self[who].holds(self.book.groups[kind].membership));
        let group = membership
            .filter(|held| is_secret || !self.book.standings[held.standing].is_secret)
            .and_then(|held| held.group);
        let draft = self.deed(who, action).concerning(indirect).detail(detail).motive(motive).because(cause);
        let draft = object.into_iter().fold(draft, |draft, object| draft.to(object)).also(also.or(discovery));
        let draft = given.and_then(|deed| deed.place).into_iter().fold(draft, |draft, place| draft.at(place));
        let deed = draft.secretly(is_secret).with(|event| (event.about, event.group) = (about, group)).emit();
        if let Some(secret) = hidden_about.and_then(|about| self.secret_of(about)).filter(|_| !is_secret)
            && [object.or(Some(who)), indirect].contains(&Some(self.secrets[secret as usize].wrong.doer))
        {
            self.come_out(secret, deed, 1.0);
        }
        self.apply_effects(rule, play, deed, is_secret.then(|| about.unwrap_or(deed)));
    }

    pub(in crate::world::society) fn discover(&mut self, who: CharacterId, deed: EventId) -> EventId {
        let discovery = self.deed(who, Action::WITNESS).detail(Detail::DISCOVERY).hidden_with(deed).emit();
        self.secret_of(deed).into_iter().for_each(|secret| self.carry(who, secret, discovery));
        discovery
    }

    fn choose_detail(&mut self, event: &Shape, given: Option<&Deed>) -> Option<Detail> {
        given.and_then(|deed| deed.detail).or_else(|| (!event.details.is_empty()).then(|| self.choose(&event.details)))
    }
}

/// The deed whose secret `event` is, or is a part of.
fn secret_in(event: &Memo) -> EventId {
    event.links[2].unwrap_or(event.id)
}

/// The `cause`, `also` and `about` of a rule's event: those that it names, or else its trigger and its grounds.
fn links(event: &Shape, play: &Play) -> [Option<EventId>; 3] {
    let [cause, also, about] = event.links.map(|role| play.events[role?]);
    let mut reasons = [cause, play.trigger].into_iter().chain(play.grounds).flatten();
    let cause = reasons.next();
    [cause, also.or_else(|| reasons.find(|&reason| Some(reason) != cause)), about]
}
