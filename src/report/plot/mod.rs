//! Lays plots out; the SVG templates draw them.

mod axis;
mod bands;
mod boxes;
mod intervals;
mod ranks;
mod scatter;

pub(crate) use bands::{Curves, bands};
pub(super) use boxes::{MAX_DOTS, boxes};
pub(crate) use intervals::{Bar, intervals};
pub(super) use ranks::ranks;
pub(crate) use scatter::{Cloud, Dimension, Estimated, scatter};
use serde::Serialize;
use textwrap::core::display_width;

const WIDTH: f64 = 760.0;
/// Room for a column of text at the plots' font size, with some to spare.
const LETTER_WIDTH: f64 = 7.2;
const MAX_LABEL: usize = 34;
/// Okabe and Ito's colours, which colour-blind readers can tell apart, without their yellow.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"];

/// What every plot has: a frame and a horizontal axis.
#[derive(Serialize)]
struct Frame {
    title: String,
    width: f64,
    height: f64,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
    x_title: String,
    x_ticks: Vec<axis::Tick>,
    y_title: String,
}

impl Frame {
    const TOP: f64 = 10.0;
    /// The room below the frame, for the ticks and the title.
    const FOOT: f64 = 50.0;

    fn untitled((left, right): (f64, f64), bottom: f64, x: &axis::Axis) -> Self {
        let (height, (title, x_title, y_title)) = (bottom + Self::FOOT, Default::default());
        Self { title, width: WIDTH, height, left, right, top: Self::TOP, bottom, x_title, x_ticks: x.ticks(), y_title }
    }
}

fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

/// `name`, cut short if it would crowd the plot.
fn label(name: &str) -> String {
    if display_width(name) <= MAX_LABEL {
        return name.to_owned();
    }
    let ends = name.char_indices().map(|(end, _)| end).take_while(|&end| display_width(&name[..end]) < MAX_LABEL);
    format!("{}…", &name[..ends.last().unwrap_or(0)])
}

fn room_for<'a>(names: impl IntoIterator<Item = &'a str>) -> f64 {
    (names.into_iter().map(|name| display_width(&label(name))).max().unwrap_or(0) as f64 * LETTER_WIDTH).round()
}

/// A coordinate, to a tenth of a pixel.
fn pixel(position: f64) -> f64 {
    (position * 10.0).round() / 10.0
}
