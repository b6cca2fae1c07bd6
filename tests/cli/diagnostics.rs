//! A fault is a value with a place, and the command shows the line that it is on.

use bygones::{Project, Setting, check};

use crate::support::Scratch;

const BROKEN: &str = "{ \"event\": \"self eat\",\n  \"at_lest\": 2 }";

fn setting_with(goal: &str, more: &str) -> String {
    format!(
        "{{ \"budget\": 5, \"world\": {{ \"days\": 30 }},\n{more}\n  \"goals\": [{{ \"archetype\": \"{goal}\", \"at_least\": 1 }}] }}"
    )
}

#[test]
fn a_fault_has_its_file_span_field_and_fix() {
    let project = Project::in_memory([("é.json", setting_with("avanger", "").replace("\"goals", "/* é */ \"goals"))]);
    let error = Setting::open(&project, "é.json").unwrap_err();
    let [fault] = error.faults() else { panic!("{error}") };
    let span = fault.span.as_ref().unwrap();
    let marked: String = span.text.chars().skip(span.column.unwrap() - 1).take(span.length).collect();
    assert_eq!((fault.file.as_deref(), span.line, &*marked), (Some("é.json"), 3, "\"archetype\": \"avanger\""));
    assert_eq!(fault.field.as_deref(), Some("goals[0].archetype"));
    assert_eq!(
        (&*fault.message, fault.fix.as_deref()),
        ("unknown archetype `avanger`", Some("did you mean `avenger`?"))
    );
}

#[test]
fn a_semicolon_in_the_users_text_does_not_start_the_fix() {
    let error = Setting::parse(&setting_with("hero; villain", "")).unwrap_err();
    assert_eq!(error.faults()[0].message, "unknown archetype `hero; villain`");
}

#[test]
fn the_command_shows_the_line_and_a_bad_theme_name_has_one() {
    let scratch = Scratch::new();
    scratch.write("mine.json", setting_with("avenger", "  \"theme\": \"ratz\","));
    let shown = scratch.refuses("generate mine.json --seed 1");
    let lines: Vec<_> = shown.lines().collect();
    assert_eq!(lines[0], "error: mine.json:2: theme: unknown theme `ratz`; did you mean `rats`?");
    let at = lines.iter().position(|line| line.ends_with("\"theme\": \"ratz\",")).unwrap();
    assert_eq!(lines[at + 1].find(&"^".repeat(15)), lines[at].find('"'), "{shown}");
}

#[test]
fn a_broken_archetype_stops_only_what_uses_it() {
    let own = r#""archetypes": [{ "name": "greedy", "is": "glutton" }],"#;
    let project = Project::in_memory([
        ("archetypes/glutton.json", BROKEN.to_owned()),
        ("settings/apart.json", setting_with("avenger", "")),
        ("settings/goal.json", setting_with("glutton", "")),
        ("settings/through.json", setting_with("avenger", own)),
    ]);
    let place = "archetypes/glutton.json:2: at_lest";
    let apart = Setting::open(&project, "apart").unwrap();
    assert!(bygones::generate(&apart, 1).unwrap().warnings()[0].to_string().starts_with(place));
    for name in ["goal", "through"] {
        assert!(Setting::open(&project, name).unwrap_err().to_string().starts_with(place), "{name}");
    }
    let checked = check(&project, &["."], None);
    let about_it = |faults: &[bygones::Fault]| faults.iter().filter(|fault| fault.to_string().contains(place)).count();
    assert_eq!((about_it(&checked.faults), about_it(&checked.warnings)), (1, 0), "{checked:?}");
}
