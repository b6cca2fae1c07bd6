//! Decides which cases become quests.

use std::collections::{BTreeMap, BTreeSet};

use super::Situation;
use super::case::Case;
use super::kind::LONGEST_CHAIN;
use super::wording::{self, Terms};
use crate::chronicle::{CharacterId, EventId};
use crate::quest::Quest;
use crate::story::Matter;
use crate::story::wording::compose::Usage;

/// The most quests that a giver has, besides the later steps of a chain.
const MOST_A_GIVER: usize = 3;

/// A case that has been chosen and worded as a quest.
pub(super) struct DealtQuest<'a> {
    pub case: Case<'a>,
    pub worded: Quest,
    /// It was dealt in the first round, in which each kind gets one quest.
    pub leads: bool,
    /// `Some` if it is about its giver's backstory; the flag says whether that story is secret.
    pub of_story: Option<bool>,
}

impl DealtQuest<'_> {
    /// The id of the quest that it is a sequel to.
    pub fn after(&self) -> Option<&String> {
        self.worded.basis.after.as_ref()
    }
}

/// The kind that a sequel follows, its giver and deed, and whether it is secret.
type SequelKey<'a> = (Option<&'a String>, CharacterId, EventId, Option<bool>);

/// Chooses quests from cases, and holds those chosen so far.
pub(super) struct Dealer<'a> {
    town: &'a Situation<'a>,
    /// See `Terms::must_be_new`.
    must_be_new: bool,
    pub quests: Vec<DealtQuest<'a>>,
    /// Each giver's quests, as indexes into `quests`.
    by_giver: BTreeMap<CharacterId, Vec<usize>>,
    /// The kind and deed of each quest, so that no pair is used twice.
    matters: BTreeSet<(&'a str, EventId)>,
    sequels: BTreeMap<SequelKey<'a>, Vec<Case<'a>>>,
    pub usage: Usage,
}

impl<'a> Dealer<'a> {
    pub fn new(town: &'a Situation<'a>, must_be_new: bool) -> Self {
        let (quests, by_giver, matters, sequels, usage) = Default::default();
        Self { town, must_be_new, quests, by_giver, matters, sequels, usage }
    }

    /// First gives each story a quest about the same events. Then the kinds take turns to add a case each, so that
    /// rare kinds are not crowded out. `cases` are grouped by kind.
    pub fn deal<'m>(&mut self, cases: Vec<Vec<Case<'a>>>, stories: impl Iterator<Item = &'m Matter>, rounds: usize) {
        let (sequels, mut openers): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|cases| cases.first().is_some_and(|case| case.kind.after.is_some()));
        self.expect_sequels(sequels.into_iter().flatten());
        // There are more kinds than a pool has room for. So chains come first, and then the kinds of a rulebook, of which
        // the writer's own are written last.
        let history = self.town.renderers[0].history;
        let is_of_a_rulebook =
            |cases: &[Case<'_>]| cases.iter().all(|case| history[case.deed].action.is_of_a_rulebook());
        let of_rulebooks: Vec<_> = openers.extract_if(.., |cases| is_of_a_rulebook(cases)).collect();
        let mut openers: Vec<_> = of_rulebooks.into_iter().rev().chain(openers).collect();
        openers.sort_by_key(|cases| !cases.iter().any(|case| case.kind.has_a_step));
        let mut by_giver: BTreeMap<_, Vec<_>> = BTreeMap::new();
        openers.iter().flatten().for_each(|case| by_giver.entry(case.giver).or_default().push(case));
        for story in stories {
            let mut dealt = self.by_giver.get(&story.who).into_iter().flatten().copied();
            let is_about_it =
                |&quest: &usize| self.quests[quest].after().is_none() && closeness(&self.quests[quest].case, story) > 0;
            if let Some(quest) = dealt.find(is_about_it) {
                self.quests[quest].of_story = Some(story.is_secret);
                continue;
            }
            let mut cases = by_giver.remove(&story.who).unwrap_or_default();
            cases.retain(|case| closeness(case, story) > 0);
            cases.sort_by_key(|case| std::cmp::Reverse(closeness(case, story)));
            let first = self.quests.len();
            if cases.into_iter().any(|case| self.take_with_sequels(case.clone(), None, false)) {
                self.quests[first].of_story = Some(story.is_secret);
            }
        }
        let mut decks: Vec<_> = openers.into_iter().map(Vec::into_iter).collect();
        for round in 0..rounds {
            for deck in &mut decks {
                deck.any(|case| self.take_with_sequels(case, None, round == 0));
            }
        }
    }

    /// Each of `cases` is dealt if the quest that it follows is.
    pub fn expect_sequels(&mut self, cases: impl Iterator<Item = Case<'a>>) {
        for case in cases {
            self.sequels
                .entry((case.kind.after.as_ref(), case.giver, case.deed, case.is_secret))
                .or_default()
                .push(case);
        }
    }

    /// `after` is the id of a quest that `case` follows. A chain is dealt whole or not at all.
    pub fn take_with_sequels(&mut self, case: Case<'a>, after: Option<String>, leads: bool) -> bool {
        let first = self.quests.len();
        if !self.take(case, after, leads) {
            return false;
        }
        while let Some(DealtQuest { case: last, .. }) =
            self.quests.last().filter(|_| self.quests.len() - first < LONGEST_CHAIN)
        {
            let (id, kind) = (last.id.clone(), last.kind);
            let sequels = self.sequels.remove(&(Some(&kind.name), last.giver, last.deed, last.is_secret));
            if !sequels.into_iter().flatten().any(|case| self.take(case, Some(id.clone()), leads)) {
                break;
            }
        }
        let is_whole = self.quests.last().is_some_and(|last| !last.case.kind.has_a_step);
        for DealtQuest { case, .. } in self.quests.drain(if is_whole { self.quests.len() } else { first }..) {
            self.matters.remove(&(&case.kind.name, case.deed));
            self.by_giver.entry(case.giver).or_default().pop();
        }
        is_whole
    }

    /// Adds the case, unless it repeats another, its giver has enough, or it cannot be worded.
    fn take(&mut self, case: Case<'a>, after: Option<String>, leads: bool) -> bool {
        let own = self.by_giver.get(&case.giver).map_or(&[][..], Vec::as_slice);
        let repeats = |&earlier: &usize| {
            let earlier = &self.quests[earlier].case;
            let same_person = case.counterpart.is_some() && earlier.counterpart == case.counterpart;
            // A secret quest may share its deed or counterpart with a public one, as the truth behind it.
            let same_matter = case.is_secret != Some(true) && (earlier.deed == case.deed || same_person);
            earlier.kind.name == case.kind.name || after.is_none() && same_matter
        };
        // Public quests leave room for a secret one, whether or not there is any.
        let most = MOST_A_GIVER - usize::from(case.is_secret == Some(false) && after.is_none());
        let is_full = own.len() >= most && !case.kind.is_a_step && !case.kind.is_about_the_player();
        if is_full || own.iter().any(repeats) || self.matters.contains(&(&case.kind.name, case.deed)) {
            return false;
        }
        let terms = Terms { must_be_new: self.must_be_new, ..Terms::default() };
        let Some((mut worded, usage)) = wording::quest(&case, self.town, &self.usage, terms) else { return false };
        self.usage.absorb(&usage);
        worded.basis.after = after;
        self.add(DealtQuest { case, worded, leads, of_story: None });
        true
    }

    pub fn add(&mut self, quest: DealtQuest<'a>) {
        self.matters.insert((&quest.case.kind.name, quest.case.deed));
        self.by_giver.entry(quest.case.giver).or_default().push(self.quests.len());
        self.quests.push(quest);
    }
}

/// How nearly a case is about the same matter as a story: 0 if they share no event.
fn closeness(case: &Case<'_>, story: &Matter) -> usize {
    let shared = case.events.iter().filter(|id| story.events.contains(id)).count();
    2 * shared + usize::from(shared > 0 && case.counterpart.is_some_and(|who| story.people.contains(&who)))
}
