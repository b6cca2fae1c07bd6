//! Finds the ways in which plots fit a life. No wording is decided here.

use std::collections::BTreeMap;

use super::Account;
use super::together::LARGE_CAST;
use crate::chronicle::{CharacterId, EventId};
use crate::english;
use crate::error::Result;
use crate::sift::{Bound, Index, Match};
use crate::story::history::History;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::value::{Roles, Scope, Value};
use crate::theme::Plot;
use crate::{parallel, random};

/// The most cases kept of one plot for one life (secret or not, meeting a goal or not). Hundreds may fit, all alike.
const MOST_A_PLOT: usize = 5;
const MOST_A_PLOT_IN_A_LARGE_CAST: usize = 2;
/// The least weight of a plot that may follow another.
const SEQUEL_WEIGHT: f64 = 6.0;

/// One way in which a plot fits a life.
pub(super) struct Case<'a> {
    pub plot: &'a Plot,
    pub roles: Roles,
    /// The event that the plot turns on: its role `deed`, or else the match's last event.
    pub deed: Option<EventId>,
    /// The events of the match, in order.
    pub events: Vec<EventId>,
    /// Everyone in a role except the story's owner.
    pub people: Vec<CharacterId>,
    /// What the plot's `if` and `not` clauses established about the history.
    pub facts: Vec<String>,
    /// The events that the `if` guards found.
    pub checked: Vec<EventId>,
    /// Those whose death or whereabouts the `if` guards checked. See `Thread::accounted`.
    pub accounted: Vec<CharacterId>,
    pub is_secret: bool,
}

/// The cases of each of `people`. One that `is_wanted`, by its plot and events, is kept even beyond `MOST_A_PLOT`.
pub(super) fn find<'a>(
    account: &Account<'a>,
    people: &[CharacterId],
    is_wanted: Wanted<'_>,
) -> Result<BTreeMap<CharacterId, Vec<Case<'a>>>> {
    let mut cases: BTreeMap<_, Vec<_>> = people.iter().map(|&who| (who, Vec::new())).collect();
    let plots = Vec::from_iter(&account.renderer.history.theme.plots);
    for of_plot in parallel::map(&plots, |plot| cases_of(plot, account, people, is_wanted)) {
        of_plot?.into_iter().for_each(|(who, case)| cases.entry(who).or_default().push(case));
    }
    Ok(cases)
}

type Wanted<'a> = &'a (dyn Fn(CharacterId, &str, &[EventId]) -> bool + Sync);

fn cases_of<'a>(
    plot: &'a Plot,
    account: &Account<'a>,
    people: &[CharacterId],
    is_wanted: Wanted<'_>,
) -> Result<Vec<(CharacterId, Case<'a>)>> {
    let (history, mut cases) = (account.renderer.history, Vec::new());
    let most = if people.len() > LARGE_CAST { MOST_A_PLOT_IN_A_LARGE_CAST } else { MOST_A_PLOT };
    for of_one in matches(plot, account.index, people)?.chunk_by_mut(|first, second| first.who == second.who) {
        let Some(who) = of_one[0].who else { continue };
        // A fixed shuffle, so that the few that are kept are spread over the life.
        of_one.sort_by_cached_key(|found| {
            found.events.iter().fold(0, |all, id| random::derive(all, "", id.index() as u64))
        });
        let mut kept = [[0; 2]; 2];
        for found in &*of_one {
            let is_secret = found.events.iter().any(|&id| history.is_secret(id));
            let is_asked_for = account.goals_met(who, &found.events).next().is_some();
            let kept = &mut kept[usize::from(is_secret)][usize::from(is_asked_for)];
            if (*kept < most || is_wanted(who, &plot.name, &found.events))
                && let Some(case) = Case::new(plot, who, found, history)
            {
                *kept += 1;
                cases.push((who, case));
            }
        }
    }
    Ok(cases)
}

pub(super) fn matches(plot: &Plot, index: &Index<'_>, people: &[CharacterId]) -> Result<Vec<Match>> {
    match &plot.pattern {
        Some(pattern) => index.all_matches_for(pattern, people),
        None => Ok(people.iter().map(|&who| Match { who: Some(who), roles: Vec::new(), events: Vec::new() }).collect()),
    }
}

/// The best later plot among `cases` that is about the same people as `first`, and no others.
pub(super) fn sequel<'a>(first: &Case<'_>, cases: &'a [Case<'a>]) -> Option<&'a Case<'a>> {
    let follows = |case: &&Case<'_>| {
        case.plot.weight >= SEQUEL_WEIGHT
            && case.plot.group != first.plot.group
            && case.events.first() > first.events.last()
            && (first.is_secret || !case.is_secret)
            && !case.people.is_empty()
            && case.people.iter().all(|who| first.people.contains(who))
    };
    cases.iter().filter(follows).max_by(|first, second| first.plot.weight.total_cmp(&second.plot.weight))
}

impl<'a> Case<'a> {
    pub fn new(plot: &'a Plot, who: CharacterId, found: &Match, history: &History<'_>) -> Option<Self> {
        let roles: Roles = found.roles.iter().map(|(role, bound)| (role.clone(), Value::from(*bound))).collect();
        let (unused, scope) = (Usage::default(), Scope::new(history, Some(who), &roles));
        let mut composer = Composer::new(&unused, random::stream(0, "conditions", 0));
        let mut facts = composer.establish(&plot.condition, scope)?;
        facts.extend(plot.absent.iter().map(|pattern| format!("not {}", with_ids(pattern, scope))));
        let events = found.events.clone();
        Some(Self {
            plot,
            deed: if let Some(Bound::Event(deed)) = found.role("deed") { Some(deed) } else { events.last().copied() },
            people: found.characters().skip(1).collect(),
            is_secret: events.iter().any(|&id| history.is_secret(id)),
            checked: composer.checked,
            accounted: composer.thread.accounted,
            facts,
            events,
            roles,
        })
    }

    pub fn is_same(&self, other: &Case<'_>) -> bool {
        self.plot.name == other.plot.name && self.roles == other.roles
    }

    /// The prefix of the ids of this case's sentences, such as `c4.exile.812`.
    pub fn id(&self, history: &History<'_>, who: CharacterId, is_secret: bool) -> String {
        let (who, secret) = (history.chronicle.labels.character(who), if is_secret { ".secret" } else { "" });
        let deed = self.deed.map_or(String::new(), |deed| format!(".{}", deed.index()));
        format!("{who}{secret}.{}{deed}", self.plot.name)
    }
}

/// `pattern` with an id in place of each role: `c4 repay c9 cause=e812`.
fn with_ids(pattern: &str, scope: Scope<'_>) -> String {
    let is_in_name = |letter: char| english::is_in_word(letter) || letter.is_numeric() || matches!(letter, '-' | '_');
    let parts = pattern.split_inclusive(|letter| !is_in_name(letter)).enumerate().map(|(index, part)| {
        let word = part.trim_end_matches(|letter| !is_in_name(letter));
        // The action and the fields' names may be spelled as a role is.
        let role = scope.role(word).filter(|_| index != 1 && !part.ends_with(['=', '|']));
        role.and_then(|value| scope.id_of(value)).map_or(part.to_owned(), |id| id + &part[word.len()..])
    });
    parts.collect()
}
