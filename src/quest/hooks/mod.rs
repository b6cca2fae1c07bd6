//! Quests that grow from what a history left unresolved.
//!
//! Quests are dealt and worded for all the living, without regard to who is featured. That only decides which of
//! them are kept, so featuring someone rewords nothing.

mod case;
mod kind;
mod wording;
mod written;

pub(crate) use written::WrittenKind;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::chronicle::{CharacterId, EventId};
use crate::error::{Error, Faults, Result};
use crate::input::{Document, unknown};
use crate::quest::outline::Outline;
use crate::sift::Index;
use crate::story::compose::Usage;
use crate::story::render::Stage;
use crate::story::theme::{Theme, ThemeFile};
use case::Case;

const MOST_A_GIVER: usize = 3;
/// A kind gives this many quests at most, or one for every `ADULTS_A_QUEST` if that is more.
const MOST_A_KIND: usize = 7;
const ADULTS_A_QUEST: usize = 10;
/// This many are kept, or two for each featured character if that is more.
const POOL: usize = 96;

struct Quest<'a> {
    case: Case<'a>,
    outline: Outline,
    /// The id of the quest that it is a sequel to, which was dealt before it.
    after: Option<String>,
    /// It is the first of its kind.
    leads: bool,
}

/// Reports the faults in the `quests` of each of a theme's files.
pub(crate) fn check(theme: &Theme, layers: &[(Document, ThemeFile)]) -> Result<()> {
    let written: BTreeSet<&String> = layers.iter().flat_map(|(_, layer)| layer.quests.keys()).collect();
    let errors = layers.iter().filter_map(|(document, layer)| {
        let mut faults = Faults::default();
        for kind in kind::compile(layer, &theme.file, &mut faults) {
            // An inherited kind may have been removed, and a saved theme no longer shows that it was there. So only
            // a theme that is still being built on others is held to the names.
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

/// The quests that the living could give today.
pub(crate) fn grow(stage: &Stage<'_>, index: &Index<'_>, featured: &[CharacterId], seed: u64) -> Result<Vec<Outline>> {
    let file = &stage.history.theme.file;
    // `check` reported any faults when the theme was loaded.
    let kinds = kind::compile(file, file, &mut Faults::default());
    let adults = case::adults(stage.history);
    let cases = kinds.iter().map(|kind| case::find(kind, stage.history, index, &adults, seed));
    let rounds = MOST_A_KIND.max(adults.len() / ADULTS_A_QUEST);
    let mut quests = deal(cases.collect::<Result<_>>()?, rounds, stage, seed);

    let featured: BTreeSet<_> = featured.iter().collect();
    quests.sort_by_key(|quest| !(quest.leads || featured.contains(&quest.case.giver)));
    quests.truncate(POOL.max(2 * featured.len()));
    let mut kept = BTreeSet::new();
    quests.retain(|quest| {
        quest.after.as_ref().is_none_or(|earlier| kept.contains(earlier)) && kept.insert(quest.case.id.clone())
    });
    quests.sort_by_key(|quest| quest.case.giver);
    Ok(link(quests))
}

/// Lets the kinds take a case each in turn, so that the rare ones are not crowded out.
fn deal<'a>(cases: Vec<Vec<Case<'a>>>, rounds: usize, stage: &Stage<'_>, seed: u64) -> Vec<Quest<'a>> {
    let (sequels, openers): (Vec<_>, Vec<_>) =
        cases.into_iter().partition(|cases| cases.first().is_some_and(|case| case.kind.after.is_some()));
    let mut sequels_by_matter: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for case in sequels.into_iter().flatten() {
        sequels_by_matter.entry((case.kind.after.as_ref(), case.giver, case.deed)).or_default().push(case);
    }
    let mut decks: Vec<_> = openers.into_iter().map(Vec::into_iter).collect();
    let mut table = Table::default();
    for round in 0..rounds {
        for deck in &mut decks {
            if !deck.any(|case| table.take(case, None, round == 0, stage, seed)) {
                continue;
            }
            while let Some(Quest { case: last, .. }) = table.quests.last() {
                let (id, kind) = (last.id.clone(), last.kind);
                let sequels = sequels_by_matter.remove(&(Some(&kind.name), last.giver, last.deed));
                let mut sequels = sequels.into_iter().flatten();
                if !sequels.any(|case| table.take(case, Some(id.clone()), round == 0, stage, seed)) {
                    break;
                }
            }
        }
    }
    table.quests
}

/// The quests dealt so far.
#[derive(Default)]
struct Table<'a> {
    quests: Vec<Quest<'a>>,
    by_giver: BTreeMap<CharacterId, Vec<usize>>,
    matters: BTreeSet<(&'a str, EventId)>,
    usage: Usage,
}

impl<'a> Table<'a> {
    /// Adds the case, unless it repeats another, its giver has enough, or it cannot be worded.
    fn take(&mut self, case: Case<'a>, after: Option<String>, leads: bool, stage: &Stage<'_>, seed: u64) -> bool {
        let own = self.by_giver.entry(case.giver).or_default();
        let repeats = |&earlier: &usize| {
            let earlier = &self.quests[earlier].case;
            let same_person = case.counterpart.is_some() && earlier.counterpart == case.counterpart;
            earlier.kind.name == case.kind.name || after.is_none() && (earlier.deed == case.deed || same_person)
        };
        let matter = (case.kind.name.as_str(), case.deed);
        if own.len() >= MOST_A_GIVER || own.iter().any(repeats) || self.matters.contains(&matter) {
            return false;
        }
        let Some((outline, usage)) = wording::outline(&case, stage, &self.usage, seed) else { return false };
        self.usage.absorb(&usage);
        self.matters.insert(matter);
        own.push(self.quests.len());
        self.quests.push(Quest { case, outline, after, leads });
        true
    }
}

/// Writes in each quest's prerequisites and exclusions.
fn link(quests: Vec<Quest<'_>>) -> Vec<Outline> {
    let mut by_deed: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Quest { case, after, .. } in &quests {
        by_deed.entry(case.deed).or_default().push((case.kind, case.id.clone(), after.clone()));
    }
    let linked = quests.into_iter().map(|Quest { case, mut outline, after, .. }| {
        let opposed = by_deed[&case.deed].iter().filter(|(kind, id, their_earlier)| {
            let chained = after.as_ref() == Some(id) || their_earlier.as_ref() == Some(&case.id);
            *id != case.id && !chained && kind.is_opposed_to(case.kind)
        });
        outline.extra.insert("prerequisites".to_owned(), json!(after.as_slice()));
        outline.extra.insert("exclusions".to_owned(), opposed.map(|(_, id, _)| id.as_str()).collect());
        outline
    });
    linked.collect()
}
