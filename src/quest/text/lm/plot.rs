//! The loss plot.

use super::{History, mean};
use crate::error::Result;
use crate::report::plot::{Curves, bands};

/// One quest's loss is too noisy to read, so each point averages this many steps.
const WINDOW: usize = 20;

/// `None` until there is a line to draw.
pub(super) fn losses(history: &History) -> Result<Option<String>> {
    let smooth = |step: usize| (step as f64, mean(&history.losses[step.saturating_sub(WINDOW)..step]));
    let training: Vec<_> = (1..=history.losses.len()).map(smooth).collect();
    // A curve holds its value between points, so the line from one validation to the next is given step by step.
    let between = history.validations.windows(2).flat_map(|pair| {
        let slope = (pair[1].loss - pair[0].loss) / f64::from(pair[1].step - pair[0].step);
        (pair[0].step..=pair[1].step)
            .map(move |step| (step.into(), pair[0].loss + slope * f64::from(step - pair[0].step)))
    });
    let validation: Vec<_> = between.collect();
    if validation.is_empty() {
        return Ok(None);
    }
    let name = format!("training, last {WINDOW} steps");
    let curves =
        [Curves { name: &name, runs: vec![&training] }, Curves { name: "validation", runs: vec![&validation] }];
    bands(&curves, "quests", ("step", "cross-entropy loss"))
}
