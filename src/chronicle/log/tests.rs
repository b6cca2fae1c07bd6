use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::flat::read_flat;
use super::own::read_own;
use super::raw_event::RawEvent;
use super::value::FieldValue;
use super::{Dialect, Log, VocabularyFile, write};
use crate::chronicle::{Action, Chronicle, EventId, Slot, Vocabulary};
use crate::error::Result;
use crate::input::{Document, Source};
use crate::random::stream;
use crate::world::{ALLELES, Route, Rules, Simulator};

fn read(text: &str) -> Result<Log> {
    Log::read(&Source::new("log", text), Vocabulary::standard())
}

fn text_of(chronicle: &Chronicle) -> String {
    let mut bytes = Vec::new();
    write(chronicle, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

const PLAIN: &str = r#"{"id":0,"day":-3,"action":"greet","subject":"Åsa \"A\"","object":"李"}
{"id":1,"day":2,"action":"kill","subject":"李","object":"Åsa \"A\"","place":"ford","cause":0,"also":[0],"secret":true}
"#;

#[test]
fn simulated_histories_read_back_to_the_same_ids() {
    for rules in [Rules::default(), Rules::Society(Default::default())] {
        let history = Simulator::new(&rules).record(&rules, &Route::straight(&vec![[0.5; ALLELES]].into(), 3)).unwrap();
        let log = read(&text_of(&history)).unwrap();
        assert!(history.events.len() > 1000 && log.chronicle.events == history.events);
        assert_eq!(log.chronicle.characters, history.characters);
        assert!(log.chronicle.labels.characters.is_empty() && log.warnings.is_empty());
    }
}

#[test]
fn a_log_reads_the_same_however_it_was_saved() {
    let ways = [
        PLAIN.to_owned(),
        format!("\u{feff}// a note\r\n\r\n{}/* the\nend */", PLAIN.replace('\n', " // why\r\n\r\n")),
        format!("[\n{}]", PLAIN.replace('\n', ",\n")),
        PLAIN.replace("}\n", ",}\n"),
        PLAIN.replace(",\"", ",\n  /* } */ \""),
        PLAIN.replace("\"day\":2", "\" Day \":\" 2 \"").replace("kill", " KILL ").replace("true", "\"yes\""),
        PLAIN
            .replace("\"cause\":0", "\"cause\":\"0\",\"item\":null,\"house\":\"\",\"mood\":{\"a\":[1]}")
            .replace("[0]", "0.0"),
        PLAIN.replace("\"id\":0,", "").replace("\"id\":1,", "").replace('李', "\\u674e"),
    ];
    for text in ways {
        let log = read(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((text_of(&log.chronicle).as_str(), log.warnings), (PLAIN, Vec::new()), "{text}");
    }
}

#[test]
fn foreign_ids_are_kept_and_loose_ends_are_counted() {
    let log = read(
        r#"{"id":"a","day":1,"action":"x","subject":"c5","cause":"gone"}
           {"id":70,"day":1,"action":"x","subjet":"c1","cause":"a"}
           {"id":71,"day":1,"action":"x","about":70,"also":["a",70]}"#,
    )
    .unwrap();
    let events = &log.chronicle.events;
    assert_eq!((events[0].cause, events[1].cause), (None, Some(EventId::new(0))));
    assert_eq!(
        (log.id(events[2].about.unwrap()), log.id(events[2].also.unwrap())),
        (super::Id::Number(70), super::Id::Name("a".into()))
    );
    assert_eq!(log.chronicle.characters, 1, "c5 alone does not imply c0 to c4");
    assert_eq!(log.warnings.len(), 3);
    assert!(log.warnings[0].to_string().contains("`subjet` is ignored; did you mean `subject`?"));
}

#[test]
fn every_fault_names_its_line() {
    let text = r#"{"day":5,"action":"x"}
        {"day":4,"action":"x"}
        {"day":4.5,"action":"x","subject":["a","b"]}

        {"day":6,"id":0,"secret":"maybe"}
        {"day":6,"action":"x","subj"#;
    let message = read(text).unwrap_err().to_string();
    let expected =
        ["2: day: 4 comes after", "3: day: expected", "3: subject:", "5: action:", "5: secret:", "5: id:", "6:"];
    assert_eq!(message.lines().count(), expected.len(), "{message}");
    for (line, start) in message.lines().zip(expected) {
        assert!(line.starts_with(&format!("log:{start}")), "{line}");
    }
    assert!(read("[{\"day\":1,\"action\":\"x\"},").unwrap_err().to_string().contains("cut short"));
    assert!(read("day,action\n1,x").unwrap_err().to_string().starts_with("log:1: expected an event"));
}

#[test]
fn mangled_logs_never_panic_and_what_is_read_survives_rewriting() {
    let pieces =
        ["{", "}", "[", "]", ",", "\"", ":", "\n", "/*", "*/", "//", "\\", "é", "1e99", "-", "null", "\"id\":7,", "'"];
    let mut accepted = 0;
    for seed in 0..3000 {
        let mut random = stream(seed, "log", 0);
        let mut text = PLAIN.to_owned();
        for _ in 0..random.random_range(1..4) {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + random.random_range(0..4)).max(start);
            text.replace_range(start..end, pieces.choose(&mut random).unwrap());
        }
        if let Ok(log) = read(&text) {
            accepted += 1;
            assert_eq!(read(&text_of(&log.chronicle)).unwrap().chronicle.events.len(), log.chronicle.events.len());
        }
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn the_short_cut_agrees_with_the_full_parser() {
    let pieces = [
        "",
        " ",
        "0",
        "7",
        "9999999999999999",
        "999999999999999999",
        "99999999999999999999",
        ".5",
        "e3",
        "-",
        "\"",
        "\\",
        "\t",
        "\u{a0}",
        "é",
        ",",
        ":",
        "}",
        "{",
    ];
    let mut accepted = 0;
    for seed in 0..5000 {
        let mut random = stream(seed, "flat", 0);
        let mut text = r#"{"id":0, "day": 12,"action":"go","subject":"Ann of the Long Meadow"}"#.to_owned();
        let start = random.random_range(1..text.len() - 2);
        text += " and some more";
        text.replace_range(start..start + random.random_range(0..3), pieces.choose(&mut random).unwrap());
        let (mut record, mut expected) = (RawEvent::default(), RawEvent::default());
        if let Some(length) = read_flat(&text, &mut record) {
            for (name, value) in serde_json::from_str::<BTreeMap<&str, FieldValue<'_>>>(&text[..length]).unwrap() {
                let key = expected.key(name);
                expected.put(key, || value);
            }
            assert_eq!((record.values, record.spellings), (expected.values, expected.spellings), "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 1000, "{accepted}");
}

#[test]
fn the_short_cut_for_our_own_logs_agrees_with_the_full_reader() {
    let agrees = |text: &str| {
        let Some(quick) = read_own(text.as_bytes(), &Vocabulary::standard()) else { return false };
        let full = Log::from_any_json(&Source::new("log", text), Vocabulary::standard(), &Dialect::default()).unwrap();
        assert_eq!(format!("{:?}", Log::from(quick)), format!("{full:?}"), "{text}");
        true
    };
    for rules in Rules::each() {
        let route = Route::straight(&vec![[0.6; ALLELES]].into(), 1);
        assert!(agrees(&text_of(&Simulator::new(&rules).record(&rules, &route).unwrap())));
    }
    let every_field = concat!(
        r#"{"id":0,"day":-3,"action":"Visit","subject":"c0","object":"c2","place":"p7","detail":"male","age":80}"#,
        "\n",
        r#"{"id":1,"day":12,"action":"rob","subject":"c2","object":"c0","indirect":"c1","place":"p0","item":"i4","#,
        r#""house":"h1","against":"h10","group":"g0","cause":0,"also":[0],"about":0,"secret":true,"detail":"by-night","#,
        r#""motive":"greed","authored":true}"#,
        "\n",
    );
    let pieces =
        ["", " ", "0", "1", "3", "70000", "9999999999", "-", "\"", "\\", "\\n", "é", ",", "}", "\n", "c", "N/A"];
    let mangled = |seed| {
        let (mut random, mut text) = (stream(seed, "own", 0), every_field.to_owned());
        let start = random.random_range(0..text.len() - 1);
        text.replace_range(start..start + random.random_range(0..3), pieces.choose(&mut random).unwrap());
        text
    };
    let accepted = (0..6000).filter(|&seed| agrees(&mangled(seed))).count();
    assert!(agrees(every_field) && (300..3000).contains(&accepted), "{accepted}");
}

#[test]
fn a_vocabulary_replaces_only_the_lists_that_it_gives() {
    let open = |text| VocabularyFile::read(&Document::parse(Source::new("words", text)).unwrap());
    let (vocabulary, ..) =
        open(r#"{"births": {"action": "have_child", "child": "indirect"}, "marriages": [{"action": "wed"}]}"#).unwrap();
    assert_eq!(vocabulary.births.len(), 1);
    assert_eq!(vocabulary.births[0].parents, [Slot::Subject, Slot::Object]);
    assert_eq!(vocabulary.deaths, [(Action::DIE, Slot::Subject)]);
    assert!(vocabulary.mutual.contains(&vocabulary.action("wed").unwrap()));
    let message =
        open(r#"{"births": [{"action": "b", "child": "object", "parents": ["object"]}]}"#).unwrap_err().to_string();
    assert!(message.starts_with("words:1: births[0].parents:"), "{message}");
}
