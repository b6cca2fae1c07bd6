//! A small society to generate, and ways to read its cast.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Scratch;

pub fn classic_profile() -> Value {
    json!({ "bite": 0.9, "fur": 0.2, "health": 0.6, "lifespan": 0.3, "smell": 0.3, "metabolism": 0.9, "appetite": 0.7,
        "fertility": 0.3, "charm": 0.9, "maturity": 0.3, "gestation": 0.3, "kindness": 0.3 })
}

/// A folder with `town.json`, a society that asks for little, and `profiles.json` for it.
pub fn town() -> Scratch {
    let scratch = Scratch::new();
    let profile = json!({ "wrath": 0.9, "greed": 0.6, "envy": 0.7, "pride": 0.6, "loyalty": 0.8, "generosity": 0.6,
        "courage": 0.5, "honesty": 0.4, "mercy": 0.6, "passion": 0.5, "curiosity": 0.5, "diligence": 0.5 });
    scratch.write("profiles.json", json!({ "profiles": [profile] }).to_string());
    let goals = json!([{ "archetype": "blood-avenger", "at_least": 1, "among": "living" }]);
    scratch.write(
        "town.json",
        json!({ "world": { "rules": "society" }, "cast": { "among": "living" }, "goals": goals }).to_string(),
    );
    scratch
}

pub fn generate(scratch: &Scratch, seed: u64, flags: &str) -> Value {
    scratch.run(&format!("generate town.json --from profiles.json --seed {seed} --out run --force {flags}"));
    scratch.read_json("run/cast.json")
}

pub fn retell(scratch: &Scratch, edits: Value, flags: &str) -> Value {
    scratch.write("run/edits.json", edits.to_string());
    scratch.run(&format!("tell run {flags}"));
    scratch.read_json("run/cast.json")
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn character<'a>(cast: &'a Value, id: &str) -> &'a Value {
    &cast["characters"][id[1..].parse::<usize>().unwrap()]
}

pub fn featured(cast: &Value) -> impl Iterator<Item = &Value> {
    list(&cast["featured"]).iter().map(|id| character(cast, text(id)))
}

pub fn sentences(character: &Value) -> impl Iterator<Item = &Value> {
    let beside =
        ["summary", "public_summary", "want", "public_want", "fear", "public_fear", "epithet", "look", "manner"]
            .into_iter()
            .filter_map(|key| character.get(key));
    ["backstory", "public_backstory", "voice", "rumours"]
        .into_iter()
        .flat_map(|key| list(&character[key]))
        .chain(beside)
}

/// The sentences in `lines` as one text.
pub fn joined(lines: &Value) -> String {
    list(lines).iter().map(|sentence| text(&sentence["text"])).collect::<Vec<_>>().join(" ")
}

pub fn texts(cast: &Value) -> BTreeMap<&str, &str> {
    featured(cast).flat_map(sentences).map(|sentence| (text(&sentence["id"]), text(&sentence["text"]))).collect()
}

pub fn events(scratch: &Scratch) -> Vec<Value> {
    scratch.read("run/events.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
