//! Finds archetypes by name: in a setting's own list, then in the user's folder, then among the built-ins.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::error::{Error, Fault, Faults, Result};
use crate::input::{Collection, Document, Project, Source, same_name, unknown};
use crate::rulebook::Rulebook;
use crate::sift::Archetype;

const NEEDS_A_NAME: &str = "needs a `name`, as in { \"name\": \"loner\", \"all\": [...] }";

/// Where an archetype's definition comes from.
enum Origin {
    /// The entry of that index in a setting's `archetypes`.
    Listed(usize, Value),
    File(Result<Document>),
    BuiltIn(&'static str),
    /// The entry of that index in a rulebook's `archetypes`.
    Rulebook(Arc<Document>, usize, Value),
    /// A rulebook's action, group, rank or state, which counts as an archetype only if it is named as one.
    Implied(Value),
}

enum State {
    Unread(Origin),
    Reading,
    Read(Option<Arc<Archetype>>),
}

struct Entry {
    name: String,
    /// A file also answers to its own name, if that differs from the `name` inside it.
    file_stem: Option<String>,
    state: State,
}

/// Reads each archetype when it is first asked for.
pub(crate) struct ArchetypeLibrary {
    entries: Vec<Entry>,
    /// The chain of `is` that is being followed.
    reading: Vec<String>,
    /// What is wrong in the setting's own list, and in other files.
    listed_faults: Faults,
    file_errors: Vec<Error>,
}

impl ArchetypeLibrary {
    /// The archetypes of `project`, and the built-ins.
    pub fn new(project: &Project) -> Self {
        let files = Collection::Archetypes.in_project(project).into_iter().map(|(stem, path)| {
            let document = project.document(path);
            let name =
                document.as_ref().ok().and_then(|document| name_in(&document.value)).unwrap_or_else(|| stem.clone());
            Entry { name, file_stem: Some(stem), state: State::Unread(Origin::File(document)) }
        });
        let built_in = Collection::Archetypes.built_in().into_iter().map(|(name, text)| Entry {
            name: name.to_owned(),
            file_stem: None,
            state: State::Unread(Origin::BuiltIn(text)),
        });
        let entries = files.chain(built_in).collect();
        Self { entries, reading: Vec::new(), listed_faults: Faults::default(), file_errors: Vec::new() }
    }

    /// Puts a setting's own `archetypes` before all others.
    pub(super) fn with_list(mut self, list: Vec<Value>) -> Self {
        let mut listed: Vec<Entry> = Vec::new();
        for (index, value) in list.into_iter().enumerate() {
            let field = format!("archetypes[{index}]");
            match name_in(&value) {
                None => self.listed_faults.add(&field, NEEDS_A_NAME),
                Some(name) if listed.iter().any(|entry| same_name(&entry.name, &name)) => {
                    self.listed_faults.add(&field, format!("`{name}` is listed twice; rename or remove one"));
                }
                Some(name) => {
                    listed.push(Entry { name, file_stem: None, state: State::Unread(Origin::Listed(index, value)) })
                }
            }
        }
        self.entries.splice(0..0, listed);
        self
    }

    /// Adds those of `book`, which hide the built-ins and nothing else.
    pub fn add_rulebook(&mut self, book: &Rulebook) {
        let entry = |name, origin| Entry { name, file_stem: None, state: State::Unread(origin) };
        let mut own = Vec::new();
        for (document, index, value) in book.archetypes.iter().rev() {
            match name_in(value) {
                Some(name) => own.push(entry(name, Origin::Rulebook(document.clone(), *index, value.clone()))),
                None => self.file_errors.push(document.fault(&format!("archetypes[{index}]"), NEEDS_A_NAME)),
            }
        }
        let first_built_in =
            self.entries.iter().position(|entry| matches!(entry.state, State::Unread(Origin::BuiltIn(_))));
        let place = first_built_in.unwrap_or(self.entries.len());
        self.entries.splice(place..place, own);
        let standings = book.standings.iter().map(|standing| (&*standing.name, json!({ "in": standing.name })));
        let actions = book.own_actions().map(|name| (name, json!({ "event": format!("self {name}") })));
        self.entries
            .extend(standings.chain(actions).map(|(name, value)| entry(name.to_owned(), Origin::Implied(value))));
    }

    /// Opens what a user named: a path, or the name of an archetype.
    pub fn open(project: &Project, name_or_path: &str) -> Result<Arc<Archetype>> {
        let path = Path::new(name_or_path);
        if !project.has_file(path) && path.extension().is_none() && path.components().count() <= 1 {
            return Self::new(project).get(name_or_path);
        }
        let (source, project) = Collection::Archetypes.open(project, name_or_path)?;
        let document = Document::parse(source)?;
        let (mut library, mut faults) = (Self::new(&project), Faults::default());
        let archetype =
            library.read(&document.value, &path.file_stem().unwrap_or_default().to_string_lossy(), &mut faults);
        Error::all(document.report(faults).err().into_iter().chain(library.file_errors))?;
        archetype.ok_or_else(|| Error::in_file(name_or_path, "cannot be used"))
    }

    /// The archetype of that name.
    pub fn get(&mut self, name: &str) -> Result<Arc<Archetype>> {
        let found = self.find(name);
        found.map_err(|message| Error::all(self.file_errors.drain(..)).err().unwrap_or(Error::input(message)))
    }

    /// Reads an archetype that stands inside another file. It may name those of this library by `is`.
    pub fn read(&mut self, value: &Value, default_name: &str, faults: &mut Faults) -> Option<Arc<Archetype>> {
        Archetype::read(value, default_name, &mut |name| self.find(name), faults).map(Arc::new)
    }

    /// Every name, in order.
    pub fn names(&self) -> Vec<String> {
        let visible = |&(index, entry): &(usize, &Entry)| self.position(&entry.name) == Some(index);
        let mut names: Vec<_> =
            self.entries.iter().enumerate().filter(visible).map(|(_, entry)| entry.name.clone()).collect();
        names.sort();
        names
    }

    /// Reads the remaining archetypes. Returns all valid ones, and as warnings the faults of files that nothing uses.
    pub(super) fn read_the_rest(&mut self) -> (Vec<Arc<Archetype>>, Vec<Fault>) {
        let is_listed =
            |entry: &&Entry| matches!(entry.state, State::Unread(Origin::Listed(..) | Origin::Rulebook(..)));
        // Read the setting's own list first: faults in the files that it names are errors, not warnings.
        let mut listed: Vec<_> = self.entries.iter().filter(is_listed).map(|entry| entry.name.clone()).collect();
        listed.sort();
        listed.iter().for_each(|name| drop(self.find(name)));
        let needed = self.file_errors.len();
        self.entries.retain(|entry| !matches!(entry.state, State::Unread(Origin::Implied(_))));
        let archetypes = self.names().iter().filter_map(|name| self.find(name).ok()).collect();
        (archetypes, self.file_errors.drain(needed..).flat_map(Error::into_faults).collect())
    }

    /// Adds the faults of the setting's own list to `faults`, and gives those of other files.
    pub(super) fn finish(self, faults: &mut Faults) -> Vec<Error> {
        faults.found.extend(self.listed_faults.found);
        self.file_errors
    }

    fn position(&self, name: &str) -> Option<usize> {
        let answers =
            |entry: &&Entry| std::iter::once(&entry.name).chain(&entry.file_stem).any(|own| same_name(own, name));
        let exact = self.entries.iter().position(|entry| same_name(&entry.name, name));
        exact.or_else(|| self.position(&self.entries.iter().find(answers)?.name))
    }

    pub(super) fn find(&mut self, name: &str) -> Result<Arc<Archetype>, String> {
        let index = self.position(name).ok_or_else(|| unknown("archetype", name, self.names()))?;
        let name = self.entries[index].name.clone();
        if self.reading.len() >= Archetype::MAX_DEPTH {
            return Err(format!(
                "`is` leads through more than the limit of {} archetypes; merge some",
                Archetype::MAX_DEPTH
            ));
        }
        let archetype = match std::mem::replace(&mut self.entries[index].state, State::Reading) {
            State::Reading => {
                let circle: Vec<_> =
                    self.reading.iter().skip_while(|other| **other != name).map(String::as_str).collect();
                return Err(format!("`{name}` depends on itself ({} -> {name}); remove one `is`", circle.join(" -> ")));
            }
            State::Read(archetype) => archetype,
            State::Unread(origin) => {
                self.reading.push(name.clone());
                let archetype = self.read_origin(origin, &name);
                self.reading.pop();
                archetype
            }
        };
        self.entries[index].state = State::Read(archetype.clone());
        archetype.ok_or_else(|| format!("the archetype `{name}` has faults of its own; mend those first"))
    }

    fn read_origin(&mut self, origin: Origin, name: &str) -> Option<Arc<Archetype>> {
        let mut faults = Faults::default();
        let document = match origin {
            Origin::Listed(index, value) => {
                let archetype =
                    faults.within(&format!("archetypes[{index}]"), |faults| self.read(&value, name, faults));
                self.listed_faults.found.extend(faults.found);
                return archetype;
            }
            Origin::Rulebook(document, index, value) => {
                let archetype =
                    faults.within(&format!("archetypes[{index}]"), |faults| self.read(&value, name, faults));
                self.file_errors.extend(document.report(faults).err());
                return archetype;
            }
            Origin::Implied(value) => return self.read(&value, name, &mut faults),
            Origin::File(document) => document,
            Origin::BuiltIn(text) => Document::parse(Source::new(format!("built-in archetype {name}"), text)),
        };
        let read = document.and_then(|document| {
            let archetype = self.read(&document.value, name, &mut faults);
            document.report(faults).map(|()| archetype)
        });
        read.map_err(|error| self.file_errors.push(error)).ok().flatten()
    }
}

fn name_in(value: &Value) -> Option<String> {
    let (_, name) = value.as_object()?.iter().find(|(key, _)| same_name(key, "name"))?;
    let name: String = Document::read_part(name, &mut Faults::default())?;
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}
