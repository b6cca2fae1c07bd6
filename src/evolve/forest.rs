//! Guesses the fitness of untried genomes from the scores of tried ones, with extremely randomised trees.
//! They need no smoothness and no scaling, and only exact arithmetic.

use crate::parallel;
use rand::RngExt;

use super::Random;
use crate::{random, stats};

const TREES: usize = 32;
const HOPEFUL_TREES: usize = 2;
const MOST_FEATURES_TRIED: usize = 16;
const CUTS_AT_ONCE: usize = 4;
const _: () = assert!(MOST_FEATURES_TRIED.is_multiple_of(CUTS_AT_ONCE));

/// Features and the score that they got.
pub(super) type Example = (Vec<f64>, f64);

/// How the trees' guesses are combined into one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outlook {
    /// The mean of the few highest guesses, which favours genomes on which the trees disagree. For exploring.
    Hopeful,
    /// The mean of all the trees' guesses. For refining.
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
    // Scores below the median are raised to it, so that the trees learn to tell the good apart, and not the bad.
    let middling = stats::median(&scores).unwrap_or(0.0);
    scores.iter_mut().for_each(|score| *score = score.max(middling));
    let data = Data::new((0..width).map(column).collect(), scores, queries, outlook.smallest_leaf());
    let ask = |tree| data.ask_tree(random::stream(seed, "tree", tree as u64));
    let trees: Vec<_> = parallel::map(&Vec::from_iter(0..TREES), |&tree| ask(tree));
    let heard = if outlook == Outlook::Hopeful { HOPEFUL_TREES } else { trees.len() };
    let verdict = |query: usize| {
        let mut guesses: Vec<f64> = trees.iter().map(|guesses| guesses[query]).collect();
        guesses.sort_unstable_by(|first, second| second.total_cmp(first));
        guesses[..heard].iter().sum::<f64>() / heard as f64
    };
    let batches: Vec<_> = (0..queries.len()).step_by(64).map(|start| start..queries.len().min(start + 64)).collect();
    parallel::map(&batches, |batch| batch.clone().map(verdict).collect::<Vec<_>>()).into_iter().flatten().collect()
}

fn feature_of(features: &[f64], index: usize) -> f64 {
    features.get(index).copied().unwrap_or(0.0)
}

/// The examples, stored by feature, and the queries, as every tree sees them.
struct Data<'a> {
    columns: Vec<Vec<f64>>,
    scores: Vec<f64>,
    /// For each example, `[[0, 0], [1, score]]`: what it adds to a cut's count and sum, indexed by "is below the cut".
    shares: Vec<[[f64; 2]; 2]>,
    queries: &'a [Vec<f64>],
    smallest_leaf: usize,
}

/// A tree's split: those whose `feature` is below `threshold`, and the rest.
#[derive(Clone, Copy, Default)]
struct Cut {
    feature: usize,
    threshold: f64,
}

impl<'a> Data<'a> {
    fn new(columns: Vec<Vec<f64>>, scores: Vec<f64>, queries: &'a [Vec<f64>], smallest_leaf: usize) -> Self {
        let shares = scores.iter().map(|&score| [[0.0, 0.0], [1.0, score]]).collect();
        Self { columns, scores, shares, queries, smallest_leaf }
    }

    /// One tree's guess for each query. The tree is never stored, and only branches that hold a query are grown.
    fn ask_tree(&self, mut random: Random) -> Vec<f64> {
        let mut guesses = vec![0.0; self.queries.len()];
        let [mut rows, mut queries] = [self.scores.len(), guesses.len()].map(|count| Vec::from_iter(0..count));
        let mut spare = vec![0; rows.len().max(queries.len())];
        let mut nodes = vec![(&mut rows[..], &mut queries[..])];
        while let Some((rows, queries)) = nodes.pop() {
            let total: f64 = rows.iter().map(|&row| self.scores[row]).sum();
            let Some(Cut { feature, threshold }) = self.best_cut(rows, total, &mut random) else {
                queries.iter().for_each(|&query| guesses[query] = total / rows.len().max(1) as f64);
                continue;
            };
            let column = &self.columns[feature];
            let rows = part(rows, &mut spare, |row| column[row] < threshold);
            let queries = part(queries, &mut spare, |query| feature_of(&self.queries[query], feature) < threshold);
            nodes.extend([(rows.0, queries.0), (rows.1, queries.1)].into_iter().filter(|(_, asked)| !asked.is_empty()));
        }
        guesses
    }

    /// Of a few random cuts, the one that leaves the least squared error.
    fn best_cut(&self, rows: &[usize], total: f64, random: &mut Random) -> Option<Cut> {
        if rows.len() < 2 * self.smallest_leaf {
            return None;
        }
        let tried = self.columns.len().min(MOST_FEATURES_TRIED);
        let mut cuts = [Cut::default(); MOST_FEATURES_TRIED];
        cuts[..tried].fill_with(|| self.random_cut(rows, random));
        let sides = cuts.as_chunks().0.iter().flat_map(|cuts| self.sides_below(rows, cuts));
        let (mut best, mut best_gain) = (None, 0.0);
        for (&cut, [below, sum]) in cuts[..tried].iter().zip(sides) {
            let above = rows.len() as f64 - below;
            let gap = sum / below - (total - sum) / above;
            let gain = gap * gap * below * above;
            if below.min(above) >= self.smallest_leaf as f64 && gain > best_gain {
                (best, best_gain) = (Some(cut), gain);
            }
        }
        best
    }

    fn random_cut(&self, rows: &[usize], random: &mut Random) -> Cut {
        let feature = random.random_range(0..self.columns.len());
        let column = &self.columns[feature];
        let values: [f64; 4] = std::array::from_fn(|_| column[rows[random.random_range(0..rows.len())]]);
        let other = values.into_iter().find(|&value| value != values[0]).unwrap_or(values[0]);
        Cut { feature, threshold: values[0] + (other - values[0]) * random.random::<f64>() }
    }

    /// How many of `rows` lie below each cut, and the sum of their scores. Several at once let the additions overlap.
    fn sides_below(&self, rows: &[usize], cuts: &[Cut; CUTS_AT_ONCE]) -> [[f64; 2]; CUTS_AT_ONCE] {
        let columns = cuts.map(|cut| &self.columns[cut.feature][..self.shares.len()]);
        let mut sides = [[0.0; 2]; CUTS_AT_ONCE];
        for &row in rows {
            let shares = &self.shares[row];
            for lane in 0..CUTS_AT_ONCE {
                let [count, score] = shares[usize::from(columns[lane][row] < cuts[lane].threshold)];
                sides[lane] = [sides[lane][0] + count, sides[lane][1] + score];
            }
        }
        sides
    }
}

/// A stable partition of `items` into those that are below and the rest, with no branch to mispredict.
fn part<'a>(
    items: &'a mut [usize],
    spare: &mut [usize],
    is_below: impl Fn(usize) -> bool,
) -> (&'a mut [usize], &'a mut [usize]) {
    let mut count = 0;
    for place in 0..items.len() {
        let item = items[place];
        (items[count], spare[place - count]) = (item, item);
        count += usize::from(is_below(item));
    }
    let (below, rest) = items.split_at_mut(count);
    rest.copy_from_slice(&spare[..rest.len()]);
    (below, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_taken_together_count_and_part_as_each_does_alone() {
        for seed in 0..50 {
            let mut random = random::stream(seed, "cuts", 0);
            let mut column = || (0..60).map(|_| f64::from(random.random_range(0..7)) / 7.0).collect::<Vec<_>>();
            let data = Data::new(vec![column(), column(), column()], column(), &[], 1);
            let rows: Vec<usize> = (0..60).filter(|&row| row == 0 || random.random()).collect();
            let cuts = std::array::from_fn(|_| data.random_cut(&rows, &mut random));
            for (cut, side) in cuts.iter().zip(data.sides_below(&rows, &cuts)) {
                let is_below = |row: usize| data.columns[cut.feature][row] < cut.threshold;
                let (below, rest): (Vec<_>, Vec<_>) = rows.iter().partition(|&&row| is_below(row));
                assert_eq!(side, [below.len() as f64, below.iter().map(|&row: &usize| data.scores[row]).sum()]);
                let mut parted = rows.clone();
                let (first, second) = part(&mut parted, &mut [0; 60], is_below);
                assert_eq!((&*first, &*second), (&below[..], &rest[..]));
            }
        }
    }
}
