//! Scores given profiles over many worlds.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Estimate, Profiles, Worlds};
use crate::error::Result;
use crate::output::FORMAT_VERSION;
use crate::setting::{Outcome, Setting};

/// The scores of one set of profiles over many worlds. It serialises as the result of `bygones simulate`.
#[derive(Serialize)]
pub(crate) struct Simulation<'a> {
    version: u32,
    seed: u64,
    pub score: Estimate,
    runs: Vec<WorldResult<'a>>,
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

impl<'a> Simulation<'a> {
    pub fn run(worlds: &Worlds<'a>, profiles: &Profiles, seed: u64, count: u64) -> Result<Self> {
        let outcomes = worlds.sample(&profiles.for_rules(&worlds.setting.world)?, seed, "simulated", count)?;
        let score = Estimate::of(&outcomes.iter().map(|outcome| outcome.score).collect::<Vec<_>>(), seed);
        let runs = outcomes.iter().map(|outcome| WorldResult::new(outcome, worlds.setting)).collect();
        Ok(Self { version: FORMAT_VERSION, seed, score, runs, outcomes })
    }
}

#[derive(Serialize)]
struct WorldResult<'a> {
    score: f64,
    /// Whether it meets every goal.
    met: bool,
    characters: usize,
    agent_days: u64,
    archetypes: IndexMap<&'a str, usize>,
}

impl<'a> WorldResult<'a> {
    fn new(outcome: &Outcome, setting: &'a Setting) -> Self {
        let mut archetypes = IndexMap::new();
        for (goal, got) in setting.goals.iter().zip(&outcome.goals) {
            // Two goals may count one archetype, among all and among the living. Report the larger, among all.
            let count = archetypes.entry(goal.archetype.name.as_str()).or_insert(0);
            *count = got.count.max(*count);
        }
        let (characters, agent_days) = (outcome.census.characters, outcome.census.agent_days);
        Self { score: outcome.score, met: outcome.all_met(), characters, agent_days, archetypes }
    }
}
