//! Composes one character's backstory from beats, to a length, with the lines that go beside it.

use crate::chronicle::{CharacterId, EventId};
use crate::random::{self, Stream};
use crate::story::beats::{Chooser, Episode, arrange};
use crate::story::history::History;
use crate::story::portrait::Portrait;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::piece::{Composed, Form, Piece};
use crate::story::wording::value::{Scope, Thread};
use crate::theme::{Choices, Part};

/// The least story lengths, in words, that have room for a `Hook` beat and for a `Now` beat.
const WORDS_FOR_HOOK: usize = 45;
const WORDS_FOR_PRESENT: usize = 70;
/// A story has an episode for about every this many words.
const WORDS_AN_EPISODE: usize = 28;
/// An episode that weighs less only fills out a short story, unless it is part of a chain of causes.
const SLIGHT: f64 = 4.5;
const VOICE_LINES: usize = 3;

/// One life, ready to be told.
pub(crate) struct BeatWriter<'a> {
    pub history: &'a History<'a>,
    pub who: CharacterId,
    pub episodes: &'a [Episode<'a>],
    /// The events of each match that made them what the setting asked for.
    pub defining: &'a [Vec<EventId>],
    /// About how long the story should be.
    pub words: usize,
    /// The sentences of their story on an earlier day, and its trace. They are told again where they still hold.
    pub earlier: (&'a [Composed], &'a [u32]),
}

/// A whole story from one set of episodes.
struct Draft<'a> {
    composer: Composer<'a>,
    sentences: Vec<Composed>,
    words: usize,
}

impl<'a> BeatWriter<'a> {
    /// Tells the life in the way that `seed` gives, with the episodes of the `pinned` sentence ids in it.
    /// Also returns the wording that it used up.
    pub fn portray(&self, usage: &'a Usage, seed: u64, pinned: &[&str]) -> (Portrait, Usage) {
        let mut random = random::stream(seed, "telling", self.who.index() as u64);
        let mut chooser = Chooser::new(self.history, self.episodes, self.defining, usage, &mut random);
        let is_pinned = |episode: &Episode<'_>| {
            let id = self.id(&episode.key());
            let mut kept = pinned.iter().copied().chain(self.earlier.0.iter().map(|composed| composed.id.as_str()));
            kept.any(|pin| pin.strip_prefix(&id).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
        };
        chooser.pin(is_pinned);
        let mut chosen: Vec<&Episode<'_>> = Vec::new();
        let mut draft = Draft { composer: Composer::new(usage, random.clone()), sentences: Vec::new(), words: 0 };
        // A life with little in it stays short: nothing is padded.
        let limit = self.words + self.words / 8;
        let closing = [(Part::Hook, WORDS_FOR_HOOK), (Part::Now, WORDS_FOR_PRESENT)];
        let closing = closing.into_iter().filter(|&(_, needed)| self.words >= needed).map(|(part, _)| part);
        let further = std::iter::repeat_n(Part::Past, self.words / WORDS_AN_EPISODE);
        for part in [Part::Past].into_iter().chain(closing).chain(further) {
            let mut tries = 0..if part == Part::Past && !chosen.is_empty() { 4 } else { 24 };
            while let Some(episode) = tries.next().and_then(|_| chooser.next(part, &chosen)) {
                let required = chosen.is_empty() || part != Part::Past || is_pinned(episode);
                // An earlier story is not filled out: what has happened since is added to it apart.
                if !required
                    && (draft.words + 8 > self.words || self.earlier.0.len() > 1 && 2 * draft.words > self.words)
                {
                    break;
                }
                let slight = episode.beat.weight < SLIGHT
                    && !chosen
                        .iter()
                        .any(|other| other.leads_to(episode, self.history) || episode.leads_to(other, self.history));
                if !required && slight && 4 * draft.words > 3 * self.words {
                    continue;
                }
                chosen.push(episode);
                let embellish = self.words >= WORDS_FOR_HOOK;
                match self
                    .draft(&chosen, usage, random.clone(), embellish)
                    .filter(|longer| required || longer.words <= limit)
                {
                    Some(longer) => {
                        draft = longer;
                        break;
                    }
                    None => drop(chosen.pop()),
                }
            }
        }
        if draft.words > limit && pinned.is_empty() {
            draft = self.draft(&chosen, usage, random, false).unwrap_or(draft);
        }
        let Draft { mut composer, sentences, .. } = draft;
        chosen.iter().for_each(|episode| composer.usage.note(Usage::key(&episode.beat.name)));
        let mut portrait = self.surround(sentences, &chosen, &mut composer);
        portrait.making.beats[0] = composer.trace;
        (portrait, composer.usage)
    }

    fn id(&self, key: &str) -> String {
        format!("{}.{key}", self.history.chronicle.labels.character(self.who))
    }

    fn scope(&self, episode: &'a Episode<'a>) -> Scope<'a> {
        Scope::new(self.history, Some(self.who), &episode.roles)
    }

    /// `None` if one of the episodes cannot be told, or has been by the time that its turn comes.
    fn draft(
        &self,
        chosen: &[&'a Episode<'a>],
        usage: &'a Usage,
        random: Stream,
        embellish: bool,
    ) -> Option<Draft<'a>> {
        let mut composer = Composer::new(usage, random).following(self.earlier.1);
        let [main, rest] = arrange(chosen, self.history);
        let of_part = |part| chosen.iter().copied().filter(move |episode| episode.beat.part == part);
        let present = of_part(Part::Now).chain(of_part(Part::Hook)).collect();
        let mut sentences: Vec<Composed> = Vec::new();
        for (index, paragraph) in [main, rest, present].into_iter().enumerate() {
            let start = sentences.len();
            let mut previous: Option<&Episode<'_>> = None;
            for episode in paragraph {
                // Between unrelated episodes, forget the date: "two years later" would imply a connection.
                if previous.replace(episode).is_some_and(|previous| !previous.touches(episode, self.history)) {
                    composer.thread.now = None;
                }
                if episode.beat.part == Part::Past
                    && episode.deed.is_some_and(|deed| composer.thread.told.contains(&deed))
                {
                    return None;
                }
                sentences.extend(self.tell(episode, &mut composer, embellish)?);
            }
            // A lone sentence runs on from the paragraph before it.
            let stands_apart = start > 1 && (index == 2 || sentences.len() > start + 1);
            if let Some(first) = sentences.get_mut(start) {
                first.paragraph = stands_apart;
            }
            composer.thread.now = None;
        }
        Some(Draft { composer, words: count_words(&sentences), sentences })
    }

    fn tell(&self, episode: &'a Episode<'a>, composer: &mut Composer<'_>, embellish: bool) -> Option<Vec<Composed>> {
        let (beat, history) = (episode.beat, self.history);
        let extras = if embellish { &beat.adds[..] } else { &[] };
        let mut sentences: Vec<Composed> = Vec::new();
        for (index, choices) in beat.says.iter().chain(extras).enumerate() {
            let essential = index < beat.says.len();
            let say = if essential { Composer::say } else { Composer::say_aside };
            let Some(mut composed) =
                say(composer, choices, self.scope(episode)).map(|composed| self.ground(composed, episode))
            else {
                if essential { return None } else { continue }
            };
            let key = episode.key();
            composed.id = self.id(&if index == 0 { key } else { format!("{key}.{}", index + 1) });
            composed.leans_on = sentences.iter().take(beat.says.len()).map(|earlier| earlier.id.clone()).collect();
            // Telling a killing also counts as telling the victim's death.
            let deaths = composed.events.iter().flat_map(|&id| history.effects(id));
            let deaths = deaths.filter(|&id| history[id].subject.is_some_and(|who| history[who].death == Some(id)));
            composer.thread.told.extend(
                deaths
                    .filter(|&id| history[id].cause.is_some_and(|cause| history[cause].object == history[id].subject)),
            );
            composer.thread.told.extend(&composed.events);
            // Players will not have read a secret sentence, so the next one may not refer back to it.
            composer.thread.fresh = if composed.secret { Vec::new() } else { composed.events.clone() };
            sentences.push(composed);
        }
        // If a required sentence is secret, so is the whole episode, whose other sentences depend on it.
        let secret = sentences[..beat.says.len()].iter().any(|composed| composed.secret);
        sentences.iter_mut().for_each(|composed| composed.secret |= secret);
        let end = episode.events.last().map(|&id| history[id].day);
        let clear = composer.thread.now == end && sentences.iter().all(|composed| !composed.secret);
        composer.thread.now = end.filter(|_| clear);
        Some(sentences)
    }

    /// Adds the events of its episode to those that a sentence rests on.
    fn ground(&self, mut composed: Composed, episode: &Episode<'_>) -> Composed {
        let history = self.history;
        composed.events.extend(&episode.events);
        // Cite an event for each person named, and for the story's owner where there is one.
        let background = episode.roles.iter().filter_map(|(_, value)| {
            if let crate::story::wording::value::Value::Event(id) = value { Some(*id) } else { None }
        });
        for who in composed.people().chain([self.who]).collect::<Vec<_>>() {
            let holds = |id: &EventId| history[*id].characters().any(|other| other == who);
            if !composed.events.iter().any(holds) {
                let link = episode
                    .people
                    .iter()
                    .find_map(|&other| history.kinship(self.who, if who == self.who { other } else { who }, None));
                let events = background.clone().find(holds).map(|id| vec![id]).or(link.map(|(_, events)| events));
                composed
                    .events
                    .extend(events.unwrap_or_else(|| history[who].events.first().copied().into_iter().collect()));
            }
        }
        composed.events.sort_unstable();
        composed.events.dedup();
        composed.secret = composed.events.iter().any(|&id| history.is_secret(id));
        composed.anchor = episode.start().filter(|_| episode.beat.part == Part::Past);
        composed
    }

    /// Adds the summary, epithet, want and spoken lines, each from the most important episode that has one.
    fn surround(&self, backstory: Vec<Composed>, chosen: &[&'a Episode<'a>], composer: &mut Composer<'_>) -> Portrait {
        let mut lines = |key: &str,
                         most: usize,
                         pick: fn(&'a Episode<'a>) -> &'a Choices,
                         fits: &dyn Fn(&Composed) -> bool|
         -> Vec<Composed> {
            let mut by_part = chosen.to_vec();
            by_part.sort_by(|first, second| second.beat.weight.total_cmp(&first.beat.weight));
            by_part
                .sort_by_key(|episode| (episode.beat.part == Part::Now, most == 1 && episode.beat.part == Part::Hook));
            let mut untold: Vec<_> =
                self.episodes.iter().filter(|episode| key == "epithet" && episode.beat.part == Part::Past).collect();
            untold.sort_by(|first, second| second.beat.weight.total_cmp(&first.beat.weight));
            let composed = by_part.into_iter().chain(untold).filter_map(|episode| {
                composer.thread = Thread::default();
                let composed = composer
                    .say(pick(episode), self.scope(episode))
                    .map(|composed| self.ground(composed, episode))
                    .filter(fits)?;
                // A line that cites only an open deed can still hint at the secret behind it.
                let own_sentence = self.id(&episode.key());
                let hints = key == "voice" && backstory.iter().any(|told| told.secret && told.id == own_sentence);
                let composed = Composed { secret: composed.secret || hints, ..composed };
                let id = if most == 1 { self.id(key) } else { self.id(&format!("{key}.{}", episode.key())) };
                Some(Composed { id, anchor: None, ..composed })
            });
            composed.take(most).collect()
        };
        let public = |composed: &Composed| !composed.secret;
        let known = |composed: &Composed| composed.events.iter().all(|&id| self.history.knows(self.who, id));
        let summary = lines("summary", 1, |episode| &episode.beat.summary, &|_| true).pop();
        let hidden = summary.as_ref().is_some_and(|summary| summary.secret);
        Portrait {
            public_summary: if hidden {
                lines("public-summary", 1, |episode| &episode.beat.summary, &public).pop()
            } else {
                None
            },
            summary,
            epithet: lines("epithet", 1, |episode| &episode.beat.epithet, &public).pop(),
            want: lines("want", 1, |episode| &episode.beat.want, &|_| true).pop(),
            voice: lines("voice", VOICE_LINES, |episode| &episode.beat.voice, &known),
            backstory,
            ..Portrait::default()
        }
    }
}

/// Estimates the rendered length with stand-in names, so that a rename cannot change it.
fn count_words(sentences: &[Composed]) -> usize {
    let (mut text, mut met) = (String::new(), Vec::new());
    for composed in sentences {
        for piece in &composed.pieces {
            text.push_str(match piece {
                Piece::Text(words) | Piece::Figure(words) | Piece::Verbatim(words) | Piece::Verb(words) => words,
                Piece::Person(who, form) if !met.contains(who) => {
                    met.push(*who);
                    if *form == Form::Introduced { "her brother Tam" } else { "Tam Harrow" }
                }
                Piece::Item(_) | Piece::Landmark(_) => "the horn cup",
                Piece::Place(_) => "the ford",
                _ => "word",
            });
        }
        text.push(' ');
    }
    text.split(' ').filter(|word| word.contains(char::is_alphanumeric)).count()
}
