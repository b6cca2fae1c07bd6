//! The patterns of an action: the event that it records, and those that set it off.

use super::Rulebook;
use crate::chronicle::{Action, Detail};
use crate::input::{find_name, unknown};
use crate::sift::Line;

pub(crate) const MOST_PEOPLE: usize = 6;
pub(crate) const MOST_EVENTS: usize = 4;

/// The built-in actions that a rule may record itself. The others change who is alive, kin, at home or in the know,
/// so only effects and the built-in behaviour record them.
const RECORDABLE: [Action; 24] = [
    Action::QUARREL,
    Action::CHEAT,
    Action::BETRAY,
    Action::REFUSE,
    Action::ATTACK,
    Action::SEIZE,
    Action::SABOTAGE,
    Action::NEGLECT,
    Action::LEND,
    Action::REPAY,
    Action::WAIVE,
    Action::BEFRIEND,
    Action::SHARE,
    Action::NURSE,
    Action::AID,
    Action::SHELTER,
    Action::APOLOGISE,
    Action::RELENT,
    Action::MOURN,
    Action::FAMINE,
    Action::PLAGUE,
    Action::RAID,
    Action::STAND,
    Action::FLEE,
];

/// The names of an action's roles: people, of whom `self` is the first, and events.
#[derive(Clone, Debug)]
pub(super) struct Cast {
    pub people: Vec<String>,
    pub events: Vec<String>,
}

impl Cast {
    pub fn new() -> Self {
        Self { people: vec!["self".to_owned()], events: Vec::new() }
    }

    /// The role of that name, added if new.
    pub fn person(&mut self, name: &str) -> Result<usize, String> {
        crate::sift::check_word(name)?;
        add(name, &mut self.people, &self.events, MOST_PEOPLE)
    }

    fn event(&mut self, name: &str) -> Result<usize, String> {
        add(name, &mut self.events, &self.people, MOST_EVENTS)
    }
}

fn add(name: &str, names: &mut Vec<String>, others: &[String], limit: usize) -> Result<usize, String> {
    if let Some(index) = find_name(name, &*names) {
        Ok(index)
    } else if find_name(name, others).is_some() {
        Err(format!("`{name}` is both a person and an event; rename one"))
    } else if names.len() == limit {
        Err(format!(
            "`{name}` is over an action's limit of {MOST_PEOPLE} people and {MOST_EVENTS} events; use `_` for some"
        ))
    } else {
        names.push(name.to_owned());
        Ok(names.len() - 1)
    }
}

/// A pattern, with indexes into a `Cast` for its roles.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub text: String,
    /// Empty for any, as `details` is.
    pub actions: Vec<Action>,
    pub details: Vec<Detail>,
    pub secret: Option<bool>,
    /// The subject, object and indirect object.
    pub people: [Option<usize>; 3],
    /// The event itself.
    pub own: Option<usize>,
    /// Its `cause`, `also` and `about`.
    pub links: [Option<usize>; 3],
}

impl Shape {
    pub(super) fn of_trigger(text: &str, book: &Rulebook, cast: &mut Cast) -> Result<Self, String> {
        let line = Line::parse(text)?;
        let vocabulary = &book.vocabulary;
        let action = |name: &String| {
            vocabulary.find_action(name).ok_or_else(|| unknown("action", name, vocabulary.action_names()))
        };
        let detail = |name: &String| {
            vocabulary.find_detail(name).ok_or_else(|| unknown("detail", name, vocabulary.detail_names()))
        };
        let mut people = [None; 3];
        for (role, name) in people.iter_mut().zip(&line.people) {
            *role = name.as_ref().map(|name| cast.person(name)).transpose()?;
        }
        let mut events = [None; 4];
        for (role, name) in events.iter_mut().zip(&line.events) {
            *role = name.as_ref().map(|name| cast.event(name)).transpose()?;
        }
        let [own, links @ ..] = events;
        let actions = line.actions.iter().map(action).collect::<Result<_, _>>()?;
        let details = line.details.iter().map(detail).collect::<Result<_, _>>()?;
        Ok(Self { text: text.to_owned(), actions, details, secret: line.secret, people, own, links })
    }

    /// Its roles must be in `cast` already.
    pub(super) fn of_event(text: &str, book: &Rulebook, cast: &mut Cast) -> Result<Self, String> {
        let (people, events) = (cast.people.len(), cast.events.len());
        let shape = Self::of_trigger(text, book, cast)?;
        if let Some(role) = cast.people.get(people) {
            return Err(format!(
                "nothing says who `{role}` is; add it to `roles` (`{{}}` is any neighbour), or to `after`"
            ));
        } else if let Some(role) = cast.events.get(events) {
            return Err(format!("no event is named `{role}`; add `as={role}` to a pattern of `after`"));
        }
        let [action] = shape.actions[..] else { return Err("must name exactly one action; keep one".to_owned()) };
        match shape.people {
            _ if Action::STANDARD_NAMES.get(action.index()).is_some() && !RECORDABLE.contains(&action) => Err(format!(
                "`{}` is a built-in action that a rule cannot record; give yours another name, and `effects` for what it does",
                Action::STANDARD_NAMES[action.index()]
            )),
            _ if shape.secret.is_some() || shape.own.is_some() => {
                Err("cannot hold `secret=` or `as=`; set the action's `secret` instead".to_owned())
            }
            [None, None, None] => Ok(shape),
            [Some(0), object, indirect]
                if object != Some(0) && indirect != Some(0) && (object.is_none() || object != indirect) =>
            {
                Ok(shape)
            }
            _ => Err("must have `self` as its subject and other roles after the action, or `_` and nobody".to_owned()),
        }
    }
}
