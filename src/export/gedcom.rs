//! Everyone's births, marriages and deaths as GEDCOM 7, for family-tree programs. It holds no secrets.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::book::Lookup;
use super::prose::one_line;
use crate::cast::Character;

pub(super) fn write(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let unions = lookup.unions();
    // A family of GEDCOM's has room for two parents.
    let families: Vec<_> =
        unions.iter().flat_map(|(parents, children)| parents.chunks(2).map(move |pair| (pair, children))).collect();
    let mut links: FxHashMap<&str, String> = FxHashMap::default();
    for (number, (parents, children)) in (1..).zip(&families) {
        for (tag, people) in [("FAMS", *parents), ("FAMC", children)] {
            people.iter().for_each(|who| *links.entry(who).or_default() += &format!("1 {tag} @F{number}@\n"));
        }
    }
    let mut tree = Tree { file, lookup };
    writeln!(tree.file, "\u{feff}0 HEAD\n1 GEDC\n2 VERS 7.0\n1 SOUR bygones")?;
    tree.text(1, "NOTE", &lookup.cast.title)?;
    for character in &lookup.cast.characters {
        tree.person(character)?;
        tree.file.write_all(links.get(character.id.as_str()).map_or(&[], String::as_bytes))?;
    }
    (1..).zip(&families).try_for_each(|(number, (parents, children))| tree.family(number, parents, children))?;
    writeln!(tree.file, "0 TRLR")
}

struct Tree<'a> {
    file: &'a mut dyn Write,
    lookup: &'a Lookup<'a>,
}

impl Tree<'_> {
    fn person(&mut self, who: &Character) -> io::Result<()> {
        writeln!(self.file, "0 {} INDI", self.pointer(&who.id))?;
        self.text(1, "NAME", &marked_name(&who.name, self.lookup.house(who)))?;
        who.epithet.iter().try_for_each(|epithet| self.text(2, "NICK", &one_line(&epithet.wording.text)))?;
        writeln!(self.file, "1 SEX {}", sex(who))?;
        self.event("BIRT", who.born)?;
        who.died.iter().try_for_each(|&day| self.event("DEAT", day))?;
        who.trade.iter().try_for_each(|trade| self.text(1, "OCCU", &one_line(trade)))?;
        self.text(1, "REFN", &one_line(&who.id))?;
        self.text(1, "NOTE", &who.public_story())
    }

    fn family(&mut self, number: usize, parents: &[&str], children: &[&str]) -> io::Result<()> {
        writeln!(self.file, "0 @F{number}@ FAM")?;
        let mut parents: Vec<_> = parents.iter().filter_map(|id| self.lookup.character(id)).collect();
        // The two tags say only which side of a chart each partner is on.
        parents.sort_by_key(|who| (sex(who) == 'F', sex(who) != 'M'));
        let is_lone_mother = matches!(parents[..], [only] if sex(only) == 'F');
        for (tag, who) in ["HUSB", "WIFE"].into_iter().skip(is_lone_mother.into()).zip(&parents) {
            writeln!(self.file, "1 {tag} {}", self.pointer(&who.id))?;
        }
        children.iter().try_for_each(|child| writeln!(self.file, "1 CHIL {}", self.pointer(child)))?;
        let [first, second] = parents[..] else { return Ok(()) };
        self.lookup.wedding_days(first, second).into_iter().try_for_each(|day| self.event("MARR", day))
    }

    fn event(&mut self, tag: &str, day: i32) -> io::Result<()> {
        match self.lookup.book.years.map(|years| years.of(day)) {
            Some(year @ 1..) => writeln!(self.file, "1 {tag}\n2 DATE {year}"),
            Some(year) => writeln!(self.file, "1 {tag}\n2 DATE {} BCE", 1 - year),
            None => writeln!(self.file, "1 {tag} Y\n2 DATE\n3 PHRASE day {day}"),
        }
    }

    fn pointer(&self, id: &str) -> String {
        format!("@I{}@", self.lookup.number(id).index())
    }

    /// A structure that holds `text`, or nothing if that is empty.
    fn text(&mut self, level: usize, tag: &str, text: &str) -> io::Result<()> {
        for (index, line) in text.trim().lines().map(one_line).enumerate() {
            let (level, tag) = if index == 0 { (level, tag) } else { (level + 1, "CONT") };
            // A leading `@` is doubled, or it would begin a pointer.
            let opening = if line.starts_with('@') { " @" } else { " " };
            writeln!(self.file, "{level} {tag}{}{line}", if line.is_empty() { "" } else { opening })?;
        }
        Ok(())
    }
}

/// The name with its family name between slashes. A slash of its own becomes the sign that looks the same.
fn marked_name(name: &str, house: Option<&str>) -> String {
    let name = one_line(name).replace('/', "\u{2215}");
    let marked = house.and_then(|house| {
        let last = name.strip_suffix(&format!(" {house}")).map(|given| format!("{given} /{house}/"));
        last.or_else(|| name.strip_prefix(&format!("{house} ")).map(|given| format!("/{house}/ {given}")))
    });
    marked.unwrap_or(name)
}

fn sex(who: &Character) -> char {
    match who.pronouns.as_str() {
        "she/her" => 'F',
        "he/him" => 'M',
        _ => 'U',
    }
}
