//! All that a `History` derives from its events. It grows with them, at a cost that does not depend on the earlier ones.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{History, Life};
use crate::chronicle::{Action, CharacterId, Chronicle, Detail, Event, EventId, Families, ItemId};
use crate::random;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::value::Scope;
use crate::theme::{Meaning, Theme};

#[derive(Clone)]
pub(crate) struct Digest {
    pub lives: Vec<Life>,
    pub families: Families,
    /// What is still secret, with everyone who came to know it.
    pub secrets: BTreeMap<EventId, Vec<CharacterId>>,
    /// The event with a name of its own, such as a famine, of each day that has one.
    pub landmarks: BTreeMap<i32, EventId>,
    /// Each item's events, in order.
    pub items: BTreeMap<ItemId, Vec<EventId>>,
    /// Each cause and one of its effects, in order.
    pub(super) effects: Vec<(EventId, EventId)>,
    /// The same for the secondary causes in `also`.
    pub(super) side_effects: Vec<(EventId, EventId)>,
    /// For each event, the place of its `Meaning` among the theme's.
    meanings: Vec<Option<u32>>,
    sorts: FxHashMap<(Action, Option<Detail>), Sort>,
}

/// What a theme says of all events with one action and detail.
#[derive(Clone)]
struct Sort {
    meaning: Option<u32>,
    is_named: bool,
    /// The action and its classes.
    kinds: Vec<String>,
}

impl Digest {
    pub fn new(chronicle: &Chronicle, theme: &Theme, today: i32) -> Self {
        let (lives, secrets, landmarks, items, effects, side_effects, meanings, sorts) = Default::default();
        let families = chronicle.families();
        let mut digest = Self { lives, families, secrets, landmarks, items, effects, side_effects, meanings, sorts };
        digest.follow(chronicle, theme);
        digest.give_voices(chronicle, theme, today, |_| true);
        digest
    }

    /// How many events it has taken in.
    pub(super) fn len(&self) -> usize {
        self.meanings.len()
    }

    /// Takes in the events that `chronicle` has gained.
    pub(super) fn catch_up(&mut self, chronicle: &Chronicle, theme: &Theme, today: i32) {
        self.families.add(&chronicle.events, self.len(), chronicle.characters, &chronicle.vocabulary);
        self.follow(chronicle, theme);
        self.give_voices(chronicle, theme, today, |life| life.death.is_none());
    }

    /// Takes in an earlier event again, now that more of it shows. With `is_hidden`, it is still a secret.
    pub(super) fn revise(&mut self, id: EventId, is_hidden: bool, chronicle: &Chronicle, theme: &Theme) {
        let event = &chronicle[id];
        self.meanings[id.index()] = self.classify(id, chronicle, theme);
        for cause in [event.cause, event.about].into_iter().flatten() {
            insert_once(&mut self.effects, (cause, id));
        }
        event.also.into_iter().for_each(|cause| insert_once(&mut self.side_effects, (cause, id)));
        event.item.into_iter().for_each(|item| insert_once(self.items.entry(item).or_default(), id));
        for who in event.characters() {
            let life = &mut self.lives[who.index()];
            insert_once(&mut life.events, id);
            life.tenures.clear();
            let own = life.events.iter().filter(|&&id| chronicle[id].subject == Some(who));
            own.for_each(|&id| super::tenures::follow(&mut life.tenures, id, chronicle));
        }
        self.secrets.remove(&id);
        self.secrets.extend((is_hidden && event.secret).then(|| (id, Vec::new())));
    }

    pub(super) fn meaning<'t>(&self, id: EventId, theme: &'t Theme) -> Option<&'t Meaning> {
        Some(&theme.file.actions[self.meanings[id.index()]? as usize])
    }

    pub(super) fn kinds_of(&self, event: &Event) -> &[String] {
        &self.sorts[&(event.action, event.detail)].kinds
    }

    fn follow(&mut self, chronicle: &Chronicle, theme: &Theme) {
        let sorted = [self.effects.len(), self.side_effects.len()];
        self.lives.resize(chronicle.characters, Life::default());
        for (index, event) in chronicle.events.iter().enumerate().skip(self.len()) {
            let id = EventId::new(index);
            let meaning = self.classify(id, chronicle, theme);
            self.meanings.push(meaning);
            self.effects.extend([event.cause, event.about].into_iter().flatten().map(|cause| (cause, id)));
            self.side_effects.extend(event.also.map(|cause| (cause, id)));
            if let Some(item) = event.item {
                self.items.entry(item).or_default().push(id);
            }
            self.follow_lives(id, chronicle);
            self.follow_secrets(id, chronicle, theme);
        }
        for (pairs, sorted) in [&mut self.effects, &mut self.side_effects].into_iter().zip(sorted) {
            // Causes are mostly recent, so little of what was sorted has to move.
            let Some(&least) = pairs[sorted..].iter().min() else { continue };
            let start = pairs[..sorted].partition_point(|&pair| pair < least);
            pairs[start..].sort();
        }
    }

    /// Notes the event if it has a name, and returns its meaning.
    fn classify(&mut self, id: EventId, chronicle: &Chronicle, theme: &Theme) -> Option<u32> {
        let (event, vocabulary) = (&chronicle[id], &chronicle.vocabulary);
        let sort = self.sorts.entry((event.action, event.detail)).or_insert_with(|| Sort {
            meaning: theme.meaning(event, vocabulary).map(|place| place as u32),
            is_named: theme.name_list(vocabulary.action_name(event.action)).is_some_and(|list| !list.is_empty()),
            kinds: theme.kinds(event, vocabulary).into_iter().map(str::to_owned).collect(),
        });
        if sort.is_named {
            self.landmarks.insert(event.day, id);
        }
        sort.meaning
    }

    fn give_voices(&mut self, chronicle: &Chronicle, theme: &Theme, today: i32, is_wanted: fn(&Life) -> bool) {
        let (unused, roles) = (Usage::default(), Vec::new());
        let mut composer = Composer::new(&unused, random::stream(0, "voices", 0));
        let history = History::with_digest(chronicle, theme, today, self);
        let voices = (0..self.lives.len()).filter(|&index| is_wanted(&self.lives[index])).map(|index| {
            let scope = Scope::new(&history, Some(CharacterId::new(index)), &roles);
            (index, theme.voices.values().position(|guards| composer.holds(guards, scope)))
        });
        for (index, voice) in voices.collect::<Vec<_>>() {
            self.lives[index].voice = voice;
        }
    }

    fn follow_lives(&mut self, id: EventId, chronicle: &Chronicle) {
        let (event, vocabulary) = (&chronicle[id], &chronicle.vocabulary);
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
                _ => super::tenures::follow(&mut life.tenures, id, chronicle),
            }
        }
        let birth = vocabulary.births.iter().find(|birth| birth.action == event.action);
        let arrival = event.subject.filter(|_| event.action == Action::ARRIVE);
        let child = birth.and_then(|birth| birth.child.of(event));
        child.into_iter().for_each(|child| _ = self.lives[child.index()].descent.get_or_insert(id));
        if let Some(life) =
            child.or(arrival).map(|who| &mut self.lives[who.index()]).filter(|life| life.entry.is_none())
        {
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
    fn follow_secrets(&mut self, id: EventId, chronicle: &Chronicle, theme: &Theme) {
        let (event, mutual) = (&chronicle[id], &chronicle.vocabulary.mutual);
        if event.secret && event.about.is_none() {
            let is_shared = mutual.contains(&event.action)
                || self.meaning(id, theme).is_some_and(|meaning| meaning.object_knows == Some(true));
            self.secrets.insert(id, event.subject.into_iter().chain(event.object.filter(|_| is_shared)).collect());
        }
        if let Some(cause) = event.cause.filter(|_| !event.secret && event.object.is_some()) {
            // A hidden thing that two people shared, such as a courtship, is out once they openly act on it.
            let pair = |event: &Event| (event.subject.min(event.object), event.subject.max(event.object));
            if mutual.contains(&chronicle[cause].action) && pair(&chronicle[cause]) == pair(event) {
                self.secrets.remove(&cause);
            }
        }
        let Some(deed) = event.about else { return };
        let doer = chronicle[deed].subject;
        if !event.secret && (event.object.or(event.subject) == doer || doer.is_some() && event.indirect == doer) {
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
}

fn insert_once<T: Ord>(sorted: &mut Vec<T>, item: T) {
    if let Err(place) = sorted.binary_search(&item) {
        sorted.insert(place, item);
    }
}
