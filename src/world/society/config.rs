//! What a setting can say about a society.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::chronicle::Action;
use crate::error::Faults;
use crate::input::{parse_number, same_name};

/// Steps in a year. Day 0 is in spring.
pub(super) const YEAR: i32 = 4;

const MAX_SIDE: u32 = 4096;
const MAX_YEARS: u32 = 5000;
const MAX_LIVES: u64 = 5_000_000;
const MAX_RATE: f32 = 5.0;

/// A settlement of people, who live a season at a time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Society")]
pub(crate) struct Config {
    /// The map's width, in homes.
    pub width: u32,
    /// The map's height, in homes.
    pub height: u32,
    /// How many adults found the settlement. Each two found a house.
    pub founders: u32,
    /// How many people the land feeds: the population settles near it. By default a quarter of the map's cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub food_per_day: Option<u32>,
    /// How long the history runs.
    pub years: u32,
    /// The length of the history in seasons, which replaces `years`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
    /// How often each kind of thing happens: 1 is usual, 0 or false is never, 5 is the most.
    pub mechanisms: Mechanisms,
    /// What must never happen, whatever the goals ask.
    pub rule_out: Vec<Limit>,
}

impl Default for Config {
    fn default() -> Self {
        let (mechanisms, rule_out) = Default::default();
        Self { width: 20, height: 20, founders: 52, food_per_day: None, years: 75, days: None, mechanisms, rule_out }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Mechanisms {
    /// Quarrels, swindles, fights and killings, and the grudges that kin inherit.
    pub strife: Rate,
    /// Heirlooms that are made, inherited, stolen and won back.
    pub heirlooms: Rate,
    /// Sharing, lending, nursing, rescue and friendship.
    pub kindness: Rate,
    /// Betrayal of a friend or a creditor.
    pub betrayal: Rate,
    /// Hidden deeds, witnesses, confessions and accusations.
    pub secrets: Rate,
    /// Banishment, flight and return.
    pub exile: Rate,
    /// Peace by mediation, blood-price or marriage.
    pub reconciliation: Rate,
    /// Famines, plagues and raids.
    pub shocks: Rate,
    /// Youth, work, courtship, marriage, children and fostering.
    pub households: Rate,
}

/// A content limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Limit {
    /// Nobody is killed, by a neighbour or by raiders.
    Killing,
    /// Nobody is attacked at all, and there are no raids.
    Violence,
    /// No wound is lasting.
    Maiming,
    /// Nobody dies before eighteen.
    ChildDeaths,
    /// Nobody dies of hunger.
    Starvation,
    /// Nobody dies in childbirth.
    ChildbirthDeaths,
}

/// A multiplier on a mechanism's usual frequency.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Rate(#[schemars(with = "RateSchema")] pub f32);

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only describes what `Rate` accepts")]
enum RateSchema {
    Multiplier(f32),
    Switch(bool),
}

impl Default for Rate {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Rate {
    pub fn is_on(self) -> bool {
        self.0 > 0.0
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rate = match Value::deserialize(deserializer)? {
            Value::Bool(on) => Some(f64::from(u8::from(on))),
            Value::String(word) if ["off", "false", "no"].iter().any(|off| same_name(&word, off)) => Some(0.0),
            Value::String(word) if ["on", "true", "yes"].iter().any(|on| same_name(&word, on)) => Some(1.0),
            Value::String(number) => parse_number(&number),
            other => other.as_f64(),
        };
        let wanted = || serde::de::Error::custom(format!("expected a number from 0 to {MAX_RATE}, true or false"));
        rate.map(|rate| rate as f32).filter(|rate| (0.0..=MAX_RATE).contains(rate)).map(Self).ok_or_else(wanted)
    }
}

impl Config {
    pub fn days(&self) -> u32 {
        self.days.unwrap_or(self.years.saturating_mul(YEAR as u32))
    }

    pub(super) fn capacity(&self) -> u32 {
        self.food_per_day.unwrap_or(self.width.saturating_mul(self.height) / 4)
    }

    /// Estimates a history's events at full population: about one for every eight turns.
    pub fn events_when_full(&self) -> u64 {
        u64::from(self.capacity()) * u64::from(self.days()) / 8
    }

    pub(super) fn allows(&self, limit: Limit) -> bool {
        let implied = matches!(limit, Limit::Killing | Limit::Maiming) && self.rule_out.contains(&Limit::Violence);
        !implied && !self.rule_out.contains(&limit)
    }

    pub fn check(&self, faults: &mut Faults) {
        faults.require_range("width", self.width, 4, MAX_SIDE);
        faults.require_range("height", self.height, 4, MAX_SIDE);
        faults.require_range("years", self.years, 1, MAX_YEARS);
        if let Some(days) = self.days {
            faults.require_range("days", days, 1, MAX_YEARS * YEAR as u32);
        }
        let cells = self.width.saturating_mul(self.height).max(2);
        faults.require_range("founders", self.founders, 2, cells);
        if let Some(food) = self.food_per_day {
            faults.require_range("food_per_day", food, 2, cells);
        }
        // A place in the settlement is filled anew about every thirty years.
        let lives = u64::from(self.capacity()) * u64::from(self.days()) / (30 * YEAR as u64) + u64::from(self.founders);
        if lives > MAX_LIVES {
            faults.add("", format!("this world would hold about {lives} lives, over the limit of {MAX_LIVES}; shrink the map or the years"));
        }
    }

    pub fn emits(&self, action: Action) -> bool {
        let Mechanisms { strife, heirlooms, kindness, betrayal, secrets, exile, reconciliation, shocks, households } =
            self.mechanisms;
        let fights = strife.is_on() && self.allows(Limit::Violence);
        match action {
            Action::ARRIVE | Action::MATURE | Action::DIE | Action::HUNGER | Action::SICKEN => true,
            Action::QUARREL | Action::CHEAT | Action::REFUSE => strife.is_on(),
            Action::ATTACK | Action::WOUND | Action::SPARE | Action::VOW => fights,
            Action::KILL => fights && self.allows(Limit::Killing),
            Action::STEAL => heirlooms.is_on() || strife.is_on(),
            Action::OWN | Action::INHERIT | Action::RECOVER | Action::GIVE | Action::LOSE => heirlooms.is_on(),
            Action::MAKE => heirlooms.is_on() && households.is_on(),
            Action::SHARE | Action::LEND | Action::REPAY | Action::RESCUE | Action::BEFRIEND => kindness.is_on(),
            Action::NURSE => kindness.is_on(),
            Action::BETRAY => betrayal.is_on() && (kindness.is_on() || households.is_on() || fights),
            Action::WITNESS | Action::CONFIDE | Action::REVEAL | Action::CONFESS => secrets.is_on(),
            Action::ACCUSE | Action::CLEAR => secrets.is_on(),
            Action::EXILE | Action::RETURN => exile.is_on(),
            Action::MEDIATE | Action::PAY | Action::RECONCILE => reconciliation.is_on(),
            Action::FAMINE | Action::PLAGUE => shocks.is_on(),
            Action::RAID | Action::STAND | Action::FLEE => shocks.is_on() && self.allows(Limit::Violence),
            Action::BIRTH | Action::COURT | Action::SPURN | Action::MARRY | Action::MOURN => households.is_on(),
            Action::TAKE_TRADE | Action::TEACH | Action::ORPHAN | Action::FOSTER => households.is_on(),
            Action::MISS | Action::CONFRONT | Action::DENY | Action::CONCEAL | Action::FORGIVE => secrets.is_on(),
            Action::EXTORT => secrets.is_on() && betrayal.is_on(),
            Action::APOLOGISE | Action::RELENT | Action::VISIT | Action::SHUN | Action::JUDGE => reconciliation.is_on(),
            Action::REBUFF => reconciliation.is_on() || households.is_on(),
            Action::AID | Action::SHELTER | Action::WAIVE | Action::RESTORE | Action::NEGLECT => kindness.is_on(),
            Action::VOUCH => kindness.is_on() && secrets.is_on(),
            Action::SEIZE => kindness.is_on() && strife.is_on(),
            Action::SABOTAGE => households.is_on() && strife.is_on() && secrets.is_on(),
            Action::STRAY | Action::PART => households.is_on() && betrayal.is_on() && secrets.is_on(),
            Action::VENTURE
            | Action::PROSPER
            | Action::FAIL
            | Action::REWARD
            | Action::COMPETE
            | Action::OUTDO
            | Action::HIRE
            | Action::BLUNDER
            | Action::MEND
            | Action::RUIN
            | Action::REBUILD
            | Action::FORBID
            | Action::DEFY
            | Action::OBEY
            | Action::TEND
            | Action::RALLY
            | Action::INVITE
            | Action::STAY
            | Action::SQUANDER
            | Action::DISOWN
            | Action::FAVOUR
            | Action::CEDE
            | Action::PRANK
            | Action::COVER
            | Action::RUN_AWAY
            | Action::FETCH
            | Action::PROMISE
            | Action::HONOUR
            | Action::RENEGE => households.is_on(),
            _ => false,
        }
    }
}
