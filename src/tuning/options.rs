//! What a user can ask of a tuning, and the plan that follows from it.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::evolve::{Limits, Racing, Search, Truncation};
use crate::setting::{Aim, ProfileCount, Setting};
use crate::world::{ALLELES, Genome};

pub(super) const DEFAULT_BUDGET: u64 = 1500;
/// The fitness of a world that meets every goal. Rounding can leave it a hair below 1.
pub(super) const PERFECT: f64 = 1.0 - 1e-12;
const MOST_WORLDS: u64 = 1_000_000_000;
const PAPER_POPULATION: usize = 30;
const PAPER_GENERATIONS: u32 = 100;
/// `auto` tries from one profile to this many, as the paper's study did.
const MOST_AUTO_PROFILES: usize = 5;
/// Under `auto`, one world in this many goes to comparing the winners.
const COMPARISON_SHARE: u64 = 25;
const FEWEST_COMPARED: u64 = 8;

/// How profiles are searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Breeds profiles, and spends worlds on those that show promise.
    #[default]
    Default,
    /// The genetic algorithm of the backstories paper: 100 generations, or 35,000 worlds and more.
    Paper,
    /// The default search with random profiles in place of children: a baseline.
    Random,
}

/// How to tune. What is left out comes from the setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    /// Which search to run.
    pub search: Method,
    /// How many profiles to tune, or "auto".
    #[serde(deserialize_with = "number_or_auto")]
    #[schemars(with = "Option<ProfileCount>")]
    pub profiles: Option<ProfileCount>,
    /// The most worlds that the search may simulate.
    pub budget: Option<u64>,
}

fn number_or_auto<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<ProfileCount>, D::Error> {
    let text = Option::<Value>::deserialize(deserializer)?.map(|value| match value {
        Value::String(text) => text,
        other => other.to_string(),
    });
    text.map(|text| text.parse()).transpose().map_err(serde::de::Error::custom)
}

/// `Options`, checked, and with defaults filled in from the setting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub method: Method,
    /// There is one search for each of these numbers of profiles.
    pub counts: RangeInclusive<usize>,
    /// The most worlds for each search. `None` only for the paper's, which can stop by its generations.
    budget: Option<u64>,
    /// How many worlds each search's winner is compared on; 0 if there is only one search.
    pub compared: u64,
}

impl Plan {
    pub fn new(setting: &Setting, options: &Options) -> Result<Self> {
        let counts = match options.profiles.unwrap_or(setting.profiles) {
            ProfileCount::Auto => 1..=MOST_AUTO_PROFILES,
            ProfileCount::Fixed(count) => count..=count,
        };
        if !(1..=ProfileCount::MAX).contains(counts.end()) {
            return Err(Error::input(format!(
                "{} profiles is out of range; use 1 to {}",
                counts.end(),
                ProfileCount::MAX
            )));
        }
        let searches = counts.clone().count() as u64;
        let method = options.search;
        // A setting's budget was chosen for the default search, and would cut the paper's off at its first generations.
        let usual = setting.budget.unwrap_or(DEFAULT_BUDGET * searches);
        let total = options.budget.or((method != Method::Paper).then_some(usual));

        let one_genome = if method == Method::Paper { Truncation::new(PAPER_POPULATION).samples as u64 } else { 1 };
        let fewest = if searches > 1 { searches * (one_genome + FEWEST_COMPARED) } else { one_genome };
        if let Some(total) = total.filter(|total| !(fewest..=MOST_WORLDS).contains(total)) {
            let fix = format!("use a budget from {fewest} to {MOST_WORLDS}");
            return Err(Error::input(format!("a budget of {total} worlds is out of range for this search; {fix}")));
        }
        let share = total.map(|total| total / searches);
        let compared = share.map_or(u64::MAX, |share| share / COMPARISON_SHARE).clamp(FEWEST_COMPARED, 100);
        let compared = if searches > 1 { compared } else { 0 };
        Ok(Self { method, counts, budget: share.map(|share| share - compared), compared })
    }

    pub fn search(&self, setting: &Setting, seed: u64) -> Search<Genome> {
        let limits = self.budget.map_or(Limits::default(), |budget| Limits::default().evaluations(budget));
        if self.method == Method::Paper {
            return Search::new(Truncation::new(PAPER_POPULATION), limits.generations(PAPER_GENERATIONS), seed);
        }
        let strategy = Racing { breed: self.method == Method::Default, ..Racing::new(self.budget.unwrap_or(0)) };
        let maximizes = setting.goals.iter().any(|goal| goal.aim == Aim::Maximize);
        Search::new(strategy, if maximizes { limits } else { limits.target(PERFECT) }, seed)
    }

    /// How many worlds the searches will take: at most for a budget, and about for the paper's generations.
    pub fn worlds(&self) -> u64 {
        let each = |count| self.budget.unwrap_or(u64::MAX).min(self.natural_length(count)) + self.compared;
        self.counts.clone().map(each).sum()
    }

    fn natural_length(&self, profiles: usize) -> u64 {
        if self.method != Method::Paper {
            return u64::MAX;
        }
        let paper = Truncation::new(PAPER_POPULATION);
        let unchanged: f64 = std::iter::repeat_n(11.0 / 12.0, profiles * ALLELES).product();
        let copies = (paper.population as f64 * (1.0 - unchanged)).round() as usize;
        let generation = 2 * paper.crossings + copies + paper.population - paper.survivors;
        ((paper.population + PAPER_GENERATIONS as usize * generation) * paper.samples) as u64
    }

    /// How many fresh worlds the winner is measured on, after the search.
    pub fn unseen(&self) -> u64 {
        self.budget.map_or(u64::MAX, |budget| budget / 10).clamp(10, 100)
    }
}
