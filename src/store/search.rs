//! A search's folder: a checkpoint while it runs, and its results when it ends.

use std::path::Path;
use std::time::{Duration, Instant};

use super::{Folder, current_folder};
use crate::error::{Error, ErrorKind, Result};
use crate::setting::Setting;
use crate::tuning::{PROFILES_FILE, Tuned, Tuning, Worlds};

const CHECKPOINT_FILE: &str = "checkpoint.json";
/// The most work that a killed search loses.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(10);

/// The unfinished tuning in `folder`, and its setting as it was then.
pub(crate) fn load(folder: &Path) -> Result<(Tuning, Setting)> {
    let path = folder.join(CHECKPOINT_FILE);
    if !path.exists() {
        let cause = if folder.join(PROFILES_FILE).exists() { "its search has finished" } else { "it holds no search" };
        return Err(Error::input(format!("nothing to resume in {}: {cause}", folder.display())));
    }
    Tuning::resume(current_folder().document(path)?)
}

/// Runs `tuning` to its end, showing `observer` each generation, and leaves the results in `folder`. If it is
/// interrupted, it leaves a checkpoint and the best profiles so far.
pub(crate) fn run(
    tuning: &mut Tuning,
    worlds: &Worlds<'_>,
    folder: &Folder,
    observer: impl Fn(&Tuning),
) -> Result<Tuned> {
    let (setting, checkpoint) = (worlds.setting, folder.join(CHECKPOINT_FILE));
    let save = |tuning: &Tuning| super::write(&checkpoint, tuning.checkpoint(setting)).map(|()| Instant::now());
    let mut saved = save(tuning)?;
    let result = tuning.run(worlds, |tuning| {
        observer(tuning);
        if saved.elapsed() >= CHECKPOINT_EVERY {
            saved = save(tuning)?;
        }
        Ok(())
    });
    if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
        save(tuning)?;
        let mut message = format!("Stopped after {} worlds.", tuning.simulations());
        if let Some(best) = tuning.best_so_far() {
            super::write_all(folder.path(), &best.files(&setting.world)?)?;
            message += &format!(" The best profiles so far are in {}.", folder.join(PROFILES_FILE).display());
        }
        return Err(Error::new(ErrorKind::Interrupted, message));
    }
    let tuned = result?;
    super::write_all(folder.path(), &tuned.files(&setting.world)?)?;
    super::remove(&checkpoint).map(|()| tuned)
}
