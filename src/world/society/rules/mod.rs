//! Runs a rulebook's actions: draws the unprompted ones, and finds the reactions to each event by its action.

mod casting;
mod effects;
mod play;
mod trial;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::RngExt;
use serde::{Deserialize, Serialize};

pub(super) use play::Play;
pub(super) use trial::Progress;
pub(crate) use trial::{Frequency, Trial, trial};

use super::World;
use super::groups::Group;
use crate::chronicle::{Action, CharacterId, Detail, Event, EventId};
use crate::rulebook::{Lottery, MOST_FACTOR, Rulebook, StandingId, When, YEAR};
use trial::Stop;

/// The most actions that rules bring about in a season, for each living person. It stops delayed reactions that
/// multiply, which no check beforehand can rule out.
const MOST_ACTIONS_EACH: usize = 16;

/// What a reaction needs to know of an event.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Memo {
    id: EventId,
    action: Action,
    detail: Option<Detail>,
    secret: bool,
    /// The subject, object and indirect object.
    people: [Option<CharacterId>; 3],
    /// The `cause`, `also` and `about`.
    links: [Option<EventId>; 3],
}

impl Memo {
    fn new(id: EventId, event: &Event) -> Self {
        let (people, links) = ([event.subject, event.object, event.indirect], [event.cause, event.also, event.about]);
        Self { id, action: event.action, detail: event.detail, secret: event.secret, people, links }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Due {
    /// Of the standing that began with this event.
    End(CharacterId, StandingId, EventId),
    /// After leaving an intake, unless they stay.
    Departure(CharacterId, EventId, bool),
    Reaction(usize, Memo),
}

/// All that the rulebooks add to a world, besides each person's `Extra`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct State {
    pub groups: Vec<Group>,
    /// By standing, in the order in which they came to it.
    pub holders: Vec<Vec<CharacterId>>,
    /// By the day on which each is due.
    pub due: BinaryHeap<Reverse<(i32, Due)>>,
    /// The events that a reaction may look back at, in order.
    memos: Vec<Memo>,
    /// By rule: the day until which something that happens to the whole town cannot again.
    rests: Vec<i32>,
    /// How many events have been reacted to.
    reacted: usize,
    /// How many more actions this season may have.
    allowance: usize,
}

impl State {
    pub fn reset(&mut self, book: &Rulebook) {
        *self = Self { allowance: usize::MAX, ..Self::default() };
        self.fit(book, 0);
    }

    /// Sizes it for `book`, in a world that has had this many `events`.
    pub fn fit(&mut self, book: &Rulebook, events: usize) {
        self.holders.resize(book.standings.len(), Vec::new());
        self.rests.resize(book.rules.len(), i32::MIN);
        self.reacted = events;
    }
}

impl World {
    /// What comes before anyone's turn: terms that end, delayed reactions, and what happens to the whole town.
    pub(super) fn open_season(&mut self, book: &Rulebook) {
        self.renew_allowance();
        while let Some(&Reverse((_, due))) = self.rules.due.peek().filter(|next| next.0.0 <= self.day) {
            self.rules.due.pop();
            match due {
                Due::End(who, standing, since) => self.end_term(who, standing, since),
                Due::Departure(who, leaving, stays) => self.depart(who, leaving, stays),
                Due::Reaction(rule, trigger) => self.respond(book, rule, trigger, true),
            }
            self.react(book);
        }
        if self.day <= 0 {
            return;
        } else if self.day % YEAR == 0 {
            self.keep_up_groups(book);
        }
        for &rule in &book.happenings {
            self.note(rule, Stop::Odds(0));
            if self.chance(book.rules[rule].odds_a_season()) {
                self.attempt(book, rule, Play::default(), true);
            }
        }
    }

    pub(super) fn renew_allowance(&mut self) {
        self.rules.allowance = MOST_ACTIONS_EACH * (self.living.len() + 1);
    }

    /// Gives `who` a try at a few of the actions that are open to them, so that a turn's cost follows their odds and
    /// not their number.
    #[inline]
    pub(super) fn act_unprompted(&mut self, book: &Rulebook, who: CharacterId) {
        self.draw_lots(book, &book.for_anyone, who, None);
        let mut next = 0;
        while let Some(standing) = self[who].standings().get(next).map(|held| held.standing) {
            self.draw_lots(book, &book.for_holders[standing], who, Some(standing));
            next += 1;
        }
    }

    /// Each rule is drawn as often as the most eager person would follow it, and then thinned by temperament.
    #[inline]
    fn draw_lots(&mut self, book: &Rulebook, lottery: &Lottery, who: CharacterId, through: Option<StandingId>) {
        let Some(&total) = lottery.totals.last() else { return };
        for _ in 0..(total + self.random.random::<f32>()) as u32 {
            let lot = self.random.random::<f32>() * total;
            let Some(&index) = lottery.rules.get(lottery.totals.partition_point(|&total| total <= lot)) else {
                continue;
            };
            let rule = &book.rules[index];
            // A rule that is open to them twice over gets no more tries for that.
            if rule.gate.len() > 1
                && rule.gate.iter().copied().find(|&standing| self[who].holds(standing).is_some()) != through
            {
                continue;
            }
            let is_settled = rule.odds.is_of_first_role();
            let ceiling = rule.odds.greatest_factor.min(MOST_FACTOR);
            if is_settled && !self.chance(self.temperament(&rule.odds, |_| who) / ceiling) {
                self.note(index, Stop::Odds(0));
            } else {
                self.attempt(book, index, Play::of(who), is_settled);
            }
        }
    }

    /// Lets the world answer each event that it has not yet answered, and then the events that those bring about.
    #[inline]
    pub(super) fn react(&mut self, book: &Rulebook) {
        while let Some(event) = self.pending.get(self.rules.reacted - self.flushed) {
            let (memo, group) = (Memo::new(EventId::new(self.rules.reacted), event), event.group);
            self.rules.reacted += 1;
            self.answer(book, memo, group);
        }
    }

    fn answer(&mut self, book: &Rulebook, event: Memo, group: Option<crate::chronicle::GroupId>) {
        if book.is_remembered[event.action.index()] {
            self.rules.memos.push(event);
        }
        // Reactions come first, so that they can still see what group the dead were in.
        for &rule in &book.reactions[event.action.index()] {
            if self.day >= 0 {
                self.respond(book, rule, event, false);
            }
        }
        match (event.action, event.people[0], group) {
            (Action::DIE | Action::EXILE, Some(who), _) if !self[who].is_home() => self.vacate(who, event.id),
            (Action::CEASE, Some(who), Some(group)) => {
                let rank =
                    self.kind_of(group).ranks.iter().find(|&&rank| Some(book.standings[rank].detail) == event.detail);
                rank.copied().into_iter().for_each(|rank| self.fill_seats(group, Some((rank, (who, event.links[0])))));
            }
            _ => {}
        }
    }

    /// Tries a rule on its `trigger`, or puts that off if the rule has a delay and it `is_due` no sooner.
    fn respond(&mut self, book: &Rulebook, index: usize, trigger: Memo, is_due: bool) {
        let rule = &book.rules[index];
        let When::After(shapes) = &rule.when else { return };
        let ways =
            [false, true].into_iter().filter(|&flipped| !flipped || book.vocabulary.mutual.contains(&trigger.action));
        for flipped in ways {
            let Some(play) = self.bind(shapes, trigger, flipped) else {
                self.note(index, Stop::Pattern);
                continue;
            };
            if let Some(delay) = rule.delay.clone().filter(|_| !is_due) {
                let day = self.day + self.random.random_range(delay);
                return self.rules.due.push(Reverse((day, Due::Reaction(index, trigger))));
            } else if self.attempt(book, index, play, false) && !rule.is_for_everyone {
                return;
            }
        }
    }
}
