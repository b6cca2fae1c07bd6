//! `bygones serve`: the request layer, a line at a time.

use std::io::{self, BufRead, Read};

use super::Terminal;
use crate::error::{Error, Result};
use crate::request::{self, Session};
use crate::store::current_folder;

/// Room for the save of a player who has completed the largest pool.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// Answer a program's requests to generate, tell, export and direct: a line of JSON out for each line in
#[derive(clap::Args)]
#[command(after_help = "`bygones schema request` describes every request.\n\n\
    Example:\n  echo '{\"op\": \"list\"}' | bygones serve")]
pub(super) struct Args {}

pub(super) fn run(_: Args, terminal: &Terminal) -> Result<()> {
    answer_lines(Session::new(current_folder()), terminal)
}

pub(super) fn answer_lines(mut session: Session, terminal: &Terminal) -> Result<()> {
    let mut input = io::stdin().lock();
    let unreadable = |cause| Error::failed(format!("cannot read standard input: {cause}"));
    loop {
        let mut line = Vec::new();
        let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).map_err(unreadable)?;
        let reply = if length == 0 {
            return Ok(());
        } else if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
            request::refusal(&Error::input("the line is longer than the limit of 16 MiB; send one request a line"))
                .to_string()
        } else if line.trim_ascii().is_empty() {
            continue;
        } else {
            session.answer(line)
        };
        terminal.print(format_args!("{reply}\n"))?;
    }
}
