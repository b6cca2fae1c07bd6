//! Who matters to whom, and why.

use indexmap::IndexMap;

use crate::cast::Tone;
use crate::chronicle::{CharacterId, EventId};
use crate::story::history::History;

/// A relationship that events have made, seen from one character.
pub(crate) struct Tie<'a> {
    pub other: CharacterId,
    /// What the other is to this character, and the event that made them so.
    pub kind: &'a str,
    pub event: EventId,
    pub tone: Tone,
    pub strength: f64,
}

/// The ties that deeds have made for `who`, strongest first. Two people may have an open one and a secret one.
pub(crate) fn of<'a>(history: &History<'a>, who: CharacterId) -> Vec<Tie<'a>> {
    let mut ties: IndexMap<(CharacterId, bool), Tie<'a>, rustc_hash::FxBuildHasher> = IndexMap::default();
    for &id in &history[who].events {
        let event = &history[id];
        let Some(meaning) = history.meaning(id) else { continue };
        let (other, side) = if event.object == Some(who) {
            (event.subject, 0)
        } else {
            (event.object.filter(|_| event.subject == Some(who)), 1)
        };
        let (Some(other), Some(makes), Some(tone)) =
            (other.filter(|&other| other != who), &meaning.makes, meaning.tone)
        else {
            continue;
        };
        let new = Tie { other, kind: &makes[side], event: id, tone, strength: meaning.weight };
        match ties.get_mut(&(other, history.is_secret(id))) {
            // A later deed changes what two people are to each other, unless it is slight beside what went before.
            Some(old) if 2.0 * new.strength > history.weight(old.event) => {
                *old = Tie { strength: old.strength.max(new.strength) + 0.5, ..new }
            }
            Some(old) => old.strength += 0.25,
            None => drop(ties.insert((other, history.is_secret(id)), new)),
        }
    }
    let mut ties: Vec<_> = ties.into_values().collect();
    ties.sort_by(|first, second| second.strength.total_cmp(&first.strength));
    ties
}
