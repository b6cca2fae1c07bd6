//! The quest-set problem as Utsch, Pappa and Chaimowicz state it.

use rand::RngExt;

use super::Options;
use crate::error::{Error, Result};
use crate::evolve::{Limits, Problem, Random, Search, Tournament};

const SMALLEST_SET: usize = 2;
/// A set leaves at least one quest out.
pub(crate) const FEWEST_QUESTS: usize = SMALLEST_SET + 1;
/// The first generation's sets hold half of the pool on average, so its memory grows as their product.
const MAX_QUESTS_TIMES_POPULATION: usize = 50_000_000;

/// The paper's search problem. A genome is a set of 2 to n - 1 of the n quests, as indexes into `distances`.
pub(crate) struct Sets {
    distances: Vec<f64>,
    options: Options,
}

impl Sets {
    /// `distances` has each quest's distance from the player. There must be at least `FEWEST_QUESTS`.
    pub fn new(distances: Vec<f64>, options: &Options) -> Result<Self> {
        Self::check_size(distances.len(), options.population).map_err(Error::input)?;
        Ok(Self { distances, options: *options })
    }

    pub fn check_size(quests: usize, population: usize) -> Result<(), String> {
        let most = MAX_QUESTS_TIMES_POPULATION / quests.max(1);
        let fix = "lower the population, or use the default search";
        if population > most {
            Err(format!("{quests} quests allow a population of {most} at most; {fix}"))
        } else {
            Ok(())
        }
    }

    pub fn search(&self, seed: u64) -> Search<Vec<u32>> {
        let limits = Limits::default().generations(self.options.generations);
        Search::new(Tournament::new(self.options.population), limits, seed)
    }

    pub fn distance(&self, set: &[u32]) -> f64 {
        set.iter().map(|&quest| self.distances[quest as usize]).sum::<f64>() / set.len() as f64
    }

    fn largest_set(&self) -> usize {
        self.distances.len() - 1
    }

    fn members(&self, set: &[u32]) -> Members {
        let mut members = Members(vec![0; self.distances.len().div_ceil(64)]);
        set.iter().for_each(|&quest| members.insert(quest));
        members
    }

    /// The head of `first` and the tail of `second`. A duplicate is replaced by a quest that only `second` has.
    fn child(&self, first: &[u32], head: usize, second: &[u32], tail: usize) -> Vec<u32> {
        let (in_head, mut in_first) = (self.members(&first[..head]), None);
        let mut is_spare = |quest: &u32| !in_first.get_or_insert_with(|| self.members(first)).contains(*quest);
        let mut spares = second[..tail].iter().copied();
        let mut child = Vec::with_capacity(head + second.len() - tail + 1);
        child.extend_from_slice(&first[..head]);
        for &quest in &second[tail..] {
            child.extend(if in_head.contains(quest) { spares.find(&mut is_spare) } else { Some(quest) });
        }
        child.truncate(self.largest_set());
        if child.len() < SMALLEST_SET { first.to_vec() } else { child }
    }

    fn outsider(&self, set: &[u32], random: &mut Random) -> u32 {
        let members = self.members(set);
        loop {
            let quest = random.random_range(0..self.distances.len() as u32);
            if !members.contains(quest) {
                return quest;
            }
        }
    }
}

impl Problem for Sets {
    type Genome = Vec<u32>;

    fn random(&self, random: &mut Random) -> Vec<u32> {
        let size = random.random_range(SMALLEST_SET..=self.largest_set());
        let mut quests: Vec<u32> = (0..self.distances.len() as u32).collect();
        for place in 0..size {
            quests.swap(place, random.random_range(place..self.distances.len()));
        }
        quests[..size].to_vec()
    }

    fn cross(&self, first: &mut Vec<u32>, second: &mut Vec<u32>, random: &mut Random) {
        let [here, there] = [first.len(), second.len()].map(|size| random.random_range(1..size));
        (*first, *second) = (self.child(first, here, second, there), self.child(second, there, first, here));
    }

    fn mutate(&self, set: &mut Vec<u32>, random: &mut Random) {
        let (can_grow, can_shrink) = (set.len() < self.largest_set(), set.len() > SMALLEST_SET);
        let change = match (can_grow, can_shrink) {
            (false, false) => Change::Replace,
            (true, false) => Change::Add,
            _ if set.len() + 2 >= self.distances.len() => Change::Remove,
            _ => [Change::Add, Change::Remove, Change::Replace][random.random_range(0..3)],
        };
        let place = random.random_range(0..set.len());
        match change {
            Change::Add => set.push(self.outsider(set, random)),
            Change::Remove => drop(set.remove(place)),
            Change::Replace => set[place] = self.outsider(set, random),
        }
    }

    /// Eq. 1, negated because the search maximises.
    fn evaluate(&self, set: &Vec<u32>, _: u64) -> f64 {
        let onus = self.options.at_least.saturating_sub(set.len()).max(1) as f64;
        -self.distance(set) * onus * onus * onus
    }
}

#[derive(Clone, Copy)]
enum Change {
    Add,
    Remove,
    Replace,
}

/// A set of quests as a bit set.
struct Members(Vec<u64>);

impl Members {
    fn insert(&mut self, quest: u32) {
        self.0[quest as usize / 64] |= 1 << (quest % 64);
    }

    fn contains(&self, quest: u32) -> bool {
        self.0[quest as usize / 64] & (1 << (quest % 64)) != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random;

    fn sets(quests: u32) -> Sets {
        Sets::new((1..=quests).map(|quest| f64::from(quest) / 100.0).collect(), &Options::default()).unwrap()
    }

    #[test]
    fn the_penalty_spares_four_and_cubes_the_shortfall_below() {
        for (set, fitness) in [(vec![0, 2], 0.02 * 27.0), (vec![0, 1, 2], 0.02 * 8.0), (vec![0, 1, 2, 5], 0.03)] {
            assert!((sets(9).evaluate(&set, 0) + fitness).abs() < 1e-12, "{set:?}");
        }
    }

    #[test]
    fn a_duplicate_gives_way_to_a_quest_that_only_the_other_parent_has() {
        assert_eq!(sets(9).child(&[1, 2, 3], 2, &[3, 7, 2, 5], 2), [1, 2, 7, 5]);
        assert_eq!(sets(9).child(&[1, 2, 3], 2, &[3, 2, 5], 1), [1, 2, 5]);
    }

    #[test]
    fn operators_keep_sets_distinct_and_from_two_to_all_but_one() {
        for quests in [3, 4, 5, 8, 70] {
            let (sets, random) = (sets(quests), &mut random::stream(1, "test", quests.into()));
            for _ in 0..500 {
                let [mut first, mut second] = [(); 2].map(|()| sets.random(random));
                sets.cross(&mut first, &mut second, random);
                let before = first.clone();
                sets.mutate(&mut first, random);
                assert_ne!(first, before);
                if quests > 4 && (before.len() < 3 || before.len() + 2 >= quests as usize) {
                    assert_eq!(first.len(), if before.len() < 3 { 3 } else { before.len() - 1 });
                }
                for mut set in [before, first, second] {
                    set.sort_unstable();
                    assert!(set.is_sorted_by(|a, b| a < b) && (2..quests as usize).contains(&set.len()), "{set:?}");
                }
            }
        }
    }
}
