//! Who is related to whom.

use super::World;
use crate::chronicle::CharacterId;

/// Up to this many relatives, without allocating.
pub(super) type Relatives = [Option<CharacterId>; 12];

impl World {
    /// Youngest first.
    pub(super) fn children(&self, parent: CharacterId) -> impl Iterator<Item = CharacterId> {
        std::iter::successors(self[parent].youngest, move |&child| self.next_elder(child, parent))
    }

    pub(super) fn next_elder(&self, child: CharacterId, parent: CharacterId) -> Option<CharacterId> {
        self[child].elder_sibling[usize::from(self[child].parents[0] != Some(parent))]
    }

    pub(super) fn spouse(&self, who: CharacterId) -> Option<CharacterId> {
        self[who].spouse.map(|(spouse, _)| spouse)
    }

    /// The living children, spouse, siblings and parents, in that order.
    pub(super) fn next_of_kin(&self, who: CharacterId) -> Relatives {
        let parents = self[who].parents;
        let siblings = parents[0].into_iter().flat_map(|mother| self.children(mother)).filter(|&other| other != who);
        let all = self.children(who).chain(self.spouse(who)).chain(siblings).chain(parents.into_iter().flatten());
        let mut living = all.filter(|&relative| self[relative].is_alive());
        std::array::from_fn(|_| living.next())
    }

    /// The first of the next of kin who is at home and `fits`.
    pub(super) fn heir(&self, who: CharacterId, fits: impl Fn(CharacterId) -> bool) -> Option<CharacterId> {
        self.next_of_kin(who).into_iter().flatten().find(|&relative| self[relative].is_home() && fits(relative))
    }

    /// Spouses, parent and child, or siblings.
    pub(super) fn is_family(&self, first: CharacterId, second: CharacterId) -> bool {
        let (ours, theirs) = (self[first].parents, self[second].parents);
        self.spouse(first) == Some(second)
            || ours.contains(&Some(second))
            || theirs.contains(&Some(first))
            || ours.iter().any(|parent| parent.is_some() && theirs.contains(parent))
    }

    /// First cousins, or any closer.
    pub(super) fn shares_blood(&self, first: CharacterId, second: CharacterId) -> bool {
        let line = |who: CharacterId| {
            let parents = self[who].parents.into_iter().flatten();
            let grandparents = parents.clone().flat_map(|parent| self[parent].parents).flatten();
            std::iter::once(who).chain(parents).chain(grandparents)
        };
        line(first).any(|ours| line(second).any(|theirs| ours == theirs))
    }
}
