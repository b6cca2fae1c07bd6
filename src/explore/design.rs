//! A two-level factorial design, and the effects that it measures.
//!
//! Each factor is in the upper half of its range in half of the runs, evenly with every other factor and every pair of
//! others. So its effect is a plain difference of means, which no other factor or pair of them can pass for.

use rand::seq::SliceRandom;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::random::Stream;
use crate::stats;

/// A design needs this many runs for each factor, to have columns to choose among and noise to measure.
const RUNS_A_FACTOR: usize = 4;

pub(super) struct Design {
    /// A factor is high in the runs whose number shares an odd count of bits with its mask.
    masks: Vec<usize>,
}

/// How much more the upper half of a factor's range gives than the lower.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Effect {
    pub effect: f64,
    /// Its 95% interval.
    pub low: f64,
    pub high: f64,
    /// `None` if nothing varied.
    pub p: Option<f64>,
    pub share_of_variance: f64,
}

impl Design {
    pub fn fewest_runs(factors: usize) -> usize {
        (RUNS_A_FACTOR * factors).next_power_of_two()
    }

    /// `runs` is a power of two, and at least `fewest_runs`.
    pub fn new(factors: usize, runs: usize, random: &mut Stream) -> Self {
        // The product of two columns has an even mask, and so is no column.
        let mut masks: Vec<_> = (0..runs).filter(|mask| mask.count_ones() % 2 == 1).collect();
        masks.shuffle(random);
        masks.truncate(factors);
        Self { masks }
    }

    pub fn is_high(&self, run: usize, factor: usize) -> bool {
        (run & self.masks[factor]).count_ones() % 2 == 1
    }

    /// Each factor's effect on `values`, one for each run. Whatever the factors do not explain singly counts as noise.
    pub fn effects(&self, values: &[f64]) -> Vec<Effect> {
        let (runs, mean) = (values.len() as f64, stats::mean(values).unwrap_or(0.0));
        let effect = |factor| {
            let signed = values.iter().enumerate().map(|(run, value)| match self.is_high(run, factor) {
                true => value - mean,
                false => mean - value,
            });
            2.0 * signed.sum::<f64>() / runs
        };
        let effects: Vec<_> = (0..self.masks.len()).map(effect).collect();
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / runs;
        let explained = |effect: f64| (effect / 2.0).powi(2);
        let noise = (variance - effects.iter().copied().map(explained).sum::<f64>()).max(0.0);
        let freedom = runs - self.masks.len() as f64 - 1.0;
        let error = 2.0 * (noise / freedom).sqrt();
        let student = StudentsT::new(0.0, 1.0, freedom).expect("there are more runs than factors");
        let reach = student.inverse_cdf(0.975) * error;
        let with_interval = |effect: f64| Effect {
            effect,
            low: effect - reach,
            high: effect + reach,
            p: Some(effect.abs() / error).filter(|t| !t.is_nan()).map(|t| 2.0 * student.sf(t)),
            share_of_variance: if variance > 0.0 { explained(effect) / variance } else { 0.0 },
        };
        effects.into_iter().map(with_interval).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    #[test]
    fn intervals_hold_the_true_effects_nineteen_times_in_twenty() {
        // The second factor acts only together with the third, which gives each of them half of 4.
        let truth = [3.0, 2.0, 2.0, 0.0, 0.0, 0.0];
        let mut held = 0;
        for seed in 0..500 {
            let mut random = stream(seed, "design", 0);
            let design = Design::new(truth.len(), 256, &mut random);
            let value = |run| {
                let high = |factor| f64::from(design.is_high(run, factor));
                3.0 * high(0) + 4.0 * high(1) * high(2) + random.random_range(0.0..30.0)
            };
            let effects = design.effects(&Vec::from_iter((0..256).map(value)));
            held += effects.iter().zip(truth).filter(|(got, truth)| (got.low..=got.high).contains(truth)).count();
        }
        assert!((2810..=2900).contains(&held), "{held} of 3000");
    }

    #[test]
    fn values_without_noise_have_exact_effects() {
        let design = Design::new(3, 16, &mut stream(1, "design", 0));
        let effects = design.effects(&Vec::from_iter((0..16).map(|run| f64::from(design.is_high(run, 1)) * 5.0)));
        assert_eq!(
            (effects[1].low, effects[1].high, effects[1].p, effects[1].share_of_variance),
            (5.0, 5.0, Some(0.0), 1.0)
        );
        assert_eq!((effects[0].effect, effects[0].p), (0.0, None));
        assert!(design.effects(&[7.0; 16]).iter().all(|effect| effect.effect == 0.0 && effect.p.is_none()));
    }
}
