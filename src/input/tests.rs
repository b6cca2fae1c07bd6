use rand::RngExt;
use serde::Deserialize;

use super::{Document, Source};
use crate::random;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
struct Sample {
    at_least: u8,
    share: f64,
    names: Vec<String>,
    inner: Vec<Sample>,
}

fn read(bytes: &[u8]) -> crate::Result<Sample> {
    Document::parse(Source::decode("file".to_owned(), bytes.to_vec())?)?.read()
}

#[test]
fn loose_spellings_mean_the_same() {
    let strict = read(br#"{"at_least": 3, "share": 0.07, "names": ["x"]}"#).unwrap();
    assert_eq!(
        read(b"// note\r\n{\"At Least\": \" 3 \", \"SHARE\": \"7 %\", \"names\": \"x\", \"version\": 1,}").unwrap(),
        strict
    );
}

#[test]
fn all_faults_come_at_once_with_their_lines() {
    let message = read(b"{\n\"at_lest\": 1,\n\"inner\": [{},\n{\"share\": \"lots\",\n\"at_least\": 300}]}")
        .unwrap_err()
        .to_string();
    let lines: Vec<_> = message.lines().collect();
    assert_eq!(lines[0], "file:2: at_lest: unknown key `at_lest`; did you mean `at_least`?");
    assert!(lines[1].starts_with("file:4: inner[1].share: expected a number"), "{message}");
    assert!(lines[2].starts_with("file:5: inner[1].at_least: expected a whole number up to 255"), "{message}");
}

#[test]
fn what_cannot_be_trusted_is_refused() {
    let deep = format!("{}{}", "[".repeat(100), "]".repeat(100));
    let cases = [
        (r#"{"version": 2}"#, "newer bygones"),
        (r#"{"share": 1, "share": 2}"#, "given twice"),
        (r#"{"share": 1 "names": []}"#, "file:1:"),
        ("", "empty"),
        (&deep, "nested"),
    ];
    for (text, expected) in cases {
        assert!(read(text.as_bytes()).unwrap_err().to_string().contains(expected), "{text}");
    }
}

#[test]
fn a_damaged_file_is_read_or_named_in_the_error() {
    let whole =
        "{\"at_least\": 3, /* é */ \"inner\": [{\"names\": [\"é\", 1e9], \"share\": -0.5}], \"version\": 1}".as_bytes();
    let mut draws = random::stream(1, "documents", 0);
    for _ in 0..5000 {
        let mut bytes = whole.to_vec();
        for _ in 0..draws.random_range(1..4) {
            let (at, from) = (draws.random_range(0..bytes.len()), draws.random_range(0..whole.len()));
            bytes[at] = if draws.random() { whole[from] } else { draws.random() };
        }
        assert!(read(&bytes).err().is_none_or(|error| error.to_string().starts_with("file")), "{bytes:?}");
    }
}
