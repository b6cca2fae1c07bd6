//! A checked kind of quest: its pattern read, and its templates parsed.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::effects::Effect;
use super::written::{Regiment, WrittenKind};
use crate::deed::PLAYER;
use crate::error::Faults;
use crate::input::{Document, find_name, unknown};
use crate::quest::Regiments;
use crate::sift::Archetype;
use crate::theme::template::Template;
use crate::theme::{Choices, Compiler, Theme, ThemeFile};

/// Far above the ids of a theme's own templates, whose uses are counted in the same table.
const FIRST_TEMPLATE: u32 = 1 << 30;
/// The most steps in a chain.
pub(super) const LONGEST_CHAIN: usize = 4;

/// A theme's kinds of quest, compiled.
pub(crate) struct Kinds(pub(super) Vec<QuestKind>);

impl Kinds {
    pub fn of(theme: &Theme) -> Self {
        // `check` reported any faults when the theme was loaded.
        Self(compile(&theme.file, &theme.file, &mut Faults::default()))
    }
}

/// A compiled `WrittenKind`, which describes the fields.
pub(super) struct QuestKind {
    pub name: String,
    pub pattern: Arc<Archetype>,
    pub condition: Template,
    pub away: Vec<String>,
    pub confined: Vec<String>,
    pub regiments: Regiments,
    pub after: Option<String>,
    /// It takes its pattern from the kind that it is `after`, and so is dealt with it or not at all.
    pub is_a_step: bool,
    /// Another kind is its next step.
    pub has_a_step: bool,
    pub excludes: Vec<String>,
    pub title: Choices,
    pub objective: Choices,
    pub task: Choices,
    pub location: Choices,
    pub reward: Choices,
    pub cast: Vec<(String, Choices)>,
    pub facts: Vec<Choices>,
    pub says: Vec<Choices>,
    pub endings: Vec<Ending>,
}

/// A compiled `WrittenChoice`: one way for a quest to end.
pub(super) struct Ending {
    pub id: String,
    pub leans: Regiment,
    pub text: Choices,
    pub outcome: Choices,
    pub effects: Vec<Effect>,
}

/// The kinds in `layer`, which is `whole` or one of the files merged into it.
pub(super) fn compile(layer: &ThemeFile, whole: &ThemeFile, faults: &mut Faults) -> Vec<QuestKind> {
    let mut compiler = Compiler::new(whole, FIRST_TEMPLATE);
    let mut read = |name: &str, value: &Value, faults: &mut Faults| {
        let mut written: WrittenKind = Document::read_part(value, faults)?;
        let is_a_step = written.clauses.is_empty() && written.after.is_some();
        if is_a_step {
            inherit(&mut written, whole, faults)?;
        }
        Some(QuestKind { is_a_step, ..QuestKind::new(name, written, whole, &mut compiler, faults)? })
    };
    let written = layer.quests.iter().filter(|(_, value)| !value.is_null());
    let mut kinds: Vec<_> = written
        .filter_map(|(name, value)| faults.within(&format!("quests.{name}"), |faults| read(name, value, faults)))
        .collect();
    let followed: Vec<_> = kinds.iter().filter(|kind| kind.is_a_step).filter_map(|kind| kind.after.clone()).collect();
    kinds.iter_mut().for_each(|kind| kind.has_a_step = followed.contains(&kind.name));
    kinds
}

/// Gives a step of a chain the pattern and the guards of those before it. `None` if one of them has been removed.
fn inherit(step: &mut WrittenKind, whole: &ThemeFile, faults: &mut Faults) -> Option<()> {
    let mut after = step.after.clone();
    for _ in 1..LONGEST_CHAIN {
        let earlier: WrittenKind = Document::read_part(whole.quests.get(after.as_ref()?)?, &mut Faults::default())?;
        step.condition.insert_str(0, &earlier.condition);
        step.away.extend(earlier.away);
        step.confined.extend(earlier.confined);
        (step.clauses, after) = (earlier.clauses, earlier.after);
        if !step.clauses.is_empty() {
            return Some(());
        }
    }
    faults
        .add("after", format!("a chain has {LONGEST_CHAIN} steps at most, and the first needs a `match`; shorten it"));
    None
}

impl QuestKind {
    fn new(
        name: &str,
        written: WrittenKind,
        whole: &ThemeFile,
        compiler: &mut Compiler,
        faults: &mut Faults,
    ) -> Option<Self> {
        if written.clauses.is_empty() {
            faults.add("match", "a quest needs a pattern, such as \"self lend debtor as=deed\"");
            return None;
        }
        let pattern = compiler.pattern(name, &written.clauses, faults)?;
        let mut roles: Vec<&str> = pattern.role_names().collect();
        check(&written, &roles, faults);
        let condition = compiler.template("if", &written.condition, &roles, faults);
        let mut effects = written
            .choices
            .iter()
            .enumerate()
            .map(|(index, choice)| {
                let read = |(number, text): (usize, &String)| {
                    let field = format!("choices[{index}].effects[{number}]");
                    faults.within(&field, |faults| Effect::read(text, &roles, whole, compiler, faults))
                };
                choice.effects.iter().enumerate().map(read).collect()
            })
            .collect::<Vec<_>>()
            .into_iter();
        let mut choices = |field: &str, texts: &[String], roles: &[&str]| {
            if texts.is_empty() {
                faults.add(field, "needs at least one template");
            }
            compiler.choices(field, texts, roles, faults)
        };
        let title = choices("name", &written.name, &roles);
        let objective = choices("objective", &written.objective, &roles);
        let task = choices("task", &written.task, &roles);
        let location = choices("where", &written.location, &roles);
        let reward = choices("reward", &written.reward, &roles);
        let cast = written.cast.iter();
        let cast = cast.map(|(role, texts)| (role.clone(), choices(&format!("cast.{role}"), texts, &roles))).collect();
        let endings = written.choices.iter().enumerate().map(|(index, choice)| Ending {
            id: choice.id.clone(),
            leans: choice.leans,
            text: choices(&format!("choices[{index}].text"), &choice.text, &roles),
            outcome: choices(&format!("choices[{index}].outcome"), &choice.outcome, &roles),
            effects: effects.next().unwrap_or_default(),
        });
        let endings = endings.collect();
        let mut parts = |field: &str, parts: &[Vec<String>], roles: &[&str]| -> Vec<Choices> {
            parts.iter().enumerate().map(|(index, texts)| choices(&format!("{field}[{index}]"), texts, roles)).collect()
        };
        let facts = parts("facts", &written.facts, &roles);
        roles.push("it");
        let says = parts("says", &written.says, &roles);
        let regiments = faults.within("regiments", |faults| read_regiments(&written.regiments, faults));
        let WrittenKind { away, confined, after, excludes, .. } = written;
        Some(Self {
            name: name.to_owned(),
            pattern,
            condition,
            away,
            confined,
            regiments,
            after,
            is_a_step: false,
            has_a_step: false,
            excludes,
            title,
            objective,
            task,
            location,
            reward,
            cast,
            facts,
            says,
            endings,
        })
    }

    /// Whether its pattern has the role `player`, which only the player fills.
    pub fn is_about_the_player(&self) -> bool {
        self.pattern.role_names().any(|role| role == PLAYER)
    }

    pub fn is_opposed_to(&self, other: &Self) -> bool {
        self.excludes.contains(&other.name) || other.excludes.contains(&self.name)
    }
}

fn read_regiments(written: &IndexMap<String, f64>, faults: &mut Faults) -> Regiments {
    let mut weights = [0.0; 3];
    for (name, &weight) in written {
        match find_name(name, Regiments::NAMES) {
            Some(place) => weights[place] = weight,
            None => faults.add(name, unknown("key", name, Regiments::NAMES)),
        }
    }
    let regiments = Regiments::from_fn(|place| weights[place]);
    regiments.check(faults);
    regiments
}

fn check(written: &WrittenKind, roles: &[&str], faults: &mut Faults) {
    if !roles.contains(&"deed") {
        faults.add("match", "name the event that the quest is about, by adding `as=deed` to its pattern");
    }
    let named =
        written.away.iter().map(|role| ("away", role)).chain(written.confined.iter().map(|role| ("confined", role)));
    let named = named.chain(written.cast.keys().map(|role| ("cast", role)));
    for (field, role) in named.filter(|(_, role)| !roles.contains(&role.as_str())) {
        faults.add(field, unknown("role", role, roles));
    }
    if written.says.is_empty() {
        faults.add("says", "the giver needs something to say");
    }
    for (index, choice) in written.choices.iter().enumerate() {
        if choice.id.trim().is_empty() || written.choices[..index].iter().any(|earlier| earlier.id == choice.id) {
            faults.add(&format!("choices[{index}].id"), "give each choice an id of its own");
        }
    }
}
