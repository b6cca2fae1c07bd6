//! The flags that shape an offer.

use crate::director::{Method, Options, Pool, Rules};
use crate::error::{Error, Result};
use crate::input::parse_number;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Search {
    /// The nearest quests that the rules allow, loosened by --variety
    Default,
    /// The genetic algorithm of Utsch, Pappa and Chaimowicz, in which --at-least only sets a penalty
    Paper,
}

#[derive(clap::Args)]
pub(in crate::cli) struct OfferFlags {
    /// The fewest quests in an offer [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    at_least: Option<u16>,
    /// How much replays differ: 0 always offers the best set, and 1 any set [default: 0.65]
    #[arg(long, value_name = "0..1", value_parser = parse_share, allow_negative_numbers = true)]
    variety: Option<f64>,
    /// How to search for a set
    #[arg(long, value_enum, ignore_case = true)]
    search: Option<Search>,
    /// The size of the paper's population [default: 3000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=100_000))]
    population: Option<u32>,
    /// How many generations the paper's search breeds [default: 150]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=10_000))]
    generations: Option<u32>,
}

impl OfferFlags {
    /// `options`, with the flags that were given in place of its own.
    pub fn apply_to(&self, options: Options) -> Result<Options> {
        let search = match self.search {
            None => options.search,
            Some(Search::Default) => Method::Default,
            Some(Search::Paper) => Method::Paper,
        };
        if search == Method::Paper && self.variety.is_some() {
            return Err(Error::input("the paper's search has no --variety; drop it, or drop --search paper"));
        }
        if search != Method::Paper && self.population.or(self.generations).is_some() {
            return Err(Error::input(
                "--population and --generations belong to the paper's search; add --search paper",
            ));
        }
        Ok(Options {
            search,
            at_least: self.at_least.map_or(options.at_least, usize::from),
            variety: self.variety.unwrap_or(options.variety),
            population: self.population.map_or(options.population, |size| size as usize),
            generations: self.generations.unwrap_or(options.generations),
            ..options
        })
    }
}

#[derive(clap::Args)]
pub(super) struct RuleFlags {
    /// Put these quests in every offer, for as long as they are open
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pin: Vec<String>,
    /// Offer no two quests from the same giver
    #[arg(long)]
    one_per_giver: bool,
    /// Include a quest that is strongest in the regiment where the player is weakest
    #[arg(long)]
    against_the_grain: bool,
    /// Let a run's offer hold a kind or a title twice, or a kind that was just played
    #[arg(long)]
    repeats: bool,
}

impl RuleFlags {
    /// The rules of `pool`, with these.
    pub fn add_to(&self, pool: &Pool) -> Result<Rules> {
        Error::all(
            self.pin
                .iter()
                .filter_map(|id| pool.require(id).err())
                .map(|error| Error::input(format!("--pin: {error}"))),
        )?;
        let mut rules = pool.rules().clone();
        rules.pinned.extend_from_slice(&self.pin);
        rules.one_per_giver |= self.one_per_giver;
        rules.against_the_grain |= self.against_the_grain;
        rules.varied &= !self.repeats;
        Ok(rules)
    }
}

pub(super) fn parse_share(text: &str) -> Result<f64, &'static str> {
    parse_number(&text.replace(',', ".")).filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}
