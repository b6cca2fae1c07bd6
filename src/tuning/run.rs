//! A tuning under way.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use super::options::{PERFECT, Plan};
use super::problem::ProfileProblem;
use super::tuned::{SearchDecision, Step};
use super::{Choice, Estimate, Options, Tuned, Worlds};
use crate::error::{Error, Result};
use crate::evolve::{Search, Stop};
use crate::random;
use crate::setting::Setting;
use crate::world::Genome;

const RUNNERS_UP: usize = 3;
/// Goals are often met once this many worlds have met them all, and one in `OFTEN` of the latest generation did.
const ENOUGH_MET: usize = 6;
const OFTEN: usize = 10;
/// This many of the winner's worlds then give several to choose among.
const UNSEEN_IF_OFTEN_MET: u64 = 20;

type ProfileSearch = Search<Genome>;

/// A tuning's state. It changes a whole generation at a time, so it can be saved from an observer or after a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tuning {
    plan: Plan,
    seed: u64,
    /// The searches begun so far, one for each number of profiles in `plan.counts`.
    searches: Vec<ProfileSearch>,
    /// One for each search.
    #[serde(default)]
    ledgers: Vec<Ledger>,
    /// Genomes for the first generation, besides random ones.
    #[serde(default)]
    founders: Vec<Genome>,
    /// It ends once the goals are often met, since only one world that meets them is wanted.
    #[serde(skip)]
    is_for_one_world: bool,
}

impl Tuning {
    /// Checks the options against the setting, and simulates nothing.
    pub fn new(setting: &Setting, options: &Options, seed: u64) -> Result<Self> {
        Ok(Self {
            plan: Plan::new(setting, options)?,
            seed,
            searches: Vec::new(),
            ledgers: Vec::new(),
            founders: Vec::new(),
            is_for_one_world: false,
        })
    }

    pub(super) fn with_founders(self, founders: Vec<Genome>) -> Self {
        Self { founders, ..self }
    }

    pub(super) fn for_one_world(self) -> Self {
        Self { is_for_one_world: true, ..self }
    }

    /// About how many worlds its searches simulate.
    pub(super) fn budget(&self) -> u64 {
        self.plan.worlds()
    }

    /// About how many worlds `run` simulates in all, the unseen ones included.
    pub fn planned_worlds(&self) -> u64 {
        self.plan.worlds() + self.plan.unseen()
    }

    pub fn simulations(&self) -> u64 {
        self.searches.iter().map(Search::evaluations).sum()
    }

    /// The best score of the search under way.
    pub fn leading_score(&self) -> Option<f64> {
        Some(self.searches.last()?.best()?.fitness)
    }

    /// Goes on to the end, showing `observer` each generation.
    pub fn run(&mut self, worlds: &Worlds<'_>, mut observer: impl FnMut(&Self) -> Result<()>) -> Result<Tuned> {
        for (index, profiles) in self.plan.counts.clone().enumerate() {
            let problem = ProfileProblem::new(worlds, self.plan.method, profiles);
            if index == self.searches.len() {
                let search = self.plan.search(worlds.setting, random::derive(self.seed, "search", profiles as u64));
                self.searches.push(search.with_founders(std::mem::take(&mut self.founders)));
            }
            self.ledgers.resize_with(self.searches.len(), Ledger::default);
            let mut all_met = 0;
            while self.searches[index].stopped().is_none() {
                let mut next = self.searches[index].clone();
                next.run_observed(&problem, |_| ControlFlow::Break(()));
                worlds.check_stop()?;
                let trials = problem.trials.take();
                self.ledgers[index].note(&self.searches[index], &trials, &next);
                let met = trials.iter().filter(|(_, fitness)| *fitness >= PERFECT).count();
                all_met += met;
                if self.is_for_one_world && all_met >= ENOUGH_MET && met * OFTEN >= trials.len() {
                    next.stop_at_target();
                }
                self.searches[index] = next;
                observer(self)?;
            }
            // More profiles cannot improve on a perfect score.
            if self.searches[index].stopped() == Some(Stop::Target) {
                break;
            }
        }
        self.conclude(worlds)
    }

    fn conclude(&self, worlds: &Worlds<'_>) -> Result<Tuned> {
        let scores = |genome: &Genome, series, count| -> Result<Vec<f64>> {
            Ok(worlds.sample(genome, self.seed, series, count)?.iter().map(|outcome| outcome.score).collect())
        };
        let mut choice = None;
        if self.plan.compared > 0 {
            let winners = self.searches.iter().filter_map(Search::best);
            let compared = winners.map(|winner| scores(&winner.genome, "compared", self.plan.compared));
            choice = Some(Choice::among(&compared.collect::<Result<Vec<_>>>()?, self.seed));
        }
        let chosen = self.searches.get(choice.as_ref().map_or(0, |choice| choice.profiles - 1));
        let tuned = chosen.and_then(|search| self.summary(search));
        let mut tuned = tuned.ok_or_else(|| Error::input("the budget is too small to score a profile; raise it"))?;
        tuned.simulations += self.plan.compared * self.searches.len() as u64;
        tuned.choice = choice;
        let most = if self.is_for_one_world && tuned.stopped == Stop::Target { UNSEEN_IF_OFTEN_MET } else { u64::MAX };
        tuned.unseen_worlds =
            worlds.sample_with_seeds(&tuned.genome, self.seed, "unseen", self.plan.unseen().min(most))?;
        let unseen: Vec<_> = tuned.unseen_worlds.iter().map(|(_, outcome)| outcome.score).collect();
        tuned.unseen = Some(Estimate::of(&unseen, self.seed));
        Ok(tuned)
    }

    /// The best of an unfinished tuning; `None` before its first generation.
    pub fn best_so_far(&self) -> Option<Tuned> {
        let summaries = self.searches.iter().rev().filter_map(|search| self.summary(search));
        let best = summaries.max_by(|first, second| first.search_score.total_cmp(&second.search_score))?;
        Some(Tuned { stopped: Stop::Interrupted, ..best })
    }

    fn summary(&self, chosen: &ProfileSearch) -> Option<Tuned> {
        let (winner, others) = chosen.population().split_first()?;
        let (mut history, mut decisions, mut spent) = (Vec::new(), Vec::new(), 0);
        for (index, (profiles, search)) in self.plan.counts.clone().zip(&self.searches).enumerate() {
            // A checkpoint of format 1 has no ledger.
            let ledger = self.ledgers.get(index);
            history.extend(search.history().iter().map(|record| {
                let estimates = ledger.and_then(|ledger| ledger.estimates(record.generation as usize));
                let [best, mean] = estimates.unwrap_or([record.best, record.mean]);
                Step { profiles, generation: record.generation, simulations: spent + record.evaluations, best, mean }
            }));
            decisions.extend(search.decisions().iter().cloned().map(|decision| SearchDecision { profiles, decision }));
            spent += search.evaluations();
        }
        Some(Tuned {
            genome: winner.genome.clone(),
            runners_up: others.iter().take(RUNNERS_UP).map(|other| other.genome.clone()).collect(),
            method: self.plan.method,
            seed: self.seed,
            stopped: chosen.stopped().unwrap_or(Stop::Interrupted),
            simulations: spent,
            winner: winner.id,
            search_score: winner.fitness,
            unseen: None,
            unseen_worlds: Vec::new(),
            history,
            decisions,
            choice: None,
        })
    }
}
