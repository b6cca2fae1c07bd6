//! A campaign's save: the player's, with the world in it.

use serde::{Deserialize, Serialize};

use super::{Campaign, Town};
use crate::chronicle::Chronicle;
use crate::chronicle::log::{self, Log};
use crate::director::{Director, Save};
use crate::error::{Error, Fault, Result};
use crate::input::{Source, sealed};
use crate::quest::Quest;
use crate::quest::hooks::{Basis, Ended};
use crate::run::StoredWorld;

/// It has every event since the run was generated, so it outlasts any advance of that run, or any undoing of one.
#[derive(Serialize, Deserialize)]
struct SavedTown {
    /// The fingerprint of the events that were generated.
    history: String,
    /// The later ones, as in `events.jsonl`.
    events: String,
    today: i32,
    world: StoredWorld,
    open: Vec<(Quest, Basis)>,
    past: Vec<(Quest, Basis)>,
    ended: Ended,
}

impl Campaign {
    /// The player's progress, and the world as they have made it. It holds neither the options nor the watches.
    pub fn save(&self) -> Save {
        let mut save = self.director.save();
        save.world = self.town.as_ref().map(|town| town.save()).or(save.world);
        save
    }

    /// Goes on from `save`. One that has no world goes on in the run's own, with its quests completed to no effect.
    pub fn load(&mut self, mut save: Save) -> Result<()> {
        let Some(town) = &self.town else { return self.director.load(save) };
        let mut town = match save.world.take() {
            Some(text) => town.load(&Source::new("save", text), &mut self.warnings)?,
            None => Town::new(town.source.clone(), &mut Vec::new())?,
        };
        save.completed.iter().for_each(|completion| town.end(&completion.quest, true));
        let pool = self.director.pool().with_quests(town.quests().map(Into::into).collect());
        let mut director = Director::new(pool, self.director.options(), 0)?;
        director.load(save)?;
        self.watches.iter_mut().try_for_each(|watch| watch.start_from(&town.present.chronicle))?;
        (self.director, self.town) = (director, Some(town.into()));
        Ok(())
    }
}

impl Town {
    fn save(&self) -> String {
        let (run, present) = (&self.source.run, &self.present);
        let with_basis = |quests: &[Quest]| quests.iter().map(|quest| (quest.clone(), quest.basis.clone())).collect();
        sealed::seal(&SavedTown {
            history: run.telling_file.history.clone(),
            events: lines_from(&present.chronicle, run.generated_events()),
            today: present.today(),
            world: StoredWorld::new(&present.simulator, &present.chronicle, &self.source.rules),
            open: with_basis(&self.open),
            past: with_basis(&self.past),
            ended: self.ended.clone(),
        })
    }

    fn load(&self, text: &Source, warnings: &mut Vec<Fault>) -> Result<Self> {
        let run = &self.source.run;
        let saved: SavedTown = sealed::unseal(text)?
            .ok_or_else(|| Error::in_file(&text.name, "its `world` has been changed; restore it"))?;
        if saved.history != run.telling_file.history {
            return Err(Error::in_file(&text.name, "this game was played in another run; load it there"));
        }
        let events = lines_from(&run.chronicle.after(run.generated_events()), 0) + &saved.events;
        let chronicle = Log::read(&Source::new(&text.name, events), run.chronicle.vocabulary.clone())?.chronicle;
        let present = run.present_after(chronicle, saved.today, Some(saved.world), warnings)?;
        let mut town = Self::without_quests(self.source.clone(), present);
        let joined =
            |quests: Vec<(Quest, Basis)>| quests.into_iter().map(|(quest, basis)| Quest { basis, ..quest }).collect();
        (town.open, town.past, town.ended) = (joined(saved.open), joined(saved.past), saved.ended);
        Ok(town)
    }
}

fn lines_from(chronicle: &Chronicle, first: usize) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    _ = log::write_from(chronicle, first, &mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
