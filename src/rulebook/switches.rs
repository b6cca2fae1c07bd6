//! Works out what can happen, given the setting's mechanisms and content limits and the rulebooks' `off`.

use super::effects::{Effect, Verb};
use super::rule::When;
use super::{Chance, Limit, Rulebook, World};
use crate::chronicle::Action;
use crate::error::Faults;
use crate::input::unknown;

impl Rulebook {
    pub(super) fn switch_off(&mut self, names: &[String], world: &World<'_>, faults: &mut Faults) {
        let mut off = self.read_off(names, faults);
        if !self.allows(Limit::Violence) {
            off.extend([Action::ATTACK, Action::WOUND, Action::SPARE, Action::VOW, Action::RAID]);
        }
        off.extend((!self.allows(Limit::Killing)).then_some(Action::KILL));
        let is_native = |action: &Action| world.mechanisms.allow(*action, world.adopts) && !off.contains(action);
        for (odds, leads_to) in self.chances.iter_mut().zip(Chance::LEADS_TO) {
            if leads_to.first().is_some_and(|first| !is_native(first)) {
                odds.base = 0.0;
            }
        }
        let is_reached = |action: &Action| {
            let ways = || self.chances.iter().zip(Chance::LEADS_TO).filter(|(_, leads_to)| leads_to.contains(action));
            ways().next().is_none() || ways().any(|(odds, _)| odds.base > 0.0)
        };
        self.emitted = self.vocabulary.actions().map(|action| is_native(&action) && is_reached(&action)).collect();
        for action in [Action::JOIN, Action::LEAVE] {
            self.emitted[action.index()] = !self.groups.is_empty();
        }
        for action in [Action::BECOME, Action::CEASE] {
            self.emitted[action.index()] = self.standings.len() > self.groups.len();
        }
        self.emitted[Action::EXILE.index()] |= self.groups.iter().any(|group| group.intake.is_some());
        self.bar_rules(&off);
    }

    fn read_off(&self, names: &[String], faults: &mut Faults) -> Vec<Action> {
        let mut off = Vec::new();
        for name in names {
            match self.vocabulary.find_action(name) {
                None => faults.add("off", unknown("action", name, self.vocabulary.action_names())),
                Some(action) if !self.can_switch_off(action) => {
                    let fix =
                        "switch off what leads to it, lower its `chances`, or turn off its mechanism in the setting";
                    faults.add("off", format!("`{name}` follows from other events, so it cannot be off alone; {fix}"));
                }
                Some(action) => off.push(action),
            }
        }
        off
    }

    pub fn can_switch_off(&self, action: Action) -> bool {
        let is_only_of_rules = !super::Mechanisms::default().allow(action, true)
            && self.rules.iter().any(|rule| rule.action() == Some(action));
        is_only_of_rules || Chance::LEADS_TO.iter().any(|leads_to| leads_to.first() == Some(&action))
    }

    /// A rule is barred if its action or a certain effect is off. An effect that has `odds` is only dropped.
    fn bar_rules(&mut self, off: &[Action]) {
        let allows_violence = self.allows(Limit::Violence);
        // Putting another to death is a killing, however lawful.
        let needs = |effect: &Effect| {
            if effect.verb == Verb::Die && effect.who != 0 {
                Some(Action::KILL)
            } else {
                effect.records().first().copied()
            }
        };
        let is_off = |effect: &Effect| needs(effect).is_some_and(|action| off.contains(&action));
        for rule in &mut self.rules {
            rule.effects.retain(|effect| effect.odds >= 1.0 || !is_off(effect));
            let needed = rule.effects.iter().filter(|effect| is_off(effect)).filter_map(needs);
            let needed = rule.action().filter(|action| off.contains(action)).into_iter().chain(needed).next();
            rule.barred = match needed {
                Some(action) => Some(format!("`{}` is ruled out or switched off", self.vocabulary.action_name(action))),
                None if rule.is_violent && !allows_violence => Some("violence is ruled out".to_owned()),
                None if rule.odds.base == 0.0 => Some("its `odds` are 0, or its mechanism is off".to_owned()),
                None => None,
            };
        }
        // A reaction can happen once its trigger can, so go round until nothing more is found.
        let mut waiting: Vec<_> = self.rules.iter().filter(|rule| rule.barred.is_none()).collect();
        loop {
            let before = waiting.len();
            waiting.retain(|rule| {
                let shapes = match &rule.when {
                    When::Unprompted => &[],
                    When::After(shapes) => &shapes[..],
                    When::InsteadOf(shape) => std::slice::from_ref(shape),
                };
                let can_happen = shapes.iter().all(|shape| {
                    shape.actions.is_empty() || shape.actions.iter().any(|action| self.emitted[action.index()])
                });
                if can_happen {
                    let discovery = rule.discovers.then_some(Action::WITNESS);
                    rule.records().chain(discovery).for_each(|action| self.emitted[action.index()] = true);
                }
                !can_happen
            });
            if waiting.len() == before {
                break;
            }
        }
        let is_open = |&index: &usize| self.rules[index].barred.is_none();
        self.reactions.iter_mut().chain(&mut self.replacements).for_each(|rules| rules.retain(is_open));
    }
}
