use serde_json::json;

use super::*;
use crate::quest::text::tests::outline;

#[test]
fn the_third_person_becomes_the_givers_own() {
    let outline = outline(json!({
        "objective": "go", "quest_giver": { "name": "Ida Marsh", "description": "an old woman" },
        "characters": [{ "name": "Tom", "description": "a male thief" }, { "name": "Bess", "description": "a girl" }]
    }));
    let table = Placeholders::of(&outline);
    for (told, retold) in [
        ("Ida Marsh wants the player to find her ring", "I want you to find my ring"),
        ("return Ida's ring to her", "return my ring to me"),
        ("let Ida know that the player is safe", "let me know that you are safe"),
        ("Tom robbed Ida, but she never watches his house", "Tom robbed me, but I never watch his house"),
        ("Ida and Tom quarrelled: they never speak", "Tom and I quarrelled: we never speak"),
        ("Tom was a friend of Ida", "Tom was a friend of mine"),
        ("the old house of Ida holds a tool of Ida", "my old house holds a tool of mine"),
        ("a statue of Ida stands in front of Ida", "a statue of me stands in front of me"),
        ("Ida has a pack on her back", "I have a pack on my back"),
        ("go with Ida", "come with me"),
        ("so Ida and her son left", "so my son and I left"),
        ("Ida, Tom and Bess left", "Bess, Tom and I left"),
        ("Ida warned her not to go", "I warned her not to go"),
        ("Bess lost her doll near Ida's house", "Bess lost her doll near my house"),
        ("Ida and Tom were friends", "Tom and I were friends"),
        ("the man who cheated Ida is dead", "the man who cheated me is dead"),
        ("Ida was ill and doesn't sleep", "I was ill and don't sleep"),
        ("the player keeps what they find", "you keep what you find"),
        ("the player saw wolves: they are hungry", "you saw wolves: they are hungry"),
        ("the ring Ida lost was Ida's", "the ring I lost was mine"),
        ("Ida gives the player a key", "I will give you a key"),
    ] {
        assert_eq!(Voice::new(&outline, &table).retell(told), retold);
    }
}

#[test]
fn several_nameless_givers_say_we() {
    let outline = outline(json!({
        "objective": "free the three sisters", "quest_giver": { "description": "the three sisters" },
        "tools": ["the sisters were locked in by their uncle"]
    }));
    for seed in 0..20 {
        let text = write(&Brief::new(&outline, None), seed);
        assert!(text.contains("We were locked in by our uncle.") && text.contains("free us."), "{text}");
        assert!(!has_word(&text, "I") && !has_word(&text, "me"), "{text}");
    }
}

#[test]
fn notes_on_people_and_places_become_speech() {
    let outline = outline(json!({
        "objective": "warn Bess and Tom", "tools": ["the Ashby mill is in Ashby"],
        "locations": [{ "name": "Ashby", "description": "a town" }], "quest_giver": { "name": "Ida", "description": "a woman" },
        "first_tasks": ["ask about Fenni and the Bakers Guild"],
        "first_task_locations": [{ "name": "Drowned Rat", "description": "an inn" }],
        "characters": [{ "name": "Tom", "description": "a smith, hates rats, a man" }],
        "groups": [{ "name": "Fenni", "description": "a tribe" }, { "name": "Bakers Guild", "description": "a rich club" }]
    }));
    let text = write(&Brief::new(&outline, None), 1);
    for words in
        ["Ida.", "Tom is a smith, who hates rats.", "the Drowned Rat", "about the Fenni", "is in Ashby", "Fenni are a"]
    {
        assert!(text.contains(words), "{words} is not in {text}");
    }
    assert!(!text.contains("Guild are") && !text.contains("man"), "{text}");
}

#[test]
fn a_sentence_mends_the_slips_of_a_hasty_note() {
    assert_eq!(
        sentence("the box holds holds an used key,and a axe , too"),
        "The box holds a used key, and an axe, too."
    );
}

#[test]
fn a_reward_is_a_thing_or_a_promise() {
    for (reward, expected) in [
        ("iron helmet", " an iron helmet."),
        ("sword training from Ida", " sword training from me."),
        ("whatever the player finds", " whatever you find."),
        ("Ida teaches the player to fish", "I will teach you to fish."),
        ("the ferry will be free", "he ferry will be free."),
    ] {
        let quest =
            json!({ "objective": "go", "quest_giver": { "name": "Ida" }, "reward": [{ "description": reward }] });
        let text = write(&Brief::new(&outline(quest), None), 1);
        let is_offered = REWARD.iter().any(|wording| text.contains(wording.trim_end_matches("{}")));
        assert!(text.contains(expected) && is_offered == expected.starts_with(' '), "{text}");
    }
}
