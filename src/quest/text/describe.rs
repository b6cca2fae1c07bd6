//! The one interface to the three describers, and what is done with their text.

use serde_json::{Map, Value};

use super::filter::{self, Draft, Rejection};
use super::grammar;
use super::placeholders::{Kind, Placeholders};
use super::tries::Tries;
use crate::error::Result;
use crate::input::same_name;
use crate::quest::outline::{Outline, given};

/// The field that marks a description as a model's, by naming the model.
const MODEL_FIELD: &str = "description_model";
/// The field that holds the version that no model wrote.
const PLAIN_FIELD: &str = "plain_description";

/// What a describer is told.
pub(crate) struct Brief<'a> {
    pub(super) outline: &'a Outline,
    pub(super) table: Placeholders,
    /// A run's own wording, which may know more of the giver than the outline does.
    pub(super) own_text: Option<&'a str>,
}

impl<'a> Brief<'a> {
    pub(super) fn new(outline: &'a Outline, own_text: Option<&'a str>) -> Self {
        Self { outline, table: Placeholders::of(outline), own_text }
    }
}

pub(crate) trait Describer {
    /// The name of the model, if it is one.
    fn model(&self) -> Option<&str>;

    /// Everything but the seed that decides a draft.
    fn request(&self, brief: &Brief) -> String;

    /// One try at a description, with names or with placeholders.
    fn draft(&mut self, brief: &Brief, seed: u64) -> Result<Draft>;
}

/// Describes quests one by one.
pub(crate) struct Job {
    pub describer: Box<dyn Describer>,
    pub tries: Tries,
    /// What the second filter asks for.
    pub required: Vec<Kind>,
    /// The quests are a run's, so their descriptions stand in for the grammar's.
    pub keep_own_text: bool,
}

pub(crate) struct Description {
    pub text: String,
    /// The model that wrote `text`, and the version that it did not.
    pub model_and_plain: Option<(String, String)>,
    /// Why the last try failed, if all did.
    pub rejection: Option<Rejection>,
}

impl Job {
    pub fn describe(&mut self, outline: &Outline) -> Result<Description> {
        let earlier = outline.extra.get(PLAIN_FIELD).and_then(Value::as_str).unwrap_or(&outline.description);
        let brief = Brief::new(outline, given(earlier).filter(|_| self.keep_own_text));
        let model = self.describer.model().map(str::to_owned);
        if let (Some(text), None) = (brief.own_text, &model) {
            return Ok(Description { text: text.to_owned(), model_and_plain: None, rejection: None });
        }
        let written = self.tries.first_accepted(
            &self.describer.request(&brief),
            |seed| self.describer.draft(&brief, seed),
            |draft| filter::accept(draft, &brief.table, &self.required),
        )?;
        let plain = || brief.own_text.map_or_else(|| grammar::first_draft(&brief, self.tries.seed), str::to_owned);
        Ok(match written {
            Ok(text) => Description { text, model_and_plain: model.map(|model| (model, plain())), rejection: None },
            Err(rejection) => Description { text: plain(), model_and_plain: None, rejection: Some(rejection) },
        })
    }
}

impl Description {
    /// `quest` with this description, and all else as it was.
    pub fn put_in(&self, quest: &Map<String, Value>) -> Map<String, Value> {
        let mut quest = quest.clone();
        quest.retain(|key, _| key != MODEL_FIELD && key != PLAIN_FIELD);
        let key = quest.keys().find(|key| same_name(key, "description")).map_or("description", String::as_str);
        quest.insert(key.to_owned(), self.text.as_str().into());
        if let Some((model, plain)) = &self.model_and_plain {
            quest.insert(MODEL_FIELD.to_owned(), model.as_str().into());
            quest.insert(PLAIN_FIELD.to_owned(), plain.as_str().into());
        }
        quest
    }
}
