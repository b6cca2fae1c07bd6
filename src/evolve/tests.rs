use std::cell::RefCell;
use std::ops::ControlFlow;

use rand::{RngExt, SeedableRng};

use super::*;

const BITS: u32 = 24;
const ALL_SET: u32 = (1 << BITS) - 1;

/// Set every bit, given their count plus uniform noise within `noise`.
#[derive(Default)]
struct SetBits {
    noise: f64,
    frozen: bool,
    featureless: bool,
    batches: RefCell<Vec<usize>>,
}

impl Problem for SetBits {
    type Genome = u32;

    fn random(&self, random: &mut Random) -> u32 {
        random.random::<u32>() & ALL_SET
    }

    fn cross(&self, first: &mut u32, second: &mut u32, random: &mut Random) {
        let swapped = if self.frozen { 0 } else { (*first ^ *second) & random.random::<u32>() };
        (*first, *second) = (*first ^ swapped, *second ^ swapped);
    }

    fn mutate(&self, genome: &mut u32, random: &mut Random) {
        *genome ^= u32::from(!self.frozen) << random.random_range(0..BITS);
    }

    fn evaluate(&self, genome: &u32, seed: u64) -> f64 {
        let luck = Random::seed_from_u64(seed ^ u64::from(*genome)).random_range(-1.0..1.0);
        f64::from(genome.count_ones()) + self.noise * luck
    }

    fn evaluate_all(&self, trials: &[(&u32, u64)]) -> Vec<f64> {
        self.batches.borrow_mut().push(trials.len());
        trials.iter().map(|&(genome, seed)| self.evaluate(genome, seed)).collect()
    }

    fn features(&self, genome: &u32) -> Vec<f64> {
        (0..BITS).filter(|_| !self.featureless).map(|bit| f64::from(genome >> bit & 1)).collect()
    }
}

fn noisy(noise: f64) -> SetBits {
    SetBits { noise, ..SetBits::default() }
}

fn strategies() -> Vec<Strategy> {
    vec![Racing::new(300).into(), Tournament::new(31).into(), Truncation::new(30).into()]
}

#[test]
fn every_strategy_stops_at_a_target_that_it_reaches() {
    for strategy in strategies() {
        let mut search = Search::new(strategy, Limits::default().generations(300).target(BITS.into()), 1);
        assert_eq!(search.run(&noisy(0.0)), Stop::Target);
        assert_eq!(search.best().unwrap().genome, ALL_SET);
    }
}

#[test]
fn no_strategy_spends_more_than_its_limit_or_miscounts() {
    for strategy in strategies() {
        for limit in [0, 1, 2, 9, 10, 11, 64, 65, 299, 777] {
            let problem = noisy(2.0);
            let mut search = Search::new(strategy.clone(), Limits::default().evaluations(limit), limit);
            assert_eq!(search.run(&problem), Stop::Evaluations);
            assert_eq!(search.evaluations(), problem.batches.borrow().iter().sum::<usize>() as u64);
            assert!(search.evaluations() <= limit);
            assert_eq!(search.best().is_some(), search.evaluations() > 0);
        }
    }
}

#[test]
fn a_search_saved_and_loaded_after_each_generation_ends_as_a_straight_one_does() {
    for strategy in strategies() {
        let mut straight = Search::new(strategy, Limits::default().generations(12), 3);
        let mut resumed = straight.clone();
        assert_eq!(straight.run(&noisy(3.0)), Stop::Generations);
        while resumed.run_observed(&noisy(3.0), |_| ControlFlow::Break(())) == Stop::Interrupted {
            resumed = serde_json::from_str(&serde_json::to_string(&resumed).unwrap()).unwrap();
        }
        assert_eq!(resumed, straight);
    }
}

#[test]
fn founders_join_the_first_generation() {
    for strategy in strategies() {
        let mut search = Search::new(strategy, Limits::default().generations(0), 1).with_founders([ALL_SET]);
        search.run(&noisy(0.0));
        assert_eq!(search.best().unwrap().genome, ALL_SET);
    }
}

#[test]
fn truncation_scores_twenty_children_each_changed_copy_and_three_newcomers_ten_times() {
    for (frozen, copies) in [(false, 30), (true, 0)] {
        let problem = SetBits { frozen, ..SetBits::default() };
        let mut search = Search::new(Truncation::new(30), Limits::default().generations(2), 1);
        search.run(&problem);
        let generation = (20 + copies + 3) * 10;
        assert_eq!(*problem.batches.borrow(), [300, generation, generation]);
        assert_eq!(search.population().len(), 30);
    }
}

#[test]
fn a_tournament_keeps_its_size_and_remembers_a_best_that_it_lost() {
    let strategy = Tournament { entrants: 1, mutation: 1.0, ..Tournament::new(7) };
    let mut search = Search::new(strategy, Limits::default().generations(30), 1).with_founders([ALL_SET]);
    search.run(&noisy(0.0));
    assert_eq!(search.population().len(), 7);
    assert!(search.population().iter().all(|individual| individual.genome != ALL_SET));
    assert_eq!(search.best().unwrap().genome, ALL_SET);
}

#[test]
fn operators_that_make_nothing_new_do_not_hang_a_search() {
    let mut search = Search::new(Tournament::new(4), Limits::default().evaluations(100), 1);
    assert_eq!(search.run(&SetBits { frozen: true, ..SetBits::default() }), Stop::Evaluations);
    assert_eq!(search.evaluations(), 4);
}

#[test]
fn a_fitness_that_is_not_a_number_is_the_worst_and_can_be_saved() {
    for strategy in strategies() {
        let mut search = Search::new(strategy, Limits::default().generations(2), 1);
        search.run(&noisy(f64::NAN));
        assert!(search.best().unwrap().fitness < -1e99);
        assert_eq!(search, serde_json::from_str(&serde_json::to_string(&search).unwrap()).unwrap());
    }
}

fn race(strategy: Racing, problem: &SetBits, seed: u64) -> Search<u32> {
    let mut search = Search::new(strategy, Limits::default().evaluations(3000), seed);
    search.run(problem);
    search
}

#[test]
fn racing_finds_the_optimum_under_noise_twice_the_size_of_a_step_and_the_baseline_does_not() {
    for featureless in [false, true] {
        let problem = SetBits { featureless, ..noisy(2.0) };
        let found =
            |strategy| (0..5).filter(|&seed| race(strategy, &problem, seed).best().unwrap().genome == ALL_SET).count();
        assert_eq!(found(Racing::new(3000)), 5);
        assert_eq!(found(Racing { breed: false, ..Racing::new(3000) }), 0);
    }
}

#[test]
fn the_finals_drop_the_worse_by_rank_tests_and_end_when_one_is_left() {
    let strategy = Racing { batch: 2, finals: 500, ..Racing::new(1500) };
    let founders = [0, 0xff, 0xffff, ALL_SET];
    let mut search = Search::new(strategy, Limits::default().generations(0), 1).with_founders(founders);
    assert_eq!(search.run(&noisy(6.0)), Stop::Generations);
    assert_eq!(search.best().unwrap().genome, ALL_SET);
    assert!(search.evaluations() < 100);
    let first = &search.decisions()[0];
    assert_eq!((first.test, first.verdict), (Test::KruskalWallis, Verdict::Differ));
    let dropped: Vec<_> = search.decisions().iter().filter(|decision| decision.verdict == Verdict::Dropped).collect();
    assert_eq!(dropped.len(), 3);
    assert!(dropped.iter().all(|decision| decision.test == Test::WilcoxonSignedRank && decision.p < Some(0.05)));
}

#[test]
fn racing_drops_no_one_when_every_score_ties() {
    let mut search = Search::new(Racing::new(400), Limits::default().evaluations(400), 1).with_founders([7; 100]);
    search.run(&SetBits { frozen: true, ..SetBits::default() });
    assert!(search.decisions().iter().any(|decision| decision.test == Test::KruskalWallis));
    assert!(search.decisions().iter().all(|decision| decision.p.is_none() && decision.verdict == Verdict::Kept));
}

#[test]
fn one_lucky_score_does_not_reach_the_target_of_a_race() {
    let limits = Limits::default().evaluations(600).target(f64::from(BITS) + 2.0);
    let mut search = Search::new(Racing::new(600), limits, 1).with_founders([ALL_SET; 8]);
    assert_eq!(search.run(&noisy(4.0)), Stop::Evaluations);
    assert!(search.history()[0].best > f64::from(BITS) + 2.0);
}

#[test]
fn the_forest_learns_a_step_that_one_feature_of_many_decides() {
    let mut random = Random::seed_from_u64(1);
    let examples: Vec<_> = (0..400)
        .map(|_| (0..10).map(|_| random.random()).collect::<Vec<f64>>())
        .map(|features| (features.clone(), if features[3] > 0.6 { 10.0 } else { 0.0 }))
        .collect();
    let queries = [0.2, 0.8].map(|value| [[0.5; 3].as_slice(), &[value], &[0.5; 6]].concat());
    let guesses = forest::predict(&examples, &queries, forest::Outlook::Hopeful, 1);
    assert!(guesses[0] < 2.0 && guesses[1] > 8.0, "{guesses:?}");
}

#[test]
fn survivors_are_the_best_that_lie_apart_or_else_the_most_distant() {
    let features = [0.5, 0.52, 0.9, 0.6, 0.1].map(|value| vec![value]);
    for (size, spacing, expected) in [(3, 0.0, "abc"), (3, 0.3, "ace"), (4, 0.3, "acde"), (9, 0.3, "abcde")] {
        let mut ranked: Vec<char> = "abcde".chars().collect();
        survival::keep_apart(&mut ranked, &features, size, spacing);
        assert_eq!(String::from_iter(ranked), expected);
    }
}
