//! A map of any size, on which a set is a list of tiles.

use super::bits::Bits;
use super::{Cell, Grid, Layout, below, span};

/// A word is a tile of four rows of sixteen cells; this has the first bit of each row.
const ROWS: u64 = 0x0001_0001_0001_0001;
/// The largest radius whose square always lies within four tiles down and two across.
const NEAR: u32 = 6;
/// Empty cells around the map, so that a square near an edge needs no clipping.
const MARGIN_X: u32 = 16;
const MARGIN_Y: u32 = 8;

/// `SQUARES[radius][top % 4]` masks a square, without its centre, whose left column is the tiles' first.
static SQUARES: [[[u64; 4]; 4]; NEAR as usize + 1] = {
    let mut table = [[[0; 4]; 4]; NEAR as usize + 1];
    let mut entry = 0;
    while entry < table.len() * 4 {
        let (radius, top) = (entry / 4, entry % 4);
        let mut row = top;
        while row <= top + 2 * radius {
            let centre = if row == top + radius { 1 << radius } else { 0 };
            table[radius][top][row / 4] |= ((2 << (2 * radius)) - 1 - centre) << (row % 4 * 16);
            row += 1;
        }
        entry += 1;
    }
    table
};

/// A set holds column after column of tiles, each from the top down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TiledGrid {
    grid: Grid,
    tiles_down: usize,
}

impl TiledGrid {
    pub fn new(grid: Grid) -> Self {
        Self { grid, tiles_down: ((grid.height + MARGIN_Y) / 4 + 4) as usize }
    }

    /// The tile and the bit.
    #[inline(always)]
    fn locate(&self, x: u32, y: u32) -> (usize, u32) {
        let (x, y) = (x + MARGIN_X, y + MARGIN_Y);
        ((x / 16) as usize * self.tiles_down + (y / 4) as usize, y % 4 * 16 + x % 16)
    }

    /// The square around `cell`, without it, as four tiles shifted so that its left column is their first.
    #[inline(always)]
    fn near(&self, set: &[u64], cell: Cell, radius: u32) -> [u64; 4] {
        let (left, top) = (cell.x() + MARGIN_X - radius, cell.y() + MARGIN_Y - radius);
        let first = (left / 16) as usize * self.tiles_down + (top / 4) as usize;
        let (west, east) = (&set[first..first + 4], &set[first + self.tiles_down..][..4]);
        let shift = left % 16;
        let from_west = ROWS * (0xffff >> shift);
        let mut words = SQUARES[radius as usize][top as usize % 4];
        for i in 0..4 {
            words[i] &= west[i] >> shift & from_west | east[i] << (16 - shift) & !from_west;
        }
        words
    }

    fn pick_far(&self, bits: impl Bits, sets: [&[u64]; 2], cell: Cell, radius: u32, random: u32) -> Option<Cell> {
        let mut rank = below(self.runs(sets, cell, radius).map(|(_, run)| run.count_ones()).sum(), random);
        for ((x, y), run) in self.runs(sets, cell, radius) {
            match rank.checked_sub(run.count_ones()) {
                Some(rest) => rank = rest,
                None => return Some(self.grid.cell(x + bits.select(run, rank), y)),
            }
        }
        None
    }

    /// What both sets hold of a square of any size, without its centre: runs of sixteen cells, and where each starts.
    fn runs(&self, sets: [&[u64]; 2], cell: Cell, radius: u32) -> impl Iterator<Item = ((u32, u32), u64)> {
        let across = span(cell.x(), radius, self.grid.width);
        let (left, right) = (across.start, across.end - 1);
        let starts = span(cell.y(), radius, self.grid.height)
            .flat_map(move |y| (left / 16..right / 16 + 1).map(move |column| (column * 16, y)));
        starts.map(move |(x, y)| {
            let (tile, bit) = self.locate(x, y);
            let inside = (0xffff << left.saturating_sub(x)) & (0xffff >> (x + 15).saturating_sub(right));
            let centre = u64::from(y == cell.y() && x / 16 == cell.x() / 16) << (cell.x() % 16);
            ((x, y), (sets[0][tile] & sets[1][tile]) >> bit & inside & !centre)
        })
    }
}

impl Layout for TiledGrid {
    type Spot = Cell;
    type Set = Box<[u64]>;
    type Table<T: Copy> = Vec<T>;

    fn new_set(&self) -> Self::Set {
        vec![0; self.tiles_down * ((self.grid.width + MARGIN_X) / 16 + 2) as usize].into()
    }

    #[inline(always)]
    fn spot(&self, number: u32) -> Cell {
        self.grid.numbered(number)
    }

    #[inline(always)]
    fn number(&self, cell: Cell) -> usize {
        (cell.y() * self.grid.width + cell.x()) as usize
    }

    #[inline(always)]
    fn region(&self, cell: Cell) -> usize {
        self.grid.region(cell)
    }

    #[inline(always)]
    fn insert(&self, set: &mut Self::Set, cell: Cell) {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        set[tile] |= 1 << bit;
    }

    #[inline(always)]
    fn remove(&self, set: &mut Self::Set, cell: Cell) {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        set[tile] &= !(1 << bit);
    }

    #[inline(always)]
    fn contains(&self, set: &Self::Set, cell: Cell) -> bool {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        set[tile] >> bit & 1 == 1
    }

    #[inline(always)]
    fn reaches(&self, set: &Self::Set, cell: Cell, radius: u32) -> bool {
        if radius > NEAR {
            return self.contains(set, cell) || self.runs([set; 2], cell, radius).any(|(_, run)| run != 0);
        }
        let [a, b, c, d] = self.near(set, cell, radius);
        self.contains(set, cell) | (a | b | c | d != 0)
    }

    /// Leaves out `cell` even if both sets hold it.
    #[inline(always)]
    fn pick(&self, bits: impl Bits, [a, b]: [&Self::Set; 2], cell: Cell, radius: u32, random: u32) -> Option<Cell> {
        if radius > NEAR {
            return self.pick_far(bits, [a, b], cell, radius, random);
        }
        let (mut words, others) = (self.near(a, cell, radius), self.near(b, cell, radius));
        let (mut before, mut count) = ([0; 4], 0);
        for i in 0..4 {
            words[i] &= others[i];
            before[i] = count;
            count += words[i].count_ones();
        }
        if count == 0 {
            return None;
        }
        let rank = below(count, random);
        let i = usize::from(rank >= before[1]) + usize::from(rank >= before[2]) + usize::from(rank >= before[3]);
        let bit = bits.select(words[i], rank - before[i]);
        let first_row = (cell.y() + MARGIN_Y - radius) / 4 * 4;
        Some(self.grid.cell(cell.x() + bit % 16 - radius, first_row + i as u32 * 4 + bit / 16 - MARGIN_Y))
    }

    #[inline(always)]
    fn each_outside(&self, set: &Self::Set, cell: Cell, radius: u32, visit: impl FnMut(Cell)) {
        self.grid.square(cell, radius).filter(|&cell| !self.contains(set, cell)).for_each(visit);
    }
}
