//! A writer's `edits.json`.

use serde_json::{Value, json};

use crate::prose::{assert_well_formed, words};
use crate::town::{character, featured, generate, list, retell, sentences, text, texts, town};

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
fn a_cut_takes_with_it_what_leaned_on_it() {
    let scratch = town();
    let spared = json!({ "match": "self marry spouse as=deed", "weight": 900, "opens": "{self} is hard to please.",
        "tells": ["{they} raised {their} hand to {spouse}. It shook.", "To {their} own surprise, {they} stopped."],
        "ends": "{?spouse.alive}{they} *is glad of that." });
    scratch.write("mine.json", json!({ "extends": "village", "plots": { "spared": spared } }).to_string());
    let before = generate(&scratch, 1, "--cast 12 --theme mine.json");
    let one = featured(&before).find(|one| list(&one["backstory"]).len() == 5).unwrap();
    let ids: Vec<_> = list(&one["backstory"]).iter().map(|sentence| text(&sentence["id"])).collect();
    let left = |edits: Value| {
        let cast = retell(&scratch, json!({ "sentences": edits }), "");
        let story = list(&character(&cast, text(&one["id"]))["backstory"]).iter();
        story.map(|sentence| ids.iter().position(|id| sentence["id"] == *id).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(left(json!({ ids[0]: { "text": "" } })), [1, 2, 3, 4]);
    assert_eq!(left(json!({ ids[1]: { "text": "" }, ids[3]: { "lock": true } })), [0, 3, 4]);
    assert_eq!(left(json!({ ids[1]: { "text": "" } })), [0]);
    let warning = String::from_utf8(scratch.exits(0, "tell run").stderr).unwrap();
    assert!(warning.contains(&format!("{}: leaned on", ids[3])), "{warning}");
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
fn work_on_one_history_outlasts_generating_another_in_its_folder() {
    let scratch = town();
    let first = generate(&scratch, 1, "--cast 3");
    scratch.write("run/quests.csv", "mine");
    scratch.run(&format!("tell run --reword {}", text(&first["featured"][0])));
    let reworded = scratch.read_json("run/cast.json");
    assert_ne!(texts(&reworded), texts(&first));
    generate(&scratch, 2, "--cast 3");
    assert_eq!(texts(&generate(&scratch, 1, "--cast 3")), texts(&reworded));
    assert_eq!(scratch.read("run/quests.csv"), "mine");
}
