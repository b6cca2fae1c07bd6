//! Refuses phrases that call one another in a circle, too deeply or too widely to be said.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Theme;
use super::template::{Node, Template};
use crate::error::Faults;

const MAX_DEPTH: usize = 16;
/// The most words and slots in the longest way to say a phrase.
const MAX_PIECES: usize = 2000;

/// A phrase's name without the suffix of its variant.
pub(super) fn base_name(phrase: &str) -> &str {
    phrase.split('.').next().unwrap_or(phrase)
}

#[derive(Default)]
struct Phrase<'a> {
    templates: Vec<&'a Template>,
    callees: BTreeSet<&'a str>,
}

pub(super) fn check(theme: &Theme, faults: &mut Faults) {
    let mut open: BTreeMap<&str, Phrase<'_>> = BTreeMap::new();
    for (name, choices) in &theme.phrases {
        let phrase = open.entry(base_name(name)).or_default();
        for template in choices {
            phrase.templates.push(template);
            template.visit(&mut |node| {
                if let Node::Call(_, callee) = node {
                    phrase.callees.insert(base_name(callee));
                }
            });
        }
    }
    // Each round settles the phrases that call only settled ones; whatever remains is too deep, or in a circle.
    let mut sizes = BTreeMap::new();
    for _ in 0..MAX_DEPTH {
        let ready = open.iter().filter(|(_, phrase)| !phrase.callees.iter().any(|callee| open.contains_key(callee)));
        let settled: Vec<_> = ready.map(|(name, phrase)| (*name, longest(phrase.templates.clone(), &sizes))).collect();
        for (name, size) in settled {
            if size > MAX_PIECES {
                let message = format!("can grow to {size} pieces, over the limit of {MAX_PIECES}; call fewer phrases");
                return faults.add(&format!("phrases.{name}"), message);
            }
            open.remove(name);
            sizes.insert(name, size);
        }
    }
    let mut trail: IndexSet<&str, FxBuildHasher> = IndexSet::default();
    let mut next = open.keys().next().copied();
    while let Some(name) = next {
        if let (start, false) = trail.insert_full(name) {
            let circle = trail.iter().skip(start).copied().chain([name]).collect::<Vec<_>>().join(" -> ");
            let message = format!("phrases call one another in a circle ({circle}); break it");
            return faults.add(&format!("phrases.{name}"), message);
        }
        next = open[name].callees.iter().copied().find(|callee| open.contains_key(callee));
    }
    if let Some(name) = trail.first() {
        let message = format!("calls phrases deeper than the limit of {MAX_DEPTH}; write some of them out");
        faults.add(&format!("phrases.{name}"), message);
    }
}

fn longest<'a>(choices: impl IntoIterator<Item = &'a Template>, sizes: &BTreeMap<&str, usize>) -> usize {
    let size = |node: &Node| match node {
        Node::Choice(options) => longest(options, sizes),
        Node::Call(_, callee) => sizes.get(base_name(callee)).copied().unwrap_or(0),
        _ => 1,
    };
    choices.into_iter().map(|template| template.nodes.iter().map(size).sum()).max().unwrap_or(0)
}
