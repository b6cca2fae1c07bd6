//! What a family tree and the writer's facts say about when people are born, wed, act and die.

use super::dates::{Dates, Day, Need, between};
use super::tree::Tree;
use super::{Fact, Part, Scene, Theatre};
use crate::chronicle::Action;
use crate::rulebook::{ADULT_AGE, APPRENTICE_AGE, Limit, Rulebook, YEAR};

/// Without a stated age. With one, a life may be as long as it says.
const LONGEST_LIFE: i32 = 100;
pub(super) const OLDEST_MOTHER: i32 = 50;
const OLDEST_PARENT: i32 = 75;
/// How many ways of settling who is dead, and which marriage came first, are tried.
const MOST_TRIES: usize = 400;

#[derive(Debug)]
pub(super) struct Timeline {
    pub dates: Dates,
    people: usize,
    /// The day of each scene. That of a fatal one is its victim's death.
    pub scenes: Vec<Day>,
}

pub(super) fn scenes<'a>(facts: &[&'a Fact]) -> impl Iterator<Item = &'a Scene> {
    facts.iter().flat_map(|fact| if let Fact::Scenes(scenes) = fact { &scenes[..] } else { &[] })
}

/// Whether the facts say outright that `who` dies.
pub(super) fn is_dead(who: usize, facts: &[&Fact], book: &Rulebook) -> bool {
    facts.contains(&&Fact::Alive(who, false)) || scenes(facts).any(|scene| scene.deed.victim(book) == Some(who))
}

pub(super) fn birth(who: usize) -> Day {
    2 * who
}

/// It is after the last day for someone who lives.
pub(super) fn death(who: usize) -> Day {
    2 * who + 1
}

/// The second day comes when the first is this many `years` old.
fn aged(first: Day, second: Day, years: i32) -> [Need; 2] {
    between(first, second, years * YEAR, years * YEAR + YEAR - 1)
}

fn years_before(end: i32, day: Day, years: i32) -> [Need; 2] {
    [Need::NotAfter(day, end - years * YEAR), Need::NotBefore(day, end - years * YEAR - (YEAR - 1))]
}

impl Timeline {
    pub fn wedding(&self, couple: usize) -> Day {
        2 * self.people + couple
    }

    /// `None` if the dates cannot agree. Every place of `tree` is filled.
    pub fn new(tree: &Tree, parts: &[Part], facts: &[&Fact], theatre: Theatre<'_>) -> Option<Self> {
        let (people, end) = (tree.homes.len(), theatre.last_day);
        let first_scene = 2 * people + tree.couples.len();
        let day = |(index, scene): (usize, &Scene)| scene.deed.victim(theatre.book).map_or(first_scene + index, death);
        let days: Vec<_> = scenes(facts).enumerate().map(day).collect();
        let bounds = [theatre.first_day - 2 * LONGEST_LIFE * YEAR, end + 2 * LONGEST_LIFE * YEAR];
        let mut timeline = Self { dates: Dates::new(first_scene + days.len(), bounds), people, scenes: days };
        let mut needs = Vec::new();
        timeline.add_families(tree, parts, end, &mut needs);
        timeline.add_scenes(&scenes(facts).collect::<Vec<_>>(), theatre, &mut needs);
        timeline.add_married_life(tree, facts, &mut needs);
        timeline.add_successions(facts, theatre.book, &mut needs);
        let mut choices = timeline.orders_of_marriage(tree);
        choices.extend(timeline.absences(tree, facts));
        let mut spans = vec![LONGEST_LIFE; people];
        for fact in facts {
            match **fact {
                Fact::Alive(who, true) => needs.push(Need::NotBefore(death(who), end + 1)),
                Fact::Alive(who, false) => needs.push(Need::NotAfter(death(who), end)),
                Fact::Trade(who, _) => {
                    let grown = APPRENTICE_AGE * YEAR + 2;
                    needs.extend([
                        Need::After(birth(who), death(who), grown),
                        Need::NotAfter(birth(who), end - grown + 1),
                    ]);
                }
                Fact::Age(who, years) => {
                    spans[who] = spans[who].max(years + 2);
                    let living =
                        years_before(end, birth(who), years).into_iter().chain([Need::NotBefore(death(who), end + 1)]);
                    let dead = aged(birth(who), death(who), years).into_iter().chain([Need::NotAfter(death(who), end)]);
                    choices.push([living.collect(), dead.collect()]);
                }
                Fact::Kin(..) | Fact::Scenes(_) => {}
            }
        }
        // A death may be after the end, so this does not keep the living from being children.
        let shortest = if theatre.book.allows(Limit::ChildDeaths) { 1 } else { ADULT_AGE * YEAR };
        for (who, span) in spans.into_iter().enumerate() {
            needs.extend(
                between(birth(who), death(who), shortest, span * YEAR)
                    .into_iter()
                    .chain([Need::NotAfter(birth(who), end)]),
            );
        }
        timeline.dates = choose(timeline.dates.with(&needs)?, &choices, &mut (MOST_TRIES + 2 * choices.len()))?;
        Some(timeline)
    }

    fn add_families(&self, tree: &Tree, parts: &[Part], end: i32, needs: &mut Vec<Need>) {
        for (couple, members) in tree.couples.iter().enumerate() {
            let wedding = self.wedding(couple);
            needs.push(Need::NotAfter(wedding, end));
            for &who in members.iter().flatten() {
                needs.extend([Need::After(birth(who), wedding, ADULT_AGE * YEAR), Need::After(wedding, death(who), 1)]);
            }
        }
        let is_female = |who: usize| parts.get(who).and_then(|part| part.female);
        for (child, home) in tree.homes.iter().enumerate().filter_map(|(child, home)| Some((child, (*home)?))) {
            needs.push(Need::After(self.wedding(home), birth(child), 1));
            let is_adopted = tree.parents(child).all(|parent| is_female(parent) == Some(true));
            for parent in tree.parents(child) {
                let oldest = if is_female(parent) == Some(true) && !is_adopted { OLDEST_MOTHER } else { OLDEST_PARENT };
                needs.extend([
                    Need::After(birth(child), birth(parent), -oldest * YEAR),
                    Need::After(birth(child), death(parent), 1),
                ]);
            }
        }
        needs.extend(tree.twins.iter().flat_map(|&[first, second]| between(birth(first), birth(second), 0, 0)));
    }

    fn add_scenes(&self, scenes: &[&Scene], theatre: Theatre<'_>, needs: &mut Vec<Need>) {
        let (book, end) = (theatre.book, theatre.last_day);
        for (scene, &day) in scenes.iter().zip(&self.scenes) {
            let Scene { deed, age, ago, after, lasts, .. } = scene;
            needs.push(Need::NotAfter(day, end));
            let least_ages = scene.least_ages(book);
            let fatal_role = book.fatal_role(deed.action, deed.detail);
            for (role, who) in deed.people.into_iter().enumerate().filter_map(|(role, who)| Some((role, who?))) {
                needs.push(Need::After(birth(who), day, least_ages[role] * YEAR));
                needs.extend(match (deed.action, role) {
                    _ if fatal_role == Some(role) => None,
                    (Action::MOURN, 1) => Some(Need::After(death(who), day, 1)),
                    (Action::FEEL, 1) | (Action::VOW, 2) => None,
                    _ => Some(Need::After(day, death(who), 1)),
                });
            }
            needs.extend(age.zip(deed.people[0]).into_iter().flat_map(|(age, who)| aged(birth(who), day, age)));
            needs.extend(ago.iter().flat_map(|&ago| years_before(end, day, ago)));
            for id in [*after, deed.cause, deed.about].into_iter().flatten() {
                let earlier = scenes.iter().position(|scene| scene.id == id).map(|place| self.scenes[place]);
                needs.extend(
                    earlier.map(|earlier| Need::After(earlier, day, i32::from(deed.action != Action::WITNESS))),
                );
            }
            // Groups are founded, and rules are followed, only once the history has begun.
            needs.extend(
                (deed.action.is_of_a_rulebook() || deed.people[0].is_none()).then_some(Need::NotBefore(day, 1)),
            );
            if let Some((who, oldest)) =
                deed.people[0].zip(book.oldest_in_intake(deed.detail)).filter(|_| *lasts && deed.action == Action::JOIN)
            {
                needs.push(Need::NotBefore(birth(who), end - oldest * YEAR - (YEAR - 1)));
            }
        }
    }

    /// A wedding that the writer has dated is the couple's own, and an affair comes after it.
    fn add_married_life(&self, tree: &Tree, facts: &[&Fact], needs: &mut Vec<Need>) {
        for (scene, &day) in scenes(facts).zip(&self.scenes) {
            let [who, other, _] = scene.deed.people;
            let couple = tree.couples.iter().position(|couple| couple.contains(&who) && couple.contains(&other));
            match (scene.deed.action, couple.map(|couple| self.wedding(couple))) {
                (Action::MARRY, Some(wedding)) => needs.extend(between(wedding, day, 0, 0)),
                (Action::STRAY, Some(wedding)) => needs.push(Need::After(wedding, day, 1)),
                (Action::COURT, Some(wedding)) => needs.push(Need::After(day, wedding, 1)),
                _ => {}
            }
        }
    }

    /// Where the dead held a seat, they died before anyone living, or listed later, took it.
    fn add_successions(&self, facts: &[&Fact], book: &Rulebook, needs: &mut Vec<Need>) {
        let seat = |(scene, &day): (&Scene, &Day)| {
            let (rank, who) = (book.standing_of(scene.deed.detail?)?, scene.deed.people[0]?);
            let seats = book.standings[rank].seats.filter(|_| scene.lasts && scene.deed.action == Action::BECOME)?;
            Some(((rank, scene.deed.group), seats, who, day))
        };
        let holders: Vec<_> = scenes(facts).zip(&self.scenes).filter_map(seat).collect();
        for &(rank, seats, dead, _) in holders.iter().filter(|holder| is_dead(holder.2, facts, book)) {
            let all = || holders.iter().filter(|holder| holder.0 == rank);
            let later =
                all().filter(|holder| all().count() > seats && (holder.2 > dead || !is_dead(holder.2, facts, book)));
            needs.extend(later.map(|holder| Need::After(death(dead), holder.3, 1)));
        }
    }

    /// Whatever an exile does, and the birth of each of their children, comes before they leave or after they return.
    fn absences(&self, tree: &Tree, facts: &[&Fact]) -> Vec<[Vec<Need>; 2]> {
        let all: Vec<_> = scenes(facts).zip(self.scenes.iter().copied()).collect();
        let mut choices = Vec::new();
        for (homecoming, back) in all.iter().filter(|(scene, _)| scene.deed.action == Action::RETURN) {
            let exile = all.iter().find(|(scene, _)| Some(scene.id) == homecoming.deed.cause);
            let Some((&(_, gone), who)) = exile.zip(homecoming.deed.people[0]) else { continue };
            let needs_them = |scene: &Scene| {
                scene.deed.people[0] == Some(who) && !matches!(scene.deed.action, Action::EXILE | Action::RETURN)
            };
            let deeds = all.iter().filter(|(scene, _)| needs_them(scene)).map(|&(_, day)| day);
            let children = (0..self.people).filter(|&child| tree.parents(child).any(|parent| parent == who));
            let either_side = |day| [vec![Need::After(day, gone, 0)], vec![Need::After(*back, day, 0)]];
            choices.extend(deeds.chain(children.map(birth)).map(either_side));
        }
        choices
    }

    /// There is no divorce, so of two marriages of one person, one ended by a death before the other began.
    fn orders_of_marriage(&self, tree: &Tree) -> Vec<[Vec<Need>; 2]> {
        let mut choices = Vec::new();
        for (later, members) in tree.couples.iter().enumerate() {
            for &who in members.iter().flatten() {
                let ends_before = |first: usize, second| {
                    let spouses = tree.couples[first].into_iter().flatten().filter(|&spouse| spouse != who);
                    spouses.map(|spouse| Need::After(death(spouse), self.wedding(second), 1)).collect()
                };
                let others = tree.couples_of(who).take_while(|&earlier| earlier < later);
                choices.extend(others.map(|earlier| [ends_before(earlier, later), ends_before(later, earlier)]));
            }
        }
        choices
    }
}

/// `dates` with one side of each of `choices`, the first where it can be.
fn choose(mut dates: Dates, choices: &[[Vec<Need>; 2]], tries: &mut usize) -> Option<Dates> {
    // Settling first those that have only one way left saves trying them after every unrelated choice.
    let mut open: Vec<_> = choices.iter().collect();
    loop {
        let before = open.len();
        for choice in std::mem::take(&mut open) {
            match choice.each_ref().map(|needs| dates.with(needs)) {
                [Some(_), Some(_)] => open.push(choice),
                [first, second] => dates = first.or(second)?,
            }
        }
        if open.len() == before {
            return try_in_turn(dates, &open, tries);
        }
    }
}

fn try_in_turn(dates: Dates, choices: &[&[Vec<Need>; 2]], tries: &mut usize) -> Option<Dates> {
    let [choice, rest @ ..] = choices else { return Some(dates) };
    choice.iter().find_map(|needs| {
        *tries = tries.checked_sub(1)?;
        try_in_turn(dates.with(needs)?, rest, tries)
    })
}
