//! Tells a whole cast, with the writer's edits.

mod by_beats;
mod by_plots;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

pub(crate) use by_plots::Selection;

use crate::cast::Cast;
use crate::chronicle::{CharacterId, Chronicle, EventId};
use crate::error::{Error, Result};
use crate::input::{same_name, unknown};
use crate::quest::Quest;
use crate::random;
use crate::sift::Index;
use crate::story::edits::revise::Reviser;
use crate::story::edits::{Directory, Edited, Edits, Rewriter};
use crate::story::history::History;
use crate::story::names::{AuthoredCharacter, Names};
use crate::story::plots::Matter;
use crate::story::portrait::Portrait;
use crate::story::wording::compose::Usage;
use crate::story::wording::piece::{Composed, Piece};
use crate::story::wording::render::Renderer;
use crate::story::{AuthoredThings, GoalMatches, Label, OwnPage, Register, since};

/// The featured lives, the best first.
type Portraits = Vec<(CharacterId, Portrait)>;

/// A cast as it was composed, for a later day of the same history to follow.
#[derive(Clone)]
pub(crate) struct Earlier {
    /// The best first.
    pub(super) portraits: IndexMap<CharacterId, Portrait, FxBuildHasher>,
    /// The wording that the public stories used, and that all did.
    pub(super) usage: [Usage; 2],
    /// How many events there were.
    events: usize,
}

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
    /// What the history said in place of each sentence that the writer has worked on, when they did.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub edited: BTreeMap<String, Edited>,
    /// See `Edits::ids`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub ids: BTreeMap<String, String>,
}

impl Memory {
    /// Whether everything that it refers to is in `chronicle`.
    pub fn fits(&self, chronicle: &Chronicle) -> bool {
        self.sentences.values().all(Self::fitting(chronicle))
    }

    /// It without the sentences that are of a later history than `chronicle`.
    pub fn within(mut self, chronicle: &Chronicle) -> Self {
        let fits = Self::fitting(chronicle);
        self.sentences.retain(|_, composed| fits(composed));
        self
    }

    fn fitting(chronicle: &Chronicle) -> impl Fn(&Composed) -> bool {
        let things = chronicle.things();
        let exists = move |piece: &Piece| match piece {
            Piece::Person(who, _) | Piece::Gendered(who, _) => who.index() < chronicle.characters,
            Piece::Place(place) => place.index() < things.places,
            Piece::Item(item) => item.index() < things.items,
            Piece::House(house) => house.index() < things.houses,
            Piece::Group(group) => group.index() < things.groups,
            _ => true,
        };
        let happened = |id: &EventId| id.index() < chronicle.events.len();
        move |composed| {
            composed.pieces.iter().all(&exists) && composed.events.iter().chain(&composed.anchor).all(happened)
        }
    }
}

/// Turns a history into a `Cast`: call `compose`, `portray` and then `cast`.
pub(crate) struct Teller<'a> {
    history: &'a History<'a>,
    /// The history as the town knows it. It is `history` itself if that has no secrets, or the theme no plots.
    public: &'a History<'a>,
    assignment: &'a Assignment,
    edits: &'a Edits,
    register: Register,
    /// How the cast was told before the run was advanced, if it has been.
    earlier: Option<Earlier>,
    /// The edits that do not apply, and why.
    pub unapplied: Vec<String>,
    /// Messages about side effects of the edits that the writer may not expect.
    pub notes: Vec<String>,
    /// What the unedited stories are about, the best first.
    pub matters: Vec<Matter>,
    /// The unedited cast. Give it that of an earlier telling with the same history, theme and assignment, to save time.
    pub selection: Option<Arc<Selection>>,
    /// The ids in the edits that no sentence has.
    unfound: Vec<String>,
}

impl<'a> Teller<'a> {
    pub fn new(
        history: &'a History<'a>,
        public: &'a History<'a>,
        assignment: &'a Assignment,
        edits: &'a Edits,
    ) -> Self {
        let mut register = Register::new(history, assignment.seed, &assignment.own, &assignment.things, edits);
        let (unapplied, notes) = (std::mem::take(&mut register.unapplied), edits.doubts());
        let (earlier, matters, selection, unfound) = Default::default();
        Self { history, public, assignment, edits, register, earlier, unapplied, notes, matters, selection, unfound }
    }

    /// Has it keep the cast and the stories of an `earlier` day of the same history.
    pub fn follow(&mut self, earlier: Earlier) {
        self.earlier = Some(earlier);
    }

    pub fn renderer(&self) -> Renderer<'_> {
        self.register.renderer(self.history)
    }

    pub fn public_renderer(&self) -> Renderer<'_> {
        self.register.renderer(self.public)
    }

    /// The names as edited, and as dealt.
    fn namings(&self) -> [&Names; 2] {
        [&self.register.names, self.register.original()]
    }

    /// The character with this id or name, edited or not.
    pub fn find(&self, name: &str) -> Result<CharacterId> {
        let found = self.namings().into_iter().find_map(|names| Directory::new(self.history, names).find(name));
        found.ok_or_else(|| {
            let holds_it = |full: &&String| full.split(' ').any(|part| same_name(part, name));
            let everyone = || self.register.names.people.iter().map(|name| &name.full);
            let likely = everyone().any(|full| holds_it(&full));
            Error::input(unknown("character", name, everyone().filter(|full| !likely || holds_it(full))))
        })
    }

    /// Composes the featured lives, before any edits to their sentences. The indexes are of the true history and the
    /// public one.
    pub fn compose(&mut self, indexes: [&Index<'_>; 2], memory: &Memory) -> Result<Earlier> {
        let (portraits, usage);
        if self.history.theme.has_plots() {
            (portraits, usage, self.matters) = self.by_plots(indexes, memory)?;
        } else {
            (portraits, usage) = self.by_beats(indexes[0], memory)?;
        }
        let events = self.history.chronicle.events.len();
        Ok(Earlier { portraits: portraits.into_iter().collect(), usage, events })
    }

    /// Makes the `composed` lives whole and applies the edits. It leaves their sentences in `memory`.
    pub fn portray(&mut self, composed: Earlier, memory: &mut Memory) -> Portraits {
        let (histories, mut portraits) = ([self.history, self.public], composed.portraits);
        for page in &self.assignment.own_pages {
            if let Some(portrait) = portraits.get_mut(&page.who) {
                page.complete(portrait, &self.assignment.things, histories, self.register.original());
            }
        }
        if let Some(earlier) = &self.earlier {
            portraits
                .iter_mut()
                .for_each(|(who, portrait)| since::add_turns(portrait, *who, earlier.events, histories));
        }
        let mut portraits = Vec::from_iter(portraits);
        portraits.retain(|(who, portrait)| {
            self.register.featuring.get(who) != Some(&false) && !portrait.backstory.is_empty()
        });
        let mut previous = std::mem::take(&mut memory.sentences);
        let moment = (self.history.today, self.history.chronicle.events.len());
        self.notes.extend(self.edits.outdated(&mut portraits, &mut memory.edited, moment));
        let mut reviser = Reviser {
            history: self.history,
            edits: self.edits,
            namings: [&self.register.names, self.register.original()],
            previous: &previous,
            current: BTreeMap::new(),
            notes: Vec::new(),
        };
        portraits.iter_mut().for_each(|(who, portrait)| reviser.revise(*who, portrait));
        self.notes.append(&mut reviser.notes);
        (memory.sentences, memory.ids) = (reviser.current, self.edits.find_ids(self.history, self.register.original()));
        for id in self.edits.sentences.keys() {
            if !memory.sentences.contains_key(id) {
                self.unfound.push(id.clone());
                // It may apply again, at another length or once its character is featured.
                memory.sentences.extend(previous.remove_entry(id));
            }
        }
        portraits
    }

    /// The sentences and the trace of the public or `secret` beats of `who` on the earlier day.
    fn earlier_beats(&self, who: CharacterId, secret: bool) -> (&[Composed], &[u32]) {
        let portrait = self.earlier.as_ref().and_then(|earlier| earlier.portraits.get(&who));
        portrait.map_or((&[], &[]), |portrait| (&portrait.backstory, &portrait.making.beats[usize::from(secret)]))
    }

    fn own(&self) -> Vec<CharacterId> {
        self.assignment.own.iter().map(|own| own.who).collect()
    }

    /// Those whom the edits feature, and who are not among `people`. Another theme would choose another cast, so with
    /// plots, that includes anyone with a sentence that the writer has locked or written.
    fn added(&self, people: &[CharacterId]) -> Vec<CharacterId> {
        let mut wanted: BTreeSet<_> =
            self.register.featuring.iter().filter(|(_, wanted)| **wanted).map(|(who, _)| *who).collect();
        if self.history.theme.has_plots() && !self.edits.sentences.is_empty() {
            let is_worked_on = |who: &CharacterId| {
                self.edits.pinned(self.history, *who).iter().any(|id| !self.edits.sentences[*id].is_cut())
            };
            wanted.extend((0..self.history.lives.len()).map(CharacterId::new).filter(is_worked_on));
        }
        wanted.into_iter().filter(|who| !people.contains(who)).collect()
    }

    /// Whether `retell` has any reason to tell this life again.
    fn may_retell(&self, who: CharacterId, memory: &Memory) -> bool {
        memory.rewordings.contains_key(&who.index()) || !self.edits.pinned(self.history, who).is_empty()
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

    /// Puts it all into words, and applies the rest of the edits to those and to the `quests`.
    pub fn cast(&mut self, portraits: Portraits, quests: &mut Vec<Quest>) -> Cast {
        let Assignment { labels, own_pages, .. } = self.assignment;
        let mut rewriter = Rewriter::new(self.history, &self.register, self.edits);
        rewriter.quests(quests);
        let cited: Vec<_> = quests.iter().flat_map(|quest| &quest.events).map(|&id| EventId::new(id)).collect();
        let mut cast = self.renderer().assemble(&self.public_renderer(), portraits, (labels, own_pages), &cited);
        rewriter.cast(&mut cast);
        for id in self.unfound.iter().filter(|id| !rewriter.applied.contains(*id)) {
            let has_words = self.edits.sentences[id].text.as_ref().is_some_and(|text| !text.trim().is_empty());
            let rule = if has_words { "" } else { ", and only a story's can be locked or cut" };
            self.unapplied
                .push(format!("sentences.{id}: no story has this sentence now{rule}; the ids are in sentences.csv"));
        }
        for sentence in cast.characters.iter_mut().flat_map(|character| character.sentences_mut()) {
            if let Some(edit) = self.edits.sentences.get(&sentence.id) {
                (sentence.edited, sentence.locked) = (edit.text.is_some(), edit.lock);
            }
        }
        cast
    }
}
