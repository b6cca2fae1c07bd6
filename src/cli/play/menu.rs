//! Makes sense of what a player types at a menu.

use crate::input::{find_name, suggest};

const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const FILLERS: [&str; 8] = ["the", "a", "an", "to", "go", "see", "visit", "please"];
const COMMANDS: [(Answer, &[&str]); 6] = [
    (Answer::Ask, &["a", "ask", "about", "who"]),
    (Answer::Back, &["b", "back", "go back"]),
    (Answer::Journal, &["j", "journal"]),
    (Answer::Look, &["l", "look", "again", "menu"]),
    (Answer::Help, &["?", "h", "help"]),
    (Answer::Quit, &["q", "quit", "exit", "save", "s", ":q"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Answer {
    /// The entry at this place, from 0.
    Entry(usize),
    Ask,
    Back,
    Journal,
    Look,
    Help,
    Quit,
}

pub(super) fn is_quit(typed: &str) -> bool {
    understand(typed, &[]) == Ok(Answer::Quit)
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// An entry's number, a command, or words that only one of `entries` has. The error says what to type instead.
pub(super) fn understand(typed: &str, entries: &[String]) -> Result<Answer, String> {
    let range = if entries.len() == 1 { "1".to_owned() } else { format!("a number from 1 to {}", entries.len()) };
    let advice = format!("Type {range}, or ? for help.");
    let bare = words(typed).join(" ");
    if let Some((command, _)) =
        COMMANDS.iter().find(|(_, names)| find_name(typed, *names).or(find_name(&bare, *names)).is_some())
    {
        return Ok(*command);
    }
    let wanted: Vec<String> = words(typed).into_iter().filter(|word| !FILLERS.contains(&word.as_str())).collect();
    let number = match &wanted[..] {
        [] => return Err(advice),
        [word] => word.parse::<usize>().ok().or_else(|| Some(find_name(word, NUMBERS)? + 1)),
        _ => None,
    };
    if let Some(number) = number {
        let listed = (1..=entries.len()).contains(&number) && !typed.starts_with('-');
        return if listed { Ok(Answer::Entry(number - 1)) } else { Err(format!("There is no such choice. {advice}")) };
    }
    // A choice cannot be taken back, so a stray letter or two is never taken for one.
    let has = |entry: &[String], word: &String| {
        entry.iter().any(|own| own == word || word.len() > 3 && own.starts_with(word))
    };
    let fits = |&place: &usize| bare.len() > 2 && wanted.iter().all(|word| has(&words(&entries[place]), word));
    match (0..entries.len()).filter(fits).collect::<Vec<_>>()[..] {
        [place] => Ok(Answer::Entry(place)),
        [] => {
            let meant = suggest(&bare, COMMANDS.iter().flat_map(|(_, names)| *names).filter(|name| name.len() > 3));
            Err(meant.map_or(format!("That is not one of the choices. {advice}"), |name| {
                format!("Did you mean \"{name}\"? {advice}")
            }))
        }
        _ => Err(format!("More than one choice fits that. {advice}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries() -> Vec<String> {
        ["The Stolen Ring. Maud Harrow", "The Stolen Ox. Åsa Fenn"].map(str::to_owned).to_vec()
    }

    #[test]
    fn a_choice_may_be_typed_in_many_ways() {
        for typed in ["2", "2.", "(2)", "#2", "Two", "åsa", "go to FENN", "stolen ox"] {
            assert_eq!(understand(typed, &entries()), Ok(Answer::Entry(1)), "{typed}");
        }
        assert_eq!(understand("QUIT!", &entries()), Ok(Answer::Quit));
    }

    #[test]
    fn what_is_unclear_chooses_nothing() {
        for typed in ["", "0", "3", "-1", "1 2", "1.5", "stolen", "m", "the", "qiut", "99999999999999999999999"] {
            assert!(understand(typed, &entries()).unwrap_err().contains("from 1 to 2"), "{typed}");
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn only_a_listed_entry_is_ever_chosen(typed in "[0-9 .#-]{0,4}|\\PC{0,12}") {
            proptest::prop_assert!(!matches!(understand(&typed, &entries()), Ok(Answer::Entry(2..))));
        }
    }
}
