//! The paper's artificial quests, and players who follow a script, for measuring the director.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Director, Pool, Quest, Regiments, Rules};
use crate::error::Result;
use crate::random::Stream;

/// How far a scripted player's action may stray from their leaning, in each weight.
const WHIM: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Spread {
    /// Every weight is uniform.
    Random,
    /// Three clusters of equal size, each high in one regiment. The paper gives no ranges, so these are ours.
    Biased,
}

/// A player of one regiment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Leaning {
    Diurnal,
    Synthetic,
    Nocturnal,
}

pub(crate) fn anyone(random: &mut Stream) -> Regiments {
    Regiments::from_fn(|_| random.random())
}

impl Spread {
    pub fn pool(self, quests: usize, random: &mut Stream) -> Result<Pool> {
        let quest = |place: usize| {
            let drawn = anyone(random);
            let biased = Regiments::from_fn(|each| (drawn.weights()[each] + f64::from(each == place % 3)) / 2.0);
            Quest::new(format!("q{place}"), if self == Self::Random { drawn } else { biased })
        };
        Pool::new((0..quests).map(quest), Rules::default())
    }
}

impl Leaning {
    /// What the player truly likes, which the director never sees.
    pub fn regiments(self) -> Regiments {
        Regiments::from_fn(|each| if each == self as usize { 1.0 - WHIM } else { WHIM })
    }

    pub fn act(self, director: &mut Director, random: &mut Stream) -> Result<()> {
        let stray = |weight: f64| (weight + WHIM * (2.0 * random.random::<f64>() - 1.0)).clamp(0.0, 1.0);
        let weights = self.regiments().weights().map(stray);
        director.act(Regiments::from_fn(|each| weights[each]))
    }
}
