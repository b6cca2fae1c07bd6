//! An ink script with a knot for each featured character and each quest. Knots are tunnels, for a game to call.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::book::Lookup;
use super::names::UniqueNames;
use super::prose::{Reader, one_line};
use crate::cast::Character;
use crate::error::Result;
use crate::output::File;
use crate::quest::Quest;

/// Words that make a line a statement.
const KEYWORDS: [&str; 7] = ["else", "TODO", "VAR", "CONST", "LIST", "INCLUDE", "EXTERNAL"];

pub(super) fn write(lookup: &Lookup, name: &str) -> Result<File> {
    // Knots are named by id, so that a game's diverts survive a rename.
    let mut names = UniqueNames::default();
    let mut knot = |prefix: &str, id: &str| {
        names.claim(&format!("{prefix}_{}", id.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")), '_')
    };
    let lives: Vec<_> = lookup.featured().map(|character| (character, knot("life", &character.id))).collect();
    let quests = lookup.quests.iter().map(|quest| (quest.id.as_str(), knot("quest", &quest.id))).collect();
    File::written(name, |file| {
        let mut script = Script { file, lookup, quests };
        script.menu(&lives)?;
        lives.iter().try_for_each(|(character, knot)| script.life(character, knot))?;
        lookup.quests.iter().try_for_each(|quest| script.quest(quest))
    })
}

struct Script<'a> {
    file: &'a mut dyn Write,
    lookup: &'a Lookup<'a>,
    /// Each quest's knot, by id.
    quests: FxHashMap<&'a str, String>,
}

impl Script<'_> {
    fn menu(&mut self, lives: &[(&Character, String)]) -> io::Result<()> {
        writeln!(self.file, "// Written by bygones, and replaced at each export. Call a knot as: -> life_c17 ->")?;
        writeln!(self.file, "\n// Set this to false to keep the secrets from the player.\nVAR show_secrets = true")?;
        writeln!(self.file, "\n-> cast_menu\n\n=== cast_menu ===\n{}", escape(&self.lookup.cast.title))?;
        for (character, knot) in lives {
            writeln!(self.file, "+ [{}]\n    -> {knot} ->", escape(&character.name))?;
            for stitch in [(!character.voice.is_empty()).then_some("voice"), self.gives(character).then_some("quests")]
            {
                stitch.iter().try_for_each(|stitch| writeln!(self.file, "    -> {knot}.{stitch} ->"))?;
            }
        }
        writeln!(self.file, "+ [Leave] -> END\n- -> cast_menu")
    }

    fn gives(&self, character: &Character) -> bool {
        self.lookup.quests_given_by(character).next().is_some()
    }

    fn life(&mut self, character: &Character, knot: &str) -> io::Result<()> {
        writeln!(self.file, "\n// {}\n=== {knot} ===", one_line(&character.name))?;
        self.by_reader(|reader| reader.plain_backstory(character))?;
        let texts = |reader: Reader, stitch| -> Vec<&str> {
            match stitch {
                "look" => [&character.look, &character.manner].map(|line| reader.text(line.as_ref())).into(),
                "want" => vec![reader.want(character)],
                "fear" => vec![reader.fear(character)],
                "voice" => character.voice.iter().map(|line| reader.text(Some(line))).collect(),
                _ => character.rumours.iter().map(|rumour| reader.text(Some(&rumour.sentence))).collect(),
            }
        };
        for stitch in ["look", "want", "fear", "voice", "rumours"] {
            let lines = |reader| {
                texts(reader, stitch).into_iter().filter(|text| !text.is_empty()).map(str::to_owned).collect::<Vec<_>>()
            };
            if !lines(Reader::Writer).is_empty() {
                writeln!(self.file, "= {stitch}")?;
                self.by_reader(lines)?;
            }
        }
        if self.gives(character) { self.offers(character) } else { Ok(()) }
    }

    /// A tunnel's lines, which depend on `show_secrets` only if they must.
    fn by_reader(&mut self, lines: impl Fn(Reader) -> Vec<String>) -> io::Result<()> {
        let block = |reader, indent: &str| -> String {
            lines(reader).iter().map(|line| format!("{indent}{}\n", escape(line))).collect()
        };
        if lines(Reader::Writer) == lines(Reader::Player) {
            return writeln!(self.file, "{}->->", block(Reader::Writer, ""));
        }
        let (full, public) = (block(Reader::Writer, "    "), block(Reader::Player, "    "));
        let otherwise = if public.is_empty() { "" } else { "- else:\n" };
        writeln!(self.file, "{{ show_secrets:\n{full}{otherwise}{public}}}\n->->")
    }

    fn offers(&mut self, giver: &Character) -> io::Result<()> {
        writeln!(self.file, "= quests")?;
        for quest in self.lookup.quests_given_by(giver) {
            let knot = &self.quests[quest.id.as_str()];
            let knots = |ids: &[String]| ids.iter().filter_map(|id| self.quests.get(id.as_str())).collect::<Vec<_>>();
            let mut conditions = vec![format!("not {knot}")];
            conditions.extend(knots(&quest.prerequisites).into_iter().cloned());
            conditions.extend(knots(&quest.exclusions).into_iter().map(|other| format!("not {other}")));
            conditions.extend(quest.secret.then(|| "show_secrets".to_owned()));
            writeln!(self.file, "+ {{{}}} [{}] -> {knot} ->", conditions.join(" and "), escape(&quest.outline.name))?;
        }
        writeln!(self.file, "+ [Not now]\n- ->->")
    }

    fn quest(&mut self, quest: &Quest) -> io::Result<()> {
        writeln!(self.file, "\n// {}\n=== {} ===", one_line(&quest.outline.name), self.quests[quest.id.as_str()])?;
        let speech =
            if quest.outline.description.is_empty() { &quest.outline.objective } else { &quest.outline.description };
        speech.lines().try_for_each(|line| writeln!(self.file, "{}", escape(line)))?;
        for choice in &quest.choices {
            writeln!(self.file, "+ [{}]\n    {}", escape(&choice.text), escape(&choice.outcome))?;
        }
        writeln!(self.file, "- ->->")
    }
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
