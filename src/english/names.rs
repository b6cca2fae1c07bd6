//! Which part of a personal name is the short one, and which the family's.

const TITLES: [&str; 26] = [
    "the",
    "old",
    "young",
    "sir",
    "lady",
    "lord",
    "captain",
    "doctor",
    "dr",
    "mr",
    "mrs",
    "mother",
    "father",
    "widow",
    "sister",
    "brother",
    "miss",
    "ms",
    "dame",
    "aunt",
    "uncle",
    "saint",
    "king",
    "queen",
    "sergeant",
    "professor",
];
/// The small words with which a family name can begin.
const PARTICLES: [&str; 14] =
    ["van", "von", "der", "den", "de", "del", "della", "di", "da", "du", "la", "le", "ter", "al"];

/// Whether `word` is only letters, hyphens and combining accents (which macOS stores apart from their letters).
fn is_plain(word: &str) -> bool {
    word.chars().all(|letter| letter.is_alphabetic() || letter == '-' || ('\u{300}'..='\u{36f}').contains(&letter))
}

/// The first word if it is a plain one and no title, and else the whole name.
pub(crate) fn short_name(full: &str) -> &str {
    let first = full.split_whitespace().next();
    first.filter(|word| is_plain(word) && !TITLES.contains(&word.to_lowercase().as_str())).unwrap_or(full)
}

/// The safest reading of a name that a writer chose.
#[derive(Debug, PartialEq)]
pub(crate) struct NameParts<'a> {
    pub short: &'a str,
    /// The family name that their kin share. Empty if there is none.
    pub family: &'a str,
    /// The name could equally be split another way.
    pub is_doubtful: bool,
}

impl<'a> NameParts<'a> {
    /// `others` are the writer's other names: two that begin alike may both have the family name first.
    pub fn of(full: &'a str, others: &[&str]) -> Self {
        let whole = Self { short: full, family: "", is_doubtful: full.contains(' ') };
        let Some((first, rest)) = full.split_once(' ') else { return whole };
        let begins_alike =
            |other: &&str| *other != full && other.split_once(' ').is_some_and(|(start, _)| start == first);
        if short_name(full) != first || others.iter().any(begins_alike) {
            return whole;
        }
        let words: Vec<_> = rest.split(' ').collect();
        let is_surname = |word: &str| word.split(['\'', '’']).all(is_plain);
        match words[..] {
            [ref particles @ .., last]
                if is_surname(last)
                    && particles.iter().all(|word| PARTICLES.contains(&word.to_lowercase().as_str())) =>
            {
                Self { short: first, family: rest, is_doubtful: false }
            }
            _ => Self { short: first, ..whole },
        }
    }

    /// The family name as format 1 took it, which its stored runs keep: the last word, if that is all letters.
    pub fn last_word(full: &str) -> &str {
        full.rsplit_once(' ')
            .map(|(_, last)| last)
            .filter(|last| is_plain(last) && !last.contains('-'))
            .unwrap_or_default()
    }
}
