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
#[cfg(test)]
mod tests;

use colony::Colony;
pub(crate) use config::Config;

use super::grid::bits::Cpu;
use super::grid::{Grid, SmallGrid, StripGrid};
use super::{ALLELES, Census, Profile};
use crate::chronicle::Sink;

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

/// Ranged traits come in whole steps, and bite and fur only decide who beats whom.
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
pub(crate) struct World {
    colony: AnyColony,
    cpu: Cpu,
}

enum AnyColony {
    Small(Box<Colony<SmallGrid>>),
    Large(Box<Colony<StripGrid>>),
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

    pub fn run(&mut self, profiles: &[Profile], seed: u64, sink: &mut impl Sink) -> Census {
        match &mut self.colony {
            AnyColony::Small(colony) => colony.run(self.cpu, profiles, seed, sink),
            AnyColony::Large(colony) => colony.run(self.cpu, profiles, seed, sink),
        }
    }
}
