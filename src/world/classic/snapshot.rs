//! A colony between two days, as data that can be stored. It is the same for every layout of the map.

use serde::{Deserialize, Serialize};

use super::colony::Colony;
use super::rat::{Rat, Traits};
use crate::random::Stream;
use crate::world::grid::{Layout, Table};

#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    traits: Vec<Traits>,
    /// Each with the number of its cell as its `range`.
    rats: Vec<Rat<u32>>,
    /// The number of each cell that has food, and its rations.
    food: Vec<(u32, u32)>,
    random: Stream,
    day: i32,
    characters: usize,
    events: usize,
    agent_days: u64,
}

impl<L: Layout> Colony<L> {
    pub fn snapshot(&self) -> Snapshot {
        let cells = || (0..self.config.cells()).map(|number| (number, self.map.spot(number)));
        let mut rats: Vec<_> = (0..self.population).map(|rat| self.rats[rat].with_range(0)).collect();
        for (number, spot) in cells().filter(|&(_, spot)| !self.map.contains(&self.empty, spot)) {
            rats[self.occupant(spot)].range = number;
        }
        Snapshot {
            traits: (0..self.profiles as usize).map(|profile| self.traits[profile]).collect(),
            rats,
            food: cells().map(|(number, spot)| (number, self.larder.rations(spot))).filter(|food| food.1 > 0).collect(),
            random: self.random.clone(),
            day: self.day,
            characters: self.characters,
            events: self.events,
            agent_days: self.agent_days,
        }
    }

    pub fn restore(&mut self, snapshot: Snapshot) {
        let Snapshot { traits, rats, food, random, day, characters, events, agent_days } = snapshot;
        self.reset(&[], 0);
        self.traits.extend_to(traits.len(), Traits::default());
        traits.iter().enumerate().for_each(|(profile, own)| self.traits[profile] = *own);
        (self.profiles, self.population) = (traits.len() as u32, rats.len());
        for (index, rat) in rats.into_iter().enumerate() {
            let spot = self.map.spot(rat.range);
            let rat = rat.with_range(L::square(spot, traits[usize::from(rat.profile)].smell));
            self.rats.extend_to(index + 1, rat);
            self.rats[index] = rat;
            self.put(index, spot);
        }
        food.into_iter().for_each(|(number, rations)| self.larder.stock(&self.map, self.map.spot(number), rations));
        (self.random, self.day, self.characters, self.events, self.agent_days) =
            (random, day, characters, events, agent_days);
    }
}
