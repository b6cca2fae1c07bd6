//! Randomises offers so that replays differ, while adding as little distance from the player as possible.
//!
//! If quest i is in an offer of k with chance p(i), the offer's expected distance is the sum of p(i) d(i) / k, and the
//! expected diversity of two replays is 1 less the sum of p(i)² / k. For a given diversity, the first is least when
//! p falls in a straight line with d, held between 0 and 1. So the only thing to find is where that line reaches 0.

use super::select::Candidate;
use crate::random;

/// Quests with no chance of being drawn are still offered if the rules bar nearer ones, so this many more bands of
/// them are shuffled too.
const FURTHER_BANDS: usize = 3;
const BISECTIONS: usize = 40;

/// Reorders `sorted` so that its first `slots` are a weighted draw. Each quest takes the cost of its new position.
pub(super) fn shuffle(mut sorted: &mut [Candidate], slots: usize, variety: f64, seed: u64) {
    for _ in 0..=FURTHER_BANDS {
        if variety == 0.0 || slots == 0 || sorted.len() <= slots {
            return;
        }
        let chances = chances(sorted, slots, variety);
        let (band, rest) = sorted.split_at_mut(chances.len());
        // Rosén's Pareto sampling. A quest keeps its luck for the round, so a small change of player changes little.
        let draw = |(candidate, chance): (&Candidate, f64)| {
            let luck =
                ((random::derive(seed, "luck", candidate.quest as u64) >> 12) as f64 + 0.5) / (1_u64 << 52) as f64;
            (luck * (1.0 - chance) / ((1.0 - luck) * chance), *candidate)
        };
        let mut drawn: Vec<_> = band.iter().zip(chances).map(draw).collect();
        drawn.sort_by(|first, second| first.0.total_cmp(&second.0));
        for (place, (_, candidate)) in band.iter_mut().zip(drawn) {
            *place = Candidate { cost: place.cost, ..candidate };
        }
        sorted = rest;
    }
}

/// The chance of each quest that has one, such that replays have `variety` times the diversity of blind draws.
fn chances(sorted: &[Candidate], slots: usize, variety: f64) -> Vec<f64> {
    let wanted = variety * (1.0 - slots as f64 / sorted.len() as f64);
    let (mut low, mut high) = (0.0, 1.0);
    let mut chances = Vec::new();
    for _ in 0..BISECTIONS {
        let middle: f64 = (low + high) / 2.0;
        chances = chances_within(sorted, slots, middle / (1.0 - middle));
        let diversity = 1.0 - chances.iter().map(|chance| chance * chance).sum::<f64>() / slots as f64;
        if diversity < wanted { low = middle } else { high = middle }
    }
    chances
}

/// Chances that add up to `slots`, and reach 0 at `margin` beyond the last quest of the best set.
fn chances_within(sorted: &[Candidate], slots: usize, margin: f64) -> Vec<f64> {
    let edge = sorted[slots - 1].cost;
    let heights = sorted.iter().map(|candidate| edge - candidate.cost + margin).take_while(|&height| height > 0.0);
    let mut chances: Vec<f64> = heights.collect();
    // Find how many of the nearest get a chance of exactly 1, because scaling would put theirs above 1.
    let (mut certain, mut rest) = (slots - 1, chances[slots - 1..].iter().sum::<f64>());
    while certain > 0 && chances[certain - 1] * ((slots - certain) as f64) < rest {
        certain -= 1;
        rest += chances[certain];
    }
    let scale = (slots - certain) as f64 / rest;
    for (place, chance) in chances.iter_mut().enumerate() {
        *chance = if place < certain { 1.0 } else { (*chance * scale).min(1.0) };
    }
    chances
}
