//! The state of a classic world, and the steps that keep its parts consistent.

use super::Config;
use super::luck::{Turn, roll};
use super::rat::{Rat, Stage, Traits};
use crate::chronicle::{Action, CharacterId, Detail, Event, EventId, PlaceId, Sink};
use crate::random::{Stream, stream};
use crate::world::Profile;
use crate::world::grid::Layout;

pub(super) struct Colony<L: Layout> {
    pub config: Config,
    pub map: L,
    /// The cells without a rat.
    pub empty: L::Set,
    /// The cells with at least one ration.
    pub food: L::Set,
    pub rations: Vec<u32>,
    /// By cell, an index into `rats`; stale where the cell is empty.
    pub occupants: Vec<u32>,
    /// The living, and until dusk today's dead.
    pub rats: Vec<Rat<L::Spot>>,
    pub dead: Vec<u32>,
    pub traits: Vec<Traits>,
    pub turns: Vec<Turn>,
    pub suitors: Vec<u32>,
    pub random: Stream,
    pub day: i32,
    pub characters: usize,
    pub events: usize,
}

impl<L: Layout> Colony<L> {
    pub fn new(config: &Config, map: L) -> Self {
        Self {
            config: config.clone(),
            empty: map.new_set(),
            food: map.new_set(),
            map,
            rations: vec![0; config.cells() as usize],
            occupants: vec![0; config.cells() as usize],
            rats: Vec::new(),
            dead: Vec::new(),
            traits: Vec::new(),
            turns: Vec::new(),
            suitors: Vec::new(),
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
        }
        self.rations.fill(0);
        self.rats.clear();
        self.traits.clear();
        self.traits.extend(profiles.iter().map(|profile| Traits::new(profile, &self.config.traits)));
        self.random = stream(seed, "classic", 0);
        (self.day, self.characters, self.events) = (0, 0, 0);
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
        let (traits, male) = (&self.traits[profile as usize], rank.is_multiple_of(2));
        let dies_on = self.day + traits.lifespan + 1;
        self.rats.push(Rat {
            spot,
            smell: traits.smell,
            starves_on: self.day + traits.health,
            milestone: dies_on.min(self.day + traits.maturity),
            hunger: traits.hunger,
            longing: 0,
            id: CharacterId::new(self.characters),
            profile,
            dies_on,
            stage: Stage::Pup,
            parents,
            setback: None,
            temper: roll(&mut self.random) as u16,
            male,
        });
        self.characters += 1;
        let rat = self.rats.len() - 1;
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
            self.rats.swap_remove(gap as usize);
            if let Some(moved) = self.rats.get(gap as usize) {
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
