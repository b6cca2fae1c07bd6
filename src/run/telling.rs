//! A history, and how it becomes a cast and quests.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::groundwork::{Day, Groundwork};
use super::{Advanced, TellOptions, TellingFile};
use crate::cast::{Cast, News};
use crate::chronicle::{CharacterId, Chronicle, EventId};
use crate::error::{Error, Result};
use crate::quest::Quest;
use crate::quest::hooks::{self, Kinds, Renewal, Situation};
use crate::setting::{self, Aim, GoalResult, Setting, Verdict};
use crate::sift::{Among, Archetype, Index, Match};
use crate::story::history::History;
use crate::story::{Assignment, Earlier, Edits, GoalMatches, Label, Memory, Register, Teller};
use crate::theme::Theme;

/// A history, and all that decides how it is told.
pub(super) struct Telling<'a> {
    /// `None` for a log from elsewhere.
    pub setting: Option<&'a Setting>,
    pub theme: &'a Theme,
    pub chronicle: &'a Chronicle,
    /// Telling leaves its sentences here, for the next telling to lock.
    pub telling_file: &'a mut TellingFile,
    /// Warnings of the archetypes that were too costly to match.
    pub gave_up: RefCell<BTreeSet<String>>,
    /// Called after each of the `STEPS`. An error from it ends the telling.
    pub after_step: &'a dyn Fn() -> Result<()>,
}

/// Reading the history, composing stories, growing quests, and putting it all into words.
pub(super) const STEPS: u64 = 4;

#[derive(Clone, Default)]
pub(super) struct Told {
    pub cast: Cast,
    pub quests: Vec<Quest>,
    pub news: Vec<News>,
    pub goals: Vec<GoalResult>,
    /// The edits that do not apply, and why.
    pub unapplied: Vec<String>,
    /// What the edits brought about that the writer may not expect.
    pub notes: Vec<String>,
    /// In another simulator's log, the actions of the cited events that no `line` of the theme fits.
    pub unworded: BTreeSet<String>,
    pub gave_up: BTreeSet<String>,
    pub groundwork: Groundwork,
}

/// How a history was told on the day that it was generated.
struct Origin {
    day: i32,
    stories: Earlier,
    featured: Vec<CharacterId>,
    quests: Vec<Quest>,
    goals: Vec<Verdict>,
}

/// Notes in `memory` which telling each life that `options` name is to have, and returns those lives.
fn choose_tellings<'a>(
    options: &'a TellOptions,
    teller: &Teller<'_>,
    memory: &mut Memory,
) -> Result<Vec<(&'a str, CharacterId)>> {
    let chosen = options.tellings.iter().map(|(name, number)| (name, Some(*number)));
    let choose = |(name, number): (&'a String, Option<u64>)| {
        let who = teller.find(name)?;
        let earlier = memory.rewordings.remove(&who.index()).unwrap_or(0);
        let number = number.unwrap_or(earlier.saturating_add(1));
        memory.rewordings.extend((number > 0).then_some((who.index(), number)));
        Ok((name.as_str(), who))
    };
    chosen.chain(options.reword.iter().map(|name| (name, None))).map(choose).collect()
}

impl Telling<'_> {
    /// Tells the history with the writer's `edits`, and with the other tellings of lives that `options` ask for.
    ///
    /// A run that has been advanced is first told as it was generated, and that telling is then brought up to date. So its
    /// words depend on its events alone, and not on the steps by which it was advanced.
    pub fn tell(&mut self, edits: &Edits, options: &TellOptions, mut groundwork: Groundwork) -> Result<Told> {
        let (mut memory, mut unapplied) = (self.telling_file.memory.clone(), Vec::new());
        let edits = &if edits.are_for(&self.telling_file.history) {
            Edits { ids: memory.ids.clone(), ..edits.clone() }
        } else {
            unapplied.push(
                "all were made for another history; remove the `history` line to apply them to this one".to_owned(),
            );
            Edits::default()
        };
        let kinds = groundwork.kinds.get_or_insert_with(|| Kinds::of(self.theme).into()).clone();
        let advanced = self.telling_file.advanced.as_ref();
        let moment = serde_json::json!(advanced).to_string();
        if groundwork.latest.1 != moment {
            groundwork.latest = (Day::default(), moment);
        }
        let today = advanced.map_or(self.last_day(), |advanced| advanced.today);
        let mut told = self.with_teller(self.chronicle, today, edits, |mut teller, indexes| {
            (self.after_step)()?;
            let reworded = choose_tellings(options, &teller, &mut memory)?;
            let origin =
                advanced.map(|advanced| self.origin(advanced.events, edits, &kinds, &memory, &mut groundwork.first));
            let origin = origin.transpose()?;
            origin.iter().for_each(|origin| teller.follow(origin.stories.clone()));
            let day = if advanced.is_some() { &mut groundwork.latest.0 } else { &mut groundwork.first };
            let composed = day.compose(&mut teller, indexes, &memory)?;
            (self.after_step)()?;
            let portraits = teller.portray(composed, &mut memory);
            let featured: Vec<_> = portraits.iter().map(|(who, _)| *who).collect();
            if let Some((name, _)) = reworded.iter().find(|(_, who)| !featured.contains(who)) {
                return Err(Error::input(format!(
                    "{name} has no story to reword; give them \"featured\": true in edits.json"
                )));
            }
            let (mut quests, verdicts) = match origin.zip(advanced) {
                Some((
                    Origin { day: since, quests, goals, featured: at_first, .. },
                    Advanced { events, ended, enemies, .. },
                )) => {
                    let renewal = Renewal {
                        since: (since, *events),
                        ended,
                        enemies,
                        size: quests.len(),
                        tries: usize::MAX,
                        one_in: 1,
                    };
                    let renew = || self.with_town(&teller, indexes, &kinds, |town| renewal.apply(quests, town));
                    (day.quests(edits, &[at_first, featured].concat(), renew)?, goals)
                }
                None => {
                    let grow = || {
                        self.with_town(&teller, indexes, &kinds, |town| hooks::grow(town, &featured, &teller.matters))
                    };
                    (day.quests(edits, &featured, grow)?, self.verdicts(indexes[0]))
                }
            };
            (self.after_step)()?;
            indexes.iter().for_each(|index| index.drop_tables());
            let cast = teller.cast(portraits, &mut quests);
            (self.after_step)()?;
            let news = advanced.map(|advanced| teller.renderer().news(&teller.public_renderer(), advanced.events));
            let name = |who: CharacterId| cast.characters[who.index()].name.clone();
            let goals = verdicts.into_iter().map(|verdict| verdict.into_result(&name)).collect();
            let foreign = cast.evidence.iter().filter(|_| self.setting.is_none());
            let unworded = foreign.filter(|&(&id, _)| teller.renderer().themed_line(EventId::new(id)).is_none());
            Ok(Told {
                gave_up: self.gave_up.take(),
                unworded: unworded.map(|(_, evidence)| evidence.action.clone()).collect(),
                goals,
                cast,
                quests,
                news: news.unwrap_or_default(),
                unapplied: teller.unapplied,
                notes: teller.notes,
                groundwork,
            })
        })?;
        self.telling_file.memory = memory;
        told.unapplied.splice(0..0, unapplied);
        Ok(told)
    }

    /// Remembers whom the names in `edits` mean in this theme, before another gives everyone new ones.
    pub fn remember_names(&mut self, edits: &Edits) {
        let TellingFile { seed, own, things, memory, history, .. } = &*self.telling_file;
        if edits.are_for(history) {
            let (edits, history) = (
                Edits { ids: memory.ids.clone(), ..edits.clone() },
                History::new(self.chronicle, self.theme, self.last_day()),
            );
            self.telling_file.memory.ids =
                edits.find_ids(&history, Register::new(&history, *seed, own, things, &edits).original());
        }
    }

    /// The last day of the history as it was generated.
    fn last_day(&self) -> i32 {
        let last_event = self.chronicle.events.last().map_or(0, |event| event.day);
        self.setting.map_or(last_event, |setting| setting.world.days() as i32)
    }

    /// Tells the first `events`.
    fn origin(
        &self,
        events: usize,
        edits: &Edits,
        kinds: &Kinds,
        memory: &Memory,
        groundwork: &mut Day,
    ) -> Result<Origin> {
        self.with_teller(&self.chronicle.after(events), self.last_day(), edits, |mut teller, indexes| {
            let stories = groundwork.compose(&mut teller, indexes, memory)?;
            let portraits = teller.portray(stories.clone(), &mut Memory::default());
            let featured: Vec<_> = portraits.into_iter().map(|(who, _)| who).collect();
            let grow = || self.with_town(&teller, indexes, kinds, |town| hooks::grow(town, &featured, &teller.matters));
            let quests = groundwork.quests(edits, &featured, grow)?;
            Ok(Origin { day: self.last_day(), stories, featured, quests, goals: self.verdicts(indexes[0]) })
        })
    }

    /// Gives `work` a teller of `chronicle`, and the indexes of its true and public histories.
    fn with_teller<T>(
        &self,
        chronicle: &Chronicle,
        today: i32,
        edits: &Edits,
        work: impl for<'a> FnOnce(Teller<'a>, [&'a Index<'a>; 2]) -> Result<T>,
    ) -> Result<T> {
        let (history, index) = (History::new(chronicle, self.theme, today), Index::new(chronicle));
        // The history without its secrets. It is the true one if there are none, or if the theme has no plots.
        let without_secrets = self.theme.has_plots().then(|| history.public_chronicle()).flatten();
        let known = without_secrets.as_ref().map(|known| (History::new(known, self.theme, today), Index::new(known)));
        let (public, public_index) = known.as_ref().map_or((&history, &index), |(history, index)| (history, index));
        let assignment = self.assignment(&index, public_index);
        work(Teller::new(&history, public, &assignment, edits), [&index, public_index])
    }

    fn with_town<T>(
        &self,
        teller: &Teller<'_>,
        indexes: [&Index<'_>; 2],
        kinds: &Kinds,
        work: impl FnOnce(&Situation<'_>) -> T,
    ) -> T {
        let setting = self.setting;
        let can_happen = |action: &str| setting.is_some_and(|setting| setting.world.can_be_given(action));
        let renderers = [&teller.renderer(), &teller.public_renderer()];
        work(&Situation { kinds, renderers, indexes, seed: self.telling_file.seed, can_happen: &can_happen })
    }

    fn verdicts(&self, index: &Index<'_>) -> Vec<Verdict> {
        self.setting.map_or(Vec::new(), |setting| setting::verdicts(setting, index, &self.telling_file.remedy))
    }

    /// An archetype that is too costly to match is nobody's, with a warning, so that it cannot cost the writer a search.
    fn or_none(&self, matches: Result<Vec<Match>>) -> Vec<Match> {
        matches.unwrap_or_else(|error| {
            self.gave_up.borrow_mut().insert(format!("nobody is tagged with an archetype: {error}"));
            Vec::new()
        })
    }

    /// Who in `index` meets each goal and how many of them must be featured; then the writer's own characters' archetypes.
    fn asked(&self, index: &Index<'_>) -> Vec<GoalMatches> {
        let goals = self.setting.iter().flat_map(|setting| &setting.goals);
        let mut asked = Vec::new();
        for goal in goals.clone() {
            let needed = match goal.aim {
                Aim::AtMost(_) => continue,
                Aim::AtLeast(count) | Aim::Count(count) => count as usize,
                Aim::Share(_) | Aim::Maximize => self.telling_file.cast / goals.clone().count(),
            };
            asked.push(GoalMatches::new(self.or_none(index.counted(&goal.archetype, goal.among)), needed));
        }
        for (own, wanted) in self.telling_file.own.iter().filter_map(|own| {
            let listed = self.setting?.characters.iter().find(|listed| listed.name == own.name)?;
            Some((own, listed.archetype.as_ref()?))
        }) {
            asked.push(GoalMatches::new(
                self.or_none(index.all_matches_for(wanted, &[own.who])).into_iter().take(1).collect(),
                0,
            ));
        }
        asked
    }

    /// What the teller needs to know of the setting: whom it may feature, whom it must, and everyone's archetypes.
    fn assignment(&self, index: &Index<'_>, public: &Index<'_>) -> Assignment {
        let TellingFile { seed, words, cast: size, .. } = *self.telling_file;
        let label = |archetype: &Arc<Archetype>| {
            let matches = self.or_none(index.matches(archetype));
            let public_matches =
                if std::ptr::eq(index, public) { matches.clone() } else { self.or_none(public.matches(archetype)) };
            Label { name: archetype.name.clone(), counts_stories: archetype.counts_stories(), matches, public_matches }
        };
        let labels = self.setting.iter().flat_map(|setting| &setting.archetypes).map(label).collect();
        let mut eligible: Vec<_> = index.among(self.setting.map_or(Among::All, |setting| setting.cast.among)).collect();
        // A world that died out still has stories.
        if eligible.is_empty() {
            eligible = index.everyone().collect();
        }
        Assignment {
            seed,
            words,
            size,
            eligible,
            own: self.telling_file.own.clone(),
            own_pages: self.setting.map(|setting| self.telling_file.own_pages(setting)).unwrap_or_default(),
            things: self.telling_file.things.clone(),
            asked: self.asked(index),
            public_asked: self.asked(public),
            labels,
        }
    }
}
