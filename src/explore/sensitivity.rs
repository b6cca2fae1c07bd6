//! Which alleles and rates move which archetypes.

use rand::RngExt;
use serde_json::json;

use super::design::{Design, Effect};
use super::quantity::{Quantity, figure, with_world};
use super::{Answer, Question, counting_too};
use crate::english::{capitalised, count};
use crate::error::{Error, Result};
use crate::input::{Document, Project};
use crate::random;
use crate::report::plot::{Bar, intervals};
use crate::report::tidy::{self, Row};
use crate::report::{Block, Entry, Finding, Grid, Report, Section, numbers};
use crate::rulebook::{MAX_RATE, Mechanism};
use crate::setting::Setting;
use crate::stats::{self, Adjustment};
use crate::tuning::Worlds;
use crate::world::{ALLELES, Genome, Rules};

const ALPHA: f64 = 0.05;
/// A rate with no range of its own is varied by this share of it, each way.
const LEEWAY: f32 = 0.5;
/// How many factors a finding names in each direction.
const MOST_NAMED: usize = 4;

pub(crate) struct Sensitivity {
    setting: Setting,
    /// The alleles, and then the dials.
    factors: Vec<String>,
    runs: usize,
}

/// What the factors do to one quantity.
struct Response<'a> {
    quantity: &'a Quantity,
    mean: f64,
    effects: Vec<Effect>,
    /// For each factor, its p after Holm's correction over all factors and quantities.
    adjusted: Vec<Option<f64>>,
}

impl Sensitivity {
    pub const USUAL_WORLDS: u64 = 1024;

    /// It takes the largest power of two that `worlds` allows.
    pub fn new(setting: &Setting, counted: &[String], worlds: u64) -> Result<Self> {
        let setting = Setting { world: with_free_rates(setting)?, ..counting_too(setting, counted)? };
        let alleles = setting.world.allele_names().iter().map(|&name| name.to_owned());
        let factors: Vec<_> = alleles.chain(setting.world.dials().iter().map(|dial| dial.name.clone())).collect();
        let fewest = Design::fewest_runs(factors.len());
        if worlds < fewest as u64 {
            let factors = factors.len();
            return Err(Error::input(format!(
                "{worlds} worlds are too few for {factors} factors; use at least {fewest}"
            )));
        }
        Ok(Self { setting, factors, runs: 1 << worlds.ilog2() })
    }

    /// The same profile for everyone, at `shares` of each factor's range.
    fn genome(&self, shares: &[f64]) -> Genome {
        let dials = self.setting.world.dials().iter().zip(&shares[ALLELES..]).map(|(dial, &share)| dial.at(share));
        Genome { profiles: vec![std::array::from_fn(|allele| shares[allele])], dials: dials.collect() }
    }

    fn finding(&self, response: &Response<'_>) -> Finding {
        let movers = |verb: &str, sign: f64| {
            let factors =
                response.ranked().filter(|&at| response.is_moved_by(at) && response.effects[at].effect * sign > 0.0);
            let mut named: Vec<_> =
                factors.map(|at| format!("{} ({})", self.factors[at], signed(response.effects[at].effect))).collect();
            let more = named.split_off(named.len().min(MOST_NAMED)).len();
            named.extend((more > 0).then(|| format!("{more} more")));
            (!named.is_empty()).then(|| format!(" It {verb} with {}.", numbers::list(named, "and")))
        };
        let moves: String = [movers("rises", 1.0), movers("falls", -1.0)].into_iter().flatten().collect();
        let explained: f64 = response.effects.iter().map(|effect| effect.share_of_variance).sum();
        let rest = match moves.as_str() {
            "" if response.effects.iter().all(|effect| effect.p.is_none()) => {
                " It was the same in every world.".to_owned()
            }
            "" => " No one factor is shown to move it.".to_owned(),
            _ => format!("{moves} Taken singly, the factors account for {:.0}% of its variance.", 100.0 * explained),
        };
        Finding {
            scope: capitalised(&response.quantity.name),
            text: format!("The mean is {}.{rest}", figure(response.mean)),
        }
    }

    fn grid(&self, responses: &[Response<'_>]) -> Grid {
        let names: Vec<_> = responses.iter().map(|response| response.quantity.name.as_str()).collect();
        let caption = "The effect of each factor. A star marks those shown to differ from 0, and the tint grows with the share of \
                       the variance that an effect accounts for.";
        let mut grid = Grid::new(caption, &["Factor"], &names);
        for (at, factor) in self.factors.iter().enumerate() {
            let entry = |response: &Response<'_>| {
                let (Effect { effect, share_of_variance, .. }, strong) =
                    (response.effects[at], response.is_moved_by(at));
                let text = signed(effect) + if strong { "*" } else { "" };
                Entry { text, strong, shade: strong.then(|| (2.0 * share_of_variance.sqrt()).min(1.0)) }
            };
            grid.push([Entry::from(factor.clone())].into_iter().chain(responses.iter().map(entry)));
        }
        grid
    }

    fn plot(&self, response: &Response<'_>) -> Result<Block> {
        let bar = |at: usize| {
            let Effect { effect, low, high, .. } = response.effects[at];
            Bar { name: &self.factors[at], value: effect, low, high, is_strong: response.is_moved_by(at) }
        };
        let name = &response.quantity.name;
        let svg = intervals(&Vec::from_iter(response.ranked().map(bar)), &format!("effect on {name}"))?;
        let caption = format!(
            "Effects on {name}, with 95% intervals. Grey ones are not shown to differ from 0, given how many are tested."
        );
        Ok(Block::figure(name, caption, svg))
    }

    fn method(&self) -> String {
        let dials = self.setting.world.dials();
        let ranges = dials.iter().map(|dial| format!("{} from {} to {}", dial.name, dial.low, dial.high));
        let rates = if dials.is_empty() {
            String::new()
        } else {
            format!(" The rates are {}.", Vec::from_iter(ranges).join(", "))
        };
        format!(
            "Each world has one profile, whose alleles run from 0 to 1.{rates} Each factor is drawn from the upper half of its \
             range in half of the worlds, evenly with every other. Intervals are Student's, from the variance that the factors \
             do not account for singly. An effect is shown to differ from 0 if p < {ALPHA} after Holm's correction over the whole \
             table. A factor that matters only in the middle of its range, or only by its difference between profiles, will not show."
        )
    }
}

impl Question for Sensitivity {
    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn worlds(&self) -> u64 {
        self.runs as u64
    }

    fn answer(&self, worlds: &Worlds<'_>, seed: u64) -> Result<Answer> {
        let (mut random, factors) = (random::stream(seed, "sensitivity", 0), self.factors.len());
        let design = Design::new(factors, self.runs, &mut random);
        let mut share = |run, factor| (f64::from(design.is_high(run, factor)) + random.random::<f64>()) / 2.0;
        let genomes: Vec<_> =
            (0..self.runs).map(|run| self.genome(&Vec::from_iter((0..factors).map(|at| share(run, at))))).collect();
        let outcomes = worlds.one_of_each(&genomes, seed, "sensitivity world")?;

        let quantities = Quantity::all(&self.setting);
        let values: Vec<_> = quantities.iter().map(|quantity| quantity.in_each(&outcomes)).collect();
        let effects: Vec<_> = values.iter().map(|values| design.effects(values)).collect();
        let adjusted =
            stats::adjust(&Vec::from_iter(effects.iter().flatten().map(|effect| effect.p)), Adjustment::Holm);
        let response = |(at, quantity): (usize, _)| Response {
            quantity,
            mean: stats::mean(&values[at]).unwrap_or(0.0),
            effects: effects[at].clone(),
            adjusted: adjusted[at * factors..][..factors].to_vec(),
        };
        let responses: Vec<_> = quantities.iter().enumerate().map(response).collect();

        let rows: Vec<_> = responses.iter().flat_map(|response| response.rows(&self.factors)).collect();
        let world_rows = genomes.iter().zip(&outcomes).map(|(genome, world)| {
            let settings = genome.profiles[0].iter().chain(&genome.dials).map(|&value| json!(value));
            with_world(self.factors.iter().cloned().zip(settings).collect(), &quantities, world)
        });
        let table = self.grid(&responses);
        let plots = responses.iter().map(|response| self.plot(response)).collect::<Result<_>>()?;
        let report = Report {
            title: format!("What moves the archetypes of {}", self.setting.name),
            lead: vec![format!(
                "{} were varied together over {}. A factor's effect is how much more the upper half of its range gives than the lower.",
                count(factors, "factor"),
                count(self.runs, "world"),
            )],
            findings: responses.iter().map(|response| self.finding(response)).collect(),
            sections: vec![
                Section { heading: "Effects".to_owned(), blocks: vec![Block::Table(table.clone())] },
                Section { heading: "Intervals".to_owned(), blocks: plots },
                Section { heading: "Method".to_owned(), blocks: vec![Block::Text(self.method())] },
            ],
        };
        let results = json!({ "worlds": self.runs, "effects": rows });
        Ok(Answer {
            report,
            table,
            results,
            tables: vec![tidy::file("effects.csv", rows)?, tidy::file("worlds.csv", world_rows)?],
        })
    }
}

impl Response<'_> {
    fn is_moved_by(&self, factor: usize) -> bool {
        self.adjusted[factor].is_some_and(|p| p < ALPHA)
    }

    /// The factors, those of the largest effects first.
    fn ranked(&self) -> impl Iterator<Item = usize> + use<> {
        let mut factors: Vec<_> = (0..self.effects.len()).collect();
        factors
            .sort_by(|&first, &second| self.effects[second].effect.abs().total_cmp(&self.effects[first].effect.abs()));
        factors.into_iter()
    }

    fn rows(&self, factors: &[String]) -> Vec<Row> {
        let row = |(at, factor)| {
            let mut row = tidy::row(&json!({ "quantity": self.quantity.name, "factor": factor }));
            row.extend(tidy::row(&self.effects[at]));
            row.insert("p_holm".to_owned(), json!(self.adjusted[at]));
            row
        };
        factors.iter().enumerate().map(row).collect()
    }
}

/// The world of `setting`, with a range for each of its mechanisms that is on and has none.
fn with_free_rates(setting: &Setting) -> Result<Rules> {
    let Rules::Society(config) = &setting.world else { return Ok(setting.world.clone()) };
    let mut written = json!(setting);
    for mechanism in Mechanism::ALL {
        let rate = config.mechanisms[mechanism];
        if rate.is_on() && rate.range.is_none() {
            let range = [rate.value * (1.0 - LEEWAY), (rate.value * (1.0 + LEEWAY)).min(MAX_RATE)];
            written["world"]["mechanisms"][mechanism.name()] = json!(range);
        }
    }
    Ok(Setting::from_document(&Document::from_value(&setting.name, written).upgrade(&[])?, &Project::default())?.world)
}

fn signed(value: f64) -> String {
    match figure(value.abs()) {
        size if size.trim_matches(['0', '.']).is_empty() => "0".to_owned(),
        size => format!("{}{size}", if value < 0.0 { '-' } else { '+' }),
    }
}
