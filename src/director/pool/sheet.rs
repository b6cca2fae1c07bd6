//! A pool as a spreadsheet: a row for each quest, and below it a row for each of its choices.

use serde_json::Map;

use super::json::slip_for;
use super::{Pool, Rules};
use crate::director::{Choice, Quest, Regiments};
use crate::error::{Error, Faults, Result};
use crate::input::table::{Row, Table};
use crate::input::{find_name, unknown};

pub(super) const EXPECTED: [&str; 4] = ["id", "diurnal", "synthetic", "nocturnal"];
const OPTIONAL: [&str; 5] = ["giver", "prerequisites", "exclusions", "pinned", "choice"];
const YES: [&str; 5] = ["yes", "true", "y", "x", "1"];
const NO: [&str; 5] = ["no", "false", "n", "0", ""];

struct Reader<'a> {
    table: &'a Table,
    /// The columns that are the author's own.
    details: Vec<usize>,
    quests: Vec<Quest>,
    /// For each quest, its line and then those of its choices.
    lines: Vec<Vec<usize>>,
    faults: Vec<(usize, String)>,
}

pub(super) fn read(table: &Table) -> Result<Pool> {
    let columns = EXPECTED.map(|name| table.require_column(name));
    Error::all(columns.iter().filter_map(|column| column.clone().err()).chain(misspelt_columns(table)))?;
    let weights = Regiments::NAMES.map(|name| table.numbers(table.require_column(name)?));
    Error::all(weights.iter().filter_map(|column| column.as_ref().err().cloned()))?;
    let weights: Vec<_> = weights.into_iter().flatten().collect();

    let is_own = |&column: &usize| find_name(&table.header[column], EXPECTED.iter().chain(&OPTIONAL)).is_none();
    let details = (0..table.header.len()).filter(is_own).collect();
    let mut reader = Reader { table, details, quests: Vec::new(), lines: Vec::new(), faults: Vec::new() };
    let mut blanks = 0;
    for (index, row) in table.rows.iter().enumerate() {
        match weights.iter().filter(|column| column[index].is_none()).count() {
            3 => reader.faults.push((row.line, "has no weights; give it diurnal, synthetic or nocturnal".to_owned())),
            missing => blanks += missing,
        }
        reader.add(row, Regiments::from_fn(|each| weights[each][index].unwrap_or(0.0)));
    }
    let mut pool = reader.finish()?;
    pool.notes.clone_from(&table.notes);
    pool.notes.extend((blanks > 0).then(|| format!("{}: missing weights, taken as 0: {blanks}", table.name)));
    Ok(pool)
}

fn misspelt_columns(table: &Table) -> impl Iterator<Item = Error> {
    table.header.iter().filter_map(|name| {
        let meant = slip_for(name, &OPTIONAL, |field| table.column(field).is_some())?;
        let fix = "If it is your own, rename it";
        Some(Error::in_file(&table.name, format!("unknown column `{name}`; did you mean `{meant}`? {fix}")))
    })
}

impl Reader<'_> {
    fn add(&mut self, row: &Row, regiments: Regiments) {
        let table = self.table;
        let cell = |name| table.column(name).map_or("", |column| row.text(column));
        if !cell("choice").is_empty() {
            let (text, outcome) = (cell("text").to_owned(), cell("outcome").to_owned());
            return self.add_choice(
                row,
                cell("id"),
                Choice { text, outcome, ..Choice::new(cell("choice"), regiments) },
            );
        }
        let ids = |name| cell(name).split([',', ';', '|', '\n']).map(str::trim).filter(|id| !id.is_empty());
        let quest = Quest::new(cell("id"), regiments).given_by(cell("giver"));
        let quest = quest.after(ids("prerequisites")).excluding(ids("exclusions"));
        let pinned = find_name(cell("pinned"), YES).is_some();
        if !pinned && find_name(cell("pinned"), NO).is_none() {
            self.faults.push((row.line, format!("pinned: {}", unknown("value", cell("pinned"), ["yes", "no"]))));
        }
        let filled = self.details.iter().filter(|&&column| !row.text(column).is_empty());
        let details: Map<_, _> =
            filled.map(|&column| (table.header[column].clone(), row.text(column).into())).collect();
        self.quests.push(Quest { pinned, details: details.into(), ..quest });
        self.lines.push(vec![row.line]);
    }

    fn add_choice(&mut self, row: &Row, id: &str, choice: Choice) {
        match self.quests.last_mut().filter(|quest| id.is_empty() || id == quest.id).zip(self.lines.last_mut()) {
            Some((quest, lines)) => {
                quest.choices.push(choice);
                lines.push(row.line);
            }
            None => self.faults.push((row.line, "choice: this row is not below its quest's; move it there".to_owned())),
        }
    }

    fn finish(mut self) -> Result<Pool> {
        let mut faults = Faults::default();
        let pool = Pool::assemble(self.quests, "", Rules::default(), &mut faults);
        for (path, message) in faults.found {
            // A path is `[2].id` or `[2].choices[0].regiments.diurnal`: its numbers give the row, its end the column.
            let mut places = path.split(['[', ']']).filter_map(|part| part.parse::<usize>().ok());
            let (quest, choice) = (places.next(), places.next());
            let line = quest.map_or(1, |quest| self.lines[quest][choice.map_or(0, |choice| choice + 1)]);
            let column =
                path.rsplit_once('.').map(|(_, last)| if choice.is_some() && last == "id" { "choice" } else { last });
            self.faults.push((line, column.map_or_else(|| message.clone(), |column| format!("{column}: {message}"))));
        }
        self.faults.sort_by_key(|(line, _)| *line);
        let name = &self.table.name;
        let errors = self.faults.iter().map(|(line, message)| Error::on_line(name, *line, message));
        self.table.report(errors).map(|()| pool)
    }
}
