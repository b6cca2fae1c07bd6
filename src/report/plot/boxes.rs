//! Tukey's box plot, a row for each group.

use serde::Serialize;

use super::axis::{Axis, range};
use super::{Frame, WIDTH, colour, label, pixel, room_for};
use crate::english::capitalised;
use crate::error::Result;
use crate::report::{Group, Subject, template};

/// The largest group whose every value is drawn.
pub(in crate::report) const MAX_DOTS: usize = 200;
const ROW_HEIGHT: f64 = 44.0;
const DOT_SPREAD: f64 = 20.0;

#[derive(Serialize)]
struct Plot {
    frame: Frame,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    label: String,
    colour: &'static str,
    y: f64,
    low: f64,
    q1: f64,
    median: f64,
    q3: f64,
    high: f64,
    dots: Vec<(f64, f64)>,
}

pub(in crate::report) fn boxes(groups: &[Group], subject: &Subject) -> Result<String> {
    let (left, right) = (44.0 + room_for(groups.iter().map(|group| group.name.as_str())), WIDTH - 24.0);
    let axis = Axis::around(groups.iter().flat_map(|group| [group.summary.min, group.summary.max]), (left, right));
    let bottom = Frame::TOP + ROW_HEIGHT * groups.len() as f64;
    let frame = Frame {
        title: format!("Box plot of {} by {}", subject.measure, subject.factor),
        x_title: capitalised(&subject.measure),
        y_title: capitalised(&subject.factor),
        ..Frame::untitled((left, right), bottom, &axis)
    };
    let rows = groups.iter().enumerate().map(|(index, group)| row(index, group, &axis)).collect();
    template::render("boxes.svg.xml", &Plot { frame, rows })
}

fn row(index: usize, group: &Group, axis: &Axis) -> Row {
    let (summary, y) = (&group.summary, Frame::TOP + ROW_HEIGHT * (index as f64 + 0.5));
    let reach = 1.5 * (summary.q3 - summary.q1);
    let inside = |value: &f64| (summary.q1 - reach..=summary.q3 + reach).contains(value);
    let (low, high) = range(group.values.iter().copied().filter(inside).chain([summary.q1, summary.q3]));

    let crowded = summary.n > MAX_DOTS;
    let shown = group.values.iter().filter(|value| !crowded || !inside(value));
    let mut places: Vec<f64> = shown.map(|&value| axis.place(value)).collect();
    places.sort_unstable_by(f64::total_cmp);
    if crowded {
        places.dedup_by_key(|place| place.round());
    }
    // Steps of the golden ratio spread neighbours apart without any randomness.
    let lift = |at: usize| ((at as f64 * 0.618_034 + 0.5).fract() - 0.5) * DOT_SPREAD;
    Row {
        label: label(&group.name),
        colour: colour(index),
        y,
        low: axis.place(low),
        q1: axis.place(summary.q1),
        median: axis.place(summary.median),
        q3: axis.place(summary.q3),
        high: axis.place(high),
        dots: places.into_iter().enumerate().map(|(at, x)| (x, pixel(y + lift(at)))).collect(),
    }
}
