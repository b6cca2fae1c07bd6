//! `bygones init`: a starter project.

use std::path::PathBuf;

use serde_json::json;

use super::Terminal;
use crate::error::{Error, Result};
use crate::project_files::starter_files;
use crate::store;

/// Start a project: a commented setting, archetype, theme and rulebook to make your own
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bygones init my-game\n  bygones init my-game --from noir")]
pub(super) struct Args {
    /// The folder to write it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start from a copy of a built-in setting and its rulebook
    #[arg(long, value_name = "SETTING")]
    from: Option<String>,
}

pub(super) fn run(Args { folder, from }: Args, terminal: &Terminal) -> Result<()> {
    let files = starter_files(from.as_deref())?;
    let paths: Vec<_> = files.iter().map(|file| folder.join(&file.name)).collect();
    if let Some(path) = paths.iter().find(|path| path.exists()) {
        return Err(Error::input(format!(
            "{} is already there, and nothing was written; name another folder",
            path.display()
        )));
    }
    store::write_all(&folder, &files)?;
    terminal.result(&json!({ "files": paths }), || {
        let name = folder.to_string_lossy();
        let quoted = super::shell::quoted_path(&folder);
        let setting = paths[0].file_stem().unwrap_or_default().to_string_lossy();
        format!("Started a project in {name}. Edit {} to say what cast you need, then:\n\n  cd {quoted}\n  bygones check\n  bygones generate {setting}", files[0].name)
    })
}
