//! Counts what a cast has used, so that later stories can avoid it.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

/// How often each template, and each shape of sentence, has been used.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage(FxHashMap<u64, u32>);

impl Usage {
    pub fn of(&self, key: u64) -> u32 {
        self.0.get(&key).copied().unwrap_or(0)
    }

    pub fn note(&mut self, key: u64) {
        *self.0.entry(key).or_default() += 1;
    }

    pub fn absorb(&mut self, other: &Self) {
        other.0.iter().for_each(|(&key, count)| *self.0.entry(key).or_default() += count);
    }

    pub fn key(of: impl Hash) -> u64 {
        let mut hasher = FxHasher::default();
        of.hash(&mut hasher);
        hasher.finish()
    }
}
