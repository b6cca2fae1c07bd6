//! Graphviz graphs: who stands how with whom, and who descends from whom.

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};

use super::book::Lookup;
use super::prose::one_line;
use crate::cast::{Character, Relationship, Tone};

const NODES: &str =
    r##"node [shape=box, style="rounded,filled", fillcolor="#f8f3e8", color="#8a7f6d", fontname="serif"];"##;

/// The featured cast. One who has no tie within it brings their own, so as not to stand alone.
pub(super) fn write_relationships(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let mut pairs: IndexMap<[&str; 2], Vec<&Relationship>> = IndexMap::new();
    for character in lookup.featured() {
        for tie in &character.relationships {
            pairs.entry(sorted([&character.id, &tie.with])).or_default().push(tie);
        }
    }
    let is_featured = |id: &&str| lookup.character(id).is_some_and(|character| character.featured);
    let linked: IndexSet<&str> = pairs.keys().filter(|pair| pair.iter().all(is_featured)).flatten().copied().collect();
    let strangers = lookup.featured().filter(|character| !linked.contains(character.id.as_str()));
    let brought =
        strangers.flat_map(|character| &character.relationships).filter_map(|tie| lookup.character(&tie.with));
    let drawn: IndexMap<&str, _> = lookup.featured().chain(brought).map(|who| (who.id.as_str(), who)).collect();
    writeln!(file, "graph relationships {{")?;
    writeln!(file, "  graph [layout=neato, overlap=false, sep=\"+24\", outputorder=edgesfirst];\n  {NODES}")?;
    writeln!(file, "  edge [fontname=\"serif\", fontsize=9, len=2];")?;
    drawn.values().try_for_each(|character| write_node(file, character))?;
    for (pair, ties) in pairs.iter().filter(|(pair, _)| pair.iter().all(|id| drawn.contains_key(id))) {
        let kinds: IndexSet<_> = ties.iter().map(|tie| tie.kind.as_str()).collect();
        let label = quoted(&Vec::from_iter(kinds).join(" / "));
        let colour = colour(ties.iter().map(|tie| tie.tone).max_by_key(|&tone| tone as u8).unwrap_or(Tone::Kin));
        let style = if ties.iter().all(|tie| tie.secret) { "dashed" } else { "solid" };
        let [from, to] = pair.map(quoted);
        writeln!(file, r#"  {from} -- {to} [label={label}, color="{colour}", fontcolor="{colour}", style={style}];"#)?;
    }
    writeln!(file, "}}")
}

/// Everyone who has kin. Each couple meets at a point, from which their children descend.
pub(super) fn write_families(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let unions = lookup.unions();
    let kin: IndexSet<_> = unions.iter().flat_map(|(parents, children)| parents.iter().chain(children)).collect();
    writeln!(file, "digraph families {{\n  graph [rankdir=LR, nodesep=0.12];\n  {NODES}")?;
    writeln!(file, "  edge [arrowhead=none, color=\"{}\"];", colour(Tone::Kin))?;
    kin.iter().filter_map(|id| lookup.character(id)).try_for_each(|character| write_node(file, character))?;
    for (number, (parents, children)) in unions.iter().enumerate() {
        // `quoted` writes every ampersand as an entity, so no character's node can have this name.
        let union = format!("\"&{number}\"");
        writeln!(file, "  {union} [shape=point, label=\"\"];")?;
        parents.iter().try_for_each(|parent| writeln!(file, "  {} -> {union};", quoted(parent)))?;
        children.iter().try_for_each(|child| writeln!(file, "  {union} -> {};", quoted(child)))?;
    }
    writeln!(file, "}}")
}

fn write_node(file: &mut dyn Write, character: &Character) -> io::Result<()> {
    let weight = if character.featured { ", penwidth=2" } else { "" };
    let shade = if character.alive { "" } else { r##", fillcolor="#e4e2de", fontcolor="#55524c""## };
    writeln!(file, "  {} [label={}{weight}{shade}];", quoted(&character.id), quoted(&character.name))
}

fn sorted(mut pair: [&str; 2]) -> [&str; 2] {
    pair.sort_unstable();
    pair
}

fn colour(tone: Tone) -> &'static str {
    match tone {
        Tone::Kin => "#7d7363",
        Tone::Love => "#a8488a",
        Tone::Warm => "#2c7a72",
        Tone::Uneasy => "#a87310",
        Tone::Hostile => "#b02a1e",
    }
}

/// Graphviz reads both backslash escapes and HTML entities in a label.
fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text).replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\""))
}
