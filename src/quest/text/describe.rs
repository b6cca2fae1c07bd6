//! Has a describer describe each quest, and falls back on the plain text where no draft passes.

use serde_json::{Map, Value};

use super::describer::{Brief, Describer};
use super::filter::{self, Rejection};
use super::grammar;
use super::placeholders::PlaceholderKind;
use super::tries::Tries;
use crate::error::Result;
use crate::input::same_name;
use crate::quest::outline::{Outline, given};

/// The field that marks a description as a model's, by naming the model.
const MODEL_FIELD: &str = "description_model";
/// The field that holds the version that no model wrote.
const PLAIN_FIELD: &str = "plain_description";

/// Describes quests one by one.
pub(crate) struct Job {
    pub describer: Box<dyn Describer>,
    pub tries: Tries,
    /// The kinds of name and number that a draft must mention.
    pub required: Vec<PlaceholderKind>,
    /// Use each quest's existing description in place of the grammar's. It is set for the quests of a run.
    pub keep_own_text: bool,
}

pub(crate) struct Description {
    pub text: String,
    /// If a model wrote `text`: the model's name, and the plain description made without a model.
    pub model_and_plain: Option<(String, String)>,
    /// Why the last try failed, if all did.
    pub rejection: Option<Rejection>,
}

impl Job {
    /// The kinds that are `named`; with no names, all but the giver, who seldom says their own name.
    pub fn required(named: &[String]) -> Vec<PlaceholderKind> {
        let is_named = |kind: &PlaceholderKind| named.iter().any(|name| name.eq_ignore_ascii_case(kind.stem()));
        let is_required =
            |kind: &PlaceholderKind| is_named(kind) || named.is_empty() && *kind != PlaceholderKind::Giver;
        PlaceholderKind::ALL.into_iter().filter(is_required).collect()
    }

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
