//! `cast.json`: everything that was told of a history. Exports are made from this alone.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Everyone who lived, their places and things, and the stories of those who are featured.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Cast {
    /// The format's version.
    pub version: u32,
    /// The settlement's name.
    pub title: String,
    /// The last day of the history, from which the stories look back.
    pub today: Date,
    /// In order of id.
    pub characters: Vec<Character>,
    /// The featured characters' ids, the most story-worthy first.
    pub featured: Vec<String>,
    pub places: Vec<Thing>,
    pub items: Vec<Thing>,
    pub houses: Vec<Thing>,
    /// Feuds and heirlooms, each followed through time.
    pub threads: Vec<Thread>,
    /// The events that the whole settlement would remember, in order.
    pub timeline: Vec<usize>,
    /// Each event that anything here cites, and its causes, in words, by id.
    pub evidence: BTreeMap<usize, Evidence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Date {
    /// The world's step.
    pub day: i32,
    /// As the theme's calendar says it.
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Character {
    /// As in `events.jsonl`.
    pub id: String,
    /// No two characters share one.
    pub name: String,
    /// `she/her`, `he/him` or `they/them`.
    pub pronouns: String,
    /// The day of birth; negative for one born before the history began.
    pub born: i32,
    /// The day of death.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub died: Option<i32>,
    /// Today or at death, in the calendar's unit of age.
    pub age: i32,
    /// Birth and death as the calendar says them, such as "year 12 to year 60".
    pub dates: String,
    pub alive: bool,
    pub featured: bool,
    pub archetypes: Vec<String>,
    /// Those of `archetypes` that rest on a secret.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secret_archetypes: Vec<String>,
    /// Those of `archetypes` that are not a kind of person but a story that they have a part in, such as a feud.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub part_of: Vec<String>,
    /// The id of the house that they were born to or founded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub house: Option<String>,
    /// What they are, such as "miller".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trade: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<String>,
    /// In order of marriage.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spouses: Vec<String>,
    /// A byname earned by a public deed, such as "Breadgiver" or "the Unforgiving". It follows the name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub epithet: Option<Sentence>,
    /// The life in one line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<Sentence>,
    /// A line that gives nothing away, where `summary` is secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_summary: Option<Sentence>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub backstory: Vec<Sentence>,
    /// What the town believes, told as a story of its own, where `backstory` is secret throughout.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub public_backstory: Vec<Sentence>,
    /// How they look.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look: Option<Sentence>,
    /// How they behave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub manner: Option<Sentence>,
    /// What they want today.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub want: Option<Sentence>,
    /// What they seem to want, where `want` is secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_want: Option<Sentence>,
    /// What they fear.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fear: Option<Sentence>,
    /// What they seem to fear, where `fear` is secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_fear: Option<Sentence>,
    /// Which of the theme's voices they speak in, such as `blunt`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speech: Option<String>,
    /// Things that they might say, without quotation marks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub voice: Vec<Sentence>,
    /// What they could pass on about others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rumours: Vec<Rumour>,
    /// The notable events of their life that the story leaves out, in order. `evidence` has them in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub record: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub relationships: Vec<Relationship>,
    /// Hidden deeds that they did, or know of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<Secret>,
}

impl Character {
    /// The story that players are told, once any secret sentences in it are left out.
    pub fn public_story(&self) -> &[Sentence] {
        if self.public_backstory.is_empty() { &self.backstory } else { &self.public_backstory }
    }

    /// The backstory, and every line that stands beside it.
    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        let Self { summary, public_summary, epithet, look, manner, want, public_want, fear, public_fear, .. } = self;
        let beside = [summary, public_summary, epithet, look, manner, want, public_want, fear, public_fear];
        let spoken = self.voice.iter().chain(self.rumours.iter().map(|rumour| &rumour.sentence));
        self.backstory.iter().chain(&self.public_backstory).chain(beside.into_iter().flatten()).chain(spoken)
    }

    pub fn sentences_mut(&mut self) -> impl Iterator<Item = &mut Sentence> {
        let Self { summary, public_summary, epithet, look, manner, want, public_want, fear, public_fear, .. } = self;
        let beside = [summary, public_summary, epithet, look, manner, want, public_want, fear, public_fear];
        let spoken = self.voice.iter_mut().chain(self.rumours.iter_mut().map(|rumour| &mut rumour.sentence));
        self.backstory.iter_mut().chain(&mut self.public_backstory).chain(beside.into_iter().flatten()).chain(spoken)
    }
}

/// Something that a character could say of others, without quotation marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Rumour {
    #[serde(flatten)]
    pub sentence: Sentence,
    /// Whether it is so. This is for the writer, and must be kept from players.
    #[serde(rename = "true")]
    pub is_true: bool,
}

/// Words, with the names in them marked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Wording {
    pub text: String,
    /// In order, and never overlapping.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

/// The start and end of a name in a text, counted in Unicode characters, and the id of the character that it names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Link(pub usize, pub usize, pub String);

impl Wording {
    /// The text in runs, each with the id of the character that it names, if it does.
    pub fn spans(&self) -> Vec<(String, Option<&str>)> {
        let mut letters = self.text.chars();
        let (mut spans, mut position) = (Vec::new(), 0);
        for Link(start, end, id) in &self.links {
            spans.push((letters.by_ref().take(start.saturating_sub(position)).collect(), None));
            spans.push((letters.by_ref().take(end.saturating_sub(*start)).collect(), Some(id.as_str())));
            position = *end;
        }
        spans.push((letters.collect::<String>(), None));
        spans.retain(|(text, _)| !text.is_empty());
        spans
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Sentence {
    /// Made from the character and the plot or beat, never from its position.
    pub id: String,
    #[serde(flatten)]
    pub wording: Wording,
    /// The events that it rests on.
    pub events: Vec<usize>,
    /// The states and absences that it rests on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,
    /// The other characters that it names.
    pub mentions: Vec<String>,
    /// It begins a new paragraph.
    #[serde(default, skip_serializing_if = "is_false")]
    pub paragraph: bool,
    /// It tells what is not common knowledge, and must be kept from players.
    #[serde(default, skip_serializing_if = "is_false")]
    pub secret: bool,
    /// How it reads once the secret sentences are left out, if that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public: Option<Wording>,
    /// The writer replaced it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub edited: bool,
    /// The writer locked it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub locked: bool,
    /// A language model's rewrite of the paragraph that this sentence begins. Nothing has checked its meaning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub polished: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Relationship {
    /// The other character's id.
    pub with: String,
    /// What the other is to this character, such as "brother" or "enemy".
    pub kind: String,
    pub tone: Tone,
    /// Why, in a sentence.
    pub reason: Wording,
    pub events: Vec<usize>,
    /// It rests on a secret.
    #[serde(default, skip_serializing_if = "is_false")]
    pub secret: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Kin,
    Love,
    Warm,
    Uneasy,
    Hostile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Secret {
    /// The hidden deed; `evidence` has it in words.
    pub event: usize,
    /// The ids of all who know or knew, the doer first.
    pub known_by: Vec<String>,
}

/// A place, an heirloom or a house.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Thing {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Thread {
    pub id: String,
    /// What sort of thread it is: `feud` or `heirloom`.
    pub kind: String,
    pub title: String,
    /// In order.
    pub events: Vec<usize>,
    /// Only a secret makes it a thread.
    #[serde(default, skip_serializing_if = "is_false")]
    pub secret: bool,
}

/// One event in plain words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Evidence {
    pub date: Date,
    pub action: String,
    #[serde(flatten)]
    pub wording: Wording,
    /// The ids of the characters in it.
    pub characters: Vec<String>,
    /// The events that brought it about, or that it is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<usize>,
    /// It is still not common knowledge.
    #[serde(default, skip_serializing_if = "is_false")]
    pub secret: bool,
}

fn is_false(flag: &bool) -> bool {
    !flag
}
