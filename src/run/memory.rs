//! How much memory a run is likely to need, before anything is simulated.

use crate::error::Fault;
use crate::setting::Setting;
use crate::world::Rules;

/// Measured at the peak of `generate`, by `cargo bench --bench engine -- crowd long`.
const BYTES_A_RATS_EVENT: u64 = 200;
const BYTES_A_PEOPLES_EVENT: u64 = 650;
const BYTES_A_STORY: u64 = 62_000;
const WORTH_A_WARNING: u64 = 1_000_000_000;

/// A warning, if telling a `cast` of that size from the setting's world may strain a small machine.
pub(crate) fn memory_warning(setting: &Setting, cast: usize) -> Option<Fault> {
    let events = setting.world.events_when_full();
    let each = if matches!(setting.world, Rules::Classic(_)) { BYTES_A_RATS_EVENT } else { BYTES_A_PEOPLES_EVENT };
    // A life has some twenty events, so a small world cannot fill a large cast.
    let bytes = events * each + (cast as u64).min(events / 20) * BYTES_A_STORY;
    (bytes >= WORTH_A_WARNING).then(|| {
        Fault::new(format!(
            "this history may reach {:.1} million events, and telling it may need {:.1} GB of memory; for less, shrink the \
             map or the time in the setting's `world`, or the cast",
            events as f64 / 1e6,
            bytes as f64 / 1e9,
        ))
    })
}
