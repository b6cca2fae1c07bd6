//! Retells an outline's third person in the giver's own: "Ida wants the player to find her ring" becomes
//! "I want you to find my ring". It works from word classes and position, and has no parser.

use super::clause::{
    self, Case, Gender, Who, Word, conjugate, is_paired_with_giver, is_subject, pronoun, put_speaker_last,
};
use super::english::{self, is_adverb, is_finite, looks_plural};
use super::words::{MEN, PEOPLE, PEOPLES, PREPOSITIONS, WOMEN};
use crate::quest::outline::Outline;
use crate::quest::text::placeholders::{PlaceholderKind, Placeholders, aliases};

/// Rewrites an outline's text as its giver would say it.
pub(super) struct Voice<'a> {
    outline: &'a Outline,
    table: &'a Placeholders,
    gender: Option<Gender>,
    /// The giver is several people, and says "we".
    pub is_plural: bool,
    /// What follows "the" where the outline speaks of a giver who has no name.
    titles: Vec<Vec<String>>,
}

impl<'a> Voice<'a> {
    pub fn new(outline: &'a Outline, table: &'a Placeholders) -> Self {
        let giver = &outline.quest_giver;
        let about = giver.given_description().unwrap_or_default();
        let mut titles = vec!["quest-giver", "quest giver", "giver"];
        if giver.given_name().is_none() {
            let whole = ["a ", "an ", "the "].iter().find_map(|article| about.strip_prefix(article)).unwrap_or(about);
            titles.extend([whole, whole.split(',').next().unwrap_or_default(), english::head(about)]);
        }
        let titles = titles.iter().map(|title| title.split_whitespace().map(str::to_owned).collect::<Vec<_>>());
        let is_plural = english::is_plural(about) || PEOPLES.has(english::head(about));
        Self {
            outline,
            table,
            gender: gender_of(about),
            is_plural,
            titles: titles.filter(|title| !title.is_empty()).collect(),
        }
    }

    pub fn retell(&self, text: &str) -> String {
        self.retell_as(text, false)
    }

    /// The giver's description, retold without turning a nameless giver's own title ("the miller") into "me".
    pub fn about_self(&self) -> Option<String> {
        let about = self.outline.quest_giver.given_description()?.trim_end_matches('.');
        // The published outlines mark a giver who is met only in a letter or a diary this way.
        Some(Self { titles: Vec::new(), ..*self }.retell(about).replace("giving quest via", "speaking to you through"))
    }

    /// Like [`Self::retell`], for a reward: "Ida pays the player" becomes "I will pay you".
    pub fn promise(&self, text: &str) -> String {
        self.retell_as(text, true)
    }

    fn retell_as(&self, text: &str, promised: bool) -> String {
        let mut words = self.read(text);
        let mut mentioned = Vec::new();
        let mut subject = None;
        for index in 0..words.len() {
            if words[index].gap.contains([':', ';', '.']) || words[index].text == "that" {
                subject = None;
            }
            let case = match pronoun(&words, index) {
                Some((kind, case)) => {
                    words[index].who = self.antecedent(kind, case, &mentioned, subject);
                    case
                }
                None if words[index].who == Who::Nobody => continue,
                None if !words[index].ending.is_empty() => Case::Owner,
                None if is_subject(&words, index) => Case::Subject,
                None => Case::Object,
            };
            let who = words[index].who;
            if is_paired_with_giver(&words, index) {
                mentioned.insert(0, (Who::Us, case));
            }
            mentioned.push((who, case));
            if case == Case::Subject {
                subject = Some(who);
            }
            if matches!(who, Who::Giver | Who::Player | Who::Us) {
                self.put_in_person(&mut words, index, case, promised);
            }
        }
        put_speaker_last(&mut words);
        clause::own_what_is_of_speaker(&mut words);
        clause::come_to_speaker(&mut words);
        words.iter().flat_map(|word| [word.gap.as_str(), &word.text, &word.ending]).collect()
    }

    /// Splits `text` into words, a name being one. The last is empty, and holds any closing punctuation.
    fn read(&self, text: &str) -> Vec<Word> {
        let mut names =
            self.table.mentions(text).into_iter().filter(|(_, slot)| slot.kind != PlaceholderKind::Number).peekable();
        let (mut words, mut at) = (Vec::new(), 0);
        loop {
            let next_name = names.peek().map_or(text.len(), |(range, _)| range.start);
            let start = text[at..next_name].find(char::is_alphanumeric).map_or(next_name, |offset| at + offset);
            let name = names.next_if(|(range, _)| range.start == start);
            let end =
                name.as_ref().map_or_else(|| start + word_length(&text[start..next_name]), |(range, _)| range.end);
            let word = &text[start..end];
            let ending = possessive_ending(word, &text[end..]);
            let who = name.as_ref().map_or_else(|| noun(word), |(_, slot)| self.named(slot.kind, &slot.text));
            let gap = text[at..start].to_owned();
            words.push(Word { gap, text: word.to_owned(), who, is_name: name.is_some(), ending: ending.to_owned() });
            at = end + ending.len();
            while names.next_if(|(range, _)| range.start < at).is_some() {}
            if word.is_empty() {
                return self.merge_titles(words);
            }
        }
    }

    fn named(&self, kind: PlaceholderKind, name: &str) -> Who {
        let entries = kind.entries(self.outline).iter();
        let about =
            entries.filter(|entry| aliases(&entry.name).contains(&name)).find_map(|entry| entry.given_description());
        match kind {
            PlaceholderKind::Giver => Who::Giver,
            _ if kind == PlaceholderKind::Group || about.is_some_and(english::is_plural) => Who::Several,
            PlaceholderKind::Character | PlaceholderKind::Enemy => Who::Someone(about.and_then(gender_of)),
            _ => Who::Nobody,
        }
    }

    /// Makes one word of "the player", "the Gray Fox" and "the old miller".
    fn merge_titles(&self, words: Vec<Word>) -> Vec<Word> {
        let (mut merged, mut rest) = (Vec::new(), &words[..]);
        while let [first, after @ ..] = rest {
            let matches = |title: &&Vec<String>| {
                let same =
                    |(part, word): (&String, &Word)| part.trim_end_matches("'s").trim_end_matches(',') == word.text;
                after.get(title.len()).is_some_and(|next| next.text != "of") && title.iter().zip(after).all(same)
            };
            let is_article = first.text.eq_ignore_ascii_case("the") && !first.is_name;
            let is_rank =
                first.text.starts_with(char::is_uppercase) && !merged.is_empty() && first.gap == " " && !first.is_name;
            let (length, who) = match after.first().filter(|next| next.gap == " " && first.ending.is_empty()) {
                Some(next) if (is_article || is_rank) && next.who == Who::Giver => (1, Who::Giver),
                Some(next)
                    if is_article && next.who == Who::Player && !self.titles.iter().any(|title| matches(&title)) =>
                {
                    (1, Who::Player)
                }
                Some(_) if is_article => {
                    self.titles.iter().find(matches).map_or((0, first.who), |title| (title.len(), Who::Giver))
                }
                _ if first.who == Who::Player && !first.gap.is_empty() && first.ending.is_empty() => (0, Who::Nobody),
                _ => (0, first.who),
            };
            merged.push(Word { gap: first.gap.clone(), who, ..rest[length].clone() });
            rest = &rest[length + 1..];
        }
        merged
    }

    /// Who a pronoun means, of those that the sentence has `mentioned`.
    fn antecedent(&self, kind: Who, case: Case, mentioned: &[(Who, Case)], subject: Option<Who>) -> Who {
        // 0 for one who surely agrees with the pronoun, 1 for one who may.
        let doubt = |who: Who| match (who, kind) {
            (Who::Giver, _) if self.is_plural => (kind == Who::Several).then_some(0),
            (Who::Us | Who::Several, Who::Several) => Some(0),
            (Who::Player, Who::Several) => Some(1),
            (Who::Giver, Who::Someone(gender)) => self.gender.map_or(Some(1), |own| (Some(own) == gender).then_some(0)),
            (Who::Someone(own), Who::Someone(gender)) => own.map_or(Some(1), |_| (own == gender).then_some(0)),
            _ => None,
        };
        if let Some(subject) =
            subject.filter(|&who| matches!(case, Case::Owner | Case::Reflexive) && doubt(who).is_some())
        {
            return subject;
        }
        let nearest = mentioned.iter().rev().map(|(who, _)| *who).find(|who| doubt(*who).is_some());
        if case == Case::Subject && subject == Some(Who::Player) && nearest == subject {
            return Who::Player;
        }
        // In "Ida warned her", her is anyone but Ida.
        let allowed = |who: Who| case != Case::Object || Some(who) != subject || who == Who::Player;
        let ranked = mentioned.iter().filter(|(who, _)| allowed(*who));
        let ranked = ranked.filter_map(|&(who, was)| Some((doubt(who)? + u8::from(was == Case::Owner), who)));
        ranked.min_by_key(|(rank, _)| *rank).map_or(kind, |(_, who)| who)
    }

    fn put_in_person(&self, words: &mut [Word], index: usize, case: Case, promised: bool) {
        let forms = match words[index].who {
            Who::Player => ["you", "you", "your", "yourself", "yours"],
            who if who == Who::Us || self.is_plural => ["we", "us", "our", "ourselves", "ours"],
            _ => ["I", "me", "my", "myself", "mine"],
        };
        let next = &words[index + 1];
        let owns_nothing = case == Case::Owner && (next.text.is_empty() || next.gap.starts_with([',', '.', ':', ';']));
        let in_friend_of =
            matches!(&words[..index], [.., noun, of] if of.text == "of" && PEOPLE.has(noun.text.trim_end_matches('s')));
        let was_plural = words[index].text.eq_ignore_ascii_case("they");
        words[index].text =
            forms[if owns_nothing || (in_friend_of && case == Case::Object) { 4 } else { case as usize }].to_owned();
        words[index].ending.clear();
        if case == Case::Subject {
            conjugate(words, index, promised && !was_plural);
        }
    }
}

fn gender_of(description: &str) -> Option<Gender> {
    let first = english::up_to_head(description).into_iter().filter(|word| !english::is_possessive(word));
    first.chain(description.rsplit(' ').take(1)).find_map(|word| match noun(word) {
        Who::Someone(gender) => gender,
        _ => None,
    })
}

fn noun(word: &str) -> Who {
    match word {
        "player" | "Player" => Who::Player,
        _ if MEN.has(word) => Who::Someone(Some(Gender::Man)),
        _ if WOMEN.has(word) => Who::Someone(Some(Gender::Woman)),
        _ if PEOPLE.has(word) => Who::Someone(None),
        _ if looks_plural(word) && !is_finite(word) && !PREPOSITIONS.has(word) && !is_adverb(word) => Who::Several,
        _ => Who::Nobody,
    }
}

/// The length of the first word of `text`. It includes hyphens and the ending of "doesn't", but not that of "Ida's".
fn word_length(text: &str) -> usize {
    let ends = text.char_indices().find(|&(at, letter)| {
        let after = &text[at + letter.len_utf8()..];
        let inner = matches!(letter, '-' | '\'' | '’') && after.starts_with(char::is_alphanumeric);
        let joins = inner && possessive_ending("", &text[at..]).is_empty();
        !letter.is_alphanumeric() && !joins
    });
    ends.map_or(text.len(), |(at, _)| at)
}

fn possessive_ending(word: &str, after: &str) -> &'static str {
    let endings = ["'s", "’s", "'", "’"].into_iter().take(if word.ends_with(['s', 'x', 'z']) { 4 } else { 2 });
    let fits = |ending: &&str| after.strip_prefix(ending).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    endings.into_iter().find(fits).unwrap_or_default()
}
