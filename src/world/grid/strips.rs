//! A large map, cut into strips sixteen cells wide, so that sixteen rows of a strip load as one vector.

use super::bits::Bits;
use super::{Cell, Grid, Layout, below, span};

/// The cells in a row of a strip, and the rows in a `Window`.
const SIDE: u32 = 16;
/// The largest radius whose square fits a `Window`.
const NEAR: u32 = 7;

/// Strip after strip, each from the top down. Empty strips and rows surround the map, so a window needs no clipping.
/// A row is kept as bytes, so that any four of them read as one word.
type Rows = Box<[[u8; 2]]>;

/// Sixteen rows of sixteen cells from the top left corner of a square, four rows a word.
type Window = [u64; 4];

/// The cells of a `Window` that a square of one radius covers.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Masks {
    whole: Window,
    /// Without the centre.
    around: Window,
}

/// By radius.
static MASKS: [Masks; NEAR as usize + 1] = {
    let mut table = [Masks { whole: [0; _], around: [0; _] }; _];
    let mut radius = 0;
    while radius <= NEAR as usize {
        let mut row = 0;
        while row <= 2 * radius {
            table[radius].whole[row / 4] |= ((2 << (2 * radius)) - 1) << (row % 4 * 16);
            row += 1;
        }
        table[radius].around = table[radius].whole;
        table[radius].around[radius / 4] ^= 1 << (radius % 4 * 16 + radius);
        radius += 1;
    }
    table
};

/// The number of a cell's bit in a set.
#[derive(Clone, Copy)]
pub(crate) struct Spot(u32);

impl Spot {
    #[inline(always)]
    fn row(self) -> usize {
        (self.0 / SIDE) as usize
    }

    #[inline(always)]
    fn column(self) -> u32 {
        self.0 % SIDE
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Square {
    centre: Spot,
    radius: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StripGrid {
    grid: Grid,
    /// The bits in a strip. A power of two, so that converting a `Spot` to a `Cell` needs no division.
    stride: u32,
}

impl StripGrid {
    pub fn new(grid: Grid) -> Self {
        Self { grid, stride: (NEAR + grid.height + SIDE).next_power_of_two() * SIDE }
    }

    #[inline(always)]
    pub fn spot_at(&self, cell: Cell) -> Spot {
        Spot((cell.x() / SIDE + 1) * self.stride + (cell.y() + NEAR) * SIDE + cell.x() % SIDE)
    }

    #[inline(always)]
    pub fn cell(&self, spot: Spot) -> Cell {
        let (strip, within) = (spot.0 >> self.stride.trailing_zeros(), spot.0 & (self.stride - 1));
        self.grid.cell((strip - 1) * SIDE + spot.column(), within / SIDE - NEAR)
    }

    /// The top left corner of a square whose radius is at most `NEAR`.
    #[inline(always)]
    fn corner(&self, Square { centre, radius }: Square) -> Spot {
        let crossing = u32::from(centre.column() < radius) * (self.stride - SIDE);
        Spot(centre.0 - radius * (SIDE + 1) - crossing)
    }

    /// Bit number `bit`, in reading order, of the window at `corner`.
    #[inline(always)]
    fn in_window(&self, corner: Spot, bit: u32) -> Spot {
        let crossing = u32::from(corner.column() + bit % SIDE >= SIDE) * (self.stride - SIDE);
        Spot(corner.0 + bit + crossing)
    }

    /// What all of `sets` hold of the cells that `mask` marks in the window at `corner`.
    #[inline(always)]
    fn window<const N: usize>(&self, sets: [&Rows; N], corner: Spot, mask: &Window) -> Window {
        let (west, indent) = (corner.row(), corner.column());
        let east = west + (self.stride / SIDE) as usize;
        let mut words = *mask;
        let from_west = 0x0001_0001_0001_0001 * (0xffff >> indent);
        for set in sets {
            let set = &set[..east + SIDE as usize];
            let fours = |top: usize| set[top..][..SIDE as usize].as_flattened().as_chunks().0;
            let (west, east) = (fours(west), fours(east));
            for i in 0..4 {
                let (west, east) = (u64::from_le_bytes(west[i]), u64::from_le_bytes(east[i]));
                words[i] &= west >> indent & from_west | east << (SIDE - indent) & !from_west;
            }
        }
        words
    }

    #[cold]
    fn meets_far(&self, set: &Rows, square: Square) -> bool {
        self.runs(square).any(|(start, inside)| row(set, start) & inside != 0)
    }

    #[cold]
    fn pick_far(&self, bits: impl Bits, sets: &[&Rows], square: Square, random: u32) -> Option<Spot> {
        let held = || {
            self.runs(square).map(|(start, inside)| {
                let centre = u16::from(start.row() == square.centre.row()) << square.centre.column();
                (start, sets.iter().fold(inside & !centre, |shared, set| shared & row(set, start)))
            })
        };
        let mut rank = below(held().map(|(_, run)| run.count_ones()).sum(), random);
        for (start, run) in held() {
            match rank.checked_sub(run.count_ones()) {
                Some(rest) => rank = rest,
                None => return Some(Spot(start.0 + bits.select(run.into(), rank))),
            }
        }
        None
    }

    /// Each strip row that a square of any size covers, in reading order: its first spot, and a mask of covered cells.
    #[inline(always)]
    fn runs(&self, Square { centre, radius }: Square) -> impl Iterator<Item = (Spot, u16)> {
        let centre = self.cell(centre);
        let across = span(centre.x(), radius, self.grid.width);
        let (left, right) = (across.start, across.end - 1);
        span(centre.y(), radius, self.grid.height).flat_map(move |y| {
            (left / SIDE..right / SIDE + 1).map(move |strip| {
                let x = strip * SIDE;
                let inside = (u16::MAX << left.saturating_sub(x)) & (u16::MAX >> (x + SIDE - 1).saturating_sub(right));
                (self.spot_at(self.grid.cell(x, y)), inside)
            })
        })
    }
}

/// The row of a strip that holds `spot`.
#[inline(always)]
fn row(set: &Rows, spot: Spot) -> u16 {
    u16::from_le_bytes(set[spot.row()])
}

impl Layout for StripGrid {
    type Spot = Spot;
    type Square = Square;
    type Set = Rows;
    type Table<T: Copy> = Vec<T>;

    const IS_LARGE: bool = true;

    fn new_set(&self) -> Rows {
        vec![[0; 2]; self.slots() / SIDE as usize].into()
    }

    fn slots(&self) -> usize {
        (self.grid.width.div_ceil(SIDE) as usize + 2) * self.stride as usize
    }

    #[inline(always)]
    fn spot(&self, number: u32) -> Spot {
        self.spot_at(self.grid.numbered(number))
    }

    #[inline(always)]
    fn slot(spot: Spot) -> usize {
        spot.0 as usize
    }

    #[inline(always)]
    fn region(&self, spot: Spot) -> usize {
        self.grid.region(self.cell(spot))
    }

    #[inline(always)]
    fn square(centre: Spot, radius: u32) -> Square {
        Square { centre, radius }
    }

    #[inline(always)]
    fn centre(square: &Square) -> Spot {
        square.centre
    }

    #[inline(always)]
    fn recentre(square: &mut Square, centre: Spot) {
        square.centre = centre;
    }

    #[inline(always)]
    fn insert(&self, set: &mut Rows, spot: Spot) {
        set[spot.row()] = (row(set, spot) | 1 << spot.column()).to_le_bytes();
    }

    #[inline(always)]
    fn remove(&self, set: &mut Rows, spot: Spot) {
        set[spot.row()] = (row(set, spot) & !(1 << spot.column())).to_le_bytes();
    }

    #[inline(always)]
    fn contains(&self, set: &Rows, spot: Spot) -> bool {
        row(set, spot) >> spot.column() & 1 == 1
    }

    #[inline(always)]
    fn meets(&self, set: &Rows, square: Square) -> bool {
        match MASKS.get(square.radius as usize) {
            Some(masks) => {
                self.window([set], self.corner(square), &masks.whole).iter().fold(0, |any, word| any | word) != 0
            }
            None => self.meets_far(set, square),
        }
    }

    /// Leaves out the centre even if the sets hold it.
    #[inline(always)]
    fn pick<const N: usize>(&self, bits: impl Bits, sets: [&Rows; N], square: Square, random: u32) -> Option<Spot> {
        let Some(masks) = MASKS.get(square.radius as usize) else {
            // Borrowing a copy lets `sets` itself stay in registers on the usual path.
            return self.pick_far(bits, &{ sets }, square, random);
        };
        let corner = self.corner(square);
        let words = self.window(sets, corner, &masks.around);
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
        Some(self.in_window(corner, i as u32 * 64 + bits.select(words[i], rank - before[i])))
    }

    #[inline(always)]
    fn each_outside(&self, set: &Rows, square: Square, mut visit: impl FnMut(Spot)) {
        for (start, inside) in self.runs(square) {
            let mut rest = inside & !row(set, start);
            while rest != 0 {
                visit(Spot(start.0 + rest.trailing_zeros()));
                rest &= rest - 1;
            }
        }
    }
}
