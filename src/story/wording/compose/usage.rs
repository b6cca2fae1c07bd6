//! Counts what a cast has used, so that later stories can avoid it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::random;

/// How often each template, sentence, plot or event has been used, by a hashed key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    counts: FxHashMap<u64, u32>,
    /// The cast is far too large for a theme to keep its wording fresh, so little time goes on trying.
    pub is_hurried: bool,
}

impl Usage {
    /// An empty one, for a story of the same cast.
    pub fn for_one_story(&self) -> Self {
        Self { is_hurried: self.is_hurried, ..Self::default() }
    }

    pub fn of(&self, key: u64) -> u32 {
        self.counts.get(&key).copied().unwrap_or(0)
    }

    pub fn note(&mut self, key: u64) {
        *self.counts.entry(key).or_default() += 1;
    }

    pub fn absorb(&mut self, other: &Self) {
        other.counts.iter().for_each(|(&key, count)| *self.counts.entry(key).or_default() += count);
    }

    pub fn key(of: impl Hash) -> u64 {
        let mut hasher = KeyHasher(0);
        of.hash(&mut hasher);
        hasher.finish()
    }
}

/// Gives 64 bits on every platform. A hasher as wide as a pointer would confuse keys on a 32-bit one, and so change
/// the stories there.
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = random::mix(self.0 ^ word);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
