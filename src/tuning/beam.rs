//! The search through time. It copies the worlds that are nearest to the goals part-way through their history, and runs
//! each copy on with new luck. So it reaches casts that whole worlds hardly ever have, and adds no event.

use super::{Shortlist, Worlds};
use crate::error::Result;
use crate::rulebook::YEAR;
use crate::setting::{Aim, Outcome, Scoreboard, Setting};
use crate::sift::Among;
use crate::world::{Genome, Route, Rules, Simulator};
use crate::{parallel, random};

/// When worlds are compared and copied, in years before the end of a history of `USUAL_YEARS`. They crowd towards the
/// end, when a count can least be undone.
const CHECKPOINTS: [f64; 16] = [45., 38., 31., 25., 20., 16., 12., 9., 7., 5., 3.5, 2.5, 1.5, 1., 0.5, 0.25];
const USUAL_YEARS: f64 = 75.0;
/// Further ones for goals that count the dead too, as shares of the time before the first of those.
const EARLY_CHECKPOINTS: [f64; 3] = [0.25, 0.5, 0.75];
/// The width of the first attempt. Each that fails is followed by one twice as wide.
const NARROWEST: usize = 16;
/// The width for a goal that has no end, and so no failure.
const OPEN_ENDED_WIDTH: usize = 128;
/// One world in this many is kept at each checkpoint, and one in this many begins.
const KEPT: usize = 8;
const BEGUN: usize = 4;
/// Whole worlds that are run first, to learn how the counts of all who ever lived grow.
const PILOTS: usize = 6;
/// Limits for large worlds: on the turns of all attempts, and on the lives that are in memory at once.
const MOST_AGENT_DAYS: u64 = 120_000_000;
const MOST_LIVES: usize = 2_000_000;

/// A world part-way through its history, and how it came there.
struct Branch {
    simulator: Simulator,
    scoreboard: Scoreboard,
    route: Route,
    outcome: Outcome,
}

pub(super) struct Beam<'a> {
    worlds: &'a Worlds<'a>,
    /// The best first. It begins every other world, and all take turns at the rest.
    genomes: &'a [Genome],
    seed: u64,
    /// In order, ending with the last day.
    days: Vec<u32>,
    /// By checkpoint and goal: how much its count and its population have still to grow.
    growth: Vec<Vec<[f64; 2]>>,
    /// Days simulated, in all worlds.
    spent: u64,
    /// How many seeds have been drawn.
    draws: u64,
}

impl<'a> Beam<'a> {
    pub fn new(worlds: &'a Worlds<'a>, genomes: &'a [Genome], seed: u64) -> Self {
        let days = checkpoints(worlds.setting);
        let growth = vec![vec![[0.0; 2]; worlds.setting.goals.len()]; days.len()];
        Self { worlds, genomes, seed, days, growth, spent: 0, draws: 0 }
    }

    /// Adds finished worlds to `shortlist` until one meets the setting, and returns what that cost in whole worlds,
    /// which is at most `budget`.
    pub fn run(mut self, budget: u64, shortlist: &mut Shortlist) -> Result<u64> {
        let (setting, length) = (self.worlds.setting, u64::from(self.worlds.setting.world.days()));
        let is_open_ended = setting.goals.iter().any(|goal| goal.aim == Aim::Maximize);
        let Some(census) = shortlist.best().map(|(_, outcome)| outcome.census) else { return Ok(0) };
        let budget = budget.min(MOST_AGENT_DAYS / census.agent_days.max(1)) * length;
        let mut width = if is_open_ended { OPEN_ENDED_WIDTH } else { NARROWEST };
        let mut is_wanted = is_open_ended || !shortlist.is_met();
        if is_wanted && counts_the_dead(setting) && budget >= 4 * PILOTS as u64 * length {
            self.run_pilots(shortlist)?;
        }
        while is_wanted {
            let affordable = (budget - self.spent) / self.cost(BEGUN).max(1) * BEGUN as u64;
            let width_now =
                width.min(affordable.min(1 << 20) as usize).min((MOST_LIVES / census.characters.max(1)).max(BEGUN));
            if width_now == 0 {
                break;
            }
            self.attempt(width_now, shortlist)?;
            (width, is_wanted) = (width_now * 2, !shortlist.is_met());
        }
        Ok(self.spent.div_ceil(length))
    }

    /// The days that an attempt simulates.
    fn cost(&self, width: usize) -> u64 {
        let (first, last) = (u64::from(self.days[0]), u64::from(self.days[self.days.len() - 1]));
        (width / BEGUN) as u64 * first + width as u64 * (last - first)
    }

    fn attempt(&mut self, width: usize, shortlist: &mut Shortlist) -> Result<()> {
        let mut branches = self.begin(width / BEGUN)?;
        for checkpoint in 1..self.days.len() {
            let mut ranked: Vec<_> =
                branches.into_iter().map(|branch| (self.promise(&branch.outcome, checkpoint - 1), branch)).collect();
            ranked
                .sort_by(|(first, _), (second, _)| second[0].total_cmp(&first[0]).then(second[1].total_cmp(&first[1])));
            ranked.truncate(width.div_ceil(KEPT));
            let parents: Vec<_> = ranked.iter().map(|(_, branch)| branch).cycle().take(width).collect();
            branches = self.go_on(&parents, checkpoint)?;
        }
        branches.into_iter().for_each(|branch| shortlist.add(branch.route, branch.outcome));
        Ok(())
    }

    fn run_pilots(&mut self, shortlist: &mut Shortlist) -> Result<()> {
        let (goals, mut branches, mut means) = (&self.worlds.setting.goals, self.begin(PILOTS)?, Vec::new());
        for checkpoint in 0..self.days.len() {
            if checkpoint > 0 {
                branches = self.go_on(&Vec::from_iter(&branches), checkpoint)?;
            }
            let mean = |goal: usize| {
                let counts = branches.iter().map(|branch| branch.outcome.goals[goal]);
                let totals = counts.fold([0; 2], |[count, all], got| [count + got.count, all + got.population]);
                totals.map(|total| if goals[goal].among == Among::All { total as f64 / PILOTS as f64 } else { 0.0 })
            };
            means.push((0..goals.len()).map(mean).collect::<Vec<_>>());
        }
        let last = means[means.len() - 1].clone();
        let growth = |now: &Vec<[f64; 2]>| {
            now.iter().zip(&last).map(|(now, last)| [last[0] - now[0], last[1] - now[1]]).collect()
        };
        self.growth = means.iter().map(growth).collect();
        branches.into_iter().for_each(|branch| shortlist.add(branch.route, branch.outcome));
        Ok(())
    }

    /// How near to the goals a world is likely to end, and then its fitness. Higher is better.
    fn promise(&self, outcome: &Outcome, checkpoint: usize) -> [f64; 2] {
        let goals = &self.worlds.setting.goals;
        let heaviest = goals.iter().map(|goal| goal.weight).fold(f64::MIN_POSITIVE, f64::max);
        let gaps = goals.iter().zip(&outcome.goals).zip(&self.growth[checkpoint]).map(|((goal, got), growth)| {
            // Every goal must be met in the end, however little it weighs.
            (goal.weight / heaviest).max(0.1)
                * goal.gap(got.count as f64 + growth[0], got.population as f64 + growth[1])
        });
        [-gaps.sum::<f64>() - outcome.uncast as f64, outcome.fitness]
    }

    fn draw_seed(&mut self) -> u64 {
        self.draws += 1;
        random::derive(self.seed, "turning", self.draws)
    }

    /// That many new worlds, at the first checkpoint.
    fn begin(&mut self, count: usize) -> Result<Vec<Branch>> {
        let (setting, genomes, day) = (self.worlds.setting, self.genomes, self.days[0]);
        let genome = |index: usize| &genomes[if index.is_multiple_of(2) { 0 } else { index / 2 % genomes.len() }];
        let routes: Vec<_> = (0..count).map(|index| Route::straight(genome(index), self.draw_seed())).collect();
        let empty = (Simulator::new(&setting.world), Scoreboard::new(setting));
        let begin = |route: &Route| {
            self.worlds.check_stop()?;
            let (mut simulator, mut scoreboard) = empty.clone();
            simulator.start(&route.genome, route.seed, &mut scoreboard.sieve);
            Ok(Branch::reach(day, simulator, scoreboard, route.clone()))
        };
        let branches = parallel::map(&routes, begin).into_iter().collect();
        self.spend(count, day);
        branches
    }

    /// A copy of each of `parents`, taken on to `checkpoint` with a new seed.
    fn go_on(&mut self, parents: &[&Branch], checkpoint: usize) -> Result<Vec<Branch>> {
        let (from, to) = (self.days[checkpoint - 1], self.days[checkpoint]);
        let copies: Vec<_> = parents.iter().map(|&parent| (parent, self.draw_seed())).collect();
        let go_on = |&(parent, seed): &(&Branch, u64)| {
            self.worlds.check_stop()?;
            let (mut simulator, mut route) = (parent.simulator.clone(), parent.route.clone());
            simulator.reseed(seed);
            route.turnings.push((from, seed));
            Ok(Branch::reach(to, simulator, parent.scoreboard.clone(), route))
        };
        let branches = parallel::map(&copies, go_on).into_iter().collect();
        self.spend(parents.len(), to - from);
        branches
    }

    fn spend(&mut self, worlds: usize, days: u32) {
        let (length, before) = (u64::from(self.worlds.setting.world.days()), self.spent);
        self.spent += worlds as u64 * u64::from(days);
        (before / length..self.spent / length).for_each(|_| self.worlds.count_one());
    }
}

impl Branch {
    fn reach(day: u32, mut simulator: Simulator, mut scoreboard: Scoreboard, route: Route) -> Self {
        simulator.step(day - simulator.day(), &mut scoreboard.sieve);
        Self { outcome: scoreboard.outcome(&simulator), simulator, scoreboard, route }
    }
}

fn counts_the_dead(setting: &Setting) -> bool {
    setting.goals.iter().any(|goal| goal.among == Among::All)
}

/// The days on which worlds are compared, and then the last.
fn checkpoints(setting: &Setting) -> Vec<u32> {
    let length = f64::from(setting.world.days());
    let year = match setting.world {
        Rules::Society(_) => f64::from(YEAR).min(length / USUAL_YEARS),
        Rules::Classic(_) => length / USUAL_YEARS,
    };
    let late = CHECKPOINTS.map(|years| length - years * year);
    let early = EARLY_CHECKPOINTS.into_iter().filter(|_| counts_the_dead(setting)).map(|share| share * late[0]);
    let mut days: Vec<_> = early.chain(late).chain([length]).map(|day| day.round() as u32).collect();
    days.dedup();
    days
}
