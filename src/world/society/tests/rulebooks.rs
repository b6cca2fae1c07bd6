//! Rulebooks and customs, judged by the events that they lead to.

use std::collections::{BTreeMap, BTreeSet};

use rand::{RngExt, seq::IndexedRandom};
use serde_json::{Map, Value, json};

use super::{ADULT_AGE, Config, World, YEAR, checked, config, history, replay};
use crate::chronicle::{Action, CharacterId, Detail, Event};
use crate::random::{self, Stream};

fn action(config: &Config, name: &str) -> Action {
    config.rulebook().vocabulary.find_action(name).unwrap()
}

fn count(events: &[Event], action: Action) -> usize {
    events.iter().filter(|event| event.action == action).count()
}

fn histories(config: &Config, seeds: u64) -> Vec<Vec<Event>> {
    let mut world = World::new(config);
    (0..seeds).map(|seed| history(&mut world, seed)).collect()
}

/// Checks that seats are never overfull for a season, that prisoners do nothing, and that only members hold ranks.
fn check_standings(config: &Config, events: &[Event]) {
    let book = config.rulebook();
    let mut held = BTreeSet::new();
    for season in events.chunk_by(|first, second| first.day == second.day) {
        let standing = |detail| book.standings.iter().find(|standing| Some(standing.detail) == detail).unwrap();
        let confined: BTreeSet<_> =
            held.iter().filter(|(_, detail, _)| standing(*detail).confines).map(|held| held.0).collect();
        let freed: BTreeSet<_> =
            season.iter().filter(|event| event.action == Action::CEASE).map(|event| event.subject).collect();
        for event in season {
            let entry = (event.subject, event.detail, event.group);
            match event.action {
                Action::JOIN | Action::BECOME => assert!(held.insert(entry), "held twice: {event:?}"),
                Action::LEAVE | Action::CEASE => assert!(held.remove(&entry), "never held: {event:?}"),
                Action::DIE => held.retain(|held| held.0 != event.subject),
                Action::ATTACK | Action::COURT | Action::MARRY | Action::QUARREL | Action::STEAL => {
                    assert!(
                        !confined.contains(&event.subject) || freed.contains(&event.subject),
                        "a prisoner acts: {event:?}"
                    );
                }
                _ => {}
            }
        }
        let mut seated = BTreeMap::new();
        for &(who, detail, group) in held.iter().filter(|(_, detail, _)| standing(*detail).level.is_some()) {
            let membership = book.standings[book.groups[standing(detail).group.unwrap()].membership].detail;
            assert!(
                held.contains(&(who, Some(membership), group)),
                "a rank with no membership on day {}",
                season[0].day
            );
            *seated.entry((detail, group)).or_insert(0) += 1;
            assert!(seated[&(detail, group)] <= standing(detail).seats.unwrap_or(usize::MAX), "day {}", season[0].day);
        }
    }
}

#[test]
fn each_genre_is_coherent_and_uses_every_rule() {
    for name in ["noir", "academy"] {
        let customs = json!({ "founded": false, "start_year": 1900 });
        let config = config(json!({ "rulebooks": [name], "years": 40, "customs": customs }));
        let all = histories(&config, 25);
        for events in &all {
            replay(&config, events);
            check_standings(&config, events);
        }
        for own in config.rulebook().own_actions() {
            assert!(all.iter().any(|events| count(events, action(&config, own)) > 0), "{name} never has {own}");
        }
    }
}

const EFFECTS: [&str; 39] = [
    "A die odds=0.05",
    "A wrong B gravity=9",
    "A resent B strength=9",
    "A quarrel B",
    "A estrange B",
    "A befriend B",
    "A love B",
    "A thank B",
    "A owe B",
    "A repay B",
    "A forgive B",
    "A forsake B",
    "A abandon",
    "A reconcile B",
    "A wound B",
    "A kill B odds=0.1",
    "A kill B",
    "A exile odds=0.1",
    "A depart odds=0.1",
    "A return",
    "A sicken",
    "A hunger",
    "A risk raid odds=0.2",
    "A gain 9",
    "A lose 9",
    "A give B",
    "A steal B",
    "A drop",
    "A learn",
    "A reveal",
    "A join band with=B",
    "A join school",
    "A leave band",
    "A become chief",
    "A become locked-up by=B",
    "A become known years=1",
    "A cease locked-up",
    "A rise band",
    "A fall band",
];

/// A few actions with effects drawn at random, done by and to whoever a rule is allowed to name.
fn reckless_rulebook(draws: &mut Stream) -> Value {
    let roles = [
        json!({}),
        json!({ "age": 0 }),
        json!({ "age": [0, 17] }),
        json!({ "is": "child|sibling of self", "age": 0 }),
        json!({ "in": "dead|away|locked-up" }),
        json!({ "is": "spouse|kin of self" }),
        json!({ "in": "school", "age": 0 }),
        json!({ "is": "rival|superior of self" }),
    ];
    let triggers =
        ["_ birth other", "other die", "other prank", "other _ self", "other exile", "other become", "_ kill other"];
    let mut actions = Map::new();
    for number in 0..4 {
        let effect = |draws: &mut Stream| {
            let [first, second] = if draws.random() { ["self", "other"] } else { ["other", "self"] };
            EFFECTS.choose(draws).unwrap().replace('A', first).replace('B', second)
        };
        let mut rule = json!({
            "effects": [effect(draws), effect(draws)], "secret": draws.random_range(0..3) as f32 / 2.0, "odds": 0.1,
            "roles": { "other": roles.choose(draws) }, "words": { "did": "met {other}" },
        });
        if draws.random() {
            (rule["after"], rule["rest"], rule["discovers"]) = (json!(triggers.choose(draws)), json!(1), json!(true));
        }
        if draws.random_bool(0.3) {
            (rule["event"], rule["after"], rule["rest"]) = (json!(""), json!(triggers.choose(draws)), json!(1));
        }
        actions.insert(format!("act-{number}"), rule);
    }
    json!({
        "groups": {
            "band": { "count": 2, "size": 8, "ranks": { "follower": "any", "deputy": 2, "chief": 1 }, "rivals": "band" },
            "school": { "size": 4, "intake": { "every": 5, "age": 10, "stay": 0.5 }, "years": 9, "members": { "age": 5 } },
        },
        "states": { "locked-up": { "confines": true, "years": 2 }, "known": { "harmless": true } },
        "actions": actions,
    })
}

#[test]
fn no_rulebook_harms_a_child_or_breaks_a_content_limit() {
    let (mut accepted, mut refused, mut killings) = (0, 0, 0);
    for seed in 0..600 {
        let book = reckless_rulebook(&mut random::stream(seed, "test rulebook", 0));
        let rule_out = [json!([]), json!(["killing", "child-deaths"]), json!(["violence"])][seed as usize % 3].clone();
        let Ok(config) = checked(json!({ "rulebooks": [book], "years": 30, "rule_out": rule_out })) else {
            refused += 1;
            continue;
        };
        accepted += 1;
        let events = history(&mut World::new(&config), seed);
        let born = replay(&config, &events).born;
        check_standings(&config, &events);
        let locked_up = config.rulebook().vocabulary.find_detail("locked-up");
        for event in &events {
            let is_child = event.subject.is_some_and(|who| (event.day - born[&who]) / YEAR < ADULT_AGE);
            let is_harm =
                event.detail == locked_up || event.action == Action::EXILE && event.detail != Some(Detail::MOVED_ON);
            assert!(!(is_child && is_harm), "seed {seed}: {event:?}");
            assert!(!(is_child && event.action == Action::DIE && seed % 3 == 1), "seed {seed}: {event:?}");
        }
        killings += count(&events, Action::KILL);
        assert!(seed % 3 == 0 || count(&events, Action::KILL) == 0, "seed {seed}");
        assert!(seed % 3 != 2 || count(&events, Action::WOUND) == 0, "seed {seed}");
    }
    assert!(
        accepted > 60 && refused > 60 && killings > 100,
        "{accepted} accepted, {refused} refused, {killings} killings"
    );
}

#[test]
fn whatever_may_be_switched_off_never_happens() {
    let usual = Config::default();
    let (book, mut tried) = (usual.rulebook(), 0);
    for off in book.vocabulary.actions().filter(|&action| book.can_switch_off(action)) {
        let config = config(json!({ "rulebooks": [{ "off": [book.vocabulary.action_name(off)] }] }));
        assert!(!config.rulebook().emits(off));
        // The replay fails on any action that the rulebook says cannot happen.
        histories(&config, 4).iter().for_each(|events| _ = replay(&config, events));
        tried += 1;
    }
    assert!(tried > 30);
}

#[test]
fn odds_are_for_a_year_and_hold_among_hundreds_of_actions() {
    let rule = |number| {
        (
            format!("act-{number}"),
            json!({ "odds": if number == 299 { 0.2 } else { 0.002 }, "words": { "did": "acted" } }),
        )
    };
    let config = config(json!({ "rulebooks": [{ "actions": (0..300).map(rule).collect::<Map<_, _>>() }] }));
    let events = histories(&config, 1).remove(0);
    let born = replay(&config, &events).born;
    let end = |who: &CharacterId| {
        let gone = events
            .iter()
            .find(|event| matches!(event.action, Action::DIE | Action::EXILE) && event.subject == Some(*who));
        gone.map_or(config.days() as i32, |event| event.day)
    };
    let start = |who: &CharacterId| events.iter().find(|event| event.characters().any(|one| one == *who)).unwrap().day;
    let adult_years: i32 =
        born.iter().map(|(who, born)| (end(who) - start(who).max(born + ADULT_AGE * YEAR)).max(0) / YEAR).sum();
    let rate = |names: std::ops::Range<usize>| {
        let times: usize = names.clone().map(|number| count(&events, action(&config, &format!("act-{number}")))).sum();
        times as f64 / f64::from(adult_years) / names.len() as f64
    };
    assert!((0.18..0.24).contains(&rate(299..300)), "{}", rate(299..300));
    assert!((0.0018..0.0024).contains(&rate(0..299)), "{}", rate(0..299));
}

#[test]
fn a_reaction_is_caused_by_its_trigger_and_a_replacement_takes_its_place() {
    let config = config(json!({ "rulebooks": [{ "actions": {
        "boast": { "odds": 0.01, "words": { "did": "boasted" } },
        "jeer": { "after": "other boast", "event": "self jeer other", "delay": [1, 2], "words": { "did": "jeered" } },
        "cheer": { "instead_of": "self jeer other", "event": "self cheer other", "odds": 0.5, "words": { "did": "cheered" } },
    } }] }));
    let events = histories(&config, 1).remove(0);
    let [boast, jeer, cheer] = ["boast", "jeer", "cheer"].map(|name| action(&config, name));
    let mut answered = BTreeSet::new();
    for event in events.iter().filter(|event| [jeer, cheer].contains(&event.action)) {
        let cause = &events[event.cause.unwrap().index()];
        assert!(
            (cause.action, cause.subject) == (boast, event.object)
                && (YEAR..=2 * YEAR).contains(&(event.day - cause.day))
        );
        assert!(answered.insert(event.cause));
    }
    assert!(count(&events, jeer) > 5 && count(&events, cheer) > 5);
}

#[test]
fn couples_of_one_sex_marry_and_adopt_at_the_rates_asked() {
    let share = |customs: Value| {
        let config = config(json!({ "customs": customs }));
        let (mut weddings, mut alike, mut adoptions) = (0, 0, 0);
        for events in histories(&config, 12) {
            replay(&config, &events);
            let newcomer = |event: &Event| if event.action == Action::BIRTH { event.object } else { event.subject };
            let entries = events.iter().filter(|event| matches!(event.action, Action::ARRIVE | Action::BIRTH));
            let sexes: BTreeMap<_, _> = entries.map(|event| (newcomer(event), event.detail)).collect();
            for wedding in events.iter().filter(|event| event.action == Action::MARRY) {
                (weddings, alike) =
                    (weddings + 1, alike + i32::from(sexes[&wedding.subject] == sexes[&wedding.object]));
            }
            adoptions += count(&events, Action::ADOPT);
        }
        (f64::from(alike) / f64::from(weddings), adoptions)
    };
    assert_eq!(share(json!({})), (0.0, 0));
    assert_eq!(share(json!({ "same_sex": 0.3 })).1, 0);
    let (alike, adoptions) = share(json!({ "same_sex": 0.3, "adoption": 0.1 }));
    assert!((0.23..0.37).contains(&alike) && adoptions > 100, "{alike} {adoptions}");
}

#[test]
fn an_old_place_begins_with_families_and_no_misdeeds() {
    let config = config(json!({ "customs": { "founded": false }, "years": 1 }));
    for events in histories(&config, 10) {
        let end = replay(&config, &events);
        assert!(end.alive.iter().filter(|who| end.parents.contains_key(who)).count() > 30);
        assert!(
            events
                .iter()
                .all(|event| event.day > 0 || !matches!(event.action, Action::KILL | Action::CHEAT | Action::ATTACK))
        );
    }
}

#[test]
fn trades_are_taught_where_there_are_no_households() {
    let config = config(json!({ "mechanisms": { "households": 0 } }));
    let events = histories(&config, 3).concat();
    assert!(
        count(&events, Action::TAKE_TRADE) > 100
            && count(&events, Action::VENTURE) > 0
            && count(&events, Action::BIRTH) == 0
    );
    assert!(count(&events, Action::TEACH) > 0);
}
