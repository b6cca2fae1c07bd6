//! Deals names from a theme's lists, no two alike.

use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::english::{self, capitalised};
use crate::random::{self, Stream};
use crate::theme::Theme;
use crate::theme::template::Template;

/// Deals from a list, using every entry before any comes round again.
pub(super) struct Deck {
    entries: Vec<Template>,
    dealt: usize,
    random: Stream,
}

impl Deck {
    pub fn new(theme: &Theme, list: &str, seed: u64) -> Self {
        let mut random = random::stream(seed, list, 0);
        let mut entries = theme.name_list(list).cloned().unwrap_or_default();
        entries.shuffle(&mut random);
        Self { entries, dealt: 0, random }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn deal(&mut self) -> Option<String> {
        let entry = self.entries.get(self.dealt.checked_rem(self.entries.len())?)?;
        self.dealt += 1;
        Some(entry.spelling(self.random.random_range(0..entry.spellings().max(1))).trim().to_owned())
    }

    /// A name that is not yet taken, made by `shape`; or failing that, the last one tried.
    fn try_new(
        &mut self,
        taken: &mut Taken,
        fallback: &str,
        shape: impl Fn(String) -> String,
    ) -> Result<String, String> {
        let mut name = fallback.to_owned();
        for _ in 0..self.entries.len().min(24) * 2 {
            name = shape(self.deal().unwrap_or_default());
            if taken.names.insert(name.clone()) {
                return Ok(name);
            }
        }
        Err(name)
    }

    /// As `try_new`, but a name that is taken is numbered.
    pub fn deal_new(&mut self, taken: &mut Taken, fallback: &str, shape: impl Fn(String) -> String) -> String {
        self.try_new(taken, fallback, shape).unwrap_or_else(|name| taken.number(name))
    }

    /// A large world has more houses than a theme has surnames, so the later ones join two.
    pub fn deal_surname(&mut self, taken: &mut Taken, fallback: &str) -> String {
        self.try_new(taken, fallback, |name| name).unwrap_or_else(|last| {
            // Skip ahead at random, or the deck would stop at the same few entries every time.
            self.dealt += self.random.random_range(0..=self.entries.len());
            let first = self.deal().unwrap_or(last);
            self.deal_new(taken, &first, |second| if second == first { second } else { format!("{first}-{second}") })
        })
    }
}

/// The names in use, and the last ordinal given to each name that has been repeated.
#[derive(Default)]
pub(super) struct Taken {
    pub names: FxHashSet<String>,
    repeats: FxHashMap<String, i64>,
}

impl Taken {
    /// Takes `name`, or if it is gone, "`name` the Second" and so on.
    pub fn number(&mut self, name: String) -> String {
        let repeats = self.repeats.entry(name.clone()).or_insert(1);
        let mut candidate = name.clone();
        while !self.names.insert(candidate.clone()) {
            *repeats += 1;
            candidate = format!("{name} the {}", capitalised(&english::ordinal(*repeats)));
        }
        candidate
    }
}
