//! The turn of a hungry rat that smells food.

use std::convert::identity;

use rand::Rng;

use super::colony::Colony;
use super::luck::{Luck, roll};
use crate::chronicle::{Action, Event, EventId, Sink};
use crate::world::grid::Layout;
use crate::world::grid::bits::Bits;

impl<L: Layout> Colony<L> {
    #[inline(always)]
    pub fn feed(&mut self, bits: impl Bits, sink: &mut impl Sink, rat: usize, luck: Luck) {
        let (food, range) = (self.larder.cells(), self.rats[rat].range);
        let cause = if self.map.contains(food, L::centre(&range)) {
            None
        } else if let Some(spot) = self.map.pick(bits, [food, &self.empty], range, luck.choice()) {
            self.lift(rat);
            self.put(rat, spot);
            Some(self.emit(sink, Action::MOVE, rat, identity))
        } else if let Some(spot) = self.map.pick(bits, [food], range, luck.choice())
            && let Some(yielding) = self.contest(bits, sink, rat, spot)
        {
            Some(yielding)
        } else {
            return;
        };
        self.eat(sink, rat, cause);
    }

    /// Goes for the food under another rat. If `rat` gets the cell, returns the event in which the holder left it.
    #[inline(always)]
    fn contest(&mut self, bits: impl Bits, sink: &mut impl Sink, rat: usize, spot: L::Spot) -> Option<EventId> {
        let holder = self.occupant(spot);
        let (object, choice) = (Some(self.rats[rat].id), self.random.next_u32());
        let (yielding, refuge) = if roll(&mut self.random) < self.traits_of(holder).kindness
            && let Some(refuge) = self.map.pick(bits, [&self.empty], self.rats[holder].range, choice)
        {
            (self.emit(sink, Action::SHARE, holder, |share| Event { object, ..share }), refuge)
        } else {
            // An attack takes place where its victim stands.
            let by_rat = |attack: Event| Event { subject: object, object: attack.subject, ..attack };
            let cause = Some(self.emit(sink, Action::ATTACK, holder, by_rat));
            let answer = |event| Event { object, cause, ..event };
            if self.traits_of(rat).bite <= self.traits_of(holder).fur {
                self.rats[rat].setback = Some(self.emit(sink, Action::DEFEND, holder, answer));
                return None;
            }
            let escape = self.emit(sink, Action::ESCAPE, holder, answer);
            let loser = &mut self.rats[holder];
            loser.gain(-1, &self.traits[usize::from(loser.profile)]);
            loser.setback = Some(escape);
            (escape, self.map.pick(bits, [&self.empty], L::square(spot, 1), choice).unwrap_or(self.spot_of(rat)))
        };
        self.lift(rat);
        self.put(holder, refuge);
        self.settle(rat, spot);
        Some(yielding)
    }

    #[inline(always)]
    fn eat(&mut self, sink: &mut impl Sink, rat: usize, cause: Option<EventId>) {
        let me = &mut self.rats[rat];
        let traits = &self.traits[usize::from(me.profile)];
        me.gain(traits.metabolism, traits);
        me.setback = None;
        self.larder.take(&self.map, L::centre(&me.range));
        self.emit(sink, Action::EAT, rat, |meal| Event { cause, ..meal });
    }
}
