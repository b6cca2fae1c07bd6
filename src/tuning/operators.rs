//! How sets of profiles are made and bred.

use rand::RngExt;
use rand::seq::IndexedMutRandom;

use crate::evolve::Random;
use crate::world::{ALLELES, Profile};

/// The paper's operators.
pub(super) mod paper {
    use super::*;

    pub fn allele(random: &mut Random) -> f64 {
        random.random()
    }

    pub fn cross(first: &mut [Profile], second: &mut [Profile], random: &mut Random) {
        let (first, second) = (first.as_flattened_mut(), second.as_flattened_mut());
        let cut = random.random_range(1..first.len());
        first[cut..].swap_with_slice(&mut second[cut..]);
    }

    pub fn mutate(profiles: &mut [Profile], random: &mut Random) {
        for allele in profiles.as_flattened_mut() {
            if random.random_ratio(1, 12) {
                *allele = (*allele + random.random_range(-1.0..1.0)).clamp(0.0, 1.0);
            }
        }
    }
}

/// The default operators. They often land on exactly 0 or 1: a trait is rounded down, so only 1 gives its highest
/// value, and many goals are best served by a "never" or an "always".
pub(super) mod standard {
    use super::*;

    pub fn allele(random: &mut Random) -> f64 {
        tidy(random.random_range(-0.3..1.3))
    }

    /// Uniform, after pairing each profile with the one most like it: their order hardly matters to a world.
    pub fn cross(first: &mut [Profile], second: &mut [Profile], random: &mut Random) {
        for (place, profile) in first.iter().enumerate() {
            let distance = |other: usize| profile.iter().zip(&second[other]).map(|(a, b)| (a - b).abs()).sum::<f64>();
            let nearest = (place..second.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            second.swap(place, nearest.unwrap_or(place));
        }
        for (first, second) in first.as_flattened_mut().iter_mut().zip(second.as_flattened_mut()) {
            if random.random() {
                std::mem::swap(first, second);
            }
        }
    }

    /// Moves a few alleles, each by a step of its own scale. Some moves are made in every profile, since a trait
    /// that helps one kind of character often helps them all.
    pub fn mutate(profiles: &mut [Profile], random: &mut Random) {
        for _ in 0..random.random_range(1..=8) {
            let index = random.random_range(0..ALLELES);
            let step = step(random);
            let Some(chosen) = profiles.choose_mut(random) else { return };
            let value = tidy(chosen[index] + step);
            chosen[index] = value;
            if random.random_ratio(1, 3) {
                profiles.iter_mut().for_each(|profile| profile[index] = value);
            }
        }
    }

    pub fn nudged(allele: f64, random: &mut Random) -> f64 {
        tidy(allele + step(random))
    }

    fn step(random: &mut Random) -> f64 {
        let scale = [0.3, 0.8, 1.5][random.random_range(0..3)];
        scale * (random.random::<f64>() + random.random::<f64>() - 1.0)
    }

    /// Three decimals, so that people can read and edit the result.
    fn tidy(allele: f64) -> f64 {
        (allele.clamp(0.0, 1.0) * 1000.0).round() / 1000.0
    }
}
