//! Swaps an outline's names and numbers for tokens such as `character_0`, and back.

use std::ops::Range;

use super::{numbers, starts_sentence};
use crate::english::capitalised;
use crate::quest::outline::{Entry, Outline};

/// Figures past this many in one outline stay as they are.
const MAX_NUMBERS: usize = 200;

/// What a placeholder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlaceholderKind {
    Giver,
    TaskLocation,
    Reward,
    Character,
    Enemy,
    Item,
    Group,
    Location,
    Number,
}

impl PlaceholderKind {
    pub const ALL: [Self; 9] = {
        use PlaceholderKind::*;
        [Giver, TaskLocation, Reward, Character, Enemy, Item, Group, Location, Number]
    };

    /// How its placeholders begin.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Giver => "quest_giver",
            Self::TaskLocation => "task_location",
            Self::Reward => "reward",
            Self::Character => "character",
            Self::Enemy => "enemy",
            Self::Item => "item",
            Self::Group => "group",
            Self::Location => "location",
            Self::Number => "number",
        }
    }

    pub(super) fn entries(self, outline: &Outline) -> &[Entry] {
        match self {
            Self::Giver => std::slice::from_ref(&outline.quest_giver),
            Self::TaskLocation => &outline.first_task_locations,
            Self::Reward => &outline.reward,
            Self::Character => &outline.characters,
            Self::Enemy => &outline.enemies,
            Self::Item => &outline.items,
            Self::Group => &outline.groups,
            Self::Location => &outline.locations,
            Self::Number => &[],
        }
    }

    pub(super) fn is_person(self) -> bool {
        matches!(self, Self::Giver | Self::Character)
    }
}

/// One name or number of an outline.
#[derive(Debug)]
pub(super) struct Slot {
    pub kind: PlaceholderKind,
    pub token: String,
    pub text: String,
}

/// A way in which a text may mention a slot.
#[derive(Debug)]
struct Spelling {
    text: String,
    slot: usize,
    /// It is one word of a longer name.
    partial: bool,
}

/// One outline's names and numbers, each with its token and the ways that a text may spell it.
#[derive(Debug, Default)]
pub(super) struct Placeholders {
    slots: Vec<Slot>,
    /// Longest first, so that a long name is matched before any shorter name inside it.
    spellings: Vec<Spelling>,
    /// Words of the outline, such as `room_12`, that only look like placeholders.
    own_words: Vec<String>,
}

impl Placeholders {
    pub fn of(outline: &Outline) -> Self {
        let mut table = Self::default();
        for kind in PlaceholderKind::ALL {
            for (index, name) in kind.entries(outline).iter().filter_map(Entry::given_name).enumerate() {
                let token = if kind == PlaceholderKind::Giver {
                    kind.stem().into()
                } else {
                    format!("{}_{index}", kind.stem())
                };
                let names = aliases(name);
                // "3 men" is a count, not a name.
                let counted = |name: &str| name.split_once(' ').is_some_and(|(first, _)| first.parse::<u64>().is_ok());
                for (alias, name) in names.iter().enumerate().filter(|(_, name)| !counted(name)) {
                    table.add(kind, if names.len() > 1 { format!("{token}_{alias}") } else { token.clone() }, name);
                }
            }
        }
        table.add_short_forms();
        let mut seen = indexmap::IndexSet::new();
        for text in texts(outline) {
            table.own_words.extend(tokens(&text).map(|range| text[range].to_owned()));
            seen.extend(numbers::figures(&table.hide(&text)));
        }
        for (index, number) in seen.into_iter().take(MAX_NUMBERS).enumerate() {
            table.add(PlaceholderKind::Number, format!("number_{index}"), &numbers::grouped(number));
            let slot = table.slots.len() - 1;
            table.spell(&number.to_string(), slot, false);
            // "One" is more often a pronoun.
            if number != 1 {
                table.spell(&numbers::in_words(number), slot, false);
            }
        }
        table
    }

    /// A name that two entries share belongs to the first.
    fn add(&mut self, kind: PlaceholderKind, token: String, text: &str) {
        if self.slots.iter().all(|slot| slot.text != text) {
            self.spellings.retain(|spelling| spelling.text != text);
            self.spell(text, self.slots.len(), false);
            self.slots.push(Slot { kind, token, text: text.to_owned() });
        }
    }

    fn spell(&mut self, text: &str, slot: usize, partial: bool) {
        for text in [text.to_owned(), capitalised(text), text.replace('\'', "’"), text.replace('’', "'")] {
            if !text.is_empty() && self.spellings.iter().all(|known| known.text != text) {
                let place = self.spellings.partition_point(|known| known.text.len() >= text.len());
                self.spellings.insert(place, Spelling { text, slot, partial });
            }
        }
    }

    /// Titles without their quotes, a people's singular, and single words of a person's or place's name.
    fn add_short_forms(&mut self) {
        let mut forms = Vec::new();
        for (index, slot) in self.slots.iter().enumerate() {
            forms.push((slot.text.trim_matches('"').to_owned(), index, false));
            let place = matches!(slot.kind, PlaceholderKind::Location | PlaceholderKind::TaskLocation);
            if !slot.kind.is_person() {
                forms.extend(
                    slot.text.strip_suffix('s').filter(|one| one.len() > 2).map(|one| (one.into(), index, false)),
                );
            }
            for word in slot.text.split(' ').filter(|_| place || slot.kind.is_person()) {
                let shared =
                    self.slots.iter().filter(|other| other.text.split(' ').any(|part| part == word)).count() > 1;
                let plain = word.chars().all(char::is_alphabetic) && word.chars().count() > 2 && word != "The";
                if plain && !shared && word.starts_with(char::is_uppercase) {
                    forms.push((word.to_owned(), index, true));
                }
            }
        }
        forms.into_iter().for_each(|(text, slot, partial)| self.spell(&text, slot, partial));
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// Where `text` mentions a name or number, in order.
    pub fn mentions(&self, text: &str) -> Vec<(Range<usize>, &Slot)> {
        let mut found: Vec<(Range<usize>, &Slot)> = Vec::new();
        for (start, _) in text.char_indices() {
            let (before, rest) = text.split_at(start);
            if found.last().is_some_and(|(last, _)| start < last.end) || joined(before, rest) {
                continue;
            }
            let fits = |spelling: &&Spelling| {
                let Some(after) = rest.strip_prefix(&spelling.text) else { return false };
                let alone = || stands_alone(before, after, self.slots[spelling.slot].kind);
                !joined(&spelling.text, after) && (!spelling.partial || alone())
            };
            if let Some(spelling) = self.spellings.iter().find(fits) {
                found.push((start..start + spelling.text.len(), &self.slots[spelling.slot]));
            }
        }
        found
    }

    pub fn hide(&self, text: &str) -> String {
        splice(text, self.mentions(text).into_iter().map(|(range, slot)| (range, slot.token.clone())))
    }

    pub fn slot(&self, token: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.token.eq_ignore_ascii_case(token))
    }

    pub fn is_own_word(&self, token: &str) -> bool {
        self.own_words.iter().any(|word| word.eq_ignore_ascii_case(token))
    }

    /// Puts the names and numbers back. A placeholder that this outline lacks is left as it is.
    pub fn restore(&self, text: &str) -> String {
        splice(text, tokens(text).filter_map(|range| Some((range.clone(), self.slot(&text[range])?.text.clone()))))
    }
}

/// The names in a `name` field.
pub(super) fn aliases(name: &str) -> Vec<&str> {
    const MOST: usize = 8;
    let is_title = name.starts_with('"') && name.matches('"').count() == 2 && name.ends_with('"');
    name.splitn(if is_title { 1 } else { MOST }, ", ").map(str::trim).filter(|alias| !alias.is_empty()).collect()
}

/// Every text of an outline but its title and description, in the order of a prompt.
pub(super) fn texts(outline: &Outline) -> Vec<String> {
    let entries = PlaceholderKind::ALL.iter().flat_map(|kind| kind.entries(outline)).filter(|entry| entry.is_present());
    let entries = entries.flat_map(|entry| {
        let texts = [entry.given_name(), entry.given_description(), entry.given_location()];
        entry.count().map(numbers::grouped).into_iter().chain(texts.into_iter().flatten().map(str::to_owned))
    });
    let goals = std::iter::once(&outline.objective).chain(&outline.first_tasks).cloned();
    goals.chain(entries).chain(outline.tools.iter().cloned()).collect()
}

/// Where `text` holds anything shaped like a placeholder, even one that a model has garbled.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.map(|word| word.trim_matches('_')).filter(|word| is_token(word)).map(move |word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

fn is_token(word: &str) -> bool {
    let Some((first, rest)) = word.split_once('_') else { return false };
    let stem =
        |kind: &PlaceholderKind| kind.stem().split('_').next().is_some_and(|stem| stem.eq_ignore_ascii_case(first));
    PlaceholderKind::ALL.iter().any(stem) || rest.ends_with(|last: char| last.is_ascii_digit())
}

/// Whether `left` and `right` meet in the middle of a word or figure.
pub(super) fn joined(left: &str, right: &str) -> bool {
    // Thai, Chinese, Japanese and the like put no spaces around a name, and Korean puts none before its endings.
    let spaced = |letter: char| {
        (letter.is_alphanumeric() || letter == '_') && !matches!(letter, '\u{e00}'..='\u{109f}' | '\u{2e80}'..)
    };
    let digit = |letter: char| letter.is_ascii_digit();
    let in_figure = |left: Option<&str>, right: Option<&str>| {
        left.is_some_and(|left| left.ends_with(digit)) && right.is_some_and(|right| right.starts_with(digit))
    };
    (left.ends_with(spaced) && right.starts_with(spaced))
        || in_figure(left.strip_suffix([',', '.']), Some(right))
        || in_figure(Some(left), right.strip_prefix([',', '.']))
}

/// Whether one word of a name is used for the whole, and is not part of some other name or an ordinary word.
fn stands_alone(before: &str, after: &str, kind: PlaceholderKind) -> bool {
    let (earlier, previous) = before.strip_suffix(' ').unwrap_or("").rsplit_once(' ').unwrap_or_default();
    let follows_name = previous.starts_with(char::is_uppercase)
        && previous.ends_with(char::is_alphabetic)
        && !starts_sentence(earlier);
    let leads_name = after.strip_prefix([' ', '-']).is_some_and(|next| next.starts_with(char::is_uppercase));
    !follows_name && !leads_name && (kind.is_person() || !starts_sentence(before))
}

fn splice(text: &str, changes: impl Iterator<Item = (Range<usize>, String)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in changes {
        result.extend([&text[done..range.start], &new]);
        done = range.end;
    }
    result + &text[done..]
}
