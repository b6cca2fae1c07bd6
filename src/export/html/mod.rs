//! The story bible: one page that holds its data, script and styles, and draws each view when it is asked for.

mod abridge;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, context};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::book::{Book, Lookup, SearchPoint, rewards};
use crate::cast::Cast;
use crate::error::{Error, Result};
use crate::quest::Quest;
use crate::quest::{Choice, Regiments};
use crate::setting::GoalResult;

/// ES modules, each after those that it imports. Their top-level names must all differ.
const SCRIPTS: &[&str] = &[
    include_str!("script/dom.js"),
    include_str!("script/parts.js"),
    include_str!("script/redact.js"),
    include_str!("script/book.js"),
    include_str!("script/words.js"),
    include_str!("script/chart.js"),
    include_str!("script/cast.js"),
    include_str!("script/groups.js"),
    include_str!("script/person.js"),
    include_str!("script/family.js"),
    include_str!("script/seating.js"),
    include_str!("script/map.js"),
    include_str!("script/history.js"),
    include_str!("script/quests.js"),
    include_str!("script/making.js"),
    include_str!("script/whole.js"),
    include_str!("script/visits.js"),
    include_str!("script/rest.js"),
    include_str!("script/shell.js"),
];
const STYLES: &[&str] = &[
    include_str!("style/base.css"),
    include_str!("style/lists.css"),
    include_str!("style/leaf.css"),
    include_str!("style/charts.css"),
    include_str!("style/print.css"),
];

/// `Data` in `script/types.d.ts`.
#[derive(Serialize)]
struct Data<'a> {
    cast: &'a Cast,
    setting: &'a str,
    about: &'a str,
    /// As text, since a JavaScript number cannot hold every seed.
    seed: Option<String>,
    goals: &'a [GoalResult],
    progress: &'a [SearchPoint],
    archetypes: &'a BTreeMap<String, String>,
    quests: Vec<ShownQuest<'a>>,
    /// If `cast` is only part of the run's.
    #[serde(skip_serializing_if = "Option::is_none")]
    abridged: Option<Totals>,
}

#[derive(Serialize)]
struct Totals {
    lives: usize,
    living: usize,
}

/// `Quest` in `script/types.d.ts`: only what the page shows.
#[derive(Serialize)]
struct ShownQuest<'a> {
    id: &'a str,
    name: &'a str,
    kind: &'a str,
    giver: &'a str,
    objective: &'a str,
    description: &'a str,
    first_tasks: &'a [String],
    rewards: Vec<String>,
    involves: &'a [String],
    events: &'a [usize],
    secret: bool,
    regiments: Regiments,
    prerequisites: &'a [String],
    exclusions: &'a [String],
    choices: &'a [Choice],
}

impl<'a> From<&'a Quest> for ShownQuest<'a> {
    fn from(quest: &'a Quest) -> Self {
        Self {
            id: &quest.id,
            name: &quest.outline.name,
            kind: &quest.kind,
            giver: &quest.giver,
            objective: &quest.outline.objective,
            description: &quest.outline.description,
            first_tasks: &quest.outline.first_tasks,
            rewards: rewards(quest),
            involves: &quest.involves,
            events: &quest.events,
            secret: quest.secret,
            regiments: quest.regiments,
            prerequisites: &quest.prerequisites,
            exclusions: &quest.exclusions,
            choices: &quest.choices,
        }
    }
}

pub(super) fn write(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    // The data may be huge, so it is written straight into its place. The template would escape this in a title.
    const PLACE: &str = "<data>";
    let page =
        page(&lookup.cast.title, PLACE, (&[include_str!("script/main.js")], ""), false).map_err(io::Error::other)?;
    let (before, after) =
        page.split_once(PLACE).ok_or_else(|| io::Error::other("the page has no place for its data"))?;
    let mut file = BufWriter::new(file);
    file.write_all(before.as_bytes())?;
    write_data(lookup.book, abridge::abridged(lookup.cast, lookup.book.quests).as_ref(), &mut file)?;
    file.write_all(after.as_bytes()).and_then(|()| file.flush())
}

/// `Data` as JSON, with the whole cast.
pub(crate) fn bible_data(book: &Book) -> String {
    let mut bytes = Vec::new();
    write_data(book, None, &mut bytes).expect("its keys are text or numbers");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// `part` is shown in place of the book's whole cast.
fn write_data(book: &Book, part: Option<&Cast>, out: impl Write) -> io::Result<()> {
    let everyone = &book.cast.characters;
    let data = Data {
        cast: part.unwrap_or(book.cast),
        setting: book.setting,
        about: book.about,
        seed: book.seed.map(|seed| seed.to_string()),
        goals: book.goals,
        progress: &book.progress,
        archetypes: &book.archetypes,
        quests: book.quests.iter().map(ShownQuest::from).collect(),
        abridged: part
            .map(|_| Totals { lives: everyone.len(), living: everyone.iter().filter(|who| who.alive).count() }),
    };
    Ok(data.serialize(&mut serde_json::Serializer::with_formatter(out, WithoutTags))?)
}

/// Writes JSON with no `<` in it, so that no text can end the element that holds it.
struct WithoutTags;

impl serde_json::ser::Formatter for WithoutTags {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        if text.contains('<') {
            out.write_all(text.replace('<', "\\u003c").as_bytes())
        } else {
            out.write_all(text.as_bytes())
        }
    }
}

/// The bible's scripts and styles, followed by a page's own. One that `is_served` may send requests to its server.
pub(crate) fn page(title: &str, data: &str, (scripts, style): (&[&str], &str), is_served: bool) -> Result<String> {
    // Joined into one module, the scripts have no need of their imports.
    let script = inline(&[SCRIPTS, scripts].concat(), |line| !line.starts_with("import "));
    let style = inline(&[STYLES, &[style]].concat(), |_| true);
    let (script_hash, style_hash) = (policy_hash(&script), policy_hash(&style));
    let fields = context! { title, data, script, style, script_hash, style_hash, is_served };
    Environment::new().render_named_str("page.html", include_str!("page.html"), fields).map_err(Error::failed)
}

/// Lines end in a bare line feed however the sources were checked out, since that is what a browser hashes.
fn inline(sources: &[&str], keep: fn(&&str) -> bool) -> String {
    sources.iter().flat_map(|source| source.lines()).filter(keep).flat_map(|line| [line, "\n"]).collect()
}

/// How the page's content security policy names the one script, or the one style sheet, that it allows.
fn policy_hash(source: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(source)))
}
