//! Tests of whether any of several groups differs from the rest.

use super::ranks::{chi_squared_tail, cubic, rank};

/// The result of [`kruskal_wallis`] or [`friedman`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Omnibus {
    /// The chi-squared statistic, corrected for ties.
    pub statistic: Option<f64>,
    /// Degrees of freedom: one less than the number of groups.
    pub df: usize,
    /// The chance of a statistic this large if the groups do not differ.
    pub p: Option<f64>,
    /// Each group's mean rank. Larger values have larger ranks; a group without values has 0.
    pub mean_ranks: Vec<f64>,
}

impl Omnibus {
    fn new(statistic: Option<f64>, groups: usize, mean_ranks: Vec<f64>) -> Self {
        let df = groups.saturating_sub(1);
        let statistic = statistic.filter(|_| df > 0);
        Self { statistic, df, p: statistic.and_then(|statistic| chi_squared_tail(statistic, df)), mean_ranks }
    }
}

/// The Kruskal-Wallis test of independent groups. Groups without values are left out.
pub fn kruskal_wallis(groups: &[impl AsRef<[f64]>]) -> Omnibus {
    let pooled: Vec<f64> = groups.iter().flat_map(AsRef::as_ref).copied().collect();
    let ranks = rank(&pooled);
    let total = pooled.len() as f64;
    let mut rest = ranks.of.iter();
    let mut spread = 0.0;
    let mut mean_ranks = Vec::with_capacity(groups.len());
    for size in groups.iter().map(|group| group.as_ref().len()) {
        let mean = rest.by_ref().take(size).sum::<f64>() / size.max(1) as f64;
        let offset = mean - (total + 1.0) / 2.0;
        spread += size as f64 * offset * offset;
        mean_ranks.push(mean);
    }
    let statistic = (!ranks.all_equal).then(|| 12.0 * spread * (total - 1.0) / (cubic(total) - ranks.ties));
    Omnibus::new(statistic, groups.iter().filter(|group| !group.as_ref().is_empty()).count(), mean_ranks)
}

/// The Friedman test of paired groups: the values at one index form a block, such as the scores on one seed.
/// Values beyond the shortest group's length are left out.
pub fn friedman(groups: &[impl AsRef<[f64]>]) -> Omnibus {
    let blocks = groups.iter().map(|group| group.as_ref().len()).min().unwrap_or(0);
    let mut sums = vec![0.0; groups.len()];
    let (mut ties, mut all_equal) = (0.0, true);
    for block in 0..blocks {
        let ranks = rank(&groups.iter().map(|group| group.as_ref()[block]).collect::<Vec<_>>());
        for (sum, rank) in sums.iter_mut().zip(ranks.of) {
            *sum += rank;
        }
        ties += ranks.ties;
        all_equal &= ranks.all_equal;
    }
    let (n, k) = (blocks as f64, groups.len() as f64);
    let spread: f64 = sums.iter().map(|sum| sum - n * (k + 1.0) / 2.0).map(|offset| offset * offset).sum();
    let statistic = (!all_equal).then(|| 12.0 * spread * (k - 1.0) / (n * cubic(k) - ties));
    Omnibus::new(statistic, groups.len(), sums.iter().map(|sum| sum / n.max(1.0)).collect())
}
