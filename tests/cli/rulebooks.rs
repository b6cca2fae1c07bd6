//! Rulebooks and customs, from a writer's file to the stories and exports.

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::town::{featured, joined, list, text};

fn project(rulebook: &Value, world: Value, goals: Value) -> Scratch {
    let scratch = Scratch::new();
    let mut setting = json!({ "world": world, "goals": goals, "budget": 30, "cast": { "among": "present" } });
    (setting["world"]["rules"], setting["world"]["rulebooks"]) = (json!("society"), json!(["mine"]));
    scratch.write("settings/mine.json", setting.to_string());
    scratch.write("rulebooks/mine.json", serde_json::to_string_pretty(rulebook).unwrap());
    scratch
}

fn generate(scratch: &Scratch, flags: &str) -> Value {
    scratch.run(&format!("generate mine --seed 1 --out run {flags}"));
    scratch.read_json("run/cast.json")
}

#[test]
fn the_first_action_of_the_guide_reaches_goals_stories_quests_and_secrets() {
    let scratch = Scratch::new();
    for block in include_str!("../../docs/rulebooks.md").split("```jsonc\n// ").skip(1) {
        let (name, rest) = block.split_once('\n').unwrap();
        let body = rest.split("```").next().unwrap();
        assert!(body.lines().count() < 15);
        scratch.write(name, body);
    }
    assert!(!String::from_utf8(scratch.exits(0, "check").stderr).unwrap().contains("warning"));
    let cast = generate(&scratch, "--budget 30 --strict");
    let is_slander = |id: &Value| cast["evidence"][id.to_string()]["action"] == "slander";
    assert!(featured(&cast).any(|one| joined(&one["backstory"]).contains("spread a lie about")));
    assert!(
        list(&cast["characters"])
            .iter()
            .flat_map(|one| list(&one["secrets"]))
            .any(|secret| is_slander(&secret["event"]))
    );
    assert!(
        list(&scratch.read_json("run/quests.json")).iter().any(|quest| list(&quest["events"]).iter().any(is_slander))
    );

    // The run stands alone.
    std::fs::remove_dir_all(scratch.path("rulebooks")).unwrap();
    scratch.run("tell run");
    assert_eq!(scratch.read_json("run/cast.json"), cast);
    scratch.write("slanderer.json", r#"{ "event": "self slander _", "at_least": 500 }"#);
    assert!(scratch.run("sift run slanderer.json --why-not c1").contains("slander"));
}

#[test]
fn check_names_the_line_and_fix_of_each_fault() {
    let words = json!({ "did": "acted" });
    let cases = [
        (
            json!({ "actions": { "act": { "roles": { "self": { "in": "maried" } }, "words": words } } }),
            "\"in\"",
            "did you mean `married`?",
        ),
        (
            json!({ "actions": { "act": { "effects": "self wound victim", "words": words } } }),
            "\"effects\"",
            "unknown role `victim`",
        ),
        (
            json!({ "actions": { "act": { "event": "self act victim", "words": words } } }),
            "\"event\"",
            "nothing says who `victim` is",
        ),
        (
            json!({ "actions": { "act": { "after": "self quarel _", "words": words } } }),
            "\"after\"",
            "did you mean `quarrel`?",
        ),
        (json!({ "actions": { "act": { "odds": 0.1 } } }), "\"act\"", "needs its wording"),
        (json!({ "actions": { "act": { "words": { "did": "hit {foe}" } } } }), "\"did\"", "`foe`"),
        (
            json!({ "groups": { "crew": { "size": 3, "ranks": { "hand": "any", "mate": 4 } } } }),
            "\"ranks\"",
            "4 seats cannot be filled from 3",
        ),
        (
            json!({ "groups": { "crew": { "ranks": { "hand": "any", "mate": 0 } } } }),
            "\"mate\"",
            "nobody could hold this rank",
        ),
        (json!({ "chances": { "maime": 0.1 } }), "\"maime\"", "did you mean `maim`?"),
        (json!({ "off": "die" }), "\"off\"", "cannot be off alone"),
        (json!({ "extends": "noire" }), "\"extends\"", "did you mean `noir`?"),
        (
            json!({ "actions": { "act": { "roles": { "child": { "age": [5, 12] } }, "effects": "self wound child", "words": words } } }),
            "\"age\"",
            "nobody under 18",
        ),
        (
            json!({ "actions": {
                "ping": { "after": "other pong|quarrel self", "event": "self ping other", "words": words },
                "pong": { "after": "other ping self", "event": "self pong other", "words": words },
            } }),
            "pong|quarrel",
            "without end (ping -> pong -> ping); give one of them a `delay`",
        ),
    ];
    for (rulebook, at, expected) in cases {
        let scratch = project(&rulebook, json!({}), json!([]));
        let line = 1 + scratch.read("rulebooks/mine.json").lines().position(|line| line.contains(at)).unwrap();
        for command in ["check", "check rulebooks/mine.json", "generate mine"] {
            let message = scratch.refuses(command);
            assert!(
                message.contains(&format!("rulebooks/mine.json:{line}: ")) && message.contains(expected),
                "{command}: {message}"
            );
        }
    }
}

#[test]
fn rules_says_what_stops_an_action() {
    let words = json!({ "did": "acted" });
    let rulebook = json!({
        "states": { "cursed": {} },
        "actions": {
            "stroll": { "words": words },
            "pray": { "roles": { "self": { "in": "cursed" } }, "words": words },
            "wed-again": { "roles": { "self": { "in": "married", "not_in": "married" } }, "words": words },
            "join-in": { "after": "other pray", "words": words },
            "stab": { "roles": { "victim": {} }, "effects": "self kill victim", "words": words },
        },
    });
    let scratch = project(&rulebook, json!({ "rule_out": ["killing"] }), json!([]));
    let trial = scratch.json("rules mine --runs 2 --seed 1");
    let rule = |name: &str| list(&trial["rules"]).iter().find(|rule| rule["name"] == name).unwrap();
    assert!(rule("stroll")["times"].as_f64().unwrap() > 100.0 && rule("stroll")["stopped_by"].is_null());
    for (name, reason) in [
        ("pray", "nobody was `cursed`"),
        ("wed-again", "`self` never met \"not_in\": \"married\""),
        ("join-in", "`other pray` never happened"),
        ("stab", "`kill` is ruled out"),
    ] {
        assert!(text(&rule(name)["stopped_by"]).contains(reason), "{}", rule(name));
    }
    scratch.write(
        "settings/mine.json",
        scratch.read("settings/mine.json").replace("\"goals\":[]", r#""goals":[{"archetype":"stab","at_least":1}]"#),
    );
    assert!(scratch.refuses("generate mine").contains("stab"));
}

#[test]
fn groups_are_counted_by_goals_and_listed_in_every_export() {
    let rulebook = json!({ "groups": {
        "crew": { "count": 2, "size": 8, "ranks": { "hand": "any", "captain": 1 }, "rivals": "crew", "names": ["the Gulls", "the Terns"] },
        "cabal": { "size": 4, "secret": true },
    } });
    let goals = json!([{ "archetype": "captain", "count": 2, "among": "present" }, { "archetype": "benefactor", "in": "crew", "at_least": 1 }]);
    let scratch = project(&rulebook, json!({}), goals);
    let cast = generate(&scratch, "--strict --format csv,obsidian");
    let [first, second, cabal] = list(&cast["groups"]) else { panic!("{}", cast["groups"]) };
    assert!(
        first["rivals"] == json!([second["id"]])
            && list(&cabal["members"]).iter().all(|member| member["secret"] == true)
    );
    let head = &first["members"][0];
    let captain = crate::town::character(&cast, text(&head["character"]));
    assert!(head["title"] == "captain" && captain["trade"] == "captain" && captain["alive"] == true);
    assert!(scratch.read("run/vault/Groups/The Gulls.md").contains("captain. A member from"));
    assert!(scratch.read("run/backstories.md").contains("### The Terns"));
    let mut table = csv::Reader::from_path(scratch.path("run/characters.csv")).unwrap();
    let rows: Vec<std::collections::BTreeMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    let mention = |column: &str, words: &str| rows.iter().any(|row| row[column].contains(words));
    assert!(
        mention("public_standings", "captain (the Gulls)")
            && mention("standings", "cabal")
            && !mention("public_standings", "cabal")
    );
}

#[test]
fn customs_reach_names_dates_and_pronouns() {
    let customs = json!({
        "start_year": 1740, "founded": false, "eras": [{ "name": "the Regency", "from": 1790, "date": "year COUNT of the Regency" }],
        "patronymics": ["PARENTsdottir", "PARENTsson", "PARENTsbur"], "child_takes": "father", "pronouns": { "xe/xem/xyr/xyrs/xemself": "30%" },
    });
    let scratch = project(&json!({}), json!({ "customs": customs, "years": 60 }), json!([]));
    let cast = generate(&scratch, "");
    assert!(text(&cast["today"]["text"]).ends_with("year 11 of the Regency"), "{}", cast["today"]);
    let stories = scratch.read("run/backstories.md");
    assert!(!stories.contains("founding") && !stories.contains("founders") && stories.contains(" xyr "));
    let mut named_after = 0;
    for child in
        list(&cast["characters"]).iter().filter(|one| one["pronouns"] == "she/her" && one["parents"].is_array())
    {
        let father = list(&child["parents"])
            .iter()
            .map(|id| crate::town::character(&cast, text(id)))
            .find(|one| one["pronouns"] == "he/him");
        let Some(given) = father.and_then(|father| text(&father["name"]).split(' ').next()) else { continue };
        assert!(
            text(&child["name"]).contains(&format!(" {}", given.trim_end_matches('s')))
                && text(&child["name"]).ends_with("sdottir"),
            "{}",
            child["name"]
        );
        named_after += 1;
    }
    assert!(named_after > 10);

    let scratch = project(&json!({}), json!({ "customs": { "family_name_first": true } }), json!([]));
    let cast = generate(&scratch, "");
    let house =
        |one: &Value| text(&list(&cast["houses"]).iter().find(|house| house["id"] == one["house"]).unwrap()["name"]);
    assert!(list(&cast["characters"]).iter().all(|one| text(&one["name"]).starts_with(house(one))));
}

#[test]
fn a_project_from_a_genre_is_sound_and_most_of_its_stories_are_its_own() {
    for genre in ["noir", "academy"] {
        let scratch = Scratch::new();
        scratch.run(&format!("init . --from {genre}"));
        assert!(!String::from_utf8(scratch.exits(0, "check").stderr).unwrap().contains("warning"));
        scratch.run(&format!("generate my-{genre} --seed 1 --budget 60 --out run"));
        let (cast, rulebook) =
            (scratch.read_json("run/cast.json"), scratch.read(&format!("rulebooks/my-{genre}.json")));
        let built_in = scratch.run("list rulebooks society");
        let is_own = |id: &Value| {
            let key = format!("\n    {}: {{", cast["evidence"][id.to_string()]["action"]);
            rulebook.contains(&key) && !built_in.contains(&key)
        };
        // A story's id holds the event that it turns on.
        let turn = |one: &Value| {
            Value::from(text(&one["backstory"][0]["id"]).rsplit('.').nth(1).unwrap().parse::<u64>().unwrap())
        };
        let own = featured(&cast).filter(|one| is_own(&turn(one))).count();
        assert!(own > 20, "{own} of 40 in {genre}");
    }
    assert!(Scratch::new().refuses("init . --from nior").contains("did you mean `noir`?"));
}

#[test]
fn a_lawful_death_has_its_own_words_and_no_killer() {
    let hang = json!({
        "roles": { "rogue": {} }, "event": "self hang rogue detail=piracy|treason", "odds": 0.002, "effects": "rogue die", "weight": 8,
        "words": { "did": "had {rogue} hanged for {detail}", "died": "was hanged" },
    });
    let scratch = project(&json!({ "actions": { "hang": hang } }), json!({ "mechanisms": { "strife": 0 } }), json!([]));
    generate(&scratch, "");
    let (log, stories) = (scratch.read("run/events.jsonl"), scratch.read("run/backstories.md"));
    assert!(log.contains(r#""detail":"hang""#) && !log.contains(r#""action":"kill""#));
    assert!(stories.contains(" hanged for piracy.") && !stories.contains("had she") && !stories.contains("had he "));
    let scratch = project(&json!({ "actions": { "hang": hang } }), json!({ "rule_out": "killing" }), json!([]));
    assert!(scratch.run("rules mine --runs 1").contains("`kill` is ruled out"));
}

#[test]
fn tell_says_how_far_a_plot_or_quest_got() {
    let scratch = project(&json!({}), json!({}), json!([]));
    generate(&scratch, "--cast 3");
    let plot = json!({ "match": "self marry _ as=deed", "if": "{?deed.ago<9}", "tells": ["{?deed.secret}{they} married."], "summary": "{they} married." });
    scratch
        .write("own.json", json!({ "version": 2, "extends": "village", "plots": { "elopement": plot } }).to_string());
    let why = |name: &str| {
        String::from_utf8(scratch.exits(0, &format!("tell run --theme own.json --why {name}")).stderr).unwrap()
    };
    let counts = |name| Vec::from_iter(why(name).split_whitespace().filter_map(|word| word.parse::<usize>().ok()));
    assert!(
        matches!(counts("elopement")[..], [fit, allowed, 0, 0] if fit > allowed && allowed > 0),
        "{}",
        why("elopement")
    );
    assert!(
        matches!(counts("grave")[..], [fit, _, allowed, kept] if fit >= allowed && allowed >= kept && fit > 0),
        "{}",
        why("grave")
    );
    assert!(scratch.refuses("tell run --why elopment").contains("did you mean `elopement`?"));
}

#[test]
fn an_experiment_runs_again_when_its_rulebook_changes() {
    let rulebook = |odds| json!({ "actions": { "stroll": { "odds": odds, "words": { "did": "strolled" } } } });
    let scratch = project(&rulebook(0.001), json!({ "years": 10 }), json!([{ "archetype": "stroll", "at_least": 30 }]));
    scratch.write(
        "plan.json",
        json!({ "repeats": 2, "base": { "setting": "mine", "budget": 20 }, "vary": { "profiles": [1, 2] } })
            .to_string(),
    );
    scratch.run("experiment plan.json --out out --seed 1");
    let before = scratch.read("out/results.csv");
    scratch.write("rulebooks/mine.json", rulebook(0.5).to_string());
    scratch.run("experiment plan.json --out out --seed 1");
    assert_eq!(scratch.files("out/cells").len(), 8);
    assert_ne!(scratch.read("out/results.csv"), before);
}
