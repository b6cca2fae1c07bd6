use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::error::Result;
use crate::input::Document;

fn read(value: Value) -> Result<QuestFile> {
    QuestFile::read(&Document::from_value("quests.json", value))
}

#[test]
fn the_published_shape_and_extra_fields_survive_a_round_trip() {
    let quest = json!({
        "name": "The Bell", "objective": "ring the bell", "first_tasks": ["climb"],
        "first_task_locations": [{ "name": "NONE", "description": "" }],
        "quest_giver": { "name": "Ida", "description": "a sexton", "location": "" },
        "reward": [{ "name": "", "description": "pennies", "amount": 4 }],
        "tools": ["NONE"], "description": "Ring it.",
        "id": "q1", "regiments": { "diurnal": 0.5 }, "events": [3], "giver": "c4", "fame": 2
    });
    let file = read(json!([quest])).unwrap();
    assert_eq!(serde_json::to_value(&file.outlines[0]).unwrap(), quest);
    assert!(!file.outlines[0].first_task_locations[0].is_present());
}

#[test]
fn appendix_b_reads_as_the_published_shape_does() {
    let file = read(json!({
        "Objective": "ring the bell", "first_task_locations": ["up the tower", "Saltmere"], "tools": null,
        "reward": { "name": "", "description": "pennies", "amount": "1,200" }
    }));
    let outline = &file.unwrap().outlines[0];
    assert_eq!(outline.reward[0].count(), Some(1200));
    assert_eq!(outline.first_task_locations[0].given_description(), Some("up the tower"));
    assert_eq!(outline.first_task_locations[1].given_name(), Some("Saltmere"));
}

#[test]
fn a_pool_keeps_its_rules() {
    let file = read(json!({ "quests": [{ "objective": "go" }], "rules": { "pinned": ["q1"] } })).unwrap();
    let expected = json!({ "version": 1, "quests": [{ "objective": "go" }], "rules": { "pinned": ["q1"] } });
    assert_eq!(file.holding(file.written.clone()), expected);
}

#[test]
fn every_fault_is_reported_at_once() {
    let quests = json!([
        { "objectve": "go" }, { "objective": " ", "facts": ["it rains"] }, 7,
        { "objective": "go", "reward": [{ "amount": "1,5" }], "tools": vec!["x"; 101] }
    ]);
    let message = read(quests).unwrap_err().to_string();
    for part in ["did you mean `objective`", "[1].objective: is empty", "`tools`", "[2]: expected", "amount", "limit"] {
        assert!(message.contains(part), "{part}: {message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_json_is_read_whole_or_refused(value in any_json()) {
        if let Ok(file) = read(json!([{ "objective": "go", "reward": value, "quest_giver": value }, value])) {
            prop_assert_eq!(file.outlines.len(), 2);
        }
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![Just(Value::Null), any::<i64>().prop_map(Value::from), ".{0,6}".prop_map(Value::from)];
    leaf.prop_recursive(3, 16, 4, |inner| {
        let fields = prop::collection::vec(("objective|name|amount|reward|Name|.{0,4}", inner.clone()), 0..4);
        prop_oneof![prop::collection::vec(inner, 0..3).prop_map(Value::from), fields.prop_map(Value::from_iter)]
    })
}
