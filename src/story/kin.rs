//! What people are to one another by blood and marriage, and the theme's words for it.

use super::english;
use super::history::History;
use crate::chronicle::{CharacterId, EventId};

impl History<'_> {
    /// The words, for she, he and they, for what `other` is to `who` as their `kind` of kin.
    pub fn kin_words(&self, who: CharacterId, other: CharacterId, kind: &str) -> Option<[String; 3]> {
        let (words, ours, theirs) = (&self.theme.file.kin, &self[who].parents, &self[other].parents);
        // Where a log gives only one parent, the other may well be shared too.
        let is_half =
            kind == "sibling" && ours.len().min(theirs.len()) > 1 && ours.iter().any(|parent| !theirs.contains(parent));
        if is_half {
            words
                .get("half-sibling")
                .cloned()
                .or_else(|| Some(words.get(kind)?.each_ref().map(|word| english::half(word))))
        } else {
            words.get(kind).cloned()
        }
    }

    /// Whether `other` had died before the event `by`, or before today, while `who` lived on.
    pub fn outlived(&self, who: CharacterId, other: CharacterId, by: Option<EventId>) -> bool {
        self[other].death.is_some_and(|death| by.or(self[who].death).is_none_or(|by| death < by))
    }

    /// Whether either has married someone else since the event `since`.
    pub fn moved_on(&self, who: CharacterId, other: CharacterId, since: EventId) -> bool {
        let mut marriages = self[who].spouses.iter().chain(&self[other].spouses);
        marriages.any(|&(spouse, wedding)| wedding > since && spouse != who && spouse != other)
    }

    /// What `other` is to `who` by blood, or by a marriage made before `by`, and the events that make it so.
    pub fn kinship(
        &self,
        who: CharacterId,
        other: CharacterId,
        by: Option<EventId>,
    ) -> Option<(&'static str, Vec<EventId>)> {
        let births = |people: &[CharacterId]| people.iter().filter_map(|&person| self[person].entry).collect();
        let (ours, theirs) = (&self[who].parents, &self[other].parents);
        let between = |parents: &[CharacterId], elder| {
            parents.iter().copied().find(|&parent| self[parent].parents.contains(&elder))
        };
        let wedding =
            self[who].spouses.iter().find(|&&(spouse, wedding)| spouse == other && by.is_none_or(|by| wedding < by));
        if who == other {
            None
        } else if ours.contains(&other) {
            Some(("parent", births(&[who])))
        } else if theirs.contains(&who) {
            Some(("child", births(&[other])))
        } else if ours.iter().any(|parent| theirs.contains(parent)) {
            Some(("sibling", births(&[who, other])))
        } else if let Some(&(_, wedding)) = wedding {
            Some(("spouse", vec![wedding]))
        } else if let Some(parent) = between(ours, other) {
            Some(("grandparent", births(&[who, parent])))
        } else if let Some(parent) = between(theirs, who) {
            Some(("grandchild", births(&[other, parent])))
        } else if let Some(parent) = theirs.iter().find_map(|&elder| between(ours, elder)) {
            Some(("aunt", births(&[who, parent, other])))
        } else {
            ours.iter().find_map(|&elder| between(theirs, elder)).map(|parent| ("niece", births(&[who, parent, other])))
        }
    }

    /// Parents, spouses, children and siblings.
    pub fn family(&self, who: CharacterId) -> Vec<CharacterId> {
        let life = &self[who];
        let siblings = life.parents.iter().flat_map(|&parent| &self[parent].children);
        let spouses = life.spouses.iter().map(|(spouse, _)| spouse);
        let all: indexmap::IndexSet<_> =
            spouses.chain(&life.parents).chain(&life.children).chain(siblings).copied().collect();
        all.into_iter().filter(|&other| other != who).collect()
    }
}
