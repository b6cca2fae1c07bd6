//! What a release stored must open in every later one. The files in `tests/fixtures` are never written again:
//! a new format gets new ones beside them. `director.rs` and `play.rs` open the saves.

use std::path::Path;

use serde_json::Value;

use crate::support::Scratch;
use crate::town::{featured, generate, list, sentences, text, texts, town};

fn with_fixture(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name), "stored");
    scratch
}

fn mark_newer(scratch: &Scratch, name: &str) {
    let mut file = scratch.read_json(name);
    file["version"] = 2.into();
    scratch.write(name, file.to_string());
}

#[test]
fn a_run_of_format_1_opens_in_every_command() {
    let scratch = with_fixture("run-1");
    scratch.run("check stored");
    assert!(!list(&scratch.json("sift stored benefactor")["archetypes"]["benefactor"]).is_empty());
    assert_eq!(list(&scratch.json("direct offer stored --seed 1")["quests"]).len(), 5);
    assert_eq!(list(&scratch.json("quest format stored")).len(), list(&scratch.read_json("stored/quests.json")).len());
    assert_eq!(list(&scratch.json("simulate stored/setting.json --from stored --runs 2")["runs"]).len(), 2);
    assert!(scratch.run("play stored --seed 1").contains("Much Grudging"));
}

#[test]
fn a_run_of_format_1_is_told_again_with_its_people_words_and_edits() {
    let scratch = with_fixture("run-1");
    let (before, edits) = (scratch.read_json("stored/cast.json"), scratch.read("stored/edits.json"));
    assert_eq!(scratch.json("tell stored")["unapplied_edits"], Value::Array(Vec::new()));
    let after = scratch.read_json("stored/cast.json");
    let names =
        |cast: &Value| -> Vec<Value> { list(&cast["characters"]).iter().map(|one| one["name"].clone()).collect() };
    assert_eq!((names(&after), texts(&after)), (names(&before), texts(&before)));
    assert!(featured(&after).any(|one| one["name"] == "Zoë Marsh" && one["pronouns"] == "they/them"));
    assert!(scratch.read("stored/backstories.md").contains("Nobody asked twice."));
    assert_eq!(scratch.read("stored/edits.json"), edits);
}

#[test]
fn a_run_of_format_1_moves_to_plots_and_keeps_the_writers_sentences() {
    let scratch = with_fixture("run-1");
    let before = scratch.read_json("stored/cast.json");
    scratch.run("tell stored --theme village");
    let after = scratch.read_json("stored/cast.json");
    assert!(featured(&after).all(|one| one["alive"] == false || one["look"].is_object()));
    let worked_on: Vec<_> =
        featured(&before).flat_map(sentences).filter(|one| one["edited"] == true || one["locked"] == true).collect();
    assert!(!worked_on.is_empty());
    for sentence in worked_on {
        assert!(texts(&after).contains_key(text(&sentence["id"])), "{sentence}");
    }
    assert!(scratch.read("stored/backstories.md").contains("Nobody asked twice."));
}

#[test]
fn a_theme_of_format_1_that_stands_alone_still_tells_new_histories() {
    let scratch = town();
    scratch.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-1/theme.json"), "old.json");
    assert_eq!(featured(&generate(&scratch, 1, "--cast 5 --theme old.json")).count(), 5);
}

#[test]
fn an_experiment_of_format_1_is_reported_again_without_running_a_cell() {
    let scratch = with_fixture("experiment-1");
    let results = scratch.read("stored/out/results.csv");
    std::fs::remove_file(scratch.path("stored/out/results.csv")).unwrap();
    scratch.run("experiment stored/plan.json --out stored/out --merge");
    assert_eq!(scratch.read("stored/out/results.csv"), results);

    let cell = scratch.files("stored/out/cells").into_keys().next().unwrap();
    mark_newer(&scratch, &format!("stored/out/cells/{cell}"));
    assert!(scratch.refuses("experiment stored/plan.json --out stored/out").contains("update bygones"));
}

#[test]
fn a_search_of_format_1_resumes() {
    let scratch = with_fixture("search-1");
    let stopped = scratch.read_json("stored/profiles.json");
    assert_eq!(stopped["stopped"], "interrupted");
    let finished = scratch.json("evolve --resume stored");
    assert_eq!((&finished["stopped"], &finished["seed"]), (&"evaluations".into(), &stopped["seed"]));

    let newer = with_fixture("search-1");
    mark_newer(&newer, "stored/checkpoint.json");
    assert!(newer.refuses("evolve --resume stored").contains("update bygones"));
}

#[test]
fn a_run_with_a_theme_of_format_2_opens_with_its_people_and_edits() {
    let scratch = with_fixture("run-2");
    let before = scratch.read_json("stored/cast.json");
    assert_eq!(scratch.json("tell stored")["unapplied_edits"], Value::Array(Vec::new()));
    let after = scratch.read_json("stored/cast.json");
    let names =
        |cast: &Value| -> Vec<Value> { list(&cast["characters"]).iter().map(|one| one["name"].clone()).collect() };
    assert_eq!((names(&after), texts(&after)), (names(&before), texts(&before)));
    assert!(featured(&after).flat_map(sentences).any(|one| one["locked"] == true));
    assert!(scratch.read("stored/backstories.md").contains("Nobody asked twice."));
}

#[test]
fn a_stored_world_opens_and_goes_on() {
    for (name, day, characters) in [("world-rats-1.json", 30, 15), ("world-people-1.json", 40, 19)] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
        let stored = std::fs::read_to_string(path).unwrap();
        let mut world = bygones::World::from_json(&stored).unwrap();
        assert_eq!((world.day(), world.tally().characters), (day, characters));
        world.step(u32::MAX).unwrap();
        assert!(world.is_over(), "{name}");
        let events = |json: &str| serde_json::from_str::<Value>(json).unwrap()["events"].as_str().unwrap().to_owned();
        let (before, after) = (events(&stored), events(&world.to_json().unwrap()));
        assert!(after.starts_with(&before) && after.len() > before.len(), "{name}: the history is kept, and grows");
    }
}

#[test]
fn runs_that_were_stored_without_a_world_are_advanced_with_their_people_and_edits() {
    for name in ["run-1", "run-2"] {
        let scratch = with_fixture(name);
        let (before, log) = (scratch.read_json("stored/cast.json"), scratch.read("stored/events.jsonl"));
        let friend = &list(&before["characters"]).iter().rfind(|one| one["alive"] == true).unwrap()["id"];
        scratch.write("deeds.jsonl", format!(r#"{{ "action": "rescue", "subject": "player", "object": {friend} }}"#));
        scratch.run("advance stored --deeds deeds.jsonl --years 10");
        let (after, longer) = (scratch.read_json("stored/cast.json"), scratch.read("stored/events.jsonl"));
        assert!(longer.starts_with(&log) && longer.lines().count() > log.lines().count() + 20, "{name}");
        let mut people = list(&before["characters"]).iter().zip(list(&after["characters"]));
        assert!(people.all(|(old, new)| old["name"] == new["name"]) && after["featured"] == before["featured"]);
        assert!(scratch.read("stored/backstories.md").contains("Nobody asked twice."));
    }
}

#[test]
fn an_advanced_run_with_a_rulebook_and_facts_goes_on_and_can_be_undone() {
    let scratch = with_fixture("run-3");
    let (before, log) = (scratch.read_json("stored/cast.json"), scratch.read("stored/events.jsonl"));
    scratch.run("advance stored --years 5 --out later");
    assert!(scratch.read("later/events.jsonl").strip_prefix(&log).is_some_and(|more| !more.is_empty()));
    scratch.run("tell stored");
    assert_eq!(texts(&scratch.read_json("stored/cast.json")), texts(&before));
    scratch.run("advance stored --undo");
    assert_eq!(scratch.read_json("stored/cast.json")["today"]["day"], 48);
}

#[test]
fn a_save_with_a_world_opens_with_what_people_remember() {
    let run = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-3");
    let mut game = bygones::Campaign::open(&bygones::Project::folder(run), ".", Default::default(), 1).unwrap();
    game.load(bygones::director::Save::from_json(include_str!("../fixtures/campaign-save-1.json")).unwrap()).unwrap();
    assert_eq!(game.director().completed()[0].quest, "c2.call.146");
    assert_eq!(
        ["Zoë Marsh", "Tom Ashby"].map(|who| game.ask(who, "player").unwrap().attitude),
        ["gratitude", "hatred"]
    );
    assert_eq!(game.advance(bygones::Time::Days(1)).unwrap().today.unwrap().day, 55);
}
