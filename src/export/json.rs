//! The cast as data for an engine, with the JSON Schema from which to generate its classes.

use std::path::Path;

use crate::error::Result;
use crate::output;
use crate::story::cast::Cast;

pub(super) fn write(cast: &Cast, path: &Path, schema_path: &Path) -> Result<()> {
    output::write_json(path, cast)?;
    output::write_json(schema_path, &schemars::schema_for!(Cast))
}
