//! Faults that a simulator of these rules is known to be prone to, looked for without the twin's help.

use super::super::luck::{Turn, deal};
use super::{Colony, Config, Cpu, World, history, random_case, strips};
use crate::chronicle::{Action, CharacterId, Detail, Event};
use crate::random::stream;
use crate::world::grid::Layout;

/// Each random world's config, with its events.
fn histories() -> impl Iterator<Item = (Config, Vec<Event>)> {
    (1000..1150).map(|seed| {
        let (config, profiles) = random_case(seed);
        let events = history(&mut World::new(&config), &profiles, seed).0;
        (config, events)
    })
}

/// The arrival or birth of each character, by id.
fn entrances(events: &[Event]) -> Vec<&Event> {
    events.iter().filter(|event| [Action::ARRIVE, Action::BIRTH].contains(&event.action)).collect()
}

#[test]
fn no_two_rats_share_a_cell() {
    for seed in 0..300 {
        let (config, profiles) = random_case(seed);
        let config = Config { days: 1 + seed as u32 % 60, ..config };
        let mut colony = Colony::new(&config, strips(&config));
        colony.start(&profiles, seed, &mut Vec::new());
        colony.advance_to(Cpu::detect(), config.days, &mut Vec::new());
        for (rat, spot) in (0..colony.population).map(|rat| (rat, colony.spot_of(rat))) {
            assert!(colony.occupant(spot) == rat && !colony.map.contains(&colony.empty, spot), "seed {seed}");
        }
        let empty =
            (0..config.cells()).filter(|&number| colony.map.contains(&colony.empty, colony.map.spot(number))).count();
        assert_eq!(empty + colony.population, config.cells() as usize, "seed {seed}");
    }
}

#[test]
fn only_the_living_act_or_are_acted_on() {
    for (_, events) in histories() {
        let mut alive = Vec::new();
        for event in &events {
            if [Action::ARRIVE, Action::BIRTH].contains(&event.action) {
                assert_eq!(event.object.or(event.subject), Some(CharacterId::new(alive.len())));
                alive.push(true);
            }
            assert_ne!(event.subject, event.object);
            assert!([event.subject, event.object].iter().flatten().all(|who| alive[who.index()]), "{event:?}");
            alive[event.subject.unwrap().index()] = event.action != Action::DIE;
        }
    }
}

#[test]
fn mates_are_adults_of_opposite_sex_and_not_close_kin() {
    let mut matings = 0;
    for (config, events) in histories() {
        let entrances = entrances(&events);
        for mating in events.iter().filter(|event| event.action == Action::MATE) {
            let [her, him] = [mating.subject, mating.object].map(|who| entrances[who.unwrap().index()]);
            assert_eq!((her.detail, him.detail), (Some(Detail::FEMALE), Some(Detail::MALE)));
            assert!(mating.day - her.day.max(him.day) >= config.traits.maturity.low as i32);
            // A rat and its parents.
            let [hers, his] = [her, him].map(|entrance| entrance.characters().collect::<Vec<_>>());
            assert!(!hers.iter().any(|relative| his.contains(relative)), "{mating:?}");
            matings += 1;
        }
    }
    assert!(matings > 1000);
}

#[test]
fn a_litter_has_the_father_and_the_date_of_its_mating() {
    let mut births = 0;
    for (config, events) in histories() {
        let mut last_mating = vec![None; entrances(&events).len()];
        for event in &events {
            let mother = event.subject.unwrap().index();
            if event.action == Action::MATE {
                last_mating[mother] = Some(event);
            } else if event.action == Action::BIRTH {
                let (mating, gestation) = (last_mating[mother].unwrap(), config.traits.gestation);
                assert_eq!((&events[event.cause.unwrap().index()], event.indirect), (mating, mating.object));
                assert!((gestation.low..=gestation.high).contains(&((event.day - mating.day) as u32)));
                births += 1;
            }
        }
    }
    assert!(births > 1000);
}

#[test]
fn dates_and_causes_run_forwards() {
    for (config, events) in histories() {
        assert!(events.is_sorted_by_key(|event| event.day));
        assert!(events[0].day == 0 && events[events.len() - 1].day <= config.days as i32);
        for (id, event) in events.iter().enumerate() {
            assert!(event.cause.is_none_or(|cause| cause.index() < id));
            if [Action::ESCAPE, Action::DEFEND].contains(&event.action) {
                let attack = &events[event.cause.unwrap().index()];
                assert_eq!(
                    (attack.action, attack.subject, attack.object),
                    (Action::ATTACK, event.object, event.subject)
                );
            }
        }
    }
}

#[test]
fn no_direction_is_favoured() {
    for side in [10, 21] {
        let config =
            Config { width: side, height: side, food_per_day: side * side / 10, days: 500, ..Config::default() };
        let (mut world, mut moves) = (World::new(&config), [0.0f64; 9]);
        for seed in 0..20 {
            let events = history(&mut world, &[[0.6; 12]], seed).0;
            let places = events.iter().filter(|event| event.action == Action::MOVE).filter_map(|event| event.place);
            places.for_each(|place| moves[place.index()] += 1.0);
        }
        for alike in [[0, 2, 6, 8], [1, 3, 5, 7]] {
            let mean = alike.iter().map(|&region| moves[region]).sum::<f64>() / 4.0;
            assert!(alike.iter().all(|&region| (moves[region] / mean - 1.0).abs() < 0.02), "{side}: {moves:?}");
        }
    }
}

#[test]
fn the_order_of_turns_and_each_draw_of_a_turn_are_uniform_and_independent() {
    const DEALS: usize = 96_000;
    let (mut turns, mut random) = ([Turn::default(); 3], stream(1, "deal", 0));
    let mut counts = std::collections::BTreeMap::new();
    for _ in 0..DEALS {
        deal(&mut turns, &mut random);
        let luck = turns[2].luck;
        let halves = [luck.hunger() >> 15, luck.longing() >> 15, luck.choice() >> 31];
        *counts.entry(([0, 1, 2].map(|turn| turns[turn].rat), halves)).or_insert(0usize) += 1;
    }
    // Six orders times eight halves; five standard deviations are 221.
    assert!(counts.len() == 48 && counts.values().all(|count| count.abs_diff(DEALS / 48) < 221), "{counts:?}");
}
