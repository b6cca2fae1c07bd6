//! One world that a caller steps, copies and stores, with its goals counted as it goes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::chronicle::log::{self, Log};
use crate::chronicle::{Chronicle, EventId, Sink};
use crate::error::{Error, Result};
use crate::event_log::EventLog;
use crate::input::{Document, Project, Source, version};
use crate::output::{FORMAT_VERSION, File};
use crate::random;
use crate::setting::{Scoreboard, Setting};
use crate::tuning::Profiles;
use crate::world::{Recorder, Simulator};

/// A world in the middle of its history. A clone, or a copy read back from JSON, goes on exactly as the original does.
///
/// ```
/// use bygones::{Setting, World};
///
/// let setting = Setting::built_in("haven")?;
/// let profiles = bygones::generate(&setting, 7)?.profiles()?;
/// let mut world = World::new(&setting, &profiles, 1)?;
/// world.step(40)?;
///
/// let mut copy = World::from_json(&world.to_json()?)?;
/// while !world.is_over() {
///     world.step(1)?;
/// }
/// copy.step(u32::MAX)?;
/// assert_eq!(copy.tally(), world.tally());
/// # Ok::<(), bygones::Error>(())
/// ```
#[derive(Clone)]
pub struct World {
    setting: std::sync::Arc<Setting>,
    simulator: Simulator,
    recorder: Recorder,
    scoreboard: Scoreboard,
    /// How many of the events the scoreboard has been shown.
    counted: usize,
}

/// How a world stands against its setting's goals.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// The score that it would have if it ended today.
    pub score: f64,
    /// Whether it would meet every goal, and give each of the writer's characters a life.
    pub met: bool,
    /// How many have lived.
    pub characters: usize,
    /// The matching characters, or stories, for each goal in order.
    pub counts: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// Of the three fields below. The simulator trusts its state, so a changed one is refused.
    checksum: String,
    setting: Value,
    state: Value,
    /// As in `events.jsonl`.
    events: String,
}

impl Stored {
    fn sum(&self) -> String {
        format!("{:016x}", random::derive(0, &format!("{}{}{}", self.setting, self.state, self.events), 0))
    }
}

impl World {
    /// A world on the day of its founding.
    pub fn new(setting: &Setting, profiles: &Profiles, seed: u64) -> Result<Self> {
        setting.world.check_recordable()?;
        let (mut simulator, mut recorder) = (Simulator::new(&setting.world), Recorder::from(Vec::new()));
        simulator.start(&profiles.for_rules(&setting.world)?, seed, &mut recorder);
        Ok(Self::assemble(setting.clone(), simulator, recorder))
    }

    fn assemble(setting: Setting, simulator: Simulator, recorder: Recorder) -> Self {
        Self { scoreboard: Scoreboard::new(&setting), setting: setting.into(), simulator, recorder, counted: 0 }
    }

    /// Lets that many of the world's steps pass, or as many as its setting has left. A society's step is a season.
    /// It fails only if the history grows too long to keep.
    pub fn step(&mut self, days: u32) -> Result<()> {
        self.simulator.step(days, &mut self.recorder);
        self.recorder.events.as_ref().map(drop).map_err(Error::clone)
    }

    /// How many steps have passed.
    pub fn day(&self) -> u32 {
        self.simulator.day()
    }

    /// Whether it has reached its setting's last day.
    pub fn is_over(&self) -> bool {
        self.day() >= self.setting.world.days()
    }

    /// How it stands today. Reading it changes nothing that follows.
    pub fn tally(&mut self) -> Tally {
        let events = self.recorder.events.as_deref().unwrap_or_default();
        for (index, event) in events.iter().enumerate().skip(self.counted) {
            self.scoreboard.sieve.record(EventId::new(index), event);
        }
        self.counted = events.len();
        let outcome = self.scoreboard.outcome(&self.simulator);
        let counts = outcome.goals.iter().map(|goal| goal.count).collect();
        Tally { score: outcome.score, met: outcome.all_met(), characters: outcome.census.characters, counts }
    }

    /// Its events so far, to look for archetypes in.
    pub fn event_log(&self) -> Result<EventLog> {
        Ok(EventLog::of_run(self.chronicle()?, Some(&self.setting), &Default::default()))
    }

    fn chronicle(&self) -> Result<Chronicle> {
        Ok(Chronicle::simulated(
            self.recorder.events.clone()?,
            self.simulator.census().characters,
            self.setting.world.vocabulary().clone(),
        ))
    }

    /// Its setting, state and history as one line of JSON.
    pub fn to_json(&self) -> Result<String> {
        let chronicle = self.chronicle()?;
        let events = String::from_utf8(File::written("the log", |out| log::write(&chronicle, out))?.bytes)
            .map_err(Error::failed)?;
        let (setting, state) = (json!(*self.setting), json!(self.simulator.snapshot()));
        let stored = Stored { version: FORMAT_VERSION, checksum: String::new(), setting, state, events };
        Ok(json!(Stored { checksum: stored.sum(), ..stored }).to_string())
    }

    /// Reads what [`to_json`](Self::to_json) gave.
    pub fn from_json(text: &str) -> Result<Self> {
        let damaged = || Error::in_file("world", "changed since it was stored; restore it");
        let stored = version::read_stored(&Source::new("world", text), &[])?.ok();
        let stored = stored.filter(|stored: &Stored| stored.checksum == stored.sum()).ok_or_else(damaged)?;
        let setting =
            Setting::from_stored(&Document::from_value("world", stored.setting).upgrade(&[])?, &Project::default())?;
        let snapshot = serde_json::from_value(stored.state).map_err(|_| damaged())?;
        let simulator = Simulator::restore(&setting.world, snapshot).ok_or_else(damaged)?;
        let events =
            Log::read(&Source::new("world", stored.events), setting.world.vocabulary().clone())?.chronicle.events;
        Ok(Self::assemble(setting, simulator, events.into()))
    }
}
