//! The writer's own facts, ranges and advice, as they reach the writer.

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::town::{events, generate, joined, list, text, town};

fn with_facts(characters: Value, town_events: Value) -> Scratch {
    let scratch = town();
    let setting = json!({ "world": { "rules": "society" }, "goals": [], "cast": { "size": 8 }, "characters": characters, "events": town_events });
    scratch.write("town.json", setting.to_string());
    scratch
}

fn thornes() -> Scratch {
    let characters = json!([
        { "name": "Odile Thorne", "age": 61, "trade": "milling", "item": "a jet brooch", "looks": "Floury.", "notes": "The <b>landlady</b>.",
          "relations": { "Hugh Thorne": "wife" },
          "deeds": [{ "action": "kill", "to": "Hugh Thorne", "ago": 9, "place": "the mill race", "known_by": "Wren Thorne" }] },
        { "name": "Hugh Thorne", "relations": { "Corin Vale": "cheat" } },
        { "name": "Wren Thorne", "age": 17, "relations": { "Odile Thorne": "granddaughter", "Corin Vale": "cousin, fears" } },
        { "name": "Corin Vale", "deeds": [{ "action": "rescue", "to": "Wren Thorne", "told": "Corin pulled Wren out of the weir." }] },
    ]);
    with_facts(characters, json!([{ "action": "plague", "ago": 12, "name": "the Grey Cough" }]))
}

fn called<'a>(cast: &'a Value, name: &str) -> &'a Value {
    list(&cast["characters"]).iter().find(|one| one["name"] == name).unwrap()
}

#[test]
fn every_stated_fact_is_told_and_a_secret_stays_out_of_public_words() {
    let scratch = thornes();
    for seed in 1..=4 {
        let cast = generate(&scratch, seed, "--format csv");
        let [odile, hugh, wren, corin] =
            ["Odile Thorne", "Hugh Thorne", "Wren Thorne", "Corin Vale"].map(|name| called(&cast, name));
        let events = events(&scratch);
        let staged =
            |action: &str| events.iter().rfind(|event| event["authored"] == true && event["action"] == action).unwrap();
        for (action, people) in [
            ("kill", vec![odile, hugh]),
            ("cheat", vec![hugh, corin]),
            ("witness", vec![wren]),
            ("feel", vec![wren]),
            ("own", vec![odile]),
        ] {
            for who in people {
                assert!(
                    list(&who["backstory"]).iter().any(|line| list(&line["events"]).contains(&staged(action)["id"])),
                    "{action}: {who}"
                );
            }
        }
        assert_eq!(
            [&odile["age"], &odile["trade"], &odile["look"]["text"], &wren["age"]],
            [&json!(61), &json!("miller"), &json!("Floury."), &json!(17)]
        );
        assert!(
            joined(&odile["backstory"]).contains("the mill race") && joined(&odile["backstory"]).contains("brooch")
        );
        assert!([wren, corin].iter().all(|who| joined(&who["backstory"]).contains(" out of the weir.")));
        assert!(list(&wren["relationships"]).iter().any(|tie| tie["with"] == corin["id"] && tie["kind"] == "cousin"));
        assert!(
            list(&odile["relationships"]).iter().any(|tie| tie["with"] == wren["id"] && tie["kind"] == "granddaughter")
        );
        let plague = &cast["evidence"][staged("plague")["id"].to_string()];
        assert!(text(&plague["text"]).contains("Grey Cough") && plague["authored"] == true);

        for who in [odile, hugh, wren] {
            let mut public = list(&who["public_backstory"])
                .iter()
                .chain(list(&who["backstory"]))
                .filter(|line| line["secret"] != true);
            assert!(public.all(|line| !list(&line["events"]).contains(&staged("kill")["id"])), "{who}");
        }
        let children = list(&cast["characters"])
            .iter()
            .filter(|one| list(&one["parents"]).contains(&hugh["id"]) && list(&one["parents"]).contains(&odile["id"]));
        assert!(children.into_iter().all(|child| text(&child["name"]).ends_with(" Thorne")));
        assert!(scratch.read("run/backstories.md").contains(r"The \<b\>landlady"));
    }
    let before = scratch.read("run/cast.json");
    scratch.run("tell run");
    assert_eq!(scratch.read("run/cast.json"), before);
}

#[test]
fn a_world_with_facts_still_to_stage_is_stored_and_goes_on_the_same() {
    let scratch = thornes();
    let setting = bygones::Setting::parse(&scratch.read("town.json")).unwrap();
    let profiles =
        bygones::Profiles::open(&bygones::Project::folder(scratch.path("")), "profiles.json", &setting).unwrap();
    let mut world = bygones::World::new(&setting, &profiles, 1).unwrap();
    world.step(200).unwrap();
    let mut copy = bygones::World::from_json(&world.to_json().unwrap()).unwrap();
    [&mut world, &mut copy].into_iter().for_each(|world| world.step(u32::MAX).unwrap());
    assert_eq!(copy.to_json().unwrap(), world.to_json().unwrap());
}

#[test]
fn an_archetype_is_staged_beside_other_facts_or_else_reported() {
    let scratch = with_facts(json!([{ "name": "Tam", "age": 50, "archetype": "blood-avenger" }]), json!([]));
    assert!(list(&called(&generate(&scratch, 1, "--strict"), "Tam")["archetypes"]).contains(&json!("blood-avenger")));

    let scratch = with_facts(json!([{ "name": "Tam", "age": 5, "archetype": "killer" }]), json!([]));
    let output = scratch.exits(3, "generate town.json --from profiles.json --budget 20 --out run --strict");
    assert!(String::from_utf8_lossy(&output.stderr).contains("Tam is not all that was asked"));
    assert_eq!(called(&scratch.read_json("run/cast.json"), "Tam")["age"], 5);
}

#[test]
fn a_clash_is_refused_before_any_work_but_a_run_that_was_stored_with_one_opens() {
    let circle = json!([{ "name": "A", "relations": { "B": "parent" } }, { "name": "B", "relations": { "C": "parent" } }, { "name": "C", "relations": { "A": "parent" } }]);
    let scratch = with_facts(circle.clone(), json!([]));
    let message = scratch.refuses("generate town.json --out run");
    assert!(
        message.contains("A is the parent of B")
            && message.contains("C is the parent of A")
            && !scratch.path("run").exists(),
        "{message}"
    );

    let scratch = town();
    generate(&scratch, 1, "--cast 3");
    let mut setting = scratch.read_json("run/setting.json");
    setting["characters"] = circle;
    scratch.write("run/setting.json", setting.to_string());
    scratch.run("tell run");
}

#[test]
fn ranges_are_tuned_towards_the_goals_and_kept_with_the_profiles() {
    let scratch = Scratch::new();
    let rulebook = json!({ "actions": { "cheat": { "odds": [0.001, 0.1] } } });
    let world =
        json!({ "rules": "society", "years": 30, "mechanisms": { "kindness": [0.1, 3] }, "rulebooks": [rulebook] });
    let archetypes = json!([{ "name": "cheater", "all": [{ "event": "self cheat" }] }]);
    let goals = json!([{ "archetype": "cheater", "maximize": true }, { "archetype": "benefactor", "at_most": 0 }]);
    scratch.write("s.json", json!({ "world": world, "goals": goals, "archetypes": archetypes }).to_string());
    let tuned = scratch.json("evolve s.json --budget 600 --seed 1 --out tuned");
    let rate = |name: &str| tuned["rates"][name].as_f64().unwrap();
    assert!(
        (0.075..=0.1).contains(&rate("actions.cheat")) && (0.1..1.55).contains(&rate("mechanisms.kindness")),
        "{}",
        tuned["rates"]
    );

    let mut profiles = scratch.read_json("tuned/profiles.json");
    profiles["rates"]["actions.cheat"] = json!(0.001);
    scratch.write("rare.json", profiles.to_string());
    let score = |from: &str| {
        scratch.json(&format!("simulate s.json --from {from} --runs 10 --seed 1"))["score"]["mean"].as_f64().unwrap()
    };
    assert!(score("rare.json") < score("tuned") / 3.0);
}

#[test]
fn conflicting_goals_are_named_with_a_change_that_meets_them() {
    let scratch = Scratch::new();
    let goals = json!([{ "archetype": "feud", "at_least": 14 }, { "archetype": "killer", "at_most": 0 }]);
    let mut setting = json!({ "world": { "rules": "society" }, "cast": { "size": 3 }, "goals": goals });
    scratch.write("s.json", setting.to_string());
    let result = scratch.json("generate s.json --budget 200 --seed 1 --out run");
    let advice = list(&result["goals"]).iter().find_map(|goal| goal["advice"].as_str()).unwrap();
    assert!(
        advice.contains("conflicts with")
            && advice.contains(r#"`rule_out: ["killing"]`"#)
            && !advice.contains("--budget"),
        "{advice}"
    );
    assert_eq!(scratch.json("tell run")["goals"], result["goals"]);

    setting["world"]["rule_out"] = json!(["killing"]);
    scratch.write("s.json", setting.to_string());
    scratch.run("generate s.json --budget 200 --seed 2 --out again --strict");
}

#[test]
fn the_search_through_time_gives_the_same_run_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.write("s.json", include_str!("../../benches/engine/casts/census.json"));
    for threads in [1, 3] {
        let result =
            scratch.json(&format!("generate s.json --seed 1 --cast 3 --strict --threads {threads} --out run{threads}"));
        assert!(result["worlds_tried"].as_u64() > Some(0));
    }
    assert_eq!(scratch.files("run1"), scratch.files("run3"));
    assert!(!scratch.read("run1/events.jsonl").contains("authored"));
}
