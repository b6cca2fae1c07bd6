//! Trades and mentors, courtship and its rivals, marriage, mourning, orphans and fostering.

use rand::RngExt;

use super::agenda::Step;
use super::person::{Feeling, Trait};
use super::{ADULT_AGE, World};
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::{APPRENTICE_AGE, Chance, YEAR};

const MISCHIEF_AGE: i32 = 11;
/// The most years between lovers. It is less than a foster parent's or mentor's lead, so they never court the child.
pub(super) const WIDEST_AGE_GAP: i32 = 9;

impl World {
    pub(super) fn grow_up(&mut self, child: CharacterId) {
        let seasons = self.day - self[child].born;
        if seasons == MISCHIEF_AGE * YEAR + 2 {
            self.be_young(child);
        } else if seasons == APPRENTICE_AGE * YEAR + 1 {
            self.mature(child);
            if self.rates.work.is_on() && !self.has_job(child) && self[child].trade.is_none() {
                self.apprentice(child);
            }
        }
    }

    pub(super) fn apprentice(&mut self, child: CharacterId) {
        let parent = self[child].parents.into_iter().flatten().find(|&parent| self[parent].is_home());
        let stays_home = parent.filter(|_| !self.rolls(Chance::LearnFromStranger, child));
        let mentor = stays_home.or_else(|| {
            self.seek(child, 6, |world, other| {
                world.age(other) >= (world.age(child) + 16) && world[other].has(Trait::Diligence) > 0.35
            })
        });
        let stated = self.staged_life(child).and_then(|life| life.trade);
        let can_teach =
            |mentor: CharacterId| self[mentor].trade.is_some_and(|trade| stated.is_none_or(|own| own == trade));
        let mentor = mentor.filter(|&mentor| can_teach(mentor) && self.is_free_adult(mentor));
        let trade = mentor.and_then(|mentor| self[mentor].trade);
        let teaching = mentor.map(|mentor| {
            let teaching = self.deed(mentor, Action::TEACH).to(child).detail(trade).emit();
            if !self.is_family(mentor, child) {
                self.feel(child, Feeling::Gratitude, mentor, 3, teaching);
                self[child].mentor = Some((mentor, teaching));
                self.remember_kindness(child, mentor, teaching, 0.25);
            }
            teaching
        });
        self.take_trade(child, trade, teaching);
        if let Some((parent, teaching)) = parent.zip(teaching) {
            self.refuse_family_trade(child, parent, teaching);
        }
    }

    pub(super) fn take_trade(&mut self, who: CharacterId, taught: Option<Detail>, teaching: Option<EventId>) {
        let total = self.book.trades.last().map_or(0.0, |&(_, total)| total);
        if self.rates.work.is_on() && total > 0.0 {
            let draw = self.random.random::<f32>() * total;
            let drawn = self.book.trades.iter().find(|&&(_, total)| draw < total).map(|&(trade, _)| trade);
            let stated = self.staged_life(who).and_then(|life| life.trade);
            let Some(trade) = stated.or(taught).or(drawn) else { return };
            self[who].trade = Some(trade);
            let draft = self.deed(who, Action::TAKE_TRADE).detail(trade).because(teaching);
            draft.with(|event| event.authored = stated.is_some()).emit();
        }
    }

    pub(super) fn keep_house(&mut self, who: CharacterId) {
        if !self.chance(self.book.household_rate) {
            return;
        }
        if let Some(spouse) = self.spouse(who) {
            if (self[who].female, who) > (self[spouse].female, spouse) {
                self.have_child(who);
            }
        } else if let Some(love) = self[who].strongest(Feeling::Love) {
            self.press_suit(who, love.other, love.since);
        } else if self.is_free_to_court(who) && self.rolls(Chance::Court, who) {
            self.court(who);
        }
    }

    pub(super) fn is_free_to_court(&self, who: CharacterId) -> bool {
        self[who].spouse.is_none() && self.day >= self[who].rests_until && self.age(who) < 58 && !self.is_promised(who)
    }

    pub(super) fn courts_own_sex(&mut self, who: CharacterId) -> bool {
        let same_sex = self[who].same_sex.unwrap_or_else(|| self.chance(self.config.customs.same_sex));
        *self[who].same_sex.insert(same_sex)
    }

    /// Whether `who` is of the sex that `suitor` courts, and would court theirs.
    pub(super) fn is_drawn_to(&self, who: CharacterId, suitor: CharacterId) -> bool {
        let same_sex = self[who].female == self[suitor].female;
        self[suitor].same_sex.unwrap_or(false) == same_sex && self[who].same_sex.is_none_or(|own| own == same_sex)
    }

    fn court(&mut self, suitor: CharacterId) {
        let same_sex = self.courts_own_sex(suitor);
        let Some(beloved) = self.seek(suitor, 10, |world, other| {
            world.is_drawn_to(other, suitor)
                && world.is_free_to_court(other)
                && (world.age(other) - world.age(suitor)).abs() <= WIDEST_AGE_GAP
                && !world.shares_blood(suitor, other)
                && !world.is_at_odds(suitor, other)
                && !world.are_kept_apart(suitor, other)
        }) else {
            return;
        };
        self[beloved].same_sex = Some(same_sex);
        let feud = self.bad_blood(suitor, beloved);
        let fondness = [Feeling::Gratitude, Feeling::Friendship]
            .into_iter()
            .find_map(|feeling| self[suitor].tie(beloved, feeling));
        let hidden = feud.is_some() && self.rates.secrets.is_on();
        let draft = self.deed(suitor, Action::COURT).to(beloved).because(fondness.map(|tie| tie.since));
        let courtship = draft.also(feud).secretly(hidden).emit();
        self.fall_in_love(suitor, beloved, courtship);
        if !hidden {
            self.forbid(suitor, beloved, courtship);
        }
    }

    pub(super) fn fall_in_love(&mut self, first: CharacterId, second: CharacterId, courtship: EventId) {
        self.feel(first, Feeling::Love, second, 6, courtship);
        self.feel(second, Feeling::Love, first, 6, courtship);
    }

    fn press_suit(&mut self, who: CharacterId, beloved: CharacterId, courtship: EventId) {
        if !self[beloved].is_alive() || self[beloved].spouse.is_some() || self.is_at_odds(who, beloved) {
            self[who].forget(beloved, Feeling::Love);
        } else if self.are_kept_apart(who, beloved) {
        } else if !self.is_free_adult(beloved) {
            // The faithful wait for an exile; the rest move on.
            if !self.rolls(Chance::WaitForExile, who) {
                self[who].forget(beloved, Feeling::Love);
            }
        } else if self
            .rolls(if self.bad_blood(who, beloved).is_some() { Chance::MarryAcrossFeud } else { Chance::Marry }, who)
        {
            self.wed(who, beloved, Some(courtship));
        }
    }

    pub(super) fn wed(&mut self, first: CharacterId, second: CharacterId, courtship: Option<EventId>) {
        let feud = self.bad_blood(first, second);
        let wedding = self.deed(first, Action::MARRY).to(second).because(courtship).also(feud).emit();
        for (who, spouse) in [(first, second), (second, first)] {
            self[who].spouse = Some((spouse, wedding));
            self[who].same_sex = Some(self[who].female == self[spouse].female);
            self[who].rests_until = self.day + YEAR;
            self[who].forget(spouse, Feeling::Love);
            while let Some(love) = self[who].strongest(Feeling::Love) {
                self[who].forget(love.other, Feeling::Love);
                self.spurn(who, love.other, spouse, wedding);
            }
        }
        if courtship.is_some() {
            if let Some(cell) = self.vacancy_near(self[first].cell) {
                self.move_out(second, self[second].status);
                self.move_in(second, cell);
            }
            self.give_token(first, second, wedding, false);
            self.heal_by_marriage(first, second, wedding);
        }
    }

    fn spurn(&mut self, who: CharacterId, suitor: CharacterId, rival: CharacterId, wedding: EventId) {
        let Some(love) = self[suitor].tie(who, Feeling::Love).filter(|_| self[suitor].is_alive()) else { return };
        self[suitor].forget(who, Feeling::Love);
        let spurning =
            self.deed(who, Action::SPURN).to(suitor).concerning(rival).because(wedding).also(love.since).emit();
        self.schedule(4..14, Step::OldFlame, suitor, who, spurning);
        self[suitor].rests_until = self.day + (10.0 * self[suitor].has(Trait::Loyalty)) as i32 * YEAR;
        if self.rolls(Chance::ResentRival, suitor) {
            self.feel(suitor, Feeling::Grudge, rival, 4, spurning);
        } else {
            self.drive_out(suitor, Detail::HEARTSICK, spurning, Chance::LeaveHeartsick, 1.0);
        }
    }

    pub(super) fn leave_household(&mut self, dead: CharacterId, death: EventId) {
        let partner = self.spouse(dead).or_else(|| self[dead].strongest(Feeling::Love).map(|love| love.other));
        if let Some(partner) = partner.filter(|&partner| self[partner].is_alive()) {
            if self.spouse(partner) == Some(dead) {
                self[partner].spouse = None;
                self[partner].rests_until = self.day + 2 * YEAR;
            }
            if self[partner].is_home() && self[partner].spouse.is_none() && self.rolls(Chance::Mourn, partner) {
                self.deed(partner, Action::MOURN).to(dead).because(death).emit();
                self[partner].rests_until = self.day + 12 * YEAR;
            }
        }
        let mut next = self[dead].youngest;
        while let Some(child) = next {
            next = self.next_elder(child, dead);
            let alone = self[child].parents.into_iter().flatten().all(|parent| !self[parent].is_alive());
            if alone && self[child].is_home() && self.age(child) < ADULT_AGE {
                let orphaning = self.deed(child, Action::ORPHAN).concerning(dead).because(death).emit();
                self.foster(child, orphaning);
            }
        }
    }

    fn foster(&mut self, child: CharacterId, orphaning: EventId) {
        let old_enough = |world: &Self, other| world.age(other) >= (world.age(child) + 12).max(ADULT_AGE + 2);
        let carer =
            self.heir(child, |relative| old_enough(self, relative) && self.is_free_adult(relative)).or_else(|| {
                self.seek(child, 8, |world, other| {
                    old_enough(world, other) && world[other].has(Trait::Generosity) > 0.45
                })
            });
        if let Some(carer) = carer {
            let fostering = self.deed(carer, Action::FOSTER).to(child).because(orphaning).emit();
            self.feel(child, Feeling::Gratitude, carer, 7, fostering);
            self.remember_kindness(child, carer, fostering, 0.9);
        }
    }
}
