//! The state of a classic world, and the steps that keep its parts consistent.

use super::Config;
use super::larder::Larder;
use super::luck::roll;
use super::rat::{Rat, RatKind, Traits};
use crate::chronicle::{Action, CharacterId, Detail, Event, EventId, PlaceId, Sink};
use crate::random::{Stream, stream};
use crate::world::Profile;
use crate::world::grid::{Layout, Table};

/// The whole state of a classic world, on a map stored in the layout `L`.
#[derive(Clone)]
pub(super) struct Colony<L: Layout> {
    pub map: L,
    pub config: Config,
    /// The cells without a rat.
    pub empty: L::Set,
    pub larder: Larder<L>,
    /// By cell, an index into `rats`; stale where the cell is empty.
    pub occupants: L::Table<u32>,
    /// Only the first `population` are in use: the living, and today's dead until `bury` removes them.
    pub rats: L::Table<Rat<L::Square>>,
    pub population: usize,
    /// Indexes into `rats` of those that died today.
    pub dead: Vec<u32>,
    /// Each profile's traits. Only the first `profiles` are in use.
    pub traits: L::Table<Traits>,
    pub profiles: u32,
    /// Scratch space in which `court` lists candidate mates.
    pub suitors: L::Table<u32>,
    pub random: Stream,
    pub day: i32,
    /// How many rats have ever lived, and so the next one's id.
    pub characters: usize,
    /// How many events have happened, and so the next one's id.
    pub events: usize,
    /// Turns taken so far by all rats.
    pub agent_days: u64,
}

impl<L: Layout> Colony<L> {
    pub fn new(config: &Config, map: L) -> Self {
        let nobody = Rat::new(CharacterId::new(0), L::square(map.spot(0), 0), 0, &Traits::default());
        Self {
            config: config.clone(),
            empty: map.new_set(),
            larder: Larder::new(&map),
            occupants: Table::filled(map.slots(), 0),
            rats: Table::filled(0, nobody),
            population: 0,
            dead: Vec::new(),
            traits: Table::filled(0, Traits::default()),
            profiles: 0,
            suitors: Table::filled(config.cells() as usize, 0),
            map,
            random: stream(0, "classic", 0),
            day: 0,
            characters: 0,
            events: 0,
            agent_days: 0,
        }
    }

    pub fn reset(&mut self, profiles: &[Profile], seed: u64) {
        for number in 0..self.config.cells() {
            self.map.insert(&mut self.empty, self.map.spot(number));
        }
        self.larder = Larder::new(&self.map);
        self.profiles = profiles.len() as u32;
        self.traits.extend_to(profiles.len(), Traits::default());
        for (index, profile) in profiles.iter().enumerate() {
            self.traits[index] = Traits::new(profile, &self.config.traits);
        }
        self.random = stream(seed, "classic", 0);
        (self.day, self.population, self.characters, self.events, self.agent_days) = (0, 0, 0, 0, 0);
    }

    #[inline(always)]
    pub fn traits_of(&self, rat: usize) -> &Traits {
        &self.traits[usize::from(self.rats[rat].profile)]
    }

    #[inline(always)]
    pub fn spot_of(&self, rat: usize) -> L::Spot {
        L::centre(&self.rats[rat].range)
    }

    #[inline(always)]
    pub fn occupant(&self, spot: L::Spot) -> usize {
        self.occupants[L::slot(spot)] as usize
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
        let (rat, temper, traits) = (self.population, roll(&mut self.random) as u16, &self.traits[profile as usize]);
        let (kind, sex) =
            if rank.is_multiple_of(2) { (RatKind::MalePup, Detail::MALE) } else { (RatKind::Female, Detail::FEMALE) };
        let founder = Rat::new(CharacterId::new(self.characters), L::square(spot, traits.smell), self.day, traits);
        let parents = parents.unwrap_or(founder.parents);
        self.rats.extend_to(rat + 1, founder);
        self.rats[rat] = Rat { profile: profile as u8, parents, temper, kind, ..founder };
        self.population += 1;
        self.characters += 1;
        self.put(rat, spot);
        (rat, sex)
    }

    /// Takes a rat off its cell.
    #[inline(always)]
    pub fn lift(&mut self, rat: usize) {
        let spot = self.spot_of(rat);
        self.map.insert(&mut self.empty, spot);
    }

    /// Sets a lifted rat down on an empty cell.
    #[inline(always)]
    pub fn put(&mut self, rat: usize, spot: L::Spot) {
        self.map.remove(&mut self.empty, spot);
        self.settle(rat, spot);
    }

    /// Sets a lifted rat down on a cell that already counts as taken.
    #[inline(always)]
    pub fn settle(&mut self, rat: usize, spot: L::Spot) {
        L::recentre(&mut self.rats[rat].range, spot);
        self.occupants[L::slot(spot)] = rat as u32;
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
                self.occupants[L::slot(L::centre(&moved.range))] = gap;
            }
        }
    }

    /// Sends `sink` an event of `action` by `rat`, here and today, if it is wanted. `complete` fills in other fields.
    #[inline(always)]
    pub fn emit(
        &mut self,
        sink: &mut impl Sink,
        action: Action,
        rat: usize,
        complete: impl FnOnce(Event) -> Event,
    ) -> EventId {
        if sink.wants(action) {
            let place = Some(PlaceId::new(self.map.region(self.spot_of(rat))));
            let event = Event { subject: Some(self.rats[rat].id), place, ..Event::new(self.day, action) };
            sink.record(EventId::new(self.events), &complete(event));
        }
        self.events += 1;
        EventId::new(self.events - 1)
    }
}
