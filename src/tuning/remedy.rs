//! For goals that a search has missed: finds which of them conflict, and tries changes to the world until one meets them.

use rand::SeedableRng;
use serde_json::{Value, json};

use super::problem::ProfileProblem;
use super::{Finder, Found, Method, Options, Worlds};
use crate::chronicle::Action;
use crate::error::Result;
use crate::evolve::{Problem, Random};
use crate::input::{Document, Project};
use crate::random;
use crate::rulebook::{Limit, MAX_RATE, Mechanism};
use crate::setting::{Outcome, ProfileCount, Remedy, Setting};
use crate::world::{Genome, Rules};

/// A search with a smaller budget has hardly tried, so its misses say nothing of the goals.
const LEAST_BUDGET: u64 = 200;
/// How many worlds of random profiles show which goals pull apart, and how strongly they must.
const SURVEYED: u64 = 128;
const CONFLICT: f64 = -0.25;
/// Each change is first tried on this many worlds of each of a few genomes.
const GLIMPSES: u64 = 3;
/// The likeliest changes then get a small search each. Failing that, the best is kept and another is added.
const SEARCHED: usize = 3;
const SEARCH_BUDGET: u64 = 240;
const MOST_CHANGES: usize = 2;
/// Larger worlds would keep the writer waiting too long.
const MOST_AGENT_DAYS: u64 = 150_000;

/// The worlds that `seek` takes at most, roughly.
pub(crate) const REMEDY_WORLDS: u64 =
    SURVEYED + MOST_CHANGES as u64 * (40 * 3 * GLIMPSES + SEARCHED as u64 * SEARCH_BUDGET);

/// Whether `seek` is worth its cost after a search with this budget.
pub(crate) fn is_worth_seeking(found: &Found, budget: u64) -> bool {
    found.outcome.goals.iter().any(|goal| !goal.met)
        && budget >= LEAST_BUDGET
        && found.outcome.census.agent_days <= MOST_AGENT_DAYS
}

pub(crate) fn seek(worlds: &Worlds<'_>, found: &Found, seed: u64) -> Result<Remedy> {
    let (setting, profiles) = (worlds.setting, found.route.genome.profiles.len());
    let problem = ProfileProblem::new(worlds, Method::Default, profiles);
    let mut random = Random::seed_from_u64(random::derive(seed, "survey", 0));
    let genomes: Vec<_> = (0..SURVEYED).map(|_| problem.random(&mut random)).collect();
    let gaps: Vec<_> =
        worlds.one_of_each(&genomes, seed, "survey")?.iter().map(|outcome| gaps(setting, outcome)).collect();

    let column = |goal: usize| gaps.iter().map(|gaps| gaps[goal].sqrt()).collect::<Vec<_>>();
    let missed = (0..setting.goals.len()).filter(|&goal| !found.outcome.goals[goal].met);
    let conflict = |goal: usize| {
        let pulls = (0..setting.goals.len()).map(|other| (correlation(&column(goal), &column(other)), other));
        pulls
            .filter(|&(pull, _)| pull < CONFLICT)
            .min_by(|first, second| first.0.total_cmp(&second.0))
            .map(|(_, other)| [goal, other])
    };
    let conflicts: Vec<_> = missed.filter_map(conflict).collect();

    // A change may take care of one side of a conflict, so it is also tried on profiles that serve only the rest.
    let best_without = |&goal: &usize| {
        let rest = |index: &usize| gaps[*index].iter().sum::<f64>() - gaps[*index][goal];
        (0..genomes.len())
            .min_by(|first, second| rest(first).total_cmp(&rest(second)))
            .map(|index| genomes[index].clone())
    };
    let probes = conflicts.iter().take(1).flatten().filter_map(best_without).chain([found.route.genome.clone()]);
    let change = try_changes(worlds, &probes.collect::<Vec<_>>(), seed)?;
    Ok(Remedy { conflicts, change })
}

fn gaps(setting: &Setting, outcome: &Outcome) -> Vec<f64> {
    setting
        .goals
        .iter()
        .zip(&outcome.goals)
        .map(|(goal, got)| goal.gap(got.count as f64, got.population as f64))
        .collect()
}

/// Pearson's, or 0 if either does not vary.
fn correlation(first: &[f64], second: &[f64]) -> f64 {
    let centred = |values: &[f64]| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let dot =
        |first: &[f64], second: &[f64]| first.iter().zip(second).map(|(first, second)| first * second).sum::<f64>();
    let (first, second) = (centred(first), centred(second));
    dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt().max(1e-9)
}

/// One change to a setting's `world`.
#[derive(Clone)]
enum Change {
    RuleOut(Limit),
    Rate(Mechanism, f32),
    Off(String),
}

/// The changes that met every goal, as the writer would put them in `world`.
fn try_changes(worlds: &Worlds<'_>, probes: &[Genome], seed: u64) -> Result<Option<String>> {
    let (setting, mut kept) = (worlds.setting, Vec::new());
    let profiles = Some(ProfileCount::Fixed(probes[0].profiles.len()));
    for _ in 0..MOST_CHANGES {
        let mut glimpsed = Vec::new();
        for change in changes(setting) {
            let changes = [kept.clone(), vec![change]].concat();
            let Some((changed, words)) = with_changes(setting, &changes) else { continue };
            let mut nearest = f64::MAX;
            for genome in probes {
                let outcomes = worlds.of(&changed).sample(genome, seed, "glimpse", GLIMPSES)?;
                nearest = nearest.min(outcomes.iter().flat_map(|outcome| gaps(&changed, outcome)).sum());
            }
            glimpsed.push((nearest, changes, changed, words));
        }
        glimpsed.sort_by(|first, second| first.0.total_cmp(&second.0));
        for (_, _, changed, words) in glimpsed.iter().take(SEARCHED) {
            let finder = Finder::new(
                changed,
                Options { profiles, budget: Some(SEARCH_BUDGET), ..Options::default() },
                None,
                seed,
            )?;
            if finder.run(&worlds.of(changed), &|_| Ok(()))?.outcome.all_met() {
                return Ok(Some(words.clone()));
            }
        }
        let Some((_, best, ..)) = glimpsed.into_iter().next() else { break };
        kept = best;
    }
    Ok(None)
}

fn changes(setting: &Setting) -> Vec<Change> {
    let Rules::Society(config) = &setting.world else { return Vec::new() };
    let book = config.rulebook();
    let mut changes: Vec<_> = Limit::ALL.into_iter().filter(|&limit| book.allows(limit)).map(Change::RuleOut).collect();
    let named: std::collections::BTreeSet<_> = setting.goals.iter().flat_map(|goal| goal.archetype.actions()).collect();
    // `rule_out` is the plainer way to stop killings and attacks.
    let can_go =
        |action| book.emits(action) && book.can_switch_off(action) && ![Action::KILL, Action::ATTACK].contains(&action);
    changes.extend(
        named
            .into_iter()
            .filter(|name| book.vocabulary.find_action(name).is_some_and(can_go))
            .map(|name| Change::Off(name.to_owned())),
    );
    // A rate that has a range was tuned already.
    for mechanism in Mechanism::ALL.into_iter().filter(|&mechanism| config.mechanisms[mechanism].range.is_none()) {
        let rate = config.mechanisms[mechanism].value;
        let rates = [(3.0 * rate).clamp(1.0, MAX_RATE), (rate / 0.04).round() / 100.0, 0.0];
        changes.extend(rates.into_iter().filter(|&new| new != rate).map(|new| Change::Rate(mechanism, new)));
    }
    changes
}

/// The setting with `changes`, and those in words. `None` if a goal or a fact is then impossible.
fn with_changes(setting: &Setting, changes: &[Change]) -> Option<(Setting, String)> {
    let (mut file, mut shown) = (json!(setting), json!({}));
    let append =
        |list: &mut Value, item: &Value| *list = list.as_array().into_iter().flatten().chain([item]).cloned().collect();
    for change in changes {
        let world = &mut file["world"];
        match change {
            Change::RuleOut(limit) => {
                append(&mut world["rule_out"], &json!(limit));
                shown["rule_out"] = world["rule_out"].clone();
            }
            Change::Rate(mechanism, rate) => {
                let rate: Value = rate.to_string().parse().ok()?;
                (world["mechanisms"][mechanism.name()], shown["mechanisms"][mechanism.name()]) = (rate.clone(), rate);
            }
            Change::Off(action) => {
                append(&mut world["rulebooks"], &json!({ "off": [action] }));
                append(&mut shown["rulebooks"], &json!({ "off": [action] }));
            }
        }
    }
    let words: Vec<_> = shown.as_object()?.iter().map(|(key, value)| format!("`{key}: {value}`")).collect();
    let changed =
        Setting::from_document(&Document::from_value("setting", file).upgrade(&[]).ok()?, &Project::default()).ok()?;
    Some((changed, words.join(" and ")))
}
