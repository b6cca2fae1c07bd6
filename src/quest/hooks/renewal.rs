//! Brings a list of quests up to date with a world that has gone on: keeps those that still make sense, in the same words
//! where those still hold, and deals new ones from what has happened.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::case::{self, Case};
use super::deal::{Dealer, DealtQuest};
use super::wording::{self, Terms};
use super::{MOST_A_KIND, POOL, Situation, link};
use crate::chronicle::{CharacterId, EventId};
use crate::error::Result;
use crate::quest::Quest;
use crate::random;

/// The quests that a player has ended, by the event that each was about. None of them arises again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ended(BTreeMap<usize, Vec<End>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct End {
    id: String,
    kind: String,
    giver: String,
    /// Otherwise it failed, or was closed.
    is_completed: bool,
}

impl Ended {
    pub fn add(&mut self, quest: &Quest, is_completed: bool) {
        let end = End { id: quest.id.clone(), kind: quest.kind.clone(), giver: quest.giver.clone(), is_completed };
        self.0.entry(quest.basis.deed).or_default().push(end);
    }

    fn about(&self, case: &Case<'_>) -> &[End] {
        self.0.get(&case.deed.index()).map_or(&[], Vec::as_slice)
    }

    /// The id of the completed quest that `case` is a sequel to.
    fn prequel(&self, case: &Case<'_>) -> Option<&String> {
        let is_it =
            |end: &&End| end.is_completed && Some(&end.kind) == case.kind.after.as_ref() && end.is_of_the_giver(case);
        self.about(case).iter().find(is_it).map(|end| &end.id)
    }

    /// Whether `case` has been played already, or its giver's part in the matter settled, or the other side taken.
    fn bars(&self, case: &Case<'_>, town: &Situation<'_>) -> bool {
        self.about(case).iter().any(|end| {
            let is_opposed = || town.kinds.0.iter().any(|kind| kind.name == end.kind && kind.is_opposed_to(case.kind));
            let is_settled = if end.is_of_the_giver(case) { case.kind.after.is_none() } else { is_opposed() };
            end.kind == case.kind.name || end.is_completed && is_settled
        })
    }
}

impl End {
    fn is_of_the_giver(&self, case: &Case<'_>) -> bool {
        case.id.strip_prefix(&self.giver).is_some_and(|rest| rest.starts_with('.'))
    }
}

/// What has changed since a list of quests was last brought up to date.
pub(crate) struct Renewal<'a> {
    /// The day, and how many events there were then.
    pub since: (i32, usize),
    pub ended: &'a Ended,
    /// Those who hate the player, and so ask nothing of them but amends. They are in order.
    pub enemies: &'a [CharacterId],
    /// How many quests there should be, if that is more than the usual.
    pub size: usize,
    /// The most older matters that are tried, to make up that number.
    pub tries: usize,
    /// They are chosen from one in this many, since asking whether each still holds is most of the work.
    pub one_in: u64,
}

impl Renewal<'_> {
    pub fn apply(&self, earlier: Vec<Quest>, town: &Situation<'_>) -> Result<Vec<Quest>> {
        let mut cases = self.cases(&earlier, town)?;
        let mut dealer = Dealer::new(town, false);
        for quest in earlier {
            let is_same = |case: &Case<'_>| case.people().eq(quest.basis.people.iter().copied());
            let Some(case) = cases.remove(&quest.id).into_iter().flatten().find(is_same) else { continue };
            let is_due = |earlier: &String| {
                self.ended.prequel(&case) == Some(earlier) || dealer.quests.iter().any(|kept| kept.case.id == *earlier)
            };
            if quest.basis.after.as_ref().is_none_or(is_due)
                && let Some(worded) = self.update(quest, &case, town)
            {
                dealer.add(DealtQuest { case, worded, leads: false, of_story: None });
            }
        }
        let mut new: Vec<_> = cases.into_values().flatten().collect();
        new.sort_by_cached_key(|case| random::derive(town.seed, &case.id, self.since.0 as u64));
        self.deal(new, &mut dealer, town);
        dealer.quests.sort_by_key(|quest| quest.case.giver);
        Ok(link(dealer.quests))
    }

    /// What could be asked today, by id: from the public history if that has it, and only if the true one does. It is all
    /// that is open, new or owed, and a sample of the rest.
    fn cases<'a>(&self, earlier: &[Quest], town: &Situation<'a>) -> Result<FxHashMap<String, Vec<Case<'a>>>> {
        let history = town.renderers[0].history;
        let adults = case::adults(history);
        let willing: Vec<_> = adults.iter().copied().filter(|who| self.enemies.binary_search(who).is_err()).collect();
        let mut cases: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let open: FxHashSet<_> = earlier.iter().map(|quest| (quest.kind.as_str(), quest.basis.deed)).collect();
        let sample = random::derive(town.seed, "older matters", (self.since.0 as u64) << 32 | self.since.1 as u64);
        for kind in &town.kinds.0 {
            let is_owed = kind.is_about_the_player();
            let is_wanted = |_: CharacterId, deed: EventId, last: Option<&EventId>| {
                is_owed
                    || (deed.index() as u64).wrapping_add(sample).is_multiple_of(self.one_in)
                    || last.is_some_and(|last| last.index() >= self.since.1)
                    || open.contains(&(kind.name.as_str(), deed.index()))
                    || kind.after.is_some() && self.ended.0.contains_key(&deed.index())
            };
            let mut found = town.find(kind, false, if is_owed { &adults } else { &willing }, &is_wanted)?;
            found.retain(|case| !self.ended.bars(case, town));
            if history.theme.has_plots() {
                let mut givers: Vec<_> = found.iter().map(|case| case.giver).collect();
                givers.sort_unstable();
                givers.dedup();
                let true_ones: FxHashSet<_> = found.iter().map(|case| (case.giver, case.deed)).collect();
                let mut public =
                    town.find(kind, true, &givers, &|giver, deed, _| true_ones.contains(&(giver, deed)))?;
                let known: FxHashSet<_> = public.iter().map(|case| (case.giver, case.deed)).collect();
                found.retain(|case| !known.contains(&(case.giver, case.deed)));
                found.append(&mut public);
            }
            found.into_iter().for_each(|case| cases.entry(case.id.clone()).or_default().push(case));
        }
        Ok(cases)
    }

    /// Words `quest` again if something has happened to anyone in it, or its deed is a year older.
    fn update(&self, mut quest: Quest, case: &Case<'_>, town: &Situation<'_>) -> Option<Quest> {
        let (history, (day, events)) = (town.renderers[0].history, self.since);
        let is_touched = |who: &CharacterId| history[*who].events.last().is_some_and(|last| last.index() >= events);
        let age = |today| history.span(history[case.deed].day, today);
        let is_stale = age(day) != age(history.today)
            || case.is_secret.is_some_and(|is_secret| is_secret != quest.secret)
            || quest.basis.people.iter().chain(&quest.basis.named).chain([&case.giver]).any(is_touched);
        if !is_stale {
            quest.basis.is_newly_worded = false;
            return Some(quest);
        }
        let terms = Terms { earlier: &quest.basis.trace, ..Terms::default() };
        let (mut worded, _) = wording::quest(case, town, &Default::default(), terms)?;
        worded.basis.after = quest.basis.after;
        Some(worded)
    }

    /// What has just happened comes first, and may overfill the list a little. Older matters only fill it up.
    fn deal<'a>(&self, cases: Vec<Case<'a>>, dealer: &mut Dealer<'a>, town: &Situation<'_>) {
        let history = town.renderers[0].history;
        let (sequels, openers): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|case| case.kind.after.is_some() && self.ended.prequel(case).is_none());
        dealer.expect_sequels(sequels.into_iter());
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for quest in &dealer.quests {
            *counts.entry(&quest.case.kind.name).or_default() += 1;
            quest.worded.basis.trace.iter().for_each(|&template| dealer.usage.note(template.into()));
        }
        let is_fresh = |case: &Case<'_>| case.events.last().is_some_and(|last| last.index() >= self.since.1);
        let is_owed = |case: &Case<'_>| case.kind.after.is_some() || case.kind.is_about_the_player();
        let mut ranks = counts.clone();
        let mut ranked: Vec<_> = (openers.into_iter())
            .map(|case| {
                let rank = ranks.entry(&case.kind.name).and_modify(|rank| *rank += 1).or_insert(0);
                let is_grave = is_fresh(&case) && history[case.deed].authored;
                ((!is_owed(&case), !is_grave, !is_fresh(&case), *rank), case)
            })
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let (size, mut tries) = (POOL.max(self.size), self.tries);
        for ((is_optional, _, is_old, _), case) in ranked {
            let (room, count) =
                (if is_old { size } else { size + size / 4 }, counts.entry(&case.kind.name).or_default());
            let is_wanted = !is_optional || dealer.quests.len() < room && (!is_old || tries > 0);
            if is_wanted && *count < MOST_A_KIND.max(size / POOL * MOST_A_KIND) {
                tries -= usize::from(is_optional && is_old);
                let after = self.ended.prequel(&case).cloned();
                *count += usize::from(dealer.take_with_sequels(case, after, false));
            }
        }
    }
}
