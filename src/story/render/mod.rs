//! Turns composed sentences into text: agreement, spacing and links.

mod people;

use super::cast::{Link, Sentence, Wording};
use super::english::{self, Subject};
use super::history::History;
use super::names::Names;
use super::piece::{Form, Piece, Said};
use crate::chronicle::{CharacterId, EventId, Pronouns};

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
