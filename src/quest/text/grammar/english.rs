//! Small facts of English: number, articles, lists and verb endings.

use super::words::{
    ADVERBS, AUXILIARIES, DETERMINERS, DIRECTIONS, LINKS, PASTS, PLURALS, PREPOSITIONS, RELATIVES, UNCOUNTED, VERBS,
};
use crate::english::{self, capitalised};

pub(super) fn first_word(text: &str) -> &str {
    bare(text.split(' ').next().unwrap_or_default())
}

/// `word` without the punctuation around it.
pub(super) fn bare(word: &str) -> &str {
    word.trim_matches(|letter: char| !letter.is_alphanumeric())
}

pub(super) fn is_possessive(word: &str) -> bool {
    ["'s", "’s", "s'", "s’"].iter().any(|ending| word.ends_with(ending))
}

/// The words of a noun phrase up to the noun that it is about: "a tall" and "man", of "a tall man from the hills".
pub(super) fn up_to_head(phrase: &str) -> Vec<&str> {
    let words: Vec<&str> = phrase.split_whitespace().collect();
    let mut taken: Vec<&str> = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let has_noun = taken.last().is_some_and(|last| !DETERMINERS.has(last) || *last == "one");
        let next = words.get(index + 1).map(|next| bare(next));
        let opens_phrase = next.is_some_and(|next| {
            PREPOSITIONS.has(next) || DETERMINERS.has(next) || next.starts_with(char::is_uppercase) || is_adverb(next)
        });
        let participle = (word.ends_with("ing") || word.ends_with("ed")) && opens_phrase && !UNCOUNTED.has(word);
        let new_phrase = [PREPOSITIONS, LINKS, RELATIVES].iter().any(|class| class.has(word))
            || ["a", "an", "the", "you", "I"].contains(word);
        let after_plural = word.starts_with(char::is_uppercase) && taken.last().is_some_and(|last| looks_plural(last));
        if has_noun && (after_plural || participle || new_phrase || word.starts_with('(')) {
            break;
        }
        taken.push(word.trim_end_matches([',', ':', ';', '.']));
        // A comma may part adjectives, or end the phrase.
        if word.ends_with([':', ';']) || (word.ends_with(',') && (opens_phrase || looks_plural(bare(word)))) {
            break;
        }
    }
    taken
}

pub(super) fn head(phrase: &str) -> &str {
    up_to_head(phrase).last().map_or("", |word| bare(word))
}

pub(super) fn looks_plural(word: &str) -> bool {
    let singular = ["ss", "us", "is", "'s", "’s"].iter().any(|ending| word.ends_with(ending));
    PLURALS.has(word)
        || (word.ends_with("men") && word != "omen")
        || (word.len() > 3 && word.ends_with('s') && !singular)
}

pub(super) fn is_plural(phrase: &str) -> bool {
    !["a", "an", "one"].contains(&first_word(phrase)) && looks_plural(head(phrase))
}

/// Whether a noun phrase already says which or how many.
pub(super) fn is_determined(phrase: &str) -> bool {
    let first = first_word(phrase);
    [DETERMINERS, PREPOSITIONS, LINKS].iter().any(|class| class.has(first))
        || says_where(phrase)
        || ["me", "us", "you"].contains(&first)
        || !first.starts_with(|letter: char| letter.is_ascii_lowercase())
        || up_to_head(phrase).iter().any(|word| is_possessive(word))
}

/// Whether `place` says where with no more words: "behind the mill", "just north of here".
pub(super) fn says_where(place: &str) -> bool {
    let mut words =
        place.split(' ').map(bare).skip_while(|word| ["just", "all", "right", "far", "deep"].contains(word));
    let (first, second) = (words.next().unwrap_or_default(), words.next());
    let points = DIRECTIONS.has(first)
        && second
            .is_none_or(|second| [PREPOSITIONS, DETERMINERS, LINKS, DIRECTIONS].iter().any(|class| class.has(second)));
    first.starts_with(char::is_lowercase)
        && (PREPOSITIONS.has(first) || points || place.starts_with(&format!("{first},")) && DIRECTIONS.has(first))
}

/// `phrase` with "a" or "an", if it needs one.
pub(super) fn with_article(phrase: &str) -> String {
    let needs_none = is_determined(phrase) || is_plural(phrase) || UNCOUNTED.has(head(phrase));
    if needs_none { phrase.to_owned() } else { format!("{} {phrase}", article(phrase)) }
}

fn article(phrase: &str) -> String {
    let first = first_word(phrase);
    if first.len() > 1 && first.is_ascii() { english::article(&first.to_lowercase()).into() } else { "a".into() }
}

/// "a, b and c", or with semicolons if the parts have commas of their own.
pub(super) fn list(parts: &[String]) -> String {
    let heavy = parts.iter().any(|part| part.contains(", "));
    match parts.split_last() {
        Some((last, others @ [_, ..])) if heavy => format!("{}, and {last}", others.join("; ")),
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

/// `text` with a capital and a full stop, and with no article doubled or at odds with the next word.
pub(super) fn sentence(text: &str) -> String {
    let words: Vec<&str> =
        text.trim().trim_end_matches([',', ';', ':']).split(' ').filter(|word| !word.is_empty()).collect();
    let mended = words.iter().enumerate().filter_map(|(index, &word)| match (word, words.get(index + 1).copied()) {
        ("a" | "an", Some("a" | "an")) | ("the", Some("the" | "The")) => None,
        (_, Some(next)) if word == next && is_known_present(word) => None,
        ("a" | "an", Some(next)) if next.starts_with(|first: char| first.is_ascii_alphabetic()) => Some(article(next)),
        _ => Some(word.to_owned()),
    });
    let text = mended.collect::<Vec<_>>().join(" ").replace(" ,", ",").replace(",and ", ", and ");
    let closed = text.trim_end_matches(['"', '”', ')']).ends_with(['.', '!', '?', '…', '。']);
    capitalised(&text) + if closed { "" } else { "." }
}

pub(super) fn is_adverb(word: &str) -> bool {
    ADVERBS.has(word) || (word.len() > 5 && word.ends_with("ly") && word != "family" && word != "supply")
}

/// The plain form of what may be a verb in the third person: "teaches" gives "teach".
pub(super) fn plain_verb(word: &str) -> Option<String> {
    let stem = word.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with(['s', 'u', 'i', '\'', '’']))?;
    Some(match (stem.strip_suffix("ie"), stem.strip_suffix('e')) {
        (Some(start), _) if start.len() > 1 => format!("{start}y"),
        (_, Some(start)) if ["ss", "sh", "ch", "x", "zz", "o"].iter().any(|end| start.ends_with(end)) => start.into(),
        _ => stem.into(),
    })
}

pub(super) fn is_known_present(word: &str) -> bool {
    plain_verb(word).is_some_and(|verb| VERBS.has(&verb))
}

pub(super) fn is_past(word: &str) -> bool {
    PASTS.has(word)
        || (word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed"))
        || word == "freed"
        || word == "agreed"
}

/// Whether `word` is surely a verb with a tense, if a subject stands before it.
pub(super) fn is_finite(word: &str) -> bool {
    word.starts_with(char::is_lowercase) && (AUXILIARIES.has(word) || is_past(word) || is_known_present(word))
}
