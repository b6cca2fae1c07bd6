//! Finds the characters whom each kind of quest fits. No wording is decided here.

use super::kind::QuestKind;
use crate::chronicle::{CharacterId, EventId};
use crate::deed::PLAYER;
use crate::error::Result;
use crate::random;
use crate::sift::{Bound, Index, Match};
use crate::story::history::History;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::value::{Roles, Scope, Value};

const ADULT_AGE: i64 = 16;

/// One way in which a kind of quest fits a life.
#[derive(Clone)]
pub(super) struct Case<'a> {
    pub id: String,
    pub kind: &'a QuestKind,
    pub giver: CharacterId,
    /// The event that the quest is about.
    pub deed: EventId,
    pub roles: Roles,
    pub events: Vec<EventId>,
    /// Whom the quest is chiefly about: the first character in its kind's `cast`.
    pub counterpart: Option<CharacterId>,
    /// Whether only the true history has it. With `None`, the theme has no public history, and the quest is secret if any
    /// event that it cites is.
    pub is_secret: Option<bool>,
}

/// The possible quest givers: the living who are adults, or whose age is unknown.
pub(super) fn adults(history: &History<'_>) -> Vec<CharacterId> {
    let grown = |who: CharacterId| history[who].entry.is_none() || history.age(who) >= ADULT_AGE;
    let everyone = (0..history.lives.len()).map(CharacterId::new);
    everyone.filter(|&who| history.is_alive(who) && grown(who) && !history.is_player(who)).collect()
}

/// Whether to look further at a giver and deed, whose match ends with the last of these events.
pub(super) type Wanted<'a> = &'a dyn Fn(CharacterId, EventId, Option<&EventId>) -> bool;

/// Every wanted case of `kind` among `givers`, in an order that the seed decides.
pub(super) fn find<'a>(
    kind: &'a QuestKind,
    history: &History<'_>,
    index: &Index<'_>,
    (givers, is_wanted): (&[CharacterId], Wanted<'_>),
    seed: u64,
) -> Result<Vec<Case<'a>>> {
    if givers.is_empty() {
        return Ok(Vec::new());
    }
    let unused = Usage::default();
    let mut composer = Composer::new(&unused, random::stream(seed, "quest conditions", 0));
    let mut matches = index.all_matches_for(&kind.pattern, givers)?;
    matches.retain(|found| match (found.who, found.role("deed")) {
        (Some(giver), Some(Bound::Event(deed))) => is_wanted(giver, deed, found.events.last()),
        _ => false,
    });
    let mut cases: Vec<_> = matches.into_iter().filter_map(|found| Case::new(kind, found, history)).collect();
    cases.retain(|case| composer.holds(&kind.condition, Scope::new(history, Some(case.giver), &case.roles)));
    cases.sort_by_cached_key(|case| random::derive(seed, &case.id, 0));
    Ok(cases)
}

impl<'a> Case<'a> {
    pub fn new(kind: &'a QuestKind, found: Match, history: &History<'_>) -> Option<Self> {
        let (giver, Bound::Event(deed)) = (found.who?, found.role("deed")?) else { return None };
        let character = |role: &str| if let Bound::Character(who) = found.role(role)? { Some(who) } else { None };
        let may_be_away = |who| kind.away.iter().any(|role| character(role) == Some(who));
        let may_be_confined = |who| kind.confined.iter().any(|role| character(role) == Some(who));
        let is_out_of_reach = |who| {
            history.is_alive(who) && !history.is_here(who) && !may_be_away(who)
                || history.confinement(who).is_some() && !may_be_confined(who)
        };
        let is_miscast = |who| history.is_player(who) != (character(PLAYER) == Some(who));
        if found.characters().any(|who| is_miscast(who) || !history.is_player(who) && is_out_of_reach(who)) {
            return None;
        }
        Some(Self {
            id: format!("{}.{}.{}", history.chronicle.labels.character(giver), kind.name, deed.index()),
            kind,
            giver,
            deed,
            roles: found.roles.iter().map(|(role, bound)| (role.clone(), Value::from(*bound))).collect(),
            counterpart: kind.cast.iter().find_map(|(role, _)| character(role)),
            events: found.events,
            is_secret: None,
        })
    }

    /// Everyone in a role but the giver.
    pub fn people(&self) -> impl Iterator<Item = CharacterId> {
        self.roles.iter().filter_map(|(_, value)| if let Value::Person(who, _) = value { Some(*who) } else { None })
    }
}
