//! Finds the episodes of a life, and chooses among them. No wording is decided here.

pub(super) mod writer;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rand::RngExt;

use crate::chronicle::{CharacterId, EventId};
use crate::error::Result;
use crate::random::{self, Stream};
use crate::sift::{Bound, Index, Match};
use crate::story::history::History;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::value::{MOST_CITED, Roles, Scope, Value, number};
use crate::theme::{Beat, Part};

/// Episodes are penalised for bringing the number of people in a story above this.
const COMFORTABLE_NAMES: usize = 4;
/// From this weight, a life's weightiest episode leads its story.
const DEFINING: f64 = 5.5;

/// One way in which a beat fits a life.
#[derive(Clone)]
pub(crate) struct Episode<'a> {
    pub beat: &'a Beat,
    pub roles: Roles,
    /// The event that it is about.
    pub deed: Option<EventId>,
    /// The events that it tells, which no other episode of the story may.
    pub events: Vec<EventId>,
    /// Everyone in this beat's events except the story's owner.
    pub people: Vec<CharacterId>,
}

impl<'a> Episode<'a> {
    fn new(beat: &'a Beat, found: &Match) -> Self {
        let background = |id| {
            found
                .roles
                .iter()
                .any(|(role, bound)| beat.background.iter().any(|name| **name == **role) && *bound == Bound::Event(id))
        };
        let events: Vec<_> = found.events.iter().copied().filter(|&id| !background(id)).collect();
        let deed = if let Some(Bound::Event(deed)) = found.role("deed") { Some(deed) } else { events.last().copied() };
        let roles = found.roles.iter().map(|(role, bound)| (role.clone(), Value::from(*bound))).collect();
        Self { beat, roles, deed, events, people: found.characters().skip(1).collect() }
    }

    /// The part of its sentences' ids that follows the character's id, such as `exile.812`.
    pub fn key(&self) -> String {
        self.deed.map_or_else(|| self.beat.name.clone(), |deed| format!("{}.{}", self.beat.name, deed.index()))
    }

    pub fn start(&self) -> Option<EventId> {
        self.events.first().copied().or(self.deed)
    }

    /// Whether one of its events brought about one of `later`'s.
    pub fn leads_to(&self, later: &Self, history: &History<'_>) -> bool {
        let causes = |id: EventId| [history[id].cause, history[id].also, history[id].about].into_iter().flatten();
        let near = later.events.iter().flat_map(|&id| causes(id));
        near.flat_map(|id| causes(id).chain([id])).any(|cause| self.events.contains(&cause))
    }

    pub fn touches(&self, other: &Self, history: &History<'_>) -> bool {
        self.people.iter().any(|who| other.people.contains(who))
            || self.leads_to(other, history)
            || other.leads_to(self, history)
    }
}

/// Every episode of each of these lives.
pub(crate) fn find<'a>(
    history: &'a History<'a>,
    index: &Index<'_>,
    people: &[CharacterId],
) -> Result<BTreeMap<CharacterId, Vec<Episode<'a>>>> {
    let mut episodes: BTreeMap<_, Vec<_>> = people.iter().map(|&who| (who, Vec::new())).collect();
    let unused = Usage::default();
    let mut composer = Composer::new(&unused, random::stream(0, "conditions", 0));
    for beat in &history.theme.beats {
        let matches = match &beat.pattern {
            Some(pattern) => index.all_matches_for(pattern, people)?,
            None => people.iter().map(|&who| Match { who: Some(who), roles: Vec::new(), events: Vec::new() }).collect(),
        };
        for of_one in matches.chunk_by(|first, second| first.who == second.who) {
            let Some(own) = of_one[0].who.and_then(|who| episodes.get_mut(&who)) else { continue };
            let mut fitting: Vec<_> = of_one.iter().map(|found| Episode::new(beat, found)).collect();
            fitting
                .retain(|episode| composer.holds(&beat.condition, Scope::new(history, of_one[0].who, &episode.roles)));
            own.extend(if let Some(least) = beat.gather { gather(fitting, least) } else { fitting });
        }
    }
    Ok(episodes)
}

/// Tells repetitions as one episode, whose roles are those of the last.
fn gather(episodes: Vec<Episode<'_>>, least: u32) -> Vec<Episode<'_>> {
    let mut groups: IndexMap<String, BTreeMap<Option<EventId>, Episode<'_>>> = IndexMap::new();
    for episode in episodes {
        let shared: Vec<_> =
            episode.roles.iter().filter(|(role, _)| episode.beat.per.iter().any(|per| **per == **role)).collect();
        groups.entry(format!("{shared:?}")).or_default().insert(episode.deed, episode);
    }
    let merged = groups.into_values().filter(|group| group.len() >= least as usize).filter_map(|mut group| {
        let deeds: Vec<EventId> = group.keys().flatten().copied().collect();
        let (_, mut episode) = group.pop_last()?;
        let ends = [("first", *deeds.first()?), ("last", *deeds.last()?)];
        episode.roles.extend(ends.map(|(role, deed)| (role.into(), Value::Event(deed))));
        episode.roles.push(("count".into(), number(deeds.len() as i64)));
        episode.events.extend(deeds.iter().take(3 * MOST_CITED));
        episode.events.sort_unstable();
        episode.events.dedup();
        Some(episode)
    });
    merged.collect()
}

/// Picks a life's episodes one at a time, preferring those that share people or causes with the ones picked.
pub(crate) struct Chooser<'a> {
    history: &'a History<'a>,
    /// Each episode that has not been picked or ruled out, with its merit on its own.
    open: Vec<(f64, &'a Episode<'a>)>,
}

impl<'a> Chooser<'a> {
    /// `defining` are the events that made the character what the setting asked for.
    pub fn new(
        history: &'a History<'a>,
        episodes: &'a [Episode<'a>],
        defining: &[Vec<EventId>],
        usage: &Usage,
        random: &mut Stream,
    ) -> Self {
        let merit = |episode: &Episode<'_>| {
            // A beat that other stories have often used is worth less.
            let rarity = 1.0 / (1.0 + 0.09 * f64::from(usage.of(Usage::key(&episode.beat.name))).min(14.0));
            let defines = |events: &Vec<EventId>| {
                let told = events.iter().filter(|id| episode.events.contains(id)).count();
                told as f64 / events.len().max(1) as f64
            };
            let definition =
                defining.iter().map(defines).fold(0.0, f64::max) * f64::from(u8::from(episode.beat.part == Part::Past));
            // Slightly prefer episodes that involve the living, and those with more events.
            let living = episode.people.iter().any(|&other| history.is_alive(other));
            let size = 1.0 + 0.03 * episode.events.len().min(8) as f64;
            episode.beat.weight * rarity * size * (1.0 + 4.0 * definition * definition) * if living { 1.1 } else { 1.0 }
        };
        let open = episodes.iter().map(|episode| (merit(episode) * random.random_range(0.9..1.1), episode)).collect();
        Self { history, open }
    }

    /// Makes the episodes that `is_pinned` accepts come first.
    pub fn pin(&mut self, is_pinned: impl Fn(&Episode<'_>) -> bool) {
        self.open
            .iter_mut()
            .filter(|(_, episode)| is_pinned(episode))
            .for_each(|(merit, _)| *merit = (*merit + 1.0) * 1e6);
    }

    /// The best remaining episode for `part` of a story that has `chosen`.
    pub fn next(&mut self, part: Part, chosen: &[&Episode<'_>]) -> Option<&'a Episode<'a>> {
        let same_part = || chosen.iter().filter(|other| other.beat.part == part);
        self.open.retain(|(_, episode)| {
            let repeats = |other: &&Episode<'_>| {
                other.beat.group == episode.beat.group || other.events.iter().any(|id| episode.events.contains(id))
            };
            episode.beat.part != part || !same_part().any(repeats)
        });
        let mut named: Vec<_> = chosen.iter().flat_map(|episode| &episode.people).collect();
        named.sort_unstable();
        named.dedup();
        let worth = |&(merit, episode): &(f64, &Episode<'_>)| {
            let links = chosen.iter().filter(|other| other.touches(episode, self.history)).count();
            let strangers = episode.people.iter().filter(|who| !named.contains(who)).count();
            let crowding = (named.len() + strangers).saturating_sub(COMFORTABLE_NAMES).min(strangers);
            merit * (1.0 + 0.8 * links.min(2) as f64) / (1.0 + 0.9 * crowding as f64)
        };
        let scored = self.open.iter().enumerate().filter(|(_, (_, episode))| episode.beat.part == part);
        let (best, _) =
            scored.map(|(index, entry)| (index, worth(entry))).max_by(|first, second| first.1.total_cmp(&second.1))?;
        Some(self.open.remove(best).1)
    }
}

/// Orders the past for telling, in paragraphs: what defines the life (the weightiest) with what led to it and
/// came of it, and then the rest as it happened.
pub(crate) fn arrange<'a>(chosen: &[&'a Episode<'a>], history: &History<'_>) -> [Vec<&'a Episode<'a>>; 2] {
    let mut past: Vec<_> = chosen.iter().copied().filter(|episode| episode.beat.part == Part::Past).collect();
    let Some(&lead) = past.iter().rev().max_by(|first, second| first.beat.weight.total_cmp(&second.beat.weight)) else {
        return Default::default();
    };
    past.sort_by_key(|episode| episode.start());
    // With no episode weighty enough to lead, tell them all in order.
    if lead.beat.weight < DEFINING {
        return [past, Vec::new()];
    }
    let (mut main, mut rest) = (Vec::<&Episode<'_>>::new(), Vec::new());
    for episode in past {
        let in_order = |earlier: &Episode<'_>, later: &Episode<'_>| earlier.events.last().copied() < later.start();
        let belongs = std::ptr::eq(episode, lead)
            || if episode.start() < lead.start() {
                main.is_empty() && episode.touches(lead, history) && in_order(episode, lead)
            } else {
                main.last().is_some_and(|last| in_order(last, episode))
                    && main.iter().any(|earlier| earlier.touches(episode, history))
            };
        if belongs { main.push(episode) } else { rest.push(episode) }
    }
    [main, rest]
}
