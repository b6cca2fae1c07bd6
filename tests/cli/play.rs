use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::Scratch;

const POOL: &str = "lantern-ford.json";
const SAVE: &str = "lantern-ford.save.json";
/// Each level's first quest, and its first choice.
const WHOLE_GAME: &str = "1\n1\n1\n1\n1\n1\n1\n1\n1\n1\n";

fn with_pool() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(POOL, include_str!("../../examples/lantern-ford.json"));
    scratch
}

fn start(scratch: &Scratch, arguments: &str) -> Child {
    let mut command = scratch.command(&format!("play {arguments}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn play(scratch: &Scratch, arguments: &str, typed: impl AsRef<[u8]>) -> String {
    let mut game = start(scratch, arguments);
    game.stdin.take().unwrap().write_all(typed.as_ref()).unwrap();
    let output = game.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Types `typed`, and returns once the game has shown `awaited`.
fn play_until(game: &mut Child, typed: &str, awaited: &str) {
    game.stdin.as_mut().unwrap().write_all(typed.as_bytes()).unwrap();
    assert!(BufReader::new(game.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().contains(awaited)));
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn account(text: &str) -> &str {
    text.split_once("Your path through").expect("a closing account").1
}

#[test]
fn five_levels_end_in_an_account_of_the_path() {
    let scratch = with_pool();
    let text = play(&scratch, &format!("{POOL} --seed 1"), WHOLE_GAME);
    let first_level = text.split_once("> ").unwrap().0;
    assert!(first_level.contains("  3. ") && !first_level.contains("  4. "), "{first_level}");
    assert!(text.contains("Level 5 of 5") && !text.contains('\x1b'));
    assert!(text.lines().all(|line| line.chars().count() <= 78));
    assert_eq!(account(&text).matches("You chose: ").count(), 5);
    assert!(account(&text).contains("Lantern Ford will remember you"));
    assert_eq!(account(&play(&scratch, POOL, "")), account(&text));
}

#[test]
fn a_game_left_after_every_move_ends_as_one_played_straight_through() {
    let scratch = with_pool();
    let straight = play(&scratch, &format!("{POOL} --seed 2 --save straight.json"), WHOLE_GAME);
    let sittings: Vec<_> =
        (0..10).map(|sitting| play(&scratch, &format!("{POOL} --seed 2"), ["1\n", "1\nq\n1\n"][sitting % 2])).collect();
    assert!(unwrapped(&sittings[0]).contains(&format!("saved in {SAVE}")));
    assert_eq!(account(&sittings[9]), account(&straight));
}

#[test]
fn slips_and_detours_change_nothing() {
    let scratch = with_pool();
    let straight = play(&scratch, &format!("{POOL} --seed 3 --save straight.json"), WHOLE_GAME);
    let slips = [
        b"\n99\nxyzzy\n\xff\x1b[2J\n?\nj\nl\nb\na\n2\na\n0\nback\n",
        &[b'1'; 9000][..],
        b"\n one \r\n1.\n",
        &WHOLE_GAME.as_bytes()[4..],
    ];
    let text = play(&scratch, &format!("{POOL} --seed 3"), slips.concat());
    assert!(
        text.contains("Type a number from 1 to 3") && text.contains("journal is still empty") && !text.contains('\x1b')
    );
    assert_eq!(account(&text), account(&straight));
}

#[cfg(unix)]
#[test]
fn a_signal_loses_nothing() {
    for (signal, code) in [("-INT", Some(130)), ("-KILL", None)] {
        let scratch = with_pool();
        let mut game = start(&scratch, &format!("{POOL} --seed 1"));
        play_until(&mut game, "1\n1\n", "Level 2 of 5");
        let _still_open = game.stdin.take();
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill {signal} {}", game.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(game.wait_with_output().unwrap().status.code(), code);
        assert!(play(&scratch, POOL, "").contains("Level 2 of 5"));
    }
}

#[test]
fn two_games_on_one_save_are_both_kept() {
    let scratch = with_pool();
    let mut slow = start(&scratch, &format!("{POOL} --seed 1"));
    play_until(&mut slow, "", "Level 1 of 5");
    play(&scratch, POOL, WHOLE_GAME);
    slow.stdin.take().unwrap().write_all(b"2\n1\n").unwrap();
    assert!(
        String::from_utf8(slow.wait_with_output().unwrap().stderr).unwrap().contains("--save lantern-ford.save.2.json")
    );
    let levels = |save| scratch.read_json(save)["director"]["completed"].as_array().unwrap().len();
    assert_eq!((levels(SAVE), levels("lantern-ford.save.2.json")), (5, 1));
}

#[test]
fn a_save_of_format_1_resumes_and_is_never_overwritten_by_a_new_game() {
    let (scratch, saved) = (with_pool(), include_str!("../fixtures/play-save-1.json"));
    scratch.write(SAVE, saved);
    let text = play(&scratch, POOL, "");
    assert!(text.contains("Cut the chain in full daylight") && text.contains("You go back to Oda Marsh"), "{text}");
    assert!(play(&scratch, POOL, "b\n").contains("Fire at the Landing (follows The Chain Across the River)"));
    assert!(scratch.refuses(&format!("play {POOL} --seed 8")).contains("pass --new"));
    for (from, to, message) in
        [("Lantern Ford", "Elsewhere", "played in Elsewhere"), ("\"version\": 1", "\"version\": 2", "newer bygones")]
    {
        scratch.write(SAVE, saved.replace(from, to));
        assert!(scratch.refuses(&format!("play {POOL}")).contains(message));
    }
    let before = scratch.read(SAVE);
    assert!(play(&scratch, &format!("{POOL} --new"), "").contains("Level 1 of 5"));
    assert_eq!(scratch.read("lantern-ford.save.old-1.json"), before);
    assert!(scratch.refuses(&format!("play {POOL} --save {POOL}/save")).contains("--save"));
}

#[test]
fn a_game_ends_early_when_the_quests_run_out_and_json_gives_its_record() {
    for search in ["default", "paper --population 50 --generations 10"] {
        let text =
            play(&with_pool(), &format!("{POOL} --seed 1 --levels 20 --json --search {search}"), WHOLE_GAME.repeat(3));
        let record: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(record["finished"], true);
        assert!((10..=11).contains(&record["path"].as_array().unwrap().len()), "{record}");
    }
}

#[test]
fn secrets_stay_hidden() {
    let sentence =
        |text: &str, secret: bool| json!({"id": text, "text": text, "events": [], "mentions": [], "secret": secret});
    let mut reworded = sentence("After HIDDEN she kept bees.", false);
    reworded["public"] = json!({"text": "She kept bees."});
    let maud = json!({
        "id": "c1", "name": "Maud Harrow", "pronouns": "she/her", "born": 0, "age": 40, "dates": "", "alive": true,
        "featured": true, "archetypes": [], "trade": "miller",
        "summary": sentence("HIDDEN summary.", true), "public_summary": sentence("A quiet woman.", false),
        "backstory": [sentence("HIDDEN deed.", true), reworded],
        "voice": [sentence("HIDDEN boast.", true), sentence("Mind the wheel.", false)],
    });
    let cast = json!({
        "version": 1, "title": "Harrowmere", "today": {"day": 1, "text": "year 1"}, "characters": [maud], "featured": ["c1"],
        "places": [], "items": [], "houses": [], "threads": [], "timeline": [], "evidence": {},
    });
    let regiments = json!({"diurnal": 0, "synthetic": 0, "nocturnal": 1});
    let quest = json!({"id": "q1", "name": "The Well", "objective": "fill the well", "giver": "c1", "secret": true, "regiments": regiments});
    let scratch = Scratch::new();
    scratch.write("run/cast.json", cast.to_string());
    scratch.write("run/quests.json", json!([quest]).to_string());
    let text = unwrapped(&play(&scratch, "run --seed 1", "1\na\n1\n"));
    assert!(!text.contains("HIDDEN") && !text.split_once("> ").unwrap().0.contains("ell"), "{text}");
    for shown in [
        "You find Maud Harrow, a miller. Repute: A quiet woman.",
        "She kept bees.",
        "Mind the wheel.",
        "Fill the well.",
    ] {
        assert!(text.contains(shown), "{shown}: {text}");
    }
}

#[test]
fn a_generated_village_is_played_through_and_keeps_its_secrets() {
    let scratch = Scratch::new();
    scratch.run("generate village --budget 4 --seed 3 --out run");
    let text = unwrapped(&play(&scratch, "run --seed 1", "1\na\n2\n".repeat(5)));
    let cast = scratch.read_json("run/cast.json");
    assert!(text.matches("Half a year passes").count() == 4 && account(&text).contains("Five years on"));
    assert!(account(&text).contains(&format!("{} will remember you", cast["title"].as_str().unwrap())));

    let path = scratch.read_json("run/save.json")["director"]["completed"].as_array().unwrap().clone();
    assert_eq!(path.len(), 5);
    let mut session = bygones::Session::new(bygones::Project::folder(scratch.path("")));
    let mut send = |request: Value| -> Value { serde_json::from_str(&session.answer(request.to_string())).unwrap() };
    send(json!({ "op": "direct", "pool": "run", "seed": 1 }));
    send(json!({ "op": "load", "save": scratch.read_json("run/save.json")["director"] }));
    for step in path {
        let quest = &send(json!({ "op": "quest", "quest": step["quest"] }))["quest"];
        assert!(text.contains(&unwrapped(quest["description"].as_str().unwrap())), "{quest}");
        assert!(account(&text).contains(&unwrapped(quest["choices"][1]["outcome"].as_str().unwrap())), "{quest}");
    }
    let characters = cast["characters"].as_array().unwrap();
    let sentences = characters.iter().filter_map(|character| character["backstory"].as_array()).flatten();
    let secrets: Vec<_> = sentences.filter(|sentence| sentence["secret"] == true).collect();
    assert!(!secrets.is_empty() && secrets.iter().all(|secret| !text.contains(secret["text"].as_str().unwrap())));
}
