//! The rules of the adventure: a quest a level, each picked from what the director offers.

use serde::{Deserialize, Serialize};

use super::village::{Errand, Village};
use crate::director::{Choice, Director, Method, Options, Save};
use crate::error::Result;
use crate::input::Document;
use crate::output::FORMAT_VERSION;

const USUAL_LEVELS: u16 = 5;
/// One of each regiment, from which the first picture of the player is drawn.
const OPENING_QUESTS: usize = 3;
/// The game is over in ten actions. At the usual 0.05, the last would count for hardly more than the first.
const ALPHA: f64 = 0.2;

/// A saved game.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    #[serde(default)]
    version: u32,
    /// The settlement, so that a save is not taken for another run's.
    pub title: String,
    pub levels: u16,
    pub options: Options,
    /// The quest whose giver the player is with.
    pub visiting: Option<String>,
    pub director: Save,
}

impl SavedGame {
    pub fn new(village: &Village, seed: u64) -> Self {
        let (title, director) = (village.title.clone(), Save::new(seed));
        Self {
            version: FORMAT_VERSION,
            title,
            levels: USUAL_LEVELS,
            options: Options::default(),
            visiting: None,
            director,
        }
    }

    /// Reads a game that was played in `village`.
    pub fn read(document: &Document, village: &Village) -> Result<Self> {
        document.read_checked(|progress: Self, faults| {
            faults.within("options", |faults| progress.options.check(faults));
            faults.within("director", |faults| progress.director.check(faults));
            let stranger = progress.director.completed.iter().find(|done| village.pool.quest(&done.quest).is_none());
            if progress.title != village.title {
                faults.add("title", format!("this game was played in {}, not in {}", progress.title, village.title));
            } else if let Some(done) = stranger {
                faults.add("director.completed", format!("this run no longer has the quest `{}`", done.quest));
            }
            Some(progress)
        })
    }
}

pub(crate) struct Game<'a> {
    pub village: &'a Village,
    pub levels: u16,
    visiting: Option<String>,
    options: Options,
    director: Director,
}

/// A level that has been played.
pub(crate) struct Step<'a> {
    pub errand: Errand<'a>,
    pub choice: Option<&'a Choice>,
}

impl<'a> Game<'a> {
    pub fn new(village: &'a Village, progress: SavedGame) -> Result<Self> {
        let SavedGame { levels, visiting, options, .. } = progress;
        let alpha = if options.search == Method::Paper { options.alpha } else { ALPHA };
        let mut director = Director::new(village.pool.clone(), Options { alpha, relax: true, ..options }, 0)?;
        director.load(progress.director)?;
        let visiting = visiting.filter(|id| director.open_quests().any(|quest| quest.id == *id));
        Ok(Self { village, levels, visiting, options, director })
    }

    pub fn progress(&self) -> SavedGame {
        let (visiting, director) = (self.visiting.clone(), self.director.save());
        SavedGame { levels: self.levels, options: self.options, visiting, director, ..SavedGame::new(self.village, 0) }
    }

    pub fn director(&self) -> &Director {
        &self.director
    }

    /// From 1.
    pub fn level(&self) -> usize {
        self.director.completed().len() + 1
    }

    pub fn is_over(&self) -> bool {
        self.level() > self.levels.into() || self.director.open_quests().next().is_none()
    }

    pub fn path(&self) -> Vec<Step<'a>> {
        let steps = self.director.completed().iter().filter_map(|completion| {
            let errand = self.village.errand(&completion.quest)?;
            let choice = errand.quest.choices.iter().find(|choice| Some(&choice.id) == completion.choice.as_ref());
            Some(Step { errand, choice })
        });
        steps.collect()
    }

    /// This level's quests, in the pool's order so as not to hint at the nearest.
    pub fn offer(&self) -> Result<Vec<Errand<'a>>> {
        let mut rules = self.village.pool.rules().clone();
        let has_pins = !rules.pinned.is_empty() || self.village.pool.quests().iter().any(|quest| quest.pinned);
        let mut options = self.director.options();
        if options.search == Method::Default {
            // What the last quest opened is always offered, so that a story can be followed to its end.
            let last = self.director.completed().last().filter(|_| !has_pins);
            let sequel = last
                .and_then(|last| self.director.open_quests().find(|quest| quest.prerequisites.contains(&last.quest)));
            rules.pinned.extend(sequel.map(|quest| quest.id.clone()));
            rules.one_per_giver |= !has_pins;
            rules.against_the_grain |= options.at_least > 1;
        } else if self.level() == 1 {
            options = options.search(Method::Default).variety(0.0);
        }
        if self.level() == 1 {
            options.at_least = OPENING_QUESTS;
        }
        let mut director = Director::new(self.village.pool.with_rules(rules)?, options, 0)?;
        director.load(self.director.save())?;
        let offer = director.offer()?;
        let offered = director.open_quests().filter(|quest| offer.quests.contains(&quest.id));
        Ok(offered.filter_map(|quest| self.village.errand(&quest.id)).collect())
    }

    /// The quest whose giver the player is with.
    pub fn visiting(&self) -> Option<Errand<'a>> {
        self.village.errand(self.visiting.as_deref()?)
    }

    pub fn visit(&mut self, errand: &Errand) {
        self.visiting = Some(errand.quest.id.clone());
    }

    /// Goes back without deciding.
    pub fn leave(&mut self) {
        self.visiting = None;
    }

    /// The latest completed quest that `errand` is a sequel to.
    pub fn prequel(&self, errand: &Errand) -> Option<Errand<'a>> {
        self.path()
            .into_iter()
            .map(|step| step.errand)
            .rfind(|done| errand.quest.prerequisites.contains(&done.quest.id))
    }

    /// Whether the player has done a quest for this one's giver before.
    pub fn has_met(&self, errand: &Errand) -> bool {
        self.path().iter().any(|step| step.errand.giver.name == errand.giver.name)
    }

    pub fn complete(&mut self, errand: &Errand, choice: Option<&Choice>) -> Result<()> {
        self.visiting = None;
        self.director.complete(&errand.quest.id, choice.map(|choice| choice.id.as_str()))
    }
}
