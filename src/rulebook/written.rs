//! A rulebook as people write it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Limit, Mechanism};
use crate::cast::Tone;

/// Actions, groups, states, trades and traits for a society. An entry that an earlier rulebook has is changed field by
/// field, and `null` removes it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Rulebook")]
pub(crate) struct RulebookFile {
    /// What it is called.
    pub(super) name: String,
    /// What it is for, in a line.
    pub(super) about: String,
    /// The rulebooks that this one builds on, by name.
    pub(super) extends: Vec<String>,
    /// What must never happen, besides what the setting rules out.
    pub(super) rule_out: Vec<Limit>,
    /// Actions that never happen, such as `stray`.
    pub(super) off: Vec<String>,
    /// The odds of the built-in behaviour, by name: a number, or `odds` and `traits`.
    #[schemars(with = "IndexMap<String, OneOrMore<NumberOr<WrittenOdds>>>")]
    pub(super) chances: IndexMap<String, Value>,
    /// Qualities that people have more or less of, besides the twelve of a profile.
    pub(super) traits: IndexMap<String, Option<WrittenTrait>>,
    /// The ways to earn a living.
    pub(super) trades: IndexMap<String, Option<WrittenTrade>>,
    /// What people belong to: gangs, guilds, a police force, a year's pupils.
    pub(super) groups: IndexMap<String, Option<WrittenGroup>>,
    /// What people can be for a time: jailed, cursed, in debt.
    pub(super) states: IndexMap<String, Option<WrittenState>>,
    /// What people do, each by the name of its rule.
    pub(super) actions: IndexMap<String, Option<WrittenRule>>,
    /// Archetypes that come with these actions, each with a `name`.
    #[schemars(with = "Vec<crate::sift::Written>")]
    pub(super) archetypes: Vec<Value>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only describes what a field accepts")]
enum NumberOr<T> {
    Number(f32),
    Other(T),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only describes what a field accepts")]
pub(crate) enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Chance")]
pub(super) struct WrittenOdds {
    /// The chance for an average person, or the lowest and the highest, for the search to tune.
    #[schemars(with = "OneOrMore<f32>")]
    pub odds: Vec<f32>,
    /// How much each trait raises it, from -3 to 3. `other.pride` is that of the other person in the matter.
    pub traits: IndexMap<String, f32>,
    /// The setting's mechanism whose rate multiplies it.
    pub mechanism: Option<Mechanism>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Trait")]
pub(super) struct WrittenTrait {
    /// What it is, in a line.
    pub about: String,
    /// The profile's traits that it goes with (above 0) or against (below), through which the search can steer it.
    pub follows: IndexMap<String, f32>,
    /// How much of it a child has from a parent, from 0 to 1.
    pub inherited: f32,
    /// A state that the fifth of people who have most of it are in for life.
    pub high: Option<String>,
    /// The same for those who have least.
    pub low: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Trade")]
pub(super) struct WrittenTrade {
    /// How common it is beside the others. By default, 1.
    pub weight: Option<f32>,
    /// Someone who follows it: "singer".
    pub worker: Option<String>,
    /// What they are taught: "to hold a room".
    pub craft: Option<String>,
    /// What they do today: "sings in a cellar club".
    pub works: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Group")]
pub(super) struct WrittenGroup {
    /// What it is, in a line for its page.
    pub about: String,
    /// How many such groups there are. By default, 1.
    pub count: Option<u32>,
    /// How many members each recruits: a number, or a share of the population such as "10%". By default, none.
    #[schemars(with = "Option<NumberOr<String>>")]
    pub size: Option<f32>,
    /// Who may be recruited. Members leave once they are past its `age`.
    pub members: WrittenRole,
    /// How much each trait draws people to it, from -3 to 3.
    pub traits: IndexMap<String, f32>,
    /// Its ranks from the lowest, each with how many can hold it, or "any".
    #[schemars(with = "IndexMap<String, NumberOr<String>>")]
    pub ranks: IndexMap<String, String>,
    /// Who fills an empty seat from the ranks below: `seniority` (the default), `heir`, `none`, or a trait.
    pub succession: Option<String>,
    /// The kinds of group that it is at odds with, which may include its own.
    #[schemars(with = "OneOrMore<String>")]
    pub rivals: Vec<String>,
    /// How many years a member stays, or the fewest and the most.
    #[schemars(with = "OneOrMore<f32>")]
    pub years: Vec<f32>,
    /// Makes a new group of this kind every few years, mostly from newcomers.
    pub intake: Option<WrittenIntake>,
    /// Whether it takes the place of a trade. By default it does, unless it is secret.
    pub job: Option<bool>,
    /// Who belongs to it is not common knowledge.
    pub secret: bool,
    /// What such groups are called: "the Canal Street mob".
    #[schemars(with = "OneOrMore<String>")]
    pub names: Vec<String>,
    /// The word for a member or for the holder of each rank, where that is not its name: `{ "gang": "gangster" }`.
    pub titles: IndexMap<String, String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Intake")]
pub(super) struct WrittenIntake {
    /// The years from one intake to the next.
    pub every: u32,
    /// How old they are when they come.
    pub age: u32,
    /// The share who stay on when their `years` are up, besides those who have married or joined another group.
    pub stay: f32,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "State")]
pub(super) struct WrittenState {
    /// What it is, in a line.
    pub about: String,
    /// How many years it lasts, or the fewest and the most. By default, until an effect ends it.
    #[schemars(with = "OneOrMore<f32>")]
    pub years: Vec<f32>,
    /// It takes them out of everyday life and out of any seat, so that only actions which name it can reach them.
    pub confines: bool,
    /// It does no harm, so a child may be in it.
    pub harmless: bool,
    /// It is not common knowledge.
    pub secret: bool,
    /// What befell someone who entered it: "was sent to prison".
    pub begins: Option<String>,
    /// The same when it ends: "was released".
    pub ends: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Action")]
pub(super) struct WrittenRule {
    /// What it is, in a line.
    pub about: String,
    /// The event that it records, as a pattern: `self bribe officer`. By default `self`, its name, and its one other
    /// role. `_ strike` happens to the whole town, and `""` records nothing but the effects.
    pub event: Option<String>,
    /// Makes it a reaction to the last of these patterns. Earlier ones are found through its `cause=` or `about=`.
    #[schemars(with = "OneOrMore<String>")]
    pub after: Vec<String>,
    /// Makes it happen in place of another action of a rulebook that is about to: `officer arrest self`.
    pub instead_of: Option<String>,
    /// With `after`: how many years later, or the fewest and the most. By default, at once.
    #[schemars(with = "OneOrMore<f32>")]
    pub delay: Vec<f32>,
    /// With `after`: everyone who fits `self` may react, and not only one of them.
    pub everyone: bool,
    /// With `after`: `self` finds out a secret that it rests on. Otherwise only someone who knows it can react.
    pub discovers: bool,
    /// With `after`: `self` reacts to what a secret deed brought about, and does not learn the secret.
    pub unaware: bool,
    /// Who may fill each role. One that no pattern binds is sought.
    pub roles: IndexMap<String, WrittenRole>,
    /// The chance each year for an average person who fits, or for a reaction, each time. By default 0.05, and for a
    /// reaction, 1. Give the lowest and the highest for the search to tune it.
    #[schemars(with = "Option<OneOrMore<NumberOr<String>>>")]
    pub odds: Option<Vec<f32>>,
    /// How much each trait raises the odds, from -3 to 3: `{ "greed": 1, "officer.honesty": -1 }`.
    pub traits: IndexMap<String, f32>,
    /// The setting's mechanism whose rate multiplies the odds.
    pub mechanism: Option<Mechanism>,
    /// The only season in which it happens.
    pub season: Option<Season>,
    /// The first year of the calendar in which it happens, and perhaps the last.
    #[schemars(with = "OneOrMore<i32>")]
    pub years: Vec<i32>,
    /// The fewest years before the same person does it again.
    pub rest: f32,
    /// Nobody does it twice.
    pub once: bool,
    /// Whether it is hidden from the town, or the chance that it is.
    #[schemars(with = "Option<NumberOr<bool>>")]
    pub secret: Option<Value>,
    /// Whether its object knows who did it, though it is secret. By default they do, unless it wrongs or kills them.
    pub object_knows: Option<bool>,
    /// Multiplies the chance that a passer-by sees a secret deed. By default, 1.
    pub witnesses: Option<f32>,
    /// Patterns match it either way round.
    pub mutual: bool,
    /// Its motives, such as `need|greed`. The one that best fits the doer is recorded.
    pub motive: Option<String>,
    /// What follows, in order: `officer become bought by=self`.
    #[schemars(with = "OneOrMore<String>")]
    pub effects: Vec<String>,
    /// Its classes, by which plots and quests find it, besides those that its effects imply. `violence` comes under the
    /// content limit, and that, `harm`, `crime` and `romance` keep children out of it.
    #[schemars(with = "OneOrMore<String>")]
    pub class: Vec<String>,
    /// How much it matters in a life, from 0 to 10. From 7, it goes on the timeline.
    pub weight: Option<f64>,
    /// Its plain wording, which a theme may replace.
    pub words: WrittenWords,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Season {
    Spring,
    Summer,
    Autumn,
    Winter,
}

/// Conditions on one person, which must all hold. `a|b` is either.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Role")]
pub(super) struct WrittenRole {
    /// Groups, ranks, states and trades, or `married`, `female`, `male`, `heirloom` (has one), `here`, `away`, `dead`.
    #[serde(rename = "in")]
    #[schemars(with = "OneOrMore<String>")]
    pub within: Vec<String>,
    /// The same, which must not hold.
    #[schemars(with = "OneOrMore<String>")]
    pub not_in: Vec<String>,
    /// What they are to another role: `friend of self`, `rival of victim`, `cursed by witch`.
    #[schemars(with = "OneOrMore<String>")]
    pub is: Vec<String>,
    /// The same, which must not hold.
    #[schemars(with = "OneOrMore<String>")]
    pub is_not: Vec<String>,
    /// The least age, and perhaps the greatest. By default, 18 and over.
    #[schemars(with = "OneOrMore<u32>")]
    pub age: Vec<u32>,
    /// The least wealth, and perhaps the greatest, from 0 to 8.
    #[schemars(with = "OneOrMore<u32>")]
    pub wealth: Vec<u32>,
    /// Traits of which they have more than most.
    #[schemars(with = "OneOrMore<String>")]
    pub high: Vec<String>,
    /// Traits of which they have less than most.
    #[schemars(with = "OneOrMore<String>")]
    pub low: Vec<String>,
}

/// Templates, in which the roles of the event can be named: "bribed {officer}".
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Words")]
pub(super) struct WrittenWords {
    /// What `self` did: "bribed {officer}". For what happens to the town, a whole clause.
    #[schemars(with = "OneOrMore<String>")]
    pub did: Vec<String>,
    /// The same after "saw her": "bribe {officer}".
    #[serde(rename = "do")]
    #[schemars(with = "OneOrMore<String>")]
    pub bare: Vec<String>,
    /// The deed as a thing that is talked of: "the bribing of {officer}".
    #[schemars(with = "OneOrMore<String>")]
    pub noun: Vec<String>,
    /// What befell its object, who does not know by whom: "was robbed".
    #[schemars(with = "OneOrMore<String>")]
    pub suffered: Vec<String>,
    /// What befell someone who suffers its effect `die`: "was hanged".
    #[schemars(with = "OneOrMore<String>")]
    pub died: Vec<String>,
    /// What it makes `self` to its object, then the reverse: `["blackmailer", "victim"]`.
    pub makes: Option<[String; 2]>,
    /// The feeling that it leaves between them.
    pub tone: Option<Tone>,
}
