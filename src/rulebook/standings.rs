//! What a person can be or have under a rulebook: groups, ranks, states, trades and traits.

use std::ops::RangeInclusive;

use super::odds::{Odds, PROFILE_TRAITS};
use super::roles::{self, MARKS, Test};
use super::written::{RulebookFile, WrittenGroup};
use super::{ADULT_AGE, Rulebook, World, seasons, symbol};
use crate::chronicle::Detail;
use crate::error::Faults;
use crate::input::{find_name, parse_number, same_name, unknown};

const MOST_GROUPS_OF_A_KIND: u32 = 1000;

/// An index into `Rulebook::standings`.
pub(crate) type StandingId = usize;

/// A kind of group, a rank or a state: something that a person holds from one event to another.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub name: String,
    pub detail: Detail,
    /// For a kind of group or a rank, the index of that kind.
    pub group: Option<usize>,
    /// For a rank, its place from the lowest.
    pub level: Option<usize>,
    /// How many of one group can hold a rank.
    pub seats: Option<usize>,
    /// How long it lasts, in seasons.
    pub term: Option<RangeInclusive<i32>>,
    pub is_secret: bool,
    pub confines: bool,
    pub is_harmless: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct GroupKind {
    pub membership: StandingId,
    /// From the lowest.
    pub ranks: Vec<StandingId>,
    pub count: usize,
    /// How many members each group recruits.
    pub size: usize,
    pub ages: RangeInclusive<i32>,
    pub tests: Vec<Test>,
    pub appeal: Odds,
    pub succession: Succession,
    /// Indexes of kinds. Rivalry goes both ways.
    pub rivals: Vec<usize>,
    pub intake: Option<Intake>,
    pub is_job: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Succession {
    Seniority,
    Heir,
    None,
    Trait(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Intake {
    /// In years, as `age` is.
    pub every: i32,
    pub age: i32,
    pub stay: f32,
}

/// A trait that a rulebook adds.
#[derive(Clone, Debug)]
pub(crate) struct OwnTrait {
    /// Traits of the profile, each with how far this goes with it.
    pub follows: Vec<(usize, f32)>,
    pub inherited: f32,
    /// The states of those with little of it, and with much.
    pub marks: [Option<StandingId>; 2],
}

impl Rulebook {
    pub(super) fn add_standings(&mut self, file: &RulebookFile, world: &World<'_>, faults: &mut Faults) {
        self.trait_names = PROFILE_TRAITS.map(str::to_owned).to_vec();
        self.add_trades(file, faults);
        for (name, state) in super::kept(&file.states) {
            faults.within(&format!("states.{name}"), |faults| {
                let term = seasons("years", &state.years, faults);
                let id = self.add_standing(name, "", faults);
                let standing = &mut self.standings[id];
                (standing.term, standing.is_secret, standing.confines) = (term, state.secret, state.confines);
                standing.is_harmless = state.harmless && !state.confines;
            });
        }
        self.add_traits(file, faults);
        // Every name first, since a group's conditions may name a later group.
        let groups: Vec<_> = super::kept(&file.groups).collect();
        for (name, written) in &groups {
            faults.within(&format!("groups.{name}"), |faults| self.add_group(name, written, world, faults));
        }
        for (kind, (name, written)) in groups.iter().enumerate() {
            faults.within(&format!("groups.{name}"), |faults| {
                let names = || groups.iter().map(|(name, _)| name);
                for rival in &written.rivals {
                    let Some(other) = find_name(rival, names()) else {
                        return faults.add("rivals", unknown("group", rival, names()));
                    };
                    self.groups[kind].rivals.push(other);
                    self.groups[other].rivals.push(kind);
                }
                let role = faults.within("members", |faults| roles::read(self, 0, &written.members, &[], faults));
                (self.groups[kind].ages, self.groups[kind].tests) = (role.ages, role.tests);
            });
        }
    }

    fn add_trades(&mut self, file: &RulebookFile, faults: &mut Faults) {
        let mut total = 0.0;
        for (name, trade) in super::kept(&file.trades) {
            let (field, weight) = (format!("trades.{name}"), trade.weight.unwrap_or(1.0));
            faults.require_range(&format!("{field}.weight"), weight, 0.0, 1e6);
            total += weight;
            let detail = self.add_detail(name, &field, faults);
            self.trades.push((detail, total));
        }
    }

    fn add_traits(&mut self, file: &RulebookFile, faults: &mut Faults) {
        for (name, written) in super::kept(&file.traits) {
            faults.within(&format!("traits.{name}"), |faults| {
                if find_name(name, PROFILE_TRAITS).is_some() {
                    faults.add("", "every profile has this trait already; choose another name");
                }
                faults.require_range("inherited", written.inherited, 0.0, 1.0);
                let mut follows = Vec::new();
                for (other, &weight) in &written.follows {
                    faults.require_range(&format!("follows.{other}"), weight, -1.0, 1.0);
                    match find_name(other, PROFILE_TRAITS) {
                        Some(index) => follows.push((index, weight)),
                        None => faults.add(&format!("follows.{other}"), unknown("trait", other, PROFILE_TRAITS)),
                    }
                }
                let marks = [("low", &written.low), ("high", &written.high)].map(|(field, state)| {
                    let state = state.as_ref()?;
                    let is_mark = |id: &StandingId| self.standings[*id].is_harmless;
                    let found = self.standing(state).filter(is_mark);
                    if found.is_none() {
                        faults.add(field, format!("`{state}` must be under `states`, with \"harmless\": true"));
                    }
                    found
                });
                self.trait_names.push(name.clone());
                self.traits.push(OwnTrait { follows, inherited: written.inherited, marks });
            });
        }
    }

    fn add_standing(&mut self, name: &str, field: &str, faults: &mut Faults) -> StandingId {
        if self.standing(name).is_some()
            || self.trade(name).is_some()
            || find_name(name, MARKS.map(|mark| mark.0)).is_some()
        {
            faults.add(field, format!("`{name}` is already a group, rank, state, trade or built-in word; rename one"));
        }
        let detail = self.add_detail(name, field, faults);
        self.standings.push(Standing {
            name: symbol(name),
            detail,
            group: None,
            level: None,
            seats: None,
            term: None,
            is_secret: false,
            confines: false,
            is_harmless: false,
        });
        self.standings.len() - 1
    }

    fn add_group(&mut self, name: &str, written: &WrittenGroup, world: &World<'_>, faults: &mut Faults) {
        let membership = self.add_standing(name, "", faults);
        self.standings[membership].term = seasons("years", &written.years, faults);
        let count = written.count.unwrap_or(written.intake.is_none().into());
        faults.require_range("count", count, written.intake.is_none().into(), MOST_GROUPS_OF_A_KIND);
        let size = written.size.unwrap_or(0.0);
        let size = if size > 0.0 && size < 1.0 { (size * world.population as f32).max(1.0) } else { size }.round();
        faults.require_range("size", size, 0.0, (world.population / count.max(1)) as f32);
        let ranks = self.add_ranks(written, size as usize, faults);
        for (level, &id) in [None].into_iter().chain((0..).map(Some)).zip([membership].iter().chain(&ranks)) {
            let standing = &mut self.standings[id];
            (standing.group, standing.level, standing.is_secret) = (Some(self.groups.len()), level, written.secret);
        }
        let intake = written.intake.as_ref().map(|intake| {
            faults.require_range("intake.every", intake.every, 1, 1000);
            faults.require_range("intake.age", intake.age, 5, 70);
            faults.require_range("intake.stay", intake.stay, 0.0, 1.0);
            if size == 0.0 {
                faults.add("intake", "needs the group's `size`, which is how many come each time; add it");
            }
            Intake { every: intake.every as i32, age: intake.age as i32, stay: intake.stay }
        });
        let ways = ["seniority", "heir", "none"];
        let ways = || ways.into_iter().chain(self.trait_names.iter().map(String::as_str));
        let way = written.succession.as_deref().unwrap_or("seniority");
        let succession = match find_name(way, ways()) {
            Some(index @ ..3) => [Succession::Seniority, Succession::Heir, Succession::None][index],
            Some(index) => Succession::Trait(index - 3),
            None => {
                faults.add("succession", unknown("way of succession", way, ways()));
                Succession::None
            }
        };
        let titled = || written.ranks.keys().map(String::as_str).chain([name]);
        for key in written.titles.keys().filter(|key| find_name(key, titled()).is_none()) {
            faults.add(&format!("titles.{key}"), unknown("rank", key, titled()));
        }
        let even = Odds { base: 1.0, ..Odds::default() };
        let appeal =
            faults.within("traits", |faults| even.leaning(&written.traits, &["self"], &self.trait_names, faults));
        self.groups.push(GroupKind {
            membership,
            ranks,
            count: count as usize,
            size: size as usize,
            ages: ADULT_AGE..=i32::MAX,
            tests: Vec::new(),
            appeal,
            succession,
            rivals: Vec::new(),
            intake,
            is_job: written.job.unwrap_or(!written.secret),
        });
    }

    fn add_ranks(&mut self, written: &WrittenGroup, size: usize, faults: &mut Faults) -> Vec<StandingId> {
        let (mut ranks, mut seated) = (Vec::new(), 0);
        for (rank, seats) in &written.ranks {
            let field = format!("ranks.{rank}");
            let id = self.add_standing(rank, &field, faults);
            match parse_number(seats) {
                None if same_name(seats, "any") => {}
                _ if ranks.is_empty() => faults.add(
                    &field,
                    "newcomers take the first rank, so it must be \"any\"; list the ranks from the lowest",
                ),
                Some(seats @ 1.0..=1e6) if seats.fract() == 0.0 => self.standings[id].seats = Some(seats as usize),
                _ => faults.add(&field, "nobody could hold this rank; give a whole number of seats from 1, or \"any\""),
            }
            seated += self.standings[id].seats.unwrap_or(0);
            ranks.push(id);
        }
        if size > 0 && seated > size {
            faults.add(
                "ranks",
                format!("{seated} seats cannot be filled from {size} members; raise `size`, or cut seats"),
            );
        }
        ranks
    }

    pub fn standing(&self, name: &str) -> Option<StandingId> {
        find_name(name, self.standings.iter().map(|standing| &standing.name))
    }

    /// Whether it is the mark of a trait.
    pub fn is_lifelong(&self, standing: StandingId) -> bool {
        self.traits.iter().any(|own| own.marks.contains(&Some(standing)))
    }

    pub fn trade(&self, name: &str) -> Option<Detail> {
        self.trades.iter().map(|&(trade, _)| trade).find(|&trade| same_name(name, self.vocabulary.detail_name(trade)))
    }
}
