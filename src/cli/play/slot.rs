//! The file that a game is kept in.

use std::fs;
use std::path::{Path, PathBuf};

use super::game::Progress;
use super::village::Village;
use crate::error::{Error, Faults, Result};
use crate::input::Document;
use crate::output;

pub(super) struct Slot {
    path: PathBuf,
    /// The file as this game last saw it. If it differs now, another game is using it.
    seen: Option<Vec<u8>>,
    is_behind: bool,
}

impl Slot {
    pub fn new(path: PathBuf) -> Self {
        Self { seen: fs::read(&path).ok(), path, is_behind: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The saved game, if there is one.
    pub fn read(&self, village: &Village) -> Result<Option<Progress>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let check = |progress: Progress, faults: &mut Faults| {
            faults.within("options", |faults| progress.options.check(faults));
            faults.within("director", |faults| progress.director.check(faults));
            let stranger = progress.director.completed.iter().find(|done| village.pool.quest(&done.quest).is_none());
            if progress.title != village.title {
                faults.add("title", format!("this game was played in {}, not in {}", progress.title, village.title));
            } else if let Some(done) = stranger {
                faults.add("director.completed", format!("this run no longer has the quest `{}`", done.quest));
            }
            Some(Some(progress))
        };
        let fix = "pass --new to begin again and keep this file, or --save to use another";
        let read = Document::open(&self.path).and_then(|document| document.read_checked(check));
        read.map_err(|error| Error::input(format!("{error}\n{fix}")))
    }

    /// Moves the file out of the way, to a name that is free, and gives that name.
    pub fn set_aside(&mut self) -> Result<Option<PathBuf>> {
        if self.seen.take().is_none() {
            return Ok(None);
        }
        let mut names = (1_u32..).map(|number| self.path.with_extension(format!("old-{number}.json")));
        let kept = names.find(|name| !name.exists());
        kept.iter().try_for_each(|kept| fs::rename(&self.path, kept).map_err(|cause| Error::writing(kept, cause)))?;
        Ok(kept)
    }

    pub fn write(&mut self, progress: &Progress) -> Result<()> {
        self.is_behind = true;
        if fs::read(&self.path).is_ok_and(|now| Some(now) != self.seen) {
            // Both games are kept: the other where it is, and this one beside it.
            let mut names = (2_u32..).map(|number| self.path.with_extension(format!("{number}.json")));
            let beside = names.find(|name| !name.exists()).unwrap_or_default();
            let taken = std::mem::replace(&mut self.path, beside);
            self.write(progress)?;
            let (taken, beside) = (taken.display(), self.path.display());
            return Err(Error::failed(format!(
                "another game has changed {taken}; resume this one with --save {beside}"
            )));
        }
        let text = serde_json::to_string_pretty(progress).map_err(Error::failed)? + "\n";
        output::write(&self.path, &text)?;
        (self.seen, self.is_behind) = (Some(text.into_bytes()), false);
        Ok(())
    }

    /// Tries again, if the last write failed.
    pub fn flush(&mut self, progress: &Progress) -> Result<()> {
        if self.is_behind { self.write(progress) } else { Ok(()) }
    }
}
