//! The agent and its turn.

use krabmaga::engine::agent::Agent;
use krabmaga::engine::location::Int2D;
use krabmaga::engine::state::State;
use krabmaga::rand::Rng;

use crate::world::World;

pub type Profile = std::collections::BTreeMap<String, f64>;

#[derive(Clone, Copy)]
pub struct Traits {
    bite: i32,
    fur: i32,
    health: i32,
    lifespan: i32,
    smell: i32,
    metabolism: i32,
    maturity: i32,
    gestation: i32,
    appetite: f64,
    fertility: f64,
    charm: f64,
    kindness: f64,
}

impl Traits {
    pub fn new(profile: &Profile) -> Self {
        let ranged = |name: &str, low: f64, high: f64| (low + (high - low) * profile[name]) as i32;
        Self {
            bite: ranged("bite", 5.0, 10.0),
            fur: ranged("fur", 5.0, 10.0),
            health: ranged("health", 5.0, 10.0),
            lifespan: ranged("lifespan", 200.0, 400.0),
            smell: ranged("smell", 3.0, 6.0),
            metabolism: ranged("metabolism", 4.0, 8.0),
            maturity: ranged("maturity", 42.0, 84.0),
            gestation: ranged("gestation", 30.0, 60.0),
            appetite: profile["appetite"],
            fertility: profile["fertility"],
            charm: profile["charm"],
            kindness: profile["kindness"],
        }
    }
}

/// What the archetypes ask about.
#[derive(Default)]
pub struct Record {
    pub attacked: u32,
    pub defended: bool,
    pub escapes: u32,
    pub wins: u32,
    pub losses: u32,
    pub avenged: bool,
    foes: Vec<usize>,
}

pub struct Rat {
    pub cell: Int2D,
    pub alive: bool,
    pub record: Record,
    traits: Traits,
    male: bool,
    parents: Option<[usize; 2]>,
    temper: f64,
    age: i32,
    energy: i32,
    /// Days until she gives birth, or 0.
    countdown: i32,
    mate: usize,
}

impl Rat {
    pub fn new(cell: Int2D, traits: Traits, male: bool, parents: Option<[usize; 2]>, temper: f64) -> Self {
        let (record, energy) = (Record::default(), traits.health);
        Self { cell, alive: true, record, traits, male, parents, temper, age: 0, energy, countdown: 0, mate: 0 }
    }

    fn is_adult(&self) -> bool {
        self.age >= self.traits.maturity
    }
}

/// What the schedule holds. Rats act on one another, so their data lives in the state.
#[derive(Clone)]
pub struct Handle(pub usize);

fn world(state: &mut dyn State) -> &mut World {
    state.as_any_mut().downcast_mut().expect("the only state is a world")
}

impl Agent for Handle {
    fn step(&mut self, state: &mut dyn State) {
        world(state).turn(self.0);
    }

    fn is_stopped(&mut self, state: &mut dyn State) -> bool {
        !world(state).rats[self.0].alive
    }
}

impl World {
    fn turn(&mut self, id: usize) {
        self.agent_days += 1;
        let rat = &mut self.rats[id];
        rat.age += 1;
        rat.energy -= 1;
        if rat.age > rat.traits.lifespan || rat.energy <= 0 {
            rat.alive = false;
            return self.lift(id);
        }
        if rat.countdown > 0 {
            rat.countdown -= 1;
            if rat.countdown == 0 {
                self.give_birth(id);
            }
        }
        let rat = &self.rats[id];
        let (cell, smell) = (rat.cell, rat.traits.smell);
        let threshold = f64::from(rat.traits.health) * rat.traits.appetite + self.random.random_range(-1.0..1.0);
        if f64::from(rat.energy) < threshold {
            if self.feed(id) {
                return;
            }
        } else if !rat.male && rat.is_adult() && rat.countdown == 0 && self.random.random_bool(rat.traits.fertility) {
            return self.court(id);
        }
        if let Some(cell) = self.pick_empty(cell, smell) {
            self.lift(id);
            self.put(id, cell);
        }
    }

    /// Returns whether there was food in smell.
    fn feed(&mut self, id: usize) -> bool {
        let (here, smell) = (self.rats[id].cell, self.rats[id].traits.smell);
        if self.rations(here) == 0 {
            let Some(any) = self.pick(here, smell, |world, cell| world.rations(cell) > 0) else { return false };
            // A pick that happens to be free is also a uniform pick among the free, which saves a second scan.
            let is_free = |world: &Self, cell| world.rations(cell) > 0 && world.occupant(cell).is_none();
            let cell = if is_free(self, any) { any } else { self.pick(here, smell, is_free).unwrap_or(any) };
            match self.occupant(cell) {
                None => self.lift(id),
                Some(holder) => {
                    let Some(refuge) = self.contest(id, holder) else { return true };
                    self.lift(id);
                    self.put(holder, refuge);
                }
            }
            self.put(id, cell);
        }
        let cell = self.rats[id].cell;
        self.food.set_value_location(self.rations(cell) - 1, &cell);
        self.rats[id].energy += self.rats[id].traits.metabolism;
        true
    }

    /// Where the holder goes, if it yields.
    fn contest(&mut self, id: usize, holder: usize) -> Option<Int2D> {
        let (cell, traits) = (self.rats[holder].cell, self.rats[holder].traits);
        if self.random.random_bool(traits.kindness)
            && let Some(refuge) = self.pick_empty(cell, traits.smell)
        {
            return Some(refuge);
        }
        let [attacker, holding] = self.rats.get_disjoint_mut([id, holder]).expect("two rats");
        holding.record.attacked += 1;
        holding.record.foes.push(id);
        if attacker.traits.bite <= traits.fur {
            holding.record.defended = true;
            attacker.record.losses += 1;
            return None;
        }
        holding.energy -= 1;
        holding.record.escapes += 1;
        attacker.record.wins += 1;
        attacker.record.avenged = attacker.record.avenged || attacker.record.foes.contains(&holder);
        Some(self.pick_empty(cell, 1).unwrap_or(self.rats[id].cell))
    }

    fn court(&mut self, id: usize) {
        let (cell, smell) = (self.rats[id].cell, self.rats[id].traits.smell);
        let suits = |world: &Self, cell| world.occupant(cell).is_some_and(|other| world.suits(id, other));
        if let Some(mate) = self.pick(cell, smell, suits).and_then(|cell| self.occupant(cell)) {
            let rat = &mut self.rats[id];
            (rat.mate, rat.countdown) = (mate, rat.traits.gestation);
        }
    }

    fn suits(&self, id: usize, other: usize) -> bool {
        let (her, him) = (&self.rats[id], &self.rats[other]);
        him.male
            && him.is_adult()
            && (her.temper - him.temper).abs() <= (her.traits.charm + him.traits.charm) / 2.0
            && her.parents.is_none_or(|[_, father]| father != other)
            && him.parents.is_none_or(|[mother, _]| mother != id)
            && her.parents.zip(him.parents).is_none_or(|(hers, his)| hers[0] != his[0] && hers[1] != his[1])
    }

    fn give_birth(&mut self, id: usize) {
        for rank in 0..10 {
            let Some(cell) = self.pick_empty(self.rats[id].cell, 3) else { return };
            let profile = self.random.random_range(0..self.traits.len());
            self.add(cell, profile, rank % 2 == 0, Some([id, self.rats[id].mate]));
        }
    }
}
