//! The society rule set: people who live a season at a time and act on what they remember.
//!
//! Each built-in mechanism is a file that adds methods to `World`, and `rules` runs the actions of the rulebooks.
//! But for the writer's own facts, which `stage` brings about, every deed is a draw whose odds
//! come from need, temperament and memory. A turn touches only a person's neighbours, kin and ties, so its cost
//! does not grow with the population. Nobody under eighteen courts, or does or suffers any wrong.

mod agenda;
mod amends;
mod betrayal;
mod config;
mod deeds;
mod exile;
mod family;
mod given;
mod groups;
mod heirlooms;
mod households;
mod kin;
mod kindness;
mod life;
mod marriage;
mod obligations;
mod person;
mod rebuild;
mod reconciliation;
mod record;
mod rules;
mod scarcity;
mod secrets;
mod silence;
mod snapshot;
mod stage;
mod states;
mod strife;
mod temperament;
#[cfg(test)]
mod tests;
mod work;
mod youth;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rand::{Rng, RngExt, seq::SliceRandom};

pub(crate) use config::Config;
pub(crate) use deeds::Deed;
pub(crate) use given::Refusal;
pub(crate) use person::{BITTER, Feeling};
pub(crate) use rules::{Frequency, Trial, trial};
pub(crate) use snapshot::Snapshot;
pub(crate) use stage::Staged;

use super::grid::bits::prefetch;
use super::grid::{Cell, Grid, Layer};
use super::{Census, Genome};
use crate::chronicle::{Action, CharacterId, Event, EventId, HouseId, PlaceId, Sink};
use crate::random::{self, Stream};
use crate::rulebook::{ADULT_AGE, Chance, Mechanisms, Odds, Rulebook, YEAR};
use person::{Person, Status, Tie};

/// How far away people still meet.
const NEIGHBOURHOOD: u32 = 6;
/// The map is divided into this many named places across and down.
const DISTRICTS: (u32, u32) = (4, 3);
pub(crate) const PLACES: usize = (DISTRICTS.0 * DISTRICTS.1) as usize;
/// In how many of 65,536 seasons an adult may come to a turning point.
const TURNING_POINTS: u32 = 3600;
/// How many turns ahead a person is fetched from memory.
const LOOK_AHEAD: usize = 4;
/// Up to this many people fit in the CPU's cache, and need no fetching ahead.
const FEW_PEOPLE: usize = 500;

/// The whole state of a society. Index it by `CharacterId` for a `Person`.
#[derive(Clone)]
pub(crate) struct World {
    config: Arc<Config>,
    /// A copy of `config.mechanisms`.
    rates: Mechanisms,
    /// That of `config`, with the dials of `genome` set.
    book: Arc<Rulebook>,
    grid: Grid,
    /// The cells on which someone lives. `vacant` holds all the others.
    taken: Layer,
    vacant: Layer,
    /// Who lives on each taken cell.
    residents: Vec<CharacterId>,
    genome: Genome,
    random: Stream,
    day: i32,
    /// Turns taken so far by everyone.
    agent_days: u64,
    /// Everyone who ever lived, by id.
    people: Vec<Person>,
    /// The order of turns. The dead are removed as each season begins.
    living: Vec<CharacterId>,
    /// How many people are alive and not in exile.
    at_home: u32,
    /// How many of each house are alive.
    houses: Vec<u32>,
    heirlooms: Vec<heirlooms::Heirloom>,
    secrets: Vec<secrets::Secret>,
    /// The state of the feud between each pair of houses that has had one, keyed with the lower id first.
    standings: BTreeMap<(HouseId, HouseId), reconciliation::Standing>,
    rules: rules::State,
    stage: stage::Stage,
    /// Where rules stop, if that is being asked.
    stops: Option<Vec<rules::Progress>>,
    /// Room for those who might fill a role.
    candidates: Vec<CharacterId>,
    agenda: agenda::Agenda,
    /// This season's events, not yet sent to the sink.
    pending: Vec<Event>,
    /// How many events have been sent to the sink, and so the id of the first in `pending`.
    flushed: usize,
}

impl Index<CharacterId> for World {
    type Output = Person;

    fn index(&self, id: CharacterId) -> &Person {
        &self.people[id.index()]
    }
}

impl IndexMut<CharacterId> for World {
    fn index_mut(&mut self, id: CharacterId) -> &mut Person {
        &mut self.people[id.index()]
    }
}

impl World {
    pub fn new(config: &Config) -> Self {
        let grid = Grid::new(config.width, config.height);
        Self {
            config: Arc::new(config.clone()),
            rates: config.mechanisms,
            book: config.rulebook().clone(),
            taken: Layer::new(&grid),
            vacant: Layer::new(&grid),
            grid,
            residents: vec![CharacterId::new(0); config.width as usize * config.height as usize],
            genome: Genome::default(),
            random: random::stream(0, "society", 0),
            day: 0,
            agent_days: 0,
            people: Vec::new(),
            living: Vec::new(),
            at_home: 0,
            houses: Vec::new(),
            heirlooms: Vec::new(),
            secrets: Vec::new(),
            standings: BTreeMap::new(),
            rules: rules::State::default(),
            stage: stage::Stage::default(),
            stops: None,
            candidates: Vec::new(),
            agenda: agenda::Agenda::default(),
            pending: Vec::new(),
            flushed: 0,
        }
    }

    /// Discards any earlier world, and founds a new one.
    pub fn start(&mut self, genome: &Genome, seed: u64, sink: &mut impl Sink) {
        self.reset(genome, seed);
        self.open_stage();
        let book = self.book.clone();
        self.follow_cues(&book);
        self.live_until(self.config.first_day(), sink);
        self.found();
        self.live_until(0, sink);
        self.found_groups(&book);
        self.react(&book);
        self.flush(sink);
    }

    /// Lives through each season up to `last_day`.
    pub fn advance_to(&mut self, last_day: u32, sink: &mut impl Sink) {
        self.live_until(last_day as i32, sink);
    }

    fn live_until(&mut self, last_day: i32, sink: &mut impl Sink) {
        let book = self.book.clone();
        while self.day < last_day {
            self.day += 1;
            self.agent_days += self.season(&book);
            self.flush(sink);
        }
    }

    /// Takes all further draws from a new stream.
    pub fn reseed(&mut self, seed: u64) {
        self.random = random::stream(seed, "society", 0);
    }

    pub fn staged(&self) -> &Staged {
        &self.stage.staged
    }

    pub fn census(&self) -> Census {
        Census { characters: self.people.len(), agent_days: self.agent_days }
    }

    fn flush(&mut self, sink: &mut impl Sink) {
        for event in self.pending.drain(..) {
            sink.record(EventId::new(self.flushed), &event);
            self.flushed += 1;
        }
    }

    /// Worlds are reused, so any field that is not cleared here leaks into the next.
    fn reset(&mut self, genome: &Genome, seed: u64) {
        if genome.dials != self.genome.dials {
            self.book = Arc::new(self.config.rulebook().with_dials(&genome.dials));
        }
        self.genome.clone_from(genome);
        self.reseed(seed);
        (self.day, self.agent_days, self.at_home, self.flushed) = (self.config.first_day(), 0, 0, 0);
        self.rules.reset(&self.book);
        self.houses.clear();
        self.people.clear();
        // Growing a long list would copy it, and hold both for a moment.
        _ = self.people.try_reserve(self.config.lives_when_full() as usize);
        self.living.clear();
        self.heirlooms.clear();
        self.secrets.clear();
        self.standings.clear();
        self.agenda.clear();
        self.taken.clear_all();
        for y in 0..self.config.height {
            for x in 0..self.config.width {
                self.vacant.insert(self.grid.cell(x, y));
            }
        }
    }

    /// Gives a turn to everyone alive as the season begins, and returns how many that is.
    fn season(&mut self, book: &Rulebook) -> u64 {
        self.living.retain(|id| self.people[id.index()].is_alive());
        // Shuffling once a year is enough to keep anyone from always acting first.
        if self.day.rem_euclid(YEAR) == 1 {
            self.living.shuffle(&mut self.random);
        }
        let turns = self.living.len();
        self.follow_cues(book);
        self.open_season(book);
        self.run_due_steps();
        self.react(book);
        for turn in 0..turns {
            // Turns come in random order, so in a large world each person would be a cache miss unless prefetched.
            if turns > FEW_PEOPLE
                && let Some(&coming) = self.living.get(turn + LOOK_AHEAD)
            {
                prefetch(&self[coming]);
            }
            self.take_turn(book, self.living[turn]);
            self.react(book);
        }
        self.welcome_incomers();
        self.react(book);
        self.close_stage(book);
        turns as u64
    }

    fn take_turn(&mut self, book: &Rulebook, who: CharacterId) {
        if !self[who].is_alive() || self.meets_fate(who) {
            return;
        }
        if let Status::Exiled(exile, since) = self[who].status {
            return self.think_of_home(who, exile, since);
        }
        if self.day > 0 && self[who].is_home() {
            self.act_unprompted(book, who);
        }
        if !self[who].is_home() || self[who].is_confined {
            return;
        } else if self.age(who) < ADULT_AGE {
            return self.grow_up(who);
        }
        if self.day.rem_euclid(YEAR) == scarcity::WINTER {
            self.winter(who);
        }
        // Each season a person does one of these, drawn from eight slots, so a slot comes up about once in two years.
        let draw = self.random.next_u32();
        if draw >> 16 < TURNING_POINTS && self.day > 0 && self.is_free_adult(who) {
            self.reach_turning_point(who);
        }
        match draw % 8 {
            _ if !self.is_free_adult(who) => {}
            0 | 1 => self.keep_house(who),
            // Before the history begins, people only raise families.
            _ if self.day <= 0 => {}
            2 => self.nurse_grudge(who),
            3 | 4 => {}
            5 => self.carry_secrets(who),
            6 => self.covet(who),
            _ => {
                self.make_peace(who);
                self.let_grudges_cool(who);
            }
        }
    }

    /// May begin a random storyline that takes years to play out, such as a venture or an affair.
    fn reach_turning_point(&mut self, who: CharacterId) {
        match self.random.random_range(0..11) {
            0 => self.begin_venture(who, None),
            1 => self.compete(who),
            2 => self.blunder(who),
            3 => self.suffer_ruin(who),
            4 => self.find_purse(who),
            5 => self.stray(who),
            6 => self.be_invited(who),
            7 => self.squander(who, None),
            8 | 9 => self.favour(who),
            _ => self.fall_ill_for_years(who),
        }
    }

    fn emits(&self, action: Action) -> bool {
        self.book.emits(action)
    }

    /// Draws one of the built-in behaviour's chances, by the temperament of `who`.
    fn rolls(&mut self, chance: Chance, who: CharacterId) -> bool {
        self.rolls_with(chance, who, who)
    }

    fn rolls_with(&mut self, chance: Chance, who: CharacterId, other: CharacterId) -> bool {
        self.rolls_scaled(chance, [who, other], 1.0)
    }

    fn rolls_scaled(&mut self, chance: Chance, people: [CharacterId; 2], scale: f32) -> bool {
        let odds = &self.book.chances[chance as usize];
        self.chance(odds.base * scale * self.temperament(odds, |role| people[role]))
    }

    /// How much the traits of those in each role multiply `odds`.
    #[inline]
    fn temperament(&self, odds: &Odds, person: impl Fn(usize) -> CharacterId) -> f32 {
        odds.leanings
            .iter()
            .map(|leaning| leaning.factor(self[person(leaning.role)].raw_level(leaning.quality)))
            .product()
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.random.random::<f32>() < probability
    }

    fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.random_range(0..options.len())]
    }

    fn age(&self, who: CharacterId) -> i32 {
        (self.day - self[who].born) / YEAR
    }

    /// Grown, alive, at home and free: able to act and be acted on.
    fn is_free_adult(&self, who: CharacterId) -> bool {
        self[who].is_home() && !self[who].is_confined && self.age(who) >= ADULT_AGE
    }

    fn place_of(&self, who: CharacterId) -> PlaceId {
        let cell = self[who].cell;
        let (across, down) = (cell.x() * DISTRICTS.0 / self.config.width, cell.y() * DISTRICTS.1 / self.config.height);
        PlaceId::new((down * DISTRICTS.0 + across) as usize)
    }

    fn slot(&self, cell: Cell) -> usize {
        cell.y() as usize * self.config.width as usize + cell.x() as usize
    }

    /// Someone of any age who lives near `who`.
    fn neighbour(&mut self, who: CharacterId) -> Option<CharacterId> {
        let cell = self.taken.pick_within(self[who].cell, NEIGHBOURHOOD, self.random.next_u32())?;
        Some(self.residents[self.slot(cell)])
    }

    /// The first of a few neighbours met who is grown and `fits`.
    fn seek(&mut self, who: CharacterId, tries: u32, fits: impl Fn(&Self, CharacterId) -> bool) -> Option<CharacterId> {
        (0..tries).find_map(|_| {
            self.neighbour(who).filter(|&other| other != who && self.is_free_adult(other) && fits(self, other))
        })
    }

    /// A grown neighbour from outside the family.
    fn acquaintance(&mut self, who: CharacterId) -> Option<CharacterId> {
        self.seek(who, 4, |world, other| !world.is_family(who, other))
    }

    fn vacancy_near(&mut self, cell: Cell) -> Option<Cell> {
        [2, NEIGHBOURHOOD].into_iter().find_map(|radius| self.vacant.pick_within(cell, radius, self.random.next_u32()))
    }

    fn any_vacancy(&mut self) -> Option<Cell> {
        let (x, y) = (self.random.random_range(0..self.config.width), self.random.random_range(0..self.config.height));
        let cell = self.grid.cell(x, y);
        if self.vacant.contains(cell) { Some(cell) } else { self.vacancy_near(cell) }
    }

    fn move_in(&mut self, who: CharacterId, cell: Cell) {
        let slot = self.slot(cell);
        self.residents[slot] = who;
        self.taken.insert(cell);
        self.vacant.remove(cell);
        (self[who].cell, self[who].status) = (cell, Status::Home);
        self.at_home += 1;
    }

    fn move_out(&mut self, who: CharacterId, status: Status) {
        if self[who].is_home() {
            self.taken.remove(self[who].cell);
            self.vacant.insert(self[who].cell);
            self.at_home -= 1;
        }
        self[who].status = status;
    }

    /// Gives `who` a feeling towards `other`, unless the two are the same person. A bitter grudge ends a friendship.
    fn feel(&mut self, who: CharacterId, feeling: Feeling, other: CharacterId, heat: u8, since: EventId) {
        if who != other {
            let place = self.place_of_recent(since).unwrap_or_else(|| self.place_of(who));
            self[who].remember(Tie { other, feeling, heat, since, place });
            if feeling == Feeling::Grudge && heat >= BITTER {
                self.end_friendship(who, other);
            }
        }
    }
}
