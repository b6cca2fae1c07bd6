//! Sensitivity, expressive range and trade-offs.

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::town::list;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// A short-lived town, in which people are asked both to kill and not to.
fn with_town() -> Scratch {
    let scratch = Scratch::new();
    let goals = json!([
        { "archetype": "killer", "at_most": 1 },
        { "archetype": "maimed", "at_least": 4 },
        { "archetype": "=<b>wed", "at_least": 5000 },
    ]);
    let town = json!({
        "world": { "rules": "society", "years": 30, "mechanisms": { "strife": [0, 4], "shocks": 0 } },
        "archetypes": [{ "name": "=<b>wed", "event": "self marry _" }],
        "goals": goals,
        "budget": 40,
    });
    scratch.write("town.json", town.to_string());
    scratch
}

#[test]
fn sensitivity_finds_what_moves_an_archetype_and_not_what_cannot() {
    let scratch = with_town();
    let found = scratch.json("explore sensitivity town.json --worlds 300 --count thief --seed 1 --out a");
    let effect = |quantity: &str, factor: &str| {
        list(&found["effects"]).iter().find(|row| row["quantity"] == quantity && row["factor"] == factor)
    };
    assert_eq!(found["worlds"], 256);
    for (quantity, factor) in [("killer", "wrath"), ("killer", "mechanisms.strife"), ("thief", "greed")] {
        let effect = effect(quantity, factor).unwrap();
        assert!(number(&effect["low"]) > 0.0 && number(&effect["p_holm"]) < 0.05, "{effect}");
    }
    assert!(number(&effect("killer", "mechanisms.work").unwrap()["p_holm"]) > 0.05);
    assert_eq!(effect("killer", "mechanisms.shocks"), None, "it is switched off");

    let rows: Vec<_> =
        csv::Reader::from_path(scratch.path("a/worlds.csv")).unwrap().deserialize().map(Result::unwrap).collect();
    let total = |is_high: bool| -> f64 {
        let half = rows
            .iter()
            .filter(|row: &&std::collections::BTreeMap<String, Value>| (number(&row["wrath"]) >= 0.5) == is_high);
        half.map(|row| number(&row["killer"])).sum()
    };
    assert!(
        ((total(true) - total(false)) / 128.0 - number(&effect("killer", "wrath").unwrap()["effect"])).abs() < 1e-9
    );
    assert!(!scratch.read("a/report.html").contains("<b>") && scratch.read("a/effects.csv").contains("'=<b>wed"));

    scratch.run("explore sensitivity town.json --worlds 300 --count thief --seed 1 --out b --threads 1");
    assert_eq!(scratch.read("a/report.json"), scratch.read("b/report.json"));
    assert!(scratch.refuses("explore sensitivity town.json --worlds 20").contains("use at least 128"));
}

#[test]
fn a_range_shows_which_goal_no_world_reaches() {
    let scratch = with_town();
    let found = scratch.json("explore range town.json --worlds 60 --seed 1 --out range");
    assert_eq!(found["samples"][1], json!({ "profiles": "tuned", "worlds": 15, "met": 0 }));
    let out_of_reach: Vec<_> =
        list(&found["findings"]).iter().filter(|one| one["text"].as_str().unwrap().contains("No world had")).collect();
    assert_eq!(Vec::from_iter(out_of_reach.iter().map(|one| &one["scope"])), ["=<b>wed"]);

    let worlds = scratch.read("range/worlds.csv");
    let few_killers = worlds.lines().filter(|row| row.starts_with("random,0.0,") || row.starts_with("random,1.0,"));
    assert_eq!(found["ranges"][0]["as_asked"], few_killers.count());
    let plots = scratch.files("range/plots");
    assert!(
        plots.len() == 3 && scratch.read("range/plots/killer-maimed.svg").contains("asked for"),
        "{:?}",
        plots.keys()
    );
}

#[test]
fn a_front_gives_up_one_goal_for_the_other_and_its_profiles_can_be_used() {
    let scratch = with_town();
    let found = scratch.json("explore trade-off town.json killer 2 --budget 400 --seed 1 --out front");
    let points: Vec<_> =
        list(&found["front"]).iter().map(|point| (number(&point["first"]), number(&point["second"]))).collect();
    assert!(
        points.len() > 2 && points.windows(2).all(|pair| pair[0].0 > pair[1].0 && pair[0].1 > pair[1].1),
        "{points:?}"
    );
    for (at, point) in [0, points.len() - 1].map(|at| (at, &found["front"][at])) {
        let again = scratch.json(&format!("simulate town.json --from front/front/{}.json --runs 60 --seed 9", at + 1));
        let maimed =
            list(&again["runs"]).iter().map(|world| number(&world["archetypes"]["maimed"])).sum::<f64>() / 60.0;
        let leeway = number(&point["second_high"]) - number(&point["second_low"]) + 0.2;
        assert!((maimed - number(&point["second"])).abs() < leeway, "{maimed} {point}");
    }
    for (goals, message) in
        [("", "name two different goals"), ("killer 1", "name two"), ("kiler 2", "did you mean `killer`")]
    {
        assert!(scratch.refuses(&format!("explore trade-off town.json {goals}")).contains(message), "{goals}");
    }
    assert!(scratch.refuses("explore trade-off revenge").contains("only one goal"));
}
