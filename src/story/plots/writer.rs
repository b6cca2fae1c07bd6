//! Composes the lines of a plot, giving each sentence its id, its cited events and the sentences it depends on.

use rand::RngExt;

use super::case::Case;
use super::draft::{Draft, Extent, Recipe};
use crate::chronicle::{CharacterId, EventId};
use crate::english;
use crate::random;
use crate::story::history::History;
use crate::story::wording::compose::Composer;
use crate::story::wording::piece::Composed;
use crate::story::wording::value::{Scope, Thread, Value, person};
use crate::theme::Choices;

/// `None` if some line of the plot cannot be said of this case.
pub(super) fn compose(
    history: &History<'_>,
    case: &Case<'_>,
    recipe: &Recipe<'_>,
    composer: Composer<'_>,
) -> Option<Draft> {
    let (who, extent) = (recipe.who, recipe.extent);
    let mut writer = Writer {
        history,
        recipe,
        composer,
        fated: Vec::new(),
        ends_abruptly: false,
        sentences: Vec::new(),
        checked: Vec::new(),
        premise: Vec::new(),
        turn: Vec::new(),
        mark_lines: Vec::new(),
    };
    writer.composer.thread.room = i64::from(extent <= Extent::Roomy) + i64::from(extent <= Extent::Ample);
    writer.take_up(case);
    let plot = case.plot;
    if extent == Extent::Summary {
        writer.line(case, 0, &plot.summary, Part::Opening)?;
        return writer.finish();
    }
    let goes_without = is_optional(&plot.opens) && random::stream(recipe.seed, "opening", 0).random_bool(0.3);
    if extent < Extent::Unopened && history.is_here(who) && history.confinement(who).is_none() && !goes_without {
        // The opening is optional, so a failure to word it is ignored.
        writer.line(case, 1, &plot.opens, Part::Opening);
        let Thread { now, reached, told, fresh, .. } = &mut writer.composer.thread;
        (*now, *reached, *told, *fresh) = Default::default();
    }
    let mut last = case;
    writer.tell(case)?;
    if let Some(sequel) = recipe.sequel.filter(|_| extent == Extent::WithSequel) {
        let start = writer.sentences.len();
        writer.composer.thread.marks.clear();
        writer.take_up(sequel);
        writer.tell(sequel)?;
        writer.sentences.get_mut(start)?.paragraph = true;
        last = sequel;
    }
    if extent < Extent::Unended {
        writer.end(last)?;
    }
    writer.finish()
}

fn is_optional(choices: &Choices) -> bool {
    choices.iter().any(|choice| choice.nodes.is_empty())
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Opening,
    Past,
    Ending,
}

/// The state of one draft while its lines are composed.
struct Writer<'a> {
    history: &'a History<'a>,
    recipe: &'a Recipe<'a>,
    composer: Composer<'a>,
    sentences: Vec<Composed>,
    /// These three are as in `Draft`.
    checked: Vec<EventId>,
    fated: Vec<CharacterId>,
    ends_abruptly: bool,
    /// The sentence ids of the latest required line. Later lines depend on them.
    premise: Vec<String>,
    /// The sentence ids of the line that told the deed. The ending depends on them.
    turn: Vec<String>,
    /// The id of the sentence that left each of the thread's marks.
    mark_lines: Vec<(String, String)>,
}

impl Writer<'_> {
    fn take_up(&mut self, case: &Case<'_>) {
        self.checked.extend(&case.checked);
        self.composer.thread.accounted.extend(&case.accounted);
        self.account_for(&case.events);
        (self.premise, self.turn) = Default::default();
    }

    /// Notes those whom these events kill or send away, so that the ending may speak of them.
    fn account_for(&mut self, events: &[EventId]) {
        let history = self.history;
        for &id in events {
            for who in history[id].characters() {
                let is_end =
                    |&end: &EventId| end == id || history[end].cause == Some(id) && history[id].object == Some(who);
                if let Some(end) = history[who].death.or(history[who].departure).filter(is_end) {
                    self.composer.thread.accounted.extend((who != self.recipe.who).then_some(who));
                    self.checked.push(end);
                    self.fated.push(who);
                }
            }
        }
    }

    fn tell(&mut self, case: &Case<'_>) -> Option<()> {
        (2..).zip(&case.plot.tells).try_for_each(|(number, choices)| self.line(case, number, choices, Part::Past))
    }

    fn end(&mut self, case: &Case<'_>) -> Option<()> {
        let (plot, who, start) = (case.plot, self.recipe.who, self.sentences.len());
        let is_alive = self.history.is_alive(who);
        let (first, lines) = (2 + plot.tells.len(), if is_alive { &plot.ends } else { &plot.ended });
        self.composer.thread.present = is_alive;
        let checked_before = self.checked.len();
        let ended =
            (first..).zip(lines).try_for_each(|(number, choices)| self.line(case, number, choices, Part::Ending));
        self.composer.thread.present = false;
        let is_heeded =
            |start: &EventId| case.checked.contains(start) || self.checked[checked_before..].contains(start);
        let unheeded = self.history.confinement(who).filter(|start| !is_heeded(start));
        self.ends_abruptly = unheeded.is_some();
        if self.history.is_here(who) && unheeded.is_none() {
            ended?;
        } else if ended.is_none() || lines.is_empty() || unheeded.is_some() {
            self.sentences.truncate(start);
            let scope = Scope::new(self.history, Some(who), &case.roles);
            let (phrase, about) = match unheeded {
                Some(start) => ("confined", Value::Event(start)),
                None => (if is_alive { "away" } else { "epitaph" }, person(who)),
            };
            if let Some(composed) = self.composer.say_phrase(phrase, about, scope) {
                self.add(case, first, composed, Part::Ending, false);
            }
        }
        // The ending starts a new paragraph only if more than two sentences come before it.
        if let Some(ending) = self.sentences.get_mut(start) {
            ending.paragraph = start > 2;
        }
        Some(())
    }

    fn line(&mut self, case: &Case<'_>, number: usize, choices: &Choices, part: Part) -> Option<()> {
        let before = self.composer.thread.now;
        let composed = self.composer.say(choices, Scope::new(self.history, Some(self.recipe.who), &case.roles))?;
        let thread = &mut self.composer.thread;
        let reached = composed.events.iter().rfind(|id| case.events.contains(id) && !thread.told.contains(id)).copied();
        if thread.now != before {
            thread.reached = None;
        } else if let Some(reached) = reached.filter(|&id| thread.now < Some(self.history[id].day)) {
            (thread.now, thread.reached) = (Some(self.history[reached].day), Some((reached, before)));
        }
        self.add(case, number, composed, part, !is_optional(choices));
        Some(())
    }

    /// Splits a line into sentences and adds them, each with its id, cited events and the sentences it depends on.
    fn add(&mut self, case: &Case<'_>, number: usize, mut line: Composed, part: Part, is_needed: bool) {
        let (history, who, thread) = (self.history, self.recipe.who, &mut self.composer.thread);
        let id = format!("{}.{number}", case.id(history, who, self.recipe.is_secret));
        let marked = thread.marks.iter().filter(|mark| self.mark_lines.iter().all(|(known, _)| known != *mark));
        self.mark_lines.extend(marked.map(|mark| (mark.clone(), id.clone())).collect::<Vec<_>>());
        self.checked.extend(&self.composer.checked);
        if line.sentences().is_empty() {
            return;
        }
        let is_new = |id: &&EventId| case.events.contains(id) && !thread.told.contains(id);
        let news: Vec<_> = line.events.iter().filter(is_new).copied().collect();
        if part == Part::Past {
            let latest = thread.told.iter().filter(|id| case.events.contains(id)).max();
            line.anchor = news.first().or(latest).or(case.events.first()).copied();
            line.news = news.last().copied().filter(|&id| self.recipe.is_secret || !history.is_secret(id));
        }
        thread.told.extend(&line.events);
        thread.fresh = line.events.clone();
        let deaths = line.events.iter().flat_map(|&id| history.effects(id));
        thread.told.extend(
            deaths.filter(|&id| history[id].subject.is_some_and(|who| history[who].death == Some(id))).filter(
                |&death| history[death].cause.is_some_and(|cause| history[cause].object == history[death].subject),
            ),
        );
        self.account_for(&line.events.clone());
        let followed = self.mark_lines.iter().filter(|(mark, _)| self.composer.followed.contains(mark));
        line.leans_on = followed.map(|(_, id)| id.clone()).collect();
        match part {
            Part::Opening => {}
            Part::Past => line.leans_on.extend(self.premise.clone()),
            Part::Ending => {
                line.leans_on.extend(if self.turn.is_empty() { self.premise.clone() } else { self.turn.clone() })
            }
        }
        if line.events.is_empty() {
            line.events = case.events.clone();
        }
        if part == Part::Past || self.recipe.extent == Extent::Summary {
            line.told = [&line.events[..], &case.events].concat();
        } else if part == Part::Ending {
            let (death, confinement) = (history[who].death, history.confinement(who));
            line.told = death.filter(|death| line.events.contains(death)).into_iter().chain(confinement).collect();
        }
        line.events.extend(self.composer.checked.iter().filter(|&&id| self.recipe.is_secret || !history.is_secret(id)));
        let mut ids: Vec<String> = Vec::new();
        for (mut composed, letter) in line.sentences().into_iter().zip(0..) {
            composed.id = if letter == 0 { id.clone() } else { format!("{id}-{}", letter + 1) };
            if let Some(earlier) = ids.last() {
                (composed.leans_on, composed.news) = (vec![earlier.clone()], None);
            }
            if english::claim_in(&composed.words()).is_some() {
                composed.facts.extend(case.facts.iter().cloned());
            }
            ids.push(composed.id.clone());
            self.sentences.push(ground(history, composed, who, &case.events, self.recipe.is_secret));
        }
        if part == Part::Past && case.deed.is_some_and(|deed| news.contains(&deed)) {
            self.turn = ids.clone();
        }
        if part == Part::Past && is_needed {
            self.premise = ids;
        }
    }

    fn finish(self) -> Option<Draft> {
        let Composer { thread, usage, trace, .. } = self.composer;
        (!self.sentences.is_empty()).then_some(Draft {
            sentences: self.sentences,
            marks: thread.marks,
            fated: self.fated,
            ends_abruptly: self.ends_abruptly,
            checked: self.checked,
            usage,
            trace,
        })
    }
}

/// Makes a sentence cite an event for each person in it, preferring `events`. A public one cites no secret event.
pub(in crate::story) fn ground(
    history: &History<'_>,
    mut composed: Composed,
    own: CharacterId,
    events: &[EventId],
    is_secret: bool,
) -> Composed {
    let citable = |id: EventId| if is_secret { Some(id) } else { history.in_public(id) };
    composed.events = composed.events.iter().filter_map(|&id| citable(id)).collect();
    for who in composed.people().chain([own]).collect::<Vec<_>>() {
        let holds = |id: &EventId| history[*id].characters().any(|other| other == who);
        if !composed.events.iter().any(holds) {
            let elsewhere = history.between(own, who).rev().chain(history[who].events.iter().copied());
            composed.events.extend(events.iter().copied().chain(elsewhere).filter_map(citable).find(holds));
        }
    }
    composed.events.sort_unstable();
    composed.events.dedup();
    composed.facts.sort_unstable();
    composed.facts.dedup();
    Composed { secret: is_secret, ..composed }
}
