//! Words one of an outline's people, places or things.

use super::english::{self, first_word, head, is_determined, is_plural, with_article};
use super::voice::Voice;
use super::words::{COMMON_IN_NAMES, DETERMINERS, ENCLOSING, LINKS, NAMED_WITH_THE, PREPOSITIONS};
use crate::quest::outline::{Entry, Outline};
use crate::quest::text::filter::has_word;
use crate::quest::text::numbers;
use crate::quest::text::placeholders::{PlaceholderKind, Placeholders, aliases, texts};

/// Makes noun phrases for an outline's entries.
pub(super) struct Things<'a> {
    pub outline: &'a Outline,
    pub voice: Voice<'a>,
    /// All of the outline's text, which shows whether a name takes "the".
    usage: String,
}

impl<'a> Things<'a> {
    pub fn new(outline: &'a Outline, voice: Voice<'a>) -> Self {
        Self { outline, voice, usage: texts(outline).join("\n") }
    }

    /// The entry's description as the giver would say it: "a thief".
    pub fn about(&self, entry: &Entry) -> Option<String> {
        Some(as_spoken(&self.voice.retell(entry.given_description()?.trim_end_matches('.'))))
    }

    /// `entry`, with "the nymph, a fairy" taken as a name and a description.
    pub fn parted(&self, kind: PlaceholderKind, entry: &Entry) -> Entry {
        let parts = entry
            .description
            .split_once(", ")
            .filter(|_| entry.given_name().is_none() && kind != PlaceholderKind::TaskLocation);
        match parts.filter(|(_, about)| {
            ["a", "an", "the"].contains(&first_word(about)) || about.split(' ').take(2).any(english::is_possessive)
        }) {
            Some((name, about)) => {
                Entry { name: self.voice.retell(name), description: about.to_owned(), ..entry.clone() }
            }
            None => entry.clone(),
        }
    }

    /// The description to put after the entry's name, unless it adds nothing to the name.
    pub fn gloss(&self, entry: &Entry) -> Option<String> {
        let (name, about) = (entry.given_name()?.to_lowercase(), self.about(entry)?);
        let telling = |word: &str| {
            !DETERMINERS.has(word)
                && !["item", "man", "woman"].contains(&word)
                && !has_word(&name, &word.to_lowercase())
        };
        about.split(' ').any(telling).then(|| {
            if is_plural(&name) && head(&about).starts_with(char::is_uppercase) { about } else { with_article(&about) }
        })
    }

    /// What to call the entry: its names with any article, or else its description, after its count if it has one.
    pub fn title(&self, kind: PlaceholderKind, entry: &Entry) -> String {
        let count = entry.count().map(|count| numbers::grouped(count) + " ");
        let Some(name) = entry.given_name() else {
            let about = self.about(entry).unwrap_or_default();
            let is_particular = matches!(kind, PlaceholderKind::TaskLocation | PlaceholderKind::Location)
                || self.follows("the", first_word(&about));
            return match count {
                Some(count) => count + &about,
                None if is_particular && (!is_determined(&about) || is_owned_by_a_kind(&about)) => {
                    format!("the {about}")
                }
                None => with_article(&about),
            };
        };
        let mut names: Vec<String> = aliases(name).into_iter().map(|name| self.with_the(kind, name, entry)).collect();
        if let (Some(count), Some(first)) = (count, names.first_mut()) {
            *first = count + aliases(name)[0];
        }
        match names.split_first() {
            Some(_) if kind == PlaceholderKind::Character && self.is_plural(entry) => english::list(&names),
            Some((first, others @ [_, ..])) => format!("{first} (or {})", others.join(", or ")),
            _ => names.concat(),
        }
    }

    /// `text` with the "the" that notes leave out before a group or a place: "an enemy of the Reeves".
    pub fn with_articles(&self, text: &str, table: &Placeholders) -> String {
        let mut mended = text.to_owned();
        for (range, slot) in table.mentions(text).into_iter().rev() {
            let before = text[..range.start].strip_suffix(' ').and_then(|before| before.rsplit(' ').next());
            let is_bare = before.is_some_and(|word| PREPOSITIONS.has(word) || word.ends_with(','));
            let titled = format!("the {}", &text[range.clone()]);
            if is_bare
                && matches!(
                    slot.kind,
                    PlaceholderKind::Group | PlaceholderKind::Location | PlaceholderKind::TaskLocation
                )
                && slot.kind.entries(self.outline).iter().any(|entry| self.title(slot.kind, entry) == titled)
            {
                mended.insert_str(range.start, "the ");
            }
        }
        mended
    }

    /// Its title and then its gloss.
    pub fn in_full(&self, kind: PlaceholderKind, entry: &Entry) -> String {
        self.title(kind, entry) + &self.gloss(entry).map(|gloss| format!(", {gloss}")).unwrap_or_default()
    }

    pub fn is_plural(&self, entry: &Entry) -> bool {
        entry.count().is_some() || entry.given_description().is_some_and(is_plural)
    }

    fn follows(&self, word: &str, name: &str) -> bool {
        has_word(&self.usage, &format!("{word} {name}"))
    }

    /// Whether the outline says "the NAME" of the thing itself, and not only as in "the NAME castle".
    fn is_used_with_the(&self, name: &str) -> bool {
        let phrase = format!("the {name}");
        self.usage.match_indices(&phrase).any(|(at, _)| {
            let after = &self.usage[at + phrase.len()..];
            let next = first_word(after.trim_start_matches(' ').lines().next().unwrap_or_default());
            let ends_phrase = [PREPOSITIONS, LINKS].iter().any(|class| class.has(next)) || english::is_finite(next);
            after.is_empty()
                || after.starts_with("'s")
                || after.starts_with([',', '.', ':', ';', '\n'])
                || after.starts_with(' ') && ends_phrase
        })
    }

    fn with_the(&self, kind: PlaceholderKind, name: &str, entry: &Entry) -> String {
        let first = first_word(name);
        let has_own =
            first == "The" || name.starts_with('"') || (first.starts_with(char::is_lowercase) && is_determined(name));
        let is_common = match kind {
            PlaceholderKind::Reward if !is_determined(name) => return with_article(name),
            _ if !is_determined(name) => true,
            PlaceholderKind::Giver | PlaceholderKind::Character => false,
            _ if english::up_to_head(name).into_iter().any(english::is_possessive) => false,
            PlaceholderKind::Group => !["House", "Clan"].contains(&first_word(name)),
            PlaceholderKind::TaskLocation | PlaceholderKind::Location => {
                let bare_elsewhere = ["in", "to", "at", "from", "of"].iter().any(|word| self.follows(word, name));
                let by_kind = NAMED_WITH_THE.has(head(&entry.description));
                !bare_elsewhere && (by_kind || COMMON_IN_NAMES.has(head(name)) || name.contains(" of "))
            }
            // "Skeleton Key, a key" is one of a kind, and not a proper name.
            _ if name.contains(' ') && head(name).eq_ignore_ascii_case(head(&entry.description)) => true,
            _ => name.contains(" of ") || self.follows("a", name) || self.follows("an", name),
        };
        if !has_own && (is_common || self.is_used_with_the(name)) { format!("the {name}") } else { name.to_owned() }
    }

    /// A person's `location`, as it would follow "you will find me".
    pub fn whereabouts(&self, entry: &Entry) -> Option<String> {
        let place = entry.given_location()?;
        let mut places =
            self.outline.first_task_locations.iter().chain(&self.outline.locations).chain(&self.outline.groups);
        Some(match places.find(|known| known.given_name() == Some(place)) {
            Some(known) => at(&self.title(PlaceholderKind::Location, known), known),
            None => {
                let unlisted = Entry { description: place.to_owned(), ..Entry::default() };
                at(&self.title(PlaceholderKind::Location, &unlisted), &unlisted)
            }
        })
    }
}

/// A description as someone would say it, and not as a note: "a smith, who hates rats" for "a smith, hates rats".
pub(super) fn as_spoken(about: &str) -> String {
    let about = without_gender(about);
    let mut parts = about.split(", ");
    let first = parts.next().unwrap_or_default();
    let is_known_already = |who: &str| who.starts_with("my ") && who.split(' ').count() <= 3;
    let first = match first.split_once(" who ") {
        Some((who, rest)) if is_known_already(who) => format!("{who}, who {rest}"),
        _ => first.to_owned(),
    };
    parts.filter(|part| !is_only_gender(part)).fold(first, |said, part| {
        let mut words = part.split(' ');
        let is_predicate =
            words.next().is_some_and(english::is_known_present) && words.next().is_some_and(|next| next != "of");
        format!("{said}, {}{part}", if is_predicate && !has_word(&said, "who") { "who " } else { "" })
    })
}

/// Whether `about` begins with a common noun's possessive, as in "millers' hall".
fn is_owned_by_a_kind(about: &str) -> bool {
    let first = about.split(' ').next().unwrap_or_default();
    first.starts_with(char::is_lowercase) && english::is_possessive(first)
}

pub(super) fn is_only_gender(about: &str) -> bool {
    ["a man", "a woman"].contains(&about)
}

/// Removes "male" and "female", which outlines state for a model's sake and no speaker would say.
fn without_gender(about: &str) -> String {
    let said = |about: String, gender: &str| match about.split_once(gender) {
        Some((before, after)) if !before.ends_with(char::is_alphabetic) && !is_determined(&after.to_lowercase()) => {
            before.strip_suffix(", ").map_or_else(|| format!("{before}{after}"), |before| format!("{before} {after}"))
        }
        _ => about,
    };
    ["female ", "male "].into_iter().fold(about.to_owned(), said)
}

/// `title` with the preposition that suits `place`.
pub(super) fn at(title: &str, place: &Entry) -> String {
    let noun = head(place.given_description().unwrap_or(&place.name));
    match noun {
        _ if english::says_where(title) => title.to_owned(),
        "island" | "isle" | "road" | "mountain" | "plains" | "coast" | "beach" | "ship" => format!("on {title}"),
        _ if ENCLOSING.has(noun) => format!("in {title}"),
        _ => format!("at {title}"),
    }
}
