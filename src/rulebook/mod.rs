//! Rulebooks: a society's actions, groups, states, trades, traits and odds, read from data and compiled into tables.
//! `world::society` runs them.

mod chains;
mod chances;
mod deeds;
mod dials;
mod effects;
mod layers;
mod limits;
mod odds;
mod roles;
mod rule;
mod shape;
mod standings;
mod switches;
mod words;
mod written;

use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

pub(crate) use chances::Chance;
pub(crate) use dials::Dial;
pub(crate) use effects::{Effect, Verb};
pub(crate) use layers::Layers;
pub(crate) use limits::{Limit, MAX_RATE, Mechanism, Mechanisms};
pub(crate) use odds::{Odds, PROFILE_TRAITS};
pub(crate) use roles::{Casting, Link, Mark, Question, Source, Test};
pub(crate) use rule::{Rule, When};
pub(crate) use shape::{MOST_EVENTS, MOST_PEOPLE, Shape};
pub(crate) use standings::{GroupKind, StandingId, Succession};
pub(crate) use written::{OneOrMore, RulebookFile};

use crate::chronicle::{Action, Detail, Vocabulary};
use crate::error::Faults;
use crate::input::{Document, find_name, unknown};
use crate::sift::{Line, check_word};
use standings::{OwnTrait, Standing};
use written::WrittenOdds;

/// A society's steps in a year. Day 0 is in spring.
pub(crate) const YEAR: i32 = 4;
pub(crate) const ADULT_AGE: i32 = 18;
pub(crate) const APPRENTICE_AGE: i32 = 14;
/// The most that temperament multiplies the odds of an unprompted action by, which bounds the tries that fail.
pub(crate) const MOST_FACTOR: f32 = 4.0;
/// Of each kind: actions, groups, states and so on.
const MOST_ENTRIES: usize = 4000;

/// What a rulebook needs to know of the setting.
pub(crate) struct World<'a> {
    pub mechanisms: Mechanisms,
    pub rule_out: &'a [Limit],
    pub population: u32,
    pub start_year: i32,
    pub adopts: bool,
}

/// Unprompted rules, to draw from by their odds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lottery {
    pub rules: Vec<usize>,
    /// The running total of the tries that they get each season.
    pub totals: Vec<f32>,
}

/// Every rulebook of a setting, as one.
#[derive(Clone, Debug)]
pub(crate) struct Rulebook {
    pub vocabulary: Vocabulary,
    pub standings: Vec<Standing>,
    pub groups: Vec<GroupKind>,
    /// The profile's traits, and then `traits`.
    trait_names: Vec<String>,
    pub traits: Vec<OwnTrait>,
    /// Each with the running total of their weights.
    pub trades: Vec<(Detail, f32)>,
    /// By `Chance`.
    pub chances: Vec<Odds>,
    pub rules: Vec<Rule>,
    /// How often an adult's thoughts turn to courting or children.
    pub household_rate: f32,
    pub dials: Vec<Dial>,
    /// By `Mechanism`, an index into `dials`.
    mechanism_dials: [Option<usize>; Mechanism::ALL.len()],
    /// What anyone may do, and by standing, what only its holders may.
    pub for_anyone: Lottery,
    pub for_holders: Vec<Lottery>,
    /// The unprompted rules that have no subject.
    pub happenings: Vec<usize>,
    /// By action: the rules that react to it, those that may take its place, and whether a reaction looks back at it.
    pub reactions: Vec<Vec<usize>>,
    pub replacements: Vec<Vec<usize>>,
    pub is_remembered: Vec<bool>,
    /// By action.
    emitted: Vec<bool>,
    rule_out: Vec<Limit>,
    /// Its plain wording, as a theme. `None` if it has none.
    pub words: Option<Arc<Value>>,
    /// Each with its file, and its place in that file's list. The later hide the earlier.
    pub archetypes: Arc<[(Arc<Document>, usize, Value)]>,
}

impl Rulebook {
    /// Faults go to the errors of `layers`, or for a rulebook that is written out in the setting, to `listed`.
    pub fn compile(layers: &mut Layers, world: &World<'_>, listed: &mut Faults) -> Option<Self> {
        let mut faults = Faults::default();
        let book = layers.merged(&mut faults).and_then(|file| Self::from_file(file, world, &mut faults));
        let is_sound = faults.is_empty();
        layers.blame(faults, listed);
        book.filter(|_| is_sound).map(|book| Self { archetypes: layers.archetypes().into(), ..book })
    }

    fn from_file(file: RulebookFile, world: &World<'_>, faults: &mut Faults) -> Option<Self> {
        let sizes = [file.actions.len(), file.groups.len(), file.states.len(), file.traits.len(), file.trades.len()];
        if sizes.iter().any(|&size| size > MOST_ENTRIES) {
            faults.add("", format!("more than the limit of {MOST_ENTRIES} entries of one kind; list fewer"));
            return None;
        }
        let mut book = Self {
            vocabulary: Vocabulary::of_society(),
            standings: Vec::new(),
            groups: Vec::new(),
            trait_names: Vec::new(),
            traits: Vec::new(),
            trades: Vec::new(),
            chances: Vec::new(),
            rules: Vec::new(),
            household_rate: world.mechanisms.rate(Mechanism::Households),
            dials: Vec::new(),
            mechanism_dials: Default::default(),
            for_anyone: Lottery::default(),
            for_holders: Vec::new(),
            happenings: Vec::new(),
            reactions: Vec::new(),
            replacements: Vec::new(),
            is_remembered: Vec::new(),
            emitted: Vec::new(),
            rule_out: [world.rule_out, &file.rule_out].concat(),
            words: None,
            archetypes: Arc::default(),
        };
        book.add_mechanism_dials(world);
        book.add_standings(&file, world, faults);
        book.add_chances(&file, world, faults);
        book.name_actions(&file, faults);
        for (name, written) in kept(&file.actions) {
            let rule =
                faults.within(&format!("actions.{name}"), |faults| Rule::read(name, written, &mut book, world, faults));
            book.rules.extend(rule);
        }
        book.words = words::theme(&book, &file, faults).map(Arc::new);
        book.index_reactions(faults);
        book.check_chains(faults);
        book.switch_off(&file.off, world, faults);
        book.fill_lotteries();
        Some(book)
    }

    fn add_chances(&mut self, file: &RulebookFile, world: &World<'_>, faults: &mut Faults) {
        self.chances = vec![Odds::default(); Chance::NAMES.len()];
        for (name, value) in &file.chances {
            faults.within(&format!("chances.{name}"), |faults| {
                let Some(index) = find_name(name, Chance::NAMES) else {
                    return faults.add("", unknown("chance", name, Chance::NAMES));
                };
                let Some(written) = Document::read_part::<WrittenOdds>(value, faults) else { return };
                let path = format!("chances.{}", Chance::NAMES[index]);
                let odds = self.read_odds(path, (&written.odds, 10.0), written.mechanism, world, faults);
                let read =
                    |faults: &mut Faults| odds.leaning(&written.traits, &["self", "other"], &self.trait_names, faults);
                self.chances[index] = faults.within("traits", read);
            });
        }
    }

    /// Comes before the rules are read, since one may react to a later one. Faulty patterns are reported with them.
    fn name_actions(&mut self, file: &RulebookFile, faults: &mut Faults) {
        for (name, written) in kept(&file.actions) {
            let Ok(line) = Line::parse(&rule::event_text(name, written)) else { continue };
            let field = format!("actions.{name}.event");
            for name in &line.actions {
                if self.standing(name).is_some_and(|id| self.standings[id].group.is_some()) {
                    faults.add(&field, format!("`{name}` is a group or rank too; rename one"));
                }
                let known = self.vocabulary.find_action(name);
                let action = known.or_else(|| self.vocabulary.add_action(&symbol(name)));
                self.vocabulary
                    .mutual
                    .extend(action.filter(|action| written.mutual && action.index() >= Action::STANDARD_NAMES.len()));
            }
            line.details.iter().for_each(|detail| _ = self.add_detail(detail, &field, faults));
        }
    }

    fn add_detail(&mut self, name: &str, field: &str, faults: &mut Faults) -> Detail {
        let name = symbol(name);
        let added = check_word(&name).and_then(|()| {
            let detail = self.vocabulary.find_detail(&name).or_else(|| self.vocabulary.add_detail(&name));
            detail.ok_or_else(|| "more than the limit of 65,536 different names; use fewer".to_owned())
        });
        added.map_err(|message| faults.add(field, message)).unwrap_or(Detail::FEMALE)
    }

    fn index_reactions(&mut self, faults: &mut Faults) {
        let count = self.vocabulary.action_names().len();
        (self.reactions, self.replacements) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        self.is_remembered = vec![false; count];
        let actions = |shape: &Shape| match &shape.actions[..] {
            [] => (0..count).collect::<Vec<_>>(),
            actions => actions.iter().map(|action| action.index()).collect(),
        };
        for (index, rule) in self.rules.iter().enumerate() {
            match &rule.when {
                When::Unprompted => {}
                When::After(shapes) => {
                    actions(&shapes[0]).into_iter().for_each(|action| self.reactions[action].push(index));
                    shapes[1..].iter().flat_map(actions).for_each(|action| self.is_remembered[action] = true);
                }
                When::InsteadOf(shape) => {
                    actions(shape).into_iter().for_each(|action| self.replacements[action].push(index));
                    let is_of_a_rule = |action: &Action| self.rules.iter().any(|rule| rule.action() == Some(*action));
                    if let Some(action) = shape.actions.iter().find(|action| !is_of_a_rule(action)) {
                        let name = self.vocabulary.action_name(*action);
                        let message =
                            format!("no rulebook's action records `{name}`; use `after`, or change its `chances`");
                        faults.add(&format!("actions.{}.instead_of", rule.name), message);
                    }
                }
            }
        }
    }

    fn fill_lotteries(&mut self) {
        (self.for_anyone, self.happenings) = Default::default();
        self.for_holders = self.standings.iter().map(|_| Lottery::default()).collect();
        let is_open = |(_, rule): &(usize, &Rule)| matches!(rule.when, When::Unprompted) && rule.barred.is_none();
        for (index, rule) in self.rules.iter().enumerate().filter(is_open) {
            let add = |lottery: &mut Lottery| {
                let tries = rule.odds_a_season() * rule.odds.greatest_factor.min(MOST_FACTOR);
                lottery.totals.push(lottery.totals.last().unwrap_or(&0.0) + tries);
                lottery.rules.push(index);
            };
            match &rule.gate[..] {
                _ if rule.plan.is_empty() => self.happenings.push(index),
                [] => add(&mut self.for_anyone),
                gate => gate.iter().for_each(|&standing| add(&mut self.for_holders[standing])),
            }
        }
    }

    /// The actions that are not built in.
    pub fn own_actions(&self) -> impl Iterator<Item = &str> {
        self.vocabulary.action_names().skip(Action::STANDARD_NAMES.len())
    }

    /// Whether this world can ever record `action`.
    #[inline]
    pub fn emits(&self, action: Action) -> bool {
        self.emitted.get(action.index()) == Some(&true)
    }

    pub fn allows(&self, limit: Limit) -> bool {
        let implied = matches!(limit, Limit::Killing | Limit::Maiming) && self.rule_out.contains(&Limit::Violence);
        !implied && !self.rule_out.contains(&limit)
    }
}

impl Rule {
    /// An unprompted action's odds in each season in which it can happen.
    pub fn odds_a_season(&self) -> f32 {
        if self.season.is_some() { self.odds.base } else { self.odds.base / YEAR as f32 }
    }
}

/// The entries that have not been removed.
fn kept<T>(entries: &IndexMap<String, Option<T>>) -> impl Iterator<Item = (&String, &T)> {
    entries.iter().filter_map(|(name, entry)| Some((name, entry.as_ref()?)))
}

/// A name as the log spells it: "In debt" is `in-debt`.
fn symbol(name: &str) -> String {
    name.split(|letter: char| letter.is_whitespace() || letter == '_')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase()
}

fn in_seasons(years: f32) -> i32 {
    (years * YEAR as f32).round() as i32
}

/// A number of years, or the fewest and the most, as at least one season.
fn seasons(field: &str, years: &[f32], faults: &mut Faults) -> Option<RangeInclusive<i32>> {
    let (least, most) = (*years.first()?, *years.last()?);
    if years.len() > 2 || least < 0.0 || least > most || most > 1000.0 {
        faults.add(field, "give a number of years up to 1000, or [fewest, most]");
        return None;
    }
    Some(in_seasons(least).max(1)..=in_seasons(most).max(1))
}
