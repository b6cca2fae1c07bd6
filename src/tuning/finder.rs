//! Finds the world to tell: shares a budget between tuning and the search through time.

use super::beam::Beam;
use super::options::DEFAULT_BUDGET;
use super::{Method, Options, Shortlist, Tuned, Tuning, Worlds};
use crate::error::Result;
use crate::random;
use crate::setting::{Aim, Goal, Outcome, ProfileCount, Setting};
use crate::world::{Genome, Route};

/// Without a budget: how many worlds may be spent in all on goals that are numbers, and after a tuning for other goals.
const USUAL_BUDGET: u64 = 3000;
const USUAL_AFTER_TUNING: u64 = 500;
/// The first tuning for goals that are numbers. Most need no more.
const FIRST_TUNING: u64 = 300;
/// A second round needs at least this many worlds.
const SMALLEST_ROUND: u64 = 300;
/// How many whole worlds given profiles are tried on, before the search through time.
const FIRST_TRIES: u64 = 32;

/// What a `Finder` is doing.
pub(crate) enum Work {
    /// With about how many worlds each takes at most.
    Tuning(u64),
    Searching(u64),
    /// The tuning has a leader of this fitness.
    Led(Option<f64>),
}

pub(crate) struct Found {
    pub route: Route,
    pub outcome: Outcome,
    /// Other worlds that meet the setting, and may have better stories.
    pub rivals: Vec<Route>,
    /// `None` if the profiles were given.
    pub tuned: Option<Tuned>,
    /// What the search cost beyond the tuning, in whole worlds.
    pub worlds_tried: u64,
}

enum Start {
    Given(Genome),
    Tuned(Box<Tuning>),
}

pub(crate) struct Finder {
    start: Start,
    options: Options,
    seed: u64,
    /// For all of it.
    pub budget: u64,
    /// Whether a miss is followed by more tuning.
    has_rounds: bool,
}

impl Finder {
    /// Checks the options against the setting, and simulates nothing.
    pub fn new(setting: &Setting, options: Options, given: Option<Genome>, seed: u64) -> Result<Self> {
        let whole = Tuning::new(setting, &options, seed)?;
        let stated = options.budget.or(setting.budget.filter(|_| options.search != Method::Paper));
        if let Some(genome) = given {
            return Ok(Self {
                start: Start::Given(genome),
                options,
                seed,
                budget: stated.unwrap_or(DEFAULT_BUDGET),
                has_rounds: false,
            });
        }
        let has_rounds = setting.goals.iter().all(Goal::is_a_number)
            && options.search != Method::Paper
            && options.profiles.unwrap_or(setting.profiles) != ProfileCount::Auto;
        let is_open_ended = setting.goals.iter().any(|goal| goal.aim == Aim::Maximize);
        let (budget, for_tuning) = match stated {
            _ if has_rounds => {
                let budget = stated.unwrap_or(USUAL_BUDGET);
                (budget, FIRST_TUNING.min(budget.div_ceil(2)))
            }
            Some(budget) => (budget, budget - budget / if is_open_ended { 10 } else { 4 }),
            None => {
                return Ok(Self {
                    budget: whole.budget() + USUAL_AFTER_TUNING,
                    start: Start::Tuned(whole.into()),
                    options,
                    seed,
                    has_rounds,
                });
            }
        };
        // A share that is too small for this kind of search is no error of the user's.
        let tuning = Tuning::new(setting, &Options { budget: Some(for_tuning), ..options }, seed).unwrap_or(whole);
        let tuning = if has_rounds { tuning.for_one_world() } else { tuning };
        Ok(Self { start: Start::Tuned(tuning.into()), options, seed, budget, has_rounds })
    }

    pub fn run(self, worlds: &Worlds<'_>, report: &dyn Fn(Work) -> Result<()>) -> Result<Found> {
        let (mut shortlist, mut tuned, mut worlds_tried) = (Shortlist::default(), None::<Tuned>, 0);
        let mut start = Some(self.start);
        for round in 0.. {
            let (genomes, tries) = match start.take() {
                None => break,
                Some(Start::Given(genome)) => {
                    report(Work::Searching(self.budget))?;
                    let most = FIRST_TRIES.min(self.budget.div_ceil(4));
                    let is_enough = |shortlist: &Shortlist| shortlist.is_full(worlds.setting);
                    worlds_tried = try_whole(worlds, &genome, (self.seed, most), &mut shortlist, is_enough)?;
                    (vec![genome], Vec::new())
                }
                Some(Start::Tuned(mut tuning)) => {
                    report(Work::Tuning(tuning.planned_worlds()))?;
                    let mut latest = tuning.run(worlds, |tuning| report(Work::Led(tuning.leading_score())))?;
                    let found = (latest.leaders(), std::mem::take(&mut latest.unseen_worlds));
                    tuned = Some(tuned.into_iter().fold(latest, Tuned::after));
                    found
                }
            };
            tries.into_iter().for_each(|(seed, outcome)| shortlist.add(Route::straight(&genomes[0], seed), outcome));
            let spent = |worlds_tried| tuned.as_ref().map_or(0, |tuned| tuned.simulations) + worlds_tried;
            let left = self.budget.saturating_sub(spent(worlds_tried));
            let has_another = self.has_rounds && round == 0 && left >= 2 * SMALLEST_ROUND;
            let allowed = if has_another { (left / 3).max(SMALLEST_ROUND) } else { left };
            if tuned.is_some() {
                report(Work::Searching(allowed))?;
            }
            worlds_tried +=
                Beam::new(worlds, &genomes, random::derive(self.seed, "beam", round)).run(allowed, &mut shortlist)?;
            if has_another && !shortlist.is_met() {
                let options = Options { budget: Some((self.budget - spent(worlds_tried)) / 2), ..self.options };
                let tuning = Tuning::new(worlds.setting, &options, random::derive(self.seed, "round", round))?;
                start = Some(Start::Tuned(tuning.with_founders(genomes).into()));
            }
        }
        let (route, outcome, rivals) = shortlist.finish(worlds.setting)?;
        Ok(Found { route, outcome, rivals, tuned: tuned.map(|tuned| Tuned { seed: self.seed, ..tuned }), worlds_tried })
    }
}

/// Adds up to `most` whole worlds to `shortlist`, in growing batches, until it `is_enough`. Returns how many.
fn try_whole(
    worlds: &Worlds<'_>,
    genome: &Genome,
    (seed, most): (u64, u64),
    shortlist: &mut Shortlist,
    is_enough: impl Fn(&Shortlist) -> bool,
) -> Result<u64> {
    let mut tried = 0;
    while tried < most && !is_enough(shortlist) {
        let batch = tried..most.min(tried + tried.clamp(2, FIRST_TRIES));
        let trials: Vec<_> = batch.map(|index| (genome, random::derive(seed, "tried", index))).collect();
        for ((_, seed), outcome) in trials.iter().zip(worlds.score(&trials)?) {
            shortlist.add(Route::straight(genome, *seed), outcome);
            tried += 1;
        }
    }
    Ok(tried)
}

/// The best world that `genome` gives within `budget`, and what it cost in whole worlds. It is sought as `generate --from`
/// does or, unless `through_time`, by whole worlds alone.
pub(crate) fn best_world(
    worlds: &Worlds<'_>,
    genome: &Genome,
    (seed, budget): (u64, u64),
    through_time: bool,
) -> Result<(Outcome, u64)> {
    if through_time {
        let options = Options { budget: Some(budget), ..Options::default() };
        let finder = Finder { start: Start::Given(genome.clone()), options, seed, budget, has_rounds: false };
        return finder.run(worlds, &|_| Ok(())).map(|found| (found.outcome, found.worlds_tried));
    }
    let mut shortlist = Shortlist::default();
    let tried = try_whole(worlds, genome, (seed, budget), &mut shortlist, Shortlist::is_met)?;
    Ok((shortlist.finish(worlds.setting)?.1, tried))
}
