//! The state of one run, and the loop that drives any strategy.

use std::ops::ControlFlow;

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::finals::Finals;
use super::forest::Example;
use super::individual::{bounded, mean};
use super::{Decision, Individual, Limits, Problem, Random, Stop, Strategy};
use crate::random;

/// After this many generations with nothing new to evaluate, a limit on evaluations is taken as out of reach.
const MOST_IDLE_GENERATIONS: usize = 1000;

/// How a search stood after one generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Counts from 0, the generation without parents.
    pub generation: u32,
    /// How many evaluations had been spent.
    pub evaluations: u64,
    /// The fitness of [`Search::best`]. With a noisy fitness it is biased upwards, as the luckiest comes first.
    pub best: f64,
    /// The mean fitness of the population.
    pub mean: f64,
}

/// One run of the genetic algorithm. Serialise it between generations to resume later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search<G> {
    strategy: Strategy,
    pub(super) limits: Limits,
    seed: u64,
    pub(super) evaluations: u64,
    /// Genomes given for the first generation, until it is made.
    founders: Vec<G>,
    pub(super) population: Vec<Individual<G>>,
    /// The best ever seen, for a strategy that may lose it from its population.
    pub(super) champion: Option<Individual<G>>,
    pub(super) history: Vec<Record>,
    pub(super) decisions: Vec<Decision>,
    /// Recent features and scores, from which `Racing` trains its forest.
    pub(super) examples: Vec<Example>,
    /// Set once `Racing` has stopped breeding and begun its finals.
    pub(super) finals: Option<Finals>,
    stopped: Option<Stop>,
}

impl<G: Clone + PartialEq> Search<G> {
    /// A search that has not begun.
    pub fn new(strategy: impl Into<Strategy>, limits: Limits, seed: u64) -> Self {
        Self {
            strategy: strategy.into(),
            limits,
            seed,
            evaluations: 0,
            founders: Vec::new(),
            population: Vec::new(),
            champion: None,
            history: Vec::new(),
            decisions: Vec::new(),
            examples: Vec::new(),
            finals: None,
            stopped: None,
        }
    }

    /// Starts the first generation with these genomes; random ones fill what room is left.
    #[must_use]
    pub fn with_founders(self, founders: impl IntoIterator<Item = G>) -> Self {
        Self { founders: founders.into_iter().collect(), ..self }
    }

    /// Runs to a limit.
    pub fn run(&mut self, problem: &impl Problem<Genome = G>) -> Stop {
        self.run_observed(problem, |_| ControlFlow::Continue(()))
    }

    /// Runs to a limit, showing `observer` each generation, or until `observer` breaks.
    pub fn run_observed(
        &mut self,
        problem: &impl Problem<Genome = G>,
        mut observer: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Stop {
        loop {
            if let Some(stop) = self.stopped {
                return stop;
            }
            self.advance(problem);
            if observer(self).is_break() {
                return self.stopped.unwrap_or(Stop::Interrupted);
            }
        }
    }

    /// Ends it as though it had reached its target, for a caller who has a target of another kind.
    pub(crate) fn stop_at_target(&mut self) {
        self.stopped.get_or_insert(Stop::Target);
    }

    fn advance(&mut self, problem: &impl Problem<Genome = G>) {
        let generation = self.history.len() as u32;
        let random = &mut random::stream(self.seed, "generation", generation.into());
        let stop = match self.strategy.clone() {
            Strategy::Racing(strategy) => strategy.advance(self, problem, random),
            Strategy::Tournament(strategy) => strategy.advance(self, problem, random),
            Strategy::Truncation(strategy) => strategy.advance(self, problem, random),
        };
        let Some(best) = self.best().map(|best| best.fitness) else {
            self.stopped = Some(Stop::Evaluations);
            return;
        };
        let mean = mean(self.population.iter().map(|individual| individual.fitness));
        self.history.push(Record { generation, evaluations: self.evaluations, best, mean });
        self.stopped = stop;
    }

    /// The limit that the generation under way has met, if each new genome costs `cost` evaluations.
    pub(super) fn limit_met(&self, cost: usize) -> Option<Stop> {
        let long_ago = self.history.iter().nth_back(MOST_IDLE_GENERATIONS);
        let idle =
            self.limits.generations.is_none() && long_ago.is_some_and(|then| then.evaluations == self.evaluations);
        if self.limits.target.zip(self.best()).is_some_and(|(target, best)| best.fitness >= target) {
            Some(Stop::Target)
        } else if self.is_last_generation() {
            Some(Stop::Generations)
        } else {
            (self.evaluations_left() < cost || idle).then_some(Stop::Evaluations)
        }
    }

    pub(super) fn is_last_generation(&self) -> bool {
        self.limits.generations.is_some_and(|most| self.history.len() >= most as usize)
    }

    pub(super) fn evaluations_left(&self) -> usize {
        let left = self.limits.evaluations.map_or(u64::MAX, |most| most.saturating_sub(self.evaluations));
        usize::try_from(left).unwrap_or(usize::MAX)
    }

    /// The genomes of a first generation of `size`.
    pub(super) fn found(&mut self, size: usize, problem: &impl Problem<Genome = G>, random: &mut Random) -> Vec<G> {
        let founders = std::mem::take(&mut self.founders).into_iter();
        founders.chain(std::iter::repeat_with(|| problem.random(random))).take(size).collect()
    }

    /// Evaluates each of `genomes` `times` times, in one batch. Those that the limit leaves no room for are dropped.
    pub(super) fn admit(
        &mut self,
        genomes: Vec<G>,
        times: usize,
        problem: &impl Problem<Genome = G>,
        random: &mut Random,
    ) -> Vec<Individual<G>> {
        let room = self.evaluations_left() / times;
        let ids = (self.evaluations..).step_by(times).take(room);
        let mut individuals: Vec<_> = ids.zip(genomes).map(|(id, genome)| Individual::new(id, genome)).collect();
        let trials: Vec<_> = (0..individuals.len() * times).map(|trial| (trial / times, random.next_u64())).collect();
        self.evaluate(&mut individuals, &trials, problem);
        individuals
    }

    /// Adds a score to `individuals[index]` for each index and seed in `trials`, in one batch, and returns them.
    pub(super) fn evaluate(
        &mut self,
        individuals: &mut [Individual<G>],
        trials: &[(usize, u64)],
        problem: &impl Problem<Genome = G>,
    ) -> Vec<f64> {
        let batch: Vec<_> = trials.iter().map(|&(index, seed)| (&individuals[index].genome, seed)).collect();
        let scores: Vec<_> = problem.evaluate_all(&batch).into_iter().map(bounded).collect();
        assert_eq!(scores.len(), trials.len(), "evaluate_all must return one fitness for each trial");
        for (&(index, _), &score) in trials.iter().zip(&scores) {
            individuals[index].add(score);
        }
        self.evaluations += trials.len() as u64;
        scores
    }

    /// The best so far; `None` until something has been evaluated.
    pub fn best(&self) -> Option<&Individual<G>> {
        self.champion.as_ref().or(self.population.first())
    }

    /// The present generation, best first.
    pub fn population(&self) -> &[Individual<G>] {
        &self.population
    }

    /// How many evaluations have been spent.
    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// A record for each generation so far.
    pub fn history(&self) -> &[Record] {
        &self.history
    }

    /// Every rank test taken so far, in order. Only [`Racing`](super::Racing) takes any.
    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }

    /// The limit at which it ended; `None` while it can go on.
    pub fn stopped(&self) -> Option<Stop> {
        self.stopped
    }
}
