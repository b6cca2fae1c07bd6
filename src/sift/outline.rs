//! What would have to happen for someone to be an archetype, for staging it.

use super::condition::{Alternative, Condition};
use super::{Archetype, Line};
use crate::chronicle::Relation;

/// The most times that one pattern is staged.
const MOST_REPEATS: u32 = 6;

/// One way to be an archetype, without what it forbids.
#[derive(Default)]
pub(crate) struct Outline {
    /// The events of each are in order.
    pub sequences: Vec<Vec<Line>>,
    /// What the first role is to the second.
    pub kin: Vec<([String; 2], Relation)>,
    /// Roles that are someone else in each event.
    pub distinct: Vec<String>,
}

impl Archetype {
    /// Those of its ways that need only events between people, and kinships.
    pub fn outlines(&self) -> impl Iterator<Item = Outline> {
        self.alternatives.iter().filter_map(|alternative| self.outline(alternative))
    }

    fn outline(&self, alternative: &Alternative) -> Option<Outline> {
        let (mut outline, name) = (Outline::default(), |role| self.roles.name(role).to_string());
        for condition in alternative {
            match condition {
                Condition::Count(count) if count.at_least <= MOST_REPEATS => {
                    outline.distinct.extend(count.distinct.map(name));
                    for _ in 0..count.at_least {
                        outline.sequences.push(vec![Line::parse(&count.pattern.text).ok()?]);
                    }
                }
                Condition::Sequence(sequence) => {
                    let lines = sequence.steps.iter().map(|step| Line::parse(&step.text).ok());
                    outline.sequences.push(lines.collect::<Option<_>>()?);
                }
                Condition::Kin { roles, relations } => {
                    let sibling = relations.iter().find(|&&relation| relation == Relation::Sibling);
                    outline.kin.push((roles.map(name), *sibling.or(relations.first())?));
                }
                Condition::Count(_) | Condition::Is { .. } => return None,
                Condition::Alive(_) | Condition::Not(_) => {}
            }
        }
        Some(outline)
    }
}
