//! The player's path: the journal on the way, and the account at the end.

use super::screen::{Screen, Style};
use crate::director::{Choice, Regiments};
use crate::english::sentence;
use crate::error::Result;
use crate::play::ending::{Fate, WAYS, fates, mean, verdict, what_is_left};
use crate::play::{Game, Step};

const BAR: usize = 20;
pub(super) fn deed(choice: &Choice) -> String {
    sentence(if choice.text.trim().is_empty() { &choice.id } else { &choice.text }).replace('\n', " ")
}

pub(super) fn journal(game: &Game, screen: &Screen) -> Result<()> {
    let path = game.path();
    if path.is_empty() {
        return screen.paragraph("Your journal is still empty.");
    }
    for (Step { errand, choice }, level) in path.iter().zip(1..) {
        let label = format!("{level:3}. ");
        screen.gap()?;
        screen.line(Style::Bold, &label, &format!("{}, for {}", errand.title(), errand.giver.name))?;
        let done = choice.as_ref().map_or_else(|| sentence(&errand.outline.objective), deed);
        let outcome = choice.as_ref().map(|choice| choice.outcome.trim()).filter(|outcome| !outcome.is_empty());
        screen.line(Style::Faint, &" ".repeat(label.len()), &format!("You chose: {done}"))?;
        outcome.map_or(Ok(()), |outcome| screen.line(Style::Plain, &" ".repeat(label.len()), &sentence(outcome)))?;
    }
    Ok(())
}

pub(super) fn close(game: &Game, screen: &Screen) -> Result<()> {
    let (path, title) = (game.path(), &game.village.title);
    screen.heading(&format!("Your path through {title}"), '=')?;
    journal(game, screen)?;
    let fates = fates(game);
    if !fates.is_empty() {
        screen.heading("Five years on", '-')?;
    }
    for Fate { name, news, line } in fates {
        screen.gap()?;
        screen.line(Style::Bold, "", &name)?;
        news.into_iter()
            .chain(line.map(|line| format!("“{line}”")))
            .try_for_each(|text| screen.line(Style::Plain, "  ", &text))?;
    }
    screen.paragraph(&verdict(&path, title))?;
    screen.gap()?;
    for (((verb, ..), name), weight) in WAYS.iter().zip(Regiments::NAMES).zip(mean(&path).weights()) {
        let filled = (weight * BAR as f64).round() as usize;
        let bar = "#".repeat(filled) + &".".repeat(BAR.saturating_sub(filled));
        screen.line(Style::Plain, &format!("  {verb:10}"), &format!("{bar} {weight:.2} {name}"))?;
    }
    screen.paragraph(&what_is_left(game, &path))?;
    screen.paragraph("Play again with --new, and others will come to you.")
}
