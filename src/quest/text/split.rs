//! Parts quests 80/15/5 for training, validation and testing, game by game.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use crate::quest::outline::Outline;
use crate::random;

/// Positions in a list of quests, in order.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Split {
    pub train: Vec<usize>,
    pub validation: Vec<usize>,
    pub test: Vec<usize>,
}

impl Split {
    pub fn of(outlines: &[Outline], seed: u64) -> Self {
        let mut games = BTreeMap::<String, Vec<usize>>::new();
        for (index, outline) in outlines.iter().enumerate() {
            games.entry(outline.game.trim().to_lowercase()).or_default().push(index);
        }
        let mut split = Self::default();
        for (game, mut quests) in games {
            quests.shuffle(&mut random::stream(seed, &game, 0));
            let [validation, test] = [15, 5].map(|percent| (quests.len() * percent + 50) / 100);
            split.validation.extend(quests.drain(..validation));
            split.test.extend(quests.drain(..test));
            split.train.extend(quests);
        }
        [&mut split.train, &mut split.validation, &mut split.test].into_iter().for_each(|part| part.sort_unstable());
        split
    }

    pub fn parts(&self) -> [(&'static str, &[usize]); 3] {
        [("train", &self.train), ("validation", &self.validation), ("test", &self.test)]
    }
}
