//! Finds a file by its path, in the user's project, or among those built into the binary.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{Project, Source, same_name, unknown};
use crate::error::{Error, Result};

static ARCHETYPES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/archetypes");
static RULEBOOKS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rulebooks");
static SETTINGS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/settings");
static THEMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/themes");
static PLANS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/plans.rs"));
/// No longer listed, but scripts and stored experiments may name them.
const RETIRED_PLANS: [(&str, &str); 1] =
    [("tuned-or-random", include_str!("../experiment/retired/tuned-or-random.json"))];

/// A kind of file that is found by name, in a project's folder of that kind or among the built-ins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Collection {
    Archetypes,
    Plans,
    Rulebooks,
    Settings,
    Themes,
}

impl Collection {
    /// The folder that holds this kind in a project.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Archetypes => "archetypes",
            Self::Plans => "runs",
            Self::Rulebooks => "rulebooks",
            Self::Settings => "settings",
            Self::Themes => "themes",
        }
    }

    /// What one of them is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Archetypes => "archetype",
            Self::Plans => "plan",
            Self::Rulebooks => "rulebook",
            Self::Settings => "setting",
            Self::Themes => "theme",
        }
    }

    /// Each built-in's name and text, in order of name. Files in a subfolder are named `folder/file`.
    pub fn built_in(self) -> Vec<(&'static str, &'static str)> {
        let bundled = |top: &'static Dir<'static>| -> Vec<_> {
            let files = top.files().chain(top.dirs().flat_map(Dir::files));
            files.filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?))).collect()
        };
        let files = match self {
            Self::Archetypes => bundled(&ARCHETYPES),
            Self::Plans => PLANS.to_vec(),
            Self::Rulebooks => bundled(&RULEBOOKS),
            Self::Settings => bundled(&SETTINGS),
            Self::Themes => bundled(&THEMES),
        };
        let mut named: Vec<_> =
            files.into_iter().filter_map(|(path, text)| Some((path.strip_suffix(".json")?, text))).collect();
        named.sort_unstable();
        named
    }

    /// The names and paths of the user's own files of this kind in `project`.
    pub fn in_project(self, project: &Project) -> Vec<(String, PathBuf)> {
        let mut files: Vec<_> = project
            .list(Path::new(self.folder()))
            .into_iter()
            .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")))
            .filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path)))
            .collect();
        files.sort();
        files
    }

    /// Every name that `find` would accept.
    pub fn names(self, project: &Project) -> Vec<String> {
        let built_in = self.built_in().into_iter().map(|(name, _)| name.to_owned()).filter(|name| !name.contains('/'));
        let mut names: Vec<_> = self.in_project(project).into_iter().map(|(name, _)| name).chain(built_in).collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn find_built_in(self, name: &str) -> Option<Source> {
        let retired = RETIRED_PLANS.into_iter().filter(|_| self == Self::Plans);
        let (name, text) = self.built_in().into_iter().chain(retired).find(|(known, _)| same_name(known, name))?;
        Some(Source { is_built_in: true, ..Source::new(format!("built-in {} {name}", self.noun()), text) })
    }

    /// The project's file of that name, or else the built-in.
    pub fn find(self, name: &str, project: &Project) -> Result<Option<Source>> {
        match self.in_project(project).into_iter().find(|(known, _)| same_name(known, name)) {
            Some((_, path)) => project.source(path).map(Some),
            None => Ok(self.find_built_in(name)),
        }
    }

    /// What the file `child` extends by `name`: a path from its own folder, or a name for `find`. A project's file may
    /// extend the built-in that it hides, and built-ins see only one another.
    pub fn find_parent(self, name: &str, child: &Source, project: &Project) -> Result<Option<Source>> {
        let own = Path::new(&child.name);
        if child.is_built_in || own.file_stem().is_some_and(|stem| same_name(name, &stem.to_string_lossy())) {
            return Ok(self.find_built_in(name));
        }
        if Path::new(name).extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("json")) {
            return self.find(name, project);
        }
        let folder = own.parent().unwrap_or(Path::new(""));
        let beside = folder.strip_prefix(project.root()).unwrap_or(Path::new("")).join(name);
        let found =
            [beside, Path::new(self.folder()).join(name), name.into()].into_iter().find(|path| project.has_file(path));
        found.map(|path| project.source(path)).transpose()
    }

    /// Says that `find_parent` found nothing.
    pub fn no_parent(self, name: &str, project: &Project) -> String {
        match name.strip_suffix(".json") {
            Some(bare) if self.find_built_in(bare).is_some() => {
                format!("there is no file `{name}`; for the built-in, write `{bare}`")
            }
            Some(_) => format!("there is no file `{name}` beside this one; check the path"),
            None => unknown(self.noun(), name, self.names(project)),
        }
    }

    /// Opens what a user named: a path, or a name for `find`. Also gives the project in which the names inside that
    /// file are looked up, which for `game/settings/town.json` is `game`.
    pub fn open(self, project: &Project, name_or_path: &str) -> Result<(Source, Project)> {
        let path = Path::new(name_or_path);
        if !project.has_file(path) {
            if let Some(source) = self.find(name_or_path, project)? {
                return Ok((source, project.clone()));
            }
            if path.extension().is_none() && path.components().count() <= 1 {
                return Err(Error::input(unknown(self.noun(), name_or_path, self.names(project))));
            }
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let is_inside = || {
            folder.as_os_str().is_empty() && project.on_disk(folder).is_some_and(|here| here.ends_with(self.folder()))
        };
        let own_project = match folder.parent() {
            Some(above) if folder.ends_with(self.folder()) => above,
            _ if is_inside() => Path::new(".."),
            _ => folder,
        };
        Ok((project.source(path)?, project.within(own_project)))
    }
}
