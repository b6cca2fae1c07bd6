//! `generate` and `tell`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Scratch;
use crate::town::{events, featured, generate, list, text, town};

#[test]
fn the_cast_is_an_ensemble_around_what_was_asked_for() {
    let scratch = town();
    let cast = generate(&scratch, 6, "--strict");
    let avenger = featured(&cast).find(|one| list(&one["archetypes"]).contains(&"blood-avenger".into())).unwrap();
    assert!(
        list(&avenger["backstory"]).iter().any(|sentence| text(&sentence["id"]).contains(".blood-avenger.")),
        "{avenger}"
    );
    let events = events(&scratch);
    for one in featured(&cast) {
        let roles = |event: &Value| ["subject", "object", "indirect"].map(|role| event[role].clone());
        let met = events.iter().map(roles).filter(|roles| roles.contains(&one["id"])).flatten();
        let siblings = featured(&cast)
            .filter(|other| list(&other["parents"]).iter().any(|parent| list(&one["parents"]).contains(parent)));
        let touched = met
            .chain(siblings.map(|other| other["id"].clone()))
            .filter(|id| *id != one["id"] && list(&cast["featured"]).contains(id));
        assert!(touched.map(|id| id.to_string()).collect::<BTreeSet<_>>().len() >= 2, "{}", one["name"]);
    }
}

#[test]
fn one_seed_gives_the_same_bytes_at_any_thread_count() {
    let scratch = town();
    let files = [1, 2, 7].map(|threads| {
        scratch.run(&format!("generate town.json --budget 30 --seed 3 --cast 8 --threads {threads} --out run --force"));
        ["profiles.json", "history.csv", "events.jsonl", "cast.json", "quests.json", "index.html"]
            .map(|name| scratch.read(&format!("run/{name}")))
    });
    assert!(files[0] == files[1] && files[0] == files[2]);
    scratch.run("tell run");
    assert!(scratch.read("run/cast.json") == files[0][3] && scratch.read("run/index.html") == files[0][5]);
}

#[test]
fn a_miss_is_explained_and_fails_under_strict() {
    let scratch = town();
    scratch.write("town.json", r#"{ "world": { "rules": "society", "years": 2 }, "goals": [{ "archetype": "blood-avenger", "at_least": 9 }] }"#);
    let shown = scratch.run("generate town.json --from profiles.json --seed 1");
    assert!(shown.contains("MISSED") && shown.contains("blood-avenger: "), "{shown}");
    scratch.exits(3, "generate town.json --from profiles.json --seed 1 --strict");
    assert!(scratch.path("runs/town/cast.json").exists() && scratch.path("runs/town-2/cast.json").exists());
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let scratch = town();
    scratch.write(
        "people.json",
        r#"{ "world": { "rules": "society" }, "goals": [{ "archetype": "avenger", "count": 1 }] }"#,
    );
    assert!(scratch.refuses("generate people.json").contains("`blood-avenger`"));
    scratch.write("slip.json", "{\n\"goals\": [{ \"archetype\": \"avanger\", \"at_least\": 1 }] }");
    let message = scratch.refuses("generate slip.json --out run");
    assert!(message.contains("slip.json:2") && message.contains("did you mean `avenger`?"), "{message}");
    scratch.write("calm.json", r#"{ "world": { "rules": "society", "rule_out": "killing" }, "goals": [{ "archetype": "killer", "at_least": 1 }] }"#);
    assert!(scratch.refuses("generate calm.json --out run").contains("kill"));
    assert!(!scratch.path("run").exists());
    scratch.write("run/notes.txt", "mine");
    assert!(scratch.refuses("generate town.json --out run").contains("--force"));
    assert!(scratch.refuses("tell run").contains("not a finished run"));
}

#[test]
fn a_run_from_a_newer_release_or_with_another_log_is_refused() {
    let scratch = town();
    generate(&scratch, 1, "--cast 2");
    let log = scratch.read("run/events.jsonl");
    scratch.write("run/events.jsonl", log.lines().take(500).collect::<Vec<_>>().join("\n"));
    assert!(scratch.refuses("tell run").contains("not the history"));
    scratch.write("run/telling.json", r#"{ "version": 2 }"#);
    assert!(scratch.refuses("tell run").contains("newer bygones"));
}

#[test]
fn another_simulators_log_can_be_told() {
    let scratch = Scratch::new();
    let example = |name: &str| format!("'{}/examples/other-simulator/{name}'", env!("CARGO_MANIFEST_DIR"));
    let (log, theme, vocabulary) = (example("town.jsonl"), example("theme.json"), example("vocabulary.json"));
    scratch.run(&format!("tell {log} --theme {theme} --vocabulary {vocabulary} --seed 1 --out run"));
    let stories = scratch.read("run/backstories.md");
    assert!(stories.contains("Ada Finch") && stories.contains("married"), "{stories}");
}

#[test]
fn tuning_stops_once_the_goals_are_often_met_and_not_before() {
    let scratch = Scratch::new();
    for (killers, is_easy) in [(3, true), (60, false)] {
        let goals = serde_json::json!([{ "archetype": "killer", "count": killers, "tolerance": 0.5 }]);
        let town =
            serde_json::json!({ "world": { "rules": "society", "years": 20 }, "cast": { "size": 1 }, "goals": goals });
        scratch.write("town.json", town.to_string());
        let made = scratch.json("generate town.json --budget 190 --seed 1 --out run --force");
        let stopped = &scratch.read_json("run/profiles.json")["stopped"];
        assert_eq!((stopped == "target", made["simulations"].as_u64() < Some(80)), (is_easy, is_easy), "{made}");
        assert_eq!(made["met"], is_easy);
    }
}
