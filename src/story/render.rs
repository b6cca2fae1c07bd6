//! Turns composed sentences into text: names, introductions, pronouns, agreement and spacing.

use super::cast::{Link, Sentence, Wording};
use super::english::{self, Subject};
use super::history::History;
use super::names::Names;
use super::piece::{Form, Piece, Said};
use crate::chronicle::{CharacterId, EventId};
use crate::setting::Pronouns;

/// Whose point of view the words take.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    /// Nobody's: everyone is named in full.
    Plain,
    /// A story about this character.
    About(CharacterId),
    /// A line that stands beside this character's name, and need not repeat it.
    Beside(CharacterId),
    /// This character is speaking.
    Voice(CharacterId),
}

/// Everything that is needed to put pieces into words.
pub(crate) struct Stage<'a> {
    pub history: &'a History<'a>,
    pub names: &'a Names,
    /// What each character is, such as "miller", and the event that made them so.
    pub trades: &'a [Option<(String, EventId)>],
}

/// Renders the sentences of one passage in order, remembering who has been named.
struct Narrator<'a> {
    stage: &'a Stage<'a>,
    view: View,
    own: Option<CharacterId>,
    /// Everyone in the passage, so that two who share a given name keep their full ones.
    company: Vec<CharacterId>,
    introduced: Vec<CharacterId>,
    /// Everyone named, in order and with repeats.
    recent: Vec<CharacterId>,
    /// Whom "she", "he" and "they" would be taken to mean.
    salient: [Option<CharacterId>; 3],
    line: Line,
}

#[derive(Default)]
struct Line {
    sentence: Sentence,
    /// The theme's words since the last name.
    pending: String,
    topic: Option<CharacterId>,
    agreement: Subject,
    verb_follows: bool,
    anchor: Option<EventId>,
    /// A fragment, such as an epithet, keeps its first letter as written.
    fragment: bool,
}

impl Stage<'_> {
    pub fn passage<'s>(&self, view: View, passage: impl Iterator<Item = &'s Said> + Clone) -> Vec<Sentence> {
        let mut narrator = Narrator::new(self, view, passage.clone().flat_map(Said::people).collect());
        passage.map(|said| narrator.sentence(said, false)).collect()
    }

    pub fn sentence(&self, view: View, said: &Said) -> Sentence {
        Narrator::new(self, view, said.people().collect()).sentence(said, false)
    }

    pub fn fragment(&self, view: View, said: &Said) -> Sentence {
        Narrator::new(self, view, said.people().collect()).sentence(said, true)
    }

    /// The theme's word for this kind of kin, as it applies to `who`.
    pub fn kin_word(&self, kind: &str, who: CharacterId) -> Option<&str> {
        Some(&self.history.theme.file.kin.get(kind)?[self.gender(who)])
    }

    fn gender(&self, who: CharacterId) -> usize {
        match self.names.people[who.index()].pronouns {
            Pronouns::She => 0,
            Pronouns::He => 1,
            Pronouns::They => 2,
        }
    }
}

impl<'a> Narrator<'a> {
    fn new(stage: &'a Stage<'a>, view: View, mut company: Vec<CharacterId>) -> Self {
        let (own, introduced) = match view {
            View::Plain => (None, Vec::new()),
            View::About(who) => (Some(who), Vec::new()),
            View::Beside(who) | View::Voice(who) => (Some(who), vec![who]),
        };
        company.extend(own);
        let mut salient = [None; 3];
        introduced.iter().for_each(|&who| salient[stage.gender(who)] = Some(who));
        Self { stage, view, own, company, introduced, recent: Vec::new(), salient, line: Line::default() }
    }

    fn sentence(&mut self, said: &Said, fragment: bool) -> Sentence {
        let Said { id, facts, paragraph, secret, .. } = said.clone();
        let events = said.events.iter().map(|event| event.index()).collect();
        let sentence = Sentence { id, events, facts, paragraph, secret, ..Sentence::default() };
        self.line = Line { sentence, anchor: said.anchor, fragment, ..Line::default() };
        if paragraph {
            self.salient = [None; 3];
        }
        // In "When he was thirty, Reeve came", "he" would be taken for Reeve.
        if let Some((own, other)) = self.own.zip(subject_after_opening_clause(said))
            && own != other
            && self.stage.gender(own) == self.stage.gender(other)
        {
            self.salient[self.stage.gender(own)] = None;
        }
        let names = self.stage.names;
        for (index, piece) in said.pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) | Piece::Figure(text) => self.words(text),
                Piece::Verb(verb) => self.words(&english::agree(verb, self.line.agreement)),
                Piece::Gendered(who, words) => self.words(&words[self.stage.gender(*who)]),
                Piece::Verbatim(text) => self.exact(text, None),
                Piece::Settlement => self.exact(&names.settlement, None),
                Piece::House(house) => self.exact(&names.houses[house.index()], None),
                Piece::Item(item) => self.words(&names.items[item.index()]),
                Piece::Place(place) => self.words(&names.places[place.index()]),
                Piece::Landmark(event) => self.words(names.landmarks.get(event).map_or("", String::as_str)),
                Piece::Person(who, form) => {
                    let next =
                        if let Some(Piece::Text(next)) = said.pieces.get(index + 1) { next.as_str() } else { "" };
                    let leads = self.line.pending.trim().is_empty() && self.line.sentence.wording.text.is_empty();
                    match form {
                        Form::Either if leads || english::starts_with_verb(next) => {
                            self.person(*who, Form::They, false)
                        }
                        Form::Either => self.person(*who, Form::Them, false),
                        Form::Whose if self.own == Some(*who) => self.person(*who, Form::Their, false),
                        Form::Whose => {
                            self.introduce(*who, true);
                            self.words("'s");
                            self.salient[self.stage.gender(*who)] = Some(*who);
                        }
                        _ => self.person(*who, *form, next.starts_with("'s")),
                    }
                }
            }
        }
        self.line.pending.truncate(self.line.pending.trim_end().len());
        self.flush();
        if let Some(own) = self.own.filter(|&own| self.line.topic == Some(own)) {
            self.salient[self.stage.gender(own)] = Some(own);
        }
        let mut sentence = std::mem::take(&mut self.line.sentence);
        sentence.events.sort_unstable();
        sentence.events.dedup();
        sentence
    }

    fn words(&mut self, text: &str) {
        let line = &mut self.line;
        let awaited = line.verb_follows && !text.trim().is_empty();
        line.verb_follows &= !awaited;
        let text = if awaited { english::agree_first_verb(text, line.agreement) } else { text.to_owned() };
        // Optional parts leave stray spaces and commas behind.
        for letter in text.chars() {
            let at_start = line.pending.is_empty() && line.sentence.wording.text.is_empty();
            if matches!(letter, ',' | '.' | ';' | ':' | '?' | '!') {
                line.pending.truncate(line.pending.trim_end_matches([' ', ',']).len());
            }
            if !(at_start && matches!(letter, ' ' | ',') || letter == ' ' && line.pending.ends_with(' ')) {
                let opens = if at_start {
                    !line.fragment
                } else {
                    [". ", "? ", "! "].iter().any(|stop| line.pending.ends_with(stop))
                };
                if opens { line.pending.extend(letter.to_uppercase()) } else { line.pending.push(letter) }
            }
        }
    }

    fn flush(&mut self) {
        let text = english::mend_articles(&std::mem::take(&mut self.line.pending));
        self.line.sentence.wording.text.push_str(&text);
    }

    /// Adds text that must not be tidied, linking it if it names someone else.
    fn exact(&mut self, text: &str, named: Option<CharacterId>) {
        self.flush();
        self.line.verb_follows = false;
        let Sentence { wording: Wording { text: whole, links }, mentions, .. } = &mut self.line.sentence;
        if let Some(who) = named.filter(|&who| Some(who) != self.own) {
            let (start, id) = (whole.chars().count(), self.stage.history.chronicle.labels.character(who));
            links.push(Link(start, start + text.chars().count(), id.clone()));
            if !mentions.contains(&id) {
                mentions.push(id);
            }
        }
        whole.push_str(text);
    }

    fn cite(&mut self, events: impl IntoIterator<Item = EventId>) {
        self.line.sentence.events.extend(events.into_iter().map(EventId::index));
    }

    fn person(&mut self, who: CharacterId, form: Form, possessive: bool) {
        let gender = self.stage.gender(who);
        let is_own = self.own == Some(who);
        let case =
            [Form::They, Form::Them, Form::Their, Form::Theirs, Form::Themself].iter().position(|&case| case == form);
        let speaking = self.view == View::Voice(who);
        let pronoun = match case {
            None if speaking && !matches!(form, Form::Full | Form::Given) => {
                Some(if self.line.topic.is_some() { "me" } else { "I" })
            }
            Some(case) if speaking => Some(["I", "me", "my", "mine", "myself"][case]),
            Some(case) if self.pronoun_is_clear(who, form) => Some(PRONOUNS[gender][case]),
            _ => None,
        };
        match pronoun {
            Some(word) => self.words(word),
            None if is_own || !matches!(form, Form::Introduced | Form::They | Form::Them | Form::Their) => {
                self.name(who, form)
            }
            None => self.introduce(who, possessive || form == Form::Their),
        }
        if pronoun.is_none() && matches!(form, Form::Their | Form::Theirs) {
            self.words("'s");
        }
        if form == Form::They || pronoun == Some("I") || is_own && case.is_none() {
            self.line.agreement = match pronoun {
                Some("they") => Subject::They,
                Some("I") => Subject::I,
                _ => Subject::Singular,
            };
            self.line.verb_follows = true;
        }
        if !matches!(form, Form::Their | Form::Theirs) {
            self.line.topic.get_or_insert(who);
        }
        if !speaking {
            self.salient[gender] = Some(who);
        }
    }

    fn pronoun_is_clear(&self, who: CharacterId, form: Form) -> bool {
        let gender = self.stage.gender(who);
        if form == Form::Themself {
            return true;
        }
        if !self.introduced.contains(&who) {
            return false;
        }
        let in_mind = self.salient[gender] == Some(who);
        if self.own == Some(who) {
            // "Edith struck her" cannot mean Edith.
            let struck = form == Form::Them && self.line.topic.is_some() && self.line.topic == self.salient[gender];
            return in_mind || struck || self.line.topic == Some(who) || matches!(self.view, View::Beside(_));
        }
        let rival = self.own.is_some_and(|own| self.stage.gender(own) == gender && self.view != View::Voice(own));
        // "She found Edith and struck her" cannot mean herself.
        let acts = self.line.topic == self.own
            || self.line.topic.is_none_or(|topic| topic == who) && matches!(self.view, View::Beside(_));
        let just_named = self.recent.last() == Some(&who) && self.line.sentence.wording.links.len() == 1;
        form == Form::Their || form == Form::Them && acts && just_named || in_mind && !rival
    }

    fn name(&mut self, who: CharacterId, form: Form) {
        let people = &self.stage.names.people;
        let name = &people[who.index()];
        let shared = self.company.iter().any(|&other| other != who && people[other.index()].given == name.given);
        let known = self.introduced.contains(&who);
        let brief = !shared && (form == Form::Given || known && form != Form::Full);
        self.exact(if brief { &name.given } else { &name.full }, Some(who));
        self.recent.push(who);
        if !known {
            self.introduced.push(who);
        }
    }

    /// Names `who` by what they are to the story's owner or to someone already met, or else by their trade.
    fn introduce(&mut self, who: CharacterId, possessive: bool) {
        let (stage, anchor) = (self.stage, self.line.anchor);
        let Some(own) = self.own else { return self.name(who, Form::Named) };
        let kin = |to| {
            stage
                .history
                .kinship(to, who, anchor)
                .and_then(|(kind, events)| Some((kind, stage.kin_word(kind, who)?, events)))
        };
        let known = self.introduced.contains(&who);
        if let Some((kind, word, events)) = kin(own).filter(|(kind, ..)| !known || *kind == "parent") {
            self.cite(events);
            self.person(own, Form::Their, false);
            self.words(" ");
            if kind == "parent" {
                self.introduced.push(who);
                return self.exact(word, Some(who));
            }
            self.words(&format!("{word} "));
            return self.name(who, Form::Given);
        }
        if known {
            return self.name(who, Form::Named);
        }
        let of_another = self
            .recent
            .iter()
            .rev()
            .take(3)
            .filter(|&&other| other != own && !possessive)
            .find_map(|&other| Some((other, kin(other)?)));
        if let Some((word, event)) = self.standing(own, who) {
            self.cite([event]);
            self.person(own, Form::Their, false);
            self.words(&format!(" {word} "));
        } else if let Some((other, (_, word, events))) =
            of_another.filter(|(other, _)| stage.history.kinship(own, *other, anchor).is_none())
        {
            self.cite(events);
            if self.line.topic == Some(other) && stage.gender(other) != stage.gender(own) {
                self.person(other, Form::Their, false);
            } else {
                self.name(other, Form::Named);
                self.words("'s");
            }
            self.words(&format!(" {word} "));
            return self.name(who, Form::Given);
        } else if let Some((trade, event)) =
            stage.trades[who.index()].as_ref().filter(|(_, event)| anchor.is_none_or(|anchor| *event < anchor))
            && let Some((before, after)) =
                stage.history.theme.file.introduction.as_ref().and_then(|form| form.split_once("NAME"))
            && !possessive
            && self.matters(own, who)
            && matches!(self.view, View::About(_))
            && self.line.sentence.mentions.is_empty()
        {
            self.cite([*event]);
            self.words(&before.replace("TRADE", trade));
            self.name(who, Form::Full);
            return self.words(&after.replace("TRADE", trade));
        }
        self.name(who, Form::Full);
    }

    /// Whether `who` recurs in the life of `own`, and so is worth a word of introduction.
    fn matters(&self, own: CharacterId, who: CharacterId) -> bool {
        let history = self.stage.history;
        history[own].events.iter().filter(|&&id| history[id].characters().any(|other| other == who)).count() > 3
    }

    /// What `who` last openly became to `own` before this sentence's time, if that can introduce them.
    fn standing(&self, own: CharacterId, who: CharacterId) -> Option<(&'a str, EventId)> {
        let history = self.stage.history;
        let earlier = history[own].events.iter().rev().filter(|&&id| self.line.anchor.is_none_or(|anchor| id < anchor));
        let between = |id: EventId| {
            [(Some(who), Some(own)), (Some(own), Some(who))]
                .iter()
                .position(|&pair| pair == (history[id].subject, history[id].object))
        };
        let marks = |id: EventId| {
            history
                .meaning(id)
                .filter(|meaning| meaning.makes.is_some() && (meaning.introduces || meaning.weight >= 3.0))
        };
        let (id, side, meaning) =
            earlier.filter(|&&id| !history.is_secret(id)).find_map(|&id| Some((id, between(id)?, marks(id)?)))?;
        meaning.makes.as_ref().filter(|_| meaning.introduces).map(|words| (words[side].as_str(), id))
    }
}

/// The second person in the sentence, if they stand straight after a comma.
fn subject_after_opening_clause(said: &Said) -> Option<CharacterId> {
    let mut people = said
        .pieces
        .iter()
        .enumerate()
        .filter_map(|(index, piece)| if let Piece::Person(who, _) = piece { Some((index, *who)) } else { None });
    let (index, who) = people.nth(1)?;
    matches!(&said.pieces[index - 1], Piece::Text(text) if text == ", ").then_some(who)
}

const PRONOUNS: [[&str; 5]; 3] = [
    ["she", "her", "her", "hers", "herself"],
    ["he", "him", "his", "his", "himself"],
    ["they", "them", "their", "theirs", "themself"],
];
