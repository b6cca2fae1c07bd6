//! Quests that grow from what a history left unresolved.
//!
//! Quests are dealt and worded for all the living, without regard to who is featured. That only decides which of
//! them are kept, so featuring someone rewords nothing.

mod case;
mod deal;
mod kind;
mod wording;
mod written;

pub(crate) use written::WrittenKind;

use std::collections::{BTreeMap, BTreeSet};

use crate::chronicle::CharacterId;
use crate::error::{Error, Faults, Result};
use crate::input::{Document, unknown};
use crate::quest::Quest;
use crate::sift::Index;
use crate::story::Matter;
use crate::story::wording::render::Renderer;
use crate::theme::{Theme, ThemeFile};
use deal::{Dealer, DealtQuest};
use wording::Terms;

/// A kind gives this many quests at most, or one for every `ADULTS_A_QUEST` if that is more.
const MOST_A_KIND: usize = 7;
const ADULTS_A_QUEST: usize = 10;
/// This many quests are kept, or two for each featured character if that is more.
const POOL: usize = 96;
/// Up to this many adults, givers may not share sentences. Beyond it, a theme has too few speeches for that.
const SMALL_TOWN: usize = 150;

/// Reports the faults in the `quests` of each of a theme's files.
pub(crate) fn check(theme: &Theme, layers: &[(Document, ThemeFile)]) -> Result<()> {
    let written: BTreeSet<&String> = layers.iter().flat_map(|(_, layer)| layer.quests.keys()).collect();
    let errors = layers.iter().filter_map(|(document, layer)| {
        let mut faults = Faults::default();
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

/// The quests that the living could give today. `renderers` and `indexes` are of the true history, then the public
/// one. `matters` are what the stories are about, each of which gets a quest if one fits.
pub(crate) fn grow(
    renderers: [&Renderer<'_>; 2],
    indexes: [&Index<'_>; 2],
    featured: &[CharacterId],
    matters: &[Matter],
    seed: u64,
) -> Result<Vec<Quest>> {
    let history = renderers[0].history;
    // `check` reported any faults when the theme was loaded.
    let kinds = kind::compile(&history.theme.file, &history.theme.file, &mut Faults::default());
    let adults = case::adults(history);
    let find = |side: usize| {
        kinds
            .iter()
            .map(|kind| case::find(kind, renderers[side].history, indexes[side], &adults, seed))
            .collect::<Result<Vec<_>>>()
    };
    let rounds = MOST_A_KIND.max(adults.len() / ADULTS_A_QUEST);
    let (mut dealer, mut true_cases) = (Dealer::default(), find(0)?);
    if history.theme.has_plots() {
        let terms = |is_secret| Terms { seed, is_secret: Some(is_secret), must_be_new: adults.len() <= SMALL_TOWN };
        let ids =
            |cases: &[Vec<case::Case<'_>>]| cases.iter().flatten().map(|case| case.id.clone()).collect::<BTreeSet<_>>();
        let public_cases = find(1)?;
        let (public_ids, true_ids) = (ids(&public_cases), ids(&true_cases));
        dealer.deal(
            public_cases,
            matters.iter().filter(|matter| !matter.is_secret),
            rounds,
            renderers[1],
            terms(false),
        );
        true_cases.iter_mut().for_each(|cases| cases.retain(|case| !public_ids.contains(&case.id)));
        dealer.deal(true_cases, matters.iter().filter(|matter| matter.is_secret), rounds, renderers[0], terms(true));
        // Drop public quests that the true history does not support, as when the giver secretly knows the answer.
        dealer.quests.retain(|quest| true_ids.contains(&quest.case.id));
    } else {
        dealer.deal(
            true_cases,
            std::iter::empty(),
            rounds,
            renderers[0],
            Terms { seed, is_secret: None, must_be_new: false },
        );
    }

    let (mut quests, featured) = (dealer.quests, BTreeSet::from_iter(featured));
    if history.theme.has_plots() {
        // A featured giver keeps quests only if one is about their story, so that the first one matches their page.
        let with_story: BTreeSet<_> =
            quests.iter().filter(|quest| quest.of_story.is_some()).map(|quest| quest.case.giver).collect();
        quests.retain(|quest| with_story.contains(&quest.case.giver) || !featured.contains(&quest.case.giver));
    }
    quests.sort_by_key(|quest| {
        let is_featured = featured.contains(&quest.case.giver);
        (!(is_featured && quest.of_story.is_some()), !(quest.leads || is_featured))
    });
    quests.truncate(POOL.max(2 * featured.len()));
    let mut kept = BTreeSet::new();
    quests.retain(|quest| {
        quest.after.as_ref().is_none_or(|earlier| kept.contains(earlier)) && kept.insert(quest.case.id.clone())
    });
    // The quest of a giver's story comes first, and that of a secret story before that of its public side.
    quests.sort_by_key(|quest| (quest.case.giver, std::cmp::Reverse(quest.of_story)));
    Ok(link(quests))
}

/// The name of the kind that `name` means, with how many cases it has, how many of those have their people at hand, and
/// how many of those pass its `if`.
#[cfg(feature = "cli")]
pub(crate) fn count_cases(
    name: &str,
    history: &crate::story::history::History<'_>,
    index: &Index<'_>,
) -> Result<Option<(String, [usize; 3])>> {
    let kinds = kind::compile(&history.theme.file, &history.theme.file, &mut Faults::default());
    let Some(kind) = kinds.iter().find(|kind| crate::input::same_name(&kind.name, name)) else { return Ok(None) };
    let adults = case::adults(history);
    let matches = index.all_matches_for(&kind.pattern, &adults)?;
    let at_hand = matches.iter().filter_map(|found| case::Case::new(kind, found.clone(), history)).count();
    Ok(Some((kind.name.clone(), [matches.len(), at_hand, case::find(kind, history, index, &adults, 0)?.len()])))
}

/// Writes in each quest's prerequisites and exclusions.
fn link(quests: Vec<DealtQuest<'_>>) -> Vec<Quest> {
    let mut by_deed: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for DealtQuest { case, after, .. } in &quests {
        by_deed.entry(case.deed).or_default().push((case.kind, case.id.clone(), after.clone()));
    }
    let linked = quests.into_iter().map(|DealtQuest { case, worded, after, .. }| {
        let opposed = by_deed[&case.deed].iter().filter(|(kind, id, their_earlier)| {
            let chained = after.as_ref() == Some(id) || their_earlier.as_ref() == Some(&case.id);
            *id != case.id && !chained && kind.is_opposed_to(case.kind)
        });
        let exclusions = opposed.map(|(_, id, _)| id.clone()).collect();
        Quest { prerequisites: Vec::from_iter(after), exclusions, ..worded }
    });
    linked.collect()
}
