//! The short and family names of the writer's own characters.

use serde_json::{Value, json};

use crate::town::{list, sentences, text, town};

/// The cast, and what was said on standard error.
fn cast_with(characters: Value) -> (Value, String) {
    let scratch = town();
    scratch.write(
        "town.json",
        json!({ "world": { "rules": "society" }, "goals": [], "characters": characters }).to_string(),
    );
    let output = scratch.exits(0, "generate town.json --from profiles.json --seed 1 --cast 5 --out run");
    (scratch.read_json("run/cast.json"), String::from_utf8(output.stderr).unwrap())
}

fn housemates<'a>(cast: &'a Value, name: &str) -> Vec<&'a str> {
    let house = &list(&cast["characters"]).iter().find(|one| one["name"] == name).unwrap()["house"];
    let others = list(&cast["characters"]).iter().filter(|one| one["house"] == *house && one["name"] != name);
    others.map(|one| text(&one["name"])).collect()
}

#[test]
fn a_stated_family_name_is_shared_in_the_order_in_which_it_is_written() {
    let (cast, warnings) = cast_with(
        json!([{ "name": "Kim Minjun", "family": "Kim", "archetype": "orphan" }, { "name": "Anneke van der Berg", "alive": true }]),
    );
    assert!(!warnings.contains("more than one way"), "{warnings}");
    let (kims, bergs) = (housemates(&cast, "Kim Minjun"), housemates(&cast, "Anneke van der Berg"));
    assert!(!kims.is_empty() && kims.iter().all(|name| name.starts_with("Kim ")), "{kims:?}");
    assert!(!bergs.is_empty() && bergs.iter().all(|name| name.contains(" van der Berg")), "{bergs:?}");
    let minjun = list(&cast["characters"]).iter().find(|one| one["name"] == "Kim Minjun").unwrap();
    assert!(sentences(minjun).all(|sentence| !text(&sentence["text"]).contains("Kim's")), "{minjun}");
}

#[test]
fn a_name_that_could_be_read_two_ways_is_left_whole_with_a_message() {
    let (cast, warnings) = cast_with(json!([{ "name": "Sister Perpetua" }]));
    assert!(
        warnings.contains("Sister Perpetua can be read more than one way") && warnings.contains("`family`"),
        "{warnings}"
    );
    assert!(housemates(&cast, "Sister Perpetua").iter().all(|name| !name.contains("Perpetua")));
}
