//! Chooses whom to feature: the characters who meet the goals, and those connected with them.

use std::collections::{BTreeMap, BTreeSet};

use crate::chronicle::CharacterId;
use crate::sift::Match;
use crate::story::history::History;
use crate::story::history::ties;

/// Each featured character should have ties or kinship with this many other featured ones.
const TOUCHES: usize = 2;

/// The matches of an archetype that a goal asked for, and how many of them must be featured.
pub(crate) struct GoalMatches {
    pub matches: Vec<Match>,
    pub needed: usize,
}

impl GoalMatches {
    /// `matches` are put in order of character.
    pub fn new(mut matches: Vec<Match>, needed: usize) -> Self {
        matches.sort_by_key(|found| found.who);
        Self { matches, needed }
    }

    pub fn matches_of(&self, who: CharacterId) -> impl Iterator<Item = &Match> {
        let start = self.matches.partition_point(|found| found.who < Some(who));
        self.matches[start..].iter().take_while(move |found| found.who == Some(who))
    }
}

/// How much a life has to tell: the sum of its weightiest kinds of event. Repeats of a kind add little.
pub(crate) fn worth(history: &History<'_>, who: CharacterId) -> f64 {
    let mut kinds: BTreeMap<_, f64> = BTreeMap::new();
    for &id in &history[who].events {
        let own = history[id].subject == Some(who);
        let weight = history.weight(id) * if own { 1.0 } else { 0.7 };
        let total = kinds.entry((history[id].action, own)).or_default();
        *total = total.max(weight) + weight * 0.02;
    }
    let mut weights: Vec<f64> = kinds.into_values().collect();
    weights.sort_by(|first, second| second.total_cmp(first));
    1.0 + weights.iter().take(8).sum::<f64>()
}

/// The state of the selection. `merit`, `links` and `touched` are indexed by character.
struct Ensemble {
    merit: Vec<f64>,
    /// Each character's family, and those they have ties with.
    links: Vec<BTreeSet<CharacterId>>,
    /// How many featured characters are linked to each one.
    touched: Vec<usize>,
    /// Those who could still be featured, by appeal.
    waiting: BTreeSet<(u64, CharacterId)>,
    featured: Vec<CharacterId>,
}

impl Ensemble {
    /// The key of `who` in `waiting`: merit, scaled by links to the featured. Positive floats order as their bits do.
    fn entry(&self, who: CharacterId) -> (u64, CharacterId) {
        let company = [0.4, 0.7, 1.0, 1.05, 1.1][self.touched[who.index()].min(4)];
        ((self.merit[who.index()] * company).to_bits(), who)
    }

    fn feature(&mut self, who: CharacterId) {
        self.waiting.remove(&self.entry(who));
        self.featured.push(who);
        for other in self.links[who.index()].clone() {
            let waiting = self.waiting.remove(&self.entry(other));
            self.touched[other.index()] += 1;
            if waiting {
                self.waiting.insert(self.entry(other));
            }
        }
    }

    fn is_waiting(&self, who: CharacterId) -> bool {
        self.waiting.contains(&self.entry(who))
    }
}

/// Up to `size` characters from those who are `eligible`, and all of the writer's `own`. `merit` is above 0.
pub(crate) fn choose(
    history: &History<'_>,
    size: usize,
    eligible: &[CharacterId],
    own: &[CharacterId],
    asked: &[GoalMatches],
    merit: &dyn Fn(CharacterId) -> f64,
) -> Vec<CharacterId> {
    let count = history.lives.len();
    let mut ensemble = Ensemble {
        merit: vec![0.0; count],
        links: vec![BTreeSet::new(); count],
        touched: vec![0; count],
        waiting: BTreeSet::new(),
        featured: Vec::new(),
    };
    for &who in eligible.iter().chain(own) {
        ensemble.merit[who.index()] = merit(who);
        let by_deeds = ties::of(history, who).into_iter().map(|tie| tie.other);
        ensemble.links[who.index()] = by_deeds.chain(history.family(who)).collect();
    }
    for goal in asked {
        let people: BTreeSet<_> = goal.matches.iter().filter_map(|found| found.who).collect();
        people.into_iter().for_each(|who| ensemble.merit[who.index()] *= 1.5);
    }
    ensemble.waiting = eligible.iter().map(|&who| ensemble.entry(who)).collect();
    own.iter().for_each(|&who| ensemble.feature(who));
    let mut queues: Vec<Vec<CharacterId>> = (asked.iter())
        .map(|goal| {
            let mut people: Vec<_> = goal
                .matches
                .iter()
                .filter_map(|found| found.who)
                .filter(|&who| ensemble.merit[who.index()] > 0.0)
                .collect();
            people.sort_by_key(|&who| std::cmp::Reverse(ensemble.entry(who)));
            people.truncate(goal.needed);
            people.reverse();
            people
        })
        .collect();
    // The goals take turns, so that a small cast still has some of each.
    while queues.iter().any(|queue| !queue.is_empty()) {
        for who in queues.iter_mut().filter_map(Vec::pop) {
            if ensemble.featured.len() < size && ensemble.is_waiting(who) {
                ensemble.feature(who);
            }
        }
    }
    let mut settled = 0;
    while ensemble.featured.len() < size {
        // First add someone linked to a featured character with too few links; then take the best of the rest.
        let lonely = ensemble.featured.get(settled).filter(|who| ensemble.touched[who.index()] < TOUCHES);
        let company = lonely.and_then(|who| {
            ensemble.links[who.index()]
                .iter()
                .filter(|&&other| ensemble.is_waiting(other))
                .map(|&other| ensemble.entry(other))
                .max()
        });
        if company.is_none() && settled < ensemble.featured.len() {
            settled += 1;
            continue;
        }
        let best = || ensemble.waiting.iter().rev().take(200);
        let fits = |(_, who): &&(u64, CharacterId)| ensemble.touched[who.index()] >= TOUCHES;
        let has_story = |(_, who): &&(u64, CharacterId)| history[*who].events.len() > 1;
        // While there is room for their links too, prefer an unlinked character with a story to a linked one without.
        let has_room = size - ensemble.featured.len() > TOUCHES;
        let stranger = || best().find(has_story).filter(|_| has_room);
        let fitting = || best().filter(has_story).find(fits).or_else(stranger).or_else(|| best().find(fits));
        let Some((_, next)) = company.or_else(|| fitting().or(ensemble.waiting.last()).copied()) else { break };
        ensemble.feature(next);
    }
    let Ensemble { mut featured, merit, .. } = ensemble;
    // Order the cast so that one weighty deed ranks above many small ones.
    let billing = |who: CharacterId| {
        let deeds = history[who].events.iter().filter(|&&id| history[id].subject == Some(who));
        merit[who.index()] * (1.0 + deeds.map(|&id| history.weight(id)).fold(0.0, f64::max))
    };
    featured[own.len()..].sort_by_cached_key(|&who| std::cmp::Reverse(billing(who).to_bits()));
    featured
}
