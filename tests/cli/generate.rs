//! `generate` and `tell`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::Scratch;

pub fn classic_profile() -> Value {
    json!({ "bite": 0.9, "fur": 0.2, "health": 0.6, "lifespan": 0.3, "smell": 0.3, "metabolism": 0.9, "appetite": 0.7,
        "fertility": 0.3, "charm": 0.9, "maturity": 0.3, "gestation": 0.3, "kindness": 0.3 })
}

/// A folder with `town.json`, a society that asks for little, and `profiles.json` for it.
fn town() -> Scratch {
    let scratch = Scratch::new();
    let profile = json!({ "wrath": 0.9, "greed": 0.6, "envy": 0.7, "pride": 0.6, "loyalty": 0.8, "generosity": 0.6,
        "courage": 0.5, "honesty": 0.4, "mercy": 0.6, "passion": 0.5, "curiosity": 0.5, "diligence": 0.5 });
    scratch.write("profiles.json", json!({ "profiles": [profile] }).to_string());
    let goals = json!([{ "archetype": "blood-avenger", "at_least": 1, "among": "living" }]);
    scratch.write(
        "town.json",
        json!({ "world": { "rules": "society" }, "cast": { "among": "living" }, "goals": goals }).to_string(),
    );
    scratch
}

fn generate(scratch: &Scratch, seed: u64, flags: &str) -> Value {
    scratch.run(&format!("generate town.json --from profiles.json --seed {seed} --out run --force {flags}"));
    scratch.read_json("run/cast.json")
}

fn retell(scratch: &Scratch, edits: Value, flags: &str) -> Value {
    scratch.write("run/edits.json", edits.to_string());
    scratch.run(&format!("tell run {flags}"));
    scratch.read_json("run/cast.json")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn character<'a>(cast: &'a Value, id: &str) -> &'a Value {
    &cast["characters"][id[1..].parse::<usize>().unwrap()]
}

fn featured(cast: &Value) -> impl Iterator<Item = &Value> {
    list(&cast["featured"]).iter().map(|id| character(cast, text(id)))
}

fn sentences(character: &Value) -> impl Iterator<Item = &Value> {
    let beside = ["summary", "public_summary", "want", "epithet"].into_iter().filter_map(|key| character.get(key));
    list(&character["backstory"]).iter().chain(list(&character["voice"])).chain(beside)
}

fn texts(cast: &Value) -> BTreeMap<&str, &str> {
    featured(cast).flat_map(sentences).map(|sentence| (text(&sentence["id"]), text(&sentence["text"]))).collect()
}

fn events(scratch: &Scratch) -> Vec<Value> {
    scratch.read("run/events.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn assert_well_formed(line: &str) {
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
            let story =
                list(&one["backstory"]).iter().map(|sentence| text(&sentence["text"])).collect::<Vec<_>>().join(" ");
            assert!(story.contains(text(&one["name"])), "{story}");
            // With nobody else in it, a sentence can only use its owner's pronouns.
            let wrong = if one["pronouns"] == "she/her" { ["he", "him", "his"] } else { ["she", "her", "hers"] };
            let alone = list(&one["backstory"])
                .iter()
                .filter(|sentence| !text(&sentence["id"]).contains(".now") && list(&sentence["mentions"]).is_empty());
            for sentence in alone.filter(|sentence| text(&sentence["id"]).matches('.').count() < 3) {
                assert!(
                    !words(text(&sentence["text"])).iter().any(|word| wrong.contains(&word.as_str())),
                    "{sentence}"
                );
            }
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
fn a_shared_event_is_the_same_from_both_sides() {
    const INJURIES: [&str; 7] = [
        "beaten bloody",
        "unable to stand",
        "black and blue",
        "senseless",
        "without an eye",
        "half blind",
        "blind in one eye",
    ];
    let scratch = town();
    let mut shared = 0;
    for seed in 1..=3 {
        let cast = generate(&scratch, seed, "--cast 70 --words 300");
        let events = events(&scratch);
        let theme = scratch.read_json("run/theme.json");
        let mut sides: BTreeMap<u64, BTreeSet<&str>> = BTreeMap::new();
        for one in featured(&cast) {
            // What someone does for a living today is no event's place.
            for sentence in list(&one["backstory"]).iter().filter(|sentence| !text(&sentence["id"]).ends_with(".now")) {
                let cited = || list(&sentence["events"]).iter().filter_map(Value::as_u64);
                let wounds: Vec<_> = cited().filter(|&id| events[id as usize]["action"] == "wound").collect();
                let said = |words: &&str| text(&sentence["text"]).contains(words);
                if let ([wound], Some(injury)) = (&wounds[..], INJURIES.into_iter().find(said)) {
                    assert!(text(&cast["evidence"][wound.to_string()]["text"]).contains(injury), "{sentence}");
                    sides.entry(*wound).or_default().insert(text(&one["id"]));
                }
                for (index, _) in list(&theme["places"]).iter().enumerate().filter(|(_, place)| said(&text(place))) {
                    assert!(cited().any(|id| events[id as usize]["place"] == format!("p{index}")), "{sentence}");
                }
            }
        }
        shared += sides.values().filter(|tellers| tellers.len() > 1).count();
    }
    assert!(shared > 0, "no wound was told twice");
}

#[test]
fn the_cast_is_an_ensemble_around_what_was_asked_for() {
    let scratch = town();
    let cast = generate(&scratch, 6, "--strict");
    let avenger = featured(&cast).find(|one| list(&one["archetypes"]).contains(&"blood-avenger".into())).unwrap();
    assert!(
        list(&avenger["backstory"]).iter().any(|sentence| text(&sentence["id"]).contains(".avenged.")),
        "{avenger}"
    );
    let events = events(&scratch);
    for one in featured(&cast) {
        let roles = |event: &Value| ["subject", "object", "indirect"].map(|role| event[role].clone());
        let met = events.iter().map(roles).filter(|roles| roles.contains(&one["id"])).flatten();
        let siblings = featured(&cast)
            .filter(|other| list(&other["parents"]).iter().any(|parent| list(&one["parents"]).contains(parent)));
        let touched = met
            .chain(siblings.map(|other| other["id"].clone()))
            .filter(|id| *id != one["id"] && list(&cast["featured"]).contains(id));
        assert!(touched.map(|id| id.to_string()).collect::<BTreeSet<_>>().len() >= 2, "{}", one["name"]);
    }
}

#[test]
fn words_sets_the_length() {
    let scratch = town();
    generate(&scratch, 1, "--cast 12");
    let lengths = [20, 80, 150, 300].map(|length| {
        let cast = retell(&scratch, json!({}), &format!("--words {length}"));
        let count = |one: &Value| {
            list(&one["backstory"]).iter().map(|sentence| text(&sentence["text"]).split(' ').count()).sum::<usize>()
        };
        featured(&cast).map(count).sum::<usize>() / 12
    });
    assert!(
        lengths[0] < 55 && (60..105).contains(&lengths[1]) && (120..180).contains(&lengths[2]) && lengths[3] > 200,
        "{lengths:?}"
    );
}

#[test]
fn one_seed_gives_the_same_bytes_at_any_thread_count() {
    let scratch = town();
    let files = [1, 2, 7].map(|threads| {
        scratch.run(&format!("generate town.json --budget 30 --seed 3 --cast 8 --threads {threads} --out run --force"));
        ["profiles.json", "history.csv", "events.jsonl", "cast.json", "quests.json", "index.html"]
            .map(|name| scratch.read(&format!("run/{name}")))
    });
    assert!(files[0] == files[1] && files[0] == files[2]);
    scratch.run("tell run");
    assert!(scratch.read("run/cast.json") == files[0][3] && scratch.read("run/index.html") == files[0][5]);
}

#[test]
fn an_edit_applies_everywhere_and_rewords_nothing_else() {
    let scratch = town();
    let before = generate(&scratch, 1, "--format csv,ink,dot");
    let (id, dropped) = (text(&before["featured"][0]), text(&before["featured"][1]));
    let old_name = text(&character(&before, id)["name"]);
    let added =
        list(&before["characters"]).iter().find(|one| one["alive"] == false && one["age"].as_i64() > Some(50)).unwrap();
    let edits = json!({ "characters": {
        old_name: { "name": "Zed Quux", "pronouns": "they/them" }, dropped: { "featured": false }, text(&added["id"]): { "featured": true },
    } });
    let after = retell(&scratch, edits, "");
    for file in
        ["cast.json", "quests.json", "backstories.md", "index.html", "characters.csv", "cast.ink", "relationships.dot"]
    {
        assert!(!scratch.read(&format!("run/{file}")).contains(old_name), "{file} keeps the old name");
    }
    assert!(
        character(&after, dropped)["featured"] == false
            && !list(&character(&after, text(&added["id"]))["backstory"]).is_empty()
    );
    let renamed = character(&after, id);
    sentences(renamed).for_each(|sentence| assert_well_formed(text(&sentence["text"])));
    assert!(
        list(&renamed["backstory"]).iter().any(|sentence| words(text(&sentence["text"])).contains(&"they".to_owned()))
    );
    let untouched = |one: &&Value| {
        ![id, dropped].contains(&text(&one["id"]))
            && !sentences(one).any(|sentence| list(&sentence["mentions"]).contains(&id.into()))
    };
    assert!(featured(&before).filter(untouched).count() > 15);
    for one in featured(&before).filter(untouched) {
        assert!(sentences(one).eq(sentences(character(&after, text(&one["id"])))), "{}", one["name"]);
    }
}

#[test]
fn locked_and_replaced_sentences_outlast_rewording() {
    let scratch = town();
    let before = generate(&scratch, 2, "");
    let one = featured(&before).next().unwrap();
    let (id, story) = (text(&one["id"]), list(&one["backstory"]));
    let (locked, replaced) = (text(&story[0]["id"]), text(&story[story.len() - 1]["id"]));
    let mine = format!("{}  keeps a owl.", text(&one["name"]));
    let mut edits = json!({ "sentences": { locked: { "lock": true }, replaced: { "text": mine } } });
    let after = retell(&scratch, edits.clone(), &format!("--reword {id}"));
    let (old, new) = (texts(&before), texts(&after));
    assert_eq!((new[locked], new[replaced]), (old[locked], mine.as_str()));
    let (own, others): (Vec<_>, Vec<_>) =
        old.iter().filter(|(key, _)| **key != replaced).partition(|(key, _)| key.starts_with(&format!("{id}.")));
    assert!(own.iter().any(|(key, words)| new.get(*key) != Some(words)), "nothing was reworded");
    assert!(others.iter().all(|(key, words)| new[*key] == **words));
    assert_eq!(retell(&scratch, edits.clone(), ""), after, "the rewording did not last");
    edits["characters"] = json!({ id: { "name": "Zed Quux" } });
    assert_eq!(texts(&retell(&scratch, edits, ""))[replaced], "Zed Quux  keeps a owl.");
}

#[test]
fn edits_that_do_not_apply_are_reported_and_kept() {
    let scratch = town();
    generate(&scratch, 1, "--cast 3");
    let history = scratch.read_json("run/edits.json")["history"].clone();
    let edits = json!({ "history": history, "characters": { "c1": { "name": "Zed Quux" }, "Nobody": {} }, "sentences": { "c1.gone": { "lock": true } } });
    scratch.write("run/edits.json", edits.to_string());
    assert_eq!(list(&scratch.json("tell run")["unapplied_edits"]).len(), 2);
    let result = scratch.json("generate town.json --from profiles.json --seed 2 --cast 3 --out run --force");
    assert!(text(&result["unapplied_edits"][0]).contains("another history"));
    assert!(!scratch.read("run/cast.json").contains("Zed Quux"));
    assert_eq!(scratch.read("run/edits.json"), edits.to_string());
}

#[test]
fn a_miss_is_explained_and_fails_under_strict() {
    let scratch = town();
    scratch.write("town.json", r#"{ "world": { "rules": "society", "years": 2 }, "goals": [{ "archetype": "blood-avenger", "at_least": 9 }] }"#);
    let shown = scratch.run("generate town.json --from profiles.json --seed 1");
    assert!(shown.contains("MISSED") && shown.contains("blood-avenger: "), "{shown}");
    scratch.exits(3, "generate town.json --from profiles.json --seed 1 --strict");
    assert!(scratch.path("runs/town/cast.json").exists() && scratch.path("runs/town-2/cast.json").exists());
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let scratch = town();
    scratch.write("slip.json", "{\n\"goals\": [{ \"archetype\": \"avanger\", \"at_least\": 1 }] }");
    let message = scratch.refuses("generate slip.json --out run");
    assert!(message.contains("slip.json:2") && message.contains("did you mean `avenger`?"), "{message}");
    scratch.write("calm.json", r#"{ "world": { "rules": "society", "rule_out": "killing" }, "goals": [{ "archetype": "killer", "at_least": 1 }] }"#);
    assert!(scratch.refuses("generate calm.json --out run").contains("kill"));
    assert!(!scratch.path("run").exists());
    scratch.write("run/notes.txt", "mine");
    assert!(scratch.refuses("generate town.json --out run").contains("--force"));
    assert!(scratch.refuses("tell run").contains("not a finished run"));
}

#[test]
fn a_run_from_a_newer_release_or_with_another_log_is_refused() {
    let scratch = town();
    generate(&scratch, 1, "--cast 2");
    let log = scratch.read("run/events.jsonl");
    scratch.write("run/events.jsonl", log.lines().take(500).collect::<Vec<_>>().join("\n"));
    assert!(scratch.refuses("tell run").contains("not the history"));
    scratch.write("run/telling.json", r#"{ "version": 2 }"#);
    assert!(scratch.refuses("tell run").contains("newer bygones"));
}

#[test]
fn rats_are_told_by_the_episode_that_made_them_avengers() {
    let scratch = Scratch::new();
    scratch.write("profiles.json", json!({ "profiles": [classic_profile()] }).to_string());
    scratch.write("rats.json", r#"{ "world": { "days": 250 }, "goals": [{ "archetype": "avenger", "at_least": 5 }] }"#);
    scratch.run("generate rats.json --from profiles.json --seed 1 --cast 5 --out run --strict");
    for one in featured(&scratch.read_json("run/cast.json")) {
        assert!(list(&one["backstory"]).iter().any(|sentence| text(&sentence["id"]).contains(".revenge.")), "{one}");
        sentences(one).for_each(|sentence| assert_well_formed(text(&sentence["text"])));
    }
    scratch.write(
        "rats.json",
        r#"{ "world": { "food_per_day": 0 }, "goals": [{ "archetype": "avenger", "maximize": true }] }"#,
    );
    assert!(scratch.run("generate rats.json --from profiles.json --seed 1").contains("0 living"));
}

#[test]
fn another_simulators_log_can_be_told() {
    let scratch = Scratch::new();
    let example = |name: &str| format!("'{}/examples/other-simulator/{name}'", env!("CARGO_MANIFEST_DIR"));
    let (log, theme, vocabulary) = (example("town.jsonl"), example("theme.json"), example("vocabulary.json"));
    scratch.run(&format!("tell {log} --theme {theme} --vocabulary {vocabulary} --seed 1 --out run"));
    let stories = scratch.read("run/backstories.md");
    assert!(stories.contains("Ada Finch") && stories.contains("married"), "{stories}");
}

#[test]
fn the_dead_are_told_as_dead_and_children_as_children() {
    let scratch = town();
    scratch.write("town.json", r#"{ "world": { "rules": "society", "mechanisms": { "shocks": 3 } }, "goals": [] }"#);
    let cast = generate(&scratch, 1, "--cast 1000");
    let events = events(&scratch);
    let mut recoveries = 0;
    for one in featured(&cast) {
        let tells = |beat: &str| {
            list(&one["backstory"]).iter().any(|sentence| text(&sentence["id"]).split('.').nth(1) == Some(beat))
        };
        let alive = one["alive"] == true;
        assert_eq!((tells("now") || tells("now-away"), tells("now-dead")), (alive, !alive), "{one}");
        assert!(alive || one.get("want").is_none(), "{one}");
        for sentence in list(&one["backstory"]) {
            let cited = || list(&sentence["events"]).iter().map(|id| &events[id.as_u64().unwrap() as usize]);
            if [".survived-plague.", ".was-nursed."].iter().any(|beat| text(&sentence["id"]).contains(beat)) {
                recoveries += 1;
                let illness =
                    |death: &Value| cited().any(|event| [&event["id"], &event["cause"]].contains(&&death["cause"]));
                let fatal = |event: &Value| {
                    event["action"] == "die"
                        && event["subject"] == one["id"]
                        && event["cause"].is_number()
                        && illness(event)
                };
                assert!(!events.iter().any(fatal), "said to survive what killed them: {sentence}");
            }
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
    assert!(recoveries > 0 && featured(&cast).any(|one| one["alive"] == false));
}
