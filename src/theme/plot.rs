//! A plot, as it is written and as it is checked.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::template::Template;
use super::{Choices, Compiler};
use crate::error::Faults;
use crate::sift::Archetype;

/// A pattern of events with a point, worded as a whole. Each line is a template, or a list to choose one from.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Plot")]
pub(crate) struct WrittenPlot {
    /// Patterns that happen in this order, and any other clauses of the archetype language. `self` owns the story, the
    /// event `deed` is the choice that it turns on, and `@harm` stands for a class of actions. With none, it fits everyone.
    #[serde(rename = "match")]
    pub clauses: Vec<Value>,
    /// Guards that must hold too: `{?deed.age<14}`.
    #[serde(rename = "if", skip_serializing_if = "String::is_empty")]
    pub condition: String,
    /// How much it deserves telling: about 14 for a killing, 10 for a good quiet story, 1 for a last resort.
    pub weight: f64,
    /// Plots of one group count as one when a cast has too many alike.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// First lines to choose from, which say who this is today. `""` lets the story start without.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opens: Vec<Vec<String>>,
    /// What happened, a line at a time.
    pub tells: Vec<Vec<String>>,
    /// How it stands today, for the living.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ends: Vec<Vec<String>>,
    /// The same for the dead. By default, the phrase `epitaph`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ended: Vec<Vec<String>>,
    /// The story in one short sentence.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub summary: Vec<String>,
    /// The byname that it earns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub epithet: Vec<String>,
    /// What the owner wants, in this matter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub want: Vec<String>,
    /// What the owner fears, in this matter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fear: Vec<String>,
    /// What the owner might say of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub voice: Vec<String>,
}

/// A compiled `WrittenPlot`, which describes the fields.
#[derive(Clone)]
pub(crate) struct Plot {
    pub name: String,
    /// `None` fits everyone.
    pub pattern: Option<Arc<Archetype>>,
    /// The patterns of its `not` clauses, as written.
    pub absent: Vec<String>,
    pub condition: Template,
    pub weight: f64,
    pub group: String,
    pub opens: Choices,
    pub tells: Vec<Choices>,
    pub ends: Vec<Choices>,
    pub ended: Vec<Choices>,
    pub summary: Choices,
    pub epithet: Choices,
    pub want: Choices,
    pub fear: Choices,
    pub voice: Choices,
}

impl Compiler {
    pub(super) fn plot(&mut self, name: &str, written: &WrittenPlot, faults: &mut Faults) -> Option<Plot> {
        let pattern =
            if written.clauses.is_empty() { None } else { Some(self.pattern(name, &written.clauses, faults)?) };
        let roles: Vec<&str> = pattern.as_ref().map_or(vec!["self"], |pattern| pattern.role_names().collect());
        Self::check_roles(&roles, faults);
        if written.tells.is_empty() {
            faults.add("tells", "a plot needs at least one line");
        }
        if name.contains('.') {
            faults.add("", "a plot's name goes into sentence ids, and cannot hold a dot; use `-`");
        }
        faults.require_range("weight", written.weight, 0.0, 1000.0);
        let mut lines = |field: &str, lines: &[Vec<String>]| -> Vec<Choices> {
            let numbered = lines.iter().enumerate();
            numbered.map(|(index, texts)| self.choices(&format!("{field}[{index}]"), texts, &roles, faults)).collect()
        };
        let (opens, tells) = (lines("opens", &written.opens).concat(), lines("tells", &written.tells));
        let (ends, ended) = (lines("ends", &written.ends), lines("ended", &written.ended));
        let absent = written.clauses.iter().filter_map(|clause| clause.get("not"));
        Some(Plot {
            name: name.to_owned(),
            absent: absent.map(|clause| clause.get("event").unwrap_or(clause)).map(as_written).collect(),
            condition: self.template("if", &written.condition, &roles, faults),
            weight: written.weight,
            group: written.group.clone().unwrap_or_else(|| name.to_owned()),
            opens,
            tells,
            ends,
            ended,
            summary: self.choices("summary", &written.summary, &roles, faults),
            epithet: self.choices("epithet", &written.epithet, &roles, faults),
            want: self.choices("want", &written.want, &roles, faults),
            fear: self.choices("fear", &written.fear, &roles, faults),
            voice: self.choices("voice", &written.voice, &roles, faults),
            pattern,
        })
    }
}

fn as_written(clause: &Value) -> String {
    clause.as_str().map_or_else(|| clause.to_string(), str::to_owned)
}
