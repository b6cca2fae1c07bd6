//! One action of a rulebook, checked and ready to run.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::effects::{Effect, Verb};
use super::odds::Odds;
use super::roles::{self, Casting, Conditions, Mark};
use super::shape::{Cast, Shape};
use super::standings::StandingId;
use super::written::{WrittenRole, WrittenRule};
use super::{ADULT_AGE, Rulebook, World, YEAR, in_seasons, seasons};
use crate::chronicle::{Action, Detail};
use crate::error::Faults;
use crate::input::{Document, find_name, same_name};

const USUAL_ODDS: f32 = 0.05;
/// The classes that keep children out of an action.
const FOR_ADULTS: [&str; 4] = ["harm", "crime", "violence", "romance"];

#[derive(Clone, Debug)]
pub(crate) enum When {
    /// Of someone's own accord, or if it has no subject, of nobody's.
    Unprompted,
    /// The trigger comes first, and then the events that are found from it.
    After(Vec<Shape>),
    InsteadOf(Shape),
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub name: String,
    pub when: When,
    /// `None` if it records only its effects.
    pub event: Option<Shape>,
    pub(super) cast: Cast,
    /// How its roles are filled. It is empty for what happens to the whole town.
    pub plan: Vec<Casting>,
    /// Standings of which `self` needs one, if any.
    pub gate: Vec<StandingId>,
    /// The kind of group in whose name `self` acts, if any.
    pub group: Option<usize>,
    pub odds: Odds,
    /// In seasons, as the next three are.
    pub delay: Option<RangeInclusive<i32>>,
    pub season: Option<i32>,
    pub days: RangeInclusive<i32>,
    pub rest: i32,
    pub is_for_everyone: bool,
    pub discovers: bool,
    pub is_unaware: bool,
    pub secrecy: f32,
    pub(super) is_secret_by_chance: bool,
    pub object_knows: bool,
    pub witnesses: f32,
    pub motives: Vec<Detail>,
    pub effects: Vec<Effect>,
    pub is_romance: bool,
    pub(super) is_violent: bool,
    /// Why the setting never lets it happen.
    pub barred: Option<String>,
}

impl Rule {
    pub fn role_name(&self, role: usize) -> &str {
        &self.cast.people[role]
    }

    pub fn action(&self) -> Option<Action> {
        self.event.as_ref()?.actions.first().copied()
    }

    /// The first of its effects by which `self` does `verb` to its object.
    pub fn effect_on_object(&self, verb: Verb) -> Option<&Effect> {
        let object = self.event.as_ref()?.people[1]?;
        self.effects.iter().find(|effect| (effect.verb, effect.who, effect.other) == (verb, 0, Some(object)))
    }

    /// Whether `effect` may reach a child.
    pub fn may_reach_children(&self, effect: &Effect, book: &Rulebook) -> bool {
        is_misfortune(effect, self.event.as_ref(), &self.cast) || !effect.is_for_adults(book)
    }

    /// Its own action, and those that its effects may record.
    pub(super) fn records(&self) -> impl Iterator<Item = Action> {
        self.action().into_iter().chain(self.effects.iter().flat_map(Effect::records).copied())
    }

    pub(super) fn read(
        name: &str,
        written: &WrittenRule,
        book: &mut Rulebook,
        world: &World<'_>,
        faults: &mut Faults,
    ) -> Option<Self> {
        let mut cast = Cast::new();
        let when = read_when(written, book, &mut cast, faults)?;
        let mut given: Vec<_> = match &when {
            When::Unprompted => vec![0],
            When::After(shapes) => shapes.iter().flat_map(|shape| shape.people).flatten().collect(),
            When::InsteadOf(shape) => shape.people.into_iter().flatten().collect(),
        };
        for role in written.roles.keys() {
            cast.person(role).map_err(|message| faults.add(&format!("roles.{role}"), message)).ok()?;
        }
        let event = match event_text(name, written) {
            text if text.trim().is_empty() => None,
            text => Some(Shape::of_event(&text, book, &mut cast).map_err(|message| faults.add("event", message)).ok()?),
        };
        let is_happening = event.as_ref().is_some_and(|event| event.people[0].is_none());
        if is_happening {
            given.push(0);
            if !written.roles.is_empty() || !written.effects.is_empty() || !written.traits.is_empty() {
                let fix = "put those in a reaction to it, with \"everyone\": true";
                faults.add("event", format!("happens to the whole town, so it has no roles, traits or effects; {fix}"));
            }
        }
        let mut effects = Vec::new();
        for (index, text) in written.effects.iter().enumerate() {
            let effect = Effect::parse(text, book, &cast.people, &cast.events);
            effects.extend(effect.map_err(|message| faults.add(&format!("effects[{index}]"), message)));
        }
        for death in effects.iter_mut().filter(|effect| effect.verb == Verb::Die) {
            death.detail = book.add_detail(name, "effects", faults);
        }
        if event.is_none() && matches!(when, When::Unprompted) {
            faults.add("event", "only a reaction can record nothing; give it an event, or an `after`");
        }
        let has_class = |class: &str| find_name(class, &written.class).is_some();
        let is_for_adults = FOR_ADULTS.into_iter().any(has_class)
            || effects
                .iter()
                .filter(|effect| !is_misfortune(effect, event.as_ref(), &cast))
                .any(|effect| effect.is_for_adults(book))
            || event
                .iter()
                .flat_map(|event| &event.actions)
                .any(|action| action.index() < Action::STANDARD_NAMES.len());
        let conditions = read_roles(written, book, &cast, is_for_adults, faults);
        let in_event = |role, places: usize| event.iter().any(|event| event.people[..places].contains(&Some(role)));
        let mut plan = roles::plan(book, &conditions, &given, &|role| role == 0 || in_event(role, 2));
        for casting in plan.iter_mut().filter(|casting| is_for_adults && in_event(casting.role, 3)) {
            casting.ages.get_or_insert(ADULT_AGE..=i32::MAX);
        }
        if matches!(when, When::InsteadOf(_)) {
            // The action that it replaces has already found them fit to take part.
            plan.iter_mut()
                .filter(|casting| casting.role != 0 && given.contains(&casting.role))
                .for_each(|casting| casting.must_be_here = false);
        }
        if plan.iter().any(|casting| {
            casting.role == 0 && casting.excuses.iter().any(|mark| matches!(mark, Mark::Away | Mark::Dead))
        }) {
            faults.add("roles.self.in", "someone away or dead cannot act; make them the object of someone at home");
        }
        plan.retain(|_| !is_happening);
        let is_reaction = !matches!(when, When::Unprompted);
        let (usual, most) = if is_reaction { ([1.0], 1.0) } else { ([USUAL_ODDS], YEAR as f32) };
        let odds = (written.odds.as_deref().unwrap_or(&usual), most);
        let odds = book.read_odds(format!("actions.{name}"), odds, written.mechanism, world, faults);
        let odds =
            faults.within("traits", |faults| odds.leaning(&written.traits, &cast.people, &book.trait_names, faults));
        let secrecy = if is_happening { 0.0 } else { read_secrecy(written.secret.as_ref(), faults) };
        let secrets = world.mechanisms.secrets;
        faults.require_range("rest", written.rest, 0.0, 1000.0);
        faults.require_range("witnesses", written.witnesses.unwrap_or(1.0), 0.0, 5.0);
        let gate = roles::standings_needed(&conditions[0].tests).unwrap_or_default();
        let motives = written.motive.iter().flat_map(|motives| motives.split('|'));
        let mut rule = Self {
            name: name.to_owned(),
            when,
            group: gate.iter().find_map(|&id| book.standings[id].group),
            gate,
            plan,
            odds,
            delay: seasons("delay", &written.delay, faults),
            season: written.season.map(|season| season as i32),
            days: read_years(&written.years, world, faults),
            rest: if written.once { i32::MAX } else { in_seasons(written.rest) },
            is_for_everyone: written.everyone,
            discovers: written.discovers,
            is_unaware: written.unaware,
            secrecy: if secrecy >= 1.0 && secrets.is_on() { 1.0 } else { secrecy * secrets.value },
            is_secret_by_chance: secrecy < 1.0,
            object_knows: true,
            witnesses: written.witnesses.unwrap_or(1.0),
            motives: motives.map(|motive| book.add_detail(motive, "motive", faults)).collect(),
            is_romance: has_class("romance"),
            is_violent: has_class("violence"),
            effects,
            event,
            cast,
            barred: None,
        };
        let does = |verb| rule.effect_on_object(verb).is_some();
        let is_unseen = [Verb::Wrong, Verb::Kill, Verb::Steal].into_iter().any(does) && !does(Verb::Wound);
        rule.object_knows = written.object_knows.unwrap_or(!is_unseen);
        Some(rule)
    }
}

/// Whether it is a sickness that is nobody's doing, which children catch too.
fn is_misfortune(effect: &Effect, event: Option<&Shape>, cast: &Cast) -> bool {
    effect.verb == Verb::Sicken && event.is_none() && cast.people.len() == 1
}

/// The rule's `event`, or what that is by default.
pub(super) fn event_text(name: &str, written: &WrittenRule) -> String {
    let others: Vec<_> = written.roles.keys().filter(|role| !same_name(role, "self")).collect();
    let object = if let [only] = others[..] { only } else { "" };
    written.event.clone().unwrap_or_else(|| format!("self {} {object}", super::symbol(name)))
}

fn read_when(written: &WrittenRule, book: &mut Rulebook, cast: &mut Cast, faults: &mut Faults) -> Option<When> {
    if written.after.is_empty() {
        let options = [
            ("delay", !written.delay.is_empty()),
            ("everyone", written.everyone),
            ("discovers", written.discovers),
            ("unaware", written.unaware),
        ];
        for (field, _) in options.into_iter().filter(|(_, is_given)| *is_given) {
            faults.add(field, "goes only with `after`; add that, or remove this");
        }
    }
    match (&written.after[..], &written.instead_of) {
        ([], None) => Some(When::Unprompted),
        ([], Some(text)) => Shape::of_trigger(text, book, cast)
            .map(When::InsteadOf)
            .map_err(|message| faults.add("instead_of", message))
            .ok(),
        (_, Some(_)) => {
            faults.add("instead_of", "cannot share an action with `after`; keep one");
            None
        }
        (texts, None) => {
            let mut shapes: Vec<Shape> = Vec::new();
            for (index, text) in texts.iter().enumerate().rev() {
                let field = format!("after[{index}]");
                let shape = Shape::of_trigger(text, book, cast).map_err(|message| faults.add(&field, message)).ok()?;
                let is_found = |own| shapes.iter().any(|later| later.links.contains(&Some(own)));
                if !shapes.is_empty() && !shape.own.is_some_and(is_found) {
                    let fix = "name it with `as=`, and give a later pattern a `cause=` or `about=` of that name";
                    faults.add(&field, format!("nothing leads from the last pattern to this one; {fix}"));
                }
                shapes.push(shape);
            }
            Some(When::After(shapes))
        }
    }
}

fn read_roles(
    written: &WrittenRule,
    book: &Rulebook,
    cast: &Cast,
    is_for_adults: bool,
    faults: &mut Faults,
) -> Vec<Conditions> {
    let anyone = WrittenRole::default();
    let read = |(role, name): (usize, &String)| {
        let entry = written.roles.iter().find(|(key, _)| same_name(key, name));
        faults.within(&format!("roles.{name}"), |faults| {
            let conditions = roles::read(book, role, entry.map_or(&anyone, |entry| entry.1), &cast.people, faults);
            if is_for_adults && *conditions.ages.start() < ADULT_AGE {
                let fix = format!("begin this at {ADULT_AGE}, or give the young a harmless action of their own");
                faults.add("age", format!("nobody under {ADULT_AGE} courts, or does or suffers harm; {fix}"));
            }
            conditions
        })
    };
    cast.people.iter().enumerate().map(read).collect()
}

fn read_years(years: &[i32], world: &World<'_>, faults: &mut Faults) -> RangeInclusive<i32> {
    let day = |year: i32| year.saturating_sub(world.start_year).saturating_mul(YEAR);
    match *years {
        [] => 0..=i32::MAX,
        [first] => day(first)..=i32::MAX,
        [first, last] if first <= last => day(first)..=day(last).saturating_add(YEAR - 1),
        _ => {
            faults.add("years", "give the first year, or [first, last]");
            0..=0
        }
    }
}

fn read_secrecy(written: Option<&Value>, faults: &mut Faults) -> f32 {
    let Some(written) = written else { return 0.0 };
    let odds = match Document::read_part::<f32>(written, &mut Faults::default()).filter(|_| is_number(written)) {
        Some(odds) => odds,
        None => faults.within("secret", |faults| Document::read_part::<bool>(written, faults)).map_or(0.0, f32::from),
    };
    faults.require_range("secret", odds, 0.0, 1.0);
    odds
}

fn is_number(value: &Value) -> bool {
    value.is_number() || value.as_str().and_then(crate::input::parse_number).is_some()
}
