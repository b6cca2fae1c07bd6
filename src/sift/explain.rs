//! Says how far a character got towards an archetype, by matching more and more of its conditions.

use std::sync::Arc;

use super::condition::{Alternative, Condition, Count, Sequence};
use super::found::{candidates, too_costly};
use super::plan::Plan;
use super::rows::Asked;
use super::search::{Search, Tables, TooCostly};
use super::{Among, Archetype, Index, Match};
use crate::chronicle::{CharacterId, EventId};
use crate::error::Result;

type Candidates = Vec<Option<CharacterId>>;

/// Why a character is not an archetype.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Miss {
    /// The character, with the roles and events of the part that holds.
    pub reached: Match,
    /// The clauses that hold, the last perhaps in part, in words.
    pub held: Vec<String>,
    /// What stopped them, in words.
    pub stopped_by: String,
    /// If a count fell short, how far it got.
    pub count: Option<u32>,
    /// If something happened that must not, its events.
    pub spoiled_by: Vec<EventId>,
    /// The share of the archetype's requirements that hold, below 1.
    pub progress: f64,
}

impl Miss {
    /// What stopped them, with the count if there is one.
    pub fn reason(&self) -> String {
        self.count.map_or_else(|| self.stopped_by.clone(), |count| format!("{} (got {count})", self.stopped_by))
    }
}

/// One step in testing an alternative: the conditions so far, and in words what this step `adds`.
struct Stage {
    conditions: Alternative,
    adds: String,
}

impl Index<'_> {
    /// Why `who` is not the archetype; `None` if they are.
    pub fn why_not(&self, archetype: &Archetype, who: CharacterId) -> Result<Option<Miss>> {
        self.furthest(archetype, vec![archetype.has_self.then_some(who)]).map_err(|_| too_costly(archetype))
    }

    /// Of those who are not the archetype, the one who got furthest. `None` if everyone is.
    pub fn nearest_miss(&self, archetype: &Archetype, among: Among) -> Result<Option<Miss>> {
        self.furthest(archetype, candidates(archetype, self.among(among))).map_err(|_| too_costly(archetype))
    }

    fn furthest(&self, archetype: &Archetype, mut candidates: Candidates) -> Result<Option<Miss>, TooCostly> {
        let tables = Tables::new(self, &archetype.plan, Asked::Many);
        candidates = retain(Search::new(&tables, &archetype.roles), &candidates, false)?;
        let mut best: Option<Miss> = None;
        for alternative in archetype.alternatives.iter().filter(|_| !candidates.is_empty()) {
            let miss = self.follow(archetype, &stages(alternative, archetype), candidates.clone())?;
            if best.as_ref().is_none_or(|best| miss.progress > best.progress) {
                best = Some(miss);
            }
        }
        Ok(best)
    }

    /// Goes through the stages until nobody is left. No candidate passes the last.
    fn follow(&self, archetype: &Archetype, stages: &[Stage], mut candidates: Candidates) -> Result<Miss, TooCostly> {
        let mut passed = 0;
        while passed + 1 < stages.len() {
            let passing = self.passing(archetype, &stages[passed].conditions, &candidates)?;
            if passing.is_empty() {
                break;
            }
            (candidates, passed) = (passing, passed + 1);
        }
        let mut held = passed.checked_sub(1).map_or(Vec::new(), |last| stages[last].conditions.clone());
        let words = held.iter().map(|condition| condition.words(&archetype.roles)).collect();
        let failed = &stages[passed];
        let (mut count, mut part) = (None, 0.0);
        if let Some(Condition::Count(wanted @ Count { at_least: 2.., at_most: None, .. })) = failed.conditions.last() {
            let (mut reached, mut unreached, before) = (0, wanted.at_least, held.clone());
            while unreached - reached > 1 {
                let at_least = reached.midpoint(unreached);
                let fewer = [&before[..], &[Condition::Count(Count { at_least, ..wanted.clone() })]].concat();
                match self.passing(archetype, &fewer, &candidates)? {
                    passing if passing.is_empty() => unreached = at_least,
                    passing => (reached, candidates, held) = (at_least, passing, fewer),
                }
            }
            (count, part) = (Some(reached), f64::from(reached) / f64::from(wanted.at_least));
        }
        let who = candidates[0];
        let mut reached =
            self.first(archetype, &held, who)?.unwrap_or(Match { who, roles: Vec::new(), events: Vec::new() });
        let mut spoiled_by = Vec::new();
        for offence in failed.conditions.last().map_or(Vec::new(), offences) {
            // An `unless` is shown as one more step of the sequence that it spoils.
            let is_unless = matches!(failed.conditions.last(), Some(Condition::Sequence(_)));
            let kept = if is_unless { &held[..held.len() - 1] } else { &held[..] };
            if let Some(found) = self.first(archetype, &[kept, &offence].concat(), who)? {
                spoiled_by = found.events.into_iter().filter(|event| !reached.events.contains(event)).collect();
                break;
            }
        }
        reached.who = who;
        let progress = (passed as f64 + part) / stages.len() as f64;
        Ok(Miss { reached, held: words, stopped_by: failed.adds.clone(), count, spoiled_by, progress })
    }

    fn passing(
        &self,
        archetype: &Archetype,
        all: &Alternative,
        candidates: &Candidates,
    ) -> Result<Candidates, TooCostly> {
        let plan = Plan::new(std::slice::from_ref(all), &archetype.roles, archetype.has_self);
        let tables = Tables::new(self, &plan, Asked::Many);
        retain(Search::new(&tables, &archetype.roles), candidates, true)
    }

    fn first(
        &self,
        archetype: &Archetype,
        all: &Alternative,
        who: Option<CharacterId>,
    ) -> Result<Option<Match>, TooCostly> {
        let plan = Plan::new(std::slice::from_ref(all), &archetype.roles, archetype.has_self);
        Ok(self.earliest(&plan, &archetype.roles, std::iter::once(who))?.pop())
    }
}

/// The candidates for whom the search gives `answer`.
fn retain(mut search: Search<'_>, candidates: &Candidates, answer: bool) -> Result<Candidates, TooCostly> {
    let mut kept = Vec::new();
    for &who in candidates {
        if search.holds(who)? == answer {
            kept.push(who);
        }
    }
    Ok(kept)
}

/// Splits an alternative into stages: what must happen, then kin and state, then what must not, once roles are bound.
fn stages(alternative: &Alternative, archetype: &Archetype) -> Vec<Stage> {
    let words = |condition: &Condition| condition.words(&archetype.roles);
    let mut stages: Vec<Stage> = Vec::new();
    let mut current: Vec<Option<Condition>> = vec![None; alternative.len()];
    // The condition that a stage changes is put last, where `follow` looks for it.
    let mut add = |index: usize, condition: Condition, adds: String| {
        current[index] = None;
        let conditions = current.iter().flatten().cloned().chain([condition.clone()]).collect();
        stages.push(Stage { conditions, adds });
        current[index] = Some(condition);
    };
    let bare = |sequence: &Sequence| Sequence { unless: Vec::new(), unless_after: Vec::new(), ..sequence.clone() };
    for (index, condition) in alternative.iter().enumerate() {
        match condition {
            Condition::Sequence(sequence) => {
                for (number, step) in sequence.steps.iter().enumerate() {
                    let begun = Sequence { steps: sequence.steps[..=number].to_vec(), ..Sequence::default() };
                    add(
                        index,
                        Condition::Sequence(begun),
                        format!("`{}`{}", step.text, if number > 0 { " after that" } else { "" }),
                    );
                }
                if sequence.within.is_some() {
                    let timed = Condition::Sequence(bare(sequence));
                    add(index, timed.clone(), words(&timed));
                }
            }
            Condition::Count(count @ Count { at_least: 1.., .. }) => {
                let enough = Condition::Count(Count { at_most: None, ..count.clone() });
                add(index, enough.clone(), words(&enough));
            }
            _ => {}
        }
    }
    for (index, condition) in alternative.iter().enumerate() {
        if matches!(condition, Condition::Kin { .. } | Condition::Is { .. } | Condition::Alive(_)) {
            add(index, condition.clone(), words(condition));
        }
    }
    for (index, condition) in alternative.iter().enumerate() {
        match condition {
            Condition::Sequence(sequence) => {
                let mut guarded = bare(sequence);
                for pattern in &sequence.unless {
                    guarded.unless.push(pattern.clone());
                    add(index, Condition::Sequence(guarded.clone()), format!("no `{}` between", pattern.text));
                }
                for pattern in &sequence.unless_after {
                    guarded.unless_after.push(pattern.clone());
                    add(index, Condition::Sequence(guarded.clone()), format!("no `{}` afterwards", pattern.text));
                }
            }
            Condition::Not(_) | Condition::Count(Count { at_most: Some(_), .. } | Count { at_least: 0, .. }) => {
                add(index, condition.clone(), words(condition));
            }
            _ => {}
        }
    }
    stages
}

/// For a condition that forbids something, the ways in which that thing can have happened.
fn offences(condition: &Condition) -> Vec<Alternative> {
    let with_step = |sequence: &Sequence, at: usize, pattern: &Arc<_>| {
        let mut steps = sequence.steps.clone();
        steps.insert(at, Arc::clone(pattern));
        vec![Condition::Sequence(Sequence { steps, ..Sequence::default() })]
    };
    match condition {
        Condition::Not(alternatives) => alternatives.to_vec(),
        Condition::Count(count @ Count { at_most: Some(most), .. }) => {
            vec![vec![Condition::Count(Count { at_least: most.saturating_add(1), at_most: None, ..count.clone() })]]
        }
        Condition::Sequence(sequence) => match (sequence.unless_after.last(), sequence.unless.last()) {
            (Some(pattern), _) => vec![with_step(sequence, sequence.steps.len(), pattern)],
            (None, Some(pattern)) => (1..sequence.steps.len()).map(|at| with_step(sequence, at, pattern)).collect(),
            (None, None) => Vec::new(),
        },
        _ => Vec::new(),
    }
}
