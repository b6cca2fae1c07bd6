//! Tells a story again on a later day: the same plot in the same words, but for whatever is no longer so.

use super::case::Case;
use super::draft::{Extent, Recipe};
use super::{Candidates, PINNED, Story, writer};
use crate::chronicle::{CharacterId, EventId};
use crate::random;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::value::Roles;

/// All that decided one story.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ToldPlot {
    /// Its case, and that of any sequel.
    cases: Vec<ToldCase>,
    /// It was told from the true history.
    pub(super) is_true: bool,
    /// It rested on a secret.
    had_secret: bool,
    seed: u64,
    extent: Extent,
    trace: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
struct ToldCase {
    plot: String,
    roles: Roles,
    events: Vec<EventId>,
}

impl ToldPlot {
    /// `trace` is that of the story and its page.
    pub(super) fn new(case: &Case<'_>, recipe: &Recipe<'_>, trace: Vec<u32>) -> Self {
        let cases = std::iter::once(case).chain(recipe.sequel.filter(|_| recipe.extent == Extent::WithSequel));
        let told = |case: &Case<'_>| ToldCase {
            plot: case.plot.name.clone(),
            roles: case.roles.clone(),
            events: case.events.clone(),
        };
        let Recipe { is_secret: is_true, seed, extent, .. } = *recipe;
        Self { cases: cases.map(told).collect(), is_true, had_secret: case.is_secret, seed, extent, trace }
    }

    pub(super) fn has_case(&self, plot: &str, events: &[EventId]) -> bool {
        self.cases.iter().any(|case| case.plot == plot && case.events == events)
    }
}

impl Candidates<'_> {
    /// The story `told` of `who`, if this account still bears it out. A secret one that has come out becomes public.
    pub(super) fn tell_again<'s>(&'s self, who: CharacterId, told: &'s ToldPlot, usage: &Usage) -> Option<Story<'s>> {
        let find = |told: &ToldCase| {
            self.cases[&who].iter().find(|case| case.plot.name == told.plot && case.roles == told.roles)
        };
        let case = find(told.cases.first()?)?;
        if told.is_true != self.is_true && (self.is_true || !told.had_secret || case.is_secret) {
            return None;
        }
        let ToldPlot { seed, extent, .. } = *told;
        let sequel = told.cases.get(1).and_then(find);
        let recipe = Recipe { who, sequel, is_secret: self.is_true, seed, extent, earlier: &told.trace };
        let composer = Composer::new(usage, random::stream(seed, "wording", 0)).following(recipe.earlier);
        let draft = writer::compose(self.account.renderer.history, case, &recipe, composer)?;
        Some(Story { case, recipe, draft, score: if self.is_true { PINNED } else { 0.0 } })
    }
}
