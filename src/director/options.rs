//! How offers are made.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Faults, Result};
use crate::input::Document;

pub(super) const MAX_OFFER: usize = 1000;

/// How a set of quests is searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// The nearest set that the rules allow, loosened by `variety`.
    #[default]
    Default,
    /// The genetic algorithm of Utsch, Pappa and Chaimowicz, with their player vector, which starts at zero.
    Paper,
}

/// How offers are made.
///
/// ```
/// let options = bygones::director::Options::default().at_least(3).relax(true);
/// assert_eq!(options.at_least, 3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The fewest quests in an offer: 5 by default. An offer holds more only if the rules need it to.
    /// For the paper's search it is the `l` of the size penalty, and no minimum.
    pub at_least: usize,
    /// From 0, always the best set, to 1, any set. It is about the share of an offer that differs between two
    /// replays: 0.65 by default. The paper's search ignores it.
    pub variety: f64,
    /// When the rules cannot be met, do without a quest against the grain and offer fewer, or none, rather than fail.
    pub relax: bool,
    /// How far each action moves the player towards it: 0.05 by default. Raise it to forget sooner.
    pub alpha: f64,
    /// How the set is searched for.
    pub search: Method,
    /// The size of the paper's population: 3,000 by default.
    pub population: usize,
    /// How many generations the paper's search breeds: 150 by default.
    pub generations: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            at_least: 5,
            variety: 0.65,
            relax: false,
            alpha: 0.05,
            search: Method::Default,
            population: 3000,
            generations: 150,
        }
    }
}

impl Options {
    /// Sets [`at_least`](Self#structfield.at_least).
    #[must_use]
    pub fn at_least(self, at_least: usize) -> Self {
        Self { at_least, ..self }
    }

    /// Sets [`variety`](Self#structfield.variety).
    #[must_use]
    pub fn variety(self, variety: f64) -> Self {
        Self { variety, ..self }
    }

    /// Sets [`relax`](Self#structfield.relax).
    #[must_use]
    pub fn relax(self, relax: bool) -> Self {
        Self { relax, ..self }
    }

    /// Sets [`search`](Self#structfield.search).
    #[must_use]
    pub fn search(self, search: Method) -> Self {
        Self { search, ..self }
    }

    pub(crate) fn check(&self, faults: &mut Faults) {
        faults.require_range("at_least", self.at_least, 1, MAX_OFFER);
        faults.require_range("variety", self.variety, 0.0, 1.0);
        faults.require_range("alpha", self.alpha, 0.0001, 1.0);
        faults.require_range("population", self.population, 2, 100_000);
        faults.require_range("generations", self.generations, 0, 10_000);
    }
}

/// Runs `check` on a value that came from code, and so has no file or line.
pub(super) fn checked(name: &str, check: impl FnOnce(&mut Faults)) -> Result<()> {
    let mut faults = Faults::default();
    check(&mut faults);
    Document::from_value(name, serde_json::Value::Null).report(faults)
}
