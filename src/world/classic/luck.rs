//! The chance in a day's turns, at one random word a turn.

use rand::Rng;

use crate::random::Stream;
use crate::world::grid::Table;

/// A chance of 1.
pub(super) const CERTAIN: u32 = 1 << 16;

/// The three independent draws that an ordinary turn needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Luck(u64);

impl Luck {
    /// Below `CERTAIN`.
    #[inline(always)]
    pub fn hunger(self) -> u32 {
        (self.0 >> 48) as u32
    }

    /// Below `CERTAIN`.
    #[inline(always)]
    pub fn longing(self) -> u32 {
        (self.0 >> 32) as u32 % CERTAIN
    }

    /// Picks a cell.
    #[inline(always)]
    pub fn choice(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    pub rat: u32,
    pub luck: Luck,
}

/// Gives rats `0..count` a turn each, in random order.
///
/// A random word times `n` has a number below `n` in its high half, which drives a Fisher-Yates shuffle,
/// and the word's unspent randomness in its low half, which is the turn's luck.
#[inline(always)]
pub(super) fn deal(turns: &mut impl Table<Turn>, count: usize, random: &mut Stream) {
    turns.extend_to(count, Turn::default());
    let mut stream = random.clone();
    for last in 0..count as u32 {
        let product = u128::from(stream.next_u64()) * u128::from(last + 1);
        let other = (product >> 64) as usize;
        turns[last as usize] = Turn { rat: turns[other].rat, luck: Luck(product as u64) };
        turns[other].rat = last;
    }
    *random = stream;
}

/// A draw below `CERTAIN`.
#[inline(always)]
pub(super) fn roll(random: &mut Stream) -> u32 {
    random.next_u32() >> 16
}
