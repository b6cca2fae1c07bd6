//! Fills the templates. Those named `.html` and `.xml` escape every value; Markdown has a filter for it.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use super::grid::one_line;
use crate::error::{Error, Result};

const TEMPLATES: [(&str, &str); 10] = [
    ("report.html", include_str!("templates/report.html")),
    ("report.css", include_str!("templates/report.css")),
    ("report.md", include_str!("templates/report.md")),
    ("plot.svg.xml", include_str!("templates/plot.svg.xml")),
    ("boxes.svg.xml", include_str!("templates/boxes.svg.xml")),
    ("ranks.svg.xml", include_str!("templates/ranks.svg.xml")),
    ("bands.svg.xml", include_str!("templates/bands.svg.xml")),
    ("levels.svg.xml", include_str!("templates/levels.svg.xml")),
    ("intervals.svg.xml", include_str!("templates/intervals.svg.xml")),
    ("scatter.svg.xml", include_str!("templates/scatter.svg.xml")),
];

pub(super) fn render(name: &str, content: &impl Serialize) -> Result<String> {
    let fill = || {
        let mut environment = Environment::new();
        let mut syntax = SyntaxConfig::builder();
        environment.set_syntax(syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.add_filter("markdown", markdown_text);
        environment.add_global("release", env!("CARGO_PKG_VERSION"));
        environment.set_loader(|name| {
            Ok(TEMPLATES.iter().find(|(known, _)| *known == name).map(|(_, text)| text.to_string()))
        });
        environment.get_template(name)?.render(Serde(content))
    };
    let text = fill().map_err(|cause| Error::failed(format!("cannot make {name}: {cause}")))?;
    // No escape makes these legal in XML.
    let illegal = |letter: char| {
        letter.is_control() && !matches!(letter, '\n' | '\t') || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    Ok(text.replace(illegal, "\u{fffd}"))
}

fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for (at, letter) in one_line(text).trim().char_indices() {
        if "\\`*_[]<>|&#~$".contains(letter) || at == 0 && "-+=".contains(letter) && !text.contains(char::is_numeric) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
