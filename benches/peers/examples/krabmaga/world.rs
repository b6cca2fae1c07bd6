//! The model's state.

use krabmaga::engine::fields::dense_number_grid_2d::DenseNumberGrid2D;
use krabmaga::engine::location::Int2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use krabmaga::rand::seq::IndexedRandom;
use krabmaga::rand::{Rng, SeedableRng};
use krabmaga::rand_pcg::Pcg64Mcg;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::rat::{Handle, Profile, Rat, Traits};

#[derive(Deserialize)]
pub struct Case {
    pub world: Size,
    profiles: Vec<Profile>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Size {
    width: i32,
    height: i32,
    founders: usize,
    food_per_day: u32,
    pub days: u64,
}

pub struct World {
    size: Size,
    pub traits: Vec<Traits>,
    pub occupants: DenseNumberGrid2D<u32>,
    pub food: DenseNumberGrid2D<u32>,
    /// Everyone who ever lived.
    pub rats: Vec<Rat>,
    pub random: Pcg64Mcg,
    pub agent_days: u64,
    scheduled: usize,
    found: Vec<Int2D>,
}

impl World {
    pub fn new(case: &Case, seed: u64) -> Self {
        Self {
            size: case.world,
            traits: case.profiles.iter().map(Traits::new).collect(),
            occupants: DenseNumberGrid2D::new(case.world.width, case.world.height),
            food: DenseNumberGrid2D::new(case.world.width, case.world.height),
            rats: Vec::new(),
            random: Pcg64Mcg::seed_from_u64(seed),
            agent_days: 0,
            scheduled: 0,
            found: vec![Int2D { x: 0, y: 0 }; (case.world.width * case.world.height) as usize],
        }
    }

    #[inline]
    pub fn occupant(&self, cell: Int2D) -> Option<usize> {
        self.occupants.get_value_unbuffered(&cell).map(|id| id as usize)
    }

    #[inline]
    pub fn rations(&self, cell: Int2D) -> u32 {
        self.food.get_value_unbuffered(&cell).unwrap_or(0)
    }

    /// A random cell within `radius` that is `wanted`. No caller wants the centre.
    #[inline]
    pub fn pick(&mut self, centre: Int2D, radius: i32, wanted: impl Fn(&Self, Int2D) -> bool) -> Option<Int2D> {
        let mut count = 0;
        for x in (centre.x - radius).max(0)..(centre.x + radius + 1).min(self.size.width) {
            for y in (centre.y - radius).max(0)..(centre.y + radius + 1).min(self.size.height) {
                // A branch here would be mispredicted many times a turn.
                self.found[count] = Int2D { x, y };
                count += usize::from(wanted(self, Int2D { x, y }));
            }
        }
        self.found[..count].choose(&mut self.random).copied()
    }

    pub fn pick_empty(&mut self, centre: Int2D, radius: i32) -> Option<Int2D> {
        self.pick(centre, radius, |world, cell| world.occupant(cell).is_none())
    }

    pub fn add(&mut self, cell: Int2D, profile: usize, male: bool, parents: Option<[usize; 2]>) {
        self.occupants.set_value_location(self.rats.len() as u32, &cell);
        self.rats.push(Rat::new(cell, self.traits[profile], male, parents, self.random.random()));
    }

    pub fn lift(&mut self, id: usize) {
        self.occupants.remove_value_location(&self.rats[id].cell);
    }

    pub fn put(&mut self, id: usize, cell: Int2D) {
        self.occupants.set_value_location(id as u32, &cell);
        self.rats[id].cell = cell;
    }

    pub fn counts(&self) -> Value {
        let count = |is: fn(&Rat) -> bool| self.rats.iter().filter(|rat| is(rat)).count();
        json!({
            "characters": self.rats.len(),
            "agent_days": self.agent_days,
            "archetypes": {
                "survivor": count(|rat| rat.alive),
                "downtrodden": count(|rat| rat.record.attacked >= 2 && rat.record.defended),
                "warrior": count(|rat| rat.record.wins >= 5),
                "helpless": count(|rat| rat.record.escapes >= 10),
                "bad-warrior": count(|rat| rat.record.losses >= 10),
                "avenger": count(|rat| rat.record.avenged),
            },
        })
    }

    fn random_cell(&mut self) -> Int2D {
        Int2D { x: self.random.random_range(0..self.size.width), y: self.random.random_range(0..self.size.height) }
    }

    fn schedule_newcomers(&mut self, schedule: &mut Schedule, time: f32) {
        for id in self.scheduled..self.rats.len() {
            schedule.schedule_repeating(Box::new(Handle(id)), time, 0);
        }
        self.scheduled = self.rats.len();
    }
}

impl State for World {
    fn reset(&mut self) {
        self.occupants = DenseNumberGrid2D::new(self.size.width, self.size.height);
        self.food = DenseNumberGrid2D::new(self.size.width, self.size.height);
        self.rats.clear();
        (self.agent_days, self.scheduled) = (0, 0);
    }

    fn init(&mut self, schedule: &mut Schedule) {
        while self.rats.len() < self.size.founders {
            let (cell, rank) = (self.random_cell(), self.rats.len());
            if self.occupant(cell).is_none() {
                self.add(cell, rank % self.traits.len(), rank % 2 == 0, None);
            }
        }
        self.schedule_newcomers(schedule, 0.0);
    }

    fn before_step(&mut self, schedule: &mut Schedule) {
        for _ in 0..self.size.food_per_day {
            let cell = self.random_cell();
            self.food.set_value_location(self.rations(cell) + 1, &cell);
        }
        for (_, priority) in schedule.events.iter_mut() {
            priority.ordering = self.random.random();
        }
    }

    fn after_step(&mut self, schedule: &mut Schedule) {
        self.schedule_newcomers(schedule, schedule.time + 1.0);
    }

    /// Each rat must see the moves made before its own, so there are no buffers to swap.
    fn update(&mut self, _: u64) {}

    fn as_any(&self) -> &dyn std::any::Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn std::any::Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}
