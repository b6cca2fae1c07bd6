//! Expressive range: the casts that a setting's worlds can have, beside those that it asks for.

use serde_json::json;

use super::quantity::{Quantity, figure, percent, with_world};
use super::{Answer, Question, profile_count};
use crate::english::{capitalised, count};
use crate::error::Result;
use crate::evolve::Problem;
use crate::random;
use crate::report::plot::{Cloud, Dimension, scatter};
use crate::report::tidy::{self, Row};
use crate::report::{Block, Finding, Grid, Report, Section};
use crate::setting::{Outcome, Setting};
use crate::stats;
use crate::tuning::{Method, Options, ProfileProblem, Profiles, Tuning, Worlds};
use crate::world::Genome;

/// The tuned profiles get one world for this many of the random ones'.
const RANDOM_TO_TUNED: u64 = 4;
/// Up to this many quantities, every pair has a plot. Of more, each is plotted against the next.
const MOST_IN_ALL_PAIRS: usize = 5;

pub(crate) struct Range {
    setting: Setting,
    tuned: Tuned,
    random_worlds: u64,
}

enum Tuned {
    Given(Genome),
    Sought(Box<Tuning>),
}

/// The worlds of random profiles, or of the tuned ones.
struct Sample {
    name: &'static str,
    worlds: Vec<Outcome>,
}

impl Range {
    pub const USUAL_WORLDS: u64 = 1000;

    /// Without `given` profiles, it tunes its own as `evolve` would.
    pub fn new(setting: Setting, given: Option<&Profiles>, random_worlds: u64, seed: u64) -> Result<Self> {
        let tuned = match given {
            Some(profiles) => Tuned::Given(profiles.for_rules(&setting.world)?),
            None => Tuned::Sought(Tuning::new(&setting, &Options::default(), seed)?.into()),
        };
        Ok(Self { setting, tuned, random_worlds })
    }

    fn samples(&self, worlds: &Worlds<'_>, seed: u64) -> Result<[Sample; 2]> {
        let problem = ProfileProblem::new(worlds, Method::Default, profile_count(&self.setting));
        let mut random = random::stream(seed, "range", 0);
        let genomes: Vec<_> = (0..self.random_worlds).map(|_| problem.random(&mut random)).collect();
        let of_random = worlds.one_of_each(&genomes, seed, "range world")?;
        let tuned = match &self.tuned {
            Tuned::Given(genome) => genome.clone(),
            Tuned::Sought(tuning) => tuning.clone().run(worlds, |_| Ok(()))?.genome,
        };
        let of_tuned = worlds.sample(&tuned, seed, "tuned world", self.random_worlds.div_ceil(RANDOM_TO_TUNED))?;
        Ok([Sample { name: "random", worlds: of_random }, Sample { name: "tuned", worlds: of_tuned }])
    }
}

impl Question for Range {
    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn worlds(&self) -> u64 {
        let tuning = if let Tuned::Sought(tuning) = &self.tuned { tuning.planned_worlds() } else { 0 };
        self.random_worlds + self.random_worlds.div_ceil(RANDOM_TO_TUNED) + tuning
    }

    fn answer(&self, worlds: &Worlds<'_>, seed: u64) -> Result<Answer> {
        let (samples, quantities) = (self.samples(worlds, seed)?, Quantity::all(&self.setting));
        let caption = "What the worlds had, and in how many of them that was as asked.";
        let figures = ["Least", "Lower quartile", "Median", "Upper quartile", "Most", "As asked"];
        let (mut table, mut spreads) = (Grid::new(caption, &["Quantity", "Asked", "Profiles"], &figures), Vec::new());
        for (quantity, sample) in
            quantities.iter().flat_map(|quantity| samples.iter().map(move |sample| (quantity, sample)))
        {
            let values = quantity.in_each(&sample.worlds);
            let Some(spread) = stats::describe(&values) else { continue };
            let as_asked = quantity.wanted.map(|_| values.iter().filter(|&&value| quantity.allows(value)).count());
            let labels = [quantity.name.clone(), quantity.asked.clone(), sample.name.to_owned()];
            let figures = [spread.min, spread.q1, spread.median, spread.q3, spread.max].map(figure);
            table.push(
                labels
                    .into_iter()
                    .chain(figures)
                    .chain([as_asked.map(|met| percent(met, values.len())).unwrap_or_default()]),
            );
            let mut row = tidy::row(&json!({ "quantity": quantity.name, "profiles": sample.name }));
            row.extend(tidy::row(&spread).into_iter().chain([("as_asked".to_owned(), json!(as_asked))]));
            spreads.push(row);
        }
        let plots = pairs(&quantities).into_iter().map(|pair| plot(pair, &samples)).collect::<Result<_>>()?;
        let [random, tuned] = samples.each_ref().map(|sample| count(sample.worlds.len(), "world"));
        let report = Report {
            title: format!("What casts {} can give", self.setting.name),
            lead: vec![format!(
                "{random} had random profiles, drawn as a search draws its first, and {tuned} had one set of tuned profiles. \
                 All are whole worlds: the search through time reaches further."
            )],
            findings: [overall(&samples)]
                .into_iter()
                .chain(quantities.iter().filter_map(|one| reach(one, &samples)))
                .collect(),
            sections: vec![
                Section { heading: "Ranges".to_owned(), blocks: vec![Block::Table(table.clone())] },
                Section { heading: "Casts".to_owned(), blocks: plots },
            ],
        };
        let rows = |sample: &Sample| -> Vec<Row> {
            let named = tidy::row(&json!({ "profiles": sample.name }));
            sample.worlds.iter().map(|world| with_world(named.clone(), &quantities, world)).collect()
        };
        let totals =
            samples.each_ref().map(|one| json!({ "profiles": one.name, "worlds": one.worlds.len(), "met": one.met() }));
        let results = json!({ "samples": totals, "ranges": spreads });
        let tables = vec![tidy::file("ranges.csv", spreads)?, tidy::file("worlds.csv", samples.iter().flat_map(rows))?];
        Ok(Answer { report, table, results, tables })
    }
}

impl Sample {
    fn met(&self) -> usize {
        self.worlds.iter().filter(|world| world.all_met()).count()
    }
}

fn overall(samples: &[Sample; 2]) -> Finding {
    let [random, tuned] = samples.each_ref().map(|sample| {
        format!("{} of {} ({})", sample.met(), sample.worlds.len(), percent(sample.met(), sample.worlds.len()))
    });
    let text =
        format!("Of the worlds of random profiles, {random} met every goal; of those of the tuned ones, {tuned}.");
    Finding { scope: String::new(), text }
}

/// How far a goal's quantity went, and whether that was ever as asked.
fn reach(quantity: &Quantity, samples: &[Sample]) -> Option<Finding> {
    let values: Vec<_> = samples.iter().flat_map(|sample| quantity.in_each(&sample.worlds)).collect();
    let spread = stats::describe(&values).filter(|_| quantity.is_of_a_goal())?;
    let mut text = format!("From {} to {}.", figure(spread.min), figure(spread.max));
    if !values.iter().any(|&value| quantity.allows(value)) {
        text += &format!(" No world had what is asked: {}.", quantity.asked);
    }
    Some(Finding { scope: capitalised(&quantity.name), text })
}

/// The number of characters is plotted only beside a lone goal.
fn pairs(all: &[Quantity]) -> Vec<[&Quantity; 2]> {
    let shown = &all[..(all.len() - 1).max(2).min(all.len())];
    let pairs = (0..shown.len()).flat_map(|first| (first + 1..shown.len()).map(move |second| (first, second)));
    let plotted = pairs.filter(|(first, second)| shown.len() <= MOST_IN_ALL_PAIRS || *second == first + 1);
    plotted.map(|(first, second)| [&shown[first], &shown[second]]).collect()
}

fn plot([across, up]: [&Quantity; 2], samples: &[Sample; 2]) -> Result<Block> {
    let clouds = samples.each_ref().map(|sample| Cloud {
        name: sample.name,
        points: sample.worlds.iter().map(|world| [across.of(world), up.of(world)]).collect(),
    });
    let svg = scatter([across, up].map(|one| Dimension { name: &one.name, wanted: one.wanted }), &clouds, &[])?;
    let caption = format!(
        "{} against {}. A circle's area is its share of the worlds of its colour.",
        capitalised(&up.name),
        across.name
    );
    Ok(Block::figure(&format!("{} {}", across.name, up.name), caption, svg))
}
