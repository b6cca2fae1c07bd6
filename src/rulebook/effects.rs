//! What an action does to the world, written as `who verb [whom] [field=value ...]`.

use super::Rulebook;
use super::standings::StandingId;
use crate::chronicle::{Action, Detail};
use crate::input::{find_name, parse_number, unknown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Wrong,
    Resent,
    Quarrel,
    Estrange,
    Befriend,
    Love,
    Thank,
    Owe,
    Repay,
    Forgive,
    Forsake,
    Abandon,
    Reconcile,
    Wound,
    Kill,
    Die,
    Exile,
    Depart,
    Return,
    Sicken,
    Hunger,
    Risk,
    Gain,
    Lose,
    Give,
    Steal,
    Drop,
    Learn,
    Reveal,
    Join,
    Leave,
    Become,
    Cease,
    Rise,
    Fall,
}

/// What follows a verb.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Person,
    PersonOrNothing,
    Amount,
    Peril,
    Event,
    Group,
    RankOrState,
    State,
}

/// A verb with what follows it, its fields besides `odds`, and the actions that it records.
type Entry = (&'static str, Verb, Takes, &'static [&'static str], &'static [Action]);

const VERBS: [Entry; 35] = [
    ("wrong", Verb::Wrong, Takes::PersonOrNothing, &["gravity"], &[]),
    ("resent", Verb::Resent, Takes::Person, &["strength"], &[]),
    ("quarrel", Verb::Quarrel, Takes::Person, &[], &[]),
    ("estrange", Verb::Estrange, Takes::Person, &[], &[]),
    ("befriend", Verb::Befriend, Takes::Person, &[], &[]),
    ("love", Verb::Love, Takes::Person, &["strength"], &[]),
    ("thank", Verb::Thank, Takes::Person, &["strength"], &[]),
    ("owe", Verb::Owe, Takes::Person, &[], &[]),
    ("repay", Verb::Repay, Takes::Person, &[], &[]),
    ("forgive", Verb::Forgive, Takes::Person, &[], &[]),
    ("forsake", Verb::Forsake, Takes::Person, &[], &[]),
    ("abandon", Verb::Abandon, Takes::Nothing, &[], &[]),
    ("reconcile", Verb::Reconcile, Takes::Person, &[], &[Action::RECONCILE]),
    ("wound", Verb::Wound, Takes::Person, &[], &[Action::WOUND]),
    ("kill", Verb::Kill, Takes::Person, &[], &[Action::KILL, Action::DIE]),
    ("die", Verb::Die, Takes::Nothing, &[], &[Action::DIE]),
    ("exile", Verb::Exile, Takes::Nothing, &["detail"], &[Action::EXILE]),
    ("depart", Verb::Depart, Takes::Nothing, &[], &[Action::EXILE]),
    ("return", Verb::Return, Takes::Nothing, &[], &[Action::RETURN]),
    ("sicken", Verb::Sicken, Takes::Nothing, &[], &[Action::SICKEN]),
    ("hunger", Verb::Hunger, Takes::Nothing, &[], &[Action::HUNGER]),
    ("risk", Verb::Risk, Takes::Peril, &[], &[Action::DIE]),
    ("gain", Verb::Gain, Takes::Amount, &[], &[]),
    ("lose", Verb::Lose, Takes::Amount, &[], &[]),
    ("give", Verb::Give, Takes::Person, &[], &[Action::GIVE]),
    ("steal", Verb::Steal, Takes::Person, &[], &[Action::STEAL]),
    ("drop", Verb::Drop, Takes::Nothing, &[], &[Action::LOSE]),
    ("learn", Verb::Learn, Takes::Event, &[], &[Action::WITNESS]),
    ("reveal", Verb::Reveal, Takes::Event, &[], &[Action::REVEAL, Action::CONFESS]),
    ("join", Verb::Join, Takes::Group, &["with"], &[Action::JOIN]),
    ("leave", Verb::Leave, Takes::Group, &[], &[Action::LEAVE]),
    ("become", Verb::Become, Takes::RankOrState, &["by", "years"], &[Action::BECOME]),
    ("cease", Verb::Cease, Takes::State, &[], &[Action::CEASE]),
    ("rise", Verb::Rise, Takes::Group, &[], &[Action::BECOME, Action::CEASE]),
    ("fall", Verb::Fall, Takes::Group, &[], &[Action::BECOME, Action::CEASE]),
];

const PERILS: [Detail; 6] =
    [Detail::DROWNING, Detail::FIRE, Detail::COLD, Detail::BEAST, Detail::COLLAPSE, Detail::RAID];
/// Anything graver would be avenged as a killing.
const GRAVEST_WRONG: u8 = 7;
const EXILES: [Detail; 2] = [Detail::BANISHED, Detail::FLED];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Effect {
    pub verb: Verb,
    pub who: usize,
    /// The role that it is done to, or that `by` or `with` names.
    pub other: Option<usize>,
    /// The named event that is learned or revealed; `None` is the action's own.
    pub event: Option<usize>,
    pub standing: StandingId,
    pub detail: Detail,
    /// A gravity, a strength or an amount of wealth.
    pub amount: u8,
    /// How many seasons a state lasts, in place of its own term.
    pub term: Option<i32>,
    pub odds: f32,
}

impl Effect {
    pub(super) fn parse(text: &str, book: &Rulebook, people: &[String], events: &[String]) -> Result<Self, String> {
        let text = crate::sift::tidy(text);
        let (named, plain): (Vec<_>, Vec<_>) = text.split(' ').partition(|word| word.contains('='));
        let ([who, verb] | [who, verb, _]) = plain[..] else {
            return Err(format!(
                "`{text}` is no effect; write `who verb [whom] [field=value]`, such as `foe resent self`"
            ));
        };
        let verbs = VERBS.map(|verb| verb.0);
        let (name, verb, takes, fields, _) =
            VERBS[find_name(verb, verbs).ok_or_else(|| unknown("effect", verb, verbs))?];
        let person = |role: &str| find_name(role, people).ok_or_else(|| unknown("role", role, people));
        let amount = |word: &str| match parse_number(word) {
            Some(number @ 1.0..=9.0) => Ok(number as u8),
            _ => Err(format!("`{word}` is out of range; use a number from 1 to 9")),
        };
        let detail = |what, word: &str, choices: &[Detail]| {
            let names = || choices.iter().map(|detail| Detail::STANDARD_NAMES[detail.index()]);
            find_name(word, names()).map(|index| choices[index]).ok_or_else(|| unknown(what, word, names()))
        };
        let (who, detail_by_default) = (person(who)?, Detail::BANISHED);
        let mut effect = Self {
            verb,
            who,
            other: None,
            event: None,
            standing: 0,
            detail: detail_by_default,
            amount: 4,
            term: None,
            odds: 1.0,
        };
        match (takes, plain.get(2).copied()) {
            (Takes::Nothing | Takes::PersonOrNothing | Takes::Event, None) => {}
            (Takes::Nothing, Some(word)) => return Err(format!("`{name}` takes nothing after it; remove `{word}`")),
            (_, None) => return Err(format!("`{name}` needs {} after it; add one", takes.noun())),
            (Takes::Person | Takes::PersonOrNothing, Some(word)) => effect.other = Some(person(word)?),
            (Takes::Amount, Some(word)) => effect.amount = amount(word)?,
            (Takes::Peril, Some(word)) => effect.detail = detail("peril", word, &PERILS)?,
            (Takes::Event, Some(word)) => {
                effect.event = Some(find_name(word, events).ok_or_else(|| unknown("named event", word, events))?);
            }
            (_, Some(word)) => effect.standing = takes.standing(word, book)?,
        }
        let fields = || fields.iter().copied().chain(["odds"]);
        for (key, value) in named.iter().filter_map(|word| word.split_once('=')) {
            match fields().find(|field| find_name(key, [field]).is_some()) {
                Some("gravity" | "strength") => effect.amount = amount(value)?,
                Some("by" | "with") => effect.other = Some(person(value)?),
                Some("detail") => effect.detail = detail("kind of exile", value, &EXILES)?,
                Some("years") => {
                    let years = parse_number(value).filter(|years| (0.0..=1000.0).contains(years));
                    effect.term =
                        Some(super::in_seasons(years.ok_or("`years=` needs a number from 0 to 1000")? as f32));
                }
                Some(_) => {
                    let odds = parse_number(value).filter(|odds| (0.0..=1.0).contains(odds));
                    effect.odds = odds.ok_or("`odds=` needs a number from 0 to 1")? as f32;
                }
                None => return Err(unknown(&format!("field of `{name}`"), key, fields())),
            }
        }
        if verb == Verb::Wrong {
            effect.amount = effect.amount.min(GRAVEST_WRONG);
        }
        if effect.other == Some(who) && matches!(takes, Takes::Person | Takes::PersonOrNothing) {
            return Err(format!("`{text}` is done by someone to themself; name two different roles"));
        }
        Ok(effect)
    }

    /// The actions that it may record.
    pub fn records(&self) -> &'static [Action] {
        VERBS[self.verb as usize].4
    }

    /// Whether `other` is whom it is done to.
    pub fn is_between_two(&self) -> bool {
        matches!(VERBS[self.verb as usize].2, Takes::Person | Takes::PersonOrNothing)
    }

    /// Whether children must be kept out of an action that has it.
    pub(super) fn is_for_adults(&self, book: &Rulebook) -> bool {
        use Verb::{Befriend, Cease, Depart, Forgive, Gain, Give, Join, Learn, Leave, Reconcile, Return, Rise, Thank};
        match self.verb {
            Verb::Become => book.standings[self.standing].group.is_none() && !book.standings[self.standing].is_harmless,
            Befriend | Thank | Forgive | Reconcile | Depart | Return | Gain | Give | Learn | Join | Leave | Cease
            | Rise => false,
            _ => true,
        }
    }
}

impl Takes {
    fn noun(self) -> &'static str {
        match self {
            Self::Amount => "a number",
            Self::Peril => "a peril, such as `fire`,",
            Self::Group => "a group",
            Self::RankOrState => "a rank or state",
            Self::State => "a state",
            _ => "a role",
        }
    }

    fn standing(self, name: &str, book: &Rulebook) -> Result<StandingId, String> {
        let fits = |&id: &StandingId| match (book.standings[id].group, book.standings[id].level) {
            (Some(_), None) => self == Self::Group,
            (Some(_), Some(_)) => self == Self::RankOrState,
            (None, _) => self != Self::Group,
        };
        let names = (0..book.standings.len()).filter(fits).map(|id| &book.standings[id].name);
        book.standing(name).filter(fits).ok_or_else(|| unknown(&self.noun()[2..], name, names))
    }
}
