//! Explains each of an outline's people, places and things where the speech first names it.

use super::english::{self, first_word, sentence};
use super::things::Things;
use super::words::{DETERMINERS, PEOPLES};
use super::{Speech, UNMENTIONED};
use crate::english::capitalised;
use crate::quest::outline::Entry;
use crate::quest::text::filter::has_word;
use crate::quest::text::numbers;
use crate::quest::text::placeholders::{PlaceholderKind, Placeholders, aliases};

impl<'a> Speech<'a> {
    /// Adds a sentence, and explains whatever it is the first to name: within it if the name ends it, or else after.
    pub(super) fn say(&mut self, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        let mut text = self.things.with_articles(text.trim(), self.table);
        let last = self.table.mentions(&text).pop().map(|(range, _)| range).filter(|range| range.end == text.len());
        // In "A and B, a thief", the gloss (the explanation of a name) would seem to describe both.
        let last = last.filter(|range| !text[..range.start].ends_with(" and "));
        let closing = last.and_then(|range| {
            let is_it = |entry: &Entry| entry.given_name() == Some(&text[range.clone()]) && entry.count().is_none();
            self.unexplained.iter().position(|(_, entry)| is_it(entry))
        });
        // A second gloss in one sentence would leave it unclear what is being explained.
        let last_sentence = text.rsplit(". ").next().unwrap_or_default();
        let has_gloss = last_sentence.split(", ").skip(1).any(|part| DETERMINERS.has(first_word(part)));
        let reads_well = |index: &usize| {
            self.things
                .gloss(self.unexplained[*index].1)
                .is_some_and(|gloss| !has_gloss && DETERMINERS.has(first_word(&gloss)))
        };
        let inline = closing.filter(reads_well).map(|index| self.unexplained.remove(index));
        if let Some(gloss) = inline.and_then(|(_, entry)| self.things.gloss(entry)) {
            text = format!("{text}, {gloss}");
        }
        let space = if self.text.is_empty() || self.text.ends_with('\n') { "" } else { " " };
        self.text += &format!("{space}{}", sentence(&text));
        let mut due: Vec<_> =
            self.unexplained.extract_if(.., |(_, entry)| names(self.table, &self.things, &text, entry)).collect();
        due.sort_by_key(|(_, entry)| text.find(entry.given_name().unwrap_or_default()));
        inline.into_iter().for_each(|(kind, entry)| self.say_whereabouts(kind, entry));
        due.into_iter().for_each(|(kind, entry)| self.explain(kind, entry));
    }

    fn explain(&mut self, kind: PlaceholderKind, entry: &'a Entry) {
        let one = Entry { amount: None, ..entry.clone() };
        let title = self.things.title(kind, &one);
        let last_of_name = title.split(" of ").next().and_then(|name| name.rsplit(' ').next()).unwrap_or_default();
        let is_people = PEOPLES.has(english::head(&entry.description)) && title.split(' ').count() == 2;
        let is_plural = self.things.is_plural(&one)
            || kind != PlaceholderKind::Character
                && title.starts_with("the ")
                && (english::looks_plural(last_of_name) || is_people);
        let is_pair = title.contains(" and ") || aliases(&entry.name).len() > 1;
        let is_one_thing = !english::is_plural(&title) && !title.starts_with("the ") && !is_pair;
        // Skip the gloss if the last sentence has just said the same of this entry.
        match self
            .things
            .gloss(entry)
            .filter(|gloss| !self.text.ends_with(&format!(" is {gloss}.")) || !self.opened_with(entry))
        {
            Some(gloss) if is_plural && is_pair && self.text.ends_with(&format!("{title}.")) => {
                self.say(&format!("they are {gloss}"));
            }
            Some(gloss) if is_plural && is_one_thing => self.say(&format!("{title} is the name for {gloss}")),
            Some(gloss) => self.say(&format!("{title} {} {gloss}", if is_plural { "are" } else { "is" })),
            None if aliases(&entry.name).len() > 1 => self.say(&format!("I mean {title}")),
            None => {}
        }
        let counted = |count: u64| has_word(&self.text, &numbers::grouped(count));
        if entry.count().is_some_and(|count| !counted(count) && !self.will_say(count)) {
            self.say(&format!("It is a matter of {}", self.things.title(kind, entry)));
        }
        self.say_whereabouts(kind, entry);
    }

    /// Whether the last sentence begins with the name of `entry`.
    fn opened_with(&self, entry: &Entry) -> bool {
        let last = self.text.rsplit('\n').next().and_then(|line| line.rsplit(". ").next()).unwrap_or_default();
        aliases(&entry.name).first().is_some_and(|name| last.starts_with(name))
    }

    /// Whether the objective or a task gives this number.
    fn will_say(&self, number: u64) -> bool {
        let outline = self.things.outline;
        outline
            .first_tasks
            .iter()
            .chain([&outline.objective])
            .any(|task| numbers::figures(task).any(|figure| figure == number))
    }

    fn say_whereabouts(&mut self, kind: PlaceholderKind, entry: &'a Entry) {
        let outline = self.things.outline;
        let is_task_place = |place: &str| {
            outline
                .first_task_locations
                .iter()
                .any(|known| known.given_name().unwrap_or(&known.description).starts_with(place))
        };
        if entry.given_location().is_some_and(|place| !is_task_place(place))
            && let Some(place) = self.things.whereabouts(entry)
        {
            let title = self.things.title(kind, entry);
            let who = title.split([',', '(']).next().unwrap_or_default().trim();
            if has_word(&place, who) && self.text.contains(&place) {
                return;
            }
            let text = self.word(&["You will find {}", "Look for {}"], who);
            self.say(&format!("{text} {place}"));
        }
    }

    pub(super) fn has_named(&self, entry: &Entry) -> bool {
        names(self.table, &self.things, &self.text, entry)
    }

    /// Mentions the `wanted` entries not yet named. Those in another's description go last, as it may name them first.
    pub(super) fn mention_the_rest(&mut self, wanted: impl Fn(&Entry) -> bool) {
        loop {
            let waits = |entry: &Entry| {
                let mut others = self.unexplained.iter().map(|(_, other)| other).filter(|other| **other != entry);
                entry.given_name().is_some_and(|name| others.any(|other| has_word(&other.description, name)))
            };
            let left = (0..self.unexplained.len()).filter(|&index| wanted(self.unexplained[index].1));
            let Some(next) = left.min_by_key(|&index| waits(self.unexplained[index].1)) else { return };
            let (kind, entry) = self.unexplained.remove(next);
            self.say_one(UNMENTIONED, &self.things.in_full(kind, entry));
            self.say_whereabouts(kind, entry);
        }
    }
}

/// Whether `text` names `entry`, or gives the whole description of one without a name.
fn names(table: &Placeholders, things: &Things, text: &str, entry: &Entry) -> bool {
    let Some(name) = entry.given_name() else {
        return has_word(&text.to_lowercase(), &things.about(entry).unwrap_or_default().to_lowercase());
    };
    let aliases = aliases(name);
    let is_listed = |alias: &&str| table.slots().iter().any(|slot| slot.text == *alias);
    let mentioned = table
        .mentions(text)
        .iter()
        .any(|(range, _)| aliases.iter().any(|alias| capitalised(alias) == capitalised(&text[range.clone()])));
    mentioned || aliases.iter().any(|alias| !is_listed(alias) && has_word(&text.to_lowercase(), &alias.to_lowercase()))
}
