use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::fields::Fields;
use super::store::Saved;
use super::*;
use crate::error::Result;
use crate::input::{Collection, Document};

fn open(text: &str) -> Result<Plan> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plan.json");
    std::fs::write(&path, text).unwrap();
    Plan::open(&crate::store::current_folder(), path.to_str().unwrap())
}

fn seeds_and_keys(text: &str) -> Vec<(u64, u64)> {
    open(text).unwrap().cells().iter().map(|cell| (cell.seed, cell.key)).collect()
}

#[test]
fn every_built_in_plan_opens() {
    let plans = Collection::Plans.built_in();
    assert!(plans.len() >= 3);
    for (name, text) in plans {
        assert!(open(text).unwrap().cells().len() > 1, "{name}");
    }
}

#[test]
fn a_cell_is_the_same_however_the_plan_is_written() {
    let plain = seeds_and_keys(r#"{"repeats":2,"base":{"setting":"revenge","world.days":50},"vary":{"profiles":[2]}}"#);
    let loose =
        r#"{"Repeats":"2","base":{"profiles":"2","World":{"Days":50.0}},"vary":{"x":{"y":{"setting":" Revenge"}}}}"#;
    assert_eq!(plain, seeds_and_keys(loose));
    let wider = r#"{"repeats":3,"base":{"setting":"revenge","world.days":50},"vary":{"profiles":[1,2]}}"#;
    assert_eq!(plain, seeds_and_keys(wider)[3..5]);
}

#[test]
fn every_cell_has_a_seed_of_its_own() {
    let plan = |seed| format!(r#"{{"seed":{seed},"base":{{"setting":"revenge"}},"vary":{{"profiles":[1,2,3]}}}}"#);
    let seeds: std::collections::BTreeSet<_> =
        [1, 2].iter().flat_map(|seed| seeds_and_keys(&plan(seed))).map(|cell| cell.0).collect();
    assert_eq!(seeds.len(), 60);
}

#[test]
fn all_faults_come_at_once_at_their_lines() {
    let text = r#"{
        "repeats": 0,
        "compare": "profile",
        "base": { "world.dayz": 5 },
        "vary": {
            "setting": ["revenge", "revenj"],
            "profiles": [1, 999]
        }
    }"#;
    let message = open(text).err().unwrap().to_string();
    for expected in [
        ":2: repeats: 0 is out of range",
        ":3: compare[0]: unknown factor `profile`; did you mean `profiles`?",
        ":4: base.world.dayz: unknown key `dayz`; did you mean `days`?",
        ":6: vary.setting[1]: unknown setting `revenj`; did you mean `revenge`?",
        ":7: vary.profiles[1]: `999` is not a number of profiles",
    ] {
        assert_eq!(message.matches(expected).count(), 1, "{expected} in {message}");
    }
}

#[test]
fn plans_that_cannot_mean_what_they_say_are_refused() {
    let hundred = json!((1..=100).collect::<Vec<_>>());
    for (rest, expected) in [
        (json!({ "vary": { "profiles": [2, "2"] } }), "are the same"),
        (json!({ "vary": { "profiles": [] } }), "has 0 levels"),
        (json!({ "vary": { "world": { "days": [1, 2] } } }), "write \"world.days\""),
        (json!({ "vary": { "budget": [50], "effort": { "low": { "budget": 9 } } } }), "varies `budget` too"),
        (json!({ "vary": { "goals[4].share": [0.5] } }), "no item `4`"),
        (json!({ "vary": { "serach": ["paper"] } }), "did you mean `search`?"),
        (json!({ "vary": { "count": ["warior"] } }), "did you mean `warrior`?"),
        (json!({ "vary": { "score": { "a": {} } } }), "already have a column"),
        (json!({ "vary": { "budget": hundred, "unseen": hundred } }), "the limit is 2000"),
        (json!({ "measures": "scores" }), "did you mean `score`?"),
        (json!({ "study": "tunning" }), "did you mean `tuning`?"),
    ] {
        let mut plan = rest;
        plan["base"] = json!({ "setting": "revenge" });
        let message = open(&plan.to_string()).err().unwrap().to_string();
        assert!(message.contains(expected), "{plan}: {message}");
    }
}

#[test]
fn fields_change_a_document_and_erase_nothing() {
    let document = Document::from_value("", json!({ "World": { "days": 1, "width": 2 }, "goals": [{ "share": 0.1 }] }));
    let fields = Fields::new("", &json!({ "world": { "days": 9 }, "goals[0].share": 0.5, "cast.size": 3 }), "");
    let expected = json!({ "World": { "days": 9, "width": 2 }, "goals": [{ "share": 0.5 }], "cast": { "size": 3 } });
    assert_eq!(fields.apply_to(document).unwrap().value, expected);
}

#[test]
fn a_cell_saved_in_format_1_still_opens() {
    let text = r#"{"version":1,"release":"0.1.0","seed":7,"seconds":0.5,"threads":1,
        "measures":{"score":0.25},"curve":[[24.0,0.125]],"winner":{"profiles":[{"bite":0.5}]}}"#;
    let saved: Saved = serde_json::from_str(text).unwrap();
    assert_eq!((saved.outcome.measures["score"], saved.outcome.curve), (0.25, vec![(24.0, 0.125)]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_path_or_value_panics(
        path in "(world|goals|days|profiles|setting|budget|é|[.\\[\\]0: ]){0,5}",
        value in prop::sample::select(vec![json!(null), json!(-1), json!(3), json!("x: y"), json!([]), json!([[], 2]), json!({"": {}})]),
        part in prop::sample::select(vec!["base", "vary"]),
    ) {
        let mut plan = json!({ "base": { "setting": "revenge" } });
        plan[part][path] = value;
        match open(&plan.to_string()) {
            Ok(plan) => prop_assert!(!plan.cells().is_empty()),
            Err(error) => prop_assert_eq!(error.kind(), crate::ErrorKind::Input),
        }
    }
}
