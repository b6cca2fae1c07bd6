//! The relationships on a character's page: kin, and then the ties that deeds have made.

use crate::cast::{Relationship, Tone};
use crate::chronicle::{CharacterId, EventId};
use crate::english;
use crate::story::history::ties;
use crate::story::portrait::Portrait;
use crate::story::wording::piece::Composed;
use crate::story::wording::render::Renderer;

const MOST_TIES: usize = 8;
const MOST_KIN: usize = 10;

impl Renderer<'_> {
    /// The public ones are chosen and worded by the `public` renderer, so that no secret can crowd one out.
    pub(crate) fn relationships(&self, public: &Self, who: CharacterId, portrait: &Portrait) -> Vec<Relationship> {
        let people = |story: &[Composed], secrets| {
            story.iter().filter(|composed| secrets || !composed.secret).flat_map(Composed::people).collect::<Vec<_>>()
        };
        let told = people(portrait.public_story(), false);
        [
            public.kin(who, &told),
            public.ties(who, &told, false),
            self.ties(who, &people(&portrait.backstory, true), true),
        ]
        .concat()
    }

    fn kin(&self, who: CharacterId, told: &[CharacterId]) -> Vec<Relationship> {
        let history = self.history;
        let mut family = history.family(who);
        family.sort_by_key(|other| !told.contains(other));
        let relationship = |other| {
            let (kind, events) = history.kinship(who, other, None)?;
            let word = self.kin_word(who, other, kind).unwrap_or_else(|| kind.to_owned());
            let (word, tone) = match kind {
                "spouse" if history.outlived(who, other, None) => (english::late(&word), Tone::Love),
                "spouse" if history.is_alive(who) && history.moved_on(who, other, *events.first()?) => {
                    (english::former(&word), Tone::Love)
                }
                "spouse" => (word, Tone::Love),
                _ => (word, Tone::Kin),
            };
            self.relationship(other, word, tone, events)
        };
        family.into_iter().take(MOST_KIN).filter_map(relationship).collect()
    }

    fn ties(&self, who: CharacterId, told: &[CharacterId], secret: bool) -> Vec<Relationship> {
        let history = self.history;
        let family = history.family(who);
        let mut ties = ties::of(history, who);
        ties.retain(|tie| history.is_secret(tie.event) == secret && (secret || history[tie.event].subject.is_some()));
        ties.retain(|tie| matches!(tie.tone, Tone::Hostile | Tone::Uneasy) || !family.contains(&tie.other));
        // Those in the story, and the living, matter most to a game.
        ties.sort_by_key(|tie| (!told.contains(&tie.other), !history.is_alive(tie.other)));
        let relationship = |tie: ties::Tie<'_>| {
            let is_over = history.outlived(who, tie.other, None) || history.moved_on(who, tie.other, tie.event);
            let kind = if tie.tone == Tone::Love && is_over { english::former(tie.kind) } else { tie.kind.to_owned() };
            self.relationship(tie.other, kind, tie.tone, vec![tie.event])
        };
        ties.into_iter().take(MOST_TIES).filter_map(relationship).collect()
    }

    fn relationship(&self, other: CharacterId, kind: String, tone: Tone, events: Vec<EventId>) -> Option<Relationship> {
        let last = *events.last()?;
        Some(Relationship {
            with: self.history.chronicle.labels.character(other),
            kind,
            tone,
            reason: self.line(last),
            events: events.into_iter().map(EventId::index).collect(),
            secret: self.history.is_secret(last),
        })
    }
}
