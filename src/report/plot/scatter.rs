//! Points in two dimensions, with the region that is wanted. Those that fall together are drawn as one larger circle.

use std::collections::BTreeMap;

use serde::Serialize;

use super::axis::{Axis, Tick};
use super::{Frame, WIDTH, colour, label, pixel};
use crate::english::capitalised;
use crate::error::Result;
use crate::report::template;

const HEIGHT: f64 = 380.0;
const LEGEND_LINE: f64 = 22.0;
/// Points within a square of this many pixels fall together.
const CELL: f64 = 12.0;
/// The radius of a circle that holds a whole cloud, and of the smallest.
const RADII: (f64, f64) = (44.0, 1.6);

pub(crate) struct Dimension<'a> {
    pub name: &'a str,
    /// The least and the most, either of which may be infinite.
    pub wanted: Option<(f64, f64)>,
}

pub(crate) struct Cloud<'a> {
    pub name: &'a str,
    pub points: Vec<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Estimated {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Serialize)]
struct Plot {
    frame: Frame,
    y_ticks: Vec<Tick>,
    /// Left, right, bottom and top.
    goal: Option<[f64; 4]>,
    /// Each one's label and colour, and its circles' centres and radii.
    clouds: Vec<(String, &'static str, Vec<[f64; 3]>)>,
    /// For each dimension, the low end, the value and the high end.
    front: Vec<[[f64; 3]; 2]>,
    legend_line: f64,
}

/// The points of a `front` are numbered, and joined in order.
pub(crate) fn scatter(
    dimensions: [Dimension<'_>; 2],
    clouds: &[Cloud<'_>],
    front: &[[Estimated; 2]],
) -> Result<String> {
    let (left, right, bottom) = (76.0, WIDTH - 120.0, Frame::TOP + HEIGHT);
    let axes = [(0, (left, right)), (1, (bottom, Frame::TOP))].map(|(side, pixels)| {
        let points = clouds.iter().flat_map(|cloud| &cloud.points).map(|point| point[side]);
        let ends = front.iter().flat_map(|point| [point[side].low, point[side].high]);
        let bounds = dimensions[side].wanted.iter().flat_map(|&(low, high)| [low, high]);
        Axis::around(points.chain(ends).chain(bounds.filter(|bound| bound.is_finite())), pixels)
    });
    let [across, up] = [0, 1].map(|side| {
        let (low, high) = dimensions[side].wanted.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        [low, high].map(|bound| axes[side].place(bound.clamp(axes[side].value_at(0.0), axes[side].value_at(1.0))))
    });
    // A little room, so that one exact count is a band and not a line.
    let goal = [
        (across[0] - 4.0).max(left),
        (across[1] + 4.0).min(right),
        (up[0] + 4.0).min(bottom),
        (up[1] - 4.0).max(Frame::TOP),
    ];
    let has_goal = dimensions.iter().any(|one| one.wanted.is_some()) && goal[0] < goal[1] && goal[3] < goal[2];
    let cloud = |(index, cloud): (usize, &Cloud<'_>)| (label(cloud.name), colour(index), circles(cloud, &axes));
    let mark = |point: &[Estimated; 2]| {
        [0, 1].map(|side| [point[side].low, point[side].value, point[side].high].map(|at| axes[side].place(at)))
    };
    let [x_title, y_title] = dimensions.each_ref().map(|dimension| capitalised(&label(dimension.name)));
    let frame = Frame {
        title: format!("{y_title} against {}", dimensions[0].name),
        x_title,
        y_title,
        ..Frame::untitled((left, right), bottom, &axes[0])
    };
    let plot = Plot {
        frame,
        y_ticks: axes[1].ticks(),
        goal: has_goal.then_some(goal),
        clouds: clouds.iter().enumerate().map(cloud).collect(),
        front: front.iter().map(mark).collect(),
        legend_line: LEGEND_LINE,
    };
    template::render("scatter.svg.xml", &plot)
}

/// A circle at the mean of each cell's points, whose area is their share of the cloud.
fn circles(cloud: &Cloud<'_>, axes: &[Axis; 2]) -> Vec<[f64; 3]> {
    let mut cells: BTreeMap<[i64; 2], [f64; 3]> = BTreeMap::new();
    for point in &cloud.points {
        let [x, y] = [0, 1].map(|side| axes[side].place(point[side]));
        let sums = cells.entry([x, y].map(|at| (at / CELL) as i64)).or_default();
        *sums = [sums[0] + x, sums[1] + y, sums[2] + 1.0];
    }
    let radius = |count: f64| (RADII.0 * (count / cloud.points.len() as f64).sqrt()).max(RADII.1);
    cells.into_values().map(|[x, y, count]| [x / count, y / count, radius(count)].map(pixel)).collect()
}
