//! The quests that grow from a history.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::Scratch;

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

#[test]
fn a_village_yields_a_sound_pool_of_quests() {
    let scratch = Scratch::new();
    scratch.command("generate village --budget 40 --seed 3 --out run").output().unwrap();
    let (quests, cast) = (scratch.read_json("run/quests.json"), scratch.read_json("run/cast.json"));
    let quests = quests.as_array().unwrap();
    let by_id: BTreeMap<_, _> = quests.iter().map(|quest| (quest["id"].as_str().unwrap(), quest)).collect();
    let distinct = |field: &str| quests.iter().map(|quest| quest[field].to_string()).collect::<BTreeSet<_>>().len();
    assert!(quests.len() >= 60 && distinct("kind") >= 12, "{} of {} kinds", quests.len(), distinct("kind"));
    assert_eq!([by_id.len(), distinct("description"), distinct("regiments")], [quests.len(); 3]);
    for regiment in ["diurnal", "synthetic", "nocturnal"] {
        assert!(quests.iter().filter(|quest| quest["regiments"][regiment].as_f64() > Some(0.6)).count() >= 10);
    }
    let events: Vec<Value> =
        scratch.read("run/events.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut mysteries = 0;
    for (id, quest) in &by_id {
        let giver = cast["characters"].as_array().unwrap().iter().find(|one| one["id"] == quest["giver"]).unwrap();
        assert!(giver["alive"] == true && giver["age"].as_i64() >= Some(16), "{id}");
        let openers = quests.iter().filter(|other| other["prerequisites"] == json!([]));
        assert!(openers.filter(|other| other["giver"] == quest["giver"]).count() <= 3, "{id}");
        let words = quest["description"].as_str().unwrap().split(' ').count();
        assert!((35..=110).contains(&words), "{id}: {words} words");
        assert_eq!(quest["choices"].as_array().unwrap().len(), 3, "{id}");
        assert!(texts(&quest["exclusions"]).iter().all(|other| texts(&by_id[other]["exclusions"]).contains(id)));
        let chain = std::iter::successors(Some(*quest), |step| Some(by_id[step["prerequisites"][0].as_str()?]));
        assert!(chain.take(5).count() <= 4, "{id}");
        if quest["kind"] == "unsolved-death" || quest["kind"] == "unsolved-theft" {
            let deed: u64 = id.rsplit('.').next().unwrap().parse().unwrap();
            let doer = events.iter().find(|event| event["id"] == deed).unwrap()["subject"].as_str().unwrap();
            assert!(quest["secret"] == false && !texts(&quest["involves"]).contains(&doer), "{id}");
            assert!(!quest["events"].as_array().unwrap().contains(&deed.into()), "{id}");
            mysteries += 1;
        }
    }
    assert!(mysteries > 0);
    for field in ["prerequisites", "exclusions"] {
        assert!(quests.iter().any(|quest| quest[field] != json!([])), "no {field}");
    }
}

#[test]
fn a_faulty_kind_is_refused_by_name() {
    let scratch = Scratch::new();
    let kind = json!({ "match": "self lend debtor as=deed", "name": "{debter}", "after": "dept", "regiments": { "diurnal": 2 } });
    scratch.write("mine.json", json!({ "extends": "village", "quests": { "dun": kind } }).to_string());
    let message = scratch.refuses("generate village --theme mine.json --out run");
    for place in ["quests.dun.name", "quests.dun.after", "quests.dun.regiments.diurnal", "quests.dun.says"] {
        assert!(message.contains(place), "{place}: {message}");
    }
}
