//! The three weights that describe a quest, an action or a player.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Faults;

/// How much there is of each of Durand's regiments of the imaginary. Each weight is from 0 to 1,
/// and they need not add up to anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Regiments {
    /// To confront, to take sides, to overcome.
    #[schemars(range(min = 0, max = 1))]
    pub diurnal: f64,
    /// To reconcile, to sacrifice, to keep a cycle turning.
    #[schemars(range(min = 0, max = 1))]
    pub synthetic: f64,
    /// To accept, to explore, to shelter.
    #[schemars(range(min = 0, max = 1))]
    pub nocturnal: f64,
}

impl Regiments {
    pub(crate) const NAMES: [&str; 3] = ["diurnal", "synthetic", "nocturnal"];

    /// The weights in the paper's order.
    pub const fn new(diurnal: f64, synthetic: f64, nocturnal: f64) -> Self {
        Self { diurnal, synthetic, nocturnal }
    }

    /// The mean absolute difference of the three weights: 0 for equals, and 1 at most.
    ///
    /// ```
    /// use bygones::director::Regiments;
    ///
    /// assert_eq!(Regiments::new(1.0, 0.0, 0.5).distance(Regiments::new(0.5, 0.25, 0.5)), 0.25);
    /// ```
    pub fn distance(self, other: Self) -> f64 {
        self.weights().iter().zip(other.weights()).map(|(ours, theirs)| (ours - theirs).abs()).sum::<f64>() / 3.0
    }

    pub(crate) fn weights(self) -> [f64; 3] {
        [self.diurnal, self.synthetic, self.nocturnal]
    }

    /// Each weight from its place in `NAMES`.
    pub(crate) fn from_fn(weight: impl FnMut(usize) -> f64) -> Self {
        let [diurnal, synthetic, nocturnal] = std::array::from_fn(weight);
        Self { diurnal, synthetic, nocturnal }
    }

    /// The place in `NAMES` of the largest weight; of equals, the first.
    pub(crate) fn strongest(self) -> usize {
        let weights = self.weights();
        (1..3).fold(0, |best, next| if weights[next] > weights[best] { next } else { best })
    }

    /// Whether any weight differs from another.
    pub(crate) fn leans(self) -> bool {
        self.diurnal != self.synthetic || self.synthetic != self.nocturnal
    }

    /// Whether this is at its strongest in a regiment where `player` is at their weakest.
    pub(crate) fn goes_against(self, player: Self) -> bool {
        let (ours, theirs) = (self.weights(), player.weights());
        let (highest, lowest) = (ours[self.strongest()], theirs[0].min(theirs[1]).min(theirs[2]));
        highest > ours[player.strongest()] && (0..3).any(|each| ours[each] == highest && theirs[each] == lowest)
    }

    pub(crate) fn check(self, faults: &mut Faults) {
        for (name, weight) in Self::NAMES.into_iter().zip(self.weights()) {
            faults.require_range(name, weight, 0.0, 1.0);
        }
    }
}
