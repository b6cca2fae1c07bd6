//! The whole book as one Markdown file, whose prose has no links in it, so that it can be pasted anywhere.

use std::io::{self, Write};

use super::book::Lookup;
use super::pages::{Pages, escape, full_name, join};
use crate::english::capitalised;

pub(super) fn write(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let cast = lookup.cast;
    let pages = Pages { lookup, link: &|text, _| escape(text) };
    let entry = |title: String, body: String| format!("### {title}\n\n{body}");
    let lives = lookup.featured().map(|character| entry(full_name(character), pages.life(character)));
    let groups = cast.groups.iter().map(|group| entry(escape(&capitalised(&group.name)), pages.group(group)));
    let threads = cast.threads.iter().map(|thread| entry(escape(&capitalised(&thread.title)), pages.thread(thread)));
    let quests = lookup.quests.iter().map(|quest| entry(escape(&quest.outline.name), pages.quest(quest)));
    let today = format!("As things stand: {}.", escape(&cast.today.text));
    writeln!(file, "{}\n", join(vec![format!("# {}", escape(&cast.title)), escape(lookup.book.about), today]))?;
    write_section(file, "The cast", lives)?;
    write_section(file, "Groups", groups)?;
    write_section(file, "Feuds and heirlooms", threads)?;
    write_section(file, "Timeline", [pages.events(&cast.timeline)])?;
    write_section(file, "Quests", quests)?;
    writeln!(file, "*bygones writes this file anew at each telling. Changes that should last go in edits.json.*")
}

/// A section with nothing in it has no heading either.
fn write_section(file: &mut dyn Write, heading: &str, blocks: impl IntoIterator<Item = String>) -> io::Result<()> {
    let mut blocks = blocks.into_iter().filter(|block| !block.is_empty()).peekable();
    let heading = blocks.peek().map(|_| format!("## {heading}"));
    heading.into_iter().chain(blocks).try_for_each(|block| writeln!(file, "{block}\n"))
}
