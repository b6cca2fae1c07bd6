//! Tells a game when someone becomes an archetype that it has asked about.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::Campaign;
use crate::chronicle::Chronicle;
use crate::error::Result;
use crate::event_log::EventLog;
use crate::input::Project;
use crate::sift::{Among, Archetype, Bound, Index, Match};

/// A match that a watched archetype has gained.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Sighting {
    /// Its name.
    pub archetype: String,
    /// The id of the character who has become it. A story, such as a feud, may have none.
    #[serde(rename = "self", skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    /// The id of whoever or whatever is in each of its other roles.
    pub roles: IndexMap<String, String>,
    /// The events that make it so.
    pub events: Vec<usize>,
}

pub(super) struct Watch {
    archetype: Arc<Archetype>,
    /// The characters, or the stories, that it has held of so far.
    seen: BTreeSet<Vec<Bound>>,
}

impl Campaign {
    /// Has [`Changes::archetypes`](super::Changes::archetypes) report whoever becomes an archetype from now on. That is
    /// one of the run's, or a name or path in `project`.
    pub fn watch(&mut self, project: &Project, archetype: &str) -> Result<()> {
        let town = self.town()?;
        let run = &town.source.run;
        let log =
            EventLog::of_run(run.chronicle.after(0), run.setting.as_ref(), &Default::default()).in_project(project);
        for archetype in log.archetypes(&[archetype])? {
            let mut watch = Watch { archetype, seen: BTreeSet::new() };
            watch.start_from(&self.town()?.present.chronicle)?;
            self.watches.retain(|earlier| earlier.archetype.name != watch.archetype.name);
            self.watches.push(watch);
        }
        Ok(())
    }

    /// The same, for an archetype that is `written` out.
    pub(crate) fn watch_written(&mut self, project: &Project, written: &Value) -> Result<()> {
        const FILE: &str = "archetype.json";
        self.watch(&project.with_files([(FILE, format!("{written:#}"))]), FILE)
    }
}

impl Watch {
    pub fn start_from(&mut self, chronicle: &Chronicle) -> Result<()> {
        self.seen.clear();
        self.sightings(chronicle).map(drop)
    }

    /// The matches that it has not had before.
    pub fn sightings(&mut self, chronicle: &Chronicle) -> Result<Vec<Sighting>> {
        let (archetype, labels) = (&self.archetype, &chronicle.labels);
        let mut matches = Index::new(chronicle).counted(archetype, Among::All)?;
        matches.retain(|found| self.seen.insert(archetype.what_counts_in(found)));
        let id = |bound: Bound| match bound {
            Bound::Character(who) => labels.character(who),
            Bound::Place(place) => labels.place(place),
            Bound::Item(item) => labels.item(item),
            Bound::House(house) => labels.house(house),
            Bound::Group(group) => labels.group(group),
            Bound::Event(event) => event.index().to_string(),
        };
        let sighting = |found: Match| Sighting {
            archetype: archetype.name.clone(),
            who: found.who.map(|who| labels.character(who)),
            roles: found.roles.iter().map(|(role, bound)| (role.to_string(), id(*bound))).collect(),
            events: found.events.iter().map(|event| event.index()).collect(),
        };
        Ok(matches.into_iter().map(sighting).collect())
    }
}
