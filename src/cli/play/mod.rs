//! `bygones play`: the drama manager paper's five-level text adventure, set in a generated run.

mod account;
mod menu;
mod scenes;
mod screen;

use std::path::PathBuf;

use super::Terminal;
use super::direct::flags::OfferFlags;
use crate::error::{Error, ErrorKind, Result};
use crate::play::{Game, SavedGame, Village, ending};
use crate::store::{GameFile, current_folder};
use screen::{Halt, Screen};

/// Play a text adventure among a run's people, with quests that follow how you play
#[derive(clap::Args)]
#[command(after_help = "The game is saved after every move. Run the same command again to go on.\n\n\
                        Example:\n  bygones generate village --out runs/village\n  bygones play runs/village")]
pub(super) struct Args {
    /// A run folder, or a JSON pool whose quests each have an objective
    run: PathBuf,
    /// Where the game is kept [default: save.json in the run folder, or POOL.save.json]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Begin again. The last game is kept beside the new one
    #[arg(long)]
    new: bool,
    /// How many quests make a game [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    levels: Option<u16>,
    #[command(flatten)]
    offer: OfferFlags,
    /// Makes a new game repeatable [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let village = Village::open(&current_folder(), &args.run)?;
    let usual = if args.run.is_dir() { args.run.join("save.json") } else { args.run.with_extension("save.json") };
    let mut slot = GameFile::new(args.save.clone().unwrap_or(usual));
    let saved = if args.new { None } else { slot.read(&village)? };
    let resumed = saved.is_some();
    let mut progress = match saved {
        Some(progress) => progress,
        None => SavedGame::new(&village, terminal.seed(args.seed)),
    };
    if args.seed.is_some_and(|seed| seed != progress.director.seed) {
        let (path, seed) = (slot.path().display(), progress.director.seed);
        return Err(Error::input(format!("{path} holds a game with seed {seed}; drop --seed to go on, or pass --new")));
    }
    progress.levels = args.levels.unwrap_or(progress.levels);
    progress.options = args.offer.apply_to(progress.options)?;
    let mut game = Game::new(&village, progress, &current_folder())?;
    terminal.warn_of(&game.take_warnings());
    if args.new {
        slot.set_aside()?.inspect(|kept| terminal.note(format!("The last game is now {}.", kept.display())));
    }
    if !resumed {
        slot.write(&game.progress())
            .map_err(|error| Error::input(format!("{error}; keep the game elsewhere with --save")))?;
    }

    let mut screen = Screen::new(terminal);
    let halt = scenes::play(&mut game, resumed, &mut screen, &mut slot).err();
    if let Some(Halt::Fault(error)) = halt {
        return Err(error);
    }
    if terminal.json {
        terminal.print_json(&ending::Summary::of(&game))?;
    }
    let Some(halt) = halt else { return Ok(()) };
    slot.flush(&game.progress())?;
    let command = if args.new { "the same command without --new" } else { "the same command" };
    let farewell = format!("Your game is saved in {}. To go on, run {command}.", slot.path().display());
    if matches!(halt, Halt::Interrupted) {
        return Err(Error::new(ErrorKind::Interrupted, farewell));
    }
    screen.paragraph(&farewell)
}
