//! The last phase of `Racing`: the best few are scored on shared seeds until rank tests leave one, or evaluations end.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::individual::rank;
use super::{Decision, Individual, Problem, Racing, Random, Search, Stop, Test, Verdict, rounded_p};
use crate::stats::{self, Adjustment};

const MOST_FINALISTS: usize = 8;
/// There are only as many finalists as can have this many evaluations each.
const FEWEST_SEEDS: usize = 6;

/// The state of the finals between two rounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Finals {
    /// How many, from the front of the population, are still in.
    running: usize,
    /// How many of their latest scores come from the finals.
    seeds: usize,
    evaluations_left: usize,
    /// The limit that ended the breeding.
    ending: Stop,
}

impl Finals {
    /// `None` if there is no room for two finalists.
    pub fn open<G: Clone + PartialEq>(racing: &Racing, search: &Search<G>, ending: Stop) -> Option<Self> {
        let evaluations_left = racing.finals.min(search.evaluations_left());
        let running = (evaluations_left / FEWEST_SEEDS).clamp(2, MOST_FINALISTS).min(search.population.len());
        (2..=evaluations_left).contains(&running).then_some(Self { running, seeds: 0, evaluations_left, ending })
    }

    pub fn run_round<P: Problem>(
        mut self,
        racing: &Racing,
        search: &mut Search<P::Genome>,
        problem: &P,
        random: &mut Random,
    ) -> Option<Stop> {
        // A resumed search may have been edited, so check its state before indexing by it.
        if !(2..=search.population.len().min(self.evaluations_left)).contains(&self.running)
            || search.population[..self.running].iter().any(|finalist| finalist.scores.len() < self.seeds)
        {
            return Some(self.ending);
        }
        let each = racing.batch.div_ceil(self.running).max(FEWEST_SEEDS).min(self.evaluations_left / self.running);
        let seeds = (0..each).map(|_| random.next_u64());
        let trials: Vec<_> = seeds.flat_map(|seed| (0..self.running).map(move |index| (index, seed))).collect();
        let mut population = std::mem::take(&mut search.population);
        search.evaluate(&mut population, &trials, problem);
        self.seeds += each;
        self.evaluations_left -= trials.len();

        let finalists = &mut population[..self.running];
        rank(finalists);
        let decisions = self.judge(finalists, racing.significance, search.history.len() as u32);
        let dropped = |finalist: &Individual<_>| decisions.iter().any(|decision| decision.drops(finalist.id));
        finalists.sort_by_key(dropped);
        self.running = finalists.partition_point(|finalist| !dropped(finalist));

        search.population = population;
        search.decisions.extend(decisions);
        search.finals = Some(self);
        (self.running < 2 || self.evaluations_left < self.running).then_some(self.ending)
    }

    /// Tests the finalists against the leader, on scores from the finals only: earlier ones chose them, so are biased.
    fn judge<G>(&self, ranked: &[Individual<G>], significance: f64, generation: u32) -> Vec<Decision> {
        let scores: Vec<&[f64]> = ranked.iter().map(|one| &one.scores[one.scores.len() - self.seeds..]).collect();
        let significant = |p: Option<f64>| p.is_some_and(|p| p < significance);
        let decision = |test, candidates: Vec<u64>, p, verdict| {
            let samples = vec![self.seeds; candidates.len()];
            Decision { generation, test, candidates, samples, p, verdict }
        };

        let p = rounded_p(stats::kruskal_wallis(&scores).p);
        let verdict = if significant(p) { Verdict::Differ } else { Verdict::Kept };
        let mut decisions = vec![decision(Test::KruskalWallis, ranked.iter().map(|one| one.id).collect(), p, verdict)];
        if verdict == Verdict::Differ {
            let tests: Vec<_> = scores[1..].iter().map(|other| stats::signed_rank(scores[0], other)).collect();
            let adjusted = stats::adjust(&tests.iter().map(|test| test.p).collect::<Vec<_>>(), Adjustment::Holm);
            for ((other, test), p) in ranked[1..].iter().zip(tests).zip(adjusted.into_iter().map(rounded_p)) {
                let verdict = if test.first_is_higher && significant(p) { Verdict::Dropped } else { Verdict::Kept };
                decisions.push(decision(Test::WilcoxonSignedRank, vec![ranked[0].id, other.id], p, verdict));
            }
        }
        decisions
    }
}
