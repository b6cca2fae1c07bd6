//! The drama manager paper's five-level adventure: its rules, and what a player may know. It draws nothing.

pub(crate) mod ending;
mod game;
mod village;

pub(crate) use game::{Aftermath, Game, SavedGame, Step};
pub(crate) use village::{Errand, Person, Village};
