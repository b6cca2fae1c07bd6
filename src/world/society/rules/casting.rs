//! Finds someone for each role of a rule.

use std::ops::Range;

use rand::RngExt;

use super::trial::{Obstacle, Stop};
use super::{Play, World};
use crate::chronicle::{CharacterId, EventId, GroupId};
use crate::rulebook::{Casting, Link, Mark, Question, Rule, Source, Test};
use crate::world::society::person::{BITTER, Feeling, Status};
use crate::world::society::temperament::MARKED;

/// How many neighbours are met, and how many of a long list are looked at, in search of someone who fits.
const NEIGHBOURS_MET: usize = 6;
const MOST_LOOKED_AT: usize = 32;
const PEER_YEARS: i32 = 12;

impl World {
    /// Fills these `steps` of a rule's plan, each with the first person found who fits. False if one has nobody.
    pub(super) fn fill(&mut self, index: usize, rule: &Rule, mut steps: Range<usize>, play: &mut Play) -> bool {
        steps.all(|step| {
            let casting = &rule.plan[step];
            self.note(index, Stop::Role(step, Obstacle::Nobody));
            match casting.source {
                Source::Given => {
                    play.people[casting.role].is_some_and(|who| self.try_for(index, rule, step, who, play))
                }
                Source::Near(role) => (0..NEIGHBOURS_MET).any(|_| {
                    let met = play.people[role].and_then(|near| self.neighbour(near));
                    met.is_some_and(|who| self.try_for(index, rule, step, who, play))
                }),
                _ => {
                    let mut candidates = std::mem::take(&mut self.candidates);
                    candidates.clear();
                    self.gather(&casting.source, play, MOST_LOOKED_AT, &mut candidates);
                    let start = if candidates.len() > 1 { self.random.random_range(0..candidates.len()) } else { 0 };
                    let (before, after) = candidates.split_at(start);
                    let is_found = after.iter().chain(before).any(|&who| self.try_for(index, rule, step, who, play));
                    self.candidates = candidates;
                    is_found
                }
            }
        })
    }

    /// All who might fill a role, each once.
    pub(super) fn everyone_for(&mut self, casting: &Casting, play: &Play) -> Vec<CharacterId> {
        let mut everyone = Vec::new();
        self.gather(&casting.source, play, usize::MAX, &mut everyone);
        everyone.sort_unstable();
        everyone.dedup();
        everyone
    }

    /// Puts `who` in the role of this step, if they fit it.
    pub(super) fn try_for(
        &mut self,
        index: usize,
        rule: &Rule,
        step: usize,
        who: CharacterId,
        play: &mut Play,
    ) -> bool {
        let casting = &rule.plan[step];
        let (earlier, grounds) = (play.people[casting.role], play.grounds);
        if earlier.is_none() && play.people.contains(&Some(who)) || self[who].status == Status::Visiting {
            return false;
        }
        let is_excused = || {
            casting.excuses.iter().any(|&mark| {
                self.has_mark(who, mark) && (self[who].is_home() || matches!(mark, Mark::Away | Mark::Dead))
            })
        };
        play.people[casting.role] = Some(who);
        let obstacle = if casting.must_be_here && !self.has_mark(who, Mark::Here) && !is_excused() {
            Obstacle::Absent
        } else if casting.ages.as_ref().is_some_and(|ages| !ages.contains(&self.age(who))) {
            Obstacle::Age
        } else if let Some(failed) = casting.tests.iter().position(|test| !self.passes(test, play)) {
            Obstacle::Test(failed)
        } else {
            return true;
        };
        (play.people[casting.role], play.grounds) = (earlier, grounds);
        self.note(index, Stop::Role(step, obstacle));
        false
    }

    /// Notes in `play` what began any feeling or state that it finds.
    pub(in crate::world::society) fn passes(&self, test: &Test, play: &mut Play) -> bool {
        let Some(who) = play.people[test.role] else { return false };
        let found = match &test.question {
            Question::In(marks) => marks.iter().find(|&&mark| self.has_mark(who, mark)).map(|mark| match *mark {
                // A trait's mark, which lasts a whole life, is nobody's reason, and nor is one of several that would do.
                Mark::Standing(id) => self[who]
                    .holds(id)
                    .filter(|held| marks.len() == 1 && held.group.is_none() && !self.book.is_lifelong(id))
                    .map(|held| held.since),
                _ => None,
            }),
            Question::Is { links, to, group } => {
                play.people[*to].and_then(|other| links.iter().find_map(|&link| self.link(who, link, other, *group)))
            }
            Question::Wealth(range) => range.contains(&self[who].stores).then_some(None),
            Question::Trait(quality, true) => (self[who].level(*quality) > MARKED - 0.1).then_some(None),
            Question::Trait(quality, false) => (self[who].level(*quality) < 1.1 - MARKED).then_some(None),
        };
        if let Some(since) = found.flatten().filter(|since| test.is_wanted && !play.grounds.contains(&Some(*since)))
            && let Some(free) = play.grounds.iter_mut().find(|ground| ground.is_none())
        {
            *free = Some(since);
        }
        found.is_some() == test.is_wanted
    }

    fn has_mark(&self, who: CharacterId, mark: Mark) -> bool {
        let person = &self[who];
        match mark {
            Mark::Standing(standing) => person.holds(standing).is_some(),
            Mark::Trade(trade) => person.trade == Some(trade),
            Mark::Married => person.spouse.is_some(),
            Mark::Female => person.female,
            Mark::Male => !person.female,
            Mark::Heirloom => person.heirloom.is_some(),
            Mark::Here => person.is_home() && !person.is_confined,
            Mark::Away => matches!(person.status, Status::Exiled(..) | Status::Gone(_)),
            Mark::Dead => !person.is_alive(),
        }
    }

    /// `Some` if `who` is that to `other`, with the event that made them so if there is one.
    fn link(&self, who: CharacterId, link: Link, other: CharacterId, kind: Option<usize>) -> Option<Option<EventId>> {
        let (ours, theirs) = (&self[who], &self[other]);
        let groups = || {
            self.groups_of(ours).filter(|group| kind.is_none_or(|kind| self.rules.groups[group.index()].kind == kind))
        };
        let shared = || groups().filter(|&group| self.groups_of(theirs).any(|own| own == group));
        let by = |holder: CharacterId, state, doer| {
            self[holder].holds(state).filter(|held| held.by == Some(doer)).map(|held| Some(held.since))
        };
        let holds = match link {
            Link::Friend | Link::Foe | Link::Enemy | Link::Sweetheart | Link::Creditor | Link::Benefactor => {
                let tie = theirs.tie(who, feeling_of(link)?)?;
                return (link != Link::Enemy || tie.heat >= BITTER && !self.is_hidden(tie.since))
                    .then_some(Some(tie.since));
            }
            Link::Mentor => {
                return theirs.mentor.filter(|&(mentor, _)| mentor == who).map(|(_, teaching)| Some(teaching));
            }
            Link::Under(state) => return by(who, state, other),
            Link::Over(state) => return by(other, state, who),
            Link::Spouse => self.spouse(other) == Some(who),
            Link::Parent => theirs.parents.contains(&Some(who)),
            Link::Child => ours.parents.contains(&Some(other)),
            Link::Sibling => ours.parents.iter().any(|parent| parent.is_some() && theirs.parents.contains(parent)),
            Link::Kin => self.is_family(who, other),
            Link::Peer => (self.age(who) - self.age(other)).abs() < PEER_YEARS,
            Link::Fellow => shared().next().is_some(),
            Link::Superior => shared().any(|group| self.level_in(who, group) > self.level_in(other, group)),
            Link::Subordinate => shared().any(|group| self.level_in(who, group) < self.level_in(other, group)),
            Link::Rival => groups().any(|group| self.groups_of(theirs).any(|own| self.are_rivals(group, own))),
        };
        holds.then_some(None)
    }

    /// Adds those who might fill a role to `found`: up to `most` from each long list.
    fn gather(&mut self, source: &Source, play: &Play, most: usize, found: &mut Vec<CharacterId>) {
        let start = self.random.random::<u32>() as usize;
        let add = |found: &mut Vec<CharacterId>, list: &[CharacterId]| {
            let (before, after) = list.split_at(if list.len() > most { start % list.len() } else { 0 });
            found.extend(after.iter().chain(before).take(most));
        };
        let (links, other) = match source {
            Source::Holders(standings) => return standings.iter().for_each(|&id| add(found, &self.rules.holders[id])),
            Source::Linked(links, role) if let Some(other) = play.people[*role] => (links, other),
            _ => return add(found, &self.living),
        };
        let members = |group: GroupId| &self.rules.groups[group.index()].members;
        for &link in links {
            let person = &self[other];
            match link {
                Link::Mentor => found.extend(person.mentor.map(|(mentor, _)| mentor)),
                Link::Spouse => found.extend(self.spouse(other)),
                Link::Parent => found.extend(person.parents.into_iter().flatten()),
                Link::Child => found.extend(self.children(other)),
                Link::Sibling | Link::Kin => found.extend(self.next_of_kin(other).into_iter().flatten()),
                Link::Fellow | Link::Subordinate => self.groups_of(person).for_each(|group| add(found, members(group))),
                Link::Superior => {
                    let ranks = self.groups_of(person).flat_map(|group| self.kind_of(group).ranks.iter().skip(1));
                    ranks.for_each(|&rank| add(found, &self.rules.holders[rank]));
                }
                Link::Rival => {
                    let kinds = self.groups_of(person).flat_map(|group| &self.kind_of(group).rivals);
                    kinds.for_each(|&kind| add(found, &self.rules.holders[self.book.groups[kind].membership]));
                }
                Link::Under(state) => {
                    let is_theirs =
                        |who: &&CharacterId| self[**who].holds(state).is_some_and(|held| held.by == Some(other));
                    found.extend(self.rules.holders[state].iter().filter(is_theirs));
                }
                Link::Over(state) => found.extend(person.holds(state).and_then(|held| held.by)),
                _ => found.extend(
                    person
                        .ties
                        .iter()
                        .flatten()
                        .filter(|tie| Some(tie.feeling) == feeling_of(link))
                        .map(|tie| tie.other),
                ),
            }
        }
    }
}

fn feeling_of(link: Link) -> Option<Feeling> {
    match link {
        Link::Friend => Some(Feeling::Friendship),
        Link::Foe | Link::Enemy => Some(Feeling::Grudge),
        Link::Sweetheart => Some(Feeling::Love),
        Link::Creditor => Some(Feeling::Debt),
        Link::Benefactor => Some(Feeling::Gratitude),
        _ => None,
    }
}
