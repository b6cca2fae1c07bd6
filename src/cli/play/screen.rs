//! Wrapped prose out, and lines in.

use std::env;
use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::cli::terminal::{Terminal, printable};
use crate::error::{Error, Result};

const WIDEST: usize = 78;
const NARROWEST: usize = 24;
const MAX_ANSWER_BYTES: u64 = 4096;
const INTERRUPT_CHECK: Duration = Duration::from_millis(50);

/// Why a game stops before its end.
pub(super) enum Halt {
    /// The player quit, or their input ended.
    Left,
    Interrupted,
    Fault(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    Plain = 0,
    Bold = 1,
    Faint = 2,
}

pub(super) struct Screen<'a> {
    pub terminal: &'a Terminal,
    styled: bool,
    /// A person is typing, and the terminal shows what they type.
    live: bool,
    lines: Option<Receiver<String>>,
    interrupted: &'static AtomicBool,
}

impl<'a> Screen<'a> {
    pub fn new(terminal: &'a Terminal) -> Self {
        let on_terminal = io::stdout().is_terminal() && !terminal.json;
        let plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        // A console that names no TERM, as on Windows, may not know the escapes.
        let styled = on_terminal && !plain && env::var_os("TERM").is_some_and(|name| name != "dumb");
        let live = on_terminal && io::stdin().is_terminal();
        Self { terminal, styled, live, lines: None, interrupted: terminal.watch_for_interrupt() }
    }

    pub fn width(&self) -> usize {
        if io::stdout().is_terminal() {
            textwrap::termwidth().saturating_sub(1).clamp(NARROWEST, WIDEST)
        } else {
            WIDEST
        }
    }

    /// Wraps `text`, starting its first line with `label` and the rest with as many spaces.
    pub fn line(&self, style: Style, label: &str, text: &str) -> Result<()> {
        let (text, hang) = (printable(text).replace('\t', " "), " ".repeat(label.chars().count()));
        let layout = textwrap::Options::new(self.width()).word_splitter(textwrap::WordSplitter::NoHyphenation);
        let wrapped = textwrap::fill(&text, layout.initial_indent(label).subsequent_indent(&hang));
        match style {
            Style::Bold | Style::Faint if self.styled => self.show(&format!("\x1b[{}m{wrapped}\x1b[0m\n", style as u8)),
            _ => self.show(&format!("{wrapped}\n")),
        }
    }

    pub fn gap(&self) -> Result<()> {
        self.show("\n")
    }

    pub fn paragraph(&self, text: &str) -> Result<()> {
        self.gap()?;
        self.line(Style::Plain, "", text)
    }

    pub fn heading(&self, text: &str, underline: char) -> Result<()> {
        self.gap()?;
        self.line(Style::Bold, "", text)?;
        let length = textwrap::core::display_width(text).min(self.width());
        self.line(Style::Faint, "", &underline.to_string().repeat(length))
    }

    /// Lets a person finish reading before more scrolls by. A script is not kept waiting.
    pub fn pause(&mut self) -> Result<(), Halt> {
        if !self.live {
            return Ok(());
        }
        self.gap()?;
        if super::menu::is_quit(&self.ask("(Press Enter) ")?) { Err(Halt::Left) } else { Ok(()) }
    }

    pub fn ask(&mut self, prompt: &str) -> Result<String, Halt> {
        self.show(prompt)?;
        let lines = self.lines.get_or_insert_with(read_lines);
        let answer = loop {
            if self.interrupted.load(Ordering::Relaxed) {
                break Err(Halt::Interrupted);
            }
            match lines.recv_timeout(INTERRUPT_CHECK) {
                Ok(line) => break Ok(line),
                Err(RecvTimeoutError::Disconnected) => break Err(Halt::Left),
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        match &answer {
            Ok(_) if self.live => {}
            Ok(line) => self.show(&(printable(line) + "\n"))?,
            Err(_) => self.gap()?,
        }
        answer
    }

    /// Under `--json`, standard output is kept for the record of the game.
    fn show(&self, text: &str) -> Result<()> {
        if self.terminal.json {
            self.terminal.note(text);
            return Ok(());
        }
        self.terminal.print(text)
    }
}

/// Reads on a thread of its own, since Ctrl-C does not end a read.
fn read_lines() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        let mut line = Vec::new();
        while input.by_ref().take(MAX_ANSWER_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
            let cut_short = line.len() as u64 == MAX_ANSWER_BYTES && !line.ends_with(b"\n");
            let text = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
            if sender.send(text).is_err() || cut_short && input.skip_until(b'\n').is_err() {
                return;
            }
            line.clear();
        }
    });
    receiver
}
