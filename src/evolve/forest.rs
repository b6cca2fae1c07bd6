//! Guesses the fitness of untried genomes from the scores of tried ones, with extremely randomised trees.
//! They need no smoothness and no scaling, and only exact arithmetic.

use rand::RngExt;
use rayon::prelude::*;

use super::Random;
use crate::{random, stats};

const TREES: u64 = 32;
const HOPEFUL_TREES: usize = 2;
const MOST_FEATURES_TRIED: usize = 16;

/// Features and the score that they got.
pub(super) type Example = (Vec<f64>, f64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outlook {
    /// What the few trees that think best of a genome say, which favours the little known.
    Hopeful,
    /// What all the trees say.
    Sober,
}

impl Outlook {
    /// A leaf averages at least this many scores, which damps their noise.
    fn smallest_leaf(self) -> usize {
        if self == Self::Hopeful { 3 } else { 8 }
    }
}

/// A guessed score for each of `queries`. A feature that a genome lacks counts as 0.
pub(super) fn predict(examples: &[Example], queries: &[Vec<f64>], outlook: Outlook, seed: u64) -> Vec<f64> {
    let width = examples.iter().map(|(features, _)| features.len()).max().unwrap_or(0);
    let column = |feature| examples.iter().map(|(features, _)| feature_of(features, feature)).collect();
    let mut scores: Vec<f64> = examples.iter().map(|&(_, score)| score).collect();
    // The worse half all count as middling, so that the trees learn what makes the best, and not what ruins the rest.
    let middling = stats::median(&scores).unwrap_or(0.0);
    scores.iter_mut().for_each(|score| *score = score.max(middling));
    let data =
        Data { columns: (0..width).map(column).collect(), scores, queries, smallest_leaf: outlook.smallest_leaf() };
    let ask = |tree| data.ask_tree(random::stream(seed, "tree", tree));
    let trees: Vec<_> = (0..TREES).into_par_iter().map(ask).collect();
    let heard = if outlook == Outlook::Hopeful { HOPEFUL_TREES } else { trees.len() };
    let verdict = |query: usize| {
        let mut guesses: Vec<f64> = trees.iter().map(|guesses| guesses[query]).collect();
        guesses.sort_by(|first, second| second.total_cmp(first));
        guesses[..heard].iter().sum::<f64>() / heard as f64
    };
    (0..queries.len()).map(verdict).collect()
}

fn feature_of(features: &[f64], index: usize) -> f64 {
    features.get(index).copied().unwrap_or(0.0)
}

struct Data<'a> {
    columns: Vec<Vec<f64>>,
    scores: Vec<f64>,
    queries: &'a [Vec<f64>],
    smallest_leaf: usize,
}

impl Data<'_> {
    /// Sends the examples and the queries down one tree together, so it is never stored, and grows only where asked.
    fn ask_tree(&self, mut random: Random) -> Vec<f64> {
        let mut guesses = vec![0.0; self.queries.len()];
        let mut nodes: Vec<(Vec<usize>, Vec<usize>)> =
            vec![((0..self.scores.len()).collect(), (0..self.queries.len()).collect())];
        while let Some((rows, queries)) = nodes.pop() {
            let total: f64 = rows.iter().map(|&row| self.scores[row]).sum();
            let Some((feature, threshold)) = self.best_split(&rows, total, &mut random) else {
                queries.iter().for_each(|&query| guesses[query] = total / rows.len().max(1) as f64);
                continue;
            };
            let rows = rows.iter().partition(|&&row| self.columns[feature][row] < threshold);
            let queries = queries.iter().partition(|&&query| feature_of(&self.queries[query], feature) < threshold);
            let children: [(Vec<_>, Vec<_>); 2] = [(rows.0, queries.0), (rows.1, queries.1)];
            nodes.extend(children.into_iter().filter(|(_, queries)| !queries.is_empty()));
        }
        guesses
    }

    /// Of a few random cuts, the feature and threshold of the one that leaves the least squared error.
    fn best_split(&self, rows: &[usize], total: f64, random: &mut Random) -> Option<(usize, f64)> {
        if rows.len() < 2 * self.smallest_leaf {
            return None;
        }
        let mut best = None;
        let mut best_gain = 0.0;
        for _ in 0..self.columns.len().min(MOST_FEATURES_TRIED) {
            let feature = random.random_range(0..self.columns.len());
            let column = &self.columns[feature];
            let values = [(); 4].map(|()| column[rows[random.random_range(0..rows.len())]]);
            let other = values.into_iter().find(|&value| value != values[0]).unwrap_or(values[0]);
            let threshold = values[0] + (other - values[0]) * random.random::<f64>();
            let (mut count, mut sum) = (0, 0.0);
            for &row in rows {
                let below = u8::from(column[row] < threshold);
                count += usize::from(below);
                sum += f64::from(below) * self.scores[row];
            }
            if count.min(rows.len() - count) >= self.smallest_leaf {
                let (below, above) = (count as f64, (rows.len() - count) as f64);
                let gap = sum / below - (total - sum) / above;
                let gain = gap * gap * below * above;
                if gain > best_gain {
                    (best, best_gain) = (Some((feature, threshold)), gain);
                }
            }
        }
        best
    }
}
