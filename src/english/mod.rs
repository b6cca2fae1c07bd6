//! All that the engine knows of English: agreement, articles, stops, numbers, kin terms and personal names.

mod names;
mod numbers;
mod verbs;
mod words;

pub(crate) use names::{NameParts, short_name};
pub(crate) use numbers::{cardinal, is_figure, ordinal, times};
pub(crate) use verbs::{
    Clause, Subject, agree, has_subordinate_clause, opens_clause, opens_predicate, opens_relative_clause,
    opens_time_clause, starts_with_verb, takes_object,
};
pub(crate) use words::{article, capitalised, count, listed, sentence};

/// Subject, object, possessive, standalone possessive and reflexive, for she, he and they.
pub(crate) const PRONOUNS: [[&str; 5]; 3] = [
    ["she", "her", "her", "hers", "herself"],
    ["he", "him", "his", "his", "himself"],
    ["they", "them", "their", "theirs", "themself"],
];
pub(crate) const FIRST_PERSON: [&str; 5] = ["I", "me", "my", "mine", "myself"];
pub(crate) const POSSESSIVE: &str = "'s";
const ABBREVIATIONS: [&str; 9] = ["Mr", "Mrs", "Ms", "Dr", "St", "Jr", "Sr", "Lt", "Sgt"];
const DETERMINERS: [&str; 9] = ["a", "an", "the", "some", "my", "his", "her", "their", "your"];
/// The words that make a claim about all the time up to today, which a guard should check.
const CLAIMS: [&str; 3] = ["never", "still", "since"];

/// `shortened` keeps a first word that comes before one of these, as in "the cup of horn".
const LINKING_WORDS: [&str; 10] = ["of", "from", "with", "in", "on", "for", "to", "and", "that", "without"];
/// Common words whose repetition a reader does not notice.
const QUIET_WORDS: &str = "about after again being could every mother father other should their there these those until \
    where which while would years";

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_alphabetic() || matches!(letter, '\'' | '’')
}

pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

pub(crate) fn is_determiner(word: &str) -> bool {
    DETERMINERS.iter().any(|known| known.eq_ignore_ascii_case(word)) || word.ends_with(POSSESSIVE)
}

/// The first "never", "still" or "since" in `text`.
pub(crate) fn claim_in(text: &str) -> Option<&str> {
    words(text).find(|word| CLAIMS.iter().any(|claim| claim.eq_ignore_ascii_case(word)))
}

/// Whether `text` ends with a stop that closes a sentence, and not just an abbreviation such as "D.A.".
pub(crate) fn ends_with_stop(text: &str) -> bool {
    let Some(word) = text.strip_suffix('.').and_then(|text| text.rsplit(' ').next()) else {
        return text.ends_with(['?', '!']);
    };
    word.ends_with('.') || !(word.contains('.') || ABBREVIATIONS.contains(&word))
}

/// As `ends_with_stop`, but a quotation belongs to the sentence that holds it.
pub(crate) fn ends_sentence(text: &str) -> bool {
    text.ends_with(['.', '?', '!', '"', '”'])
        && text.matches(['"', '“', '”']).count().is_multiple_of(2)
        && ends_with_stop(text.strip_suffix(".\"").or(text.strip_suffix(".”")).map_or(text, |_| "."))
}

/// A thing that has been named already, without its first describing word: "the cradle" for "the carved cradle".
pub(crate) fn shortened(thing: &str) -> Option<String> {
    let (first, rest) = thing.strip_prefix("the ")?.split_once(' ')?;
    let next = rest.split(' ').next()?;
    let is_description = [first, next].iter().all(|word| word.starts_with(char::is_lowercase));
    (is_description && !LINKING_WORDS.contains(&next)).then(|| format!("the {rest}"))
}

/// Whether a reader would notice `word`, which is in lower case, if it came twice.
pub(crate) fn is_noticeable(word: &str) -> bool {
    word.len() > 4 && !QUIET_WORDS.split(' ').any(|quiet| quiet == word)
}

/// A place as the writer gave it, with "at" if it has no preposition of its own.
pub(crate) fn with_preposition(place: &str) -> String {
    const PREPOSITIONS: &str = "aboard above across along among at behind below beneath beside by down in inside near off on outside over under up";
    match place.split_once(' ') {
        Some((first, rest)) if PREPOSITIONS.split(' ').any(|word| word.eq_ignore_ascii_case(first)) => {
            format!("{} {rest}", first.to_lowercase())
        }
        _ => format!("at {}", with_article(place)),
    }
}

pub(crate) fn without_preposition(whereabouts: &str) -> &str {
    whereabouts.trim().split_once(' ').map_or(whereabouts, |(_, place)| place)
}

/// A thing as stories name it: "silver locket" and "a silver locket" are "the silver locket". A proper name stays.
pub(crate) fn with_article(thing: &str) -> String {
    match thing.split_once(' ') {
        Some((first, rest)) if ["a", "an", "the"].contains(&first.to_lowercase().as_str()) => format!("the {rest}"),
        Some(("her" | "his" | "their", _)) => thing.to_owned(),
        _ if thing.starts_with(char::is_lowercase) => format!("the {thing}"),
        _ => thing.to_owned(),
    }
}

pub(crate) fn half(sibling: &str) -> String {
    format!("half-{sibling}")
}

/// A spouse who has died.
pub(crate) fn late(spouse: &str) -> String {
    format!("late {spouse}")
}

/// A partner who is one no longer.
pub(crate) fn former(partner: &str) -> String {
    format!("former {partner}")
}

/// Turns "a" into "an" where the next word asks for it.
pub(crate) fn mend_articles(text: &str) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    for index in 1..words.len() {
        let next = words[index].split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
        if matches!(words[index - 1], "a" | "A") && !next.is_empty() && article(next) == "an" {
            words[index - 1] = if words[index - 1] == "a" { "an" } else { "An" };
        }
    }
    words.join(" ")
}
