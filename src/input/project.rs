//! Where the engine's files come from. It never opens one itself.

use std::collections::BTreeMap;
use std::fmt;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{Document, Source};
use crate::error::{Error, Result};

/// A source of files, such as a game's asset bundle. Give one to [`Project::new`].
pub trait FileSource: Send + Sync {
    /// The file's bytes, or an error of the kind `NotFound`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The paths of what is directly in `folder`, or `None` if there is no such folder. The top folder is `""`.
    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>>;

    /// Whether there is a file at `path`.
    fn has_file(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }

    /// The file, to be read a part at a time, where that saves memory. It may then be `read` too.
    fn open(&self, _path: &Path) -> Option<Box<dyn io::Read>> {
        None
    }

    /// Where `path` is on the disk, for files that are.
    fn on_disk(&self, _path: &Path) -> Option<PathBuf> {
        None
    }
}

/// A writer's files: paths are read from it, and a name is looked up in its `settings/`, `archetypes/` or `themes/`
/// and then among the built-ins. The default project has only the built-ins.
///
/// ```
/// use bygones::{Project, Setting};
///
/// let project = Project::in_memory([
///     ("archetypes/glutton.json", r#"{ "event": "self eat", "at_least": 50 }"#),
///     ("settings/feast.json", r#"{ "goals": [{ "archetype": "glutton", "at_least": 3 }] }"#),
/// ]);
/// assert_eq!(Setting::open(&project, "feast")?.name(), "feast");
/// # Ok::<(), bygones::Error>(())
/// ```
#[derive(Clone)]
pub struct Project {
    files: Arc<dyn FileSource>,
    /// What paths are relative to.
    folder: PathBuf,
}

impl Project {
    /// A project whose files come from `files`.
    pub fn new(files: impl FileSource + 'static) -> Self {
        Self { files: Arc::new(files), folder: PathBuf::new() }
    }

    /// A project of these paths and contents.
    pub fn in_memory(files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>) -> Self {
        Self::new(Memory::new(files, None))
    }

    /// This project with further files in memory, which hide any at the same paths.
    #[must_use]
    pub fn with_files(&self, files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (self.path(path), bytes));
        Self { files: Arc::new(Memory::new(files, Some(self.files.clone()))), folder: self.folder.clone() }
    }

    /// The same files, seen from `folder`.
    pub(crate) fn within(&self, folder: impl AsRef<Path>) -> Self {
        Self { files: self.files.clone(), folder: self.path(folder) }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.folder
    }

    /// The path by which the resolver, and a message, knows a file.
    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        if path.as_ref().as_os_str().is_empty() { self.folder.clone() } else { self.folder.join(path) }
    }

    pub(crate) fn on_disk(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.files.on_disk(&self.path(path))
    }

    pub(crate) fn has_file(&self, path: impl AsRef<Path>) -> bool {
        self.files.has_file(&self.path(path))
    }

    pub(crate) fn has_folder(&self, path: impl AsRef<Path>) -> bool {
        self.files.list(&self.path(path)).is_some()
    }

    /// What is directly in `folder`, as paths in this project.
    pub(crate) fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let paths = self.files.list(&self.path(folder)).unwrap_or_default();
        paths.iter().filter_map(|path| Some(folder.join(path.file_name()?))).collect()
    }

    /// `path` or, if that is a folder, the file `name` in it.
    pub(crate) fn file_or_inside(&self, path: &Path, name: &str) -> PathBuf {
        if self.has_folder(path) { path.join(name) } else { path.to_owned() }
    }

    pub(crate) fn bytes(&self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let whole = self.path(&path);
        self.files.read(&whole).map_err(|cause| {
            let message = match cause.kind() {
                _ if self.has_folder(path) => "this is a folder; name a file in it".to_owned(),
                io::ErrorKind::NotFound => "no such file; check the path".to_owned(),
                io::ErrorKind::FileTooLarge => format!("{cause}; split it"),
                _ => format!("cannot be read: {cause}"),
            };
            Error::in_file(whole.display(), message)
        })
    }

    pub(crate) fn reader(&self, path: impl AsRef<Path>) -> Option<Box<dyn io::Read>> {
        self.files.open(&self.path(path))
    }

    pub(crate) fn source(&self, path: impl AsRef<Path>) -> Result<Source> {
        Source::decode(self.path(&path).display().to_string(), self.bytes(path)?)
    }

    pub(crate) fn document(&self, path: impl AsRef<Path>) -> Result<Document> {
        Document::parse(self.source(path)?)
    }
}

impl Default for Project {
    fn default() -> Self {
        Self::new(Memory { files: BTreeMap::new(), beneath: None })
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Project").field("folder", &self.folder).finish_non_exhaustive()
    }
}

struct Memory {
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// Asked for whatever `files` lacks.
    beneath: Option<Arc<dyn FileSource>>,
}

impl Memory {
    fn new(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>,
        beneath: Option<Arc<dyn FileSource>>,
    ) -> Self {
        Self { files: files.into_iter().map(|(path, bytes)| (key(path.as_ref()), bytes.into())).collect(), beneath }
    }
}

/// `./a` and `a` are one file.
fn key(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

impl FileSource for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match (self.files.get(&key(path)), &self.beneath) {
            (Some(bytes), _) => Ok(bytes.clone()),
            (None, Some(beneath)) => beneath.read(path),
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let inside = key(folder);
        let entry = |path: &PathBuf| Some(folder.join(path.strip_prefix(&inside).ok()?.components().next()?));
        let own: Vec<_> = self.files.keys().filter_map(entry).collect();
        let beneath = self.beneath.as_ref().and_then(|beneath| beneath.list(folder));
        let mut paths = if own.is_empty() { beneath? } else { [own, beneath.unwrap_or_default()].concat() };
        paths.sort();
        paths.dedup();
        Some(paths)
    }

    fn has_file(&self, path: &Path) -> bool {
        self.files.contains_key(&key(path)) || self.beneath.as_ref().is_some_and(|beneath| beneath.has_file(path))
    }

    fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        self.beneath.as_ref()?.on_disk(path)
    }
}
