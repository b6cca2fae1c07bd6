//! A rat, and the traits that it has from its profile.

use serde::{Deserialize, Serialize};

use super::config::TraitRanges;
use super::luck::{CERTAIN, Luck};
use crate::chronicle::{CharacterId, EventId};
use crate::world::Profile;

/// A day that never comes.
const NEVER: i32 = i32::MAX;
/// Ticks in one day's energy. Hunger is measured in ticks, so that a draw below `CERTAIN` spans two days.
const TICKS: i64 = CERTAIN as i64 / 2;

/// A profile in whole numbers. Chances are out of `CERTAIN`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Traits {
    pub bite: u32,
    pub fur: u32,
    pub health: i32,
    pub lifespan: i32,
    pub smell: u32,
    pub metabolism: i32,
    pub maturity: i32,
    pub gestation: i32,
    /// Health x appetite - 1, in `TICKS`: the energy below which a rat is always hungry.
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
            hunger: ((f64::from(health) * appetite - 1.0) * TICKS as f64).round() as i32,
            fertility: chance(fertility),
            charm: chance(charm),
            kindness: chance(kindness),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Pregnancy {
    pub father: CharacterId,
    pub mating: EventId,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum RatKind {
    Female,
    MalePup,
    AdultMale,
}

/// Age, energy and pregnancy are kept as the days on which they run out, so a quiet turn changes only `range`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(align(64))]
pub(super) struct Rat<Square> {
    /// The cells that it can smell. It stands at their centre.
    pub range: Square,
    /// The earlier of `milestone` and the day on which it starves, so that a turn checks both at once.
    pub due: i32,
    /// The chance of looking for a mate: 0 for all but an adult female who is not pregnant.
    pub longing: u32,
    /// The moment, in `TICKS`, after which it is always hungry.
    pub hungry_after: i64,
    /// The next day on which it comes of age, gives birth or dies of old age.
    pub milestone: i32,
    pub dies_on: i32,
    pub id: CharacterId,
    pub pregnancy: Option<Pregnancy>,
    /// Mother and father. A founder has its own id for both, so it is kin to nobody but its young.
    pub parents: [CharacterId; 2],
    /// The last fight that it lost since it last ate, which is given as the cause if it starves.
    pub setback: Option<EventId>,
    /// A random number fixed at birth. Two rats mate only if theirs are close enough for their `charm`.
    pub temper: u16,
    pub profile: u8,
    pub kind: RatKind,
}

impl<Square> Rat<Square> {
    /// A male founder of the first profile, on its first day.
    #[inline(always)]
    pub fn new(id: CharacterId, range: Square, day: i32, traits: &Traits) -> Self {
        let (starves_on, dies_on) = (day + traits.health, day + traits.lifespan + 1);
        let milestone = dies_on.min(day + traits.maturity);
        Self {
            range,
            due: milestone.min(starves_on),
            longing: 0,
            hungry_after: i64::from(starves_on) * TICKS - i64::from(traits.hunger),
            milestone,
            dies_on,
            id,
            pregnancy: None,
            parents: [id; 2],
            setback: None,
            temper: 0,
            profile: 0,
            kind: RatKind::MalePup,
        }
    }

    /// The same rat with a `range` of another type, for converting to and from a snapshot.
    pub fn with_range<Other>(self, range: Other) -> Rat<Other> {
        let Self {
            range: _,
            due,
            longing,
            hungry_after,
            milestone,
            dies_on,
            id,
            pregnancy,
            parents,
            setback,
            temper,
            profile,
            kind,
        } = self;
        Rat {
            range,
            due,
            longing,
            hungry_after,
            milestone,
            dies_on,
            id,
            pregnancy,
            parents,
            setback,
            temper,
            profile,
            kind,
        }
    }

    /// The day on which it starves unless it eats. Its energy is the number of days until then.
    #[inline(always)]
    pub fn starves_on(&self, traits: &Traits) -> i32 {
        (self.hungry_after + i64::from(traits.hunger)).div_euclid(TICKS) as i32
    }

    #[inline(always)]
    pub fn is_hungry(&self, day: i32, luck: Luck) -> bool {
        self.hungry_after < i64::from(day) * TICKS + i64::from(luck.hunger())
    }

    #[inline(always)]
    pub fn gain(&mut self, energy: i32, traits: &Traits) {
        self.hungry_after += i64::from(energy) * TICKS;
        self.due = self.milestone.min(self.starves_on(traits));
    }

    /// Makes it an adult with no young on the way. Returns the pregnancy that this ends, if any.
    #[inline(always)]
    pub fn ripen(&mut self, traits: &Traits) -> Option<Pregnancy> {
        (self.kind, self.longing) =
            if self.kind == RatKind::Female { (RatKind::Female, traits.fertility) } else { (RatKind::AdultMale, 0) };
        self.await_day(NEVER, traits);
        self.pregnancy.take()
    }

    #[inline(always)]
    pub fn conceive(&mut self, pregnancy: Pregnancy, day: i32, traits: &Traits) {
        (self.pregnancy, self.longing) = (Some(pregnancy), 0);
        self.await_day(day + traits.gestation, traits);
    }

    #[inline(always)]
    fn await_day(&mut self, milestone: i32, traits: &Traits) {
        self.milestone = milestone.min(self.dies_on);
        self.due = self.milestone.min(self.starves_on(traits));
    }

    /// Whether this female is `male`'s daughter, mother or sister.
    #[inline(always)]
    pub fn is_close_kin(&self, male: &Self) -> bool {
        let ([mother, father], [his_mother, his_father]) = (self.parents, male.parents);
        (mother == his_mother) | (father == his_father) | (father == male.id) | (his_mother == self.id)
    }
}
