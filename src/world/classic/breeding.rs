//! Coming of age, mating and birth.

use rand::Rng;

use super::colony::Colony;
use super::luck::Luck;
use super::rat::{Pregnancy, RatKind};
use super::{LITTER, NEST_RADIUS};
use crate::chronicle::{Action, Event, Sink};
use crate::world::grid::bits::Bits;
use crate::world::grid::{Layout, below};

impl<L: Layout> Colony<L> {
    /// Ends a pup's childhood or a pregnancy.
    #[inline(always)]
    pub fn pass_milestone(&mut self, bits: impl Bits, sink: &mut impl Sink, rat: usize) {
        let me = &mut self.rats[rat];
        let (mother, nest) = (me.id, L::square(L::centre(&me.range), NEST_RADIUS));
        let Some(Pregnancy { father, mating }) = me.ripen(&self.traits[usize::from(me.profile)]) else { return };
        for rank in 0..LITTER {
            let choice = self.random.next_u32();
            let Some(spot) = self.map.pick(bits, [&self.empty], nest, choice) else { break };
            let profile = below(self.profiles, self.random.next_u32());
            let (pup, sex) = self.add_rat(spot, profile, rank, Some([mother, father]));
            let (object, indirect) = (Some(self.rats[pup].id), Some(father));
            let (cause, detail) = (Some(mating), Some(sex));
            self.emit(sink, Action::BIRTH, rat, |birth| Event { object, indirect, cause, detail, ..birth });
        }
    }

    /// A female's turn spent seeking a mate: she conceives by a random compatible, unrelated male in range, if any.
    #[inline(always)]
    pub fn court(&mut self, sink: &mut impl Sink, rat: usize, luck: Luck) {
        let (her, traits) = (&self.rats[rat], *self.traits_of(rat));
        // Most neighbours are no match, so they are sifted out without a branch that would often be mispredicted.
        let mut males = 0;
        self.map.each_outside(&self.empty, her.range, |spot| {
            let neighbour = self.occupants[L::slot(spot)];
            self.suitors[males] = neighbour;
            males += usize::from(self.rats[neighbour as usize].kind == RatKind::AdultMale);
        });
        let mut matches = 0;
        for male in 0..males {
            let suitor = self.suitors[male];
            let him = &self.rats[suitor as usize];
            let compatible =
                2 * u32::from(her.temper.abs_diff(him.temper)) <= traits.charm + self.traits_of(suitor as usize).charm;
            self.suitors[matches] = suitor;
            matches += usize::from(compatible & !her.is_close_kin(him));
        }
        if matches == 0 {
            return;
        }
        let suitor = self.suitors[below(matches as u32, luck.choice()) as usize];
        let father = self.rats[suitor as usize].id;
        let mating = self.emit(sink, Action::MATE, rat, |mating| Event { object: Some(father), ..mating });
        self.rats[rat].conceive(Pregnancy { father, mating }, self.day, &traits);
    }
}
