//! A log, arranged so that any number of archetypes can be sought in it.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::grouped::Grouped;
use super::rows::Asked;
use super::search::{Search, Tables, TooCostly};
use super::table::TableCache;
use super::{Among, Archetype};
use crate::chronicle::Relation;
use crate::chronicle::{Action, CharacterId, Chronicle, Event, Families, Vocabulary};
use crate::input::same_name;

/// Whether each character is the archetype.
type Membership = (Arc<Archetype>, Arc<[bool]>);

/// A log indexed by action; its days must never decrease. Its queries are in `found.rs` and `explain.rs`.
pub(crate) struct Index<'a> {
    pub(super) events: &'a [Event],
    pub(super) characters: usize,
    pub vocabulary: &'a Vocabulary,
    /// Positions in the log, grouped by action.
    by_action: Grouped<u32>,
    /// The same, grouped by each character in them.
    by_character: OnceLock<Grouped<u32>>,
    alive: OnceLock<Vec<bool>>,
    families: OnceLock<Families>,
    /// In place of `families`, where the caller has them already.
    given_families: Option<&'a Families>,
    /// The cache for `membership`.
    memberships: Mutex<Vec<Membership>>,
    pub(super) tables: TableCache,
}

impl<'a> Index<'a> {
    pub fn new(chronicle: &'a Chronicle) -> Self {
        Self::over(&chronicle.events, chronicle.characters, &chronicle.vocabulary)
    }

    /// One that finds only the events from `first` on, and so costs no more for a longer past. The earlier ones are
    /// summed up in `families` and in who is `alive`.
    pub fn recent(chronicle: &'a Chronicle, first: usize, families: &'a Families, alive: Vec<bool>) -> Self {
        let index = Self::from_event(&chronicle.events, first, chronicle.characters, &chronicle.vocabulary);
        Self { alive: alive.into(), given_families: Some(families), ..index }
    }

    pub(super) fn over(events: &'a [Event], characters: usize, vocabulary: &'a Vocabulary) -> Self {
        Self::from_event(events, 0, characters, vocabulary)
    }

    fn from_event(events: &'a [Event], first: usize, characters: usize, vocabulary: &'a Vocabulary) -> Self {
        let actions = || (first..events.len()).map(|position| (events[position].action.index(), position as u32));
        let by_action = Grouped::new(vocabulary.action_names().len(), actions);
        let (by_character, alive, families, memberships, tables) = Default::default();
        Self {
            events,
            characters,
            vocabulary,
            by_action,
            by_character,
            alive,
            families,
            given_families: None,
            memberships,
            tables,
        }
    }

    pub(super) fn positions(&self, action: Action) -> &[u32] {
        self.by_action.get(action.index())
    }

    /// The positions of all the events that it finds.
    pub(super) fn indexed(&self) -> Range<usize> {
        self.events.len() - self.by_action.total()..self.events.len()
    }

    /// The positions of the events that `who` is in.
    pub(super) fn life(&self, who: CharacterId) -> &[u32] {
        let appearances = |position: usize| {
            let event = &self.events[position];
            // Another program's log may name one character twice in an event.
            let is_first = |&(nth, who): &(usize, CharacterId)| event.characters().take(nth).all(|other| other != who);
            event.characters().enumerate().filter(is_first).map(move |(_, who)| (who.index(), position as u32))
        };
        let lives = || Grouped::new(self.characters, || self.indexed().flat_map(appearances));
        self.by_character.get_or_init(lives).get(who.index())
    }

    /// The events of one action, in order.
    pub fn events_of(&self, action: Action) -> impl Iterator<Item = &'a Event> {
        self.positions(action).iter().map(|&position| &self.events[position as usize])
    }

    /// The actions that occur in the log, with their names.
    pub fn actions(&self) -> impl Iterator<Item = (Action, &'a str)> {
        let named = self.vocabulary.action_names().enumerate().map(|(index, name)| (Action(index as u16), name));
        named.filter(|&(action, _)| !self.positions(action).is_empty())
    }

    /// The log's actions of these names, or all of them for no names. Spelling is forgiven if none is exact.
    pub(super) fn actions_called(&self, names: &[String]) -> Vec<Action> {
        if names.is_empty() {
            return self.actions().map(|(action, _)| action).collect();
        }
        let mut actions = Vec::new();
        for name in names {
            match self.vocabulary.action(name).filter(|&action| !self.positions(action).is_empty()) {
                Some(action) => actions.push(action),
                None => actions.extend(self.actions().filter(|(_, known)| same_name(name, known)).map(|found| found.0)),
            }
        }
        actions.sort_unstable();
        actions.dedup();
        actions
    }

    pub fn everyone(&self) -> impl Iterator<Item = CharacterId> + use<> {
        (0..self.characters).map(CharacterId::new)
    }

    pub fn among(&self, among: Among) -> impl Iterator<Item = CharacterId> {
        // Exile and return alternate, so those with more of the one are away.
        let mut absences = vec![0; if among == Among::Present { self.characters } else { 0 }];
        for (action, step) in [(Action::EXILE, 1), (Action::RETURN, -1)].into_iter().filter(|_| among == Among::Present)
        {
            self.events_of(action).filter_map(|event| event.subject).for_each(|who| absences[who.index()] += step);
        }
        let is_away = move |who: CharacterId| absences.get(who.index()).is_some_and(|&count| count > 0);
        self.everyone().filter(move |&who| among == Among::All || self.is_alive(who) && !is_away(who))
    }

    /// Whether the log ends without this character's death.
    pub fn is_alive(&self, who: CharacterId) -> bool {
        self.alive.get_or_init(|| {
            let mut alive = vec![true; self.characters];
            for &(action, slot) in &self.vocabulary.deaths {
                self.events_of(action).filter_map(|event| slot.of(event)).for_each(|dead| alive[dead.index()] = false);
            }
            alive
        })[who.index()]
    }

    /// `who`'s relatives of these kinds, in order of id.
    pub fn relatives(&self, who: CharacterId, relations: &[Relation]) -> Vec<CharacterId> {
        self.families().relatives(who, relations)
    }

    pub fn is_mutual(&self, action: Action) -> bool {
        self.vocabulary.mutual.contains(&action)
    }

    /// Whether anyone is kin to anyone.
    pub fn has_kin(&self) -> bool {
        !self.families().is_empty()
    }

    pub(super) fn families(&self) -> &Families {
        let own = || self.families.get_or_init(|| Families::new(self.events, self.characters, self.vocabulary));
        self.given_families.unwrap_or_else(own)
    }

    /// Whether each character is `archetype`. Remembered, since many archetypes may name the same one.
    pub(super) fn membership(&self, archetype: &Arc<Archetype>) -> Result<Arc<[bool]>, TooCostly> {
        let known = || self.memberships.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, members)) = known().iter().find(|(other, _)| Arc::ptr_eq(other, archetype)) {
            return Ok(members.clone());
        }
        let tables = Tables::new(self, &archetype.plan, Asked::Many);
        let mut search = Search::new(&tables, &archetype.roles);
        let holds = |who| Ok(archetype.has_self && search.holds(Some(who))?);
        let members: Arc<[bool]> = self.everyone().map(holds).collect::<Result<_, _>>()?;
        known().push((archetype.clone(), members.clone()));
        Ok(members)
    }
}
