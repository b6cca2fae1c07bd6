//! Plays a script's scenes, each when it is due or when the world has supplied a motive, and keeps lasting ones true.

use super::World;
use crate::chronicle::{Action, CharacterId, Detail, Event, EventId};
use crate::rulebook::YEAR;
use crate::script::{Deed, Grounds, Scene, Schedule, Staging};
use crate::world::society::person::{BITTER, Feeling};

/// The chance, each season, that someone with a motive does what they are to do.
const EAGERNESS: f32 = 0.2;
/// How long a lasting feeling that the world has ended stays ended.
const LULL: i32 = 2 * YEAR;

impl World {
    /// The deed of `scene`, in this world's people and events.
    fn cast(&self, scene: &Scene) -> Deed<CharacterId, EventId> {
        let Deed { action, people, detail, motive, place, item, group, secret, cause, about } = scene.deed;
        let staged = &self.stage.staged;
        let about = about.and_then(|about| staged.scenes[about]).map(|deed| self.secret_behind(deed));
        Deed {
            people: people.map(|part| self.player_of(part?)),
            item: item.and_then(|item| staged.items[item.index()]),
            cause: cause.and_then(|cause| staged.scenes[cause]).or(self.stage.grounds[scene.id]),
            about,
            action,
            detail,
            motive,
            place,
            group,
            secret,
        }
    }

    pub(super) fn play(&mut self, scene: &Scene) {
        let deed = self.cast(scene);
        let needed_at_home = match deed.action {
            Action::RETURN => 0,
            Action::FEEL => 1,
            _ => 3,
        };
        deed.people.into_iter().take(needed_at_home).flatten().for_each(|who| self.fetch(who));
        self.stage.playing = Some(scene.id);
        let cause = deed.cause.or_else(|| self.stage_grounds(&deed));
        let event = self.perform_deed(Deed { cause, ..deed });
        self.stage.playing = None;
        self.stage.staged.scenes[scene.id] = event;
        if let Some(event) = event.and_then(|event| self.recent_mut(event)) {
            event.authored = true;
            let made = event.item;
            scene.deed.item.into_iter().for_each(|item| self.stage.staged.items[item.index()] = made);
        }
    }

    pub(super) fn give_grounds(&mut self, scene: &Scene) {
        let deed = self.cast(scene);
        if self.stage.staged.scenes[scene.id].is_none() && deed.people.iter().flatten().all(|&who| self[who].is_home())
        {
            self.stage.grounds[scene.id] = self.stage_grounds(&deed);
        }
    }

    /// What gives `deed` the grounds that it needs: something that the world did, or else a quarrel or a friendship now.
    fn stage_grounds(&mut self, deed: &Deed<CharacterId, EventId>) -> Option<EventId> {
        let [who, other] = [deed.people[0]?, deed.people[1]?];
        let is_hatred = (deed.action, deed.detail) == (Action::FEEL, Some(Detail::HATE));
        let needed =
            Staging::of(deed.action, deed.detail, &self.book)?.grounds.or(is_hatred.then_some(Grounds::Grudge));
        let found = self.motive(deed, needed);
        if found.is_some() || !self.is_free_adult(who) || !self.is_free_adult(other) {
            return found;
        }
        let action = needed?.action();
        let topics = [Detail::INSULT, Detail::GOSSIP, Detail::PRICE, Detail::BOUNDARY];
        let topics = &topics[..if self.is_family(who, other) { 1 } else { topics.len() }];
        if is_hatred && !self.emits(action) {
            return None;
        }
        let topic = (action == Action::QUARREL).then(|| self.choose(topics));
        let event = self.deed(who, action).to(other).detail(topic).with(|event| event.authored = true).emit();
        match action {
            Action::QUARREL => self.fall_out(who, other, event),
            _ => self.make_friends(who, other, event),
        }
        Some(event)
    }

    /// What began the feeling that would move the subject to do `deed`, if they have it.
    fn motive(&self, deed: &Deed<CharacterId, EventId>, needed: Option<Grounds>) -> Option<EventId> {
        let feelings: &[_] = match needed {
            Some(Grounds::Grudge) => &[Feeling::Grudge],
            None if deed.is_a_harm(&self.book) && deed.action != Action::BETRAY => &[Feeling::Grudge],
            Some(Grounds::Friendship) => &[Feeling::Friendship, Feeling::Gratitude],
            None => &[],
        };
        let [who, other] = [deed.people[0]?, deed.people[1]?];
        feelings.iter().find_map(|&feeling| self[who].tie(other, feeling)).map(|tie| tie.since)
    }

    pub(super) fn play_what_has_a_motive(&mut self, schedule: &Schedule) {
        for (scene, &[first, last]) in schedule.scenes.iter().zip(&schedule.windows) {
            if !(first..last).contains(&self.day) || self.stage.staged.scenes[scene.id].is_some() {
                continue;
            }
            let deed = self.cast(scene);
            let motive = self.motive(&deed, None).filter(|&motive| Some(motive) != self.stage.grounds[scene.id]);
            let are_home = deed.people.iter().flatten().all(|&who| self.is_free_adult(who));
            if motive.is_some() && are_home && self.chance(EAGERNESS) {
                self.stage.grounds[scene.id] = motive;
                self.play(scene);
            }
        }
    }

    /// Plays a lasting scene again if what it began has been ended. A feeling that has only faded is renewed unseen.
    pub(super) fn uphold(&mut self, scene: &Scene, is_last_day: bool) {
        let (Some(since), deed) = (self.stage.staged.scenes[scene.id], self.cast(scene)) else { return };
        let Some(who) = deed.people[0].filter(|_| deed.people.iter().flatten().all(|&who| self[who].is_alive())) else {
            return;
        };
        if let Some(standing) =
            deed.detail.filter(|_| deed.action.is_of_a_standing()).and_then(|detail| self.book.standing_of(detail))
        {
            if self[who].holds(standing).is_none() {
                self.play(scene);
            }
            return;
        }
        let Some((who, feeling, other)) = lasting_tie(&deed) else { return };
        let is_soured =
            feeling != Feeling::Grudge && feeling != Feeling::Debt && self[who].tie(other, Feeling::Grudge).is_some();
        let is_ended = is_soured || self[who].tie(other, feeling).is_none();
        let is_between = |event: &Event| [who, other].iter().all(|&one| event.characters().any(|found| found == one));
        match self.stage.replays[scene.id] {
            None if !is_ended => return,
            None if !self.pending.iter().any(is_between) => return self.begin_to_feel(&deed, since),
            None => self.stage.replays[scene.id] = Some(self.day + LULL),
            Some(_) => {}
        }
        if self.stage.replays[scene.id].take_if(|day| *day <= self.day || is_last_day).is_some() {
            self.play(scene);
        }
    }

    /// Gives the tie that goes with a feeling, a friendship or a debt.
    pub(in crate::world::society) fn begin_to_feel(&mut self, deed: &Deed<CharacterId, EventId>, since: EventId) {
        let Some((who, feeling, other)) = lasting_tie(deed).filter(|tie| self[tie.2].is_alive()) else { return };
        if feeling != Feeling::Grudge && feeling != Feeling::Debt {
            self[who].forget(other, Feeling::Grudge);
        }
        self.feel(who, feeling, other, if deed.detail == Some(Detail::ENVY) { 2 } else { BITTER + 2 }, since);
    }
}

/// Who is left with what tie to whom.
pub(super) fn lasting_tie<P: Copy, E>(deed: &Deed<P, E>) -> Option<(P, Feeling, P)> {
    let [who, other] = [deed.people[0]?, deed.people[1]?];
    match (deed.action, deed.detail) {
        (Action::LEND, _) => Some((other, Feeling::Debt, who)),
        (Action::BEFRIEND, _) | (Action::FEEL, Some(Detail::LOVE | Detail::TRUST)) => {
            Some((who, Feeling::Friendship, other))
        }
        (Action::FEEL, Some(Detail::HATE | Detail::ENVY)) => Some((who, Feeling::Grudge, other)),
        (Action::FEEL, Some(Detail::GRATITUDE)) => Some((who, Feeling::Gratitude, other)),
        _ => None,
    }
}
