//! A checked theme: every template parsed, every reference sound.
//!
//! `Theme::open` is in `run/themes.rs`, since a whole theme is also checked by `quest`, which builds on this module.

mod calls;
mod compile;
mod lint;
mod migrate;
mod plot;
pub(crate) mod template;
mod written;
mod years;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub(crate) use compile::Compiler;
pub(crate) use migrate::{MIGRATIONS, VERSION};
pub(crate) use plot::Plot;
pub(crate) use written::{Calendar, Meaning, Part, ThemeFile};
pub(crate) use years::Years;

use crate::chronicle::{Event, PlaceId, Vocabulary};
use crate::customs::Customs;
use crate::english::without_preposition;
use crate::error::Fault;
use crate::input::{find_name, same_name};
use crate::sift::Archetype;
use template::Template;

/// Templates to choose one from.
pub(crate) type Choices = Vec<Template>;

/// The names, places, calendar and phrasing in which a history is told. It never changes what happened.
#[derive(Clone)]
pub struct Theme {
    /// The theme as written, with all that it extends merged in, so that it can be saved to stand alone.
    pub(crate) file: ThemeFile,
    pub(crate) calendar: Calendar,
    /// Those of the setting that it tells. They are not saved with it.
    pub(crate) customs: Customs,
    /// The places of that setting's deeds, which name the first districts.
    pub(crate) own_places: Vec<String>,
    /// The name of its file, if it is a built-in that a setting named.
    pub(crate) built_in: Option<String>,
    pub(crate) names: IndexMap<String, Choices>,
    pub(crate) phrases: FxHashMap<String, Choices>,
    pub(crate) beats: Vec<Beat>,
    pub(crate) plots: Vec<Plot>,
    /// Each voice's guards.
    pub(crate) voices: IndexMap<String, Template>,
    /// Faults that do not stop the theme from being used, but are likely to give bad prose.
    pub(crate) warnings: Vec<Fault>,
}

/// A compiled `WrittenBeat`, which describes the fields.
#[derive(Clone)]
pub(crate) struct Beat {
    pub name: String,
    /// `None` fits everyone.
    pub pattern: Option<Arc<Archetype>>,
    pub condition: Template,
    /// The roles of the events that other beats may tell too.
    pub background: Vec<String>,
    pub part: Part,
    pub weight: f64,
    pub gather: Option<u32>,
    pub per: Vec<String>,
    pub group: String,
    pub says: Vec<Choices>,
    pub adds: Vec<Choices>,
    pub summary: Choices,
    pub epithet: Choices,
    pub voice: Choices,
    pub want: Choices,
}

impl Theme {
    /// A theme without plots is told exactly as format 1 told it, so that stored runs keep their words.
    pub(crate) fn has_plots(&self) -> bool {
        !self.plots.is_empty()
    }

    /// Whether the phrase `name`, or the one that it is a variant of, says when an event happened.
    pub(crate) fn tells_time(&self, name: &str) -> bool {
        self.file.time_phrases.iter().any(|known| known == calls::base_name(name))
    }

    /// The list of names that is called `list`, in any spelling.
    pub(crate) fn name_list(&self, list: &str) -> Option<&Choices> {
        self.names.get(list).or_else(|| Some(&self.names[find_name(list, self.names.keys())?]))
    }

    /// The variants of a phrase that suit `event` and `voice`, the most particular first.
    pub(crate) fn variants(
        &self,
        name: &str,
        event: Option<&Event>,
        voice: Option<&str>,
        vocabulary: &Vocabulary,
    ) -> Vec<&Choices> {
        let action = event.map(|event| vocabulary.action_name(event.action));
        let detail = event.and_then(|event| event.detail).map(|detail| vocabulary.detail_name(detail));
        let keys = [
            action.zip(detail).map(|(action, detail)| [name, action, detail].join(".")),
            action.map(|action| [name, action].join(".")),
            detail.map(|detail| [name, detail].join(".")),
            voice.map(|voice| [name, voice].join(".")),
        ];
        keys.iter().flatten().map(String::as_str).chain([name]).filter_map(|key| self.phrases.get(key)).collect()
    }

    /// The place of the event's `Meaning` among the file's `actions`.
    pub(crate) fn meaning(&self, event: &Event, vocabulary: &Vocabulary) -> Option<usize> {
        let action = vocabulary.action_name(event.action);
        let general = self.file.actions.get_index_of(action)?;
        let particular = event.detail.map(|detail| [action, vocabulary.detail_name(detail)].join("."));
        Some(particular.and_then(|key| self.file.actions.get_index_of(&key)).unwrap_or(general))
    }

    /// The event's action, and the classes that it is in.
    pub(crate) fn kinds<'a>(&'a self, event: &Event, vocabulary: &'a Vocabulary) -> Vec<&'a str> {
        let action = vocabulary.action_name(event.action);
        let particular = self.meaning(event, vocabulary).map(|place| &self.file.actions[place]);
        let meanings = self.file.actions.get(action).into_iter().chain(particular);
        meanings.flat_map(|meaning| meaning.classes.iter().flatten()).map(String::as_str).chain([action]).collect()
    }

    /// A place with its preposition: "at the ford". With more districts than places, some share one.
    pub(crate) fn whereabouts(&self, place: PlaceId) -> Option<&str> {
        let (places, index) = (&self.file.places, place.index());
        if self.own_places.is_empty() {
            return Some(&places[index.checked_rem(places.len())?]);
        }
        let is_own = |place: &str| {
            self.own_places.iter().any(|own| same_name(without_preposition(own), without_preposition(place)))
        };
        self.own_places
            .iter()
            .chain(places.iter().filter(|place| !is_own(place)))
            .cycle()
            .nth(index)
            .map(String::as_str)
    }

    /// Those of `actions` that the theme has no `line` for.
    pub(crate) fn unworded<'a>(&self, actions: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        let worded =
            |action: &str| self.phrases.contains_key(&format!("line.{action}")) || self.phrases.contains_key("line");
        actions.into_iter().filter(|action| !worded(action)).collect()
    }
}
