//! What a rule set needs of a map, so that it can be compiled once for each way of storing one.

use super::bits::Bits;
use super::{Cell, Grid, Layer};

/// A way to store sets of cells. All layouts give the same answers.
pub(crate) trait Layout {
    /// A cell.
    type Spot: Copy;
    type Set;

    fn new_set(&self) -> Self::Set;
    /// Cells are numbered in reading order.
    fn spot(&self, number: u32) -> Self::Spot;
    fn number(&self, spot: Self::Spot) -> usize;
    /// Which ninth of the map holds `spot`, in reading order.
    fn region(&self, spot: Self::Spot) -> usize;

    fn insert(&self, set: &mut Self::Set, spot: Self::Spot);
    fn remove(&self, set: &mut Self::Set, spot: Self::Spot);
    fn contains(&self, set: &Self::Set, spot: Self::Spot) -> bool;

    /// Whether `set` holds `spot` or a cell within `radius` of it.
    fn reaches(&self, set: &Self::Set, spot: Self::Spot, radius: u32) -> bool;
    /// A cell within `radius` that both sets hold. They do not both hold `spot`.
    fn pick(
        &self,
        bits: impl Bits,
        sets: [&Self::Set; 2],
        spot: Self::Spot,
        radius: u32,
        random: u32,
    ) -> Option<Self::Spot>;
    /// Visits, in reading order, each cell at most `radius` from `spot` that `set` does not hold.
    fn each_outside(&self, set: &Self::Set, spot: Self::Spot, radius: u32, visit: impl FnMut(Self::Spot));
}

impl Layout for Grid {
    type Spot = Cell;
    type Set = Layer;

    fn new_set(&self) -> Layer {
        Layer::new(self)
    }

    #[inline(always)]
    fn spot(&self, number: u32) -> Cell {
        self.cell(number % self.width, number / self.width)
    }

    #[inline(always)]
    fn number(&self, cell: Cell) -> usize {
        (cell.y() * self.width + cell.x()) as usize
    }

    #[inline(always)]
    fn region(&self, cell: Cell) -> usize {
        Grid::region(self, cell)
    }

    #[inline(always)]
    fn insert(&self, set: &mut Layer, cell: Cell) {
        set.insert(cell);
    }

    #[inline(always)]
    fn remove(&self, set: &mut Layer, cell: Cell) {
        set.remove(cell);
    }

    #[inline(always)]
    fn contains(&self, set: &Layer, cell: Cell) -> bool {
        set.contains(cell)
    }

    #[inline(always)]
    fn reaches(&self, set: &Layer, cell: Cell, radius: u32) -> bool {
        set.contains(cell) | set.any_within(cell, radius)
    }

    #[inline(always)]
    fn pick(&self, bits: impl Bits, sets: [&Layer; 2], cell: Cell, radius: u32, random: u32) -> Option<Cell> {
        sets[0].pick(bits, sets[1], cell, radius, random)
    }

    #[inline(always)]
    fn each_outside(&self, set: &Layer, cell: Cell, radius: u32, visit: impl FnMut(Cell)) {
        self.square(cell, radius).filter(|&cell| !set.contains(cell)).for_each(visit);
    }
}
