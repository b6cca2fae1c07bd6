//! Finished cells on disk, a file each, named by what went into them.
//! Any number of processes may add to one store: a cell's file appears whole or not at all.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Cell;
use super::study::Outcome;
use crate::error::{Error, Result};
use crate::input::{Source, version};
use crate::output::FORMAT_VERSION;
use crate::store;

const FOLDER: &str = "cells";
/// A longer curve is thinned before it is saved.
const MAX_CURVE_POINTS: usize = 200;

/// The contents of a finished cell's file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Saved {
    version: u32,
    /// The release of bygones that ran it.
    pub release: String,
    seed: u64,
    /// How long the cell took, by the wall clock.
    pub seconds: f64,
    pub threads: usize,
    #[serde(flatten)]
    pub outcome: Outcome,
}

pub(crate) struct Store {
    folder: PathBuf,
}

impl Store {
    /// Changes nothing. Refuses a folder that holds something other than an experiment.
    pub fn at(out: &Path) -> Result<Self> {
        let visible = |entry: fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let store = Self { folder: out.join(FOLDER) };
        if fs::read_dir(out).into_iter().flatten().flatten().any(visible) && !store.folder.is_dir() {
            let message = "holds files that are not an experiment's; choose another --out";
            return Err(Error::input(format!("{} {message}", out.display())));
        }
        Ok(store)
    }

    /// Makes the folder and proves that it takes files, so that a bad path costs no work.
    pub fn create(&self) -> Result<()> {
        let proof = fs::create_dir_all(&self.folder).and_then(|()| tempfile::tempfile_in(&self.folder));
        let unusable =
            |cause| Error::input(format!("cannot write to {}: {cause}; choose another --out", self.folder.display()));
        proof.map(drop).map_err(unusable)
    }

    /// Those of `cells` that have no whole file yet.
    pub fn pending(&self, cells: &[Cell]) -> Result<Vec<Cell>> {
        cells
            .iter()
            .filter_map(|cell| self.load(cell).map(|saved| saved.is_none().then_some(*cell)).transpose())
            .collect()
    }

    /// `None` if the file is missing or damaged: either way, the cell must be run.
    pub(super) fn load(&self, cell: &Cell) -> Result<Option<Saved>> {
        let path = self.path(cell);
        let bytes = match fs::read(&path) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            read => read.map_err(|cause| Error::failed(format!("cannot read {}: {cause}", path.display())))?,
        };
        let saved =
            version::read_stored(&Source::new(path.display().to_string(), String::from_utf8_lossy(&bytes)), &[])?;
        Ok(saved.ok().filter(|saved: &Saved| saved.seed == cell.seed))
    }

    pub(super) fn save(&self, cell: &Cell, mut outcome: Outcome, seconds: f64, threads: usize) -> Result<()> {
        // JSON has no way to hold what is not finite.
        outcome.measures.retain(|_, value| value.is_finite());
        outcome.curve.retain(|(work, value)| work.is_finite() && value.is_finite());
        if let length @ MAX_CURVE_POINTS.. = outcome.curve.len() {
            let kept = (0..MAX_CURVE_POINTS).map(|point| outcome.curve[point * (length - 1) / (MAX_CURVE_POINTS - 1)]);
            outcome.curve = kept.collect();
        }
        let release = env!("CARGO_PKG_VERSION").to_owned();
        let saved = Saved { version: FORMAT_VERSION, release, seed: cell.seed, seconds, threads, outcome };
        store::write_with(&self.path(cell), |file| Ok(serde_json::to_writer(file, &saved)?))
    }

    fn path(&self, cell: &Cell) -> PathBuf {
        self.folder.join(format!("{:016x}.json", cell.key))
    }
}
