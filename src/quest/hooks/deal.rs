//! Decides which cases become quests.

use std::collections::{BTreeMap, BTreeSet};

use super::case::Case;
use super::wording::{self, Terms};
use crate::chronicle::{CharacterId, EventId};
use crate::quest::Quest;
use crate::story::Matter;
use crate::story::wording::compose::Usage;
use crate::story::wording::render::Renderer;

const MOST_A_GIVER: usize = 3;

/// A case that has been chosen and worded as a quest.
pub(super) struct DealtQuest<'a> {
    pub case: Case<'a>,
    pub worded: Quest,
    /// The id of the quest that it is a sequel to, which was dealt before it.
    pub after: Option<String>,
    /// It was dealt in the first round, in which each kind gets one quest.
    pub leads: bool,
    /// `Some` if it is about its giver's backstory; the flag says whether that story is secret.
    pub of_story: Option<bool>,
}

/// Chooses quests from cases, and holds those chosen so far.
#[derive(Default)]
pub(super) struct Dealer<'a> {
    pub quests: Vec<DealtQuest<'a>>,
    /// Each giver's quests, as indexes into `quests`.
    by_giver: BTreeMap<CharacterId, Vec<usize>>,
    /// The kind and deed of each quest, so that no pair is used twice.
    matters: BTreeSet<(&'a str, EventId)>,
    /// The sequel cases, by the kind that they follow, their giver and their deed.
    sequels: BTreeMap<(Option<&'a String>, CharacterId, EventId), Vec<Case<'a>>>,
    usage: Usage,
}

impl<'a> Dealer<'a> {
    /// First gives each story a quest about the same events. Then the kinds take turns to add a case each, so that
    /// rare kinds are not crowded out. `cases` are grouped by kind.
    pub fn deal<'m>(
        &mut self,
        cases: Vec<Vec<Case<'a>>>,
        stories: impl Iterator<Item = &'m Matter>,
        rounds: usize,
        renderer: &Renderer<'_>,
        terms: Terms,
    ) {
        let (sequels, openers): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|cases| cases.first().is_some_and(|case| case.kind.after.is_some()));
        // There are more kinds than a pool has room for, so those of a rulebook come first, and the writer's own, which
        // are written last, before the general ones.
        let (mut of_rulebooks, others): (Vec<_>, Vec<_>) = openers
            .into_iter()
            .partition(|cases| cases.iter().all(|case| renderer.history[case.deed].action.is_of_a_rulebook()));
        of_rulebooks.reverse();
        let openers: Vec<_> = of_rulebooks.into_iter().chain(others).collect();
        self.sequels.clear();
        for case in sequels.into_iter().flatten() {
            self.sequels.entry((case.kind.after.as_ref(), case.giver, case.deed)).or_default().push(case);
        }
        let mut by_giver: BTreeMap<_, Vec<_>> = BTreeMap::new();
        openers.iter().flatten().for_each(|case| by_giver.entry(case.giver).or_default().push(case));
        for story in stories {
            let mut dealt = self.by_giver.get(&story.who).into_iter().flatten().copied();
            if let Some(quest) = dealt
                .find(|&quest| self.quests[quest].after.is_none() && closeness(&self.quests[quest].case, story) > 0)
            {
                self.quests[quest].of_story = Some(story.is_secret);
                continue;
            }
            let mut cases = by_giver.remove(&story.who).unwrap_or_default();
            cases.retain(|case| closeness(case, story) > 0);
            cases.sort_by_key(|case| std::cmp::Reverse(closeness(case, story)));
            let first = self.quests.len();
            if cases.into_iter().any(|case| self.take_with_sequels(case.clone(), false, renderer, terms)) {
                self.quests[first].of_story = Some(story.is_secret);
            }
        }
        let mut decks: Vec<_> = openers.into_iter().map(Vec::into_iter).collect();
        for round in 0..rounds {
            for deck in &mut decks {
                deck.any(|case| self.take_with_sequels(case, round == 0, renderer, terms));
            }
        }
    }

    fn take_with_sequels(&mut self, case: Case<'a>, leads: bool, renderer: &Renderer<'_>, terms: Terms) -> bool {
        if !self.take(case, None, leads, renderer, terms) {
            return false;
        }
        while let Some(DealtQuest { case: last, .. }) = self.quests.last() {
            let (id, kind) = (last.id.clone(), last.kind);
            let mut sequels = self.sequels.remove(&(Some(&kind.name), last.giver, last.deed)).into_iter().flatten();
            if !sequels.any(|case| self.take(case, Some(id.clone()), leads, renderer, terms)) {
                break;
            }
        }
        true
    }

    /// Adds the case, unless it repeats another, its giver has enough, or it cannot be worded.
    fn take(
        &mut self,
        case: Case<'a>,
        after: Option<String>,
        leads: bool,
        renderer: &Renderer<'_>,
        terms: Terms,
    ) -> bool {
        let own = self.by_giver.entry(case.giver).or_default();
        let repeats = |&earlier: &usize| {
            let earlier = &self.quests[earlier].case;
            let same_person = case.counterpart.is_some() && earlier.counterpart == case.counterpart;
            // A secret quest may share its deed or counterpart with a public one, as the truth behind it.
            let same_matter = terms.is_secret != Some(true) && (earlier.deed == case.deed || same_person);
            earlier.kind.name == case.kind.name || after.is_none() && same_matter
        };
        let matter = (case.kind.name.as_str(), case.deed);
        // Public quests leave room for a secret one, whether or not there is any.
        let most = MOST_A_GIVER - usize::from(terms.is_secret == Some(false) && after.is_none());
        if own.len() >= most || own.iter().any(repeats) || self.matters.contains(&matter) {
            return false;
        }
        let Some((worded, usage)) = wording::quest(&case, renderer, &self.usage, terms) else { return false };
        self.usage.absorb(&usage);
        self.matters.insert(matter);
        own.push(self.quests.len());
        self.quests.push(DealtQuest { case, worded, after, leads, of_story: None });
        true
    }
}

/// How nearly a case is about the same matter as a story: 0 if they share no event.
fn closeness(case: &Case<'_>, story: &Matter) -> usize {
    let shared = case.events.iter().filter(|id| story.events.contains(id)).count();
    2 * shared + usize::from(shared > 0 && case.counterpart.is_some_and(|who| story.people.contains(&who)))
}
