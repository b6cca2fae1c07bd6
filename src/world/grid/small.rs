//! A map of at most 128 cells, on which a set is two words and every square is looked up.

use std::hint::select_unpredictable;

use super::bits::Bits;
use super::{Grid, Layout, below, span};

const CELLS: usize = 128;

pub(crate) struct SmallGrid {
    /// By radius, then by centre.
    squares: Vec<[u128; CELLS]>,
    regions: [u8; CELLS],
}

impl SmallGrid {
    /// `None` if the map is too large. No later radius may exceed `max_radius`.
    pub fn new(grid: Grid, max_radius: u32) -> Option<Self> {
        let cells = grid.width as usize * grid.height as usize;
        if cells > CELLS {
            return None;
        }
        let mut small = Self { squares: vec![[0; CELLS]; max_radius as usize + 1], regions: [0; CELLS] };
        for number in 0..cells {
            let centre = grid.spot(number as u32);
            small.regions[number] = grid.region(centre) as u8;
            for (radius, squares) in (0..).zip(&mut small.squares) {
                let across = span(centre.x(), radius, grid.width);
                let row = u128::MAX >> (CELLS - across.len()) << across.start;
                squares[number] = span(centre.y(), radius, grid.height).map(|y| row << (y * grid.width)).sum();
            }
        }
        Some(small)
    }

    #[inline(always)]
    fn square(&self, spot: u8, radius: u32) -> u128 {
        self.squares[radius as usize][self.number(spot)]
    }
}

impl Layout for SmallGrid {
    type Spot = u8;
    type Set = u128;

    fn new_set(&self) -> u128 {
        0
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
    fn insert(&self, set: &mut u128, spot: u8) {
        *set |= 1 << self.number(spot);
    }

    #[inline(always)]
    fn remove(&self, set: &mut u128, spot: u8) {
        *set &= !(1 << self.number(spot));
    }

    #[inline(always)]
    fn contains(&self, set: &u128, spot: u8) -> bool {
        set >> self.number(spot) & 1 == 1
    }

    #[inline(always)]
    fn reaches(&self, set: &u128, spot: u8, radius: u32) -> bool {
        set & self.square(spot, radius) != 0
    }

    #[inline(always)]
    fn pick(&self, bits: impl Bits, sets: [&u128; 2], spot: u8, radius: u32, random: u32) -> Option<u8> {
        let found = sets[0] & sets[1] & self.square(spot, radius);
        let (low, high) = (found as u64, (found >> 64) as u64);
        let (in_low, count) = (low.count_ones(), found.count_ones());
        if count == 0 {
            return None;
        }
        let rank = below(count, random);
        let (word, rank, first) =
            select_unpredictable(rank < in_low, (low, rank, 0), (high, rank.wrapping_sub(in_low), 64));
        Some((first + bits.select(word, rank)) as u8)
    }

    #[inline(always)]
    fn each_outside(&self, set: &u128, spot: u8, radius: u32, mut visit: impl FnMut(u8)) {
        let mut rest = !set & self.square(spot, radius);
        while rest != 0 {
            visit(rest.trailing_zeros() as u8);
            rest &= rest - 1;
        }
    }
}
