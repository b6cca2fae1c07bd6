//! Fused steps for the CPU, where candle's plain operations spend longer walking memory than multiplying matrices.
//!
//! Candle's own fused softmax and layer norm have no backward pass, and silently drop gradients. These have one,
//! and each has the plain form beside it that a GPU runs.

use candle_core::{CpuStorage, CustomOp1, D, InplaceOp3, Layout, Result, Shape, Tensor, Var, bail};
use candle_nn::ops;
use rayon::prelude::*;

/// GPT-2's activation.
pub(super) fn gelu(input: &Tensor) -> Result<Tensor> {
    if input.device().is_cpu() { input.contiguous()?.apply_op1(Rows::Gelu) } else { input.gelu() }
}

/// Over the last dimension.
pub(super) fn softmax(input: &Tensor) -> Result<Tensor> {
    if input.device().is_cpu() { input.contiguous()?.apply_op1(Rows::Softmax) } else { ops::softmax(input, D::Minus1) }
}

/// Moves a running `mean` towards the gradient, or its square.
pub(super) fn blend(mean: &mut Tensor, decay: f64, gradient: &Tensor, squared: bool) -> Result<()> {
    if !mean.device().is_cpu() {
        let news = if squared { gradient.sqr()? } else { gradient.clone() };
        *mean = ((&*mean * decay)? + (news * (1.0 - decay))?)?;
        return Ok(());
    }
    let (old, new) = (decay as f32, (1.0 - decay) as f32);
    let blend = |mean: f32, first: f32, second: f32| old * mean + new * first * if squared { second } else { 1.0 };
    let gradient = gradient.contiguous()?;
    mean.inplace_op3(&gradient, &gradient, &Update(blend))
}

/// `weight -= rate * mean / (sqrt(square) + epsilon)`, in place.
pub(super) fn descend(weight: &Tensor, mean: &Tensor, square: &Tensor, rate: f64, epsilon: f64) -> Result<()> {
    if !weight.device().is_cpu() {
        let change = ((mean * rate)? / (square.sqrt()? + epsilon)?)?;
        return Var::from_tensor(weight)?.set(&(weight.detach() - change)?);
    }
    let (rate, epsilon) = (rate as f32, epsilon as f32);
    weight.inplace_op3(
        mean,
        square,
        &Update(|weight: f32, mean: f32, square: f32| weight - rate * mean / (square.sqrt() + epsilon)),
    )
}

fn floats<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    let Some((start, end)) = layout.contiguous_offsets() else { bail!("a fused step was given a strided tensor") };
    Ok(&storage.as_slice()?[start..end])
}

#[derive(Clone, Copy)]
enum Rows {
    Gelu,
    GeluSlope,
    Softmax,
}

/// The tanh form of GELU is `x * sigmoid(x * (LINEAR + CUBIC * x * x))`.
const LINEAR: f32 = 1.595_769;
const CUBIC: f32 = 0.044_715 * LINEAR;

/// `exp`, but zero where the result is too small to matter, since arithmetic on subnormal numbers is far slower.
fn small_exp(power: f32) -> f32 {
    if power < -40.0 { 0.0 } else { power.exp() }
}

fn gate(x: f32) -> f32 {
    let power = x * (LINEAR + CUBIC * x * x);
    let small = small_exp(-power.abs());
    (if power < 0.0 { small } else { 1.0 }) / (1.0 + small)
}

impl CustomOp1 for Rows {
    fn name(&self) -> &'static str {
        "rows"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let mut values = floats(storage, layout)?.to_vec();
        let width = layout.dims().last().copied().unwrap_or(1).max(1);
        values.par_chunks_mut(width).with_min_len(16).for_each(|row| match self {
            Self::Gelu => row.iter_mut().for_each(|x| *x *= gate(*x)),
            Self::GeluSlope => row.iter_mut().for_each(|x| {
                let gate = gate(*x);
                *x = gate + *x * gate * (1.0 - gate) * (LINEAR + 3.0 * CUBIC * *x * *x);
            }),
            Self::Softmax => {
                let top = row.iter().copied().fold(f32::NEG_INFINITY, f32::max);
                row.iter_mut().for_each(|x| *x = small_exp(*x - top));
                let scale = (1.0 / row.iter().copied().map(f64::from).sum::<f64>()) as f32;
                row.iter_mut().for_each(|x| *x *= scale);
            }
        });
        Ok((CpuStorage::F32(values), layout.shape().clone()))
    }

    fn bwd(&self, input: &Tensor, output: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        match self {
            Self::Gelu => (gradient * input.apply_op1_no_bwd(&Self::GeluSlope)?).map(Some),
            Self::Softmax => {
                let output = output.detach();
                (gradient.broadcast_sub(&(gradient * &output)?.sum_keepdim(D::Minus1)?)? * output).map(Some)
            }
            Self::GeluSlope => bail!("second derivatives are not supported"),
        }
    }
}

/// Sets each value from itself and its counterparts in two other tensors.
struct Update<F>(F);

impl<F: Fn(f32, f32, f32) -> f32 + Sync> InplaceOp3 for Update<F> {
    fn name(&self) -> &'static str {
        "update"
    }

    fn cpu_fwd(
        &self,
        target: &mut CpuStorage,
        target_layout: &Layout,
        first: &CpuStorage,
        first_layout: &Layout,
        second: &CpuStorage,
        second_layout: &Layout,
    ) -> Result<()> {
        const CHUNK: usize = 1 << 16;
        let (CpuStorage::F32(target), Some((start, end))) = (target, target_layout.contiguous_offsets()) else {
            bail!("a fused step was given a strided tensor")
        };
        let others =
            floats(first, first_layout)?.par_chunks(CHUNK).zip(floats(second, second_layout)?.par_chunks(CHUNK));
        target[start..end].par_chunks_mut(CHUNK).zip(others).for_each(|(target, (first, second))| {
            for ((value, &first), &second) in target.iter_mut().zip(first).zip(second) {
                *value = (self.0)(*value, first, second);
            }
        });
        Ok(())
    }
}
