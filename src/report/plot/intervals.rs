//! Estimates with their intervals, one under another, beside a line at 0.

use serde::Serialize;

use super::axis::Axis;
use super::{Frame, WIDTH, colour, label, room_for};
use crate::english::capitalised;
use crate::error::Result;
use crate::report::template;

const ROW: f64 = 19.0;
const GREY: &str = "#8a8a8a";

pub(crate) struct Bar<'a> {
    pub name: &'a str,
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// It is drawn in colour.
    pub is_strong: bool,
}

#[derive(Serialize)]
struct Plot {
    frame: Frame,
    zero: f64,
    /// Each one's label, colour and height, and its low end, value and high end.
    marks: Vec<(String, &'static str, f64, [f64; 3])>,
}

pub(crate) fn intervals(bars: &[Bar<'_>], x_title: &str) -> Result<String> {
    let (left, right) = (24.0 + room_for(bars.iter().map(|bar| bar.name)), WIDTH - 30.0);
    let bottom = Frame::TOP + ROW * (bars.len() + 1) as f64;
    let x = Axis::around(bars.iter().flat_map(|bar| [bar.low, bar.high]).chain([0.0]), (left, right));
    let mark = |(row, bar): (u32, &Bar<'_>)| {
        let colour = if bar.is_strong { colour(usize::from(bar.value < 0.0)) } else { GREY };
        (
            label(bar.name),
            colour,
            Frame::TOP + ROW * f64::from(row),
            [bar.low, bar.value, bar.high].map(|at| x.place(at)),
        )
    };
    let frame = Frame {
        title: format!("The {x_title}"),
        x_title: capitalised(x_title),
        ..Frame::untitled((left, right), bottom, &x)
    };
    template::render(
        "intervals.svg.xml",
        &Plot { frame, zero: x.place(0.0), marks: (1..).zip(bars).map(mark).collect() },
    )
}
