//! Fine-tuning with Adam. The quests of a step depend on the seed and the step's number alone, so a run that was
//! resumed ends with the same weights as one that never stopped.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use candle_core::backprop::GradStore;
use candle_core::{Tensor, Var};
use rand::seq::SliceRandom;

use super::checkpoint::{self, History, Validation};
use super::gpt2::Gpt2;
use super::tensors::Tensors;
use super::{Example, Model, Tokens, failed, kernels, mean};
use crate::error::{Error, Result};
use crate::quest::text::tries::stop_if;
use crate::random;

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// When to validate and when to stop. Unlike the `Recipe`, this may change when training is resumed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub steps: u32,
    pub validate_every: u32,
    /// How many validations in a row may fail to beat the best.
    pub patience: u32,
}

pub(crate) struct Trainer {
    pub history: History,
    network: Gpt2,
    /// Adam's running means of each weight's gradient; `squares` has those of its square.
    means: Tensors,
    squares: Tensors,
    training: Vec<Tokens>,
    validation: Vec<Tokens>,
    /// The folder of the model that training started from.
    base: PathBuf,
    folder: PathBuf,
}

impl Trainer {
    /// Starts from `model`, or from the checkpoint in `folder` if `history` has steps in it.
    pub fn new(model: Model, history: History, [training, validation]: [&[Example]; 2], folder: &Path) -> Result<Self> {
        let encode =
            |records: &[Example]| records.iter().map(|record| model.tokens(record, true)).collect::<Result<Vec<_>>>();
        let (training, validation) = (encode(training)?, encode(validation)?);
        let Model { mut network, folder: base, .. } = model;
        let [weights, means, squares] = if history.steps() > 0 {
            checkpoint::load(folder, &network)?
        } else {
            let zeros = || each(&network.weights, Tensor::zeros_like);
            [network.weights.clone(), zeros()?, zeros()?]
        };
        network.weights = each(&weights, variable)?;
        Ok(Self { history, network, means, squares, training, validation, base, folder: folder.to_owned() })
    }

    /// How many records are longer than the model's context.
    pub fn records_cut(&self) -> usize {
        self.training.iter().chain(&self.validation).filter(|tokens| tokens.was_cut).count()
    }

    /// Trains until the plan's last step, or until the validation loss stops falling. `report` hears of each step and
    /// each validation.
    pub fn run(&mut self, plan: Plan, interrupted: &AtomicBool, mut report: impl FnMut(&History)) -> Result<()> {
        loop {
            let step = self.history.steps();
            let due = step.is_multiple_of(plan.validate_every) || step >= plan.steps;
            if due
                && self.history.validations.last().is_none_or(|last| last.step < step)
                && let Some(validation) = self.validate(interrupted)?
            {
                self.history.validations.push(validation);
                if self.history.best().is_some_and(|best| best.step == step) {
                    checkpoint::save_model(&self.folder, &self.base, &self.network.weights)?;
                }
                self.save()?;
                report(&self.history);
            }
            if interrupted.load(Ordering::Relaxed) {
                self.save()?;
                return stop_if(interrupted);
            }
            let best = self.history.best().map_or(0, |best| best.step);
            let since_best = self.history.validations.iter().filter(|validation| validation.step > best).count();
            if step >= plan.steps || since_best >= plan.patience as usize {
                return Ok(());
            }
            self.step()?;
            report(&self.history);
        }
    }

    pub fn save(&self) -> Result<()> {
        // Before the first step, the model that training starts from is all the state there is.
        let parts = [&self.network.weights, &self.means, &self.squares];
        checkpoint::save(&self.folder, if self.history.steps() > 0 { &parts } else { &[] }, &self.history)
    }

    /// `None` if it was interrupted.
    fn validate(&self, interrupted: &AtomicBool) -> Result<Option<Validation>> {
        let network = self.network.detached();
        let (mut losses, mut perplexities) = (Vec::new(), Vec::new());
        for Tokens { ids, description, .. } in &self.validation {
            if interrupted.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let surprises = network.surprises(ids, 1).map_err(failed)?;
            perplexities.push(mean(&surprises[description.start - 1..description.end - 1]).exp());
            losses.extend(surprises);
        }
        let perplexity = finite(mean(&perplexities))?;
        Ok(Some(Validation { step: self.history.steps(), loss: finite(mean(&losses))?, perplexity }))
    }

    /// The training quest at this position in the run. Each pass has every quest once, in a new order.
    fn quest(&self, number: usize) -> &Tokens {
        let count = self.training.len();
        let mut order: Vec<usize> = (0..count).collect();
        order.shuffle(&mut random::stream(self.history.recipe.seed, "pass", (number / count) as u64));
        &self.training[order[number % count]]
    }

    fn step(&mut self) -> Result<()> {
        let batch = self.history.recipe.batch as usize;
        let (mut loss, mut gradients) = (0.0, GradStore::default());
        for number in (0..batch).map(|index| self.history.losses.len() * batch + index) {
            let (share, more) = self.network.learn(&self.quest(number).ids, 1.0 / batch as f64).map_err(failed)?;
            gradients.extend(more).map_err(failed)?;
            loss += share;
        }
        self.history.losses.push(finite(loss)?);
        self.adam(gradients).map_err(failed)
    }

    fn adam(&mut self, mut gradients: GradStore) -> candle_core::Result<()> {
        let steps = self.history.steps() as i32;
        // The corrections for starting at zero are folded into the scalars, which saves two passes over the weights.
        let correction = (1.0 - SQUARE_DECAY.powi(steps)).sqrt();
        let rate = self.history.recipe.learning_rate * correction / (1.0 - MEAN_DECAY.powi(steps));
        let moments = self.means.values_mut().zip(self.squares.values_mut());
        for ((name, weight), (mean, square)) in self.network.weights.iter().zip(moments) {
            let Some(gradient) = gradients.remove(weight) else { candle_core::bail!("no gradient reached {name}") };
            kernels::blend(mean, MEAN_DECAY, &gradient.detach(), false)?;
            kernels::blend(square, SQUARE_DECAY, &gradient.detach(), true)?;
            kernels::descend(weight, mean, square, rate, EPSILON * correction)?;
        }
        Ok(())
    }
}

fn variable(tensor: &Tensor) -> candle_core::Result<Tensor> {
    Ok(Var::from_tensor(tensor)?.into_inner())
}

fn each(tensors: &Tensors, change: impl Fn(&Tensor) -> candle_core::Result<Tensor>) -> Result<Tensors> {
    tensors.iter().map(|(name, tensor)| Ok((name.clone(), change(tensor).map_err(failed)?))).collect()
}

fn finite(value: f64) -> Result<f64> {
    let fix = "the best model so far is kept; train again with a lower --learning-rate";
    if value.is_finite() { Ok(value) } else { Err(Error::failed(format!("the loss ran out of range; {fix}"))) }
}
