//! What the rules say of a deed that someone is made to do.

use super::{ADULT_AGE, Rule, Rulebook, StandingId, Verb};
use crate::chronicle::{Action, Detail};

impl Rulebook {
    /// The index of the rule that records `action`: with this `detail` if one has it, and for as few people as will do.
    pub fn rule_for(&self, action: Action, detail: Option<Detail>) -> Option<usize> {
        let misfit = |rule: &Rule| {
            let event = rule.event.as_ref().filter(|_| rule.action() == Some(action) && rule.barred.is_none())?;
            Some((detail.is_some_and(|detail| !event.details.contains(&detail)), event.people[2].is_some()))
        };
        self.rules.iter().enumerate().filter_map(|(index, rule)| Some((misfit(rule)?, index))).min().map(|best| best.1)
    }

    /// Whether the subject, object or indirect object (0, 1 or 2) is sure to die of it.
    pub fn fatal_role(&self, action: Action, detail: Option<Detail>) -> Option<usize> {
        match action {
            Action::KILL => return Some(1),
            Action::DIE => return Some(0),
            _ => {}
        }
        let rule = &self.rules[self.rule_for(action, detail)?];
        let victim = rule.effects.iter().filter(|effect| effect.odds >= 1.0).find_map(|effect| match effect.verb {
            Verb::Kill => effect.other,
            Verb::Die => Some(effect.who),
            _ => None,
        });
        rule.event.as_ref()?.people.iter().position(|&role| role.is_some() && role == victim)
    }

    /// The least age of each of those three, if a rule or a group sets it.
    pub fn least_ages(&self, action: Action, detail: Option<Detail>) -> Option<[i32; 3]> {
        if action.is_of_a_standing() {
            let standing = &self.standings[self.standing_of(detail?)?];
            return Some(match standing.group.map(|kind| &self.groups[kind]) {
                Some(_) if standing.seats.is_some() => [ADULT_AGE; 3],
                Some(kind) => [kind.intake.map_or(*kind.ages.start(), |intake| intake.age); 3],
                None => [if standing.is_harmless { 0 } else { ADULT_AGE }; 3],
            });
        }
        let rule = &self.rules[self.rule_for(action, detail)?];
        let least = |role| Some(*rule.plan.iter().find(|casting| Some(casting.role) == role)?.ages.as_ref()?.start());
        Some(rule.event.as_ref()?.people.map(|role| least(role).unwrap_or(0)))
    }

    /// The greatest age of a member, if `detail` names a group whose members all come young and leave after a term.
    pub fn oldest_in_intake(&self, detail: Option<Detail>) -> Option<i32> {
        let standing = &self.standings[self.standing_of(detail?)?];
        let intake = self.groups[standing.group?].intake?;
        Some(intake.age + intake.every + standing.term.as_ref()?.end() / super::YEAR)
    }

    pub fn is_romance(&self, action: Action) -> bool {
        matches!(action, Action::COURT | Action::MARRY)
            || self.rules.iter().any(|rule| rule.is_romance && rule.action() == Some(action))
    }

    pub fn standing_of(&self, detail: Detail) -> Option<StandingId> {
        self.standings.iter().position(|standing| standing.detail == detail)
    }
}
