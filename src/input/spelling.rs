//! Matches names as people type them, and suggests what a wrong one meant.

use unicode_normalization::UnicodeNormalization;

/// The letters that matter in a key or a name: not case, spaces, `-` or `_`.
pub(super) fn essential(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| !letter.is_whitespace() && !matches!(letter, '-' | '_')).flat_map(char::to_lowercase)
}

pub(crate) fn same_name(first: &str, second: &str) -> bool {
    // An accent may be part of its letter, or come after it.
    let apart = |name: &str| String::from_iter(name.nfd());
    first == second
        || essential(first).eq(essential(second))
        || !first.is_ascii() && !second.is_ascii() && essential(&apart(first)).eq(essential(&apart(second)))
}

/// The position of `name` among `known`.
pub(crate) fn find_name(name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Option<usize> {
    known.into_iter().position(|candidate| same_name(name, candidate.as_ref()))
}

/// The known name that `word` is most likely a slip for.
pub(crate) fn suggest<T: AsRef<str>>(word: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    let word: String = essential(word).take(200).collect();
    let allowed = (word.chars().count() / 3).max(1);
    known
        .into_iter()
        .map(|name| (strsim::damerau_levenshtein(&word, &essential(name.as_ref()).take(200).collect::<String>()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// "unknown archetype `avanger`; did you mean `avenger`?", or the choices when none is close.
pub(crate) fn unknown(what: &str, word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LISTED: usize = 24;
    let mut known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    known.dedup();
    let fix = match suggest(word, &known) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => {
            let more = if known.len() > LISTED { ", ..." } else { "" };
            format!("use one of: {}{more}", known[..known.len().min(LISTED)].join(", "))
        }
    };
    format!("unknown {what} `{word}`; {fix}")
}
