//! What one character knows, believes and feels about another, and what they would say of it.

use schemars::JsonSchema;
use serde::Serialize;

use super::Campaign;
use crate::cast::{News, Tone};
use crate::chronicle::{Action, CharacterId, EventId};
use crate::error::{Error, Result};
use crate::random;
use crate::story::history::History;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::render::{Renderer, View};
use crate::story::wording::value::{Scope, Value, person};
use crate::world::society::{self, BITTER};

/// The least weight of an event that is known of someone, unless it was between the two.
const NOTABLE: f64 = 3.0;
/// The least weight of a wrong to another that makes someone wary of its doer, and of a kindness that wins respect.
const TELLING: f64 = 5.0;
const MOST_KNOWN: usize = 12;

/// What a character makes of someone.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Opinion {
    /// The id of the character who was asked.
    pub character: String,
    /// Their name.
    pub name: String,
    /// They are alive, and have not left town.
    pub here: bool,
    /// The one word for it: `hatred`, `resentment`, `love`, `gratitude`, `friendship`, `debt`, `kinship`, `distrust`,
    /// `respect` or `none`. Later releases may add others.
    pub attitude: String,
    /// What the other is to them, such as "brother".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kin: Option<String>,
    /// What they feel, the strongest first.
    pub feels: Vec<Feeling>,
    /// The latest notable things that they know of the other, secrets that they have learned included.
    pub knows: Vec<News>,
    /// The charges against the other that they have heard, and do not know the truth of.
    pub believes: Vec<Belief>,
    /// What they would say: to the player's face, or about anyone else. It gives away no secret, and is empty for the dead.
    pub line: String,
}

/// One feeling towards someone.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Feeling {
    /// `hatred`, `resentment`, `love`, `gratitude`, `friendship` or `debt`.
    pub kind: String,
    /// From 1 to 9.
    pub strength: u8,
    /// What began it.
    pub since: News,
}

/// A charge that someone has heard.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Belief {
    /// The making of the charge.
    #[serde(flatten)]
    pub charge: News,
    /// Whether it is so. This must be kept from players.
    #[serde(rename = "true")]
    pub is_true: bool,
}

impl Campaign {
    /// What the character `who` makes of `about`. Each is an id or a name, and `about` may be `player`.
    pub fn ask(&self, who: &str, about: &str) -> Result<Opinion> {
        let town = self.town()?;
        let (who, other, player) = (town.person(who)?, town.person(about)?, town.player());
        if who == player || who == other {
            return Err(Error::input(
                "nobody can be asked what the player thinks, or about themselves; name someone else",
            ));
        }
        let mut ties: Vec<_> =
            town.present.simulator.society().into_iter().flat_map(|world| world.feelings(who, other)).collect();
        ties.sort_by_key(|&(feeling, heat, _)| std::cmp::Reverse((heat, feeling == society::Feeling::Grudge)));
        let ties: Vec<_> =
            ties.into_iter().map(|(feeling, heat, since)| (word_for(feeling, heat), heat, since)).collect();
        Ok(town.read(|renderers| Asking { renderers, who, other, is_player: other == player }.opinion(&ties)))
    }

    /// Public news of how `who` has fared since the run's last day: their death or going, or else what weighs most.
    pub(crate) fn fate(&self, who: &str) -> Result<Option<News>> {
        let town = self.town()?;
        let (who, first) = (town.person(who)?, town.source.run.chronicle.events.len());
        Ok(town.read(|[truth, public]| {
            let (history, life) = (truth.history, truth.history.lives.get(who.index())?);
            let is_own = |&id: &EventId| {
                let event = &history[id];
                id.index() >= first
                    && !history.is_secret(id)
                    && !event.authored
                    && [event.subject, event.object].contains(&Some(who))
            };
            let weight = |&id: &EventId| if history.is_a(id, "marry+birth") { TELLING } else { history.weight(id) };
            let notable = life.events.iter().copied().filter(is_own).filter(|id| weight(id) >= NOTABLE);
            let end = life.death.or(life.departure).filter(|id| id.index() >= first);
            Some(
                truth.report(public, end.or(notable.max_by(|first, second| weight(first).total_cmp(&weight(second))))?),
            )
        }))
    }
}

fn word_for(feeling: society::Feeling, heat: u8) -> &'static str {
    match feeling {
        society::Feeling::Grudge if heat >= BITTER => "hatred",
        society::Feeling::Grudge => "resentment",
        society::Feeling::Love => "love",
        society::Feeling::Gratitude => "gratitude",
        society::Feeling::Friendship => "friendship",
        society::Feeling::Debt => "debt",
    }
}

struct Asking<'a> {
    /// Of the true history, and of the public one.
    renderers: [&'a Renderer<'a>; 2],
    who: CharacterId,
    other: CharacterId,
    is_player: bool,
}

impl Asking<'_> {
    fn history(&self) -> &History<'_> {
        self.renderers[0].history
    }

    /// `ties` are their feelings in a word each, with the heat and what began it.
    fn opinion(&self, ties: &[(&'static str, u8, EventId)]) -> Opinion {
        let (history, [truth, public], who) = (self.history(), self.renderers, self.who);
        let report = |id| truth.report(public, id);
        // The player has no life until their first deed.
        let life = history.lives.get(self.other.index());
        let is_notable =
            |&id: &EventId| history.weight(id) >= NOTABLE || history[id].characters().any(|one| one == who);
        let is_known = |&id: &EventId| history.knows(who, id) && history[id].day >= history[who].born;
        let known: Vec<_> =
            life.iter().flat_map(|life| &life.events).copied().filter(is_known).filter(is_notable).collect();
        let doubtful = |&id: &EventId| {
            let deed = history[id].about.filter(|&deed| {
                !history.knows(who, deed) && history.alleges(id) && history[id].object == Some(self.other)
            })?;
            Some(Belief { charge: report(id), is_true: history[deed].subject == Some(self.other) })
        };
        let kin = life
            .and_then(|_| history.kinship(who, self.other, None))
            .and_then(|(kind, _)| truth.kin_word(who, self.other, kind));
        let (attitude, reason) = match ties.first() {
            Some(&(word, _, since)) => (word, Some(since)),
            None if kin.is_some() => ("kinship", None),
            None => self.repute(&known),
        };
        Opinion {
            character: history.chronicle.labels.character(who),
            name: truth.names.people[who.index()].full.clone(),
            here: history.is_here(who),
            attitude: attitude.to_owned(),
            kin,
            feels: ties
                .iter()
                .map(|&(kind, strength, since)| Feeling { kind: kind.to_owned(), strength, since: report(since) })
                .collect(),
            knows: known[known.len().saturating_sub(MOST_KNOWN)..].iter().copied().map(report).collect(),
            believes: known.iter().filter_map(doubtful).collect(),
            line: if history[who].death.is_some() { String::new() } else { self.line(attitude, reason) },
        }
    }

    /// The attitude of someone with no feeling of their own, by the weightiest of the `known` deeds.
    fn repute(&self, known: &[EventId]) -> (&'static str, Option<EventId>) {
        let history = self.history();
        let judge = |&id: &EventId| {
            let meaning = history
                .meaning(id)
                .filter(|meaning| meaning.weight >= TELLING && history[id].subject == Some(self.other))?;
            let is_a_wrong = history.is_a(id, "harm+crime+violence");
            let word = if is_a_wrong {
                "distrust"
            } else {
                (meaning.tone == Some(Tone::Warm) && history[id].action != Action::FEEL).then_some("respect")?
            };
            Some((meaning.weight, word, id))
        };
        let weightiest = known.iter().filter_map(judge).max_by(|first, second| first.0.total_cmp(&second.0));
        weightiest.map_or(("none", None), |(_, word, id)| (word, Some(id)))
    }

    /// What they remember, unless that is a secret, and then how they feel.
    fn line(&self, attitude: &str, reason: Option<EventId>) -> String {
        let (public, usage, roles) = (self.renderers[1], Usage::default(), Vec::new());
        let seed = random::derive(self.who.index() as u64, attitude, self.other.index() as u64);
        let mut composer = Composer::new(&usage, random::stream(seed, "opinion", 0));
        let scope = Scope::new(public.history, Some(self.who), &roles);
        // Before their first deed there is no player to refer to, and those lines need none.
        let other = person(if self.other.index() < public.history.lives.len() { self.other } else { self.who });
        let (recalls, says) = if self.is_player { ("recalls-player", "greets") } else { ("recalls", "thinks") };
        let reason = reason.filter(|&id| !self.history().is_secret(id));
        let memory =
            reason.and_then(|id| composer.say_phrase(recalls, Value::Event(id), Scope { it: Some(other), ..scope }));
        let feeling = composer.say_phrase(&format!("{says}.{attitude}"), other, scope);
        let sentences = public.passage(View::Voice(self.who), memory.iter().chain(&feeling));
        Vec::from_iter(sentences.into_iter().map(|sentence| sentence.wording.text)).join(" ")
    }
}
