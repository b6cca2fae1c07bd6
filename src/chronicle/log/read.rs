//! Turns a log's records into a history.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::names::{MAX_ACTIONS, Names, action_called};
use super::raw_event::{KEYS, Key, RawEvent};
use super::split::RawEvents;
use super::value::FieldValue;
use crate::chronicle::{
    Action, CharacterId, Chronicle, Event, EventId, GroupId, HouseId, ItemId, Labels, PlaceId, Vocabulary,
};
use crate::error::{Error, Fault, Result, Span};
use crate::input::{Source, find_name, suggest};

const MAX_FAULTS: usize = 20;

/// What a log calls a character, a thing or an event.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, schemars::JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Id {
    /// An event's number.
    Number(i64),
    /// An id such as `c17`, or a name.
    Name(String),
}

impl std::fmt::Display for Id {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

/// A history read from a file.
#[derive(Debug)]
pub(crate) struct Log {
    pub chronicle: Chronicle,
    /// Warnings of what was ignored in the file, and how often.
    pub warnings: Vec<Fault>,
    /// The file's own id for each event; empty when they count from 0.
    ids: Vec<Id>,
}

impl From<Chronicle> for Log {
    fn from(chronicle: Chronicle) -> Self {
        Self { chronicle, warnings: Vec::new(), ids: Vec::new() }
    }
}

impl Log {
    pub fn read(source: &Source, vocabulary: Vocabulary) -> Result<Self> {
        let (mut records, mut record) = (RawEvents::new(source), RawEvent::default());
        let mut reader = Reader::new(vocabulary);
        let mut errors = Vec::new();
        while errors.len() < MAX_FAULTS {
            let next = records.next(&mut record).map_err(|error| errors.push(error));
            let Ok(Some(offset)) = next else { break };
            let event = reader.event(&mut record);
            reader
                .events
                .try_reserve(1)
                .map_err(|_| Error::in_file(&source.name, "too large for the memory; split it"))?;
            reader.events.push(event);
            if !reader.faults.is_empty() {
                let span = Span::line_at(&source.text, offset);
                let place = |fault| Fault::in_file(&source.name, fault).at(span.clone()).into();
                errors.extend(reader.faults.drain(..).map(place));
            }
        }
        if errors.len() >= MAX_FAULTS {
            errors.push(Error::in_file(&source.name, format!("stopped reading after {} faults", errors.len())));
        }
        Error::all(errors)?;
        let mut strangers: Vec<_> =
            record.spellings.into_iter().filter(|(_, key)| key.is_none()).map(|(name, _)| name).collect();
        strangers.sort();
        let slips = strangers.iter().filter_map(|name| {
            Some(format!("the field `{name}` is ignored; did you mean `{}`?", suggest(name, KEYS)?))
        });
        let lapses = LAPSES.iter().zip(reader.lapses).filter(|(_, count)| *count > 0);
        let warnings = slips.chain(lapses.map(|(what, count)| format!("{what}: {count}")));
        Ok(Self {
            warnings: warnings.map(|warning| Fault::in_file(&source.name, warning)).collect(),
            ..reader.finish()
        })
    }

    /// What the file calls this event: its `id`, or else its place from 0.
    pub fn id(&self, event: EventId) -> Id {
        self.ids.get(event.index()).cloned().unwrap_or_else(|| Id::Number(event.index() as i64))
    }
}

/// A kind of value that is ignored with a warning. It indexes `LAPSES`.
#[derive(Clone, Copy)]
enum Lapse {
    Reference,
    FurtherCauses,
    Detail,
}

const LAPSES: [&str; 3] = [
    "references (`cause`, `also`, `about`) ignored because they name no earlier event",
    "lists of causes cut to their first entry",
    "values of `detail` ignored because they are not symbols, or come after 65,536 different ones",
];

#[derive(Default)]
struct AllNames<'a> {
    characters: Names<'a, b'c'>,
    places: Names<'a, b'p'>,
    items: Names<'a, b'i'>,
    houses: Names<'a, b'h'>,
    groups: Names<'a, b'g'>,
}

/// Turns raw records into events, and numbers the names that it meets.
struct Reader<'a> {
    events: Vec<Event>,
    vocabulary: Vocabulary,
    actions: FxHashMap<Cow<'a, str>, Action>,
    names: AllNames<'a>,
    /// The file's own id for each event. This and `positions`, its inverse, stay empty while ids count from 0.
    ids: Vec<Id>,
    positions: FxHashMap<Cow<'a, str>, EventId>,
    /// What is wrong with the current event.
    faults: Vec<String>,
    /// How often each `Lapse` has occurred.
    lapses: [usize; LAPSES.len()],
}

impl<'a> Reader<'a> {
    fn new(vocabulary: Vocabulary) -> Self {
        let (events, actions, names, ids, positions, faults, lapses) = Default::default();
        Self { events, vocabulary, actions, names, ids, positions, faults, lapses }
    }

    /// Takes every value of `record`. After a fault, the event holds stand-ins.
    fn event(&mut self, record: &mut RawEvent<'a>) -> Event {
        if let Some(key) = record.repeated.take() {
            self.faults.push(format!("`{key}` is given twice; keep one"));
        }
        let day = self.day(&record.take(Key::Day).unwrap_or_default());
        let mut event = Event::new(day, self.action(record.take(Key::Action).unwrap_or_default()));
        event.subject = self.name(record, Key::Subject).map(|name| CharacterId::new(self.names.characters.index(name)));
        event.object = self.name(record, Key::Object).map(|name| CharacterId::new(self.names.characters.index(name)));
        event.indirect =
            self.name(record, Key::Indirect).map(|name| CharacterId::new(self.names.characters.index(name)));
        event.place = self.name(record, Key::Place).map(|name| PlaceId::new(self.names.places.index(name)));
        event.item = self.name(record, Key::Item).map(|name| ItemId::new(self.names.items.index(name)));
        event.house = self.name(record, Key::House).map(|name| HouseId::new(self.names.houses.index(name)));
        event.against = self.name(record, Key::Against).map(|name| HouseId::new(self.names.houses.index(name)));
        // Another simulator's `group` may be anything, and is ignored unless it is a name.
        let group = record.take(Key::Group).and_then(|value| value.name().ok().flatten());
        event.group = group.map(|name| GroupId::new(self.names.groups.index(name)));
        event.cause = record.take(Key::Cause).and_then(|value| self.reference(value));
        event.also = record.take(Key::Also).and_then(|value| self.reference(value));
        event.about = record.take(Key::About).and_then(|value| self.reference(value));
        event.secret = record.take(Key::Secret).is_some_and(|value| self.secret(&value));
        event.authored = matches!(record.take(Key::Authored), Some(FieldValue::Truth(true)));
        event.age = record.take(Key::Age).and_then(|age| age.whole()?.try_into().ok()).unwrap_or(0);
        if let Some(name) = record.take(Key::Detail).and_then(|value| value.name().transpose()) {
            event.detail = name.ok().and_then(|name| self.vocabulary.add_detail(&name));
            self.lapses[Lapse::Detail as usize] += usize::from(event.detail.is_none());
        }
        let motive = record.take(Key::Motive).and_then(|value| value.name().ok().flatten());
        event.motive = motive.and_then(|name| self.vocabulary.add_detail(&name));
        self.id(record.take(Key::Id).unwrap_or_default());
        event
    }

    #[inline(always)]
    fn name(&mut self, record: &mut RawEvent<'a>, key: Key) -> Option<Cow<'a, str>> {
        record.take(key)?.name().unwrap_or_else(|value| {
            self.faults.push(format!("{}: expected one name, found {value}", KEYS[key as usize]));
            None
        })
    }

    fn day(&mut self, value: &FieldValue<'_>) -> i32 {
        let latest = self.events.last().map_or(i32::MIN, |last| last.day);
        let Some(day) = value.whole().and_then(|day| i32::try_from(day).ok()) else {
            self.faults.push(format!("day: expected a whole number of days, up to {}, found {value}", i32::MAX));
            return latest;
        };
        if day < latest {
            self.faults.push(format!("day: {day} comes after day {latest}; sort the events by day, earliest first"));
        }
        day
    }

    fn action(&mut self, value: FieldValue<'a>) -> Action {
        let fault = match value.name().and_then(|name| name.ok_or(FieldValue::Absent)) {
            Ok(name) if let Some(&action) = self.actions.get(&name) => return action,
            Ok(name) if let Some(action) = action_called(&name, &mut self.vocabulary) => {
                self.actions.insert(name, action);
                return action;
            }
            Ok(_) => format!("more than the limit of {MAX_ACTIONS} different actions; keep names out of them"),
            Err(value) => format!("expected the name of an action, found {value}"),
        };
        self.faults.push(format!("action: {fault}"));
        Action::MOVE
    }

    fn secret(&mut self, value: &FieldValue<'_>) -> bool {
        match value {
            FieldValue::Truth(false) | FieldValue::Whole(0) => false,
            FieldValue::Truth(true) | FieldValue::Whole(1) => true,
            FieldValue::Text(text) if let Some(index) = find_name(text, ["true", "yes", "1", "false", "no", "0"]) => {
                index < 3
            }
            _ => {
                self.faults.push(format!("secret: expected true or false, found {value}"));
                false
            }
        }
    }

    fn reference(&mut self, value: FieldValue<'a>) -> Option<EventId> {
        let value = match value {
            FieldValue::Several(first) => {
                self.lapses[Lapse::FurtherCauses as usize] += 1;
                first.map_or(FieldValue::Absent, FieldValue::Text)
            }
            value => value,
        };
        let found = if self.ids.is_empty() {
            value.whole().and_then(|id| usize::try_from(id).ok()).filter(|&id| id < self.events.len()).map(EventId::new)
        } else {
            value.name().ok().flatten().and_then(|id| self.positions.get(&id).copied())
        };
        self.lapses[Lapse::Reference as usize] += usize::from(found.is_none());
        found
    }

    #[inline(always)]
    fn id(&mut self, value: FieldValue<'a>) {
        let is_position = matches!(value, FieldValue::Absent) || value.whole() == Some(self.events.len() as i64);
        if !(is_position && self.ids.is_empty()) {
            self.own_id(value);
        }
    }

    fn own_id(&mut self, value: FieldValue<'a>) {
        let position = self.events.len();
        for earlier in self.ids.len()..position {
            self.ids.push(Id::Number(earlier as i64));
            self.positions.insert(earlier.to_string().into(), EventId::new(earlier));
        }
        self.ids.push(match &value {
            FieldValue::Whole(number) => Id::Number(*number),
            FieldValue::Text(text) => Id::Name(text.to_string()),
            // It is reported below.
            _ => Id::Name(String::new()),
        });
        let fault = match value.name() {
            Ok(None) => "is missing, though other events have their own; give one to all, or to none".to_owned(),
            Ok(Some(id)) if self.positions.contains_key(&id) => {
                format!("an earlier event is `{id}` too; make each different")
            }
            Ok(Some(id)) => {
                self.positions.insert(id, EventId::new(position));
                return;
            }
            Err(value) => format!("expected a number or a name, found {value}"),
        };
        self.faults.push(format!("id: {fault}"));
    }

    /// Builds the log. If all names of a kind have the engine's form (`c17`), their numbers are used as the ids.
    fn finish(self) -> Log {
        let Self { mut events, vocabulary, names, ids, .. } = self;
        let mut labels = Labels::default();
        macro_rules! settle {
            ($kind:ident, $limit:expr, $id:ident, $($field:ident),*) => {
                match names.$kind.numbers($limit) {
                    Some(numbers) if numbers.is_empty() => {}
                    Some(numbers) => events.iter_mut().for_each(|event| {
                        $(event.$field = event.$field.map(|id| $id::new(numbers[id.index()]));)*
                    }),
                    None => labels.$kind = names.$kind.into_labels(),
                }
            };
        }
        // Characters keep their numbers only if there are no gaps, which would become characters with no events.
        let characters = names.characters.len();
        settle!(characters, Some(characters), CharacterId, subject, object, indirect);
        settle!(places, None, PlaceId, place);
        settle!(items, None, ItemId, item);
        settle!(houses, None, HouseId, house, against);
        settle!(groups, None, GroupId, group);
        Log { chronicle: Chronicle { events, characters, vocabulary, labels }, warnings: Vec::new(), ids }
    }
}
