//! Seeded property tests of the classic world.

mod faults;
mod twin;

use rand::RngExt;
use serde_json::json;

use super::config::{TraitRange, TraitRanges};
use super::{AnyColony, Colony, Config, World};
use crate::chronicle::{Action, Event, EventId, Sink};
use crate::error::Faults;
use crate::random::stream;
use crate::world::grid::bits::Cpu;
use crate::world::grid::{Grid, StripGrid};
use crate::world::{Census, Profile, Rules};

/// A world of any shape, crowded or sparse, with lives short enough to see several generations.
fn random_case(seed: u64) -> (Config, Vec<Profile>) {
    let mut random = stream(seed, "case", 0);
    let (widest, tallest) = [(11, 11), (11, 11), (40, 9), (128, 1), (5, 30)][seed as usize % 5];
    let (width, height) = (random.random_range(1..=widest), random.random_range(1..=tallest));
    let mut range = |least: u32, most: u32| {
        let low = random.random_range(least..=most);
        TraitRange { low, high: random.random_range(low..=most) }
    };
    let traits = TraitRanges {
        health: range(1, 10),
        lifespan: range(1, 70),
        smell: range(1, 9),
        metabolism: range(0, 9),
        maturity: range(1, 10),
        gestation: range(1, 10),
        ..TraitRanges::default()
    };
    let founders = random.random_range(1..=width * height);
    let food_per_day = random.random_range(0..=width * height / 4 + 1);
    let mut allele = |_| random.random_range(-0.1..1.1f64).clamp(0.0, 1.0);
    let profiles = (0..=seed % 4).map(|_| std::array::from_fn(&mut allele)).collect();
    (Config { width, height, founders, food_per_day, days: 100, traits }, profiles)
}

fn strips(config: &Config) -> StripGrid {
    StripGrid::new(Grid::new(config.width, config.height))
}

fn history(world: &mut World, profiles: &[Profile], seed: u64) -> (Vec<Event>, Census) {
    let mut events = Vec::new();
    let census = world.run(profiles, seed, &mut events);
    (events, census)
}

#[test]
fn every_layout_and_cpu_path_writes_the_history_of_the_plain_twin() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..200 {
        let (config, profiles) = random_case(seed);
        let (expected, expected_census) = twin::history(&config, &profiles, seed);
        seen.extend(expected.iter().map(|event| event.action));
        for cpu in [Cpu::Portable, Cpu::detect()] {
            let large = AnyColony::Large(Box::new(Colony::new(&config, strips(&config))));
            for colony in [World::new(&config).colony, large] {
                let (events, census) = history(&mut World { colony, cpu }, &profiles, seed);
                let difference = events.iter().zip(&expected).find(|(got, expected)| got != expected);
                assert_eq!(difference, None, "seed {seed}, {cpu:?}");
                assert_eq!((events.len(), census), (expected.len(), expected_census), "seed {seed}, {cpu:?}");
            }
        }
    }
    let actions = (0..Action::STANDARD_NAMES.len() as u16).map(Action);
    assert!(seen.into_iter().eq(actions.filter(|&action| Config::default().emits(action))));
}

#[test]
fn one_seed_gives_one_history_whatever_ran_before() {
    for seed in 0..40 {
        let (config, profiles) = random_case(seed);
        let mut world = World::new(&config);
        let first = history(&mut world, &profiles, seed);
        history(&mut world, &random_case(seed + 1).1, seed + 1);
        assert!(history(&mut world, &profiles, seed) == first, "seed {seed}");
    }
    let mut world = World::new(&Config::default());
    assert!(history(&mut world, &[[0.5; 12]], 1) != history(&mut world, &[[0.5; 12]], 2));
}

#[test]
fn recording_changes_nothing() {
    struct Deaths(Vec<(EventId, Event)>);

    impl Sink for Deaths {
        fn record(&mut self, id: EventId, event: &Event) {
            self.0.push((id, *event));
        }

        fn wants(&self, action: Action) -> bool {
            action == Action::DIE
        }
    }
    for seed in 0..40 {
        let (config, profiles) = random_case(seed);
        let mut world = World::new(&config);
        let (events, census) = history(&mut world, &profiles, seed);
        let mut deaths = Deaths(Vec::new());
        assert_eq!(world.run(&profiles, seed, &mut deaths), census);
        let recorded = (0..).map(EventId::new).zip(events).filter(|(_, event)| event.action == Action::DIE);
        assert!(recorded.eq(deaths.0), "seed {seed}");
    }
}

#[test]
fn a_world_that_dies_out_is_a_result() {
    let config = Config { food_per_day: 0, ..Config::default() };
    let (events, census) = history(&mut World::new(&config), &[[0.0; 12]], 1);
    assert_eq!(census, Census { characters: 15, agent_days: 15 * 5 });
    assert_eq!(events.iter().filter(|event| event.action == Action::DIE && event.day == 5).count(), 15);
}

fn faults_of(world: serde_json::Value) -> Vec<String> {
    let mut faults = Faults::default();
    Rules::read(&world, &crate::input::Project::default(), &mut faults, &mut Vec::new());
    faults.found.into_iter().map(|(field, message)| format!("{field}: {message}")).collect()
}

#[test]
fn a_world_past_the_limits_is_refused_with_the_fix() {
    for (world, expected) in [
        (json!({"width": 3, "height": 3}), "founders: 15 founders do not fit on a 3 x 3 map; use at most 9"),
        (json!({"width": 0}), "width: 0 is out of range"),
        (json!({"height": u32::MAX}), "height: 4294967295 is out of range"),
        (json!({"width": 1000, "height": 1000, "days": 1001}), "days: 1001 days is too long for a world of 1000000"),
        (json!({"food_per_day": 1_000_000, "days": 2000}), "days: 2000 days is too long"),
        (json!({"traits": {"smell": {"low": 5, "high": 2}}}), "traits.smell.low: 5 is above `high`"),
        (json!({"traits": {"gestation": {"low": 0, "high": 2}}}), "traits.gestation.low: 0 is out of range"),
    ] {
        let faults = faults_of(world);
        assert!(faults.len() == 1 && faults[0].starts_with(expected), "{faults:?}");
    }
    assert_eq!(faults_of(json!({"founders": 100, "traits": {"smell": {"low": 1, "high": 50}}})), [""; 0]);
}

#[test]
fn the_extremes_that_the_limits_allow_run() {
    let most = |high| TraitRange { low: high, high };
    let traits = TraitRanges {
        health: most(1000),
        lifespan: most(1_000_000),
        smell: most(50),
        metabolism: most(1000),
        maturity: most(1_000_000),
        ..TraitRanges::default()
    };
    for (width, height) in [(1, 1), (128, 1), (1, 129), (1000, 2)] {
        let founders = width * height;
        let config = Config { width, height, founders, food_per_day: 5000, days: 5, traits: traits.clone() };
        assert_eq!(faults_of(json!(config)), [""; 0]);
        let census = history(&mut World::new(&config), &[[1.0; 12]], 1).1;
        assert_eq!(census, Census { characters: founders as usize, agent_days: u64::from(founders) * 5 });
    }
}

#[test]
fn profiles_that_are_expressed_alike_make_the_same_history() {
    let config = Config::default();
    let with = |bite, fur, smell| [[bite, fur, 1.0, 0.5, smell, 1.0, 0.9, 0.5, 0.5, 0.0, 0.0, 0.0], [0.5; 12]];
    let history = |profiles: &[Profile]| {
        let mut events = Vec::new();
        World::new(&config).run(profiles, 1, &mut events);
        events
    };
    let (one, alike) = (with(0.7, 0.0, 0.0), with(1.0, 0.3, 0.3));
    assert_eq!(super::expressed(&one, &config), super::expressed(&alike, &config));
    assert!(history(&one) == history(&alike));
    for other in [with(0.5, 0.0, 0.0), with(0.7, 0.4, 0.0), with(0.7, 0.0, 0.4)] {
        assert_ne!(super::expressed(&one, &config), super::expressed(&other, &config));
        assert!(history(&one) != history(&other));
    }
}
