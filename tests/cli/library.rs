//! The public API, used as a game would use it, and held to what the command gives.

use std::ops::ControlFlow;

use bygones::{
    Edits, ErrorKind, File, Format, GenerateOptions, Generator, Profiles, Project, Run, RunFolder, Setting, Stage,
    TellOptions, Theme, World,
};
use serde_json::json;

use crate::support::Scratch;

const TOWN: &str = r#"{ "name": "town", "budget": 20, "cast": { "size": 8 },
    "world": { "rules": "society", "width": 12, "height": 12, "founders": 30, "years": 40 },
    "goals": [{ "archetype": "benefactor", "at_least": 1 }, { "archetype": "feud", "at_most": 50 }] }"#;

fn town(seed: u64) -> Run {
    bygones::generate(&Setting::parse(TOWN).unwrap(), seed).unwrap()
}

fn telling(change: impl FnOnce(&mut TellOptions)) -> TellOptions {
    let mut options = TellOptions::default();
    change(&mut options);
    options
}

fn project_of(files: Vec<File>) -> Project {
    Project::in_memory(files.into_iter().map(|file| (format!("run/{}", file.name), file.bytes)))
}

#[test]
fn a_run_in_memory_is_the_folder_that_the_command_writes() {
    let scratch = Scratch::new();
    scratch.write("town.json", TOWN);
    scratch.run("generate town.json --seed 4 --out run --format csv,dot,ink,json,obsidian");
    let mut run = town(4);
    assert_eq!(run.cast_json(), scratch.read("run/cast.json"));
    let formats = vec![Format::Csv, Format::Dot, Format::Ink, Format::JsonSchema, Format::Obsidian];
    run.tell(telling(|options| options.formats = formats)).unwrap();
    let files = run.files().unwrap();
    assert!(files.len() > 40, "{}", files.len());
    for file in files {
        assert!(scratch.read(&format!("run/{}", file.name)).as_bytes() == file.bytes, "{}", file.name);
    }
}

#[test]
fn edits_and_rewordings_last_through_files_in_memory() {
    let mut run = town(1);
    let who = run.featured().next().unwrap().clone();
    let mut edits = Edits::default();
    edits.rename(&who.id, "Maud Harrow");
    edits.replace(&who.backstory[0].id, "Nobody asks about the knife.");
    run.tell(telling(|options| (options.edits, options.reword) = (Some(edits), vec![who.id.clone()]))).unwrap();
    let edited = run.cast().character("maud harrow").unwrap();
    assert!(edited.story().contains("Nobody asks about the knife."), "{}", edited.story());

    let again = Run::open(&project_of(run.files().unwrap()), "run", TellOptions::default()).unwrap();
    assert_eq!((again.cast(), again.quests()), (run.cast(), run.quests()));
    assert_eq!(again.files().unwrap(), run.files().unwrap());
}

#[test]
fn a_telling_that_fails_leaves_the_run_as_it_was() {
    let mut run = town(1);
    let before = run.files().unwrap();
    let station = Theme::open(&Project::default(), "station").unwrap();
    let options = telling(|options| {
        (options.words, options.theme, options.reword) = (Some(30), Some(station), vec!["Nobody Atall".to_owned()]);
    });
    assert!(run.tell(options).unwrap_err().to_string().contains("Nobody Atall"));
    assert!(run.tell(telling(|options| options.words = Some(0))).unwrap_err().to_string().contains("words: 0"));
    assert_eq!(run.files().unwrap(), before);
}

#[test]
fn progress_comes_in_order_and_any_stage_can_be_cancelled() {
    let generator = || Generator::new(&Setting::parse(TOWN).unwrap(), 1, GenerateOptions::default()).unwrap();
    let mut seen = Vec::new();
    let watch = |progress: bygones::Progress| {
        seen.push((progress.stage, progress.done));
        ControlFlow::Continue(())
    };
    assert_eq!(generator().run(watch).unwrap().cast(), town(1).cast());
    let stages: Vec<_> = seen.chunk_by(|one, next| one.0 == next.0).collect();
    assert!(stages.iter().map(|stage| stage[0].0).eq([Stage::Tuning, Stage::ChoosingWorld, Stage::Telling]));
    assert!(stages.iter().all(|stage| stage.is_sorted_by_key(|step| step.1)) && stages[0].last().unwrap().1 > 10);
    assert!(stages[2].iter().map(|step| step.1).eq(0..=5));
    for step in stages.iter().map(|stage| stage[0]).chain([(Stage::Telling, 3)]) {
        let stop = |progress: bygones::Progress| {
            if (progress.stage, progress.done) == step { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        assert_eq!(generator().run(stop).unwrap_err().kind(), ErrorKind::Interrupted);
    }
}

#[test]
fn a_folder_loses_neither_another_run_nor_the_writers_edits() {
    let scratch = Scratch::new();
    let path = scratch.path("run");
    let mut run = town(1);
    RunFolder::create(&path).unwrap().save(&mut run).unwrap();
    let refusal = RunFolder::open(&path).unwrap().save(&mut town(2)).unwrap_err();
    assert!(refusal.to_string().contains("holds another run"), "{refusal}");
    assert_eq!(scratch.read("run/cast.json"), run.cast_json());

    let typed = "{ \"title\": \"Ford\" } // Keep this short.";
    scratch.write("run/edits.json", typed);
    let (mut run, folder) = RunFolder::load(&path, TellOptions::default()).unwrap();
    folder.save(&mut run).unwrap();
    assert_eq!(scratch.read("run/edits.json"), typed);

    let mut edits = run.edits().clone();
    edits.rename("c1", "Maud Harrow");
    run.tell(telling(|options| options.edits = Some(edits))).unwrap();
    folder.save(&mut run).unwrap();
    drop(folder);
    assert_eq!(scratch.read("run/edits.old-1.json"), typed);
    scratch.run("tell run");
    assert_eq!(scratch.read("run/cast.json"), run.cast_json());
    assert_eq!((&*run.cast().title, &*run.cast().characters[1].name), ("Ford", "Maud Harrow"));
}

#[test]
fn a_world_is_the_same_in_any_steps_and_through_any_copies() {
    // The rats have one layout for small maps and another for large ones. `feud` cannot be counted as events pass.
    let rats = |side: u32| {
        let goals = json!([{ "archetype": "avenger", "maximize": true }, { "archetype": "survivor", "count": 9 }]);
        json!({ "budget": 80, "world": { "width": side, "height": side, "founders": 30, "days": 150 }, "goals": goals })
    };
    for text in [rats(10).to_string(), rats(20).to_string(), TOWN.replace("40 }", "90 }")] {
        let setting = Setting::parse(&text).unwrap();
        let profiles = bygones::generate(&setting, 1).unwrap().profiles().unwrap();
        let mut born = 0;
        for seed in 0..4 {
            let mut straight = World::new(&setting, &profiles, seed).unwrap();
            let mut stepped = straight.clone();
            straight.step(u32::MAX).unwrap();
            let mut characters = vec![stepped.tally().characters];
            for days in (0..).map(|step| step * step % 23) {
                stepped.step(days).unwrap();
                characters.push(stepped.tally().characters);
                stepped = if days % 4 == 1 {
                    World::from_json(&stepped.to_json().unwrap()).unwrap()
                } else {
                    stepped.clone()
                };
                if stepped.is_over() {
                    break;
                }
            }
            assert!(characters.is_sorted(), "{characters:?}");
            born += characters[characters.len() - 1] - characters[0];
            assert_eq!(stepped.tally(), straight.tally(), "{text}");
            let events = |world: &World| {
                serde_json::from_str::<serde_json::Value>(&world.to_json().unwrap()).unwrap()["events"].take()
            };
            assert!(events(&stepped) == events(&straight), "{text}");
        }
        assert!(born > 50, "only {born} births were stepped through: {text}");
    }
}

#[test]
fn a_worlds_tally_is_what_sifting_its_log_finds() {
    let setting = Setting::parse(&TOWN.replace("feud", "traitor")).unwrap();
    let mut world = World::new(&setting, &town(1).profiles().unwrap(), 3).unwrap();
    let mut found = 0;
    while !world.is_over() {
        world.step(20).unwrap();
        let log = world.event_log().unwrap();
        let findings = log.sift(&["benefactor", "traitor"]).unwrap();
        let counts = ["benefactor", "traitor"].map(|name| findings.of(name).len());
        assert_eq!(world.tally().counts, counts, "day {}", world.day());
        found += counts[0] + counts[1];
    }
    assert!(found > 0);
}

#[test]
fn a_stored_world_that_was_changed_or_is_newer_is_refused() {
    let text = World::new(&Setting::parse(TOWN).unwrap(), &town(1).profiles().unwrap(), 1).unwrap().to_json().unwrap();
    for (from, to, message) in
        [("\"living\":[0", "\"living\":[999", "changed since"), ("{\"version\":1", "{\"version\":2", "newer bygones")]
    {
        let error = World::from_json(&text.replacen(from, to, 1)).err().unwrap();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn given_profiles_skip_the_search() {
    let (setting, run) = (Setting::parse(TOWN).unwrap(), town(1));
    let mut options = GenerateOptions::default();
    options.from = Some(Profiles::open(&project_of(run.files().unwrap()), "run", &setting).unwrap());
    let no_tuning = |progress: bygones::Progress| {
        if progress.stage == Stage::Tuning { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let another = Generator::new(&setting, 2, options).unwrap().run(no_tuning).unwrap();
    assert_eq!(another.profiles().unwrap(), run.profiles().unwrap());
    assert_ne!(another.cast(), run.cast());
}

#[test]
fn profiles_are_refused_by_the_other_rule_set() {
    let (rats, profiles) = (Setting::built_in("revenge").unwrap(), town(1).profiles().unwrap());
    assert!(World::new(&rats, &profiles, 1).err().unwrap().to_string().contains("other rule set"));
    let mut options = GenerateOptions::default();
    options.from = Some(profiles);
    assert!(Generator::new(&rats, 1, options).is_err());
}

#[test]
fn a_public_story_has_no_secret_sentence() {
    let fixture = Project::folder(env!("CARGO_MANIFEST_DIR"));
    let by_beats = Run::open(&fixture, "tests/fixtures/run-1", TellOptions::default()).unwrap();
    let mut by_plots = town(1);
    by_plots.tell(telling(|options| options.cast = Some(100))).unwrap();
    let mut secrets = 0;
    for who in by_beats.featured().chain(by_plots.featured()) {
        let hidden: Vec<_> =
            who.backstory.iter().filter(|sentence| sentence.secret).map(|one| &one.wording.text).collect();
        let is_told = |text: &&String| who.public_backstory.iter().any(|open| open.wording.text == **text);
        assert!(hidden.iter().all(|text| is_told(text) || !who.public_story().contains(*text)), "{}", who.name);
        assert!(!hidden.is_empty() || who.public_story() == who.story(), "{}", who.name);
        secrets += hidden.len();
    }
    assert!(secrets > 0);
}
