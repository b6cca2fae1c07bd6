//! What one goal costs another: the profiles that cannot serve one better without serving the other worse.

use rand::RngExt;
use serde_json::json;

use super::front::{Merits, front, ranked};
use super::quantity::{Quantity, figure, percent};
use super::{Answer, Question, profile_count};
use crate::english::count;
use crate::error::{Error, Result};
use crate::evolve::Problem;
use crate::input::{find_name, unknown};
use crate::output::File;
use crate::random;
use crate::report::plot::{Cloud, Dimension, Estimated, scatter};
use crate::report::tidy::{self, Row};
use crate::report::{Block, Finding, Grid, Report, Section};
use crate::setting::{Aim, Outcome, Setting};
use crate::stats;
use crate::tuning::{Estimate, Method, ProfileProblem, Worlds, genome_json};
use crate::world::Genome;

const POPULATION: usize = 24;
/// The worlds that judge a genome during the search.
const WORLDS_EACH: usize = 4;
/// The last population is measured afresh on this many worlds each, outside the budget.
const UNSEEN: u64 = 30;

pub(crate) struct TradeOff {
    setting: Setting,
    goals: [usize; 2],
    quantities: [Quantity; 2],
    generations: u64,
}

/// A set of profiles, and some of its worlds.
struct Trial {
    genome: Genome,
    worlds: Vec<Outcome>,
}

impl TradeOff {
    pub const USUAL_BUDGET: u64 = 3000;
    pub const LEAST_BUDGET: u64 = (POPULATION * WORLDS_EACH) as u64;

    /// `names` are two goals' archetypes, or their numbers from 1. A setting of two goals needs none.
    pub fn new(setting: Setting, names: &[String], budget: u64) -> Result<Self> {
        let archetypes: Vec<_> = setting.goals.iter().map(|goal| goal.archetype.name.as_str()).collect();
        let find = |name: &String| {
            let numbered = name.parse().ok().filter(|number| (1..=archetypes.len()).contains(number));
            let at = numbered.map(|number| number - 1).or_else(|| find_name(name, &archetypes));
            match at.ok_or_else(|| Error::input(unknown("goal", name, &archetypes)))? {
                at if numbered.is_none() && archetypes[at + 1..].contains(&archetypes[at]) => {
                    Err(Error::input(format!("several goals count `{name}`; give the number of one, counting from 1")))
                }
                at => Ok(at),
            }
        };
        let goals = match (names, archetypes.len()) {
            (_, ..2) => {
                return Err(Error::input(format!(
                    "{} has only one goal; add another to weigh it against",
                    setting.name
                )));
            }
            ([], 2) => [0, 1],
            ([first, second], _) if find(first)? != find(second)? => [find(first)?, find(second)?],
            _ => return Err(Error::input(format!("name two different goals of these: {}", archetypes.join(", ")))),
        };
        let quantities = goals.map(|goal| Quantity::of_goal(&setting, goal));
        Ok(Self { setting, goals, quantities, generations: (budget / Self::LEAST_BUDGET).max(1) })
    }

    /// More is better for a floor, less for a ceiling, and nearer for a target.
    fn merits(&self, trial: &Trial) -> Merits {
        [0, 1].map(|side| {
            let (at, goal) = (self.goals[side], &self.setting.goals[self.goals[side]]);
            let merit = |world: &Outcome| {
                let (actual, target) = goal.actual_and_target(world.goals[at].count, world.goals[at].population);
                match goal.aim {
                    Aim::AtLeast(_) | Aim::Maximize => actual,
                    Aim::AtMost(_) => -actual,
                    Aim::Count(_) | Aim::Share(_) => -(actual - target).abs(),
                }
            };
            // Adding 0 turns -0 into 0, which would otherwise sort apart.
            stats::mean(&Vec::from_iter(trial.worlds.iter().map(merit))).unwrap_or(0.0) + 0.0
        })
    }

    fn means(&self, trial: &Trial) -> [f64; 2] {
        self.quantities.each_ref().map(|quantity| stats::mean(&quantity.in_each(&trial.worlds)).unwrap_or(0.0))
    }

    /// The last population, and the means of every genome that was tried.
    fn search(&self, worlds: &Worlds<'_>, seed: u64) -> Result<(Vec<Genome>, Vec<[f64; 2]>)> {
        let problem = ProfileProblem::new(worlds, Method::Default, profile_count(&self.setting));
        let (mut population, mut tried) = (Vec::<Trial>::new(), Vec::new());
        for generation in 0..self.generations {
            let random = &mut random::stream(seed, "trade-off", generation);
            let newcomer = |_| {
                if population.is_empty() {
                    return problem.random(random);
                }
                // The population is in order, so the lower of two places wins a tournament.
                let mut place = || random.random_range(0..POPULATION).min(random.random_range(0..POPULATION));
                let [mut child, mut other] = [place(), place()].map(|place| population[place].genome.clone());
                problem.cross(&mut child, &mut other, random);
                problem.mutate(&mut child, random);
                child
            };
            let genomes: Vec<_> = (0..POPULATION).map(newcomer).collect();
            let each: Vec<_> = genomes.iter().flat_map(|genome| vec![genome.clone(); WORLDS_EACH]).collect();
            let outcomes = worlds.one_of_each(&each, random.random(), "trade-off world")?;
            for (genome, worlds) in genomes.into_iter().zip(outcomes.chunks(WORLDS_EACH)) {
                let trial = Trial { genome, worlds: worlds.to_vec() };
                tried.push(self.means(&trial));
                population.push(trial);
            }
            let order = ranked(&Vec::from_iter(population.iter().map(|trial| self.merits(trial))));
            let mut pool: Vec<_> = population.into_iter().map(Some).collect();
            population = order.into_iter().take(POPULATION).filter_map(|at| pool[at].take()).collect();
        }
        Ok((population.into_iter().map(|trial| trial.genome).collect(), tried))
    }

    /// How many of its worlds meet both goals.
    fn both_met(&self, trial: &Trial) -> usize {
        trial.worlds.iter().filter(|world| self.goals.iter().all(|&goal| world.goals[goal].met)).count()
    }

    fn findings(&self, front: &[Trial]) -> Vec<Finding> {
        let describe = |trial| {
            let ([first, second], [across, up]) = (self.means(trial).map(figure), &self.quantities);
            format!("{} averages {first} and {} {second}", across.name, up.name)
        };
        let shape = match front {
            [first, .., last] => {
                format!("At one end of the front, {}. At the other, {}.", describe(first), describe(last))
            }
            _ => format!(
                "One set of profiles did best on both, so they are not shown to conflict: {}.",
                describe(&front[0])
            ),
        };
        let likeliest = front.iter().map(|trial| self.both_met(trial)).enumerate().rev().max_by_key(|&(_, met)| met);
        let both = match likeliest {
            Some((at, met @ 1..)) => {
                format!("Number {} met both goals most often, in {met} of {UNSEEN} worlds.", at + 1)
            }
            _ => "No world of the front's profiles met both goals, though the search through time may find one."
                .to_owned(),
        };
        [shape, both].map(|text| Finding { scope: String::new(), text }).into()
    }
}

impl Question for TradeOff {
    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn worlds(&self) -> u64 {
        self.generations * Self::LEAST_BUDGET + POPULATION as u64 * UNSEEN
    }

    fn answer(&self, worlds: &Worlds<'_>, seed: u64) -> Result<Answer> {
        let (finalists, tried) = self.search(worlds, seed)?;
        let measure = |genome| Ok(Trial { worlds: worlds.sample(&genome, seed, "unseen", UNSEEN)?, genome });
        let measured = finalists.into_iter().map(measure).collect::<Result<Vec<_>>>()?;
        let places = front(&Vec::from_iter(measured.iter().map(|trial| self.merits(trial))), 0..measured.len());
        let mut pool: Vec<_> = measured.into_iter().map(Some).collect();
        let front: Vec<_> = places.into_iter().filter_map(|at| pool[at].take()).collect();

        let [across, up] = &self.quantities;
        let caption = format!(
            "The front: means on {UNSEEN} unseen worlds, with 95% intervals. Each one's profiles are in front/."
        );
        let mut table = Grid::new(caption, &["Number"], &[&across.name, &up.name, "Both met", "Every goal met"]);
        let (mut rows, mut marks, mut tables) = (Vec::<Row>::new(), Vec::new(), Vec::new());
        for (number, trial) in (1..).zip(&front) {
            let estimates = [across, up].map(|quantity| Estimate::of(&quantity.in_each(&trial.worlds), seed));
            let met = [self.both_met(trial), trial.worlds.iter().filter(|world| world.all_met()).count()];
            let shown =
                estimates.map(|one| format!("{} ({} to {})", figure(one.mean), figure(one.low), figure(one.high)));
            table.push(
                [number.to_string()].into_iter().chain(shown).chain(met.map(|met| percent(met, UNSEEN as usize))),
            );
            let [first, second] = estimates;
            rows.push(tidy::row(&json!({
                "number": number, "first": first.mean, "first_low": first.low, "first_high": first.high,
                "second": second.mean, "second_low": second.low, "second_high": second.high,
                "worlds": UNSEEN, "both_met": met[0], "all_met": met[1],
            })));
            marks.push(estimates.map(|one| Estimated { value: one.mean, low: one.low, high: one.high }));
            tables.push(File::json(format!("front/{number}.json"), &genome_json(&trial.genome, &self.setting.world)));
        }
        let lead = format!(
            "A search for both at once tried {}, on {WORLDS_EACH} worlds each. It heeded no other goal. The front holds those of \
             its last {POPULATION} that no other beat on both, when they were measured afresh.",
            count(tried.len(), "set") + " of profiles",
        );
        let dimensions = [across, up].map(|quantity| Dimension { name: &quantity.name, wanted: quantity.wanted });
        let svg = scatter(dimensions, &[Cloud { name: "tried", points: tried }], &marks)?;
        let caption =
            "The front, with 95% intervals. The others were judged on few worlds, so some lie beyond it by luck.";
        let blocks = vec![Block::figure("front", caption.to_owned(), svg), Block::Table(table.clone())];
        let report = Report {
            title: format!("The trade-off between {} and {} in {}", across.name, up.name, self.setting.name),
            lead: vec![
                format!("The goals are {} ({}) and {} ({}).", across.name, across.asked, up.name, up.asked),
                lead,
            ],
            findings: self.findings(&front),
            sections: vec![Section { heading: "The front".to_owned(), blocks }],
        };
        let results = json!({ "first": across.name, "second": up.name, "front": rows });
        tables.push(tidy::file("front.csv", rows)?);
        Ok(Answer { report, table, results, tables })
    }
}
