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

/// Masks of four tiles, one above another, for a square of some radius whose top row is some row of the first.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Masks {
    /// Every cell of the square's rows.
    rows: [u64; 4],
    /// The square without its centre, once its left column is the tiles' first.
    square: [u64; 4],
}

/// By radius, then by top row.
static MASKS: [[Masks; 4]; NEAR as usize + 1] = {
    let mut table = [[Masks { rows: [0; 4], square: [0; 4] }; 4]; NEAR as usize + 1];
    let mut entry = 0;
    while entry < table.len() * 4 {
        let (radius, top) = (entry / 4, entry % 4);
        let mut row = top;
        while row <= top + 2 * radius {
            let centre = if row == top + radius { 1 << radius } else { 0 };
            table[radius][top].rows[row / 4] |= 0xffff << (row % 4 * 16);
            table[radius][top].square[row / 4] |= ((2 << (2 * radius)) - 1 - centre) << (row % 4 * 16);
            row += 1;
        }
        entry += 1;
    }
    table
};

/// The eight tiles that hold a square.
struct Block {
    west: [u64; 4],
    east: [u64; 4],
    /// How far into the west tiles the square starts.
    indent: u32,
    masks: &'static Masks,
}

impl Block {
    /// The square without its centre, in four words whose bits are in reading order.
    #[inline(always)]
    fn square(&self) -> [u64; 4] {
        let from_west = ROWS * (0xffff >> self.indent);
        let mut words = self.masks.square;
        for (i, word) in words.iter_mut().enumerate() {
            *word &= self.west[i] >> self.indent & from_west | self.east[i] << (16 - self.indent) & !from_west;
        }
        words
    }
}

/// Column after column, each from the top down.
type Tiles = Box<[u64]>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct TiledGrid {
    grid: Grid,
    tiles_down: u32,
}

impl TiledGrid {
    pub fn new(grid: Grid) -> Self {
        Self { grid, tiles_down: (grid.height + MARGIN_Y) / 4 + 4 }
    }

    /// The tile and the bit.
    #[inline(always)]
    fn locate(&self, x: u32, y: u32) -> (usize, u32) {
        let (x, y) = (x + MARGIN_X, y + MARGIN_Y);
        ((x / 16 * self.tiles_down + y / 4) as usize, y % 4 * 16 + x % 16)
    }

    /// What all of `sets` hold around `cell`, for a radius of at most `NEAR`.
    #[inline(always)]
    fn block<const N: usize>(&self, sets: [&Tiles; N], cell: Cell, radius: u32) -> Block {
        let (left, top) = (cell.x() + MARGIN_X - radius, cell.y() + MARGIN_Y - radius);
        let west = (left / 16 * self.tiles_down + top / 4) as usize;
        let east = west + self.tiles_down as usize;
        let masks = &MASKS[radius as usize][top as usize % 4];
        let mut block = Block { west: [!0; 4], east: [!0; 4], indent: left % 16, masks };
        for set in sets {
            let set = &set[..east + 4];
            for i in 0..4 {
                block.west[i] &= set[west + i];
                block.east[i] &= set[east + i];
            }
        }
        block
    }

    /// The cell that is bit number `bit` of `Block::square`.
    #[inline(always)]
    fn in_square(&self, centre: Cell, radius: u32, bit: u32) -> Cell {
        let first_row = (centre.y() + MARGIN_Y - radius) / 4 * 4;
        self.grid.cell(centre.x() + bit % 16 - radius, first_row + bit / 16 - MARGIN_Y)
    }

    fn pick_far(&self, bits: impl Bits, sets: &[&Tiles], cell: Cell, radius: u32, random: u32) -> Option<Cell> {
        let mut rank = below(self.runs(sets, cell, radius).map(|(_, run)| run.count_ones()).sum(), random);
        for ((x, y), run) in self.runs(sets, cell, radius) {
            match rank.checked_sub(run.count_ones()) {
                Some(rest) => rank = rest,
                None => return Some(self.grid.cell(x + bits.select(run, rank), y)),
            }
        }
        None
    }

    /// What all of `sets` hold of a square of any size, without its centre: runs of sixteen cells, and where each starts.
    fn runs(&self, sets: &[&Tiles], cell: Cell, radius: u32) -> impl Iterator<Item = ((u32, u32), u64)> {
        let across = span(cell.x(), radius, self.grid.width);
        let (left, right) = (across.start, across.end - 1);
        let starts = span(cell.y(), radius, self.grid.height)
            .flat_map(move |y| (left / 16..right / 16 + 1).map(move |column| (column * 16, y)));
        starts.map(move |(x, y)| {
            let (tile, bit) = self.locate(x, y);
            let inside = (0xffff << left.saturating_sub(x)) & (0xffff >> (x + 15).saturating_sub(right));
            let centre = u64::from(y == cell.y() && x / 16 == cell.x() / 16) << (cell.x() % 16);
            ((x, y), sets.iter().fold(!0, |all, set| all & set[tile]) >> bit & inside & !centre)
        })
    }
}

impl Layout for TiledGrid {
    type Spot = Cell;
    type Set = Tiles;
    type Table<T: Copy> = Vec<T>;

    const IS_LARGE: bool = true;

    fn new_set(&self) -> Tiles {
        vec![0; (self.tiles_down * ((self.grid.width + MARGIN_X) / 16 + 2)) as usize].into()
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
    fn insert(&self, set: &mut Tiles, cell: Cell) {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        set[tile] |= 1 << bit;
    }

    #[inline(always)]
    fn remove(&self, set: &mut Tiles, cell: Cell) {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        set[tile] &= !(1 << bit);
    }

    #[inline(always)]
    fn contains(&self, set: &Tiles, cell: Cell) -> bool {
        let (tile, bit) = self.locate(cell.x(), cell.y());
        set[tile] >> bit & 1 == 1
    }

    #[inline(always)]
    fn reaches(&self, set: &Tiles, cell: Cell, radius: u32) -> bool {
        if radius > NEAR {
            return self.contains(set, cell) || self.runs(&[set], cell, radius).any(|(_, run)| run != 0);
        }
        let Block { west, east, indent, masks } = self.block([set], cell, radius);
        let (mut in_west, mut in_east) = (0, 0);
        for i in 0..4 {
            in_west |= west[i] & masks.rows[i];
            in_east |= east[i] & masks.rows[i];
        }
        let columns = ((2 << (2 * radius)) - 1) << indent;
        in_west & (ROWS * (columns & 0xffff)) | in_east & (ROWS * (columns >> 16)) != 0
    }

    /// Leaves out `cell` even if the sets hold it.
    #[inline(always)]
    fn pick<const N: usize>(
        &self,
        bits: impl Bits,
        sets: [&Tiles; N],
        cell: Cell,
        radius: u32,
        random: u32,
    ) -> Option<Cell> {
        if radius > NEAR {
            return self.pick_far(bits, &sets, cell, radius, random);
        }
        let words = self.block(sets, cell, radius).square();
        let (mut before, mut count) = ([0; 4], 0);
        for i in 0..4 {
            before[i] = count;
            count += words[i].count_ones();
        }
        if count == 0 {
            return None;
        }
        let rank = below(count, random);
        let i = usize::from(rank >= before[1]) + usize::from(rank >= before[2]) + usize::from(rank >= before[3]);
        Some(self.in_square(cell, radius, i as u32 * 64 + bits.select(words[i], rank - before[i])))
    }

    #[inline(always)]
    fn each_outside(&self, set: &Tiles, cell: Cell, radius: u32, mut visit: impl FnMut(Cell)) {
        for y in span(cell.y(), radius, self.grid.height) {
            let across = span(cell.x(), radius, self.grid.width);
            for x in across.clone().step_by(16) {
                let (tile, bit) = self.locate(x, y);
                let (west, east) = (set[tile] >> (bit & !15), set[tile + self.tiles_down as usize] >> (bit & !15));
                let run = (west & 0xffff | east << 16) >> (bit % 16);
                let mut rest = !run & ((1 << (across.end - x).min(16)) - 1);
                while rest != 0 {
                    visit(self.grid.cell(x + rest.trailing_zeros(), y));
                    rest &= rest - 1;
                }
            }
        }
    }
}
