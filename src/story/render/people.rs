//! How a person is spoken of: by a pronoun where that is clear, and else by name, with an introduction the first time.

use super::{Narrator, View};
use crate::chronicle::{CharacterId, EventId};
use crate::story::english::Subject;
use crate::story::piece::Form;

const PRONOUNS: [[&str; 5]; 3] = [
    ["she", "her", "her", "hers", "herself"],
    ["he", "him", "his", "his", "himself"],
    ["they", "them", "their", "theirs", "themself"],
];

impl<'a> Narrator<'a> {
    pub fn person(&mut self, who: CharacterId, form: Form, possessive: bool) {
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
    pub fn introduce(&mut self, who: CharacterId, possessive: bool) {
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
