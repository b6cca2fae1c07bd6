//! Decides when a pronoun may replace a name: only where it could not be taken for someone else.

use super::{Narrator, View};
use crate::chronicle::CharacterId;
use crate::english;
use crate::story::wording::piece::Form;

/// One reference to a person in a passage.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub who: CharacterId,
    /// Which sentence of the passage it is in.
    pub sentence: usize,
    pub is_subject: bool,
    pub is_pronoun: bool,
}

impl Narrator<'_> {
    /// `relative` is about to be named by their tie to `who` ("her mother"), and so cannot be taken for `who`.
    pub(super) fn pronoun_is_clear(&self, who: CharacterId, form: Form, relative: Option<CharacterId>) -> bool {
        if form == Form::Themself {
            true
        } else if !self.introduced.contains(&who) {
            false
        } else if self.renderer.history.theme.has_plots() {
            self.is_unrivalled(who, form, relative)
        } else {
            self.is_in_mind(who, form)
        }
    }

    /// The rule for themes with plots: `who` was mentioned lately, and nobody with the same pronouns competes.
    fn is_unrivalled(&self, who: CharacterId, form: Form, relative: Option<CharacterId>) -> bool {
        let (gender, is_own) = (self.renderer.gender(who), self.own == Some(who));
        let Some(last) = self.mentions.iter().rposition(|mention| mention.who == who) else { return false };
        let last_sentence = self.mentions[last].sentence;
        let is_here = last_sentence == self.count;
        // A pronoun reaches back one sentence; three for the owner; any number for the only other person in a speech.
        let is_forgotten = self.count - last_sentence > if is_own { 3 } else { 1 } && !self.is_only_one(who);
        let is_new_paragraph = last_sentence < self.paragraph_start;
        if relative.is_none() && (is_forgotten || is_new_paragraph) || !is_here && is_own && self.line.rival_leads {
            return false;
        }
        let is_rival = |mention: &&Mention| {
            mention.who != who && self.renderer.gender(mention.who) == gender && Some(mention.who) != relative
        };
        let from = last_sentence.min(self.count - 1);
        let rivals: Vec<_> = self.mentions.iter().filter(is_rival).filter(|mention| mention.sentence >= from).collect();
        let Some(rival) = rivals.last() else { return true };
        let rival_is_here = rival.sentence == self.count;
        let rival_follows = self.mentions[last..].iter().any(|mention| is_rival(&mention));
        let subject =
            self.mentions.iter().rfind(|mention| mention.is_subject && self.renderer.gender(mention.who) == gender);
        if let Some(doer) =
            subject.filter(|mention| form == Form::Them && mention.sentence == self.count && is_rival(mention))
        {
            // In "Edith struck her" and "she found Edith and struck her", the object cannot be the subject.
            let is_plain = rivals.iter().all(|rival| rival.who == doer.who)
                && !english::has_subordinate_clause(&self.line.pending);
            return is_plain
                && (is_here && !rival_follows && !self.mentions[last].is_pronoun || is_own && !doer.is_pronoun);
        }
        if rivals.iter().any(|rival| rival.sentence == self.count && rival.is_pronoun) {
            return false;
        }
        if !rival_is_here && (is_here || is_own && relative.is_some()) {
            return true;
        }
        let is_subject = subject.is_some_and(|mention| mention.who == who && mention.sentence + 1 >= self.count);
        match (is_own, rival_follows) {
            (false, _) => false,
            (true, false) => is_subject || rival.sentence < last_sentence,
            // "She lent Edith money. She waited" keeps its subject, but a pronoun further in could be either.
            (true, true) => is_subject && form != Form::Them && (is_here || self.line.is_unstarted()),
        }
    }

    fn is_only_one(&self, who: CharacterId) -> bool {
        let View::Voice(speaker) = self.view else { return false };
        self.company.iter().all(|&other| other == who || other == speaker)
    }

    /// The looser rule for themes without plots, kept so that their wording does not change.
    fn is_in_mind(&self, who: CharacterId, form: Form) -> bool {
        let gender = self.renderer.gender(who);
        let in_mind = self.salient[gender] == Some(who);
        if self.own == Some(who) {
            // "Edith struck her" cannot mean Edith.
            let struck = form == Form::Them && self.line.topic.is_some() && self.line.topic == self.salient[gender];
            return in_mind || struck || self.line.topic == Some(who) || matches!(self.view, View::Beside(_));
        }
        let rival = self.own.is_some_and(|own| self.renderer.gender(own) == gender && self.view != View::Voice(own));
        // "She found Edith and struck her" cannot mean herself.
        let acts = self.line.topic == self.own
            || self.line.topic.is_none_or(|topic| topic == who) && matches!(self.view, View::Beside(_));
        let just_named = self.recent.last() == Some(&who) && self.line.sentence.wording.links.len() == 1;
        form == Form::Their || form == Form::Them && acts && just_named || in_mind && !rival
    }
}
