//! What an agent-day costs, and how that cost scales: `cargo bench --bench engine [-- SECTION...]`.
//!
//! It runs the binary as a user would, so start-up and scoring are included; set `BYGONES` to measure another build.
//! Cases take turns, which keeps ratios fair on a busy machine.

mod case;
mod first_release;

use std::fs;

use case::{Case, Cost, quickest};
use serde_json::{Value, json};

/// The runs of which a median is taken.
const SAMPLES: usize = 9;

fn main() {
    let sections: [(&str, fn()); 9] = [
        ("classic", classic),
        ("society", society),
        ("rulebooks", rulebooks),
        ("million", million),
        ("threads", threads),
        ("casts", casts),
        ("village", first_release::village),
        ("crowd", first_release::crowd),
        ("long", first_release::long),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, section) in sections {
        if wanted.is_empty() || wanted.iter().any(|arg| arg == name) {
            println!("\n== {name}");
            section();
        }
    }
}

fn classic() {
    let case = |side, days, runs| Case::simulate(classic_world(side, days), runs);
    scale(&[case(20, 1000, 40), case(63, 1000, 4), case(200, 1000, 1), case(20, 10_000, 4), case(10, 1000, 300)]);
}

fn society() {
    let case = |side, years, runs| Case::simulate(society_world(side, years), runs);
    scale(&[case(20, 75, 100), case(63, 75, 10), case(200, 75, 1), case(20, 750, 10)]);
}

/// The society alone, with made-up rulebooks, and with each genre's.
fn rulebooks() {
    let case = |name: &str, rulebooks: Value| {
        let mut world = society_world(20, 75);
        world["rulebooks"] = rulebooks;
        Case::simulate(world, 400).named(name)
    };
    scale(&[
        case("no rulebook", json!([])),
        case("30 actions", json!([made_up_rulebook(30)])),
        case("300 actions", json!([made_up_rulebook(300)])),
        case("noir", json!(["noir"])),
        case("academy", json!(["academy"])),
    ]);
}

/// Each action is about as frequent as one of a genre's, however many there are, so more of them mean more events.
fn made_up_rulebook(actions: usize) -> Value {
    let action = |number: usize| {
        let earlier = format!("other deed-{} self", number.saturating_sub(1));
        let event = format!("self deed-{number} other");
        let mut action = match number % 6 {
            0 => {
                json!({ "roles": { "other": {} }, "odds": 0.004, "effects": "self wrong other gravity=3", "secret": 0.5 })
            }
            1 => {
                json!({ "after": earlier, "odds": 0.6, "delay": [0, 2], "discovers": true, "effects": "other resent self" })
            }
            2 => {
                json!({ "roles": { "self": { "in": "guild" }, "other": { "is": "rival of self" } }, "odds": 0.012, "effects": "other become watched" })
            }
            3 => json!({ "instead_of": earlier, "odds": 0.4, "effects": "self gain 1" }),
            4 => {
                json!({ "roles": { "other": { "is": "friend|kin of self" } }, "odds": 0.004, "effects": "other thank self" })
            }
            _ => json!({ "after": "other quarrel self", "odds": 0.05, "effects": "self forgive other" }),
        };
        (action["event"], action["traits"], action["words"]) =
            (json!(event), json!({ "pride": 0.5 }), json!({ "did": "met {other}" }));
        (format!("deed-{number}"), action)
    };
    json!({
        "groups": { "guild": { "count": 2, "size": 10, "ranks": { "junior": "any", "head": 1 }, "rivals": "guild" } },
        "states": { "watched": { "years": 2 } },
        "actions": (0..actions).map(action).collect::<serde_json::Map<_, _>>(),
    })
}

/// Prints each case's cost, and its ratio to the first's.
fn scale(cases: &[Case]) {
    let costs = quickest(cases);
    let per_agent_day = |cost: &Cost| cost.cpu * 1e9 / cost.total("agent_days");
    for (case, cost) in cases.iter().zip(&costs) {
        let (each, lives) = (per_agent_day(cost), cost.total("characters") / cost.runs().len() as f64);
        let ratio = each / per_agent_day(&costs[0]);
        println!("{:30} {lives:9.0} lives {each:8.1} ns an agent-day {ratio:6.2}x", case.name);
    }
}

fn million() {
    for case in [Case::simulate(classic_world(200, 2500), 1), Case::simulate(society_world(780, 300), 1)] {
        let cost = case.run();
        let memory = cost.peak_kb.map_or("?".to_owned(), |kb| (kb / 1000).to_string());
        println!("{:30} {:9} lives {:6.1} s {memory:>5} MB at most", case.name, cost.total("characters"), cost.cpu);
    }
}

fn threads() {
    let plan =
        json!({ "repeats": 10, "base": { "setting": "revenge", "budget": 100 }, "vary": { "profiles": [1, 2] } });
    for (command, files) in [("evolve territorial-war", vec![]), ("experiment plan.json", vec![("plan.json", plan)])] {
        let cases = [1, 2].map(|threads| Case::new(format!("{command} --out out --threads {threads}"), files.clone()));
        let pairs = [(); SAMPLES].map(|()| cases.each_ref().map(Case::run));
        println!("{command}: median (range) of {SAMPLES} pairs of runs");
        println!("  seconds on one thread   {}", spread(&pairs, |[one, _]| one.wall));
        println!("  two threads against one {}", spread(&pairs, |[one, two]| one.wall / two.wall));
        // Where this is 2, any shortfall above comes from cores that slow each other down.
        println!("  cores kept busy by two  {}", spread(&pairs, |[_, two]| two.cpu / two.wall));
    }
}

/// Demanding casts, beside the first release's `generate village`: those in `engine/casts`, and any in the folder `CASTS`.
fn casts() {
    const SEEDS: u64 = 20;
    let folders = [concat!(env!("CARGO_MANIFEST_DIR"), "/benches/engine/casts").into()]
        .into_iter()
        .chain(std::env::var_os("CASTS"));
    let village = first_release::of(Case::new("generate village".to_owned(), vec![]));
    for path in folders.flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path()) {
        let setting: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let mut runs = Vec::new();
        for seed in 1..=SEEDS {
            let (folder, files) = (tempfile::tempdir().unwrap(), vec![("setting.json", setting.clone())]);
            let cost = Case::new("generate setting.json --out run".to_owned(), files).run_in(folder.path(), seed);
            runs.push((cost.cpu / village.run().cpu, cost.result));
        }
        let met = runs.iter().filter(|(_, result)| result["met"] == true).count();
        println!("{}: met on {met} of {SEEDS} seeds", path.file_stem().unwrap().display());
        println!("  worlds spent on tuning        {}", spread(&runs, |run| run.1["simulations"].as_f64().unwrap()));
        println!("  worlds' worth spent in time   {}", spread(&runs, |run| run.1["worlds_tried"].as_f64().unwrap()));
        println!("  CPU against generate village  {}", spread(&runs, |run| run.0));
    }
}

fn spread<T>(samples: &[T], figure: impl Fn(&T) -> f64) -> String {
    let mut figures: Vec<_> = samples.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    format!("{:.2} ({:.2} to {:.2})", figures[figures.len() / 2], figures[0], figures[figures.len() - 1])
}

/// The default world's founders and food for each cell, on a map of any size.
fn classic_world(side: u32, days: u32) -> Value {
    let (founders, food) = (side * side * 15 / 100, side * side / 10);
    json!({ "rules": "classic", "width": side, "height": side, "founders": founders, "food_per_day": food, "days": days })
}

fn society_world(side: u32, years: u32) -> Value {
    json!({ "rules": "society", "width": side, "height": side, "founders": side * side * 13 / 100, "days": years * 4 })
}
