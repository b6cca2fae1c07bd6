//! Sets of cells as bitboards, so that "a random cell within r" is a few masks and a select.
//!
//! Every pick counts the qualifying cells in reading order and takes number `random * count / 2^32`,
//! so the result depends neither on the layout nor on the CPU.

pub(crate) mod bits;
mod layer;
mod layout;
mod small;
mod strips;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use layer::Layer;
pub(crate) use layout::Layout;
pub(crate) use small::SmallGrid;
pub(crate) use strips::StripGrid;
pub(crate) use table::Table;

/// Small enough that a cell's bit in a set has a 32-bit number.
const MAX_SIDE: u32 = 32_000;

/// A bounded map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    width: u32,
    height: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Cell {
    x: u16,
    y: u16,
}

impl Grid {
    /// Each side is from 1 to `MAX_SIDE`.
    pub fn new(width: u32, height: u32) -> Self {
        debug_assert!([width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)));
        Self { width, height }
    }

    #[inline(always)]
    pub fn cell(&self, x: u32, y: u32) -> Cell {
        debug_assert!(x < self.width && y < self.height);
        Cell { x: x as u16, y: y as u16 }
    }

    #[inline(always)]
    fn numbered(&self, number: u32) -> Cell {
        self.cell(number % self.width, number / self.width)
    }

    /// Which ninth of the map holds `cell`, in reading order.
    #[inline(always)]
    fn region(&self, cell: Cell) -> usize {
        // Going by the middle of a cell makes the division symmetric.
        let third = |at: u32, side: u32| usize::from(6 * at + 3 > 2 * side) + usize::from(6 * at + 3 > 4 * side);
        3 * third(cell.y(), self.height) + third(cell.x(), self.width)
    }
}

impl Cell {
    #[inline(always)]
    pub fn x(self) -> u32 {
        u32::from(self.x)
    }

    #[inline(always)]
    pub fn y(self) -> u32 {
        u32::from(self.y)
    }
}

/// Scales a random word to `0..count`.
#[inline(always)]
pub(crate) fn below(count: u32, random: u32) -> u32 {
    ((u64::from(random) * u64::from(count)) >> 32) as u32
}

/// The coordinates at most `radius` from `centre` on a side of the map.
#[inline(always)]
fn span(centre: u32, radius: u32, side: u32) -> std::ops::Range<u32> {
    centre.saturating_sub(radius)..centre.saturating_add(radius).min(side - 1) + 1
}
