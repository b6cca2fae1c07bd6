//! The strategy for a noisy, costly fitness.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::finals::Finals;
use super::forest::{self, Outlook};
use super::tournament::winner;
use super::{Individual, Problem, Random, Search, Stop, survival};

/// The forest learns from this many of the latest evaluations.
const MEMORY: usize = 2048;
/// A contender with this many scores is not retested until the finals.
const WELL_KNOWN: usize = 12;
/// How many scores it takes to show that a leader has reached the target.
const PROOF: usize = 40;
/// How far apart survivors are kept at first: nearly as far as random genomes are.
const FIRST_SPACING: f64 = 0.25;
/// How many children are bred for each one evaluated. It is low while exploring, to avoid an early local optimum.
const EXPLORING_BROOD: usize = 4;
const REFINING_BROOD: usize = 24;

/// Spends evaluations where they matter. A newcomer gets one, and a contender more in each generation. A contender
/// that a Wilcoxon test shows to be worse than the leader is dropped. At the end the best few run finals on shared
/// seeds, judged by Kruskal-Wallis and Wilcoxon tests; [`Search::decisions`] lists every test.
///
/// If the problem gives [`features`](Problem::features), survivors are kept unlike each other while the search
/// explores, and a random forest of past scores picks which children are evaluated.
///
/// A limit on generations leaves out the rounds of the finals. A target must be held over 40 evaluations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Racing {
    /// How many go on from each generation.
    pub population: usize,
    /// How many evaluations a generation has; the first has twice as many. About an eighth go to contenders.
    pub batch: usize,
    /// After this many evaluations the search stops exploring, and refines what it has.
    pub(crate) exploration: u64,
    /// The most evaluations that the finals may take.
    pub(crate) finals: usize,
    /// The p below which a test shows a difference.
    pub significance: f64,
    /// Whether newcomers are children. If not they are random, which gives a baseline for the search.
    pub(crate) breed: bool,
}

impl Racing {
    /// Sizes that suit a search of about this many evaluations: at 1,500, batches of 64 and a population of 48.
    pub fn new(evaluations: u64) -> Self {
        let batch = ((evaluations as f64 / 1500.0).sqrt() * 64.0).clamp(8.0, 4096.0) as usize;
        Self {
            population: batch * 3 / 4,
            batch,
            exploration: evaluations / 4 * 3,
            finals: batch.max(24).min((evaluations / 8).try_into().unwrap_or(usize::MAX)),
            significance: 0.05,
            breed: true,
        }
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
        self.run_heat(search, problem, random);
        self.select(search, problem, random);

        if search.best().is_some_and(|leader| holds(leader, search.limits.target) && leader.scores.len() >= PROOF) {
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

    /// The share of the exploration that is still to come.
    fn exploring<G>(&self, search: &Search<G>) -> f64 {
        self.exploration.saturating_sub(search.evaluations) as f64 / self.exploration.max(1) as f64
    }

    /// Evaluates contenders and newcomers in one batch, and adds the newcomers to the population.
    fn run_heat<P: Problem>(&self, search: &mut Search<P::Genome>, problem: &P, random: &mut Random) {
        let left = search.evaluations_left();
        let room = left - self.finals.min(left.saturating_sub(1));
        let mut trials = self.retests(search, random);
        trials.truncate(room);
        let newcomers = if search.population.is_empty() {
            search.found((2 * self.batch).max(1).min(room), problem, random)
        } else {
            let count = self.batch.saturating_sub(trials.len()).max(1);
            self.newcomers(count.min(room - trials.len()), search, problem, random)
        };
        let mut pool = std::mem::take(&mut search.population);
        for genome in newcomers {
            pool.push(Individual::new(search.evaluations + trials.len() as u64, genome));
            trials.push((pool.len() - 1, random.next_u64()));
        }
        let scores = search.evaluate(&mut pool, &trials, problem);
        if self.breed {
            let examples = trials.iter().map(|&(index, _)| problem.features(&pool[index].genome)).zip(scores);
            search.examples.extend(examples.filter(|(features, _)| !features.is_empty()));
            search.examples.drain(..search.examples.len().saturating_sub(MEMORY));
        }
        search.population = pool;
    }

    /// Further trials for the best, on seeds that they share. There are few early on, when the lead changes often.
    fn retests<G>(&self, search: &Search<G>, random: &mut Random) -> Vec<(usize, u64)> {
        let (ranked, target) = (&search.population, search.limits.target);
        let most = self.batch.div_ceil(16);
        let usual = (most as f64 * (1.0 - self.exploring(search))).ceil() as usize;
        let seeds = [random.next_u64(), random.next_u64()];
        let uncertain = (0..ranked.len()).filter(|&index| ranked[index].scores.len() < WELL_KNOWN).take(most);
        let contenders = uncertain.enumerate().filter(|&(place, index)| place < usual || holds(&ranked[index], target));
        let mut trials: Vec<_> = contenders.flat_map(|(_, index)| seeds.map(|seed| (index, seed))).collect();
        if let Some(leader) = ranked.first().filter(|leader| holds(leader, target)) {
            let more = (2 * leader.scores.len()).min(PROOF.saturating_sub(leader.scores.len()));
            trials.extend((0..more).map(|_| (0, random.next_u64())));
        }
        trials
    }

    fn newcomers<P: Problem>(
        &self,
        count: usize,
        search: &Search<P::Genome>,
        problem: &P,
        random: &mut Random,
    ) -> Vec<P::Genome> {
        if !self.breed {
            return (0..count).map(|_| problem.random(random)).collect();
        }
        let mut breed = |count| (0..count).map(|_| child(&search.population, problem, random)).collect::<Vec<_>>();
        if search.examples.is_empty() {
            return breed(count);
        }
        let (brood, outlook) = if self.exploring(search) > 0.0 {
            (EXPLORING_BROOD, Outlook::Hopeful)
        } else {
            (REFINING_BROOD, Outlook::Sober)
        };
        let children = breed(count * brood);
        let features: Vec<_> = children.iter().map(|child| problem.features(child)).collect();
        let guesses = forest::predict(&search.examples, &features, outlook, random.next_u64());
        // Take the best of each group of `brood` children: the best overall would be too much alike.
        let best_of = |first: usize| (first..first + brood).max_by(|&a, &b| guesses[a].total_cmp(&guesses[b]));
        (0..children.len()).step_by(brood).filter_map(best_of).map(|index| children[index].clone()).collect()
    }

    /// Ranks the population, and cuts it back to its size.
    fn select<P: Problem>(&self, search: &mut Search<P::Genome>, problem: &P, random: &mut Random) {
        let describe =
            |pool: &[Individual<_>]| pool.iter().map(|one| problem.features(&one.genome)).collect::<Vec<_>>();
        let (exploring, featured) = (self.exploring(search), !search.examples.is_empty());
        let guesses = (featured && exploring == 0.0).then(|| {
            forest::predict(&search.examples, &describe(&search.population), Outlook::Sober, random.next_u64())
        });
        survival::rank_warily(&mut search.population, guesses.as_deref());
        let generation = search.history.len() as u32;
        search.decisions.extend(survival::drop_losers(&mut search.population, self.significance, generation));
        let size = self.population.max(1);
        if featured && exploring > 0.0 {
            let features = describe(&search.population);
            survival::keep_apart(&mut search.population, &features, size, FIRST_SPACING * exploring);
        }
        search.population.truncate(size);
    }
}

fn holds<G>(individual: &Individual<G>, target: Option<f64>) -> bool {
    target.is_some_and(|target| individual.fitness >= target)
}

/// A child of two parents, each the best of three. All are mutated: a near copy would teach the search little.
fn child<P: Problem>(ranked: &[Individual<P::Genome>], problem: &P, random: &mut Random) -> P::Genome {
    let [mut child, mut twin] = [(); 2].map(|()| winner(ranked, 3, random).genome.clone());
    if random.random_ratio(9, 10) {
        problem.cross(&mut child, &mut twin, random);
    }
    problem.mutate(&mut child, random);
    child
}
