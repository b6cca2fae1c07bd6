//! What is measured in each world.

use serde_json::json;

use crate::error::Result;
use crate::report::tidy::Row;
use crate::setting::{Aim, Goal, Outcome, Setting};
use crate::sift::Among;
use crate::tuning::find_counted;

/// `setting` with a goal that is always met, and weighs nothing, for each archetype of these `names`.
pub(crate) fn counting_too(setting: &Setting, names: &[String]) -> Result<Setting> {
    let goal = |archetype| Goal { archetype, aim: Aim::AtLeast(0), among: Among::All, weight: 0.0, tolerance: 0.0 };
    let mut setting = setting.clone();
    let counted = find_counted(&setting, names)?;
    setting.goals.extend(counted.into_iter().map(goal));
    Ok(setting)
}

/// One goal's count, or its share if it asks for one; or else the number of characters.
pub(super) struct Quantity {
    pub name: String,
    goal: Option<(usize, Goal)>,
    /// The least and the most that would meet its goals. `None` if they set no bounds.
    pub wanted: Option<(f64, f64)>,
    /// What its goals ask, in words.
    pub asked: String,
}

impl Quantity {
    /// Those of the goals, and then the characters. Goals that count the same thing share one.
    pub fn all(setting: &Setting) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for next in (0..setting.goals.len()).map(|index| Self::of_goal(setting, index)) {
            match all.iter_mut().find(|known| known.name == next.name) {
                Some(known) => known.narrow(next),
                None => all.push(next),
            }
        }
        all.push(Self { name: "characters".to_owned(), goal: None, wanted: None, asked: String::new() });
        all
    }

    pub fn of_goal(setting: &Setting, index: usize) -> Self {
        let goal = &setting.goals[index];
        let among = match goal.among {
            Among::All => "",
            Among::Living => "living ",
            Among::Present => "present ",
        };
        let unit = if matches!(goal.aim, Aim::Share(_)) { " share" } else { "" };
        let is_asked = goal.aim != Aim::AtLeast(0);
        // Its name says among whom it is counted.
        let asked = if unit.is_empty() { Goal { among: Among::All, ..goal.clone() }.asked() } else { goal.asked() };
        Self {
            name: format!("{among}{}{unit}", goal.archetype.name),
            goal: Some((index, goal.clone())),
            wanted: Some(goal.bounds()).filter(|_| is_asked && goal.aim != Aim::Maximize),
            asked: if is_asked { asked } else { String::new() },
        }
    }

    fn narrow(&mut self, other: Self) {
        let both = |(low, high): (f64, f64), (least, most): (f64, f64)| (low.max(least), high.min(most));
        self.wanted = self.wanted.into_iter().chain(other.wanted).reduce(both);
        self.asked = format!("{}, {}", self.asked, other.asked).trim_matches([',', ' ']).to_owned();
    }

    pub fn is_of_a_goal(&self) -> bool {
        self.goal.is_some()
    }

    pub fn of(&self, world: &Outcome) -> f64 {
        let Some((index, goal)) = &self.goal else { return world.census.characters as f64 };
        goal.actual_and_target(world.goals[*index].count, world.goals[*index].population).0
    }

    pub fn in_each(&self, worlds: &[Outcome]) -> Vec<f64> {
        worlds.iter().map(|world| self.of(world)).collect()
    }

    /// Whether a world's `value` is within its bounds.
    pub fn allows(&self, value: f64) -> bool {
        self.wanted.is_none_or(|(low, high)| (low..=high).contains(&value))
    }
}

/// `row`, followed by each quantity of a `world`, and whether it meets every goal.
pub(super) fn with_world(mut row: Row, quantities: &[Quantity], world: &Outcome) -> Row {
    row.extend(quantities.iter().map(|quantity| (quantity.name.clone(), json!(quantity.of(world)))));
    row.insert("met".to_owned(), world.all_met().into());
    row
}

/// A value to about three figures.
pub(super) fn figure(value: f64) -> String {
    let decimals = match value.abs() {
        _ if value.fract() == 0.0 => 0,
        100.0.. => 0,
        10.0.. => 1,
        0.1.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}

pub(super) fn percent(part: usize, whole: usize) -> String {
    format!("{}%", (1000.0 * part as f64 / whole.max(1) as f64).round() / 10.0)
}
