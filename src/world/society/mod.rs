//! The society rule set.

use super::{ALLELES, Census, Profile};
use crate::chronicle::{Action, Sink};
use crate::error::Faults;

pub(crate) const ALLELE_NAMES: [&str; ALLELES] = [
    "bite",
    "fur",
    "health",
    "lifespan",
    "smell",
    "metabolism",
    "appetite",
    "fertility",
    "charm",
    "maturity",
    "gestation",
    "kindness",
];

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub(crate) struct Config {
    pub days: u32,
}

impl Config {
    pub fn check(&self, _: &mut Faults) {}
    pub fn emits(&self, _: Action) -> bool {
        false
    }
    pub fn days(&self) -> u32 {
        self.days
    }
}

pub(crate) struct World;

impl World {
    pub fn new(_: &Config) -> Self {
        Self
    }
    pub fn run(&mut self, _: &[Profile], _: u64, _: &mut impl Sink) -> Census {
        Census::default()
    }
}
