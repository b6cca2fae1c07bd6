//! A drama manager: it learns what kind of story a player leans to, and offers quests to suit.
//!
//! Quests, actions and the player all have a weight for each of Durand's three [`Regiments`]. A [`Pool`] holds the
//! quests and the author's [`Rules`]. A [`Director`] follows one player through it: tell it what the player does,
//! and ask it for an [`Offer`]. Its [`Save`] holds all that it has learnt. `docs/director.md` is the full guide.
//!
//! ```
//! use bygones::director::{Director, Options, Pool, Quest, Regiments, Rules, Save};
//!
//! let quests = [
//!     Quest::new("duel", Regiments::new(0.9, 0.1, 0.0)).excluding(["truce"]),
//!     Quest::new("hunt", Regiments::new(0.8, 0.1, 0.3)),
//!     Quest::new("siege", Regiments::new(1.0, 0.2, 0.0)).after(["duel"]),
//!     Quest::new("truce", Regiments::new(0.2, 0.9, 0.2)),
//!     Quest::new("vigil", Regiments::new(0.0, 0.2, 0.9)),
//! ];
//! let pool = Pool::new(quests, Rules::default())?;
//! let options = Options::default().at_least(2).variety(0.0);
//! let mut director = Director::new(pool.clone(), options, 7)?;
//!
//! director.act(Regiments::new(0.9, 0.1, 0.1))?; // The player drew a sword.
//! assert_eq!(director.offer()?.quests, ["duel", "hunt"]);
//!
//! director.complete("duel", None)?;
//! let text = director.save().to_json();
//!
//! let mut tomorrow = Director::new(pool, options, 0)?;
//! tomorrow.load(Save::from_json(&text)?)?;
//! assert_eq!(tomorrow.offer()?.quests, ["siege", "hunt"]);
//! # Ok::<(), bygones::Error>(())
//! ```

mod manager;
mod offer;
mod options;
pub(crate) mod paper;
mod pool;
mod quest;
mod save;
mod select;
pub(crate) mod synthetic;
#[cfg(test)]
mod tests;
mod variety;

pub use manager::{Among, Director};
pub use offer::{Offer, diversity};
pub use options::{Method, Options};
pub(crate) use pool::PoolFile;
pub use pool::{Pool, Rules};
pub use quest::Quest;
pub use save::{Completion, Save};

pub use crate::quest::{Choice, Regiments};
