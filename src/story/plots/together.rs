//! The order in which a cast is told, so that each story can avoid the plots and wording of those before.

use std::collections::BinaryHeap;

use super::{Life, Planner};
use crate::chronicle::CharacterId;
use crate::parallel;

/// Of more lives than `LARGE_CAST`, only the best `TOLD_WITH_CARE` are told one by one. The rest are hurried, and told
/// side by side in rounds of `ROUND`, whatever the number of threads.
pub(super) const LARGE_CAST: usize = 500;
const TOLD_WITH_CARE: usize = 100;
const ROUND: usize = 32;

/// A life as the public history tells it, and whether that holds in the true one.
type Told = (CharacterId, Life, bool);

impl Planner<'_> {
    /// Tells all of `people`, best prospects first.
    pub fn tell_together(&mut self, people: &[CharacterId], seed: u64) -> Vec<(CharacterId, Life)> {
        let with_care = if people.len() > LARGE_CAST { TOLD_WITH_CARE } else { people.len() };
        let mut waiting: BinaryHeap<_> = people.iter().map(|&who| self.prospect(who)).collect();
        let mut lives = Vec::new();
        while let Some((_, who)) = waiting.peek().copied().filter(|_| lives.len() < with_care) {
            waiting.pop();
            let now = self.prospect(who);
            if waiting.peek().is_some_and(|next| now < *next) {
                waiting.push(now);
            } else {
                lives.extend(self.tell_public_round(&[who], seed));
            }
        }
        let rest: Vec<_> = waiting.into_sorted_vec().into_iter().rev().map(|(_, who)| who).collect();
        self.public_usage.is_hurried = true;
        rest.chunks(ROUND).for_each(|round| lives.extend(self.tell_public_round(round, seed)));
        self.public_usage.is_hurried = false;

        self.usage = self.public_usage.clone();
        if let Some(truth) = &mut self.truth {
            lives.iter().flat_map(|(_, life, _)| &life.matters).for_each(|matter| truth.serve(matter));
        }
        let (first, rest) = lives.split_at_mut(with_care);
        first.chunks_mut(1).for_each(|round| self.tell_secret_round(round, seed));
        self.usage.is_hurried = true;
        rest.chunks_mut(ROUND).for_each(|round| self.tell_secret_round(round, seed));
        self.usage.is_hurried = false;
        lives.into_iter().map(|(who, life, _)| (who, life)).collect()
    }

    /// Orders lives by the promise of their best public plot.
    fn prospect(&self, who: CharacterId) -> (u64, CharacterId) {
        let promises =
            self.public.cases[&who].iter().map(|case| self.public.promise(who, case, &self.public_usage, &[]));
        // Positive floats order as their bits do.
        (promises.fold(0.0, f64::max).to_bits(), who)
    }

    fn tell_public_round(&mut self, people: &[CharacterId], seed: u64) -> Vec<Told> {
        let told = parallel::map(people, |&who| self.tell_in_public(who, seed, &[]));
        let note = |(&who, (life, is_true, used)): (_, (Life, _, _))| {
            self.public_usage.absorb(&used);
            life.matters.iter().for_each(|matter| self.public.serve(matter));
            (who, life, is_true)
        };
        people.iter().zip(told).map(note).collect()
    }

    fn tell_secret_round(&mut self, lives: &mut [Told], seed: u64) {
        let used = parallel::map_mut(lives, |(who, life, is_true)| self.add_secrets(*who, life, *is_true, seed, &[]));
        for ((_, life, _), used) in lives.iter().zip(used) {
            self.usage.absorb(&used);
            self.truth.iter_mut().for_each(|truth| life.matters.iter().for_each(|matter| truth.serve(matter)));
        }
    }
}
