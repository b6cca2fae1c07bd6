//! A set of cells on a map of any size.

use super::bits::{Bits, Cpu, Job};
use super::{Cell, Grid, below, span};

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

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// Column after column of tiles, each from the top down.
    tiles: Vec<u64>,
    tiles_down: usize,
    grid: Grid,
    cpu: Cpu,
}

impl Layer {
    pub fn new(grid: &Grid) -> Self {
        let tiles_down = ((grid.height + MARGIN_Y) / 4 + 4) as usize;
        let tiles_across = ((grid.width + MARGIN_X) / 16 + 2) as usize;
        Self { tiles: vec![0; tiles_down * tiles_across], tiles_down, grid: *grid, cpu: Cpu::detect() }
    }

    pub fn clear_all(&mut self) {
        self.tiles.fill(0);
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        self.tiles[tile] |= 1 << bit;
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: Cell) {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        self.tiles[tile] &= !(1 << bit);
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        self.tiles[tile] >> bit & 1 == 1
    }

    /// One of the set's cells, other than `cell`, at most `radius` from it in both x and y; each is as likely.
    /// Quickest up to a radius of 6.
    #[inline]
    pub fn pick_within(&self, cell: Cell, radius: u32, random: u32) -> Option<Cell> {
        struct Pick<'a>(&'a Layer, Cell, u32, u32);

        impl Job for Pick<'_> {
            type Output = Option<Cell>;

            #[inline(always)]
            fn run(self, bits: impl Bits) -> Option<Cell> {
                self.0.pick(bits, self.0, self.1, self.2, self.3)
            }
        }
        self.cpu.run(Pick(self, cell, radius, random))
    }

    /// `pick_within`, among the cells that `other` holds too.
    #[inline(always)]
    pub(super) fn pick(&self, bits: impl Bits, other: &Self, cell: Cell, radius: u32, random: u32) -> Option<Cell> {
        if radius > NEAR {
            return self.pick_far(bits, other, cell, radius, random);
        }
        let (mut words, others) = (self.near(cell, radius), other.near(cell, radius));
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

    /// Whether `pick_within` would find a cell.
    #[inline(always)]
    pub(super) fn any_within(&self, cell: Cell, radius: u32) -> bool {
        if radius > NEAR {
            return self.runs(self, cell, radius).any(|(_, run)| run != 0);
        }
        let [a, b, c, d] = self.near(cell, radius);
        a | b | c | d != 0
    }

    /// The square around `cell` as four tiles, shifted so that its left column is their first.
    #[inline(always)]
    fn near(&self, cell: Cell, radius: u32) -> [u64; 4] {
        let (left, top) = (cell.x() + MARGIN_X - radius, cell.y() + MARGIN_Y - radius);
        let first = (left / 16) as usize * self.tiles_down + (top / 4) as usize;
        let (west, east) = (&self.tiles[first..first + 4], &self.tiles[first + self.tiles_down..][..4]);
        let shift = left % 16;
        let from_west = ROWS * (0xffff >> shift);
        let mut words = SQUARES[radius as usize][top as usize % 4];
        for i in 0..4 {
            words[i] &= west[i] >> shift & from_west | east[i] << (16 - shift) & !from_west;
        }
        words
    }

    fn pick_far(&self, bits: impl Bits, other: &Self, cell: Cell, radius: u32, random: u32) -> Option<Cell> {
        let mut rank = below(self.runs(other, cell, radius).map(|(_, run)| run.count_ones()).sum(), random);
        for ((x, y), run) in self.runs(other, cell, radius) {
            match rank.checked_sub(run.count_ones()) {
                Some(rest) => rank = rest,
                None => return Some(self.grid.cell(x + bits.select(run, rank), y)),
            }
        }
        None
    }

    /// A square of any size, without its centre, as runs of sixteen cells and where each starts.
    fn runs(&self, other: &Self, cell: Cell, radius: u32) -> impl Iterator<Item = ((u32, u32), u64)> {
        let across = span(cell.x(), radius, self.grid.width);
        let (left, right) = (across.start, across.end - 1);
        let starts = span(cell.y(), radius, self.grid.height)
            .flat_map(move |y| (left / 16..right / 16 + 1).map(move |column| (column * 16, y)));
        starts.map(move |(x, y)| {
            let (tile, bit) = self.locate(x, y);
            let inside = (0xffff << left.saturating_sub(x)) & (0xffff >> (x + 15).saturating_sub(right));
            let centre = u64::from(y == cell.y() && x / 16 == cell.x() / 16) << (cell.x() % 16);
            ((x, y), (self.tiles[tile] & other.tiles[tile]) >> bit & inside & !centre)
        })
    }

    #[inline(always)]
    fn locate(&self, x: u32, y: u32) -> (usize, u32) {
        let (x, y) = (x + MARGIN_X, y + MARGIN_Y);
        ((x / 16) as usize * self.tiles_down + (y / 4) as usize, y % 4 * 16 + x % 16)
    }
}
