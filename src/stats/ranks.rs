//! What the rank tests share.

use statrs::distribution::{ChiSquared, ContinuousCDF};

pub(super) struct Ranks {
    /// Each value's rank, from 1, in the order given. Equal values share the mean of their ranks.
    pub of: Vec<f64>,
    /// The sum of t³ - t over each run of t equal values: 0 without ties.
    pub ties: f64,
    pub all_equal: bool,
}

pub(super) fn rank(values: &[f64]) -> Ranks {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut of = vec![0.0; values.len()];
    let (mut below, mut ties, mut runs) = (0.0, 0.0, 0);
    // `==`, unlike the sort's order, ties 0 with -0.
    for run in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let length = run.len() as f64;
        for &index in run {
            of[index] = below + (length + 1.0) / 2.0;
        }
        below += length;
        ties += cubic(length);
        runs += 1;
    }
    Ranks { of, ties, all_equal: runs <= 1 }
}

/// n³ - n, in floating point, where no count overflows.
pub(super) fn cubic(n: f64) -> f64 {
    (n - 1.0) * n * (n + 1.0)
}

pub(super) fn chi_squared_tail(statistic: f64, df: usize) -> Option<f64> {
    let distribution = ChiSquared::new(df as f64).ok()?;
    statistic.is_finite().then(|| distribution.sf(statistic))
}
