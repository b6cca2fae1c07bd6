//! Makes a society again from its log alone, for a run that has no stored state.
//!
//! People, kin, trades, groups, items, secrets and feuds are as the log has them. Homes are somewhere in the right
//! district, grudges have cooled at the usual rate, hidden traits are drawn again, and whatever was pending is forgotten.

use rand::Rng;

use super::deeds::is_a_kindness;
use super::groups::Group;
use super::person::{BITTER, Feeling, Held, MORTAL, Status};
use super::secrets::{Blame, Wrong};
use super::{Config, DISTRICTS, NEIGHBOURHOOD, World};
use crate::chronicle::{Action, CharacterId, Chronicle, Detail, Event, EventId, HouseId, PlaceId};
use crate::rulebook::{StandingId, Verb, YEAR};
use crate::script::gravity;
use crate::world::Genome;

/// A grudge loses a degree of heat in about this long, and an unspoken courtship or debt is dropped.
const COOLING: i32 = 13 * YEAR;

/// Follows a log's events, and records nothing.
struct Rebuilder {
    world: World,
    today: i32,
    /// Where each person last was at home.
    districts: Vec<Option<PlaceId>>,
}

impl World {
    pub fn from_log(config: &Config, genome: &Genome, chronicle: &Chronicle, today: i32, seed: u64) -> Self {
        let mut rebuilder = Rebuilder { world: Self::new(config), today, districts: vec![None; chronicle.characters] };
        rebuilder.world.reset(genome, seed);
        rebuilder.create_people(chronicle);
        for (index, event) in chronicle.events.iter().enumerate() {
            rebuilder.world.day = event.day;
            rebuilder.follow(EventId::new(index), event);
        }
        rebuilder.house_the_living();
        let mut world = rebuilder.world;
        (world.day, world.flushed) = (today, chronicle.events.len());
        world.rules.fit(&world.book, world.flushed);
        world.renew_allowance();
        world
    }
}

impl Rebuilder {
    fn create_people(&mut self, chronicle: &Chronicle) {
        let (world, things) = (&mut self.world, chronicle.things());
        let mut entries = vec![Event::new(0, Action::ARRIVE); chronicle.characters];
        for event in &chronicle.events {
            match (event.action, event.subject, event.object) {
                (Action::ARRIVE, Some(who), _) | (Action::BIRTH, _, Some(who)) => entries[who.index()] = *event,
                _ => {}
            }
        }
        world.houses.resize(things.houses.max(1), 0);
        world.heirlooms.resize(things.items, Default::default());
        for Event { day, age, detail, house, .. } in entries {
            let (female, house) = (detail == Some(Detail::FEMALE), house.unwrap_or(HouseId::new(0)));
            let who = world.create_person(world.grid.cell(0, 0), female, day - i32::from(age), house);
            if detail == Some(Detail::PLAYER) {
                world[who].status = Status::Visiting;
            }
        }
    }

    fn follow(&mut self, id: EventId, event: &Event) {
        let Some(who) = event.subject else { return };
        if event.object.is_none() && event.about.is_none() || event.action == Action::BIRTH {
            let resident = event.object.unwrap_or(who).index();
            self.districts[resident] = event.place.or(self.districts[resident]);
        }
        self.follow_life(id, event, who);
        self.follow_standings(id, event, who);
        self.follow_secrets(id, event, who);
        event.object.into_iter().for_each(|other| self.follow_ties(id, event, who, other));
        let world = &mut self.world;
        match (event.item, event.object) {
            (Some(item), _) if event.action == Action::LOSE => world.hand_over(item, None),
            (Some(item), other) => world.move_item(item, event.action, [who, other.unwrap_or(who)], id),
            (None, _) => {}
        }
    }

    fn follow_life(&mut self, id: EventId, event: &Event, who: CharacterId) {
        let world = &mut self.world;
        match (event.action, event.object, event.indirect) {
            (Action::BIRTH | Action::ADOPT, Some(child), Some(second)) => world.give_parents(child, [who, second]),
            (Action::MARRY, Some(other), _) => {
                for (who, spouse) in [(who, other), (other, who)] {
                    (world[who].spouse, world[who].rests_until) = (Some((spouse, id)), event.day + YEAR);
                    world[who].ties.iter_mut().for_each(|tie| _ = tie.take_if(|tie| tie.feeling == Feeling::Love));
                }
            }
            (Action::PART, Some(other), _) => {
                [who, other].into_iter().for_each(|who| world[who].rests_until = i32::MAX)
            }
            (Action::DIE, ..) if world[who].is_alive() => {
                let house = world[who].house;
                world.houses[house.index()] -= 1;
                world[who].status = Status::Dead;
                world.pass_on_claim(who);
                world[who].heirloom.into_iter().for_each(|item| world.heirlooms[item.index()].holder = None);
                if let Some(spouse) = world.spouse(who) {
                    (world[spouse].spouse, world[spouse].rests_until) = (None, event.day + 2 * YEAR);
                }
                for held in world[who].standings().to_vec() {
                    self.release(who, held.standing);
                }
            }
            (Action::EXILE, ..) if event.detail == Some(Detail::MOVED_ON) => world[who].status = Status::Gone(id),
            (Action::EXILE, ..) => world[who].status = Status::Exiled(id, event.day),
            (Action::RETURN, ..) => world[who].status = Status::Home,
            (Action::TAKE_TRADE, ..) => world[who].trade = event.detail,
            (Action::MATURE, ..) => event.detail.into_iter().for_each(|temper| world.give_temperament(who, temper)),
            (Action::TEACH, Some(pupil), _) if !world.is_family(who, pupil) => world[pupil].mentor = Some((who, id)),
            (Action::WOUND, Some(victim), _)
                if !matches!(event.detail, Some(Detail::BEATING | Detail::BROKEN_BONE)) =>
            {
                world[victim].strength = 3;
            }
            _ => {}
        }
    }

    fn follow_standings(&mut self, id: EventId, event: &Event, who: CharacterId) {
        let world = &mut self.world;
        let standing = event.detail.filter(|_| event.action.is_of_a_standing());
        let Some(standing) = standing.and_then(|detail| world.book.standing_of(detail)) else { return };
        if matches!(event.action, Action::LEAVE | Action::CEASE) {
            return self.release(who, standing);
        }
        let kind = world.book.standings[standing].group;
        let group = event.group.filter(|_| kind.is_some());
        if let Some((group, kind)) = group.zip(kind) {
            let groups = &mut world.rules.groups;
            groups.resize(groups.len().max(group.index() + 1), Group { kind, members: Vec::new() });
            groups[group.index()].kind = kind;
            if event.action == Action::JOIN {
                groups[group.index()].members.push(who);
                world[who].trade = world[who].trade.filter(|_| !world.book.groups[kind].is_job);
            }
        }
        world.hold(who, Held { standing, group, since: id, day: event.day, by: None }, None);
        world[who].is_confined |= world.book.standings[standing].confines;
    }

    fn release(&mut self, who: CharacterId, standing: StandingId) {
        let world = &mut self.world;
        let group = world.release(who, standing).and_then(|held| held.group);
        if let Some(group) = group.filter(|_| world.book.standings[standing].level.is_none()) {
            world.rules.groups[group.index()].members.retain(|&member| member != who);
        }
    }

    /// The heat of the grudge that `event` earned, if it was a wrong.
    fn heat(&self, event: &Event) -> Option<u8> {
        let book = &self.world.book;
        let by_rule =
            || Some(book.rules[book.rule_for(event.action, event.detail)?].effect_on_object(Verb::Wrong)?.amount);
        match event.action {
            Action::KILL => Some(MORTAL + 1),
            Action::ACCUSE | Action::REVEAL | Action::STRAY => Some(BITTER),
            action => gravity(action).or_else(by_rule),
        }
    }

    fn follow_secrets(&mut self, id: EventId, event: &Event, who: CharacterId) {
        let Some(about) = event.about else {
            // A fight before a killing, and a courtship, are hidden without being secrets of their own.
            if let Some(heat) = self.heat(event).filter(|_| event.secret && event.action != Action::ATTACK) {
                let wrong = Wrong { deed: id, doer: who, victim: event.object.unwrap_or(who), heat };
                let secret = self.world.add_secret(wrong, event.action != Action::STRAY);
                let seeker = self.world.wronged(wrong).filter(|_| event.action != Action::STRAY);
                seeker.into_iter().for_each(|seeker| self.world[seeker].mystery = Some(secret));
            }
            return;
        };
        let world = &mut self.world;
        let Some(secret) = world.secret_of(about) else { return };
        let wrong = world.secrets[secret as usize].wrong;
        match (event.action, event.object) {
            (Action::WITNESS, _) => world.carry(who, secret, id),
            (Action::CONFIDE, Some(other)) => world.carry(other, secret, id),
            (Action::ACCUSE, Some(innocent)) if innocent != wrong.doer => {
                world.secrets[secret as usize].scapegoat = Some(Blame { innocent, accuser: who, accusation: id });
            }
            (_, other) if !event.secret && [other.or(Some(who)), event.indirect].contains(&Some(wrong.doer)) => {
                world.secrets[secret as usize].public = true;
                self.resent(wrong, event.day);
            }
            _ => {}
        }
    }

    fn follow_ties(&mut self, id: EventId, event: &Event, who: CharacterId, other: CharacterId) {
        let is_recent = self.today - event.day < COOLING;
        if let Some(heat) = self.heat(event).filter(|_| !event.secret) {
            self.resent(Wrong { deed: id, doer: who, victim: other, heat }, event.day);
        }
        let world = &mut self.world;
        match event.action {
            Action::WOUND if !event.secret => world.shed_blood(who, other, id),
            Action::BEFRIEND => world.make_friends(who, other, id),
            Action::COURT if is_recent => world.fall_in_love(who, other, id),
            Action::SPURN => world[other].forget(who, Feeling::Love),
            Action::LEND if is_recent => world.feel(other, Feeling::Debt, who, 4, id),
            Action::REPAY => world[who].forget(other, Feeling::Debt),
            Action::WAIVE | Action::SEIZE | Action::BETRAY => {
                [(who, other), (other, who)]
                    .into_iter()
                    .for_each(|(who, other)| world[who].forget(other, Feeling::Debt));
            }
            Action::RECONCILE => world.settle_grudges([who, other], event.detail, id),
            Action::RELENT | Action::SPARE | Action::FORGIVE => world[who].forget(other, Feeling::Grudge),
            Action::REBUFF | Action::NEGLECT | Action::DISOWN => world.estrange(who, other, id),
            Action::QUARREL => {
                [(who, other), (other, who)].into_iter().for_each(|pair| self.bear_grudge(pair, 2, id, event.day))
            }
            Action::VOW => self.bear_grudge((who, other), MORTAL, event.cause.unwrap_or(id), event.day),
            action if is_a_kindness(action) => world.feel(other, Feeling::Gratitude, who, 4, id),
            _ => {}
        }
    }

    /// `wrong` became known on `day`.
    fn resent(&mut self, Wrong { deed, doer, victim, heat }: Wrong, day: i32) {
        if heat >= MORTAL {
            self.world.shed_blood(doer, victim, deed);
        }
        let kin = self.world.next_of_kin(victim).into_iter().flatten().filter(|_| heat >= MORTAL);
        for who in kin.chain([victim]) {
            if !self.world.is_family(who, doer) {
                self.bear_grudge((who, doer), heat, deed, day);
            }
        }
    }

    fn bear_grudge(&mut self, (who, foe): (CharacterId, CharacterId), heat: u8, since: EventId, day: i32) {
        self.world.end_friendship(who, foe);
        let left = i32::from(heat) - (self.today - day) / COOLING;
        if left > 0 {
            self.world.feel(who, Feeling::Grudge, foe, left as u8, since);
        }
    }

    fn house_the_living(&mut self) {
        let world = &mut self.world;
        for (who, district) in (0..).map(CharacterId::new).zip(&self.districts) {
            if world[who].is_alive() && world[who].status != Status::Visiting {
                world.living.push(who);
            }
            let number = district.map_or(0, |place| (place.index() % super::PLACES) as u32);
            let middle = |part: u32, parts: u32, length: u32| (2 * part + 1) * length / (2 * parts);
            let across = middle(number % DISTRICTS.0, DISTRICTS.0, world.config.width);
            world[who].cell = world.grid.cell(across, middle(number / DISTRICTS.0, DISTRICTS.1, world.config.height));
            if world[who].is_home() {
                let reach = (world.config.width / (2 * DISTRICTS.0)).clamp(1, NEIGHBOURHOOD);
                let home = world.vacant.pick_within(world[who].cell, reach, world.random.next_u32());
                let home = home.unwrap_or_else(|| world.any_home_near(Some(who)));
                world.move_in(who, home);
            }
        }
    }
}
