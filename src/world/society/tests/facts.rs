//! The writer's facts, judged from the events alone.

use std::collections::{BTreeMap, BTreeSet};

use rand::{RngExt, seq::IndexedRandom, seq::SliceRandom};
use serde_json::{Map, Value, json};

use super::{Config, World, YEAR, history, replay};
use crate::chronicle::{Action, CharacterId, Detail, Event, Vocabulary};
use crate::random::{self, Stream};
use crate::script::Staging;
use crate::setting::Setting;
use crate::world::Rules;

fn read(world: &Value, characters: &Value, events: &Value) -> Result<Config, String> {
    let mut world = world.clone();
    world["rules"] = "society".into();
    let file = json!({ "world": world, "goals": [], "characters": characters, "events": events });
    match Setting::parse(&format!("{file:#}")).map_err(|error| error.to_string())?.world {
        Rules::Society(config) => Ok(*config),
        Rules::Classic(_) => unreachable!(),
    }
}

fn refusal(characters: Value) -> String {
    read(&json!({}), &characters, &json!([])).unwrap_err()
}

/// What a log shows of everyone.
#[derive(Default)]
struct Record {
    events: Vec<Event>,
    end: i32,
    born: BTreeMap<CharacterId, i32>,
    died: BTreeMap<CharacterId, i32>,
    is_female: BTreeMap<CharacterId, bool>,
    parents: BTreeSet<(CharacterId, CharacterId)>,
    spouses: BTreeSet<(CharacterId, CharacterId)>,
}

/// Kin as steps from the first to the second: is a `p`arent, `c`hild, `s`ibling or `m`ate of.
const KIN: [(&str, &[&str]); 12] = [
    ("parent", &["p"]),
    ("child", &["c"]),
    ("sibling", &["s"]),
    ("spouse", &["m"]),
    ("grandparent", &["pp"]),
    ("grandchild", &["cc"]),
    ("great-grandchild", &["ccc"]),
    ("parent's sibling", &["sp"]),
    ("sibling's child", &["cs"]),
    ("cousin", &["csp"]),
    ("parent-in-law", &["pm"]),
    ("sibling-in-law", &["sm", "ms"]),
];

impl Record {
    fn new(events: Vec<Event>, end: u32) -> Self {
        let mut record = Self { end: end as i32, ..Self::default() };
        for event in &events {
            let newcomer = match event.action {
                Action::ARRIVE => event.subject,
                Action::BIRTH => event.object,
                _ => None,
            };
            record.born.extend(newcomer.map(|who| (who, event.day - i32::from(event.age))));
            record.is_female.extend(newcomer.map(|who| (who, event.detail == Some(Detail::FEMALE))));
            match (event.action, event.subject, event.object) {
                (Action::DIE, Some(who), _) => _ = record.died.insert(who, event.day),
                (Action::MARRY, Some(first), Some(second)) => record.spouses.extend([(first, second), (second, first)]),
                (Action::BIRTH | Action::ADOPT, Some(first), Some(child)) => {
                    record.parents.extend([(first, child), (event.indirect.unwrap(), child)]);
                }
                _ => {}
            }
        }
        Self { events, ..record }
    }

    fn age(&self, who: CharacterId) -> i32 {
        (self.died.get(&who).unwrap_or(&self.end) - self.born[&who]) / YEAR
    }

    fn last(&self, who: CharacterId, action: Action) -> Option<&Event> {
        self.events.iter().rfind(|event| event.action == action && event.subject == Some(who))
    }

    fn reached(&self, who: CharacterId, path: &str) -> BTreeSet<CharacterId> {
        let seconds = |pairs: &BTreeSet<(CharacterId, CharacterId)>, who| {
            pairs.iter().filter(|pair| pair.0 == who).map(|pair| pair.1).collect()
        };
        let step = |who: CharacterId, step: char| -> BTreeSet<_> {
            match step {
                'p' => seconds(&self.parents, who),
                'm' => seconds(&self.spouses, who),
                'c' => self.parents.iter().filter(|pair| pair.1 == who).map(|pair| pair.0).collect(),
                _ => self.reached(who, "cp").into_iter().filter(|&other| other != who).collect(),
            }
        };
        path.chars()
            .fold([who].into(), |all: BTreeSet<_>, letter| all.into_iter().flat_map(|who| step(who, letter)).collect())
    }

    fn is(&self, who: CharacterId, word: &str, other: CharacterId) -> Option<bool> {
        let (_, paths) = KIN.iter().find(|(known, _)| *known == word)?;
        Some(who != other && paths.iter().any(|path| self.reached(who, path).contains(&other)))
    }

    /// Panics unless every fact of `characters` holds of `lives`.
    fn check(&self, characters: &[Value], lives: &[Option<CharacterId>], vocabulary: &Vocabulary) {
        let life = |name: &str| lives[characters.iter().position(|one| one["name"] == name).unwrap()].unwrap();
        for (character, who) in characters.iter().zip(lives.iter().map(|life| life.unwrap())) {
            let holds = |key: &str, found: Value| {
                assert!(character.get(key).is_none_or(|stated| *stated == found), "{key} is {found}: {character}")
            };
            let detail = |event: Option<&Event>| {
                json!(event.and_then(|event| event.detail).map(|detail| vocabulary.detail_name(detail)))
            };
            holds("age", json!(self.age(who)));
            holds("alive", json!(!self.died.contains_key(&who)));
            holds("pronouns", json!(if self.is_female[&who] { "she/her" } else { "he/him" }));
            holds("trade", detail(self.last(who, Action::TAKE_TRADE)));
            for (name, words) in character["relations"].as_object().into_iter().flatten() {
                for word in words.as_str().unwrap().split(", ") {
                    let action = vocabulary.find_action(word).unwrap_or(Action::FEEL);
                    let did = || {
                        self.events.iter().any(|event| {
                            (event.action, event.subject, event.object) == (action, Some(who), Some(life(name)))
                        })
                    };
                    assert!(self.is(who, word, life(name)).unwrap_or_else(did), "{word} of {name}: {character}");
                }
            }
            for standing in character["in"].as_array().into_iter().flatten() {
                let is_it = |event: &&Event| {
                    event.subject == Some(who) && event.action.is_of_a_standing() && detail(Some(event)) == *standing
                };
                assert!(
                    self.events
                        .iter()
                        .rfind(is_it)
                        .is_some_and(|last| matches!(last.action, Action::JOIN | Action::BECOME)),
                    "{standing}: {character}"
                );
            }
            for deed in character["deeds"].as_array().into_iter().flatten() {
                let fits = |event: &Event| {
                    let ago = (self.end - event.day) / YEAR;
                    let found = [
                        ("age", json!((event.day - self.born[&who]) / YEAR)),
                        ("ago", json!(ago)),
                        ("secret", json!(event.secret)),
                    ];
                    (event.subject, event.authored) == (Some(who), true)
                        && deed["action"] == vocabulary.action_name(event.action)
                        && deed["to"].as_str().is_none_or(|name| event.object == Some(life(name)))
                        && found.iter().all(|(key, found)| deed.get(key).is_none_or(|stated| stated == found))
                };
                let id = self.events.iter().position(fits).unwrap_or_else(|| panic!("{deed}: {character}"));
                if deed["secret"] == true {
                    let about =
                        || self.events.iter().filter(|event| event.about.is_some_and(|about| about.index() == id));
                    let learners: BTreeSet<_> = about()
                        .filter(|event| event.action == Action::WITNESS)
                        .filter_map(|event| event.subject)
                        .collect();
                    let stated =
                        deed["known_by"].as_array().into_iter().flatten().map(|name| life(name.as_str().unwrap()));
                    assert_eq!(learners, stated.collect(), "{deed}");
                    assert!(
                        about()
                            .all(|event| ![Action::REVEAL, Action::CONFESS, Action::CONFIDE].contains(&event.action)),
                        "{deed}"
                    );
                }
            }
        }
    }
}

/// Checks `characters` on that many seeds, and returns the last history.
fn holds(world: &Value, characters: &Value, seeds: std::ops::Range<u64>) -> Record {
    let config = read(world, characters, &json!([])).unwrap_or_else(|error| panic!("{error}\n{characters}"));
    let mut world = World::new(&config);
    let check = |seed| {
        let record = Record::new(history(&mut world, seed), config.days());
        replay(&config, &record.events);
        record.check(characters.as_array().unwrap(), &world.staged().lives, &config.rulebook().vocabulary);
        record
    };
    seeds.map(check).last().unwrap()
}

#[test]
fn three_generations_with_a_secret_murder_hold_on_every_seed() {
    let characters = json!([
        { "name": "Odile Thorne", "pronouns": "she/her", "age": 61, "alive": true, "trade": "milling", "relations": { "Hugh Thorne": "spouse" },
          "deeds": [{ "action": "kill", "to": "Hugh Thorne", "age": 52, "secret": true, "known_by": ["Edric Thorne"] }] },
        { "name": "Hugh Thorne", "pronouns": "he/him", "age": 55 },
        { "name": "Edric Thorne", "age": 40, "relations": { "Odile Thorne": "child, fears", "Hugh Thorne": "child" } },
        { "name": "Wren Thorne", "age": 17, "relations": { "Odile Thorne": "grandchild", "Maud Ashby": "sibling's child" } },
        { "name": "Maud Ashby", "age": 36, "trade": "healing", "item": "the jet brooch", "relations": { "Edric Thorne": "hates" } },
    ]);
    for world in [
        json!({}),
        json!({ "years": 12 }),
        json!({ "mechanisms": { "strife": 5, "shocks": 5, "secrets": 5, "exile": 5 }, "customs": { "founded": false } }),
    ] {
        holds(&world, &characters, 0..50);
    }
    holds(&json!({ "width": 4, "height": 4, "founders": 16, "food_per_day": 16 }), &characters, 0..10);
}

/// Facts about 50 people of a simulated history, which therefore can all hold.
fn true_facts(source: &Record, draws: &mut Stream) -> Value {
    let vocabulary = Vocabulary::standard();
    let mut people: Vec<_> = source.born.keys().copied().collect();
    people.shuffle(draws);
    people.truncate(50);
    let name = |who: &CharacterId| format!("Person {}", who.index());
    let describe = |&who: &CharacterId| {
        let trade = source
            .last(who, Action::TAKE_TRADE)
            .and_then(|event| event.detail)
            .map(|trade| vocabulary.detail_name(trade));
        let pronouns = if source.is_female[&who] { "she/her" } else { "he/him" };
        let particulars = [
            ("age", json!(source.age(who))),
            ("alive", json!(!source.died.contains_key(&who))),
            ("pronouns", json!(pronouns)),
            ("trade", json!(trade)),
        ];
        let mut character: Map<_, _> = particulars
            .into_iter()
            .filter(|(_, value)| !value.is_null() && draws.random_bool(0.7))
            .map(|(key, value)| (key.to_owned(), value))
            .collect();
        let kin = |other: &CharacterId| {
            Some((name(other), json!(KIN.iter().find(|(word, _)| source.is(who, word, *other) == Some(true))?.0)))
        };
        let relations: Map<_, _> = people.iter().filter_map(kin).filter(|_| draws.random_bool(0.3)).collect();
        let actions = [
            Action::KILL,
            Action::WOUND,
            Action::CHEAT,
            Action::RESCUE,
            Action::BEFRIEND,
            Action::LEND,
            Action::QUARREL,
        ];
        let deeds: Vec<_> = source
            .events
            .iter()
            .filter(|event| event.subject == Some(who) && actions.contains(&event.action))
            .collect();
        let deed = |event: &&Event| {
            let mut deed = json!({ "action": vocabulary.action_name(event.action), "secret": event.secret });
            event.object.filter(|other| people.contains(other)).inspect(|other| deed["to"] = json!(name(other)));
            deed["age"] = json!((event.day - source.born[&who]) / YEAR);
            deed
        };
        let deeds: Vec<_> = deeds.sample(draws, 2).map(deed).collect();
        // Somebody with nothing else would be cast, and not staged.
        character.extend(source.died.get(&who).map(|_| ("alive".to_owned(), json!(false))));
        character.entry("age").or_insert(json!(source.age(who)));
        character.extend([
            ("name".to_owned(), json!(name(&who))),
            ("relations".to_owned(), json!(relations)),
            ("deeds".to_owned(), json!(deeds)),
        ]);
        Value::Object(character)
    };
    people.iter().map(describe).collect()
}

#[test]
fn fifty_characters_whose_facts_were_true_of_one_history_hold_in_others() {
    let usual = Config::default();
    for seed in 0..25 {
        let source = Record::new(history(&mut World::new(&usual), seed), usual.days());
        holds(&json!({}), &true_facts(&source, &mut random::stream(seed, "test cast", 0)), 100..102);
    }
}

#[test]
fn every_action_that_can_be_staged_gives_a_coherent_history() {
    for world in [json!({}), json!({ "rulebooks": ["noir"] }), json!({ "rulebooks": ["academy"] })] {
        let usual = read(&world, &json!([]), &json!([])).unwrap();
        let (book, mut staged) = (usual.rulebook(), 0);
        for action in book.vocabulary.actions().filter(|&action| usual.emits(action) && !action.is_of_a_standing()) {
            let Some(staging) = Staging::of(action, None, book).filter(|staging| staging.people > 0) else { continue };
            let mut deed = json!({ "action": book.vocabulary.action_name(action) });
            if staging.people > 1 {
                deed["to"] = "B".into();
            }
            holds(
                &world,
                &json!([{ "name": "A", "age": 50, "deeds": [deed] }, { "name": "B", "age": 28 + 44 * (action == Action::SQUANDER) as u8 + 20 * matches!(action, Action::COVER | Action::PROMISE) as u8 }]),
                0..3,
            );
            staged += 1;
        }
        assert!(staged > 50, "{staged}");
    }
}

#[test]
fn groups_ranks_and_states_hold_at_the_end() {
    let noir = json!([
        { "name": "Old Boss", "alive": false, "in": ["boss"] },
        { "name": "Boss", "age": 70, "in": ["boss"], "deeds": [{ "action": "kill", "to": "Old Boss", "secret": false }] },
        { "name": "Rival", "in": ["boss"], "relations": { "Boss": "hates" } },
        { "name": "Cop", "age": 24, "in": ["captain", "police"] },
        { "name": "Lag", "age": 45, "in": ["jailed"] },
    ]);
    holds(&json!({ "rulebooks": ["noir"] }), &noir, 0..30);
}

#[test]
fn two_wives_adopt_their_daughter_in_a_town_where_nobody_else_does() {
    let characters = json!([
        { "name": "Edda", "pronouns": "she/her", "relations": { "Wren": "spouse" } },
        { "name": "Wren", "pronouns": "she/her" },
        { "name": "Pip", "age": 9, "relations": { "Edda": "child, loves", "Wren": "child" } },
    ]);
    let record = holds(&json!({}), &characters, 0..10);
    assert_eq!(record.events.iter().filter(|event| event.action == Action::ADOPT).count(), 1);
}

#[test]
fn a_plague_comes_in_its_year_and_the_town_answers_it() {
    let config = read(&json!({}), &json!([]), &json!([{ "action": "plague", "ago": 12 }])).unwrap();
    for seed in 0..10 {
        let events = history(&mut World::new(&config), seed);
        let id = events.iter().position(|event| event.authored).unwrap();
        assert_eq!((events[id].action, (config.days() as i32 - events[id].day) / YEAR), (Action::PLAGUE, 12));
        assert!(
            events
                .iter()
                .any(|event| event.action == Action::SICKEN && event.cause.is_some_and(|cause| cause.index() == id))
        );
    }
}

#[test]
fn facts_that_clash_are_named_together_and_alone() {
    let message = refusal(json!([
        { "name": "Odile", "age": 30, "trade": "milling", "relations": { "Wren": "grandmother" } },
        { "name": "Tam", "age": 44 },
        { "name": "Wren", "age": 17, "alive": true },
    ]));
    for named in ["Odile is 30", "Odile is the grandmother of Wren", "characters[0].age"] {
        assert!(message.contains(named), "{message}");
    }
    assert!(!message.contains("milling\"") && !message.contains("Tam is"), "{message}");

    let message =
        refusal(json!([{ "name": "A", "relations": { "B": "kill" } }, { "name": "B", "relations": { "A": "kill" } }]));
    assert!(message.contains("A kill B") && message.contains("B kill A"), "{message}");
    assert!(refusal(json!([{ "name": "A", "deeds": [{ "action": "kill", "age": 12 }] }])).contains("Nobody under 18"));
    let minor = json!([{ "name": "A", "age": 30, "relations": { "B": "loves" } }, { "name": "B", "age": 16 }]);
    assert!(refusal(minor).contains("B is 16"));
    assert!(refusal(json!([{ "name": "A", "trade": "miller" }])).contains("milling"));
    let gentle = read(
        &json!({ "rule_out": ["killing"] }),
        &json!([{ "name": "A", "deeds": [{ "action": "kill" }] }]),
        &json!([]),
    );
    assert!(gentle.unwrap_err().contains("never happens"));
}

#[test]
fn an_exile_does_nothing_until_the_day_of_their_return() {
    let deeds = |age| json!([{ "action": "exile", "age": 25 }, { "action": "kill", "age": age }, { "action": "return", "age": 45 }]);
    let message = refusal(json!([{ "name": "Ann Reed", "age": 50, "deeds": deeds(35) }]));
    assert!(["deeds[0]", "deeds[1]", "deeds[2]"].iter().all(|field| message.contains(field)), "{message}");
    holds(&json!({}), &json!([{ "name": "Ann Reed", "age": 50, "deeds": deeds(47) }]), 0..5);
}

#[test]
fn a_confession_is_of_the_wrong_that_the_writer_stated() {
    let deeds = json!([{ "action": "kill", "ago": 9 }, { "action": "confess", "ago": 2 }]);
    let events = holds(&json!({}), &json!([{ "name": "Ann Reed", "age": 50, "deeds": deeds }]), 0..1).events;
    let confession = events.iter().find(|event| event.authored && event.action == Action::CONFESS).unwrap();
    assert_eq!(events[confession.about.unwrap().index()].action, Action::KILL);
}

#[test]
fn cousins_marry_only_if_the_writer_says_so() {
    let couple = |words: &str| {
        let characters = json!([
            { "name": "A", "relations": { "B": words, "C": "cousin" } },
            { "name": "B", "relations": { "C": "cousin" } },
            { "name": "C" },
        ]);
        let record = holds(&json!({}), &characters, 0..1);
        record.spouses.iter().any(|&(first, second)| record.is(first, "cousin", second) == Some(true))
    };
    assert!(!couple("spouse") && couple("spouse, cousin"));
}
