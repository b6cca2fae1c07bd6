//! Brings a list of quests up to date with a world that has gone on: keeps those that still make sense, in the same words
//! where those still hold, and deals new ones from what has happened.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::case::{self, Case};
use super::deal::{Dealer, DealtQuest};
use super::kind::QuestKind;
use super::wording::{self, Terms};
use super::{MOST_A_KIND, POOL, Situation, link};
use crate::chronicle::{CharacterId, EventId};
use crate::error::Result;
use crate::quest::Quest;
use crate::{parallel, random};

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
    /// The most quests that are worded to make up that number, besides those that are owed or follow from a given deed.
    pub tries: usize,
    /// Older matters are sought in one kind in this many, since seeking them is most of the work.
    pub one_in: u64,
}

impl Renewal<'_> {
    pub fn apply(&self, earlier: Vec<Quest>, town: &Situation<'_>) -> Result<Vec<Quest>> {
        let mut cases = self.cases(&earlier, town)?;
        let mut dealer = Dealer::new(town, false);
        let with_case = |quest: Quest| {
            let is_same = |case: &Case<'_>| case.people().eq(quest.basis.people.iter().copied());
            Some((cases.remove(&quest.id).into_iter().flatten().find(is_same)?, Some(quest)))
        };
        let mut standing: Vec<_> = earlier.into_iter().filter_map(with_case).collect();
        parallel::map_mut(&mut standing, |(case, quest)| {
            *quest = quest.take().and_then(|old| self.update(old, case, town))
        });
        for (case, worded) in standing.into_iter().filter_map(|(case, quest)| Some((case, quest?))) {
            let is_due = |earlier: &String| {
                self.ended.prequel(&case) == Some(earlier) || dealer.quests.iter().any(|kept| kept.case.id == *earlier)
            };
            if worded.basis.after.as_ref().is_none_or(is_due) {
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
        let label = |who: CharacterId| history.chronicle.labels.character(who);
        let adults: Vec<_> = case::adults(history).into_iter().map(|who| (who, label(who))).collect();
        let (vocabulary, new_events) = (&history.chronicle.vocabulary, &history.chronicle.events[self.since.1..]);
        let new_actions = BTreeSet::from_iter(new_events.iter().map(|event| vocabulary.action_name(event.action)));
        let open: FxHashSet<_> = earlier.iter().map(|quest| (quest.kind.as_str(), quest.basis.deed)).collect();
        let has_room = self.one_in == 1 || earlier.len() < POOL.max(self.size);
        let turn = (self.since.0 as u64) << 32 | self.since.1 as u64;
        // By kind, those who have such a quest, have had one, or could.
        let mut askers: FxHashMap<&str, FxHashSet<String>> = FxHashMap::default();
        let ended = self.ended.0.values().flatten().map(|end| (&end.kind, &end.giver));
        for (kind, giver) in ended.chain(earlier.iter().map(|quest| (&quest.kind, &quest.giver))) {
            askers.entry(kind).or_default().insert(giver.clone());
        }
        let (mut cases, mut searched) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for kind in &town.kinds.0 {
            let (name, is_owed) = (kind.name.as_str(), kind.is_about_the_player());
            let is_sampled = has_room && random::derive(town.seed, name, turn).is_multiple_of(self.one_in);
            let is_for_anyone = match &kind.after {
                Some(before) => !searched.contains(before),
                None => is_owed || is_sampled || kind.pattern.may_rest_on(&new_actions),
            };
            let lists = [askers.get(name), kind.after.as_deref().and_then(|before| askers.get(before))];
            let may_ask = |(who, label): &&(CharacterId, String)| {
                (is_owed || self.enemies.binary_search(who).is_err())
                    && (is_for_anyone || lists.iter().flatten().any(|givers| givers.contains(label)))
            };
            let givers: Vec<_> = adults.iter().filter(may_ask).map(|&(who, _)| who).collect();
            let is_wanted = |_: CharacterId, deed: EventId, last: Option<&EventId>| {
                (is_owed || is_sampled || kind.after.is_some())
                    || last.is_some_and(|last| last.index() >= self.since.1)
                    || open.contains(&(name, deed.index()))
            };
            let mut found = town.find(kind, false, &givers, &is_wanted)?;
            searched.insert(&kind.name);
            askers.entry(name).or_default().extend(found.iter().map(|case| label(case.giver)));
            found.retain(|case| !self.ended.bars(case, town));
            if history.theme.has_plots() {
                prefer_public(&mut found, kind, town)?;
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
        for ((is_optional, is_ordinary, is_old, _), case) in ranked {
            let (room, count) =
                (if is_old { size } else { size + size / 4 }, counts.entry(&case.kind.name).or_default());
            let is_wanted = !is_optional || dealer.quests.len() < room && (tries > 0 || !is_ordinary);
            if is_wanted && *count < MOST_A_KIND.max(size / POOL * MOST_A_KIND) {
                let (after, before) = (self.ended.prequel(&case).cloned(), dealer.quests.len());
                *count += usize::from(dealer.take_with_sequels(case, after, false));
                if is_optional {
                    tries = tries.saturating_sub((dealer.quests.len() - before).max(1));
                }
            }
        }
    }
}

/// Puts the public form of each of `found` in its place, where it has one.
fn prefer_public<'a>(found: &mut Vec<Case<'a>>, kind: &'a QuestKind, town: &Situation<'a>) -> Result<()> {
    let mut givers: Vec<_> = found.iter().map(|case| case.giver).collect();
    givers.sort_unstable();
    givers.dedup();
    let true_ones: FxHashSet<_> = found.iter().map(|case| (case.giver, case.deed)).collect();
    let mut public = town.find(kind, true, &givers, &|giver, deed, _| true_ones.contains(&(giver, deed)))?;
    let known: FxHashSet<_> = public.iter().map(|case| (case.giver, case.deed)).collect();
    found.retain(|case| !known.contains(&(case.giver, case.deed)));
    found.append(&mut public);
    Ok(())
}
