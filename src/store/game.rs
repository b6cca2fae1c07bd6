//! The file that a game is kept in.

use std::fs;
use std::path::{Path, PathBuf};

use super::{current_folder, file};
use crate::error::{Error, Result};
use crate::output::json_text;
use crate::play::{SavedGame, Village};

pub(crate) struct GameFile {
    path: PathBuf,
    /// The file as this game last saw it. If it differs now, another game is using it.
    seen: Option<Vec<u8>>,
    is_behind: bool,
}

impl GameFile {
    pub fn new(path: PathBuf) -> Self {
        Self { seen: fs::read(&path).ok(), path, is_behind: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The saved game, if there is one.
    pub fn read(&self, village: &Village) -> Result<Option<SavedGame>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let fix = "pass --new to begin again and keep this file, or --save to use another";
        let read = current_folder().document(&self.path).and_then(|document| SavedGame::read(&document, village));
        read.map(Some).map_err(|error| error.followed_by(fix))
    }

    /// Moves the file out of the way, to a name that is free, and gives that name.
    pub fn set_aside(&mut self) -> Result<Option<PathBuf>> {
        self.seen.take().map(|_| file::set_aside(&self.path)).transpose()
    }

    pub fn write(&mut self, progress: &SavedGame) -> Result<()> {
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
        let text = json_text(progress);
        file::write(&self.path, &text)?;
        (self.seen, self.is_behind) = (Some(text.into_bytes()), false);
        Ok(())
    }

    /// Tries again, if the last write failed.
    pub fn flush(&mut self, progress: &SavedGame) -> Result<()> {
        if self.is_behind { self.write(progress) } else { Ok(()) }
    }
}
