//! The best run of each condition.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::Summary;
use super::panel::Panel;
use crate::experiment::store::Saved;
use crate::report::{Better, Entry, Grid};

impl Summary<'_> {
    /// The run that did best on the study's first measure, with that value, if it found anything.
    pub(super) fn winner(&self, condition: usize) -> Option<(f64, &Saved)> {
        let measure = self.plan.measures.first()?;
        let sign = if measure.better == Better::Lower { -1.0 } else { 1.0 };
        let runs =
            self.runs_of(condition).iter().map(|(_, saved)| saved).filter(|saved| !saved.outcome.winner.is_null());
        let valued = runs.filter_map(|saved| Some((*saved.outcome.measures.get(&measure.key)?, saved)));
        valued.min_by(|a, b| (sign * b.0).total_cmp(&(sign * a.0)))
    }

    /// The panel's winners, with a row for each item that they list. Winners with other fields get another table.
    pub(super) fn winner_grids(&self, panel: &Panel) -> Vec<Grid> {
        let Some(measure) = self.plan.measures.first() else { return Vec::new() };
        let precision =
            panel.tested.iter().find(|tested| tested.key == measure.key).map(|tested| tested.comparison.precision());
        let mut grids: Vec<Grid> = Vec::new();
        for (label, condition) in &panel.members {
            let Some(((value, saved), precision)) = self.winner(*condition).zip(precision) else { continue };
            let Some((list, items)) = first_list(&saved.outcome.winner) else { continue };
            let fields: IndexSet<&str> = items.iter().flat_map(|item| item.keys()).map(String::as_str).collect();
            let caption =
                format!("The {list} of the run with the best {} at each level, as saved in winners/.", measure.name);
            let empty = Grid::new(caption, &["#"], &fields.iter().copied().collect::<Vec<_>>());
            let position = grids.iter().position(|grid| grid.header == empty.header).unwrap_or_else(|| {
                grids.push(empty);
                grids.len() - 1
            });
            let title = format!("{} = {label} ({} {})", panel.factor, measure.key, precision.show(value));
            grids[position].push([Entry { strong: true, ..title.into() }]);
            for (number, item) in (1..).zip(items) {
                let values = fields.iter().map(|&field| entry(item.get(field)));
                grids[position].push([Entry::from(format!("{number}"))].into_iter().chain(values));
            }
        }
        grids
    }
}

fn first_list(winner: &Value) -> Option<(&str, Vec<&Map<String, Value>>)> {
    winner.as_object()?.iter().find_map(|(key, value)| {
        let items: Vec<_> = value.as_array()?.iter().filter_map(Value::as_object).collect();
        (!items.is_empty()).then_some((key.as_str(), items))
    })
}

fn entry(value: Option<&Value>) -> Entry {
    match value {
        Some(Value::Number(number)) if number.is_f64() => {
            let number = number.as_f64().unwrap_or_default();
            Entry { shade: Some(number).filter(|share| (0.0..=1.0).contains(share)), ..format!("{number:.2}").into() }
        }
        Some(Value::String(text)) => text.clone().into(),
        Some(other) => other.to_string().into(),
        None => Entry::default(),
    }
}
