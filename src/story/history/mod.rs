//! What follows from a chronicle's events: lives, kin, consequences and who knows what.

mod kin;
mod public;
mod tenures;
pub(super) mod ties;

use std::collections::BTreeMap;
use std::ops::Index;

use rustc_hash::FxHashMap;

pub(crate) use tenures::Tenure;

use crate::chronicle::{Action, CharacterId, Chronicle, Detail, Event, EventId, Families, HouseId, ItemId};
use crate::random;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::value::Scope;
use crate::theme::{Meaning, Theme};

/// What the events say about one character.
#[derive(Clone, Debug, Default)]
pub(crate) struct Life {
    /// The birth or arrival; without one, the age is unknown.
    pub entry: Option<EventId>,
    /// The birth or adoption that gave them their parents.
    pub descent: Option<EventId>,
    pub born: i32,
    pub death: Option<EventId>,
    pub sex: Option<Detail>,
    pub house: Option<HouseId>,
    /// The event that sent them away, if they have not come back.
    pub departure: Option<EventId>,
    pub temper: Option<Detail>,
    /// Which of the theme's voices they speak in.
    pub voice: Option<usize>,
    /// The events that they are in, in order.
    pub events: Vec<EventId>,
    /// Their times in groups, ranks and states, in order of beginning.
    pub tenures: Vec<Tenure>,
}

pub(crate) struct History<'a> {
    pub chronicle: &'a Chronicle,
    pub theme: &'a Theme,
    pub today: i32,
    pub lives: Vec<Life>,
    pub families: Families,
    /// The theme's `Meaning` for each event, by event index.
    meanings: Vec<Option<&'a Meaning>>,
    /// Each cause and one of its effects, in order.
    effects: Vec<(EventId, EventId)>,
    /// The same for the secondary causes in `also`.
    side_effects: Vec<(EventId, EventId)>,
    /// The action and classes of each sort of event.
    kinds: FxHashMap<(Action, Option<Detail>), Vec<&'a str>>,
    /// What is still secret, with everyone who came to know it.
    pub secrets: BTreeMap<EventId, Vec<CharacterId>>,
    /// The event with a name of its own, such as a famine, of each day that has one.
    pub landmarks: BTreeMap<i32, EventId>,
    /// Each item's events, in order.
    pub items: BTreeMap<ItemId, Vec<EventId>>,
}

impl Index<CharacterId> for History<'_> {
    type Output = Life;

    fn index(&self, who: CharacterId) -> &Life {
        &self.lives[who.index()]
    }
}

impl Index<EventId> for History<'_> {
    type Output = Event;

    fn index(&self, id: EventId) -> &Event {
        &self.chronicle[id]
    }
}

impl<'a> History<'a> {
    pub fn new(chronicle: &'a Chronicle, theme: &'a Theme, today: i32) -> Self {
        let mut history = Self {
            chronicle,
            theme,
            today,
            lives: vec![Life::default(); chronicle.characters],
            families: chronicle.families(),
            meanings: Vec::with_capacity(chronicle.events.len()),
            effects: Vec::new(),
            side_effects: Vec::new(),
            kinds: FxHashMap::default(),
            secrets: BTreeMap::new(),
            landmarks: BTreeMap::new(),
            items: BTreeMap::new(),
        };
        let mut kinds = FxHashMap::default();
        for (index, event) in chronicle.events.iter().enumerate() {
            let id = EventId::new(index);
            let (meaning, named) = *kinds.entry((event.action, event.detail)).or_insert_with(|| {
                let action = chronicle.vocabulary.action_name(event.action);
                history.kinds.insert((event.action, event.detail), theme.kinds(event, &chronicle.vocabulary));
                (
                    theme.meaning(event, &chronicle.vocabulary),
                    theme.name_list(action).is_some_and(|list| !list.is_empty()),
                )
            });
            history.meanings.push(meaning);
            if named {
                history.landmarks.insert(event.day, id);
            }
            history.effects.extend([event.cause, event.about].into_iter().flatten().map(|cause| (cause, id)));
            history.side_effects.extend(event.also.map(|cause| (cause, id)));
            if let Some(item) = event.item {
                history.items.entry(item).or_default().push(id);
            }
            history.follow_lives(id, event);
            history.follow_tenures(id, event);
            history.follow_secrets(id, event);
        }
        history.effects.sort_unstable();
        history.side_effects.sort_unstable();
        history.secrets.retain(|&id, _| chronicle[id].about.is_none());
        history.give_voices();
        history
    }

    fn give_voices(&mut self) {
        let (unused, roles) = (Usage::default(), Vec::new());
        let mut composer = Composer::new(&unused, random::stream(0, "voices", 0));
        for index in 0..self.lives.len() {
            let scope = Scope::new(self, Some(CharacterId::new(index)), &roles);
            self.lives[index].voice = self.theme.voices.values().position(|guards| composer.holds(guards, scope));
        }
    }

    fn follow_lives(&mut self, id: EventId, event: &Event) {
        let vocabulary = &self.chronicle.vocabulary;
        for who in event.characters() {
            let life = &mut self.lives[who.index()];
            if life.events.is_empty() {
                life.born = event.day;
            }
            if life.events.last() != Some(&id) {
                life.events.push(id);
            }
        }
        if let Some(life) = event.subject.map(|who| &mut self.lives[who.index()]) {
            match event.action {
                Action::EXILE => life.departure = Some(id),
                Action::RETURN => life.departure = None,
                Action::MATURE => life.temper = event.detail,
                _ => {}
            }
        }
        let birth = vocabulary.births.iter().find(|birth| birth.action == event.action);
        let arrival = event.subject.filter(|_| event.action == Action::ARRIVE);
        let child = birth.and_then(|birth| birth.child.of(event));
        child.into_iter().for_each(|child| _ = self.lives[child.index()].descent.get_or_insert(id));
        let newcomer = child.or(arrival);
        if let Some(who) = newcomer.filter(|&who| self[who].entry.is_none()) {
            let life = &mut self.lives[who.index()];
            (life.entry, life.sex, life.house) = (Some(id), event.detail, event.house);
            life.born = event.day.saturating_sub(event.age.into());
        }
        for (_, slot) in vocabulary.deaths.iter().filter(|(action, _)| *action == event.action) {
            if let Some(who) = slot.of(event) {
                self.lives[who.index()].death.get_or_insert(id);
            }
        }
    }

    /// A secret deed is known to its doer and to those in secret events about it, until a public one names the doer.
    fn follow_secrets(&mut self, id: EventId, event: &Event) {
        if event.secret {
            let mutual = self.chronicle.vocabulary.mutual.contains(&event.action)
                || self.meaning(id).is_some_and(|meaning| meaning.object_knows == Some(true));
            self.secrets.insert(id, event.subject.into_iter().chain(event.object.filter(|_| mutual)).collect());
        }
        if let Some(cause) = event.cause.filter(|_| !event.secret && event.object.is_some()) {
            // A hidden thing that two people shared, such as a courtship, is out once they openly act on it.
            let pair = |event: &Event| (event.subject.min(event.object), event.subject.max(event.object));
            if self.chronicle.vocabulary.mutual.contains(&self[cause].action) && pair(&self[cause]) == pair(event) {
                self.secrets.remove(&cause);
            }
        }
        let Some(deed) = event.about else { return };
        let doer = self[deed].subject;
        if !event.secret && (event.object.or(event.subject) == doer || doer.is_some() && event.indirect == doer) {
            let chronicle = self.chronicle;
            self.secrets.remove(&deed);
            // What led up to the deed that day comes out with it.
            for lead_up in [chronicle[deed].cause, chronicle[deed].also].into_iter().flatten() {
                if chronicle[lead_up].day == chronicle[deed].day && chronicle[lead_up].place == chronicle[deed].place {
                    self.secrets.remove(&lead_up);
                }
            }
        } else if let Some(knowers) = self.secrets.get_mut(&deed).filter(|_| event.secret) {
            let new: Vec<_> = event.characters().filter(|who| !knowers.contains(who)).collect();
            knowers.extend(new);
        }
    }

    /// Whether telling of this event would give away what is not common knowledge.
    pub fn is_secret(&self, id: EventId) -> bool {
        let event = &self[id];
        // What is done on a third person's account, such as a vow, is as secret as its cause. With an accomplice it
        // is a secret of its own, unless that cause was the accomplice's doing.
        let is_on_account = |&cause: &EventId| {
            event.indirect.is_some() && (!self.is_shared(id) || event.indirect == self[cause].subject)
        };
        let source = event.about.or(event.cause.filter(is_on_account));
        event.secret && self.secrets.contains_key(&source.filter(|&source| self[source].secret).unwrap_or(id))
    }

    /// Whether `who` could speak of this event.
    pub fn knows(&self, who: CharacterId, id: EventId) -> bool {
        let event = &self[id];
        let confided = event.about.is_some() && event.object == Some(who);
        !self.is_secret(id)
            || confided
            || event.subject == Some(who)
            || self.secrets.get(&id).is_some_and(|knowers| knowers.contains(&who))
    }

    pub fn meaning(&self, id: EventId) -> Option<&'a Meaning> {
        self.meanings[id.index()]
    }

    pub fn weight(&self, id: EventId) -> f64 {
        self.meaning(id).map_or(0.0, |meaning| meaning.weight)
    }

    /// Whether the event says that its object did what it is about.
    pub fn alleges(&self, id: EventId) -> bool {
        self.meaning(id).is_some_and(|meaning| meaning.alleges == Some(true))
    }

    /// Whether the event's indirect object takes part in it, and so knows of it even if it is secret.
    pub fn is_shared(&self, id: EventId) -> bool {
        self.meaning(id).is_some_and(|meaning| meaning.shared == Some(true))
    }

    /// The events that `cause` brought about, or that are about it.
    pub fn effects(&self, cause: EventId) -> impl Iterator<Item = EventId> {
        effects_in(&self.effects, cause)
    }

    /// The events that have `cause` as their `also`.
    pub fn side_effects(&self, cause: EventId) -> impl Iterator<Item = EventId> {
        effects_in(&self.side_effects, cause)
    }

    /// Whether the event is of one of `kinds`: actions or classes, joined by `+`.
    pub fn is_a(&self, id: EventId, kinds: &str) -> bool {
        let own = &self.kinds[&(self[id].action, self[id].detail)];
        kinds.split('+').any(|kind| own.contains(&kind))
    }

    /// The events that one of these two did to the other, in order.
    pub fn between(&self, first: CharacterId, second: CharacterId) -> impl DoubleEndedIterator<Item = EventId> {
        let pairs = [(Some(first), Some(second)), (Some(second), Some(first))];
        self[first].events.iter().copied().filter(move |&id| pairs.contains(&(self[id].subject, self[id].object)))
    }

    /// Alive, and not in exile.
    pub fn is_here(&self, who: CharacterId) -> bool {
        self.is_alive(who) && self[who].departure.is_none()
    }

    pub fn voice(&self, who: CharacterId) -> Option<&'a str> {
        Some(self.theme.voices.get_index(self[who].voice?)?.0)
    }

    pub fn is_alive(&self, who: CharacterId) -> bool {
        self[who].death.is_none()
    }

    /// Whole units of the calendar from one day to a later one.
    pub fn span(&self, from: i32, to: i32) -> i64 {
        (i64::from(to) - i64::from(from)).div_euclid(self.theme.calendar.steps.into())
    }

    /// The calendar's year of a day.
    pub fn year(&self, day: i32) -> i64 {
        self.span(0, day) + i64::from(self.theme.customs.first_year())
    }

    /// Their age today, or at death.
    pub fn age(&self, who: CharacterId) -> i64 {
        self.span(self[who].born, self[who].death.map_or(self.today, |death| self[death].day))
    }

    pub fn action_name(&self, id: EventId) -> &'a str {
        self.chronicle.vocabulary.action_name(self[id].action)
    }
}

fn effects_in(pairs: &[(EventId, EventId)], cause: EventId) -> impl Iterator<Item = EventId> {
    let start = pairs.partition_point(|&(known, _)| known < cause);
    pairs[start..].iter().take_while(move |&&(known, _)| known == cause).map(|&(_, effect)| effect)
}
