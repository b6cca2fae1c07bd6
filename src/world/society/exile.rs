//! Banishment and flight, and the way back. An exile lives on, away from the map.

use super::World;
use super::person::Status;
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::{Chance, YEAR};
use crate::world::grid::Cell;

const SHORTEST_EXILE: i32 = 3 * YEAR;

impl World {
    pub(super) fn drive_out(&mut self, who: CharacterId, how: Detail, cause: EventId, chance: Chance, scale: f32) {
        if self.is_free_adult(who) && !self.must_stay(who) && self.rolls_scaled(chance, [who, who], scale) {
            self.exile(who, how, cause);
        }
    }

    /// Someone who has moved on comes back only if a rulebook fetches them.
    pub(super) fn exile(&mut self, who: CharacterId, how: Detail, cause: EventId) {
        let exile = self.deed(who, Action::EXILE).detail(how).because(cause).emit();
        self.leave_town(who, how == Detail::MOVED_ON, exile);
    }

    pub(super) fn leave_town(&mut self, who: CharacterId, is_for_good: bool, exile: EventId) {
        self.move_out(who, if is_for_good { Status::Gone(exile) } else { Status::Exiled(exile, self.day) });
    }

    pub(super) fn think_of_home(&mut self, who: CharacterId, exile: EventId, since: i32) {
        // One whom the script sent away comes back on cue, or not at all.
        if self.day - since >= SHORTEST_EXILE && !self.must_stay(who) && self.rolls(Chance::Return, who) {
            self.come_home(who, exile, None);
        }
    }

    /// Word reaches an exile that their name is cleared.
    pub(super) fn call_home(&mut self, who: CharacterId, news: EventId) {
        if let Status::Exiled(exile, since) = self[who].status
            && since < self.day
            && self.rolls(Chance::ReturnWhenCleared, who)
        {
            self.come_home(who, exile, Some(news));
        }
    }

    pub(super) fn come_home(&mut self, who: CharacterId, exile: EventId, news: Option<EventId>) {
        if let Some(cell) = self.vacancy_near(self[who].cell) {
            self.come_home_to(cell, who, exile, news);
        }
    }

    pub(super) fn come_home_to(&mut self, cell: Cell, who: CharacterId, exile: EventId, news: Option<EventId>) {
        self.move_in(who, cell);
        let homecoming = self.deed(who, Action::RETURN).because(exile).also(news).emit();
        self.find_work(who, homecoming);
    }
}
