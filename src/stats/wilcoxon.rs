//! Tests of two groups, and the size of their difference.

use super::ranks::{Ranks, chi_squared_tail, cubic, rank};

/// From this many values on, the normal approximation is used.
const EXACT_BELOW: usize = 50;

/// The result of [`rank_sum`] or [`signed_rank`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wilcoxon {
    /// W, the Mann-Whitney U of the first group; or, when paired, V, the rank sum of the positive differences.
    pub statistic: f64,
    /// The two-sided p. It is 0 when too small for an `f64`.
    pub p: Option<f64>,
    /// Whether `p` is exact, as it is below 50 values without ties. Otherwise it is the normal approximation,
    /// corrected for ties and continuity.
    pub exact: bool,
    /// Whether the first group ranks higher than the second.
    pub first_is_higher: bool,
}

/// The Wilcoxon rank-sum (Mann-Whitney) test of two independent groups.
pub fn rank_sum(a: &[f64], b: &[f64]) -> Wilcoxon {
    let (statistic, ranks) = mann_whitney(a, b);
    let (m, n) = (a.len() as f64, b.len() as f64);
    let defined = m * n > 0.0 && !ranks.all_equal;
    let exact = defined && a.len().max(b.len()) < EXACT_BELOW && ranks.ties == 0.0;
    let centre = m * n / 2.0;
    let p = if exact {
        Some(exact_p(&rank_sum_counts(a.len(), b.len()), statistic))
    } else if defined {
        normal_p(statistic - centre, m * n * (cubic(m + n) - ranks.ties) / (12.0 * (m + n) * (m + n - 1.0)))
    } else {
        None
    };
    Wilcoxon { statistic, p, exact, first_is_higher: statistic > centre }
}

/// The Wilcoxon signed-rank test of the differences `a[i] - b[i]`. Differences of 0 are left out, and so are
/// values beyond the shorter group's length.
pub fn signed_rank(a: &[f64], b: &[f64]) -> Wilcoxon {
    let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).filter(|&difference| difference != 0.0).collect();
    let ranks = rank(&differences.iter().map(|difference| difference.abs()).collect::<Vec<_>>());
    let positive = differences.iter().zip(&ranks.of).filter(|(difference, _)| **difference > 0.0);
    let statistic = positive.fold(0.0, |sum, (_, rank)| sum + rank);
    let count = differences.len();
    let exact = (1..EXACT_BELOW).contains(&count) && count == a.len().min(b.len()) && ranks.ties == 0.0;
    let n = count as f64;
    let centre = n * (n + 1.0) / 4.0;
    let p = if exact {
        Some(exact_p(&signed_rank_counts(count), statistic))
    } else if count > 0 {
        normal_p(statistic - centre, n * (n + 1.0) * (2.0 * n + 1.0) / 24.0 - ranks.ties / 48.0)
    } else {
        None
    };
    Wilcoxon { statistic, p, exact, first_is_higher: statistic > centre }
}

/// Vargha and Delaney's A12: the chance that a value of `a` exceeds a value of `b`, a tie counting half.
pub fn a12(a: &[f64], b: &[f64]) -> Option<f64> {
    let pairs = a.len() as f64 * b.len() as f64;
    (pairs > 0.0).then(|| mann_whitney(a, b).0 / pairs)
}

fn mann_whitney(a: &[f64], b: &[f64]) -> (f64, Ranks) {
    let ranks = rank(&[a, b].concat());
    let m = a.len() as f64;
    (ranks.of[..a.len()].iter().fold(-m * (m + 1.0) / 2.0, |sum, rank| sum + rank), ranks)
}

/// How many orderings of m and n values give each U: the coefficients of a Gaussian binomial, which is the
/// product over i of (1 - q^(n+i)) / (1 - q^i). Whole numbers keep the subtractions exact.
fn rank_sum_counts(m: usize, n: usize) -> Vec<i128> {
    let mut counts = vec![0; m * n + 1];
    counts[0] = 1;
    for i in 1..=m {
        for u in (n + i..counts.len()).rev() {
            counts[u] -= counts[u - n - i];
        }
        for u in i..counts.len() {
            counts[u] += counts[u - i];
        }
    }
    counts
}

/// How many subsets of the ranks 1 to n have each sum.
fn signed_rank_counts(n: usize) -> Vec<i128> {
    let mut counts = vec![0; n * (n + 1) / 2 + 1];
    counts[0] = 1;
    for rank in 1..=n {
        for sum in (rank..=rank * (rank + 1) / 2).rev() {
            counts[sum] += counts[sum - rank];
        }
    }
    counts
}

/// Twice the nearer tail of a symmetric distribution.
fn exact_p(counts: &[i128], statistic: f64) -> f64 {
    let nearer = (statistic as usize).min(counts.len() - 1 - statistic as usize);
    let tail: i128 = counts[..=nearer].iter().sum();
    (2.0 * tail as f64 / counts.iter().sum::<i128>() as f64).min(1.0)
}

fn normal_p(offset: f64, variance: f64) -> Option<f64> {
    let corrected = (offset.abs() - 0.5).max(0.0);
    // Both tails of z are the upper tail of z², which statrs gives more precisely.
    chi_squared_tail(corrected * corrected / variance, 1)
}
