//! A rat, and the traits that it has from its profile.

use super::config::TraitRanges;
use super::luck::{CERTAIN, Luck};
use crate::chronicle::{CharacterId, EventId};
use crate::world::Profile;

/// A day that never comes.
const NEVER: i32 = i32::MAX;

/// A profile in whole numbers. Chances are out of `CERTAIN`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traits {
    pub bite: u32,
    pub fur: u32,
    pub health: i32,
    pub lifespan: i32,
    pub smell: u32,
    pub metabolism: i32,
    pub maturity: i32,
    pub gestation: i32,
    /// Health x appetite - 1, in units of `2 / CERTAIN`: the energy below which a rat is always hungry.
    pub hunger: i32,
    pub fertility: u32,
    pub charm: u32,
    pub kindness: u32,
}

impl Traits {
    pub fn new(profile: &Profile, ranges: &TraitRanges) -> Self {
        let [bite, fur, health, lifespan, smell, metabolism, appetite, fertility, charm, maturity, gestation, kindness] =
            profile.map(|allele| allele.clamp(0.0, 1.0));
        let chance = |allele: f64| (allele * f64::from(CERTAIN)).round() as u32;
        let health = ranges.health.at(health);
        Self {
            bite: ranges.bite.at(bite),
            fur: ranges.fur.at(fur),
            health: health as i32,
            lifespan: ranges.lifespan.at(lifespan) as i32,
            smell: ranges.smell.at(smell),
            metabolism: ranges.metabolism.at(metabolism) as i32,
            maturity: ranges.maturity.at(maturity) as i32,
            gestation: ranges.gestation.at(gestation) as i32,
            hunger: ((f64::from(health) * appetite - 1.0) * f64::from(CERTAIN / 2)).round() as i32,
            fertility: chance(fertility),
            charm: chance(charm),
            kindness: chance(kindness),
        }
    }
}

/// Where a rat stands in the round of breeding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Pup,
    Adult,
    Pregnant { father: CharacterId, mating: EventId },
}

/// Age, energy and pregnancy are kept as the days on which they run out, so a quiet turn changes only `spot`.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Rat<Spot> {
    pub spot: Spot,
    pub smell: u32,
    /// Its energy is this day minus today.
    pub starves_on: i32,
    /// The next day on which it comes of age, gives birth or dies of old age.
    pub milestone: i32,
    pub hunger: i32,
    /// The chance of looking for a mate: 0 for all but an adult female who is not pregnant.
    pub longing: u32,
    pub id: CharacterId,
    pub profile: u32,
    pub dies_on: i32,
    pub stage: Stage,
    /// Mother and father.
    pub parents: Option<[CharacterId; 2]>,
    /// The last fight that it lost since it last ate.
    pub setback: Option<EventId>,
    pub temper: u16,
    pub male: bool,
    /// An adult male.
    pub eligible: bool,
}

impl<Spot> Rat<Spot> {
    /// A male founder of the first profile, on its first day.
    #[inline(always)]
    pub fn new(id: CharacterId, spot: Spot, day: i32, traits: &Traits) -> Self {
        let dies_on = day + traits.lifespan + 1;
        Self {
            spot,
            smell: traits.smell,
            starves_on: day + traits.health,
            milestone: dies_on.min(day + traits.maturity),
            hunger: traits.hunger,
            longing: 0,
            id,
            profile: 0,
            dies_on,
            stage: Stage::Pup,
            parents: None,
            setback: None,
            temper: 0,
            male: true,
            eligible: false,
        }
    }

    #[inline(always)]
    pub fn is_hungry(&self, day: i32, luck: Luck) -> bool {
        i64::from(self.starves_on - day) * i64::from(CERTAIN / 2) < i64::from(self.hunger) + i64::from(luck.hunger())
    }

    /// Enters a `stage` of adulthood, which lasts until the day `until`, if any.
    #[inline(always)]
    pub fn enter(&mut self, stage: Stage, until: Option<i32>, traits: &Traits) {
        self.stage = stage;
        self.eligible = self.male;
        self.milestone = until.unwrap_or(NEVER).min(self.dies_on);
        self.longing = if stage == Stage::Adult && !self.male { traits.fertility } else { 0 };
    }

    /// Whether one is the other's parent, or they share one.
    #[inline(always)]
    pub fn is_close_kin(&self, other: &Self) -> bool {
        let child_of = |child: &Self, parent: &Self| child.parents.is_some_and(|both| both.contains(&parent.id));
        let siblings = self.parents.zip(other.parents).is_some_and(|(a, b)| a[0] == b[0] || a[1] == b[1]);
        siblings || child_of(self, other) || child_of(other, self)
    }
}
