//! Puts one case into words, as a quest.

use std::collections::BTreeSet;

use rand::RngExt;

use super::case::Case;
use super::kind::Ending;
use super::{Basis, Situation};
use crate::chronicle::{CharacterId, EventId};
use crate::deed::Deed;
use crate::english;
use crate::quest::outline::{Entry, Outline};
use crate::quest::{Choice, Quest, Regiments};
use crate::random;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::piece::{Composed, Piece};
use crate::story::wording::render::{Renderer, View};
use crate::story::wording::value::{Scope, Value, person};
use crate::theme::Choices;

/// The most by which a quest's regiment weights differ at random from its kind's.
const SPREAD: f64 = 0.07;
/// The share of a choice's regiment weights that comes from its `leans`; the rest comes from its quest's.
const LEANING: f64 = 0.75;
/// Sentences of up to this many words are exempt from `Terms::must_be_new`.
const SHORT_SENTENCE: usize = 4;

/// Words one quest, collecting the `events` that it cites and the people who are `named`.
struct Writer<'a> {
    renderer: &'a Renderer<'a>,
    scope: Scope<'a>,
    composer: Composer<'a>,
    events: BTreeSet<EventId>,
    named: BTreeSet<CharacterId>,
    /// The longer sentences of the giver's speech, as keys of a `Usage`.
    spoken: Vec<u64>,
}

/// How a case is to be worded.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms<'a> {
    /// No sentence of its speech may be one that another giver says.
    pub must_be_new: bool,
    /// The trace of its wording on an earlier day, to be kept where it still holds.
    pub earlier: &'a [u32],
}

/// The quest and the wording that it used up. `None` if some part of it cannot be said of this case, or if the giver
/// would have to name the doer of something that they do not know of.
pub(super) fn quest(case: &Case<'_>, town: &Situation<'_>, usage: &Usage, terms: Terms<'_>) -> Option<(Quest, Usage)> {
    let renderer = town.renderers[usize::from(case.is_secret == Some(false))];
    let (kind, history, seed) = (case.kind, renderer.history, town.seed);
    let mut writer = Writer {
        renderer,
        scope: Scope::new(history, Some(case.giver), &case.roles),
        composer: Composer::new(usage, random::stream(seed, &case.id, 1)).following(terms.earlier),
        events: case.events.iter().copied().chain([case.deed]).collect(),
        named: BTreeSet::new(),
        spoken: Vec::new(),
    };
    let (outline, targets) = writer.ask(case, terms.must_be_new)?;
    if terms.must_be_new && writer.spoken.iter().any(|&sentence| usage.of(sentence) > 0) {
        return None;
    }
    writer.spoken.iter().for_each(|&sentence| writer.composer.usage.note(sentence));
    let texts: Vec<_> = kind.endings.iter().map(|ending| writer.sentence(&ending.text)).collect::<Option<_>>()?;
    let mut unknown = writer.events.iter().filter(|&&id| !history.knows(case.giver, id));
    if unknown.any(|&id| history[id].subject.is_some_and(|doer| writer.named.contains(&doer))) {
        return None;
    }
    writer.named.remove(&case.giver);
    let label = |who: &CharacterId| history.chronicle.labels.character(*who);
    let involves: Vec<_> = writer.named.iter().map(label).collect();
    let regiments = weigh(case, history.span(history[case.deed].day, history.today), seed);
    let choices = kind.endings.iter().zip(texts).map(|(ending, text)| {
        let own = |place| if place == ending.leans as usize { LEANING } else { 0.0 };
        let regiments = Regiments::from_fn(|place| tidy(own(place) + (1.0 - LEANING) * regiments.weights()[place]));
        let (outcome, effects) = writer.end(ending, case.deed, town.can_happen)?;
        Some(Choice { text, outcome, ..Choice::new(&ending.id, regiments) }.with_effects(&effects))
    });
    let choices: Vec<_> = choices.collect::<Option<_>>()?;
    // It is the player who is asked, so only a kind that is written for that can speak of them.
    if writer.named.iter().any(|&who| history.is_player(who)) && !kind.is_about_the_player() {
        return None;
    }
    if case.is_secret == Some(false) {
        writer.events = writer.events.iter().filter_map(|&id| history.in_public(id)).collect();
    }
    let quest = Quest {
        outline,
        id: case.id.clone(),
        kind: kind.name.clone(),
        giver: label(&case.giver),
        involves,
        place: history.home(case.giver).map(|place| history.chronicle.labels.place(place)),
        first_task_targets: vec![targets],
        events: writer.events.iter().map(|id| id.index()).collect(),
        secret: case.is_secret.unwrap_or_else(|| writer.events.iter().any(|&id| history.is_secret(id))),
        regiments,
        choices,
        basis: Basis {
            deed: case.deed.index(),
            people: case.people().collect(),
            named: Vec::from_iter(writer.named),
            trace: writer.composer.trace,
            after: None,
            is_newly_worded: true,
        },
        ..Quest::default()
    };
    Some((quest, writer.composer.usage))
}

/// The kind's regiment weights, with some noise. The older the deed, the less confronting and the more accepting.
fn weigh(case: &Case<'_>, age: i64, seed: u64) -> Regiments {
    let mut random = random::stream(seed, &case.id, 2);
    let cooling = (age.clamp(0, 30) - 15) as f64 * 0.003;
    let (weights, shifts) = (case.kind.regiments.weights(), [-cooling, 0.0, cooling]);
    Regiments::from_fn(|place| tidy(weights[place] + shifts[place] + random.random_range(-SPREAD..SPREAD)))
}

/// A weight in range, and to three decimals.
fn tidy(weight: f64) -> f64 {
    (weight.clamp(0.0, 1.0) * 1000.0).round() / 1000.0
}

impl Writer<'_> {
    /// Everything that the giver tells the player, and the ids of what the task names.
    fn ask(&mut self, case: &Case<'_>, must_be_new: bool) -> Option<(Outline, Vec<String>)> {
        let (kind, giver) = (case.kind, case.giver);
        let (reward, offered) = self.with_ids(&kind.reward)?;
        let offering = Scope { it: Some(Value::Word(&reward)), ..self.scope };
        let say = if must_be_new && kind.says.len() == 1 { Composer::say_unused } else { Composer::say };
        let speech: Vec<_> =
            kind.says.iter().map(|part| say(&mut self.composer, part, offering)).collect::<Option<_>>()?;
        speech.iter().for_each(|composed| self.note(composed));
        for sentence in speech.iter().flat_map(Composed::sentences) {
            let words = sentence.words().to_lowercase();
            let words: Vec<_> = english::words(&words).collect();
            self.spoken.extend((words.len() > SHORT_SENTENCE).then(|| Usage::key(("spoken", words))));
        }
        let speech = self.renderer.passage(View::Voice(giver), speech.iter());
        let (name, objective) = (self.sentence(&kind.title)?, self.fragment(&kind.objective)?);
        let ((task, targets), (location, there)) = (self.with_ids(&kind.task)?, self.with_ids(&kind.location)?);
        let place = self.place_of(there.iter().chain(&targets).copied().chain([person(giver)]));
        let item =
            offered.into_iter().find(|thing| matches!(thing, Value::Item(_))).and_then(|item| self.scope.id_of(item));
        let mut outline = Outline {
            name,
            objective,
            first_tasks: vec![task],
            first_task_locations: vec![Entry { description: location, id: place, ..Entry::default() }],
            quest_giver: self.person(giver, giver, None),
            reward: vec![Entry { description: reward, amount: Some(1), id: item, ..Entry::default() }],
            tools: kind.facts.iter().filter_map(|fact| self.fragment(fact)).collect(),
            description: speech.into_iter().map(|sentence| sentence.wording.text).collect::<Vec<_>>().join(" "),
            ..Outline::default()
        };
        for (role, part) in &kind.cast {
            match self.scope.role(role) {
                Some(Value::Person(who, _)) => {
                    let part = self.fragment(part);
                    self.named.insert(who);
                    outline.characters.push(self.person(who, giver, part));
                }
                Some(Value::Item(item)) => outline.items.push(Entry {
                    name: self.renderer.names.items[item.index()].clone(),
                    description: self.fragment(part).unwrap_or_default(),
                    amount: Some(1),
                    id: self.scope.id_of(Value::Item(item)),
                    ..Entry::default()
                }),
                _ => {}
            }
        }
        let ids = targets.into_iter().filter_map(|target| self.scope.id_of(target));
        Some((outline, Vec::from_iter(ids.collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>())))
    }

    /// The outcome of a choice, and those of its effects that go with it and that `can_happen`.
    fn end(
        &mut self,
        ending: &Ending,
        matter: EventId,
        can_happen: &dyn Fn(&str) -> bool,
    ) -> Option<(String, Vec<Deed>)> {
        let marks = self.composer.thread.marks.len();
        let outcome = self.sentence(&ending.outcome)?;
        let effects = ending
            .effects
            .iter()
            .filter(|effect| can_happen(effect.action()) && self.composer.holds(&effect.guards, self.scope));
        let effects = effects.filter_map(|effect| effect.deed(self.scope, matter)).collect();
        self.composer.thread.marks.truncate(marks);
        Some((outcome, effects))
    }

    /// A fragment, and the people, places and items that it names.
    fn with_ids(&mut self, choices: &Choices) -> Option<(String, Vec<Value<'static>>)> {
        let (composed, history) = (self.say(choices)?, self.renderer.history);
        let named = |piece: &Piece| match *piece {
            Piece::Person(who, _) => Some(person(who)),
            Piece::Item(item) => Some(Value::Item(item)),
            Piece::Place(place) => Some(Value::Place(place)),
            Piece::Text(ref text) => {
                let mut places = composed.events.iter().filter_map(|&id| history[id].place);
                places.find(|&place| history.theme.whereabouts(place) == Some(text)).map(Value::Place)
            }
            _ => None,
        };
        let things = composed.pieces.iter().filter_map(named).collect();
        Some((self.renderer.fragment(View::Plain, &composed).wording.text, things))
    }

    /// The id of the first of `things` that is a place, or someone who lives in one.
    fn place_of(&self, mut things: impl Iterator<Item = Value<'static>>) -> Option<String> {
        let history = self.renderer.history;
        let place = things.find_map(|thing| match thing {
            Value::Place(place) => Some(place),
            Value::Person(who, _) if history.is_here(who) => history.home(who),
            _ => None,
        });
        Some(history.chronicle.labels.place(place?))
    }

    /// Describes `who` by their kinship to the giver or else their trade, and then by their `part` in the quest.
    fn person(&self, who: CharacterId, giver: CharacterId, part: Option<String>) -> Entry {
        let Renderer { history, names, trades } = self.renderer;
        let kin = history.kinship(giver, who, None).and_then(|(kind, _)| self.renderer.kin_word(giver, who, kind));
        let kin = kin.map(|word| format!("{}'s {word}", names.people[giver.index()].given));
        let trade = trades[who.index()].as_ref().map(|(trade, _)| english::mend_articles(&format!("a {trade}")));
        let at_home = history.is_here(who);
        Entry {
            name: names.people[who.index()].full.clone(),
            description: kin.or(trade).into_iter().chain(part).collect::<Vec<_>>().join(", "),
            location: Some(if at_home { names.settlement.clone() } else { String::new() }),
            amount: None,
            id: Some(history.chronicle.labels.character(who)),
        }
    }

    fn note(&mut self, composed: &Composed) {
        self.events.extend(&composed.events);
        self.named.extend(composed.people());
    }

    fn say(&mut self, choices: &Choices) -> Option<Composed> {
        self.composer.say(choices, self.scope).inspect(|composed| self.note(composed))
    }

    fn sentence(&mut self, choices: &Choices) -> Option<String> {
        self.say(choices).map(|composed| self.renderer.sentence(View::Plain, &composed).wording.text)
    }

    fn fragment(&mut self, choices: &Choices) -> Option<String> {
        self.say(choices).map(|composed| self.renderer.fragment(View::Plain, &composed).wording.text)
    }
}
