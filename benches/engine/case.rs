//! Runs the binary as a user would, and measures what that costs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// The runs of which the quickest counts.
const ROUNDS: usize = 5;
pub const CLASSIC_PROFILES: &str = include_str!("classic.json");
pub const SOCIETY_PROFILES: &str = include_str!("society.json");
const CLASSIC_ARCHETYPES: &[&str] = &["downtrodden", "warrior", "helpless", "bad-warrior", "avenger"];
const SOCIETY_ARCHETYPES: &[&str] = &["feud", "blood-avenger", "peacemaker", "benefactor", "killer"];

pub struct Case {
    pub name: String,
    command: String,
    files: Vec<(&'static str, Value)>,
    /// Another build than the one that is being measured.
    pub binary: Option<OsString>,
}

pub struct Cost {
    pub wall: f64,
    /// Seconds of CPU time where the system tells; otherwise `wall`.
    pub cpu: f64,
    pub peak_kb: Option<u64>,
    pub result: Value,
}

impl Case {
    pub fn new(command: String, files: Vec<(&'static str, Value)>) -> Self {
        Self { name: command.clone(), command, files, binary: None }
    }

    pub fn simulate(world: Value, runs: u32) -> Self {
        let (profiles, archetypes) = match world["rules"].as_str() {
            Some("classic") => (CLASSIC_PROFILES, CLASSIC_ARCHETYPES),
            _ => (SOCIETY_PROFILES, SOCIETY_ARCHETYPES),
        };
        let goals: Vec<_> = archetypes.iter().map(|name| json!({ "archetype": name, "at_least": 1 })).collect();
        let files = vec![
            ("setting.json", json!({ "world": world, "goals": goals })),
            ("profiles.json", serde_json::from_str(profiles).unwrap()),
        ];
        let name = format!("{0} {1} x {1}, {2} days", world["rules"].as_str().unwrap(), world["width"], world["days"]);
        Self {
            name,
            ..Self::new(format!("simulate setting.json --from profiles.json --runs {runs} --threads 1"), files)
        }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub fn run(&self) -> Cost {
        self.run_in(tempfile::tempdir().unwrap().path(), 1)
    }

    pub fn run_in(&self, folder: &Path, seed: u64) -> Cost {
        for (name, value) in &self.files {
            fs::write(folder.join(name), value.to_string()).unwrap();
        }
        let output = folder.join("output");
        let binary =
            self.binary.clone().or(std::env::var_os("BYGONES")).unwrap_or(env!("CARGO_BIN_EXE_bygones").into());
        let mut command = Command::new(Path::new(&binary).canonicalize().unwrap());
        command
            .args(self.command.split(' '))
            .args(["--seed", &seed.to_string(), "--json", "--quiet"])
            .current_dir(folder);

        let (start, cpu_before, mut peak_kb) = (Instant::now(), children_cpu(), None);
        let mut child = command.stdout(File::create(&output).unwrap()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            peak_kb = peak_kb.max(peak_memory(child.id()));
            std::thread::sleep(Duration::from_millis(5));
        }
        let wall = start.elapsed().as_secs_f64();
        assert!(child.wait().unwrap().success(), "`{}` failed", self.command);
        let cpu = children_cpu().zip(cpu_before).map_or(wall, |(after, before)| after - before);
        Cost { wall, cpu, peak_kb, result: serde_json::from_slice(&fs::read(output).unwrap()).unwrap() }
    }
}

impl Cost {
    pub fn runs(&self) -> &[Value] {
        self.result["runs"].as_array().unwrap()
    }

    pub fn total(&self, field: &str) -> f64 {
        self.runs().iter().map(|run| run[field].as_f64().unwrap()).sum()
    }
}

pub fn quickest(cases: &[Case]) -> Vec<Cost> {
    let mut best: Vec<Cost> = cases.iter().map(Case::run).collect();
    for _ in 1..ROUNDS {
        for (case, best) in cases.iter().zip(&mut best) {
            let cost = case.run();
            (best.wall, best.cpu) = (best.wall.min(cost.wall), best.cpu.min(cost.cpu));
        }
    }
    best
}

/// On Linux, the CPU seconds of the children that have ended: fields 16 and 17, in hundredths.
fn children_cpu() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let from_third = stat.rsplit_once(')')?.1.split_whitespace();
    from_third.skip(13).take(2).map(|ticks| ticks.parse::<f64>().ok().map(|ticks| ticks / 100.0)).sum()
}

/// On Linux, the most memory that a process has held so far.
fn peak_memory(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
