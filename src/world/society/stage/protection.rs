//! What may not happen to the writer's people, since it would undo a fact.

use super::World;
use super::scenes::lasting_tie;
use crate::chronicle::{Action, CharacterId, Detail, EventId};
use crate::rulebook::{Effect, GroupKind, Rule, StandingId, Verb, YEAR};
use crate::script::{Cue, Scene};
use crate::world::society::person::Feeling;
use crate::world::society::rules::Play;

impl World {
    fn scenes_of(&self, who: CharacterId) -> impl Iterator<Item = &Scene> {
        let (schedule, part) = (self.stage.schedule.as_ref(), self[who].part.map(usize::from));
        let scenes = schedule.filter(|_| part.is_some()).map_or(&[][..], |schedule| &schedule.scenes);
        scenes.iter().filter(move |scene| scene.deed.people.contains(&part))
    }

    fn is_played(&self, scene: &Scene) -> bool {
        self.stage.staged.scenes[scene.id].is_some()
    }

    fn scene_in_play(&self) -> Option<&Scene> {
        Some(&self.stage.schedule.as_ref()?.scenes[self.stage.playing?])
    }

    /// Only the script can end their life.
    #[inline]
    pub(in crate::world::society) fn is_spared(&self, who: CharacterId) -> bool {
        let victim = || self.scene_in_play()?.deed.victim(&self.book).and_then(|part| self.player_of(part));
        self.staged_life(who).is_some() && victim() != Some(who)
    }

    /// They have something still to do.
    pub(in crate::world::society) fn is_busy(&self, who: CharacterId) -> bool {
        self.staged_life(who).is_some_and(|life| self.day <= life.busy_until)
    }

    /// The writer's own characters stay where a player can meet them, unless their story takes them away.
    pub(in crate::world::society) fn must_stay(&self, who: CharacterId) -> bool {
        let is_needed = self.staged_life(who).is_some_and(|life| life.part.is_named && !life.part.may_leave);
        is_needed || self.is_busy(who) || self.lasting_standings(who).next().is_some()
    }

    /// They have a wedding to come, or a love that is to last.
    pub(in crate::world::society) fn is_promised(&self, who: CharacterId) -> bool {
        let loves = |scene: &Scene| {
            scene.deed.detail == Some(Detail::LOVE)
                && !scene.is_between_kin
                && scene.deed.people[0].and_then(|part| self.player_of(part)) == Some(who)
        };
        self.staged_life(who).is_some_and(|life| self.day <= life.promised_until || self.scenes_of(who).any(loves))
    }

    /// Two of the writer's own characters marry only if the writer says so.
    pub(in crate::world::society) fn are_kept_apart(&self, first: CharacterId, second: CharacterId) -> bool {
        let both = [first, second];
        both.iter().any(|&who| self.is_promised(who))
            || both.iter().all(|&who| self.staged_life(who).is_some_and(|life| life.part.is_named))
    }

    /// A staged child is too soon to come for them to have another now.
    pub(in crate::world::society) fn is_expecting(&self, who: CharacterId) -> bool {
        let Some((schedule, part)) = self.stage.schedule.as_ref().zip(self[who].part) else { return false };
        let soon = schedule.cues[self.stage.next_cue..].iter().take_while(|(day, _)| *day <= self.day + YEAR + 2);
        let mut parents =
            soon.filter_map(|(_, cue)| if let Cue::Birth(child) = *cue { schedule.lives[child].parents } else { None });
        parents.any(|parents| parents.contains(&part.into()))
    }

    /// One of the writer's items is theirs to hold, now or later, so they take no other and part with none.
    pub(in crate::world::society) fn is_keeping_an_item(&self, who: CharacterId) -> bool {
        let is_theirs = |scene: &Scene| {
            let holder = scene.deed.people[usize::from(scene.deed.action == Action::GIVE)];
            !self.is_played(scene) || scene.lasts && holder.and_then(|part| self.player_of(part)) == Some(who)
        };
        self.scenes_of(who).any(|scene| scene.deed.item.is_some() && is_theirs(scene))
    }

    /// The groups, ranks and states that they are to end in, each with whether they are in it yet.
    fn lasting_standings(&self, who: CharacterId) -> impl Iterator<Item = (StandingId, bool)> {
        let scenes = self.scenes_of(who).filter(|scene| scene.lasts && scene.deed.action.is_of_a_standing());
        scenes.filter_map(|scene| Some((self.book.standing_of(scene.deed.detail?)?, self.is_played(scene))))
    }

    pub(in crate::world::society) fn keeps(&self, who: CharacterId, standing: StandingId) -> bool {
        self.lasting_standings(who).any(|lasting| lasting == (standing, true))
    }

    /// Their rank in groups of this kind is for the script to change.
    pub(in crate::world::society) fn has_a_staged_rank(&self, who: CharacterId, kind: Option<usize>) -> bool {
        let mut standings = self.lasting_standings(who).map(|(id, _)| &self.book.standings[id]);
        standings.any(|standing| standing.group == kind && standing.level.is_some())
    }

    /// Joining would cost them their stated trade or job, or come before their cue.
    pub(in crate::world::society) fn is_barred_from(&self, who: CharacterId, kind: &GroupKind) -> bool {
        let clashes = |(id, _): (StandingId, bool)| {
            id == kind.membership
                || kind.is_job && self.book.standings[id].group.is_some_and(|own| self.book.groups[own].is_job)
        };
        self.staged_life(who)
            .is_some_and(|life| kind.is_job && life.trade.is_some() || self.lasting_standings(who).any(clashes))
    }

    /// Whether `who` is to go on having this feeling towards `other`.
    pub(in crate::world::society) fn must_feel(&self, who: CharacterId, feeling: Feeling, other: CharacterId) -> bool {
        let mut ties = self
            .scenes_of(who)
            .filter(|scene| scene.lasts && self.is_played(scene))
            .filter_map(|scene| lasting_tie(&scene.deed));
        ties.any(|tie| (self.player_of(tie.0), tie.1, self.player_of(tie.2)) == (Some(who), feeling, Some(other)))
    }

    /// Whether there can be no peace between the two.
    pub(in crate::world::society) fn must_stay_at_odds(&self, first: CharacterId, second: CharacterId) -> bool {
        self.must_feel(first, Feeling::Grudge, second) || self.must_feel(second, Feeling::Grudge, first)
    }

    /// Whether a secret that is made now is the writer's, which nobody learns but those whom they name.
    pub(in crate::world::society) fn is_sealing(&self) -> bool {
        self.scene_in_play().is_some_and(|scene| scene.deed.secret == Some(true))
    }

    pub(in crate::world::society) fn is_sealed(&self, secret: u32) -> bool {
        self.stage.schedule.is_some() && self.secrets[secret as usize].is_sealed
    }

    fn is_a_sealed_deed(&self, deed: EventId) -> bool {
        self.secret_of(self.secret_behind(deed)).is_some_and(|secret| self.is_sealed(secret))
    }

    /// Whether following `rule` would undo a fact. `secret` is the hidden deed that it answers, if any.
    #[inline]
    pub(in crate::world::society) fn is_against_the_script(
        &self,
        rule: &Rule,
        play: &Play,
        secret: Option<EventId>,
    ) -> bool {
        if self.stage.schedule.is_none() {
            return false;
        }
        let doer =
            |deed| self.secret_of(self.secret_behind(deed)).map(|secret| self.secrets[secret as usize].wrong.doer);
        let is_told = |deed: EventId| {
            let is_recorded = rule
                .event
                .iter()
                .flat_map(|event| event.people)
                .any(|role| role.is_some_and(|role| play.people[role] == doer(deed)));
            !rule.is_unaware
                || is_recorded
                || rule.effects.iter().any(|effect| matches!(effect.verb, Verb::Learn | Verb::Reveal))
        };
        play.events.into_iter().chain([secret]).flatten().any(|deed| self.is_a_sealed_deed(deed) && is_told(deed))
            || rule.effects.iter().any(|effect| effect.odds >= 1.0 && self.would_undo_a_fact(effect, play))
    }

    pub(in crate::world::society) fn would_undo_a_fact(&self, effect: &Effect, play: &Play) -> bool {
        let Some(who) = play.people[effect.who].filter(|_| self.stage.schedule.is_some()) else { return false };
        let other = effect.other.and_then(|role| play.people[role]);
        let either_must = |feeling| {
            other.is_some_and(|other| self.must_feel(who, feeling, other) || self.must_feel(other, feeling, who))
        };
        let standing = || &self.book.standings[effect.standing];
        match effect.verb {
            Verb::Kill => other.is_some_and(|victim| self.is_spared(victim)),
            Verb::Die => self.is_spared(who),
            Verb::Learn | Verb::Reveal => self.is_sealing(),
            _ if self.stage.playing.is_some() => false,
            Verb::Exile | Verb::Depart => self.must_stay(who),
            Verb::Wrong | Verb::Resent | Verb::Quarrel | Verb::Estrange | Verb::Forsake | Verb::Wound | Verb::Steal => {
                [Feeling::Friendship, Feeling::Gratitude].into_iter().any(either_must)
            }
            Verb::Forgive | Verb::Reconcile | Verb::Befriend | Verb::Love => either_must(Feeling::Grudge),
            Verb::Repay => either_must(Feeling::Debt),
            Verb::Join => standing().group.is_some_and(|kind| self.is_barred_from(who, &self.book.groups[kind])),
            Verb::Leave | Verb::Cease => self.keeps(who, effect.standing),
            Verb::Rise | Verb::Fall => self.has_a_staged_rank(who, standing().group),
            Verb::Become if standing().level.is_some() => {
                let is_kept = |&holder: &CharacterId| self.keeps(holder, effect.standing);
                self.has_a_staged_rank(who, standing().group)
                    || standing().seats.is_some() && self.rules.holders[effect.standing].iter().any(is_kept)
            }
            Verb::Become => standing().confines && self.must_stay(who),
            _ => false,
        }
    }
}
