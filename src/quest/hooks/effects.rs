//! What a choice does to the world: deeds in a kind's roles, which become deeds by id in each quest.

use crate::chronicle::{Action, CharacterId, EventId};
use crate::deed::{Deed, PLAYER};
use crate::error::Faults;
use crate::input::{find_name, unknown};
use crate::rulebook::ADULT_AGE;
use crate::story::wording::value::{Scope, Value};
use crate::theme::template::Template;
use crate::theme::{Compiler, ThemeFile};

const KEYS: [&str; 7] = ["detail", "motive", "cause", "about", "item", "place", "secret"];

/// One of a choice's `effects`.
pub(super) struct Effect {
    pub guards: Template,
    /// With roles in place of people, things and places.
    deed: Deed,
    /// The roles of its `cause` and `about`.
    links: [Option<String>; 2],
}

impl Effect {
    pub fn read(text: &str, roles: &[&str], theme: &ThemeFile, compiler: &mut Compiler, faults: &mut Faults) -> Self {
        let (guards, line) = text.split_at(text.rfind('}').map_or(0, |end| end + 1));
        let mut effect = Self {
            guards: compiler.template("", guards.trim(), roles, faults),
            deed: Deed::default(),
            links: [None, None],
        };
        let role = |word: &str, faults: &mut Faults| {
            if word != PLAYER && !roles.contains(&word) {
                faults.add("", unknown("role", word, roles.iter().chain([&PLAYER])));
            }
            Some(word.to_owned())
        };
        let (fields, words): (Vec<_>, Vec<_>) = line.split_whitespace().partition(|word| word.contains('='));
        let [subject, action, others @ ..] = &words[..] else {
            faults.add("", "expected a deed, such as \"player wound foe\"");
            return effect;
        };
        if others.len() > 2 {
            faults.add("", "a deed has three people at most; write further fields as `detail=beating`");
        }
        let actions = || Action::STANDARD_NAMES.iter().copied().chain(theme.actions.keys().map(String::as_str));
        match find_name(action, actions()).and_then(|place| actions().nth(place)) {
            Some(action) => effect.deed.action = action.to_owned(),
            None => faults.add("", unknown("action", action, actions().filter(|name| !name.contains('.')))),
        }
        let Deed { subject: first, object, indirect, .. } = &mut effect.deed;
        for (slot, word) in [first, object, indirect].into_iter().zip([subject].into_iter().chain(others)) {
            *slot = role(word, faults);
        }
        for (key, value) in fields.into_iter().filter_map(|field| field.split_once('=')) {
            match (key, value.parse()) {
                ("detail", _) => effect.deed.detail = Some(value.to_owned()),
                ("motive", _) => effect.deed.motive = Some(value.to_owned()),
                ("cause", _) => effect.links[0] = role(value, faults),
                ("about", _) => effect.links[1] = role(value, faults),
                ("item", _) => effect.deed.item = role(value, faults),
                ("place", _) => effect.deed.place = role(value, faults),
                ("secret", Ok(is_secret)) => effect.deed.secret = Some(is_secret),
                ("secret", Err(_)) => faults.add("", "write `secret=true` or `secret=false`"),
                _ => faults.add("", unknown("key", key, KEYS)),
            }
        }
        effect
    }

    pub fn action(&self) -> &str {
        &self.deed.action
    }

    /// The deed in the roles of `scope`, caused by `matter` unless it names another cause. `None` if one of its people is
    /// dead or too young for it.
    pub fn deed(&self, scope: Scope<'_>, matter: EventId) -> Option<Deed> {
        let (history, written) = (scope.history, &self.deed);
        let action = history.chronicle.vocabulary.find_action(&written.action)?;
        let is_able = |who: CharacterId, slot: usize| match history.is_alive(who) {
            true => {
                history.age(who) >= ADULT_AGE.into()
                    || action == Action::FEEL && written.detail.as_deref() != Some("love")
            }
            false => [false, action.reaches_the_dead(), action == Action::VOW][slot],
        };
        let mut deed = written.clone();
        let roles = [&mut deed.subject, &mut deed.object, &mut deed.indirect, &mut deed.item, &mut deed.place];
        for (slot, role) in roles.into_iter().enumerate() {
            let Some(role) = role.as_mut().filter(|role| *role != PLAYER) else { continue };
            *role = match (scope.role(role)?, slot) {
                (Value::Person(who, _), ..3) if is_able(who, slot) => history.chronicle.labels.character(who),
                (thing @ Value::Item(_), 3) | (thing @ Value::Place(_), 4) => scope.id_of(thing)?,
                _ => return None,
            };
        }
        let event =
            |role: &Option<String>| if let Value::Event(id) = scope.role(role.as_ref()?)? { Some(id) } else { None };
        let [cause, about] =
            [event(&self.links[0]).or(Some(matter)), event(&self.links[1])].map(|id| Some(id?.index() as u32));
        Some(Deed { cause, about, ..deed })
    }
}
