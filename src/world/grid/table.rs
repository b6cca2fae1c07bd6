//! Tables with a value for each cell or each character, on the heap or inline.

use std::ops::{Index, IndexMut};

/// Values by a dense index.
pub(crate) trait Table<T: Copy>: Index<usize, Output = T> + IndexMut<usize> {
    /// The indices below `len` are usable.
    fn filled(len: usize, value: T) -> Self;

    /// Makes the indices below `len` usable; any that are new hold `value`.
    fn extend_to(&mut self, len: usize, value: T);
}

impl<T: Copy> Table<T> for Vec<T> {
    fn filled(len: usize, value: T) -> Self {
        vec![value; len]
    }

    #[inline(always)]
    fn extend_to(&mut self, len: usize, value: T) {
        if self.len() < len {
            self.resize(len, value);
        }
    }
}

/// A table of at most 256 values that lies within its owner, and so needs neither a pointer nor a bounds check.
#[derive(Clone)]
pub(crate) struct Inline<T>([T; 256]);

impl<T: Copy> Table<T> for Inline<T> {
    fn filled(len: usize, value: T) -> Self {
        debug_assert!(len <= 256);
        Self([value; 256])
    }

    #[inline(always)]
    fn extend_to(&mut self, len: usize, _: T) {
        debug_assert!(len <= self.0.len());
    }
}

impl<T> Index<usize> for Inline<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.0[index % 256]
    }
}

impl<T> IndexMut<usize> for Inline<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index % 256]
    }
}
