//! The turn of a hungry rat that smells food.

use rand::Rng;

use super::colony::Colony;
use super::luck::{Luck, roll};
use crate::chronicle::{Action, Event, EventId, Sink};
use crate::world::grid::Layout;
use crate::world::grid::bits::Bits;

impl<L: Layout> Colony<L> {
    #[inline(always)]
    pub fn feed(&mut self, bits: impl Bits, sink: &mut impl Sink, rat: usize, luck: Luck) {
        let (here, smell) = (self.rats[rat].spot, self.rats[rat].smell);
        let cause = if self.map.contains(&self.food, here) {
            None
        } else if let Some(spot) = self.map.pick(bits, [&self.food, &self.empty], here, smell, luck.choice()) {
            Some(self.walk(sink, rat, spot))
        } else if let Some(spot) = self.map.pick(bits, [&self.food], here, smell, luck.choice())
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
            && let Some(refuge) = self.map.pick(bits, [&self.empty], spot, self.rats[holder].smell, choice)
        {
            (self.emit(sink, Event { object, ..self.event(Action::SHARE, holder) }), refuge)
        } else {
            let attack = self.event(Action::ATTACK, holder);
            let cause = Some(self.emit(sink, Event { subject: object, object: attack.subject, ..attack }));
            if self.traits_of(rat).bite <= self.traits_of(holder).fur {
                let defence = self.emit(sink, Event { object, cause, ..self.event(Action::DEFEND, holder) });
                self.rats[rat].setback = Some(defence);
                return None;
            }
            let escape = self.emit(sink, Event { object, cause, ..self.event(Action::ESCAPE, holder) });
            self.rats[holder].starves_on -= 1;
            self.rats[holder].setback = Some(escape);
            (escape, self.map.pick(bits, [&self.empty], spot, 1, choice).unwrap_or(self.rats[rat].spot))
        };
        self.lift(rat);
        self.put(holder, refuge);
        self.put(rat, spot);
        Some(yielding)
    }

    #[inline(always)]
    fn eat(&mut self, sink: &mut impl Sink, rat: usize, cause: Option<EventId>) {
        let me = &mut self.rats[rat];
        me.starves_on += self.traits[me.profile as usize].metabolism;
        me.setback = None;
        let rations = &mut self.rations[self.map.number(me.spot)];
        *rations -= 1;
        if *rations == 0 {
            self.map.remove(&mut self.food, me.spot);
        }
        self.emit(sink, Event { cause, ..self.event(Action::EAT, rat) });
    }
}
