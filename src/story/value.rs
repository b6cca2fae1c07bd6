//! What the slots of a template stand for.

use std::sync::Arc;

use super::history::History;
use super::piece::Form;
use super::theme::template::Path;
use crate::chronicle::{CharacterId, Detail, EventId, HouseId, ItemId, PlaceId};
use crate::sift::Bound;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value<'a> {
    Person(CharacterId, Form),
    Event(EventId),
    Place(PlaceId),
    /// A place with its preposition.
    At(PlaceId),
    Item(ItemId),
    House(HouseId),
    /// The proper name of an event, such as a famine.
    Landmark(EventId),
    Number(i64, Style),
    Word(&'a str),
    /// A condition that holds.
    True,
}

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
    /// The day that the reader believes it is, if that is clear.
    pub now: Option<i32>,
    pub told: Vec<EventId>,
    /// The events of the last sentence, to which "it" can refer.
    pub fresh: Vec<EventId>,
    /// The places that have been named, and would be tiresome again.
    pub places: Vec<PlaceId>,
    pub met: Vec<CharacterId>,
}

/// The grounds for what is said.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grounds {
    pub events: Vec<EventId>,
    pub facts: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub history: &'a History<'a>,
    /// Whose story this is.
    pub own: Option<CharacterId>,
    pub roles: &'a Roles,
    /// A phrase's argument, and its caller's.
    pub it: Option<Value<'a>>,
    pub outer: Option<Value<'a>>,
}

impl<'a> Scope<'a> {
    pub fn new(history: &'a History<'a>, own: Option<CharacterId>, roles: &'a Roles) -> Self {
        Self { history, own, roles, it: None, outer: None }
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
        let mut value = self.role(&path.role)?;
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

    fn of_event(&self, id: EventId, step: &str, argument: &str, thread: &Thread) -> Option<Value<'a>> {
        let history = self.history;
        let (event, calendar) = (&history[id], &history.theme.calendar);
        let age_of = |who: CharacterId| {
            let living = history[who].entry.is_some() && history[who].born <= event.day;
            living.then(|| number(history.span(history[who].born, event.day)))
        };
        match step {
            "subject" => event.subject.map(person),
            "object" => event.object.map(person),
            "indirect" => event.indirect.map(person),
            "other" => event.characters().find(|&who| Some(who) != self.own).map(person),
            "cause" => event.cause.map(Value::Event),
            "also" => event.also.map(Value::Event),
            "about" => event.about.map(Value::Event),
            "root" => {
                let earlier = |&later: &EventId| {
                    history[later].cause.filter(|&cause| cause < later && history[cause].object.is_some())
                };
                std::iter::successors(Some(id), earlier).last().map(Value::Event)
            }
            "effect:" => history.effects(id).find(|&effect| history.action_name(effect) == argument).map(Value::Event),
            "place" => event.place.map(Value::Place),
            "at" => {
                event.place.map(|place| if thread.places.contains(&place) { Value::Word("") } else { Value::At(place) })
            }
            "item" => event.item.map(Value::Item),
            "house" => event.house.map(Value::House),
            "against" => event.against.map(Value::House),
            "detail" => event.detail.map(|detail| Value::Word(history.chronicle.vocabulary.detail_name(detail))),
            "action" => Some(Value::Word(history.action_name(id))),
            "secret" => flag(history.is_secret(id)),
            "hidden" => flag(event.secret),
            "name" => (history.landmarks.get(&event.day) == Some(&id)).then_some(Value::Landmark(id)),
            "during" => history.landmarks.get(&event.day).copied().map(Value::Landmark),
            "season" => calendar.season(event.day).map(Value::Word),
            "year" => Some(number(history.span(0, event.day) + 1)),
            "day" => Some(number(event.day.into())),
            "age" => age_of(self.own?),
            "age-of:" => match self.role(argument)? {
                Value::Person(who, _) => age_of(who),
                _ => None,
            },
            "ago" => Some(number(history.span(event.day, history.today))),
            "gap" => thread.now.filter(|&now| now <= event.day).map(|now| number(history.span(now, event.day))),
            "steps" => {
                thread.now.filter(|&now| now <= event.day).map(|now| number(i64::from(event.day) - i64::from(now)))
            }
            "until:" => match self.role(argument)? {
                Value::Event(later) => Some(number(history.span(event.day, history[later].day))),
                _ => None,
            },
            "unborn" => flag(history[self.own?].born > event.day),
            "fresh" => flag(thread.fresh.contains(&id)),
            "told" => flag(thread.told.contains(&id)),
            _ => None,
        }
    }

    fn of_person(
        &self,
        who: CharacterId,
        step: &str,
        argument: &str,
        thread: &Thread,
        grounds: &mut Grounds,
    ) -> Option<Value<'a>> {
        let history = self.history;
        let life = &history[who];
        let form = |form| Some(Value::Person(who, form));
        let mut note = |events: &mut dyn Iterator<Item = EventId>, value: Option<Value<'a>>| {
            grounds.events.extend(events);
            let state = match value {
                Some(Value::Number(count, _)) => count.to_string(),
                other => other.is_some().to_string(),
            };
            grounds.facts.push(format!("{}.{step}{argument}={state}", history.chronicle.labels.character(who)));
            value
        };
        let deeds = || {
            life.events
                .iter()
                .copied()
                .filter(|&id| history[id].subject == Some(who) && history.action_name(id) == argument)
        };
        let parent = |sex| life.parents.iter().copied().find(|&parent| history[parent].sex == Some(sex)).map(person);
        let marriage = life.spouses.last().filter(|&&(spouse, _)| history.is_alive(spouse));
        match step {
            "name" => form(Form::Named),
            "whose" => form(Form::Whose),
            "full" => form(Form::Full),
            "given" => form(Form::Given),
            "they" => form(Form::They),
            "them" => form(Form::Them),
            "their" => form(Form::Their),
            "theirs" => form(Form::Theirs),
            "themself" => form(Form::Themself),
            "alive" => note(&mut life.death.into_iter().filter(|_| Some(who) == self.own), flag(history.is_alive(who))),
            "age" => note(&mut life.entry.into_iter(), life.entry.map(|_| number(history.age(who)))),
            "house" => life.house.map(Value::House),
            "birth" => life.entry.map(Value::Event),
            "death" => life.death.map(Value::Event),
            "mother" => note(&mut life.entry.into_iter(), parent(Detail::FEMALE)),
            "father" => note(&mut life.entry.into_iter(), parent(Detail::MALE)),
            "spouse" => {
                note(&mut marriage.iter().map(|marriage| marriage.1), marriage.map(|marriage| person(marriage.0)))
            }
            "wedding" => life.spouses.last().map(|&(_, wedding)| Value::Event(wedding)),
            "marriages" => {
                note(&mut life.spouses.iter().map(|marriage| marriage.1), Some(number(life.spouses.len() as i64)))
            }
            "children" | "living-children" => {
                let children = life.children.iter().filter(|&&child| step == "children" || history.is_alive(child));
                note(
                    &mut children.clone().filter_map(|&child| history[child].entry).take(MOST_CITED),
                    Some(number(children.count() as i64)),
                )
            }
            "last:" => deeds().next_back().map(Value::Event),
            "count:" => note(&mut deeds().take(MOST_CITED), Some(number(deeds().count() as i64))),
            "met" => flag(thread.met.contains(&who)),
            "kin" => history.kinship(self.own?, who, None).map(|(kind, _)| Value::Word(kind)),
            _ => None,
        }
    }

    fn of_item(&self, item: ItemId, step: &str, grounds: &mut Grounds) -> Option<Value<'a>> {
        let last = *self.history.items.get(&item)?.last()?;
        grounds.events.push(last);
        (step == "latest").then_some(Value::Event(last))
    }
}

/// A count rests on all of its events, but a few are enough to show.
pub(crate) const MOST_CITED: usize = 8;
