//! A composed sentence, before anyone in it has a name or pronouns. Renaming therefore never rewords.

use serde::{Deserialize, Serialize};

use crate::chronicle::{CharacterId, EventId, HouseId, ItemId, PlaceId};

/// How a character is referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Form {
    /// By relation at first ("her brother Tam"), and briefly after that.
    Introduced,
    /// Likewise, where the sentence itself says what they are to each other.
    Named,
    /// The story's owner, met in an event: "she" or "her", as the sentence needs.
    Either,
    /// "her" for the story's owner, and "Tam's" for anyone else.
    Whose,
    Full,
    Given,
    They,
    Them,
    Their,
    Theirs,
    Themself,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Piece {
    /// The theme's words, whose spacing, capitals and articles are still to be settled.
    Text(String),
    /// A number in words. It does not make one sentence differ from another.
    Figure(String),
    /// The writer's words, exactly.
    Verbatim(String),
    Verb(String),
    Person(CharacterId, Form),
    /// Words for she, he and they.
    Gendered(CharacterId, [String; 3]),
    Place(PlaceId),
    Item(ItemId),
    House(HouseId),
    Landmark(EventId),
    Settlement,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Said {
    pub id: String,
    pub pieces: Vec<Piece>,
    pub events: Vec<EventId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,
    /// People are introduced as what they were before this event, or without one, as what they are today.
    pub anchor: Option<EventId>,
    #[serde(skip)]
    pub paragraph: bool,
    pub secret: bool,
}

impl Said {
    pub fn people(&self) -> impl Iterator<Item = CharacterId> {
        self.pieces.iter().filter_map(|piece| if let Piece::Person(who, _) = piece { Some(*who) } else { None })
    }
}
