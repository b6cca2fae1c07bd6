//! Saves an unfinished tuning, and takes it up again.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PROFILES_FILE, Tuning};
use crate::error::{Error, Result};
use crate::input::{Document, Source};
use crate::output::{self, FORMAT_VERSION};
use crate::random;
use crate::setting::Setting;

const CHECKPOINT_FILE: &str = "checkpoint.json";
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// Any later release resumes it, but only this one is sure to end as a straight run would.
    release: String,
    /// Of `setting` and `tuning`. The search trusts its state, so a changed one is refused.
    checksum: u64,
    setting: Value,
    tuning: Value,
}

impl Checkpoint {
    fn sum(setting: &Value, tuning: &Value) -> u64 {
        random::derive(0, &format!("{setting}{tuning}"), 0)
    }
}

impl Tuning {
    pub fn save(&self, folder: &Path, setting: &Setting) -> Result<()> {
        let (setting, tuning) = (serde_json::json!(setting), serde_json::json!(self));
        let checksum = Checkpoint::sum(&setting, &tuning);
        let mut file = serde_json::json!(Checkpoint { release: RELEASE.to_owned(), checksum, setting, tuning });
        file["version"] = FORMAT_VERSION.into();
        output::write(&folder.join(CHECKPOINT_FILE), format!("{file}\n"))
    }

    /// The tuning saved in `folder`, and its setting as it was then.
    pub fn load(folder: &Path) -> Result<(Self, Setting)> {
        let path = folder.join(CHECKPOINT_FILE);
        if !path.exists() {
            let cause =
                if folder.join(PROFILES_FILE).exists() { "its search has finished" } else { "it holds no search" };
            return Err(Error::input(format!("nothing to resume in {}: {cause}", folder.display())));
        }
        let damaged =
            || Error::input(format!("{}: changed since it was saved; start the search again", path.display()));
        let saved: Checkpoint = serde_json::from_value(Document::open(&path)?.value).map_err(|_| damaged())?;
        if saved.checksum != Checkpoint::sum(&saved.setting, &saved.tuning) {
            return Err(damaged());
        }
        let setting = Setting::from_document(
            &Document::parse(Source::new(path.display().to_string(), saved.setting.to_string()))?,
            folder,
        )?;
        Ok((serde_json::from_value(saved.tuning).map_err(|_| damaged())?, setting))
    }

    /// Removes the checkpoint of a tuning whose results are written.
    pub fn forget(folder: &Path) -> Result<()> {
        output::remove(&folder.join(CHECKPOINT_FILE))
    }
}
