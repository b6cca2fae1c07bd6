//! The cast's threads: the events between two houses, or those in which an item changes hands.

use std::collections::BTreeMap;

use crate::cast::Thread;
use crate::chronicle::{EventId, HouseId};
use crate::english::capitalised;
use crate::sift::Bound;
use crate::story::Label;
use crate::story::wording::render::Renderer;

/// The lightest event that a thread between houses includes.
const THREAD_WEIGHT: f64 = 3.0;

impl Renderer<'_> {
    /// A thread for each two houses that an archetype binds together, and for each item that changed hands.
    pub(super) fn threads(&self, labels: &[Label]) -> Vec<Thread> {
        let (history, names) = (self.history, self.names);
        let mut between: BTreeMap<(HouseId, HouseId), (&str, bool, Vec<usize>)> = BTreeMap::new();
        for label in labels.iter().filter(|label| label.counts_stories) {
            let hidden = label.matches.iter().map(|found| (found, true));
            for (found, is_secret) in hidden.chain(label.public_matches.iter().map(|found| (found, false))) {
                let houses: Vec<_> = found
                    .roles
                    .iter()
                    .filter_map(|role| if let Bound::House(house) = role.1 { Some(house) } else { None })
                    .collect();
                if let [first, second] = houses[..] {
                    between.insert((first.min(second), first.max(second)), (&label.name, is_secret, Vec::new()));
                }
            }
        }
        for (index, event) in history.chronicle.events.iter().enumerate() {
            if let Some((.., events)) = event
                .house
                .zip(event.against)
                .and_then(|(ours, theirs)| between.get_mut(&(ours.min(theirs), ours.max(theirs))))
                && history.weight(EventId::new(index)) >= THREAD_WEIGHT
            {
                events.push(index);
            }
        }
        let of_houses = between.into_iter().map(|((first, second), (kind, secret, events))| Thread {
            id: format!("h{}-h{}", first.index(), second.index()),
            kind: kind.to_owned(),
            title: format!("{} and {}", names.houses[first.index()], names.houses[second.index()]),
            events,
            secret,
        });
        let of_items = history.items.iter().filter(|(_, events)| events.len() > 1).map(|(item, events)| Thread {
            id: history.chronicle.labels.item(*item),
            kind: history.theme.file.item_kind.clone().unwrap_or_else(|| "item".to_owned()),
            title: capitalised(&names.items[item.index()]),
            events: events.iter().map(|id| id.index()).collect(),
            secret: events.iter().filter(|&&id| !history.is_secret(id)).count() < 2,
        });
        of_houses.chain(of_items).collect()
    }
}
