//! Tells a whole cast, with the writer's edits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::assemble::phrase;
use super::cast::Cast;
use super::compose::Usage;
use super::edits::{Directory, Edits, recognise};
use super::history::History;
use super::names::{Names, Own};
use super::piece::{Piece, Said};
use super::portrait::{Portrait, Sitter};
use super::render::{Stage, View};
use super::value::person;
use super::{Asked, Label, beats, ensemble};
use crate::chronicle::{CharacterId, Chronicle, EventId};
use crate::error::{Error, Result};
use crate::input::{same_name, unknown};
use crate::random;
use crate::sift::Index;

/// What is to be told.
pub(crate) struct Brief {
    pub seed: u64,
    /// About how long each backstory is.
    pub words: usize,
    /// How many to feature, and from whom.
    pub size: usize,
    pub eligible: Vec<CharacterId>,
    pub own: Vec<Own>,
    pub asked: Vec<Asked>,
    pub labels: Vec<Label>,
}

/// What one telling leaves for the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// How many times each life has been reworded.
    pub rewordings: BTreeMap<usize, u64>,
    /// Every sentence as it last stood, by id, in case it is locked.
    pub sentences: BTreeMap<String, Said>,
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
            _ => true,
        };
        let happened = |id: &EventId| id.index() < chronicle.events.len();
        self.sentences.values().all(|said| said.pieces.iter().all(exists) && said.events.iter().all(happened))
    }
}

pub(crate) struct Teller<'a> {
    history: &'a History<'a>,
    brief: &'a Brief,
    edits: &'a Edits,
    original: Names,
    names: Names,
    trades: Vec<Option<(String, EventId)>>,
    featuring: BTreeMap<CharacterId, bool>,
    /// The edits that do not apply, and why.
    pub unapplied: Vec<String>,
}

impl<'a> Teller<'a> {
    pub fn new(history: &'a History<'a>, brief: &'a Brief, edits: &'a Edits) -> Self {
        let original = Names::new(history, brief.seed, &brief.own);
        let mut unapplied = Vec::new();
        let (names, featuring) = edits.rename(history, &original, &mut unapplied);
        let stage = Stage { history, names: &names, trades: &[] };
        let trade = |index| {
            let said = phrase(history, "trade", person(CharacterId::new(index)), 0)?;
            Some((stage.fragment(View::Plain, &said).wording.text, *said.events.last()?))
        };
        let trades = (0..history.lives.len()).map(trade).collect();
        Self { history, brief, edits, original, names, trades, featuring, unapplied }
    }

    pub fn stage(&self) -> Stage<'_> {
        Stage { history: self.history, names: &self.names, trades: &self.trades }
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

    /// Composes the featured lives, and leaves their sentences in `memory`.
    pub fn portray(&mut self, index: &Index<'_>, memory: &mut Memory) -> Result<Vec<(CharacterId, Portrait)>> {
        let (history, brief) = (self.history, self.brief);
        let own: Vec<_> = brief.own.iter().map(|own| own.who).collect();
        let mut people = ensemble::choose(history, brief.size, &brief.eligible, &own, &brief.asked);
        let unedited = people.len();
        let added: Vec<_> = self
            .featuring
            .iter()
            .filter(|&(who, &wanted)| wanted && !people.contains(who))
            .map(|(who, _)| *who)
            .collect();
        people.extend(added);
        let episodes = beats::find(history, index, &people)?;
        let mut defining: BTreeMap<CharacterId, Vec<Vec<EventId>>> = BTreeMap::new();
        for found in brief.asked.iter().flat_map(|goal| &goal.matches) {
            found.who.into_iter().for_each(|who| defining.entry(who).or_default().push(found.events.clone()));
        }
        let sitter = |who| Sitter {
            history,
            who,
            episodes: &episodes[&who],
            defining: defining.get(&who).map_or(&[], Vec::as_slice),
            words: brief.words,
        };

        let mut usage = Usage::default();
        let mut portraits = Vec::new();
        for (position, &who) in people.iter().enumerate() {
            let (portrait, used) = sitter(who).portray(&usage, brief.seed, &[]);
            if position < unedited {
                usage.absorb(&used);
            }
            portraits.push((who, portrait));
        }
        portraits.retain(|(who, portrait)| self.featuring.get(who) != Some(&false) && !portrait.backstory.is_empty());
        for (who, portrait) in &mut portraits {
            let prefix = format!("{}.", history.chronicle.labels.character(*who));
            let kept = self
                .edits
                .sentences
                .iter()
                .filter(|(id, edit)| id.starts_with(&prefix) && (edit.lock || edit.text.is_some()));
            let pinned: Vec<&str> = kept.map(|(id, _)| id.as_str()).collect();
            let seed = memory.rewordings.get(&who.index()).map(|&count| random::derive(brief.seed, "rewording", count));
            if let Some(seed) = seed {
                *portrait = sitter(*who).portray(&usage, seed, &[]).0;
            }
            let missing = |portrait: &mut Portrait| {
                pinned.iter().filter(|&&id| !portrait.lines_mut().any(|said| said.id == id)).count()
            };
            if missing(portrait) > 0 {
                let (mut around_pins, _) = sitter(*who).portray(&usage, seed.unwrap_or(brief.seed), &pinned);
                if missing(&mut around_pins) < missing(portrait) {
                    *portrait = around_pins;
                }
            }
        }
        self.edit_sentences(&mut portraits, memory);
        Ok(portraits)
    }

    fn edit_sentences(&mut self, portraits: &mut [(CharacterId, Portrait)], memory: &mut Memory) {
        let mut previous = std::mem::take(&mut memory.sentences);
        for (who, portrait) in portraits {
            let story: Vec<_> = portrait.backstory.iter().flat_map(Said::people).chain([*who]).collect();
            for said in portrait.lines_mut() {
                let edit = self.edits.sentences.get(&said.id);
                if let Some(locked) = previous.get(&said.id).filter(|_| edit.is_some_and(|edit| edit.lock)) {
                    *said = Said { paragraph: said.paragraph, ..locked.clone() };
                }
                memory.sentences.insert(said.id.clone(), said.clone());
                if let Some(text) = edit.and_then(|edit| edit.text.as_ref()) {
                    said.pieces = recognise(text, &story, [&self.names, &self.original]);
                }
            }
            let is_cut = |said: &Said| {
                self.edits
                    .sentences
                    .get(&said.id)
                    .and_then(|edit| edit.text.as_ref())
                    .is_some_and(|text| text.trim().is_empty())
            };
            portrait.backstory.retain(|said| !is_cut(said));
            portrait.voice.retain(|said| !is_cut(said));
            for line in [&mut portrait.summary, &mut portrait.public_summary, &mut portrait.epithet, &mut portrait.want]
            {
                line.take_if(|said| is_cut(said));
            }
        }
        for id in self.edits.sentences.keys() {
            if !memory.sentences.contains_key(id) {
                self.unapplied
                    .push(format!("sentences.{id}: no story has this sentence now; the ids are in cast.json"));
                // It may apply again, at another length or once its character is featured.
                memory.sentences.extend(previous.remove_entry(id));
            }
        }
    }

    /// Puts it all into words. `cited` are further events to give evidence for.
    pub fn cast(&self, portraits: &[(CharacterId, Portrait)], cited: &[EventId]) -> Cast {
        let mut cast = self.stage().assemble(portraits, &self.brief.labels, cited);
        for sentence in cast.characters.iter_mut().flat_map(|character| character.sentences_mut()) {
            if let Some(edit) = self.edits.sentences.get(&sentence.id) {
                (sentence.edited, sentence.locked) = (edit.text.is_some(), edit.lock);
            }
        }
        cast
    }
}
