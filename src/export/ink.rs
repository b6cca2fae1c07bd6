//! An ink script with a knot for each featured character and each quest. Knots are tunnels, for a game to call.

use std::io::{self, Write};

use super::book::Lookup;
use super::dialogue::{self, Identifiers, Line, identifier, tag};
use super::names::UniqueNames;
use super::prose::one_line;
use crate::cast::Character;
use crate::quest::{Quest, TextField};

/// Words that make a line a statement.
const KEYWORDS: [&str; 7] = ["else", "TODO", "VAR", "CONST", "LIST", "INCLUDE", "EXTERNAL"];

pub(super) fn write(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let names = Identifiers::new(lookup);
    let mut script = Script { file, lookup, names: &names };
    script.menu()?;
    names.lives.iter().try_for_each(|(character, name)| script.life(character, name))?;
    lookup.quests.iter().try_for_each(|quest| script.quest(quest))
}

struct Script<'a> {
    file: &'a mut dyn Write,
    lookup: &'a Lookup<'a>,
    names: &'a Identifiers<'a>,
}

impl Script<'_> {
    fn menu(&mut self) -> io::Result<()> {
        writeln!(self.file, "// Written by bygones, and replaced at each export. Call a knot as: -> life_c17 ->")?;
        writeln!(self.file, "\n// Set this to false to keep the secrets from the player.\nVAR show_secrets = true")?;
        writeln!(self.file, "\n-> cast_menu\n\n=== cast_menu ===\n{}", escape(&self.lookup.cast.title))?;
        for (character, name) in &self.names.lives {
            writeln!(self.file, "+ [{}]\n    -> life_{name} ->", escape(&character.name))?;
            for stitch in [(!character.voice.is_empty()).then_some("voice"), self.gives(character).then_some("quests")]
            {
                stitch.iter().try_for_each(|stitch| writeln!(self.file, "    -> life_{name}.{stitch} ->"))?;
            }
        }
        writeln!(self.file, "+ [Leave] -> END\n- -> cast_menu")
    }

    fn gives(&self, character: &Character) -> bool {
        self.lookup.quests_given_by(character).next().is_some()
    }

    fn life(&mut self, character: &Character, name: &str) -> io::Result<()> {
        writeln!(self.file, "\n// {}\n=== life_{name} ===", one_line(&character.name))?;
        self.tunnel(&dialogue::story(character))?;
        for (stitch, lines) in dialogue::parts(character) {
            writeln!(self.file, "= {stitch}")?;
            self.tunnel(&lines)?;
        }
        if self.gives(character) {
            self.quest_menu(character, "quests", "")?;
            self.quest_menu(character, "talk", ".next")?;
        }
        Ok(())
    }

    fn tunnel(&mut self, lines: &[Line]) -> io::Result<()> {
        for run in lines.chunk_by(|line, next| line.secrets == next.secrets) {
            let Some(shown) = run[0].secrets else {
                run.iter().try_for_each(|line| writeln!(self.file, "{}", tagged(line)))?;
                continue;
            };
            writeln!(self.file, "{{ {}show_secrets:", if shown { "" } else { "not " })?;
            run.iter().try_for_each(|line| writeln!(self.file, "    {}", tagged(line)))?;
            writeln!(self.file, "}}")?;
        }
        writeln!(self.file, "->->")
    }

    /// A `stitch` that lists the giver's open quests, and enters each at `entry`.
    fn quest_menu(&mut self, giver: &Character, stitch: &str, entry: &str) -> io::Result<()> {
        writeln!(self.file, "= {stitch}")?;
        for quest in self.lookup.quests_given_by(giver) {
            let (name, condition) = (self.names.quest(quest), self.names.condition(quest, ""));
            let title = tagged(&Line::narrated(quest.text_id(TextField::Name), &quest.outline.name));
            writeln!(self.file, "+ (ask_{name}) {{{condition}}} [{title}] -> quest_{name}{entry} ->")?;
        }
        writeln!(self.file, "+ (not_now) [Not now #line:not-now]\n- ->->")
    }

    fn quest(&mut self, quest: &Quest) -> io::Result<()> {
        let (name, title) = (self.names.quest(quest), one_line(&quest.outline.name));
        write!(
            self.file,
            r#"
// {title}
VAR state_{name} = "new"
VAR outcome_{name} = ""
=== quest_{name} ===
-> speech -> resolve ->
->->
= next
{{ state_{name} == "accepted":
    -> resolve ->
- else:
    -> offer ->
}}
->->
= offer
-> speech ->
+ (accept) [Accept #line:accept]
    ~ state_{name} = "accepted"
+ (not_now) [Not now #line:not-now]
- ->->
= speech
{{ state_{name} == "new":
    ~ state_{name} = "offered"
}}
"#
        )?;
        self.tunnel(&dialogue::speech(self.lookup, quest))?;
        writeln!(self.file, "= resolve")?;
        let mut labels = UniqueNames::default();
        for (choice, [text, outcome]) in dialogue::endings(quest) {
            writeln!(self.file, "+ (choice_{}) [{}]", labels.claim(&identifier(&choice.id), '_'), tagged(&text))?;
            writeln!(self.file, "    ~ outcome_{name} = \"{}\"\n    {}", tag(&choice.id), tagged(&outcome))?;
        }
        writeln!(self.file, "-\n~ state_{name} = \"done\"\n->->")
    }
}

fn tagged(line: &Line) -> String {
    let speaker = line.speaker.map(|name| format!(" #speaker:{}", escape(name))).unwrap_or_default();
    format!("{}{speaker} #line:{}", escape(line.text), tag(&line.id))
}

/// `text` as one line that ink plays as written.
fn escape(text: &str) -> String {
    let line = one_line(text);
    let line = line.trim();
    let statement = line.starts_with(['-', '+', '=', '~', '(']) || KEYWORDS.iter().any(|word| line.starts_with(word));
    let mut escaped = String::with_capacity(line.len());
    for (place, letter) in line.char_indices() {
        if "\\{}[]|#<>/*".contains(letter) || line[place..].starts_with("->") || (place == 0 && statement) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
