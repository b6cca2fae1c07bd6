//! Stores and hunger: the need that sends people to ask, give, refuse and steal.

use super::World;
use super::person::Feeling;
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::{Chance, Limit};

pub(super) const WINTER: i32 = 3;
pub(super) const FULL_STORES: u8 = 8;

impl World {
    /// The yearly gain or loss of stores. Diligence makes a gain likelier, and crowding less likely.
    pub(super) fn winter(&mut self, who: CharacterId) {
        let crowding = (self.at_home as f32 / self.config.capacity() as f32 - 0.9).max(0.0);

        if self.rolls_scaled(Chance::GoodYear, [who, who], 1.0 - 0.85 * crowding) {
            self[who].stores = (self[who].stores + 1).min(FULL_STORES);
        } else if self[who].stores > 0 {
            self[who].stores -= 1;
        } else if self.rolls(Chance::GoHungry, who) {
            self.go_hungry(who, None);
        }
    }

    pub(super) fn go_hungry(&mut self, who: CharacterId, famine: Option<EventId>) {
        let hunger = self.deed(who, Action::HUNGER).because(famine).emit();
        let friend =
            self[who].strongest(Feeling::Friendship).map(|tie| tie.other).filter(|&friend| self.is_free_adult(friend));
        let asked = friend
            .or_else(|| self.seek(who, 5, |world, other| world[other].stores > 0 && !world.is_family(who, other)));
        let mut refusal = None;
        if let Some(asked) = asked.filter(|&asked| self[asked].stores > 0) {
            if self.give_food(asked, who, hunger) {
                return;
            }
            if self[asked].stores > 2 && self.rolls(Chance::Refuse, asked) {
                let grudge = self[asked].tie(who, Feeling::Grudge).map(|tie| tie.since);
                let motive = match grudge {
                    Some(_) => Detail::SPITE,
                    None if famine.is_some() => Detail::FEAR,
                    None => Detail::GREED,
                };
                let draft = self.deed(asked, Action::REFUSE).to(who).because(hunger).also(grudge);
                let refused = draft.motive(motive).emit();
                self.expect_remorse(asked, who, refused);
                self[who].forget(asked, Feeling::Friendship);
                self[asked].forget(who, Feeling::Friendship);
                self.feel(who, Feeling::Grudge, asked, 3, refused);
                refusal = Some((asked, refused));
            }
            if self.rolls(Chance::StealFood, who) {
                self[asked].stores -= 1;
                let (hidden, place) = (self.rates.secrets.is_on(), self.place_of(asked));
                let draft = self.deed(who, Action::STEAL).to(asked).detail(Detail::FOOD).motive(Detail::NEED);
                let draft = draft.because(hunger).at(place);
                let theft = draft.also(refusal.map(|(_, refused)| refused)).secretly(hidden).emit();
                return self.wrong_done(Wrong { deed: theft, doer: who, victim: asked, heat: 2 }, hidden);
            }
        }
        if famine.is_some() && self.book.allows(Limit::Starvation) && self.rolls(Chance::Starve, who) {
            self.starve(who, hunger, refusal);
        }
    }

    /// Kills a frail child or parent of `who`, or else `who` if frail. A surviving `who` resents whoever refused food.
    fn starve(&mut self, who: CharacterId, hunger: EventId, refusal: Option<(CharacterId, EventId)>) {
        let frail = |relative| self.may_die(relative) && !(7..62).contains(&self.age(relative));
        let table = self.children(who).chain(self[who].parents.into_iter().flatten());
        let weakest = table.filter(|&relative| self[relative].is_home()).find(|&relative| frail(relative));
        let Some(victim) = weakest.or(Some(who).filter(|&who| frail(who))) else { return };
        self.die(victim, Detail::STARVATION, Some(hunger), refusal.map(|(_, refused)| refused));
        if let Some((miser, refused)) = refusal.filter(|_| victim != who) {
            self.feel(who, Feeling::Grudge, miser, 7, refused);
        }
    }
}
