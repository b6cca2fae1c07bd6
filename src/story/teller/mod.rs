//! Tells a whole cast, with the writer's edits.

mod by_beats;
mod by_plots;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::cast::Cast;
use crate::chronicle::{CharacterId, Chronicle, EventId};
use crate::error::{Error, Result};
use crate::input::{same_name, unknown};
use crate::random;
use crate::sift::Index;
use crate::story::assemble::phrase;
use crate::story::edits::revise::Reviser;
use crate::story::edits::{Directory, Edits};
use crate::story::history::History;
use crate::story::names::{AuthoredCharacter, Names};
use crate::story::plots::Matter;
use crate::story::portrait::Portrait;
use crate::story::wording::piece::{Composed, Piece};
use crate::story::wording::render::{Renderer, View};
use crate::story::wording::value::person;
use crate::story::{AuthoredThings, GoalMatches, Label, OwnPage};

/// The featured lives, the best first.
type Portraits = Vec<(CharacterId, Portrait)>;

/// The inputs to a telling: its seed and length, whom it may feature, and what the goals ask for.
pub(crate) struct Assignment {
    pub seed: u64,
    /// The most words in a backstory; for a theme of beats alone, about how many.
    pub words: usize,
    /// How many to feature, and from whom.
    pub size: usize,
    pub eligible: Vec<CharacterId>,
    /// The writer's own characters, who are always featured.
    pub own: Vec<AuthoredCharacter>,
    pub own_pages: Vec<OwnPage>,
    pub things: AuthoredThings,
    /// What the goals ask for in the true history, and in the public one.
    pub asked: Vec<GoalMatches>,
    pub public_asked: Vec<GoalMatches>,
    /// The archetypes to list on characters' pages.
    pub labels: Vec<Label>,
}

/// What is saved between tellings, so that rewordings and locked sentences last.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// How many times each life has been reworded.
    pub rewordings: BTreeMap<usize, u64>,
    /// Every sentence as it last stood, by id, in case it is locked.
    pub sentences: BTreeMap<String, Composed>,
}

impl Memory {
    /// Whether everything that it refers to is in `chronicle`.
    pub fn fits(&self, chronicle: &Chronicle) -> bool {
        let things = chronicle.things();
        let exists = |piece: &Piece| match piece {
            Piece::Person(who, _) | Piece::Gendered(who, _) => who.index() < chronicle.characters,
            Piece::Place(place) => place.index() < things.places,
            Piece::Item(item) => item.index() < things.items,
            Piece::House(house) => house.index() < things.houses,
            Piece::Group(group) => group.index() < things.groups,
            _ => true,
        };
        let happened = |id: &EventId| id.index() < chronicle.events.len();
        self.sentences
            .values()
            .all(|composed| composed.pieces.iter().all(exists) && composed.events.iter().all(happened))
    }
}

/// Turns a history into a `Cast`: call `portray`, and then `cast`.
pub(crate) struct Teller<'a> {
    history: &'a History<'a>,
    /// The history as the town knows it. It is `history` itself if that has no secrets, or the theme no plots.
    public: &'a History<'a>,
    assignment: &'a Assignment,
    edits: &'a Edits,
    /// The names as generated, and (`names`) as the writer has edited them.
    original: Names,
    names: Names,
    trades: Vec<Option<(String, EventId)>>,
    /// Those whom the edits add to the featured (`true`) or drop (`false`).
    featuring: BTreeMap<CharacterId, bool>,
    /// The edits that do not apply, and why.
    pub unapplied: Vec<String>,
    /// Messages about side effects of the edits that the writer may not expect.
    pub notes: Vec<String>,
    /// What the unedited stories are about, the best first.
    pub matters: Vec<Matter>,
}

impl<'a> Teller<'a> {
    pub fn new(
        history: &'a History<'a>,
        public: &'a History<'a>,
        assignment: &'a Assignment,
        edits: &'a Edits,
    ) -> Self {
        let original = Names::new(history, assignment.seed, &assignment.own, &assignment.things);
        let mut unapplied = Vec::new();
        let (names, featuring) = edits.apply_to_names(history, &original, &mut unapplied);
        let renderer = Renderer { history, names: &names, trades: &[] };
        let trade = |index| {
            let composed = phrase(history, "trade", person(CharacterId::new(index)), 0)?;
            Some((renderer.fragment(View::Plain, &composed).wording.text, *composed.events.last()?))
        };
        let trades = (0..history.lives.len()).map(trade).collect();
        Self {
            history,
            public,
            assignment,
            edits,
            original,
            names,
            trades,
            featuring,
            unapplied,
            notes: edits.doubts(),
            matters: Vec::new(),
        }
    }

    pub fn renderer(&self) -> Renderer<'_> {
        Renderer { history: self.history, names: &self.names, trades: &self.trades }
    }

    pub fn public_renderer(&self) -> Renderer<'_> {
        Renderer { history: self.public, ..self.renderer() }
    }

    /// The character with this id or name, edited or not.
    pub fn find(&self, name: &str) -> Result<CharacterId> {
        let found =
            [&self.names, &self.original].into_iter().find_map(|names| Directory::new(self.history, names).find(name));
        found.ok_or_else(|| {
            let holds_it = |full: &&String| full.split(' ').any(|part| same_name(part, name));
            let everyone = || self.names.people.iter().map(|name| &name.full);
            let likely = everyone().any(|full| holds_it(&full));
            Error::input(unknown("character", name, everyone().filter(|full| !likely || holds_it(full))))
        })
    }

    /// Composes the featured lives, and leaves their sentences in `memory`. The indexes are of the true history and
    /// the public one.
    pub fn portray(&mut self, indexes: [&Index<'_>; 2], memory: &mut Memory) -> Result<Portraits> {
        let mut portraits;
        if self.history.theme.has_plots() {
            (portraits, self.matters) = self.by_plots(indexes, memory)?;
        } else {
            portraits = self.by_beats(indexes[0], memory)?;
        }
        for page in &self.assignment.own_pages {
            if let Some((_, portrait)) = portraits.iter_mut().find(|(who, _)| *who == page.who) {
                page.complete(portrait, &self.assignment.things, [self.history, self.public], &self.original);
            }
        }
        portraits.retain(|(who, portrait)| self.featuring.get(who) != Some(&false) && !portrait.backstory.is_empty());
        let mut previous = std::mem::take(&mut memory.sentences);
        let mut reviser = Reviser {
            history: self.history,
            edits: self.edits,
            namings: [&self.names, &self.original],
            previous: &previous,
            current: BTreeMap::new(),
            notes: Vec::new(),
        };
        portraits.iter_mut().for_each(|(who, portrait)| reviser.revise(*who, portrait));
        self.notes.append(&mut reviser.notes);
        memory.sentences = reviser.current;
        for id in self.edits.sentences.keys() {
            if !memory.sentences.contains_key(id) {
                self.unapplied
                    .push(format!("sentences.{id}: no story has this sentence now; the ids are in cast.json"));
                // It may apply again, at another length or once its character is featured.
                memory.sentences.extend(previous.remove_entry(id));
            }
        }
        Ok(portraits)
    }

    fn own(&self) -> Vec<CharacterId> {
        self.assignment.own.iter().map(|own| own.who).collect()
    }

    /// Those whom the edits feature, and who are not among `people`. Another theme would choose another cast, so with
    /// plots, that includes anyone with a sentence that the writer has locked or written.
    fn added(&self, people: &[CharacterId]) -> Vec<CharacterId> {
        let mut wanted: BTreeSet<_> =
            self.featuring.iter().filter(|(_, wanted)| **wanted).map(|(who, _)| *who).collect();
        if self.history.theme.has_plots() && !self.edits.sentences.is_empty() {
            let is_worked_on = |who: &CharacterId| {
                self.edits.pinned(self.history, *who).iter().any(|id| !self.edits.sentences[*id].is_cut())
            };
            wanted.extend((0..self.history.lives.len()).map(CharacterId::new).filter(is_worked_on));
        }
        wanted.into_iter().filter(|who| !people.contains(who)).collect()
    }

    /// Tells a life again with `tell` if the writer asked for another wording, or if it lacks a sentence they worked on.
    fn retell(
        &self,
        who: CharacterId,
        portrait: &mut Portrait,
        memory: &Memory,
        tell: impl Fn(u64, &[&str]) -> Portrait,
    ) {
        let pinned = self.edits.pinned(self.history, who);
        let seed =
            memory.rewordings.get(&who.index()).map(|&count| random::derive(self.assignment.seed, "rewording", count));
        if let Some(seed) = seed {
            *portrait = tell(seed, &[]);
        }
        // With plots, `Reviser` can restore a pinned line if its plot is still told, so compare plots, not ids.
        let story_of = |id: &str| {
            id.rsplit_once('.').filter(|_| self.history.theme.has_plots()).map_or(id, |(plot, _)| plot).to_owned()
        };
        let missing = |portrait: &mut Portrait| {
            pinned
                .iter()
                .filter(|&&id| !portrait.lines_mut().any(|composed| story_of(&composed.id) == story_of(id)))
                .count()
        };
        if missing(portrait) > 0 {
            let mut around_pins = tell(seed.unwrap_or(self.assignment.seed), &pinned);
            if missing(&mut around_pins) < missing(portrait) {
                *portrait = around_pins;
            }
        }
    }

    /// Puts it all into words. `cited` are further events to give evidence for.
    pub fn cast(&self, portraits: &[(CharacterId, Portrait)], cited: &[EventId]) -> Cast {
        let Assignment { labels, own_pages, .. } = self.assignment;
        let mut cast = self.renderer().assemble(&self.public_renderer(), portraits, (labels, own_pages), cited);
        for sentence in cast.characters.iter_mut().flat_map(|character| character.sentences_mut()) {
            if let Some(edit) = self.edits.sentences.get(&sentence.id) {
                (sentence.edited, sentence.locked) = (edit.text.is_some(), edit.lock);
            }
        }
        cast
    }
}
