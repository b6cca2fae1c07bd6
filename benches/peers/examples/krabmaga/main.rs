//! The classic world in krABMaga: `krabmaga CASE.json WORLDS SEED` prints what `bygones simulate --json` does.
//!
//! It is written to be quick within the framework: agents are small handles, the dense grids are used unbuffered,
//! scans fill one buffer without branching, and the archetypes are hard-wired counters.

mod rat;
mod world;

use std::error::Error;

use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use serde_json::json;
use world::{Case, World};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [case, worlds, seed] = args.as_slice() else { return Err("usage: krabmaga CASE.json WORLDS SEED".into()) };
    let case: Case = serde_json::from_str(&std::fs::read_to_string(case)?)?;
    let mut world = World::new(&case, seed.parse()?);
    let mut runs = Vec::new();
    for _ in 0..worlds.parse()? {
        let mut schedule = Schedule::new();
        world.reset();
        world.init(&mut schedule);
        while schedule.step < case.world.days && !schedule.events.is_empty() {
            schedule.step(&mut world);
        }
        runs.push(world.counts());
    }
    println!("{}", json!({ "runs": runs }));
    Ok(())
}
