//! Numbers in words.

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

/// Whether `word` is a number from two to ninety-nine, in words.
pub(crate) fn is_figure(word: &str) -> bool {
    let first = word.trim_matches(|letter: char| !letter.is_alphanumeric()).split('-').next().unwrap_or_default();
    SMALL[2..].iter().chain(&TENS).any(|number| number.eq_ignore_ascii_case(first))
}
