//! Peace between people and between houses: by a mediator, a blood-price, a kindness or a marriage.

use serde::{Deserialize, Serialize};

use super::World;
use super::person::{BITTER, Feeling, Tie};
use crate::chronicle::{Action, CharacterId, Detail, EventId, HouseId};
use crate::rulebook::Chance;

/// Between two houses: the latest wounding or killing that is not yet settled, and the latest peace.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Standing {
    blood: Option<EventId>,
    peace: Option<EventId>,
}

impl World {
    fn houses_of(&self, first: CharacterId, second: CharacterId) -> (HouseId, HouseId) {
        let (ours, theirs) = (self[first].house, self[second].house);
        (ours.min(theirs), ours.max(theirs))
    }

    pub(super) fn shed_blood(&mut self, doer: CharacterId, victim: CharacterId, deed: EventId) {
        if self[doer].house != self[victim].house {
            self.standings.entry(self.houses_of(doer, victim)).or_default().blood = Some(deed);
        }
    }

    /// The unsettled bloodshed between these two people's houses.
    pub(super) fn bad_blood(&self, first: CharacterId, second: CharacterId) -> Option<EventId> {
        self.standings.get(&self.houses_of(first, second))?.blood
    }

    /// Whether the two houses have made peace since this grudge began, which settles it for every member.
    pub(super) fn was_settled(&self, who: CharacterId, grudge: Tie) -> bool {
        self.standings
            .get(&self.houses_of(who, grudge.other))
            .is_some_and(|standing| standing.peace > Some(grudge.since))
    }

    pub(super) fn make_peace(&mut self, mediator: CharacterId) {
        if self.age(mediator) < 26 || !self.rolls(Chance::Mediate, mediator) {
            return;
        }
        let open_grudge = |world: &Self, who: CharacterId| {
            world[who].strongest(Feeling::Grudge).filter(|&grudge| {
                grudge.heat >= 3
                    && grudge.other != mediator
                    && world.is_free_adult(grudge.other)
                    && !world.is_hidden(grudge.since)
                    && !world.was_settled(who, grudge)
                    && !world.must_stay_at_odds(who, grudge.other)
            })
        };
        let Some(wronged) = self.seek(mediator, 6, |world, other| open_grudge(world, other).is_some()) else { return };
        let Some(grudge) = open_grudge(self, wronged) else { return };
        let foe = grudge.other;
        let mediation = self.deed(mediator, Action::MEDIATE).to(wronged).concerning(foe).because(grudge.since).emit();
        if !self.rolls_with(Chance::AcceptMediation, wronged, foe) {
            return;
        }
        let terms = if grudge.heat > BITTER {
            self[foe].stores /= 2;
            let payment = self.deed(foe, Action::PAY).to(wronged).because(mediation).also(grudge.since).emit();
            self.give_token(foe, wronged, payment, false);
            Detail::BLOOD_PRICE
        } else {
            Detail::WORDS
        };
        self.reconcile([wronged, foe], Some(mediator), terms, mediation, grudge.since);
    }

    /// A kindness from an enemy may end the enmity.
    pub(super) fn soften(&mut self, who: CharacterId, helper: CharacterId, kindness: EventId) {
        if let Some(grudge) = self[who].tie(helper, Feeling::Grudge).or(self[helper].tie(who, Feeling::Grudge))
            && !self.must_stay_at_odds(who, helper)
            && self.rolls(Chance::PeaceByKindness, who)
        {
            self.reconcile([who, helper], None, Detail::KINDNESS, kindness, grudge.since);
        }
    }

    pub(super) fn heal_by_marriage(&mut self, first: CharacterId, second: CharacterId, wedding: EventId) {
        if let Some(blood) = self.bad_blood(first, second)
            && self.rolls(Chance::PeaceByMarriage, first)
        {
            self.reconcile([first, second], None, Detail::MARRIAGE, wedding, blood);
        }
    }

    pub(super) fn reconcile(
        &mut self,
        [first, second]: [CharacterId; 2],
        mediator: Option<CharacterId>,
        terms: Detail,
        cause: EventId,
        wrong: EventId,
    ) {
        let peace = self
            .deed(first, Action::RECONCILE)
            .to(second)
            .concerning(mediator)
            .detail(terms)
            .because(cause)
            .also(wrong)
            .emit();
        self.settle_grudges([first, second], Some(terms), peace);
    }

    pub(super) fn settle_grudges(&mut self, [first, second]: [CharacterId; 2], terms: Option<Detail>, peace: EventId) {
        self[first].forget(second, Feeling::Grudge);
        self[second].forget(first, Feeling::Grudge);
        self.end_estrangement(first, second);
        if matches!(terms, Some(Detail::BLOOD_PRICE | Detail::MARRIAGE)) && self[first].house != self[second].house {
            self.standings.insert(self.houses_of(first, second), Standing { blood: None, peace: Some(peace) });
        }
    }
}
