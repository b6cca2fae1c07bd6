//! What a setting can say about a society.

use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::chronicle::Action;
use crate::customs::Customs;
use crate::error::{Error, Faults};
use crate::input::Project;
use crate::rulebook::{self, Layers, Limit, Mechanisms, Rulebook, RulebookFile, YEAR};
use crate::script::{Script, Theatre};

/// How long a place that is already old is lived in before its history begins, so that its people have parents.
const PREHISTORY: i32 = 45 * YEAR;
const MAX_SIDE: u32 = 4096;
const MAX_YEARS: u32 = 5000;
const MAX_LIVES: u64 = 5_000_000;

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
    /// How often each kind of thing happens: 1 is usual, 0 or false is never, 5 is the most. With
    /// `[lowest, highest]`, the search tunes it.
    pub mechanisms: Mechanisms,
    /// What must never happen, whatever the goals ask.
    pub rule_out: Vec<Limit>,
    /// Rulebooks to lay over the built-in one, in order: each a name, a path, or written out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<NamedOrWritten>")]
    pub rulebooks: Vec<Value>,
    /// Its calendar, families, names and pronouns.
    #[serde(skip_serializing_if = "Customs::are_usual")]
    pub customs: Customs,
    #[serde(skip)]
    compiled: Compiled,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only describes what `rulebooks` accepts")]
enum NamedOrWritten {
    Named(String),
    Written(Box<RulebookFile>),
}

/// What follows from the rest of the setting, and so has no part in whether two configs are equal.
#[derive(Clone, Debug, Default)]
struct Compiled {
    rulebook: Option<Arc<Rulebook>>,
    script: Option<Arc<Script>>,
}

impl PartialEq for Compiled {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Default for Config {
    fn default() -> Self {
        let (mechanisms, rule_out, rulebooks, customs, compiled) = Default::default();
        Self {
            width: 20,
            height: 20,
            founders: 52,
            food_per_day: None,
            years: 75,
            days: None,
            mechanisms,
            rule_out,
            rulebooks,
            customs,
            compiled,
        }
    }
}

impl Config {
    pub fn days(&self) -> u32 {
        self.days.unwrap_or(self.years.saturating_mul(YEAR as u32))
    }

    pub(super) fn capacity(&self) -> u32 {
        self.food_per_day.unwrap_or(self.width.saturating_mul(self.height) / 4)
    }

    /// Estimates a history's lives: a place in the settlement is filled anew about every thirty years.
    pub(super) fn lives_when_full(&self) -> u64 {
        u64::from(self.capacity()) * u64::from(self.days()) / (30 * YEAR as u64) + u64::from(self.founders)
    }

    /// Estimates a history's events at full population: about one for every eight turns.
    pub fn events_when_full(&self) -> u64 {
        u64::from(self.capacity()) * u64::from(self.days()) / 8
    }

    /// The day on which the first people come. It is below 0 in a place that is already old.
    pub(super) fn first_day(&self) -> i32 {
        if self.customs.founded { 0 } else { -PREHISTORY }
    }

    /// Its rulebooks as one. A config that has not been checked has those of the default one.
    pub fn rulebook(&self) -> &Arc<Rulebook> {
        static USUAL: LazyLock<Arc<Rulebook>> = LazyLock::new(|| {
            let mut config = Config::default();
            config.check(&Project::default(), &mut Faults::default(), &mut Vec::new());
            config.compiled.rulebook.expect("the built-in rulebook is sound")
        });
        self.compiled.rulebook.as_ref().unwrap_or_else(|| &USUAL)
    }

    /// The writer's facts, if there are any to stage.
    pub fn script(&self) -> Option<&Script> {
        self.compiled.script.as_deref()
    }

    pub fn set_script(&mut self, script: Script) {
        self.compiled.script = Some(script.into());
    }

    pub fn theatre(&self) -> Theatre<'_> {
        Theatre { book: self.rulebook(), first_day: self.first_day(), last_day: self.days() as i32 }
    }

    pub fn emits(&self, action: Action) -> bool {
        self.rulebook().emits(action) || self.script().is_some_and(|script| script.records(action))
    }

    /// A world with these rulebooks, and room for groups of any size, for judging them apart from any setting.
    pub fn around(
        rulebooks: &[String],
        project: &Project,
        faults: &mut Faults,
        elsewhere: &mut Vec<Error>,
    ) -> Option<Self> {
        let rulebooks = rulebooks.iter().map(|name| name.as_str().into()).collect();
        let mut config = Self { width: 1000, height: 1000, rulebooks, ..Self::default() };
        config.check(project, faults, elsewhere).then_some(config)
    }

    /// Checks it, and reads its rulebooks. Faults in their own files go to `elsewhere`. False if they cannot be used.
    pub fn check(&mut self, project: &Project, faults: &mut Faults, elsewhere: &mut Vec<Error>) -> bool {
        self.check_numbers(faults);
        faults.within("customs", |faults| self.customs.check(faults));
        faults.within("rulebooks", |faults| {
            let before = faults.found.len();
            let mut layers = Layers::open(&self.rulebooks, project, faults);
            let world = rulebook::World {
                mechanisms: self.mechanisms,
                rule_out: &self.rule_out,
                population: self.capacity(),
                start_year: self.customs.first_year(),
                adopts: self.customs.adoption > 0.0,
            };
            if layers.errors.is_empty() && faults.found.len() == before {
                self.compiled.rulebook = Rulebook::compile(&mut layers, &world, faults).map(Arc::new);
            }
            self.rulebooks = layers.written_out();
            elsewhere.append(&mut layers.errors);
        });
        self.compiled.rulebook.is_some()
    }

    fn check_numbers(&self, faults: &mut Faults) {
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
        let lives = self.lives_when_full();
        if lives > MAX_LIVES {
            faults.add("", format!("this world would hold about {lives} lives, over the limit of {MAX_LIVES}; shrink the map or the years"));
        }
    }
}
