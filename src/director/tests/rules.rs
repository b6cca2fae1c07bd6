use rand::RngExt;

use super::*;

const QUESTS: usize = 12;

/// A small pool with every kind of rule, and a player who has completed its first quest.
fn tangled(seed: u64, options: Options) -> Director {
    let random = &mut random::stream(seed, "tangle", 0);
    let quest = |place: usize| {
        let needs = (place > 0 && random.random_range(0..6) == 0).then(|| random.random_range(0..place));
        let rivals: Vec<_> =
            (0..place).filter(|&other| Some(other) != needs && random.random_range(0..7) == 0).collect();
        let quest = Quest::new(place.to_string(), synthetic::anyone(random));
        let quest = quest.given_by(random.random_range(0..9).to_string()).after(needs.map(|other| other.to_string()));
        Quest { pinned: random.random_range(0..14) == 0, ..quest.excluding(rivals.iter().map(ToString::to_string)) }
    };
    let rules = Rules { one_per_giver: seed & 1 == 0, against_the_grain: seed & 2 == 0, ..Rules::default() };
    let mut director = Director::new(Pool::new((0..QUESTS).map(quest), rules).unwrap(), options, seed).unwrap();
    director.complete("0", None).unwrap();
    director
}

/// The rules, as plainly as they can be said.
fn is_allowed(director: &Director, set: &[&Quest]) -> bool {
    let (pool, player) = (director.pool(), director.player().unwrap());
    let rivals =
        |first: &Quest, second: &Quest| first.exclusions.contains(&second.id) || second.exclusions.contains(&first.id);
    let is_open = |quest: &Quest| {
        quest.id != "0" && quest.prerequisites.iter().all(|id| id == "0") && !rivals(quest, &pool.quests()[0])
    };
    let clash = |first: &Quest, second: &Quest| {
        rivals(first, second) || pool.rules().one_per_giver && first.giver == second.giver
    };
    let weakest = (0..3).min_by(|&a, &b| player.weights()[a].total_cmp(&player.weights()[b])).unwrap();
    set.iter().all(|quest| is_open(quest))
        && (0..set.len())
            .all(|place| set[..place].iter().all(|other| other.id != set[place].id && !clash(set[place], other)))
        && pool.quests().iter().filter(|quest| quest.pinned && is_open(quest)).all(|quest| set.contains(&quest))
        && (!pool.rules().against_the_grain || set.iter().any(|quest| quest.regiments.strongest() == weakest))
}

/// The size and distance of the best of the smallest allowed sets, by trying all.
fn exhaustive(director: &Director, at_least: usize) -> Option<(usize, f64)> {
    let (quests, player) = (director.pool().quests(), director.player().unwrap());
    let masks = (0_u32..1 << QUESTS).filter(|mask| mask.count_ones() as usize >= at_least);
    let sets = masks
        .map(|mask| (0..QUESTS).filter(|place| mask >> place & 1 == 1).map(|place| &quests[place]).collect::<Vec<_>>());
    let distance =
        |set: &[&Quest]| set.iter().map(|quest| quest.regiments.distance(player)).sum::<f64>() / set.len() as f64;
    sets.filter(|set| is_allowed(director, set))
        .map(|set| (set.len(), distance(&set)))
        .min_by(|a, b| a.partial_cmp(b).unwrap())
}

fn keeps_the_rules(director: &Director, offer: &Offer) -> bool {
    is_allowed(director, &offer.quests.iter().map(|id| director.pool().quest(id).unwrap()).collect::<Vec<_>>())
}

#[test]
fn without_variety_the_offer_is_what_exhaustive_search_finds() {
    let (mut solvable, mut impossible) = (0, 0);
    for seed in 0..500 {
        let options = Options::default().at_least(1 + seed as usize % 5);
        let director = tangled(seed, options);
        let (best, varied) = (director.offer_with(options.variety(0.0)), director.offer());
        let Some((size, distance)) = exhaustive(&director, options.at_least) else {
            assert!(best.is_err() && varied.is_err(), "seed {seed}");
            impossible += 1;
            continue;
        };
        let (best, varied) = (best.unwrap(), varied.unwrap());
        assert!((best.distance.unwrap() - distance).abs() < 1e-9, "seed {seed}");
        assert!(
            [best, varied].iter().all(|offer| offer.quests.len() == size && keeps_the_rules(&director, offer)),
            "seed {seed}"
        );
        solvable += 1;
    }
    println!("{solvable} solvable, {impossible} impossible");
    assert!(solvable > 300 && impossible > 50);
}

#[test]
fn a_relaxed_offer_is_the_largest_that_fits_and_the_papers_keeps_the_rules_too() {
    let paper = Options { population: 20, generations: 5, ..Options::default().search(Method::Paper) };
    for seed in 0..80 {
        let director = tangled(seed, Options::default().at_least(QUESTS).relax(true));
        let Some(largest) = (1..QUESTS).rev().find_map(|size| exhaustive(&director, size)) else { continue };
        let offer = director.offer().unwrap();
        assert!(offer.quests.len() == largest.0 && keeps_the_rules(&director, &offer), "seed {seed}");
        assert!(keeps_the_rules(&director, &director.offer_with(paper).unwrap()), "seed {seed}");
    }
}

#[test]
fn rules_that_cannot_be_met_are_named() {
    let offer = |pool: &Pool, at_least, rules| {
        director(&pool.with_rules(rules).unwrap(), Options::default().at_least(at_least), FIGHTER, 1).offer()
    };
    let pinning =
        |ids: [&str; 2]| Rules { pinned: ids.map(str::to_owned).to_vec(), one_per_giver: true, ..Rules::default() };
    let pool = example();
    assert_refused(offer(&pool, 12, Rules::default()), &["cannot offer 12", "11 open, 1 waiting for prerequisites"]);
    assert_refused(
        offer(&pool, 11, Rules::default()),
        &["no 11 of the 11 open quests fit together under the exclusions"],
    );
    assert_refused(offer(&pool, 7, pool.rules().clone()), &["each giver may offer one quest, and only 6 can"]);
    assert_refused(offer(&pool, 3, pinning(["toll", "bargain"])), &["`toll` and `bargain` exclude each other"]);
    assert_refused(offer(&pool, 3, pinning(["boar", "brothers"])), &["have one giver"]);
    let fights = Pool::new([Quest::new("duel", FIGHTER)], Rules::default()).unwrap();
    assert_refused(
        offer(&fights, 1, Rules { against_the_grain: true, ..Rules::default() }),
        &["no open quest is mainly nocturnal"],
    );
}
