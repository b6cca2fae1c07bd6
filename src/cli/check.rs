//! `bygones check`.

use std::path::PathBuf;

use serde_json::json;

use super::Terminal;
use super::schema::file_kinds;
use crate::error::{Error, Result};
use crate::project_files::{Checked, FileKind, check};
use crate::store::current_folder;

/// Check a project, a run or a file, and report every fault
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bygones check\n  bygones check settings/my-town.json")]
pub(super) struct Args {
    /// Project folders, run folders, files or the names of settings
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// What kind of file they are [default: told from the contents]
    #[arg(long = "as", value_name = "KIND", ignore_case = true, value_parser = file_kinds())]
    kind: Option<FileKind>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let Checked { checked, faults, warnings } = check(&current_folder(), &args.paths, args.kind);
    terminal.warn_of(&warnings);
    Error::all(faults)?;
    let words = || checked.iter().map(|path| format!("ok  {}\n", path.display())).collect();
    terminal.result(&json!({ "checked": checked }), words)
}
