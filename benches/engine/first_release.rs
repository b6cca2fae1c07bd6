//! Whole commands beside the first release's, in turns.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::case::{CLASSIC_PROFILES, Case, SOCIETY_PROFILES};
use crate::{classic_world, society_world, spread};

const COMMIT: &str = "9d2540e3b63238dd18efde272e43daa40034dd5c";

/// `BASELINE`, or else the first release, built from the repository's history.
static BINARY: LazyLock<OsString> = LazyLock::new(|| {
    std::env::var_os("BASELINE").unwrap_or_else(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("first-release");
        let run = |command: &mut Command| assert!(command.status().unwrap().success(), "{command:?} failed");
        if !folder.exists() {
            run(Command::new("git")
                .args(["clone", "--quiet", "--no-checkout", env!("CARGO_MANIFEST_DIR")])
                .arg(&folder));
        }
        run(Command::new("git").args(["checkout", "--quiet", COMMIT]).current_dir(&folder));
        run(Command::new("cargo")
            .args(["build", "--release", "--locked", "--target-dir", "target"])
            .current_dir(&folder));
        folder.join(format!("target/release/bygones{}", std::env::consts::EXE_SUFFIX)).into()
    })
});

/// `case` as the first release runs it.
pub fn of(mut case: Case) -> Case {
    case.binary = Some(BINARY.clone());
    case
}

pub fn village() {
    const SEEDS: u64 = 20;
    let case = || Case::new("generate village".to_owned(), vec![]);
    let pair = |seed| [of(case()), case()].map(|case| case.run_in(tempfile::tempdir().unwrap().path(), seed));
    let pairs: Vec<_> = (1..=SEEDS).map(pair).collect();
    println!(
        "met on {} of {SEEDS} seeds; median (range)",
        pairs.iter().filter(|[_, now]| now.result["met"] == true).count()
    );
    println!("  worlds spent on tuning   {}", spread(&pairs, |[_, now]| now.result["simulations"].as_f64().unwrap()));
    println!("  CPU seconds at first     {}", spread(&pairs, |[first, _]| first.cpu));
    println!("  CPU seconds now          {}", spread(&pairs, |[_, now]| now.cpu));
    println!("  times as fast            {}", spread(&pairs, |[first, now]| first.cpu / now.cpu));
}

/// A cast of 10,000: by the first release, by plots, and by the first release's own theme of beats.
pub fn crowd() {
    let (folder, formats) = (tempfile::tempdir().unwrap(), "--format csv,dot,ink,json");
    let case = |more: &str| generate(society_world(220, 75), 10_000, &format!("{formats} {more}"));
    measure("first release", &of(case("--out first --threads 1")), folder.path(), "first");
    measure("plots", &case("--out plots"), folder.path(), "plots");
    measure("the first release's beats", &case("--out beats --theme first/theme.json"), folder.path(), "beats");
}

/// Forty people from about 1.3 million events.
pub fn long() {
    for (name, world) in [("people", society_world(46, 5000)), ("rats", classic_world(10, 16_000))] {
        let (folder, case) =
            (tempfile::tempdir().unwrap(), |out: &str| generate(world.clone(), 40, &format!("--out {out}")));
        measure(&format!("{name}, first release"), &of(case("first")), folder.path(), "first");
        measure(name, &case("now"), folder.path(), "now");
    }
}

fn generate(world: Value, cast: usize, flags: &str) -> Case {
    let (profiles, goal) =
        if world["rules"] == "classic" { (CLASSIC_PROFILES, "avenger") } else { (SOCIETY_PROFILES, "feud") };
    let setting = json!({ "world": world, "cast": { "size": cast, "among": "living" }, "goals": [{ "archetype": goal, "at_least": 1 }] });
    let files = vec![("setting.json", setting), ("profiles.json", serde_json::from_str(profiles).unwrap())];
    Case::new(format!("generate setting.json --from profiles.json {flags}"), files)
}

fn measure(name: &str, case: &Case, folder: &Path, out: &str) {
    let (cost, run) = (case.run_in(folder, 1), folder.join(out));
    let events = fs::read_to_string(run.join("events.jsonl")).unwrap().lines().count();
    let (memory, page) =
        (cost.peak_kb.unwrap_or(0) / 1000, run.join("index.html").metadata().unwrap().len() as f64 / 1e6);
    println!(
        "{name:26} {events:8} events {:5.1} s of CPU in {:5.1} s {memory:5} MB at most; index.html {page:5.1} MB",
        cost.cpu, cost.wall
    );
}
