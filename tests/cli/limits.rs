//! Past a limit, a file is refused at once, and with little memory.

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::town::classic_profile;

#[track_caller]
fn assert_refused(scratch: &Scratch, arguments: &str, words: &str) {
    let arguments = format!("{arguments} --threads 1");
    #[cfg(target_os = "linux")]
    let output = scratch.under_limit("-v 400000", &arguments);
    #[cfg(not(target_os = "linux"))]
    let output = scratch.command(&arguments).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(words), "{arguments}: {}: {message}", output.status);
    assert!(!scratch.path("runs").exists(), "{arguments} began work");
}

#[test]
fn worlds_too_large_to_simulate_or_to_tell() {
    let scratch = Scratch::new();
    for (world, words) in [
        (json!({ "width": 4_000_000_000_u32 }), "from 1 to 1000"),
        (json!({ "days": 2_000_000_000 }), "from 1 to 1000000"),
        (json!({ "founders": 101 }), "do not fit"),
        (json!({ "width": 1000, "height": 1000, "days": 1_000_000 }), "too long"),
        (json!({ "width": 1000, "height": 1000, "food_per_day": 100_000 }), "limit of 6000000 events"),
        (json!({ "rules": "society", "width": 70_000 }), "from 4 to 4096"),
        (json!({ "rules": "society", "years": 4_000_000_000_u32 }), "from 1 to 5000"),
        (json!({ "rules": "society", "width": 4000, "height": 4000 }), "limit of 5000000"),
        (json!({ "rules": "society", "width": 1500, "height": 1500 }), "limit of 6000000 events"),
    ] {
        scratch.write("huge.json", json!({ "world": world, "goals": [] }).to_string());
        assert_refused(&scratch, "generate huge.json", words);
    }
}

#[test]
fn files_too_large_or_too_deep() {
    let scratch = Scratch::new();
    scratch.write("profiles.json", json!({ "profiles": [classic_profile()] }).to_string());
    std::fs::File::create(scratch.path("large.json")).unwrap().set_len(2 << 30).unwrap();
    scratch.write("deep.json", format!("{{\"day\": {}1{}}}", "[".repeat(200_000), "]".repeat(200_000)));
    let readers = [
        "generate FILE",
        "generate village --theme FILE",
        "simulate revenge --from FILE",
        "experiment FILE",
        "sift FILE avenger",
        "compare FILE",
        "quest format FILE",
        "direct offer FILE",
    ];
    for reader in readers {
        assert_refused(&scratch, &reader.replace("FILE", "large.json"), "large.json: larger than the limit");
        assert_refused(&scratch, &reader.replace("FILE", "deep.json"), "deep.json:1");
    }
}

#[test]
fn patterns_and_phrases_that_multiply_or_run_in_a_circle() {
    let scratch = Scratch::new();
    let setting = |archetypes: Value| {
        let goals = json!([{ "archetype": "a", "at_least": 1 }]);
        scratch.write("setting.json", json!({ "archetypes": archetypes, "goals": goals }).to_string());
    };
    let either = json!({ "any": [{ "event": "self eat" }, { "event": "self move" }] });
    setting(json!([{ "name": "a", "all": vec![either; 60] }]));
    assert_refused(&scratch, "generate setting.json", "limit");
    setting(json!([{ "name": "a", "is": "b" }, { "name": "b", "is": "a" }]));
    assert_refused(&scratch, "generate setting.json", "a -> b -> a");

    let theme = |depth: usize, uses: usize| {
        let phrase = |level: usize| (format!("p{level}"), json!(format!("{{@p{}}}", level + 1).repeat(uses)));
        let ends = [("raiders".to_owned(), json!("{@p0}")), (format!("p{depth}"), json!("ha"))];
        let phrases: serde_json::Map<_, _> = (0..depth).map(phrase).chain(ends).collect();
        scratch.write("theme.json", json!({ "extends": "village", "phrases": phrases }).to_string());
    };
    for (depth, uses) in [(50_000, 1), (9, 30)] {
        theme(depth, uses);
        assert_refused(&scratch, "generate village --theme theme.json", "limit");
    }
}
