//! Cells (one repeat of one condition each), and the shards that divide them among jobs.

use std::str::FromStr;

use super::Plan;
use crate::random;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    /// Its position in the plan.
    pub(super) index: usize,
    /// An index into the plan's conditions.
    pub(super) condition: usize,
    /// From 1.
    pub(super) repeat: usize,
    pub(super) seed: u64,
    /// A hash of everything that the outcome depends on.
    pub(super) key: u64,
}

impl Plan {
    /// Every cell, a condition at a time. A seed depends on the cell's own fields and on no other cell.
    pub fn cells(&self) -> Vec<Cell> {
        let cell = |index: usize| {
            let (position, repeat) = (index / self.repeats, index % self.repeats + 1);
            let condition = &self.conditions[position];
            // Seeds have 48 bits, so that a spreadsheet, which keeps 15 digits, does not round them.
            let seed = random::derive(self.seed, &condition.identity, repeat as u64) >> 16;
            Cell { index, condition: position, repeat, seed, key: random::derive(seed, "cell", condition.inputs) }
        };
        (0..self.conditions.len() * self.repeats).map(cell).collect()
    }

    /// Such as `setting = revenge, profiles = 2, repeat 7`.
    pub fn describe(&self, cell: &Cell) -> String {
        let labels = self.labels(&self.conditions[cell.condition]);
        labels.map(|(factor, level)| format!("{factor} = {level}, ")).collect::<String>()
            + &format!("repeat {}", cell.repeat)
    }
}

/// Part `number` (from 1) of a plan cut into `of` parts. Cells go round-robin, so each part gets quick and slow ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(super) number: usize,
    of: usize,
}

impl Shard {
    pub(super) fn holding(cell: &Cell, of: usize) -> Self {
        Self { number: cell.index % of + 1, of }
    }

    pub fn holds(self, cell: &Cell) -> bool {
        self == Self::holding(cell, self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (number, of) = text.split_once('/')?;
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        };
        parse().filter(|shard| (1..=shard.of).contains(&shard.number)).ok_or("write it like 2/4, counting from 1")
    }
}
