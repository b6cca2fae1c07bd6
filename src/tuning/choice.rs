//! `--profiles auto`: the fewest profiles that are not significantly worse than the best.

use serde::Serialize;

use super::Estimate;
use crate::evolve::rounded_p;
use crate::stats::{self, Adjustment};

const SIGNIFICANCE: f64 = 0.05;

/// The number of profiles that `auto` chose, and the tests behind the choice.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Choice {
    /// The number chosen.
    pub profiles: usize,
    /// The number whose winner had the highest mean.
    pub best: usize,
    pub kruskal_wallis_p: Option<f64>,
    pub candidates: Vec<Candidate>,
}

/// The winner of the search for one number of profiles.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Candidate {
    pub profiles: usize,
    pub score: Estimate,
    /// The p of a Wilcoxon signed-rank test against the best, corrected by Holm's method; `None` if no score differs.
    pub wilcoxon_p: Option<f64>,
    /// The chance that one of its worlds beats one of the best's.
    pub a12: Option<f64>,
    /// Whether it is significantly worse than the best.
    pub worse: bool,
}

impl Choice {
    /// `scores[i]` holds the scores of the winner with `i + 1` profiles, on seeds that all share.
    pub(super) fn among(scores: &[Vec<f64>], seed: u64) -> Self {
        let estimates: Vec<_> = scores.iter().map(|scores| Estimate::of(scores, seed)).collect();
        let best =
            (0..scores.len()).rev().max_by(|&a, &b| estimates[a].mean.total_cmp(&estimates[b].mean)).unwrap_or(0);
        let kruskal_wallis_p = rounded_p(stats::kruskal_wallis(scores).p);
        let tests: Vec<_> = scores.iter().map(|other| stats::signed_rank(&scores[best], other)).collect();
        let adjusted = stats::adjust(&tests.iter().map(|test| test.p).collect::<Vec<_>>(), Adjustment::Holm);
        let significant = |p: Option<f64>| p.is_some_and(|p| p < SIGNIFICANCE);
        let candidate = |index: usize| {
            let wilcoxon_p = rounded_p(adjusted[index]);
            Candidate {
                profiles: index + 1,
                score: estimates[index],
                wilcoxon_p,
                a12: stats::a12(&scores[index], &scores[best]),
                worse: significant(kruskal_wallis_p) && significant(wilcoxon_p) && tests[index].first_is_higher,
            }
        };
        let candidates: Vec<_> = (0..scores.len()).map(candidate).collect();
        let fewest = candidates.iter().position(|candidate| !candidate.worse).unwrap_or(best);
        Self { profiles: fewest + 1, best: best + 1, kruskal_wallis_p, candidates }
    }
}
