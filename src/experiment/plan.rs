//! A plan, checked and expanded into every combination of its factors' levels.

use std::path::Path;

use super::STUDIES;
use super::fields::Fields;
use super::file::{Factor, PlanFile, choose};
use super::study::{Measure, Prepare, Study};
use crate::english::count;
use crate::error::{Faults, Result};
use crate::input::{Collection, Document, Project, find_name, unknown};
use crate::random;
use crate::report::Criteria;

const MAX_FACTORS: usize = 12;
const MAX_FIELDS: usize = 1_000;
const MAX_CONDITIONS: usize = 2_000;
const MAX_CELLS: usize = 100_000;
/// Columns that the result files have besides the factors and the measures.
const RESERVED: [&str; 6] = ["repeat", "seed", "work", "reached", "seconds", "threads"];

pub(crate) struct Plan {
    pub name: String,
    pub seed: u64,
    pub repeats: usize,
    pub(super) about: String,
    /// The plan as it was written.
    pub(super) text: String,
    pub(super) factors: Vec<Factor>,
    /// In order of the factors' levels, the last factor changing fastest. Never empty.
    pub(super) conditions: Vec<Condition>,
    /// The factors whose levels are tested against each other, as indexes into `factors`.
    pub(super) compared: Vec<usize>,
    /// Every measure of every condition.
    pub(super) measures: Vec<Measure>,
    /// The measures that get plots and conclusions, as indexes into `measures`. Never empty.
    pub(super) reported: Vec<usize>,
    pub(super) criteria: Criteria,
}

/// One combination of the factors' levels, ready to run.
pub(super) struct Condition {
    /// For each factor, the index of its level.
    pub levels: Vec<usize>,
    /// `Fields::identity`: what seeds are derived from.
    pub identity: String,
    /// A hash of `Study::inputs`.
    pub inputs: u64,
    pub study: Box<dyn Study>,
}

impl Plan {
    /// Reads a path or a built-in's name, and checks every condition.
    pub fn open(project: &Project, name_or_path: &str) -> Result<Self> {
        let (source, project) = Collection::Plans.open(project, name_or_path)?;
        let text = source.text.trim().to_owned();
        let stem = Path::new(name_or_path).file_stem().unwrap_or_default().to_string_lossy();
        Document::parse(source)?.read_checked(|mut file: PlanFile, faults| {
            file.name = file.name.filter(|name| !name.trim().is_empty()).or(Some(stem.into_owned()));
            Self::check(file, text, &project, faults)
        })
    }

    fn check(file: PlanFile, text: String, project: &Project, faults: &mut Faults) -> Option<Self> {
        faults.require_range("repeats", file.repeats, 1, MAX_CELLS);
        if !Criteria::accepts(file.alpha) {
            faults.add("alpha", Criteria::ALPHA_ADVICE);
        }
        let base = Fields::new("", &file.base.clone().into(), "base");
        let varied = Fields::new("", &file.vary.clone().into_iter().collect(), "vary");
        if file.vary.len() > MAX_FACTORS || base.paths().count() + varied.paths().count() > MAX_FIELDS {
            faults.add("", format!("past the limit of {MAX_FACTORS} factors or {MAX_FIELDS} fields; split the plan"));
            return None;
        }
        let before = faults.found.len();
        let factors = file.factors(faults);
        let count = factors.iter().fold(1_usize, |count, factor| count.saturating_mul(factor.levels.len()));
        if count > MAX_CONDITIONS || count * file.repeats.min(MAX_CELLS) > MAX_CELLS {
            let limit = format!("the limit is {MAX_CONDITIONS} combinations and {MAX_CELLS} cells");
            faults.add("vary", format!("{count} combinations times {} repeats; {limit}; split the plan", file.repeats));
        }
        let factors_are_sound = faults.found.len() == before;
        let names: Vec<&str> = factors.iter().map(|factor| factor.name.as_str()).collect();
        let mut compared = choose("compare", "factor", &file.compare, &names, faults);
        if compared.is_empty() {
            compared.extend(factors.iter().rposition(|factor| factor.levels.len() > 1));
        }
        let (study, prepare) = find_study(file.study.as_deref(), faults).filter(|_| factors_are_sound)?;

        let prepared = (0..count).map(|index| {
            let levels = levels_at(&factors, index);
            let mut fields = base.clone();
            factors.iter().zip(&levels).for_each(|(factor, &level)| fields.merge(&factor.levels[level].fields));
            let ready = prepare(fields.clone(), project).map_err(|error| fields.blame(&error, faults)).ok()?;
            let inputs = random::derive(0, &format!("{study}{}", ready.inputs()), 0);
            Some(Condition { levels, identity: fields.identity(), inputs, study: ready })
        });
        // Collected twice, so that one condition's faults do not hide another's.
        let conditions: Vec<Condition> = prepared.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;

        let measures = all_measures(&conditions);
        let keys: Vec<&str> = measures.iter().map(|measure| measure.key.as_str()).collect();
        for name in names.iter().filter(|name| find_name(name, keys.iter().chain(&RESERVED)).is_some()) {
            let fix = "give it named levels under another name";
            faults.add(&format!("vary.{name}"), format!("the results already have a column `{name}`; {fix}"));
        }
        let mut reported = choose("measures", "measure", &file.measures, &keys, faults);
        if reported.is_empty() {
            reported.push(0);
        }
        let PlanFile { name, about, seed, repeats, alpha, adjust, .. } = file;
        let criteria = Criteria { alpha, adjust };
        Some(Self {
            name: name?,
            seed,
            repeats,
            about,
            text,
            factors,
            conditions,
            compared,
            measures,
            reported,
            criteria,
        })
    }

    /// Each factor's name and its level in `condition`.
    pub(super) fn labels(&self, condition: &Condition) -> impl Iterator<Item = (&str, &str)> {
        let levels = self.factors.iter().zip(condition.levels.clone());
        levels.map(|(factor, level)| (factor.name.as_str(), factor.levels[level].label.as_str()))
    }

    /// Such as `setting (2) × profiles (5) × 30 repeats`.
    pub fn design(&self) -> String {
        let factors = self.factors.iter().map(|factor| format!("{} ({}) × ", factor.name, factor.levels.len()));
        factors.collect::<String>() + &count(self.repeats, "repeat")
    }
}

fn find_study(name: Option<&str>, faults: &mut Faults) -> Option<(&'static str, Prepare)> {
    let names = || STUDIES.iter().map(|(name, _)| name);
    let index = name.map_or(Ok(0), |name| find_name(name, names()).ok_or_else(|| unknown("study", name, names())));
    index.map(|index| STUDIES[index]).map_err(|message| faults.add("study", message)).ok()
}

/// Each factor's level in condition number `index`, the last factor changing fastest.
fn levels_at(factors: &[Factor], mut index: usize) -> Vec<usize> {
    let mut levels = vec![0; factors.len()];
    for (level, factor) in levels.iter_mut().zip(factors).rev() {
        (index, *level) = (index / factor.levels.len(), index % factor.levels.len());
    }
    levels
}

fn all_measures(conditions: &[Condition]) -> Vec<Measure> {
    let all = conditions.iter().flat_map(|condition| condition.study.measures());
    all.map(|measure| (measure.key.clone(), measure)).collect::<indexmap::IndexMap<_, _>>().into_values().collect()
}
