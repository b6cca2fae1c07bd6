//! The state of a classic world, and the steps that keep its parts consistent.

use super::Config;
use super::luck::{Turn, roll};
use super::rat::{Rat, Traits};
use crate::chronicle::{Action, CharacterId, Detail, Event, EventId, PlaceId, Sink};
use crate::random::{Stream, stream};
use crate::world::Profile;
use crate::world::grid::{Layout, Table};

pub(super) struct Colony<L: Layout> {
    pub config: Config,
    pub map: L,
    /// The cells without a rat.
    pub empty: L::Set,
    /// The cells with at least one ration.
    pub food: L::Set,
    pub rations: L::Table<u32>,
    /// By cell, an index into `rats`; stale where the cell is empty.
    pub occupants: L::Table<u32>,
    /// The first `population` are the living and, until dusk, today's dead: at most one of each a cell.
    pub rats: L::Table<Rat<L::Spot>>,
    pub population: usize,
    pub dead: Vec<u32>,
    pub traits: Vec<Traits>,
    pub turns: L::Table<Turn>,
    pub suitors: L::Table<u32>,
    pub random: Stream,
    pub day: i32,
    pub characters: usize,
    pub events: usize,
}

impl<L: Layout> Colony<L> {
    pub fn new(config: &Config, map: L) -> Self {
        let nobody = Rat::new(CharacterId::new(0), map.spot(0), 0, &Traits::default());
        let by_cell = || {
            let mut table = L::Table::filled(0);
            table.extend_to(config.cells() as usize, 0);
            table
        };
        Self {
            config: config.clone(),
            empty: map.new_set(),
            food: map.new_set(),
            map,
            rations: by_cell(),
            occupants: by_cell(),
            rats: Table::filled(nobody),
            population: 0,
            dead: Vec::new(),
            traits: Vec::new(),
            turns: Table::filled(Turn::default()),
            suitors: by_cell(),
            random: stream(0, "classic", 0),
            day: 0,
            characters: 0,
            events: 0,
        }
    }

    pub fn reset(&mut self, profiles: &[Profile], seed: u64) {
        for number in 0..self.config.cells() {
            let spot = self.map.spot(number);
            self.map.insert(&mut self.empty, spot);
            self.map.remove(&mut self.food, spot);
            self.rations[number as usize] = 0;
        }
        self.traits.clear();
        self.traits.extend(profiles.iter().map(|profile| Traits::new(profile, &self.config.traits)));
        self.random = stream(seed, "classic", 0);
        (self.day, self.population, self.characters, self.events) = (0, 0, 0, 0);
    }

    #[inline(always)]
    pub fn traits_of(&self, rat: usize) -> &Traits {
        &self.traits[self.rats[rat].profile as usize]
    }

    #[inline(always)]
    pub fn occupant(&self, spot: L::Spot) -> usize {
        self.occupants[self.map.number(spot)] as usize
    }

    /// Puts a newcomer on an empty cell. The sexes alternate by `rank`, male first. Returns its index and sex.
    #[inline(always)]
    pub fn add_rat(
        &mut self,
        spot: L::Spot,
        profile: u32,
        rank: u32,
        parents: Option<[CharacterId; 2]>,
    ) -> (usize, Detail) {
        let (rat, male, temper) = (self.population, rank.is_multiple_of(2), roll(&mut self.random) as u16);
        let founder = Rat::new(CharacterId::new(self.characters), spot, self.day, &self.traits[profile as usize]);
        self.rats.extend_to(rat + 1, founder);
        self.rats[rat] = Rat { profile, parents, temper, male, ..founder };
        self.population += 1;
        self.characters += 1;
        self.put(rat, spot);
        (rat, if male { Detail::MALE } else { Detail::FEMALE })
    }

    /// Takes a rat off its cell.
    #[inline(always)]
    pub fn lift(&mut self, rat: usize) {
        self.map.insert(&mut self.empty, self.rats[rat].spot);
    }

    /// Sets a lifted rat down.
    #[inline(always)]
    pub fn put(&mut self, rat: usize, spot: L::Spot) {
        self.map.remove(&mut self.empty, spot);
        self.occupants[self.map.number(spot)] = rat as u32;
        self.rats[rat].spot = spot;
    }

    /// Fills the gaps that today's dead leave in `rats`.
    #[inline(always)]
    pub fn bury(&mut self) {
        self.dead.sort_unstable();
        while let Some(gap) = self.dead.pop() {
            self.population -= 1;
            if gap as usize != self.population {
                let moved = self.rats[self.population];
                self.rats[gap as usize] = moved;
                self.occupants[self.map.number(moved.spot)] = gap;
            }
        }
    }

    /// Today's `action` by `rat`, where it stands.
    #[inline(always)]
    pub fn event(&self, action: Action, rat: usize) -> Event {
        let rat = &self.rats[rat];
        let place = PlaceId::new(self.map.region(rat.spot));
        Event { subject: Some(rat.id), place: Some(place), ..Event::new(self.day, action) }
    }

    #[inline(always)]
    pub fn emit(&mut self, sink: &mut impl Sink, event: Event) -> EventId {
        let id = EventId::new(self.events);
        self.events += 1;
        sink.record(id, &event);
        id
    }
}
