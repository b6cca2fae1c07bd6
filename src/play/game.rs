//! The rules of the adventure: a quest a level, each picked from what the director offers.

use serde::{Deserialize, Serialize};

use super::village::{Errand, Village};
use crate::campaign::Campaign;
use crate::cast::News;
use crate::deed::PLAYER;
use crate::director::{Choice, Director, Method, Options, Save};
use crate::error::{Fault, Result};
use crate::input::{Document, Project};
use crate::output::FORMAT_VERSION;
use crate::run::Time;

const USUAL_LEVELS: u16 = 5;
/// One of each regiment, from which the first picture of the player is drawn.
const OPENING_QUESTS: usize = 3;
/// The game is over in ten actions. At the usual 0.05, the last would count for hardly more than the first.
const ALPHA: f64 = 0.2;
/// The time that passes after each level, and after the last.
const BETWEEN_LEVELS: Time = Time::Years(0.5);
const AFTER_THE_END: Time = Time::Years(5.0);
/// The most news that the player hears between levels.
const MOST_NEWS: usize = 4;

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
            // A game with a world has its own quests.
            let mut completed = progress.director.completed.iter().filter(|_| progress.director.world.is_none());
            let stranger = completed.find(|done| village.pool.quest(&done.quest).is_none());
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
    pub(super) campaign: Campaign,
}

/// A level that has been played.
pub(crate) struct Step {
    pub errand: Errand,
    pub choice: Option<Choice>,
}

/// What the player hears of after a level.
#[derive(Default)]
pub(crate) struct Aftermath {
    /// What followed at once from their choice, besides what it says itself.
    pub at_once: Vec<String>,
    /// The date once time has passed, and the talk of the town by then.
    pub later: Option<(String, Vec<String>)>,
}

impl<'a> Game<'a> {
    pub fn new(village: &'a Village, progress: SavedGame, project: &Project) -> Result<Self> {
        let SavedGame { levels, visiting, options, .. } = progress;
        let alpha = if options.search == Method::Paper { options.alpha } else { ALPHA };
        let mut campaign = Campaign::open(project, &village.path, Options { alpha, relax: true, ..options }, 0)?;
        campaign.load(progress.director)?;
        let visiting = visiting.filter(|id| campaign.director().open_quests().any(|quest| quest.id == *id));
        Ok(Self { village, levels, visiting, options, campaign })
    }

    pub fn progress(&self) -> SavedGame {
        let (visiting, director) = (self.visiting.clone(), self.campaign.save());
        SavedGame { levels: self.levels, options: self.options, visiting, director, ..SavedGame::new(self.village, 0) }
    }

    pub fn take_warnings(&mut self) -> Vec<Fault> {
        self.campaign.take_warnings()
    }

    pub fn director(&self) -> &Director {
        self.campaign.director()
    }

    /// From 1.
    pub fn level(&self) -> usize {
        self.director().completed().len() + 1
    }

    pub fn is_over(&self) -> bool {
        self.level() > self.levels.into() || self.director().open_quests().next().is_none()
    }

    pub fn errand(&self, id: &str) -> Option<Errand> {
        self.village.errand(id, &self.campaign)
    }

    pub fn path(&self) -> Vec<Step> {
        let steps = self.director().completed().iter().filter_map(|completion| {
            let errand = self.errand(&completion.quest)?;
            let choice = errand.quest.choices.iter().find(|choice| Some(&choice.id) == completion.choice.as_ref());
            Some(Step { choice: choice.cloned(), errand })
        });
        steps.collect()
    }

    /// This level's quests, in the pool's order so as not to hint at the nearest.
    pub fn offer(&self) -> Result<Vec<Errand>> {
        let mut director = self.director().clone();
        let (mut rules, mut options) = (director.pool().rules().clone(), director.options());
        let has_pins = !rules.pinned.is_empty() || director.pool().quests().iter().any(|quest| quest.pinned);
        if options.search == Method::Default {
            // What the last quest opened is always offered, so that a story can be followed to its end.
            let follows = |last: &str, id: &str| {
                self.errand(id).is_some_and(|errand| errand.follows.iter().any(|own| own == last))
            };
            let last = director.completed().last().filter(|_| !has_pins);
            let sequel = last.and_then(|last| director.open_quests().find(|quest| follows(&last.quest, &quest.id)));
            rules.pinned.extend(sequel.map(|quest| quest.id.clone()));
            rules.one_per_giver |= !has_pins;
            rules.against_the_grain |= options.at_least > 1;
        } else if self.level() == 1 {
            options = options.search(Method::Default).variety(0.0);
        }
        if self.level() == 1 {
            options.at_least = OPENING_QUESTS;
        }
        director.set_rules(rules)?;
        let offer = director.offer_with(options)?;
        let offered = director.open_quests().filter(|quest| offer.quests.contains(&quest.id));
        Ok(offered.filter_map(|quest| self.errand(&quest.id)).collect())
    }

    /// The quest whose giver the player is with.
    pub fn visiting(&self) -> Option<Errand> {
        self.errand(self.visiting.as_deref()?)
    }

    pub fn visit(&mut self, errand: &Errand) {
        self.visiting = Some(errand.quest.id.clone());
    }

    /// Goes back without deciding.
    pub fn leave(&mut self) {
        self.visiting = None;
    }

    /// The latest completed quest that `errand` is a sequel to.
    pub fn prequel(&self, errand: &Errand) -> Option<Errand> {
        self.path().into_iter().map(|step| step.errand).rfind(|done| errand.follows.contains(&done.quest.id))
    }

    /// Whether the player has done a quest for this one's giver before.
    pub fn has_met(&self, errand: &Errand) -> bool {
        self.path().iter().any(|step| step.errand.giver.name == errand.giver.name)
    }

    /// What its giver first says, if they have anything to remember the player by.
    pub fn greeting(&self, errand: &Errand) -> Option<String> {
        let opinion = self.campaign.ask(errand.quest.giver.as_ref()?, PLAYER).ok()?;
        (opinion.attitude != "none" && !opinion.line.is_empty()).then_some(opinion.line)
    }

    /// Ends a level, and lets time pass.
    pub fn complete(&mut self, errand: &Errand, choice: Option<&Choice>) -> Result<Aftermath> {
        self.visiting = None;
        let changes = self.campaign.complete(&errand.quest.id, choice.map(|choice| choice.id.as_str()))?;
        if !self.campaign.has_a_world() {
            return Ok(Aftermath::default());
        }
        let is_heard = |news: &News| !news.evidence.secret && !news.evidence.authored;
        let at_once = changes.news.into_iter().filter(is_heard).map(|news| news.evidence.wording.text).collect();
        if self.is_over() {
            self.campaign.advance(AFTER_THE_END)?;
            return Ok(Aftermath { at_once, later: None });
        }
        let (mut changes, met) = (self.campaign.advance(BETWEEN_LEVELS)?, self.people_met());
        changes.news.retain(is_heard);
        changes.news.sort_by_key(|news| !news.evidence.characters.iter().any(|who| met.contains(who)));
        changes.news.truncate(MOST_NEWS);
        changes.news.sort_by_key(|news| news.event);
        let talk = changes.news.into_iter().map(|news| news.evidence.wording.text).collect();
        Ok(Aftermath { at_once, later: changes.today.map(|today| (today.text, talk)) })
    }

    /// The ids of those who asked something of the player, and of those whom the player's choices touched.
    pub(super) fn people_met(&self) -> Vec<String> {
        let mut people = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        for Step { errand, choice } in self.path() {
            let effects = choice.iter().flat_map(|choice| choice.effects().unwrap_or_default());
            people.extend(
                errand.quest.giver.into_iter().chain(effects.flat_map(|deed| [deed.subject, deed.object]).flatten()),
            );
        }
        people.into_iter().filter(|who| who != PLAYER).collect()
    }
}
