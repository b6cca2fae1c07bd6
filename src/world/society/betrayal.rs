//! Betrayal, which needs a bond or a debt to break.

use super::World;
use super::person::{BITTER, Feeling, Tie, Trait};
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::Chance;

impl World {
    /// `who` failed to help `other`. That may count as a betrayal if `who` was their friend or owed them gratitude.
    pub(super) fn abandon(&mut self, who: CharacterId, other: CharacterId, danger: Option<EventId>) {
        let bond =
            [Feeling::Friendship, Feeling::Gratitude].into_iter().find_map(|feeling| self[who].tie(other, feeling));
        if let Some(bond) = bond.filter(|_| self.is_free_adult(other))
            && self.rolls(Chance::Abandon, who)
        {
            self.betray(who, bond, Detail::ABANDON, danger);
        }
    }

    /// `who` betrays `bond.other`. The event's `cause` is what began the bond, and its `also` is `occasion`.
    pub(super) fn betray(&mut self, who: CharacterId, bond: Tie, how: Detail, occasion: Option<EventId>) {
        let victim = bond.other;
        let motive = match how {
            Detail::ABANDON => Detail::FEAR,
            Detail::SECRET if self[who].has(Trait::Honesty) > 0.5 => Detail::HONESTY,
            Detail::SECRET => Detail::SPITE,
            _ => self.why_take(who, victim),
        };
        let place = self.place_of(victim);
        let draft = self.deed(who, Action::BETRAY).to(victim).detail(how).motive(motive).at(place);
        let betrayal = draft.because(bond.since).also(occasion).emit();
        self[who].forsake(victim);
        self.estrange(who, victim, betrayal);
        self.wrong_done(Wrong { deed: betrayal, doer: who, victim, heat: BITTER + 2 }, false);
    }
}
