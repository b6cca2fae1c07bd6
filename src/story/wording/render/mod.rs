//! Turns composed sentences into text: agreement, spacing and links.

mod people;
mod pronouns;

use crate::cast::{Link, Sentence, Wording};
use crate::chronicle::{CharacterId, EventId, ItemId, Pronouns};
use crate::english::{self, Clause};
use crate::story::history::History;
use crate::story::names::Names;
use crate::story::wording::piece::{Composed, Form, Piece};
use pronouns::Mention;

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
pub(crate) struct Renderer<'a> {
    pub history: &'a History<'a>,
    pub names: &'a Names,
    /// What each character is, such as "miller", and the event that made them so.
    pub trades: &'a [Option<(String, EventId)>],
}

/// Renders the sentences of one passage in order, remembering who has been named.
struct Narrator<'a> {
    renderer: &'a Renderer<'a>,
    view: View,
    /// Whom the passage is about, or who speaks it.
    own: Option<CharacterId>,
    /// Everyone in the passage, so that two who share a given name keep their full ones.
    company: Vec<CharacterId>,
    /// Those already introduced, who can now go by a short name or a pronoun.
    introduced: Vec<CharacterId>,
    /// Everyone named, in order and with repeats.
    recent: Vec<CharacterId>,
    /// Whom "she", "he" and "they" would be taken to mean.
    salient: [Option<CharacterId>; 3],
    /// Each reference so far to anyone but a speaker.
    mentions: Vec<Mention>,
    /// The number of the current sentence, from 1.
    count: usize,
    /// The number of the current paragraph's first sentence, or 0 in the first paragraph.
    paragraph_start: usize,
    /// Somebody has been introduced by their trade.
    gave_trade: bool,
    /// The item that was named last.
    item: Option<ItemId>,
    line: Line,
}

/// The state of the sentence being rendered.
#[derive(Default)]
struct Line {
    sentence: Sentence,
    /// The theme's words since the last name.
    pending: String,
    /// The first person mentioned, other than by a possessive pronoun.
    topic: Option<CharacterId>,
    clause: Clause,
    /// The last words ended a sentence.
    stopped: bool,
    /// The subject comes after an opening clause and shares the owner's pronouns, so a pronoun there is ambiguous.
    rival_leads: bool,
    /// The name being written stands where a trade can be added to it: "Tam the miller".
    may_introduce: bool,
    /// See `Composed::anchor`.
    anchor: Option<EventId>,
    /// A fragment, such as an epithet, keeps its first letter as written.
    fragment: bool,
}

impl Line {
    fn is_unstarted(&self) -> bool {
        self.pending.trim().is_empty() && self.sentence.wording.text.is_empty()
    }
}

impl<'a> Renderer<'a> {
    pub fn passage<'s>(&self, view: View, passage: impl Iterator<Item = &'s Composed> + Clone) -> Vec<Sentence> {
        let mut narrator = Narrator::new(self, view, passage.clone().flat_map(Composed::people).collect());
        passage.map(|composed| narrator.sentences(composed)).collect()
    }

    pub fn sentence(&self, view: View, composed: &Composed) -> Sentence {
        Narrator::new(self, view, composed.people().collect()).sentences(composed)
    }

    pub fn fragment(&self, view: View, composed: &Composed) -> Sentence {
        Narrator::new(self, view, composed.people().collect()).sentence(composed, true)
    }

    /// The theme's word for what `other` is to `who`, as their `kind` of kin.
    pub fn kin_word(&self, who: CharacterId, other: CharacterId, kind: &str) -> Option<String> {
        self.history.kin_words(who, other, kind)?.into_iter().nth(self.gender(other))
    }

    /// The index of `who`'s pronouns in lists of words for she, he and they.
    pub fn gender(&self, who: CharacterId) -> usize {
        self.names.people[who.index()].pronouns.gender()
    }

    /// One of the five forms of `who`'s pronouns.
    pub fn pronoun(&self, who: CharacterId, form: usize) -> &'a str {
        match &self.names.people[who.index()].pronouns {
            Pronouns::Own(forms) => &forms[form],
            usual => english::PRONOUNS[usual.gender()][form],
        }
    }
}

impl<'a> Narrator<'a> {
    fn new(renderer: &'a Renderer<'a>, view: View, mut company: Vec<CharacterId>) -> Self {
        let (own, introduced) = match view {
            View::Plain => (None, Vec::new()),
            View::About(who) => (Some(who), Vec::new()),
            View::Beside(who) | View::Voice(who) => (Some(who), vec![who]),
        };
        company.extend(own);
        let mut salient = [None; 3];
        introduced.iter().for_each(|&who| salient[renderer.gender(who)] = Some(who));
        let beside = own.filter(|&own| view == View::Beside(own));
        let mentions =
            beside.map(|who| Mention { who, sentence: 0, is_subject: true, is_pronoun: false }).into_iter().collect();
        Self {
            renderer,
            view,
            own,
            company,
            introduced,
            recent: Vec::new(),
            salient,
            mentions,
            count: 1,
            paragraph_start: 0,
            gave_trade: false,
            item: None,
            line: Line::default(),
        }
    }

    /// Renders a line that may hold several sentences, and joins them into one `Sentence`.
    fn sentences(&mut self, composed: &Composed) -> Sentence {
        let parts = if self.renderer.history.theme.has_plots() { composed.sentences() } else { Vec::new() };
        let Some((first, rest)) = parts.split_first().filter(|_| parts.len() > 1) else {
            return self.sentence(composed, false);
        };
        let mut whole = self.sentence(first, false);
        for part in rest {
            let Sentence { wording, events, mentions, .. } = self.sentence(part, false);
            whole.wording.text.push(' ');
            let start = whole.wording.text.chars().count();
            whole.wording.text += &wording.text;
            whole.wording.links.extend(wording.links.into_iter().map(|link| Link {
                start: start + link.start,
                end: start + link.end,
                ..link
            }));
            whole.events.extend(events);
            whole.mentions.extend(mentions.into_iter().filter(|id| !whole.mentions.contains(id)).collect::<Vec<_>>());
        }
        whole.events.sort_unstable();
        whole.events.dedup();
        whole
    }

    fn sentence(&mut self, composed: &Composed, fragment: bool) -> Sentence {
        let Composed { id, facts, paragraph, secret, .. } = composed.clone();
        let events = composed.events.iter().map(|event| event.index()).collect();
        let sentence = Sentence { id, events, facts, paragraph, secret, ..Sentence::default() };
        self.line = Line { sentence, anchor: composed.anchor, fragment, ..Line::default() };
        if paragraph {
            self.salient = [None; 3];
            self.paragraph_start = self.count;
        }
        // In "When he was thirty, Reeve came", "he" would be taken for Reeve.
        if let Some((own, other)) = self.own.zip(subject_after_opening_clause(composed))
            && own != other
            && self.renderer.gender(own) == self.renderer.gender(other)
        {
            self.salient[self.renderer.gender(own)] = None;
        }
        let is_rival = |other| {
            self.own.is_some_and(|own| own != other && self.renderer.gender(own) == self.renderer.gender(other))
        };
        self.line.rival_leads = subject_after_opening_words(composed).is_some_and(is_rival);
        let names = self.renderer.names;
        for (index, piece) in composed.pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) | Piece::Figure(text) => self.words(text),
                Piece::Verb(verb) => self.words(&english::agree(verb, self.line.clause.subject)),
                Piece::Gendered(who, words) => self.words(&words[self.renderer.gender(*who)]),
                Piece::Verbatim(text) => self.exact(text, None),
                Piece::Settlement => self.exact(&names.settlement, None),
                Piece::House(house) => self.exact(&names.houses[house.index()], None),
                Piece::Group(group) => self.words(&names.groups[group.index()]),
                Piece::Item(item) => self.name_item(*item),
                Piece::Place(place) => self.words(&names.places[place.index()]),
                Piece::Landmark(event) => self.words(names.landmarks.get(event).map_or("", String::as_str)),
                Piece::Person(who, form) => self.refer(*who, *form, &composed.pieces[index + 1..]),
            }
        }
        self.count += 1;
        self.line.pending.truncate(self.line.pending.trim_end().len());
        self.flush();
        if let Some(own) = self.own.filter(|&own| self.line.topic == Some(own)) {
            self.salient[self.renderer.gender(own)] = Some(own);
        }
        let mut sentence = std::mem::take(&mut self.line.sentence);
        sentence.events.sort_unstable();
        sentence.events.dedup();
        // A large cast keeps a million sentences.
        sentence.wording.text.shrink_to_fit();
        sentence
    }

    fn name_item(&mut self, item: ItemId) {
        let Renderer { history, names, .. } = self.renderer;
        let is_known = self.item.replace(item) == Some(item) && history.theme.has_plots();
        let name = &names.items[item.index()];
        self.words(english::shortened(name).filter(|_| is_known).as_ref().unwrap_or(name));
    }

    fn words(&mut self, text: &str) {
        let line = &mut self.line;
        let text = line.clause.follow(text);
        // Optional parts leave stray spaces and commas behind.
        for (index, letter) in text.chars().enumerate() {
            let at_start = line.pending.is_empty() && line.sentence.wording.text.is_empty();
            if matches!(letter, ',' | '.' | ';' | ':' | '?' | '!') {
                line.pending.truncate(line.pending.trim_end_matches([' ', ',']).len());
            }
            let so_far = if line.pending.is_empty() { &line.sentence.wording.text } else { &line.pending };
            // The stop of "D.A." also ends the sentence.
            if index == 0 && letter == '.' && so_far.ends_with('.') {
                line.stopped = true;
            } else if !(at_start && matches!(letter, ' ' | ',') || letter == ' ' && line.pending.ends_with(' ')) {
                let opens = if at_start { !line.fragment } else { line.stopped && line.pending.ends_with(' ') };
                // A capital goes after an opening quotation mark.
                let opens = opens
                    || !line.fragment
                        && line.sentence.wording.text.is_empty()
                        && ["\"", "“"].contains(&line.pending.as_str());
                if opens {
                    line.pending.extend(letter.to_uppercase())
                } else {
                    line.pending.push(letter)
                }
                line.stopped = english::ends_with_stop(&line.pending) || line.stopped && letter == ' ';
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
        self.line.clause.pass_name();
        self.line.stopped = false;
        let Sentence { wording: Wording { text: whole, links }, mentions, .. } = &mut self.line.sentence;
        if let Some(who) = named.filter(|&who| Some(who) != self.own) {
            let (start, id) = (whole.chars().count(), self.renderer.history.chronicle.labels.character(who));
            links.reserve_exact(1);
            links.push(Link { start, end: start + text.chars().count(), character: id.clone() });
            if !mentions.contains(&id) {
                mentions.reserve_exact(1);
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
fn subject_after_opening_clause(composed: &Composed) -> Option<CharacterId> {
    let mut people = composed
        .pieces
        .iter()
        .enumerate()
        .filter_map(|(index, piece)| if let Piece::Person(who, _) = piece { Some((index, *who)) } else { None });
    let (index, who) = people.nth(1)?;
    matches!(&composed.pieces[index - 1], Piece::Text(text) if text == ", ").then_some(who)
}

/// The second person in the sentence, if the first is in its opening words and the second is the subject after them.
fn subject_after_opening_words(composed: &Composed) -> Option<CharacterId> {
    let mut people = composed.pieces.iter().enumerate().filter(|(_, piece)| matches!(piece, Piece::Person(..)));
    let ((first, _), (second, &Piece::Person(who, form))) = (people.next()?, people.next()?) else { return None };
    let opening = text_of(&composed.pieces[..first]).to_lowercase();
    let is_subject = form == Form::They || english::opens_predicate(&text_of(&composed.pieces[second + 1..]));
    (is_subject && english::opens_time_clause(&opening)).then_some(who)
}

/// The theme's words at the start of `pieces`.
fn text_of(pieces: &[Piece]) -> String {
    pieces.iter().map_while(|piece| if let Piece::Text(text) = piece { Some(text.as_str()) } else { None }).collect()
}
