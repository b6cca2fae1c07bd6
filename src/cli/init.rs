//! `bygones init`: a starter project.

use std::path::PathBuf;

use serde_json::json;

use super::Terminal;
use super::schema::Kind;
use crate::error::{Error, Result};
use crate::output;

const STARTER: [(&str, &str); 3] = [
    ("settings/my-town.json", include_str!("starter/setting.json")),
    ("archetypes/late-avenger.json", include_str!("starter/archetype.json")),
    ("themes/my-town.json", include_str!("starter/theme.json")),
];

/// Start a project: a commented setting, archetype and theme to make your own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones init my-game")]
pub(super) struct Args {
    /// The folder to write it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(Args { folder }: Args, terminal: &Terminal) -> Result<()> {
    let schemas = [Kind::Setting, Kind::Archetype, Kind::Theme, Kind::Edits];
    let schemas = schemas.map(|kind| (format!("schemas/{}.json", kind.name()), format!("{:#}\n", kind.schema())));
    let starter = STARTER.map(|(name, text)| (name.to_owned(), text.to_owned()));
    let files: Vec<_> = starter.into_iter().chain(schemas).map(|(name, text)| (folder.join(name), text)).collect();
    if let Some((path, _)) = files.iter().find(|(path, _)| path.exists()) {
        return Err(Error::input(format!(
            "{} is already there, and nothing was written; name another folder",
            path.display()
        )));
    }
    files.iter().try_for_each(|(path, text)| output::write(path, text))?;
    let paths: Vec<_> = files.iter().map(|(path, _)| path).collect();
    terminal.result(&json!({ "files": paths }), || {
        let name = folder.to_string_lossy();
        let quoted = super::shell::quoted_path(&folder);
        format!("Started a project in {name}. Edit {} to say what cast you need, then:\n\n  cd {quoted}\n  bygones check\n  bygones generate my-town", STARTER[0].0)
    })
}
