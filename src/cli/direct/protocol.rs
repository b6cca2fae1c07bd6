//! The requests of `direct serve`, and their replies.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::director::{Director, Options, Regiments, Save};
use crate::error::{Error, Result};
use crate::input::{Document, Source, find_name, same_name, unknown};

pub(super) const SUMMARY: &str = r#"Requests:
  {"op": "act", "regiments": {"diurnal": 0.9, "synthetic": 0.1, "nocturnal": 0}}
  {"op": "offer"}                       may have "at_least", "variety", "relax"
  {"op": "complete", "quest": "q7"}     may have "choice"
  {"op": "pass"}                        the next offer is drawn afresh
  {"op": "quest", "quest": "q7"}        all that the pool says of a quest
  {"op": "status"}
  {"op": "save"}                        may have "path"
  {"op": "load", "path": "slot.json"}   or "save", as that request gave it
Each reply has "ok", and "error" if that is false. An "id" is sent back."#;

type Handler = fn(&mut Director, Fields) -> Result<Value>;

const OPS: [(&str, Handler); 8] = [
    ("act", act),
    ("offer", offer),
    ("complete", complete),
    ("pass", pass),
    ("quest", quest),
    ("status", status),
    ("save", save),
    ("load", load),
];

/// What a request holds besides its `op` and `id`.
struct Fields {
    op: &'static str,
    values: Map<String, Value>,
}

impl Fields {
    fn read<T: DeserializeOwned>(self) -> Result<T> {
        Document::from_value(self.op, Value::Object(self.values)).read()
    }
}

pub(super) fn refusal(message: impl Display) -> Value {
    json!({ "ok": false, "error": message.to_string() })
}

/// The reply to one line, whatever it holds.
pub(super) fn answer(director: &mut Director, line: Vec<u8>) -> Value {
    let mut values = match Source::decode("request".to_owned(), line).and_then(Document::parse) {
        Ok(document) => document.value.as_object().cloned().unwrap_or_default(),
        Err(error) => return refusal(error),
    };
    let mut take = |name| {
        let key = values.keys().find(|key| same_name(key, name))?.clone();
        values.shift_remove(&key)
    };
    let (id, op) = (take("id"), take("op"));
    let result = find_op(op).and_then(|(op, handle)| handle(director, Fields { op, values }));
    let (mut reply, results) = match result {
        Ok(results) => (json!({ "ok": true }), results.as_object().cloned().unwrap_or_default()),
        Err(error) => (refusal(error), Map::new()),
    };
    for (key, value) in id.map(|id| ("id".to_owned(), id)).into_iter().chain(results) {
        reply[key] = value;
    }
    reply
}

fn find_op(op: Option<Value>) -> Result<(&'static str, Handler)> {
    let names = OPS.map(|(name, _)| name);
    let Some(Value::String(op)) = op else {
        let example = r#"a request is an object such as {"op": "offer"}"#;
        return Err(Error::input(format!("{example}, where `op` is one of: {}", names.join(", "))));
    };
    find_name(&op, names).map(|index| OPS[index]).ok_or_else(|| Error::input(unknown("op", &op, names)))
}

#[derive(Deserialize)]
struct Nothing {}

fn act(director: &mut Director, fields: Fields) -> Result<Value> {
    #[derive(Deserialize)]
    struct Request {
        regiments: Regiments,
    }
    director.act(fields.read::<Request>()?.regiments)?;
    Ok(json!({ "player": director.player() }))
}

fn offer(director: &mut Director, fields: Fields) -> Result<Value> {
    #[derive(Deserialize)]
    struct Request {
        at_least: Option<usize>,
        variety: Option<f64>,
        relax: Option<bool>,
    }
    let (request, usual) = (fields.read::<Request>()?, director.options());
    let options = Options {
        at_least: request.at_least.unwrap_or(usual.at_least),
        variety: request.variety.unwrap_or(usual.variety),
        relax: request.relax.unwrap_or(usual.relax),
        ..usual
    };
    Ok(json!(director.offer_with(options)?))
}

fn complete(director: &mut Director, fields: Fields) -> Result<Value> {
    #[derive(Deserialize)]
    struct Request {
        quest: String,
        choice: Option<String>,
    }
    let request: Request = fields.read()?;
    director.complete(&request.quest, request.choice.as_deref())?;
    Ok(json!({ "player": director.player() }))
}

fn pass(director: &mut Director, fields: Fields) -> Result<Value> {
    fields.read::<Nothing>()?;
    director.pass();
    Ok(json!({}))
}

fn quest(director: &mut Director, fields: Fields) -> Result<Value> {
    #[derive(Deserialize)]
    struct Request {
        quest: String,
    }
    let place = director.pool().require(&fields.read::<Request>()?.quest)?;
    Ok(json!({ "quest": director.pool().quests()[place] }))
}

fn status(director: &mut Director, fields: Fields) -> Result<Value> {
    fields.read::<Nothing>()?;
    let open: Vec<&str> = director.open_quests().map(|quest| quest.id.as_str()).collect();
    Ok(json!({ "player": director.player(), "completed": director.completed(), "open": open }))
}

fn save(director: &mut Director, fields: Fields) -> Result<Value> {
    #[derive(Deserialize)]
    struct Request {
        path: Option<PathBuf>,
    }
    if let Some(path) = fields.read::<Request>()?.path {
        require_replaceable(&path)?;
        director.save().write(path)?;
    }
    Ok(json!({ "save": director.save() }))
}

/// A slip in a path must not cost the author their pool.
fn require_replaceable(path: &Path) -> Result<()> {
    match path.metadata() {
        Ok(found) if !found.is_file() || found.len() > 0 && Save::open(path).is_err() => {
            Err(Error::input(format!("{} is there already and is not a save; choose another path", path.display())))
        }
        _ => Ok(()),
    }
}

fn load(director: &mut Director, fields: Fields) -> Result<Value> {
    #[derive(Deserialize)]
    struct Request {
        path: Option<PathBuf>,
        save: Option<Value>,
    }
    let save = match fields.read()? {
        Request { path: Some(path), save: None } => Save::open(path)?,
        Request { path: None, save: Some(save) } => {
            Save::from_json(&save.as_str().map_or_else(|| save.to_string(), str::to_owned))?
        }
        _ => return Err(Error::input("load: give either `path` or `save`")),
    };
    director.load(save)?;
    Ok(json!({ "player": director.player(), "missing": director.missing_quests().collect::<Vec<_>>() }))
}
