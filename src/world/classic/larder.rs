//! The food that lies on a map.

use crate::world::grid::{Layout, Table};

const HUNGRY: usize = true as usize;

#[derive(Clone)]
pub(super) struct Larder<L: Layout> {
    /// The cells that a rat would go to for food, indexed by `is_hungry`: an empty set, then the cells with food.
    tempting: [L::Set; 2],
    rations: L::Table<u32>,
}

impl<L: Layout> Larder<L> {
    pub fn new(map: &L) -> Self {
        Self { tempting: [map.new_set(), map.new_set()], rations: Table::filled(map.slots(), 0) }
    }

    /// The cells with at least one ration.
    #[inline(always)]
    pub fn cells(&self) -> &L::Set {
        &self.tempting[HUNGRY]
    }

    /// Whether a rat goes for food in `range`.
    #[inline(always)]
    pub fn tempts(&self, map: &L, range: L::Square, is_hungry: bool) -> bool {
        if L::IS_LARGE {
            is_hungry && map.meets(self.cells(), range)
        } else {
            // On a small map, testing a set costs less than a branch on hunger, which would often be mispredicted.
            map.meets(&self.tempting[usize::from(is_hungry)], range)
        }
    }

    #[inline(always)]
    pub fn add(&mut self, map: &L, spot: L::Spot) {
        self.rations[L::slot(spot)] += 1;
        map.insert(&mut self.tempting[HUNGRY], spot);
    }

    pub fn rations(&self, spot: L::Spot) -> u32 {
        self.rations[L::slot(spot)]
    }

    /// Lays `rations` on a cell that has none.
    pub fn stock(&mut self, map: &L, spot: L::Spot, rations: u32) {
        self.add(map, spot);
        self.rations[L::slot(spot)] = rations;
    }

    /// Takes a ration from a cell that has one.
    #[inline(always)]
    pub fn take(&mut self, map: &L, spot: L::Spot) {
        let rations = &mut self.rations[L::slot(spot)];
        *rations -= 1;
        if *rations == 0 {
            map.remove(&mut self.tempting[HUNGRY], spot);
        }
    }
}
