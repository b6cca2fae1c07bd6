//! Large casts and long histories.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::town::list;

fn with_town(side: u32, years: u32, cast: usize) -> Scratch {
    let scratch = Scratch::new();
    let world =
        json!({ "rules": "society", "width": side, "height": side, "founders": side * side / 8, "years": years });
    let goals = json!([{ "archetype": "feud", "at_least": 1 }]);
    let town = json!({ "world": world, "cast": { "size": cast, "among": "living" }, "goals": goals });
    scratch.write("town.json", town.to_string());
    scratch.write("profiles.json", include_str!("../../benches/engine/society.json"));
    scratch
}

const GENERATE: &str = "generate town.json --from profiles.json --seed 1";

#[test]
fn a_large_cast_is_whole_and_the_same_on_any_threads() {
    let scratch = with_town(46, 50, 420);
    for threads in [1, 3] {
        scratch.run(&format!("{GENERATE} --out {threads} --threads {threads}"));
    }
    assert!(scratch.files("1") == scratch.files("3"));
    let cast = scratch.read_json("1/cast.json");
    let featured: Vec<_> = list(&cast["characters"]).iter().filter(|who| who["featured"] == true).collect();
    assert_eq!(featured.len(), 420);
    assert!(
        featured.iter().all(|who| ["backstory", "summary", "look", "want"].iter().all(|part| !who[part].is_null()))
    );
}

#[test]
fn the_bible_of_a_long_history_holds_all_that_its_stories_cite_and_little_else() {
    let scratch = with_town(24, 1500, 20);
    scratch.run(&format!("{GENERATE} --out run"));
    let (page, whole) = (scratch.read("run/index.html"), scratch.read_json("run/cast.json"));
    let data: Value =
        serde_json::from_str(page.split_once(r#"id="data">"#).unwrap().1.split_once('<').unwrap().0).unwrap();
    let (cast, everyone) = (&data["cast"], list(&whole["characters"]));
    assert_eq!(data["abridged"]["lives"], everyone.len());
    assert!(list(&cast["characters"]).len() < everyone.len() / 2);
    let featured =
        |cast: &Value| Vec::from_iter(list(&cast["characters"]).iter().filter(|who| who["featured"] == true).cloned());
    assert_eq!(featured(cast), featured(&whole));

    fn gather<'a>(value: &'a Value, keys: &[&str], found: &mut Vec<&'a Value>) {
        for (key, inner) in value.as_object().into_iter().flatten() {
            match inner {
                Value::Array(items) if keys.contains(&key.as_str()) => {
                    found.extend(items.iter().filter(|item| !item.is_object()))
                }
                _ if keys.contains(&key.as_str()) => found.push(inner),
                _ => {}
            }
            gather(inner, keys, found);
        }
        value.as_array().into_iter().flatten().for_each(|item| gather(item, keys, found));
    }
    let (mut events, mut people) = (Vec::new(), Vec::new());
    gather(
        &data,
        &["events", "causes", "record", "timeline", "event", "first_blow", "last_blow", "peace"],
        &mut events,
    );
    gather(&data, &["characters", "mentions", "with", "giver", "involves", "known_by"], &mut people);
    let ids: BTreeSet<_> = list(&cast["characters"]).iter().map(|who| who["id"].as_str()).collect();
    assert!(events.len() > 1000 && people.len() > 1000);
    assert_eq!(events.iter().find(|id| id.is_number() && cast["evidence"][id.to_string()].is_null()), None);
    assert_eq!(people.iter().find(|id| !ids.contains(&id.as_str())), None);
}

#[cfg(unix)]
#[test]
fn a_huge_history_is_warned_of_first_and_can_be_stopped_part_way() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let scratch = with_town(90, 5000, 40);
    let checked = scratch.exits(0, "check town.json");
    assert!(String::from_utf8_lossy(&checked.stderr).contains("5.1 million events"));
    let mut run = scratch.command(&format!("{GENERATE} --out run")).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().contains("GB of memory"));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap().success());
    assert_eq!((said.next().as_deref(), run.wait().unwrap().code()), (Some("Stopped."), Some(130)));
    assert!(!scratch.path("run/cast.json").exists());
    assert!(!String::from_utf8_lossy(&scratch.exits(0, "check village").stderr).contains("memory"));
}
