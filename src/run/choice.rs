//! Tries profiles on many worlds, and keeps the one that best meets the goals.

use crate::error::{Error, Result};
use crate::random;
use crate::setting::{Aim, Outcome};
use crate::tuning::Worlds;
use crate::world::Profile;

const BATCH: u64 = 64;
/// Worlds tried when more could always be better, and when a goal is still unmet.
const USUAL: u64 = 2 * BATCH;
pub(super) const MOST: u64 = 16 * BATCH;
/// Beyond this many turns in all, a world is too large to try so many of.
const MOST_AGENT_DAYS: u64 = 120_000_000;

pub(crate) struct ChosenWorld<'a> {
    pub profiles: &'a [Profile],
    pub seed: u64,
    /// How many worlds were tried.
    pub tried: u64,
}

/// `candidates` are sets of profiles, the best first. The best gets every other world, and all take turns at the rest.
pub(crate) fn best_world<'a>(
    worlds: &Worlds<'_>,
    candidates: &'a [Vec<Profile>],
    seed: u64,
) -> Result<ChosenWorld<'a>> {
    let trial = |index: u64| {
        let turn = if index.is_multiple_of(2) { 0 } else { (index / 2) as usize % candidates.len() };
        (candidates[turn].as_slice(), random::derive(seed, "told world", index))
    };
    let rank = |outcome: &Outcome| (outcome.all_met(), outcome.score);
    let open_ended = worlds.setting.goals.iter().any(|goal| goal.aim == Aim::Maximize);
    let mut best: Option<(u64, Outcome)> = None;
    let (mut tried, mut batch, mut agent_days) = (0, 2, 0);
    while tried < MOST && agent_days < MOST_AGENT_DAYS {
        let trials: Vec<_> = (tried..tried + batch).map(trial).collect();
        for (index, outcome) in (tried..).zip(worlds.score(&trials)?) {
            agent_days += outcome.census.agent_days;
            if best.as_ref().is_none_or(|(_, best)| rank(&outcome) > rank(best)) {
                best = Some((index, outcome));
            }
        }
        tried += batch;
        batch = tried.min(BATCH);
        let (met, score) = best.as_ref().map_or((false, 0.0), |(_, outcome)| rank(outcome));
        if met && (tried >= USUAL || score >= 1.0 && !open_ended) {
            break;
        }
    }
    let (index, _) = best.ok_or_else(|| Error::failed("no world was tried"))?;
    let (profiles, seed) = trial(index);
    Ok(ChosenWorld { profiles, seed, tried })
}
