//! `bygones direct`: the drama manager, asked once or kept running beside a game.

pub(super) mod flags;

use std::path::PathBuf;

use super::{Terminal, serve};
use crate::campaign::Campaign;
use crate::director::{Director, Method, Offer, Pool, Regiments, Save};
use crate::error::Result;
use crate::input::parse_number;
use crate::request::Session;
use crate::store::current_folder;
use flags::{OfferFlags, RuleFlags};

const SUMMARY: &str = r#"Requests:
  {"op": "act", "regiments": {"diurnal": 0.9, "synthetic": 0.1, "nocturnal": 0}}
  {"op": "offer"}                       may have "at_least", "variety", "relax", "giver", "place"
  {"op": "complete", "quest": "q7"}     may have "choice"
  {"op": "fail", "quest": "q7"}         or "close"; "add" takes a whole quest
  {"op": "pass"}                        the next offer is drawn afresh
  {"op": "quest", "quest": "q7"}        all that the pool says of a quest
  {"op": "status"}
  {"op": "save"}                        may have "path"
  {"op": "load", "path": "slot.json"}   or "save", as that request gave it
In a run's folder the world lives on, and a choice's effects are done:
  {"op": "deed", "deed": {"action": "kill", "subject": "player", "object": "c92"}}
  {"op": "advance", "years": 0.25}
  {"op": "ask", "character": "c92"}     may have "about"
  {"op": "watch", "archetype": "avenger"}
Each reply has "ok", and "error" if that is false. An "id" is sent back.
It answers all the requests of `bygones serve` too."#;

/// Offer quests that suit a player
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones direct offer runs/village --player 0.8,0.2,0.1")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make one offer
    #[command(after_help = "Example:\n  bygones direct offer runs/village --player 0.8,0.2,0.1 --one-per-giver")]
    Offer {
        /// The player's diurnal, synthetic and nocturnal weights, each from 0 to 1 [default: a new player]
        #[arg(long, value_name = "D,S,N", value_parser = parse_player, allow_hyphen_values = true)]
        player: Option<Regiments>,
        /// Quests that the player has completed, in order
        #[arg(long, value_name = "ID", value_delimiter = ',')]
        completed: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
    /// Answer a game's requests: a line of JSON on standard output for each on standard input
    #[command(after_help = format!("{}\n\nExample:\n  echo '{{\"op\": \"offer\"}}' | bygones direct serve runs/village", SUMMARY))]
    Serve {
        /// How far each action moves the player, up to 1 [default: 0.05]
        #[arg(long, value_name = "0..1", value_parser = flags::parse_share)]
        alpha: Option<f64>,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
struct Common {
    /// The quests: a JSON file, a spreadsheet or a run folder
    pool: PathBuf,
    #[command(flatten)]
    offer: OfferFlags,
    #[command(flatten)]
    rules: RuleFlags,
    /// When the rules cannot be met, offer what can be, rather than fail
    #[arg(long)]
    relax: bool,
    /// Go on from a player's save
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    load: Option<PathBuf>,
    /// Makes the offers repeatable [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Common {
    /// Without `has_world`, a run's quests are a plain pool, unless a save has made them something else.
    fn campaign(&self, alpha: Option<f64>, has_world: bool, terminal: &Terminal) -> Result<Campaign> {
        let mut options = self.offer.apply_to(Default::default())?.relax(self.relax);
        options.alpha = alpha.unwrap_or(options.alpha);
        let save = self.load.as_ref().map(Save::open).transpose()?;
        let repeats_itself = !has_world && options.variety == 0.0 && options.search == Method::Default;
        let seed = if save.is_some() || repeats_itself { self.seed.unwrap_or(0) } else { terminal.seed(self.seed) };
        let mut campaign = match has_world || save.as_ref().is_some_and(|save| save.world.is_some()) {
            true => Campaign::open(&current_folder(), &self.pool, options, seed)?,
            false => Director::new(Pool::open(&self.pool)?, options, seed)?.into(),
        };
        campaign.set_rules(self.rules.add_to(campaign.director().pool())?)?;
        save.map_or(Ok(()), |save| campaign.load(save))?;
        terminal.warn_of(&[campaign.take_warnings(), campaign.director().pool().warnings()].concat());
        if let Some(first) = campaign.director().missing_quests().next() {
            let count = campaign.director().missing_quests().count();
            terminal.warn(format!("the pool lacks {count} of the save's completed quests, such as `{first}`"));
        }
        Ok(campaign)
    }
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    match args.command {
        Command::Offer { player, completed, common } => {
            let mut director = common.campaign(None, false, terminal)?.director().clone();
            completed.iter().try_for_each(|quest| director.complete(quest, None))?;
            player.map_or(Ok(()), |player| director.set_player(player))?;
            let offer = director.offer()?;
            terminal.result(&offer, || describe(&offer, &director))
        }
        Command::Serve { alpha, common } => {
            let session = Session::new(current_folder()).with_campaign(common.campaign(alpha, true, terminal)?);
            serve::answer_lines(session, terminal)
        }
    }
}

fn parse_player(text: &str) -> Result<Regiments, String> {
    // With `;` between the weights, `,` is the decimal mark.
    let text = if text.contains(';') { text.replace(',', ".").replace(';', ",") } else { text.to_owned() };
    let text = text.replace(" %", "%");
    let parts = text.split([',', ' ', '[', ']', '(', ')']).filter(|part| !part.is_empty());
    match parts.map(parse_number).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[diurnal, synthetic, nocturnal])
            if [diurnal, synthetic, nocturnal].iter().all(|weight| (0.0..=1.0).contains(weight)) =>
        {
            Ok(Regiments::new(diurnal, synthetic, nocturnal))
        }
        _ => Err("give three weights from 0 to 1, diurnal, synthetic and nocturnal, such as 0.8,0.2,0.1".to_owned()),
    }
}

fn describe(offer: &Offer, director: &Director) -> String {
    if offer.quests.is_empty() {
        return "No quest is open.".to_owned();
    }
    let width = offer.quests.iter().map(|id| id.chars().count()).fold("quest".len(), usize::max);
    let mut text = format!("{:width$}  diurnal  synthetic  nocturnal  distance\n", "quest");
    for quest in offer.quests.iter().filter_map(|id| director.pool().quest(id)) {
        let Regiments { diurnal, synthetic, nocturnal } = quest.regiments;
        let distance =
            director.player().map_or("-".to_owned(), |player| format!("{:.3}", player.distance(quest.regiments)));
        let name = quest.text("name").unwrap_or_default();
        let row =
            format!("{:width$}  {diurnal:7.2}  {synthetic:9.2}  {nocturnal:9.2}  {distance:>8}  {name}", quest.id);
        text = text + row.trim_end() + "\n";
    }
    text + &offer.distance.map_or_else(
        || "The player has yet to act, so these are spread over the regiments. --player says who they are.".to_owned(),
        |distance| format!("Mean distance from the player: {distance:.3}"),
    )
}
