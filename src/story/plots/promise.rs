//! How good a history's stories would be, judged by the plots that fit its people and before any is worded.

use super::case::{Case, matches};
use super::score;
use crate::chronicle::CharacterId;
use crate::error::Result;
use crate::sift::{Index, Match};
use crate::story::ensemble;
use crate::story::history::History;
use crate::story::wording::compose::Usage;

/// Of a larger world, only this many of the most eventful lives are looked at.
const MOST_LIVES: usize = 120;
/// How many ways in which one plot fits one life are tried.
const TRIES: usize = 3;

/// The total score of the best plot of each of `size` among `people`, with the usual penalties for repeats.
pub(crate) fn promise(history: &History<'_>, index: &Index<'_>, people: &[CharacterId], size: usize) -> Result<f64> {
    let mut people = people.to_vec();
    people.sort_by_cached_key(|&who| std::cmp::Reverse(ensemble::worth(history, who).to_bits()));
    people.truncate(MOST_LIVES);
    people.sort_unstable();
    let (mut cases, mut usage) = (Vec::new(), Usage::default());
    for plot in &history.theme.plots {
        for of_one in matches(plot, index, &people)?.chunk_by(|first, second| first.who == second.who) {
            let case = |found: &Match| Some((found.who?, Case::new(plot, found.who?, found, history)?));
            cases.extend(of_one.iter().rev().take(TRIES).find_map(case));
        }
    }
    let mut total = 0.0;
    for _ in 0..size {
        let scores = cases.iter().map(|(who, case)| (score::of_case(history, case, &usage), *who, case));
        let Some((score, told, case)) = scores.max_by(|first, second| first.0.total_cmp(&second.0)) else { break };
        score::note(case, &[], &mut usage);
        total += score;
        cases.retain(|(who, _)| *who != told);
    }
    Ok(total)
}
