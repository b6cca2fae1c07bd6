//! Quests that grow from what a history left unresolved.
//!
//! Quests are dealt and worded for all the living, without regard to who is featured. That only decides which of
//! them are kept, so featuring someone rewords nothing.

mod case;
mod deal;
mod effects;
mod kind;
mod renewal;
mod wording;
mod written;

pub(crate) use kind::Kinds;
pub(crate) use renewal::{Ended, Renewal};
pub(crate) use written::WrittenKind;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::chronicle::CharacterId;
use crate::error::{Error, Faults, Result};
use crate::input::{Document, unknown};
use crate::parallel;
use crate::quest::Quest;
use crate::sift::Index;
use crate::story::Matter;
use crate::story::wording::render::Renderer;
use crate::theme::{Theme, ThemeFile};
use case::Case;
use deal::{Dealer, DealtQuest};

/// A kind gives this many quests at most, or one for every `ADULTS_A_QUEST` if that is more.
const MOST_A_KIND: usize = 7;
const ADULTS_A_QUEST: usize = 10;
/// This many quests are kept, or two for each featured character if that is more.
const POOL: usize = 96;
/// Up to this many adults, givers may not share sentences. Beyond it, a theme has too few speeches for that.
const SMALL_TOWN: usize = 150;
/// Beyond this many, it is not worth trying to vary them.
const LARGE_TOWN: usize = 1000;

/// About one quest in this many is in a chain, if there are enough of those.
const QUESTS_A_STEP: usize = 3;

/// A town today, as far as its quests depend on it.
pub(crate) struct Situation<'a> {
    pub kinds: &'a Kinds,
    /// Both are of the true history, and then of the public one.
    pub renderers: [&'a Renderer<'a>; 2],
    pub indexes: [&'a Index<'a>; 2],
    pub seed: u64,
    /// Whether its world allows the action of that name.
    pub can_happen: &'a (dyn Fn(&str) -> bool + Sync),
}

/// What a quest was made from, so that it can be known again on a later day.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Basis {
    deed: usize,
    /// Those in its roles, and those whom it names.
    people: Vec<CharacterId>,
    named: Vec<CharacterId>,
    /// See `Composer::trace`.
    trace: Vec<u32>,
    /// The id of the quest that it is a sequel to.
    pub after: Option<String>,
    /// It was worded when the quests were last brought up to date, and not only kept.
    #[serde(skip)]
    pub is_newly_worded: bool,
}

/// The `trace` is left out, since a theme numbers its templates differently once it has been stored.
impl PartialEq for Basis {
    fn eq(&self, other: &Self) -> bool {
        (self.deed, &self.people, &self.after) == (other.deed, &other.people, &other.after)
    }
}

impl Situation<'_> {
    /// The cases of a `kind` among `givers`, in the true history or the public one.
    fn find<'k>(
        &self,
        kind: &'k kind::QuestKind,
        is_public: bool,
        givers: &[CharacterId],
        is_wanted: case::Wanted<'_>,
    ) -> Result<Vec<Case<'k>>> {
        let (history, index) = (self.renderers[usize::from(is_public)].history, self.indexes[usize::from(is_public)]);
        let mut cases = case::find(kind, history, index, (givers, is_wanted), self.seed)?;
        cases.iter_mut().for_each(|case| case.is_secret = history.theme.has_plots().then_some(!is_public));
        Ok(cases)
    }
}

/// Reports the faults in the `quests` of each of a theme's files.
pub(crate) fn check(theme: &Theme, layers: &[(Document, ThemeFile)]) -> Result<()> {
    let written: BTreeSet<&String> = layers.iter().flat_map(|(_, layer)| layer.quests.keys()).collect();
    let errors = layers.iter().filter_map(|(document, layer)| {
        let mut faults = Faults::default();
        for (name, kind) in layer.quests.iter().filter(|_| layers.len() > 1) {
            // A step whose first kind is missing is not compiled at all.
            let after = kind["after"]
                .as_str()
                .filter(|after| kind["match"].is_null() && !written.contains(&(*after).to_owned()));
            after.into_iter().for_each(|after| {
                faults.add(&format!("quests.{name}.after"), unknown("kind of quest", after, &written))
            });
        }
        for kind in kind::compile(layer, &theme.file, &mut faults) {
            // An inherited kind may have been removed, and a saved theme no longer shows that it was there. So these
            // names are checked only in a theme that is still made of several files.
            let after = kind.after.iter().map(|name| ("after", name));
            let named = after.chain(kind.excludes.iter().map(|name| ("excludes", name)));
            for (field, name) in named.filter(|(_, name)| layers.len() > 1 && !written.contains(name)) {
                faults.add(&format!("quests.{}.{field}", kind.name), unknown("kind of quest", name, &written));
            }
        }
        document.report(faults).err()
    });
    Error::all(errors.collect::<Vec<_>>())
}

/// The quests that the living could give today. `matters` are what the stories are about, each of which gets a quest if
/// one fits.
pub(crate) fn grow(town: &Situation<'_>, featured: &[CharacterId], matters: &[Matter]) -> Result<Vec<Quest>> {
    let history = town.renderers[0].history;
    let adults = case::adults(history);
    let find = |is_public| {
        let kinds = Vec::from_iter(&town.kinds.0);
        parallel::map(&kinds, |kind| town.find(kind, is_public, &adults, &|_, _, _| true))
            .into_iter()
            .collect::<Result<Vec<_>>>()
    };
    let rounds = MOST_A_KIND.max(adults.len() / ADULTS_A_QUEST);
    let mut dealer = Dealer::new(town, history.theme.has_plots() && adults.len() <= SMALL_TOWN);
    dealer.usage.is_hurried = history.theme.has_plots() && adults.len() > LARGE_TOWN;
    let mut true_cases = find(false)?;
    if history.theme.has_plots() {
        let ids = |cases: &[Vec<Case<'_>>]| cases.iter().flatten().map(|case| case.id.clone()).collect::<BTreeSet<_>>();
        let public_cases = find(true)?;
        let (public_ids, true_ids) = (ids(&public_cases), ids(&true_cases));
        dealer.deal(public_cases, matters.iter().filter(|matter| !matter.is_secret), rounds);
        true_cases.iter_mut().for_each(|cases| cases.retain(|case| !public_ids.contains(&case.id)));
        dealer.deal(true_cases, matters.iter().filter(|matter| matter.is_secret), rounds);
        // Drop public quests that the true history does not support, as when the giver secretly knows the answer.
        dealer.quests.retain(|quest| true_ids.contains(&quest.case.id));
    } else {
        dealer.deal(true_cases, std::iter::empty(), rounds);
    }

    let (mut quests, featured) = (dealer.quests, BTreeSet::from_iter(featured));
    if history.theme.has_plots() {
        // A featured giver keeps quests only if one is about their story, so that the first one matches their page.
        let with_story: BTreeSet<_> =
            quests.iter().filter(|quest| quest.of_story.is_some()).map(|quest| quest.case.giver).collect();
        quests.retain(|quest| with_story.contains(&quest.case.giver) || !featured.contains(&quest.case.giver));
    }
    let mut quests = keep_the_best(quests, &featured);
    // The quest of a giver's story comes first, and that of a secret story before that of its public side.
    quests.sort_by_key(|quest| (quest.case.giver, std::cmp::Reverse(quest.of_story)));
    Ok(link(quests))
}

/// As many as a pool has room for: those of the `featured` stories, then a share of chains, then one of each kind and any
/// others of the featured. A sequel comes after the quest that it follows.
fn keep_the_best<'a>(quests: Vec<DealtQuest<'a>>, featured: &BTreeSet<&CharacterId>) -> Vec<DealtQuest<'a>> {
    let size = POOL.max(2 * featured.len());
    let (mut steps, mut ranks, mut ranked) = (0, BTreeMap::new(), Vec::new());
    for quest in quests {
        let (kind, is_featured) = (quest.case.kind, featured.contains(&quest.case.giver));
        let usual = if quest.leads || is_featured { 2 } else { 3 };
        let rank = match quest.after() {
            Some(earlier) => ranks.get(earlier).map(|&rank| if kind.is_a_step { rank } else { usual.max(rank) }),
            None if is_featured && quest.of_story.is_some() => Some(0),
            None if kind.has_a_step => (steps < size / QUESTS_A_STEP).then_some(1),
            None => Some(usual),
        };
        let Some(rank) = rank else { continue };
        steps += usize::from(kind.is_a_step || kind.has_a_step);
        ranks.insert(quest.case.id.clone(), rank);
        ranked.push((rank, quest));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut quests: Vec<_> = ranked.into_iter().take(size).map(|(_, quest)| quest).collect();
    while quests.pop_if(|last| last.case.kind.has_a_step).is_some() {}
    quests
}

/// The name of the kind that `name` means, with how many cases it has, how many of those have their people at hand, and
/// how many of those pass its `if`.
#[cfg(feature = "cli")]
pub(crate) fn count_cases(
    name: &str,
    history: &crate::story::history::History<'_>,
    index: &Index<'_>,
) -> Result<Option<(String, [usize; 3])>> {
    let kinds = Kinds::of(history.theme);
    let Some(kind) = kinds.0.iter().find(|kind| crate::input::same_name(&kind.name, name)) else { return Ok(None) };
    let adults = case::adults(history);
    let matches = index.all_matches_for(&kind.pattern, &adults)?;
    let at_hand = matches.iter().filter_map(|found| case::Case::new(kind, found.clone(), history)).count();
    Ok(Some((
        kind.name.clone(),
        [matches.len(), at_hand, case::find(kind, history, index, (&adults, &|_, _, _| true), 0)?.len()],
    )))
}

/// Writes in each quest's prerequisites and exclusions.
fn link(quests: Vec<DealtQuest<'_>>) -> Vec<Quest> {
    let mut by_deed: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for quest in &quests {
        by_deed.entry(quest.case.deed).or_default().push((
            quest.case.kind,
            quest.case.id.clone(),
            quest.after().cloned(),
        ));
    }
    let linked = quests.into_iter().map(|DealtQuest { case, worded, .. }| {
        let (after, others) = (worded.basis.after.as_ref(), &by_deed[&case.deed]);
        let opposed = others.iter().filter(|(kind, id, their_earlier)| {
            let chained = after == Some(id) || their_earlier.as_ref() == Some(&case.id);
            *id != case.id && !chained && kind.is_opposed_to(case.kind)
        });
        let exclusions = opposed.map(|(_, id, _)| id.clone()).collect();
        let awaited = after.filter(|&earlier| others.iter().any(|(_, id, _)| id == earlier));
        Quest { prerequisites: Vec::from_iter(awaited.cloned()), exclusions, ..worded }
    });
    linked.collect()
}
