//! Famine, plague and raid: disasters that strike the whole settlement at once.

use super::World;
use super::config::{Limit, YEAR};
use super::person::Trait;
use super::scarcity::WINTER;
use crate::chronicle::{Action, CharacterId, Detail, EventId};

const RESPITE: i32 = 5 * YEAR;

impl World {
    pub(super) fn shock(&mut self) {
        let (action, odds, strike): (_, _, fn(&mut Self, CharacterId, EventId)) = match self.day % YEAR {
            WINTER => (Action::FAMINE, 0.06, Self::suffer_famine),
            1 => (Action::PLAGUE, 0.04, Self::suffer_plague),
            2 if self.config.allows(Limit::Violence) => (Action::RAID, 0.04, Self::suffer_raid),
            _ => return,
        };
        if self.day - self.last_shock < RESPITE || !self.chance(self.rates.shocks.0 * odds) {
            return;
        }
        self.last_shock = self.day;
        let shock = self.happening(action).emit();
        for turn in 0..self.living.len() {
            let who = self.living[turn];
            if self[who].is_home() {
                strike(self, who, shock);
            }
        }
    }

    fn suffer_famine(&mut self, who: CharacterId, famine: EventId) {
        if self.is_about(who) {
            match self[who].stores.checked_sub(3) {
                Some(left) => self[who].stores = left,
                None => {
                    self[who].stores = 0;
                    self.go_hungry(who, Some(famine));
                }
            }
        }
    }

    fn suffer_plague(&mut self, who: CharacterId, plague: EventId) {
        if self.chance(0.2) {
            self.sicken(who, Some(plague));
        }
    }

    fn suffer_raid(&mut self, who: CharacterId, raid: EventId) {
        if !self.is_about(who) || !self.chance(0.25) {
            return;
        }
        let stands = self.age(who) < 60 && self.chance(0.15 + 0.4 * self[who].bent(Trait::Courage));
        let deed = self.deed(who, if stands { Action::STAND } else { Action::FLEE }).because(raid).emit();
        if !stands {
            if let Some(friend) = self[who].strongest(super::person::Feeling::Friendship) {
                self.abandon(who, friend.other, Some(raid));
            }
            if self.chance(0.4) {
                self.lose_heirloom(who, raid);
            }
        } else if self.chance(0.45)
            && !self.find_rescuer(who, Detail::RAID, Some(raid))
            && self.config.allows(Limit::Killing)
        {
            self.die(who, Detail::RAID, Some(deed), Some(raid));
        }
    }
}
