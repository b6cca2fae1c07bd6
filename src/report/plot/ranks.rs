//! The critical-difference diagram: each group at its mean rank, and a bar across those that cannot be told apart.

use serde::Serialize;

use super::axis::Axis;
use super::{Frame, WIDTH, colour, label, room_for};
use crate::english::capitalised;
use crate::error::Result;
use crate::report::ranking::Ranked;
use crate::report::template;

const ROW_HEIGHT: f64 = 26.0;
const BAR_HEIGHT: f64 = 10.0;
/// The room above the groups, for the ruler that shows the critical difference.
const HEAD: f64 = 40.0;

#[derive(Serialize)]
struct Plot {
    frame: Frame,
    ruler: (f64, f64),
    ruler_label: String,
    /// A label, a colour and a place.
    marks: Vec<(String, &'static str, f64, f64)>,
    /// Two ends and a height.
    bars: Vec<(f64, f64, f64)>,
}

/// The best of `ranked` comes first.
pub(in crate::report) fn ranks(ranked: &[Ranked<'_>], critical: f64, factor: &str) -> Result<String> {
    let (left, right) = (44.0 + room_for(ranked.iter().map(|&(_, name, _)| name)), WIDTH - 24.0);
    let axis = Axis::around([1.0, (ranked.len() as f64).max(1.0 + critical)], (left, right));
    let row = |place: usize| Frame::TOP + HEAD + ROW_HEIGHT * (place as f64 + 0.5);
    let marks = ranked
        .iter()
        .enumerate()
        .map(|(place, &(index, name, rank))| (label(name), colour(index), axis.place(rank), row(place)));
    let mean_ranks: Vec<f64> = ranked.iter().map(|&(.., rank)| rank).collect();
    let bars = cliques(&mean_ranks, critical).into_iter().enumerate().map(|(place, (from, to))| {
        (
            axis.place(mean_ranks[from]),
            axis.place(mean_ranks[to]),
            row(ranked.len()) + BAR_HEIGHT * (place as f64 - 0.5),
        )
    });
    let bars: Vec<_> = bars.collect();
    let bottom = row(ranked.len()) + BAR_HEIGHT * bars.len() as f64;
    let frame = Frame {
        title: format!("Critical-difference diagram by {factor}"),
        x_title: "Mean rank".to_owned(),
        y_title: capitalised(factor),
        ..Frame::untitled((left, right), bottom, &axis)
    };
    let (ruler, ruler_label) =
        ((axis.place(1.0), axis.place(1.0 + critical)), format!("Critical difference {critical:.2}"));
    template::render("ranks.svg.xml", &Plot { frame, ruler, ruler_label, marks: marks.collect(), bars })
}

/// The first and last place of each longest run of sorted `ranks` that spans less than `critical`.
fn cliques(ranks: &[f64], critical: f64) -> Vec<(usize, usize)> {
    let reach = |from: usize| (from, ranks.partition_point(|rank| rank - ranks[from] < critical).saturating_sub(1));
    let mut runs: Vec<_> = (0..ranks.len()).map(reach).filter(|(from, to)| from < to).collect();
    runs.dedup_by_key(|&mut (_, to)| to);
    runs
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_bar_joins_each_longest_run_of_groups_that_do_not_differ() {
        assert_eq!(super::cliques(&[1.0, 1.5, 1.9, 2.6, 5.0], 1.0), [(0, 2), (2, 3)]);
    }
}
