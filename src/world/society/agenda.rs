//! Follow-ups that are scheduled for years later: a venture's outcome, a debt falling due, an apology.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rand::RngExt;

use serde::{Deserialize, Serialize};

use super::World;
use crate::chronicle::{CharacterId, EventId};
use crate::rulebook::YEAR;

/// A kind of scheduled follow-up. The method that `run_due_steps` calls for it says what `who` and `other` are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Step {
    Remorse,
    SecondApology,
    WeighSecret,
    Hearing,
    DebtFallsDue,
    Requital,
    VentureEnds,
    SecondVenture,
    RivalryEnds,
    Rebuilding,
    Suspicion,
    OldFlame,
    IllnessEnds,
    Reckoning,
    Dotage,
    PromiseFallsDue,
    PromiseRemembered,
}

/// The people and the event that a scheduled `Step` is about. If it concerns one person, `other` equals `who`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Matter {
    pub who: CharacterId,
    pub other: CharacterId,
    /// The event that set it in motion.
    pub since: EventId,
}

/// Matters by the day on which they are due.
pub(super) type Agenda = BinaryHeap<Reverse<(i32, Step, Matter)>>;

impl World {
    /// Schedules `step` for a random time in `years` from now. It is dropped if `who` is then dead, away or under age.
    pub(super) fn schedule(
        &mut self,
        years: Range<i32>,
        step: Step,
        who: CharacterId,
        other: CharacterId,
        since: EventId,
    ) {
        let due = self.day + 1 + self.random.random_range(years.start * YEAR..years.end * YEAR);
        self.agenda.push(Reverse((due, step, Matter { who, other, since })));
    }

    /// Runs each scheduled step that has fallen due.
    pub(super) fn run_due_steps(&mut self) {
        while let Some(&Reverse((_, step, matter))) = self.agenda.peek().filter(|next| next.0.0 <= self.day) {
            self.agenda.pop();
            if !self.is_free_adult(matter.who) {
                continue;
            }
            match step {
                Step::Remorse => self.apologise(matter, true),
                Step::SecondApology => self.apologise(matter, false),
                Step::WeighSecret => self.weigh_secret(matter),
                Step::Hearing => self.hear_quarrel(matter),
                Step::DebtFallsDue => self.call_in_debt(matter),
                Step::Requital => self.requite(matter),
                Step::VentureEnds => self.end_venture(matter),
                Step::SecondVenture => self.begin_venture(matter.who, Some(matter.since)),
                Step::RivalryEnds => self.end_rivalry(matter),
                Step::Rebuilding => self.rebuild(matter),
                Step::Suspicion => self.discover_affair(matter),
                Step::OldFlame => self.seek_old_flame(matter),
                Step::IllnessEnds => self.end_long_illness(matter),
                Step::Reckoning => self.reform_or_relapse(matter),
                Step::Dotage => self.take_in_parent(matter),
                Step::PromiseFallsDue => self.keep_promise(matter),
                Step::PromiseRemembered => self.remember_promise(matter),
            }
        }
    }
}
