//! Numbers, verbs and articles.

const SMALL: [&str; 20] = [
    "no",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
/// Words that may stand between a subject and its verb.
const ADVERBS: [&str; 12] =
    ["still", "never", "now", "also", "always", "sometimes", "often", "seldom", "only", "alone", "no", "longer"];

/// In words below a hundred, with "no" for 0.
pub(crate) fn cardinal(number: i64) -> String {
    match number {
        0..20 => SMALL[number as usize].to_owned(),
        20..100 if number % 10 == 0 => TENS[number as usize / 10 - 2].to_owned(),
        20..100 => format!("{}-{}", TENS[number as usize / 10 - 2], SMALL[number as usize % 10]),
        _ => number.to_string(),
    }
}

pub(crate) fn ordinal(number: i64) -> String {
    const IRREGULAR: [(&str, &str); 8] = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("five", "fifth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("twelve", "twelfth"),
        ("ty", "tieth"),
    ];
    if !(1..100).contains(&number) {
        let last = if (11..14).contains(&(number % 100)) { 0 } else { number % 10 };
        return format!("{number}{}", ["th", "st", "nd", "rd"].get(last as usize).unwrap_or(&"th"));
    }
    let words = cardinal(number);
    let irregular = IRREGULAR.iter().find_map(|(end, new)| Some(format!("{}{new}", words.strip_suffix(end)?)));
    irregular.unwrap_or_else(|| words + "th")
}

pub(crate) fn times(number: i64) -> String {
    match number {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => cardinal(number) + " times",
    }
}

/// What a verb must agree with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Subject {
    #[default]
    Singular,
    They,
    I,
}

/// `verb`, which is written for "she", as it goes with `subject`.
pub(crate) fn agree(verb: &str, subject: Subject) -> String {
    let without = |ending| verb.strip_suffix(ending);
    match (subject, verb) {
        (Subject::Singular, _) | (Subject::I, "was") => verb.to_owned(),
        (Subject::I, "is") => "am".to_owned(),
        (_, "is") => "are".to_owned(),
        (_, "was") => "were".to_owned(),
        (_, "has") => "have".to_owned(),
        _ if verb.len() > 4 && verb.ends_with("ies") => format!("{}y", &verb[..verb.len() - 3]),
        _ if ["sses", "shes", "ches", "xes", "oes"].iter().any(|ending| verb.ends_with(ending)) => {
            verb[..verb.len() - 2].to_owned()
        }
        _ => without("s").filter(|stem| !stem.ends_with('s')).unwrap_or(verb).to_owned(),
    }
}

/// `text`, which follows its subject, with its first verb made to agree.
pub(crate) fn agree_first_verb(text: &str, subject: Subject) -> String {
    let mut start = 0;
    for word in text.split(' ') {
        if !word.is_empty() && !ADVERBS.contains(&word) {
            let verb = word.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
            return format!("{}{}{}", &text[..start], agree(verb, subject), &text[start + verb.len()..]);
        }
        start += word.len() + 1;
    }
    text.to_owned()
}

/// Turns "a" into "an" where the next word asks for it.
pub(crate) fn mend_articles(text: &str) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    for index in 1..words.len() {
        let next = words[index].split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
        if matches!(words[index - 1], "a" | "A") && !next.is_empty() && crate::words::article(next) == "an" {
            words[index - 1] = if words[index - 1] == "a" { "an" } else { "An" };
        }
    }
    words.join(" ")
}

/// Whether `text` opens as a predicate does, so that what stands before it is a subject.
pub(crate) fn starts_with_verb(text: &str) -> bool {
    const OPENERS: [&str; 12] =
        ["had", "has", "was", "is", "would", "could", "did", "most", "sat", "fed", "went", "took"];
    let word = text.strip_prefix(' ').and_then(|text| text.split([' ', ',', '.']).next());
    word.is_some_and(|word| OPENERS.contains(&word))
}
