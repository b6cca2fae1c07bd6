//! Work on every thread, or in order on this one without the feature `threads`. The results are the same.

/// `work` on each item, in order. Each item is a task of its own, since their costs may differ a hundredfold.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        items.par_iter().with_max_len(1).map(work).collect()
    }
    #[cfg(not(feature = "threads"))]
    items.iter().map(work).collect()
}

/// As `map`, for work that changes its item.
pub(crate) fn map_mut<T: Send, U: Send>(items: &mut [T], work: impl Fn(&mut T) -> U + Send + Sync) -> Vec<U> {
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        items.par_iter_mut().with_max_len(1).map(work).collect()
    }
    #[cfg(not(feature = "threads"))]
    items.iter_mut().map(work).collect()
}
