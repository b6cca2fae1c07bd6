//! A plan as people write it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::fields::Fields;
use crate::error::Faults;
use crate::input::{find_name, parse_number, same_name};
use crate::report::{Comparison, Correction};

/// An experiment: every combination of the levels in `vary`, run `repeats` times.
#[derive(Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Plan")]
pub(crate) struct PlanFile {
    /// Names the report and its folder. By default, the name of this file.
    pub(super) name: Option<String>,
    /// The question that it answers, shown at the top of the report.
    pub(super) about: String,
    /// What a cell does. By default, "tuning".
    pub(super) study: Option<String>,
    /// Every cell's seed is derived from this one.
    pub(super) seed: u64,
    /// How many times each combination is run.
    pub(super) repeats: usize,
    /// The fields that all cells share, such as `{ "setting": "revenge", "world.days": 300 }`.
    pub(super) base: Map<String, Value>,
    /// The factors. A list gives the values of the field that it names: `"profiles": [1, 2, 3]`. An object gives
    /// named levels, each with fields of its own: `"effort": { "low": { "budget": 100 }, "high": { "budget": 900 } }`.
    pub(super) vary: IndexMap<String, Value>,
    /// The factors whose levels are tested against each other. By default, the last.
    pub(super) compare: Vec<String>,
    /// The measures that get plots, tests and conclusions. By default, the study's first. All are recorded.
    pub(super) measures: Vec<String>,
    /// The significance level.
    pub(super) alpha: f64,
    /// The correction for many pairs that findings rest on.
    pub(super) adjust: Correction,
}

impl Default for PlanFile {
    fn default() -> Self {
        Self {
            name: None,
            about: String::new(),
            study: None,
            seed: 1,
            repeats: 10,
            base: Map::new(),
            vary: IndexMap::new(),
            compare: Vec::new(),
            measures: Vec::new(),
            alpha: 0.05,
            adjust: Correction::default(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Factor {
    pub name: String,
    pub levels: Vec<Level>,
}

#[derive(Debug)]
pub(super) struct Level {
    pub label: String,
    pub fields: Fields,
}

impl PlanFile {
    pub(super) fn factors(&self, faults: &mut Faults) -> Vec<Factor> {
        let mut factors: Vec<Factor> = Vec::new();
        for (name, written) in &self.vary {
            let origin = format!("vary.{name}");
            let factor = Factor { name: name.clone(), levels: levels(name, written, &origin, faults) };
            let paths = || factor.levels.iter().flat_map(|level| level.fields.paths());
            for other in &factors {
                if let Some(path) = paths().find(|path| other.levels.iter().any(|level| level.fields.has(path))) {
                    faults.add(&origin, format!("`{}` varies `{path}` too; vary it in one place", other.name));
                } else if same_name(name, &other.name) {
                    faults.add(&origin, "given twice; keep one");
                }
            }
            factors.push(factor);
        }
        factors
    }
}

fn levels(name: &str, written: &Value, origin: &str, faults: &mut Faults) -> Vec<Level> {
    let listed = |value, origin: &str| Level { label: label(value), fields: Fields::new(name, value, origin) };
    let mut levels: Vec<Level> = match written {
        Value::Array(values) => {
            values.iter().enumerate().map(|(at, value)| listed(value, &format!("{origin}[{at}]"))).collect()
        }
        Value::Object(named) => (named.iter())
            .map(|(label, fields)| {
                let origin = format!("{origin}.{label}");
                if !fields.is_object() {
                    let fix = format!("to vary a field inside `{name}`, write \"{name}.{label}\": [...]");
                    faults.add(&origin, format!("a named level holds its fields in {{ }}; {fix}"));
                }
                Level { label: label.trim().to_owned(), fields: Fields::new("", fields, &origin) }
            })
            .collect(),
        single => vec![listed(single, origin)],
    };
    if !(1..=Comparison::MAX_GROUPS).contains(&levels.len()) {
        faults.add(origin, format!("has {} levels; give from 1 to {}", levels.len(), Comparison::MAX_GROUPS));
        levels.clear();
    }
    for (at, level) in levels.iter().enumerate() {
        let identity = level.fields.identity();
        if let Some(twin) =
            levels[..at].iter().find(|twin| twin.label == level.label || twin.fields.identity() == identity)
        {
            faults.add(origin, format!("the levels `{}` and `{}` are the same; remove one", twin.label, level.label));
        }
    }
    levels
}

fn label(value: &Value) -> String {
    let number = value.as_f64().or_else(|| parse_number(value.as_str()?));
    let text = || value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    number.map_or_else(text, |number| number.to_string())
}

/// The positions of `wanted` among `known`, each once. The rest are faults.
pub(super) fn choose(field: &str, what: &str, wanted: &[String], known: &[&str], faults: &mut Faults) -> Vec<usize> {
    let mut chosen = Vec::new();
    for (at, name) in wanted.iter().enumerate() {
        match find_name(name, known) {
            Some(index) if chosen.contains(&index) => {}
            Some(index) => chosen.push(index),
            None => faults.add(&format!("{field}[{at}]"), crate::input::unknown(what, name, known)),
        }
    }
    chosen
}
