//! How good a story is, in the units of a plot's weight.

use std::collections::BTreeSet;

use super::case::Case;
use super::draft::{Draft, Extent, Recipe, count_words};
use crate::cast::Sentence;
use crate::chronicle::{CharacterId, EventId};
use crate::english;
use crate::story::history::History;
use crate::story::wording::compose::Usage;
use crate::story::wording::piece::{Composed, Piece};
use crate::story::wording::render::Renderer;

/// How many other people, and how many numbers, a story may mention without penalty.
const COMFORTABLE: usize = 3;
/// From this weight, an event between the owner and someone in the story is penalised if it is left out.
const WEIGHTY: f64 = 4.0;
/// The shortest run of words that is penalised as a repeat: within one story (`ECHO`), and across stories (`PHRASE`).
const ECHO: usize = 3;
const PHRASE: usize = 5;
/// A word is penalised if it recurs within this many words.
const NEARBY: usize = 18;
/// Two given names are easily confused if they share this many first letters.
const ALIKE_LETTERS: usize = 3;

/// A plot's weight, less penalties for old events and for a plot or events that other stories have used.
pub(super) fn of_case(history: &History<'_>, case: &Case<'_>, usage: &Usage) -> f64 {
    let plot = case.plot;
    let uses = |key| f64::from(usage.of(key));
    let (same_plot, same_group) = (uses(Usage::key(("plot", &plot.name))), uses(Usage::key(("group", &plot.group))));
    let retold = case.events.iter().map(|id| uses(Usage::key(("event", id)))).fold(0.0, f64::max);
    let touches_living = case.people.iter().any(|&who| history.is_here(who));
    // Recent events score higher: they give a game more to use, and let young characters be featured.
    let age = case.events.last().map_or(0, |&last| history.span(history[last].day, history.today)).min(40) as f64;
    // Endings describe settled habits, which would ring false within a year of the events.
    let is_too_new = !case.events.is_empty() && age == 0.0;
    // Square roots soften the penalty for reuse, so that a large cast is not driven to the weakest plots.
    plot.weight
        - 0.03 * age
        - 1.5 * f64::from(u8::from(is_too_new))
        - 2.4 * same_plot.sqrt()
        - 0.7 * same_group.sqrt()
        - 1.2 * retold.min(3.0)
        + 0.6 * f64::from(u8::from(touches_living))
}

/// Records a chosen story's plot, events and wording in `usage`, so that later stories avoid them.
pub(super) fn note(case: &Case<'_>, sentences: &[Composed], usage: &mut Usage) {
    usage.note(Usage::key(("plot", &case.plot.name)));
    usage.note(Usage::key(("group", &case.plot.group)));
    case.events.iter().for_each(|id| usage.note(Usage::key(("event", id))));
    for composed in if usage.is_hurried { &[] } else { sentences } {
        let words = lower_words(composed);
        usage.note(Usage::key(("sentence", &words)));
        words.windows(PHRASE).for_each(|phrase| usage.note(Usage::key(("phrase", phrase))));
    }
}

/// The penalty (0 or less) for a draft's wording. `sentences` are the draft as rendered.
pub(super) fn of_draft(
    renderer: &Renderer<'_>,
    case: &Case<'_>,
    recipe: &Recipe<'_>,
    draft: &Draft,
    sentences: &[Sentence],
    usage: &Usage,
) -> f64 {
    let shortfall = match recipe.extent {
        Extent::Unopened => 1.0,
        Extent::Unended => 2.0,
        Extent::Summary => 4.0,
        _ => {
            let short_of = |words: usize| words.saturating_sub(count_words(sentences)) as f64;
            0.015 * short_of(100) + 0.04 * short_of(65) + 0.5 * short_of(33)
        }
    };
    // A first sentence that does not mention the owner makes the story seem to be about somebody else.
    let false_start = draft.sentences.first().is_some_and(|first| first.people().all(|who| who != recipe.who));
    let (echoes, repeats) =
        if usage.is_hurried { (0.0, 0) } else { (echoes(&draft.sentences, usage), repeated_words(&draft.sentences)) };
    -shortfall
        - 1.5 * f64::from(u8::from(false_start))
        - 8.0 * f64::from(u8::from(draft.ends_abruptly))
        - crowding(renderer, recipe.who, &case.people, sentences)
        - echoes
        - 0.3 * repeats as f64
        - 1.5 * late_names(renderer, recipe.who, sentences) as f64
        - omissions(renderer.history, recipe.who, case, draft)
}

fn lower_words(composed: &Composed) -> Vec<String> {
    english::words(&composed.words()).map(str::to_lowercase).collect()
}

/// The penalty for too many people, names or numbers, and for names that are easily confused.
fn crowding(renderer: &Renderer<'_>, who: CharacterId, people: &[CharacterId], sentences: &[Sentence]) -> f64 {
    let others: BTreeSet<_> = sentences.iter().flat_map(|sentence| &sentence.mentions).collect();
    let words = sentences.iter().flat_map(|sentence| sentence.wording.text.split(' '));
    let figures = words.filter(|word| english::is_figure(word)).count();
    let (mut repeats, mut names) = (0, 0);
    for Sentence { wording, mentions, .. } in sentences {
        let own = wording.text.matches(&renderer.names.people[who.index()].given).count();
        repeats += own.saturating_sub(1) + wording.links.len() - mentions.len();
        names += own + wording.links.len();
    }
    let given = |who: CharacterId| &renderer.names.people[who.index()].given;
    let start = |who| given(who).chars().take(ALIKE_LETTERS);
    let others_in_it = || people.iter().copied().filter(move |&other| other != who);
    let namesakes = others_in_it().filter(|&other| given(other) == given(who)).count();
    let sound_alike = others_in_it().filter(|&other| start(other).eq(start(who))).count();
    // A reader takes a shared surname for a kinship that the story then never explains.
    let surname = |who: CharacterId| renderer.names.people[who.index()].full.strip_prefix(given(who).as_str());
    let is_named_in_full = |other: CharacterId| {
        sentences.iter().any(|sentence| sentence.wording.text.contains(&renderer.names.people[other.index()].full))
    };
    let has_a_namesake = |one: CharacterId| {
        let is_named = |other| other == who || other < one && is_named_in_full(other);
        people.iter().chain([&who]).any(|&other| other != one && surname(other) == surname(one) && is_named(other))
    };
    let seeming_kin = others_in_it().filter(|&other| is_named_in_full(other) && has_a_namesake(other)).count();
    let excess = |count: usize, bound| count.saturating_sub(bound) as f64;
    2.0 * (namesakes + sound_alike + 2 * seeming_kin) as f64
        + 1.5 * excess(others.len(), COMFORTABLE)
        + excess(figures, COMFORTABLE)
        + 1.5 * repeats as f64
        + 0.45 * excess(names, sentences.len() + 1)
}

/// The penalty for wording repeated within the story or from other stories, and for naming items too often.
fn echoes(sentences: &[Composed], usage: &Usage) -> f64 {
    let lines: Vec<_> = sentences.iter().map(lower_words).collect();
    let items = sentences.iter().flat_map(|composed| &composed.pieces).filter(|piece| matches!(piece, Piece::Item(_)));
    let (mut seen, mut cost) = (BTreeSet::new(), 1.5 * items.count().saturating_sub(2) as f64);
    for words in &lines {
        cost += 0.5 * words.windows(ECHO).filter(|&run| !seen.insert(run)).count() as f64;
        let worn = words.windows(PHRASE).filter(|&phrase| usage.of(Usage::key(("phrase", phrase))) > 0).count();
        cost += 0.6 * worn as f64 / words.len().max(1) as f64;
        if words.len() > ECHO {
            cost += 1.2 * f64::from(usage.of(Usage::key(("sentence", words)))).sqrt();
        }
    }
    cost
}

/// How often a noticeable word comes again within a few others.
fn repeated_words(sentences: &[Composed]) -> usize {
    let words: Vec<_> = sentences.iter().flat_map(lower_words).collect();
    let is_repeat = |&(at, word): &(usize, &String)| words[at.saturating_sub(NEARBY)..at].contains(word);
    words.iter().enumerate().filter(is_repeat).filter(|(_, word)| english::is_noticeable(word)).count()
}

/// How many sentences call the owner by a pronoun and then by name, which reads as two people.
fn late_names(renderer: &Renderer<'_>, who: CharacterId, sentences: &[Sentence]) -> usize {
    let (name, pronoun) = (&renderer.names.people[who.index()].given, renderer.pronoun(who, 0));
    let is_late = |sentence: &&str| {
        let before = sentence.split_once(name.as_str()).map_or("", |(before, _)| before);
        english::words(before).any(|word| word.eq_ignore_ascii_case(pronoun))
    };
    sentences.iter().flat_map(|line| line.wording.text.split(". ")).filter(is_late).count()
}

/// The penalty for leaving out weighty events between the owner and those named, or the owner's exile.
/// Events later than the last one told cost most, since they may make the ending false.
fn omissions(history: &History<'_>, who: CharacterId, case: &Case<'_>, draft: &Draft) -> f64 {
    let cited = draft.sentences.iter().flat_map(|composed| &composed.events);
    let known: BTreeSet<EventId> = cited.chain(&case.events).chain(&draft.checked).copied().collect();
    let named: BTreeSet<_> = draft.sentences.iter().flat_map(Composed::people).filter(|&other| other != who).collect();
    let left_out = |id: &EventId| history.weight(*id) >= WEIGHTY && !history.is_secret(*id) && !known.contains(id);
    let cost = |other| {
        let last_known = history.between(who, other).rfind(|id| known.contains(id)).or(case.events.last().copied());
        let costs = history.between(who, other).filter(left_out).map(|id| match id {
            _ if Some(id) > last_known => 6.0,
            _ if Some(&id) > case.events.first() => 1.0,
            _ => 0.4,
        });
        costs.sum::<f64>().min(8.0)
    };
    let untold_exile = history[who].departure.is_some_and(|exile| history.is_alive(who) && !known.contains(&exile));
    named.into_iter().map(cost).sum::<f64>() + if untold_exile { 4.0 } else { 0.0 }
}
