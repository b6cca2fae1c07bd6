//! Hands out names, for notes and knots, that differ in more than letter case.

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct UniqueNames {
    taken: FxHashSet<String>,
    /// Where each base's numbering has reached, so that many alike stay linear.
    numbers: FxHashMap<String, usize>,
}

impl UniqueNames {
    /// Whether `name` was still free.
    pub fn reserve(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_lowercase())
    }

    /// `base`, or if that is taken, `base` with `separator` and a number.
    pub fn claim(&mut self, base: &str, separator: char) -> String {
        let mut name = base.to_owned();
        while !self.reserve(&name) {
            let number = self.numbers.entry(base.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{base}{separator}{number}");
        }
        name
    }
}
