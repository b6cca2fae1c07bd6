//! The part that a word plays in its clause, judged from its neighbours. Each list of words ends with an empty one.

use super::english::{is_adverb, is_finite, is_known_present, is_past, plain_verb};
use super::words::{
    ADVERBS, AUXILIARIES, CAUSATIVES, DETERMINERS, LINKS, PARTICLES, PREPOSITIONS, RELATIVES, UNOWNED, VERBS,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gender {
    Man,
    Woman,
}

/// Whom a word refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Who {
    Giver,
    Player,
    /// The giver and someone else.
    Us,
    Someone(Option<Gender>),
    Several,
    Nobody,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Subject,
    Object,
    Owner,
    Reflexive,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// The spaces and punctuation before it.
    pub gap: String,
    pub text: String,
    pub who: Who,
    pub is_name: bool,
    /// The `'s` after it, if any.
    pub ending: String,
}

pub(super) fn pronoun(words: &[Word], index: usize) -> Option<(Who, Case)> {
    let (man, woman) = (Who::Someone(Some(Gender::Man)), Who::Someone(Some(Gender::Woman)));
    let next = words.get(index + 1).filter(|_| !words[index].is_name && words[index].ending.is_empty())?;
    let on_her_back = index > 0 && PREPOSITIONS.has(&words[index - 1].text) && ["back", "home"].contains(&&*next.text);
    let opens_no_noun =
        !on_her_back && [PREPOSITIONS, DETERMINERS, LINKS, PARTICLES].iter().any(|class| class.has(&next.text));
    let after_causative = index > 0 && CAUSATIVES.has(&words[index - 1].text) && VERBS.has(&next.text);
    Some(match words[index].text.to_lowercase().as_str() {
        "he" => (man, Case::Subject),
        "him" => (man, Case::Object),
        "his" => (man, Case::Owner),
        "himself" => (man, Case::Reflexive),
        "she" => (woman, Case::Subject),
        "her"
            if next.gap.trim_end_matches('"') != " "
                || opens_no_noun
                || ADVERBS.has(&next.text) && next.text != "first" && next.text != "only"
                || after_causative =>
        {
            (woman, Case::Object)
        }
        "her" => (woman, Case::Owner),
        "herself" => (woman, Case::Reflexive),
        "they" => (Who::Several, Case::Subject),
        "them" => (Who::Several, Case::Object),
        "their" => (Who::Several, Case::Owner),
        "themselves" | "themself" => (Who::Several, Case::Reflexive),
        _ => return None,
    })
}

/// Whether the word at `index` ends a pair such as "Tom and Ida" or "Ida and Tom", Ida being the giver.
pub(super) fn is_paired_with_giver(words: &[Word], index: usize) -> bool {
    let [.., first, and, second] = &words[..=index] else { return false };
    let is_pair =
        |giver: &Word, other: &Word| giver.who == Who::Giver && matches!(other.who, Who::Someone(_) | Who::Player);
    and.text == "and"
        && and.gap == " "
        && second.ending.is_empty()
        && (is_pair(first, second) || is_pair(second, first))
}

/// Where the verb of the subject at `index` would stand.
fn verb_after(words: &[Word], index: usize) -> Option<usize> {
    let mut plain_run = (index + 1..words.len()).take_while(|&at| words[at].gap == " " && !words[at].is_name);
    plain_run.find(|&at| !is_adverb(&words[at].text))
}

pub(super) fn is_subject(words: &[Word], index: usize) -> bool {
    let verb = verb_after(words, index).map(|at| words[at].text.as_str());
    let previous = words[..index].last().filter(|_| !words[index].gap.contains([':', ';', '.', ',', '(']));
    let Some(previous) = previous.map(|word| word.text.as_str()) else {
        // At the head of a clause it is a subject, unless it stands alone, precedes a preposition or is a list item.
        let in_list = words[index].gap.contains(',');
        let heads_list = !in_list && words[index + 1].is_name && words[index + 1].gap == ", ";
        return heads_list
            || verb
                .is_some_and(|verb| if in_list { is_finite(verb) } else { !PREPOSITIONS.has(verb) && verb != "as" });
    };
    let Some(verb) = verb else { return false };
    if verb == "and" {
        return LINKS.has(previous) && words[index + 2..].iter().skip(1).take(2).any(|word| is_finite(&word.text));
    }
    // "The man who robbed Ida is dead."
    let ends_relative = index > 1 && RELATIVES.has(&words[index - 2].text) && is_finite(previous);
    if PREPOSITIONS.has(previous) || ends_relative || (CAUSATIVES.has(previous) && !AUXILIARIES.has(verb)) {
        return false;
    }
    let could_be_verb = plain_verb(verb).is_some() && verb.starts_with(char::is_lowercase) && !PREPOSITIONS.has(verb);
    if LINKS.has(previous) {
        let plural_verb = previous == "and" && VERBS.has(verb) && is_subject_pair(words, index);
        return is_finite(verb)
            || could_be_verb
            || plural_verb
            || ["put", "set", "let", "cast", "read"].contains(&verb);
    }
    // "The ring Ida lost", but "wants Ida killed" and "gives Ida supplies".
    let after_verb = is_finite(previous)
        && !["think", "believe", "know", "say", "fear", "hope"].iter().any(|verb| previous.starts_with(verb));
    if after_verb || index == 1 { AUXILIARIES.has(verb) && verb != "have" } else { is_finite(verb) }
}

/// Whether the word at `index` is the second of two that open a clause: "Tom and Ida live here".
fn is_subject_pair(words: &[Word], index: usize) -> bool {
    index >= 2 && (index == 2 || words[index - 2].gap.contains([':', ';']) || LINKS.has(&words[index - 3].text))
}

/// Makes the verbs of the subject at `index`, which is now I, we or you, agree with it.
pub(super) fn conjugate(words: &mut [Word], index: usize, promised: bool) {
    let Some(first) = verb_after(words, index) else { return };
    let is_singular =
        words[index].text == "I" && !(index > 0 && words[index - 1].text == "and" && is_subject_pair(words, index));
    let opens_clause =
        index == 0 || words[index].gap.contains([':', ';', ',']) || (promised && words[index - 1].text == "and");
    let clause = (first + 1..words.len()).take_while(|&at| {
        !words[at].gap.contains([':', ';', '.']) && !["who", "which", "that"].contains(&words[at].text.as_str())
    });
    let more: Vec<usize> = (clause.filter(|&at| ["and", "but", "or"].contains(&words[at].text.as_str())))
        .filter_map(|at| verb_after(words, at))
        .filter(|&at| AUXILIARIES.has(&words[at].text) || is_known_present(&words[at].text))
        .collect();
    // "Gives the player" is a promise when the giver says it, so it becomes "will give".
    let hands_over = words[first].text == "gives" && words[index].who == Who::Giver;
    let future = opens_clause && (promised || hands_over) && first == index + 1;
    for at in std::iter::once(first).chain(more) {
        let verb = words[at].text.as_str();
        words[at].text = match verb {
            "is" if is_singular => "am".into(),
            "isn't" if is_singular => "am not".into(),
            "is" => "are".into(),
            "isn't" => "aren't".into(),
            "was" | "wasn't" if !is_singular => verb.replacen("was", "were", 1),
            "has" | "hasn't" => verb.replacen("has", "have", 1),
            "does" | "doesn't" => verb.replacen("does", "do", 1),
            _ if AUXILIARIES.has(verb) || is_past(verb) => continue,
            _ => match plain_verb(verb) {
                Some(plain) if future && at == first => format!("will {plain}"),
                Some(plain) => plain,
                None => continue,
            },
        };
    }
}

/// "The ghosts of us" becomes "our ghosts", and "a part of me" stays, but "an heir of me" becomes "an heir of mine".
pub(super) fn own_what_is_of_speaker(words: &mut Vec<Word>) {
    for index in (2..words.len()).rev() {
        let Some([noun, of, speaker]) = words.get(index - 2..=index) else { continue };
        let (owner, alone) = match speaker.text.as_str() {
            "me" => ("my", "mine"),
            "us" => ("our", "ours"),
            _ => continue,
        };
        let is_plain = |word: &Word| {
            let is_small = [PREPOSITIONS, LINKS, DETERMINERS, AUXILIARIES].iter().any(|class| class.has(&word.text));
            word.gap == " " && !is_small
        };
        let length = words[..index - 1].iter().rev().take_while(|word| is_plain(word)).count();
        let is_alone = words.get(index + 1).is_some_and(|next| next.text != "and" || next.gap != " ");
        let is_owned = of.text == "of" && is_alone && (1..=2).contains(&length) && !UNOWNED.has(&noun.text);
        let Some(article) = (index - 1).checked_sub(length + 1).filter(|_| is_owned) else { continue };
        match words[article].text.to_lowercase().as_str() {
            "a" | "an" => words[index].text = alone.to_owned(),
            "the" => {
                words[article].text = owner.to_owned();
                words.drain(index - 1..=index);
            }
            _ => {}
        }
    }
}

/// "Go with me" becomes "come with me".
pub(super) fn come_to_speaker(words: &mut [Word]) {
    for index in 2..words.len() {
        let [verb, link, speaker] = &mut words[index - 2..=index] else { continue };
        if verb.text == "go" && ["with", "to", "see"].contains(&&*link.text) && ["me", "us"].contains(&&*speaker.text) {
            verb.text = "come".to_owned();
        }
    }
}

/// "I and my son" becomes "my son and I", and "me and your" becomes "our".
pub(super) fn put_speaker_last(words: &mut Vec<Word>) {
    let is_plain = |word: &Word| word.gap == " " && !is_finite(&word.text) && !is_adverb(&word.text);
    let mut index = 0;
    while let Some([first, next, second]) = words.get(index..index + 3) {
        let is_speaker = first.who == Who::Giver && first.text == "I";
        if first.who == Who::Giver && next.text == "and" && second.text == "your" && first.text != "my" {
            words[index].text = "our".to_owned();
            words.drain(index + 1..index + 3);
        } else if is_speaker && next.text == "and" {
            let is_one = second.ending.is_empty() && (second.is_name || second.who == Who::Player);
            let length =
                if is_one { 1 } else { 1 + words[index + 3..].iter().take_while(|word| is_plain(word)).count() };
            if length <= 3 && !second.text.is_empty() {
                let gap = std::mem::replace(&mut words[index].gap, " ".to_owned());
                words[index + 2].gap = gap;
                words.swap(index, index + 1);
                words[index..index + 2 + length].rotate_left(2);
                index += length + 1;
            }
        } else if is_speaker && next.is_name {
            let last = (index + 2..words.len()).find(|&at| !words[at].is_name).filter(|&at| words[at].text == "and");
            if let Some(last) =
                last.map(|and| and + 1).filter(|&last| words[last].is_name && words[last].ending.is_empty())
            {
                words[index].text = std::mem::replace(&mut words[last].text, "I".to_owned());
            }
        }
        index += 1;
    }
}
