//! Refuses reactions that could set one another off without end.

use super::Rulebook;
use super::effects::Verb;
use super::rule::{Rule, When};
use super::shape::Shape;
use crate::chronicle::Action;
use crate::error::Faults;

impl Rulebook {
    pub(super) fn check_chains(&self, faults: &mut Faults) {
        let follows = |earlier: &Rule| {
            let mut later: Vec<_> = earlier.records().flat_map(|action| &self.reactions[action.index()]).collect();
            later.extend(earlier.action().iter().flat_map(|action| &self.replacements[action.index()]));
            later.into_iter().copied().filter(|&later| self.sets_off(earlier, &self.rules[later])).collect()
        };
        let next: Vec<Vec<usize>> = self.rules.iter().map(follows).collect();
        // Take away the rules that lead nowhere, until only circles and the ways into them are left.
        let mut is_left = vec![true; next.len()];
        while let Some(end) =
            (0..next.len()).rfind(|&rule| is_left[rule] && !next[rule].iter().any(|&later| is_left[later]))
        {
            is_left[end] = false;
        }
        let mut path: Vec<usize> = is_left.iter().position(|&left| left).into_iter().collect();
        while let Some(&later) = path.last().and_then(|&last| next[last].iter().find(|&&later| is_left[later])) {
            if let Some(start) = path.iter().position(|&earlier| earlier == later) {
                let names: Vec<_> =
                    path[start..].iter().chain([&later]).map(|&rule| self.rules[rule].name.as_str()).collect();
                let is_reaction = matches!(self.rules[later].when, When::After(_));
                let field = format!("actions.{}.{}", names[0], if is_reaction { "after" } else { "instead_of" });
                let fix =
                    if is_reaction { "give one of them a `delay`, a `rest` or `once`" } else { "break the circle" };
                return faults.add(&field, format!("this could go on without end ({}); {fix}", names.join(" -> ")));
            }
            path.push(later);
        }
    }

    /// Whether `earlier` can lead to `later` at once, and do so again and again.
    fn sets_off(&self, earlier: &Rule, later: &Rule) -> bool {
        let fits_event = |trigger: &Shape| {
            earlier.event.as_ref().is_some_and(|event| {
                (trigger.actions.is_empty() || event.actions.iter().any(|action| trigger.actions.contains(action)))
                    && (trigger.details.is_empty()
                        || event.details.iter().any(|detail| trigger.details.contains(detail)))
            })
        };
        match &later.when {
            When::Unprompted => false,
            When::InsteadOf(shape) => fits_event(shape),
            When::After(_) if later.delay.is_some() || later.rest > 0 => false,
            When::After(shapes) => {
                let trigger = &shapes[0];
                let by_effect = earlier.effects.iter().any(|effect| {
                    let is_named = |action: &Action| trigger.actions.is_empty() || trigger.actions.contains(action);
                    let has_detail = matches!(effect.verb, Verb::Join | Verb::Leave | Verb::Become | Verb::Cease);
                    effect.records().iter().any(is_named)
                        && (!has_detail
                            || trigger.details.is_empty()
                            || trigger.details.contains(&self.standings[effect.standing].detail))
                });
                by_effect || fits_event(trigger)
            }
        }
    }
}
