//! The story bible: one page that holds its data, script and styles, and draws each view when it is asked for.

use std::collections::BTreeMap;
use std::path::Path;

use minijinja::{Environment, context};
use serde::Serialize;

use super::book::{Goal, Index, Progress};
use super::quests::Quest;
use crate::error::{Error, Result};
use crate::output;
use crate::story::cast::Cast;

const SCRIPTS: &[&str] = &[include_str!("script/main.js")];
const STYLES: &[&str] = &[include_str!("style/base.css")];

/// `Data` in `script/types.d.ts`.
#[derive(Serialize)]
struct Data<'a> {
    cast: &'a Cast,
    setting: &'a str,
    about: &'a str,
    /// As text, since a JavaScript number cannot hold every seed.
    seed: Option<String>,
    goals: &'a [Goal],
    progress: &'a [Progress],
    archetypes: &'a BTreeMap<String, String>,
    quests: &'a [Quest<'a>],
}

pub(super) fn write(index: &Index, path: &Path) -> Result<()> {
    let book = index.book;
    let data = Data {
        cast: book.cast,
        setting: book.setting,
        about: book.about,
        seed: book.seed.map(|seed| seed.to_string()),
        goals: &book.goals,
        progress: &book.progress,
        archetypes: &book.archetypes,
        quests: &index.quests,
    };
    // With no `<` in it, no text can end the element that holds the data.
    let data = serde_json::to_string(&data).map_err(|cause| Error::writing(path, cause))?.replace('<', "\\u003c");
    let (script, style) = (SCRIPTS.concat(), STYLES.concat());
    let page = Environment::new()
        .render_named_str(
            "page.html",
            include_str!("page.html"),
            context! { title => &book.cast.title, data, script, style },
        )
        .map_err(|cause| Error::writing(path, cause))?;
    output::write(path, page)
}
