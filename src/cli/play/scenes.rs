//! What the player sees: the arrival, the square where quests are offered, and each giver's door.

use super::account;
use super::menu::{self, Answer};
use super::screen::{Halt, Screen, Style};
use crate::director::Choice;
use crate::english::{listed, sentence};
use crate::error::Result;
use crate::play::{Aftermath, Errand, Game, Person};
use crate::quest::outline::Entry;
use crate::store::GameFile;

const HELP: [(&str, &str); 6] = [
    ("1 2 3", "Choose. A name or a few words from a choice will do as well."),
    ("a", "Ask around about the person you are with."),
    ("b", "Go back without deciding."),
    ("j", "Read your journal."),
    ("l", "Look at the choices again."),
    ("q", "Quit. The game is saved after every move."),
];

/// Plays until the game is over, or says why it stopped sooner.
pub(super) fn play(game: &mut Game, resumed: bool, screen: &mut Screen, slot: &mut GameFile) -> Result<(), Halt> {
    if !game.is_over() {
        arrive(game, resumed, screen)?;
    }
    while !game.is_over() {
        let Some(errand) = game.visiting() else {
            game.visit(&square(game, screen)?);
            keep(game, screen, slot);
            continue;
        };
        let Some(place) = visit(&errand, game, screen)? else {
            game.leave();
            keep(game, screen, slot);
            continue;
        };
        let choice = errand.quest.choices.get(place);
        let aftermath = game.complete(&errand, choice)?;
        keep(game, screen, slot);
        conclude(&errand, choice, aftermath, screen)?;
        screen.pause()?;
    }
    account::close(game, screen)?;
    Ok(slot.flush(&game.progress())?)
}

/// A save that fails must not end the game: the next may succeed.
fn keep(game: &Game, screen: &Screen, slot: &mut GameFile) {
    slot.write(&game.progress()).unwrap_or_else(|error| screen.terminal.warn(error));
}

fn arrive(game: &Game, resumed: bool, screen: &Screen) -> Result<()> {
    let title = &game.village.title;
    screen.heading(&title.to_uppercase(), '=')?;
    if resumed && game.level() > 1 {
        screen.paragraph(&format!("You are back in {title}, where you left off."))?;
        return account::journal(game, screen);
    }
    let census = game.village.census.filter(|(living, ever)| *living > 1 && ever - living > 1);
    let census = census.map(|(living, ever)| format!(" It is home to {living}, and remembers {} more.", ever - living));
    screen.paragraph(&format!(
        "You come to {title} as a stranger.{} Much has happened here, and little of it is over. A stranger owes \
         nobody anything, so people will ask of you what they cannot ask of each other. How you answer decides who \
         comes to you next.",
        census.unwrap_or_default()
    ))
}

/// Offers this level's quests, and gives the one that the player goes to hear.
fn square(game: &Game, screen: &mut Screen) -> Result<Errand, Halt> {
    let mut errands = game.offer()?;
    let entries = errands.iter().map(|errand| {
        let (title, wish) = errand.teaser();
        let sequel = game.prequel(errand).map(|earlier| format!(" (follows {})", earlier.title())).unwrap_or_default();
        format!("{title}{sequel}\n{}\n{wish}", errand.giver.introduction())
    });
    let entries: Vec<String> = entries.collect();
    screen.heading(&format!("Level {} of {}", game.level(), game.levels), '=')?;
    let menu = Menu { question: "Whom will you go to?", entries: &entries, keys: "j journal, q quit, ? help" };
    menu.show(screen)?;
    loop {
        match menu.ask(game, screen)? {
            Answer::Entry(place) => return Ok(errands.swap_remove(place)),
            _ => {
                screen.line(Style::Plain, "", "You are not with anyone yet. Go to someone first; you can come back.")?
            }
        }
    }
}

/// Hears a giver out, and gives the place of the player's choice, or `None` if they go back.
fn visit(errand: &Errand, game: &Game, screen: &mut Screen) -> Result<Option<usize>, Halt> {
    let Errand { quest, outline, giver, .. } = errand;
    screen.heading(&errand.title(), '-')?;
    let met = game.has_met(errand);
    let opening =
        if met { format!("You go back to {}.", giver.name) } else { format!("You find {}.", giver.introduction()) };
    screen.paragraph(&opening)?;
    if let Some(place) = outline.quest_giver.given_location() {
        screen.line(Style::Faint, "Where:   ", &sentence(place))?;
    }
    if let Some(summary) = giver.summary.as_deref().filter(|_| !met) {
        screen.line(Style::Faint, "Repute:  ", &sentence(summary))?;
    }
    for speech in game.greeting(errand).iter().chain([&outline.description]).filter(|speech| !speech.trim().is_empty())
    {
        screen.gap()?;
        screen.line(Style::Plain, "  ", &format!("“{}”", speech.trim()))?;
    }
    screen.gap()?;
    screen.line(Style::Plain, "Asked:   ", &sentence(&outline.objective))?;
    if !outline.first_tasks.is_empty() {
        screen.line(Style::Plain, "First:   ", &sentence(&listed(&outline.first_tasks)))?;
    }
    let rewards: Vec<String> = outline.reward.iter().filter_map(Entry::as_reward).collect();
    if !rewards.is_empty() {
        screen.line(Style::Plain, "Offered: ", &sentence(&listed(&rewards)))?;
    }
    let mut entries: Vec<String> = quest.choices.iter().map(account::deed).collect();
    if entries.is_empty() {
        entries.push("Do as you are asked.".to_owned());
    }
    let menu = Menu { question: "What will you do?", entries: &entries, keys: "a ask around, b go back, ? help" };
    menu.show(screen)?;
    loop {
        match menu.ask(game, screen)? {
            Answer::Entry(place) => return Ok(Some(place)),
            Answer::Back => return Ok(None),
            _ => ask_around(giver, screen).and_then(|()| menu.show(screen))?,
        }
    }
}

fn ask_around(person: &Person, screen: &Screen) -> Result<()> {
    if person.past.is_empty() && person.voice.is_empty() {
        return screen.paragraph(&format!("You ask around, but nobody has more to tell of {}.", person.name));
    }
    screen.heading(&format!("What is said of {}", person.name), '-')?;
    person.past.iter().try_for_each(|paragraph| screen.paragraph(paragraph))?;
    if !person.voice.is_empty() {
        screen.paragraph(&format!("{} has been heard to say:", person.name))?;
    }
    person.voice.iter().try_for_each(|line| screen.line(Style::Plain, "  ", &format!("“{line}”")))
}

fn conclude(errand: &Errand, choice: Option<&Choice>, aftermath: Aftermath, screen: &Screen) -> Result<()> {
    let outcome = choice.map(|choice| choice.outcome.trim()).filter(|outcome| !outcome.is_empty());
    screen.paragraph(
        &outcome.map_or_else(|| format!("It is done, and {} will remember it.", errand.giver.name), sentence),
    )?;
    if !aftermath.at_once.is_empty() {
        screen.paragraph(&aftermath.at_once.join(" "))?;
    }
    let Some((date, talk)) = aftermath.later else { return Ok(()) };
    screen.paragraph(&format!("Half a year passes. It is {date}."))?;
    talk.iter().try_for_each(|news| screen.line(Style::Faint, "  - ", news))
}

struct Menu<'a> {
    question: &'a str,
    /// An entry of several lines has a title first.
    entries: &'a [String],
    keys: &'a str,
}

impl Menu<'_> {
    fn show(&self, screen: &Screen) -> Result<()> {
        screen.paragraph(self.question)?;
        for (entry, number) in self.entries.iter().zip(1..) {
            let label = format!("{number:3}. ");
            let titled = entry.split_once('\n');
            if titled.is_some() || number == 1 {
                screen.gap()?;
            }
            match titled {
                Some((title, rest)) => {
                    screen.line(Style::Bold, &label, title)?;
                    screen.line(Style::Plain, &" ".repeat(label.len()), rest)?;
                }
                None => screen.line(Style::Plain, &label, entry)?,
            }
        }
        screen.gap()?;
        screen.line(Style::Faint, "", &format!("Type a number, or: {}", self.keys))
    }

    /// Waits for an entry, `Ask` or `Back`, and sees to everything else.
    fn ask(&self, game: &Game, screen: &mut Screen) -> Result<Answer, Halt> {
        loop {
            match menu::understand(&screen.ask("> ")?, self.entries) {
                Ok(Answer::Quit) => return Err(Halt::Left),
                Ok(Answer::Look) => self.show(screen)?,
                Ok(Answer::Journal) => account::journal(game, screen).and_then(|()| screen.gap())?,
                Ok(Answer::Help) => {
                    HELP.iter().try_for_each(|(key, help)| screen.line(Style::Plain, &format!("  {key:7}"), help))?
                }
                Ok(answer) => return Ok(answer),
                Err(advice) => screen.line(Style::Plain, "", &advice)?,
            }
        }
    }
}
