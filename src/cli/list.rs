//! `bygones list`.

use indexmap::IndexMap;

use super::Terminal;
use crate::error::Result;
use crate::input::{Collection, Document};
use crate::project_files::{Listed, list};
use crate::store::current_folder;

/// Show the settings, rulebooks, archetypes, themes and plans that you can name: those built in, and this folder's own
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bygones list\n  bygones list archetypes\n  bygones list settings village > mine.json"
)]
pub(super) struct Args {
    /// Show only this kind
    #[arg(ignore_case = true)]
    kind: Option<Wanted>,
    /// Print this one's file, as a start for your own
    name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Wanted {
    #[value(alias = "setting")]
    Settings,
    #[value(alias = "rulebook")]
    Rulebooks,
    #[value(alias = "archetype")]
    Archetypes,
    #[value(alias = "theme")]
    Themes,
    #[value(alias = "plan")]
    Plans,
}

const COLLECTIONS: [(Wanted, &str, Collection); 5] = [
    (Wanted::Settings, "settings", Collection::Settings),
    (Wanted::Rulebooks, "rulebooks", Collection::Rulebooks),
    (Wanted::Archetypes, "archetypes", Collection::Archetypes),
    (Wanted::Themes, "themes", Collection::Themes),
    (Wanted::Plans, "plans", Collection::Plans),
];

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let (mut lists, mut warnings) = (IndexMap::new(), Vec::new());
    for (_, title, collection) in
        COLLECTIONS.into_iter().filter(|(kind, ..)| args.kind.is_none_or(|wanted| wanted == *kind))
    {
        if let Some(name) = &args.name {
            let (source, _) = collection.open(&current_folder(), name)?;
            return if terminal.json {
                terminal.print_json(&Document::parse_as_written(source)?.value)
            } else {
                terminal.result(&(), || source.text)
            };
        }
        lists.insert(title, list(&current_folder(), collection, &mut warnings));
    }
    terminal.warn_of(&warnings);
    terminal.result(&lists, || lists.iter().map(|(title, items)| section(title, items)).collect())
}

fn section(title: &str, items: &[Listed]) -> String {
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
