//! Seeded properties of the language. `BYGONES_FUZZ=100 cargo test sift::` runs a hundred times as many cases.

mod generator;
mod oracle;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::pattern::RoleKind;
use super::rows::Asked;
use super::tally::Tally;
use super::{Among, Archetype, Bound, Index, Match, Sieve};
use crate::chronicle::{Action, CharacterId, Chronicle, Event, EventId, Sink, Vocabulary};
use crate::error::Faults;
use crate::random::stream;
use generator::{Generator, written};
use oracle::{KINDS, Oracle, Values};

fn cases(usual: u64) -> u64 {
    usual * std::env::var("BYGONES_FUZZ").map_or(1, |times| times.parse().unwrap())
}

fn read(value: &Value) -> Result<Arc<Archetype>, String> {
    let mut faults = Faults::default();
    let mut resolve = |name: &str| read(&serde_json::from_str(name).map_err(|error| error.to_string())?);
    let archetype = Archetype::read(value, "test", &mut resolve, &mut faults);
    assert_eq!(archetype.is_some(), faults.is_empty(), "{value}");
    archetype.map(Arc::new).ok_or_else(|| format!("{:?}", faults.found))
}

fn values_and_end(found: &Match) -> (Values, usize) {
    let index = |bound| match bound {
        Bound::Character(id) => id.index(),
        Bound::Place(id) => id.index(),
        Bound::Item(id) => id.index(),
        Bound::House(id) => id.index(),
        Bound::Group(id) => id.index(),
        Bound::Event(id) => id.index(),
    };
    let values = KINDS.concat().into_iter().filter_map(|name| Some((name, index(found.role(name)?)))).collect();
    (values, found.events.last().map_or(0, |last| last.index() + 1))
}

#[test]
fn tally_index_and_brute_force_agree() {
    let (mut tallied, mut indexed, mut stories) = (0, 0, 0);
    for seed in 0..cases(2500) {
        let mut generator = Generator { random: stream(seed, "agreement", 0), simple: seed % 3 == 0 };
        let clause = generator.clause(3);
        let mut value = written(&clause);
        let count_by =
            if seed % 5 == 0 { [vec!["foe"], vec!["self", "foe"]][seed as usize / 5 % 2].clone() } else { Vec::new() };
        value["count_by"] = json!(count_by);
        let Ok(archetype) = read(&value) else { continue };
        let mut sieve = Sieve::new([(&archetype, Among::All), (&archetype, Among::Living)], &Vocabulary::standard());
        // Brute force tries every event for each role that names one.
        let longest = [45, 12, 7][archetype.roles.of_kind(RoleKind::Event).count_ones() as usize];
        for _ in 0..2 {
            let history = generator.log(longest);
            let (index, oracle, context) = (Index::new(&history), Oracle(&history), format!("seed {seed}: {value}"));
            let selves = (0..history.characters).map(|who| Values::from([("self", who)]));
            let starts: Vec<_> = if archetype.has_self { selves.collect() } else { vec![Values::new()] };
            let truth: BTreeMap<_, _> = starts.iter().flat_map(|start| oracle.solve(&clause, start)).collect();

            let all: Vec<_> = index.all_matches(&archetype).unwrap().iter().map(values_and_end).collect();
            assert_eq!((all.len(), &all.into_iter().collect()), (truth.len(), &truth), "{context}");
            let found = |asked| index.one_for_each(&archetype, index.everyone(), asked, None).unwrap();
            assert_eq!(found(Asked::Few), found(Asked::Many), "{context}");
            let matches = index.matches(&archetype).unwrap();
            for who in index.everyone().filter(|_| archetype.has_self) {
                let earliest =
                    truth.iter().filter(|(values, _)| values["self"] == who.index()).map(|(_, end)| *end).min();
                let found = matches.iter().find(|found| found.who == Some(who)).map(values_and_end);
                assert_eq!(found.as_ref().map(|found| found.1), earliest, "{context}");
                assert!(found.is_none_or(|(values, end)| truth.get(&values) == Some(&end)), "{context}");
                let miss = index.why_not(&archetype, who).unwrap();
                assert_eq!(miss.is_none(), earliest.is_some(), "{context}");
                assert!(miss.is_none_or(|miss| miss.progress < 1.0), "{context}");
            }

            let counted_roles = if count_by.is_empty() { &["self"][..] } else { &count_by };
            let expected = [false, true].map(|living| {
                let kept =
                    truth.keys().filter(|values| !living || values.get("self").is_none_or(|&who| oracle.is_alive(who)));
                kept.map(|values| counted_roles.iter().map(|role| values[role]).collect())
                    .collect::<BTreeSet<BTreeSet<_>>>()
                    .len()
            });
            assert_eq!(
                [Among::All, Among::Living].map(|among| index.counted(&archetype, among).unwrap().len()),
                expected,
                "{context}"
            );
            sieve.clear();
            history.events.iter().enumerate().for_each(|(id, event)| sieve.record(EventId::new(id), event));
            assert_eq!(sieve.count(history.characters).counts().flatten().collect::<Vec<_>>(), expected, "{context}");

            let is_tallied = Tally::new(&Vocabulary::standard()).add(&archetype, &Vocabulary::standard()).is_some();
            let kind = if is_tallied {
                &mut tallied
            } else if count_by.is_empty() {
                &mut indexed
            } else {
                &mut stories
            };
            *kind += usize::from(!truth.is_empty());
        }
    }
    assert!(tallied > 300 && indexed > 600 && stories > 100, "too few cases matched: {tallied}, {indexed}, {stories}");
}

#[test]
fn mangled_archetypes_are_refused_or_run_but_never_panic() {
    let pieces = [
        " ",
        "_",
        "|",
        "=",
        "self",
        " as=",
        " cause=",
        " secret=",
        "é",
        "李",
        "\\u0000",
        "\\t",
        "!",
        "0",
        "-1",
        "4294967295",
        "\"",
        "[",
        "]",
        "{",
        "}",
        ",",
        "null",
        "\"not\":",
        "\"count_by\":\"deed\",",
        "\"distinct\":\"foe\",",
        "\"at_most\":0,",
        "SELF",
    ];
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..cases(15_000) {
        let mut generator = Generator { random: stream(seed, "mangle", 0), simple: false };
        let mut text = written(&generator.clause(3)).to_string();
        let random = &mut generator.random;
        for _ in 0..random.random_range(1..4) {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + random.random_range(0..5));
            text.replace_range(start..end, pieces.choose(random).unwrap());
        }
        match serde_json::from_str(&text).map(|value| read(&value)) {
            Ok(Ok(archetype)) => {
                let history = generator.log(20);
                let index = Index::new(&history);
                assert!(
                    index.count(&archetype, Among::All).unwrap() <= index.all_matches(&archetype).unwrap().len(),
                    "{text}"
                );
                index.nearest_miss(&archetype, Among::Living).unwrap();
                accepted += 1;
            }
            Ok(Err(_)) => refused += 1,
            Err(_) => {}
        }
    }
    assert!(accepted > 200 && refused > 1000, "{accepted}, {refused}");
}

#[test]
fn faults_say_what_is_wrong() {
    let choice = json!({ "any": [{ "event": "self a" }, { "event": "self b" }] });
    let cases = [
        (json!({ "event": "attack" }), "needs a subject"),
        (json!({ "event": "self attack foe!" }), "reserved"),
        (json!({ "event": "self attack caus=x" }), "did you mean `cause`?"),
        (json!({ "event": "self attack cause=deed" }), "no event is named `deed`"),
        (json!({ "event": "self steal ring item=ring" }), "an item here but a character elsewhere"),
        (json!({ "event": "foe attack _" }), "never mentions `self`"),
        (json!({ "event": "self attack _", "within": 3 }), "goes with `sequence`"),
        (json!({ "event": "self attack _", "at_least": 3, "at_most": 2 }), "nothing can match"),
        (json!({ "event": "self steal item=ring", "at_most": 2 }), "which `ring` is meant"),
        (json!({ "count_by": "foe", "not": { "event": "self attack foe" } }), "some matches have no `foe`"),
        (json!({ "all": vec![choice; 40] }), "more than the limit"),
        (json!({ "sequence": vec!["self a"; 129] }), "more than the limit"),
        (json!({ "sequence": (0..40).map(|n| format!("self a r{n}")).collect::<Vec<_>>() }), "limit of 32 roles"),
    ];
    for (value, expected) in cases {
        let message = read(&value).unwrap_err();
        assert!(message.contains(expected), "{value}: {message}");
    }
}

fn attacks(pairs: impl Iterator<Item = (usize, usize)>, characters: usize) -> Chronicle {
    let who = |index| Some(CharacterId::new(index));
    let event = |(day, (subject, object))| Event {
        subject: who(subject),
        object: who(object),
        ..Event::new(day, Action::ATTACK)
    };
    Chronicle::simulated((0..).zip(pairs).map(event).collect(), characters, Vocabulary::standard())
}

/// Quadratic work on this log would run out of steps.
#[test]
fn a_long_quarrel_between_two_takes_linear_work() {
    let history = attacks((0..40_000).map(|turn| (turn % 2, 1 - turn % 2)), 2);
    let steps = ["foe attack self", "self attack foe", "foe attack self", "foe escape self"];
    for value in [
        json!({ "sequence": steps }),
        json!({ "sequence": steps, "within": 30_000, "unless": "self die" }),
        json!({ "all": [{ "event": "foe attack self" }, { "event": "self attack foe", "at_least": 2, "at_most": 19_000 }] }),
    ] {
        assert_eq!(Index::new(&history).all_matches(&read(&value).unwrap()).unwrap(), [], "{value}");
    }
}

#[test]
fn roles_that_only_multiply_end_in_an_error() {
    let history = attacks((0..300).map(|who| (who, who + 1)), 301);
    let steps = ["a attack b", "c attack d", "e attack f", "g attack h"];
    let value = json!({ "all": [{ "alive": "self" }, { "sequence": steps }, { "not": { "alive": "anyone" } }] });
    assert!(
        Index::new(&history).matches(&read(&value).unwrap()).unwrap_err().to_string().contains("too many combinations")
    );
}
