//! A world from its founding to its last day, and the choices that make up a turn.

use std::ops::Range;

use rand::Rng;

use super::colony::Colony;
use super::luck::{Luck, Turn, deal};
use crate::chronicle::{Action, Detail, Event, EventId, Sink};
use crate::world::grid::bits::{Bits, Cpu, Job, prefetch};
use crate::world::grid::{Layout, below};
use crate::world::{Census, Profile};

/// How many turns ahead a rat is fetched from memory.
const LOOK_AHEAD: usize = 6;

struct Days<'a, L: Layout, S>(&'a mut Colony<L>, &'a mut S);

impl<L: Layout, S: Sink> Job for Days<'_, L, S> {
    type Output = u64;

    #[inline(always)]
    fn run(self, bits: impl Bits) -> u64 {
        self.0.live(bits, self.1)
    }
}

impl<L: Layout> Colony<L> {
    pub fn run(&mut self, cpu: Cpu, profiles: &[Profile], seed: u64, sink: &mut impl Sink) -> Census {
        self.reset(profiles, seed);
        self.found(sink);
        let agent_days = cpu.run(Days(self, sink));
        Census { characters: self.characters, agent_days }
    }

    fn found(&mut self, sink: &mut impl Sink) {
        for rank in 0..self.config.founders.min(self.config.cells()) {
            let spot = loop {
                let spot = self.map.spot(below(self.config.cells(), self.random.next_u32()));
                if self.map.contains(&self.empty, spot) {
                    break spot;
                }
            };
            let (rat, sex) = self.add_rat(spot, rank % self.traits.len() as u32, rank, None);
            self.emit(sink, Event { detail: Some(sex), ..self.event(Action::ARRIVE, rat) });
        }
    }

    /// Returns the number of turns taken.
    #[inline(always)]
    fn live(&mut self, bits: impl Bits, sink: &mut impl Sink) -> u64 {
        let mut taken = 0;
        while self.day < self.config.days as i32 && self.population > 0 {
            self.day += 1;
            self.drop_food();
            let count = self.population;
            deal(&mut self.turns, count, &mut self.random);
            let mut next = 0;
            loop {
                next = self.roam(bits, sink, next..count);
                if next == count {
                    break;
                }
                let Turn { rat, luck } = self.turns[next];
                self.take_turn(bits, sink, rat as usize, luck);
                next += 1;
            }
            taken += count as u64;
            self.bury();
        }
        taken
    }

    #[inline(always)]
    fn drop_food(&mut self) {
        let mut random = self.random.clone();
        for _ in 0..self.config.food_per_day {
            let spot = self.map.spot(below(self.config.cells(), random.next_u32()));
            self.rations[self.map.number(spot)] += 1;
            self.map.insert(&mut self.food, spot);
        }
        self.random = random;
    }

    /// Takes `turns` for as long as they are plain moves, as most are, and returns the first that it did not take.
    ///
    /// It is a short cut that `take_turn` could do without: a loop with no calls, whose state stays in registers.
    #[inline(always)]
    fn roam(&mut self, bits: impl Bits, sink: &mut impl Sink, turns: Range<usize>) -> usize {
        let (map, day, mut empty) = (&self.map, self.day, std::mem::take(&mut self.empty));
        let mut next = turns.start;
        while next < turns.end {
            // Turns come in random order, so on a large map each rat would otherwise be a wait for memory.
            if L::IS_LARGE && next + LOOK_AHEAD < turns.end {
                prefetch(&self.rats[self.turns[next + LOOK_AHEAD].rat as usize]);
            }
            let Turn { rat, luck } = self.turns[next];
            let me = &mut self.rats[rat as usize];
            if day >= me.starves_on || day >= me.milestone || luck.longing() < me.longing {
                break;
            }
            if map.reaches(&self.food, me.spot, me.smell) && me.is_hungry(day, luck) {
                break;
            }
            let Some(spot) = map.trade(bits, &mut empty, me.spot, me.smell, luck.choice()) else { break };
            me.spot = spot;
            self.occupants[map.number(spot)] = rat;
            next += 1;
        }
        self.empty = empty;
        if sink.wants(Action::MOVE) {
            for turn in turns.start..next {
                self.emit(sink, self.event(Action::MOVE, self.turns[turn].rat as usize));
            }
        } else {
            self.events += next - turns.start;
        }
        next
    }

    #[inline(always)]
    fn take_turn(&mut self, bits: impl Bits, sink: &mut impl Sink, rat: usize, luck: Luck) {
        let me = &self.rats[rat];
        if self.day >= me.starves_on.min(me.dies_on) {
            return self.die(sink, rat);
        }
        if self.day >= me.milestone {
            self.pass_milestone(bits, sink, rat);
        }
        let me = &self.rats[rat];
        let hungry = me.is_hungry(self.day, luck);
        if hungry && self.map.reaches(&self.food, me.spot, me.smell) {
            self.feed(bits, sink, rat, luck);
        } else if !hungry && luck.longing() < me.longing {
            self.court(sink, rat, luck);
        } else if let Some(spot) = self.map.pick(bits, [&self.empty], me.spot, me.smell, luck.choice()) {
            self.walk(sink, rat, spot);
        }
    }

    #[inline(always)]
    pub fn walk(&mut self, sink: &mut impl Sink, rat: usize, spot: L::Spot) -> EventId {
        self.lift(rat);
        self.put(rat, spot);
        self.emit(sink, self.event(Action::MOVE, rat))
    }

    #[inline(always)]
    fn die(&mut self, sink: &mut impl Sink, rat: usize) {
        let me = &self.rats[rat];
        let (how, cause) =
            if self.day >= me.dies_on { (Detail::OLD_AGE, None) } else { (Detail::STARVATION, me.setback) };
        self.emit(sink, Event { detail: Some(how), cause, ..self.event(Action::DIE, rat) });
        self.lift(rat);
        self.dead.push(rat as u32);
    }
}
