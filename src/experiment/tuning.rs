//! The study `tuning`: a cell tunes a setting's profiles, then tries them on worlds that the search never saw.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::fields::Fields;
use super::study::{Measure, Outcome, Study};
use crate::error::{Error, Fault, Result};
use crate::input::{Collection, Document, Project, suggest, unknown};
use crate::report::Better;
use crate::setting::{self, ProfileCount, Scorer, Setting};
use crate::sift::{Among, Archetype};
use crate::tuning::{self, Method, Options, Tuning, Worlds};
use crate::world::{ALLELES, Genome};

/// The fields that the study reads itself. Any other field of a cell overrides a field of the setting.
const OWN_FIELDS: [&str; 7] = ["setting", "search", "budget", "unseen", "count", "tries", "through_time"];
const DEFAULT_UNSEEN: u64 = 100;
const MAX_UNSEEN: u64 = 100_000;
/// The name of the series of worlds on which winners are measured.
const SERIES: &str = "measured";
/// The measures that no one world has.
const OF_THE_SEARCH: [&str; 5] = ["search_score", "worlds", "found", "best_goals_met", "tries"];
/// The most worlds of one cell that get a row of their own.
const MAX_ROWS: usize = 1000;
const TRIAL_BUDGET: u64 = 100;
const TRIAL_WORLDS: u32 = 10;

/// A `Method`, or none.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Search {
    #[default]
    Default,
    Paper,
    Random,
    Untuned,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StudyFields {
    setting: Option<String>,
    search: Search,
    budget: Option<u64>,
    unseen: Option<u64>,
    count: Vec<String>,
    tries: Option<u64>,
    through_time: bool,
}

struct TuningStudy {
    setting: Setting,
    /// `None` for the baseline with no search.
    options: Option<Options>,
    unseen: u64,
    /// The archetypes to count that no goal counts already.
    counted: Vec<Arc<Archetype>>,
    /// How many worlds the winner gets to give one that meets every goal, and whether they are searched through time.
    tries: Option<(u64, bool)>,
}

pub(super) fn prepare(mut fields: Fields, project: &Project) -> Result<Box<dyn Study>> {
    let own = fields.take(&OWN_FIELDS).to_document()?.read_checked(|own: StudyFields, faults| {
        faults.require_range("unseen", own.unseen.unwrap_or(1), 1, MAX_UNSEEN);
        faults.require_range("tries", own.tries.unwrap_or(1), 1, MAX_UNSEEN);
        if own.through_time && own.tries.is_none() {
            faults.add("through_time", "needs `tries`, the worlds that it may spend; add that");
        }
        for path in fields.paths().filter(|path| suggest(path, OWN_FIELDS).is_some()) {
            faults.add(path, unknown("key", path, OWN_FIELDS));
        }
        Some(own)
    })?;
    let setting = match &own.setting {
        Some(name) => {
            let (document, project) = open_setting(name, project).map_err(|error| Fields::fault("setting", error))?;
            Setting::from_document(&fields.apply_to(document)?, &project)?
        }
        None if fields.has("goals") => Setting::from_document(&fields.to_document()?, project)?,
        None => {
            return Err(Error::input("no setting is named; add \"base\": { \"setting\": \"revenge\" }, or vary it"));
        }
    };
    let search = match own.search {
        Search::Default => Some(Method::Default),
        Search::Paper => Some(Method::Paper),
        Search::Random => Some(Method::Random),
        Search::Untuned => None,
    };
    let options = search.map(|search| Options { search, budget: own.budget, ..Options::default() });
    if let Some(options) = &options {
        Tuning::new(&setting, options, 0).map_err(|error| Fields::fault("budget", error))?;
    }
    let unknown = |fault: &Fault| Fields::fault("count", format!("in {}: {fault}", setting.name));
    let counted = tuning::find_counted(&setting, &own.count)
        .or_else(|error| Error::all(error.faults().iter().map(unknown)).map(|()| Vec::new()))?;
    let (unseen, tries) = (own.unseen.unwrap_or(DEFAULT_UNSEEN), own.tries.map(|tries| (tries, own.through_time)));
    Ok(Box::new(TuningStudy { setting, options, unseen, counted, tries }))
}

/// A path is taken from the plan's project, so that a plan means the same from any folder.
fn open_setting(name: &str, project: &Project) -> Result<(Document, Project)> {
    let (source, project) = match Collection::Settings.find(name, project)? {
        Some(source) => (source, project.clone()),
        None if project.has_file(name) || Path::new(name).extension().is_some() => {
            Collection::Settings.open(project, name)?
        }
        None => return Err(Error::input(unknown("setting", name, Collection::Settings.names(project)))),
    };
    Ok((Document::parse(source)?, project))
}

fn count_measure(archetype: &Archetype, among: Among) -> Measure {
    let (name, living) = (&archetype.name, if among == Among::All { "" } else { "living" });
    let key = ["count", living, name].join("_").replace("__", "_");
    Measure::new(key, format!("{living} {name} count").trim_start(), Better::Neither)
}

impl TuningStudy {
    /// A genome to measure, and what is known of it from its search.
    fn search(&self, seed: u64, stop: &AtomicBool) -> Result<(Genome, Outcome)> {
        let (rules, mut outcome) = (&self.setting.world, Outcome::default());
        let Some(options) = &self.options else {
            let genome = Genome::from(vec![[0.5; ALLELES]]);
            outcome.measures.insert("worlds".to_owned(), 0.0);
            return Ok((genome.clone(), Outcome { winner: tuning::genome_json(&genome, rules), ..outcome }));
        };
        let tuned = tuning::tune(&self.setting, options, seed, stop)?;
        let measures = [("search_score", tuned.search_score), ("worlds", tuned.simulations as f64)];
        outcome.measures.extend(measures.map(|(key, value)| (key.to_owned(), value)));
        outcome.curve = tuned.history.iter().map(|step| (step.simulations as f64, step.best)).collect();
        outcome.winner = tuned.to_json(rules);
        Ok((tuned.genome, outcome))
    }
}

impl Study for TuningStudy {
    fn inputs(&self) -> Value {
        let Setting { world, profiles, budget, goals, characters, authored, .. } = &self.setting;
        let cast = characters.iter().filter_map(|character| character.archetype.as_ref());
        let used = goals.iter().map(|goal| &goal.archetype).chain(cast).chain(&self.counted);
        let archetypes: Vec<&Archetype> = used
            .flat_map(|archetype| archetype.dependencies().into_iter().chain([archetype]))
            .map(Arc::as_ref)
            .collect();
        let inputs = [json!(world), json!(profiles), json!(budget), json!(goals), json!(characters), json!(archetypes)];
        // Cells that were stored before a setting could have events keep their keys.
        let events = (!authored.events.is_empty()).then(|| json!(authored.events));
        let tries = self.tries.map(|tries| json!(tries));
        inputs.into_iter().chain([json!(self.options), json!(self.unseen)]).chain(events).chain(tries).collect()
    }

    fn measures(&self) -> Vec<Measure> {
        let general = [
            Measure::new("score", "score on unseen worlds", Better::Higher),
            Measure::new("goals_met", "share of unseen worlds that meet every goal", Better::Higher),
            Measure::new("search_score", "score during the search", Better::Higher),
            Measure::new("worlds", "number of worlds spent", Better::Lower),
            Measure::new("characters", "number of characters", Better::Neither),
        ];
        let goals = self.setting.goals.iter().map(|goal| count_measure(&goal.archetype, goal.among));
        let counted = self.counted.iter().map(|archetype| count_measure(archetype, Among::All));
        let tries = [
            Measure::new("found", "success in finding a world that meets every goal", Better::Higher),
            Measure::new("best_goals_met", "share of the goals that the best world meets", Better::Higher),
            Measure::new("tries", "number of worlds tried", Better::Lower),
        ];
        general
            .into_iter()
            .chain(goals)
            .chain(counted)
            .chain(tries.into_iter().filter(|_| self.tries.is_some()))
            .collect()
    }

    fn axes(&self) -> (&'static str, &'static str) {
        ("worlds simulated", "estimated fitness of the best so far")
    }

    fn estimate(&self) -> Result<Duration> {
        // Time tuned profiles, not random ones: a search soon has only thriving worlds, which cost 100 times more.
        let profiles = (self.setting.profiles == ProfileCount::Auto).then_some(ProfileCount::Fixed(2));
        let planned = self.options.as_ref().map(|options| Tuning::new(&self.setting, options, 0)).transpose()?;
        let planned = planned.map_or(0, |tuning| tuning.planned_worlds());
        let trial = Options { profiles, budget: Some(planned.min(TRIAL_BUDGET)), ..Options::default() };
        let genome = match self.options {
            Some(_) => tuning::tune(&self.setting, &trial, 0, &AtomicBool::new(false))?.genome,
            None => self.search(0, &AtomicBool::new(false))?.0,
        };
        let mut scorer = Scorer::new(&self.setting);
        let mut time = |seed: u32| {
            let start = Instant::now();
            scorer.score(&genome, seed.into());
            start.elapsed()
        };
        // The quicker of two goes is the less disturbed by other programs.
        let total: Duration = (0..TRIAL_WORLDS).map(|seed| time(seed).min(time(seed))).sum();
        let measured =
            self.unseen * if self.counted.is_empty() { 1 } else { 2 } + self.tries.map_or(0, |(tries, _)| tries);
        Ok((total / TRIAL_WORLDS).mul_f64((planned + measured) as f64))
    }

    fn run(&self, seed: u64, stop: &AtomicBool) -> Result<Outcome> {
        let ((genome, mut outcome), worlds) = (self.search(seed, stop)?, Worlds::new(&self.setting, stop));
        let counts = worlds.count(&self.counted, &genome, (seed, SERIES, self.unseen))?;
        let row = |(world, counts): (setting::Outcome, Vec<usize>)| {
            let general = [world.score, f64::from(world.all_met()), world.census.characters as f64];
            let counts = world.goals.iter().map(|goal| goal.count).chain(counts);
            Vec::from_iter(general.into_iter().chain(counts.map(|count| count as f64)))
        };
        let rows: Vec<_> =
            worlds.sample(&genome, seed, SERIES, self.unseen)?.into_iter().zip(counts).map(row).collect();
        let keys = self.measures().into_iter().map(|measure| measure.key);
        for (at, key) in keys.filter(|key| !OF_THE_SEARCH.contains(&key.as_str())).enumerate() {
            let column = || rows.iter().map(|row| row[at]);
            outcome.measures.insert(key.clone(), column().sum::<f64>() / self.unseen as f64);
            outcome.worlds.insert(key, column().take(MAX_ROWS).collect());
        }
        if let Some((tries, through_time)) = self.tries {
            let (best, spent) = tuning::best_world(&worlds, &genome, (seed, tries), through_time)?;
            let goals_met = best.goals.iter().filter(|goal| goal.met).count() as f64 / best.goals.len().max(1) as f64;
            let measures =
                [("found", f64::from(best.all_met())), ("best_goals_met", goals_met), ("tries", spent as f64)];
            outcome.measures.extend(measures.map(|(key, value)| (key.to_owned(), value)));
        }
        Ok(outcome)
    }
}
