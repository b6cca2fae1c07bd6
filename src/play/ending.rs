//! What a finished game says of its player.

use serde::Serialize;

use super::{Game, Step};
use crate::deed::PLAYER;
use crate::director::{Completion, Regiments};
use crate::english::{listed, sentence};

/// A lead smaller than this is no leaning.
const CLEAR_LEAD: f64 = 0.08;
const MAX_NAMED: usize = 3;

/// For each regiment: what it does, what a player of it was doing, and how they are remembered.
pub(crate) const WAYS: [(&str, &str, &str); 3] = [
    (
        "confront",
        "facing things down",
        "as one who took sides. Where there was a wrong you named it, and stood in front of it until something gave",
    ),
    (
        "reconcile",
        "mending what was broken",
        "as a mender. You looked for the price that would let both sides go on, and saw that it was paid",
    ),
    (
        "accept",
        "listening, and letting be",
        "as one who listened. You went to the quiet places, gave shelter, and let what was past be past",
    ),
];

/// A game as data.
#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    finished: bool,
    path: &'a [Completion],
    player: Option<Regiments>,
}

impl<'a> Summary<'a> {
    pub fn of(game: &'a Game) -> Self {
        Self { finished: game.is_over(), path: game.director().completed(), player: game.director().player() }
    }
}

/// Where the player went counts for a third, and what they did there for the rest.
pub(crate) fn mean(steps: &[Step]) -> Regiments {
    let weight = |step: &Step, each: usize| {
        let (quest, choice) = (step.errand.quest.regiments, step.choice.as_ref().map(|choice| choice.regiments));
        (quest.weights()[each] + 2.0 * choice.unwrap_or(quest).weights()[each]) / 3.0
    };
    Regiments::from_fn(|each| steps.iter().map(|step| weight(step, each)).sum::<f64>() / steps.len().max(1) as f64)
}

fn leaning(steps: &[Step]) -> Option<usize> {
    let mean = mean(steps);
    let (strongest, weights) = (mean.strongest(), mean.weights());
    (0..3).all(|each| each == strongest || weights[strongest] - weights[each] >= CLEAR_LEAD).then_some(strongest)
}

pub(crate) fn verdict(path: &[Step], title: &str) -> String {
    let half = path.len() / 2;
    let turn = match (leaning(&path[..half]), leaning(&path[path.len() - half..])) {
        (Some(first), Some(last)) if first != last => {
            format!("You began by {}, and ended by {}. ", WAYS[first].1, WAYS[last].1)
        }
        _ => String::new(),
    };
    let unsure =
        "in more ways than one. You met each trouble on its own terms, and nobody could say what you would do next";
    sentence(&format!("{turn}{title} will remember you {}", leaning(path).map_or(unsure, |way| WAYS[way].2)))
}

/// The doors that the player's choices shut, and how many are still open. No secret quest is named.
pub(crate) fn what_is_left(game: &Game, path: &[Step]) -> String {
    let quests = game.director().pool().quests();
    let closed = quests.iter().filter(|quest| {
        let done = || path.iter().map(|step| &step.errand.quest);
        done().all(|done| done.id != quest.id)
            && done().any(|done| done.exclusions.contains(&quest.id) || quest.exclusions.contains(&done.id))
    });
    let closed = closed.filter_map(|quest| game.errand(&quest.id)).filter(|errand| !errand.is_secret());
    let closed: Vec<_> =
        closed.take(MAX_NAMED).map(|errand| format!("{} ({})", errand.title(), errand.giver.name)).collect();
    let shut =
        if closed.is_empty() { String::new() } else { format!("What you did shut the door on {}. ", listed(&closed)) };
    shut + &match game.director().open_quests().count() {
        0 => "You leave with nothing more asked of you.".to_owned(),
        1 => "You leave one matter unsettled behind you.".to_owned(),
        open => format!("You leave {open} matters unsettled behind you."),
    }
}

/// One person whom the player met, some years on.
pub(crate) struct Fate {
    pub name: String,
    /// What has become of them, if anything has.
    pub news: Option<String>,
    /// What they would say to the player, if they are still there and remember them.
    pub line: Option<String>,
}

/// What became of those whom the player met. It is empty without a world.
pub(crate) fn fates(game: &Game) -> Vec<Fate> {
    let fate = |who: &String| {
        let opinion = game.campaign.ask(who, PLAYER).ok()?;
        let news = game
            .campaign
            .fate(who)
            .ok()?
            .map(|news| format!("{} ({})", news.evidence.wording.text, news.evidence.date.text));
        let line = (opinion.here && opinion.attitude != "none" && !opinion.line.is_empty()).then_some(opinion.line);
        (news.is_some() || line.is_some()).then_some(Fate { name: opinion.name, news, line })
    };
    game.people_met().iter().filter_map(fate).collect()
}
