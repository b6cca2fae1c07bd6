//! Groups: who is recruited, who rises when a seat falls empty, and who takes whose side.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::World;
use super::person::{Held, Person};
use super::rules::Play;
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, EventId, GroupId};
use crate::rulebook::{Chance, GroupKind, Rulebook, StandingId, Succession, YEAR};

/// How many people are looked at for each empty place: each year, and when a group is founded.
const RECRUITING_TRIES: [usize; 2] = [6, 60];
/// The chance that an average person who fits, and is asked, joins.
const WILLING: f32 = 0.3;
/// How many of a victim's fellows may take up their grudge.
const FELLOWS_ROUSED: usize = 3;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Group {
    /// An index into the rulebook's `groups`.
    pub kind: usize,
    pub members: Vec<CharacterId>,
}

/// A seat that has fallen empty: who had it, and why they have it no more.
pub(super) type Vacancy = (CharacterId, Option<EventId>);

impl World {
    pub(super) fn kind_of(&self, group: GroupId) -> &GroupKind {
        &self.book.groups[self.rules.groups[group.index()].kind]
    }

    /// The groups that `person` is in.
    pub(super) fn groups_of<'a>(&'a self, person: &'a Person) -> impl Iterator<Item = GroupId> {
        person
            .standings()
            .iter()
            .filter(|held| self.book.standings[held.standing].level.is_none())
            .filter_map(|held| held.group)
    }

    pub(super) fn has_job(&self, who: CharacterId) -> bool {
        self.groups_of(&self[who]).any(|group| self.kind_of(group).is_job)
    }

    /// The place of `who` among the ranks of `group`.
    pub(super) fn level_in(&self, who: CharacterId, group: GroupId) -> Option<usize> {
        let held = self[who].standings().iter().filter(|held| held.group == Some(group));
        held.filter_map(|held| self.book.standings[held.standing].level).next()
    }

    pub(super) fn are_rivals(&self, ours: GroupId, theirs: GroupId) -> bool {
        ours != theirs && self.kind_of(ours).rivals.contains(&self.rules.groups[theirs.index()].kind)
    }

    pub(super) fn found_groups(&mut self, book: &Rulebook) {
        for (kind, rules) in book.groups.iter().enumerate() {
            (0..rules.count).for_each(|_| _ = self.add_group(kind));
        }
        self.keep_up_groups(book);
    }

    fn add_group(&mut self, kind: usize) -> GroupId {
        self.rules.groups.push(Group { kind, members: Vec::new() });
        GroupId::new(self.rules.groups.len() - 1)
    }

    /// The yearly round of intakes, retirements, recruiting and promotion.
    pub(super) fn keep_up_groups(&mut self, book: &Rulebook) {
        for (kind, rules) in book.groups.iter().enumerate() {
            if rules.intake.is_some_and(|intake| self.day / YEAR % intake.every == 0) {
                self.take_in(kind, rules);
            }
        }
        for group in (0..self.rules.groups.len()).map(GroupId::new) {
            let rules = &book.groups[self.rules.groups[group.index()].kind];
            if rules.intake.is_none() {
                let members = self.rules.groups[group.index()].members.iter().copied();
                for who in members
                    .filter(|&who| self.age(who) > *rules.ages.end() && !self.keeps(who, rules.membership))
                    .collect::<Vec<_>>()
                {
                    self.leave_group(who, group, None);
                }
                self.recruit(group, rules);
            }
        }
        self.react(book);
        (0..self.rules.groups.len()).for_each(|group| self.fill_seats(GroupId::new(group), None));
    }

    fn may_join(&self, who: CharacterId, rules: &GroupKind) -> bool {
        let person = &self[who];
        person.is_home()
            && !person.is_confined
            && person.holds(rules.membership).is_none()
            && !(rules.is_job && self.has_job(who))
            && !self.is_barred_from(who, rules)
            && rules.tests.iter().all(|test| self.passes(test, &mut Play::of(who)))
    }

    fn recruit(&mut self, group: GroupId, rules: &GroupKind) {
        let places = |world: &Self| rules.size.saturating_sub(world.rules.groups[group.index()].members.len());
        for _ in 0..places(self) * RECRUITING_TRIES[usize::from(self.day == 0)] {
            if places(self) == 0 || self.living.is_empty() {
                return;
            }
            let who = self.living[self.random.random_range(0..self.living.len())];
            // After the first members, recruits are mostly young, so that they have time to rise.
            let eagerness = match self.age(who) - rules.ages.start() {
                _ if self.day == 0 => 1.0,
                ..=15 => 1.0,
                16..=28 => 0.2,
                _ => 0.0,
            };
            if rules.ages.contains(&self.age(who))
                && self.may_join(who, rules)
                && self.chance(WILLING * eagerness * self.temperament(&rules.appeal, |_| who))
            {
                self.join_group(who, group, None);
            }
        }
    }

    /// Founds a group from the young of the right age, and fills it up with newcomers.
    fn take_in(&mut self, kind: usize, rules: &GroupKind) {
        let Some(intake) = rules.intake else { return };
        let group = self.add_group(kind);
        let is_due = |&who: &CharacterId| (intake.age..intake.age + intake.every).contains(&self.age(who));
        let locals: Vec<_> =
            self.living.iter().copied().filter(is_due).filter(|&who| self.may_join(who, rules)).collect();
        for who in locals.into_iter().take(rules.size / 2) {
            if self.chance(WILLING * self.temperament(&rules.appeal, |_| who)) {
                self.join_group(who, group, None);
            }
        }
        for _ in self.rules.groups[group.index()].members.len()..rules.size {
            let Some(cell) = self.any_vacancy() else { continue };
            let female = self.chance(0.5);
            let who = self.arrive(cell, female, intake.age, None);
            let arrival = self.pending.iter().rposition(|event| event.action == Action::ARRIVE);
            self.join_group(who, group, arrival.map(|place| EventId::new(self.flushed + place)));
        }
    }

    /// The group of this kind that `sponsor` is in, or else the smallest that is open.
    pub(super) fn group_to_join(&self, membership: StandingId, sponsor: Option<CharacterId>) -> Option<GroupId> {
        let kind = self.book.standings[membership].group?;
        let of_kind = self.rules.groups.iter().enumerate().filter(|(_, group)| group.kind == kind);
        let usual = match self.book.groups[kind].intake {
            Some(_) => of_kind.map(|(index, _)| index).next_back(),
            None => of_kind.min_by_key(|(_, group)| group.members.len()).map(|(index, _)| index),
        };
        sponsor.and_then(|sponsor| self[sponsor].holds(membership)?.group).or(usual.map(GroupId::new))
    }

    /// They leave any other group of its kind, and any other job if it is one.
    pub(super) fn join_group(&mut self, who: CharacterId, group: GroupId, cause: Option<EventId>) {
        let GroupKind { membership, is_job, ref ranks, .. } = *self.kind_of(group);
        let lowest = ranks.first().copied();
        let clashes =
            |&other: &GroupId| self.kind_of(other).membership == membership || is_job && self.kind_of(other).is_job;
        let others: Vec<_> = self.groups_of(&self[who]).filter(clashes).collect();
        if others.contains(&group) {
            return;
        }
        others.into_iter().for_each(|other| _ = self.quit(who, other, cause));
        let joining =
            self.standing_event(who, Action::JOIN, membership, cause).with(|event| event.group = Some(group)).emit();
        let since = cause.filter(|&cause| self.is_hidden(cause)).unwrap_or(joining);
        self.hold(who, Held { standing: membership, group: Some(group), since, day: self.day, by: None }, None);
        self.rules.groups[group.index()].members.push(who);
        if is_job {
            self[who].trade = None;
        }
        lowest.into_iter().for_each(|rank| self.take_rank(who, group, rank, Some(since), [None; 2]));
    }

    /// Someone who leaves a job while young enough takes up a trade.
    pub(super) fn leave_group(&mut self, who: CharacterId, group: GroupId, cause: Option<EventId>) {
        if let Some(leaving) = self.quit(who, group, cause) {
            self.find_work(who, leaving);
        }
    }

    pub(super) fn find_work(&mut self, who: CharacterId, cause: EventId) {
        if self.is_free_adult(who) && self.age(who) < 60 && self[who].trade.is_none() && !self.has_job(who) {
            self.take_trade(who, None, Some(cause));
        }
    }

    pub(super) fn quit(&mut self, who: CharacterId, group: GroupId, cause: Option<EventId>) -> Option<EventId> {
        let held = self.release(who, self.kind_of(group).membership)?;
        self.rules.groups[group.index()].members.retain(|&member| member != who);
        let leaving = self.closing_event(who, Action::LEAVE, held, cause);
        self.give_up_rank(who, group, Some(leaving));
        Some(leaving)
    }

    fn give_up_rank(&mut self, who: CharacterId, group: GroupId, cause: Option<EventId>) {
        if let Some(level) = self.level_in(who, group) {
            self.cease(who, self.kind_of(group).ranks[level], cause);
        }
    }

    /// `others` are whoever had the seat before, and whoever was passed over for it.
    fn take_rank(
        &mut self,
        who: CharacterId,
        group: GroupId,
        rank: StandingId,
        cause: Option<EventId>,
        others: [Option<CharacterId>; 2],
    ) {
        let earlier = self.level_in(who, group).and_then(|level| self.release(who, self.kind_of(group).ranks[level]));
        let draft = self.standing_event(who, Action::BECOME, rank, cause).concerning(others[1]);
        let event = others[0]
            .into_iter()
            .fold(draft, |draft, before| draft.to(before))
            .with(|event| event.group = Some(group))
            .emit();
        let since = cause.filter(|&cause| self.is_hidden(cause)).unwrap_or(event);
        self.hold(who, Held { standing: rank, group: Some(group), since, day: self.day, by: None }, None);
        earlier.into_iter().for_each(|held| _ = self.closing_event(who, Action::CEASE, held, Some(event)));
    }

    /// Those who hold `rank` in `group`.
    fn seated(&self, group: GroupId, rank: StandingId) -> impl Iterator<Item = CharacterId> {
        let is_ours = move |who: &CharacterId| self[*who].holds(rank).is_some_and(|held| held.group == Some(group));
        self.rules.holders[rank].iter().copied().filter(is_ours)
    }

    fn is_full(&self, group: GroupId, rank: StandingId) -> bool {
        self.book.standings[rank].seats.is_some_and(|seats| self.seated(group, rank).count() >= seats)
    }

    /// Gives a member a rank. If its seats are full, the newest holder falls to the lowest.
    pub(super) fn seat(&mut self, who: CharacterId, rank: StandingId, cause: Option<EventId>) {
        let membership = self.book.standings[rank].group.map(|kind| self.book.groups[kind].membership);
        let group = membership.and_then(|membership| self[who].holds(membership)?.group);
        let Some(group) = group.filter(|_| self[who].holds(rank).is_none()) else { return };
        let ousted = self
            .seated(group, rank)
            .filter(|&holder| !self.keeps(holder, rank))
            .last()
            .filter(|_| self.is_full(group, rank));
        match ousted {
            Some(dead) if !self[dead].is_alive() => _ = self.release(dead, rank),
            Some(ousted) => self.demote(ousted, group, cause),
            None => {}
        }
        self.take_rank(who, group, rank, cause, [ousted, None]);
    }

    /// One rank up, if there is a seat.
    pub(super) fn promote(&mut self, who: CharacterId, group: GroupId, cause: EventId) {
        let next = self.level_in(who, group).and_then(|level| self.kind_of(group).ranks.get(level + 1).copied());
        if let Some(rank) = next.filter(|&rank| !self.is_full(group, rank)) {
            self.take_rank(who, group, rank, Some(cause), [None; 2]);
        }
    }

    /// To the lowest rank.
    pub(super) fn demote(&mut self, who: CharacterId, group: GroupId, cause: Option<EventId>) {
        if self.level_in(who, group).is_some_and(|level| level > 0) {
            self.give_up_rank(who, group, cause);
            if self[who].is_home() {
                self.take_rank(who, group, self.kind_of(group).ranks[0], cause, [None; 2]);
            }
        }
    }

    /// Fills the empty seats of `rank`, or of every rank, from the nearest rank below that has anyone free.
    pub(super) fn fill_seats(&mut self, group: GroupId, emptied: Option<(StandingId, Vacancy)>) {
        let succession = self.kind_of(group).succession;
        for level in (1..self.kind_of(group).ranks.len()).rev().filter(|_| succession != Succession::None) {
            let rank = self.kind_of(group).ranks[level];
            let is_meant = emptied.is_none_or(|(emptied, _)| emptied == rank);
            let mut vacancy = emptied.map(|(_, vacancy)| vacancy);
            while is_meant && self.book.standings[rank].seats.is_some() && !self.is_full(group, rank) {
                let before = vacancy.map(|(before, _)| before);
                let members = self.rules.groups[group.index()].members.iter().copied();
                let mut claims: Vec<_> = (members.filter(|&who| Some(who) != before && self.is_free_adult(who)))
                    .filter_map(|who| Some((self.claim(who, group, level, before)?, who)))
                    .collect();
                claims.sort_by(|first, second| second.0.total_cmp(&first.0));
                let Some(&(_, heir)) = claims.first() else { break };
                let passed_over = claims.get(1).map(|&(_, who)| who).filter(|_| before.is_some());
                self.take_rank(heir, group, rank, vacancy.take().and_then(|(_, cause)| cause), [before, passed_over]);
            }
        }
    }

    /// How strong a claim `who` has to a seat at `level`, if they stand below it.
    fn claim(&self, who: CharacterId, group: GroupId, level: usize, before: Option<CharacterId>) -> Option<f32> {
        let is_staged = self.has_a_staged_rank(who, Some(self.rules.groups[group.index()].kind));
        let own = self.level_in(who, group).filter(|&own| own < level && !is_staged)?;
        // Someone who has just lost a seat does not take another at once.
        let since =
            self[who].holds(self.kind_of(group).ranks[own]).filter(|held| held.day < self.day || self.day == 0)?.day;
        let served = (self.day - since) / YEAR;
        let seniority = (served.min(30) as f32 + self.age(who).min(60) as f32 / 6.0) / 40.0;
        let merit = match self.kind_of(group).succession {
            Succession::Heir if before.is_some_and(|before| self.is_family(who, before)) => 1000.0,
            Succession::Trait(quality) => self[who].level(quality),
            _ => 0.0,
        };
        Some(3.0 * own as f32 + merit + seniority)
    }

    /// `who` has died or gone away, by `event`, and so is in no group.
    pub(super) fn vacate(&mut self, who: CharacterId, event: EventId) {
        if self[who].is_alive() {
            let groups: Vec<_> = self.groups_of(&self[who]).collect();
            return groups.into_iter().for_each(|group| _ = self.quit(who, group, Some(event)));
        }
        for held in self[who].standings().to_vec() {
            self.release(who, held.standing);
            let Some(group) = held.group else { continue };
            self.rules.groups[group.index()].members.retain(|&member| member != who);
            self.fill_seats(group, Some((held.standing, (who, Some(event)))));
        }
    }

    /// Someone whose term in an intake is over leaves for good, unless something keeps them.
    pub(super) fn depart(&mut self, who: CharacterId, leaving: EventId, stays: bool) {
        if !stays
            && !self.must_stay(who)
            && self[who].is_home()
            && !self[who].is_confined
            && self[who].spouse.is_none()
            && !self.has_job(who)
        {
            self.exile(who, Detail::MOVED_ON, leaving);
        } else {
            self.find_work(who, leaving);
        }
    }

    /// Some of the victim's group may gain a grudge against a doer from a rival one.
    pub(super) fn rouse_fellows(&mut self, wrong: Wrong, news: EventId) {
        let is_opposed =
            |&ours: &GroupId| self.groups_of(&self[wrong.doer]).any(|theirs| self.are_rivals(ours, theirs));
        let Some(group) = self.groups_of(&self[wrong.victim]).find(is_opposed) else { return };
        for _ in 0..FELLOWS_ROUSED {
            let members = &self.rules.groups[group.index()].members;
            let Some(&fellow) = members.get(self.random.random_range(0..members.len().max(1))) else { return };
            let is_new = self[fellow].tie(wrong.doer, super::person::Feeling::Grudge).is_none();
            if is_new && self.is_free_adult(fellow) && self.rolls(Chance::FellowsResentWrong, fellow) {
                self.adopt_grudge(fellow, wrong, news);
            }
        }
    }
}
