//! Makes sure that the writer's facts are told: whichever a character's story leaves out are added to it, or to their page.

use std::collections::BTreeMap;

use crate::cast::{Character, Relationship, Tone};
use crate::chronicle::{Action, CharacterId, EventId, ItemId};
use crate::story::edits::recognise;
use crate::story::facts;
use crate::story::history::History;
use crate::story::names::Names;
use crate::story::portrait::Portrait;
use crate::story::wording::piece::{Composed, Piece};
use crate::story::wording::render::Renderer;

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
        let is_own = |id: &EventId| id.index() < history.chronicle.events.len() && things.concerns(who, *id, history);
        let mut facts: Vec<_> = things.deeds.keys().copied().filter(is_own).collect();
        // What happened comes before how things stand.
        facts.sort_by_key(|&id| matches!(history[id].action, Action::FEEL | Action::OWN));
        let own_words = |id: EventId| {
            let people: Vec<_> = history[id].characters().collect();
            Some(Composed { pieces: recognise(things.sentence(id)?, &people, [names; 2]), ..Composed::default() })
        };
        facts::append(portrait, who, ("fact", &facts), &own_words, [history, public]);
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
