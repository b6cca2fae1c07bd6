//! Builds and emits the society's events.

use super::World;
use crate::chronicle::{Action, CharacterId, Detail, Event, EventId, ItemId, PlaceId};

/// A builder for an event, which `emit` records.
#[must_use]
pub(super) struct Draft<'a> {
    world: &'a mut World,
    event: Event,
}

impl World {
    /// Something that happens to the whole settlement.
    pub(super) fn happening(&mut self, action: Action) -> Draft<'_> {
        Draft { event: Event::new(self.day, action), world: self }
    }

    /// Something that `who` does or undergoes, near their home.
    pub(super) fn deed(&mut self, who: CharacterId, action: Action) -> Draft<'_> {
        let place = self[who].is_home().then(|| self.place_of(who));
        let event = Event { subject: Some(who), house: Some(self[who].house), place, ..Event::new(self.day, action) };
        Draft { event, world: self }
    }

    /// An event of this season, which can still be changed.
    pub(super) fn recent_mut(&mut self, id: EventId) -> Option<&mut Event> {
        self.pending.get_mut(id.index().checked_sub(self.flushed)?)
    }

    /// Where an event of this season happened.
    pub(super) fn place_of_recent(&self, id: EventId) -> Option<PlaceId> {
        self.pending.get(id.index().checked_sub(self.flushed)?)?.place
    }
}

impl Draft<'_> {
    pub fn to(mut self, object: CharacterId) -> Self {
        self.event.object = Some(object);
        self.event.against = Some(self.world[object].house);
        self
    }

    pub fn concerning(mut self, indirect: impl Into<Option<CharacterId>>) -> Self {
        self.event.indirect = indirect.into();
        self
    }

    pub fn because(mut self, cause: impl Into<Option<EventId>>) -> Self {
        self.event.cause = cause.into();
        self
    }

    pub fn also(mut self, cause: impl Into<Option<EventId>>) -> Self {
        self.event.also = cause.into().filter(|&also| Some(also) != self.event.cause);
        self
    }

    pub fn about(mut self, event: EventId) -> Self {
        self.event.about = Some(event);
        self
    }

    pub fn detail(mut self, detail: impl Into<Option<Detail>>) -> Self {
        self.event.detail = detail.into();
        self
    }

    pub fn motive(mut self, motive: impl Into<Option<Detail>>) -> Self {
        self.event.motive = motive.into();
        self
    }

    /// Makes it part of the secret `deed`, to come out when that does.
    pub fn hidden_with(self, deed: EventId) -> Self {
        self.about(deed).secretly(true)
    }

    /// The same, if there is such a deed.
    pub fn part_of(self, secret: Option<EventId>) -> Self {
        secret.into_iter().fold(self, Self::hidden_with)
    }

    pub fn item(mut self, item: impl Into<Option<ItemId>>) -> Self {
        self.event.item = item.into();
        self
    }

    pub fn at(mut self, place: PlaceId) -> Self {
        self.event.place = Some(place);
        self
    }

    pub fn secretly(mut self, secret: bool) -> Self {
        self.event.secret = secret;
        self
    }

    /// Changes a field that only one action has a use for.
    pub fn with(mut self, change: impl FnOnce(&mut Event)) -> Self {
        change(&mut self.event);
        self
    }

    pub fn emit(self) -> EventId {
        self.world.pending.push(self.event);
        EventId::new(self.world.flushed + self.world.pending.len() - 1)
    }
}
