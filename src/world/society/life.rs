//! Arrivals, births and deaths, which keep the population near what the land feeds.

use rand::RngExt;

use super::person::{Person, Status, Trait};
use super::{ADULT_AGE, World};
use crate::chronicle::{Action, CharacterId, Detail, EventId, HouseId};
use crate::customs::Lineage;
use crate::rulebook::{APPRENTICE_AGE, Chance, Limit, YEAR};
use crate::world::grid::Cell;

/// How much of a trait comes from the profile; the rest is the person's own.
pub(super) const HERITABLE: f32 = 0.45;
pub(super) const LAST_CHILDBEARING_AGE: i32 = 42;
pub(super) const MOST_CHILDREN: usize = 6;

impl World {
    pub(super) fn found(&mut self) {
        for couple in 0..self.config.founders.div_ceil(2) {
            let age = self.random.random_range(ADULT_AGE + 2..44);
            let same_sex = self.chance(self.config.customs.same_sex);
            let female = !same_sex || self.chance(0.5);
            let Some(first) = self.any_vacancy().map(|cell| self.settle(cell, female, age, None)) else { continue };
            self.bring_heirloom(first, Chance::FounderHeirloom);
            if 2 * couple + 1 < self.config.founders
                && let Some(cell) = self.vacancy_near(self[first].cell)
            {
                let age = age + self.random.random_range(-2..6);
                let second = self.settle(cell, female && same_sex, age, Some(self[first].house));
                if self.rates.households.is_on() {
                    self.wed(first, second, None);
                }
            }
        }
    }

    /// Strangers come seldom to a full settlement, and often to one with land to spare.
    pub(super) fn welcome_incomers(&mut self) {
        let capacity = self.config.capacity() as f32;
        let mut expected = capacity * 0.0005 + (capacity * 0.78 - self.at_home as f32).max(0.0) * 0.02;
        // Whoever comes on day 0 is taken for a founder.
        while self.day != 0 && self.day > self.config.first_day() && self.chance(expected) {
            expected -= 1.0;
            let (female, age) = (self.chance(0.5), self.random.random_range(ADULT_AGE..32));
            if let Some(cell) = self.any_vacancy() {
                let incomer = self.settle(cell, female, age, None);
                self.bring_heirloom(incomer, Chance::NewcomerHeirloom);
            }
        }
    }

    fn settle(&mut self, cell: Cell, female: bool, years: i32, house: Option<HouseId>) -> CharacterId {
        let who = self.arrive(cell, female, years, house);
        // With no households there are no children, so it is newcomers who are taught.
        if self.day > 0 && self.rates.work.is_on() && !self.rates.households.is_on() {
            self.apprentice(who);
        } else {
            self.take_trade(who, None, None);
        }
        who
    }

    pub(super) fn arrive(&mut self, cell: Cell, female: bool, years: i32, house: Option<HouseId>) -> CharacterId {
        let age = years * YEAR + self.random.random_range(0..YEAR);
        self.arrive_born(cell, female, self.day - age, house)
    }

    pub(super) fn add_house(&mut self) -> HouseId {
        self.houses.push(0);
        HouseId::new(self.houses.len() - 1)
    }

    pub(super) fn arrive_born(&mut self, cell: Cell, female: bool, born: i32, house: Option<HouseId>) -> CharacterId {
        let (house, age) = (house.unwrap_or_else(|| self.add_house()), self.day - born);
        let who = self.add_person(cell, female, born, house);
        self.deed(who, Action::ARRIVE).detail(sex(female)).with(|event| event.age = age as u16).emit();
        if age > APPRENTICE_AGE * YEAR {
            self.mature(who);
        }
        who
    }

    fn add_person(&mut self, cell: Cell, female: bool, born: i32, house: HouseId) -> CharacterId {
        let who = self.create_person(cell, female, born, house);
        self.living.push(who);
        self.move_in(who, cell);
        who
    }

    /// They are not yet on the map, and have no turns.
    pub(super) fn create_person(&mut self, cell: Cell, female: bool, born: i32, house: HouseId) -> CharacterId {
        // Everyone in a house has the same profile, so that families differ in temperament.
        let profile = self.genome.profile_of(house.index());
        let traits = profile.map(|allele| {
            ((HERITABLE * allele as f32 + (1.0 - HERITABLE) * self.random.random::<f32>()) * 255.0) as u8
        });
        let who = CharacterId::new(self.people.len());
        self.people.push(Person {
            born,
            female,
            status: Status::Home,
            house,
            cell,
            traits,
            strength: self.random.random_range(4..10),
            stores: 3,
            trade: None,
            parents: [None; 2],
            youngest: None,
            elder_sibling: [None; 2],
            spouse: None,
            rests_until: i32::MIN,
            heirloom: None,
            claim: None,
            ties: [None; 8],
            secrets: [None; 3],
            mystery: None,
            beholden: None,
            estranged: None,
            mentor: None,
            passed: 0,
            is_confined: false,
            same_sex: None,
            extra: None,
            part: None,
        });
        self.draw_own_traits(who);
        self.houses[house.index()] += 1;
        who
    }

    /// The couple of whom `first` is the mother, if either is, may bear a child or adopt one.
    pub(super) fn have_child(&mut self, first: CharacterId) {
        let Some(second) = self.spouse(first).filter(|_| !self.is_expecting(first)) else { return };
        let (capacity, adoption) = (self.config.capacity() as f32, self.config.customs.adoption);
        let room = ((capacity * 1.1 - self.at_home as f32) / (capacity * 0.25)).min(1.0);
        let (children, same_sex) = (self.children(first).count(), self[first].female == self[second].female);
        if self.age(first) > LAST_CHILDBEARING_AGE
            || self.day < self[first].rests_until
            || children >= MOST_CHILDREN
            || !self.is_free_adult(second)
            || same_sex && adoption == 0.0
            || !self.rolls_scaled(
                if children == 0 { Chance::FirstChild } else { Chance::AnotherChild },
                [first, second],
                room,
            )
        {
            return;
        }
        let Some(cell) = self.vacancy_near(self[first].cell) else { return };
        let (female, house) = (self.chance(0.5), self.house_of_child(first, second));
        let is_adopted = same_sex || adoption > 0.0 && self.chance(adoption);
        let (_, birth) = self.add_child([first, second], cell, female, house, is_adopted);
        if !is_adopted
            && self.book.allows(Limit::ChildbirthDeaths)
            && !self.is_spared(first)
            && self.rolls(Chance::DieInChildbirth, first)
        {
            self.die(first, Detail::CHILDBIRTH, Some(birth), None);
        }
    }

    /// Returns the child, and their birth or adoption.
    pub(super) fn add_child(
        &mut self,
        [first, second]: [CharacterId; 2],
        cell: Cell,
        female: bool,
        house: HouseId,
        is_adopted: bool,
    ) -> (CharacterId, EventId) {
        let child = match is_adopted {
            true => self.arrive_born(cell, female, self.day, Some(house)),
            false => self.add_person(cell, female, self.day, house),
        };
        self.give_parents(child, [first, second]);
        let wedding = self[first].spouse.map(|(_, wedding)| wedding);
        let draft =
            self.deed(first, if is_adopted { Action::ADOPT } else { Action::BIRTH }).to(child).concerning(second);
        let draft = draft.because(wedding).detail(sex(female));
        let birth = draft.with(|event| (event.house, event.against) = (Some(house), None)).emit();
        if !is_adopted {
            self.inherit_own_traits(child, [first, second]);
        }
        (child, birth)
    }

    pub(super) fn give_parents(&mut self, child: CharacterId, parents: [CharacterId; 2]) {
        self[child].parents = parents.map(Some);
        self[child].elder_sibling = parents.map(|parent| self[parent].youngest.replace(child));
        self[parents[0]].rests_until = self.day + YEAR + 2;
    }

    pub(super) fn house_of_child(&self, first: CharacterId, second: CharacterId) -> HouseId {
        let elder = self[first].youngest.filter(|&child| self[child].parents[1] == Some(second));
        let size = |parent: CharacterId| self.houses[self[parent].house.index()];
        let is_chosen = [first, second].map(|parent| self.bears_a_chosen_name(parent));
        let parent = match self.config.customs.child_takes {
            Lineage::SmallerHouse if is_chosen[0] != is_chosen[1] => [second, first][usize::from(is_chosen[0])],
            Lineage::SmallerHouse if size(first) < size(second) => first,
            Lineage::SmallerHouse | Lineage::Father => second,
            Lineage::Mother => first,
        };
        self[elder.filter(|&elder| self[elder].part.is_none() || !is_chosen.contains(&true)).unwrap_or(parent)].house
    }

    /// Rolls for age, sickness and accident. Returns whether `who` died.
    pub(super) fn meets_fate(&mut self, who: CharacterId) -> bool {
        let (age, roll) = (self.age(who), self.random.random::<f32>());
        // This is above every risk but the last, and settles most turns without a branch on age.
        if roll >= 0.071 && age < 92 {
            return false;
        }
        let (wearing_out, falling_ill) = match age {
            ..3 => (0.0, 0.012),
            3..50 => (0.0, 0.0022),
            50..62 => (0.0, 0.008),
            62..70 => (0.008, 0.008),
            70..78 => (0.028, 0.006),
            78..92 => (0.07, 0.0),
            _ => (1.0, 0.0),
        };
        let in_peril = if (5..66).contains(&age) { 0.0016 } else { 0.0 };
        if roll >= wearing_out + falling_ill + in_peril
            || self.is_spared(who) && (roll < wearing_out || !self[who].is_home())
        {
            return false;
        } else if !self[who].is_home() {
            if roll < wearing_out + falling_ill / 2.0 {
                self.die(who, Detail::ABROAD, None, None);
            }
        } else if roll < wearing_out {
            self.die(who, Detail::OLD_AGE, None, None);
        } else if roll < wearing_out + falling_ill {
            self.sicken(who, None);
        } else if !self[who].is_confined {
            self.fall_into_peril(who);
        }
        !self[who].is_alive()
    }

    pub(super) fn sicken(&mut self, who: CharacterId, plague: Option<EventId>) {
        let illness = self.deed(who, Action::SICKEN).because(plague).emit();
        let risk = if self.find_nurse(who, illness) { Chance::DieNursed } else { Chance::DieUnnursed };
        if self.may_die(who) && self.rolls(risk, who) {
            self.die(who, if plague.is_some() { Detail::PLAGUE } else { Detail::SICKNESS }, Some(illness), plague);
        }
    }

    fn fall_into_peril(&mut self, who: CharacterId) {
        let seasonal =
            if self.day.rem_euclid(YEAR) == super::scarcity::WINTER { Detail::COLD } else { Detail::DROWNING };
        let peril = self.choose(&[seasonal, seasonal, Detail::FIRE, Detail::BEAST, Detail::COLLAPSE]);
        if !self.find_rescuer(who, peril, None) && self.may_die(who) && self.rolls(Chance::DieInPeril, who) {
            self.die(who, peril, None, None);
        }
    }

    pub(super) fn may_die(&self, who: CharacterId) -> bool {
        (self.age(who) >= ADULT_AGE || self.book.allows(Limit::ChildDeaths)) && !self.is_spared(who)
    }

    pub(super) fn die(
        &mut self,
        who: CharacterId,
        how: Detail,
        cause: Option<EventId>,
        also: Option<EventId>,
    ) -> EventId {
        if matches!(how, Detail::OLD_AGE | Detail::SICKNESS | Detail::PLAGUE) && self.is_free_adult(who) {
            self.call_to_deathbed(who);
            self.unburden_on_deathbed(who);
            self.bequeath_grudge(who);
        }
        let violent = matches!(how, Detail::SLAIN | Detail::FOUND_DEAD);
        let scene = cause.filter(|_| violent).and_then(|killing| self.place_of_recent(killing));
        let draft = self.deed(who, Action::DIE).detail(how).because(cause).also(also);
        let death = draft.with(|event| event.place = scene.or(event.place)).emit();
        self.move_out(who, Status::Dead);
        let house = self[who].house;
        self.houses[house.index()] -= 1;
        self.pass_on_heirlooms(who, death);
        self.leave_household(who, death);
        death
    }

    /// How well `who` would do in a fight.
    pub(super) fn might(&self, who: CharacterId) -> f32 {
        let prime = if self.age(who) > 55 { 0.6 } else { 1.0 };
        (f32::from(self[who].strength) + 3.0 * self[who].has(Trait::Courage)) * prime
    }
}

fn sex(female: bool) -> Detail {
    if female { Detail::FEMALE } else { Detail::MALE }
}
