//! The flags that every command shares, and the only way that commands reach the user.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::error::{Error, ErrorKind, Fault, Result, Span};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Options for every command", about = None, long_about = None)]
pub(super) struct Terminal {
    /// Print one JSON value on standard output, and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// Show no progress or notes
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// How many threads to use; results never depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The words that start this program: its path, or Python's and `-m bygones`.
    #[arg(skip)]
    pub launcher: Vec<std::ffi::OsString>,
    /// What was warned of before the work is not said again after it.
    #[arg(skip)]
    pub warned: Arc<Mutex<FxHashSet<Fault>>>,
}

impl Terminal {
    pub fn start_threads(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        pool.map_err(|cause| Error::failed(format!("cannot start {threads} threads: {cause}; lower --threads")))
    }

    /// Writes a result to standard output, exactly as given. A reader that has gone away is no failure.
    pub fn print(&self, text: impl Display) -> Result<()> {
        let mut out = io::stdout().lock();
        match out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::failed(format!("cannot write to standard output: {cause}")))
            }
            _ => Ok(()),
        }
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        self.print(serde_json::to_string_pretty(value).map_err(Error::failed)? + "\n")
    }

    /// Prints a command's result: `value` under `--json`, and otherwise the words for a person.
    pub fn result(&self, value: &impl Serialize, words: impl FnOnce() -> String) -> Result<()> {
        if self.json { self.print_json(value) } else { self.print(printable(words().trim_end()) + "\n") }
    }

    pub fn note(&self, text: impl Display) {
        if !self.quiet {
            diagnose("", text);
        }
    }

    pub fn warn(&self, text: impl Display) {
        diagnose("warning: ", text);
    }

    pub fn warn_of(&self, faults: &[Fault]) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        faults.iter().filter(|&fault| warned.insert(fault.clone())).for_each(|fault| show_fault("warning: ", fault));
    }

    pub fn error(&self, error: &Error) {
        let prefix = if error.kind() == ErrorKind::Interrupted { "" } else { "error: " };
        error.faults().iter().for_each(|fault| show_fault(prefix, fault));
    }

    /// A bar on standard error that clears itself. It is hidden when quiet or not on a terminal.
    pub fn progress(&self, label: &str, length: u64) -> ProgressBar {
        if self.quiet {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {wide_msg}")
            .map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
        ProgressBar::new(length).with_style(style).with_prefix(label.to_owned()).with_finish(ProgressFinish::AndClear)
    }

    /// The seed that was given, or a new one, which is shown so that the run can be repeated.
    pub fn seed(&self, given: Option<u64>) -> u64 {
        given.unwrap_or_else(|| {
            let seed = rand::random_range(0..1_000_000);
            diagnose("", format!("Drew a seed: pass --seed {seed} to get this result again."));
            seed
        })
    }

    /// From now on, Ctrl-C clears `bar` and ends the process.
    pub fn end_at_interrupt(&self, bar: &ProgressBar) {
        let bar = bar.downgrade();
        let _ = ctrlc::set_handler(move || {
            bar.upgrade().iter().for_each(ProgressBar::finish_and_clear);
            diagnose("", Error::interrupted());
            std::process::exit(130);
        });
    }

    /// From now on, the first Ctrl-C sets the returned flag and the second ends the process.
    pub fn watch_for_interrupt(&self) -> &'static AtomicBool {
        // This fails only if a handler is already set, or if none can be, when the default serves.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
        &INTERRUPTED
    }
}

/// How long a line of prose may be.
pub(super) fn prose_width() -> usize {
    textwrap::termwidth().clamp(40, 100)
}

/// A paragraph that fits the terminal.
pub(super) fn wrapped(text: &str) -> String {
    textwrap::fill(text, prose_width()) + "\n"
}

/// Users' text without the control characters that would steer a terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}")
}

/// One line that a script can match, and under it the line of the file that it is about.
fn show_fault(prefix: &str, fault: &Fault) {
    diagnose(prefix, fault);
    if let Some(span) = fault.span.as_ref().filter(|span| !span.text.trim().is_empty()) {
        diagnose("", excerpt(span));
    }
}

fn excerpt(Span { line, column, length, text }: &Span) -> String {
    let byte = |letters: usize| text.char_indices().nth(letters).map_or(text.len(), |(at, _)| at);
    let marked = column
        .map_or(text.len() - text.trim_start().len()..text.len(), |first| byte(first - 1)..byte(first - 1 + length));
    let snippet = Snippet::source(text).line_start(*line).annotation(AnnotationKind::Primary.span(marked));
    let renderer = Renderer::plain().term_width(textwrap::termwidth().saturating_sub(2));
    let drawing = renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]);
    // Indented, so that each message is still the only line that starts at the margin.
    drawing.lines().filter(|line| line.trim() != "|").map(|line| format!("  {line}\n")).collect()
}

fn diagnose(prefix: &str, text: impl Display) {
    for line in printable(&text.to_string()).lines() {
        // With standard error gone, there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{prefix}{line}");
    }
}
