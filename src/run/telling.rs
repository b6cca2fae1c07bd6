//! A history, and how it becomes a cast and quests.

use std::sync::Arc;

use super::telling_file::TellingFile;
use crate::cast::Cast;
use crate::chronicle::{CharacterId, Chronicle, EventId};
use crate::error::{Error, Result};
use crate::quest::Quest;
use crate::quest::hooks;
use crate::setting::{self, Aim, GoalResult, Setting};
use crate::sift::{Among, Archetype, Index};
use crate::story::history::History;
use crate::story::{Assignment, Edits, GoalMatches, Label, Teller};
use crate::theme::Theme;

/// A history, and all that decides how it is told.
pub(super) struct Telling<'a> {
    /// `None` for a log from elsewhere.
    pub setting: Option<&'a Setting>,
    pub theme: &'a Theme,
    pub chronicle: &'a Chronicle,
    /// Telling leaves its sentences here, for the next telling to lock.
    pub telling_file: &'a mut TellingFile,
}

#[derive(Default)]
pub(super) struct Told {
    pub cast: Cast,
    pub quests: Vec<Quest>,
    pub goals: Vec<GoalResult>,
    /// The edits that do not apply, and why.
    pub unapplied: Vec<String>,
    /// What the edits brought about that the writer may not expect.
    pub notes: Vec<String>,
}

impl Telling<'_> {
    /// Tells the history with the writer's `edits`, trying another telling of each character in `reword`.
    pub fn tell(&mut self, edits: &Edits, reword: &[String]) -> Result<Told> {
        let (no_edits, mut unapplied) = (Edits::default(), Vec::new());
        let foreign =
            !edits.is_empty() && edits.history.as_ref().is_some_and(|history| *history != self.telling_file.history);
        if foreign {
            unapplied.push(
                "all were made for another history; remove the `history` line to apply them to this one".to_owned(),
            );
        }
        let index = Index::new(self.chronicle);
        let last_event = self.chronicle.events.last().map_or(0, |event| event.day);
        let today = self.setting.map_or(last_event, |setting| setting.world.days() as i32);
        let history = History::new(self.chronicle, self.theme, today);
        // The history without its secrets. It is the true one if there are none, or if the theme has no plots.
        let without_secrets = self.theme.has_plots().then(|| history.public_chronicle()).flatten();
        let known = without_secrets.as_ref().map(|known| (History::new(known, self.theme, today), Index::new(known)));
        let (public, public_index) = known.as_ref().map_or((&history, &index), |(history, index)| (history, index));
        let assignment = self.assignment(&index, public_index)?;
        let mut teller = Teller::new(&history, public, &assignment, if foreign { &no_edits } else { edits });
        for name in reword {
            *self.telling_file.memory.rewordings.entry(teller.find(name)?.index()).or_default() += 1;
        }
        let portraits = teller.portray([&index, public_index], &mut self.telling_file.memory)?;
        let featured: Vec<_> = portraits.iter().map(|(who, _)| *who).collect();
        for name in reword {
            if !featured.contains(&teller.find(name)?) {
                return Err(Error::input(format!(
                    "{name} has no story to reword; give them \"featured\": true in edits.json"
                )));
            }
        }
        let quests = hooks::grow(
            [&teller.renderer(), &teller.public_renderer()],
            [&index, public_index],
            &featured,
            &teller.matters,
            self.telling_file.seed,
        )?;
        let cited: Vec<_> = quests.iter().flat_map(|quest| &quest.events).map(|&id| EventId::new(id)).collect();
        let cast = teller.cast(&portraits, &cited);
        let verdicts = self
            .setting
            .map_or(Ok(Vec::new()), |setting| setting::verdicts(setting, &index, &self.telling_file.remedy))?;
        let name = |who: CharacterId| cast.characters[who.index()].name.clone();
        let goals = verdicts.into_iter().map(|verdict| verdict.into_result(&name)).collect();
        unapplied.append(&mut teller.unapplied);
        Ok(Told { goals, cast, quests, unapplied, notes: teller.notes })
    }

    /// Who in `index` meets each goal and how many of them must be featured; then the writer's own characters' archetypes.
    fn asked(&self, index: &Index<'_>) -> Result<Vec<GoalMatches>> {
        let goals = self.setting.iter().flat_map(|setting| &setting.goals);
        let mut asked = Vec::new();
        for goal in goals.clone() {
            let needed = match goal.aim {
                Aim::AtMost(_) => continue,
                Aim::AtLeast(count) | Aim::Count(count) => count as usize,
                Aim::Share(_) | Aim::Maximize => self.telling_file.cast / goals.clone().count(),
            };
            asked.push(GoalMatches::new(index.counted(&goal.archetype, goal.among)?, needed));
        }
        for (own, wanted) in self.telling_file.own.iter().filter_map(|own| {
            let listed = self.setting?.characters.iter().find(|listed| listed.name == own.name)?;
            Some((own, listed.archetype.as_ref()?))
        }) {
            asked.push(GoalMatches::new(index.all_matches_for(wanted, &[own.who])?.into_iter().take(1).collect(), 0));
        }
        Ok(asked)
    }

    /// What the teller needs to know of the setting: whom it may feature, whom it must, and everyone's archetypes.
    fn assignment(&self, index: &Index<'_>, public: &Index<'_>) -> Result<Assignment> {
        let TellingFile { seed, words, cast: size, .. } = *self.telling_file;
        let label = |archetype: &Arc<Archetype>| {
            let matches = index.matches(archetype)?;
            let public_matches =
                if std::ptr::eq(index, public) { matches.clone() } else { public.matches(archetype)? };
            Ok(Label {
                name: archetype.name.clone(),
                counts_stories: archetype.counts_stories(),
                matches,
                public_matches,
            })
        };
        let labels = self.setting.iter().flat_map(|setting| &setting.archetypes).map(label).collect::<Result<_>>()?;
        let mut eligible: Vec<_> = index.among(self.setting.map_or(Among::All, |setting| setting.cast.among)).collect();
        // A world that died out still has stories.
        if eligible.is_empty() {
            eligible = index.everyone().collect();
        }
        Ok(Assignment {
            seed,
            words,
            size,
            eligible,
            own: self.telling_file.own.clone(),
            own_pages: self.setting.map(|setting| self.telling_file.own_pages(setting)).unwrap_or_default(),
            things: self.telling_file.things.clone(),
            asked: self.asked(index)?,
            public_asked: self.asked(public)?,
            labels,
        })
    }
}
