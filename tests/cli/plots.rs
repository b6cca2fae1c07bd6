//! Plots, and the page that goes with a story.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use crate::prose::assert_well_formed;
use crate::support::Scratch;
use crate::town::{character, events, featured, generate, joined, list, sentences, text, town};

fn plot_of(one: &Value) -> &str {
    text(&one["backstory"][0]["id"]).split('.').skip(1).find(|part| *part != "secret").unwrap()
}

#[test]
fn the_built_in_themes_have_no_misfits_and_no_file_hides_anothers_words() {
    let scratch = Scratch::new();
    scratch.run("check village haven badlands station revenge");
    let mut files = BTreeMap::new();
    for path in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("themes/society")).unwrap() {
        let path = path.unwrap().path();
        let file = std::fs::read_to_string(&path).unwrap();
        let uncommented: String = file.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let theme: Value = serde_json::from_str(&uncommented).unwrap();
        for key in ["plots", "quests", "phrases"].into_iter().filter(|_| !path.ends_with("plain.json")) {
            for name in theme[key].as_object().into_iter().flatten().map(|(name, _)| format!("{key}.{name}")) {
                assert_eq!(files.insert(name.clone(), path.clone()), None, "{name} is also in {path:?}");
            }
        }
    }
}

#[test]
fn each_life_has_one_plot_and_a_page_whose_lines_are_its_own() {
    let scratch = town();
    for (seed, theme) in [(1, "village"), (2, "haven"), (3, "badlands"), (4, "station")] {
        let cast = generate(&scratch, seed, &format!("--theme {theme}"));
        let (events, mut spoken) = (events(&scratch), BTreeSet::new());
        for one in featured(&cast) {
            let plot = format!(".{}.", plot_of(one));
            assert!(list(&one["backstory"]).iter().all(|sentence| text(&sentence["id"]).contains(&plot)), "{one}");
            assert!(["look", "manner", "want", "fear", "speech"].iter().all(|key| one.get(key).is_some()), "{one}");
            for line in list(&one["voice"]).iter().chain(list(&one["rumours"])).chain(one.get("epithet")) {
                assert!(spoken.insert(text(&line["text"])), "said twice: {line}");
            }
            for rumour in list(&one["rumours"]) {
                let event = &events[text(&rumour["id"]).rsplit('.').next().unwrap().parse::<usize>().unwrap()];
                assert_eq!(rumour["true"], event["action"] != "accuse", "{rumour}");
            }
            let is_maiming = |event: &&Value| {
                event["action"] == "wound"
                    && event["object"] == one["id"]
                    && !["beating", "broken-bone"].contains(&text(&event["detail"]))
            };
            let scar = events.iter().rfind(is_maiming);
            assert!(scar.is_none_or(|scar| list(&one["look"]["events"]).contains(&scar["id"])), "{}", one["look"]);
        }
        let distinct = |of: fn(&Value) -> &str| featured(&cast).map(of).collect::<BTreeSet<_>>().len();
        assert!(distinct(plot_of) >= 28 && distinct(|one| text(&one["speech"])) >= 4, "{} plots", distinct(plot_of));
    }
}

#[test]
fn a_writers_plot_takes_in_a_class_of_actions_and_their_beats_still_appear() {
    let scratch = town();
    let theme = json!({
        "extends": "village",
        "actions": { "lend": { "weight": 2, "classes": "dealing" }, "cheat": { "weight": 3, "classes": "dealing" } },
        "plots": { "dealer": { "match": "self @dealing other as=deed", "weight": 900, "tells": "{they} chose to {deed.action} {other}." } },
        "beats": { "wed": { "match": "self marry spouse as=deed", "weight": 5, "says": "{they} wed {spouse.name} in the rain." } },
    });
    scratch.write("mine.json", theme.to_string());
    let cast = generate(&scratch, 1, "--theme mine.json");
    for words in ["chose to lend", "chose to cheat", "in the rain"] {
        assert!(featured(&cast).any(|one| joined(&one["backstory"]).contains(words)), "{words}");
    }
}

#[test]
fn a_run_opens_again_after_its_theme_removed_a_plot_that_a_phrase_was_written_for() {
    let scratch = town();
    let plot = json!({ "match": "self lend borrower as=deed", "tells": "{@dunning}" });
    let base = json!({ "extends": "village", "plots": { "dun": plot }, "phrases": { "dunning": "{they} dunned {borrower}." } });
    scratch.write("themes/base.json", base.to_string());
    scratch.write("themes/mine.json", json!({ "extends": "base", "plots": { "dun": null } }).to_string());
    generate(&scratch, 1, "--cast 3 --theme mine");
    scratch.run("tell run");
}

#[test]
fn a_theme_with_two_places_tells_the_same_plots_in_whole_sentences() {
    let scratch = town();
    scratch.write("city.json", r#"{ "extends": ["village"], "places": ["on Pier 9", "under the El"] }"#);
    let cast = generate(&scratch, 1, "--theme city.json");
    let killings: Vec<_> =
        cast["evidence"].as_object().unwrap().values().filter(|event| event["action"] == "kill").collect();
    assert!(
        killings.len() > 2 && killings.iter().all(|event| text(&event["text"]).contains(" killed ")),
        "{killings:?}"
    );
    featured(&cast).flat_map(sentences).for_each(|sentence| assert_well_formed(text(&sentence["text"])));
    assert!(featured(&cast).any(|one| plot_of(one) == "blood-avenger"));
}

#[test]
fn check_reports_a_phrase_that_does_not_fit_and_a_claim_without_a_guard() {
    let scratch = town();
    let plot = json!({ "match": "self lend debtor as=deed", "tells": ["{they} feared {debtor.their} {@elders}.", "{debtor} never paid."] });
    let phrases = json!({ "bread": "a meal", "raiders": "the mob.", "fled": "she ran", "elders": "the D.A." });
    scratch
        .write("mine.json", json!({ "extends": "village", "phrases": phrases, "plots": { "dun": plot } }).to_string());
    let message = scratch.refuses("check mine.json");
    for place in ["phrases.bread", "phrases.raiders", "phrases.fled", "plots.dun.tells[0]", "plots.dun.tells[1]"] {
        assert!(message.contains(place), "{place}: {message}");
    }
    assert_eq!(message.matches("error: ").count(), 5, "{message}");
    let output =
        scratch.exits(0, "generate town.json --from profiles.json --seed 1 --cast 80 --theme mine.json --out run");
    assert!(String::from_utf8(output.stderr).unwrap().contains("phrases.bread"));
    let book = scratch.read("run/backstories.md");
    assert!(book.contains("the D.A.") && !book.contains("D.A.."));
}

#[test]
fn a_givers_first_quest_is_about_their_story() {
    let scratch = town();
    let cast = generate(&scratch, 1, "");
    let quests = scratch.read_json("run/quests.json");
    let mut givers = 0;
    for own in list(&quests).chunk_by(|first, second| first["giver"] == second["giver"]) {
        let (giver, first) = (character(&cast, text(&own[0]["giver"])), &own[0]);
        let shares = |field, of_quest| {
            let told = list(&giver["backstory"]).iter().chain(list(&giver["public_backstory"]));
            told.flat_map(|sentence: &Value| list(&sentence[field])).any(|id| list(&first[of_quest]).contains(id))
        };
        givers += usize::from(giver["featured"] == true);
        assert!(giver["featured"] == false || shares("events", "events") || shares("mentions", "involves"), "{first}");
    }
    assert!(givers >= 25, "only {givers} of the cast have a quest");
}
