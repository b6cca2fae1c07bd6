//! The built-in actions that can be staged, and what must lead up to each. A rulebook's own can all be staged.

use crate::chronicle::{Action, Detail};
use crate::rulebook::{ADULT_AGE, APPRENTICE_AGE, Limit, Rulebook};

/// The age from which a child notices, and remembers.
const AWARE_AGE: i32 = 7;
const FEELING_AGE: i32 = 3;
const MISCHIEF_AGE: i32 = 9;
pub(crate) const FEELINGS: [Detail; 8] = [
    Detail::HATE,
    Detail::LOVE,
    Detail::FEAR,
    Detail::ENVY,
    Detail::TRUST,
    Detail::PITY,
    Detail::GRATITUDE,
    Detail::GUILT,
];

/// Someone in what leads up to a deed. The first three are in the order of a deed's people.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Who {
    Doer,
    Other,
    /// The deed's indirect object, or else someone who is needed only for this.
    Third,
    Nobody,
}

use Who::{Doer, Nobody, Other, Third};

/// A tie of the doer's to the other, without which a deed makes no sense.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grounds {
    Grudge,
    Friendship,
}

impl Grounds {
    /// What is staged if the world has not supplied them.
    pub fn action(self) -> Action {
        if self == Self::Grudge { Action::QUARREL } else { Action::BEFRIEND }
    }
}

/// How an action is staged.
#[derive(Default)]
pub(crate) struct Staging {
    /// How many of the subject, object and indirect object it has.
    pub people: usize,
    /// One of these is drawn unless the writer chooses. With none, it takes no detail from the writer.
    pub details: Vec<Detail>,
    pub least_ages: [i32; 3],
    /// Each is the cause of the next, and the last of the deed.
    pub lead_up: &'static [(Who, Action, Who)],
    /// The first of `lead_up` is a secret, and the rest and the deed are about it.
    pub is_about_a_secret: bool,
    pub grounds: Option<Grounds>,
    pub may_be_secret: bool,
}

impl Staging {
    /// `None` for an action that only ever follows from the simulation.
    pub fn of(action: Action, detail: Option<Detail>, book: &Rulebook) -> Option<Self> {
        let event = book.rule_for(action, detail).and_then(|rule| book.rules[rule].event.as_ref());
        let people = event.map(|event| event.people.iter().flatten().count()).or_else(|| people(action))?;
        let of_rules = book.rules.iter().filter(|rule| rule.action() == Some(action) && rule.barred.is_none());
        let details = match event {
            Some(_) => of_rules.flat_map(|rule| rule.event.iter().flat_map(|event| event.details.clone())).collect(),
            None => details(action).to_vec(),
        };
        let (lead_up, is_about_a_secret) = lead_up(action);
        let is_public = matches!(
            action,
            Action::DIE
                | Action::EXILE
                | Action::RETURN
                | Action::MARRY
                | Action::RECONCILE
                | Action::OWN
                | Action::RUIN
        );
        Some(Self {
            people,
            details,
            least_ages: book.least_ages(action, detail).unwrap_or_else(|| least_ages(action, detail)),
            lead_up,
            is_about_a_secret,
            grounds: grounds(action),
            may_be_secret: people > 0 && !is_about_a_secret && !is_public && !action.is_of_a_standing(),
        })
    }
}

/// The names of the actions that can be staged, and have at least that many `people`.
pub(crate) fn actions_to_choose(book: &Rulebook, people: usize) -> impl Iterator<Item = &str> {
    let can_be_staged =
        move |action: &Action| Staging::of(*action, None, book).is_some_and(|staging| staging.people >= people);
    book.vocabulary.actions().filter(can_be_staged).map(|action| book.vocabulary.action_name(action))
}

/// The details that a writer may give `action`.
pub(crate) fn details_to_choose(action: Action, book: &Rulebook) -> Vec<Detail> {
    if action.is_of_a_standing() {
        let is_of_a_group = matches!(action, Action::JOIN | Action::LEAVE);
        let standings = book.standings.iter();
        let fitting =
            standings.filter(|standing| is_of_a_group == (standing.group.is_some() && standing.level.is_none()));
        return fitting.map(|standing| standing.detail).collect();
    }
    let mut details = Staging::of(action, None, book).unwrap_or_default().details;
    let lasting = [Detail::SCAR, Detail::LAMED, Detail::LOST_EYE, Detail::LOST_FINGERS];
    details.retain(|detail| action != Action::WOUND || book.allows(Limit::Maiming) || !lasting.contains(detail));
    details
}

/// The standard motives, and those of `book`.
pub(crate) fn motives_to_choose(book: &Rulebook) -> Vec<Detail> {
    let of_rules = book.rules.iter().flat_map(|rule| rule.motives.iter().copied());
    let motives = (Detail::NEED.0..=Detail::HASTE.0).map(Detail).chain(of_rules);
    Vec::from_iter(motives.collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>())
}

fn people(action: Action) -> Option<usize> {
    use Action as A;
    match action {
        A::DIE
        | A::EXILE
        | A::RETURN
        | A::OWN
        | A::MAKE
        | A::SICKEN
        | A::HUNGER
        | A::RUIN
        | A::REBUILD
        | A::VENTURE
        | A::INVITE
        | A::PROSPER
        | A::FAIL
        | A::PRANK
        | A::RUN_AWAY
        | A::WITNESS
        | A::CONFESS => Some(1),
        _ if action.is_of_a_standing() => Some(1),
        A::KILL
        | A::WOUND
        | A::ATTACK
        | A::SPARE
        | A::STEAL
        | A::GIVE
        | A::RECOVER
        | A::REFUSE
        | A::SEIZE
        | A::SABOTAGE
        | A::NEGLECT
        | A::BLUNDER
        | A::DISOWN
        | A::SQUANDER
        | A::RESCUE
        | A::NURSE
        | A::TEND
        | A::SHARE
        | A::AID
        | A::SHELTER
        | A::WAIVE
        | A::RESTORE
        | A::TEACH
        | A::COURT
        | A::MARRY
        | A::MOURN
        | A::FEEL
        | A::RECONCILE
        | A::APOLOGISE
        | A::REBUFF
        | A::RELENT
        | A::PAY
        | A::COMPETE
        | A::OUTDO
        | A::HIRE
        | A::COVER
        | A::FETCH
        | A::PROMISE
        | A::HONOUR
        | A::RENEGE
        | A::ACCUSE
        | A::CONFIDE
        | A::REVEAL
        | A::EXTORT
        | A::CONCEAL
        | A::CONFRONT
        | A::DENY
        | A::FORGIVE => Some(2),
        A::STRAY | A::VOW | A::MEDIATE | A::JUDGE => Some(3),
        _ => None,
    }
}

fn details(action: Action) -> &'static [Detail] {
    use Detail as D;
    match action {
        Action::DIE => &[D::SICKNESS, D::DROWNING, D::FIRE, D::COLD, D::BEAST, D::COLLAPSE, D::OLD_AGE],
        Action::EXILE => &[D::FLED, D::BANISHED, D::HEARTSICK, D::MOVED_ON],
        Action::WOUND => &[D::BEATING, D::BROKEN_BONE, D::SCAR, D::LAMED, D::LOST_EYE, D::LOST_FINGERS],
        Action::RESCUE => &[D::DROWNING, D::FIRE, D::COLD, D::BEAST, D::COLLAPSE],
        Action::RUIN => &[D::FIRE, D::FLOOD, D::COLLAPSE],
        Action::SHARE => &[D::FOOD, D::LAST_FOOD],
        Action::STEAL => &[D::PURSE, D::FOOD],
        Action::FEEL => &FEELINGS,
        _ => &[],
    }
}

fn least_ages(action: Action, detail: Option<Detail>) -> [i32; 3] {
    let [subject, object] = match action {
        Action::DIE | Action::SICKEN => [0, 0],
        Action::FEEL if detail != Some(Detail::LOVE) => [FEELING_AGE, 0],
        Action::OWN | Action::WITNESS | Action::MOURN => [AWARE_AGE, 0],
        Action::GIVE => [AWARE_AGE; 2],
        Action::PRANK | Action::RUN_AWAY | Action::COVER | Action::PROMISE => [MISCHIEF_AGE; 2],
        Action::RESCUE | Action::NURSE | Action::TEND | Action::FETCH => [ADULT_AGE, 0],
        Action::TEACH => [ADULT_AGE, APPRENTICE_AGE],
        _ => [ADULT_AGE; 2],
    };
    [subject, object, ADULT_AGE]
}

fn lead_up(action: Action) -> (&'static [(Who, Action, Who)], bool) {
    use Action as A;
    let of_a_secret: &[_] = match action {
        A::WITNESS => &[(Other, A::STEAL, Third)],
        A::ACCUSE => &[(Third, A::STEAL, Doer)],
        A::CONFESS | A::CONFIDE => &[(Doer, A::STEAL, Third)],
        A::EXTORT | A::CONCEAL | A::CONFRONT | A::REVEAL => &[(Other, A::STEAL, Third), (Doer, A::WITNESS, Nobody)],
        A::DENY => &[(Doer, A::STEAL, Third), (Other, A::WITNESS, Nobody), (Other, A::CONFRONT, Doer)],
        A::FORGIVE => &[(Other, A::STEAL, Doer), (Doer, A::WITNESS, Nobody), (Doer, A::CONFRONT, Other)],
        _ => &[],
    };
    let open: &[_] = match action {
        A::NURSE | A::TEND => &[(Other, A::SICKEN, Nobody)],
        A::SHARE | A::REFUSE => &[(Other, A::HUNGER, Nobody)],
        A::AID => &[(Other, A::RUIN, Nobody)],
        A::REBUILD => &[(Doer, A::RUIN, Nobody)],
        A::PROSPER | A::FAIL => &[(Doer, A::VENTURE, Nobody)],
        A::REPAY => &[(Other, A::LEND, Doer)],
        A::WAIVE | A::SEIZE => &[(Doer, A::LEND, Other)],
        A::RETURN => &[(Doer, A::EXILE, Nobody)],
        A::RECOVER => &[(Other, A::STEAL, Doer)],
        A::MEDIATE | A::JUDGE => &[(Other, A::QUARREL, Third)],
        A::REBUFF => &[(Other, A::APOLOGISE, Doer)],
        A::PAY => &[(Doer, A::WOUND, Other)],
        A::VOW => &[(Other, A::WOUND, Third)],
        A::OUTDO => &[(Doer, A::COMPETE, Other)],
        A::HIRE => &[(Doer, A::COMPETE, Other), (Doer, A::OUTDO, Other)],
        A::COVER => &[(Other, A::PRANK, Nobody)],
        A::FETCH => &[(Other, A::RUN_AWAY, Nobody)],
        A::HONOUR | A::RENEGE => &[(Doer, A::PROMISE, Other)],
        _ => return (of_a_secret, !of_a_secret.is_empty()),
    };
    (open, false)
}

fn grounds(action: Action) -> Option<Grounds> {
    use Action as A;
    match action {
        A::KILL | A::WOUND | A::ATTACK | A::SPARE | A::SABOTAGE | A::RECONCILE | A::APOLOGISE | A::RELENT => {
            Some(Grounds::Grudge)
        }
        A::BETRAY | A::NEGLECT | A::SHELTER => Some(Grounds::Friendship),
        _ => None,
    }
}

/// The heat of the grudge that a built-in wrong earns, short of a killing.
pub(crate) fn gravity(action: Action) -> Option<u8> {
    match action {
        Action::WOUND | Action::STEAL => Some(5),
        Action::ATTACK | Action::SABOTAGE => Some(4),
        Action::REFUSE | Action::SEIZE | Action::BLUNDER | Action::SQUANDER => Some(3),
        _ => None,
    }
}
