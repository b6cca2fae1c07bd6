//! What a rule set needs of a map, so that it can be compiled once for each way of storing one.

use super::Table;
use super::bits::Bits;

/// A way to store sets of cells. All layouts give the same answers.
pub(crate) trait Layout: Clone {
    /// A cell.
    type Spot: Copy;
    /// A cell, and those at most some radius from it in both x and y.
    type Square: Copy;
    type Set: Clone;
    /// Storage by cell or by character. It must be able to hold twice as many values as there are cells.
    type Table<T: Copy>: Table<T> + Clone;

    /// Whether a world's tables can outgrow the CPU's cache.
    const IS_LARGE: bool;

    fn new_set(&self) -> Self::Set;
    /// The length that a table needs to be indexed by `slot`.
    fn slots(&self) -> usize;
    /// The cell with this number, counting in reading order.
    fn spot(&self, number: u32) -> Self::Spot;
    /// The index of `spot` in a table with a value for each cell.
    fn slot(spot: Self::Spot) -> usize;
    /// Which ninth of the map holds `spot`, in reading order.
    fn region(&self, spot: Self::Spot) -> usize;

    fn square(centre: Self::Spot, radius: u32) -> Self::Square;
    fn centre(square: &Self::Square) -> Self::Spot;
    fn recentre(square: &mut Self::Square, centre: Self::Spot);

    fn insert(&self, set: &mut Self::Set, spot: Self::Spot);
    fn remove(&self, set: &mut Self::Set, spot: Self::Spot);
    fn contains(&self, set: &Self::Set, spot: Self::Spot) -> bool;

    /// Whether `set` holds any cell of `square`.
    fn meets(&self, set: &Self::Set, square: Self::Square) -> bool;

    /// A random cell of `square` that is in all of `sets`. Its centre must be missing from at least one of them.
    fn pick<const N: usize>(
        &self,
        bits: impl Bits,
        sets: [&Self::Set; N],
        square: Self::Square,
        random: u32,
    ) -> Option<Self::Spot>;

    /// Picks a cell of `square` from `set`, removes it, and adds the centre, which `set` must not already hold.
    #[inline(always)]
    fn trade(&self, bits: impl Bits, set: &mut Self::Set, square: Self::Square, random: u32) -> Option<Self::Spot> {
        let picked = self.pick(bits, [set], square, random)?;
        self.insert(set, Self::centre(&square));
        self.remove(set, picked);
        Some(picked)
    }

    /// Visits, in reading order, each cell of `square` that `set` does not hold.
    fn each_outside(&self, set: &Self::Set, square: Self::Square, visit: impl FnMut(Self::Spot));
}
