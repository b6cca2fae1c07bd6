//! The births, arrivals, weddings and deaths that a script calls for.

use super::World;
use crate::chronicle::{Action, CharacterId, Detail, HouseId};
use crate::rulebook::{ADULT_AGE, APPRENTICE_AGE, YEAR};
use crate::script::Schedule;
use crate::world::grid::Cell;
use crate::world::society::life::{LAST_CHILDBEARING_AGE, MOST_CHILDREN};
use crate::world::society::person::{Feeling, Status};

const OLD_AGE: i32 = 70;

impl World {
    pub(super) fn stage_birth(&mut self, schedule: &Schedule, part: usize) {
        let life = &schedule.lives[part];
        let parents = match life.parents {
            Some([first, second]) => self.player_of(first).zip(self.player_of(second)),
            None => self.choose_parents(life.family),
        };
        let Some((first, second)) = parents else { return };
        let (first, second) = if self[first].female { (first, second) } else { (second, first) };
        self.fetch(first);
        self.fetch(second);
        let house = match life.family {
            Some(family) if life.parents.is_some() => self.house_of_family(family).unwrap_or_else(|| self.add_house()),
            _ => self.house_of_child(first, second),
        };
        let (cell, is_adopted) = (self.any_home_near(Some(first)), self[first].female == self[second].female);
        let (child, _) = self.add_child([first, second], cell, life.female, house, is_adopted);
        self.mark_authored(first, if is_adopted { Action::ADOPT } else { Action::BIRTH });
        self.take_part(schedule, part, child);
    }

    /// A couple of the town who are no kin to anyone in the script, so that they can come between no facts.
    fn choose_parents(&mut self, family: Option<usize>) -> Option<(CharacterId, CharacterId)> {
        if family.is_some_and(|family| self.house_of_family(family).is_some()) {
            return None;
        }
        let is_free = |who: CharacterId| {
            let is_apart =
                |&player: &CharacterId| self[player].house != self[who].house && !self.shares_blood(player, who);
            self.is_free_adult(who) && self.stage.staged.lives.iter().flatten().all(is_apart)
        };
        let couple = |&mother: &CharacterId| {
            let can_bear = self[mother].female
                && self.age(mother) <= LAST_CHILDBEARING_AGE
                && self.day >= self[mother].rests_until
                && self.children(mother).count() < MOST_CHILDREN;
            let father = self.spouse(mother).filter(|&father| can_bear && !self[father].female)?;
            (is_free(mother) && is_free(father)).then_some((mother, father))
        };
        let couples: Vec<_> = self.living.iter().filter_map(couple).collect();
        (!couples.is_empty()).then(|| self.choose(&couples))
    }

    pub(super) fn stage_arrival(&mut self, schedule: &Schedule, part: usize) {
        if self.player_of(part).is_some() {
            return;
        }
        let life = &schedule.lives[part];
        let scenes = schedule.scenes.iter().filter(|scene| scene.deed.people.contains(&Some(part)));
        let company = scenes.flat_map(|scene| scene.deed.people).flatten().find_map(|other| self.player_of(other));
        let (cell, house) = (self.any_home_near(company), life.family.and_then(|family| self.house_of_family(family)));
        let who = self.arrive_born(cell, life.female, life.born, house);
        self.mark_authored(who, Action::ARRIVE);
        self.take_part(schedule, part, who);
        if self.day - life.born > APPRENTICE_AGE * YEAR {
            self.take_trade(who, None, None);
        }
    }

    fn take_part(&mut self, schedule: &Schedule, part: usize, who: CharacterId) {
        (self[who].part, self.stage.staged.lives[part]) = (Some(part as u16), Some(who));
        if let Some(family) = schedule.lives[part].family.filter(|&family| self.house_of_family(family).is_none()) {
            self.stage.houses.push((family, self[who].house));
        }
    }

    fn house_of_family(&self, family: usize) -> Option<HouseId> {
        self.stage.houses.iter().find(|(known, _)| *known == family).map(|&(_, house)| house)
    }

    /// Whether `who` is in the script, and of a house whose name the writer chose.
    pub(in crate::world::society) fn bears_a_chosen_name(&self, who: CharacterId) -> bool {
        self.staged_life(who).is_some() && self.stage.houses.iter().any(|&(_, house)| house == self[who].house)
    }

    /// On a map that is full, they share one.
    pub(in crate::world::society) fn any_home_near(&mut self, other: Option<CharacterId>) -> Cell {
        let near = other.map(|other| self[other].cell);
        let vacancy = near.and_then(|cell| self.vacancy_near(cell)).or_else(|| (0..8).find_map(|_| self.any_vacancy()));
        vacancy.or(near).unwrap_or_else(|| self.grid.cell(0, 0))
    }

    /// Brings `who` home from exile or out of prison.
    pub(super) fn fetch(&mut self, who: CharacterId) {
        if let Status::Exiled(exile, _) | Status::Gone(exile) = self[who].status {
            let cell = self.any_home_near(Some(who));
            self.come_home_to(cell, who, exile, None);
            self.mark_authored(who, Action::RETURN);
        }
        for held in self[who].standings().to_vec() {
            if self.book.standings[held.standing].confines && !self.keeps(who, held.standing) {
                self.cease(who, held.standing, None);
            }
        }
    }

    pub(super) fn stage_courtship(&mut self, [first, second]: [usize; 2]) {
        let Some((first, second)) = self.player_of(first).zip(self.player_of(second)) else { return };
        let is_free = |who: CharacterId| self.is_free_adult(who) && self[who].spouse.is_none();
        if is_free(first) && is_free(second) && self[first].tie(second, Feeling::Love).is_none() {
            let courtship = self.deed(first, Action::COURT).to(second).with(|event| event.authored = true).emit();
            self.fall_in_love(first, second, courtship);
        }
    }

    pub(super) fn stage_wedding(&mut self, [first, second]: [usize; 2]) {
        let Some((first, second)) = self.player_of(first).zip(self.player_of(second)) else { return };
        self.fetch(first);
        self.fetch(second);
        self.wed(first, second, self[first].tie(second, Feeling::Love).map(|love| love.since));
        self.mark_authored(first, Action::MARRY);
    }

    pub(super) fn stage_death(&mut self, part: usize) {
        let Some(who) = self.player_of(part).filter(|&who| self[who].is_alive()) else { return };
        let (how, cause) = match self.age(who) {
            _ if !self[who].is_home() => (Detail::ABROAD, None),
            OLD_AGE.. => (Detail::OLD_AGE, None),
            ADULT_AGE.. if self.chance(0.2) => (self.choose(&[Detail::DROWNING, Detail::FIRE, Detail::COLLAPSE]), None),
            _ => (Detail::SICKNESS, Some(self.deed(who, Action::SICKEN).emit())),
        };
        self.die(who, how, cause, None);
        self.mark_authored(who, Action::DIE);
    }
}
