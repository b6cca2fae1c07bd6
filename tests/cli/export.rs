//! The exports of a real run. `.ci/run bible` reads them with a browser, inkjs and Graphviz.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Scratch;

const GENERATE: &str = "generate village --seed 1 --budget 40 --cast 8 --format obsidian,json,csv,dot,ink --out run";

/// Every file under `folder`, by path.
fn contents(folder: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| BTreeMap::from([(path.display().to_string(), fs::read_to_string(path).unwrap())]);
    entries.flat_map(|path| if path.is_dir() { contents(&path) } else { read(&path) }).collect()
}

fn lead(cast: &Value) -> &Value {
    cast["characters"].as_array().unwrap().iter().find(|character| character["id"] == cast["featured"][0]).unwrap()
}

#[test]
fn a_rename_reaches_every_export_and_telling_again_changes_nothing() {
    let scratch = Scratch::new();
    scratch.run(GENERATE);
    let first = contents(&scratch.path("run"));
    scratch.run("tell run");
    assert!(contents(&scratch.path("run")) == first);

    let cast = scratch.read_json("run/cast.json");
    let (id, old) = (lead(&cast)["id"].as_str().unwrap(), lead(&cast)["name"].as_str().unwrap());
    scratch.write("run/edits.json", json!({ "characters": { id: { "name": "../Ða Zyx" } } }).to_string());
    scratch.write("run/vault/Characters/Ideas.md", "Mine.");
    scratch.run("tell run");
    for file in [
        "index.html",
        "backstories.md",
        "characters.csv",
        "relationships.dot",
        "cast.ink",
        "vault/Characters/Ða Zyx.md",
    ] {
        assert!(scratch.read(&format!("run/{file}")).contains("Ða Zyx"), "{file}");
    }
    for (path, text) in contents(&scratch.path("run")) {
        assert!(!path.contains(old) && !text.contains(old), "{old} is still in {path}");
    }
    assert_eq!(scratch.read("run/vault/Characters/Ideas.md"), "Mine.");
}

#[test]
fn the_tables_and_the_schema_agree_with_the_cast() {
    let scratch = Scratch::new();
    scratch.run(GENERATE);
    let cast = scratch.read_json("run/cast.json");
    let rows = |name: &str| -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_path(scratch.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    };
    assert_eq!(rows("run/characters.csv").len(), cast["characters"].as_array().unwrap().len());
    assert_eq!(lead(&cast)["name"], rows("run/characters.csv")[0]["name"]);
    let sentences = rows("run/sentences.csv");
    for sentence in lead(&cast)["backstory"].as_array().unwrap() {
        assert!(sentences.iter().any(|row| sentence["id"] == row["id"] && sentence["text"] == row["text"]));
    }
    let schema = scratch.read_json("run/cast.schema.json");
    for field in lead(&cast).as_object().unwrap().keys() {
        assert!(schema["$defs"]["Character"]["properties"][field].is_object(), "{field}");
    }
}
