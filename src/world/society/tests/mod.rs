//! Replays many histories from their events alone, and finds none of the faults that other generators show.

mod facts;
mod rulebooks;

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use serde_json::{Value, json};

use super::{ADULT_AGE, Config, World};
use crate::chronicle::{Action, CharacterId, Detail, Event, Sink, Vocabulary};
use crate::error::Faults;
use crate::input::Project;
use crate::random;
use crate::rulebook::{Rule, YEAR};
use crate::world::{Census, Profile};

const WRONGS: [Action; 19] = [
    Action::EXTORT,
    Action::SEIZE,
    Action::SABOTAGE,
    Action::STRAY,
    Action::NEGLECT,
    Action::DISOWN,
    Action::SQUANDER,
    Action::BLUNDER,
    Action::QUARREL,
    Action::CHEAT,
    Action::REFUSE,
    Action::ATTACK,
    Action::WOUND,
    Action::KILL,
    Action::STEAL,
    Action::BETRAY,
    Action::ACCUSE,
    Action::COURT,
    Action::MARRY,
];
const MAY_CONCERN_THE_ABSENT: [Action; 11] = [
    Action::FEEL,
    Action::BECOME,
    Action::HONOUR,
    Action::INHERIT,
    Action::MOURN,
    Action::REVEAL,
    Action::CLEAR,
    Action::VOW,
    Action::SPURN,
    Action::BETRAY,
    Action::RECOVER,
];
const NEED_A_CAUSE: [Action; 17] = [
    Action::ATTACK,
    Action::WOUND,
    Action::KILL,
    Action::SPARE,
    Action::VOW,
    Action::BETRAY,
    Action::SHARE,
    Action::REFUSE,
    Action::EXILE,
    Action::RETURN,
    Action::RECONCILE,
    Action::ACCUSE,
    Action::REVEAL,
    Action::RECOVER,
    Action::GIVE,
    Action::SPURN,
    Action::FOSTER,
];

fn checked(fields: Value) -> Result<Config, String> {
    let (mut config, mut faults): (Config, _) = (serde_json::from_value(fields).unwrap(), Faults::default());
    config.check(&Project::default(), &mut faults, &mut Vec::new());
    if faults.is_empty() { Ok(config) } else { Err(format!("{:?}", faults.found)) }
}

fn config(fields: Value) -> Config {
    checked(fields).unwrap()
}

/// A history under two random profiles.
fn history(world: &mut World, seed: u64) -> Vec<Event> {
    let mut draws = random::stream(seed, "test profiles", 0);
    let profiles = [(); 2].map(|()| std::array::from_fn(|_| draws.random()));
    let mut events = Vec::new();
    world.run(&profiles, seed, &mut events);
    events
}

#[derive(Default)]
struct Replay {
    born: BTreeMap<CharacterId, i32>,
    alive: BTreeSet<CharacterId>,
    away: BTreeSet<CharacterId>,
    parents: BTreeMap<CharacterId, [CharacterId; 2]>,
    spouses: BTreeMap<CharacterId, CharacterId>,
    holders: BTreeMap<usize, CharacterId>,
    knowers: BTreeSet<(usize, CharacterId)>,
}

impl Replay {
    fn line(&self, who: CharacterId) -> BTreeSet<CharacterId> {
        let parents = |who| self.parents.get(&who).into_iter().flatten().copied();
        parents(who).chain(parents(who).flat_map(parents)).chain([who]).collect()
    }

    fn check(&mut self, config: &Config, events: &[Event], id: usize) {
        let event = &events[id];
        assert!(config.emits(event.action), "undeclared {event:?}");
        assert!(id == 0 || events[id - 1].day <= event.day);
        assert!([event.cause, event.also, event.about].iter().flatten().all(|earlier| earlier.index() < id));
        let is_excused = event.authored && matches!(event.action, Action::EXILE | Action::GIVE);
        assert!(event.cause.is_some() || is_excused || !NEED_A_CAUSE.contains(&event.action), "unmotivated {event:?}");
        assert_eq!(event.characters().collect::<BTreeSet<_>>().len(), event.characters().count(), "{event:?}");
        let Some(subject) = event.subject else { return };
        if let Some(newcomer) = [(Action::ARRIVE, event.subject), (Action::BIRTH, event.object)]
            .into_iter()
            .find_map(|(action, who)| who.filter(|_| action == event.action))
        {
            assert!(self.born.insert(newcomer, event.day - i32::from(event.age)).is_none());
            self.alive.insert(newcomer);
        }
        let age = |who| (event.day - self.born[&who]) / YEAR;
        assert!(self.alive.contains(&subject), "the dead act: {event:?}");
        assert!(
            !self.away.contains(&subject)
                || matches!(event.action, Action::DIE | Action::RETURN | Action::LEAVE | Action::CEASE),
            "{event:?}"
        );
        assert!(age(subject) <= 92 || config.script().is_some());
        let is_built_in = event.action.index() < Action::STANDARD_NAMES.len();
        if let Some(object) = event.object.filter(|_| is_built_in && !MAY_CONCERN_THE_ABSENT.contains(&event.action)) {
            assert!(self.alive.contains(&object) && !self.away.contains(&object), "done to the absent: {event:?}");
        }
        if WRONGS.contains(&event.action) {
            assert!(age(subject).min(age(event.object.unwrap())) >= ADULT_AGE, "a child in {event:?}");
        }
        let is_known_to_object = |rule: &Rule| rule.action() == Some(event.action) && rule.object_knows;
        if !is_built_in {
            let object = event.object.filter(|_| config.rulebook().rules.iter().any(is_known_to_object));
            self.knowers.extend(object.into_iter().chain(event.indirect).map(|who| (id, who)));
        }
        match event.action {
            Action::BIRTH => {
                assert!((ADULT_AGE..=if event.authored { 50 } else { 42 }).contains(&age(subject)));
                assert_eq!(self.spouses.get(&subject).copied(), event.indirect);
                self.parents.insert(event.object.unwrap(), [subject, event.indirect.unwrap()]);
            }
            Action::COURT if event.authored => {}
            Action::COURT | Action::MARRY => {
                let object = event.object.unwrap();
                // The writer's facts may leave no way but for cousins to marry.
                let near = |who| -> BTreeSet<_> {
                    self.parents.get(&who).into_iter().flatten().copied().chain([who]).collect()
                };
                let [ours, theirs] =
                    [subject, object].map(|who| if event.authored { near(who) } else { self.line(who) });
                assert!(ours.is_disjoint(&theirs), "romance between kin: {event:?}");
                assert!(!self.spouses.contains_key(&subject) && !self.spouses.contains_key(&object), "{event:?}");
                if event.action == Action::MARRY {
                    self.spouses.extend([(subject, object), (object, subject)]);
                }
            }
            Action::DIE => {
                self.alive.remove(&subject);
                self.spouses.remove(&subject).map(|widow| self.spouses.remove(&widow));
            }
            Action::KILL => assert!(events[id..].iter().any(|later| {
                later.action == Action::DIE && later.subject == event.object && later.cause.unwrap().index() == id
            })),
            Action::EXILE => assert!(self.away.insert(subject)),
            Action::RETURN => assert!(self.away.remove(&subject)),
            Action::BETRAY => {
                let bond: BTreeSet<_> = events[event.cause.unwrap().index()].characters().collect();
                assert!(bond.contains(&subject) && bond.contains(&event.object.unwrap()), "no bond in {event:?}");
                let since = &events[event.cause.unwrap().index()..id];
                let swore =
                    |vow: &Event| (vow.action, vow.subject, vow.object) == (Action::VOW, event.object, event.subject);
                assert!(
                    since[0].action != Action::BEFRIEND || !since.iter().any(swore),
                    "a sworn enemy's friend: {event:?}"
                );
            }
            Action::WITNESS | Action::INHERIT => self.knowers.extend(event.about.map(|deed| (deed.index(), subject))),
            Action::CONFIDE | Action::REVEAL | Action::CONFESS => {
                let deed = event.about.unwrap().index();
                assert!(events[deed].subject == event.subject || self.knowers.contains(&(deed, subject)), "{event:?}");
                self.knowers.extend(event.object.map(|told| (deed, told)));
            }
            _ => {}
        }
        if let Some(item) = event.item {
            let (from, to) = match event.action {
                Action::GIVE | Action::LOSE => (event.subject, event.object),
                _ => (event.object, event.subject),
            };
            assert_eq!(self.holders.remove(&item.index()), from, "an heirloom in two places: {event:?}");
            self.holders.extend(to.map(|to| (item.index(), to)));
        }
    }
}

fn replay(config: &Config, events: &[Event]) -> Replay {
    let mut replay = Replay::default();
    (0..events.len()).for_each(|id| replay.check(config, events, id));
    replay
}

#[test]
fn default_villages_are_coherent_and_neither_explode_nor_die_out() {
    let config = Config::default();
    let mut world = World::new(&config);
    for seed in 0..150 {
        let events = history(&mut world, seed);
        let end = replay(&config, &events);
        assert!((60..=120).contains(&end.alive.len()), "{} living on seed {seed}", end.alive.len());
        let killers: BTreeSet<_> =
            events.iter().filter(|event| event.action == Action::KILL).map(|event| event.subject).collect();
        assert!(killers.len() * 5 < end.born.len(), "{} killers on seed {seed}", killers.len());
        let has_grandparents = |who: &CharacterId| end.line(*who).len() > 3;
        assert!(end.alive.iter().any(has_grandparents));
    }
}

#[test]
fn any_mix_of_mechanisms_on_any_map_is_coherent() {
    for seed in 0..150 {
        let mut draws = random::stream(seed, "test config", 0);
        let mut mechanisms = serde_json::to_value(Config::default().mechanisms).unwrap();
        for rate in mechanisms.as_object_mut().unwrap().values_mut() {
            *rate = json!([0.0, 1.0, 5.0][draws.random_range(0..3)]);
        }
        let (width, height) = (draws.random_range(4..24), draws.random_range(4..24));
        let founders = draws.random_range(2..=width * height);
        let config =
            config(json!({ "width": width, "height": height, "founders": founders, "mechanisms": mechanisms }));
        replay(&config, &history(&mut World::new(&config), seed));
    }
}

#[test]
fn content_limits_hold_under_the_harshest_rates() {
    type Breach = fn(&Event, i32) -> bool;
    let limits: [(&str, Breach); 6] = [
        ("killing", |event, _| {
            event.action == Action::KILL || (event.action, event.detail) == (Action::DIE, Some(Detail::RAID))
        }),
        ("violence", |event, _| matches!(event.action, Action::ATTACK | Action::WOUND | Action::KILL | Action::RAID)),
        ("maiming", |event, _| {
            matches!(event.detail, Some(Detail::LOST_EYE | Detail::LAMED | Detail::LOST_FINGERS | Detail::SCAR))
        }),
        ("child-deaths", |event, age| event.action == Action::DIE && age < ADULT_AGE),
        ("starvation", |event, _| event.detail == Some(Detail::STARVATION)),
        ("childbirth-deaths", |event, _| event.detail == Some(Detail::CHILDBIRTH)),
    ];
    for (limit, breach) in limits {
        let occurs = |rule_out: &[&str]| {
            let config = config(json!({ "mechanisms": { "strife": 5, "shocks": 5 }, "rule_out": rule_out }));
            let mut world = World::new(&config);
            (0..12).any(|seed| {
                let events = history(&mut world, seed);
                let born = replay(&config, &events).born;
                events.iter().any(|event| breach(event, event.subject.map_or(0, |who| (event.day - born[&who]) / YEAR)))
            })
        };
        assert!(occurs(&[]) && !occurs(&[limit]), "{limit}");
    }
}

#[test]
fn a_reused_world_repeats_a_fresh_one() {
    let mut reused = World::new(&Config::default());
    history(&mut reused, 1);
    assert_eq!(history(&mut reused, 2), history(&mut World::new(&Config::default()), 2));
}

#[test]
fn every_declared_action_occurs() {
    let config = Config::default();
    let mut world = World::new(&config);
    let seen: BTreeSet<_> = (0..40).flat_map(|seed| history(&mut world, seed)).map(|event| event.action).collect();
    for (index, name) in Vocabulary::standard().action_names().enumerate() {
        let action = Action(index as u16);
        assert_eq!(config.rulebook().emits(action), seen.contains(&action), "{name}");
    }
}

impl World {
    fn run(&mut self, profiles: &[Profile], seed: u64, sink: &mut impl Sink) -> Census {
        self.start(&profiles.to_vec().into(), seed, sink);
        self.advance_to(self.config.days(), sink);
        self.census()
    }
}
