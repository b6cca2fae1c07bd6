//! `bygones schema`: JSON Schemas, for completion in editors.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Terminal;
use crate::error::Result;
use crate::project_files::FileKind;
use crate::request;

/// Print the JSON Schema of a kind of file, which gives completion and checks in your editor
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones schema setting > setting.schema.json\n\n\
    Then begin a setting with: { \"$schema\": \"./setting.schema.json\",")]
pub(super) struct Args {
    /// The kind of file, or `request` for `serve` [default: every kind of file, in one object]
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(FileKind::ALL.map(FileKind::name).into_iter().chain([REQUEST])))]
    kind: Option<String>,
}

const REQUEST: &str = "request";

fn file_kind(name: &str) -> Option<FileKind> {
    FileKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
}

/// Accepts the name of a kind of file, and lists them in the help.
pub(super) fn file_kinds() -> impl TypedValueParser<Value = FileKind> {
    PossibleValuesParser::new(FileKind::ALL.map(FileKind::name)).try_map(|name| file_kind(&name).ok_or("no such kind"))
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let Some(name) = args.kind else { return terminal.print_json(&FileKind::all_schemas()) };
    terminal.print_json(&file_kind(&name).map_or_else(request::schema, FileKind::schema))
}
