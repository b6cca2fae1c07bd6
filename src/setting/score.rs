//! Simulates a world and scores it against a setting, keeping no history.

use super::casting::{keep_for_casting, uncast};
use super::{Aim, Character, Goal, Setting};
use crate::sift::Sieve;
use crate::world::{Census, Profile, Simulator};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GoalOutcome {
    /// Matching characters, or stories.
    pub count: usize,
    pub met: bool,
}

/// How one simulated world did against a setting.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub score: f64,
    pub census: Census,
    /// In the order of the setting's goals.
    pub goals: Vec<GoalOutcome>,
    /// How many of the writer's own characters found no life that fits.
    pub uncast: usize,
}

impl Outcome {
    /// Whether every goal is met and every one of the writer's characters is cast.
    pub fn all_met(&self) -> bool {
        self.uncast == 0 && self.goals.iter().all(|goal| goal.met)
    }
}

/// Scores one world after another, reusing its buffers. Keep one for each thread.
pub(crate) struct Scorer {
    simulator: Simulator,
    scoreboard: Scoreboard,
}

impl Scorer {
    pub fn new(setting: &Setting) -> Self {
        Self { simulator: Simulator::new(&setting.world), scoreboard: Scoreboard::new(setting) }
    }

    /// The outcome of the world that `Simulator::record` gives for the same profiles and seed.
    pub fn score(&mut self, profiles: &[Profile], seed: u64) -> Outcome {
        self.scoreboard.sieve.clear();
        let census = self.simulator.run(profiles, seed, &mut self.scoreboard.sieve);
        self.scoreboard.outcome(census)
    }
}

/// A setting's goals, and how far the events that were sent to its `sieve` meet them.
#[derive(Clone)]
pub(crate) struct Scoreboard {
    pub sieve: Sieve,
    goals: Vec<Goal>,
    characters: Vec<Character>,
}

impl Scoreboard {
    pub fn new(setting: &Setting) -> Self {
        let mut sieve =
            Sieve::new(setting.goals.iter().map(|goal| (&goal.archetype, goal.among)), setting.world.vocabulary());
        keep_for_casting(&setting.characters, &mut sieve);
        Self { sieve, goals: setting.goals.clone(), characters: setting.characters.clone() }
    }

    /// The outcome if the world ended now.
    pub fn outcome(&mut self, census: Census) -> Outcome {
        let counted = self.sieve.count(census.characters);
        let (mut sum, mut weights, mut factor) = (0.0, 0.0, 1.0);
        let mut goals = Vec::with_capacity(self.goals.len());
        for (goal, count) in self.goals.iter().zip(counted.counts()) {
            let population = counted.population(goal.among);
            if goal.aim == Aim::Maximize {
                factor = goal.score(count, population);
            } else {
                sum += goal.weight * goal.score(count, population);
                weights += goal.weight;
            }
            goals.push(GoalOutcome { count, met: goal.is_met(count, population) });
        }
        let mean = if weights > 0.0 { sum / weights } else { 1.0 };
        let uncast = uncast(&self.characters, &counted.index);
        Outcome { score: mean * factor / (1 + uncast) as f64, census, goals, uncast }
    }
}
