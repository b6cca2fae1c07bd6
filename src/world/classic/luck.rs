//! The order of a day's turns and each turn's random draws, all from one 64-bit random number a turn.

use rand::Rng;

use crate::random::Stream;

/// A probability of 1, in the fixed-point scale that chances use.
pub(super) const CERTAIN: u32 = 1 << 16;

/// The three independent draws that an ordinary turn needs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub(super) struct Luck {
    choice: u32,
    longing: u16,
    hunger: u16,
}

impl Luck {
    #[inline(always)]
    fn new(word: u64) -> Self {
        Self { choice: word as u32, longing: (word >> 32) as u16, hunger: (word >> 48) as u16 }
    }

    /// The draw that decides whether the rat feels hungry; below `CERTAIN`.
    #[inline(always)]
    pub fn hunger(self) -> u32 {
        self.hunger.into()
    }

    /// The draw that decides whether the rat looks for a mate; below `CERTAIN`.
    #[inline(always)]
    pub fn longing(self) -> u32 {
        self.longing.into()
    }

    /// The draw that picks a cell or a mate.
    #[inline(always)]
    pub fn choice(self) -> u32 {
        self.choice
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    pub rat: u32,
    pub luck: Luck,
}

/// Fills `turns` with one turn for each of the rats `0..turns.len()`, in random order.
///
/// A random word times `n` has a number below `n` in its high half, which drives a Fisher-Yates shuffle,
/// and the word's unspent randomness in its low half, which is the turn's luck.
#[inline(always)]
pub(super) fn deal(turns: &mut [Turn], random: &mut Stream) {
    let mut stream = random.clone();
    for last in 0..turns.len() {
        let product = u128::from(stream.next_u64()) * (last + 1) as u128;
        let other = (product >> 64) as usize;
        turns[last] = Turn { rat: turns[other].rat, luck: Luck::new(product as u64) };
        turns[other].rat = last as u32;
    }
    *random = stream;
}

/// A draw below `CERTAIN`.
#[inline(always)]
pub(super) fn roll(random: &mut Stream) -> u32 {
    random.next_u32() >> 16
}
