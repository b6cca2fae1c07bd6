//! `bygones advance`, and the game master's page.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::town::{character, events, featured, generate, list, retell, text, texts, town};

/// A run, its cast, and two of the featured who give quests.
fn begun() -> (Scratch, Value, [String; 2]) {
    let scratch = town();
    let cast = generate(&scratch, 1, "--cast 12");
    let quests = scratch.read_json("run/quests.json");
    let gives = |one: &&Value| list(&quests).iter().any(|quest| quest["giver"] == one["id"]);
    let ids: Vec<_> = featured(&cast).filter(gives).take(2).map(|one| text(&one["id"]).to_owned()).collect();
    (scratch, cast, ids.try_into().unwrap())
}

fn write_killing(scratch: &Scratch, victim: &str) {
    scratch.write("deeds.jsonl", json!({ "action": "kill", "subject": "player", "object": victim }).to_string());
}

fn without(name: &str, mut files: BTreeMap<String, Vec<u8>>) -> BTreeMap<String, Vec<u8>> {
    files.remove(name);
    files
}

#[track_caller]
fn assert_same(first: BTreeMap<String, Vec<u8>>, second: BTreeMap<String, Vec<u8>>) {
    let different = first.keys().chain(second.keys()).filter(|name| first.get(*name) != second.get(*name));
    assert_eq!(Vec::from_iter(different), [""; 0]);
}

#[test]
fn every_command_of_the_game_masters_page_runs() {
    let scratch = Scratch::new();
    scratch.follow(include_str!("../../docs/living-world.md"));
    assert!(scratch.read("runs/town/news-for-players.md").contains("killed Maud Harrow"));
    assert!(scratch.read("runs/what-if/events.jsonl").len() > scratch.read("runs/town/events.jsonl").len());
}

#[test]
fn advancing_in_pieces_gives_the_same_bytes_as_in_one() {
    let (scratch, _, [victim, _]) = begun();
    write_killing(&scratch, &victim);
    let before = scratch.files("run");
    scratch.run("advance run --deeds deeds.jsonl --years 6 --out whole");
    assert_same(scratch.files("run"), before);
    for step in ["--deeds deeds.jsonl", "--years 0.25", "--days 11", "--years 3"] {
        scratch.run(&format!("advance run {step}"));
    }
    assert_same(without("undo.json", scratch.files("run")), without("undo.json", scratch.files("whole")));
}

#[test]
fn a_killing_changes_only_the_stories_that_it_touches() {
    let (scratch, before, [victim, _]) = begun();
    let (log, name) = (scratch.read("run/events.jsonl"), text(&character(&before, &victim)["name"]));
    write_killing(&scratch, name);
    let news = scratch.json("advance run --deeds deeds.jsonl")["news"].clone();
    let after = scratch.read_json("run/cast.json");
    assert!(scratch.read("run/events.jsonl").starts_with(&log) && character(&after, &victim)["alive"] == false);
    assert!(list(&scratch.read_json("run/quests.json")).iter().all(|quest| quest["giver"] != victim));
    assert_eq!(after["featured"], before["featured"]);
    let touched: Vec<_> = list(&news).iter().flat_map(|item| list(&item["characters"])).collect();
    let mut untouched = 0;
    for (old, new) in list(&before["characters"]).iter().zip(list(&after["characters"])) {
        assert_eq!((&old["id"], &old["name"]), (&new["id"], &new["name"]));
        if old["featured"] == true
            && !touched.contains(&&old["id"])
            && !old.to_string().contains(&format!("\"{victim}\""))
        {
            assert_eq!(old["backstory"], new["backstory"]);
            untouched += 1;
        }
    }
    assert!(untouched >= 4);
}

#[test]
fn an_edit_that_has_become_untrue_is_kept_and_reported() {
    let (scratch, cast, [victim, _]) = begun();
    let ending = text(&list(&character(&cast, &victim)["backstory"]).last().unwrap()["id"]);
    retell(&scratch, json!({ "sentences": { ending: { "text": "There is tea at four every day." } } }), "");
    write_killing(&scratch, &victim);
    let warnings = String::from_utf8(scratch.exits(0, "advance run --deeds deeds.jsonl").stderr).unwrap();
    assert!(warnings.contains(ending) && warnings.contains("may no longer be true"), "{warnings}");
    assert_eq!(texts(&scratch.read_json("run/cast.json"))[ending], "There is tea at four every day.");
}

#[test]
fn the_players_news_leaves_out_a_secret_deed() {
    let (scratch, cast, [victim, thief]) = begun();
    scratch.write(
        "deeds.jsonl",
        json!({ "action": "kill", "subject": thief, "object": victim, "secret": true }).to_string(),
    );
    scratch.run("advance run --deeds deeds.jsonl");
    let told = format!("killed {}", text(&character(&cast, &victim)["name"]));
    assert!(scratch.read("run/news.md").contains(&told) && !scratch.read("run/news-for-players.md").contains(&told));
}

#[test]
fn a_name_is_found_however_its_accent_is_encoded() {
    let (scratch, _, [victim, _]) = begun();
    retell(&scratch, json!({ "characters": { &victim: { "name": "Zoë Marsh" } } }), "");
    write_killing(&scratch, "zoe\u{308} marsh");
    scratch.run("advance run --deeds deeds.jsonl");
    assert_eq!(character(&scratch.read_json("run/cast.json"), &victim)["alive"], false);
}

#[test]
fn the_last_advance_is_undone_once() {
    let (scratch, _, [victim, _]) = begun();
    write_killing(&scratch, &victim);
    for earlier in ["tell run", "advance run --years 1"] {
        scratch.run(earlier);
        let before = without("undo.json", scratch.files("run"));
        scratch.run("advance run --deeds deeds.jsonl --years 2");
        scratch.run("advance run --undo");
        assert_same(scratch.files("run"), before);
        assert!(scratch.refuses("advance run --undo").contains("no advance to undo"));
    }
}

#[test]
fn impossible_deeds_are_refused_by_line_and_none_is_done() {
    let (scratch, _, [first, second]) = begun();
    let deed = |action, object: &str| json!({ "action": action, "subject": "player", "object": object }).to_string();
    let lines = [deed("kill", &first), deed("wound", &first), deed("rescue", "Nobody Atall"), deed("resque", &second)];
    scratch.write("deeds.jsonl", lines.join("\n"));
    let before = scratch.files("run");
    let message = scratch.refuses("advance run --deeds deeds.jsonl --years 1");
    for words in ["deeds.jsonl:2", "is dead", "deeds.jsonl:3", "Nobody Atall", "deeds.jsonl:4", "`rescue`"] {
        assert!(message.contains(words) && !message.contains("deeds.jsonl:1"), "{words}: {message}");
    }
    assert_same(scratch.files("run"), before);

    scratch.run("generate haven --seed 1 --budget 40 --out haven");
    write_killing(&scratch, text(&scratch.read_json("haven/quests.json")[0]["giver"]));
    assert!(scratch.refuses("advance haven --deeds deeds.jsonl").contains("rules out `kill`"));
}

#[test]
fn an_event_appended_by_hand_gets_a_pointer_to_advance() {
    let (scratch, cast, [first, second]) = begun();
    let id = events(&scratch).len();
    let event =
        json!({ "id": id, "day": cast["today"]["day"], "action": "rescue", "subject": first, "object": second });
    scratch.write("run/events.jsonl", format!("{}{event}\n", scratch.read("run/events.jsonl")));
    assert!(scratch.refuses("tell run").contains("bygones advance"));
}

#[test]
fn rats_live_on_by_the_day() {
    let scratch = Scratch::new();
    scratch.run("generate revenge --seed 1 --budget 40 --out run");
    let before = events(&scratch).len();
    assert!(scratch.refuses("advance run --years 1").contains("days"));
    scratch.run("advance run --days 20");
    assert!(events(&scratch).len() > before);
}
