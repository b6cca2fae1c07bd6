//! A setting's switches on the society: the rates of its mechanisms, and its content limits.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::chronicle::Action;
use crate::input::{parse_number, same_name};

pub(crate) const MAX_RATE: f32 = 5.0;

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
    /// Youth, courtship, marriage, children and fostering.
    pub households: Rate,
    /// Trades and teaching, ventures, rivals, bad work and ruin.
    pub work: Rate,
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

impl Limit {
    pub const ALL: [Self; 6] =
        [Self::Killing, Self::Violence, Self::Maiming, Self::ChildDeaths, Self::Starvation, Self::ChildbirthDeaths];
}

/// A multiplier on a mechanism's usual frequency, or the lowest and the highest, for the search to tune.
#[derive(Clone, Copy, Debug, PartialEq, JsonSchema)]
#[schemars(with = "RateSchema")]
pub(crate) struct Rate {
    /// The middle of `range`, if there is one.
    pub value: f32,
    pub range: Option<[f32; 2]>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Rate")]
#[expect(dead_code, reason = "only describes what `Rate` accepts")]
enum RateSchema {
    Multiplier(f32),
    Switch(bool),
    Range([f32; 2]),
}

impl Default for Rate {
    fn default() -> Self {
        Self { value: 1.0, range: None }
    }
}

impl Rate {
    pub fn is_on(self) -> bool {
        self.value > 0.0
    }
}

impl Serialize for Rate {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.range {
            Some(range) => range.serialize(serializer),
            None => self.value.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Value::deserialize(deserializer)?;
        let ends = match written.as_array().map(Vec::as_slice) {
            Some([low, high]) => [low, high],
            _ => [&written; 2],
        };
        match ends.map(multiplier) {
            [Some(low), Some(high)] if low <= high => {
                Ok(Self { value: low.midpoint(high), range: (low < high).then_some([low, high]) })
            }
            _ => Err(serde::de::Error::custom(format!(
                "expected a number from 0 to {MAX_RATE}, true or false, or [lowest, highest]"
            ))),
        }
    }
}

fn multiplier(written: &Value) -> Option<f32> {
    let rate = match written {
        Value::Bool(on) => Some(f64::from(u8::from(*on))),
        Value::String(word) if ["off", "false", "no"].iter().any(|off| same_name(word, off)) => Some(0.0),
        Value::String(word) if ["on", "true", "yes"].iter().any(|on| same_name(word, on)) => Some(1.0),
        Value::String(number) => parse_number(number),
        other => other.as_f64(),
    };
    rate.map(|rate| rate as f32).filter(|rate| (0.0..=MAX_RATE).contains(rate))
}

/// One of the setting's `mechanisms`.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mechanism {
    Strife,
    Heirlooms,
    Kindness,
    Betrayal,
    Secrets,
    Exile,
    Reconciliation,
    Shocks,
    Households,
    Work,
}

impl Mechanism {
    pub const ALL: [Self; 10] = {
        use Mechanism::{
            Betrayal, Exile, Heirlooms, Households, Kindness, Reconciliation, Secrets, Shocks, Strife, Work,
        };
        [Strife, Heirlooms, Kindness, Betrayal, Secrets, Exile, Reconciliation, Shocks, Households, Work]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn path(self) -> String {
        format!("mechanisms.{}", self.name())
    }
}

impl std::ops::Index<Mechanism> for Mechanisms {
    type Output = Rate;

    fn index(&self, mechanism: Mechanism) -> &Rate {
        let Self { strife, heirlooms, kindness, betrayal, secrets, exile, reconciliation, shocks, households, work } =
            self;
        [strife, heirlooms, kindness, betrayal, secrets, exile, reconciliation, shocks, households, work]
            [mechanism as usize]
    }
}

impl Mechanisms {
    pub(super) fn rate(&self, mechanism: Mechanism) -> f32 {
        self[mechanism].value
    }

    /// Whether they let the built-in behaviour record `action`. Rules are judged apart.
    pub(super) fn allow(&self, action: Action, adopts: bool) -> bool {
        use Mechanism::{Betrayal, Exile, Heirlooms, Households, Kindness, Reconciliation, Secrets, Strife, Work};
        let on = |mechanism| self.rate(mechanism) > 0.0;
        match action {
            Action::ARRIVE | Action::MATURE | Action::DIE | Action::HUNGER | Action::SICKEN => true,
            Action::QUARREL
            | Action::REFUSE
            | Action::ATTACK
            | Action::WOUND
            | Action::SPARE
            | Action::VOW
            | Action::KILL => on(Strife),
            Action::STEAL => on(Heirlooms) || on(Strife),
            Action::OWN | Action::INHERIT | Action::RECOVER | Action::GIVE => on(Heirlooms),
            Action::MAKE => on(Heirlooms) && on(Work),
            Action::SHARE
            | Action::RESCUE
            | Action::BEFRIEND
            | Action::NURSE
            | Action::AID
            | Action::SHELTER
            | Action::WAIVE
            | Action::RESTORE
            | Action::NEGLECT => on(Kindness),
            Action::REPAY => on(Kindness) && on(Households),
            Action::BETRAY => on(Betrayal) && on(Kindness),
            Action::WITNESS
            | Action::CONFIDE
            | Action::REVEAL
            | Action::CONFESS
            | Action::ACCUSE
            | Action::CLEAR
            | Action::MISS
            | Action::CONFRONT
            | Action::DENY
            | Action::CONCEAL
            | Action::FORGIVE => on(Secrets),
            Action::EXILE | Action::RETURN => on(Exile),
            Action::MEDIATE
            | Action::PAY
            | Action::RECONCILE
            | Action::APOLOGISE
            | Action::RELENT
            | Action::VISIT
            | Action::SHUN
            | Action::JUDGE => on(Reconciliation),
            Action::EXTORT => on(Secrets) && on(Betrayal),
            Action::REBUFF => on(Reconciliation) || on(Work),
            Action::VOUCH => on(Kindness) && on(Secrets),
            Action::SEIZE => on(Kindness) && on(Strife),
            Action::SABOTAGE => on(Work) && on(Strife) && on(Secrets),
            Action::STRAY | Action::PART => on(Households) && on(Betrayal) && on(Secrets),
            Action::ADOPT => on(Households) && adopts,
            Action::TAKE_TRADE
            | Action::TEACH
            | Action::VENTURE
            | Action::PROSPER
            | Action::FAIL
            | Action::REWARD
            | Action::COMPETE
            | Action::OUTDO
            | Action::HIRE
            | Action::BLUNDER
            | Action::MEND
            | Action::RUIN
            | Action::REBUILD => on(Work),
            Action::BIRTH
            | Action::COURT
            | Action::SPURN
            | Action::MARRY
            | Action::MOURN
            | Action::ORPHAN
            | Action::FOSTER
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
            | Action::RENEGE => on(Households),
            _ => false,
        }
    }
}
