//! A director whose world lives on: quests change it, time passes in it, and its quests follow.

mod opinion;
mod save;
mod town;
mod watch;

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

pub use opinion::{Belief, Feeling, Opinion};
pub use watch::Sighting;

use crate::cast::{Date, News};
use crate::deed::{Deed, Deeds};
use crate::director::{Among, Director, Offer, Options, Pool, Quest, Regiments, Rules};
use crate::error::{Error, Fault, Result};
use crate::input::Project;
use crate::run::{QUESTS_FILE, Run, TellOptions, TellingFile, Time};
use town::Town;
use watch::Watch;

/// One player's game in the world of a [`Run`], which it never changes. A call that fails changes nothing.
///
/// ```
/// use bygones::{Campaign, Setting, Time};
///
/// let run = bygones::generate(&Setting::built_in("village")?, 7)?;
/// let mut game = Campaign::new(&run, Default::default(), 1)?;
///
/// let id = game.director().offer()?.quests.remove(0);
/// let quest = game.director().pool().quest(&id).unwrap().clone();
/// let changes = game.complete(&id, Some(&quest.choices[0].id))?;
/// changes.news.iter().for_each(|news| println!("{}", news.evidence.wording.text));
///
/// game.advance(Time::Years(1.0))?;
/// println!("{}", game.ask(&quest.giver.unwrap(), "player")?.line);
/// let save = game.save().to_json();
/// # Ok::<(), bygones::Error>(())
/// ```
pub struct Campaign {
    director: Director,
    /// `None` for a plain pool.
    town: Option<Box<Town>>,
    watches: Vec<Watch>,
    warnings: Vec<Fault>,
}

/// What a deed, a quest or the passing of time has brought about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Changes {
    /// The day that it now is. A plain pool has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub today: Option<Date>,
    /// What happened that is worth reporting. Keep those that are `secret` from the player.
    pub news: Vec<News>,
    /// The ids of the quests that can now be offered, and could not before.
    pub opened: Vec<String>,
    /// The ids of those that could be offered and no longer can, but for one that was just ended.
    pub closed: Vec<String>,
    /// The watched archetypes that someone has just become.
    pub archetypes: Vec<Sighting>,
}

impl From<Director> for Campaign {
    /// A game over a plain pool, which has no world.
    fn from(director: Director) -> Self {
        Self { director, town: None, watches: Vec::new(), warnings: Vec::new() }
    }
}

impl Campaign {
    /// A game for a new player, from the last day of `run`. See [`Director::new`] for `options` and `seed`.
    pub fn new(run: &Run, options: Options, seed: u64) -> Result<Self> {
        let mut campaign = Self::from(Director::new(Pool::for_a_run(), options, seed)?);
        let town = Town::new(Arc::new(town::Source::new(run)?), &mut campaign.warnings)?;
        campaign.director.replace_quests(town.quests().map(Quest::from).collect());
        Ok(Self { town: Some(town.into()), ..campaign })
    }

    /// A game in the run that `path` is the folder of, or else over the pool in that file. So is one in a run whose
    /// `quests.json` has been changed by hand, with a warning.
    pub fn open(project: &Project, path: impl AsRef<std::path::Path>, options: Options, seed: u64) -> Result<Self> {
        let (path, folder) = (path.as_ref(), project.within(&path));
        let pool = Pool::open_in(project, path);
        if !TellingFile::is_in(&folder) || !folder.has_file("setting.json") {
            return Ok(Director::new(pool?, options, seed)?.into());
        }
        let is_as_told = |run: &Run, pool: &Pool| {
            let written =
                pool.quests().iter().map(|quest| (quest.id.as_str(), quest.text("description"), quest.regiments));
            let told = run
                .quests()
                .iter()
                .map(|quest| (quest.id.as_str(), Some(&*quest.outline.description), quest.regiments));
            written.eq(told)
                && pool.rules() == Pool::for_a_run().rules()
                && pool.quests().iter().all(|quest| !quest.pinned)
        };
        let reason = match (Run::open(project, path, TellOptions::default()), &pool) {
            (Ok(run), Ok(pool)) if is_as_told(&run, pool) => return Self::new(&run, options, seed),
            (Ok(_), _) => format!("{QUESTS_FILE} is not as the run would tell it"),
            (Err(error), _) => format!("the run cannot be opened ({})", error.faults()[0].message),
        };
        let warning =
            format!("{reason}, so its quests are a plain pool, with no world; `bygones tell` writes it afresh");
        Ok(Self {
            warnings: vec![Fault::in_file(path.display(), warning)],
            ..Director::new(pool?, options, seed)?.into()
        })
    }

    /// Its director, to ask for offers and to read the quests and the player from.
    pub fn director(&self) -> &Director {
        &self.director
    }

    /// Offers under other rules from now on.
    pub fn set_rules(&mut self, rules: Rules) -> Result<()> {
        self.director.set_rules(rules)
    }

    /// Takes what the game's author should know: that the world was rebuilt, or that an effect could not be done.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.warnings)
    }

    /// See [`Director::act`].
    pub fn act(&mut self, action: Regiments) -> Result<()> {
        self.director.act(action)
    }

    /// See [`Director::pass`].
    pub fn pass(&mut self) {
        self.director.pass();
    }

    /// As [`Director::offer_among`], where a giver or a place may also be given by name.
    pub fn offer_among(&self, among: &Among, options: Options) -> Result<Offer> {
        let Some(town) = self.town.as_ref().filter(|_| *among != Among::default()) else {
            return self.director.offer_among(among, options);
        };
        let (labels, quests) = (&town.present.chronicle.labels, self.director.pool().quests());
        // A quest that the game added may have a giver or a place that the world knows nothing of.
        let find = |name: &Option<String>, own: fn(&Quest) -> Option<&str>, id: &dyn Fn(&str) -> Result<String>| {
            let is_known = |name: &str| quests.iter().any(|quest| own(quest) == Some(name));
            name.as_ref().map(|name| if is_known(name) { Ok(name.clone()) } else { id(name) }).transpose()
        };
        let giver =
            find(&among.giver, |quest| quest.giver.as_deref(), &|name| Ok(labels.character(town.person(name)?)))?;
        let place = find(&among.place, |quest| quest.text("place"), &|name| {
            Ok(labels.place(town.directory().place(name).map_err(Error::input)?))
        })?;
        self.director.offer_among(&Among { giver, place }, options)
    }

    /// As [`Director::complete`]. The choice's effects are then done, but for any that has become impossible.
    pub fn complete(&mut self, quest: &str, choice: Option<&str>) -> Result<Changes> {
        self.change(Some(quest), |campaign| {
            campaign.director.complete(quest, choice).map_err(|error| campaign.explain(quest, error))?;
            let Some(town) = &mut campaign.town else { return Ok(()) };
            town.end(quest.trim(), true);
            let choices = campaign.director.pool().quest(quest).into_iter().flat_map(|quest| &quest.choices);
            for chosen in choices.filter(|own| Some(own.id.as_str()) == choice.map(str::trim)) {
                let warn =
                    |fault: &dyn std::fmt::Display| Fault::new(format!("an effect of `{quest}` was left out: {fault}"));
                let effects =
                    chosen.effects().map_err(|error| campaign.warnings.push(warn(&error))).unwrap_or_default();
                let refusals = effects.iter().filter_map(|deed| town.enact(deed).err());
                campaign.warnings.extend(refusals.map(|(_, message)| warn(&Fault::new(message).message)));
            }
            Ok(())
        })
    }

    /// See [`Director::fail`].
    pub fn fail(&mut self, quest: &str) -> Result<Changes> {
        self.give_up(quest, Director::fail)
    }

    /// See [`Director::close`].
    pub fn close(&mut self, quest: &str) -> Result<Changes> {
        self.give_up(quest, Director::close)
    }

    fn give_up(&mut self, quest: &str, record: fn(&mut Director, &str) -> Result<()>) -> Result<Changes> {
        self.change(Some(quest), |campaign| {
            record(&mut campaign.director, quest).map_err(|error| campaign.explain(quest, error))?;
            campaign.town.iter_mut().for_each(|town| town.end(quest.trim(), false));
            Ok(())
        })
    }

    /// See [`Director::add`]. Its choices may have effects.
    pub fn add(&mut self, quest: &Quest) -> Result<()> {
        self.director.add(quest)
    }

    pub(crate) fn add_written(&mut self, quest: serde_json::Value) -> Result<()> {
        self.director.add_written(quest)
    }

    /// Has `deed` done today.
    pub fn deed(&mut self, deed: &Deed) -> Result<Changes> {
        let refusal =
            |(field, message): (&str, String)| Deeds::from_iter([deed.clone()]).fault(0, field, &message).into();
        self.change(None, |campaign| campaign.town_mut()?.enact(deed).map_err(refusal))
    }

    /// Lets `time` pass.
    pub fn advance(&mut self, time: Time) -> Result<Changes> {
        self.change(None, |campaign| campaign.town_mut()?.present.pass(time))
    }

    /// The world as it now stands, as a run of its own: with stories that are up to date, to export or to store.
    pub fn to_run(&self) -> Result<Run> {
        self.town()?.to_run()
    }

    /// The quest with this id as its world words it, unless it is one of a plain pool or of the game's own.
    pub(crate) fn told_quest(&self, id: &str) -> Option<&crate::quest::Quest> {
        self.town.as_ref()?.quests().find(|quest| quest.id == id)
    }

    pub(crate) fn has_a_world(&self) -> bool {
        self.town.is_some()
    }

    fn town(&self) -> Result<&Town> {
        self.town.as_deref().ok_or_else(no_world)
    }

    fn town_mut(&mut self) -> Result<&mut Town> {
        self.town.as_deref_mut().ok_or_else(no_world)
    }

    fn explain(&self, quest: &str, error: Error) -> Error {
        let is_unknown = self.town.is_some() && self.director.pool().quest(quest).is_none();
        if is_unknown { error.followed_by("A quest that no longer makes sense leaves the pool.") } else { error }
    }

    /// Does `work`, brings the quests up to date, and reports what changed. `ended` is a quest that `work` ends.
    fn change(&mut self, ended: Option<&str>, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<Changes> {
        let open = |director: &Director| director.open_quests().map(|quest| quest.id.clone()).collect::<BTreeSet<_>>();
        let before = open(&self.director);
        work(self)?;
        let mut changes = Changes::default();
        if let Some(town) = &mut self.town {
            let pool = self.director.pool();
            (changes.news, changes.today) = town.catch_up().map(|(news, today)| (news, Some(today)))?;
            let entries =
                town.quests().map(|quest| match pool.quest(&quest.id).filter(|_| !quest.basis.is_newly_worded) {
                    Some(entry) => entry.clone().after(&quest.prerequisites).excluding(&quest.exclusions),
                    None => quest.into(),
                });
            self.director.replace_quests(entries.collect());
            for watch in &mut self.watches {
                changes.archetypes.extend(watch.sightings(&town.present.chronicle)?);
            }
        }
        let after = open(&self.director);
        changes.opened = after.difference(&before).cloned().collect();
        changes.closed =
            before.difference(&after).filter(|id| Some(id.as_str()) != ended.map(str::trim)).cloned().collect();
        Ok(changes)
    }
}

fn no_world() -> Error {
    Error::input("this director has a plain pool, with no world; start it from a run's folder")
}

impl std::fmt::Debug for Campaign {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Campaign").field("director", &self.director).finish_non_exhaustive()
    }
}
