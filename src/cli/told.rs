//! What `generate` and `tell` say of the run that they wrote.

use std::path::{Path, PathBuf};

use super::Terminal;
use super::shell::quoted_path;
use super::terminal::prose_width;
use crate::export::Format;
use crate::run::{EDITS_FILE, Told};
use crate::story::cast::Sentence;

pub(super) fn paragraph(sentences: &[Sentence]) -> String {
    sentences.iter().map(|sentence| sentence.wording.text.as_str()).collect::<Vec<_>>().join(" ")
}

pub(super) fn warn_of_unapplied(told: &Told, folder: &Path, terminal: &Terminal) {
    for reason in &told.unapplied {
        terminal.warn(format!("{}: kept but not applied: {reason}", folder.join(EDITS_FILE).display()));
    }
    told.notes.iter().for_each(|note| terminal.warn(format!("{}: {note}", folder.join(EDITS_FILE).display())));
    told.misfits.iter().for_each(|misfit| terminal.warn(misfit));
}

/// The goals, the backstory of the character `shown`, and where the files are.
pub(super) fn describe(told: &Told, shown: Option<&String>, folder: &Path, files: &[PathBuf]) -> String {
    let width = prose_width();
    let cast = &told.cast;
    let living = cast.characters.iter().filter(|character| character.alive).count();
    let quests = if told.quests.is_empty() { String::new() } else { format!(", {} quests", told.quests.len()) };
    let mut parts = vec![format!(
        "{}: {} lives, {living} living, {} featured{quests}.",
        cast.title,
        cast.characters.len(),
        cast.featured.len()
    )];
    let widest = |cell: fn(&crate::export::Goal) -> &String| {
        told.goals.iter().map(|goal| cell(goal).chars().count()).fold(5, usize::max)
    };
    let (name, asked, got) = (widest(|goal| &goal.archetype), widest(|goal| &goal.asked), widest(|goal| &goal.got));
    let mut table = format!("{:name$}  {:asked$}  Got", "Goal", "Asked");
    for goal in &told.goals {
        table += &format!(
            "\n{:name$}  {:asked$}  {:got$}  {}",
            goal.archetype,
            goal.asked,
            goal.got,
            if goal.met { "met" } else { "MISSED" }
        );
    }
    parts.extend((!told.goals.is_empty()).then_some(table));
    parts.extend(
        told.goals
            .iter()
            .filter_map(|goal| Some(textwrap::fill(&format!("{}: {}", goal.archetype, goal.advice.as_ref()?), width))),
    );
    if let Some(character) = cast.characters.iter().find(|character| Some(&character.id) == shown) {
        parts.push(
            character
                .epithet
                .as_ref()
                .map_or(character.name.clone(), |epithet| format!("{}, {}", character.name, epithet.wording.text)),
        );
        let paragraphs = character.backstory.chunk_by(|_, next| !next.paragraph).map(|sentences| {
            textwrap::fill(
                &paragraph(sentences),
                textwrap::Options::new(width).initial_indent("  ").subsequent_indent("  "),
            )
        });
        parts.extend(paragraphs);
    }
    let names: Vec<_> = files.iter().filter_map(|path| path.file_name()).map(|name| name.to_string_lossy()).collect();
    parts.push(format!(
        "Open {} to browse the story bible.\nAlso in that folder: {}.\nTo change a name or a sentence, fill in {EDITS_FILE} there and run: bygones tell {}",
        folder.join(Format::Html.main_file()).display(),
        names.into_iter().filter(|name| name != Format::Html.main_file()).collect::<Vec<_>>().join(", "),
        quoted_path(folder),
    ));
    parts.join("\n\n")
}
