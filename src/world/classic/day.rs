//! A world from its founding to its last day, and the choices that make up a turn.

use std::convert::identity;
use std::hint::cold_path;

use rand::Rng;

use super::colony::Colony;
use super::luck::{Turn, deal};
use crate::chronicle::{Action, Detail, Event, Sink};
use crate::world::grid::bits::{Bits, Cpu, Job, prefetch};
use crate::world::grid::{Layout, below};
use crate::world::{Census, Profile};

/// How many turns ahead a rat is fetched from memory.
const LOOK_AHEAD: usize = 6;

/// The days of a colony up to `last_day`, as a job for the CPU's fastest instructions.
struct Days<'a, L: Layout, S> {
    colony: &'a mut Colony<L>,
    last_day: i32,
    sink: &'a mut S,
}

impl<L: Layout, S: Sink> Job for Days<'_, L, S> {
    type Output = u64;

    #[inline(always)]
    fn run(self, bits: impl Bits) -> u64 {
        self.colony.live(bits, self.last_day, self.sink)
    }
}

impl<L: Layout> Colony<L> {
    pub fn start(&mut self, profiles: &[Profile], seed: u64, sink: &mut impl Sink) {
        self.reset(profiles, seed);
        self.found(sink);
    }

    pub fn advance_to(&mut self, cpu: Cpu, last_day: u32, sink: &mut impl Sink) {
        self.agent_days += cpu.run(Days { colony: self, last_day: last_day as i32, sink });
    }

    pub fn census(&self) -> Census {
        Census { characters: self.characters, agent_days: self.agent_days }
    }

    fn found(&mut self, sink: &mut impl Sink) {
        for rank in 0..self.config.founders.min(self.config.cells()) {
            let spot = loop {
                let spot = self.map.spot(below(self.config.cells(), self.random.next_u32()));
                if self.map.contains(&self.empty, spot) {
                    break spot;
                }
            };
            let (rat, sex) = self.add_rat(spot, rank % self.profiles, rank, None);
            self.emit(sink, Action::ARRIVE, rat, |arrival| Event { detail: Some(sex), ..arrival });
        }
    }

    /// Simulates each day up to `last_day`, and returns the number of turns taken.
    #[inline(always)]
    fn live(&mut self, bits: impl Bits, last_day: i32, sink: &mut impl Sink) -> u64 {
        let (mut turns, mut taken) = (Vec::new(), 0);
        while self.day < last_day && self.population > 0 {
            self.day += 1;
            self.drop_food();
            turns.resize(self.population, Turn::default());
            deal(&mut turns, &mut self.random);
            let (day, mut waiting) = (self.day, turns.iter());
            while let Some(turn) = waiting.next() {
                // Turns come in random order, so on a large map each rat would be a cache miss unless prefetched.
                if L::IS_LARGE
                    && let Some(coming) = waiting.as_slice().get(LOOK_AHEAD)
                {
                    prefetch(&self.rats[coming.rat as usize]);
                }
                self.take_turn(bits, sink, day, turn);
            }
            taken += turns.len() as u64;
            self.bury();
        }
        taken
    }

    #[inline(always)]
    fn drop_food(&mut self) {
        let mut random = self.random.clone();
        for _ in 0..self.config.food_per_day {
            self.larder.add(&self.map, self.map.spot(below(self.config.cells(), random.next_u32())));
        }
        self.random = random;
    }

    /// One rat's turn. Most are plain moves, so the other branches are marked cold for the compiler to favour those.
    #[inline(always)]
    fn take_turn(&mut self, bits: impl Bits, sink: &mut impl Sink, day: i32, Turn { rat, luck }: &Turn) {
        let rat = *rat as usize;
        if day >= self.rats[rat].due {
            cold_path();
            if day >= self.rats[rat].starves_on(self.traits_of(rat)).min(self.rats[rat].dies_on) {
                return self.die(sink, rat);
            }
            self.pass_milestone(bits, sink, rat);
        }
        let me = &self.rats[rat];
        if luck.longing() < me.longing {
            cold_path();
            if !me.is_hungry(day, *luck) {
                return self.court(sink, rat, *luck);
            }
        }
        if self.larder.tempts(&self.map, me.range, me.is_hungry(day, *luck)) {
            cold_path();
            self.feed(bits, sink, rat, *luck);
        } else if let Some(spot) = self.map.trade(bits, &mut self.empty, me.range, luck.choice()) {
            self.settle(rat, spot);
            self.emit(sink, Action::MOVE, rat, identity);
        }
    }

    #[inline(always)]
    fn die(&mut self, sink: &mut impl Sink, rat: usize) {
        let me = &self.rats[rat];
        let (how, cause) =
            if self.day >= me.dies_on { (Detail::OLD_AGE, None) } else { (Detail::STARVATION, me.setback) };
        self.emit(sink, Action::DIE, rat, |death| Event { detail: Some(how), cause, ..death });
        self.lift(rat);
        self.dead.push(rat as u32);
    }
}
