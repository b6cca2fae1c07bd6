//! Matches in the log's own names: as JSON, and as lines for a person.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::chronicle::log::Log;
use crate::chronicle::{CharacterId, EventId};
use crate::error::{Error, Result};
use crate::input::{Source, same_name, unknown};
use crate::sift::{Bound, Match};

pub(super) struct Presenter<'a> {
    log: &'a Log,
    /// What a run's stories call each character, by id.
    names: FxHashMap<String, String>,
}

#[derive(Serialize)]
pub(super) struct Entry<'a> {
    #[serde(rename = "self", skip_serializing_if = "Option::is_none")]
    who: Option<String>,
    roles: IndexMap<&'a str, Value>,
    events: Vec<Value>,
}

/// Serialises as a list of entries, made one at a time.
pub(super) struct Entries<'a>(&'a Presenter<'a>, &'a [Match]);

impl Serialize for Entries<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|found| self.0.entry(found)))
    }
}

impl<'a> Presenter<'a> {
    pub fn new(log: &'a Log, run_folder: Option<&Path>) -> Self {
        Self { log, names: run_folder.and_then(cast_names).unwrap_or_default() }
    }

    pub fn list(&'a self, matches: &'a [Match]) -> Entries<'a> {
        Entries(self, matches)
    }

    pub fn entry<'m>(&self, found: &'m Match) -> Entry<'m> {
        let roles = found.roles.iter().map(|(name, bound)| (&**name, self.value(*bound))).collect();
        Entry { who: found.who.map(|who| self.label(who)), roles, events: self.ids(&found.events) }
    }

    pub fn ids(&self, events: &[EventId]) -> Vec<Value> {
        events.iter().map(|&event| self.log.id(event)).collect()
    }

    pub fn label(&self, who: CharacterId) -> String {
        self.log.chronicle.labels.character(who)
    }

    fn value(&self, bound: Bound) -> Value {
        let labels = &self.log.chronicle.labels;
        match bound {
            Bound::Character(who) => labels.character(who).into(),
            Bound::Place(place) => labels.place(place).into(),
            Bound::Item(item) => labels.item(item).into(),
            Bound::House(house) => labels.house(house).into(),
            Bound::Event(event) => self.log.id(event),
        }
    }

    /// The character whom the log, or the run's stories, call `name`.
    pub fn find_character(&self, name: &str) -> Result<CharacterId> {
        let mut known = Vec::new();
        for who in (0..self.log.chronicle.characters).map(CharacterId::new) {
            let label = self.label(who);
            known.extend(self.names.get(&label).cloned().into_iter().chain([label]).map(|name| (who, name)));
        }
        let found =
            known.iter().find(|(_, own)| own == name).or_else(|| known.iter().find(|(_, own)| same_name(own, name)));
        let message = || format!("--why-not: {}", unknown("character", name, known.iter().map(|(_, own)| own)));
        found.map(|&(who, _)| who).ok_or_else(|| Error::input(message()))
    }

    pub fn character_words(&self, who: CharacterId) -> String {
        let label = self.label(who);
        self.names.get(&label).map_or_else(|| label.clone(), |name| format!("{name} ({label})"))
    }

    fn words(&self, bound: Bound) -> String {
        let text = match (bound, self.value(bound)) {
            (Bound::Character(who), _) => return self.character_words(who),
            (_, Value::String(text)) => text,
            (_, number) => number.to_string(),
        };
        if matches!(bound, Bound::Event(_)) { format!("#{text}") } else { text }
    }

    /// The roles on one line, then an indented line for each event.
    pub fn match_words(&self, found: &Match) -> String {
        let roles = found.roles.iter().map(|(name, bound)| format!("{name} = {}", self.words(*bound)));
        let parts: Vec<_> = found.who.map(|who| self.character_words(who)).into_iter().chain(roles).collect();
        format!("{}\n{}", parts.join(", "), self.event_lines(&found.events))
    }

    pub fn event_lines(&self, events: &[EventId]) -> String {
        events.iter().map(|&id| self.event_line(id)).collect()
    }

    fn event_line(&self, id: EventId) -> String {
        let (event, vocabulary) = (&self.log.chronicle[id], &self.log.chronicle.vocabulary);
        let who = |who: Option<CharacterId>| who.map(|who| self.character_words(who));
        let mut words =
            vec![who(event.subject), Some(vocabulary.action_name(event.action).to_owned()), who(event.object)];
        words.push(who(event.indirect).map(|name| format!("+ {name}")));
        let fields = [
            ("place", event.place.map(Bound::Place)),
            ("item", event.item.map(Bound::Item)),
            ("house", event.house.map(Bound::House)),
            ("against", event.against.map(Bound::House)),
            ("cause", event.cause.map(Bound::Event)),
            ("also", event.also.map(Bound::Event)),
            ("about", event.about.map(Bound::Event)),
        ];
        words.extend(fields.map(|(key, bound)| Some(format!("{key}={}", self.words(bound?)))));
        words.push(event.detail.map(|detail| format!("detail={}", vocabulary.detail_name(detail))));
        words.push(event.secret.then(|| "secret=true".to_owned()));
        let words: Vec<_> = words.into_iter().flatten().collect();
        format!("    {}, day {}: {}\n", self.words(Bound::Event(id)), event.day, words.join(" "))
    }
}

/// The names are only a courtesy, so a folder without a readable cast simply gives none.
fn cast_names(run_folder: &Path) -> Option<FxHashMap<String, String>> {
    #[derive(Deserialize)]
    struct Cast {
        characters: Vec<Named>,
    }
    #[derive(Deserialize)]
    struct Named {
        id: String,
        name: String,
    }
    let cast: Cast = serde_json::from_str(&Source::read(&run_folder.join("cast.json")).ok()?.text).ok()?;
    Some(cast.characters.into_iter().map(|named| (named.id, named.name)).collect())
}
