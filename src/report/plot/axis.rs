//! Maps values to pixels, and picks round values to label.

use serde::Serialize;

use super::pixel;
use crate::report::numbers::exponent;

const TICKS_WANTED: f64 = 7.0;

#[derive(Serialize)]
pub(super) struct Tick {
    pub at: f64,
    pub label: String,
}

pub(super) struct Axis {
    low: f64,
    high: f64,
    pixels: (f64, f64),
    logarithmic: bool,
}

impl Axis {
    /// An axis that holds `values` with a little room at each end.
    pub fn around(values: impl IntoIterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let (low, high) = range(values);
        let size = low.abs().max(high.abs());
        let room = match high / 25.0 - low / 25.0 {
            room if room > size * 1e-14 && room > 1e-300 => room,
            _ if size > 1e-290 => size / 10.0,
            _ => 1.0,
        };
        Self { low: (low - room).max(f64::MIN), high: (high + room).min(f64::MAX), pixels, logarithmic: false }
    }

    /// An axis from `low` to `high`, which must be the larger, and both above 0 if `logarithmic`.
    pub fn between(low: f64, high: f64, pixels: (f64, f64), logarithmic: bool) -> Self {
        Self { low, high, pixels, logarithmic }
    }

    pub fn place(&self, value: f64) -> f64 {
        // Halving keeps the widest range from overflowing.
        let scaled = |value: f64| if self.logarithmic { value.log10() } else { value / 2.0 };
        let share = (scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low));
        pixel(self.pixels.0 + share * (self.pixels.1 - self.pixels.0))
    }

    /// The value that lies `share` of the way along.
    pub fn value_at(&self, share: f64) -> f64 {
        if self.logarithmic {
            self.low * (self.high / self.low).powf(share)
        } else {
            self.low + (self.high - self.low) * share
        }
    }

    pub fn ticks(&self) -> Vec<Tick> {
        let marks: Vec<(f64, i32)> = if self.logarithmic {
            let powers = exponent(self.low)..=exponent(self.high);
            powers.flat_map(|power| [1.0, 3.0].map(|digit| (digit * ten_to(power), power))).collect()
        } else {
            let rough = self.high / TICKS_WANTED - self.low / TICKS_WANTED;
            let (digit, power) = match (rough / ten_to(exponent(rough)), exponent(rough)) {
                (..1.2, power) => (1.0, power),
                (..2.5, power) => (2.0, power),
                (..6.0, power) => (5.0, power),
                (_, power) => (1.0, power + 1),
            };
            let step = digit * ten_to(power);
            (0..12).map(|index| (((self.low / step).ceil() + f64::from(index)) * step, power)).collect()
        };
        let within = marks.into_iter().filter(|(value, _)| (self.low..=self.high).contains(value));
        within.map(|(value, power)| Tick { at: self.place(value), label: tick_label(value, power) }).collect()
    }
}

pub(super) fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let ends = values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    ends.unwrap_or_default()
}

fn ten_to(power: i32) -> f64 {
    format!("1e{power}").parse().unwrap_or(1.0)
}

/// `value` down to the digit that is worth ten to the `power`.
fn tick_label(value: f64, power: i32) -> String {
    let label = match power {
        _ if value == 0.0 => "0".to_owned(),
        -6..=5 => format!("{value:.*}", (-power).max(0) as usize),
        _ => format!("{value:.*e}", (exponent(value) - power).max(0) as usize),
    };
    label.replace('-', "\u{2212}")
}
