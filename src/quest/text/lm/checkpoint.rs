//! What training writes: the best model so far, a record of the work, and all that is needed to go on with it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::gpt2::{Gpt2, take_parameters};
use super::tensors::{self, Tensors};
use super::{CONFIG, Example, HISTORY, TOKENIZER, WEIGHTS, plot};
use crate::error::{Error, Result};
use crate::input::{Document, Source};
use crate::output::FORMAT_VERSION;
use crate::quest::text::Style;
use crate::{random, store};

const CHECKPOINT: &str = "checkpoint.safetensors";
/// The weights, and Adam's running means of the gradient and of its square.
const PARTS: [&str; 3] = ["weight.", "mean.", "square."];

/// What must stay the same for training to be resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub base: String,
    pub style: Style,
    pub seed: u64,
    pub learning_rate: f64,
    pub batch: u32,
    /// A hash of the training and validation records.
    pub data: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Validation {
    pub step: u32,
    /// The mean cross-entropy per token, over whole records.
    pub loss: f64,
    /// The mean conditional perplexity of the descriptions.
    pub perplexity: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct History {
    pub recipe: Recipe,
    pub validations: Vec<Validation>,
    /// The training loss of each step.
    pub losses: Vec<f64>,
}

impl Recipe {
    /// The `data` of a recipe with these training and validation records.
    pub fn fingerprint(parts: &[Vec<Example>; 2]) -> String {
        let add = |hash, part: &Vec<Example>| {
            part.iter().fold(random::derive(hash, "", 0), |hash, record| random::derive(hash, &record.text(), 0))
        };
        format!("{:016x}", parts.iter().fold(0, add))
    }
}

impl History {
    /// Goes on from the `earlier` history in `folder`, which must have followed the same recipe, or else begins one.
    pub fn resume_or_start(earlier: Option<Self>, recipe: Recipe, folder: &Path) -> Result<Self> {
        let Some(earlier) = earlier else { return Ok(Self { recipe, validations: Vec::new(), losses: Vec::new() }) };
        let was = &earlier.recipe;
        let changes = [
            (was.base != recipe.base, format!("--model {}", was.base)),
            (was.style != recipe.style, "another prompt format".to_owned()),
            (was.seed != recipe.seed, format!("--seed {}", was.seed)),
            (was.learning_rate != recipe.learning_rate, format!("--learning-rate {}", was.learning_rate)),
            (was.batch != recipe.batch, format!("--batch {}", was.batch)),
            (was.data != recipe.data, "other quests".to_owned()),
        ];
        if let Some((_, change)) = changes.iter().find(|(changed, _)| *changed) {
            let fix = "repeat that to resume, choose another --out, or pass --force to start again";
            return Err(Error::input(format!("{} was trained with {change}; {fix}", folder.display())));
        }
        Ok(earlier)
    }

    /// The history in the checkpoint that `folder` holds, if it holds one.
    pub fn of_checkpoint(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(CHECKPOINT);
        if !path.is_file() {
            return Ok(None);
        }
        let note = Source::new(path.display().to_string(), tensors::read_note(&path)?.to_string());
        Document::parse(note)?.read().map(Some)
    }

    pub fn steps(&self) -> u32 {
        self.losses.len() as u32
    }

    /// The first validation with the lowest loss.
    pub fn best(&self) -> Option<&Validation> {
        self.validations.iter().min_by(|first, second| first.loss.total_cmp(&second.loss))
    }

    fn versioned(&self) -> serde_json::Value {
        serde_json::json!({
            "version": FORMAT_VERSION, "recipe": self.recipe, "validations": self.validations, "losses": self.losses
        })
    }
}

fn prefixed<'a>(prefix: &'a str, tensors: &'a Tensors) -> impl Iterator<Item = (String, candle_core::Tensor)> + 'a {
    tensors.iter().map(move |(name, tensor)| (format!("{prefix}{name}"), tensor.clone()))
}

/// Saves the training state. The checkpoint is one file, so a crash cannot leave a mix of old and new state.
pub(super) fn save(folder: &Path, parts: &[&Tensors], history: &History) -> Result<()> {
    let all = PARTS.iter().zip(parts).flat_map(|(prefix, tensors)| prefixed(prefix, tensors)).collect();
    tensors::write(&folder.join(CHECKPOINT), &all, Some(&history.versioned()))?;
    store::write_json(&folder.join(HISTORY), &history.versioned())?;
    plot::losses(history)?.map_or(Ok(()), |svg| store::write(&folder.join("loss.svg"), svg))
}

pub(super) fn load(folder: &Path, like: &Gpt2) -> Result<[Tensors; 3]> {
    let path = folder.join(CHECKPOINT);
    let stored = tensors::read(&path, like.device())?;
    let [weights, means, squares] = PARTS.map(|prefix| take_parameters(&like.config, &stored, &[prefix], &path));
    Ok([weights?, means?, squares?])
}

/// Writes a folder that `transformers` can load, with the settings and tokenizer of the model in `base`.
pub(super) fn save_model(folder: &Path, base: &Path, weights: &Tensors) -> Result<()> {
    for file in [CONFIG, TOKENIZER] {
        store::write(&folder.join(file), store::current_folder().bytes(base.join(file))?)?;
    }
    tensors::write(&folder.join(WEIGHTS), &prefixed("transformer.", weights).collect(), None)
}
