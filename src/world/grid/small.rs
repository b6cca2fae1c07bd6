//! A map of at most 128 cells, on which a set is one `u128` and every square's mask is precomputed.

use std::sync::Arc;

use super::bits::Bits;
use super::table::Inline;
use super::{Grid, Layout, below, span};

const CELLS: usize = 128;
const RADII: usize = 16;
/// A table with a row for every byte needs no bounds check.
const SPOTS: usize = 256;

/// The centre and the radius. Read as one `u16`, they index `SmallGrid::squares`.
type Square = [u8; 2];

/// The masks of one square: all of its cells, and its centre alone.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Sets {
    whole: u128,
    centre: u128,
}

#[derive(Clone)]
pub(crate) struct SmallGrid {
    /// Shared, so that a copy of a world does not copy it.
    squares: Arc<[Sets; RADII * SPOTS]>,
    regions: [u8; SPOTS],
}

impl SmallGrid {
    /// `None` if the map or the radius is too large. No later radius may exceed `max_radius`.
    pub fn new(grid: Grid, max_radius: u32) -> Option<Self> {
        let cells = grid.width as usize * grid.height as usize;
        if cells > CELLS || max_radius as usize >= RADII {
            return None;
        }
        // Made as a `Vec`, so that it is never on the stack.
        let (mut squares, mut regions) = (vec![Sets::default(); RADII * SPOTS], [0; SPOTS]);
        for number in 0..cells {
            let centre = grid.numbered(number as u32);
            regions[number] = grid.region(centre) as u8;
            for radius in 0..=max_radius {
                let across = span(centre.x(), radius, grid.width);
                let row = u128::MAX >> (CELLS - across.len()) << across.start;
                let whole = span(centre.y(), radius, grid.height).map(|y| row << (y * grid.width)).sum();
                squares[place(Self::square(number as u8, radius))] = Sets { whole, centre: 1 << number };
            }
        }
        Some(Self { squares: Arc::<[Sets]>::from(squares).try_into().ok()?, regions })
    }

    #[inline(always)]
    fn sets(&self, square: Square) -> &Sets {
        &self.squares[place(square)]
    }

    #[inline(always)]
    fn single(&self, spot: u8) -> u128 {
        self.squares[usize::from(spot)].centre
    }
}

#[inline(always)]
fn place(square: Square) -> usize {
    usize::from(u16::from_le_bytes(square)) % (RADII * SPOTS)
}

impl Layout for SmallGrid {
    type Spot = u8;
    type Square = Square;
    type Set = u128;
    type Table<T: Copy> = Inline<T>;

    const IS_LARGE: bool = false;

    fn new_set(&self) -> u128 {
        0
    }

    fn slots(&self) -> usize {
        CELLS
    }

    #[inline(always)]
    fn spot(&self, number: u32) -> u8 {
        number as u8
    }

    #[inline(always)]
    fn slot(spot: u8) -> usize {
        usize::from(spot)
    }

    #[inline(always)]
    fn region(&self, spot: u8) -> usize {
        usize::from(self.regions[Self::slot(spot)])
    }

    #[inline(always)]
    fn square(centre: u8, radius: u32) -> Square {
        [centre, radius as u8]
    }

    #[inline(always)]
    fn centre(square: &Square) -> u8 {
        square[0]
    }

    #[inline(always)]
    fn recentre(square: &mut Square, centre: u8) {
        square[0] = centre;
    }

    #[inline(always)]
    fn insert(&self, set: &mut u128, spot: u8) {
        *set |= self.single(spot);
    }

    #[inline(always)]
    fn remove(&self, set: &mut u128, spot: u8) {
        *set &= !self.single(spot);
    }

    #[inline(always)]
    fn contains(&self, set: &u128, spot: u8) -> bool {
        set & self.single(spot) != 0
    }

    #[inline(always)]
    fn meets(&self, set: &u128, square: Square) -> bool {
        set & self.sets(square).whole != 0
    }

    #[inline(always)]
    fn pick<const N: usize>(&self, bits: impl Bits, sets: [&u128; N], square: Square, random: u32) -> Option<u8> {
        let shared = sets.into_iter().fold(self.sets(square).whole, |shared, set| shared & set);
        choose(bits, shared, random).map(|(picked, _)| picked)
    }

    /// Uses the chosen bit's mask as it is: rebuilding it from its number would delay the next turn, which needs `set`.
    #[inline(always)]
    fn trade(&self, bits: impl Bits, set: &mut u128, square: Square, random: u32) -> Option<u8> {
        let Sets { whole, centre } = self.sets(square);
        let (picked, taken) = choose(bits, *set & whole, random)?;
        *set = (*set | centre) ^ taken;
        Some(picked)
    }

    #[inline(always)]
    fn each_outside(&self, set: &u128, square: Square, mut visit: impl FnMut(u8)) {
        for (first, mut rest) in [0, 64].into_iter().zip(halves(!set & self.sets(square).whole)) {
            while rest != 0 {
                visit(first + rest.trailing_zeros() as u8);
                rest &= rest - 1;
            }
        }
    }
}

#[inline(always)]
fn halves(set: u128) -> [u64; 2] {
    [set as u64, (set >> 64) as u64]
}

/// A random member of a set: its number, and the set of it alone.
#[inline(always)]
fn choose(bits: impl Bits, set: u128, random: u32) -> Option<(u8, u128)> {
    let [low, high] = halves(set);
    let count = low.count_ones() + high.count_ones();
    if count == 0 {
        return None;
    }
    let [low, high] = bits.isolate([low, high], below(count, random));
    // Counting the zeros of an empty low word gives the 64 that a bit of the high word is offset by.
    let number = low.trailing_zeros() + high.trailing_zeros() % 64;
    Some((number as u8, u128::from(high) << 64 | u128::from(low)))
}
