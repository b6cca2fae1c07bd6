use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const JSON: &str = include_str!("../../../examples/lantern-ford.json");
const CSV: &str = include_str!("../../../examples/lantern-ford.csv");
const WEIGHTS: &str = r#""regiments": {"diurnal": 1, "synthetic": 0, "nocturnal": 0}"#;

fn without_details(pool: &Pool) -> Vec<Quest> {
    pool.quests().iter().map(|quest| Quest { details: Default::default(), ..quest.clone() }).collect()
}

#[test]
fn the_example_reads_the_same_as_json_and_as_a_spreadsheet() {
    let sheet = Pool::parse(CSV).unwrap();
    assert_eq!(without_details(&sheet), without_details(&example()));
    assert_eq!(sheet.quest("boar").unwrap().text("Name"), Some("The Thing in the Barley"));
}

#[test]
fn serde_keeps_the_authors_own_fields() {
    let pool = example();
    let again: Vec<Quest> = serde_json::from_str(&serde_json::to_string(pool.quests()).unwrap()).unwrap();
    assert_eq!(again, pool.quests());
    assert_ne!(again, without_details(&pool));
}

#[test]
fn a_spreadsheet_is_read_as_people_save_it() {
    let text = "Act one\r\n\r\n ID ;Diurnal;Synthetic;Nocturnal;Pinned;Exclusions\r\na;0,5;;25%;x;\r\n;;;;;\r\nb;1;0;0;;a, c\r\nc;0;1;0;no;\r\n";
    let pool = Pool::parse(text).unwrap();
    let first = &pool.quests()[0];
    assert_eq!((first.regiments, first.pinned), (Regiments::new(0.5, 0.0, 0.25), true));
    assert_eq!(pool.quests()[1].exclusions, ["a", "c"]);
    assert!(pool.notes().iter().any(|note| note.ends_with("missing weights, taken as 0: 1")));
}

#[test]
fn every_fault_of_a_json_pool_comes_at_once_with_its_line() {
    let text = format!(
        r#"[{{"id": "ring", {WEIGHTS}, "requires": "ox"}},
            {{"id": "ox", {WEIGHTS}, "prerequisites": ["ring"], "exclusions": ["rung"]}},
            {{"id": "ox", "regiments": {{"diurnal": 7, "synthetic": 0, "nocturnal": 0}}}},
            {{"id": "bare", "choices": [{{"id": "go"}}]}}]"#
    );
    let faults = [
        "pool:1: [0].requires: unknown key `requires`; did you mean `prerequisites`?",
        "`ring` needs `ox` needs `ring`",
        "pool:2: [1].exclusions: unknown quest `rung`; did you mean `ring`?",
        "pool:3: [2].id: an earlier quest is `ox` too",
        "pool:3: [2].regiments.diurnal: 7 is out of range",
        "pool:4: [3]: `regiments` is missing",
        "pool:4: [3].choices[0]: `regiments` is missing",
    ];
    assert_refused(Pool::parse(&text), &faults);
    assert_refused(Pool::parse("[]"), &["there are no quests"]);
    assert_refused(Pool::parse(r#"{"version": 2, "quests": []}"#), &["newer bygones"]);
}

#[test]
fn every_fault_of_a_spreadsheet_comes_at_once_with_its_row() {
    let text = "id,choice,diurnal,synthetic,nocturnal,pinned,prerequisites\na,,1,0,0,perhaps,\n,go,0,2,0,,\nb,,,,,,z\nq,stay,1,0,0,,";
    let faults = [
        "pool:2: pinned: unknown value",
        "pool:3: synthetic: 2 is out",
        "pool:4: has no weights",
        "pool:4: prerequisites: unknown quest `z`",
        "pool:5: choice",
    ];
    assert_refused(Pool::parse(text), &faults);
    assert_refused(Pool::parse("id,diurnal,synthetic,nocturnal,exclusion\na,1,0,0,a"), &["did you mean `exclusions`?"]);
}

#[test]
fn a_chain_as_long_as_the_limit_is_checked_and_a_longer_one_refused() {
    let chain = |length: usize| {
        (0..length).map(move |id| Quest::new(id.to_string(), FIGHTER).after([((id + 1) % length).to_string()]))
    };
    assert_refused(Pool::new(chain(100_000), Rules::default()), &["`0` needs `1` needs", "needs ..., so none"]);
    assert_refused(Pool::new(chain(100_001), Rules::default()), &["limit of 100000 quests"]);
}

/// `text` with some stretches replaced.
fn damaged(text: &str, edits: &[(prop::sample::Index, usize, String)]) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for (at, length, new) in edits {
        let start = at.index(letters.len());
        letters.splice(start..(start + length).min(letters.len() - 1), new.chars());
    }
    letters.into_iter().collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 300, failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_usable(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, "[-0-9e.,;\"\n\\[\\]{}é]{0,3}"), 1..4)) {
        let save = director(&example(), Options::default(), FIGHTER, 1).save().to_json();
        for pool in [JSON, CSV].iter().filter_map(|text| Pool::parse(&damaged(text, &edits)).ok()) {
            let mut director = Director::new(pool, Options::default().relax(true), 1).unwrap();
            Save::from_json(&damaged(&save, &edits)).into_iter().for_each(|save| director.load(save).unwrap());
            prop_assert!(director.offer().unwrap().distance.is_none_or(|distance| (0.0..=1.0).contains(&distance)));
        }
    }
}
