//! Turns outlines into what a giver says: the pipeline of Värtinen, Hämäläinen and Guckelsberger's Quest-GPT-2.
//!
//! An outline becomes a prompt (`format`), perhaps with its names hidden (`placeholders`). A `Describer` (`grammar`,
//! `lm` or `server`) drafts a description, and `tries` asks again until a draft passes the filters (`filter`).

mod cache;
mod describe;
mod describer;
mod filter;
mod format;
mod grammar;
mod http;
#[cfg(feature = "lm")]
pub(crate) mod lm;
pub(crate) mod metrics;
mod numbers;
mod placeholders;
mod sampling;
mod server;
mod split;
#[cfg(test)]
mod tests;
mod tries;

pub(crate) use cache::TextCache;
pub(crate) use describe::Job;
pub(crate) use describer::Describer;
pub(crate) use format::{Format, Style};
pub(crate) use grammar::Grammar;
pub(crate) use placeholders::PlaceholderKind;
pub(crate) use sampling::Sampling;
pub(crate) use server::{Connection, Polisher, Server};
pub(crate) use split::Split;
pub(crate) use tries::{Tally, Tries};

/// Whether a word that follows `before` is the first of its sentence.
fn starts_sentence(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t', '(', '*', '_', '\'', '‘']);
    before.is_empty() || before.ends_with(['.', '!', '?', '…', '\n', ':', ')', '"', '“', '”'])
}
