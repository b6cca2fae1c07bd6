//! Expands templates into sentences, preferring what suits the event and what this cast has not yet used.

mod guards;
mod usage;

use rand::RngExt;

pub(crate) use usage::Usage;

use crate::chronicle::{CharacterId, EventId, PlaceId};
use crate::english;
use crate::random::{self, Stream};
use crate::story::wording::piece::{Composed, Form, Piece};
use crate::story::wording::value::{Grounds, Scope, Style, Thread, Value};
use crate::theme::template::{Node, Path, Template};

/// Bounds the work on one sentence, whatever the theme.
const MOST_NODES: u32 = 20_000;
const DEEPEST: u32 = 64;
/// How many attempts to make at a sentence unlike any said before.
const TRIES: usize = 5;
/// An optional sentence is left out once the cast has used it this many times.
const WORN: u32 = 3;

/// The sentence being composed.
#[derive(Clone, Default)]
struct Draft {
    pieces: Vec<Piece>,
    grounds: Grounds,
    templates: Vec<u32>,
    /// The events that guards found, and the marks that `{?+mark}` guards required.
    checked: Vec<EventId>,
    followed: Vec<String>,
}

/// Where a story stood, so that an option that fails can be taken back.
#[derive(Clone)]
struct Bookmark {
    now: Option<i32>,
    marks: Vec<String>,
    accounted: Vec<CharacterId>,
}

/// Composes the sentences of one story, in order.
#[derive(Clone)]
pub(crate) struct Composer<'a> {
    /// The wording that other stories have used.
    cast_usage: &'a Usage,
    /// Choose only templates that are in `cast_usage`. See `repeating`.
    repeats: bool,
    /// The `trace` of an earlier telling, whose choices are made again wherever they still hold.
    earlier: &'a [u32],
    /// The id of each template that has been chosen, in order.
    pub trace: Vec<u32>,
    /// The last sentence was one of the earlier telling's.
    pub has_followed: bool,
    /// The wording that this story has used.
    pub usage: Usage,
    pub thread: Thread,
    random: Stream,
    draft: Draft,
    /// How many more template nodes this attempt may expand.
    fuel: u32,
    /// The randomness in ranking options. It grows with each attempt at a sentence, so that retries differ.
    daring: f64,
    /// Inside one of the theme's `facts` phrases: the event that fixes its choices, so that all stories agree.
    deciding: Option<EventId>,
    /// The events that the last sentence's guards found, and the marks that its `{?+mark}` guards required.
    pub checked: Vec<EventId>,
    pub followed: Vec<String>,
}

impl<'a> Composer<'a> {
    pub fn new(cast_usage: &'a Usage, random: Stream) -> Self {
        Self {
            cast_usage,
            repeats: false,
            earlier: &[],
            trace: Vec::new(),
            has_followed: false,
            usage: cast_usage.for_one_story(),
            thread: Thread::default(),
            random,
            draft: Draft::default(),
            fuel: 0,
            daring: 1.0,
            deciding: None,
            checked: Vec::new(),
            followed: Vec::new(),
        }
    }

    /// A composer limited to the templates counted in `usage`, to test whether a story can be composed again.
    pub fn repeating(usage: &'a Usage) -> Self {
        Self { repeats: true, ..Self::new(usage, random::stream(0, "repeating", 0)) }
    }

    /// Has it say what left the `earlier` trace, but for whatever is no longer so.
    pub fn following(self, earlier: &'a [u32]) -> Self {
        Self { earlier, ..self }
    }

    /// Where in the earlier telling the template `id` would come next.
    fn next_use(&self, id: u32) -> Option<usize> {
        let mut places = (0..self.earlier.len()).filter(|&place| self.earlier[place] == id).peekable();
        places.peek()?;
        places.nth(self.trace.iter().chain(&self.draft.templates).filter(|&&used| used == id).count())
    }

    /// Says one of `choices`, or nothing if none applies.
    pub fn say(&mut self, choices: &[Template], scope: Scope<'_>) -> Option<Composed> {
        self.say_by(|composer| composer.choose(choices, scope, 0), scope, u32::MAX)
    }

    /// As `say`, by one of the choices that the cast has not used at all.
    pub fn say_unused(&mut self, choices: &[Template], scope: Scope<'_>) -> Option<Composed> {
        let unused: Vec<_> =
            choices.iter().filter(|choice| self.cast_usage.of(choice.id.into()) == 0).cloned().collect();
        self.say(&unused, scope)
    }

    /// As `say`, for an optional sentence, which is left out once it has been used `WORN` times.
    pub fn say_aside(&mut self, choices: &[Template], scope: Scope<'_>) -> Option<Composed> {
        self.say_by(|composer| composer.choose(choices, scope, 0), scope, WORN)
    }

    /// Says the theme's phrase `name`, with `it` as its argument.
    pub fn say_phrase<'s>(&mut self, name: &str, it: Value<'s>, scope: Scope<'s>) -> Option<Composed> {
        self.say_by(|composer| composer.call(name, Some(it), scope, 0), scope, u32::MAX)
    }

    /// Whether the guards of `condition` hold.
    pub fn holds(&mut self, condition: &Template, scope: Scope<'_>) -> bool {
        self.establish(condition, scope).is_some()
    }

    /// If the guards of `condition` hold, the facts that they rest on.
    pub fn establish(&mut self, condition: &Template, scope: Scope<'_>) -> Option<Vec<String>> {
        self.fuel = MOST_NODES;
        let holds = self.expand(condition, scope, 0);
        let draft = std::mem::take(&mut self.draft);
        self.checked = draft.checked;
        holds.then_some(draft.grounds.facts)
    }

    fn bookmark(&self) -> Bookmark {
        Bookmark { now: self.thread.now, marks: self.thread.marks.clone(), accounted: self.thread.accounted.clone() }
    }

    fn go_to(&mut self, place: Bookmark) {
        (self.thread.now, self.thread.marks, self.thread.accounted) = (place.now, place.marks, place.accounted);
    }

    fn say_by(&mut self, attempt: impl Fn(&mut Self) -> bool, scope: Scope<'_>, worn: u32) -> Option<Composed> {
        let start = self.bookmark();
        let mut best: Option<(u32, u64, Draft, Bookmark)> = None;
        for round in 0..if self.cast_usage.is_hurried { 1 } else { TRIES } {
            (self.fuel, self.daring) = (MOST_NODES, 1.5 + 3.0 * round as f64);
            self.go_to(start.clone());
            let composed = attempt(self);
            let draft = std::mem::take(&mut self.draft);
            if !composed {
                break;
            }
            let words =
                draft.pieces.iter().filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
            let shape = Usage::key(words.collect::<Vec<_>>());
            self.has_followed = draft.templates.first().is_some_and(|&id| self.next_use(id).is_some());
            let uses = if self.has_followed { 0 } else { self.cast_usage.of(shape) + self.usage.of(shape) };
            if best.as_ref().is_none_or(|(fewest, ..)| uses < *fewest) {
                best = Some((uses, shape, draft, self.bookmark()));
            }
            if uses == 0 {
                break;
            }
        }
        self.go_to(start);
        let (_, shape, Draft { pieces, grounds: Grounds { mut events, mut facts }, templates, checked, followed }, end) =
            best.filter(|(uses, ..)| *uses < worn)?;
        self.trace.extend(&templates);
        templates.into_iter().map(u64::from).chain([shape]).for_each(|key| self.usage.note(key));
        events.sort_unstable();
        events.dedup();
        facts.sort_unstable();
        facts.dedup();
        let secret = events.iter().any(|&event| scope.history.is_secret(event));
        let composed = Composed { pieces, events, facts, secret, ..Composed::default() };
        self.go_to(end);
        (self.checked, self.followed) = (checked, followed);
        self.thread.met.extend(composed.people());
        let theme = scope.history.theme;
        let places = composed.events.iter().filter_map(|&event| scope.history[event].place);
        let named = |&place: &PlaceId| {
            theme.whereabouts(place).is_some_and(|at| composed.pieces.contains(&Piece::Text(at.to_owned())))
        };
        self.thread.places.extend(places.filter(named));
        Some(composed)
    }

    fn choose(&mut self, options: &[Template], scope: Scope<'_>, depth: u32) -> bool {
        let mut ranked: Vec<(f64, &Template)> = options.iter().map(|option| (self.staleness(option), option)).collect();
        ranked.retain(|(_, option)| !self.repeats || self.cast_usage.of(option.id.into()) > 0);
        ranked.sort_by(|first, second| first.0.total_cmp(&second.0));
        ranked.into_iter().any(|(_, option)| self.expand(option, scope, depth))
    }

    /// An option's rank, lowest tried first: higher if it has been used, and lower if it has guards.
    fn staleness(&mut self, option: &Template) -> f64 {
        let as_before = self.next_use(option.id).map(|place| place as f64 - 1e6);
        if option.nodes.is_empty() || option.nodes.contains(&Node::Else) {
            return 1e12 + as_before.unwrap_or_else(|| self.random.random());
        }
        if let Some(event) = self.deciding {
            return f64::from(random::derive(event.index() as u64, "fact", option.digest) as u32);
        }
        if let Some(rank) = as_before {
            return rank;
        }
        let id = u64::from(option.id);
        let in_story =
            self.usage.of(id) as usize + self.draft.templates.iter().filter(|&&used| used == option.id).count();
        let guards = option.nodes.iter().filter(|node| matches!(node, Node::Guard(..))).count().min(2);
        // The square root softens the penalty for reuse, so that a widely applicable wording still gets picked.
        f64::from(self.cast_usage.of(id)).sqrt() * 1.5 + 6.0 * in_story as f64 - guards as f64
            + self.daring * self.random.random::<f64>()
    }

    /// Adds the whole template to the draft, or none of it.
    fn expand(&mut self, template: &Template, scope: Scope<'_>, depth: u32) -> bool {
        let Draft { pieces, grounds, templates, checked, followed } = &self.draft;
        let asked = (checked.len(), followed.len(), self.thread.marks.len(), self.thread.accounted.len());
        let before = (pieces.len(), grounds.events.len(), grounds.facts.len(), templates.len(), self.thread.now);
        self.draft.templates.push(template.id);
        let composed = depth < DEEPEST && template.nodes.iter().all(|node| self.node(node, scope, depth + 1).is_some());
        if !composed {
            self.draft.pieces.truncate(before.0);
            self.draft.grounds.events.truncate(before.1);
            self.draft.grounds.facts.truncate(before.2);
            self.draft.templates.truncate(before.3);
            self.thread.now = before.4;
            self.draft.checked.truncate(asked.0);
            self.draft.followed.truncate(asked.1);
            self.thread.marks.truncate(asked.2);
            self.thread.accounted.truncate(asked.3);
        }
        composed
    }

    fn node(&mut self, node: &Node, scope: Scope<'_>, depth: u32) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        let piece = match node {
            Node::Text(text) => Piece::Text(text.clone()),
            Node::Verb(verb) => Piece::Verb(verb.clone()),
            Node::Else => return Some(()),
            Node::Mark(mark) => {
                self.thread.marks.push(mark.clone());
                return Some(());
            }
            Node::Marked(wanted, mark) => {
                self.draft.followed.extend(wanted.then(|| mark.clone()));
                return (self.thread.marks.contains(mark) == *wanted).then_some(());
            }
            Node::Choice(options) => return self.choose(options, scope, depth).then_some(()),
            Node::Guard(wanted, path, test) => return (self.passes(path, test, scope) == *wanted).then_some(()),
            Node::Call(None, name) => return self.call(name, None, scope, depth).then_some(()),
            Node::Call(Some(path), name) => {
                let it = self.follow(path, scope)?;
                return self.call(name, Some(it), scope, depth).then_some(());
            }
            Node::Gendered(path, words) => match self.follow(path, scope)? {
                Value::Person(who, _) => Piece::Gendered(who, words.clone().into()),
                _ => return None,
            },
            Node::Slot(path) if path.role == "here" => Piece::Settlement,
            Node::Slot(path) => match self.follow(path, scope)? {
                Value::Person(who, Form::Introduced) if Some(who) == scope.own && !path.steps.is_empty() => {
                    Piece::Person(who, Form::Either)
                }
                value => piece(value, scope)?,
            },
        };
        if let Piece::Person(who, _) = piece
            && self.thread.present
            && (!scope.history.is_here(who) || Some(who) != scope.own && scope.history.confinement(who).is_some())
            && !self.thread.accounted.contains(&who)
        {
            return None;
        }
        self.draft.pieces.push(piece);
        Some(())
    }

    fn follow<'s>(&mut self, path: &Path, scope: Scope<'s>) -> Option<Value<'s>> {
        scope.follow(path, &self.thread, &mut self.draft.grounds)
    }

    fn call<'s>(&mut self, name: &str, argument: Option<Value<'s>>, scope: Scope<'s>, depth: u32) -> bool {
        let inner = argument.map_or(scope, |it| Scope { it: Some(it), outer: scope.it, ..scope });
        let history = scope.history;
        let id = if let Some(Value::Event(id)) = argument { Some(id) } else { None };
        let event = id.map(|id| &history[id]);
        let voice = scope.own.and_then(|own| history.voice(own));
        let variants = history.theme.variants(name, event, voice, &history.chronicle.vocabulary);
        let outside = self.deciding;
        if history.theme.file.facts.iter().any(|fact| fact == name) {
            let subject = [inner.it, inner.role("deed")].into_iter().flatten();
            self.deciding =
                subject.filter_map(|value| if let Value::Event(id) = value { Some(id) } else { None }).next();
        }
        let composed = variants.into_iter().any(|choices| self.choose(choices, inner, depth));
        self.deciding = outside;
        if composed {
            self.draft.grounds.events.extend(id);
            // After a phrase of time, later gaps count from this event's day.
            if let Some(event) = event.filter(|_| history.theme.tells_time(name)) {
                self.thread.now = Some(event.day);
            }
        }
        composed
    }
}

fn piece(value: Value<'_>, scope: Scope<'_>) -> Option<Piece> {
    let [one, several] = &scope.history.theme.calendar.unit;
    Some(match value {
        Value::Person(who, form) => Piece::Person(who, form),
        Value::Place(place) => Piece::Place(place),
        Value::At(place) => Piece::Text(scope.history.theme.whereabouts(place)?.to_owned()),
        Value::Item(item) => Piece::Item(item),
        Value::House(house) => Piece::House(house),
        Value::Group(group) => Piece::Group(group),
        Value::Landmark(event) => Piece::Landmark(event),
        Value::Relation(who, kind) => Piece::Gendered(who, scope.history.kin_words(scope.own?, who, kind)?.into()),
        Value::Word(word) => Piece::Text(word.to_owned()),
        Value::Number(count, style) => Piece::Figure(match style {
            Style::Words => english::cardinal(count),
            Style::Ordinal => english::ordinal(count),
            Style::Times => english::times(count),
            Style::Span if count == 1 => one.clone(),
            Style::Span => format!("{} {several}", english::cardinal(count)),
            Style::Digits => count.to_string(),
        }),
        // A slot that is an event adds no words; it only cites the event.
        Value::Event(_) => Piece::Text(String::new()),
        Value::True => return None,
    })
}
