//! Betrayal, which needs a bond or a debt to break.

use super::World;
use super::person::{BITTER, Feeling, Tie, Trait};
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, EventId};

impl World {
    pub(super) fn weigh_loyalties(&mut self, who: CharacterId) {
        let Some(bond) = self.choose(&{ self[who].ties }).or(self[who].strongest(Feeling::Debt)) else { return };
        let temptation = self[who].lacks(Trait::Loyalty) * (0.3 + self[who].bent(Trait::Greed));
        if matches!(bond.feeling, Feeling::Grudge | Feeling::Love)
            || !self.is_about(who)
            || !self.is_about(bond.other)
            || self.is_family(who, bond.other)
            || !self.chance(self.rates.betrayal.0 * 0.07 * temptation)
        {
            return;
        }
        let feud = self[bond.other].strongest(Feeling::Grudge).filter(|grudge| grudge.heat >= BITTER);
        match feud.filter(|grudge| grudge.other != who && self.is_about(grudge.other) && !self.is_hidden(grudge.since))
        {
            _ if bond.feeling == Feeling::Debt => self.betray(who, bond, Detail::DEBT, None, None),
            Some(grudge) => self.betray(who, bond, Detail::SIDES, Some(grudge.since), Some(grudge.other)),
            None => {
                let how = self.choose(&[Detail::LIVELIHOOD, Detail::SAVINGS]);
                self.betray(who, bond, how, None, None);
            }
        }
    }

    /// `who` failed to help `other`. That may count as a betrayal if `who` was their friend or owed them gratitude.
    pub(super) fn abandon(&mut self, who: CharacterId, other: CharacterId, danger: Option<EventId>) {
        let bond =
            [Feeling::Friendship, Feeling::Gratitude].into_iter().find_map(|feeling| self[who].tie(other, feeling));
        if let Some(bond) = bond.filter(|_| self.is_about(other))
            && self.chance(self.rates.betrayal.0 * 0.3)
        {
            self.betray(who, bond, Detail::ABANDON, danger, None);
        }
    }

    /// `who` betrays `bond.other`. The event's `cause` is what began the bond, and its `also` is `occasion`.
    pub(super) fn betray(
        &mut self,
        who: CharacterId,
        bond: Tie,
        how: Detail,
        occasion: Option<EventId>,
        ally: Option<CharacterId>,
    ) {
        let victim = bond.other;
        let hidden = how == Detail::SAVINGS && self.chance(self.rates.secrets.0 * 0.8);
        let motive = match how {
            Detail::ABANDON | Detail::SIDES => Detail::FEAR,
            Detail::SECRET if self[who].has(Trait::Honesty) > 0.5 => Detail::HONESTY,
            Detail::SECRET => Detail::SPITE,
            _ => self.why_take(who, victim),
        };
        let place = self.place_of(victim);
        let draft = self.deed(who, Action::BETRAY).to(victim).concerning(ally).detail(how).motive(motive).at(place);
        let betrayal = draft.because(bond.since).also(occasion).secretly(hidden).emit();
        for feeling in [Feeling::Friendship, Feeling::Gratitude, Feeling::Debt] {
            self[who].forget(victim, feeling);
        }
        if matches!(how, Detail::LIVELIHOOD | Detail::SAVINGS) {
            self[victim].stores /= 3;
        }
        if !hidden {
            self.estrange(who, victim, betrayal);
        }
        let heat = if how == Detail::DEBT { BITTER } else { BITTER + 2 };
        self.wrong_done(Wrong { deed: betrayal, doer: who, victim, heat }, hidden);
    }
}
