//! When a pronoun can stand for a name: only where nobody else could claim it.

use super::{Narrator, View};
use crate::chronicle::CharacterId;
use crate::story::piece::Form;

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
        } else if self.stage.history.theme.has_plots() {
            self.is_unrivalled(who, form, relative)
        } else {
            self.is_in_mind(who, form)
        }
    }

    fn is_unrivalled(&self, who: CharacterId, form: Form, relative: Option<CharacterId>) -> bool {
        let (gender, is_own) = (self.stage.gender(who), self.own == Some(who));
        let alike = |mention: &&Mention| self.stage.gender(mention.who) == gender && Some(mention.who) != relative;
        // A reader holds the last sentence in mind, and for longer the story's owner or a speaker's one topic.
        let last_own =
            self.mentions.iter().rfind(|mention| mention.who == who).filter(|_| is_own || self.is_only_one(who));
        let from = self.count.saturating_sub(1).min(last_own.map_or(usize::MAX, |mention| mention.sentence));
        let in_mind: Vec<_> = self.mentions.iter().filter(alike).filter(|mention| mention.sentence >= from).collect();
        let here = || in_mind.iter().filter(|mention| mention.sentence == self.count);
        let named_here = here().any(|mention| mention.who == who);
        if !named_here
            && (self.line.rival_leads && is_own || self.line.opens_paragraph && (form == Form::They || !is_own))
        {
            return false;
        }
        if in_mind.iter().all(|mention| mention.who == who) {
            return is_own || !in_mind.is_empty();
        }
        let floor = in_mind.iter().rfind(|mention| mention.is_subject);
        let has_floor = floor.is_some_and(|mention| mention.who == who);
        let subject = self.mentions.iter().rfind(|mention| mention.is_subject && mention.sentence == self.count);
        let rival_acts = subject.filter(|mention| mention.who != who && alike(mention));
        if let Some(rival) = rival_acts.filter(|_| form == Form::Them) {
            // In "Edith struck her" and "she found Edith and struck her", the object cannot be the subject.
            let no_third = in_mind.iter().all(|mention| mention.who == who || mention.who == rival.who);
            let just_named = here().next_back().is_some_and(|mention| mention.who == who && !mention.is_pronoun);
            return no_third && (just_named || is_own && !rival.is_pronoun);
        }
        if here().any(|mention| mention.who != who && mention.is_pronoun) {
            return false;
        }
        let rival_follows = in_mind.last().is_some_and(|mention| mention.who != who);
        has_floor
            && if is_own {
                form != Form::Them || !rival_follows
            } else {
                named_here && here().all(|mention| mention.who == who)
            }
    }

    fn is_only_one(&self, who: CharacterId) -> bool {
        let View::Voice(speaker) = self.view else { return false };
        self.company.iter().all(|&other| other == who || other == speaker)
    }

    /// The looser rule that themes without plots were written to.
    fn is_in_mind(&self, who: CharacterId, form: Form) -> bool {
        let gender = self.stage.gender(who);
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
}
