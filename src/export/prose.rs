//! A backstory as paragraphs, for the writer or for players.

use crate::cast::{Character, Sentence, Wording};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Writer,
    /// Is shown no secret.
    Player,
}

impl Reader {
    pub fn reads(self, sentence: &Sentence) -> Option<&Wording> {
        match self {
            Self::Writer => Some(&sentence.wording),
            Self::Player => sentence.for_players(),
        }
    }

    /// The text of a sentence that a character may lack; empty if there is nothing to read.
    pub fn text(self, sentence: Option<&Sentence>) -> &str {
        sentence.and_then(|sentence| self.reads(sentence)).map_or("", |wording| &wording.text)
    }

    /// `line`, or its `public` side for one who may not read it.
    fn either<'a>(self, line: &'a Option<Sentence>, public: &'a Option<Sentence>) -> &'a str {
        line.iter().chain(public).find_map(|line| self.reads(line)).map_or("", |wording| &wording.text)
    }

    pub fn summary(self, character: &Character) -> &str {
        self.either(&character.summary, &character.public_summary)
    }

    pub fn want(self, character: &Character) -> &str {
        self.either(&character.want, &character.public_want)
    }

    pub fn fear(self, character: &Character) -> &str {
        self.either(&character.fear, &character.public_fear)
    }

    /// The backstory's paragraphs, with each sentence written by `write`.
    pub fn backstory(self, character: &Character, write: impl Fn(&Wording) -> String) -> Vec<String> {
        let join = |paragraph: &[Sentence]| {
            paragraph.iter().map(|sentence| write(&sentence.wording)).collect::<Vec<_>>().join(" ")
        };
        match self {
            Self::Writer => paragraphs(character).map(join).filter(|paragraph| !paragraph.is_empty()).collect(),
            Self::Player => character.public_paragraphs(&write),
        }
    }

    pub fn plain_backstory(self, character: &Character) -> Vec<String> {
        self.backstory(character, |wording| wording.text.clone())
    }
}

pub(super) fn paragraphs(character: &Character) -> impl Iterator<Item = &[Sentence]> {
    character.backstory.chunk_by(|_, next| !next.paragraph)
}

/// The backstory with a language model's paragraphs in place of the grammar's, if it has any.
pub(super) fn polished(character: &Character) -> Option<Vec<String>> {
    let reword = |paragraph: &[Sentence]| {
        let plain = || paragraph.iter().map(|sentence| sentence.wording.text.as_str()).collect::<Vec<_>>().join(" ");
        paragraph[0].polished.clone().unwrap_or_else(plain)
    };
    paragraphs(character)
        .any(|paragraph| paragraph[0].polished.is_some())
        .then(|| paragraphs(character).map(reword).collect())
}

/// `text` with its line breaks and other control characters as spaces.
pub(super) fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ")
}
