//! The rules as they are written: counters that tick, and cell-by-cell scans. It shares only the random draws.

use rand::Rng;

use super::super::luck::{CERTAIN, Luck, Turn, deal, roll};
use super::super::{ALLELE_NAMES, Config};
use super::TraitRange;
use crate::chronicle::{Action, CharacterId, Detail, Event, EventId, PlaceId};
use crate::random::{Stream, stream};
use crate::world::grid::below;
use crate::world::{Census, Profile};

#[derive(Clone, Copy, Default)]
struct Rat {
    cell: usize,
    profile: Profile,
    male: bool,
    temper: u32,
    age: i32,
    energy: i32,
    mother: Option<usize>,
    father: Option<usize>,
    /// The countdown, the father and the mating.
    pregnancy: Option<(i32, usize, EventId)>,
    setback: Option<EventId>,
}

impl Rat {
    fn allele(&self, name: &str) -> f64 {
        self.profile[ALLELE_NAMES.iter().position(|&other| other == name).unwrap()]
    }

    fn ranged(&self, name: &str, range: TraitRange) -> i32 {
        (f64::from(range.low) + f64::from(range.high - range.low) * self.allele(name)).floor() as i32
    }

    fn chance(&self, name: &str) -> u32 {
        (self.allele(name) * f64::from(CERTAIN)).round() as u32
    }
}

struct Twin<'a> {
    config: &'a Config,
    profiles: &'a [Profile],
    random: Stream,
    day: i32,
    /// Everyone who ever lived.
    rats: Vec<Rat>,
    living: Vec<usize>,
    occupants: Vec<Option<usize>>,
    rations: Vec<u32>,
    events: Vec<Event>,
}

pub(super) fn history(config: &Config, profiles: &[Profile], seed: u64) -> (Vec<Event>, Census) {
    let cells = config.cells() as usize;
    let mut twin = Twin {
        config,
        profiles,
        random: stream(seed, "classic", 0),
        day: 0,
        rats: Vec::new(),
        living: Vec::new(),
        occupants: vec![None; cells],
        rations: vec![0; cells],
        events: Vec::new(),
    };
    while twin.rats.len() < config.founders as usize {
        let (cell, rank) = (twin.draw(cells), twin.rats.len());
        if twin.occupants[cell].is_none() {
            let sex =
                twin.add(Rat { cell, profile: profiles[rank % profiles.len()], male: rank % 2 == 0, ..Rat::default() });
            twin.emit(Action::ARRIVE, cell, &[rank], None, Some(sex));
        }
    }
    let mut agent_days = 0;
    for day in 1..=config.days as i32 {
        twin.day = day;
        for _ in 0..config.food_per_day {
            let cell = twin.draw(cells);
            twin.rations[cell] += 1;
        }
        let mut turns = vec![Turn::default(); twin.living.len()];
        deal(&mut turns, &mut twin.random);
        for turn in turns {
            twin.turn(twin.living[turn.rat as usize], turn.luck);
            agent_days += 1;
        }
        for index in (0..twin.living.len()).rev() {
            let rat = twin.living[index];
            if twin.occupants[twin.rats[rat].cell] != Some(rat) {
                twin.living.swap_remove(index);
            }
        }
    }
    (twin.events, Census { characters: twin.rats.len(), agent_days })
}

impl Twin<'_> {
    fn draw(&mut self, count: usize) -> usize {
        below(count as u32, self.random.next_u32()) as usize
    }

    fn position(&self, cell: usize) -> (i32, i32) {
        ((cell % self.config.width as usize) as i32, (cell / self.config.width as usize) as i32)
    }

    fn pick(&self, centre: usize, radius: i32, random: u32, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let (x, y) = self.position(centre);
        let near = |(other_x, other_y): (i32, i32)| (other_x - x).abs() <= radius && (other_y - y).abs() <= radius;
        let cells = (0..self.occupants.len()).filter(|&cell| cell != centre && near(self.position(cell)));
        let found: Vec<_> = cells.filter(|&cell| wanted(cell)).collect();
        found.get(below(found.len() as u32, random) as usize).copied()
    }

    fn pick_empty(&self, centre: usize, radius: i32, random: u32) -> Option<usize> {
        self.pick(centre, radius, random, |cell| self.occupants[cell].is_none())
    }

    fn emit(
        &mut self,
        action: Action,
        cell: usize,
        who: &[usize],
        cause: Option<EventId>,
        detail: Option<Detail>,
    ) -> EventId {
        let (x, y) = self.position(cell);
        let third = |at: i32, side: u32| ((f64::from(at) + 0.5) * 3.0 / f64::from(side)) as usize;
        let place = Some(PlaceId::new(third(y, self.config.height) * 3 + third(x, self.config.width)));
        let [subject, object, indirect] = [0, 1, 2].map(|slot| who.get(slot).map(|&rat| CharacterId::new(rat)));
        self.events.push(Event { subject, object, indirect, place, cause, detail, ..Event::new(self.day, action) });
        EventId::new(self.events.len() - 1)
    }

    fn add(&mut self, rat: Rat) -> Detail {
        let (energy, temper) = (rat.ranged("health", self.config.traits.health), roll(&mut self.random));
        self.living.push(self.rats.len());
        self.rats.push(Rat { energy, temper, ..rat });
        self.put(self.rats.len() - 1, rat.cell);
        if rat.male { Detail::MALE } else { Detail::FEMALE }
    }

    fn put(&mut self, rat: usize, cell: usize) {
        assert_eq!(self.occupants[cell].replace(rat), None, "two rats on one cell");
        self.rats[rat].cell = cell;
    }

    fn lift(&mut self, rat: usize) {
        assert_eq!(self.occupants[self.rats[rat].cell].take(), Some(rat));
    }

    fn walk(&mut self, rat: usize, cell: usize) -> EventId {
        self.lift(rat);
        self.put(rat, cell);
        self.emit(Action::MOVE, cell, &[rat], None, None)
    }

    fn turn(&mut self, rat: usize, luck: Luck) {
        let ranges = &self.config.traits;
        self.rats[rat].age += 1;
        self.rats[rat].energy -= 1;
        let me = self.rats[rat];
        let old = me.age > me.ranged("lifespan", ranges.lifespan);
        if old || me.energy <= 0 {
            let (cause, how) = if old { (None, Detail::OLD_AGE) } else { (me.setback, Detail::STARVATION) };
            self.emit(Action::DIE, me.cell, &[rat], cause, Some(how));
            return self.lift(rat);
        }
        if let Some((countdown, father, mating)) = me.pregnancy {
            self.rats[rat].pregnancy = (countdown > 1).then_some((countdown - 1, father, mating));
            if countdown == 1 {
                self.give_birth(rat, father, mating);
            }
        }
        let unit = f64::from(CERTAIN / 2);
        let threshold = (f64::from(me.ranged("health", ranges.health)) * me.allele("appetite") * unit).round() / unit;
        let hungry = f64::from(me.energy) < threshold + (f64::from(luck.hunger()) / unit - 1.0);
        let (smell, choice) = (me.ranged("smell", ranges.smell), luck.choice());
        let free_food = |cell: usize| self.rations[cell] > 0 && self.occupants[cell].is_none();
        let held_food = |cell: usize| self.rations[cell] > 0 && self.occupants[cell].is_some();
        let fertile = !me.male && self.is_adult(rat) && self.rats[rat].pregnancy.is_none();
        if hungry && self.rations[me.cell] > 0 {
            self.eat(rat, None);
        } else if hungry && let Some(cell) = self.pick(me.cell, smell, choice, free_food) {
            let walk = self.walk(rat, cell);
            self.eat(rat, Some(walk));
        } else if hungry && let Some(cell) = self.pick(me.cell, smell, choice, held_food) {
            self.contest(rat, cell);
        } else if !hungry && fertile && luck.longing() < me.chance("fertility") {
            let suitor = |cell: usize| self.occupants[cell].filter(|&other| self.suits(rat, other));
            if let Some(father) = self.pick(me.cell, smell, choice, |cell| suitor(cell).is_some()).and_then(suitor) {
                let mating = self.emit(Action::MATE, me.cell, &[rat, father], None, None);
                self.rats[rat].pregnancy = Some((me.ranged("gestation", ranges.gestation), father, mating));
            }
        } else if let Some(cell) = self.pick_empty(me.cell, smell, choice) {
            self.walk(rat, cell);
        }
    }

    fn is_adult(&self, rat: usize) -> bool {
        self.rats[rat].age >= self.rats[rat].ranged("maturity", self.config.traits.maturity)
    }

    fn suits(&self, female: usize, male: usize) -> bool {
        let (her, him) = (&self.rats[female], &self.rats[male]);
        let siblings = her.mother.is_some() && (her.mother == him.mother || her.father == him.father);
        let kin = siblings || her.father == Some(male) || him.mother == Some(female);
        let compatible = her.temper.abs_diff(him.temper) <= (her.chance("charm") + him.chance("charm")) / 2;
        him.male && self.is_adult(male) && compatible && !kin
    }

    fn give_birth(&mut self, mother: usize, father: usize, mating: EventId) {
        let nest = self.rats[mother].cell;
        for rank in 0..10 {
            let choice = self.random.next_u32();
            let Some(cell) = self.pick_empty(nest, 3, choice) else { return };
            let profile = self.profiles[self.draw(self.profiles.len())];
            let pup = Rat {
                cell,
                profile,
                male: rank % 2 == 0,
                mother: Some(mother),
                father: Some(father),
                ..Rat::default()
            };
            let sex = self.add(pup);
            self.emit(Action::BIRTH, nest, &[mother, self.rats.len() - 1, father], Some(mating), Some(sex));
        }
    }

    fn contest(&mut self, rat: usize, cell: usize) {
        let ranges = &self.config.traits;
        let holder = self.occupants[cell].unwrap();
        let (me, other) = (self.rats[rat], self.rats[holder]);
        let (choice, kind) = (self.random.next_u32(), roll(&mut self.random) < other.chance("kindness"));
        let (yielding, refuge);
        if kind && let Some(room) = self.pick_empty(cell, other.ranged("smell", ranges.smell), choice) {
            (yielding, refuge) = (self.emit(Action::SHARE, cell, &[holder, rat], None, None), room);
        } else {
            let attack = Some(self.emit(Action::ATTACK, cell, &[rat, holder], None, None));
            if me.ranged("bite", ranges.bite) <= other.ranged("fur", ranges.fur) {
                self.rats[rat].setback = Some(self.emit(Action::DEFEND, cell, &[holder, rat], attack, None));
                return;
            }
            yielding = self.emit(Action::ESCAPE, cell, &[holder, rat], attack, None);
            refuge = self.pick_empty(cell, 1, choice).unwrap_or(me.cell);
            self.rats[holder].energy -= 1;
            self.rats[holder].setback = Some(yielding);
        }
        self.lift(rat);
        self.lift(holder);
        self.put(holder, refuge);
        self.put(rat, cell);
        self.eat(rat, Some(yielding));
    }

    fn eat(&mut self, rat: usize, cause: Option<EventId>) {
        let me = &mut self.rats[rat];
        me.energy += me.ranged("metabolism", self.config.traits.metabolism);
        me.setback = None;
        let cell = me.cell;
        self.rations[cell] -= 1;
        self.emit(Action::EAT, cell, &[rat], cause, None);
    }
}
