//! Warns of phrases that do not fit their declared grammar, and of claims ("never", "still") that no guard checks.

use super::calls::base_name;
use super::template::{Node, ROLE_STEPS, Template};
use super::written::Grammar;
use super::{Theme, ThemeFile};
use crate::chronicle::Action;
use crate::english;
use crate::error::Faults;
use crate::input::unknown;

/// Reports the warnings for `layer`, one of the files of `theme`, skipping what later files have replaced.
pub(super) fn check(theme: &Theme, layer: &ThemeFile, faults: &mut Faults) {
    for (name, texts) in layer.phrases.iter().filter(|(name, texts)| theme.file.phrases.get(*name) == Some(texts)) {
        for (index, (template, text)) in theme.phrases[name].iter().zip(texts).enumerate() {
            let field = format!("phrases.{name}[{index}]");
            let grammar = theme.file.grammar.get(base_name(name));
            if let Some(fault) = grammar.and_then(|&grammar| misfit(template, grammar)) {
                faults.add(&field, format!("\"{text}\" {fault}"));
            }
            check_calls(theme, template, &field, faults);
        }
    }
    let stands = |name: &String| {
        let json = |file: &ThemeFile| file.plots.get(name).map(|plot| serde_json::json!(plot));
        layer.plots.contains_key(name) && json(layer) == json(&theme.file)
    };
    for plot in theme.plots.iter().filter(|plot| stands(&plot.name)) {
        let is_checked = !plot.absent.is_empty() || has_check(&plot.condition);
        let opens = std::slice::from_ref(&plot.opens);
        for (part, lines) in [("opens", opens), ("tells", &plot.tells), ("ends", &plot.ends), ("ended", &plot.ended)] {
            for (index, line) in lines.iter().enumerate() {
                let field = format!("plots.{}.{part}[{index}]", plot.name);
                for template in line {
                    check_calls(theme, template, &field, faults);
                    if let Some(claim) = claim_in(template).filter(|_| !is_checked && !has_check(template)) {
                        let fix = "add a guard such as `{?!foe.with:peace.after:deed}`, or reword it";
                        faults.add(&field, format!("says \"{claim}\", but nothing checks that against the log; {fix}"));
                    }
                }
            }
        }
    }
}

fn has_check(template: &Template) -> bool {
    let mut found = false;
    template.visit(&mut |node| found |= matches!(node, Node::Guard(_, path, _) if path.is_of_history()));
    found
}

fn claim_in(template: &Template) -> Option<&str> {
    let mut found = None;
    template.visit(&mut |node| {
        if let Node::Text(text) = node {
            found = found.or(english::claim_in(text));
        }
    });
    found
}

/// The nodes that put words on the page.
fn spoken(template: &Template) -> impl DoubleEndedIterator<Item = &Node> {
    template
        .nodes
        .iter()
        .filter(|node| !matches!(node, Node::Guard(..) | Node::Else | Node::Mark(_) | Node::Marked(..)))
}

/// The texts with which `template` can begin, or with `last`, end.
fn edges(template: &Template, last: bool) -> Vec<&str> {
    match if last { spoken(template).next_back() } else { spoken(template).next() } {
        Some(Node::Text(text)) => vec![text],
        Some(Node::Choice(options)) => options.iter().flat_map(|option| edges(option, last)).collect(),
        _ => Vec::new(),
    }
}

fn misfit(template: &Template, grammar: Grammar) -> Option<String> {
    if edges(template, true).iter().any(|text| english::ends_with_stop(text.trim_end())) {
        return Some("stands inside other sentences; remove its last stop".to_owned());
    }
    edges(template, false).into_iter().filter_map(|text| english::words(text).next()).find_map(|first| match grammar {
        Grammar::Noun if english::is_determiner(first) => {
            Some(format!("must be a bare noun, since it follows words like \"a\" and \"Carl's\"; remove \"{first}\""))
        }
        Grammar::VerbPhrase
            if english::is_determiner(first) || english::PRONOUNS.iter().any(|forms| forms[0] == first) =>
        {
            Some("must be a verb phrase, since its subject comes before it; begin with the verb".to_owned())
        }
        Grammar::NounPhrase | Grammar::Clause | Grammar::Adverbial
            if english::is_determiner(first)
                && first.starts_with(char::is_uppercase)
                && !first.ends_with(english::POSSESSIVE) =>
        {
            Some(format!("stands inside other sentences; write \"{}\"", first.to_lowercase()))
        }
        _ => None,
    })
}

/// Checks that only bare nouns follow an article or a possessive, and that steps name known actions or classes.
fn check_calls(theme: &Theme, template: &Template, field: &str, faults: &mut Faults) {
    let mut determined = false;
    for node in &template.nodes {
        node.path()
            .iter()
            .flat_map(|path| &path.steps)
            .for_each(|(step, kinds)| check_kinds(theme, step, kinds, field, faults));
        match node {
            Node::Text(text) if text.trim().is_empty() => continue,
            Node::Call(_, name)
                if determined && theme.file.grammar.get(name).is_some_and(|&is| is != Grammar::Noun) =>
            {
                faults.add(
                    field,
                    format!("`@{name}` is no bare noun, so it cannot follow an article or a possessive; reword this"),
                );
            }
            Node::Choice(options) => options.iter().for_each(|option| check_calls(theme, option, field, faults)),
            _ => {}
        }
        determined = match node {
            Node::Text(text) => {
                text.strip_suffix(' ').and_then(|text| text.rsplit(' ').next()).is_some_and(english::is_determiner)
            }
            Node::Slot(path) => path.steps.last().is_some_and(|(step, _)| step == "their" || step == "whose"),
            _ => false,
        };
    }
}

fn check_kinds(theme: &Theme, step: &str, kinds: &str, field: &str, faults: &mut Faults) {
    if kinds.is_empty() || step == "lot:" || ROLE_STEPS.contains(&step) || !theme.has_plots() {
        return;
    }
    let ThemeFile { actions, phrases, classes: declared, .. } = &theme.file;
    if ["in:", "was:", "subject-in:", "object-in:"].contains(&step) {
        let titled =
            || phrases.keys().filter_map(|name| name.strip_prefix("title.")).chain(declared.iter().map(String::as_str));
        let strangers = kinds.split('+').filter(|kind| !titled().any(|known| known == *kind));
        return strangers.for_each(|kind| faults.add(field, unknown("group, rank or state", kind, titled())));
    }
    let known = || {
        let classes = actions.values().flat_map(|meaning| meaning.classes.iter().flatten()).chain(declared);
        let worded = phrases.keys().filter_map(|name| name.strip_prefix("line."));
        Action::STANDARD_NAMES.iter().copied().chain(actions.keys().chain(classes).map(String::as_str)).chain(worded)
    };
    for kind in kinds.split('+').filter(|kind| !known().any(|known| known == *kind)) {
        faults.add(field, unknown("action or class", kind, known()));
    }
}
