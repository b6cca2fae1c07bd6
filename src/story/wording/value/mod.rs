//! What the slots of a template stand for.

mod events;
mod people;

use std::sync::Arc;

use crate::chronicle::{Action, CharacterId, EventId, GroupId, HouseId, ItemId, PlaceId};
use crate::sift::Bound;
use crate::story::history::History;
use crate::story::wording::piece::Form;
use crate::theme::template::{Path, ROLE_STEPS};

/// Room for the steps and the value of most facts.
const USUAL_FACT: usize = 24;

/// What a role, or a path from one, evaluates to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value<'a> {
    Person(CharacterId, Form),
    Event(EventId),
    Place(PlaceId),
    /// A place with its preposition.
    At(PlaceId),
    Item(ItemId),
    House(HouseId),
    Group(GroupId),
    /// The proper name of an event, such as a famine.
    Landmark(EventId),
    /// The word for what this person is to the story's owner, as this kind of kin.
    Relation(CharacterId, &'static str),
    Number(i64, Style),
    Word(&'a str),
    /// A condition that holds.
    True,
}

/// How a number is written: "three", "third", "three times", "three years" or "3".
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Words,
    Ordinal,
    Times,
    Span,
    Digits,
}

/// The roles of one match, by name.
pub(crate) type Roles = Vec<(Arc<str>, Value<'static>)>;

impl From<Bound> for Value<'_> {
    fn from(bound: Bound) -> Self {
        match bound {
            Bound::Character(who) => person(who),
            Bound::Place(place) => Self::Place(place),
            Bound::Item(item) => Self::Item(item),
            Bound::House(house) => Self::House(house),
            Bound::Group(group) => Self::Group(group),
            Bound::Event(event) => Self::Event(event),
        }
    }
}

pub(crate) fn person<'a>(who: CharacterId) -> Value<'a> {
    Value::Person(who, Form::Introduced)
}

pub(crate) fn number<'a>(count: i64) -> Value<'a> {
    Value::Number(count, Style::Words)
}

fn flag<'a>(holds: bool) -> Option<Value<'a>> {
    holds.then_some(Value::True)
}

/// What a story has said so far, which changes how the rest is put.
#[derive(Clone, Debug, Default)]
pub(crate) struct Thread {
    /// The day that the narration has reached, from which `gap` and `steps` count. `None` if it is unclear.
    pub now: Option<i32>,
    /// The events that earlier sentences have told.
    pub told: Vec<EventId>,
    /// The events of the last sentence, to which "it" can refer.
    pub fresh: Vec<EventId>,
    /// The places already named, which the step `at` does not repeat.
    pub places: Vec<PlaceId>,
    /// The people already mentioned.
    pub met: Vec<CharacterId>,
    /// The event that moved `now` without a phrase of time, and the previous `now`, from which its `gap` counts.
    pub reached: Option<(EventId, Option<i32>)>,
    /// How much room there is for optional asides, from 0 to 2. Templates test it with `{?room}`.
    pub room: i64,
    /// The marks (`{+proud}`) set by the templates chosen so far.
    pub marks: Vec<String>,
    /// The line is about today, so it may name someone dead or away only if they are in `accounted`.
    pub present: bool,
    /// Those whose death or absence the story has told, or a guard has checked.
    pub accounted: Vec<CharacterId>,
}

/// The events and facts that a sentence cites as evidence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grounds {
    pub events: Vec<EventId>,
    pub facts: Vec<String>,
}

/// What the roles in a template refer to while it is expanded.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub history: &'a History<'a>,
    /// Whose story this is.
    pub own: Option<CharacterId>,
    pub roles: &'a Roles,
    /// A phrase's argument, and its caller's.
    pub it: Option<Value<'a>>,
    pub outer: Option<Value<'a>>,
    /// Whoever an event leaves out is "someone".
    pub fills_gaps: bool,
}

impl<'a> Scope<'a> {
    pub fn new(history: &'a History<'a>, own: Option<CharacterId>, roles: &'a Roles) -> Self {
        Self { history, own, roles, it: None, outer: None, fills_gaps: false }
    }

    pub fn role(&self, name: &str) -> Option<Value<'a>> {
        match name {
            "self" => self.own.map(person),
            "it" => self.it,
            "outer" => self.outer,
            _ => self.roles.iter().find(|(role, _)| role.eq_ignore_ascii_case(name)).map(|&(_, value)| value),
        }
    }

    /// Follows `path`, noting each event and fact on the way. `None` if it leads nowhere.
    pub fn follow(&self, path: &Path, thread: &Thread, grounds: &mut Grounds) -> Option<Value<'a>> {
        let room = || (path.role == "room" && thread.room > 0).then(|| number(thread.room));
        let mut value = self.role(&path.role).or_else(room)?;
        for (step, argument) in &path.steps {
            value = match value {
                Value::Event(id) => {
                    grounds.events.push(id);
                    self.of_event(id, step, argument, thread)
                }
                Value::Person(who, _) => self.of_person(who, step, argument, thread, grounds),
                Value::Item(item) => self.of_item(item, step, grounds),
                Value::Place(place) if step == "at" => Some(Value::At(place)),
                Value::Number(count, _) => match step.as_str() {
                    "next" => Some(number(count + 1)),
                    "th" => Some(Value::Number(count, Style::Ordinal)),
                    "times" => (count > 0).then_some(Value::Number(count, Style::Times)),
                    "span" => (count > 0).then_some(Value::Number(count, Style::Span)),
                    "digits" => Some(Value::Number(count, Style::Digits)),
                    _ => None,
                },
                _ => None,
            }?;
        }
        if let Value::Event(id) | Value::Landmark(id) = value {
            grounds.events.push(id);
        }
        Some(value)
    }

    fn of_item(&self, item: ItemId, step: &str, grounds: &mut Grounds) -> Option<Value<'a>> {
        let last = *self.history.items.get(&item)?.last()?;
        grounds.events.push(last);
        let event = &self.history[last];
        match (step, event.action) {
            ("latest", _) => Some(Value::Event(last)),
            ("holder", Action::LOSE) => None,
            ("holder", Action::GIVE) => event.object.map(person),
            ("holder", _) => event.subject.map(person),
            _ => None,
        }
    }

    fn event_in(&self, role: &str) -> Option<EventId> {
        if let Value::Event(id) = self.role(role)? { Some(id) } else { None }
    }

    fn person_in(&self, role: &str) -> Option<CharacterId> {
        if let Value::Person(who, _) = self.role(role)? { Some(who) } else { None }
    }

    /// `path` with ids for its roles, and the `value` that it led to: `c4.with:peace.after:e812=false`.
    pub fn fact(&self, path: &Path, value: Option<Value<'_>>) -> Option<String> {
        let mut fact = self.id_of(self.role(&path.role).filter(|_| !path.steps.is_empty())?)?;
        fact.reserve(USUAL_FACT);
        for (step, argument) in &path.steps {
            let role = ROLE_STEPS.contains(&step.as_str()).then(|| self.id_of(self.role(argument)?)).flatten();
            fact.extend([".", step, role.as_ref().unwrap_or(argument)]);
        }
        let state = value.map(|value| self.id_of(value));
        fact.extend(["=", state.as_ref().map_or("false", |id| id.as_deref().unwrap_or("true"))]);
        Some(fact)
    }

    pub fn id_of(&self, value: Value<'_>) -> Option<String> {
        let labels = &self.history.chronicle.labels;
        match value {
            Value::Person(who, _) => Some(labels.character(who)),
            Value::Event(id) | Value::Landmark(id) => Some(format!("e{}", id.index())),
            Value::Place(place) | Value::At(place) => Some(labels.place(place)),
            Value::Item(item) => Some(labels.item(item)),
            Value::House(house) => Some(labels.house(house)),
            Value::Group(group) => Some(labels.group(group)),
            Value::Number(count, _) => Some(count.to_string()),
            Value::Word(word) | Value::Relation(_, word) => Some(word.to_owned()),
            Value::True => None,
        }
    }
}

/// The most events cited as evidence for a count.
pub(crate) const MOST_CITED: usize = 8;
