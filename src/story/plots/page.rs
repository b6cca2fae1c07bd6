//! The lines shown with a backstory on a character's page: byname, look, manner, want, fear, speech and rumours.

use super::writer::ground;
use super::{Story, ToldPlot, score};
use crate::chronicle::{CharacterId, EventId};
use crate::random;
use crate::story::history::History;
use crate::story::portrait::{Portrait, Rumour};
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::piece::{Composed, Piece};
use crate::story::wording::value::{Roles, Scope, Thread, Value, person};
use crate::theme::Choices;

const PLOT_LINES: usize = 2;
const VOICE_LINES: usize = 3;
const RUMOURS: usize = 2;
/// How many attempts to make at a line that no other character has been given.
const TRIES: usize = 6;
const HURRIED_TRIES: usize = 2;
/// Gossip is drawn from this many of the latest events.
const RECENT_EVENTS: usize = 1500;
/// The least weight of an event that is gossiped about, unless its cause is a secret.
const GOSSIP_WEIGHT: f64 = 2.0;
/// Nobody gossips about what happened before this age.
const REMEMBERS_FROM: i64 = 14;

/// Composes the lines of one character's page.
struct Page<'a> {
    history: &'a History<'a>,
    who: CharacterId,
    roles: &'a Roles,
    events: &'a [EventId],
    is_secret: bool,
    cast_usage: &'a Usage,
    composer: Composer<'a>,
    /// The state that each line starts from: the backstory's marks, and the deaths and exiles that it told.
    thread: Thread,
}

/// Where a line's templates come from: the plot, or a named phrase of the theme with its argument.
#[derive(Clone, Copy)]
enum Source<'a> {
    Plot(&'a Choices),
    Phrase(&'a str, Value<'static>),
}

/// Adds the page's lines to a story, and returns the wording used. A secret story gets only its plot's own lines.
/// Any `earlier` rumours are kept while they still go round.
pub(super) fn surround(
    history: &History<'_>,
    story: Story<'_>,
    earlier: &[Rumour],
    usage: &Usage,
) -> (Portrait, Usage) {
    let Story { case, recipe, draft, .. } = story;
    let (who, plot, is_secret) = (recipe.who, case.plot, recipe.is_secret);
    let thread = Thread { marks: draft.marks, accounted: draft.fated, ..Thread::default() };
    let mut page = Page {
        roles: &case.roles,
        events: &case.events,
        thread,
        ..Page::new(history, who, is_secret, (recipe.seed, recipe.earlier), usage)
    };
    (page.composer.usage, page.composer.trace) = (draft.usage, draft.trace);
    score::note(case, &draft.sentences, &mut page.composer.usage);
    let own = |name| Source::Phrase(name, person(who));
    let mut portrait = Portrait { summary: page.line("summary", Source::Plot(&plot.summary)), ..Portrait::default() };
    let key = case.id(history, who, is_secret).split_off(history.chronicle.labels.character(who).len());
    for number in 1..=PLOT_LINES {
        let line = page.new_line(&format!("voice{key}.{number}"), Source::Plot(&plot.voice));
        portrait.voice.extend(line.filter(|composed| composed.events.iter().all(|&id| history.knows(who, id))));
    }
    if !is_secret {
        portrait.epithet = page.new_line("epithet", Source::Plot(&plot.epithet));
    }
    if history.is_alive(who) {
        if !is_secret {
            portrait.look = page.fresh_line("look", own("look"));
            portrait.manner = page.fresh_line("manner", own("manner"));
            for number in portrait.voice.len() + 1..=VOICE_LINES {
                portrait.voice.extend(page.new_line(&format!("voice.{number}"), own("small-talk")));
            }
            portrait.rumours = page.rumours(gossip(history, who, recipe.seed, earlier), RUMOURS);
        }
        page.thread.present = true;
        page.thread.accounted.push(who);
        let mut feeling = |key, choices, phrase| {
            let of_plot = page.fresh_line(key, Source::Plot(choices));
            of_plot.or_else(|| if is_secret { None } else { page.fresh_line(key, own(phrase)) })
        };
        (portrait.want, portrait.fear) = (feeling("want", &plot.want, "wants"), feeling("fear", &plot.fear, "fears"));
    }
    portrait.making.plots.push(ToldPlot::new(case, &recipe, page.composer.trace));
    (Portrait { backstory: draft.sentences, ..portrait }, page.composer.usage)
}

/// Adds somebody else's secret that `who` could pass on, and returns the wording used.
pub(super) fn add_secret_rumour(
    portrait: &mut Portrait,
    history: &History<'_>,
    who: CharacterId,
    (seed, earlier): (u64, &[u32]),
    usage: &Usage,
) -> Usage {
    if !history.is_alive(who) {
        return Usage::default();
    }
    let learned = history[who].events.iter().rev().filter_map(|&id| history[id].about);
    let deeds = learned.filter(|&deed| {
        history.is_secret(deed) && history.knows(who, deed) && history[deed].characters().all(|other| other != who)
    });
    let mut page =
        Page::new(history, who, true, (random::derive(seed, "secret rumour", who.index() as u64), earlier), usage);
    portrait.rumours.extend(page.rumours(deeds.collect(), 1));
    portrait.making.secret_rumour = page.composer.trace;
    page.composer.usage
}

/// The public events that `who` might gossip about, likeliest first. None involves `who` or their family.
fn gossip(history: &History<'_>, who: CharacterId, seed: u64, earlier: &[Rumour]) -> Vec<EventId> {
    let acquaintances: Vec<_> = history[who].events.iter().flat_map(|&id| history[id].characters()).collect();
    let family = history.family(who);
    let recent = (0..history.chronicle.events.len()).rev().take(RECENT_EVENTS).map(EventId::new);
    let mut talk: Vec<_> = recent
        .filter(|&id| {
            (history.weight(id) >= GOSSIP_WEIGHT || history[id].cause.is_some_and(|cause| history.is_secret(cause)))
                && !history.is_secret(id)
        })
        .filter(|&id| history.span(history[who].born, history[id].day) >= REMEMBERS_FROM)
        .filter(|&id| history[id].characters().all(|other| other != who && !family.contains(&other)))
        .filter(|&id| {
            history[id].characters().next().is_some_and(|who| history.is_alive(who) || history[who].death == Some(id))
        })
        // A charge stops going round once the truth is out.
        .filter(|&id| !history.alleges(id) || history[id].about.is_some_and(|deed| history.is_secret(deed)))
        .collect();
    talk.sort_by_cached_key(|&id| {
        let is_near = history[id].characters().any(|other| acquaintances.contains(&other));
        let appeal =
            history.weight(id).max(GOSSIP_WEIGHT) + 3.0 * f64::from(u8::from(is_near) + u8::from(history.alleges(id)));
        let luck = random::derive(seed, "gossip", id.index() as u64) % 1000;
        let kept = earlier.iter().position(|rumour| rumour.event == id).unwrap_or(usize::MAX);
        (kept, std::cmp::Reverse((appeal * luck as f64) as u64))
    });
    talk.truncate(8 * RUMOURS);
    talk
}

impl<'a> Page<'a> {
    fn new(
        history: &'a History<'a>,
        who: CharacterId,
        is_secret: bool,
        (seed, earlier): (u64, &'a [u32]),
        cast_usage: &'a Usage,
    ) -> Self {
        const NO_ROLES: &Roles = &Vec::new();
        let composer = Composer::new(cast_usage, random::stream(seed, "page", 0)).following(earlier);
        Self { history, who, roles: NO_ROLES, events: &[], is_secret, cast_usage, composer, thread: Thread::default() }
    }

    fn line(&mut self, key: &str, source: Source<'_>) -> Option<Composed> {
        self.composer.thread = self.thread.clone();
        let scope = Scope::new(self.history, Some(self.who), self.roles);
        let (mut composed, events) = match source {
            Source::Plot(choices) => (self.composer.say(choices, scope)?, self.events),
            Source::Phrase(name, it) => (self.composer.say_phrase(name, it, scope)?, &[][..]),
        };
        composed.id = format!("{}.{key}", self.history.chronicle.labels.character(self.who));
        composed.events.extend(events);
        composed.has_words().then(|| ground(self.history, composed, self.who, events, self.is_secret))
    }

    /// A line whose wording no character has been given yet, if one can be found.
    fn new_line(&mut self, key: &str, source: Source<'_>) -> Option<Composed> {
        (0..if self.cast_usage.is_hurried { HURRIED_TRIES } else { TRIES }).find_map(|_| {
            let traced = self.composer.trace.len();
            let composed = self.line(key, source)?;
            // The same gossip about other people is another rumour.
            let about: Vec<_> = composed.people().filter(|&who| who != self.who && key.starts_with("rumour")).collect();
            let gendered = composed.pieces.iter().any(|piece| matches!(piece, Piece::Gendered(..)));
            let key = Usage::key((
                "line",
                composed.words().to_lowercase().split_whitespace().collect::<Vec<_>>(),
                about,
                gendered,
            ));
            let is_new = self.composer.has_followed || self.cast_usage.of(key) + self.composer.usage.of(key) == 0;
            self.composer.usage.note(key);
            if !is_new {
                self.composer.trace.truncate(traced);
            }
            is_new.then_some(composed)
        })
    }

    /// A new line if one is left, and else one that has been used.
    fn fresh_line(&mut self, key: &str, source: Source<'_>) -> Option<Composed> {
        let new = if self.cast_usage.is_hurried { None } else { self.new_line(key, source) };
        new.or_else(|| self.line(key, source))
    }

    fn rumours(&mut self, events: Vec<EventId>, most: usize) -> Vec<Rumour> {
        let mut rumours: Vec<Rumour> = Vec::new();
        for event in events {
            let is_alike = |told: &Rumour| self.history[told.event].action == self.history[event].action;
            if rumours.len() < most && !rumours.iter().any(is_alike) {
                let composed =
                    self.new_line(&format!("rumour.{}", event.index()), Source::Phrase("rumour", Value::Event(event)));
                rumours.extend(composed.map(|composed| Rumour { composed, event }));
            }
        }
        rumours
    }
}
