//! Runs some worlds to see how often each rule is followed and, for one that never is, what stops it.

use serde::Serialize;

use super::World;
use crate::chronicle::{Event, EventId, Sink};
use crate::random;
use crate::rulebook::{Rule, Rulebook, Source, When};
use crate::world::Genome;
use crate::world::society::Config;

/// How far a try at a rule got. The later, the further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    Pattern,
    /// Before its roles were filled (0), or after (1).
    Odds(u8),
    Time,
    /// At this step of its plan.
    Role(usize, Obstacle),
    Rest,
    Kin,
    Secret,
    Replaced,
    Done,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Nobody,
    Absent,
    Age,
    Test(usize),
}

impl Stop {
    fn distance(self) -> (u8, usize, usize) {
        match self {
            Self::Pattern => (0, 0, 0),
            Self::Odds(0) => (1, 0, 0),
            Self::Time => (2, 0, 0),
            Self::Role(step, Obstacle::Nobody) => (3, step, 0),
            Self::Role(step, Obstacle::Absent) => (3, step, 1),
            Self::Role(step, Obstacle::Age) => (3, step, 2),
            Self::Role(step, Obstacle::Test(test)) => (3, step, 3 + test),
            Self::Rest => (4, 0, 0),
            Self::Kin => (5, 0, 0),
            Self::Secret => (6, 0, 0),
            Self::Odds(_) => (7, 0, 0),
            Self::Replaced => (8, 0, 0),
            Self::Done => (9, 0, 0),
        }
    }
}

/// The tries at one rule.
#[derive(Clone, Copy, Default)]
pub(in crate::world::society) struct Progress {
    furthest: Option<Stop>,
    done: u64,
}

/// How often a rule was followed, or a built-in action recorded.
#[derive(Serialize, schemars::JsonSchema)]
pub(crate) struct Frequency {
    pub name: String,
    /// The mean number of times in a world.
    pub times: f64,
    /// How many of the worlds had it at all.
    pub worlds: usize,
    /// For a rule that was never followed, what stopped the try that got furthest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<String>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub(crate) struct Trial {
    pub worlds: usize,
    /// The actions of the rulebooks, by the names of their rules.
    pub rules: Vec<Frequency>,
    /// Every action that the world can record, however it came about.
    pub actions: Vec<Frequency>,
}

struct ByAction(Vec<u64>);

impl Sink for ByAction {
    fn record(&mut self, _: EventId, event: &Event) {
        self.0[event.action.index()] += 1;
    }
}

impl World {
    #[inline]
    pub(super) fn note(&mut self, rule: usize, stop: Stop) {
        if let Some(stops) = &mut self.stops {
            let Progress { furthest, done } = &mut stops[rule];
            *furthest = furthest.filter(|known| known.distance() > stop.distance()).or(Some(stop));
            *done += u64::from(stop == Stop::Done);
        }
    }
}

pub(crate) fn trial(config: &Config, genome: &Genome, seed: u64, worlds: usize) -> Trial {
    let (book, mut world) = (config.rulebook(), World::new(config));
    let unseen = |name: &str| Frequency { name: name.to_owned(), times: 0.0, worlds: 0, stopped_by: None };
    let mut rules: Vec<_> = book.rules.iter().map(|rule| unseen(&rule.name)).collect();
    let mut actions: Vec<_> = book.vocabulary.action_names().map(unseen).collect();
    world.stops = Some(vec![Progress::default(); rules.len()]);
    for number in 0..worlds {
        let mut counts = ByAction(vec![0; actions.len()]);
        world.start(genome, random::derive(seed, "trial", number as u64), &mut counts);
        world.advance_to(config.days(), &mut counts);
        let followed = world.stops.iter_mut().flatten().map(|progress| std::mem::take(&mut progress.done));
        for (frequency, count) in rules.iter_mut().zip(followed).chain(actions.iter_mut().zip(counts.0)) {
            frequency.times += count as f64 / worlds as f64;
            frequency.worlds += usize::from(count > 0);
        }
    }
    for ((frequency, rule), progress) in rules.iter_mut().zip(&book.rules).zip(world.stops.iter().flatten()) {
        frequency.stopped_by = (frequency.worlds == 0).then(|| explain(book, rule, progress.furthest));
    }
    let possible = actions.into_iter().zip(book.vocabulary.actions()).filter(|(_, action)| book.emits(*action));
    Trial { worlds, rules, actions: possible.map(|(frequency, _)| frequency).collect() }
}

fn explain(book: &Rulebook, rule: &Rule, furthest: Option<Stop>) -> String {
    let held =
        |ids: &[usize]| ids.iter().map(|&id| format!("`{}`", book.standings[id].name)).collect::<Vec<_>>().join(" or ");
    match (furthest, &rule.when) {
        _ if let Some(reason) = &rule.barred => reason.clone(),
        (None, When::Unprompted) if !rule.gate.is_empty() => {
            format!("nobody was {} for long enough at these `odds`", held(&rule.gate))
        }
        (None, When::After(shapes)) => format!(
            "`{}` never happened{}",
            shapes[0].text,
            if rule.delay.is_some() { " early enough for its `delay`" } else { "" }
        ),
        (None, When::InsteadOf(shape)) => format!("`{}` was never about to happen", shape.text),
        (Some(Stop::Pattern), When::After(shapes)) => {
            let patterns: Vec<_> = shapes.iter().rev().map(|shape| format!("`{}`", shape.text)).collect();
            format!("no event fitted {} with a different person in each role", patterns.join(", then "))
        }
        (Some(Stop::Time), _) => "it was never tried within its `years` and `season`".to_owned(),
        (Some(Stop::Role(step, obstacle)), _) => {
            let (casting, role) = (&rule.plan[step], rule.role_name(rule.plan[step].role));
            match (obstacle, &casting.source) {
                (Obstacle::Nobody, Source::Holders(ids)) => format!("nobody else was {} to be `{role}`", held(ids)),
                (Obstacle::Nobody, Source::Linked(_, other)) => {
                    format!("nobody had the relation to `{}` that `{role}` needs", rule.role_name(*other))
                }
                (Obstacle::Nobody, _) => format!("nobody was found to be `{role}`"),
                (Obstacle::Absent, _) => {
                    format!("`{role}` was always dead, away or confined; name that under `in` to allow it")
                }
                (Obstacle::Age, _) => format!("`{role}` was never of the right `age`"),
                (Obstacle::Test(test), _) => {
                    let test = &casting.tests[test];
                    format!("`{}` never met {}", rule.role_name(test.role), test.text)
                }
            }
        }
        (Some(Stop::Rest), _) => "its `rest` was never over".to_owned(),
        (Some(Stop::Kin), _) => "it is a `romance`, and the two were always kin".to_owned(),
        (Some(Stop::Secret), _) => {
            "what it reacts to was a secret that `self` did not know; add \"discovers\": true, or \"unaware\": true"
                .to_owned()
        }
        (Some(Stop::Replaced), _) => "another action always happened `instead_of` it".to_owned(),
        _ => "its `odds` never came up; raise them, or soften its `traits`".to_owned(),
    }
}
