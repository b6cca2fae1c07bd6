use super::synthetic::{Leaning, anyone};
use super::*;
use crate::stats;

fn nearest(pool: &Pool, player: Regiments, count: usize) -> f64 {
    let mut distances: Vec<_> = pool.quests().iter().map(|quest| quest.regiments.distance(player)).collect();
    distances.sort_by(f64::total_cmp);
    stats::mean(&distances[..count]).unwrap()
}

/// The distance as a multiple of the five nearest's, and the diversity, over 60 replays.
fn replays(pool: &Pool, options: Options, player: Regiments) -> (f64, f64) {
    let offers: Vec<_> = (0..60).map(|seed| director(pool, options, player, seed).offer().unwrap()).collect();
    let distances: Vec<_> = offers.iter().map(|offer| offer.distance.unwrap()).collect();
    let pairs = (0..offers.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    let diversities: Vec<_> =
        pairs.map(|(first, second)| diversity(&offers[first].quests, &offers[second].quests)).collect();
    (stats::mean(&distances).unwrap() / nearest(pool, player, 5), stats::mean(&diversities).unwrap())
}

#[test]
fn the_default_is_close_and_differs_between_replays() {
    let player = |seed| anyone(&mut random::stream(seed, "player", 0));
    let (ratios, diversities): (Vec<_>, Vec<_>) =
        (0..40).map(|seed| replays(&random_pool(300, seed), Options::default(), player(seed))).unzip();
    let (ratio, diversity) = (stats::describe(&ratios).unwrap(), stats::describe(&diversities).unwrap());
    println!("{ratio:?}\n{diversity:?}");
    assert!(ratio.mean <= 1.5 && ratio.q3 <= 1.5 && diversity.mean >= 0.6 && diversity.q1 >= 0.6);
}

#[test]
fn variety_runs_from_the_best_set_to_any_set() {
    let pool = random_pool(300, 1);
    let steps = [0.0, 0.3, 0.6, 0.9, 1.0]
        .map(|variety| (variety, replays(&pool, Options::default().variety(variety), FIGHTER)));
    assert!((steps[0].1.0 - 1.0).abs() < 1e-12 && steps[0].1.1 == 0.0);
    assert!(steps.is_sorted_by(|(_, (first, _)), (_, (second, _))| first < second), "{steps:?}");
    assert!(steps.iter().all(|(variety, (_, diversity))| (variety - diversity).abs() < 0.06), "{steps:?}");
}

#[test]
fn quests_that_are_all_alike_still_vary() {
    let pool = Pool::new((0..50).map(|id| Quest::new(id.to_string(), Regiments::default())), Rules::default()).unwrap();
    assert!(replays(&pool, Options::default(), FIGHTER).1 > 0.8);
}

#[test]
fn the_quest_against_the_grain_varies_too() {
    let pool = random_pool(300, 1).with_rules(Rules { against_the_grain: true, ..Rules::default() }).unwrap();
    let last = |seed| director(&pool, Options::default(), FIGHTER, seed).offer().unwrap().quests.pop().unwrap();
    let seen: std::collections::BTreeSet<_> = (0..30).map(last).collect();
    assert!(seen.len() >= 3 && seen.iter().all(|id| pool.quest(id).unwrap().regiments.strongest() == 2), "{seen:?}");
}

#[test]
fn one_action_is_enough_to_know_a_player_where_the_papers_vector_stays_near_zero() {
    let after_one = |search| {
        let mut director = Director::new(example(), Options::default().search(search), 1).unwrap();
        director.act(FIGHTER).unwrap();
        director.player().unwrap()
    };
    assert!(after_one(Method::Default).distance(FIGHTER) < 1e-12);
    assert!(after_one(Method::Paper).distance(Regiments::new(0.045, 0.01, 0.005)) < 1e-12);
}

#[test]
fn a_new_player_is_offered_every_regiment() {
    for seed in 0..20 {
        let pool = random_pool(60, seed);
        let offer = Director::new(pool.clone(), Options::default().at_least(3), seed).unwrap().offer().unwrap();
        let mut kinds: Vec<_> = offer.quests.iter().map(|id| pool.quest(id).unwrap().regiments.strongest()).collect();
        kinds.sort_unstable();
        assert_eq!((kinds, offer.distance), (vec![0, 1, 2], None));
    }
}

#[test]
fn scripted_players_are_offered_closer_quests_than_chance_gives() {
    use Leaning::{Diurnal, Nocturnal, Synthetic};
    for script in [[Diurnal; 2], [Synthetic; 2], [Nocturnal; 2], [Diurnal, Nocturnal]] {
        let liking = script[1].regiments();
        let play = |seed| {
            let (pool, random) = (random_pool(300, seed), &mut random::stream(seed, "actions", 0));
            let mut director = Director::new(pool.clone(), Options::default(), seed).unwrap();
            (0..20).for_each(|turn| script[turn / 10].act(&mut director, random).unwrap());
            let offer = director.offer().unwrap().quests;
            let offered: f64 = offer.iter().map(|id| pool.quest(id).unwrap().regiments.distance(liking)).sum();
            (offered / offer.len() as f64, nearest(&pool, liking, 300))
        };
        let (offered, by_chance): (Vec<_>, Vec<_>) = (0..20).map(play).unzip();
        let test = stats::signed_rank(&offered, &by_chance);
        assert!(!test.first_is_higher && test.p.unwrap() < 0.001, "{script:?}: {test:?}");
    }
}

#[test]
fn the_papers_search_settles_on_the_four_nearest() {
    let (pool, options) = (random_pool(40, 1), Options { population: 300, generations: 60, ..Options::default() });
    let offer = director(&pool, options.search(Method::Paper), FIGHTER, 1).offer().unwrap();
    assert_eq!(offer, director(&pool, options.at_least(4).variety(0.0), FIGHTER, 1).offer().unwrap());
}

#[test]
fn an_offer_stands_until_it_is_passed_over() {
    let mut director = director(&random_pool(300, 1), Options::default(), FIGHTER, 1);
    let first = director.offer().unwrap();
    assert_eq!(director.offer().unwrap(), first);
    director.pass();
    assert_ne!(director.offer().unwrap(), first);
}

#[test]
fn a_game_goes_the_same_way_through_a_save_and_load_at_every_step() {
    let options = Options::default().at_least(3).relax(true);
    let mut straight = Director::new(example(), options, u64::MAX).unwrap();
    let mut text = straight.save().to_json();
    loop {
        let mut restored = Director::new(example(), options, 0).unwrap();
        restored.load(Save::from_json(&text).unwrap()).unwrap();
        let offer = straight.offer().unwrap();
        assert_eq!(restored.offer().unwrap(), offer);
        let Some(quest) = offer.quests.last() else { break };
        let choice = example().quest(quest).unwrap().choices[1].id.clone();
        [&mut straight, &mut restored].into_iter().for_each(|each| each.complete(quest, Some(&choice)).unwrap());
        text = restored.save().to_json();
    }
    assert!(straight.completed().len() >= 10);
}

#[test]
fn what_is_refused_changes_nothing() {
    let mut director = director(&example(), Options::default(), FIGHTER, 1);
    director.complete("bargain", None).unwrap();
    let before = director.save();
    assert_refused(director.act(Regiments::new(f64::NAN, 2.0, 0.0)), &["diurnal: NaN", "synthetic: 2 is out of range"]);
    assert_refused(director.complete("bargain", None), &["completed already"]);
    assert_refused(director.complete("toll", None), &["closed when `bargain`"]);
    assert_refused(director.complete("strakes", None), &["until `toll`"]);
    assert_refused(director.complete("bore", None), &["unknown quest `bore`"]);
    assert_refused(director.complete("boar", Some("spaer")), &["did you mean `spear`?"]);
    assert_refused(director.offer_with(Options::default().at_least(0).variety(2.0)), &["at_least", "variety"]);
    let newer = serde_json::from_str(&before.to_json().replace("\"version\":1", "\"version\":2")).unwrap();
    assert_refused(director.load(newer), &["newer bygones"]);
    assert_eq!(director.save(), before);
}
