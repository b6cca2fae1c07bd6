//! One set of days for a script: likely ones, within what its facts allow.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::dates::{Dates, Day, Need, between};
use super::timeline::{OLDEST_MOTHER, birth, death};
use super::{Part, Scene, Script, Theatre};
use crate::chronicle::{Action, Detail};
use crate::random::{self, Stream};
use crate::rulebook::{ADULT_AGE, YEAR};

/// A scene waits at most this long for the world to supply a motive.
const LONGEST_WAIT: i32 = 10 * YEAR;

/// Something to be staged. Those of one day come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Cue {
    /// With no `parents`, a couple of the town is sought.
    Birth(usize),
    /// Unless they were born in the town.
    Arrival(usize),
    Courtship([usize; 2]),
    Wedding([usize; 2]),
    /// A scene is given its grounds, unless the world has supplied them.
    Grounds(usize),
    Scene(usize),
    Death(usize),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Life {
    pub part: Part,
    pub parents: Option<[usize; 2]>,
    pub trade: Option<Detail>,
    pub born: i32,
    /// After the last day, if they live.
    pub dies: i32,
    pub female: bool,
    pub family: Option<usize>,
    /// The day of their last staged wedding, and of the last thing that they must be at home for.
    pub promised_until: i32,
    pub busy_until: i32,
}

/// All that a world needs to stage a script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub lives: Vec<Life>,
    pub scenes: Vec<Scene>,
    /// In order.
    pub cues: Vec<(i32, Cue)>,
    /// For each scene, the first and last days on which it can be played.
    pub windows: Vec<[i32; 2]>,
}

struct Scheduler<'a> {
    script: &'a Script,
    theatre: Theatre<'a>,
    dates: Dates,
    random: Stream,
}

impl Schedule {
    pub(super) fn new(script: &Script, number: u64, theatre: Theatre<'_>) -> Self {
        let mut scheduler = Scheduler {
            script,
            theatre,
            dates: script.timeline.dates.clone(),
            random: random::stream(0, "schedule", number),
        };
        scheduler.prefer_the_history();
        let female = scheduler.sexes();
        scheduler.prefer_usual_lives(&female);
        scheduler.prefer_usual_scenes();
        let earliest: Vec<_> = script.timeline.scenes.iter().map(|&day| scheduler.dates.bounds(day)[0]).collect();
        scheduler.fix_all();
        scheduler.finish(&female, &earliest)
    }
}

impl Scheduler<'_> {
    fn people(&self) -> std::ops::Range<usize> {
        0..self.script.parts.len()
    }

    /// Each child with the couple that they are born to.
    fn children(&self) -> Vec<(usize, usize)> {
        self.people().filter_map(|child| Some((child, self.script.homes[child]?))).collect()
    }

    fn prefer_each(&mut self, needs: impl IntoIterator<Item = Need>) {
        needs.into_iter().for_each(|need| _ = self.dates.prefer(&[need]));
    }

    /// The writer's people are alive, and what they do happens within the history, wherever that can be.
    fn prefer_the_history(&mut self) {
        let (script, Theatre { first_day, last_day, .. }) = (self.script, self.theatre);
        self.prefer_each(
            self.people()
                .filter(|&who| script.parts[who].is_named)
                .map(|who| Need::NotBefore(death(who), last_day + 1)),
        );
        self.prefer_each(script.timeline.scenes.iter().map(|&day| Need::NotBefore(day, 1)));
        self.prefer_each(
            (0..script.couples.len()).map(|couple| Need::NotBefore(script.timeline.wedding(couple), first_day)),
        );
    }

    /// A couple is a woman and a man unless the writer says otherwise, and a mother is young enough.
    fn sexes(&mut self) -> Vec<bool> {
        let script = self.script;
        let mut female: Vec<_> = script.parts.iter().map(|part| part.female).collect();
        for (child, home) in self.children() {
            for parent in script.couples[home] {
                if female[parent].is_none()
                    && !self.dates.prefer(&[Need::After(birth(child), birth(parent), -OLDEST_MOTHER * YEAR)])
                {
                    female[parent] = Some(false);
                }
            }
        }
        let lovers: Vec<_> = script
            .scenes
            .iter()
            .filter(|scene| !scene.is_between_kin)
            .filter_map(|scene| scene.deed.lovers(self.theatre.book))
            .collect();
        loop {
            let half_known = |&[first, second]: &[usize; 2]| match (female[first], female[second]) {
                (Some(known), None) => Some((second, !known)),
                (None, Some(known)) => Some((first, !known)),
                _ => None,
            };
            let by_chance = || Some((female.iter().position(Option::is_none)?, self.random.random()));
            let Some((who, is_female)) = script.couples.iter().chain(&lovers).find_map(half_known).or_else(by_chance)
            else {
                return female.into_iter().flatten().collect();
            };
            female[who] = Some(is_female);
        }
    }

    fn prefer_usual_lives(&mut self, female: &[bool]) {
        let (script, end) = (self.script, self.theatre.last_day);
        let years = |first, second, least: i32, most: i32| between(first, second, least * YEAR, most * YEAR);
        for who in self.people().filter(|&who| script.parts[who].is_named) {
            self.prefer_each([
                Need::NotAfter(birth(who), end - 20 * YEAR),
                Need::NotBefore(birth(who), end - 84 * YEAR),
            ]);
        }
        for (child, home) in self.children() {
            for parent in script.couples[home] {
                self.prefer_each(years(birth(parent), birth(child), 21, if female[parent] { 38 } else { 46 }));
            }
            self.prefer_each(years(script.timeline.wedding(home), birth(child), 1, 14));
        }
        for (couple, &[first, second]) in script.couples.iter().enumerate() {
            let wedding = script.timeline.wedding(couple);
            self.prefer_each(years(birth(first), birth(second), -7, 7));
            for who in [first, second] {
                self.prefer_each(years(birth(who), wedding, 20, 32).into_iter().chain([Need::After(
                    wedding,
                    death(who),
                    5 * YEAR,
                )]));
            }
        }
        for who in self.people() {
            if script.parts[who].is_named {
                self.prefer_each([
                    Need::NotBefore(death(who), end - 20 * YEAR),
                    Need::NotBefore(birth(who), end - 66 * YEAR),
                ]);
                self.prefer_each(years(birth(who), death(who), 28, 88));
            } else if !script.timeline.scenes.contains(&death(who)) {
                self.prefer_each(years(birth(who), death(who), 56, 86));
            }
        }
    }

    fn prefer_usual_scenes(&mut self) {
        let (script, end) = (self.script, self.theatre.last_day);
        for (scene, &day) in script.scenes.iter().zip(&script.timeline.scenes) {
            let (action, [who, other, _]) = (scene.deed.action, scene.deed.people);
            let is_state = action == Action::BECOME && scene.after.is_none();
            for earlier in [scene.deed.cause, scene.deed.about, scene.after].into_iter().flatten() {
                let (least, most) = usual_gap(script.scenes[earlier].deed.action, action);
                self.prefer_each(between(script.timeline.scenes[earlier], day, least, most));
            }
            let recent = match action {
                _ if is_state => 3,
                Action::JOIN | Action::PRANK | Action::RUN_AWAY | Action::PROMISE | Action::TEACH => 100,
                _ if scene.lasts => 10,
                _ => 28,
            };
            self.prefer_each([Need::NotAfter(day, end - if is_state { 1 } else { 2 * YEAR })]);
            let least = scene.least_ages(self.theatre.book);
            let is_intake = self.theatre.book.oldest_in_intake(scene.deed.detail).is_some();
            let (who, ages) = match action {
                Action::JOIN => (who, (least[0], least[0] + if is_intake { 1 } else { 10 })),
                Action::PRANK | Action::RUN_AWAY | Action::PROMISE | Action::COVER => (who, (10, 13)),
                Action::TEACH => (other, (least[1], least[1] + 1)),
                _ => (who, (ADULT_AGE + 2, if scene.lasts { 100 } else { 62 })),
            };
            if let Some(who) = who {
                self.prefer_each(between(birth(who), day, ages.0 * YEAR, ages.1 * YEAR));
                self.prefer_each([Need::After(birth(who), day, ages.0.min(13) * YEAR)]);
            }
            self.prefer_each(
                other
                    .map(|other| Need::After(day, death(other), 0))
                    .into_iter()
                    .chain([Need::NotBefore(day, end - recent * YEAR)]),
            );
            if let [Some(who), others @ ..] = scene.deed.people {
                let (younger, older) = match action {
                    Action::TEACH | Action::FETCH => (16, 40),
                    Action::COVER | Action::PROMISE => (-2, 2),
                    _ => (-9, 9),
                };
                for other in others.into_iter().flatten() {
                    self.prefer_each(between(birth(who), birth(other), younger * YEAR, older * YEAR));
                }
            }
        }
    }

    fn fix_all(&mut self) {
        let script = self.script;
        for who in self.people() {
            let is_sibling = |&other: &usize| script.homes[who].is_some() && script.homes[other] == script.homes[who];
            let elders: Vec<_> = (0..who).filter(is_sibling).map(|other| self.dates.bounds(birth(other))[0]).collect();
            let draws = [(); 8].map(|()| self.draw(birth(who)));
            let is_spaced = |day: &i32| elders.iter().all(|other| (other - day).abs() >= YEAR);
            // Siblings who are too near in age for two births are twins.
            draws
                .into_iter()
                .filter(is_spaced)
                .chain(elders.iter().copied())
                .chain(draws)
                .any(|day| self.dates.fix(birth(who), day));
        }
        let weddings = (0..script.couples.len()).map(|couple| script.timeline.wedding(couple));
        for (scene, &day) in script.scenes.iter().zip(&script.timeline.scenes) {
            let book = self.theatre.book;
            if let Some(season) =
                book.rule_for(scene.deed.action, scene.deed.detail).and_then(|rule| book.rules[rule].season)
            {
                let drawn = self.draw(day);
                let next = drawn + (season - drawn).rem_euclid(YEAR);
                _ = self.dates.fix(day, next) || self.dates.fix(day, next - YEAR);
            }
        }
        for day in weddings.chain(script.timeline.scenes.iter().copied()).chain(self.people().map(death)) {
            let drawn = self.draw(day);
            self.dates.fix(day, drawn);
        }
    }

    fn draw(&mut self, day: Day) -> i32 {
        let [least, most] = self.dates.bounds(day);
        self.random.random_range(least..=most)
    }

    fn finish(mut self, female: &[bool], earliest: &[i32]) -> Schedule {
        let (script, Theatre { first_day, last_day, .. }) = (self.script, self.theatre);
        let dates = self.dates.clone();
        let on = |day| dates.bounds(day)[0];
        let life = |who: usize| Life {
            part: script.parts[who],
            parents: script.homes[who].map(|home| script.couples[home]),
            trade: script.trades[who],
            born: on(birth(who)),
            dies: on(death(who)),
            female: female[who],
            family: script.parts[who].family,
            promised_until: i32::MIN,
            busy_until: i32::MIN,
        };
        let mut lives: Vec<_> = self.people().map(life).collect();
        let mut needed_by: Vec<_> = lives.iter().map(|life| (life.dies - 1).min(last_day)).collect();
        let mut cues = Vec::new();
        let mut need = |lives: &mut [Life], who: usize, [first, last]: [i32; 2]| {
            (needed_by[who], lives[who].busy_until) = (needed_by[who].min(first), lives[who].busy_until.max(last));
        };
        for (couple, members) in script.couples.iter().enumerate() {
            let day = on(script.timeline.wedding(couple));
            cues.extend([(day - 1, Cue::Courtship(*members)), (day, Cue::Wedding(*members))]);
            for &who in members {
                need(&mut lives, who, [day; 2]);
                lives[who].promised_until = lives[who].promised_until.max(day);
            }
        }
        for (child, home) in self.children() {
            let day = lives[child].born;
            script.couples[home].into_iter().for_each(|parent| need(&mut lives, parent, [day; 2]));
        }
        let mut windows = Vec::new();
        for (index, (scene, &day)) in script.scenes.iter().zip(&script.timeline.scenes).enumerate() {
            let first = earliest[index].max(dates.earliest_beside_the_rest(day)).max(on(day) - LONGEST_WAIT);
            let may_wait = scene.deed.people[1].is_some() && scene.deed.cause.is_none() && scene.deed.about.is_none();
            let may_wait = may_wait && scene.deed.action != Action::MARRY;
            windows.push([if may_wait { first.min(on(day)) } else { on(day) }, on(day)]);
            cues.extend(may_wait.then(|| {
                ((on(day) - self.random.random_range(2..3 * YEAR)).max(windows[index][0]), Cue::Grounds(index))
            }));
            scene.deed.people.into_iter().flatten().for_each(|who| need(&mut lives, who, windows[index]));
            cues.push((on(day), Cue::Scene(index)));
        }
        pass_up_family_names(script, &mut lives);
        for who in self.people().filter(|&who| script.parts[who].is_staged) {
            let grown = lives[who].born + self.random.random_range(ADULT_AGE * YEAR..(ADULT_AGE + 6) * YEAR);
            let arrival = grown.max(first_day).min(needed_by[who]).max(lives[who].born);
            // Whoever comes on day 0 is taken for a founder.
            let arrival = arrival - i32::from(arrival == 0 && first_day < 0 && lives[who].born < 0);
            cues.extend(script.homes[who].is_none().then_some((arrival, Cue::Arrival(who))));
            cues.extend(
                (script.homes[who].is_some() || lives[who].born > first_day)
                    .then_some((lives[who].born, Cue::Birth(who))),
            );
            cues.push((lives[who].dies, Cue::Death(who)));
        }
        cues.sort_unstable();
        Schedule { lives, scenes: script.scenes.clone(), cues, windows }
    }
}

/// The fewest and most seasons that would usually pass between a scene and one that follows from it.
fn usual_gap(earlier: Action, later: Action) -> (i32, i32) {
    match (earlier, later) {
        (Action::SICKEN | Action::HUNGER | Action::RUIN | Action::PRANK | Action::RUN_AWAY, _) => (1, 1),
        (Action::INVITE | Action::CONFRONT | Action::APOLOGISE | Action::OUTDO, _) => (1, 1),
        (Action::PROMISE, _) => (10 * YEAR, 25 * YEAR),
        (Action::EXILE, _) => (4 * YEAR, 12 * YEAR),
        (_, Action::BECOME) => (3 * YEAR, 40 * YEAR),
        (_, Action::WITNESS) => (0, 6 * YEAR),
        _ => (YEAR, 5 * YEAR),
    }
}

/// An unnamed parent takes the family name of a child who has it from nobody else.
fn pass_up_family_names(script: &Script, lives: &mut [Life]) {
    let mut youngest_first: Vec<_> = (0..lives.len()).collect();
    youngest_first.sort_by_key(|&who| -lives[who].born);
    for child in youngest_first {
        let Some((family, home)) = lives[child].family.zip(script.homes[child]) else { continue };
        let parents = script.couples[home];
        // Of two spouses with one name, only one was born to it.
        let is_spouse =
            |other: usize| script.couples.iter().any(|couple| couple.contains(&child) && couple.contains(&other));
        if (0..lives.len()).any(|other| {
            is_spouse(other)
                && lives[other].family == Some(family)
                && (lives[other].female, other) < (lives[child].female, child)
        }) {
            continue;
        }
        let nameless =
            parents.into_iter().filter(|&parent| !script.parts[parent].is_named && lives[parent].family.is_none());
        let heir = nameless.min_by_key(|&parent| lives[parent].female);
        if let Some(parent) = heir.filter(|_| parents.iter().all(|&parent| lives[parent].family != Some(family))) {
            lives[parent].family = Some(family);
        }
    }
}
