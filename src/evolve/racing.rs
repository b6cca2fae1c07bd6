//! The strategy for a noisy, costly fitness.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::finals::Finals;
use super::tournament::winner;
use super::{Decision, Individual, Problem, Random, Search, Stop, Test, Verdict, forest, rounded_p};
use crate::stats;

/// The forest learns from this many of the latest evaluations.
const MEMORY: usize = 2048;
/// A contender with this many scores is known well enough until the finals.
const WELL_KNOWN: usize = 12;
/// Fewer scores than this can never be significant.
const FEWEST_TO_TEST: usize = 4;
/// How many scores it takes to show that a leader has reached the target.
const PROOF: usize = 40;

/// Spends evaluations where they matter. A newcomer gets one, and a contender more in each generation. A contender
/// that a Wilcoxon test shows to be worse than the leader is dropped. At the end the best few run finals on shared
/// seeds, judged by Kruskal-Wallis and Wilcoxon tests; [`Search::decisions`] lists every test.
///
/// If the problem gives [`features`](Problem::features), several children are bred for each one evaluated, and a
/// random forest of past scores picks among them.
///
/// A limit on generations leaves out the rounds of the finals. A target must be held over 40 evaluations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Racing {
    /// How many go on from each generation.
    pub population: usize,
    /// How many evaluations a generation has. About a quarter go to contenders, and the rest to newcomers.
    pub batch: usize,
    /// The most evaluations that the finals may take.
    pub finals: usize,
    /// The p below which a test shows a difference.
    pub significance: f64,
    /// Whether newcomers are children. If not they are random, which gives a baseline for the search.
    pub breed: bool,
}

impl Racing {
    /// Sizes that suit a search of about this many evaluations: at 1,500, batches of 64 and a population of 24.
    pub fn new(evaluations: u64) -> Self {
        let batch = ((evaluations as f64 / 1500.0).sqrt() * 64.0).clamp(8.0, 4096.0) as usize;
        let finals = (evaluations as f64 * 0.128).min(20_000.0) as usize;
        Self { population: (batch as f64 * 0.375) as usize, batch, finals, significance: 0.05, breed: true }
    }

    pub(super) fn advance<P: Problem>(
        &self,
        search: &mut Search<P::Genome>,
        problem: &P,
        random: &mut Random,
    ) -> Option<Stop> {
        if let Some(finals) = search.finals {
            return finals.run_round(self, search, problem, random);
        }
        let left = search.evaluations_left();
        let room = left - self.finals.min(left.saturating_sub(1));
        let mut pool = std::mem::take(&mut search.population);
        let mut trials = self.retests(&pool, search.limits.target, random);
        trials.truncate(room);
        let genomes = if pool.is_empty() {
            search.found((2 * self.batch).clamp(1, room.max(1)).min(room), problem, random)
        } else {
            let count = self.batch.saturating_sub(trials.len()).max(self.batch / 4).max(1);
            self.newcomers(count.min(room - trials.len()), &pool, search, problem, random)
        };
        for genome in genomes {
            trials.push((pool.len(), random.next_u64()));
            pool.push(Individual::new(search.evaluations + trials.len() as u64 - 1, genome));
        }
        let scores = search.evaluate(&mut pool, &trials, problem);
        if self.breed {
            let examples = trials.iter().map(|&(index, _)| problem.features(&pool[index].genome)).zip(scores);
            search.examples.extend(examples.filter(|(features, _)| !features.is_empty()));
            search.examples.drain(..search.examples.len().saturating_sub(MEMORY));
        }

        rank_warily(&mut pool, &search.examples, problem, random);
        search.population = pool;
        self.drop_losers(search);
        search.population.truncate(self.population.max(1));

        let target = search.limits.target;
        if search.best().is_some_and(|leader| holds(leader, target) && leader.scores.len() >= PROOF) {
            return Some(Stop::Target);
        }
        let ending = if search.is_last_generation() {
            Stop::Generations
        } else if search.evaluations_left() <= self.finals {
            Stop::Evaluations
        } else {
            return None;
        };
        search.examples = Vec::new();
        search.finals = Finals::open(self, search, ending);
        search.finals.is_none().then_some(ending)
    }

    /// Further trials for the best of `ranked`, on seeds that they share.
    fn retests<G>(&self, ranked: &[Individual<G>], target: Option<f64>, random: &mut Random) -> Vec<(usize, u64)> {
        let seeds = [random.next_u64(), random.next_u64()];
        let contenders = (0..ranked.len()).filter(|&index| ranked[index].scores.len() < WELL_KNOWN);
        let mut trials: Vec<_> = contenders
            .take((self.batch as f64 * 0.125) as usize)
            .flat_map(|index| seeds.map(|seed| (index, seed)))
            .collect();
        if let Some(leader) = ranked.first().filter(|leader| holds(leader, target)) {
            let more = (2 * leader.scores.len()).min(PROOF.saturating_sub(leader.scores.len()));
            trials.extend((0..more).map(|_| (0, random.next_u64())));
        }
        trials
    }

    fn newcomers<P: Problem>(
        &self,
        count: usize,
        ranked: &[Individual<P::Genome>],
        search: &Search<P::Genome>,
        problem: &P,
        random: &mut Random,
    ) -> Vec<P::Genome> {
        if !self.breed {
            return (0..count).map(|_| problem.random(random)).collect();
        }
        let brood = if search.examples.is_empty() { 1 } else { 8 };
        let children: Vec<_> = (0..count * brood).map(|_| child(ranked, problem, random)).collect();
        if brood == 1 {
            return children;
        }
        let features: Vec<_> = children.iter().map(|child| problem.features(child)).collect();
        let guesses = forest::predict(&search.examples, &features, random.next_u64());
        // The best of each brood, and not the best of all, which would be much alike.
        let best_of = |first: usize| (first..first + brood).max_by(|&a, &b| guesses[a].total_cmp(&guesses[b]));
        (0..children.len()).step_by(brood).filter_map(best_of).map(|index| children[index].clone()).collect()
    }

    fn drop_losers<G>(&self, search: &mut Search<G>) {
        let Some(leader) = search.population.first().filter(|leader| leader.scores.len() >= FEWEST_TO_TEST) else {
            return;
        };
        let (leader_id, leader_scores) = (leader.id, leader.scores.clone());
        let generation = search.history.len() as u32;
        search.population.retain(|contender| {
            if contender.id == leader_id || contender.scores.len() < FEWEST_TO_TEST {
                return true;
            }
            let test = stats::rank_sum(&leader_scores, &contender.scores);
            let p = rounded_p(test.p);
            let worse = test.first_is_higher && p.is_some_and(|p| p < self.significance);
            search.decisions.push(Decision {
                generation,
                test: Test::WilcoxonRankSum,
                candidates: vec![leader_id, contender.id],
                samples: vec![leader_scores.len(), contender.scores.len()],
                p,
                verdict: if worse { Verdict::Dropped } else { Verdict::Kept },
            });
            !worse
        });
    }
}

fn holds<G>(leader: &Individual<G>, target: Option<f64>) -> bool {
    target.is_some_and(|target| leader.fitness >= target)
}

/// A child that differs from both its parents, if the operators soon give one.
fn child<P: Problem>(ranked: &[Individual<P::Genome>], problem: &P, random: &mut Random) -> P::Genome {
    let parents = [(); 2].map(|()| &winner(ranked, 2, random).genome);
    let [mut child, mut twin] = parents.map(Clone::clone);
    if random.random::<f64>() < 0.8 {
        problem.cross(&mut child, &mut twin, random);
    }
    if random.random::<f64>() < 0.8 || parents.contains(&&child) {
        problem.mutate(&mut child, random);
    }
    child
}

/// Puts the best first, by mean score less a standard error, so that one lucky score does not unseat a proven one.
fn rank_warily<P: Problem>(
    pool: &mut Vec<Individual<P::Genome>>,
    examples: &[forest::Example],
    problem: &P,
    random: &mut Random,
) {
    let mut spreads: Vec<f64> = pool.iter().filter_map(|one| stats::describe(&one.scores)?.sd).collect();
    spreads.iter_mut().for_each(|sd| *sd *= *sd);
    let noise = stats::mean(&spreads).unwrap_or(0.0).sqrt() * 1.0;
    let prior = 0.0;
    let guesses = if prior > 0.0 && !examples.is_empty() {
        let features: Vec<_> = pool.iter().map(|one| problem.features(&one.genome)).collect();
        forest::predict(examples, &features, random.next_u64())
    } else {
        pool.iter().map(|one| one.fitness).collect()
    };
    let merit = |one: &Individual<P::Genome>, guess: f64| {
        let count = one.scores.len() as f64;
        (one.fitness * count + guess * prior) / (count + prior) - noise / count.sqrt()
    };
    let mut merits: Vec<_> = pool.drain(..).zip(guesses).map(|(one, guess)| (merit(&one, guess), one)).collect();
    merits.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.scores.len().cmp(&a.1.scores.len())));
    pool.extend(merits.into_iter().map(|(_, one)| one));
}
