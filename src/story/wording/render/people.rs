//! How a person is spoken of: by a pronoun where that is clear, and else by name, with an introduction the first time.

use super::pronouns::Mention;
use super::{Narrator, View, text_of};
use crate::chronicle::{CharacterId, EventId};
use crate::english::{self, FIRST_PERSON, POSSESSIVE, Subject};
use crate::story::names::STRANGER;
use crate::story::wording::piece::{Form, Piece};

impl<'a> Narrator<'a> {
    /// Writes a name or pronoun for `who`. `rest` is the remainder of the sentence, which shows their part in it.
    pub fn refer(&mut self, who: CharacterId, form: Form, rest: &[Piece]) {
        let has_plots = self.renderer.history.theme.has_plots();
        let next = text_of(if has_plots { rest } else { &rest[..rest.len().min(1)] });
        let leads = self.line.is_unstarted();
        let possessive = next.starts_with(POSSESSIVE);
        let has_verb = english::opens_predicate(&next) || next == " " && matches!(rest.get(1), Some(Piece::Verb(_)));
        let is_first = self.mentions.iter().filter(|mention| mention.sentence == self.count).count() <= 1;
        let opens = leads || english::opens_clause(&self.line.pending) || is_first && self.line.pending.ends_with(", ");
        let acts =
            !possessive && (has_verb && !english::takes_object(&self.line.pending) || opens && next.starts_with(' '));
        // In "Tam, behind the counter, looked up", an aside comes before the verb.
        let acts = acts || has_plots && leads && next.starts_with(',');
        let form = match form {
            Form::Either if if has_plots { acts } else { leads || english::starts_with_verb(&next) } => Form::They,
            Form::Either if has_plots && possessive => Form::Named,
            Form::Either => Form::Them,
            Form::Whose if has_plots || self.own == Some(who) => Form::Their,
            form => form,
        };
        let is_subject =
            form == Form::They || acts && matches!(form, Form::Introduced | Form::Named | Form::Full | Form::Given);
        let is_subject = is_subject || english::opens_relative_clause(&next);
        self.line.may_introduce = !has_plots || is_subject || next.starts_with(['.', ',']);
        if form == Form::Whose {
            self.introduce(who, true);
            self.words(POSSESSIVE);
            self.salient[self.renderer.gender(who)] = Some(who);
        } else {
            self.person(who, form, possessive, None);
        }
        if is_subject && has_plots {
            self.mentions.last_mut().into_iter().filter(|last| last.who == who).for_each(|last| last.is_subject = true);
            if form != Form::They && self.own != Some(who) {
                self.line.clause.close();
            }
        }
    }

    fn person(&mut self, who: CharacterId, form: Form, possessive: bool, relative: Option<CharacterId>) {
        let gender = self.renderer.gender(who);
        let is_own = self.own == Some(who);
        let case =
            [Form::They, Form::Them, Form::Their, Form::Theirs, Form::Themself].iter().position(|&case| case == form);
        let speaking = self.view == View::Voice(who);
        let pronoun = match case {
            None if speaking && !matches!(form, Form::Full | Form::Given) => {
                Some(if self.line.topic.is_some() { "me" } else { "I" })
            }
            Some(case) if speaking => Some(FIRST_PERSON[case]),
            Some(case) if self.pronoun_is_clear(who, form, relative) => Some(self.renderer.pronoun(who, case)),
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
            self.words(POSSESSIVE);
        }
        if form == Form::They || pronoun == Some("I") || is_own && case.is_none() {
            self.line.clause.begin(match pronoun {
                Some("they") => Subject::They,
                Some("I") => Subject::I,
                _ => Subject::Singular,
            });
        }
        if !matches!(form, Form::Their | Form::Theirs) {
            self.line.topic.get_or_insert(who);
        }
        if !speaking {
            self.salient[gender] = Some(who);
            self.mentions.push(Mention { who, sentence: self.count, is_subject: false, is_pronoun: pronoun.is_some() });
        }
    }

    fn name(&mut self, who: CharacterId, form: Form) {
        let people = &self.renderer.names.people;
        let name = &people[who.index()];
        let shared = self.company.iter().any(|&other| other != who && people[other.index()].given == name.given);
        let known = self.introduced.contains(&who);
        let is_short = !shared && (form == Form::Given || known && form != Form::Full);
        let text = if is_short { &name.given } else { &name.full };
        let opens = self.line.is_unstarted() && !self.line.fragment || self.line.stopped;
        self.exact(&if opens && text == STRANGER { english::capitalised(text) } else { text.clone() }, Some(who));
        self.recent.push(who);
        if !known {
            self.introduced.push(who);
        }
    }

    /// Names `who` by what they are to the story's owner or to someone already met, or else by their trade.
    fn introduce(&mut self, who: CharacterId, possessive: bool) {
        let (renderer, anchor) = (self.renderer, self.line.anchor);
        let Some(own) = self.own else { return self.name(who, Form::Named) };
        let tells_death =
            renderer.history[who].death.is_some_and(|death| self.line.sentence.events.contains(&death.index()));
        let kin = |to| {
            let (kind, events) = renderer.history.kinship(to, who, anchor)?;
            let word = renderer.kin_word(to, who, kind)?;
            let is_late = kind == "spouse"
                && renderer.history.theme.has_plots()
                && !tells_death
                && renderer.history.outlived(to, who, anchor);
            Some((kind, if is_late { english::late(&word) } else { word }, events))
        };
        let known = self.introduced.contains(&who);
        if let Some((kind, word, events)) = kin(own).filter(|(kind, ..)| !known || *kind == "parent") {
            self.cite(events);
            self.person(own, Form::Their, false, Some(who));
            self.words(" ");
            if kind == "parent" {
                self.introduced.push(who);
                return self.exact(&word, Some(who));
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
            self.person(own, Form::Their, false, Some(who));
            self.words(&format!(" {word} "));
        } else if let Some((other, (_, word, events))) =
            of_another.filter(|(other, _)| renderer.history.kinship(own, *other, anchor).is_none())
        {
            self.cite(events);
            if renderer.history.theme.has_plots()
                || self.line.topic == Some(other) && renderer.gender(other) != renderer.gender(own)
            {
                self.person(other, Form::Their, false, Some(who));
            } else {
                self.name(other, Form::Named);
                self.words(POSSESSIVE);
            }
            self.words(&format!(" {word} "));
            return self.name(who, Form::Given);
        } else if let Some((trade, event)) =
            renderer.trades[who.index()].as_ref().filter(|(_, event)| anchor.is_none_or(|anchor| *event < anchor))
            && let Some((before, after)) =
                renderer.history.theme.file.introduction.as_ref().and_then(|form| form.split_once("NAME"))
            && !possessive
            && self.line.may_introduce
            && !(renderer.history.theme.has_plots() && self.has_a_trade_like(own, trade))
            && self.matters(own, who)
            && matches!(self.view, View::About(_))
            && self.line.sentence.mentions.is_empty()
        {
            self.cite([*event]);
            self.gave_trade = true;
            self.words(&before.replace("TRADE", trade));
            self.name(who, Form::Full);
            return self.words(&after.replace("TRADE", trade));
        }
        self.name(who, Form::Full);
    }

    /// Whether the story has already given a trade, or the owner has this one. Either way it would confuse a reader.
    fn has_a_trade_like(&self, own: CharacterId, trade: &str) -> bool {
        self.gave_trade || self.renderer.trades[own.index()].as_ref().is_some_and(|(own, _)| own == trade)
    }

    /// Whether `who` recurs in the life of `own`, and so is worth a word of introduction.
    fn matters(&self, own: CharacterId, who: CharacterId) -> bool {
        let history = self.renderer.history;
        history[own].events.iter().filter(|&&id| history[id].characters().any(|other| other == who)).count() > 3
    }

    /// A word to introduce `who`, such as "mentor", and the latest earlier public event that made them that to `own`.
    fn standing(&self, own: CharacterId, who: CharacterId) -> Option<(&'a str, EventId)> {
        let history = self.renderer.history;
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
