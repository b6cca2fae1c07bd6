//! Searches for a family tree in which the writer's facts can all hold, and for the few that clash if there is none.

use super::timeline::{Timeline, is_dead, scenes};
use super::tree::Tree;
use super::{Fact, Kin, Part, Theatre};
use crate::chronicle::Action;
use crate::rulebook::ADULT_AGE;

/// How many trees are tried for one order of a family's kinships, besides one for each, and how many orders.
const MOST_TRIES: usize = 40;
const MOST_ORDERS: usize = 40;

type Kinship = (usize, &'static Kin, usize);

struct Planner<'a> {
    parts: &'a [Part],
    /// Those of the family in hand.
    facts: Vec<&'a Fact>,
    theatre: Theatre<'a>,
    tries: usize,
    /// The fewest kinships that have been left to add.
    fewest_left: usize,
}

pub(super) fn solve(parts: &[Part], facts: &[&Fact], theatre: Theatre<'_>) -> Option<(Tree, Timeline)> {
    if !standings_agree(facts, theatre) {
        return None;
    }
    // Cousins marry only where the writer's facts leave no other way.
    [false, true]
        .into_iter()
        .find_map(|cousins_wed| solve_from(Tree::new(parts.len(), cousins_wed), parts, facts, theatre))
}

fn solve_from(mut tree: Tree, parts: &[Part], facts: &[&Fact], theatre: Theatre<'_>) -> Option<(Tree, Timeline)> {
    let mut planner = Planner { parts, facts: facts.to_vec(), theatre, tries: 0, fewest_left: 0 };
    planner.timeline(&tree)?;
    for mut family in families(parts.len(), facts) {
        // Marriages come first and distant kin last, since each narrows down the ones after it.
        family.sort_by_key(|&(who, kin, other)| {
            let closeness =
                [Kin::is_by_marriage_alone(kin), kin.paths.len() == 1, kin.relation().is_some()].map(|holds| !holds);
            let child = if kin.words[2] == "child" { who } else { other };
            (kin.paths[0].len(), closeness, !matches!(kin.words[2], "parent" | "child"), child)
        });
        tree = planner.add_family(&tree, family)?;
    }
    // A child comes with parents, if the dates allow.
    for fact in facts {
        if let Fact::Age(child, ..ADULT_AGE) = **fact
            && tree.homes[child].is_none()
            && theatre.book.emits(Action::BIRTH)
        {
            tree = Some(tree.with_home(child, None)).filter(|tree| planner.timeline(tree).is_some()).unwrap_or(tree);
        }
    }
    planner.timeline(&tree)
}

impl Planner<'_> {
    /// An early guess can doom a late kinship, so the one that fails is moved ahead of half of those before it.
    fn add_family(&mut self, tree: &Tree, mut kinships: Vec<Kinship>) -> Option<Tree> {
        for _ in 0..MOST_ORDERS.min(2 * kinships.len()) {
            (self.tries, self.fewest_left) = (MOST_TRIES + 2 * kinships.len(), kinships.len());
            if let Some(tree) = self.grow(tree.clone(), &kinships) {
                return Some(tree);
            }
            let failed = kinships.len() - self.fewest_left;
            let guessed = kinships[..failed].iter().position(|(_, kin, _)| kin.paths[0].len() > 1).unwrap_or(0);
            kinships[guessed.midpoint(failed).min(failed.saturating_sub(1))..=failed].rotate_right(1);
        }
        None
    }

    fn grow(&mut self, tree: Tree, kinships: &[Kinship]) -> Option<Tree> {
        let [(who, kin, other), rest @ ..] = kinships else { return Some(tree) };
        self.fewest_left = self.fewest_left.min(kinships.len());
        let ways: Vec<_> = kin.paths.iter().flat_map(|path| tree.ways(*who, path, *other, self.parts.len())).collect();
        if ways.contains(&tree) {
            return self.grow(tree, rest);
        }
        ways.into_iter().find_map(|way| {
            self.tries = self.tries.checked_sub(1)?;
            self.timeline(&way)?;
            self.grow(way, rest)
        })
    }

    fn timeline(&self, tree: &Tree) -> Option<(Tree, Timeline)> {
        let tree = tree.filled();
        let romances = scenes(&self.facts).filter(|scene| !scene.is_between_kin);
        if romances
            .filter_map(|scene| scene.deed.lovers(self.theatre.book))
            .any(|[who, lover]| tree.are_too_close_to_wed(who, lover))
        {
            return None;
        }
        Timeline::new(&tree, self.parts, &self.facts, self.theatre).map(|timeline| (tree, timeline))
    }
}

/// The kinships, in groups that have nobody in common.
fn families(people: usize, facts: &[&Fact]) -> Vec<Vec<Kinship>> {
    let kinships = || {
        facts
            .iter()
            .filter_map(|fact| if let Fact::Kin(who, kin, other) = **fact { Some((who, kin, other)) } else { None })
    };
    let mut family: Vec<usize> = (0..people).collect();
    for (who, _, other) in kinships() {
        let (from, to) = (family[who], family[other]);
        family.iter_mut().filter(|own| **own == from).for_each(|own| *own = to);
    }
    let of_family = |number| kinships().filter(|&(who, ..)| family[who] == number).collect::<Vec<_>>();
    (0..people).map(of_family).filter(|kinships| !kinships.is_empty()).collect()
}

/// Nobody dies twice, or has two jobs or two ranks in a group, and no rank has more holders than seats.
fn standings_agree(facts: &[&Fact], Theatre { book, .. }: Theatre<'_>) -> bool {
    let victims: Vec<_> = scenes(facts).filter_map(|scene| scene.deed.victim(book)).collect();
    let lasting =
        scenes(facts).filter(|scene| scene.lasts && matches!(scene.deed.action, Action::JOIN | Action::BECOME));
    let holding =
        |scene: &super::Scene| Some((scene.deed.people[0]?, book.standing_of(scene.deed.detail?)?, scene.deed.group));
    let mut held: Vec<_> = lasting.filter_map(holding).collect();
    held.sort_unstable();
    held.dedup();
    let has_trade = |who| facts.iter().any(|fact| matches!(fact, Fact::Trade(own, _) if *own == who));
    let agrees = |&(who, id, group): &(usize, usize, usize)| {
        let standing = &book.standings[id];
        let others = || {
            held.iter()
                .filter(|held| held.0 == who && (held.1, held.2) != (id, group))
                .map(|held| &book.standings[held.1])
        };
        let Some(kind) = standing.group.map(|kind| &book.groups[kind]) else { return true };
        let has_other_job = has_trade(who)
            || others()
                .any(|other| other.group != standing.group && other.group.is_some_and(|kind| book.groups[kind].is_job));
        let has_other_rank =
            others().any(|other| other.group == standing.group && other.level.is_some() == standing.level.is_some());
        let holders =
            held.iter().filter(|held| (held.1, held.2) == (id, group) && !is_dead(held.0, facts, book)).count();
        let has_seat = standing.seats.is_none_or(|seats| holders <= seats && !others().any(|other| other.confines));
        has_seat && !(has_other_rank || kind.is_job && has_other_job)
    };
    held.iter().all(agrees) && victims.iter().enumerate().all(|(index, victim)| !victims[..index].contains(victim))
}

/// Facts that cannot hold together, though any fewer could. They all fail together.
pub(super) fn clash(parts: &[Part], facts: &[Fact], theatre: Theatre<'_>) -> Vec<usize> {
    let (mut found, mut end): (Vec<usize>, _) = (Vec::new(), facts.len());
    loop {
        let holds = |first: usize| {
            let some: Vec<_> = (0..first).chain(found.iter().rev().copied()).map(|index| &facts[index]).collect();
            solve(parts, &some, theatre).is_some()
        };
        // The shortest run of the rest that fails along with those found ends in another of them.
        let shortest = Vec::from_iter(0..end).partition_point(|&first| holds(first));
        let Some(next) = shortest.checked_sub(1) else { return found };
        found.push(next);
        end = next;
    }
}
