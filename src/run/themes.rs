//! Finds a theme and all that it extends.

use std::path::Path;

use crate::chronicle::Action;
use crate::error::{Error, Faults, Result};
use crate::input::{Document, Shelf, Source, same_name, unknown};
use crate::quest::hooks;
use crate::setting::Setting;
use crate::story::theme::{Theme, ThemeFile};
use crate::world::Rules;

const MOST_LAYERS: usize = 64;

/// Opens a theme that was named on the command line, or a run's own.
pub(crate) fn open(name_or_path: &str) -> Result<Theme> {
    let (source, project) = Shelf::Themes.open(name_or_path)?;
    load(source, &project)
}

/// The theme that `setting` names, or `instead`, checked against what its world can do.
pub(crate) fn for_setting(setting: &Setting, instead: Option<&str>) -> Result<Theme> {
    let usual = if matches!(setting.world, Rules::Classic(_)) { "rats" } else { "village" };
    let name = setting.theme.as_deref().unwrap_or(usual);
    let beside = setting.project.join(name);
    let theme = match instead {
        Some(instead) => open(instead)?,
        None if beside.is_file() => load(Source::read(&beside)?, &setting.project)?,
        None => {
            let missing = || unknown("theme", name, Shelf::Themes.names(&setting.project));
            let source = Shelf::Themes.find(name, &setting.project)?;
            load(
                source.ok_or_else(|| Error::input(format!("setting {}: theme: {}", setting.name, missing())))?,
                &setting.project,
            )?
        }
    };
    let actions =
        Action::STANDARD_NAMES.iter().enumerate().filter(|&(index, _)| setting.world.emits(Action(index as u16)));
    let unworded = theme.unworded(actions.map(|(_, name)| *name));
    if let Some(first) = unworded.first() {
        return Err(Error::input(format!(
            "theme {} has no words for what happens in setting {}: {}; add phrases such as `line.{first}`, or extend `{usual}`",
            theme.file.name,
            setting.name,
            unworded.join(", "),
        )));
    }
    Ok(theme)
}

pub(crate) fn load(source: Source, project: &Path) -> Result<Theme> {
    let mut layers = Vec::new();
    add_layers(source, project, &mut Vec::new(), &mut layers)?;
    let theme = Theme::compile(&layers)?;
    hooks::check(&theme, &layers)?;
    if theme.beats.is_empty() {
        let name = layers.last().map_or("", |(document, _)| document.name());
        return Err(Error::input(format!("{name}: the theme has no beats; add some, or \"extends\": \"village\"")));
    }
    Ok(theme)
}

/// Adds what `source` extends, and then itself. `chain` holds the themes that are waiting for it.
fn add_layers(
    source: Source,
    project: &Path,
    chain: &mut Vec<String>,
    layers: &mut Vec<(Document, ThemeFile)>,
) -> Result<()> {
    let document = Document::parse(source)?;
    let mut file: ThemeFile = document.read()?;
    let stem = Path::new(document.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut faults = Faults::default();
    chain.push(document.name().to_owned());
    for (index, name) in file.extends.iter().enumerate() {
        let field = format!("extends[{index}]");
        // A project's `village` may extend the built-in that it hides, and built-ins see only one another.
        let built_in = same_name(name, &stem) || !Path::new(document.name()).is_file();
        match if built_in { Shelf::Themes.find_built_in(name) } else { Shelf::Themes.find(name, project)? } {
            None => faults.add(&field, unknown("theme", name, Shelf::Themes.names(project))),
            Some(parent) if chain.contains(&parent.name) => {
                faults.add(&field, format!("`{name}` leads back to this theme; break the circle"))
            }
            Some(_) if chain.len() + layers.len() >= MOST_LAYERS => {
                faults.add(&field, format!("more than the limit of {MOST_LAYERS} themes are extended; merge some"))
            }
            Some(parent) => add_layers(parent, project, chain, layers)?,
        }
    }
    chain.pop();
    document.report(faults)?;
    if file.name.trim().is_empty() {
        file.name = stem;
    }
    layers.push((document, file));
    Ok(())
}
