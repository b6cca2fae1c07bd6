//! The rank tests that a search took, kept as evidence.

use serde::{Deserialize, Serialize};

/// A rank test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Test {
    /// Does any finalist differ from the rest?
    KruskalWallis,
    /// Is a contender worse than the leader, on all their scores?
    WilcoxonRankSum,
    /// Is a finalist worse than the leader, seed for seed? Its p is corrected by Holm's method.
    WilcoxonSignedRank,
}

/// What a search did after a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The candidates differ, so each was compared with the leader.
    Differ,
    /// The second candidate is worse than the first, and was dropped.
    Dropped,
    /// The test showed no candidate to be worse, so none was dropped.
    Kept,
}

/// One rank test, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The generation in which it was taken.
    pub generation: u32,
    /// Which test it was.
    pub test: Test,
    /// The [`id`](super::Individual::id) of each candidate, the leader first.
    pub candidates: Vec<u64>,
    /// How many scores of each candidate it used.
    pub samples: Vec<usize>,
    /// Its p, to four significant digits; `None` if the scores were all the same.
    pub p: Option<f64>,
    /// What came of it.
    pub verdict: Verdict,
}

impl Decision {
    pub(super) fn drops(&self, id: u64) -> bool {
        self.verdict == Verdict::Dropped && self.candidates.last() == Some(&id)
    }
}

/// `p` without the last digits, in which one platform's mathematics library may differ from another's.
pub(crate) fn rounded_p(p: Option<f64>) -> Option<f64> {
    format!("{:.3e}", p?.max(1e-300)).parse().ok()
}
