//! What one group of values looks like.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::random;

const RESAMPLES: usize = 2000;

/// The result of [`describe`]. Quartiles interpolate between values, as R's type 7 does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many values there are.
    pub n: usize,
    /// Their mean.
    pub mean: f64,
    /// Their standard deviation, dividing by n - 1.
    pub sd: Option<f64>,
    /// Their median.
    pub median: f64,
    /// The lower quartile.
    pub q1: f64,
    /// The upper quartile.
    pub q3: f64,
    /// The smallest.
    pub min: f64,
    /// The largest.
    pub max: f64,
}

/// A confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// The centre and spread of `values`, if there are any.
pub fn describe(values: &[f64]) -> Option<Summary> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let (min, max, mean) = (*sorted.first()?, *sorted.last()?, mean(values)?);
    // Squares are taken of deviations scaled to 1 at most, so that they neither overflow nor vanish.
    let scale = (max - mean).max(mean - min).max(f64::MIN_POSITIVE);
    let squares: f64 = values.iter().map(|value| (value - mean) / scale).map(|scaled| scaled * scaled).sum();
    let sd = (values.len() > 1).then(|| scale * (squares / (values.len() - 1) as f64).sqrt());
    let [q1, median, q3] = [quantile(&mut sorted, 0.25)?, quantile(&mut sorted, 0.5)?, quantile(&mut sorted, 0.75)?];
    Some(Summary { n: values.len(), mean, sd: sd.filter(|sd| sd.is_finite()), median, q1, q3, min, max })
}

/// The mean of `values`, if there are any.
pub fn mean(values: &[f64]) -> Option<f64> {
    let n = values.len() as f64;
    let rough: f64 = values.iter().map(|value| value / n).sum();
    // A second pass wins back what rounding lost, unless it overflows.
    let refined = rough + values.iter().map(|value| value - rough).sum::<f64>() / n;
    (n > 0.0).then_some(if refined.is_finite() { refined } else { rough })
}

/// The median of `values`, if there are any.
pub fn median(values: &[f64]) -> Option<f64> {
    quantile(&mut values.to_vec(), 0.5)
}

/// A percentile bootstrap interval for a `statistic` such as [`mean`] or [`median`], from 2,000 resamples.
/// `confidence` is a share, such as 0.95. It takes two values or more, and is too narrow below about ten.
pub fn bootstrap(
    values: &[f64],
    statistic: impl Fn(&[f64]) -> Option<f64>,
    confidence: f64,
    seed: u64,
) -> Option<Interval> {
    if values.len() < 2 || !(0.0..=1.0).contains(&confidence) {
        return None;
    }
    let mut stream = random::stream(seed, "bootstrap", 0);
    let mut sample = values.to_vec();
    let resample = |_| {
        sample.fill_with(|| values[stream.random_range(0..values.len())]);
        statistic(&sample)
    };
    let mut estimates: Vec<f64> = (0..RESAMPLES).filter_map(resample).collect();
    let tail = (1.0 - confidence) / 2.0;
    Some(Interval { low: quantile(&mut estimates, tail)?, high: quantile(&mut estimates, 1.0 - tail)? })
}

/// Reorders `values`.
fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let position = values.len().checked_sub(1)? as f64 * share;
    let (_, &mut below, rest) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    let above = rest.iter().copied().reduce(f64::min).unwrap_or(below);
    let weight = position.fract();
    Some(if above == below { below } else { (1.0 - weight) * below + weight * above })
}
