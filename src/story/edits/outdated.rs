//! Finds the writer's sentences that the passing of time may have made untrue.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Edits;
use crate::chronicle::CharacterId;
use crate::story::portrait::Portrait;
use crate::story::wording::piece::Piece;

/// A sentence when the writer last locked or replaced it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Edited {
    /// The writer's words, if they gave any.
    text: Option<String>,
    /// What the history said in its place.
    pieces: Vec<Piece>,
    /// The day, and how many events there were.
    moment: (i32, usize),
}

impl Edits {
    /// A note for each sentence that was worked on at another `moment`, and in whose place the history now says
    /// something else. The `portraits` have no edits in them yet. It keeps `edited` up to date.
    pub(crate) fn outdated(
        &self,
        portraits: &mut [(CharacterId, Portrait)],
        edited: &mut BTreeMap<String, Edited>,
        moment: (i32, usize),
    ) -> Vec<String> {
        let is_kept =
            |id: &str| self.sentences.get(id).is_some_and(|edit| !edit.is_cut() && (edit.lock || edit.text.is_some()));
        let lines = portraits.iter_mut().flat_map(|(_, portrait)| portrait.lines_mut());
        let mut today: BTreeMap<_, _> =
            lines.filter(|line| is_kept(&line.id)).map(|line| (&line.id, &line.pieces)).collect();
        edited.retain(|id, _| is_kept(id));
        let mut notes = Vec::new();
        for (id, edit) in self.sentences.iter().filter(|(id, _)| is_kept(id)) {
            let pieces = today.remove(id).cloned().unwrap_or_default();
            match edited.get(id).filter(|then| then.moment != moment && then.text == edit.text) {
                Some(then) if then.pieces != pieces => notes.push(format!(
                    "sentences.{id}: is kept, but may no longer be true after what has happened since; rewrite it, or remove the edit"
                )),
                Some(_) => {}
                None => _ = edited.insert(id.clone(), Edited { text: edit.text.clone(), pieces, moment }),
            }
        }
        notes
    }
}
