//! The theme's words for kin, and the events that a story cites for them.

use crate::chronicle::{CharacterId, EventId, Relation};
use crate::english;
use crate::story::history::History;

impl History<'_> {
    /// The words, for she, he and they, for what `other` is to `who` as their `kind` of kin.
    pub fn kin_words(&self, who: CharacterId, other: CharacterId, kind: &str) -> Option<[String; 3]> {
        let words = &self.theme.file.kin;
        if kind == "sibling" && self.families.are_half_siblings(who, other) {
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
        let mut marriages = self.families.marriages(who).iter().chain(self.families.marriages(other));
        marriages.any(|&(spouse, wedding)| wedding > since && spouse != who && spouse != other)
    }

    /// What `other` is to `who` by blood, or by a marriage made before `by`, and the events that make it so.
    pub fn kinship(
        &self,
        who: CharacterId,
        other: CharacterId,
        by: Option<EventId>,
    ) -> Option<(&'static str, Vec<EventId>)> {
        let kinship = self.families.kinship(who, other, by)?;
        let births = kinship.births.iter().filter_map(|&person| self[person].descent.or(self[person].entry));
        Some((kinship.kind, births.chain(kinship.wedding).collect()))
    }

    /// Spouses, parents, children and siblings.
    pub fn family(&self, who: CharacterId) -> Vec<CharacterId> {
        self.families.relatives_in_order(who, &[Relation::Spouse, Relation::Parent, Relation::Child, Relation::Sibling])
    }
}
