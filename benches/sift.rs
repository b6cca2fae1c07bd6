//! Times `bygones sift`, reading included, on simulated logs: the avenger on a million events, and a ring of five
//! roles and every built-in archetype on a society's log and on one ten times as long. Needs `bash`, whose `times` gives CPU time.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

const BYGONES: &str = env!("CARGO_BIN_EXE_bygones");
const REPEATS: usize = 3;

fn output(command: &mut Command) -> String {
    let output = command.output().expect("the command starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("the output is text")
}

/// Simulates `world` with profiles from a short search, keeps at most a million events, and says how many.
fn record(folder: &Path, name: &str, world: &Value) -> usize {
    let bygones = |arguments: String| output(Command::new(BYGONES).current_dir(folder).args(arguments.split(' ')));
    let (tuned, archetype) = if world["rules"] == "classic" { ("revenge", "avenger") } else { ("village", "feud") };
    let setting =
        json!({ "world": world, "cast": { "size": 1 }, "goals": [{ "archetype": archetype, "at_least": 1 }] });
    fs::write(folder.join("setting.json"), setting.to_string()).unwrap();
    bygones(format!("evolve {tuned} --budget 300 --seed 1 --out tuned --force"));
    bygones(format!("generate setting.json --from tuned/profiles.json --seed 1 --out {name}"));
    let text = fs::read_to_string(folder.join(name).join("events.jsonl")).unwrap();
    let lines: Vec<&str> = text.lines().take(1_000_000).collect();
    fs::write(folder.join(format!("{name}.jsonl")), lines.join("\n")).unwrap();
    lines.len()
}

/// The least CPU time, in seconds, that sifting takes on one thread.
fn seconds(folder: &Path, log: &str, archetypes: &[&str]) -> f64 {
    let once = |_| {
        let mut command = Command::new("bash");
        command.current_dir(folder).args(["-c", "\"$@\" >/dev/null && times", "bash", BYGONES, "sift"]);
        let times = output(command.arg(format!("{log}.jsonl")).args(archetypes).args(["--json", "--threads", "1"]));
        // The second line holds the user and system time of the shell's children, as in `0m0.412s`.
        let parse = |time: &str| {
            let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
            60.0 * minutes.parse::<f64>().unwrap() + seconds.replace(',', ".").parse::<f64>().unwrap()
        };
        times.split_whitespace().skip(2).map(parse).sum::<f64>()
    };
    (0..REPEATS).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();

    let rats =
        json!({ "rules": "classic", "width": 30, "height": 30, "founders": 135, "food_per_day": 90, "days": 2000 });
    let events = record(folder, "rats", &rats);
    let usual = seconds(folder, "rats", &["avenger"]);
    println!("avenger on {events} events: {usual:.3} s");
    // A space after the first colon stops the short cut `chronicle/log/own.rs`, and one before it `flat.rs` too.
    for (reader, start) in [("as another program's log", "{\"id\": "), ("by serde_json alone", "{\"id\" :")] {
        let spaced = fs::read_to_string(folder.join("rats.jsonl")).unwrap().replace("{\"id\":", start);
        fs::write(folder.join("spaced.jsonl"), spaced).unwrap();
        println!("read {reader}: {:.2} times as long", seconds(folder, "spaced", &["avenger"]) / usual);
    }

    let society =
        |years: u32| json!({ "rules": "society", "width": 40, "height": 40, "founders": 208, "years": years });
    let (short, long) = (record(folder, "short", &society(150)), record(folder, "long", &society(1500)));
    let list: Value =
        serde_json::from_str(&output(Command::new(BYGONES).current_dir(folder).args(["list", "--json"]))).unwrap();
    let names: Vec<&str> =
        list["archetypes"].as_array().unwrap().iter().filter_map(|item| item["name"].as_str()).collect();
    println!("{:24} {short:>9} {long:>9}  events; the ratio of cost per event is 1 if linear", "");
    let link = |pair: &[&str]| json!({ "event": format!("{} quarrel|wound|share|lend|steal {}", pair[0], pair[1]) });
    let ring = json!({ "all": Vec::from_iter(["self", "a", "b", "c", "d", "self"].windows(2).map(link)) });
    fs::write(folder.join("ring.json"), ring.to_string()).unwrap();
    let further = [("all at once", &names[..]), ("a ring of five roles", &["ring.json"])];
    for (title, archetypes) in names.chunks(1).map(|one| (one[0], one)).chain(further) {
        let (few, many) = (seconds(folder, "short", archetypes), seconds(folder, "long", archetypes));
        println!("{title:24} {few:>7.3} s {many:>7.3} s  {:.2}", (many / long as f64) / (few / short as f64));
    }
}
