//! A finished plan's results, compared and written up.

mod files;
mod panel;
mod sections;
mod winners;

use panel::Panel;
use serde_json::{Value, json};

use super::store::Saved;
use super::{Cell, Plan, Store};
use crate::error::{Error, Result};
use crate::output::FORMAT_VERSION;
use crate::report::tidy::Row;
use crate::report::{Finding, Grid};

pub(crate) struct Summary<'a> {
    plan: &'a Plan,
    /// Every cell, in the plan's order.
    runs: Vec<(Cell, Saved)>,
    panels: Vec<Panel>,
}

impl<'a> Summary<'a> {
    /// Reads every cell back from the store, so that how the cells were run cannot show in the results.
    pub fn new(plan: &'a Plan, store: &Store) -> Result<Self> {
        let lost =
            |cell: &Cell| Error::failed(format!("the saved cell for {} is gone; run again", plan.describe(cell)));
        let load = |cell: Cell| Ok((cell, store.load(&cell)?.ok_or_else(|| lost(&cell))?));
        let mut summary =
            Self { plan, runs: plan.cells().into_iter().map(load).collect::<Result<_>>()?, panels: Vec::new() };
        summary.panels = Panel::all(&summary);
        Ok(summary)
    }

    /// The repeats of one condition.
    fn runs_of(&self, condition: usize) -> &[(Cell, Saved)] {
        &self.runs[condition * self.plan.repeats..][..self.plan.repeats]
    }

    /// For each reported measure in each panel, the conclusion and the table of groups.
    pub fn findings(&self) -> impl Iterator<Item = (Finding, Grid)> {
        self.panels.iter().flat_map(|panel| {
            panel.reported().map(|tested| {
                let finding = Finding { scope: panel.title.clone(), text: tested.conclusion() };
                (finding, tested.comparison.group_grid(&tested.subject))
            })
        })
    }

    /// The leading columns of a CSV row, which identify a run: each factor's level, and the repeat.
    fn name_run(&self, cell: &Cell) -> Row {
        let labels = self.plan.labels(&self.plan.conditions[cell.condition]);
        let labels = labels.map(|(factor, level)| (factor.to_owned(), level.into()));
        labels.chain([("repeat".to_owned(), cell.repeat.into())]).collect()
    }

    /// A row for each cell. It holds no times, so it depends on the plan alone.
    fn results(&self) -> impl Iterator<Item = Row> {
        self.runs.iter().map(|(cell, saved)| {
            let mut record = self.name_run(cell);
            record.insert("seed".to_owned(), cell.seed.into());
            let keys = self.plan.measures.iter().map(|measure| &measure.key);
            record.extend(keys.map(|key| (key.clone(), json!(saved.outcome.measures.get(key)))));
            record
        })
    }

    /// What `--json` prints and `report.json` holds.
    pub fn to_json(&self) -> Value {
        let comparisons = self.panels.iter().flat_map(|panel| {
            panel.tested.iter().map(|tested| {
                let mut record = panel.name(tested);
                record.extend(json!(tested.comparison).as_object().cloned().unwrap_or_default());
                record.insert("conclusion".to_owned(), tested.conclusion().into());
                record
            })
        });
        json!({
            "version": FORMAT_VERSION,
            "name": self.plan.name,
            "seed": self.plan.seed,
            "results": self.results().collect::<Vec<_>>(),
            "comparisons": comparisons.collect::<Vec<_>>(),
        })
    }
}
