//! The `Director`, which tracks one player's progress through a pool of quests.

use super::offer::{self, Request};
use super::options::checked;
use super::save::Player;
use super::{Completion, Method, Offer, Options, Pool, Quest, Regiments, Save};
use crate::error::{Error, Result};
use crate::input::unknown;
use crate::random;

/// Follows one player, and offers them quests. A call that fails changes nothing.
#[derive(Clone, Debug)]
pub struct Director {
    pool: Pool,
    options: Options,
    save: Save,
    /// For each quest of the pool, whether it is completed.
    done: Vec<bool>,
}

/// Why a quest cannot be offered.
enum Obstacle {
    Completed,
    ClosedBy(usize),
    WaitsFor(usize),
}

impl Director {
    /// A director for a new player. Give each playthrough its own `seed`: the same seed and the same play
    /// bring the same offers. Fails if an option is out of range.
    pub fn new(pool: Pool, options: Options, seed: u64) -> Result<Self> {
        checked("options", |faults| options.check(faults))?;
        Ok(Self { done: vec![false; pool.quests().len()], pool, options, save: Save::new(seed) })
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
        checked("options", |faults| options.check(faults))?;
        let open: Vec<usize> = self.open_places().collect();
        if open.len() < options.at_least && options.search == Method::Default && !options.relax {
            return Err(self.too_few(open.len(), options.at_least));
        }
        let seed = random::derive(self.save.seed, "offer", self.save.round);
        offer::make(&Request { pool: &self.pool, open, player: self.player_for(options.search), options, seed })
    }

    /// Records that the player turned the offer down, so that the next one is drawn afresh.
    pub fn pass(&mut self) {
        self.save.round = self.save.round.wrapping_add(1);
    }

    /// Records that the player finished an open quest, offered or not. That counts as an action with the quest's
    /// weights, and then as another with those of the `choice` that ended it.
    pub fn complete(&mut self, quest: &str, choice: Option<&str>) -> Result<()> {
        let place = self.pool.require(quest)?;
        let quests = self.pool.quests();
        let quest = &quests[place];
        if let Some(obstacle) = self.obstacle(place) {
            let reason = match obstacle {
                Obstacle::Completed => "is completed already".to_owned(),
                Obstacle::ClosedBy(other) => format!("was closed when `{}` was completed", quests[other].id),
                Obstacle::WaitsFor(other) => format!("is not open until `{}` is completed", quests[other].id),
            };
            return Err(Error::input(format!("quest `{}` {reason}", quest.id)));
        }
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
        self.done[place] = true;
        self.pass();
        Ok(())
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
        self.done.fill(false);
        for place in save.completed.iter().filter_map(|completion| self.pool.place(&completion.quest)) {
            self.done[place] = true;
        }
        self.save = save;
        Ok(())
    }

    fn player_for(&self, search: Method) -> Option<Regiments> {
        match search {
            Method::Default => self.save.player.leaning(),
            Method::Paper => Some(self.save.player.vector),
        }
    }

    fn open_places(&self) -> impl Iterator<Item = usize> {
        (0..self.done.len()).filter(|&place| self.obstacle(place).is_none())
    }

    fn obstacle(&self, place: usize) -> Option<Obstacle> {
        if self.done[place] {
            return Some(Obstacle::Completed);
        }
        let links = self.pool.links();
        let closer = links.exclusions[place].iter().copied().find(|&other| self.done[other]);
        let awaited = || links.prerequisites[place].iter().copied().find(|&other| !self.done[other]);
        closer.map(Obstacle::ClosedBy).or_else(|| awaited().map(Obstacle::WaitsFor))
    }

    fn too_few(&self, open: usize, wanted: usize) -> Error {
        let mut counts = [(0, "completed"), (0, "closed by exclusions"), (0, "waiting for prerequisites")];
        for obstacle in (0..self.done.len()).filter_map(|place| self.obstacle(place)) {
            match obstacle {
                Obstacle::Completed => counts[0].0 += 1,
                Obstacle::ClosedBy(_) => counts[1].0 += 1,
                Obstacle::WaitsFor(_) => counts[2].0 += 1,
            }
        }
        let rest = counts.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!(", {count} {why}"));
        let (all, rest) = (self.done.len(), rest.collect::<String>());
        offer::unmet(wanted, format!("the pool of {all} has {open} open{rest}"), "add quests")
    }
}
