//! Choosing and wording, each on a small history made by hand.

use rand::RngExt;
use serde_json::{Value as Json, json};

use crate::chronicle::{Action, CharacterId, Chronicle, Detail, Event, EventId, HouseId, Pronouns};
use crate::english;
use crate::input::Document;
use crate::random;
use crate::sift::Index;
use crate::story::beats::{self, Chooser};
use crate::story::history::History;
use crate::story::names::Namer;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::render::{Renderer, View};
use crate::story::wording::value::{Scope, Value, person};
use crate::theme::template::Template;
use crate::theme::{Part, Theme};

const MOTHER: usize = 0;
const FATHER: usize = 1;
const FOE: usize = 2;
const MAUD: usize = 3;

/// Maud's father is killed in secret when she is nine; she sees it, shares a meal, and kills the killer.
fn chronicle() -> Chronicle {
    let event = |day, action, who: [Option<usize>; 3]| {
        let [subject, object, indirect] = who.map(|who| who.map(CharacterId::new));
        Event { subject, object, indirect, ..Event::new(day, action) }
    };
    let arrive = |who, sex| Event { detail: Some(sex), age: 20, ..event(0, Action::ARRIVE, [Some(who), None, None]) };
    let killing = Some(EventId::new(4));
    let events = vec![
        arrive(MOTHER, Detail::FEMALE),
        arrive(FATHER, Detail::MALE),
        arrive(FOE, Detail::MALE),
        Event { detail: Some(Detail::FEMALE), ..event(1, Action::BIRTH, [Some(MOTHER), Some(MAUD), Some(FATHER)]) },
        Event { secret: true, ..event(10, Action::KILL, [Some(FOE), Some(FATHER), None]) },
        Event { cause: killing, ..event(10, Action::DIE, [Some(FATHER), None, None]) },
        Event { about: killing, secret: true, ..event(10, Action::WITNESS, [Some(MAUD), None, None]) },
        event(20, Action::SHARE, [Some(MAUD), Some(MOTHER), None]),
        Event { cause: killing, ..event(21, Action::KILL, [Some(MAUD), Some(FOE), None]) },
    ];
    Chronicle::simulated(events, 4, crate::chronicle::Vocabulary::standard())
}

fn theme(mut fields: Json) -> crate::Result<Theme> {
    fields["calendar"] = json!({ "steps": 1, "unit": ["a year", "years"] });
    fields["kin"] = json!({ "parent": ["mother", "father", "parent"] });
    let document = Document::from_value("theme", fields);
    let file = document.read()?;
    Theme::compile(&[(document, file)])
}

/// `template` as the opening of Maud's story, with `it` the killing.
fn say(template: &str, pronouns: Pronouns) -> Option<String> {
    say_in(json!({}), template, pronouns)
}

/// As `say`, in a theme that has these `plots`.
fn say_in(plots: Json, template: &str, pronouns: Pronouns) -> Option<String> {
    let (chronicle, theme) = (chronicle(), theme(json!({ "plots": plots, "phrases": { "test": template } })).ok()?);
    let history = History::new(&chronicle, &theme, 30);
    let mut names = Namer::new(&history, 0, &[], &Default::default()).names;
    for (who, name, pronouns) in [(FOE, "Corin Vane", Pronouns::He), (MAUD, "Maud Harrow", pronouns)] {
        names.people[who] = crate::story::names::Name::chosen(name, pronouns);
    }
    let (usage, roles, maud) = (Usage::default(), Vec::new(), CharacterId::new(MAUD));
    let scope = Scope { outer: Some(person(maud)), ..Scope::new(&history, Some(maud), &roles) };
    let composed =
        Composer::new(&usage, random::stream(0, "test", 0)).say_phrase("test", Value::Event(EventId::new(4)), scope)?;
    let renderer = Renderer { history: &history, names: &names, trades: &[None, None, None, None] };
    Some(renderer.sentence(View::About(maud), &composed).wording.text)
}

#[test]
fn a_chosen_name_is_shortened_however_its_accents_are_stored() {
    let given = |full| crate::story::names::Name::chosen(full, Pronouns::She).given;
    assert_eq!([given("Zo\u{eb} Vane"), given("Zoe\u{308} Vane")], ["Zo\u{eb}", "Zoe\u{308}"]);
    assert_eq!(given("Old Mother Vane"), "Old Mother Vane");
}

#[test]
fn houses_join_two_surnames_before_any_is_numbered() {
    let theme = theme(json!({ "names": { "houses": ["Ash", "Birch", "Cole", "Dray", "Elm"] } })).unwrap();
    let houses = |count: usize| {
        let mut chronicle = chronicle();
        chronicle.events[0].house = Some(HouseId::new(count - 1));
        Namer::new(&History::new(&chronicle, &theme, 30), 0, &[], &Default::default()).names.houses
    };
    let few = houses(8);
    assert!(
        few.iter().enumerate().all(|(index, name)| name.contains('-') == (index >= 5) && !name.contains(' ')),
        "{few:?}"
    );
    let many: std::collections::BTreeSet<_> = houses(200).into_iter().collect();
    assert_eq!((many.len(), many.iter().filter(|name| !name.contains(' ')).count()), (200, 5 + 5 * 4));
}

#[test]
fn wording_introduces_by_relation_and_agrees_with_pronouns() {
    let template = "{they} was {it.age} when {it.subject} killed {it.object}, and {they} still carries it and *is [{?it.secret}a unhappy|a useful] {self:woman|man|soul} .";
    let she =
        "Maud Harrow was nine when Corin Vane killed her father, and she still carries it and is an unhappy woman.";
    let they =
        "Maud Harrow was nine when Corin Vane killed their father, and they still carry it and are an unhappy soul.";
    assert_eq!(say(template, Pronouns::She).unwrap(), she);
    assert_eq!(say(template, Pronouns::They).unwrap(), they);
}

#[test]
fn in_a_plot_a_pronoun_stands_only_where_nobody_else_could_claim_it() {
    let told = |template| say_in(json!({ "any": { "tells": "." } }), template, Pronouns::He).unwrap();
    assert_eq!(
        told(
            "{they} found {it.subject.name} and struck {it.subject.them}. {it.subject.they} fell. {they} ran to {their} bed."
        ),
        "Maud Harrow found Corin Vane and struck him. Corin fell. Maud ran to his bed."
    );
    assert_eq!(
        told("{they} waited. When {they} was nine, {it.subject.they} came."),
        "Maud Harrow waited. When Maud was nine, Corin Vane came."
    );
}

#[test]
fn an_abbreviation_neither_doubles_a_stop_nor_starts_a_sentence() {
    assert_eq!(
        say("[The D.A.] knew. ask [the D.A.]. he will say.", Pronouns::She).unwrap(),
        "The D.A. knew. Ask the D.A. He will say."
    );
}

#[test]
fn what_the_events_do_not_support_is_not_said() {
    assert_eq!(say("It was over {it.item}.", Pronouns::She), None);
    assert_eq!(say("It was [over {it.item}|{?else}for nothing].", Pronouns::She).unwrap(), "It was for nothing.");
}

#[test]
fn a_secret_is_known_to_its_doer_and_witnesses_alone() {
    let (chronicle, theme) = (chronicle(), theme(json!({})).unwrap());
    let history = History::new(&chronicle, &theme, 30);
    assert_eq!(
        [MOTHER, FOE, MAUD].map(|who| history.knows(CharacterId::new(who), EventId::new(4))),
        [false, true, true]
    );
}

#[test]
fn choosing_leads_with_what_was_asked_for_and_tells_no_event_twice() {
    let beat = |patterns: &[&str], weight: u32| json!({ "match": patterns, "weight": weight, "says": "." });
    let beats = json!({
        "avenged": beat(&["foe kill _ as=wrong", "self kill foe cause=wrong"], 9),
        "killed": beat(&["self kill foe"], 6),
        "shared": beat(&["self share other"], 3),
    });
    let (chronicle, theme) = (chronicle(), theme(json!({ "beats": beats })).unwrap());
    let history = History::new(&chronicle, &theme, 30);
    let maud = CharacterId::new(MAUD);
    let episodes = beats::find(&history, &Index::new(&chronicle), &[maud]).unwrap();
    let order = |defining: &[Vec<EventId>]| {
        let mut chooser =
            Chooser::new(&history, &episodes[&maud], defining, &Usage::default(), &mut random::stream(0, "test", 0));
        let mut chosen = Vec::new();
        while let Some(episode) = chooser.next(Part::Past, &chosen) {
            chosen.push(episode);
        }
        chosen.iter().map(|episode| episode.key()).collect::<Vec<_>>()
    };
    assert_eq!(order(&[]), ["avenged.8", "shared.7"]);
    assert_eq!(order(&[vec![EventId::new(7)]]), ["shared.7", "avenged.8"]);
}

#[test]
fn a_thing_named_again_loses_only_a_describing_word() {
    let things =
        ["the carved cradle", "the last jar of soil", "the jar of soil", "the Black Knife", "the bell", "Thorn"];
    let short = things.map(|thing| english::shortened(thing).unwrap_or_default());
    assert_eq!(short, ["the cradle", "the jar of soil", "", "", "", ""]);
}

#[test]
fn numbers_are_words() {
    assert_eq!([0, 21, 40, 112].map(english::cardinal), ["no", "twenty-one", "forty", "112"]);
    assert_eq!(
        [1, 12, 20, 43, 112, 121].map(english::ordinal),
        ["first", "twelfth", "twentieth", "forty-third", "112th", "121st"]
    );
}

/// `BYGONES_FUZZ=100` runs a hundred times as many cases.
#[test]
fn no_template_panics_the_parser_or_the_teller() {
    const PARTS: [&str; 38] = [
        "{+a}",
        "{?+a}",
        "{?room>1}",
        ". ",
        "{it.lot:0}",
        "{it.subject.with:kill+die.after:it}",
        "{",
        "}",
        "[",
        "]",
        "|",
        "*",
        "\\",
        "?",
        "!",
        "@",
        ":",
        ".",
        "<",
        "=",
        " ",
        "é",
        "a ",
        "is",
        "it",
        "self",
        "else",
        "9",
        "{they}",
        "{it.subject}",
        "{it.object.whose}",
        "{it.age.th}",
        "{?it.age>3}",
        "{it.until:it.span}",
        "{self:a|b|c}",
        "[x|]",
        "{here}",
        "{it.effect:die.subject.they}",
    ];
    let cases = 4000 * std::env::var("BYGONES_FUZZ").map_or(1, |times| times.parse().unwrap());
    let mut draws = random::stream(1, "templates", 0);
    let mut composed = 0;
    for _ in 0..cases {
        let text: String = (0..draws.random_range(0..8)).map(|_| PARTS[draws.random_range(0..PARTS.len())]).collect();
        if let Ok(template) = Template::parse(&text, &mut 0) {
            template.spelling(draws.random());
            composed += usize::from(say(&text, Pronouns::They).is_some());
            say_in(json!({ "any": { "tells": "." } }), &text, Pronouns::She);
        }
    }
    assert!(composed > cases / 20, "only {composed} were said");
    assert!(Template::parse(&"[".repeat(100_000), &mut 0).is_err());
}
