//! Who goes on from one generation of a race to the next.

use super::{Decision, Individual, Test, Verdict, rounded_p};
use crate::stats;

/// A forest's guess counts as this many scores.
const GUESS_WEIGHT: f64 = 2.0;
/// Fewer scores than this can never be significant.
const FEWEST_TO_TEST: usize = 4;

/// Puts the best first, by mean score less a standard error, so that one lucky score does not unseat a proven one.
/// Each mean is pulled towards the forest's guess at that fitness, if there are `guesses`.
pub(super) fn rank_warily<G>(pool: &mut Vec<Individual<G>>, guesses: Option<&[f64]>) {
    let spreads = pool.iter().filter_map(|one| stats::describe(&one.scores)?.sd);
    let noise = stats::mean(&spreads.map(|sd| sd * sd).collect::<Vec<_>>()).unwrap_or(0.0).sqrt();
    let merit = |index: usize, one: &Individual<G>| {
        let count = one.scores.len() as f64;
        let doubt = guesses.map_or(0.0, |guesses| guesses[index] - one.fitness);
        one.fitness + doubt * GUESS_WEIGHT / (count + GUESS_WEIGHT) - noise / count.sqrt()
    };
    let mut merits: Vec<_> = pool.drain(..).enumerate().map(|(index, one)| (merit(index, &one), one)).collect();
    merits.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.scores.len().cmp(&a.1.scores.len())));
    pool.extend(merits.into_iter().map(|(_, one)| one));
}

/// Drops those that a rank-sum test shows to be worse than the best ranked of those with scores enough to test.
pub(super) fn drop_losers<G>(ranked: &mut Vec<Individual<G>>, significance: f64, generation: u32) -> Vec<Decision> {
    let mut testable = ranked.iter().filter(|one| one.scores.len() >= FEWEST_TO_TEST);
    let Some(leader) = testable.next() else { return Vec::new() };
    let decide = |contender: &Individual<G>| {
        let test = stats::rank_sum(&leader.scores, &contender.scores);
        let p = rounded_p(test.p);
        let worse = test.first_is_higher && p.is_some_and(|p| p < significance);
        Decision {
            generation,
            test: Test::WilcoxonRankSum,
            candidates: vec![leader.id, contender.id],
            samples: vec![leader.scores.len(), contender.scores.len()],
            p,
            verdict: if worse { Verdict::Dropped } else { Verdict::Kept },
        }
    };
    let decisions: Vec<_> = testable.map(decide).collect();
    ranked.retain(|one| !decisions.iter().any(|decision| decision.drops(one.id)));
    decisions
}

/// Keeps `size` varied ones: repeatedly the best that is `spacing` from all kept so far, or else the most distant.
pub(super) fn keep_apart<T>(ranked: &mut Vec<T>, features: &[Vec<f64>], size: usize, spacing: f64) {
    // For each that is not yet kept, its distance to the nearest that is.
    let mut open: Vec<(usize, f64)> = (0..ranked.len()).map(|index| (index, f64::INFINITY)).collect();
    let mut kept = vec![false; ranked.len()];
    for _ in 0..size {
        let most_distant = || (0..open.len()).max_by(|&a, &b| open[a].1.total_cmp(&open[b].1));
        let Some(place) = open.iter().position(|&(_, nearest)| nearest >= spacing).or_else(most_distant) else { break };
        let (chosen, _) = open.remove(place);
        kept[chosen] = true;
        for (index, nearest) in &mut open {
            *nearest = nearest.min(distance(&features[*index], &features[chosen]));
        }
    }
    let mut kept = kept.into_iter();
    ranked.retain(|_| kept.next() == Some(true));
}

fn distance(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(first, second)| (first - second).abs()).sum::<f64>() / first.len().max(1) as f64
}
