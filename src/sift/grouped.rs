//! Many short lists in one allocation.

/// Items in groups that are numbered from 0.
pub(super) struct Grouped<T> {
    items: Vec<T>,
    /// Where each group begins, and the last one ends.
    starts: Vec<u32>,
}

impl<T: Copy + Default> Grouped<T> {
    /// `pairs` gives each item after its group, which is below `groups`. It is called twice. A group keeps their order.
    pub fn new<I: Iterator<Item = (usize, T)>>(groups: usize, pairs: impl Fn() -> I) -> Self {
        let mut starts = vec![0_u32; groups + 1];
        pairs().for_each(|(group, _)| starts[group + 1] += 1);
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let (mut items, mut next) = (vec![T::default(); starts[groups] as usize], starts.clone());
        pairs().for_each(|(group, item)| {
            items[next[group] as usize] = item;
            next[group] += 1;
        });
        Self { items, starts }
    }

    /// Empty if there is no such group.
    #[inline]
    pub fn get(&self, group: usize) -> &[T] {
        let Some(&[start, end, ..]) = self.starts.get(group..) else { return &[] };
        &self.items[start as usize..end as usize]
    }

    /// The number of items in all groups.
    pub fn total(&self) -> usize {
        self.items.len()
    }

    pub fn sort_each(&mut self)
    where
        T: Ord,
    {
        self.starts.windows(2).for_each(|ends| self.items[ends[0] as usize..ends[1] as usize].sort_unstable());
    }
}
