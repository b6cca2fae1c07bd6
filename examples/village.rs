//! Makes a village, prints a story and directs a quest: `cargo run --example village --no-default-features`.

use bygones::director::{Director, Options, Regiments};

fn main() -> bygones::Result<()> {
    let run = bygones::generate(&bygones::Setting::built_in("village")?, 1)?;
    if let Some(character) = run.featured().next() {
        println!("{}\n", character.story());
    }

    let mut director = Director::new(run.pool()?, Options::default(), 1)?;
    director.act(Regiments::new(0.1, 0.9, 0.2))?; // The player made peace between two neighbours.
    let offer = director.offer()?;
    for quest in run.quests().iter().filter(|quest| offer.quests.first() == Some(&quest.id)) {
        let (outline, choice) = (&quest.outline, &quest.choices[0]);
        println!(
            "{}: \"{}\"\n\n> {}\n\n{}",
            outline.quest_giver.name, outline.description, choice.text, choice.outcome
        );
        director.complete(&quest.id, Some(&choice.id))?;
    }
    Ok(())
}
