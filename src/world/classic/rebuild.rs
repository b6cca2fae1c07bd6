//! Makes a colony again from its log alone, for a run that has no stored state.
//!
//! The living keep their age, sex and parents. Each is well fed, not pregnant, and has a new cell and profile.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use super::colony::Colony;
use crate::chronicle::{Action, Chronicle, Detail};
use crate::world::Profile;
use crate::world::grid::Layout;

impl<L: Layout> Colony<L> {
    pub fn rebuild(&mut self, profiles: &[Profile], chronicle: &Chronicle, today: i32, seed: u64) {
        self.reset(profiles, seed);
        self.day = today;
        let mut living = BTreeMap::new();
        for event in &chronicle.events {
            match (event.action, event.subject, event.object) {
                (Action::ARRIVE, Some(who), _) | (Action::BIRTH, _, Some(who)) => living.insert(who, event),
                (Action::DIE, Some(who), _) => living.remove(&who),
                _ => None,
            };
        }
        let mut cells: Vec<_> = (0..self.config.cells()).collect();
        cells.shuffle(&mut self.random);
        for ((who, entry), cell) in living.into_iter().zip(cells) {
            let parents = entry.subject.zip(entry.indirect).map_or([who; 2], Into::into);
            let (profile, rank) = (who.index() as u32 % self.profiles, u32::from(entry.detail == Some(Detail::FEMALE)));
            let (index, _) = self.add_rat(self.map.spot(cell), profile, rank, Some(parents));
            let (traits, rat) = (self.traits[profile as usize], &mut self.rats[index]);
            (rat.id, rat.dies_on) = (who, (entry.day + traits.lifespan).max(today) + 1);
            rat.milestone = rat.dies_on.min((entry.day + traits.maturity).max(today + 1));
            rat.gain(0, &traits);
        }
        (self.characters, self.events) = (chronicle.characters, chronicle.events.len());
    }
}
