//! A map of at most 128 cells, on which a set is two words and every square is looked up.

use std::hint::select_unpredictable;

use super::bits::Bits;
use super::table::Inline;
use super::{Grid, Layout, below, span};

const CELLS: usize = 128;
const RADII: usize = 16;

type Words = [u64; 2];

pub(crate) struct SmallGrid {
    /// By radius, then by centre.
    squares: [[Words; CELLS]; RADII],
    /// The set of each cell alone.
    singles: [Words; CELLS],
    regions: [u8; CELLS],
}

impl SmallGrid {
    /// `None` if the map or the radius is too large. No later radius may exceed `max_radius`.
    pub fn new(grid: Grid, max_radius: u32) -> Option<Self> {
        let cells = grid.width as usize * grid.height as usize;
        if cells > CELLS || max_radius as usize >= RADII {
            return None;
        }
        let words = |set: u128| [set as u64, (set >> 64) as u64];
        let singles = std::array::from_fn(|number| words(1 << number));
        let mut small = Self { squares: [[[0; 2]; CELLS]; RADII], singles, regions: [0; CELLS] };
        for number in 0..cells {
            let centre = grid.numbered(number as u32);
            small.regions[number] = grid.region(centre) as u8;
            for (radius, squares) in (0..=max_radius).zip(&mut small.squares) {
                let across = span(centre.x(), radius, grid.width);
                let row = u128::MAX >> (CELLS - across.len()) << across.start;
                squares[number] = words(span(centre.y(), radius, grid.height).map(|y| row << (y * grid.width)).sum());
            }
        }
        Some(small)
    }

    /// The part of `set` that is at most `radius` from `spot`.
    #[inline(always)]
    fn near(&self, set: Words, spot: u8, radius: u32) -> Words {
        both(set, self.squares[radius as usize % RADII][self.number(spot)])
    }
}

impl Layout for SmallGrid {
    type Spot = u8;
    type Set = Words;
    type Table<T: Copy> = Inline<T>;

    const IS_LARGE: bool = false;

    fn new_set(&self) -> Words {
        [0; 2]
    }

    #[inline(always)]
    fn spot(&self, number: u32) -> u8 {
        number as u8
    }

    #[inline(always)]
    fn number(&self, spot: u8) -> usize {
        usize::from(spot) % CELLS
    }

    #[inline(always)]
    fn region(&self, spot: u8) -> usize {
        usize::from(self.regions[self.number(spot)])
    }

    #[inline(always)]
    fn insert(&self, set: &mut Words, spot: u8) {
        set[self.number(spot) / 64] |= 1 << (spot % 64);
    }

    #[inline(always)]
    fn remove(&self, set: &mut Words, spot: u8) {
        set[self.number(spot) / 64] &= !(1 << (spot % 64));
    }

    #[inline(always)]
    fn contains(&self, set: &Words, spot: u8) -> bool {
        set[self.number(spot) / 64] >> (spot % 64) & 1 == 1
    }

    #[inline(always)]
    fn reaches(&self, set: &Words, spot: u8, radius: u32) -> bool {
        let [low, high] = self.near(*set, spot, radius);
        low | high != 0
    }

    #[inline(always)]
    fn pick<const N: usize>(
        &self,
        bits: impl Bits,
        sets: [&Words; N],
        spot: u8,
        radius: u32,
        random: u32,
    ) -> Option<u8> {
        let all = sets.into_iter().fold([!0; 2], |all, set| both(all, *set));
        choose(bits, self.near(all, spot, radius), random).map(|(picked, _)| picked)
    }

    /// Each turn waits on the one before it here, so the chosen bit is used as it comes, not rebuilt from its number.
    #[inline(always)]
    fn trade(&self, bits: impl Bits, set: &mut Words, spot: u8, radius: u32, random: u32) -> Option<u8> {
        let (picked, taken) = choose(bits, self.near(*set, spot, radius), random)?;
        let left = self.singles[self.number(spot)];
        *set = [(set[0] | left[0]) ^ taken[0], (set[1] | left[1]) ^ taken[1]];
        Some(picked)
    }

    #[inline(always)]
    fn each_outside(&self, set: &Words, spot: u8, radius: u32, mut visit: impl FnMut(u8)) {
        for (first, mut rest) in [0, 64].into_iter().zip(self.near([!set[0], !set[1]], spot, radius)) {
            while rest != 0 {
                visit(first + rest.trailing_zeros() as u8);
                rest &= rest - 1;
            }
        }
    }
}

#[inline(always)]
fn both(a: Words, b: Words) -> Words {
    [a[0] & b[0], a[1] & b[1]]
}

/// A random member of a set: its number, and the set of it alone.
#[inline(always)]
fn choose(bits: impl Bits, [low, high]: Words, random: u32) -> Option<(u8, Words)> {
    let in_low = low.count_ones();
    let count = in_low + high.count_ones();
    if count == 0 {
        return None;
    }
    let rank = below(count, random);
    let (rest, is_low) = rank.overflowing_sub(in_low);
    let bit = bits.isolate(select_unpredictable(is_low, low, high), select_unpredictable(is_low, rank, rest));
    let low_bit = select_unpredictable(is_low, bit, 0);
    // Counting the zeros of an empty low word gives the 64 that a bit of the high word is offset by.
    let number = bit.trailing_zeros() | low_bit.trailing_zeros();
    Some((number as u8, [low_bit, bit ^ low_bit]))
}
