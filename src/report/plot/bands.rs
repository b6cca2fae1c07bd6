//! Convergence: the median and quartiles of each group's curves.

use serde::Serialize;

use super::axis::{Axis, Tick, range};
use super::{COLOURS, Frame, WIDTH, colour, label, room_for};
use crate::english::capitalised;
use crate::error::Result;
use crate::report::template;
use crate::stats::{self, Summary};

const SAMPLES: u32 = 120;
const LEGEND_LINE: f64 = 20.0;
/// When one group runs this many times as long as another, the horizontal axis is logarithmic.
const LOGARITHMIC_FROM: f64 = 5.0;
const DASHES: [&str; 3] = ["none", "7 4", "2 3"];

/// One group's runs, each a list of (work done, value) in order of work. A value holds until the next.
pub(crate) struct Curves<'a> {
    pub name: &'a str,
    pub runs: Vec<&'a [(f64, f64)]>,
}

impl Curves<'_> {
    /// The range of work to plot: from the latest start of any run to the latest end.
    fn span(&self) -> (f64, f64) {
        let starts = self.runs.iter().filter_map(|run| Some(run.first()?.0));
        let ends = self.runs.iter().filter_map(|run| Some(run.last()?.0));
        (range(starts).1, range(ends).1)
    }

    fn summary_at(&self, x: f64) -> Option<(f64, Summary)> {
        let held = |run: &&[(f64, f64)]| Some(run[..run.partition_point(|point| point.0 <= x)].last()?.1);
        Some((x, stats::describe(&self.runs.iter().filter_map(held).collect::<Vec<_>>())?))
    }
}

#[derive(Serialize)]
struct Plot {
    frame: Frame,
    y_ticks: Vec<Tick>,
    legend_title: String,
    series: Vec<Series>,
}

#[derive(Serialize)]
struct Series {
    label: String,
    colour: &'static str,
    dashes: &'static str,
    legend_y: f64,
    band: Vec<(f64, f64)>,
    median: Vec<(f64, f64)>,
}

/// The plot, or `None` if no curve has two points.
pub(crate) fn bands(groups: &[Curves<'_>], factor: &str, (x_title, y_title): (&str, &str)) -> Result<Option<String>> {
    let spans: Vec<_> = groups.iter().map(Curves::span).collect();
    if spans.iter().all(|(start, end)| start >= end) {
        return Ok(None);
    }
    let (first, _) = range(spans.iter().map(|span| span.0));
    let (shortest, last) = range(spans.iter().map(|span| span.1));
    let logarithmic = first > 0.0 && last >= LOGARITHMIC_FROM * shortest;
    let (left, right) =
        (76.0, WIDTH - 56.0 - room_for(groups.iter().map(|group| group.name)).max(room_for([factor]) - 24.0));
    let bottom = Frame::TOP + (LEGEND_LINE * (groups.len() + 1) as f64).max(280.0);
    let x = Axis::between(if logarithmic { first } else { first.min(0.0) }, last, (left, right), logarithmic);

    let sample = |(group, &(start, end)): (&Curves<'_>, &(f64, f64))| -> Vec<(f64, Summary)> {
        let grid = (0..SAMPLES).map(|step| x.value_at(f64::from(step) / f64::from(SAMPLES)));
        let places = [start].into_iter().chain(grid.filter(|&at| start < at && at < end)).chain([end]);
        places.filter_map(|at| group.summary_at(at)).collect()
    };
    let samples: Vec<_> = groups.iter().zip(&spans).map(sample).collect();
    let y =
        Axis::around(samples.iter().flatten().flat_map(|(_, summary)| [summary.q1, summary.q3]), (bottom, Frame::TOP));

    let series = groups.iter().zip(&samples).enumerate().map(|(index, (group, samples))| {
        let trace = |pick: fn(&Summary) -> f64| -> Vec<_> {
            samples.iter().map(|(at, summary)| (x.place(*at), y.place(pick(summary)))).collect()
        };
        Series {
            label: label(group.name),
            colour: colour(index),
            dashes: DASHES[index / COLOURS.len() % DASHES.len()],
            legend_y: Frame::TOP + LEGEND_LINE * (index as f64 + 1.5),
            band: trace(|at| at.q3).into_iter().chain(trace(|at| at.q1).into_iter().rev()).collect(),
            median: trace(|at| at.median),
        }
    });
    let frame = Frame {
        title: format!("The {y_title} against {x_title}"),
        x_title: capitalised(x_title) + if logarithmic { " (logarithmic)" } else { "" },
        y_title: capitalised(y_title),
        ..Frame::untitled((left, right), bottom, &x)
    };
    let plot = Plot { frame, y_ticks: y.ticks(), legend_title: capitalised(&label(factor)), series: series.collect() };
    template::render("bands.svg.xml", &plot).map(Some)
}
