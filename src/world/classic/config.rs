//! What a setting can say about a classic world, and the limits on it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::chronicle::Action;
use crate::error::Faults;

const MAX_SIDE: u32 = 1_000;
const MAX_DAYS: u32 = 1_000_000;
const MAX_FOOD_PER_DAY: u32 = 1_000_000;
const MAX_STRENGTH: u32 = 1_000;
const MAX_SMELL: u32 = 50;
/// Caps cells x days, and daily rations x days. A turn has at most three events, so event ids then fit 32 bits.
const MAX_WORK: u64 = 1_000_000_000;

/// Rats on a grid, who eat, fight over food and breed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ClassicWorld")]
pub(crate) struct Config {
    /// Cells from west to east. A cell holds one rat at most.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    pub width: u32,
    /// Cells from north to south.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    pub height: u32,
    /// Rats at the start; no more than there are cells.
    #[schemars(range(min = 1, max = MAX_SIDE * MAX_SIDE))]
    pub founders: u32,
    /// Rations that fall on random cells each dawn.
    #[schemars(range(max = MAX_FOOD_PER_DAY))]
    pub food_per_day: u32,
    /// How long the world runs.
    #[schemars(range(min = 1, max = MAX_DAYS))]
    pub days: u32,
    /// What each allele's 0 and 1 stand for.
    pub traits: TraitRanges,
}

/// The range of each trait that is a whole number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TraitRanges {
    /// An attacker wins if its bite is above the holder's fur.
    pub bite: TraitRange,
    /// Defence against a bite.
    pub fur: TraitRange,
    /// Energy at birth, and the scale of hunger.
    pub health: TraitRange,
    /// Days that a rat can live.
    pub lifespan: TraitRange,
    /// How many cells away a rat senses and moves.
    pub smell: TraitRange,
    /// Energy from a ration.
    pub metabolism: TraitRange,
    /// Age of adulthood, in days.
    pub maturity: TraitRange,
    /// Days of pregnancy.
    pub gestation: TraitRange,
}

/// A trait is `low + (high - low) x allele`, rounded down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TraitRange {
    /// The trait when its allele is 0.
    pub low: u32,
    /// The trait when its allele is 1.
    pub high: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { width: 10, height: 10, founders: 15, food_per_day: 10, days: 1000, traits: TraitRanges::default() }
    }
}

impl Default for TraitRanges {
    fn default() -> Self {
        let range = |low, high| TraitRange { low, high };
        Self {
            bite: range(5, 10),
            fur: range(5, 10),
            health: range(5, 10),
            lifespan: range(200, 400),
            smell: range(3, 6),
            metabolism: range(4, 8),
            maturity: range(42, 84),
            gestation: range(30, 60),
        }
    }
}

impl Config {
    pub fn check(&self, faults: &mut Faults) {
        let earlier = faults.found.len();
        faults.require_range("width", self.width, 1, MAX_SIDE);
        faults.require_range("height", self.height, 1, MAX_SIDE);
        faults.require_range("founders", self.founders, 1, MAX_SIDE * MAX_SIDE);
        faults.require_range("food_per_day", self.food_per_day, 0, MAX_FOOD_PER_DAY);
        faults.require_range("days", self.days, 1, MAX_DAYS);
        if faults.found.len() == earlier {
            self.check_proportions(faults);
        }
        faults.within("traits", |faults| self.traits.check(faults));
    }

    fn check_proportions(&self, faults: &mut Faults) {
        let Self { width, height, founders, days, .. } = *self;
        let cells = self.cells();
        if founders > cells {
            let fix = format!("use at most {cells}, or a larger map");
            faults.add("founders", format!("{founders} founders do not fit on a {width} x {height} map; {fix}"));
        }
        let (size, what) = (cells, "cells").max((self.food_per_day, "rations a day"));
        let longest = MAX_WORK / u64::from(size);
        if u64::from(days) > longest {
            let fix = format!("use at most {longest} days, or fewer {what}");
            faults.add("days", format!("{days} days is too long for a world of {size} {what}; {fix}"));
        }
    }

    pub fn emits(&self, action: Action) -> bool {
        action <= Action::MATE
    }

    /// Estimates a history's events: one a rat a day, for as many rats as the map and its food can support.
    pub fn events_when_full(&self) -> u64 {
        let fed = u64::from(self.food_per_day) * u64::from(self.traits.metabolism.high);
        fed.min(self.cells().into()) * u64::from(self.days)
    }

    pub(super) fn cells(&self) -> u32 {
        self.width * self.height
    }
}

impl TraitRanges {
    fn check(&self, faults: &mut Faults) {
        for (name, range, least, most) in [
            ("bite", self.bite, 0, MAX_STRENGTH),
            ("fur", self.fur, 0, MAX_STRENGTH),
            ("health", self.health, 1, MAX_STRENGTH),
            ("lifespan", self.lifespan, 1, MAX_DAYS),
            ("smell", self.smell, 1, MAX_SMELL),
            ("metabolism", self.metabolism, 0, MAX_STRENGTH),
            ("maturity", self.maturity, 1, MAX_DAYS),
            ("gestation", self.gestation, 1, MAX_DAYS),
        ] {
            faults.within(name, |faults| {
                faults.require_range("low", range.low, least, most);
                faults.require_range("high", range.high, least, most);
                if range.low > range.high {
                    faults.add("low", format!("{} is above `high`, which is {}; swap them", range.low, range.high));
                }
            });
        }
    }
}

impl TraitRange {
    pub(super) fn at(self, allele: f64) -> u32 {
        self.low + (f64::from(self.high - self.low) * allele) as u32
    }

    /// The least allele that gives the same trait.
    pub(super) fn stepped(self, allele: f64) -> f64 {
        f64::from(self.at(allele) - self.low) / f64::from((self.high - self.low).max(1))
    }
}
