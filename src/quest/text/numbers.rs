//! Whole numbers as outlines write them.

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// `1,000`.
pub(super) fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// `one hundred and fifty`.
pub(super) fn in_words(number: u64) -> String {
    let (unit, name) = match number {
        ..20 => return SMALL.split(' ').nth(number as usize).unwrap_or_default().to_owned(),
        20..100 => {
            let tens = TENS[number as usize / 10 - 2];
            return if number.is_multiple_of(10) {
                tens.to_owned()
            } else {
                format!("{tens}-{}", in_words(number % 10))
            };
        }
        100..1000 => (100, "hundred"),
        1000..1_000_000 => (1000, "thousand"),
        _ => (1_000_000, "million"),
    };
    let rest = match number % unit {
        0 => String::new(),
        rest @ ..100 => format!(" and {}", in_words(rest)),
        rest => format!(" {}", in_words(rest)),
    };
    format!("{} {name}{rest}", in_words(number / unit))
}

/// The whole numbers that stand in `text` as figures. `30th` and `2.5` are not among them.
pub(super) fn figures(text: &str) -> impl Iterator<Item = u64> {
    text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, ',' | '.' | '_')).filter_map(|word| {
        let word = word.trim_matches([',', '.']);
        word.replace(',', "").parse().ok().filter(|&number| word == grouped(number) || word == number.to_string())
    })
}
