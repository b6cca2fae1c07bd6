//! How long, varied and hard to read descriptions are.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::quest::outline::{Outline, given};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Metrics<T> {
    pub flesch_kincaid_grade: T,
    pub type_token_ratio: T,
    pub words: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Spread {
    pub mean: f64,
    /// The sample standard deviation, or 0 for one text.
    pub sd: f64,
}

/// `None` for a text without words.
pub(crate) fn measure(text: &str) -> Option<Metrics<f64>> {
    // The paper's count, in which "I'll" is two words and "well-paid" one.
    let lower =
        text.to_lowercase().replace(|letter: char| letter.is_ascii_digit() || matches!(letter, '-' | '–' | '—'), "");
    let separates = |letter: char| letter.is_whitespace() || letter.is_ascii_punctuation() || "‘’“”…".contains(letter);
    let words: Vec<&str> = lower.split(separates).filter(|word| !word.is_empty()).collect();
    let different = words.iter().collect::<BTreeSet<_>>().len();
    let count = words.len() as f64;
    (different > 0).then(|| Metrics {
        flesch_kincaid_grade: grade(text),
        type_token_ratio: different as f64 / count,
        words: count,
    })
}

pub(crate) fn summarize(all: &[Metrics<f64>]) -> Metrics<Spread> {
    let spread = |pick: fn(&Metrics<f64>) -> f64| {
        let count = all.len() as f64;
        let mean = all.iter().map(pick).sum::<f64>() / count;
        let squares: f64 = all.iter().map(|one| (pick(one) - mean) * (pick(one) - mean)).sum();
        Spread { mean, sd: (squares / (count - 1.0).max(1.0)).sqrt() }
    };
    Metrics {
        flesch_kincaid_grade: spread(|one| one.flesch_kincaid_grade),
        type_token_ratio: spread(|one| one.type_token_ratio),
        words: spread(|one| one.words),
    }
}

fn grade(text: &str) -> f64 {
    let words: Vec<&str> = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).collect();
    let ends_sentence =
        |word: &&&str| word.trim_end_matches(['"', '\'', ')', '”', '’']).ends_with(['.', '!', '?', '…']);
    let sentences = 1 + words.iter().rev().skip(1).filter(ends_sentence).count();
    let syllables: usize =
        words.iter().flat_map(|word| word.split('-')).filter(|part| !part.is_empty()).map(syllables).sum();
    let count = words.len().max(1) as f64;
    0.39 * count / sentences as f64 + 11.8 * syllables as f64 / count - 15.59
}

/// An estimate from spelling: runs of vowels, less the silent `e` of an ending.
fn syllables(word: &str) -> usize {
    let word: String = word.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
    let vowel = |letter: char| "aeiouy".contains(letter);
    let runs = word.split(|letter| !vowel(letter)).filter(|run| !run.is_empty()).count();
    let silent = [("e", ""), ("es", "cgsxzh"), ("ed", "td")].iter().any(|(ending, sounded_after)| {
        let Some(stem) = word.strip_suffix(ending) else { return false };
        let like_table = stem.strip_suffix('l').is_some_and(|stem| !stem.ends_with(|last| vowel(last) || last == 'l'));
        !like_table && !stem.ends_with(|last| vowel(last) || sounded_after.contains(last))
    });
    (runs - usize::from(silent && runs > 0)).max(1)
}

#[derive(Serialize)]
pub(crate) struct Summary {
    pub descriptions: usize,
    #[serde(flatten)]
    pub metrics: Metrics<Spread>,
}

#[derive(Serialize)]
pub(crate) struct Report {
    pub overall: Summary,
    pub games: IndexMap<String, Summary>,
    /// `null` for a quest without a description.
    pub quests: Vec<Option<Metrics<f64>>>,
}

impl Report {
    pub fn of<'a>(outlines: impl Iterator<Item = &'a Outline>) -> Result<Self> {
        let (mut quests, mut games) = (Vec::new(), IndexMap::<String, Vec<_>>::new());
        for outline in outlines {
            let measured = given(&outline.description).and_then(measure);
            quests.push(measured);
            if let (Some(game), Some(measured)) = (given(&outline.game), measured) {
                games.entry(game.to_owned()).or_default().push(measured);
            }
        }
        let all: Vec<_> = quests.iter().flatten().copied().collect();
        if all.is_empty() {
            return Err(Error::input(
                "no quest has a description to measure; write some with `bygones quest describe`",
            ));
        }
        let summary = |all: &[Metrics<f64>]| Summary { descriptions: all.len(), metrics: summarize(all) };
        let games = games.into_iter().map(|(game, measured)| (game, summary(&measured))).collect();
        Ok(Self { overall: summary(&all), games, quests })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syllables_follow_english_spelling() {
        let words = ["the", "stone", "table", "horses", "waited", "killed", "ferryman", "42"];
        assert_eq!(words.map(syllables), [1, 1, 2, 2, 2, 1, 3, 1]);
    }

    #[test]
    fn a_text_is_measured_as_the_paper_does() {
        let metrics = measure("The cat sat. I'll pay the well-fed cat 20!").unwrap();
        assert_eq!((metrics.words, metrics.type_token_ratio), (9.0, 7.0 / 9.0));
        assert!((metrics.flesch_kincaid_grade - (0.39 * 4.5 + 11.8 * 10.0 / 9.0 - 15.59)).abs() < 1e-9);
        assert_eq!(measure(" 12 ... "), None);
    }
}
