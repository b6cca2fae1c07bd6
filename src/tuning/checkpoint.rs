//! Saves an unfinished tuning, and takes it up again.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Tuning;
use crate::error::{Error, Result};
use crate::input::{Document, Project, Source};
use crate::output::FORMAT_VERSION;
use crate::random;
use crate::setting::Setting;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// The release that saved it. Later ones can resume it, but may not end as an uninterrupted run would.
    release: String,
    /// A hash of `setting` and `tuning`. The search does not check its state, so an edited file is refused.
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
    /// The text of `checkpoint.json`.
    pub fn checkpoint(&self, setting: &Setting) -> String {
        let (setting, tuning) = (serde_json::json!(setting), serde_json::json!(self));
        let checksum = Checkpoint::sum(&setting, &tuning);
        let mut file = serde_json::json!(Checkpoint { release: RELEASE.to_owned(), checksum, setting, tuning });
        file["version"] = FORMAT_VERSION.into();
        format!("{file}\n")
    }

    /// The tuning in a checkpoint, and its setting as it was then.
    pub fn resume(checkpoint: Document) -> Result<(Self, Setting)> {
        let name = checkpoint.name().to_owned();
        let damaged = || Error::in_file(&name, "changed since it was saved; start the search again");
        let saved: Checkpoint = serde_json::from_value(checkpoint.value).map_err(|_| damaged())?;
        if saved.checksum != Checkpoint::sum(&saved.setting, &saved.tuning) {
            return Err(damaged());
        }
        let setting = Document::parse(Source::new(&name, saved.setting.to_string()))?;
        let setting = Setting::from_stored(&setting, &Project::default())?;
        Ok((serde_json::from_value(saved.tuning).map_err(|_| damaged())?, setting))
    }
}
