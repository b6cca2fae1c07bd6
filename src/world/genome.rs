//! All that decides a world's history, besides its rules.

use serde::{Deserialize, Serialize};

use super::Profile;

/// What the search tunes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredGenome")]
pub(crate) struct Genome {
    /// At least one.
    pub profiles: Vec<Profile>,
    /// The value of each of `Rules::dials`. With none, each is in the middle of its range.
    pub dials: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredGenome {
    /// As in the checkpoints of format 1.
    Profiles(Vec<Profile>),
    Whole {
        profiles: Vec<Profile>,
        dials: Vec<f64>,
    },
}

impl From<StoredGenome> for Genome {
    fn from(stored: StoredGenome) -> Self {
        match stored {
            StoredGenome::Profiles(profiles) => profiles.into(),
            StoredGenome::Whole { profiles, dials } => Self { profiles, dials },
        }
    }
}

impl From<Vec<Profile>> for Genome {
    fn from(profiles: Vec<Profile>) -> Self {
        Self { profiles, dials: Vec::new() }
    }
}

impl Genome {
    /// Houses take the profiles in turn.
    pub fn profile_of(&self, house: usize) -> Profile {
        self.profiles[house % self.profiles.len()]
    }
}

/// The way to one history: a seed, and the days on which it went on with another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    pub genome: Genome,
    pub seed: u64,
    pub turnings: Vec<(u32, u64)>,
}

impl Route {
    pub fn straight(genome: &Genome, seed: u64) -> Self {
        Self { genome: genome.clone(), seed, turnings: Vec::new() }
    }
}
