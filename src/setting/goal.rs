//! One thing that a writer asks of the cast, and how well a count answers it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ArchetypeLibrary;
use super::needs::check_needs;
use crate::error::Faults;
use crate::sift::{Among, Archetype};
use crate::world::Rules;

const DEFAULT_TOLERANCE: f64 = 0.1;
/// Rounding must not decide a count that lies exactly on the edge, such as 11 for 10.
const ROUNDING: f64 = 1e-12;

/// How many of an archetype are wanted. Give one of `share`, `count`, `at_least`, `at_most` and `maximize`.
#[derive(Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Goal")]
pub(super) struct WrittenGoal {
    /// The name of an archetype: from this setting's own list, your `archetypes` folder, or the built-ins.
    archetype: String,
    /// Count only those in this group, rank or state of a rulebook.
    #[serde(default, rename = "in", skip_serializing_if = "Option::is_none")]
    standing: Option<String>,
    /// About this share of the characters, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    share: Option<f64>,
    /// About this many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    /// This many or more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at_least: Option<u32>,
    /// This many or fewer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at_most: Option<u32>,
    /// As many as possible. Only one goal can have this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    maximize: bool,
    /// Whom to count: `all` who ever lived (the default), the `living`, or those `present`, who are alive and not away.
    #[serde(default)]
    among: Among,
    /// How much this goal matters beside the others. By default, 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weight: Option<f64>,
    /// How far a `share` or `count` may miss and still be met, as a part of the target. By default, 0.1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tolerance: Option<f64>,
}

/// The target that a goal sets for its count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Share(f64),
    Count(u32),
    AtLeast(u32),
    AtMost(u32),
    Maximize,
}

/// A checked `WrittenGoal`, which describes the fields.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Goal {
    pub archetype: Arc<Archetype>,
    pub aim: Aim,
    pub among: Among,
    pub weight: f64,
    pub tolerance: f64,
}

impl Goal {
    pub(super) fn check(
        written: &WrittenGoal,
        world: Option<&Rules>,
        library: &mut ArchetypeLibrary,
        faults: &mut Faults,
    ) -> Option<Self> {
        let mut archetype = library.find(&written.archetype).map_err(|message| faults.add("archetype", message)).ok();
        if let Some((whole, standing)) = archetype.as_ref().zip(written.standing.as_ref()) {
            let clauses =
                serde_json::json!({ "about": whole.about, "all": [{ "is": whole.name }, { "in": standing }] });
            archetype =
                faults.within("in", |faults| library.read(&clauses, &format!("{} in {standing}", whole.name), faults));
        }
        let (weight, tolerance) = (written.weight.unwrap_or(1.0), written.tolerance.unwrap_or(DEFAULT_TOLERANCE));
        faults.require_range("weight", weight, 0.0, 1e6);
        faults.require_range("tolerance", tolerance, 0.0, 1e6);
        if let Some(share) = written.share.filter(|share| !(0.0..=1.0).contains(share)) {
            faults.add("share", format!("{share} is out of range; use a value from 0 to 1, such as 0.25 or \"25%\""));
        }
        let aims = [
            written.share.map(Aim::Share),
            written.count.map(Aim::Count),
            written.at_least.map(Aim::AtLeast),
            written.at_most.map(Aim::AtMost),
            written.maximize.then_some(Aim::Maximize),
        ];
        let aims: Vec<_> = aims.into_iter().flatten().collect();
        let [aim] = aims[..] else {
            let fix = if aims.is_empty() { "" } else { " (for a range, write two goals)" };
            faults.add("", format!("give exactly one of `share`, `count`, `at_least`, `at_most` and `maximize`{fix}"));
            return None;
        };
        if written.tolerance.is_some() && !matches!(aim, Aim::Share(_) | Aim::Count(_)) {
            faults.add("tolerance", "goes only with `share` or `count`; remove it");
        }
        let goal = Self { archetype: archetype?, aim, among: written.among, weight, tolerance };
        check_needs(&goal.archetype, world, !goal.is_met(0, 1), faults);
        Some(goal)
    }

    /// From 0 to 1, for `count` matches among `population` characters; for `maximize`, the count itself.
    pub fn score(&self, count: usize, population: usize) -> f64 {
        let (actual, target) = self.actual_and_target(count, population);
        match self.aim {
            Aim::Maximize => actual,
            _ if actual == target => 1.0,
            Aim::Share(_) | Aim::Count(_) => actual.min(target) / actual.max(target),
            Aim::AtLeast(_) => (actual / target).min(1.0),
            Aim::AtMost(_) => ((target + 1.0) / (actual + 1.0)).min(1.0),
        }
    }

    pub fn is_met(&self, count: usize, population: usize) -> bool {
        let (least, most) = self.bounds();
        (least..=most).contains(&self.actual_and_target(count, population).0)
    }

    /// How far `count` is from meeting it. Square roots make a miss as large as it is unlikely: 0 for 1 is about as far
    /// as 9 for 12.
    pub fn gap(&self, count: f64, population: f64) -> f64 {
        let around = |target: f64| {
            ((target * (1.0 - self.tolerance) - 1e-9).ceil(), (target * (1.0 + self.tolerance) + 1e-9).floor())
        };
        let (least, most) = match self.aim {
            Aim::Share(share) => around(share * population),
            Aim::Count(target) => around(target.into()),
            Aim::AtLeast(least) => (least.into(), f64::INFINITY),
            Aim::AtMost(most) => (0.0, most.into()),
            Aim::Maximize => (1.0, f64::INFINITY),
        };
        let (count, root) = (count.max(0.0), |number: f64| (number + 0.5).sqrt());
        (root(count) - root(count.max(least).min(most))).powi(2)
    }

    /// Whether it is only ever met or missed, so that the search steers by its `gap`.
    pub fn is_a_number(&self) -> bool {
        !matches!(self.aim, Aim::Share(_) | Aim::Maximize)
    }

    /// The least and the most that meet it: shares for a `share`, and otherwise counts.
    pub fn bounds(&self) -> (f64, f64) {
        let around =
            |target: f64| (target * (1.0 - self.tolerance - ROUNDING), target * (1.0 + self.tolerance + ROUNDING));
        match self.aim {
            Aim::Share(share) => around(share),
            Aim::Count(target) => around(target.into()),
            Aim::AtLeast(least) => (least.into(), f64::INFINITY),
            Aim::AtMost(most) => (f64::NEG_INFINITY, most.into()),
            Aim::Maximize => (1.0, f64::INFINITY),
        }
    }

    pub fn actual_and_target(&self, count: usize, population: usize) -> (f64, f64) {
        match self.aim {
            Aim::Share(share) => (count as f64 / population.max(1) as f64, share),
            Aim::Count(target) | Aim::AtLeast(target) | Aim::AtMost(target) => (count as f64, target.into()),
            Aim::Maximize => (count as f64, 1.0),
        }
    }

    /// What is asked, in words: "at least 3 living".
    pub fn asked(&self) -> String {
        let whom = match self.among {
            Among::All => None,
            Among::Living => Some("living"),
            Among::Present => Some("present"),
        };
        let number = match self.aim {
            Aim::Share(share) => return format!("{} of {}", percent(share), self.among.words()),
            Aim::Count(count) if self.tolerance * f64::from(count) < 1.0 => format!("exactly {count}"),
            Aim::Count(count) => format!("about {count}"),
            Aim::AtLeast(count) => format!("at least {count}"),
            Aim::AtMost(count) => format!("at most {count}"),
            Aim::Maximize => "as many as possible".to_owned(),
        };
        whom.map_or(number.clone(), |whom| format!("{number} {whom}"))
    }
}

pub(super) fn percent(share: f64) -> String {
    let scale = if share < 0.01 { 1000.0 } else { 10.0 };
    format!("{}%", (share * 100.0 * scale).round() / scale)
}

impl Serialize for Goal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut written = WrittenGoal {
            archetype: self.archetype.name.clone(),
            among: self.among,
            weight: Some(self.weight),
            ..WrittenGoal::default()
        };
        match self.aim {
            Aim::Share(share) => (written.share, written.tolerance) = (Some(share), Some(self.tolerance)),
            Aim::Count(count) => (written.count, written.tolerance) = (Some(count), Some(self.tolerance)),
            Aim::AtLeast(count) => written.at_least = Some(count),
            Aim::AtMost(count) => written.at_most = Some(count),
            Aim::Maximize => written.maximize = true,
        }
        written.serialize(serializer)
    }
}
