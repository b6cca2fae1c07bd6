//! Verbs are written for "she", and made to agree with "they" and "I".

use super::{is_in_word, words};

/// Words that may stand between a subject and its verb.
const ADVERBS: &str = "still never now also always sometimes often seldom only alone no longer then perhaps afterwards \
    nowadays rarely already just simply";
/// Words after which a verb may have another subject.
const SUBORDINATORS: &str = "who whom whose which that what how why where when while until till since because if as \
    before after though although unless whether whenever";
/// The verbs that are recognised as verbs even without a template's `*`.
const AUXILIARIES: &str = "is was has does isn't wasn't hasn't doesn't";
const COMMON_PASTS: &str = "had would could did will can came went took gave got made said told saw found left ran \
    stood sat fell kept knew lost brought put set swore threw struck spoke sent paid lent met lay began grew held";
/// Verbs whose `e` belongs to the stem, though they end as "goes", "catches" or "carries" do.
const STEMS_IN_E: &str = "shoe hoe toe tiptoe canoe ache cache die lie tie vie untie belie underlie axe finesse";

fn among(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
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
    if let Some((verb, not)) = ["n't", "n’t"].iter().find_map(|not| Some((verb.strip_suffix(not)?, not))) {
        let verb = agree(verb, subject);
        return if verb == "am" { "am not".to_owned() } else { verb + not };
    }
    let stem = verb.strip_suffix('s').filter(|stem| !stem.ends_with('s')).unwrap_or(verb);
    match (subject, verb) {
        (Subject::Singular, _) | (Subject::I, "was") => verb.to_owned(),
        (Subject::I, "is") => "am".to_owned(),
        (_, "is") => "are".to_owned(),
        (_, "was") => "were".to_owned(),
        (_, "has") => "have".to_owned(),
        _ if among(STEMS_IN_E, stem) => stem.to_owned(),
        _ if verb.ends_with("ies") => format!("{}y", &verb[..verb.len() - 3]),
        _ if ["sses", "shes", "ches", "xes", "zzes", "oes"].iter().any(|ending| verb.ends_with(ending)) => {
            verb[..verb.len() - 2].to_owned()
        }
        _ => stem.to_owned(),
    }
}

/// Follows the words after a subject, and makes its verbs agree: the first, and an auxiliary after "and" or "but".
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clause {
    pub subject: Subject,
    awaits: Awaits,
    /// The subject of the main clause, once a subordinate one has begun. It takes over again at ", and".
    main: Option<Subject>,
    after_comma: bool,
}

/// What a `Clause` is looking for next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Awaits {
    #[default]
    Nothing,
    FirstVerb,
    Conjunction,
    FurtherVerb,
}

impl Clause {
    /// Begins to follow the verbs of `subject`.
    pub fn begin(&mut self, subject: Subject) {
        (self.subject, self.awaits) = (subject, Awaits::FirstVerb);
    }

    /// Stops looking for verbs, since somebody else has become the subject.
    pub fn close(&mut self) {
        self.awaits = Awaits::Nothing;
    }

    /// Steps over a name, which is no verb.
    pub fn pass_name(&mut self) {
        if self.awaits != Awaits::Nothing {
            self.awaits = Awaits::Conjunction;
        }
    }

    /// The next words of the clause, as they should be written.
    pub fn follow(&mut self, text: &str) -> String {
        let mut agreed = String::new();
        for part in text.split_inclusive(|letter| !is_in_word(letter)) {
            let word = part.trim_end_matches(|letter| !is_in_word(letter));
            agreed += &self.word(word);
            agreed += &part[word.len()..];
            self.after_comma = part.ends_with(',') || self.after_comma && word.is_empty();
            if part.ends_with(['.', ';', ':', '?', '!']) {
                (self.awaits, self.main) = (Awaits::Nothing, None);
            }
        }
        agreed
    }

    fn word(&mut self, word: &str) -> String {
        if self.after_comma
            && matches!(word, "and" | "but")
            && let Some(main) = self.main.take()
        {
            (self.subject, self.awaits) = (main, Awaits::Conjunction);
        }
        if word.is_empty() || self.awaits == Awaits::Nothing || among(ADVERBS, word) {
            return word.to_owned();
        }
        let is_verb =
            self.awaits == Awaits::FirstVerb || self.awaits == Awaits::FurtherVerb && among(AUXILIARIES, word);
        self.awaits = match word {
            "and" | "but" => Awaits::FurtherVerb,
            _ if among(SUBORDINATORS, word) => {
                self.main = self.main.or(Some(self.subject));
                Awaits::Nothing
            }
            _ => Awaits::Conjunction,
        };
        if is_verb { agree(word, self.subject) } else { word.to_owned() }
    }
}

/// Whether a name straight after `text` would be the subject of a new clause.
pub(crate) fn opens_clause(text: &str) -> bool {
    text.trim_end().ends_with([';', ':'])
        || words(text).next_back().is_some_and(|word| among("when while until because if though but where that", word))
}

/// Whether `text`, which follows a name, makes that person the subject of ", who ...".
pub(crate) fn opens_relative_clause(text: &str) -> bool {
    text.starts_with(", who ")
}

pub(crate) fn has_subordinate_clause(text: &str) -> bool {
    words(text).any(|word| among(SUBORDINATORS, word))
}

/// Whether a name straight after `text` is the object of a preposition.
pub(crate) fn takes_object(text: &str) -> bool {
    text.ends_with(' ') && words(text).next_back().is_some_and(|word| among("to of with from on at by against", word))
}

/// Whether `text` begins a sentence with a clause of time, whose subject is not the sentence's.
pub(crate) fn opens_time_clause(text: &str) -> bool {
    let words: Vec<_> = words(text).collect();
    matches!(words[..], [first] if among("when while before after", first))
        || matches!(words[..], ["the", "year" | "spring" | "summer" | "autumn" | "winter"])
}

/// Whether `text`, which follows a name, goes on with that person's verb.
pub(crate) fn opens_predicate(text: &str) -> bool {
    let verb = text.strip_prefix(' ').and_then(|text| words(text).find(|word| !among(ADVERBS, word)));
    verb.is_some_and(|verb| verb.ends_with("ed") || among(AUXILIARIES, verb) || among(COMMON_PASTS, verb))
}

/// A narrower `opens_predicate` for themes without plots, kept so that their wording does not change.
pub(crate) fn starts_with_verb(text: &str) -> bool {
    let word = text.strip_prefix(' ').and_then(|text| text.split([' ', ',', '.']).next());
    word.is_some_and(|word| among("had has was is would could did most sat fed went took", word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verbs_take_their_true_plural() {
        let verbs = ["shoes", "aches", "doesn't", "goes", "carries", "unties", "catches", "passes", "isn't", "was"];
        let plurals = ["shoe", "ache", "don't", "go", "carry", "untie", "catch", "pass", "aren't", "were"];
        assert_eq!(verbs.map(|verb| agree(verb, Subject::They)), plurals);
    }

    #[test]
    fn a_second_verb_agrees_unless_another_subject_may_have_come_between() {
        let they = |text| {
            let mut clause = Clause::default();
            clause.begin(Subject::They);
            clause.follow(text)
        };
        assert_eq!(they(" waits until it rains, and is glad"), " wait until it rains, and are glad");
        assert_eq!(they(" still begs for bread and was never fed"), " still beg for bread and were never fed");
        assert_eq!(they(" knows that it leaks and is rotten"), " know that it leaks and is rotten");
        assert_eq!(they(" left, and the door was shut"), " left, and the door was shut");
    }
}
