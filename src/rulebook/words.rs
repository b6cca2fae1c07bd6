//! A rulebook's plain wording, as a theme to lay beneath the setting's own.

use serde_json::{Map, Value, json};

use super::effects::Verb;
use super::rule::Rule;
use super::written::{RulebookFile, WrittenGroup, WrittenRule};
use super::{Rulebook, kept, symbol};
use crate::cast::Tone;
use crate::chronicle::Action;
use crate::error::Faults;
use crate::input::{find_name, same_name, suggest, unknown};
use crate::theme::template::{PRONOUNS, Template};

#[derive(Default)]
struct Words {
    actions: Map<String, Value>,
    phrases: Map<String, Value>,
    names: Map<String, Value>,
    groups: Map<String, Value>,
}

pub(super) fn theme(book: &Rulebook, file: &RulebookFile, faults: &mut Faults) -> Option<Value> {
    let mut words = Words::default();
    for rule in &book.rules {
        if let Some(Some(written)) = file.actions.get(&rule.name) {
            faults.within(&format!("actions.{}", rule.name), |faults| {
                words.add_action(book, rule, written, faults);
                words.add_death(rule, written, faults);
            });
        }
    }
    for rule in &book.rules {
        let Some(action) = rule.action().filter(|action| action.index() >= Action::STANDARD_NAMES.len()) else {
            continue;
        };
        let is_worded = |other: &Rule| {
            other.action() == Some(action)
                && file.actions[&other.name].as_ref().is_some_and(|written| !written.words.did.is_empty())
        };
        if !is_worded(rule) && !book.rules.iter().any(is_worded) {
            let others = book.rules.iter().map(|other| &other.name).filter(|other| **other != rule.name);
            let slip = suggest(&rule.name, others).map(|meant| format!(", or did you mean `{meant}`?"));
            let fix = format!("add \"words\": {{ \"did\": \"...\" }}{}", slip.unwrap_or_default());
            faults.add(&format!("actions.{}", rule.name), format!("a new action needs its wording; {fix}"));
        }
    }
    for (name, trade) in kept(&file.trades) {
        let (field, name) = (format!("trades.{name}"), symbol(name));
        let is_new =
            book.trade(&name).is_some_and(|trade| trade.index() >= crate::chronicle::Detail::STANDARD_NAMES.len());
        if is_new && trade.worker.is_none() {
            faults.add(&field, "a new trade needs a word for one who follows it; add \"worker\": \"...\"");
        }
        let Some(worker) = &trade.worker else { continue };
        let works = trade.works.clone().unwrap_or_else(|| format!("works as a {worker}"));
        let craft = trade.craft.clone().unwrap_or_else(|| spaced(&name));
        for (phrase, text) in
            [("worker", worker.clone()), ("craft", craft), ("works", format!("*{}", works.trim_start_matches('*')))]
        {
            words.say(format!("{phrase}.{name}"), text, &format!("{field}.{phrase}"), faults);
        }
    }
    for (name, state) in kept(&file.states) {
        let (field, name) = (format!("states.{name}"), symbol(name));
        let begins = state.begins.clone().unwrap_or_else(|| {
            let is_lifelong = book.standing(&name).is_some_and(|id| book.is_lifelong(id));
            format!("{} {}", if is_lifelong { "proved to be" } else { "became" }, spaced(&name))
        });
        let ends = state.ends.clone().unwrap_or_else(|| format!("was no longer {}", spaced(&name)));
        words.say(
            format!("line.become.{name}"),
            format!("{{it.subject}} {begins}."),
            &format!("{field}.begins"),
            faults,
        );
        words.say(format!("line.cease.{name}"), format!("{{it.subject}} {ends}."), &format!("{field}.ends"), faults);
        words.say(format!("title.{name}"), spaced(&name), &field, faults);
        if state.confines {
            words.actions.insert(format!("become.{name}"), json!({ "weight": 5, "classes": ["confinement"] }));
        }
    }
    for (name, group) in kept(&file.groups) {
        faults.within(&format!("groups.{name}"), |faults| words.add_group(book, &symbol(name), group, faults));
    }
    let Words { actions, phrases, names, groups } = words;
    (!phrases.is_empty()).then(|| json!({ "actions": actions, "phrases": phrases, "names": names, "groups": groups }))
}

impl Words {
    fn say(&mut self, phrase: String, text: String, field: &str, faults: &mut Faults) {
        if let Err(message) = Template::parse(&text, &mut 0) {
            faults.add(field, message);
        }
        if let Value::Array(texts) = self.phrases.entry(phrase).or_insert_with(|| json!([])) {
            texts.push(text.into());
        }
    }

    fn add_action(&mut self, book: &Rulebook, rule: &Rule, written: &WrittenRule, faults: &mut Faults) {
        let (Some(event), Some(action), false) = (&rule.event, rule.action(), written.words.did.is_empty()) else {
            return;
        };
        let name = book.vocabulary.action_name(action);
        let is_first = action.index() >= Action::STANDARD_NAMES.len() && !self.actions.contains_key(name);
        // Several rules may record one action, each with details of its own.
        let keys: Vec<_> = match &event.details[..] {
            _ if is_first => vec![name.to_owned()],
            details => {
                details.iter().map(|&detail| format!("{name}.{}", book.vocabulary.detail_name(detail))).collect()
            }
        };
        if keys.is_empty() {
            return faults
                .add("words", format!("`{name}` has its wording already; remove this, or give `event` a `detail=`"));
        }
        let (has_subject, has_object) = (event.people[0].is_some(), event.people[1].is_some());
        let wording = &written.words;
        let or = |texts: &[String], usual: &[&str]| match texts {
            [] => usual.iter().map(|&text| text.to_owned()).collect(),
            texts => texts.to_vec(),
        };
        let noun = if rule.object_knows { "what {it.subject} had done" } else { "what was done to {it.object.them}" };
        let parts = [
            ("line", "did", wording.did.clone()),
            ("did", "did", wording.did.clone()),
            ("do", "do", wording.bare.clone()),
            ("affair", "noun", or(&wording.noun, &[noun])),
            ("suffered", "suffered", or(&wording.suffered, &["was wronged, and did not know by whom"])),
        ];
        for (phrase, field, texts) in parts.into_iter().filter(|(phrase, ..)| has_subject || *phrase == "line") {
            let field = format!("words.{field}");
            for text in texts {
                let text = match in_theme_roles(text.trim().trim_end_matches('.'), rule, matches!(phrase, "did" | "do"))
                {
                    Ok(text) if phrase == "line" && has_subject => format!("{{it.subject}} {text}."),
                    Ok(text) if phrase == "line" => format!("[{{it.name}}: |]{text}."),
                    Ok(text) => text,
                    Err(message) => return faults.add(&field, message),
                };
                keys.iter().for_each(|key| self.say(format!("{phrase}.{key}"), text.clone(), &field, faults));
            }
        }
        let meaning = meaning(rule, written, has_subject, has_object, faults);
        self.actions.extend(keys.into_iter().map(|key| (key, meaning.clone())));
    }

    fn add_death(&mut self, rule: &Rule, written: &WrittenRule, faults: &mut Faults) {
        if rule.effects.iter().any(|effect| effect.verb == Verb::Die) {
            let usual = written.words.died.is_empty().then(|| "died".to_owned());
            for text in written.words.died.iter().cloned().chain(usual) {
                self.say(format!("died.{}", symbol(&rule.name)), text, "words.died", faults);
            }
        }
    }

    fn add_group(&mut self, book: &Rulebook, name: &str, written: &WrittenGroup, faults: &mut Faults) {
        let Some(kind) = book.standing(name).and_then(|id| book.groups.get(book.standings[id].group?)) else { return };
        for id in [kind.membership].iter().chain(&kind.ranks) {
            let (standing, key) = (&book.standings[*id], &book.standings[*id].name);
            let title =
                written.titles.iter().find(|(titled, _)| same_name(titled, key)).map(|(_, title)| title.clone());
            let usual = || if standing.level.is_some() { spaced(key) } else { "member".to_owned() };
            let (has_own_word, title) = (title.is_some() || standing.level.is_some(), title.unwrap_or_else(usual));
            self.say(format!("title.{key}"), title.clone(), "titles", faults);
            if kind.is_job {
                let worker = if has_own_word { title.clone() } else { format!("{} member", spaced(key)) };
                self.say(format!("worker.{key}"), worker, "titles", faults);
            }
            let Some(level) = standing.level else { continue };
            let (title, of) = if standing.seats == Some(1) { (title, "of") } else { (format!("a {title}"), "in") };
            let became = format!("{{it.subject}} became {title} {of} {{it.group}}[, in place of {{it.object}}|].");
            self.say(format!("line.become.{key}"), became, "titles", faults);
            self.say(format!("line.cease.{key}"), format!("{{it.subject}} ceased to be {title}."), "titles", faults);
            let weight = if standing.seats == Some(1) { 7 } else { 3 * usize::from(level > 0) };
            self.actions.insert(format!("become.{key}"), json!({ "weight": weight }));
        }
        for text in &written.names {
            _ = Template::parse(text, &mut 0).map_err(|message| faults.add("names", message));
        }
        let usual = [format!("the {}", spaced(name))];
        self.names.insert(name.to_owned(), json!(if written.names.is_empty() { &usual[..] } else { &written.names }));
        let names =
            |ids: &mut dyn Iterator<Item = usize>| ids.map(|id| book.standings[id].name.clone()).collect::<Vec<_>>();
        let ranks = names(&mut kind.ranks.iter().copied());
        let rivals = names(&mut kind.rivals.iter().map(|&rival| book.groups[rival].membership));
        self.groups.insert(name.to_owned(), json!({ "about": written.about, "ranks": ranks, "rivals": rivals }));
    }
}

/// The theme's `actions` entry, with the classes that the rule's effects imply.
fn meaning(rule: &Rule, written: &WrittenRule, has_subject: bool, has_object: bool, faults: &mut Faults) -> Value {
    let does = |verb| rule.effect_on_object(verb).is_some();
    let has_class = |class| find_name(class, &written.class).is_some();
    let is_harm = has_object && (has_class("harm") || [Verb::Wrong, Verb::Wound, Verb::Steal].into_iter().any(does));
    let is_thanked = rule.effects.iter().any(|effect| effect.verb == Verb::Thank && effect.other == Some(0));
    let is_kindness = has_object && !is_harm && (has_class("kindness") || is_thanked);
    let is_fatal =
        rule.effects.iter().any(|effect| matches!(effect.verb, Verb::Kill | Verb::Die) && effect.odds >= 1.0);
    let implied = [
        ("harm", is_harm && !is_fatal),
        ("crime", is_harm && rule.secrecy > 0.0 && !rule.object_knows && !is_fatal),
        ("kindness", is_kindness),
        ("own-deed", has_subject),
        ("own-harm", is_harm && !is_fatal),
        ("own-kindness", is_kindness),
        ("own-dealing", has_object && !is_harm && !is_kindness && !is_fatal),
        ("own-act", has_subject && !has_object),
    ];
    let mut classes: Vec<_> = written.class.iter().map(|class| symbol(class)).collect();
    classes.extend(
        implied.into_iter().filter(|&(class, holds)| holds && !has_class(class)).map(|(class, _)| class.to_owned()),
    );
    let (weight, tone, makes) = match () {
        () if !has_subject => (8.0, None, None),
        () if is_harm || is_fatal => (5.0, Some(Tone::Hostile), Some(["wrongdoer", "victim"].map(str::to_owned))),
        () if is_kindness => (4.0, Some(Tone::Warm), Some(["benefactor", "grateful neighbour"].map(str::to_owned))),
        () => (3.5, written.words.makes.as_ref().map(|_| Tone::Uneasy), None),
    };
    let weight = written.weight.unwrap_or(weight);
    faults.require_range("weight", weight, 0.0, 10.0);
    json!({
        "weight": weight,
        "tone": written.words.tone.or(tone),
        "makes": written.words.makes.clone().or(makes),
        "classes": classes,
        "shared": rule.event.as_ref().is_some_and(|event| event.people[2].is_some()),
        "object_knows": rule.object_knows && has_object,
    })
}

/// Turns `{officer}` into `{it.object}`, and so on. With `pronouns`, a person may go by one where that is clear.
fn in_theme_roles(text: &str, rule: &Rule, pronouns: bool) -> Result<String, String> {
    let Some(event) = &rule.event else { return Ok(text.to_owned()) };
    let people = event
        .people
        .iter()
        .zip(["subject", "object", "indirect"])
        .map(|(role, slot)| (role.map(|role| &rule.cast.people[role]), slot));
    let events = event
        .links
        .iter()
        .zip(["cause", "also", "about"])
        .map(|(role, slot)| (role.map(|role| &rule.cast.events[role]), slot));
    let slots: Vec<_> = people.chain(events).filter_map(|(role, slot)| Some((role?, slot))).collect();
    let mut parts = text.split('{');
    let mut whole = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (signs, rest) = part.split_at(part.len() - part.trim_start_matches(['?', '!', ' ']).len());
        let (role, rest) = rest.split_at(rest.find(['}', '.', '@', ':', '=', '<', '>']).unwrap_or(rest.len()));
        let found = slots.iter().find(|(name, _)| same_name(name, role)).map(|&(_, slot)| slot);
        let path = match found {
            _ if whole.ends_with('\\') || ["", "it", "here", "else"].contains(&role) => format!("{role}{rest}"),
            None if ["detail", "motive"].contains(&role) => format!("it.{role}{rest}"),
            None if PRONOUNS.contains(&role) => format!("it.subject.{role}{rest}"),
            None => return Err(unknown("role of its event", role, slots.iter().map(|(name, _)| name))),
            Some(slot) => match (rest.strip_prefix("}'s").or(rest.strip_prefix("}’s")), rest.strip_prefix('}')) {
                (Some(rest), _) if pronouns => format!("it.{slot}.their}}{rest}"),
                (_, Some(rest)) if pronouns && signs.is_empty() && slot == "object" => {
                    format!("it.{slot}.{}}}{rest}", if opens_clause(&whole) { "they" } else { "them" })
                }

                _ => format!("it.{slot}{rest}"),
            },
        };
        whole = format!("{whole}{{{signs}{path}");
    }
    Ok(whole)
}

/// Whether the next word after `text` is the subject of a clause, as it is in "took all that Tam had".
fn opens_clause(text: &str) -> bool {
    const OPENERS: &str = "all anything because everything how if that until what whatever when where while who why";
    text.split_whitespace().next_back().is_some_and(|last| OPENERS.split(' ').any(|word| word == last))
}

fn spaced(name: &str) -> String {
    name.replace('-', " ")
}
