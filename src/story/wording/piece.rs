//! A composed sentence, before anyone in it has a name or pronouns. Renaming therefore never rewords.

use serde::{Deserialize, Serialize};

use crate::chronicle::{CharacterId, EventId, GroupId, HouseId, ItemId, PlaceId};
use crate::english;

/// How a character is referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Form {
    /// By relation at first ("her brother Tam"), and briefly after that.
    Introduced,
    /// By name, without a relation, for when the sentence itself says what they are to each other.
    Named,
    /// The story's owner, reached by a path such as `{deed.subject}`: "she" or "her", as the sentence needs.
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

/// One part of a composed sentence: words, or an id to be named when it is rendered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Piece {
    /// The theme's words, whose spacing, capitals and articles are still to be settled.
    Text(String),
    /// A number in words. Kept apart from `Text` so that it is ignored when looking for repeated sentences.
    Figure(String),
    /// The writer's words, exactly.
    Verbatim(String),
    Verb(String),
    Person(CharacterId, Form),
    /// Words for she, he and they.
    Gendered(CharacterId, Box<[String; 3]>),
    Place(PlaceId),
    Item(ItemId),
    House(HouseId),
    Group(GroupId),
    Landmark(EventId),
    Settlement,
}

/// A sentence (or a line of several) as pieces, with the `events` and `facts` that are its evidence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Composed {
    pub id: String,
    pub pieces: Vec<Piece>,
    pub events: Vec<EventId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,
    /// People are introduced as what they were before this event, or without one, as what they are today.
    pub anchor: Option<EventId>,
    /// It starts a new paragraph.
    #[serde(skip)]
    pub paragraph: bool,
    pub secret: bool,
    /// The ids of the sentences without which this one makes no sense.
    #[serde(skip)]
    pub leans_on: Vec<String>,
    /// The event that it is the first to tell. If a sentence in `leans_on` is cut, this is told plainly instead.
    #[serde(skip)]
    pub news: Option<EventId>,
    /// The events that its words pass through, and those of its plot.
    #[serde(skip)]
    pub told: Vec<EventId>,
}

impl Composed {
    /// The theme's own words, with a space for each name and figure.
    pub fn words(&self) -> String {
        let words = |piece| match piece {
            &Piece::Text(ref text) | &Piece::Verb(ref text) => text.as_str(),
            _ => " ",
        };
        self.pieces.iter().map(words).collect()
    }

    /// Whether `sentences` gives any.
    pub fn has_words(&self) -> bool {
        let is_a_word = |piece: &Piece| !matches!(piece, Piece::Text(text) if !text.contains(char::is_alphanumeric));
        self.pieces.iter().any(is_a_word)
    }

    /// Splits it into sentences, each with the same events and facts. Empty if it has no words.
    pub fn sentences(&self) -> Vec<Self> {
        let (mut all, mut pieces, mut so_far) = (Vec::new(), Vec::new(), String::new());
        for piece in &self.pieces {
            let Piece::Text(text) = piece else {
                so_far.push('x');
                pieces.push(piece.clone());
                continue;
            };
            let mut start = 0;
            for (at, letter) in text.char_indices() {
                if letter == ' ' && english::ends_sentence(&so_far) {
                    pieces.push(Piece::Text(text[start..at].to_owned()));
                    all.push(std::mem::take(&mut pieces));
                    (start, so_far) = (at, String::new());
                }
                so_far.push(letter);
            }
            pieces.push(Piece::Text(text[start..].to_owned()));
        }
        all.extend(so_far.contains(char::is_alphanumeric).then_some(pieces));
        let Self { id, events, facts, leans_on, told, .. } = self;
        let sentence = |pieces: Vec<Piece>| Self {
            id: id.clone(),
            // A large cast keeps millions of pieces, so it has no room to spare.
            pieces: pieces.into_boxed_slice().into(),
            events: events.clone(),
            facts: facts.clone(),
            leans_on: leans_on.clone(),
            told: told.clone(),
            ..*self
        };
        all.into_iter().map(sentence).collect()
    }

    /// Whether it is known to say that `event` happened. An event that is only cited may be no more than its evidence.
    pub fn tells(&self, event: EventId) -> bool {
        self.told.contains(&event)
    }

    pub fn people(&self) -> impl Iterator<Item = CharacterId> {
        self.pieces.iter().filter_map(|piece| if let Piece::Person(who, _) = piece { Some(*who) } else { None })
    }
}
