//! What the stories say, against the events that they rest on.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::town::{
    character, classic_profile, events, featured, generate, joined, list, retell, sentences, text, texts, town,
};

pub fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub fn assert_well_formed(line: &str) {
    let leftovers = ["{", "}", "[", "]", "|", "*", "_", "  ", " ,", " .", ",,", ",.", "'s's"];
    assert!(!line.is_empty() && !leftovers.iter().any(|leftover| line.contains(leftover)), "{line}");
    for pair in words(line).windows(2) {
        let (first, second) = (pair[0].as_str(), pair[1].as_str());
        assert!(first != "a" || !second.starts_with(['a', 'i', 'e']), "{line}");
        assert!(
            first != "an" || second.starts_with(['a', 'e', 'i', 'o', 'u', 'h']) && !second.starts_with("use"),
            "{line}"
        );
        assert!(first != "they" || !["was", "is", "has", "does", "keeps"].contains(&second), "{line}");
        assert!(first != "i" || !["is", "has"].contains(&second), "{line}");
    }
}

#[test]
fn stories_rest_on_their_events_and_have_no_faults_of_text() {
    let scratch = town();
    for (seed, theme) in [(1, "village"), (2, "village"), (3, "village"), (4, "station"), (5, "station")] {
        let cast = generate(&scratch, seed, &format!("--theme {theme}"));
        let events = events(&scratch);
        let named = ["characters", "places", "items", "houses"].into_iter().flat_map(|kind| list(&cast[kind]));
        let names: Vec<_> = named.map(|thing| text(&thing["name"])).collect();
        assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), names.len(), "two share a name");
        assert_eq!(featured(&cast).count(), 40);
        assert_eq!(texts(&cast).len(), featured(&cast).flat_map(sentences).count(), "two sentences share an id");
        cast["evidence"].as_object().unwrap().values().for_each(|evidence| assert_well_formed(text(&evidence["text"])));
        for one in featured(&cast) {
            assert!(one["alive"] == true && one["summary"].is_object() && !list(&one["voice"]).is_empty(), "{one}");
            assert!(list(&one["relationships"]).iter().all(|tie| tie["with"] != one["id"]), "their own enemy");
            for sentence in sentences(one) {
                assert_well_formed(text(&sentence["text"]));
                let cited: Vec<_> =
                    list(&sentence["events"]).iter().map(|id| &events[id.as_u64().unwrap() as usize]).collect();
                assert!(!cited.is_empty(), "{sentence}");
                for other in list(&sentence["mentions"]) {
                    assert!(
                        cited
                            .iter()
                            .any(|event| ["subject", "object", "indirect"].iter().any(|role| event[role] == *other)),
                        "{sentence}"
                    );
                }
                let hidden =
                    list(&sentence["events"]).iter().any(|id| cast["evidence"][id.to_string()]["secret"] == true);
                assert!(!hidden || sentence["secret"] == true, "gives a secret away: {sentence}");
            }
            assert!(joined(&one["backstory"]).contains(text(&one["name"])), "{one}");
            let shares_a_parent = |other: &Value| {
                other["id"] != one["id"]
                    && list(&other["parents"]).iter().any(|parent| list(&one["parents"]).contains(parent))
            };
            for tie in
                list(&one["relationships"]).iter().filter(|tie| ["brother", "sister"].contains(&text(&tie["kind"])))
            {
                assert!(shares_a_parent(character(&cast, text(&tie["with"]))), "an only child with siblings: {tie}");
            }
        }
    }
}

#[test]
fn a_story_gives_a_wound_and_a_place_as_the_record_does() {
    // Each way to be beaten is a different fact, while the words for a lost eye all mean the same.
    const BEATINGS: [&str; 4] = ["beaten bloody", "unable to stand", "black and blue", "senseless"];
    const LOST_EYE: [&str; 3] = ["without an eye", "half blind", "blind in one eye"];
    let scratch = town();
    let mut shared = 0;
    for seed in 1..=3 {
        let cast = generate(&scratch, seed, "--cast 70 --words 300");
        let events = events(&scratch);
        let theme = scratch.read_json("run/theme.json");
        let mut sides: BTreeMap<u64, BTreeSet<&str>> = BTreeMap::new();
        for one in featured(&cast) {
            for sentence in list(&one["backstory"]) {
                let cited = || list(&sentence["events"]).iter().filter_map(Value::as_u64);
                let wounds: Vec<_> = cited().filter(|&id| events[id as usize]["action"] == "wound").collect();
                let said = |words: &&str| text(&sentence["text"]).contains(words);
                if let ([wound], Some(injury)) = (&wounds[..], BEATINGS.into_iter().chain(LOST_EYE).find(said)) {
                    let record = text(&cast["evidence"][wound.to_string()]["text"]);
                    let same = if LOST_EYE.contains(&injury) { &LOST_EYE[..] } else { &[injury] };
                    assert!(same.iter().any(|words| record.contains(words)), "{sentence}");
                    sides.entry(*wound).or_default().insert(text(&one["id"]));
                }
                for (index, _) in list(&theme["places"])
                    .iter()
                    .enumerate()
                    .filter(|(_, place)| said(&text(place)) && !said(&"a turn at the well"))
                {
                    assert!(cited().any(|id| events[id as usize]["place"] == format!("p{index}")), "{sentence}");
                }
            }
        }
        shared += sides.len();
    }
    assert!(shared > 0, "no wound was told");
}

#[test]
fn words_is_a_ceiling_and_more_room_deepens_a_story() {
    let scratch = town();
    generate(&scratch, 1, "--cast 12");
    let totals = [25, 60, 150, 400].map(|ceiling| {
        let cast = retell(&scratch, json!({}), &format!("--words {ceiling}"));
        let lengths: Vec<_> = featured(&cast).map(|one| joined(&one["backstory"]).split(' ').count()).collect();
        assert!(lengths.len() == 12 && lengths.iter().all(|&length| length <= ceiling), "{ceiling}: {lengths:?}");
        lengths.iter().sum::<usize>()
    });
    assert!(totals.is_sorted_by(|less, more| less < more) && totals[3] < 12 * 220, "{totals:?}");
}

#[test]
fn rats_are_told_by_the_episode_that_made_them_avengers() {
    let scratch = Scratch::new();
    scratch.write("profiles.json", json!({ "profiles": [classic_profile()] }).to_string());
    scratch.write("rats.json", r#"{ "world": { "days": 250 }, "goals": [{ "archetype": "avenger", "at_least": 5 }] }"#);
    scratch.run("generate rats.json --from profiles.json --seed 1 --cast 5 --out run --strict");
    for one in featured(&scratch.read_json("run/cast.json")) {
        assert!(list(&one["backstory"]).iter().any(|sentence| text(&sentence["id"]).contains(".revenge")), "{one}");
        sentences(one).for_each(|sentence| assert_well_formed(text(&sentence["text"])));
    }
    scratch.write(
        "rats.json",
        r#"{ "world": { "food_per_day": 0 }, "goals": [{ "archetype": "avenger", "maximize": true }] }"#,
    );
    assert!(scratch.run("generate rats.json --from profiles.json --seed 1").contains("0 living"));
}

#[test]
fn the_dead_are_told_as_dead_and_children_as_children() {
    let scratch = town();
    scratch.write("town.json", r#"{ "world": { "rules": "society", "mechanisms": { "shocks": 3 } }, "goals": [] }"#);
    let cast = generate(&scratch, 1, "--cast 1000");
    let events = events(&scratch);
    for one in featured(&cast) {
        let alive = one["alive"] == true;
        assert_eq!(one.get("look").is_some(), alive, "{one}");
        assert!(alive || one.get("want").is_none(), "{one}");
        for sentence in list(&one["backstory"]) {
            let cited = || list(&sentence["events"]).iter().map(|id| &events[id.as_u64().unwrap() as usize]);
            for deed in cited().filter(|event| {
                event["subject"] == one["id"] && ["stand", "wound", "kill"].contains(&text(&event["action"]))
            }) {
                assert!(
                    deed["day"].as_i64().unwrap() - one["born"].as_i64().unwrap() >= 18 * 4,
                    "a child veteran: {sentence}"
                );
            }
        }
    }
    assert!(featured(&cast).any(|one| one["alive"] == false));
}
