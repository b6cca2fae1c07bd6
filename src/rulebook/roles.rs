//! Who may fill a role of an action, and the order in which the roles are filled.

use std::ops::RangeInclusive;

use super::standings::StandingId;
use super::written::WrittenRole;
use super::{ADULT_AGE, Rulebook};
use crate::chronicle::Detail;
use crate::error::Faults;
use crate::input::{find_name, unknown};

/// Something that is true of one person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Standing(StandingId),
    Trade(Detail),
    Married,
    Female,
    Male,
    Heirloom,
    Here,
    Away,
    Dead,
}

pub(super) const MARKS: [(&str, Mark); 7] = [
    ("married", Mark::Married),
    ("female", Mark::Female),
    ("male", Mark::Male),
    ("heirloom", Mark::Heirloom),
    ("here", Mark::Here),
    ("away", Mark::Away),
    ("dead", Mark::Dead),
];

/// What one person is to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Link {
    Friend,
    /// The other has a grudge against them.
    Foe,
    /// That grudge is bitter, and open.
    Enemy,
    Sweetheart,
    Creditor,
    Benefactor,
    Mentor,
    Spouse,
    Parent,
    Child,
    Sibling,
    Kin,
    /// Within twelve years in age.
    Peer,
    /// In the same group, and for the next two, of a higher or a lower rank.
    Fellow,
    Superior,
    Subordinate,
    /// In a group that is a rival of the other's.
    Rival,
    /// In this state by the other's doing.
    Under(StandingId),
    /// The other is in this state by their doing.
    Over(StandingId),
}

const LINKS: [(&str, Link); 17] = [
    ("friend", Link::Friend),
    ("foe", Link::Foe),
    ("enemy", Link::Enemy),
    ("sweetheart", Link::Sweetheart),
    ("creditor", Link::Creditor),
    ("benefactor", Link::Benefactor),
    ("mentor", Link::Mentor),
    ("spouse", Link::Spouse),
    ("parent", Link::Parent),
    ("child", Link::Child),
    ("sibling", Link::Sibling),
    ("kin", Link::Kin),
    ("peer", Link::Peer),
    ("fellow", Link::Fellow),
    ("superior", Link::Superior),
    ("subordinate", Link::Subordinate),
    ("rival", Link::Rival),
];

impl Link {
    /// What the other then is to them, if that can be looked up.
    fn inverse(self) -> Option<Self> {
        match self {
            Self::Friend | Self::Sweetheart | Self::Spouse | Self::Sibling | Self::Kin | Self::Fellow | Self::Rival => {
                Some(self)
            }
            Self::Parent => Some(Self::Child),
            Self::Child => Some(Self::Parent),
            Self::Superior => Some(Self::Subordinate),
            Self::Subordinate => Some(Self::Superior),
            Self::Under(state) => Some(Self::Over(state)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Question {
    /// Any of these.
    In(Vec<Mark>),
    /// They are any of these to the role `to`. Links within a group count only in the kind `group`, if there is one.
    Is {
        links: Vec<Link>,
        to: usize,
        group: Option<usize>,
    },
    Wealth(RangeInclusive<u8>),
    /// Has much of a trait, or with `false`, little.
    Trait(usize, bool),
}

/// One condition on a role.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub role: usize,
    pub question: Question,
    pub is_wanted: bool,
    /// As it was written, for telling why an action never happens.
    pub text: String,
}

/// A role's own conditions.
pub(super) struct Conditions {
    pub ages: RangeInclusive<i32>,
    pub tests: Vec<Test>,
}

/// Where to look for someone to fill a role.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    /// A pattern has bound it, or it is whoever's turn it is.
    Given,
    /// Those who are any of these to a role that is filled.
    Linked(Vec<Link>, usize),
    /// Those who hold any of these.
    Holders(Vec<StandingId>),
    /// The neighbours of a role that is filled.
    Near(usize),
    Anyone,
}

/// The filling of one role.
#[derive(Clone, Debug)]
pub(crate) struct Casting {
    pub role: usize,
    pub source: Source,
    /// `None` if their age does not matter.
    pub ages: Option<RangeInclusive<i32>>,
    /// Whether they must be at home and free, or else have one of the `excuses`.
    pub must_be_here: bool,
    pub excuses: Vec<Mark>,
    /// Those that can be tried once this role is filled.
    pub tests: Vec<Test>,
}

/// Reads the conditions on `role`, which may name any of `roles`.
pub(super) fn read(
    book: &Rulebook,
    role: usize,
    written: &WrittenRole,
    roles: &[String],
    faults: &mut Faults,
) -> Conditions {
    let mut tests = Vec::new();
    let mut add = |field: &str, text: &str, question: Result<Question, String>, is_wanted| match question {
        Ok(question) => tests.push(Test { role, question, is_wanted, text: format!("\"{field}\": {text}") }),
        Err(message) => faults.add(field, message),
    };
    let kind_of = |mark: &Mark| if let Mark::Standing(id) = mark { book.standings[*id].group } else { None };
    let group = written.within.iter().filter_map(|text| marks(book, text).ok()).find_map(|marks| {
        let first = kind_of(marks.first()?)?;
        marks.iter().all(|mark| kind_of(mark) == Some(first)).then_some(first)
    });
    for (field, texts, is_wanted) in [("is", &written.is, true), ("is_not", &written.is_not, false)] {
        texts.iter().for_each(|text| add(field, &format!("{text:?}"), link(book, text, role, roles, group), is_wanted));
    }
    for (field, texts, is_wanted) in [("in", &written.within, true), ("not_in", &written.not_in, false)] {
        texts.iter().for_each(|text| add(field, &format!("{text:?}"), marks(book, text).map(Question::In), is_wanted));
    }
    for (field, names, is_high) in [("high", &written.high, true), ("low", &written.low, false)] {
        for name in names {
            let quality = find_name(name, &book.trait_names).ok_or_else(|| unknown("trait", name, &book.trait_names));
            add(field, &format!("{name:?}"), quality.map(|quality| Question::Trait(quality, is_high)), true);
        }
    }
    if !written.wealth.is_empty() {
        let range = bounds(&written.wealth, 8).map(|(least, most)| Question::Wealth(least as u8..=most as u8));
        add("wealth", &format!("{:?}", written.wealth), range, true);
    }
    let ages = bounds(&written.age, 200).map_err(|message| faults.add("age", message)).ok();
    let ages =
        ages.filter(|_| !written.age.is_empty()).map_or(ADULT_AGE..=200, |(least, most)| least as i32..=most as i32);
    Conditions { ages, tests }
}

fn bounds(written: &[u32], limit: u32) -> Result<(u32, u32), String> {
    match *written {
        [] => Ok((0, limit)),
        [least] if least <= limit => Ok((least, limit)),
        [least, most] if least <= most && most <= limit => Ok((least, most)),
        _ => Err(format!("give the least, or [least, greatest], from 0 to {limit}")),
    }
}

fn marks(book: &Rulebook, text: &str) -> Result<Vec<Mark>, String> {
    let mark = |name: &str| {
        let built_in = || find_name(name, MARKS.map(|mark| mark.0)).map(|index| MARKS[index].1);
        let found = book.standing(name).map(Mark::Standing).or_else(|| book.trade(name).map(Mark::Trade));
        found.or_else(built_in).ok_or_else(|| {
            let standings = book.standings.iter().map(|standing| standing.name.as_str());
            let trades = book.trades.iter().map(|&(trade, _)| book.vocabulary.detail_name(trade));
            unknown("group, rank, state or trade", name.trim(), standings.chain(MARKS.map(|mark| mark.0)).chain(trades))
        })
    };
    text.split('|').map(mark).collect()
}

fn link(book: &Rulebook, text: &str, role: usize, roles: &[String], group: Option<usize>) -> Result<Question, String> {
    let words: Vec<_> = text.split_whitespace().collect();
    let [names @ .., "of" | "to" | "by", other] = &words[..] else {
        return Err(format!("`{text}` is no relation; write one such as \"friend of self\" or \"cursed by witch\""));
    };
    let to = find_name(other, roles).ok_or_else(|| unknown("role", other, roles))?;
    if to == role {
        return Err(format!("`{text}` relates a role to itself; name another role"));
    }
    let link = |name: &str| {
        let state = book.standing(name).filter(|&id| book.standings[id].group.is_none()).map(Link::Under);
        state.or_else(|| find_name(name, LINKS.map(|link| link.0)).map(|index| LINKS[index].1)).ok_or_else(|| {
            let states = book.standings.iter().filter(|state| state.group.is_none()).map(|state| state.name.as_str());
            unknown("relation or state", name.trim(), LINKS.map(|link| link.0).into_iter().chain(states))
        })
    };
    Ok(Question::Is { links: names.join(" ").split('|').map(link).collect::<Result<_, _>>()?, to, group })
}

/// Orders the roles: those that are `given`, and then each as soon as it can be looked up from one before. Those who
/// `take_part`, and all who are sought, must be present and of age.
pub(super) fn plan(
    book: &Rulebook,
    conditions: &[Conditions],
    given: &[usize],
    takes_part: &dyn Fn(usize) -> bool,
) -> Vec<Casting> {
    let tests: Vec<&Test> = conditions.iter().flat_map(|role| &role.tests).collect();
    let mut plan: Vec<Casting> = Vec::new();
    let mut filled: Vec<usize> = Vec::new();
    loop {
        let unfilled = || (0..conditions.len()).filter(|role| !filled.contains(role));
        let next = (unfilled().find(|role| given.contains(role)).map(|role| (role, Source::Given)))
            .or_else(|| unfilled().find_map(|role| Some((role, linked(role, &tests, &filled)?))))
            .or_else(|| unfilled().next().map(|role| (role, unlinked(&conditions[role].tests, &filled))));
        let Some((role, source)) = next else { return plan };
        filled.push(role);
        let is_due = |test: &&&Test| {
            let other = if let Question::Is { to, .. } = test.question { to } else { test.role };
            [test.role, other].contains(&role) && filled.contains(&test.role) && filled.contains(&other)
        };
        let is_strict = source != Source::Given || takes_part(role);
        let ages = &conditions[role].ages;
        plan.push(Casting {
            role,
            source,
            ages: (is_strict || *ages != (ADULT_AGE..=200)).then(|| ages.clone()),
            must_be_here: is_strict,
            excuses: excuses(book, &conditions[role].tests),
            tests: tests.iter().filter(is_due).map(|&test| test.clone()).collect(),
        });
    }
}

/// The ways of being absent that a role asks for.
fn excuses(book: &Rulebook, tests: &[Test]) -> Vec<Mark> {
    let asked = tests.iter().filter(|test| test.is_wanted).flat_map(|test| match &test.question {
        Question::In(marks) => marks.clone(),
        Question::Is { links, .. } => links
            .iter()
            .filter_map(|link| if let Link::Under(id) = link { Some(Mark::Standing(*id)) } else { None })
            .collect(),
        _ => Vec::new(),
    });
    let is_absence = |mark: &Mark| match mark {
        Mark::Standing(id) => book.standings[*id].confines,
        _ => matches!(mark, Mark::Away | Mark::Dead),
    };
    asked.filter(is_absence).collect()
}

fn linked(role: usize, tests: &[&Test], filled: &[usize]) -> Option<Source> {
    tests.iter().filter(|test| test.is_wanted).find_map(|test| match &test.question {
        Question::Is { links, to, .. } if test.role == role && filled.contains(to) && !links.contains(&Link::Peer) => {
            Some(Source::Linked(links.clone(), *to))
        }
        Question::Is { links, to, .. } if *to == role && filled.contains(&test.role) => {
            Some(Source::Linked(links.iter().map(|link| link.inverse()).collect::<Option<_>>()?, test.role))
        }
        _ => None,
    })
}

fn unlinked(tests: &[Test], filled: &[usize]) -> Source {
    let is_absent =
        |test: &Test| matches!(&test.question, Question::In(marks) if test.is_wanted && marks.contains(&Mark::Away));
    match (standings_needed(tests), filled.first()) {
        (Some(standings), _) => Source::Holders(standings),
        (None, Some(&near)) if !tests.iter().any(is_absent) => Source::Near(near),
        (None, _) => Source::Anyone,
    }
}

/// Standings of which these tests need at least one.
pub(super) fn standings_needed(tests: &[Test]) -> Option<Vec<StandingId>> {
    tests.iter().filter(|test| test.is_wanted).find_map(|test| match &test.question {
        Question::In(marks) => {
            marks.iter().map(|mark| if let Mark::Standing(id) = mark { Some(*id) } else { None }).collect()
        }
        Question::Is { links, .. } => {
            links.iter().map(|link| if let Link::Under(id) = link { Some(*id) } else { None }).collect()
        }
        _ => None,
    })
}
