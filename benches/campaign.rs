//! What a living world costs a game, and whether that grows with its history: `cargo bench --bench campaign`.
//! The games take turns, which keeps their ratios fair on a busy machine.

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Instant;

use bygones::director::{Director, Options, Regiments};
use bygones::evolve::Random;
use bygones::evolve::rand::seq::IndexedRandom;
use bygones::evolve::rand::{RngExt, SeedableRng};
use bygones::{Campaign, Deed, GenerateOptions, Generator, Result, Run, Setting, Time};
use hdrhistogram::Histogram;

const FRAME_MS: f64 = 16.0;
const YEARS: [u32; 3] = [75, 200, 2000];
const ROUNDS: usize = 200;
const STEPS: [&str; 3] = ["a deed", "a quest completed", "a season"];

fn village_after(years: u32, tuned: &Run) -> Result<Run> {
    let setting = format!(
        r#"{{ "world": {{ "rules": "society", "years": {years} }}, "cast": {{ "size": 40, "among": "living" }}, "goals": [] }}"#
    );
    let mut options = GenerateOptions::default();
    options.from = Some(tuned.profiles()?);
    Generator::new(&Setting::parse(&setting)?, 1, options)?.run(|_| ControlFlow::Continue(()))
}

/// Microseconds for one of `STEPS`, which ends with the quests refreshed.
fn time(step: usize, game: &mut Campaign, random: &mut Random) -> Result<u64> {
    let quests: Vec<_> = game.director().open_quests().collect();
    let quest = (*quests.choose(random).expect("a village always has quests")).clone();
    let action = *["rescue", "quarrel", "befriend", "lend"].choose(random).expect("there are four");
    let start = Instant::now();
    match step {
        // A giver may be too young for it.
        0 => _ = game.deed(&Deed::new("player", action).to(quest.giver.unwrap_or_default())),
        1 => _ = game.complete(&quest.id, quest.choices.choose(random).map(|choice| choice.id.as_str()))?,
        _ => _ = game.advance(Time::Days(1))?,
    }
    Ok(start.elapsed().as_micros() as u64)
}

/// How far a run's offers are from 1,000 random players, with the rule `varied` and without.
fn print_distances(run: &Run, random: &mut Random) -> Result<()> {
    let (mut sums, pool) = ([0.0; 3], run.pool()?);
    for seed in 0..1000 {
        let mut director = Director::new(pool.clone(), Options::default(), seed)?;
        director.act(Regiments::new(random.random(), random.random(), random.random()))?;
        let (varied, mut rules) = (director.offer()?, director.pool().rules().clone());
        rules.varied = false;
        director.set_rules(rules)?;
        let offers = [varied, director.offer()?, director.offer_with(Options::default().variety(0.0))?];
        sums.iter_mut().zip(offers).for_each(|(sum, offer)| *sum += offer.distance.unwrap_or(0.0) / 1000.0);
    }
    println!("mean distance: varied {:.3}, with repeats {:.3}, the five nearest {:.3}", sums[0], sums[1], sums[2]);
    Ok(())
}

fn main() -> Result<ExitCode> {
    let (tuned, random) = (bygones::generate(&Setting::built_in("village")?, 1)?, &mut Random::seed_from_u64(1));
    let mut games = Vec::new();
    for years in YEARS {
        let times = STEPS.map(|_| Histogram::<u64>::new(3).expect("three digits are allowed"));
        games.push((Campaign::new(&village_after(years, &tuned)?, Options::default(), 1)?, times));
    }
    for step in (0..STEPS.len()).cycle().take(ROUNDS * STEPS.len()) {
        for (game, times) in &mut games {
            times[step].record(time(step, game, random)?).expect("the histogram grows to fit");
        }
    }
    println!("{:20}{:>7}{:>8}{:>8}{:>8}", "milliseconds", "years", "p50", "p95", "p99");
    let mut is_in_a_frame = true;
    for (step, name) in STEPS.iter().enumerate() {
        for (years, (_, times)) in YEARS.iter().zip(&games) {
            let [p50, p95, p99] = [0.5, 0.95, 0.99].map(|share| times[step].value_at_quantile(share) as f64 / 1000.0);
            println!("{name:20}{years:7}{p50:8.1}{p95:8.1}{p99:8.1}");
            is_in_a_frame &= p95 < FRAME_MS;
        }
    }
    print_distances(&tuned, random)?;
    Ok(if is_in_a_frame { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
