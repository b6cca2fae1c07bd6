//! The few turns of English that messages, reports and stories all need.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

const ARTICLES_REMEMBERED: usize = 10_000;

/// `a` or `an`, whichever goes before `word`.
pub(crate) fn article(word: &str) -> &'static str {
    if word.starts_with(|first| "bcdfgjklmnpqrstvwz".contains(first)) && word.contains(['a', 'e', 'i', 'o', 'u']) {
        return "a";
    }
    // The crate compiles its patterns at every call, which would take half the time of telling a large cast.
    thread_local!(static KNOWN: RefCell<FxHashMap<String, &'static str>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        known.get(word).copied().unwrap_or_else(|| {
            // The crate knows these only as whole words, or not at all.
            let begins = |starts: &[&str]| starts.iter().any(|start| word.to_lowercase().starts_with(start));
            let vowel = begins(&["hour", "heir", "honest", "honour", "honor"])
                || !begins(&["use", "usi", "ewe", "eu"]) && indefinite::indefinite_article_only(word) == "an";
            let article = if vowel { "an" } else { "a" };
            if known.len() < ARTICLES_REMEMBERED {
                known.insert(word.to_owned(), article);
            }
            article
        })
    })
}

/// `text` with its first letter in upper case.
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `1 cell`, `2 cells`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
