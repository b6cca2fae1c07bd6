//! The classic rule set: rats on a grid. `docs/classic-world.md` states the rules.
//!
//! `day` is the round of turns, `feeding` and `breeding` are what can happen in one. All of it is compiled once for
//! each layout, kind of CPU and sink, and inlined, so that an event that the sink ignores costs nothing.

mod breeding;
mod colony;
mod config;
mod day;
mod feeding;
mod larder;
mod luck;
mod rat;
mod rebuild;
mod snapshot;
#[cfg(test)]
mod tests;

use colony::Colony;
pub(crate) use config::Config;
pub(crate) use snapshot::Snapshot;

use super::grid::bits::Cpu;
use super::grid::{Grid, SmallGrid, StripGrid};
use super::{ALLELES, Census, Profile};
use crate::chronicle::{Chronicle, Sink};

pub(crate) const ALLELE_NAMES: [&str; ALLELES] = [
    "bite",
    "fur",
    "health",
    "lifespan",
    "smell",
    "metabolism",
    "appetite",
    "fertility",
    "charm",
    "maturity",
    "gestation",
    "kindness",
];

const LITTER: u32 = 10;
/// How far from their mother pups are born.
const NEST_RADIUS: u32 = 3;

/// `Rules::expressed` for rats: ranged traits snap to whole steps, and bite and fur become shares of fights won.
pub(super) fn expressed(profiles: &[Profile], config: &Config) -> Vec<Profile> {
    let ranges = &config.traits;
    let all: Vec<_> = profiles.iter().map(|profile| rat::Traits::new(profile, ranges)).collect();
    let share = |count: usize| count as f64 / all.len() as f64;
    let express = |(profile, own): (&Profile, &rat::Traits)| {
        let [_, _, health, lifespan, smell, metabolism, appetite, fertility, charm, maturity, gestation, kindness] =
            *profile;
        [
            share(all.iter().filter(|other| own.bite > other.fur).count()),
            share(all.iter().filter(|other| other.bite <= own.fur).count()),
            ranges.health.stepped(health),
            ranges.lifespan.stepped(lifespan),
            ranges.smell.stepped(smell),
            ranges.metabolism.stepped(metabolism),
            appetite,
            fertility,
            charm,
            ranges.maturity.stepped(maturity),
            ranges.gestation.stepped(gestation),
            kindness,
        ]
    };
    profiles.iter().zip(&all).map(express).collect()
}

/// Runs worlds of one checked `Config`, reusing its tables.
#[derive(Clone)]
pub(crate) struct World {
    colony: AnyColony,
    cpu: Cpu,
}

#[derive(Clone)]
enum AnyColony {
    Small(Box<Colony<SmallGrid>>),
    Large(Box<Colony<StripGrid>>),
}

/// Does the same with a colony of either layout.
macro_rules! with_colony {
    ($any:expr, |$colony:ident| $work:expr) => {
        match $any {
            AnyColony::Small($colony) => $work,
            AnyColony::Large($colony) => $work,
        }
    };
}

impl World {
    pub fn new(config: &Config) -> Self {
        let grid = Grid::new(config.width, config.height);
        let colony = match SmallGrid::new(grid, config.traits.smell.high.max(NEST_RADIUS)) {
            Some(small) => AnyColony::Small(Box::new(Colony::new(config, small))),
            None => AnyColony::Large(Box::new(Colony::new(config, StripGrid::new(grid)))),
        };
        Self { colony, cpu: Cpu::detect() }
    }

    /// Discards any earlier world, and founds a new one.
    pub fn start(&mut self, profiles: &[Profile], seed: u64, sink: &mut impl Sink) {
        with_colony!(&mut self.colony, |colony| colony.start(profiles, seed, sink));
    }

    /// Lives through each day up to `last_day`, or until the last rat dies.
    pub fn advance_to(&mut self, last_day: u32, sink: &mut impl Sink) {
        with_colony!(&mut self.colony, |colony| colony.advance_to(self.cpu, last_day, sink));
    }

    /// Takes all further draws from a new stream.
    pub fn reseed(&mut self, seed: u64) {
        with_colony!(&mut self.colony, |colony| colony.random = crate::random::stream(seed, "classic", 0));
    }

    pub fn census(&self) -> Census {
        with_colony!(&self.colony, |colony| colony.census())
    }

    pub fn snapshot(&self) -> Snapshot {
        with_colony!(&self.colony, |colony| colony.snapshot())
    }

    pub fn restore(config: &Config, snapshot: Snapshot) -> Self {
        let mut world = Self::new(config);
        with_colony!(&mut world.colony, |colony| colony.restore(snapshot));
        world
    }

    pub fn rebuild(config: &Config, profiles: &[Profile], chronicle: &Chronicle, today: i32, seed: u64) -> Self {
        let mut world = Self::new(config);
        with_colony!(&mut world.colony, |colony| colony.rebuild(profiles, chronicle, today, seed));
        world
    }
}

#[cfg(test)]
impl World {
    fn run(&mut self, profiles: &[Profile], seed: u64, sink: &mut impl Sink) -> Census {
        self.start(profiles, seed, sink);
        self.advance_to(with_colony!(&self.colony, |colony| colony.config.days), sink);
        self.census()
    }
}
