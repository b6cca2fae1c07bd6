//! Articles, capitals, counts and lists, which messages and reports need as well as stories.

/// `a` or `an`, whichever goes before `word`.
pub(crate) fn article(word: &str) -> &'static str {
    // A fast path for most words, since the `in_definite` crate allocates on each call.
    if word.starts_with(|first| "bcdfgjklmnpqrstvwz".contains(first)) && word.contains(['a', 'e', 'i', 'o', 'u']) {
        return "a";
    }
    // The crate panics at a word that starts with a stop or a dash.
    let word = word.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    // The crate knows these only as whole words, or not at all.
    let begins = |starts: &[&str]| {
        starts.iter().any(|start| word.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)))
    };
    let vowel = begins(&["hour", "heir", "honest", "honour", "honor"])
        || !begins(&["use", "usi", "ewe", "eu"]) && in_definite::get_a_or_an(word).eq_ignore_ascii_case("an");
    if vowel { "an" } else { "a" }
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

/// `text` with a capital and a full stop.
pub(crate) fn sentence(text: &str) -> String {
    let ended = text.trim_end_matches([' ', '"', '”', '\'', '’']).ends_with(['.', '!', '?', '…', '。']);
    capitalised(text) + if ended { "" } else { "." }
}

/// "a, b and c".
pub(crate) fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
