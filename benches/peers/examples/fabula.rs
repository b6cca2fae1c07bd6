//! The avenger pattern in fabula: `fabula EVENTS.jsonl` prints the avengers' ids as a JSON list.
//!
//! fabula's bundled graph scans every edge for each look-up, which is quadratic in the log. This gives it its best
//! case instead: characters as nodes, only the fights as edges, an index by source, and one batch evaluation.

use std::collections::BTreeSet;
use std::error::Error;

use fabula::datasource::Edge;
use fabula::prelude::*;
use rustc_hash::FxHashMap;

#[derive(serde::Deserialize)]
struct Line<'a> {
    action: &'a str,
    subject: Option<&'a str>,
    object: Option<&'a str>,
}

type Deed<'a> = Edge<&'a str, &'a str, i64>;

/// Deeds by subject and action. Time is the line number, and a deed never ceases to have happened.
#[derive(Default)]
struct Log<'a>(FxHashMap<(&'a str, &'a str), Vec<Deed<'a>>>);

impl<'a> DataSource for Log<'a> {
    type N = &'a str;
    type L = &'a str;
    type V = &'a str;
    type T = i64;

    fn edges_from(&self, node: &&'a str, label: &&'a str, _: &i64) -> Vec<Deed<'a>> {
        self.edges_from_any_time(node, label)
    }

    fn scan(&self, label: &&'a str, constraint: &ValueConstraint<&'a str>, _: &i64) -> Vec<Deed<'a>> {
        self.scan_any_time(label, constraint)
    }

    fn edges_from_any_time(&self, node: &&'a str, label: &&'a str) -> Vec<Deed<'a>> {
        self.0.get(&(*node, *label)).cloned().unwrap_or_default()
    }

    fn scan_any_time(&self, label: &&'a str, constraint: &ValueConstraint<&'a str>) -> Vec<Deed<'a>> {
        let deeds = self.0.iter().filter(|((_, action), _)| action == label).flat_map(|(_, deeds)| deeds);
        deeds.filter(|deed| constraint.matches(&deed.target)).cloned().collect()
    }

    fn now(&self) -> i64 {
        i64::MAX
    }

    fn value_as_node(&self, value: &&'a str) -> Option<&'a str> {
        Some(value)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("usage: fabula EVENTS.jsonl")?)?;
    let mut log = Log::default();
    for (time, line) in (0..).zip(text.lines()) {
        if let Line { action: action @ ("attack" | "escape"), subject: Some(source), object: Some(target) } =
            serde_json::from_str(line)?
        {
            log.0.entry((source, action)).or_default().push(Edge { source, target, interval: Interval::open(time) });
        }
    }
    let avenger = PatternBuilder::new("avenger")
        .stage("wrong", |stage| stage.edge_bind("foe", "attack", "self"))
        .stage("revenge", |stage| stage.edge_bind("foe", "escape", "self"))
        .build();
    let avengers: BTreeSet<&str> = (evaluate_pattern(&log, &avenger).iter())
        .map(|found| match found.bindings["self"] {
            BoundValue::Node(id) | BoundValue::Value(id) => id,
        })
        .collect();
    println!("{}", serde_json::to_string(&avengers)?);
    Ok(())
}
