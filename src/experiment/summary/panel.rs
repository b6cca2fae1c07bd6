//! The levels of one factor, compared while the other factors are held still.

use indexmap::IndexMap;

use super::Summary;
use crate::report::tidy::Row;
use crate::report::{Comparison, Group, Subject};

/// One section of the report: a factor's levels compared at one combination of the other factors.
pub(super) struct Panel {
    pub title: String,
    /// The factor that is compared.
    pub factor: String,
    /// The other factors' levels, such as `setting = revenge`.
    within: String,
    /// Each level's label and condition.
    pub members: Vec<(String, usize)>,
    /// One for each measure that any member has, the reported ones first.
    pub tested: Vec<Tested>,
}

/// One measure, compared across a panel's levels.
pub(super) struct Tested {
    pub key: String,
    pub is_reported: bool,
    pub subject: Subject,
    pub comparison: Comparison,
}

impl Tested {
    pub fn conclusion(&self) -> String {
        self.comparison.conclusion(&self.subject)
    }
}

impl Panel {
    pub fn all(summary: &Summary<'_>) -> Vec<Self> {
        let plan = summary.plan;
        if plan.compared.is_empty() {
            return vec![Self::new(summary, "plan", String::new(), vec![(plan.name.clone(), 0)])];
        }
        let mut panels = Vec::new();
        for &compared in &plan.compared {
            let mut by_scope: IndexMap<String, Vec<(String, usize)>> = IndexMap::new();
            for (index, condition) in plan.conditions.iter().enumerate() {
                let mut labels: Vec<_> = plan.labels(condition).collect();
                let (_, label) = labels.remove(compared);
                let within: Vec<_> = labels.iter().map(|(factor, level)| format!("{factor} = {level}")).collect();
                by_scope.entry(within.join(", ")).or_default().push((label.to_owned(), index));
            }
            let factor = &plan.factors[compared].name;
            panels.extend(by_scope.into_iter().map(|(within, members)| Self::new(summary, factor, within, members)));
        }
        panels
    }

    fn new(summary: &Summary<'_>, factor: &str, within: String, members: Vec<(String, usize)>) -> Self {
        let plan = summary.plan;
        let others = (0..plan.measures.len()).filter(|index| !plan.reported.contains(index));
        let tested = plan.reported.iter().copied().chain(others).filter_map(|index| {
            let measure = &plan.measures[index];
            let group = |(label, condition): &(String, usize)| {
                let runs = summary.runs_of(*condition).iter();
                Group::new(
                    label.clone(),
                    runs.filter_map(|(_, saved)| saved.outcome.measures.get(&measure.key)).copied().collect(),
                )
            };
            let groups: Vec<Group> = members.iter().filter_map(group).collect();
            (!groups.is_empty()).then(|| Tested {
                key: measure.key.clone(),
                is_reported: plan.reported.contains(&index),
                subject: Subject { measure: measure.name.clone(), factor: factor.to_owned(), better: measure.better },
                comparison: Comparison::new(groups, false, plan.criteria),
            })
        });
        let title = match within.as_str() {
            _ if plan.compared.is_empty() => "Results".to_owned(),
            "" => format!("By {factor}"),
            within => format!("By {factor}, with {within}"),
        };
        let tested = tested.collect();
        Self { title, factor: factor.to_owned(), within, members, tested }
    }

    pub fn reported(&self) -> impl Iterator<Item = &Tested> {
        self.tested.iter().filter(|tested| tested.is_reported)
    }

    /// The leading columns of a CSV row, which identify a comparison.
    pub fn name(&self, tested: &Tested) -> Row {
        let cells = [("within", &self.within), ("by", &self.factor), ("measure", &tested.key)];
        cells.into_iter().map(|(column, text)| (column.to_owned(), text.as_str().into())).collect()
    }

    /// What a plot of `what` is saved as.
    pub fn plot_name(&self, what: &str) -> String {
        let levels = self.within.split(", ").filter_map(|held| Some(held.split_once(" = ")?.1));
        levels.chain([what, "by", &self.factor]).collect::<Vec<_>>().join(" ")
    }
}
