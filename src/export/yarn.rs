//! A Yarn Spinner script, in the syntax that versions 2 and 3 share. Each node ends when it has played.

use std::io::{self, Write};

use super::book::Lookup;
use super::dialogue::{self, Identifiers, Line, tag};
use super::names::UniqueNames;
use super::prose::one_line;
use crate::cast::Character;
use crate::quest::{Quest, TextField};

/// What the compiler would read as syntax. Markup, in square brackets, is read from what it leaves.
const SYNTAX: &str = "\\{}#<>/";

pub(super) fn write(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let names = Identifiers::new(lookup);
    let mut script = Script { file, lookup, names: &names, line_ids: UniqueNames::default() };
    script.menu()?;
    names.lives.iter().try_for_each(|(character, name)| script.life(character, name))?;
    lookup.quests.iter().try_for_each(|quest| script.quest(quest))
}

struct Script<'a> {
    file: &'a mut dyn Write,
    lookup: &'a Lookup<'a>,
    names: &'a Identifiers<'a>,
    /// Yarn refuses a script in which two lines share an id.
    line_ids: UniqueNames,
}

impl Script<'_> {
    fn menu(&mut self) -> io::Result<()> {
        writeln!(self.file, "title: cast_menu\n---\n// Written by bygones, and replaced at each export.")?;
        writeln!(self.file, "/// Set this to false to keep the secrets from the player.")?;
        writeln!(self.file, "<<declare $show_secrets = true>>")?;
        for (character, name) in &self.names.lives {
            self.option(&Line::narrated(format!("{}.name", character.id), &character.name), "")?;
            writeln!(self.file, "    <<jump life_{name}>>")?;
        }
        self.option(&Line::narrated("cast-menu.leave".to_owned(), "Leave"), "")?;
        writeln!(self.file, "===")
    }

    fn life(&mut self, character: &Character, name: &str) -> io::Result<()> {
        for (part, lines) in [("life", dialogue::story(character))].into_iter().chain(dialogue::parts(character)) {
            writeln!(self.file, "\ntitle: {part}_{name}\n---")?;
            self.lines(&lines)?;
            writeln!(self.file, "<<stop>>\n===")?;
        }
        if self.lookup.quests_given_by(character).next().is_none() {
            return Ok(());
        }
        writeln!(self.file, "\ntitle: talk_{name}\n---")?;
        for quest in self.lookup.quests_given_by(character) {
            let condition = format!(" <<if {}>>", self.names.condition(quest, "$"));
            self.option(&Line::narrated(quest.text_id(TextField::Name), &quest.outline.name), &condition)?;
            writeln!(self.file, "    <<jump quest_{}>>", self.names.quest(quest))?;
        }
        self.option(&Line::narrated(format!("{}.not-now", character.id), "Not now"), "")?;
        writeln!(self.file, "===")
    }

    fn quest(&mut self, quest: &Quest) -> io::Result<()> {
        let name = self.names.quest(quest);
        write!(
            self.file,
            r#"
title: quest_{name}
---
<<declare $state_{name} = "new">>
<<declare $outcome_{name} = "">>
<<if $state_{name} == "accepted">>
    <<jump resolve_{name}>>
<<elseif $state_{name} == "new">>
    <<set $state_{name} to "offered">>
<<endif>>
"#
        )?;
        self.lines(&dialogue::speech(self.lookup, quest))?;
        self.option(&Line::narrated(format!("{}.accept", quest.id), "Accept"), "")?;
        writeln!(self.file, "    <<set $state_{name} to \"accepted\">>")?;
        self.option(&Line::narrated(format!("{}.not-now", quest.id), "Not now"), "")?;
        writeln!(self.file, "===\n\ntitle: resolve_{name}\n---")?;
        for (choice, [text, outcome]) in dialogue::endings(quest) {
            self.option(&text, "")?;
            writeln!(self.file, "    <<set $outcome_{name} to \"{}\">>", tag(&choice.id))?;
            self.line("    ", &outcome, "")?;
        }
        writeln!(self.file, "<<set $state_{name} to \"done\">>\n===")
    }

    fn lines(&mut self, lines: &[Line]) -> io::Result<()> {
        for run in lines.chunk_by(|line, next| line.secrets == next.secrets) {
            let Some(shown) = run[0].secrets else {
                run.iter().try_for_each(|line| self.line("", line, ""))?;
                continue;
            };
            writeln!(self.file, "<<if {}$show_secrets>>", if shown { "" } else { "not " })?;
            run.iter().try_for_each(|line| self.line("    ", line, ""))?;
            writeln!(self.file, "<<endif>>")?;
        }
        Ok(())
    }

    fn option(&mut self, line: &Line, condition: &str) -> io::Result<()> {
        self.line("-> ", line, condition)
    }

    fn line(&mut self, opening: &str, line: &Line, condition: &str) -> io::Result<()> {
        let (text, id) = (escape(line.text), self.line_ids.claim(&tag(&line.id), '-'));
        let speaker = match line.speaker {
            Some(name) if is_plain(name) => format!("{name}: "),
            Some(name) => speaker_markup(name),
            // Yarn would take whatever stands before a colon for a speaker, and some openings for syntax.
            None if text.is_empty() || text.contains(':') || text.starts_with(['-', '=', '\\']) => speaker_markup(""),
            None => String::new(),
        };
        writeln!(self.file, "{opening}{speaker}{text}{condition} #line:{id}")
    }
}

/// Whether every runtime reads it rightly before a colon. The one in Rust miscounts letters outside ASCII.
fn is_plain(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || " '-.".contains(letter))
}

fn speaker_markup(name: &str) -> String {
    format!(r#"[character name="{}"/]"#, escaped(&escaped(&one_line(name), "\\\""), SYNTAX))
}

/// `text` as one line that Yarn plays as written.
fn escape(text: &str) -> String {
    escaped(&escaped(one_line(text).trim(), SYNTAX), "[]")
}

fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|letter| special.contains(letter).then_some('\\').into_iter().chain([letter])).collect()
}
