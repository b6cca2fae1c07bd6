//! One thing that happened, and the ids that it refers to.

use std::num::NonZeroU32;

use super::{Action, Detail};

macro_rules! ids {
    ($($name:ident),*) => {$(
        /// A dense index from 0, stored plus one so that an `Option` of it takes four bytes.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(NonZeroU32);

        impl $name {
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline(always)]
            pub const fn index(self) -> usize {
                (self.0.get() - 1) as usize
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_u32(self.index() as u32)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                u32::deserialize(deserializer).map(|index| Self::new(index as usize))
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "#{}", self.index())
            }
        }
    )*};
}

ids!(CharacterId, EventId, GroupId, HouseId, ItemId, PlaceId);

/// One thing that happened: `subject` did `action` to `object`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    /// The world's step; the calendar says how long that is.
    pub day: i32,
    pub action: Action,
    pub subject: Option<CharacterId>,
    pub object: Option<CharacterId>,
    /// A third character involved, such as the father in a birth.
    pub indirect: Option<CharacterId>,
    pub place: Option<PlaceId>,
    pub item: Option<ItemId>,
    /// The subject's house; in a birth, the child's.
    pub house: Option<HouseId>,
    /// The object's house.
    pub against: Option<HouseId>,
    /// The group that is joined or left, or in whose name the subject acts.
    pub group: Option<GroupId>,
    /// The earlier event that brought this one about.
    pub cause: Option<EventId>,
    /// A further cause.
    pub also: Option<EventId>,
    /// The event that is witnessed, told of or alleged.
    pub about: Option<EventId>,
    /// A symbol that a theme can word, such as a lost eye.
    pub detail: Option<Detail>,
    /// Why the subject did it, such as `envy`.
    pub motive: Option<Detail>,
    /// In an arrival, how many steps the subject had already lived; otherwise 0.
    pub age: u16,
    /// The deed is not common knowledge.
    pub secret: bool,
    /// It was staged, for one of the writer's facts.
    pub authored: bool,
}

impl Event {
    /// An event with nobody in it yet.
    #[inline(always)]
    pub const fn new(day: i32, action: Action) -> Self {
        Self {
            day,
            action,
            subject: None,
            object: None,
            indirect: None,
            place: None,
            item: None,
            house: None,
            against: None,
            group: None,
            cause: None,
            also: None,
            about: None,
            detail: None,
            motive: None,
            age: 0,
            secret: false,
            authored: false,
        }
    }

    /// The subject, object and indirect object, where present.
    pub fn characters(&self) -> impl Iterator<Item = CharacterId> + use<> {
        [self.subject, self.object, self.indirect].into_iter().flatten()
    }
}
