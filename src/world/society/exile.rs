//! Banishment and flight, and the way back. An exile lives on, away from the map.

use super::World;
use super::config::YEAR;
use super::person::{Status, Trait};
use crate::chronicle::{Action, CharacterId, Detail, EventId};

const SHORTEST_EXILE: i32 = 3 * YEAR;

impl World {
    pub(super) fn drive_out(&mut self, who: CharacterId, how: Detail, cause: EventId, odds: f32) {
        if self.is_about(who) && self.chance(self.rates.exile.0 * odds) {
            let exile = self.deed(who, Action::EXILE).detail(how).because(cause).emit();
            self.move_out(who, Status::Exiled(exile, self.day));
        }
    }

    pub(super) fn think_of_home(&mut self, who: CharacterId, exile: EventId, since: i32) {
        let longing = 0.3 + self[who].has(Trait::Loyalty) + self[who].has(Trait::Courage);
        if self.day - since >= SHORTEST_EXILE && self.chance(0.014 * longing) {
            self.come_home(who, exile, None);
        }
    }

    /// Word reaches an exile that their name is cleared.
    pub(super) fn call_home(&mut self, who: CharacterId, news: EventId) {
        if let Status::Exiled(exile, since) = self[who].status
            && since < self.day
            && self.chance(1.0 - 0.5 * self[who].has(Trait::Pride))
        {
            self.come_home(who, exile, Some(news));
        }
    }

    fn come_home(&mut self, who: CharacterId, exile: EventId, news: Option<EventId>) {
        if let Some(cell) = self.vacancy_near(self[who].cell) {
            self.move_in(who, cell);
            self.deed(who, Action::RETURN).because(exile).also(news).emit();
        }
    }
}
