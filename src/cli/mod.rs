//! The command line: one file a command. Only this module prints, exits, draws progress or handles signals.

mod advance;
mod check;
mod compare;
mod direct;
mod evolve;
mod experiment;
mod explore;
mod generate;
mod init;
mod list;
mod play;
mod quest;
mod rules;
mod schema;
mod serve;
mod shell;
mod sift;
mod simulate;
mod studio;
mod tell;
mod terminal;
mod told;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{ErrorKind, Result};
use terminal::Terminal;

/// Say what cast you need, and get characters whose pasts really happened.
#[derive(Parser)]
#[command(name = "bygones", version, after_help = "Examples:\n  bygones studio my-game\n  bygones generate village")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    terminal: Terminal,
}

#[derive(Subcommand)]
enum Command {
    Studio(studio::Args),
    Generate(generate::Args),
    Tell(tell::Args),
    Advance(advance::Args),
    Init(init::Args),
    Check(check::Args),
    Rules(rules::Args),
    List(list::Args),
    Schema(schema::Args),
    Play(play::Args),
    Direct(direct::Args),
    Serve(serve::Args),
    Quest(quest::Args),
    Evolve(evolve::Args),
    Simulate(simulate::Args),
    Sift(sift::Args),
    Experiment(experiment::Args),
    Explore(explore::Args),
    Compare(compare::Args),
    /// Print a script that completes commands and flags in your shell
    #[command(after_help = "Example:\n  source <(bygones completions bash)")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

fn dispatch(command: Command, terminal: &Terminal) -> Result<()> {
    terminal.start_threads()?;
    match command {
        Command::Studio(args) => studio::run(args, terminal),
        Command::Generate(args) => generate::run(args, terminal),
        Command::Tell(args) => tell::run(args, terminal),
        Command::Advance(args) => advance::run(args, terminal),
        Command::Init(args) => init::run(args, terminal),
        Command::Check(args) => check::run(args, terminal),
        Command::Rules(args) => rules::run(args, terminal),
        Command::List(args) => list::run(args, terminal),
        Command::Schema(args) => schema::run(args, terminal),
        Command::Play(args) => play::run(args, terminal),
        Command::Direct(args) => direct::run(args, terminal),
        Command::Serve(args) => serve::run(args, terminal),
        Command::Quest(args) => quest::run(args, terminal),
        Command::Evolve(args) => evolve::run(args, terminal),
        Command::Simulate(args) => simulate::run(args, terminal),
        Command::Sift(args) => sift::run(args, terminal),
        Command::Experiment(args) => experiment::run(args, terminal),
        Command::Explore(args) => explore::run(args, terminal),
        Command::Compare(args) => compare::run(args, terminal),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "bygones", &mut script);
            terminal.print(String::from_utf8_lossy(&script))
        }
    }
}

/// Runs the `bygones` command on this process's arguments.
pub fn run_command_line() -> ExitCode {
    let program = std::env::current_exe().map_or_else(|_| "bygones".into(), OsString::from);
    ExitCode::from(run_command_line_as(vec![program], std::env::args_os().skip(1).collect()))
}

/// Runs the command inside another program, and returns its exit code. The words of `launcher` start it anew.
pub fn run_command_line_as(launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    let CommandLine { command, terminal } =
        CommandLine::parse_from([OsString::from("bygones")].into_iter().chain(arguments));
    let terminal = Terminal { launcher, ..terminal };
    let Err(error) = dispatch(command, &terminal) else { return 0 };
    terminal.error(&error);
    match error.kind() {
        ErrorKind::Failed => 1,
        ErrorKind::Input => 2,
        ErrorKind::GoalsUnmet => 3,
        ErrorKind::Interrupted => 130,
    }
}
