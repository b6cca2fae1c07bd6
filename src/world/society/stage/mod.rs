//! Stages the writer's facts: brings their people in when they are due (`entrances`), has their deeds done (`scenes`),
//! and keeps the simulation from undoing either (`protection`). The rest of those lives is simulated like any other.

mod entrances;
mod protection;
mod scenes;

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::World;
use crate::chronicle::{Action, CharacterId, EventId, HouseId, ItemId};
use crate::rulebook::Rulebook;
use crate::script::{Cue, Life, SCHEDULES, Schedule};

/// What has become of each part, item and scene of a script so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Staged {
    pub lives: Vec<Option<CharacterId>>,
    pub items: Vec<Option<ItemId>>,
    pub scenes: Vec<Option<EventId>>,
}

/// How far a world has come through its script.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Stage {
    /// `None` without a script, and once its last day is over. A snapshot stores it apart.
    #[serde(skip)]
    pub schedule: Option<Arc<Schedule>>,
    pub staged: Staged,
    next_cue: usize,
    /// By scene: the event that gave it grounds, and the day on which it must be played again.
    grounds: Vec<Option<EventId>>,
    replays: Vec<Option<i32>>,
    /// The house of each family name.
    houses: Vec<(usize, HouseId)>,
    /// The scene that is being played.
    #[serde(skip)]
    playing: Option<usize>,
}

impl World {
    /// Picks this world's schedule. The history begins early if that needs anyone before the first day.
    pub(super) fn open_stage(&mut self) {
        self.stage = Stage::default();
        let Some(script) = self.config.script() else { return };
        let schedule = script.schedule(self.random.random_range(0..SCHEDULES as u32) as usize, self.config.theatre());
        let items = schedule.scenes.iter().filter_map(|scene| scene.deed.item).max().map_or(0, |last| last.index() + 1);
        let (lives, scenes) = (vec![None; schedule.lives.len()], vec![None; schedule.scenes.len()]);
        self.day = schedule.cues.first().map_or(self.day, |&(day, _)| day.min(self.day));
        self.stage = Stage {
            grounds: scenes.clone(),
            replays: vec![None; scenes.len()],
            staged: Staged { lives, items: vec![None; items], scenes },
            schedule: Some(schedule),
            ..Stage::default()
        };
    }

    /// Stages whatever is due.
    pub(super) fn follow_cues(&mut self, book: &Rulebook) {
        let Some(schedule) = self.stage.schedule.clone() else { return };
        while let Some(&(_, cue)) = schedule.cues.get(self.stage.next_cue).filter(|(day, _)| *day <= self.day) {
            self.stage.next_cue += 1;
            match cue {
                Cue::Birth(part) => self.stage_birth(&schedule, part),
                Cue::Arrival(part) => self.stage_arrival(&schedule, part),
                Cue::Courtship(couple) => self.stage_courtship(couple),
                Cue::Wedding(couple) => self.stage_wedding(couple),
                Cue::Grounds(scene) => self.give_grounds(&schedule.scenes[scene]),
                Cue::Scene(scene) if self.stage.staged.scenes[scene].is_none() => self.play(&schedule.scenes[scene]),
                Cue::Scene(_) => {}
                Cue::Death(part) => self.stage_death(part),
            }
            self.react(book);
        }
        self.play_what_has_a_motive(&schedule);
        self.react(book);
    }

    /// Ends a season with the lasting facts true. After the last one, the writer's people are like anyone else.
    pub(super) fn close_stage(&mut self, book: &Rulebook) {
        let Some(schedule) = self.stage.schedule.clone() else { return };
        let is_last_day = self.day >= self.config.days() as i32;
        for scene in schedule.scenes.iter().filter(|scene| scene.lasts) {
            self.uphold(scene, is_last_day);
        }
        self.react(book);
        self.stage.schedule.take_if(|_| is_last_day);
    }

    /// What the script has in store for `who`.
    #[inline]
    pub(super) fn staged_life(&self, who: CharacterId) -> Option<&Life> {
        let schedule = self.stage.schedule.as_ref()?;
        schedule.lives.get(usize::from(self[who].part?))
    }

    fn player_of(&self, part: usize) -> Option<CharacterId> {
        self.stage.staged.lives[part]
    }

    /// Marks the latest `action` of `who` in this season as authored.
    pub(super) fn mark_authored(&mut self, who: CharacterId, action: Action) {
        let latest = self.pending.iter_mut().rfind(|event| event.action == action && event.subject == Some(who));
        latest.into_iter().for_each(|event| event.authored = true);
    }
}
