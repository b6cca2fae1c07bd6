//! `bygones list`.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;

use super::Terminal;
use crate::error::Result;
use crate::input::{Document, Shelf, same_name};

/// Show the settings, archetypes, themes and plans that you can name: those built in, and this folder's own
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bygones list\n  bygones list archetypes\n  bygones list settings village > mine.json"
)]
pub(super) struct Args {
    /// Show only this kind
    #[arg(ignore_case = true)]
    kind: Option<Kind>,
    /// Print this one's file, as a start for your own
    name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    #[value(alias = "setting")]
    Settings,
    #[value(alias = "archetype")]
    Archetypes,
    #[value(alias = "theme")]
    Themes,
    #[value(alias = "plan")]
    Plans,
}

const SHELVES: [(Kind, &str, Shelf); 4] = [
    (Kind::Settings, "settings", Shelf::Settings),
    (Kind::Archetypes, "archetypes", Shelf::Archetypes),
    (Kind::Themes, "themes", Shelf::Themes),
    (Kind::Plans, "plans", Shelf::Plans),
];

#[derive(Serialize)]
struct Item {
    name: String,
    about: String,
    /// The user's own file; absent for a built-in.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let mut lists = IndexMap::new();
    for (_, title, shelf) in SHELVES.into_iter().filter(|(kind, ..)| args.kind.is_none_or(|wanted| wanted == *kind)) {
        if let Some(name) = &args.name {
            let (source, _) = shelf.open(name)?;
            return if terminal.json {
                terminal.print_json(&Document::parse(source)?.value)
            } else {
                terminal.result(&(), || source.text)
            };
        }
        lists.insert(title, items(shelf, terminal));
    }
    terminal.result(&lists, || lists.iter().map(|(title, items)| section(title, items)).collect())
}

fn items(shelf: Shelf, terminal: &Terminal) -> Vec<Item> {
    let here = Path::new("");
    let own = shelf.in_project(here);
    let item = |name: String| {
        let document =
            shelf.find(&name, here).transpose()?.and_then(Document::parse).map_err(|error| terminal.warn(error));
        let about = document.ok().and_then(|document| {
            let (_, about) = document.value.as_object()?.iter().find(|(key, _)| same_name(key, "about"))?;
            Some(about.as_str()?.split_whitespace().collect::<Vec<_>>().join(" "))
        });
        let path = own.iter().find(|(own, _)| same_name(own, &name)).map(|(_, path)| path.display().to_string());
        Some(Item { name, about: about.unwrap_or_default(), path })
    };
    shelf.names(here).into_iter().filter_map(item).collect()
}

fn section(title: &str, items: &[Item]) -> String {
    let column = items.iter().map(|item| textwrap::core::display_width(&item.name)).max().unwrap_or(0) + 4;
    let (indent, width) = (" ".repeat(column), textwrap::termwidth().clamp(60, 120).max(column + 30));
    let mut text = format!("{}{}\n", title[..1].to_uppercase(), &title[1..]);
    for item in items {
        let name = format!("  {}{}", item.name, &indent[textwrap::core::display_width(&item.name) + 2..]);
        let about = item.path.as_ref().map_or_else(|| item.about.clone(), |path| format!("{} ({path})", item.about));
        let options = textwrap::Options::new(width).initial_indent(&name).subsequent_indent(&indent);
        text += textwrap::fill(about.trim(), options).trim_end();
        text.push('\n');
    }
    text + if items.is_empty() { "  none\n\n" } else { "\n" }
}
