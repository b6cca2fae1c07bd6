//! The quest-set problem under the author's rules, for the GA core. No operator ever breaks a rule.

use std::cell::RefCell;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Board, Set, Task};
use crate::evolve::{Limits, Problem, Random, Search, Tournament};

const POPULATION: usize = 30;
const GENERATIONS: u32 = 30;
/// More than any quest can cost, so that a fuller set always wins.
const COST_OF_A_GAP: f64 = 1e9;

/// The search problem. A genome is a sorted set without conflicts, which is short if no more quests fit.
pub(super) struct Sets<'a> {
    task: &'a Task<'a>,
    /// Scratch space for `build`, which leaves it empty.
    board: RefCell<Board<'a>>,
}

impl<'a> Sets<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        Self { task, board: RefCell::new(Board::new(task.conflicts)) }
    }

    /// The best set that breeding finds; never worse than `known`.
    pub fn evolve(&self, known: Option<Set>, seed: u64) -> Set {
        // Weak selection and much mutation: repair pulls every child towards the same cheap quests.
        let strategy = Tournament { entrants: 2, mutation: 0.9, elite: 2, ..Tournament::new(POPULATION) };
        let founders = known.into_iter().chain([self.build(&[])]);
        let mut search =
            Search::new(strategy, Limits::default().generations(GENERATIONS), seed).with_founders(founders);
        search.run(self);
        search.best().map(|best| best.genome.clone()).unwrap_or_default()
    }

    /// Takes a contrary quest if one is needed, then what fits of `wanted`, and then the cheapest that fit.
    pub fn build(&self, wanted: &[usize]) -> Set {
        let Task { candidates, size, needs_contrary, .. } = *self.task;
        let in_turn = || wanted.iter().copied().chain(0..candidates.len());
        let contrary = needs_contrary.then(|| in_turn().find(|&place| candidates[place].contrary)).flatten();
        let (mut board, mut set) = (self.board.borrow_mut(), Vec::with_capacity(size));
        for place in contrary.into_iter().chain(in_turn()) {
            if set.len() == size {
                break;
            }
            if board.allows(candidates[place].quest) {
                board.take(candidates[place].quest);
                set.push(place);
            }
        }
        set.iter().for_each(|&place| board.release(candidates[place].quest));
        set.sort_unstable();
        set
    }

    /// A random candidate to try in `set`: usually one no costlier than its costliest, as those are likelier to help.
    fn newcomer(&self, set: &[usize], random: &mut Random) -> usize {
        let all = self.task.candidates.len();
        let dearest = set.last().filter(|_| set.len() == self.task.size && random.random_range(0..8) > 0);
        random.random_range(0..dearest.map_or(all, |&place| place + 1))
    }
}

impl Problem for Sets<'_> {
    type Genome = Set;

    fn random(&self, random: &mut Random) -> Set {
        let reach = self.task.candidates.len().min(4 * self.task.size);
        self.build(&(0..self.task.size.div_ceil(2)).map(|_| random.random_range(0..reach)).collect::<Vec<_>>())
    }

    fn cross(&self, first: &mut Set, second: &mut Set, random: &mut Random) {
        let mut both = [&first[..], second].concat();
        both.shuffle(random);
        *first = self.build(&both);
        both.sort_unstable();
        *second = self.build(&both);
    }

    fn mutate(&self, set: &mut Set, random: &mut Random) {
        // A full set drops its costliest member; `build` puts it back only if nothing cheaper now fits.
        let kept = &set[..set.len().min(self.task.size - 1)];
        *set = self.build(&[&[self.newcomer(set, random)], kept].concat());
    }

    fn evaluate(&self, set: &Set, _: u64) -> f64 {
        -self.task.cost(set) - COST_OF_A_GAP * (self.task.size - set.len()) as f64
    }
}
