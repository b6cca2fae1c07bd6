//! A society between two seasons, as data that can be stored. The map is left out, since it follows from the people.

use serde::{Deserialize, Serialize};

use super::agenda::Agenda;
use super::heirlooms::Heirloom;
use super::person::Person;
use super::reconciliation::Standing;
use super::secrets::Secret;
use super::stage::Stage;
use super::{Config, World};
use crate::chronicle::{CharacterId, HouseId};
use crate::random::Stream;
use crate::script::Schedule;
use crate::world::{Genome, Profile};

#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    profiles: Vec<Profile>,
    #[serde(default)]
    dials: Vec<f64>,
    #[serde(default)]
    schedule: Option<Schedule>,
    #[serde(default)]
    stage: Stage,
    random: Stream,
    day: i32,
    agent_days: u64,
    people: Vec<Person>,
    living: Vec<CharacterId>,
    houses: Vec<u32>,
    heirlooms: Vec<Heirloom>,
    secrets: Vec<Secret>,
    standings: Vec<((HouseId, HouseId), Standing)>,
    #[serde(default)]
    rules: super::rules::State,
    agenda: Agenda,
    events: usize,
}

impl World {
    pub fn snapshot(&self) -> Snapshot {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            config: _,
            rates: _,
            grid: _,
            taken: _,
            vacant: _,
            residents: _,
            at_home: _,
            pending: _,
            book: _,
            stops: _,
            candidates: _,
            genome,
            stage,
            random,
            day,
            agent_days,
            people,
            living,
            houses,
            heirlooms,
            secrets,
            standings,
            rules,
            agenda,
            flushed,
        } = self.clone();
        let (standings, events) = (Vec::from_iter(standings), flushed);
        Snapshot {
            profiles: genome.profiles,
            dials: genome.dials,
            schedule: stage.schedule.as_deref().cloned(),
            stage,
            random,
            day,
            agent_days,
            people,
            living,
            houses,
            heirlooms,
            secrets,
            standings,
            rules,
            agenda,
            events,
        }
    }

    pub fn restore(config: &Config, snapshot: Snapshot) -> Self {
        let Snapshot {
            profiles,
            dials,
            schedule,
            mut stage,
            random,
            day,
            agent_days,
            people,
            living,
            houses,
            heirlooms,
            secrets,
            standings,
            rules,
            agenda,
            events,
        } = snapshot;
        let mut empty = Self::new(config);
        empty.reset(&Genome { profiles, dials }, 0);
        stage.schedule = schedule.map(Into::into);
        let (standings, flushed) = (standings.into_iter().collect(), events);
        let mut world = Self {
            random,
            day,
            agent_days,
            people,
            living,
            houses,
            heirlooms,
            secrets,
            standings,
            rules,
            agenda,
            flushed,
            stage,
            ..empty
        };
        world.rules.fit(&world.book, flushed);
        for who in (0..world.people.len()).map(CharacterId::new) {
            if world[who].is_home() {
                world.move_in(who, world[who].cell);
            }
        }
        world
    }
}
