//! Matches, and the ways to ask for them.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::pattern::{RoleKind, RoleSet, Roles, SELF, members};
use super::plan::Plan;
use super::rows::Asked;
use super::search::{Next, Search, Solution, Tables, TooCostly};
use super::{Among, Archetype, Index};
use crate::chronicle::{CharacterId, EventId, GroupId, HouseId, ItemId, PlaceId};
use crate::error::{Error, Result};

/// The most bindings or stories that one question may yield.
const MAX_MATCHES: usize = 2_000_000;

/// What a role stands for in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Bound {
    Character(CharacterId),
    Place(PlaceId),
    Item(ItemId),
    House(HouseId),
    Group(GroupId),
    Event(EventId),
}

/// One way in which an archetype holds: what its roles stand for, and the events that show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Match {
    /// `self`. Absent only in a story of an archetype that never mentions it.
    pub who: Option<CharacterId>,
    /// The other roles, in the order in which they were written.
    pub roles: Vec<(Arc<str>, Bound)>,
    /// The events that make it so, in log order: each step of a sequence, and the first `at_least` of a count.
    pub events: Vec<EventId>,
}

impl Match {
    fn new(solution: &Solution<'_>, roles: &Roles) -> Self {
        let index = |role: usize| (solution.bindings[role] as usize).checked_sub(1);
        let named = roles.names().enumerate().skip(1);
        let roles =
            named.filter_map(|(role, name)| Some((name.clone(), bound(roles.kind(role), index(role)?)))).collect();
        let mut events: Vec<_> = solution.events.iter().map(|&position| EventId::new(position as usize)).collect();
        events.sort_unstable();
        events.dedup();
        Self { who: index(SELF).map(CharacterId::new), roles, events }
    }

    /// What the role of that name, which may be `self`, stands for.
    pub fn role(&self, name: &str) -> Option<Bound> {
        let other = || self.roles.iter().find(|(role, _)| role.eq_ignore_ascii_case(name)).map(|&(_, bound)| bound);
        if name == "self" { self.who.map(Bound::Character) } else { other() }
    }

    /// Every character in a role, `self` first.
    pub fn characters(&self) -> impl Iterator<Item = CharacterId> {
        let others =
            self.roles.iter().filter_map(|role| if let Bound::Character(who) = role.1 { Some(who) } else { None });
        self.who.into_iter().chain(others)
    }

    fn end(&self) -> u32 {
        self.events.last().map_or(0, |last| last.index() as u32 + 1)
    }
}

fn bound(kind: RoleKind, index: usize) -> Bound {
    match kind {
        RoleKind::Character => Bound::Character(CharacterId::new(index)),
        RoleKind::Place => Bound::Place(PlaceId::new(index)),
        RoleKind::Item => Bound::Item(ItemId::new(index)),
        RoleKind::House => Bound::House(HouseId::new(index)),
        RoleKind::Group => Bound::Group(GroupId::new(index)),
        RoleKind::Event => Bound::Event(EventId::new(index)),
    }
}

/// These queries fail only if the archetype takes far more than linear work on this log.
impl Index<'_> {
    /// The match that ends earliest for each character who has one, in order of character.
    pub fn matches(&self, archetype: &Archetype) -> Result<Vec<Match>> {
        let candidates = self.everyone().filter(|_| archetype.has_self).map(Some);
        self.earliest(&archetype.plan, &archetype.roles, candidates).map_err(|_| too_costly(archetype))
    }

    /// One character's earliest match. To ask about many, `matches` is cheaper.
    pub fn first_match(&self, archetype: &Archetype, who: CharacterId) -> Result<Option<Match>> {
        let found = self.earliest(&archetype.plan, &archetype.roles, [archetype.has_self.then_some(who)].into_iter());
        Ok(found.map_err(|_| too_costly(archetype))?.pop())
    }

    /// The earliest match for each different binding of the roles, by character and then by when it ends.
    pub fn all_matches(&self, archetype: &Archetype) -> Result<Vec<Match>> {
        self.all_matches_for(archetype, &self.everyone().collect::<Vec<_>>())
    }

    /// Those of `all_matches` whose `self` is one of `selves`; all of them if the archetype has no `self`.
    pub fn all_matches_for(&self, archetype: &Archetype, selves: &[CharacterId]) -> Result<Vec<Match>> {
        let asked = if archetype.has_self { Asked::about(selves.len(), self) } else { Asked::Many };
        let mut matches = self.one_for_each(archetype, selves.iter().copied(), asked, None)?;
        matches.sort_by_key(|found| (found.who, found.end()));
        Ok(matches)
    }

    /// What a goal counts: the earliest match of each story (`count_by`) in the order in which they end, or else
    /// of each character. `Living` keeps only the matches whose `self` is alive.
    pub fn counted(&self, archetype: &Archetype, among: Among) -> Result<Vec<Match>> {
        if !archetype.counts_stories() {
            let matches = self.earliest(&archetype.plan, &archetype.roles, self.among(among).map(Some));
            return matches.map_err(|_| too_costly(archetype));
        }
        let mut stories = self.one_for_each(archetype, self.among(among), Asked::Many, Some(archetype.count_by))?;
        stories.sort_by_key(Match::end);
        Ok(stories)
    }

    /// The length of `counted`, for less work.
    pub fn count(&self, archetype: &Arc<Archetype>, among: Among) -> Result<usize> {
        if archetype.counts_stories() {
            return Ok(self.one_for_each(archetype, self.among(among), Asked::Many, Some(archetype.count_by))?.len());
        }
        let members = self.members(archetype)?;
        Ok(self.among(among).filter(|who| members[who.index()]).count())
    }

    /// Whether each character is the archetype.
    pub fn members(&self, archetype: &Arc<Archetype>) -> Result<Arc<[bool]>> {
        self.membership(archetype).map_err(|_| too_costly(archetype))
    }

    pub(super) fn earliest(
        &self,
        plan: &Plan,
        roles: &Roles,
        candidates: impl Iterator<Item = Option<CharacterId>>,
    ) -> Result<Vec<Match>, TooCostly> {
        let tables = Tables::new(self, plan, Asked::Many);
        let mut search = Search::new(&tables, roles);
        let mut matches = Vec::new();
        for who in candidates {
            let mut best = None;
            search.run(who, &mut |solution| {
                best = Some(Match::new(&solution, roles));
                Next::Earlier
            })?;
            matches.extend(best);
        }
        Ok(matches)
    }

    /// The earliest match for each set of the `story` roles' values or, without those, for each binding.
    pub(super) fn one_for_each(
        &self,
        archetype: &Archetype,
        selves: impl Iterator<Item = CharacterId>,
        asked: Asked,
        story: Option<RoleSet>,
    ) -> Result<Vec<Match>> {
        let (roles, tables) = (&archetype.roles, Tables::new(self, &archetype.plan, asked));
        let mut search = Search::new(&tables, roles);
        let mut best: IndexMap<Vec<(u8, u32)>, Match, FxBuildHasher> = IndexMap::default();
        let mut key = Vec::new();
        for who in candidates(archetype, selves) {
            let outcome = search.run(who, &mut |solution| {
                key.clear();
                if let Some(story) = story {
                    key.extend(members(story).map(|role| (roles.kind(role) as u8, solution.bindings[role])));
                    key.sort_unstable();
                } else {
                    key.extend(solution.bindings.iter().take(roles.names().count()).map(|&value| (0, value)));
                }
                if best.get(&key).is_none_or(|known| solution.end < known.end()) {
                    best.insert(key.clone(), Match::new(&solution, roles));
                }
                if best.len() > MAX_MATCHES { Next::Nothing } else { Next::Any }
            });
            outcome.map_err(|_| too_costly(archetype))?;
            if best.len() > MAX_MATCHES {
                let fix = "write `_` for the roles that do not matter";
                return Err(Error::input(format!(
                    "`{}` has more than the limit of {MAX_MATCHES} matches; {fix}",
                    archetype.name
                )));
            }
        }
        Ok(best.into_values().collect())
    }
}

/// The values of `self` to try: `None` alone if the archetype has no `self`.
pub(super) fn candidates(archetype: &Archetype, selves: impl Iterator<Item = CharacterId>) -> Vec<Option<CharacterId>> {
    if archetype.has_self { selves.map(Some).collect() } else { vec![None] }
}

pub(super) const LIGHTER: &str = "to ask for several different people, write one pattern with `distinct` and `at_least`; \
    or else tie its patterns together by shared roles, or write `_` for roles that do not matter";

pub(crate) fn too_costly(archetype: &Archetype) -> Error {
    Error::input(format!("`{}` has too many combinations of events to try in this history; {LIGHTER}", archetype.name))
}
