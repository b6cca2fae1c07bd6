//! "Never", "still" and "since" are claims about the log. This checks them against it with an evaluator of its own.

use serde_json::Value;

use crate::prose::words;
use crate::town::{events, featured, generate, list, text, town};

struct Log {
    events: Vec<Value>,
    /// The theme's `actions`, for their classes.
    actions: Value,
    today: i64,
}

#[derive(Clone, Debug, PartialEq)]
enum Found {
    Nothing,
    /// As a fact writes it: `c4`, `e812`, `true`, a number or a word.
    Is(String),
    /// The evaluator has no rule for this step.
    Unknown,
}

fn id_of(event: &Value) -> Found {
    Found::Is(format!("e{}", event["id"]))
}

fn found(event: Option<&Value>) -> Found {
    event.map_or(Found::Nothing, id_of)
}

fn flag(holds: bool) -> Found {
    if holds { Found::Is("true".to_owned()) } else { Found::Nothing }
}

fn field(event: &Value, name: &str) -> Found {
    match &event[name] {
        Value::String(word) => Found::Is(word.clone()),
        Value::Number(id) => Found::Is(format!("e{id}")),
        Value::Array(ids) => Found::Is(format!("e{}", ids[0])),
        _ => Found::Nothing,
    }
}

impl Log {
    fn is_a(&self, event: &Value, kinds: &str) -> bool {
        let (action, detail) = (text(&event["action"]), event["detail"].as_str().unwrap_or_default());
        let classes = [action.to_owned(), format!("{action}.{detail}")].map(|key| list(&self.actions[key]["classes"]));
        let mut kinds = kinds.split(['+', '|']).map(|kind| kind.trim_start_matches('@'));
        kinds.any(|kind| kind == "_" || kind == action || classes.concat().contains(&kind.into()))
    }

    fn of_person(&self, who: &str, own: &str, step: &str, kinds: &str) -> Found {
        let last = |kinds| self.events.iter().rfind(|event| event["subject"] == who && self.is_a(event, kinds));
        let pair =
            |event: &Value, subject: &str, object: &str| event["subject"] == subject && event["object"] == object;
        let is_meant = |event: &&Value| match step.trim_start_matches("count-") {
            "first" | "last" | "count" => event["subject"] == who,
            "first-got" | "last-got" | "got" => event["object"] == who,
            "from" => pair(event, who, own),
            "to" => pair(event, own, who),
            _ => pair(event, who, own) || pair(event, own, who),
        };
        let mut meant = self.events.iter().filter(is_meant).filter(|event| self.is_a(event, kinds));
        match step {
            "alive" => flag(last("die").is_none()),
            "here" => {
                flag(last("die").is_none() && last("exile+return").is_none_or(|event| event["action"] == "return"))
            }
            "death" => found(last("die")),
            "temper" => last("mature").map_or(Found::Nothing, |event| field(event, "detail")),
            "first" | "first-got" => found(meant.next()),
            "last" | "last-got" | "from" | "to" | "with" => found(meant.next_back()),
            "count" | "count-got" | "count-from" | "count-to" => Found::Is(meant.count().to_string()),
            _ => Found::Unknown,
        }
    }

    fn of_event(&self, id: usize, step: &str, argument: &str) -> Found {
        let event = &self.events[id];
        let mut later = self.events[id + 1..].iter().filter(|later| self.is_a(later, argument));
        let other = || argument[1..].parse::<usize>().unwrap();
        let people = |event: &Value| {
            let [first, second] = ["subject", "object"].map(|role| event[role].to_string());
            [first.clone().min(second.clone()), first.max(second)]
        };
        match step {
            "subject" | "object" | "indirect" | "cause" | "also" | "about" | "action" | "detail" | "motive" => {
                field(event, step)
            }
            "effect" => found(later.find(|later| later["cause"] == id || later["about"] == id)),
            "then" => found(
                later.find(|later| ["cause", "about", "also"].iter().any(|link| field(later, link) == id_of(event))),
            ),
            "next" => found(later.find(|later| people(later) == people(event))),
            // The societies' steps are seasons.
            "ago" => Found::Is(((self.today - event["day"].as_i64().unwrap()) / 4).to_string()),
            "after" => found((id > other()).then_some(event)),
            "before" => found((id < other()).then_some(event)),
            "is" => found(self.is_a(event, argument).then_some(event)),
            _ => Found::Unknown,
        }
    }

    /// Whether some event fits a pattern that has ids for its roles. `None` if it has other roles too.
    fn has(&self, pattern: &str) -> Option<bool> {
        let (mut wanted, mut kinds, mut roles) = (Vec::new(), "", ["subject", "object", "indirect"].into_iter());
        for (index, word) in pattern.split(' ').enumerate() {
            match word.split_once('=') {
                _ if index == 1 => kinds = word,
                Some((name, value)) => wanted.push((name, value)),
                None => wanted.push((roles.next()?, word)),
            }
        }
        wanted.retain(|(_, value)| *value != "_");
        let is_id = |value: &str| value.get(1..).is_some_and(|number| number.parse::<usize>().is_ok());
        let fits =
            |event: &Value| wanted.iter().all(|(name, value)| field(event, name) == Found::Is((*value).to_owned()));
        wanted
            .iter()
            .all(|(_, value)| is_id(value))
            .then(|| self.events.iter().any(|event| self.is_a(event, kinds) && fits(event)))
    }

    /// Whether a fact in the story of `own` is so. `None` if it is of a kind that this cannot judge.
    fn holds(&self, fact: &str, own: &str) -> Option<bool> {
        if let Some(pattern) = fact.strip_prefix("not ") {
            return self.has(pattern).map(|has| !has);
        }
        let (path, said) = fact.rsplit_once('=')?;
        let mut steps = path.split('.');
        let mut at = Found::Is(steps.next()?.to_owned());
        for step in steps {
            let (step, argument) = step.split_once(':').unwrap_or((step, ""));
            at = match &at {
                Found::Is(id) if id.starts_with('c') => self.of_person(id, own, step, argument),
                Found::Is(id) if id.starts_with('e') => self.of_event(id[1..].parse().ok()?, step, argument),
                Found::Nothing => break,
                _ => return None,
            };
        }
        match at {
            Found::Nothing => Some(said == "false"),
            Found::Is(value) => Some(said == value),
            Found::Unknown => None,
        }
    }
}

#[test]
fn every_never_still_and_since_rests_on_facts_that_the_log_bears_out() {
    let scratch = town();
    let (mut claims, mut facts_judged, mut unjudged, mut unfounded) = (0, 0, Vec::new(), Vec::new());
    for (seed, theme) in (1..=20).zip(["village", "haven", "badlands", "station"].into_iter().cycle()) {
        // A public story rests on what the town knows, which is the whole log only where there are no secrets.
        let has_secrets = seed > 16;
        let mut setting = scratch.read_json("town.json");
        setting["world"]["mechanisms"] = serde_json::json!({ "secrets": has_secrets });
        scratch.write("town.json", setting.to_string());
        let cast = generate(&scratch, seed, &format!("--cast 70 --words 220 --theme {theme}"));
        let (actions, today) = (scratch.read_json("run/theme.json")["actions"].take(), &cast["today"]["day"]);
        let log = Log { events: events(&scratch), actions, today: today.as_i64().unwrap() };
        for (one, sentence) in
            featured(&cast).flat_map(|one| list(&one["backstory"]).iter().map(move |sentence| (one, sentence)))
        {
            let facts = list(&sentence["facts"]).iter().filter(|_| !has_secrets || sentence["secret"] == true);
            let verdicts: Vec<_> =
                facts.filter_map(|fact| Some((fact, log.holds(text(fact), text(&one["id"]))?))).collect();
            verdicts.iter().for_each(|(fact, holds)| assert!(holds, "seed {seed}: {fact} is false: {sentence}"));
            facts_judged += verdicts.len();
            if words(text(&sentence["text"])).iter().any(|word| ["never", "still", "since"].contains(&word.as_str())) {
                unfounded.extend(
                    list(&sentence["facts"]).is_empty().then(|| format!("{}: {}", sentence["id"], sentence["text"])),
                );
                claims += usize::from(!has_secrets);
                unjudged.extend((!has_secrets && verdicts.is_empty()).then(|| sentence.to_string()));
            }
        }
    }
    assert!(unfounded.is_empty(), "nothing checks these: {unfounded:#?}");
    assert!(facts_judged > 2000, "only {facts_judged} facts could be judged");
    assert!(
        claims >= 10 && unjudged.len() * 10 <= claims,
        "of {claims} claims, these could not be judged: {unjudged:#?}"
    );
}
