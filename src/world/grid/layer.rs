//! A set of cells bundled with its map, for rules (the society's) that are not generic over `Layout`.

use super::bits::{Bits, Cpu, Job};
use super::{Cell, Grid, Layout, StripGrid};

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    map: StripGrid,
    set: <StripGrid as Layout>::Set,
    cpu: Cpu,
}

impl Layer {
    pub fn new(grid: &Grid) -> Self {
        let map = StripGrid::new(*grid);
        Self { set: map.new_set(), map, cpu: Cpu::detect() }
    }

    pub fn clear_all(&mut self) {
        self.set.fill([0; 2]);
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.map.insert(&mut self.set, self.map.spot_at(cell));
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.map.remove(&mut self.set, self.map.spot_at(cell));
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.map.contains(&self.set, self.map.spot_at(cell))
    }

    /// One of the set's cells, other than `cell`, at most `radius` from it in both x and y; each is as likely.
    /// Quickest up to a radius of 7.
    #[inline]
    pub fn pick_within(&self, cell: Cell, radius: u32, random: u32) -> Option<Cell> {
        self.cpu.run(Pick { layer: self, cell, radius, random })
    }
}

/// The arguments of `pick_within`, as a `Job` for the CPU's fastest instructions.
struct Pick<'a> {
    layer: &'a Layer,
    cell: Cell,
    radius: u32,
    random: u32,
}

impl Job for Pick<'_> {
    type Output = Option<Cell>;

    #[inline(always)]
    fn run(self, bits: impl Bits) -> Option<Cell> {
        let Layer { map, set, .. } = self.layer;
        let square = StripGrid::square(map.spot_at(self.cell), self.radius);
        map.pick(bits, [set], square, self.random).map(|spot| map.cell(spot))
    }
}
