//! Turns theme files into a `Theme`, reporting each fault in the file where it stands.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Value, json};

use super::calls::{self, base_name};
use super::template::{Node, PRONOUNS, ROLE_STEPS, Template};
use super::written::{WrittenBeat, set_list};
use super::{Beat, Choices, Theme, ThemeFile, lint};
use crate::error::{Error, Faults, Result};
use crate::input::{Document, suggest, unknown};
use crate::sift::Archetype;

const PHRASE_ROLES: [&str; 3] = ["self", "it", "outer"];
/// The phrases that the engine calls itself, so they count as used even if no template calls them.
const PAGE_PHRASES: [&str; 14] = [
    "greets",
    "thinks",
    "recalls-player",
    "recalls",
    "confined",
    "look",
    "manner",
    "wants",
    "fears",
    "small-talk",
    "rumour",
    "epitaph",
    "away",
    "title",
];
/// In a list of roles, turns off the check for unknown roles.
const ANY_ROLE: &str = "*";
/// The most unused phrases in one file that are checked for being misspellings.
const MAX_SLIPS_SOUGHT: usize = 1000;
const KIN: [&str; 9] =
    ["parent", "child", "sibling", "half-sibling", "spouse", "grandparent", "grandchild", "aunt", "niece"];

/// Parses templates and patterns, and checks what they refer to.
pub(crate) struct Compiler {
    /// Phrases' names, without their variants' suffixes.
    phrases: BTreeSet<String>,
    /// The actions of each class.
    classes: BTreeMap<String, Vec<String>>,
    /// The id for the next template.
    next_id: u32,
}

impl Theme {
    /// Builds a theme from files, each laid over those before it.
    pub(crate) fn compile(layers: &[(Document, ThemeFile)]) -> Result<Self> {
        let mut file = ThemeFile::default();
        layers.iter().for_each(|(_, layer)| file.merge(layer.clone()));
        let mut compiler = Compiler::new(&file, 0);
        let calendar = file.calendar.clone().unwrap_or_default();
        let mut theme = Self {
            file,
            calendar,
            customs: <_>::default(),
            own_places: Vec::new(),
            built_in: None,
            names: <_>::default(),
            phrases: <_>::default(),
            beats: Vec::new(),
            plots: Vec::new(),
            voices: <_>::default(),
            warnings: Vec::new(),
        };
        let mut errors = Vec::new();
        let whole: String = layers.iter().map(|(document, _)| document.value.to_string()).collect();
        let calls = whole.split('@').skip(1).filter_map(|call| call.split('}').next());
        let called = calls.map(|name| base_name(name.trim())).chain(PAGE_PHRASES).collect();
        // A phrase can use the roles of the plot that calls it. Faulty patterns are reported with their plots.
        let plots = layers.iter().flat_map(|(_, layer)| layer.plots.values().flatten());
        let patterns: Vec<_> =
            plots.filter_map(|plot| compiler.pattern("", &plot.clauses, &mut Faults::default())).collect();
        let mut plot_roles: BTreeSet<_> =
            patterns.iter().flat_map(|pattern| pattern.role_names().skip(1)).map(str::to_owned).collect();
        // A saved theme no longer shows the plots that were removed from it, though their phrases stay.
        plot_roles.extend((layers.len() == 1 && !patterns.is_empty()).then(|| ANY_ROLE.to_owned()));
        for (index, (document, layer)) in layers.iter().enumerate() {
            let mut faults = Faults::default();
            theme.check_for_slips(layer, &called, &mut faults);
            theme.add_layer(layer, &plot_roles, &mut compiler, &mut faults);
            if index + 1 == layers.len() {
                calls::check(&theme, &mut faults);
            }
            errors.extend(document.report(faults).err());
        }
        Error::all(errors)?;
        for (document, layer) in layers {
            let mut faults = Faults::default();
            lint::check(&theme, layer, &mut faults);
            theme.warnings.extend(document.locate(faults));
        }
        Ok(theme)
    }

    /// Reports likely misspellings: an unused list or phrase whose name is close to an inherited one.
    fn check_for_slips(&self, layer: &ThemeFile, called: &BTreeSet<&str>, faults: &mut Faults) {
        for list in
            layer.names.keys().filter(|list| self.name_list(list).is_none() && !self.file.actions.contains_key(*list))
        {
            if let Some(meant) = suggest(list, self.names.keys()).filter(|meant| !layer.names.contains_key(*meant)) {
                faults.add(&format!("names.{list}"), format!("nothing uses this list; did you mean `{meant}`?"));
            }
        }
        let inherited: BTreeSet<&str> = self.phrases.keys().map(|name| base_name(name)).collect();
        let is_new = |name: &&String| !inherited.contains(base_name(name)) && !called.contains(base_name(name));
        for name in layer.phrases.keys().filter(is_new).take(MAX_SLIPS_SOUGHT) {
            if let Some(meant) = suggest(base_name(name), &inherited) {
                faults.add(&format!("phrases.{name}"), format!("nothing calls this phrase; did you mean `{meant}`?"));
            }
        }
    }

    fn add_layer(
        &mut self,
        layer: &ThemeFile,
        plot_roles: &BTreeSet<String>,
        compiler: &mut Compiler,
        faults: &mut Faults,
    ) {
        if let Some(calendar) = &layer.calendar {
            faults.require_range("calendar.steps", calendar.steps, 1, 1_000_000);
        }
        for key in layer.kin.keys().filter(|key| !KIN.contains(&key.as_str())) {
            faults.add(&format!("kin.{key}"), unknown("kind of kin", key, KIN));
        }
        if layer.introduction.as_ref().is_some_and(|form| form.matches("NAME").count() != 1) {
            faults.add("introduction", "must hold `NAME` once, as in \"NAME the TRADE\"");
        }
        for name in layer.time_phrases.iter().filter(|name| !compiler.phrases.contains(*name)) {
            faults.add("time_phrases", unknown("phrase", name, &compiler.phrases));
        }
        for (index, place) in layer.places.iter().enumerate() {
            if !place.trim().contains(' ') {
                faults.add(&format!("places[{index}]"), format!("needs its preposition, as in \"at {place}\""));
            }
        }
        for (list, names) in &layer.names {
            set_list(&mut self.names, list, compiler.choices(&format!("names.{list}"), names, &[], faults));
        }
        for (name, guards) in &layer.voices {
            self.voices.insert(name.clone(), compiler.template(&format!("voices.{name}"), guards, &["self"], faults));
        }
        // A voice without guards would hide those that a later theme adds.
        self.voices.sort_by_cached_key(|_, guards| guards.nodes.is_empty());
        for (name, written) in &layer.plots {
            self.plots.retain(|plot| plot.name != *name);
            let compile =
                |written| faults.within(&format!("plots.{name}"), |faults| compiler.plot(name, written, faults));
            self.plots.extend(written.as_ref().and_then(compile));
        }
        let roles: Vec<_> = PHRASE_ROLES.into_iter().chain(plot_roles.iter().map(String::as_str)).collect();
        for (name, texts) in &layer.phrases {
            self.phrases.insert(name.clone(), compiler.choices(&format!("phrases.{name}"), texts, &roles, faults));
        }
        for (name, written) in &layer.beats {
            self.beats.retain(|beat| beat.name != *name);
            let compile =
                |written| faults.within(&format!("beats.{name}"), |faults| compiler.beat(name, written, faults));
            self.beats.extend(written.as_ref().and_then(compile));
        }
    }
}

impl Compiler {
    /// Numbers templates from `first_id`.
    pub fn new(file: &ThemeFile, first_id: u32) -> Self {
        let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (action, meaning) in file.actions.iter().filter(|(action, _)| !action.contains('.')) {
            for class in meaning.classes.iter().flatten() {
                classes.entry(class.clone()).or_default().push(action.clone());
            }
        }
        // An empty class stands for an action of its own name, which never happens.
        file.classes.iter().for_each(|class| _ = classes.entry(class.clone()).or_insert_with(|| vec![class.clone()]));
        let phrases = file.phrases.keys().map(|name| base_name(name).to_owned()).collect();
        Self { phrases, classes, next_id: first_id }
    }

    pub fn choices(&mut self, field: &str, texts: &[String], roles: &[&str], faults: &mut Faults) -> Choices {
        let numbered = texts.iter().enumerate();
        numbered.map(|(index, text)| self.template(&format!("{field}[{index}]"), text, roles, faults)).collect()
    }

    pub fn template(&mut self, field: &str, text: &str, roles: &[&str], faults: &mut Faults) -> Template {
        let parsed = Template::parse(text, &mut self.next_id);
        let template = parsed.map_err(|message| faults.add(field, message)).unwrap_or_default();
        template.visit(&mut |node| {
            if let Node::Call(_, name) = node
                && !self.phrases.contains(base_name(name))
            {
                faults.add(field, unknown("phrase", name, &self.phrases));
            }
            if let Some(path) = node.path().filter(|_| !roles.contains(&ANY_ROLE)) {
                let arguments = path.steps.iter().filter(|(step, _)| ROLE_STEPS.contains(&step.as_str()));
                let named = arguments.map(|(_, role)| role).chain([&path.role]);
                named
                    .filter(|role| !matches!(role.as_str(), "here" | "room") && !roles.contains(&role.as_str()))
                    .for_each(|role| faults.add(field, unknown("role", role, roles)));
            }
        });
        template
    }

    /// Reads a `match`: its texts are one sequence, and its objects further clauses.
    pub fn pattern(&self, name: &str, clauses: &[Value], faults: &mut Faults) -> Option<Arc<Archetype>> {
        let mut clauses = clauses.to_vec();
        clauses.iter_mut().for_each(|clause| self.spell_out_classes(clause, faults));
        let (sequence, mut all): (Vec<_>, Vec<_>) = clauses.into_iter().partition(Value::is_string);
        if !sequence.is_empty() {
            all.insert(0, json!({ "sequence": sequence }));
        }
        let mut resolve = |_: &str| Err("a theme cannot name archetypes; write out the clauses".to_owned());
        let read = |faults: &mut Faults| Archetype::read(&json!({ "all": all }), name, &mut resolve, faults);
        faults.within("match", read).map(Arc::new)
    }

    /// The roles of a `match`, without regard to its faults or its classes.
    pub(super) fn role_names(clauses: &[Value]) -> Vec<String> {
        let pattern = Self::new(&ThemeFile::default(), 0).pattern("", clauses, &mut Faults::default());
        pattern.iter().flat_map(|pattern| pattern.role_names()).map(str::to_owned).collect()
    }

    /// Turns each `@harm` in a pattern into `wound|cheat|...`.
    fn spell_out_classes(&self, clause: &mut Value, faults: &mut Faults) {
        match clause {
            Value::String(text) if text.contains('@') => {
                let spell_out = |part: &str| {
                    let Some(class) = part.strip_prefix('@') else { return part.to_owned() };
                    let name = class.trim_end_matches([' ', '|']);
                    let Some(actions) = self.classes.get(name) else {
                        faults.add("match", unknown("class of action", name, self.classes.keys()));
                        return class.to_owned();
                    };
                    actions.join("|") + &class[name.len()..]
                };
                *text = text.split_inclusive([' ', '|']).map(spell_out).collect();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.spell_out_classes(item, faults)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.spell_out_classes(field, faults)),
            _ => {}
        }
    }

    /// Reports roles whose names are reserved in templates: the pronouns and `here`.
    pub(super) fn check_roles(roles: &[&str], faults: &mut Faults) {
        for role in roles.iter().filter(|role| PRONOUNS.contains(role) || **role == "here") {
            faults.add("match", format!("`{role}` means something else in a template; give the role another name"));
        }
    }

    fn beat(&mut self, name: &str, written: &WrittenBeat, faults: &mut Faults) -> Option<Beat> {
        let pattern =
            if written.clauses.is_empty() { None } else { Some(self.pattern(name, &written.clauses, faults)?) };
        let mut roles: Vec<&str> = pattern.as_ref().map_or(vec!["self"], |pattern| pattern.role_names().collect());
        for (field, named) in [("per", &written.per), ("background", &written.background)] {
            for role in named.iter().filter(|role| !roles.contains(&role.as_str())) {
                faults.add(field, unknown("role", role, &roles));
            }
        }
        Self::check_roles(&roles, faults);
        if written.gather.is_some() {
            roles.extend(["count", "first", "last"]);
        }
        if written.says.is_empty() {
            faults.add("says", "a beat needs at least one sentence");
        }
        if name.contains('.') {
            faults.add("", "a beat's name goes into sentence ids, and cannot hold a dot; use `-`");
        }
        faults.require_range("weight", written.weight, 0.0, 1000.0);
        let mut sentences = |field: &str, sentences: &[Vec<String>]| -> Vec<Choices> {
            let numbered = sentences.iter().enumerate();
            numbered.map(|(index, texts)| self.choices(&format!("{field}[{index}]"), texts, &roles, faults)).collect()
        };
        let (says, adds) = (sentences("says", &written.says), sentences("adds", &written.adds));
        Some(Beat {
            name: name.to_owned(),
            condition: self.template("if", &written.condition, &roles, faults),
            background: written.background.clone(),
            part: written.part,
            weight: written.weight,
            gather: written.gather,
            per: written.per.clone(),
            group: written.group.clone().unwrap_or_else(|| name.to_owned()),
            says,
            adds,
            summary: self.choices("summary", &written.summary, &roles, faults),
            epithet: self.choices("epithet", &written.epithet, &roles, faults),
            voice: self.choices("voice", &written.voice, &roles, faults),
            want: self.choices("want", &written.want, &roles, faults),
            pattern,
        })
    }
}
