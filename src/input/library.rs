//! Finds a file by its path, in the user's project, or among those built into the binary.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{Source, same_name, unknown};
use crate::error::{Error, Result};

static ARCHETYPES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/archetypes");
static SETTINGS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/settings");
static THEMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/themes");
static PLANS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/plans.rs"));

/// A kind of file that can be built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shelf {
    Archetypes,
    Plans,
    Settings,
    Themes,
}

impl Shelf {
    /// The folder that holds this kind in a project, and what one of them is called.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Archetypes => ("archetypes", "archetype"),
            Self::Plans => ("runs", "plan"),
            Self::Settings => ("settings", "setting"),
            Self::Themes => ("themes", "theme"),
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
            Self::Settings => bundled(&SETTINGS),
            Self::Themes => bundled(&THEMES),
        };
        let mut named: Vec<_> =
            files.into_iter().filter_map(|(path, text)| Some((path.strip_suffix(".json")?, text))).collect();
        named.sort_unstable();
        named
    }

    /// The names and paths of the user's own files of this kind in the folder `project`.
    pub fn in_project(self, project: &Path) -> Vec<(String, PathBuf)> {
        let paths =
            fs::read_dir(project.join(self.words().0)).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<_> = paths
            .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")))
            .filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path)))
            .collect();
        files.sort();
        files
    }

    /// Every name that `find` would accept.
    pub fn names(self, project: &Path) -> Vec<String> {
        let built_in = self.built_in().into_iter().map(|(name, _)| name.to_owned()).filter(|name| !name.contains('/'));
        let mut names: Vec<_> = self.in_project(project).into_iter().map(|(name, _)| name).chain(built_in).collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn find_built_in(self, name: &str) -> Option<Source> {
        let (name, text) = self.built_in().into_iter().find(|(known, _)| same_name(known, name))?;
        Some(Source::new(format!("built-in {} {name}", self.words().1), text))
    }

    /// The project's file of that name, or else the built-in.
    pub fn find(self, name: &str, project: &Path) -> Result<Option<Source>> {
        match self.in_project(project).into_iter().find(|(known, _)| same_name(known, name)) {
            Some((_, path)) => Source::read(&path).map(Some),
            None => Ok(self.find_built_in(name)),
        }
    }

    /// Opens what a user named on the command line: a path, or a name for `find`.
    /// Also gives the project folder in which the names inside that file are looked up.
    pub fn open(self, name_or_path: &str) -> Result<(Source, PathBuf)> {
        let (path, here) = (Path::new(name_or_path), PathBuf::new());
        if !path.exists() || path.is_dir() {
            if let Some(source) = self.find(name_or_path, &here)? {
                return Ok((source, here));
            }
            if path.extension().is_none() && path.components().count() <= 1 {
                return Err(Error::input(unknown(self.words().1, name_or_path, self.names(&here))));
            }
        }
        let folder = path.parent().unwrap_or(&here);
        let is_inside = || folder == here && std::env::current_dir().is_ok_and(|now| now.ends_with(self.words().0));
        let project = match folder.parent() {
            Some(above) if folder.ends_with(self.words().0) => above,
            _ if is_inside() => Path::new(".."),
            _ => folder,
        };
        Ok((Source::read(path)?, project.to_owned()))
    }
}
