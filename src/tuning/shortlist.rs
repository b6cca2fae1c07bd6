//! The best finished worlds that a search has seen.

use super::options::PERFECT;
use crate::error::{Error, Result};
use crate::setting::{Aim, Goal, Outcome, Setting};
use crate::world::Route;

/// How many worlds that meet the setting are compared for their stories.
const LENGTH: usize = 6;
/// Fewer are compared if replaying them would take more turns than this.
const MOST_AGENT_DAYS: u64 = 5_000_000;
/// Or if their histories could have more events than this in all.
const MOST_EVENTS: u64 = 1_000_000;

/// Those that meet the setting come first, and then the higher scores.
#[derive(Default)]
pub(crate) struct Shortlist(Vec<(Route, Outcome)>);

impl Shortlist {
    pub fn add(&mut self, route: Route, outcome: Outcome) {
        let rank = |outcome: &Outcome| (outcome.all_met(), outcome.score);
        let place = self.0.partition_point(|(_, listed)| rank(listed) >= rank(&outcome));
        self.0.insert(place, (route, outcome));
        self.0.truncate(LENGTH);
    }

    pub fn best(&self) -> Option<&(Route, Outcome)> {
        self.0.first()
    }

    pub fn is_met(&self) -> bool {
        self.best().is_some_and(|(_, outcome)| outcome.all_met())
    }

    /// Whether it has as many worlds that meet the setting as will be compared, and no other could score higher.
    pub fn is_full(&self, setting: &Setting) -> bool {
        let Some((_, best)) = self.best().filter(|_| setting.goals.iter().all(Goal::is_a_number)) else { return false };
        self.0.get(affordable_rivals(best, setting)).is_some_and(|(_, last)| last.all_met() && last.score >= PERFECT)
    }

    /// The best, and then those that serve the goals as well as it does, if it meets them all.
    pub fn finish(self, setting: &Setting) -> Result<(Route, Outcome, Vec<Route>)> {
        let mut listed = self.0.into_iter();
        let (route, best) = listed.next().ok_or_else(|| Error::failed("no world was tried"))?;
        let is_open_ended = setting.goals.iter().any(|goal| goal.aim == Aim::Maximize);
        let rivals =
            listed.take_while(|(_, outcome)| outcome.all_met() && (!is_open_ended || outcome.score == best.score));
        let rivals = rivals.take(affordable_rivals(&best, setting)).map(|(route, _)| route).collect();
        Ok((route, best, rivals))
    }
}

fn affordable_rivals(best: &Outcome, setting: &Setting) -> usize {
    let (turns, events) = (best.census.agent_days.max(1), setting.world.events_when_full().max(1));
    (MOST_AGENT_DAYS / turns).min(MOST_EVENTS / events).clamp(1, LENGTH as u64) as usize - 1
}
