use serde_json::{Value, json};

use crate::support::Scratch;

const TOWN: &str = r#"{"day": 1, "action": "get_married", "subject": "Ann", "object": "Bob"}
{"day": 2, "action": "have_child", "subject": "Ann", "object": "Bob", "indirect": "Zoë"}
{"day": 3, "action": "attack", "subject": "Cal", "object": "Ann"}
{"day": 3, "action": "attack", "subject": "Dee", "object": "Ann"}
{"day": 4, "action": "escape", "subject": "Dee", "object": "Ann"}
{"day": 5, "action": "attack", "subject": "Cal", "object": "Bob"}
{"day": 6, "action": "escape", "subject": "Cal", "object": "Ann"}
{"day": 7, "action": "death", "subject": "Bob"}
"#;

fn town() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("town.jsonl", TOWN);
    scratch
}

#[test]
fn sift_gives_the_earliest_match_or_all_of_them() {
    let scratch = town();
    let earliest = json!({ "self": "Ann", "roles": { "foe": "Dee" }, "events": [3, 4] });
    assert_eq!(
        scratch.json("sift town.jsonl avenger warrior"),
        json!({ "archetypes": { "avenger": [earliest], "warrior": [] } })
    );
    let later = json!({ "self": "Ann", "roles": { "foe": "Cal" }, "events": [2, 6] });
    assert_eq!(scratch.json("sift town.jsonl avenger --all")["archetypes"]["avenger"], json!([earliest, later]));
    let words = scratch.run("sift town.jsonl avenger");
    assert!(words.contains("#4, day 4: Dee escape Ann") && words.ends_with("avenger: 1 of 5 characters\n"), "{words}");
}

#[test]
fn a_vocabulary_gives_a_foreign_log_its_kin_and_deaths() {
    let scratch = town();
    scratch.write(
        "archetypes/bereaved.json",
        r#"{ "all": [{ "kin": ["self", "lost"] }, { "not": { "alive": "lost" } }] }"#,
    );
    let without = scratch.exits(0, "sift town.jsonl bereaved");
    assert!(String::from_utf8_lossy(&without.stderr).contains("pass --vocabulary"));
    let words = r#"{ "births": [{ "action": "have_child", "child": "indirect" }],
        "deaths": [{ "action": "death" }], "marriages": [{ "action": "get_married" }] }"#;
    scratch.write("words.json", words);
    let found = scratch.json("sift town.jsonl archetypes/bereaved.json --vocabulary words.json");
    let who: Vec<&Value> =
        found["archetypes"]["bereaved"].as_array().unwrap().iter().map(|entry| &entry["self"]).collect();
    assert_eq!(who, ["Ann", "Zoë"]);
}

#[test]
fn why_not_says_how_far_a_character_got() {
    let scratch = town();
    scratch.write("calm.json", r#"{ "sequence": ["foe attack self", "foe escape self"], "unless": "_ attack _" }"#);
    let bob = &scratch.json("sift town.jsonl avenger --why-not bob")["why_not"]["avenger"];
    assert_eq!((&bob["reached"]["events"], &bob["stopped_by"]), (&json!([5]), &json!("`foe escape self` after that")));
    let ann = &scratch.json("sift town.jsonl avenger warrior calm.json --why-not Ann")["why_not"];
    assert_eq!(
        (&ann["avenger"]["matches"], &ann["warrior"]["count"], &ann["calm"]["matches"]),
        (&json!(true), &json!(2), &json!(true))
    );
    scratch.write("spared.json", r#"{ "event": "_ attack self", "at_most": 0 }"#);
    let words = scratch.run("sift town.jsonl spared.json --why-not Bob");
    assert!(words.contains("stopped at: never `_ attack self`\n    #5, day 5: Cal attack Bob"), "{words}");
    assert!(scratch.refuses("sift town.jsonl avenger --why-not Anne").contains("did you mean `Ann`?"));
}

#[test]
fn stories_are_counted_once_whoever_tells_them() {
    let scratch = town();
    scratch.write(
        "clash.json",
        r#"{ "count_by": ["self", "foe"], "any": [{ "event": "self attack foe" }, { "event": "foe attack self" }] }"#,
    );
    let found = scratch.json("sift town.jsonl clash.json");
    assert_eq!([&found["archetypes"], &found["stories"]].map(|lists| lists["clash"].as_array().unwrap().len()), [4, 3]);
}

#[test]
fn a_run_folder_lends_its_names_and_archetypes() {
    let scratch = Scratch::new();
    scratch.write("run/events.jsonl", r#"{"id":0,"day":0,"action":"attack","subject":"c1","object":"c0"}"#);
    scratch.write("run/cast.json", r#"{ "characters": [{ "id": "c1", "name": "Old Tom" }] }"#);
    scratch
        .write("run/setting.json", r#"{ "goals": [], "archetypes": [{ "name": "bully", "event": "self attack _" }] }"#);
    assert!(scratch.run("sift run bully --why-not 'old tom'").starts_with("Old Tom (c1) is `bully`"));
}

#[test]
fn bad_archetypes_are_refused_and_absent_actions_are_warned_of() {
    let scratch = town();
    assert!(
        scratch.refuses("sift town.jsonl avanger").contains("unknown archetype `avanger`; did you mean `avenger`?")
    );
    scratch
        .write("bad.json", "{ \"all\": [\n{ \"event\": \"self\" },\n{ \"sequence\": [\"self x\"], \"witin\": 3 }] }");
    let message = scratch.refuses("sift town.jsonl bad.json");
    assert!(
        message.contains("bad.json:2: all[0].event:") && message.contains("bad.json:3: all[1].witin:"),
        "{message}"
    );
    scratch.write("archetypes/hen.json", r#"{ "is": "egg" }"#);
    scratch.write("archetypes/egg.json", r#"{ "is": "hen" }"#);
    assert!(scratch.refuses("sift town.jsonl hen").contains("hen -> egg -> hen"));
    scratch.write("typo.json", r#"{ "event": "self atack _" }"#);
    let warning = String::from_utf8(scratch.exits(0, "sift town.jsonl typo.json").stderr).unwrap();
    assert!(warning.contains("`atack`, which never occurs in this log; did you mean `attack`?"), "{warning}");
}

#[test]
fn list_describes_every_built_in_and_the_folders_own() {
    let scratch = Scratch::new();
    scratch.write("archetypes/mine.json", r#"{ "about": "My own.", "alive": "self" }"#);
    let lists = scratch.json("list");
    for item in lists.as_object().unwrap().values().flat_map(|items| items.as_array().unwrap()) {
        assert_ne!(item["about"], "", "{item}");
    }
    assert!(
        lists["archetypes"].as_array().unwrap().iter().any(|item| item["name"] == "mine" && item["path"].is_string())
    );
    let words = scratch.run("list settings");
    assert!(words.contains("territorial-war") && !words.contains("My own."), "{words}");
    scratch.write("copy.json", scratch.run("list archetypes avenger"));
    assert_eq!(scratch.read_json("copy.json")["name"], "avenger");
}
