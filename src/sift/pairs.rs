//! Follows one sequence between `self` and one other, for every pair at once.
//!
//! Steps are only noted as they happen. Sorting them by `self` afterwards costs less than a map of pairs, which a
//! large world would look up all over memory.

use std::hint::select_unpredictable;

use crate::chronicle::CharacterId;

/// The longest sequence that can be followed, since each step takes one bit of `Note::fits`.
pub(super) const MAX_STEPS: usize = u32::BITS as usize;
/// Below this many notes, `make_room` does not bother to discard the useless ones.
const FEW_NOTES: usize = if cfg!(test) { 4 } else { 1 << 16 };

/// An event between two characters.
#[derive(Clone, Copy, Default)]
struct Note {
    who: u32,
    other: u32,
    /// The steps that it fits, a bit each.
    fits: u32,
}

/// The events that may advance one sequence, for all pairs of characters.
#[derive(Clone)]
pub(super) struct Pairs {
    /// How many steps the sequence has.
    length: u32,
    /// The notes of any one pair are in the order in which they happened.
    notes: Vec<Note>,
    /// A buffer for `notes` sorted by `who`.
    sorted: Vec<Note>,
}

impl Pairs {
    /// For a sequence of `length` steps.
    pub fn new(length: usize) -> Self {
        Self { length: length as u32, notes: Vec::new(), sorted: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.notes.clear();
    }

    #[inline(always)]
    pub fn note(&mut self, who: CharacterId, other: CharacterId, fits: u32) {
        if self.notes.len() == self.notes.capacity() {
            self.make_room();
        }
        self.notes.push(Note { who: who.index() as u32, other: other.index() as u32, fits });
    }

    /// Keeps memory in proportion to the pairs and the characters, however often they meet.
    #[cold]
    fn make_room(&mut self) {
        let characters = self.notes.iter().map(|note| note.who.max(note.other) as usize + 1).max().unwrap_or(0);
        if self.notes.len() >= FEW_NOTES {
            self.settle(characters);
        }
        self.notes.reserve(self.notes.len().max(characters).max(1));
    }

    /// 1 for each character who has been through the whole sequence with someone, and otherwise 0.
    /// Forgets the notes that moved no pair on.
    pub fn settle(&mut self, characters: usize) -> Vec<u32> {
        self.sort(characters);
        let mut through = vec![0; characters];
        // By the other party: whom they were last noted with, and how many steps those two have taken.
        let mut progress = vec![(0, 0); characters];
        let mut kept = 0;
        for &note in &self.sorted {
            let (with, taken) = &mut progress[note.other as usize];
            let before = select_unpredictable(*with == note.who, *taken, 0);
            let moves_on = (u64::from(note.fits) >> before) as u32 & 1;
            (*with, *taken) = (note.who, before + moves_on);
            through[note.who as usize] |= u32::from(*taken == self.length);
            self.notes[kept] = note;
            kept += moves_on as usize;
        }
        self.notes.truncate(kept);
        through
    }

    /// A counting sort, which is stable.
    fn sort(&mut self, characters: usize) {
        let mut next = vec![0; characters];
        self.notes.iter().for_each(|note| next[note.who as usize] += 1);
        let mut start = 0;
        for place in &mut next {
            start += std::mem::replace(place, start);
        }
        self.sorted.resize(self.notes.len(), Note::default());
        for &note in &self.notes {
            let place = &mut next[note.who as usize];
            self.sorted[*place] = note;
            *place += 1;
        }
    }
}
