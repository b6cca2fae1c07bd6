//! Finds a theme and all that it extends.

use std::collections::BTreeSet;
use std::path::Path;

use crate::chronicle::{Action, Chronicle};
use crate::error::{Error, Faults, Result};
use crate::input::{Document, Shelf, Source, same_name, unknown};
use crate::quest::hooks;
use crate::setting::Setting;
use crate::story::theme::{Theme, ThemeFile};
use crate::world::Rules;

const MOST_LAYERS: usize = 128;
const PLAIN_LINES: &str = "society/plain";

/// Opens a theme that was named on the command line, or a run's own.
pub(crate) fn open(name_or_path: &str) -> Result<Theme> {
    let (source, project) = Shelf::Themes.open(name_or_path)?;
    load(source, &project)
}

/// The theme that `setting` names, or `instead`, checked against what its world can do.
pub(crate) fn for_setting(setting: &Setting, instead: Option<&str>) -> Result<Theme> {
    let name = setting.theme.as_deref().unwrap_or(usual(setting));
    let beside = setting.project.join(name);
    let (source, project) = match instead {
        Some(instead) => Shelf::Themes.open(instead)?,
        None if beside.is_file() => (Source::read(&beside)?, setting.project.clone()),
        None => {
            let missing = || unknown("theme", name, Shelf::Themes.names(&setting.project));
            let source = Shelf::Themes.find(name, &setting.project)?;
            let source =
                source.ok_or_else(|| Error::input(format!("setting {}: theme: {}", setting.name, missing())))?;
            (source, setting.project.clone())
        }
    };
    let actions =
        Action::STANDARD_NAMES.iter().enumerate().filter(|&(index, _)| setting.world.emits(Action(index as u16)));
    for_actions(source, &project, setting, &actions.map(|(_, name)| *name).collect::<Vec<_>>())
}

/// A stored run's theme, or another for it, checked against the actions in its own log and no others.
pub(super) fn for_run(name_or_path: &str, setting: &Setting, chronicle: &Chronicle) -> Result<Theme> {
    let (source, project) = Shelf::Themes.open(name_or_path)?;
    let actions: BTreeSet<_> =
        chronicle.events.iter().map(|event| chronicle.vocabulary.action_name(event.action)).collect();
    for_actions(source, &project, setting, &Vec::from_iter(actions))
}

fn usual(setting: &Setting) -> &'static str {
    if matches!(setting.world, Rules::Classic(_)) { "rats" } else { "village" }
}

fn for_actions(source: Source, project: &Path, setting: &Setting, actions: &[&str]) -> Result<Theme> {
    let mut layers = Vec::new();
    add_layers(source, project, &mut Vec::new(), &mut layers)?;
    let mut theme = compile(&layers)?;
    // A theme that stands alone may be older than some of the society's actions.
    if !theme.unworded(actions.iter().copied()).is_empty()
        && let Some(plain) = Shelf::Themes.find_built_in(PLAIN_LINES)
    {
        add_layers(plain, project, &mut Vec::new(), &mut layers)?;
        layers.rotate_right(1);
        theme = compile(&layers)?;
    }
    let unworded = theme.unworded(actions.iter().copied());
    if let Some(first) = unworded.first() {
        return Err(Error::input(format!(
            "theme {} has no words for what happens in setting {}: {}; add phrases such as `line.{first}`, or extend `{}`",
            theme.file.name,
            setting.name,
            unworded.join(", "),
            usual(setting),
        )));
    }
    Ok(theme)
}

pub(crate) fn load(source: Source, project: &Path) -> Result<Theme> {
    let mut layers = Vec::new();
    add_layers(source, project, &mut Vec::new(), &mut layers)?;
    compile(&layers)
}

fn compile(layers: &[(Document, ThemeFile)]) -> Result<Theme> {
    let theme = Theme::compile(layers)?;
    hooks::check(&theme, layers)?;
    if theme.beats.is_empty() && !theme.has_plots() {
        let name = layers.last().map_or("", |(document, _)| document.name());
        return Err(Error::input(format!(
            "{name}: the theme has no plots or beats; add some, or \"extends\": \"village\""
        )));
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
