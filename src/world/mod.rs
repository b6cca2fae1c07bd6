//! Simulates a rule set and sends its events to a sink. Knows nothing of archetypes or prose.

pub(crate) mod classic;
mod genome;
mod grid;
pub(crate) mod society;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use genome::{Genome, Route};
pub(crate) use society::Staged;

use crate::chronicle::{Action, Chronicle, Event, EventId, Sink, Vocabulary};
use crate::customs::Customs;
use crate::error::{Error, Faults, Result};
use crate::input::{Document, Project, find_name, same_name, unknown};
use crate::rulebook::{self, Dial, Rulebook};

pub(crate) const ALLELES: usize = 12;
/// The most events that are recorded, so that the log stays small enough to be read back.
pub(crate) const MAX_RECORDED: usize = 6_000_000;

/// A temperament that many characters share: twelve alleles in [0, 1], in the order of `Rules::allele_names`.
pub(crate) type Profile = [f64; ALLELES];

/// The `world` of a setting.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(tag = "rules", rename_all = "lowercase")]
pub(crate) enum Rules {
    Classic(classic::Config),
    Society(Box<society::Config>),
}

impl Default for Rules {
    fn default() -> Self {
        Self::Classic(classic::Config::default())
    }
}

impl Rules {
    /// Every rule set, as it is by default.
    pub fn each() -> [Self; 2] {
        [Self::Classic(classic::Config::default()), Self::Society(Box::default())]
    }

    /// Reads and checks the `world` of a setting. Faults in the files of its rulebooks go to `elsewhere`.
    pub fn read(value: &Value, project: &Project, faults: &mut Faults, elsewhere: &mut Vec<Error>) -> Option<Self> {
        const NAMES: [&str; 2] = ["classic", "society"];
        let mut fields: serde_json::Map<String, Value> = Document::read_part(value, faults)?;
        let key = fields.keys().find(|key| same_name(key, "rules")).cloned();
        let name = match key.and_then(|key| fields.shift_remove(&key)) {
            Some(name) => faults.within("rules", |faults| Document::read_part(&name, faults))?,
            None => NAMES[0].to_owned(),
        };
        let mut rules = match find_name(&name, NAMES) {
            Some(0) => Self::Classic(Document::read_part(&Value::Object(fields), faults)?),
            Some(_) => Self::Society(Document::read_part(&Value::Object(fields), faults)?),
            None => {
                faults.add("rules", unknown("rule set", &name, NAMES));
                return None;
            }
        };
        match &mut rules {
            Self::Classic(config) => config.check(faults),
            Self::Society(config) => config.check(project, faults, elsewhere).then_some(())?,
        }
        Some(rules)
    }

    pub fn rulebook(&self) -> Option<&Rulebook> {
        if let Self::Society(config) = self { Some(config.rulebook()) } else { None }
    }

    /// How often each rule is followed in that many `worlds`. Without a `genome`, people are of average temperament.
    pub fn try_rules(&self, genome: Option<Genome>, seed: u64, worlds: usize) -> Result<society::Trial> {
        let Self::Society(config) = self else {
            return Err(Error::input(
                "the classic rules have no rulebooks; name a setting with \"rules\": \"society\"",
            ));
        };
        Ok(society::trial(config, &genome.unwrap_or_else(|| vec![[0.5; ALLELES]].into()), seed, worlds))
    }

    /// The rates and odds that the search may tune.
    pub fn dials(&self) -> &[Dial] {
        self.rulebook().map_or(&[], |book| &book.dials)
    }

    pub fn customs(&self) -> Option<&Customs> {
        if let Self::Society(config) = self { Some(&config.customs) } else { None }
    }

    /// The actions and details of its histories.
    pub fn vocabulary(&self) -> &Vocabulary {
        static STANDARD: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::standard);
        self.rulebook().map_or_else(|| &*STANDARD, |book| &book.vocabulary)
    }

    /// Whether it can ever emit an action of that name.
    pub fn emits_called(&self, name: &str) -> bool {
        self.vocabulary().find_action(name).is_some_and(|action| self.emits(action))
    }

    /// Whether a given deed may have the action of that name. Feelings are only ever given.
    pub fn can_be_given(&self, name: &str) -> bool {
        self.rulebook().is_some()
            && (self.emits_called(name) || self.vocabulary().find_action(name) == Some(Action::FEEL))
    }

    pub fn allele_names(&self) -> &'static [&'static str; ALLELES] {
        match self {
            Self::Classic(_) => &classic::ALLELE_NAMES,
            Self::Society(_) => &rulebook::PROFILE_TRAITS,
        }
    }

    /// Each profile's effective traits, from 0 to 1, given the other profiles. Alleles that behave alike in a world
    /// get the same value, so a search can learn from the differences that count.
    pub fn expressed(&self, profiles: &[Profile]) -> Vec<Profile> {
        match self {
            Self::Classic(config) => classic::expressed(profiles, config),
            Self::Society(_) => profiles.to_vec(),
        }
    }

    /// Whether these rules, as configured, can ever emit `action`.
    pub fn emits(&self, action: Action) -> bool {
        match self {
            Self::Classic(config) => config.emits(action),
            Self::Society(config) => config.emits(action),
        }
    }

    /// About how many events its history has, if the world fills up.
    pub fn events_when_full(&self) -> u64 {
        match self {
            Self::Classic(config) => config.events_when_full(),
            Self::Society(config) => config.events_when_full(),
        }
    }

    /// Refuses a world whose history would be too long to keep, if it filled up. Scoring one keeps no history.
    pub fn check_recordable(&self) -> Result<()> {
        let events = self.events_when_full();
        if events > MAX_RECORDED as u64 {
            Err(too_long(&format!("could reach about {events} events,")))
        } else {
            Ok(())
        }
    }

    /// A fingerprint of all that a `Snapshot` refers to by number. Another release may number them differently.
    pub fn layout(&self) -> String {
        let vocabulary = self.vocabulary();
        let counts = self.rulebook().map_or([0; 3], |book| [book.rules.len(), book.standings.len(), book.groups.len()]);
        let names: Vec<_> = vocabulary.action_names().chain(vocabulary.detail_names()).collect();
        format!("{:016x}", crate::random::derive(0, &format!("{} {counts:?}", names.join(" ")), 0))
    }

    /// The last day of a run.
    pub fn days(&self) -> u32 {
        match self {
            Self::Classic(config) => config.days,
            Self::Society(config) => config.days(),
        }
    }
}

/// The size of a world so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    /// All who ever lived; their ids count from 0.
    pub characters: usize,
    /// Turns taken by living characters.
    pub agent_days: u64,
}

/// A world's whole state, which can be cloned, stepped and stored. Starting another reuses its buffers, so keep one
/// for each thread.
#[derive(Clone)]
pub(crate) struct Simulator {
    world: AnyWorld,
    day: u32,
    last_day: u32,
}

#[derive(Clone)]
enum AnyWorld {
    Classic(Box<classic::World>),
    Society(Box<society::World>),
}

/// A `Simulator` without its rules, as data that can be stored. Restoring it trusts every index in it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    day: u32,
    classic: Option<classic::Snapshot>,
    society: Option<society::Snapshot>,
}

impl Simulator {
    pub fn new(rules: &Rules) -> Self {
        let world = match rules {
            Rules::Classic(config) => AnyWorld::Classic(Box::new(classic::World::new(config))),
            Rules::Society(config) => AnyWorld::Society(Box::new(society::World::new(config))),
        };
        Self { world, day: 0, last_day: rules.days() }
    }

    /// Founds a world, whose history depends on `genome` and `seed` alone.
    pub fn start(&mut self, genome: &Genome, seed: u64, sink: &mut impl Sink) {
        self.day = 0;
        match &mut self.world {
            AnyWorld::Classic(world) => world.start(&genome.profiles, seed, sink),
            AnyWorld::Society(world) => world.start(genome, seed, sink),
        }
    }

    /// Takes all further draws from a new stream, so that a copy of a world can have another future.
    pub fn reseed(&mut self, seed: u64) {
        match &mut self.world {
            AnyWorld::Classic(world) => world.reseed(seed),
            AnyWorld::Society(world) => world.reseed(seed),
        }
    }

    /// What has become of the writer's facts so far.
    pub fn staged(&self) -> &Staged {
        static NOTHING: LazyLock<Staged> = LazyLock::new(Staged::default);
        if let AnyWorld::Society(world) = &self.world { world.staged() } else { &NOTHING }
    }

    /// Lets up to that many `days` pass, stopping at the rules' last. The history is the same in any number of steps.
    pub fn step(&mut self, days: u32, sink: &mut impl Sink) {
        self.day = self.day.saturating_add(days).min(self.last_day);
        match &mut self.world {
            AnyWorld::Classic(world) => world.advance_to(self.day, sink),
            AnyWorld::Society(world) => world.advance_to(self.day, sink),
        }
    }

    /// Lets that many `days` pass, beyond the rules' last.
    pub fn live_on(&mut self, days: u32, sink: &mut impl Sink) {
        self.last_day = self.day.saturating_add(days);
        self.step(days, sink);
    }

    /// `None` for rats.
    pub fn society(&self) -> Option<&society::World> {
        if let AnyWorld::Society(world) = &self.world { Some(world) } else { None }
    }

    pub fn society_mut(&mut self) -> Option<&mut society::World> {
        if let AnyWorld::Society(world) = &mut self.world { Some(world) } else { None }
    }

    pub fn day(&self) -> u32 {
        self.day
    }

    pub fn census(&self) -> Census {
        match &self.world {
            AnyWorld::Classic(world) => world.census(),
            AnyWorld::Society(world) => world.census(),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        match &self.world {
            AnyWorld::Classic(world) => Snapshot { day: self.day, classic: Some(world.snapshot()), society: None },
            AnyWorld::Society(world) => Snapshot { day: self.day, classic: None, society: Some(world.snapshot()) },
        }
    }

    /// `None` if the snapshot is of the other rule set.
    pub fn restore(rules: &Rules, snapshot: Snapshot) -> Option<Self> {
        let world = match rules {
            Rules::Classic(config) => AnyWorld::Classic(Box::new(classic::World::restore(config, snapshot.classic?))),
            Rules::Society(config) => AnyWorld::Society(Box::new(society::World::restore(config, snapshot.society?))),
        };
        Some(Self { world, day: snapshot.day, last_day: rules.days() })
    }

    /// A world that agrees with `chronicle`, as it might stand on the `day` after its events.
    pub fn rebuild(rules: &Rules, genome: &Genome, chronicle: &Chronicle, day: u32, seed: u64) -> Self {
        let world = match rules {
            Rules::Classic(config) => {
                AnyWorld::Classic(classic::World::rebuild(config, &genome.profiles, chronicle, day as i32, seed).into())
            }
            Rules::Society(config) => {
                AnyWorld::Society(society::World::from_log(config, genome, chronicle, day as i32, seed).into())
            }
        };
        Self { world, day, last_day: day }
    }

    /// Runs a world from its founding to its last day.
    pub fn run(&mut self, genome: &Genome, seed: u64, sink: &mut impl Sink) -> Census {
        self.start(genome, seed, sink);
        self.step(u32::MAX, sink);
        self.census()
    }

    /// Runs the world that `route` leads to, and keeps every event.
    pub fn record(&mut self, rules: &Rules, route: &Route) -> Result<Chronicle> {
        let mut events = Vec::new();
        // Growing a long list would copy it. If there is no room, the recorder says so once it needs that.
        _ = events.try_reserve(MAX_RECORDED.min((rules.events_when_full() * 5 / 4).try_into().unwrap_or(usize::MAX)));
        let mut recorder = Recorder::from(events);
        self.start(&route.genome, route.seed, &mut recorder);
        for &(day, seed) in &route.turnings {
            self.step(day - self.day, &mut recorder);
            self.reseed(seed);
        }
        self.step(u32::MAX, &mut recorder);
        Ok(Chronicle::simulated(recorder.events?, self.census().characters, rules.vocabulary().clone()))
    }
}

/// Keeps events until there are too many, or no memory for more.
#[derive(Clone)]
pub(crate) struct Recorder {
    pub events: Result<Vec<Event>>,
}

impl From<Vec<Event>> for Recorder {
    fn from(events: Vec<Event>) -> Self {
        Self { events: Ok(events) }
    }
}

impl Sink for Recorder {
    #[inline]
    fn record(&mut self, _: EventId, event: &Event) {
        let Ok(events) = &mut self.events else { return };
        if events.len() == MAX_RECORDED {
            self.events = Err(too_long("is"));
        } else if events.try_reserve(1).is_err() {
            self.events = Err(Error::failed("this world's history is too large for the memory; use a smaller `world`"));
        } else {
            events.push(*event);
        }
    }
}

#[cold]
fn too_long(size: &str) -> Error {
    let fix = "shrink the map or the time in the setting's `world`, or only score it, with `evolve` or `simulate`";
    Error::input(format!("this world's history {size} over the limit of {MAX_RECORDED} events that are told; {fix}"))
}
