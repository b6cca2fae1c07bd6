//! Tables for a spreadsheet, an engine's data importer or a translator.

use std::io::{self, Write};

use super::book::Lookup;
use super::dialogue::tag;
use super::names::UniqueNames;
use super::prose::{self, Reader};
use super::texts::{self, Text};
use crate::cast::{Character, Relationship};
use crate::director::{Choice, Regiments};
use crate::output;
use crate::quest::Quest;

/// Without it, Excel reads the file in the machine's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A heading, and how to fill the cell under it.
type Column<'a, Row> = (&'a str, &'a dyn Fn(&Row) -> String);

pub(super) fn write_characters(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let columns: &[Column<&Character>] = &[
        ("id", &|who| who.id.clone()),
        ("name", &|who| who.name.clone()),
        ("epithet", &|who| Reader::Writer.text(who.epithet.as_ref()).to_owned()),
        ("pronouns", &|who| who.pronouns.clone()),
        ("featured", &|who| who.featured.to_string()),
        ("alive", &|who| who.alive.to_string()),
        ("age", &|who| who.age.to_string()),
        ("dates", &|who| who.dates.clone()),
        ("house", &|who| lookup.house(who).unwrap_or_default().to_owned()),
        ("trade", &|who| who.trade.clone().unwrap_or_default()),
        ("parents", &|who| list(&who.parents)),
        ("spouses", &|who| list(&who.spouses)),
        ("archetypes", &|who| list(&who.archetypes)),
        ("summary", &|who| Reader::Writer.summary(who).to_owned()),
        ("backstory", &|who| Reader::Writer.plain_backstory(who).join("\n\n")),
        ("want", &|who| Reader::Writer.text(who.want.as_ref()).to_owned()),
        ("public_summary", &|who| Reader::Player.summary(who).to_owned()),
        ("public_backstory", &|who| Reader::Player.plain_backstory(who).join("\n\n")),
        ("public_want", &|who| Reader::Player.want(who).to_owned()),
        ("model_backstory", &|who| prose::polished(who).unwrap_or_default().join("\n\n")),
        ("look", &|who| Reader::Writer.text(who.look.as_ref()).to_owned()),
        ("manner", &|who| Reader::Writer.text(who.manner.as_ref()).to_owned()),
        ("fear", &|who| Reader::Writer.fear(who).to_owned()),
        ("public_fear", &|who| Reader::Player.fear(who).to_owned()),
        ("speech", &|who| who.speech.clone().unwrap_or_default()),
        ("standings", &|who| list(&lookup.standings(who, Reader::Writer))),
        ("public_standings", &|who| list(&lookup.standings(who, Reader::Player))),
        ("notes", &|who| who.notes.clone().unwrap_or_default()),
    ];
    let others = lookup.cast.characters.iter().filter(|character| !character.featured);
    write_table(file, columns, lookup.featured().chain(others))
}

pub(super) fn write_relationships(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let columns: &[Column<(String, &Character, &Relationship)>] = &[
        // First, because Unreal takes a data table's first column for its key.
        ("id", &|(id, ..)| id.clone()),
        ("character", &|(_, who, _)| who.id.clone()),
        ("name", &|(_, who, _)| who.name.clone()),
        ("with", &|(.., tie)| tie.with.clone()),
        ("with_name", &|(.., tie)| lookup.name(&tie.with).to_owned()),
        ("kind", &|(.., tie)| tie.kind.clone()),
        ("tone", &|(.., tie)| format!("{:?}", tie.tone).to_lowercase()),
        ("secret", &|(.., tie)| tie.secret.to_string()),
        ("reason", &|(.., tie)| tie.reason.text.clone()),
        ("events", &|(.., tie)| list(&tie.events)),
    ];
    let mut ids = UniqueNames::default();
    let ties = lookup.featured().flat_map(|who| who.relationships.iter().map(move |tie| (who, tie)));
    let rows = ties.map(|(who, tie)| (ids.claim(&tag(&format!("{}.{}", who.id, tie.with)), '.'), who, tie));
    write_table(file, columns, rows)
}

pub(super) fn write_sentences(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let columns: &[Column<Text>] = &[
        ("id", &|row| row.id.clone()),
        ("character", &|row| row.character.to_owned()),
        ("part", &|row| row.part.clone()),
        ("text", &|row| row.text.to_owned()),
        ("secret", &|row| row.secret.to_string()),
        ("public_text", &|row| row.public_text.to_owned()),
        ("events", &|row| list(&row.events)),
        ("name", &|row| lookup.name(row.character).to_owned()),
        ("fingerprint", &|row| texts::fingerprint(row.text)),
    ];
    write_table(file, columns, texts::all(lookup.cast, lookup.featured(), lookup.quests).into_iter())
}

pub(super) fn write_quests(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let choices = |quest: &Quest, line: fn(&Choice) -> String| {
        quest.choices.iter().map(|choice| line(choice).replace(['\r', '\n'], " ")).collect::<Vec<_>>().join("\n")
    };
    let weights = |choice: &Choice| {
        let Regiments { diurnal, synthetic, nocturnal } = choice.regiments;
        format!("{diurnal} / {synthetic} / {nocturnal}")
    };
    let columns: &[Column<&Quest>] = &[
        ("id", &|quest| quest.id.clone()),
        ("name", &|quest| quest.outline.name.clone()),
        ("kind", &|quest| quest.kind.clone()),
        ("giver", &|quest| quest.giver.clone()),
        ("giver_name", &|quest| lookup.name(&quest.giver).to_owned()),
        ("secret", &|quest| quest.secret.to_string()),
        ("objective", &|quest| quest.outline.objective.clone()),
        ("description", &|quest| quest.outline.description.clone()),
        ("diurnal", &|quest| quest.regiments.diurnal.to_string()),
        ("synthetic", &|quest| quest.regiments.synthetic.to_string()),
        ("nocturnal", &|quest| quest.regiments.nocturnal.to_string()),
        ("prerequisites", &|quest| list(&quest.prerequisites)),
        ("exclusions", &|quest| list(&quest.exclusions)),
        ("involves", &|quest| list(&quest.involves)),
        ("events", &|quest| list(&quest.events)),
        ("choices", &|quest| choices(quest, |choice| format!("{} → {}", choice.text, choice.outcome))),
        ("choice_ids", &|quest| choices(quest, |choice| choice.id.clone())),
        ("choice_regiments", &|quest| choices(quest, weights)),
    ];
    write_table(file, columns, lookup.quests.iter())
}

fn list(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

fn write_table<Row>(file: &mut dyn Write, columns: &[Column<Row>], rows: impl Iterator<Item = Row>) -> io::Result<()> {
    file.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut table = csv::Writer::from_writer(file);
    table.write_record(columns.iter().map(|(heading, _)| heading))?;
    for row in rows {
        table.write_record(columns.iter().map(|(_, cell)| output::spreadsheet_text(&cell(&row))))?;
    }
    table.flush()
}
