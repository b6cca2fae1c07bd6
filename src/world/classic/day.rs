//! A world from its founding to its last day, and the choices that make up a turn.

use rand::Rng;

use super::colony::Colony;
use super::luck::{Luck, Turn, deal};
use crate::chronicle::{Action, Detail, Event, EventId, Sink};
use crate::world::grid::bits::{Bits, Cpu, Job};
use crate::world::grid::{Layout, below};
use crate::world::{Census, Profile};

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
            let mut spot = self.random_spot();
            while !self.map.contains(&self.empty, spot) {
                spot = self.random_spot();
            }
            let (rat, sex) = self.add_rat(spot, rank % self.traits.len() as u32, rank, None);
            self.emit(sink, Event { detail: Some(sex), ..self.event(Action::ARRIVE, rat) });
        }
    }

    #[inline(always)]
    fn random_spot(&mut self) -> L::Spot {
        self.map.spot(below(self.config.cells(), self.random.next_u32()))
    }

    /// Returns the number of turns taken.
    #[inline(always)]
    fn live(&mut self, bits: impl Bits, sink: &mut impl Sink) -> u64 {
        let mut turns = std::mem::take(&mut self.turns);
        let mut taken = 0;
        while self.day < self.config.days as i32 && !self.rats.is_empty() {
            self.day += 1;
            self.drop_food();
            deal(&mut turns, self.rats.len(), &mut self.random);
            for &Turn { rat, luck } in &turns {
                self.take_turn(bits, sink, rat as usize, luck);
            }
            taken += turns.len() as u64;
            self.bury();
        }
        self.turns = turns;
        taken
    }

    #[inline(always)]
    fn drop_food(&mut self) {
        for _ in 0..self.config.food_per_day {
            let spot = self.random_spot();
            self.rations[self.map.number(spot)] += 1;
            self.map.insert(&mut self.food, spot);
        }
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
        } else if let Some(spot) = self.map.pick(bits, [&self.empty; 2], me.spot, me.smell, luck.choice()) {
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
