//! Named things that are made, given, inherited, stolen and won back. A person holds one at a time.

use serde::{Deserialize, Serialize};

use super::World;
use super::person::{BITTER, Feeling, Status};
use super::secrets::Wrong;
use crate::chronicle::{Action, CharacterId, Detail, EventId, ItemId};
use crate::rulebook::Chance;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Heirloom {
    pub holder: Option<CharacterId>,
    /// While it is stolen: the theft, and the rightful owner.
    stolen: Option<(EventId, CharacterId)>,
}

const CRAFTS: [Detail; 3] = [Detail::METALWORK, Detail::WEAVING, Detail::BUILDING];

impl World {
    pub(super) fn bring_heirloom(&mut self, who: CharacterId, chance: Chance) {
        if self.rolls(chance, who) {
            self.create(who, Action::OWN);
        }
    }

    pub(super) fn create(&mut self, who: CharacterId, action: Action) {
        let item = ItemId::new(self.heirlooms.len());
        self.heirlooms.push(Heirloom { holder: Some(who), stolen: None });
        self[who].heirloom = Some(item);
        self.deed(who, action).item(item).emit();
    }

    pub(super) fn hand_over(&mut self, item: ItemId, to: Option<CharacterId>) {
        if let Some(holder) = std::mem::replace(&mut self.heirlooms[item.index()].holder, to) {
            self[holder].heirloom.take_if(|held| *held == item);
        }
        if let Some(to) = to {
            self[to].heirloom = Some(item);
        }
        if let Some((_, claimant)) =
            self.heirlooms[item.index()].stolen.take_if(|(_, claimant)| to.is_none_or(|to| to == *claimant))
        {
            self[claimant].claim = None;
        }
    }

    /// Moves `item` as the deed `event` of `who` says: a theft from `other`, a recovery from them or a gift to them.
    pub(super) fn move_item(&mut self, item: ItemId, action: Action, [who, other]: [CharacterId; 2], event: EventId) {
        self.hand_over(item, Some(if action == Action::GIVE { other } else { who }));
        if action == Action::STEAL {
            self.heirlooms[item.index()].stolen = Some((event, other));
            self[other].claim = Some(item);
        }
    }

    /// An heirloom that `who` holds, may part with, and that nobody else has a claim to.
    fn rightful_heirloom(&self, who: CharacterId) -> Option<ItemId> {
        self[who].heirloom.filter(|item| self.heirlooms[item.index()].stolen.is_none() && !self.is_keeping_an_item(who))
    }

    /// The theft of `item`, if it is still secret. Events that pass the item on must then be secret too.
    fn hidden_theft(&self, item: ItemId) -> Option<EventId> {
        self.heirlooms[item.index()].stolen.map(|(theft, _)| theft).filter(|&theft| self.is_hidden(theft))
    }

    fn has_empty_hands(&self, who: CharacterId) -> bool {
        self[who].heirloom.is_none() && self[who].claim.is_none() && !self.is_keeping_an_item(who)
    }

    pub(super) fn covet(&mut self, who: CharacterId) {
        if self.is_keeping_an_item(who) {
        } else if let Some(item) = self[who].claim {
            self.press_claim(who, item);
        } else if let Some(item) = self[who].heirloom {
            self.give_back(who, item);
        } else if self[who].trade.is_some_and(|trade| CRAFTS.contains(&trade)) && self.rolls(Chance::MakeHeirloom, who)
        {
            self.create(who, Action::MAKE);
        } else if self.rolls(Chance::StealHeirloom, who) {
            let owns = |world: &Self, other| world.is_free_adult(other) && world.rightful_heirloom(other).is_some();
            let grudge = self[who].strongest(Feeling::Grudge).filter(|grudge| owns(self, grudge.other));
            let owner = grudge.map(|grudge| grudge.other);
            if let Some(owner) =
                owner.or_else(|| self.seek(who, 2, |world, other| owns(world, other) && !world.is_family(who, other)))
            {
                let hidden = self.rolls(Chance::StealInSecret, who);
                if let Some(theft) = self.steal(who, owner, grudge.map(|grudge| grudge.since), hidden) {
                    self.wrong_done(Wrong { deed: theft, doer: who, victim: owner, heat: BITTER + 1 }, hidden);
                }
            }
        }
    }

    pub(super) fn steal(
        &mut self,
        who: CharacterId,
        owner: CharacterId,
        cause: Option<EventId>,
        hidden: bool,
    ) -> Option<EventId> {
        let item = self.rightful_heirloom(owner).filter(|_| self.has_empty_hands(who))?;
        let place = cause.and_then(|cause| self.place_of_recent(cause)).unwrap_or_else(|| self.place_of(owner));
        let motive = if cause.is_some() { Detail::SPITE } else { self.why_take(who, owner) };
        let draft = self.deed(who, Action::STEAL).to(owner).item(item).because(cause).motive(motive);
        let theft = draft.at(place).secretly(hidden).emit();
        self.hand_over(item, Some(who));
        self.heirlooms[item.index()].stolen = Some((theft, owner));
        self[owner].claim = Some(item);
        Some(theft)
    }

    /// The killer recovers their own heirloom from the victim or, if the killing is public, may steal the victim's.
    pub(super) fn rob_body(&mut self, killer: CharacterId, victim: CharacterId, killing: EventId, hidden: bool) {
        // The player takes only what they are said to.
        if self[killer].status == Status::Visiting {
            return;
        }
        if let Some(item) = self[killer].claim.filter(|&item| self[victim].heirloom == Some(item)) {
            let theft = self.heirlooms[item.index()].stolen.map(|(theft, _)| theft);
            self.deed(killer, Action::RECOVER)
                .to(victim)
                .item(item)
                .because(theft)
                .also(killing)
                .secretly(hidden)
                .emit();
            self.hand_over(item, Some(killer));
        } else if !hidden && self.rolls(Chance::RobTheDead, killer) {
            self.steal(killer, victim, Some(killing), false);
        }
    }

    fn press_claim(&mut self, who: CharacterId, item: ItemId) {
        let Heirloom { holder: Some(holder), stolen: Some((theft, _)) } = self.heirlooms[item.index()] else { return };
        let knows =
            !self.is_hidden(theft) || self.secret_of(theft).is_some_and(|secret| self[who].learned(secret).is_some());
        let is_staged =
            self.is_keeping_an_item(holder) || self.secret_of(theft).is_some_and(|secret| self.is_sealed(secret));
        if knows && !is_staged && self.is_free_adult(holder) && self.rolls(Chance::Recover, who) {
            if let Some(secret) = self.secret_of(theft).filter(|_| self.is_hidden(theft)) {
                self.reveal(who, secret, self[who].learned(secret).unwrap_or(theft));
            }
            let recovery = self.deed(who, Action::RECOVER).to(holder).item(item).because(theft).emit();
            self.hand_over(item, Some(who));
            self[who].forget(holder, Feeling::Grudge);
            self.feel(holder, Feeling::Grudge, who, 2, recovery);
        }
    }

    fn give_back(&mut self, who: CharacterId, item: ItemId) {
        if let Some((theft, claimant)) = self.heirlooms[item.index()].stolen
            && self[claimant].is_home()
            && !self.is_hidden(theft)
            && self.rolls(Chance::GiveBack, who)
        {
            let gift = self.deed(who, Action::GIVE).to(claimant).item(item).because(theft).emit();
            self.hand_over(item, Some(claimant));
            if self.is_free_adult(claimant) {
                self.soften(claimant, who, gift);
            }
        }
    }

    /// May mark a wedding or a peace with the gift of an heirloom.
    pub(super) fn give_token(&mut self, giver: CharacterId, to: CharacterId, occasion: EventId, is_certain: bool) {
        let owed = self[giver].heirloom.filter(|&item| {
            self[to].claim == Some(item) && self.hidden_theft(item).is_none() && !self.is_keeping_an_item(giver)
        });
        let spare = self.rightful_heirloom(giver).filter(|_| self.has_empty_hands(to));
        if let Some(item) =
            owed.or(spare).filter(|_| is_certain || owed.is_some() || self.rolls(Chance::GiveToken, giver))
        {
            self.deed(giver, Action::GIVE).to(to).item(item).because(occasion).emit();
            self.hand_over(item, Some(to));
        }
    }

    pub(super) fn lose_heirloom(&mut self, who: CharacterId, cause: EventId) {
        if let Some(item) = self[who].heirloom.filter(|_| !self.is_keeping_an_item(who)) {
            let theft = self.hidden_theft(item);
            let draft = self.deed(who, Action::LOSE).item(item).because(cause);
            draft.part_of(theft).emit();
            self.hand_over(item, None);
        }
    }

    pub(super) fn pass_on_heirlooms(&mut self, dead: CharacterId, death: EventId) {
        if let Some(item) = self[dead].heirloom {
            // What an exile carried away does not come back, and nor does what would give away the writer's secret.
            let is_sealed = self
                .hidden_theft(item)
                .and_then(|theft| self.secret_of(theft))
                .is_some_and(|secret| self.is_sealed(secret));
            let at_home = self.place_of_recent(death).is_some() && !is_sealed;
            let heir =
                self.heir(dead, |heir| at_home && (self.has_empty_hands(heir) || self[heir].claim == Some(item)));
            let theft = self.hidden_theft(item);
            let bequest = heir.map(|heir| {
                let draft = self.deed(heir, Action::INHERIT).to(dead).item(item).because(death);
                draft.part_of(theft).emit()
            });
            self.hand_over(item, heir);
            match (heir.zip(bequest), theft.and_then(|theft| self.secret_of(theft))) {
                (Some((heir, bequest)), Some(secret)) => self.learn(heir, secret, bequest),
                (Some((heir, bequest)), None) => self.dispute_legacy(dead, heir, bequest),
                (None, _) => {}
            }
        }
        self.pass_on_claim(dead);
    }

    pub(super) fn pass_on_claim(&mut self, dead: CharacterId) {
        if let Some(item) = self[dead].claim.take() {
            let heir = self.heir(dead, |heir| self.has_empty_hands(heir));
            let stolen = &mut self.heirlooms[item.index()].stolen;
            *stolen = stolen.zip(heir).map(|((theft, _), heir)| (theft, heir));
            if let Some(heir) = heir {
                self[heir].claim = Some(item);
            }
        }
    }

    fn dispute_legacy(&mut self, dead: CharacterId, heir: CharacterId, bequest: EventId) {
        let passed_over = self.children(dead).find(|&child| child != heir && self.is_free_adult(child));
        if let Some(rival) = passed_over.filter(|_| self.is_free_adult(heir))
            && self.rolls(Chance::DisputeLegacy, rival)
        {
            self.quarrel(rival, heir, Detail::LEGACY, Some(bequest));
        }
    }
}
