//! Makes sure that the writer's facts are told: whichever a character's story leaves out are added to it, or to their page.

use std::collections::BTreeMap;

use crate::cast::{Character, Relationship, Tone};
use crate::chronicle::{Action, CharacterId, EventId, ItemId};
use crate::random;
use crate::story::edits::recognise;
use crate::story::history::History;
use crate::story::names::Names;
use crate::story::plots::ground;
use crate::story::portrait::Portrait;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::piece::{Composed, Piece};
use crate::story::wording::render::Renderer;
use crate::story::wording::value::{Scope, Value};

/// What the writer says of one of their characters that no one event shows.
pub(crate) struct OwnPage {
    pub who: CharacterId,
    pub looks: Option<String>,
    pub notes: Option<String>,
    /// Each with what they are to this character, in words for she, he and they.
    pub kin: Vec<(CharacterId, [&'static str; 3])>,
}

/// What the writer's items, events and deeds became in a history.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct AuthoredThings {
    /// Each with its name.
    pub items: Vec<(ItemId, String)>,
    pub landmarks: Vec<(EventId, String)>,
    /// Those that must be told, each with the writer's own sentence if there is one.
    pub deeds: BTreeMap<EventId, Option<String>>,
}

impl AuthoredThings {
    /// Whether the writer's deed `id` is a matter for the story of `who`. What somebody feels is for theirs alone.
    pub fn concerns(&self, who: CharacterId, id: EventId, history: &History<'_>) -> bool {
        let event = &history[id];
        let is_in_it =
            event.subject == Some(who) || event.action != Action::FEEL && event.characters().any(|one| one == who);
        is_in_it && self.deeds.contains_key(&id)
    }

    pub fn sentence(&self, id: EventId) -> Option<&str> {
        self.deeds.get(&id)?.as_deref()
    }
}

impl OwnPage {
    /// Adds the facts that `portrait` lacks. The histories are the true one and the public one.
    pub(super) fn complete(
        &self,
        portrait: &mut Portrait,
        things: &AuthoredThings,
        [history, public]: [&History<'_>; 2],
        names: &Names,
    ) {
        let (who, label) = (self.who, history.chronicle.labels.character(self.who));
        let is_secret_throughout = !portrait.public_backstory.is_empty();
        let untold = |story: &[Composed], with_secrets: bool| {
            let is_told =
                |id: EventId| things.sentence(id).is_none() && story.iter().any(|composed| composed.tells(id));
            let facts = things
                .deeds
                .keys()
                .copied()
                .filter(|&id| id.index() < history.chronicle.events.len() && things.concerns(who, id, history));
            let mut facts: Vec<_> =
                facts.filter(|&id| !is_told(id) && (with_secrets || !history.is_secret(id))).collect();
            // What happened comes before how things stand.
            facts.sort_by_key(|&id| matches!(history[id].action, Action::FEEL | Action::OWN));
            facts
        };
        let in_public = if is_secret_throughout { untold(&portrait.public_backstory, false) } else { Vec::new() };
        for (facts, is_public_story) in [(untold(&portrait.backstory, true), false), (in_public, true)] {
            let story = if is_public_story { &mut portrait.public_backstory } else { &mut portrait.backstory };
            let start = story.len();
            for id in facts {
                let is_secret = history.is_secret(id) || is_secret_throughout && !is_public_story;
                let history = if is_secret { history } else { public };
                let own_words = things.sentence(id).map(|text| {
                    let people: Vec<_> = history[id].characters().collect();
                    Composed { pieces: recognise(text, &people, [names; 2]), ..Composed::default() }
                });
                let Some(mut line) = own_words.or_else(|| say_fact(history, who, id)) else { continue };
                line.events.push(id);
                line.id = format!("{label}.fact{}.{}", if is_secret { "-secret" } else { "" }, id.index());
                (line.anchor, line.news, line.paragraph) = (Some(id), Some(id), story.len() == start && start > 0);
                story.push(ground(history, line, who, &[id], is_secret));
            }
        }
        if let Some(looks) = &self.looks {
            let (pieces, facts) = (vec![Piece::Verbatim(looks.clone())], vec![format!("{label}.looks=authored")]);
            portrait.look = Some(Composed { id: format!("{label}.look"), pieces, facts, ..Composed::default() });
        }
    }

    /// Gives `character` the writer's notes, and the kin that their page lacks.
    pub(super) fn fill_in(&self, character: &mut Character, renderer: &Renderer<'_>) {
        let history = renderer.history;
        character.notes.clone_from(&self.notes);
        for &(other, words) in &self.kin {
            let with = history.chronicle.labels.character(other);
            let descents = [other, self.who].into_iter().filter_map(|one| history[one].descent.or(history[one].entry));
            let (kind, events) = match history.kinship(self.who, other, None) {
                Some((kind, events)) if words[2] != "twin" => (renderer.kin_word(self.who, other, kind), events),
                _ => (None, descents.collect()),
            };
            let kind = kind.unwrap_or_else(|| words[renderer.gender(other)].to_owned());
            let listed = character
                .relationships
                .iter_mut()
                .find(|tie| tie.with == with && matches!(tie.tone, Tone::Kin | Tone::Love) && !tie.secret);
            match (listed, events.first()) {
                (Some(listed), _) if words[2] == "twin" => listed.kind = kind,
                (Some(_), _) | (_, None) => {}
                (None, Some(&first)) => {
                    let (reason, events) = (renderer.line(first), events.iter().map(|id| id.index()).collect());
                    character
                        .relationships
                        .insert(0, Relationship { with, kind, tone: Tone::Kin, reason, events, secret: false });
                }
            }
        }
    }
}

/// Each fact is dated on its own, so that it reads the same when the secret ones are left out.
fn say_fact(history: &History<'_>, who: CharacterId, id: EventId) -> Option<Composed> {
    let (usage, roles) = (Usage::default(), Vec::new());
    let mut composer = Composer::new(&usage, random::stream(0, "fact", id.index() as u64));
    let mut say = |phrase| composer.say_phrase(phrase, Value::Event(id), Scope::new(history, Some(who), &roles));
    say("fact").or_else(|| say("line"))
}
