//! The `Director`, which tracks one player's progress through a pool of quests.

use serde_json::Value;

use super::offer::{self, Request};
use super::options::checked;
use super::save::Player;
use super::{Completion, Method, Offer, Options, Pool, Quest, Regiments, Rules, Save};
use crate::error::{Error, Result};
use crate::input::{same_name, unknown};
use crate::random;

/// Follows one player, and offers them quests. A call that fails changes nothing.
#[derive(Clone, Debug)]
pub struct Director {
    /// The pool that it was given, and that with the quests that were added since.
    given: Pool,
    pool: Pool,
    options: Options,
    save: Save,
    /// For each quest of the pool, how it ended, if it has.
    ends: Vec<Option<End>>,
}

/// Which quests an offer is drawn from. The default is all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Among {
    /// Only those with this `giver`.
    pub giver: Option<String>,
    /// Only those with this `place`, which is a field of the author's own in a pool that is not a run's.
    pub place: Option<String>,
}

/// How many of the latest completed quests, and of the latest failed ones, count as played lately.
const LATELY: [usize; 2] = [5, 2];

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Completed,
    Failed,
    Closed,
}

/// Why a quest cannot be offered.
enum Obstacle {
    Ended(End),
    ClosedBy(usize),
    WaitsFor(usize),
}

impl Director {
    /// A director for a new player. Give each playthrough its own `seed`: the same seed and the same play
    /// bring the same offers. Fails if an option is out of range.
    pub fn new(pool: Pool, options: Options, seed: u64) -> Result<Self> {
        checked("options", |faults| options.check(faults))?;
        Ok(Self { ends: vec![None; pool.quests().len()], given: pool.clone(), pool, options, save: Save::new(seed) })
    }

    /// Moves the player towards something that they did. Fails if a weight is not from 0 to 1.
    pub fn act(&mut self, action: Regiments) -> Result<()> {
        checked("action", |faults| action.check(faults))?;
        self.save.player.act(action, self.options.alpha);
        Ok(())
    }

    /// Sets the player's leaning to `player`, with full weight, as if they had always played that way.
    pub fn set_player(&mut self, player: Regiments) -> Result<()> {
        checked("player", |faults| player.check(faults))?;
        self.save.player = Player { vector: player, weight: 1.0 };
        Ok(())
    }

    /// The quests to show the player now. Asking again gives the same answer until something happens.
    /// Fails, saying which rule is in the way, if the rules cannot be met; see [`Options::relax`].
    pub fn offer(&self) -> Result<Offer> {
        self.offer_with(self.options)
    }

    /// As [`offer`](Self::offer), with other options for this once.
    pub fn offer_with(&self, options: Options) -> Result<Offer> {
        self.offer_among(&Among::default(), options)
    }

    /// As [`offer_with`](Self::offer_with), from one giver or place. It may hold fewer quests than were asked for, or none.
    pub fn offer_among(&self, among: &Among, options: Options) -> Result<Offer> {
        checked("options", |faults| options.check(faults))?;
        let (quests, options) = (self.pool.quests(), options.relax(options.relax || *among != Among::default()));
        let fits = |wanted: &Option<String>, own: Option<&str>| {
            wanted.as_ref().is_none_or(|wanted| own.is_some_and(|own| same_name(own, wanted)))
        };
        let is_wanted = |quest: &Quest| {
            fits(&among.giver, quest.giver.as_deref())
                && (among.place.is_none() || fits(&among.place, quest.text("place")))
        };
        let open: Vec<usize> = self.open_places().filter(|&place| is_wanted(&quests[place])).collect();
        if open.len() < options.at_least && options.search == Method::Default && !options.relax {
            return Err(self.too_few(open.len(), options.at_least));
        }
        let completed = self.save.completed.iter().rev().take(LATELY[0]).map(|completion| &completion.quest);
        let played = completed.chain(self.save.failed.iter().rev().take(LATELY[1]));
        let recent = played.filter_map(|id| self.pool.quest(id)?.text("kind")).collect();
        let seed = random::derive(self.save.seed, "offer", self.save.round);
        offer::make(&Request { pool: &self.pool, open, player: self.player_for(options.search), options, seed, recent })
    }

    /// Records that the player turned the offer down, so that the next one is drawn afresh.
    pub fn pass(&mut self) {
        self.save.round = self.save.round.wrapping_add(1);
    }

    /// Records that the player finished an open quest, offered or not. That counts as an action with the quest's
    /// weights, and then as another with those of the `choice` that ended it.
    pub fn complete(&mut self, quest: &str, choice: Option<&str>) -> Result<()> {
        let place = self.require_open(quest)?;
        let quest = &self.pool.quests()[place];
        let choice = choice.map(|id| {
            let ids = quest.choices.iter().map(|choice| &choice.id);
            quest.choices.iter().find(|choice| choice.id == id.trim()).ok_or_else(|| unknown("choice", id, ids))
        });
        let choice = choice.transpose().map_err(Error::input)?;
        for action in std::iter::once(quest.regiments).chain(choice.map(|choice| choice.regiments)) {
            self.save.player.act(action, self.options.alpha);
        }
        let choice = choice.map(|choice| choice.id.clone());
        self.save.completed.push(Completion { quest: quest.id.clone(), choice });
        self.ends[place] = Some(End::Completed);
        self.pass();
        Ok(())
    }

    /// Records that the player tried an open quest and failed. It is not offered again, and its sequels never open.
    pub fn fail(&mut self, quest: &str) -> Result<()> {
        let place = self.require_open(quest)?;
        self.save.failed.push(self.pool.quests()[place].id.clone());
        self.ends[place] = Some(End::Failed);
        self.pass();
        Ok(())
    }

    /// Takes a quest that has not ended out of the game, as when its giver has been eaten. Its sequels never open.
    pub fn close(&mut self, quest: &str) -> Result<()> {
        let place = self.pool.require(quest)?;
        if self.ends[place].is_some() {
            self.require_open(quest)?;
        }
        self.save.closed.push(self.pool.quests()[place].id.clone());
        self.ends[place] = Some(End::Closed);
        Ok(())
    }

    /// Adds a quest, which may refer to the others. It is kept in the save.
    pub fn add(&mut self, quest: &Quest) -> Result<()> {
        self.add_written(serde_json::json!(quest))
    }

    pub(crate) fn add_written(&mut self, quest: Value) -> Result<()> {
        self.pool = self.pool.with_another(&quest)?;
        self.save.added.push(quest);
        self.ends.push(None);
        Ok(())
    }

    /// Offers under other rules from now on.
    pub fn set_rules(&mut self, rules: Rules) -> Result<()> {
        (self.given, self.pool) = (self.given.with_rules(rules.clone())?, self.pool.with_rules(rules)?);
        Ok(())
    }

    /// Goes on with other `quests` in place of those that it was given. An added one that waits for a quest that has gone
    /// is closed.
    pub(crate) fn replace_quests(&mut self, quests: Vec<Quest>) {
        let added = &self.pool.quests()[self.given.quests().len()..];
        self.given = self.given.with_quests(quests);
        let is_gone = |id: &String| self.given.place(id).is_none() && added.iter().all(|quest| quest.id != *id);
        let stranded = added
            .iter()
            .filter(|quest| quest.prerequisites.iter().any(is_gone) && !self.save.closed.contains(&quest.id));
        self.save.closed.extend(stranded.map(|quest| quest.id.clone()).collect::<Vec<_>>());
        self.pool = if added.is_empty() {
            self.given.clone()
        } else {
            self.given.with_quests([self.given.quests(), added].concat())
        };
        self.mark_ends();
    }

    fn mark_ends(&mut self) {
        let Save { completed, failed, closed, .. } = &self.save;
        let ended = closed.iter().map(|id| (id, End::Closed)).chain(failed.iter().map(|id| (id, End::Failed)));
        self.ends = vec![None; self.pool.quests().len()];
        for (id, end) in ended.chain(completed.iter().map(|completion| (&completion.quest, End::Completed))) {
            self.pool.place(id).into_iter().for_each(|place| self.ends[place] = Some(end));
        }
    }

    /// The place of an open quest, or an error that says why it is not open.
    fn require_open(&self, id: &str) -> Result<usize> {
        let (place, quests) = (self.pool.require(id)?, self.pool.quests());
        let reason = match self.obstacle(place) {
            None => return Ok(place),
            Some(Obstacle::Ended(End::Completed)) => "is completed already".to_owned(),
            Some(Obstacle::Ended(End::Failed)) => "has been failed".to_owned(),
            Some(Obstacle::Ended(End::Closed)) => "has been closed".to_owned(),
            Some(Obstacle::ClosedBy(other)) => format!("was closed when `{}` was completed", quests[other].id),
            Some(Obstacle::WaitsFor(other)) => format!("is not open until `{}` is completed", quests[other].id),
        };
        Err(Error::input(format!("quest `{}` {reason}", quests[place].id)))
    }

    /// What the player leans to; `None` until they have acted. The paper's search starts them at zero instead.
    pub fn player(&self) -> Option<Regiments> {
        self.player_for(self.options.search)
    }

    /// The quests that could be offered now, in the pool's order.
    pub fn open_quests(&self) -> impl Iterator<Item = &Quest> {
        self.open_places().map(|place| &self.pool.quests()[place])
    }

    /// What the player has completed, in order.
    pub fn completed(&self) -> &[Completion] {
        &self.save.completed
    }

    /// The ids of the quests that the player has failed, in order.
    pub fn failed(&self) -> &[String] {
        &self.save.failed
    }

    /// The ids of completed quests that the pool does not have, as after loading the save of an older game.
    pub fn missing_quests(&self) -> impl Iterator<Item = &str> {
        self.completed().iter().map(|done| done.quest.as_str()).filter(|id| self.pool.place(id).is_none())
    }

    /// The options that it was made with.
    pub fn options(&self) -> Options {
        self.options
    }

    /// The pool that it offers from.
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// The player's progress, seed included. It holds neither the pool nor the options.
    pub fn save(&self) -> Save {
        self.save.clone()
    }

    /// Goes on from `save`. The pool may have changed since: a completed quest that it now lacks is remembered,
    /// and has no effect.
    pub fn load(&mut self, save: Save) -> Result<()> {
        checked("save", |faults| save.check(faults))?;
        self.pool = self.given.with_saved(&save.added)?;
        self.save = save;
        self.mark_ends();
        Ok(())
    }

    fn player_for(&self, search: Method) -> Option<Regiments> {
        match search {
            Method::Default => self.save.player.leaning(),
            Method::Paper => Some(self.save.player.vector),
        }
    }

    fn open_places(&self) -> impl Iterator<Item = usize> {
        (0..self.ends.len()).filter(|&place| self.obstacle(place).is_none())
    }

    fn obstacle(&self, place: usize) -> Option<Obstacle> {
        if let Some(end) = self.ends[place] {
            return Some(Obstacle::Ended(end));
        }
        let (links, is_done) = (self.pool.links(), |quest: usize| self.ends[quest] == Some(End::Completed));
        let closer = links.exclusions[place].iter().copied().find(|&other| is_done(other));
        let awaited = || links.prerequisites[place].iter().copied().find(|&other| !is_done(other));
        closer.map(Obstacle::ClosedBy).or_else(|| awaited().map(Obstacle::WaitsFor))
    }

    fn too_few(&self, open: usize, wanted: usize) -> Error {
        let mut counts =
            [(0, "completed"), (0, "closed by exclusions"), (0, "waiting for prerequisites"), (0, "failed or closed")];
        for obstacle in (0..self.ends.len()).filter_map(|place| self.obstacle(place)) {
            match obstacle {
                Obstacle::Ended(End::Completed) => counts[0].0 += 1,
                Obstacle::Ended(_) => counts[3].0 += 1,
                Obstacle::ClosedBy(_) => counts[1].0 += 1,
                Obstacle::WaitsFor(_) => counts[2].0 += 1,
            }
        }
        let rest = counts.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!(", {count} {why}"));
        let (all, rest) = (self.ends.len(), rest.collect::<String>());
        offer::unmet(wanted, format!("the pool of {all} has {open} open{rest}"), "add quests")
    }
}
