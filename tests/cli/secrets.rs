//! The public version is what the town believes: changing a hidden fact changes no public word.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::Scratch;
use crate::town::{events, featured, generate, joined, list, sentences, text, town};

/// All that a player could read of each character and quest, and of each event that is cited.
fn public_words(scratch: &Scratch, folder: &str) -> BTreeMap<String, Vec<String>> {
    let cast = scratch.read_json(&format!("{folder}/cast.json"));
    let is_open = |line: &&Value| line["secret"] != true;
    let mut words = BTreeMap::new();
    for one in featured(&cast) {
        let mut lines: Vec<_> = sentences(one).filter(is_open).map(|line| line["text"].to_string()).collect();
        let ties = list(&one["relationships"]).iter().filter(is_open);
        lines.extend(ties.map(|tie| format!("{} {} {}", tie["with"], tie["kind"], tie["reason"]["text"])));
        lines.sort();
        words.insert(text(&one["id"]).to_owned(), lines);
    }
    for quest in list(&scratch.read_json(&format!("{folder}/quests.json"))).iter().filter(is_open) {
        let fields = ["name", "objective", "description", "choices", "tools", "characters", "reward"];
        words.insert(text(&quest["id"]).to_owned(), fields.map(|field| quest[field].to_string()).into());
    }
    for (id, event) in cast["evidence"].as_object().unwrap().iter().filter(|(_, event)| is_open(event)) {
        words.insert(format!("event {id}"), vec![event["text"].to_string()]);
    }
    words
}

fn write_log(scratch: &Scratch, name: &str, events: &[Value]) {
    scratch.write(name, events.iter().map(|event| format!("{event}\n")).collect::<String>());
}

#[test]
fn changing_who_did_a_hidden_deed_and_why_and_who_saw_it_changes_no_public_word() {
    let scratch = town();
    for (seed, theme, size) in [(1, "village", 40), (2, "station", 40), (3, "badlands", 1000)] {
        let cast = generate(&scratch, seed, "--cast 100");
        let mut log = events(&scratch);
        write_log(&scratch, "true.jsonl", &log);
        let deeds: BTreeSet<_> =
            featured(&cast).flat_map(|one| list(&one["secrets"])).map(|secret| secret["event"].as_u64()).collect();
        assert!(deeds.len() > 5, "too few secrets to prove anything");
        for deed in deeds.into_iter().flatten() {
            let concerns = |event: &Value| event["id"] == deed || event["about"] == deed;
            let involved: Vec<_> = log
                .iter()
                .filter(|event| concerns(event))
                .flat_map(|event| ["subject", "object", "indirect"].map(|role| event[role].clone()))
                .collect();
            let bystanders = log[..deed as usize].iter().rev().map(|event| event["subject"].clone());
            let mut bystanders =
                bystanders.filter(|who| who.is_string() && !involved.contains(who)).collect::<Vec<_>>().into_iter();
            for event in log.iter_mut().filter(|event| concerns(event) && event["secret"] == true) {
                let other = bystanders.next().unwrap();
                (event["subject"], event["motive"]) = (other, "spite".into());
            }
        }
        write_log(&scratch, "other.jsonl", &log);
        let [first, second] = ["true", "other"].map(|name| {
            scratch.run(&format!("tell {name}.jsonl --theme {theme} --seed 1 --cast {size} --out {name}{seed}"));
            public_words(&scratch, &format!("{name}{seed}"))
        });
        let stories = |name: &str| {
            featured(&scratch.read_json(&format!("{name}{seed}/cast.json")))
                .map(|one| joined(&one["backstory"]))
                .collect::<BTreeSet<_>>()
        };
        assert_ne!(stories("true"), stories("other"), "the change reached no story");
        // Secrets help to decide who is featured, so only those who are in both can be compared.
        let both: Vec<_> = first.iter().filter_map(|(id, words)| Some((id, words, second.get(id)?))).collect();
        assert!(both.len() * 10 > first.len() * 7, "{} of {}", both.len(), first.len());
        both.into_iter().for_each(|(id, first, second)| assert_eq!(first, second, "seed {seed}: {id}"));
    }
}

#[test]
fn a_secret_story_has_a_whole_public_one_beside_it() {
    let scratch = town();
    let cast = generate(&scratch, 1, "");
    let secretive: Vec<_> = featured(&cast).filter(|one| one["backstory"][0]["secret"] == true).collect();
    assert!(!secretive.is_empty());
    for one in secretive {
        assert!(list(&one["public_backstory"]).iter().all(|sentence| sentence["secret"] != true));
        assert!(joined(&one["public_backstory"]).split(' ').count() >= 30, "{one}");
    }
}
