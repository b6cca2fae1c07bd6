//! One line of the language, `subject action [object [indirect]] [field=role ...]`, and the roles that it names.

use std::sync::Arc;

use crate::chronicle::Event;
use crate::input::{find_name, unknown};

pub(super) const MAX_ROLES: usize = 32;
const MAX_LENGTH: usize = 2000;

/// An index into [`Roles`].
pub(super) type Role = usize;
/// A set of roles, a bit each.
pub(super) type RoleSet = u32;
/// The index of each role's character, thing or event, plus one; 0 while it is unbound.
pub(super) type Bindings = [u32; MAX_ROLES];

pub(super) const SELF: Role = 0;

pub(super) fn members(mut set: RoleSet) -> impl Iterator<Item = Role> {
    std::iter::from_fn(move || {
        let role = (set != 0).then(|| set.trailing_zeros() as Role);
        set &= set.wrapping_sub(1);
        role
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RoleKind {
    Character,
    Place,
    Item,
    House,
    Group,
    Event,
}

impl RoleKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Character => "a character",
            Self::Place => "a place",
            Self::Item => "an item",
            Self::House => "a house",
            Self::Group => "a group",
            Self::Event => "an event",
        }
    }
}

/// The roles of one archetype, `self` first.
#[derive(Clone, Debug)]
pub(super) struct Roles(Vec<(Arc<str>, RoleKind)>);

impl Roles {
    pub fn new() -> Self {
        Self(vec![("self".into(), RoleKind::Character)])
    }

    pub fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.0.iter().map(|(name, _)| name)
    }

    pub fn name(&self, role: Role) -> &Arc<str> {
        &self.0[role].0
    }

    pub fn kind(&self, role: Role) -> RoleKind {
        self.0[role].1
    }

    pub fn of_kind(&self, kind: RoleKind) -> RoleSet {
        self.0.iter().enumerate().filter(|(_, role)| role.1 == kind).map(|(role, _)| 1 << role).sum()
    }

    pub fn find(&self, name: &str) -> Option<Role> {
        let name = name.trim().to_lowercase();
        self.names().position(|known| known.to_lowercase() == name)
    }

    /// The role of that name, added if new.
    pub fn add(&mut self, name: &str, kind: RoleKind) -> Result<Role, String> {
        let name = name.trim();
        check_word(name)?;
        match self.find(name) {
            Some(role) if self.kind(role) == kind => Ok(role),
            Some(role) => {
                Err(format!("`{name}` is {} here but {} elsewhere; rename one", kind.noun(), self.kind(role).noun()))
            }
            None if self.0.len() == MAX_ROLES => {
                Err(format!("more than the limit of {MAX_ROLES} roles; use `_` for those that do not matter"))
            }
            None => {
                self.0.push((name.into(), kind));
                Ok(self.0.len() - 1)
            }
        }
    }
}

/// A part of an event that a role can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    Subject,
    Object,
    Indirect,
    Place,
    Item,
    House,
    Against,
    Group,
    Itself,
    Cause,
    Also,
    About,
}

const NAMED_FIELDS: [(&str, Field); 9] = [
    ("place", Field::Place),
    ("item", Field::Item),
    ("house", Field::House),
    ("against", Field::Against),
    ("group", Field::Group),
    ("as", Field::Itself),
    ("cause", Field::Cause),
    ("also", Field::Also),
    ("about", Field::About),
];

impl Field {
    pub fn name(self) -> &'static str {
        let of_people = [("subject", Self::Subject), ("object", Self::Object), ("indirect", Self::Indirect)];
        of_people.into_iter().chain(NAMED_FIELDS).find(|&(_, field)| field == self).map_or("", |(name, _)| name)
    }

    pub fn kind(self) -> RoleKind {
        match self {
            Self::Subject | Self::Object | Self::Indirect => RoleKind::Character,
            Self::Place => RoleKind::Place,
            Self::Item => RoleKind::Item,
            Self::House | Self::Against => RoleKind::House,
            Self::Group => RoleKind::Group,
            Self::Itself | Self::Cause | Self::Also | Self::About => RoleKind::Event,
        }
    }

    /// This field of the event at `position`, as in [`Bindings`]. A `flipped` event is read the other way round.
    #[inline]
    pub fn of(self, event: &Event, position: u32, flipped: bool) -> u32 {
        let index = match (self, flipped) {
            (Self::Subject, false) | (Self::Object, true) => event.subject.map(|id| id.index()),
            (Self::Object, false) | (Self::Subject, true) => event.object.map(|id| id.index()),
            (Self::House, false) | (Self::Against, true) => event.house.map(|id| id.index()),
            (Self::Against, false) | (Self::House, true) => event.against.map(|id| id.index()),
            (Self::Indirect, _) => event.indirect.map(|id| id.index()),
            (Self::Place, _) => event.place.map(|id| id.index()),
            (Self::Item, _) => event.item.map(|id| id.index()),
            (Self::Group, _) => event.group.map(|id| id.index()),
            (Self::Itself, _) => Some(position as usize),
            (Self::Cause, _) => event.cause.map(|id| id.index()),
            (Self::Also, _) => event.also.map(|id| id.index()),
            (Self::About, _) => event.about.map(|id| id.index()),
        };
        index.map_or(0, |index| index as u32 + 1)
    }
}

/// One parsed pattern, such as `foe attack self place=where`.
#[derive(Clone, Debug, Default)]
pub(super) struct Pattern {
    pub text: String,
    /// Empty for any action.
    pub actions: Vec<String>,
    /// Empty for any detail, or none.
    pub details: Vec<String>,
    pub secret: Option<bool>,
    pub fields: Vec<(Field, Role)>,
}

impl Pattern {
    pub fn parse(text: &str, roles: &mut Roles) -> Result<Self, String> {
        const SHAPE: &str = "write `subject action [object [indirect]] [field=role ...]`, such as `foe attack self`";
        if text.len() > MAX_LENGTH {
            return Err(format!("a pattern is longer than the limit of {MAX_LENGTH} bytes; shorten it"));
        }
        let text = tidy(text);
        let words: Vec<&str> = text.split(' ').collect();
        let (plain, named) = words.split_at(words.iter().take_while(|word| !word.contains('=')).count());
        let [subject, action, others @ ..] = plain else {
            return Err(format!("`{text}` needs a subject (`_` for anyone) and an action; {SHAPE}"));
        };
        if others.len() > 2 {
            return Err(format!("`{text}` has too many words; {SHAPE}"));
        }
        let mut pattern = Self { actions: choices(action)?, ..Self::default() };
        let characters = std::iter::once(subject).chain(others);
        for (field, word) in [Field::Subject, Field::Object, Field::Indirect].into_iter().zip(characters) {
            pattern.bind(field, word, roles)?;
        }
        let keys = NAMED_FIELDS.iter().map(|(key, _)| *key).chain(["detail", "secret"]);
        let mut given = Vec::new();
        for word in named {
            let (key, value) = word.split_once('=').ok_or_else(|| format!("`{word}` comes after a field; {SHAPE}"))?;
            let index = find_name(key, keys.clone()).ok_or_else(|| unknown("field", key, keys.clone()))?;
            if given.contains(&index) {
                return Err(format!("`{key}=` is given twice; keep one"));
            }
            given.push(index);
            match NAMED_FIELDS.get(index) {
                Some(&(_, field)) => pattern.bind(field, value, roles)?,
                None if index == NAMED_FIELDS.len() => pattern.details = choices(value)?,
                None if value == "_" => {}
                None => {
                    let answer = find_name(value, ["true", "yes", "false", "no"]);
                    pattern.secret = Some(answer.ok_or("write `secret=true` or `secret=false`")? < 2);
                }
            }
        }
        Ok(Self { text, ..pattern })
    }

    fn bind(&mut self, field: Field, word: &str, roles: &mut Roles) -> Result<(), String> {
        if word != "_" {
            self.fields.push((field, roles.add(word, field.kind())?));
        }
        Ok(())
    }

    pub fn roles(&self) -> RoleSet {
        self.fields.iter().fold(0, |set, (_, role)| set | 1 << role)
    }
}

/// A pattern on its own, with its roles by name, as a rulebook reads it.
pub(crate) struct Line {
    pub actions: Vec<String>,
    pub details: Vec<String>,
    pub secret: Option<bool>,
    /// The subject, object and indirect object.
    pub people: [Option<String>; 3],
    /// `as`, `cause`, `also` and `about`.
    pub events: [Option<String>; 4],
}

impl Line {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut roles = Roles::new();
        let Pattern { actions, details, secret, fields, .. } = Pattern::parse(text, &mut roles)?;
        if let Some((_, role)) =
            fields.iter().find(|(field, _)| !matches!(field.kind(), RoleKind::Character | RoleKind::Event))
        {
            return Err(format!(
                "`{}` is {}, which a rule cannot name; remove it",
                roles.name(*role),
                roles.kind(*role).noun()
            ));
        }
        let name =
            |wanted| fields.iter().find(|(field, _)| *field == wanted).map(|&(_, role)| roles.name(role).to_string());
        let people = [Field::Subject, Field::Object, Field::Indirect].map(name);
        Ok(Self {
            actions,
            details,
            secret,
            people,
            events: [Field::Itself, Field::Cause, Field::Also, Field::About].map(name),
        })
    }
}

/// Single spaces between words, and none around `=` or `|`.
pub(crate) fn tidy(text: &str) -> String {
    let mut tidied = String::new();
    for word in text.split_whitespace() {
        if !(tidied.is_empty() || tidied.ends_with(['=', '|']) || word.starts_with(['=', '|'])) {
            tidied.push(' ');
        }
        tidied.push_str(word);
    }
    tidied
}

fn choices(word: &str) -> Result<Vec<String>, String> {
    if word == "_" {
        return Ok(Vec::new());
    }
    word.split('|').map(|choice| check_word(choice).map(|()| choice.to_owned())).collect()
}

pub(crate) fn check_word(word: &str) -> Result<(), String> {
    // Many scripts spell words with marks that are not letters themselves, so only known punctuation is refused.
    let reserved = |letter: char| match letter {
        '-' | '_' => false,
        '\0'..='\u{ff}' | '\u{2000}'..='\u{200b}' | '\u{200e}'..='\u{2bff}' => !letter.is_alphanumeric(),
        _ => letter.is_whitespace(),
    };
    match word.chars().find(|&letter| reserved(letter)) {
        Some(letter) => Err(format!("`{word}` holds `{letter}`, which is reserved; use letters, digits, `-` and `_`")),
        None if word.is_empty() => Err("a name is missing; write one, or `_` for anything".to_owned()),
        None if word == "_" => Err("`_` means anything, so it cannot stand here; write a name".to_owned()),
        None => Ok(()),
    }
}
