//! A director whose world lives on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use bygones::director::{Among, Director, Options, Quest, Regiments, Save};
use bygones::evolve::Random;
use bygones::evolve::rand::seq::IndexedRandom;
use bygones::evolve::rand::{RngExt, SeedableRng};
use bygones::{Campaign, Changes, Deed, Project, Run, Setting, Time};
use serde_json::{Value, json};

use crate::town::{list, text};

static VILLAGE: LazyLock<Run> = LazyLock::new(|| generated("village"));

#[rustfmt::skip]
const ACTIONS: [&str; 24] = [
    "kill", "wound", "attack", "quarrel", "cheat", "steal", "sabotage", "rescue", "befriend", "lend", "repay", "reconcile",
    "apologise", "forgive", "court", "marry", "give", "recover", "reveal", "extort", "teach", "exile", "return", "confess",
];

fn generated(setting: &str) -> Run {
    bygones::generate(&Setting::built_in(setting).unwrap(), 1).unwrap()
}

fn start(run: &Run) -> Campaign {
    Campaign::new(run, Options::default().relax(true), 1).unwrap()
}

fn reloaded(game: &Campaign, run: &Run) -> Campaign {
    let mut other = start(run);
    other.load(Save::from_json(&game.save().to_json()).unwrap()).unwrap();
    other
}

fn open(game: &Campaign) -> Vec<Quest> {
    game.director().open_quests().cloned().collect()
}

fn file(run: &Run, name: &str) -> String {
    String::from_utf8(run.files().unwrap().into_iter().find(|file| file.name == name).unwrap().bytes).unwrap()
}

fn events(run: &Run) -> Vec<Value> {
    file(run, "events.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Ends a quest, tries a deed, or lets time pass. `None` if the deed was impossible.
fn random_step(game: &mut Campaign, draws: &mut Random) -> Option<Changes> {
    let quests = open(game);
    let quest = quests.choose(draws).expect("the quests have run out");
    let changes = match draws.random_range(0..20) {
        0..=8 => game.complete(&quest.id, Some(&quest.choices.choose(draws).unwrap().id)),
        9 => game.fail(&quest.id),
        10..=12 => game.advance(Time::Days(draws.random_range(1..4))),
        _ => {
            let (action, giver) = (*ACTIONS.choose(draws).unwrap(), quest.giver.as_ref().unwrap());
            let other = quests.choose(draws).unwrap().giver.clone().filter(|_| draws.random_bool(0.6));
            let mut deed = match action {
                "exile" | "confess" => Deed::new(giver, action),
                "return" => Deed::new(format!("c{}", draws.random_range(60..200)), action),
                _ => Deed::new(other.as_deref().unwrap_or("player"), action).to(giver),
            };
            deed.secret = draws.random_bool(0.2).then_some(true);
            return game.deed(&deed).ok();
        }
    };
    Some(changes.unwrap())
}

/// Replays the log, and returns those who are alive and at home.
fn audit(events: &[Value]) -> BTreeSet<&str> {
    let (mut alive, mut away) = (BTreeSet::new(), BTreeSet::new());
    let (mut spouses, mut holders, mut player) = (BTreeMap::new(), BTreeMap::new(), None);
    for (id, event) in events.iter().enumerate() {
        assert!(id == 0 || events[id - 1]["day"].as_i64() <= event["day"].as_i64(), "{event}");
        assert!(["cause", "about"].iter().all(|field| event[field].as_u64() < Some(id as u64)), "{event}");
        let (Some(subject), object) = (event["subject"].as_str(), event["object"].as_str()) else { continue };
        let action = text(&event["action"]);
        assert!(alive.contains(subject) != (action == "arrive"), "{event}");
        assert!(
            player != Some(subject) || event["authored"] == true || ["witness", "spurn"].contains(&action),
            "unbidden: {event}"
        );
        match action {
            "arrive" => {
                alive.insert(subject);
                player = player.or((event["detail"] == "player").then_some(subject));
            }
            "birth" => assert!(alive.insert(object.unwrap()), "{event}"),
            "die" => {
                alive.remove(subject);
                spouses.remove(subject).map(|widow| spouses.remove(widow));
            }
            "marry" => {
                let earlier = [spouses.insert(subject, object.unwrap()), spouses.insert(object.unwrap(), subject)];
                assert_eq!(earlier, [None; 2], "{event}");
            }
            "exile" => assert!(away.insert(subject), "{event}"),
            "return" => assert!(away.remove(subject), "{event}"),
            "kill" | "wound" | "attack" | "rescue" => assert!(alive.contains(object.unwrap()), "{event}"),
            _ => {}
        }
        if let Some(item) = event["item"].as_str() {
            let [from, to] =
                if ["give", "lose"].contains(&action) { [Some(subject), object] } else { [object, Some(subject)] };
            assert_eq!(holders.remove(item), from, "{event}");
            holders.extend(to.map(|to| (item, to)));
        }
    }
    &alive - &away
}

/// Whether the log has put an end to the matter of `quest`. `None` for a kind that this has no rule for.
fn is_settled(quest: &Quest, events: &[Value]) -> Option<bool> {
    let id: usize = quest.id.rsplit('.').next().unwrap().parse().unwrap();
    let (deed, giver) = (&events[id], json!(quest.giver));
    let since = |actions: &[&str], test: &dyn Fn(&Value) -> bool| {
        Some(events[id + 1..].iter().any(|event| actions.contains(&text(&event["action"])) && test(event)))
    };
    let is_between = |event: &Value, first: &Value, second: &Value| {
        [[first, second], [second, first]].contains(&[&event["subject"], &event["object"]])
    };
    match quest.text("kind").unwrap() {
        "unsolved-death" | "unsolved-theft" | "secret" => since(&["reveal", "confess"], &|event| event["about"] == id),
        "quarrel" | "old-wound" | "unavenged" => {
            since(&["reconcile"], &|event| is_between(event, &giver, &deed["subject"]))
        }
        "exiled-kin" => since(&["return"], &|event| event["subject"] == deed["subject"]),
        _ => None,
    }
}

#[test]
fn a_thousand_random_quests_and_deeds_leave_a_sound_world_and_sound_quests() {
    let (mut game, draws) = (start(&VILLAGE), &mut Random::seed_from_u64(1));
    let (mut done, mut judged, mut about_the_player) = (0, 0, BTreeSet::new());
    while done < 1000 {
        let day = game.advance(Time::Days(0)).unwrap().today;
        let Some(changes) = random_step(&mut game, draws) else { continue };
        done += usize::from(changes.today == day);
        let quests = open(&game);
        assert!(changes.opened.iter().all(|id| quests.iter().any(|quest| quest.id == *id)));
        assert!(changes.closed.iter().all(|id| quests.iter().all(|quest| quest.id != *id)));
        if changes.today != day || done % 100 != 0 {
            continue;
        }
        let run = game.to_run().unwrap();
        let log = events(&run);
        let (here, player) = (audit(&log), run.cast().characters.iter().find(|who| who.player).unwrap());
        for quest in &quests {
            assert!(here.contains(quest.giver.as_deref().unwrap()), "{} after {done}", quest.id);
            let is_settled = is_settled(quest, &log);
            assert_ne!(is_settled, Some(true), "{} after {done}", quest.id);
            judged += usize::from(is_settled.is_some());
            if log[quest.id.rsplit('.').next().unwrap().parse::<usize>().unwrap()]["subject"] == player.id {
                about_the_player.insert(quest.text("kind").unwrap().to_owned());
            }
        }
    }
    assert!(judged >= 10 && about_the_player.len() >= 2, "{judged} judged; {about_the_player:?}");
}

/// A loaded game derives afresh all that the other keeps up to date a step at a time.
#[test]
fn a_game_saved_and_loaded_at_any_step_goes_on_as_one_that_never_was() {
    let noir = generated("noir");
    for run in [&*VILLAGE, &noir] {
        let (mut straight, mut broken) = (start(run), start(run));
        for step in 0..60 {
            let [first, second] =
                [&mut straight, &mut broken].map(|game| random_step(game, &mut Random::seed_from_u64(step)));
            assert_eq!(first, second, "step {step}");
            if step % 3 == 0 {
                broken = reloaded(&broken, run);
            }
        }
        assert!(straight.save().to_json() == broken.save().to_json());
        assert_eq!(straight.director().offer().unwrap(), broken.director().offer().unwrap());
    }
}

#[test]
fn time_in_pieces_through_saves_gives_the_same_world_as_in_one() {
    let (mut whole, mut pieces) = (start(&VILLAGE), start(&VILLAGE));
    whole.advance(Time::Years(5.0)).unwrap();
    for seasons in [1, 7, 2, 10] {
        pieces.advance(Time::Days(seasons)).unwrap();
        pieces = reloaded(&pieces, &VILLAGE);
    }
    assert!(whole.to_run().unwrap().files().unwrap() == pieces.to_run().unwrap().files().unwrap());
}

#[test]
fn someone_who_was_beaten_remembers_it_and_asks_nothing_but_amends() {
    let mut game = start(&VILLAGE);
    let quest = open(&game).remove(0);
    let giver = quest.giver.unwrap();
    assert_eq!(game.ask(&giver, "player").unwrap().attitude, "none");
    let changes = game.deed(&Deed::new("player", "wound").to(&giver)).unwrap();
    assert!(changes.closed.contains(&quest.id));
    let opinion = game.ask(&giver, "player").unwrap();
    assert!(opinion.attitude == "hatred" && opinion.line.to_lowercase().contains("you"), "{opinion:?}");
    assert_eq!(opinion.feels[0].since.evidence.action, "wound");
    assert!(open(&game).iter().all(|quest| quest.giver != Some(giver.clone()) || changes.opened.contains(&quest.id)));
}

#[test]
fn open_killings_bring_mourners_heirs_and_enemies() {
    let mut game = start(&VILLAGE);
    let living: Vec<_> = VILLAGE.cast().characters.iter().filter(|who| who.alive && who.age >= 18).collect();
    let victims: Vec<_> = living.iter().filter(|who| !who.spouses.is_empty()).step_by(2).collect();
    for victim in &victims {
        game.deed(&Deed::new("player", "kill").to(&victim.id)).unwrap();
    }
    let since = events(&game.to_run().unwrap()).split_off(events(&VILLAGE).len());
    for action in ["mourn", "inherit"] {
        assert!(since.iter().any(|event| event["action"] == action), "{action}");
    }
    let enemies = living.iter().filter(|who| game.ask(&who.id, "player").unwrap().attitude == "hatred").count();
    assert!(enemies * 2 > victims.len(), "{enemies} for {}", victims.len());
}

#[test]
fn a_secret_deed_is_known_only_to_those_who_saw_it() {
    let mut game = start(&VILLAGE);
    let givers: BTreeSet<_> = open(&game).into_iter().filter_map(|quest| quest.giver).collect();
    let victim = givers.first().unwrap();
    game.deed(&Deed::new("player", "kill").to(victim).secretly()).unwrap();
    let log = events(&game.to_run().unwrap());
    let killing = log.iter().rposition(|event| event["action"] == "kill").unwrap();
    for who in givers.iter().skip(1) {
        let saw = log[killing..].iter().any(|event| event["action"] == "witness" && event["subject"] == *who);
        let opinion = game.ask(who, "player").unwrap();
        assert_eq!(opinion.knows.iter().any(|news| news.event == killing), saw, "{opinion:?}");
    }
}

#[test]
fn a_watched_archetype_is_reported_once_when_a_deed_completes_it() {
    let mut game = start(&VILLAGE);
    game.watch(&Project::default(), "killer").unwrap();
    let givers = Vec::from_iter(BTreeSet::from_iter(open(&game).into_iter().filter_map(|quest| quest.giver)));
    let sightings = game.deed(&Deed::new("player", "kill").to(&givers[0])).unwrap().archetypes;
    let player = game.to_run().unwrap().cast().characters.iter().find(|who| who.player).unwrap().id.clone();
    assert!(sightings.len() == 1 && sightings[0].who == Some(player), "{sightings:?}");
    assert_eq!(game.deed(&Deed::new("player", "kill").to(&givers[1])).unwrap().archetypes, []);
}

#[test]
fn an_offer_from_a_run_repeats_no_kind_or_title_nor_a_kind_just_played() {
    let mut game = start(&VILLAGE);
    let mut played: Vec<String> = Vec::new();
    for round in 0..30 {
        game.act(Regiments::new(0.9, 0.1, f64::from(round % 2))).unwrap();
        let (offer, pool) = (game.director().offer().unwrap().quests, game.director().pool().clone());
        let field = |name| BTreeSet::from_iter(offer.iter().map(|id| pool.quest(id).unwrap().text(name).unwrap()));
        assert_eq!([offer.len(), field("kind").len(), field("name").len()], [5; 3], "{offer:?}");
        assert!(played.iter().rev().take(5).all(|kind| !field("kind").contains(kind.as_str())), "{offer:?}");
        played.push(pool.quest(&offer[0]).unwrap().text("kind").unwrap().to_owned());
        game.complete(&offer[0], None).unwrap();
    }
}

#[test]
fn quests_are_offered_by_giver_or_place_and_can_be_failed_closed_and_added() {
    let mut game = start(&VILLAGE);
    let quests = open(&game);
    let (giver, place) = (quests[0].giver.clone().unwrap(), quests[0].text("place").unwrap());
    let offer = |game: &Campaign, fields: Value| -> Vec<Quest> {
        let mut among = Among::default();
        [among.giver, among.place] = ["giver", "place"].map(|field| fields[field].as_str().map(str::to_owned));
        let ids = game.offer_among(&among, Options::default()).unwrap().quests;
        ids.iter().map(|id| game.director().pool().quest(id).unwrap().clone()).collect()
    };
    let name = game.ask(&giver, "player").unwrap().name;
    let (theirs, near) = (offer(&game, json!({ "giver": name })), offer(&game, json!({ "place": place })));
    assert!(!theirs.is_empty() && theirs.iter().all(|quest| quest.giver == Some(giver.clone())));
    assert!(!near.is_empty() && near.iter().all(|quest| quest.text("place") == Some(place)));

    game.fail(&quests[0].id).unwrap();
    game.close(&quests[1].id).unwrap();
    let youngest = VILLAGE.featured().filter(|who| who.alive).min_by_key(|who| who.age).unwrap();
    let effects = json!([{ "action": "rescue", "subject": "player", "object": youngest.id }]);
    let weights = json!({ "diurnal": 1, "synthetic": 0, "nocturnal": 0 });
    let own = json!({ "id": "well", "regiments": weights, "choices": [{ "id": "dive", "regiments": weights, "effects": effects }] });
    game.add(&serde_json::from_value(own).unwrap()).unwrap();
    game.advance(Time::Years(1.0)).unwrap();
    let mut game = reloaded(&game, &VILLAGE);
    assert!(open(&game).iter().all(|quest| ![&quests[0].id, &quests[1].id].contains(&&quest.id)));
    assert!(game.complete("well", Some("dive")).unwrap().news.iter().any(|news| news.evidence.action == "rescue"));
}

#[test]
fn a_save_without_a_world_goes_on_in_the_runs_own_and_one_from_another_run_is_refused() {
    let mut plain = Director::new(VILLAGE.pool().unwrap(), Options::default(), 1).unwrap();
    let done = plain.offer().unwrap().quests.remove(0);
    plain.complete(&done, None).unwrap();
    let mut game = start(&VILLAGE);
    game.load(plain.save()).unwrap();
    assert!(game.director().completed()[0].quest == done && open(&game).iter().all(|quest| quest.id != done));
    assert!(start(&generated("haven")).load(game.save()).unwrap_err().to_string().contains("another run"));
}

#[test]
fn most_choices_change_the_world_and_a_fifth_of_quests_are_in_chains() {
    let quests = serde_json::to_value(VILLAGE.quests()).unwrap();
    let choices: Vec<_> = list(&quests).iter().flat_map(|quest| list(&quest["choices"])).collect();
    let with_effects = choices.iter().filter(|choice| !list(&choice["effects"]).is_empty()).count();
    assert!(with_effects * 10 >= choices.len() * 7, "{with_effects} of {}", choices.len());
    let links = VILLAGE.quests().iter().flat_map(|quest| quest.prerequisites.iter().flat_map(|id| [id, &quest.id]));
    let in_chains = BTreeSet::from_iter(links).len();
    assert!(in_chains * 5 >= list(&quests).len(), "{in_chains} of {}", list(&quests).len());
}
