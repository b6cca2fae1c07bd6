//! What a rule set needs of a map, so that it can be compiled once for each way of storing one.

use super::Table;
use super::bits::Bits;

/// A way to store sets of cells. All layouts give the same answers.
pub(crate) trait Layout {
    /// A cell.
    type Spot: Copy;
    /// Only `new_set` makes one that can be used.
    type Set: Default;
    /// Has room for two values a cell.
    type Table<T: Copy>: Table<T>;

    /// Whether a world's tables can outgrow the CPU's cache.
    const IS_LARGE: bool;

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

    /// A cell within `radius` that all of `sets` hold. They do not all hold `spot`.
    fn pick<const N: usize>(
        &self,
        bits: impl Bits,
        sets: [&Self::Set; N],
        spot: Self::Spot,
        radius: u32,
        random: u32,
    ) -> Option<Self::Spot>;

    /// Picks a cell of `set`, which does not hold `spot`, and swaps the two.
    #[inline(always)]
    fn trade(
        &self,
        bits: impl Bits,
        set: &mut Self::Set,
        spot: Self::Spot,
        radius: u32,
        random: u32,
    ) -> Option<Self::Spot> {
        let picked = self.pick(bits, [set], spot, radius, random)?;
        self.insert(set, spot);
        self.remove(set, picked);
        Some(picked)
    }

    /// Visits, in reading order, each cell at most `radius` from `spot` that `set` does not hold.
    fn each_outside(&self, set: &Self::Set, spot: Self::Spot, radius: u32, visit: impl FnMut(Self::Spot));
}
