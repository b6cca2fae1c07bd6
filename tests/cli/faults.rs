//! A kill, a full disk, a read-only folder, a closed pipe and a rival process: none may tear a file or lose work.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::Instant;

use serde_json::json;

use crate::support::Scratch;
use crate::town::{featured, generate, retell, town};

const AGAIN: &str = "generate town.json --from profiles.json --seed 2 --cast 4 --out run --force";
const PLAN: &str = r#"{ "repeats": 2, "base": { "setting": "revenge", "world.days": 60, "budget": 40, "unseen": 8 },
    "vary": { "profiles": [1, 2] } }"#;

type Files = BTreeMap<String, Vec<u8>>;

/// A finished run in which the writer has made edits, and its files.
fn edited_run() -> (Scratch, Files) {
    let scratch = town();
    let cast = generate(&scratch, 1, "--cast 4 --format csv");
    let sentence = featured(&cast).next().unwrap()["backstory"][0]["id"].as_str().unwrap();
    retell(&scratch, json!({ "title": "Mine", "sentences": { sentence: { "lock": true } } }), "");
    let files = scratch.files("run");
    (scratch, files)
}

/// Without the copy of a record that is set aside when another history takes its place.
fn run_files(scratch: &Scratch) -> Files {
    scratch.files("run").into_iter().filter(|(name, _)| !name.starts_with("telling-")).collect()
}

fn restore(scratch: &Scratch, files: &Files) {
    fs::remove_dir_all(scratch.path("run")).unwrap();
    files.iter().for_each(|(name, bytes)| scratch.write(&format!("run/{name}"), bytes));
}

fn start(scratch: &Scratch, arguments: &str) -> Child {
    scratch.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn assert_fails(output: &Output, code: i32, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && message.contains(words), "{}: {message}", output.status);
}

#[test]
fn a_kill_while_writing_leaves_the_old_run_or_the_new_one() {
    const KILLS: u32 = 8;
    let (scratch, old) = edited_run();
    let writing = |arguments| {
        restore(&scratch, &old);
        let mut child = start(&scratch, arguments);
        while !scratch.path("run/.partial-draft").exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child
    };
    for arguments in [AGAIN, "tell run --words 60", "advance run --years 3"] {
        let (mut straight, began) = (writing(arguments), Instant::now());
        assert!(straight.wait().unwrap().success());
        let (span, new) = (began.elapsed(), run_files(&scratch));
        assert!(new != old && new["edits.json"] == old["edits.json"]);
        for kill in 0..KILLS {
            let mut child = writing(arguments);
            std::thread::sleep(span * kill / (KILLS - 1));
            child.kill().and_then(|()| child.wait()).unwrap();
            for (name, bytes) in run_files(&scratch) {
                assert!(old.get(&name) == Some(&bytes) || bytes == new[&name], "{arguments} tore {name}");
            }
            scratch.run("tell run");
            assert!([&old, &new].contains(&&run_files(&scratch)), "{arguments} left a mixture");
        }
    }
}

#[test]
fn a_run_that_was_killed_as_its_files_changed_places_is_mended_by_tell() {
    let (scratch, files) = edited_run();
    fs::create_dir(scratch.path("run/.bygones-ready")).unwrap();
    for name in ["telling.json", "events.jsonl"] {
        fs::rename(scratch.path("run").join(name), scratch.path("run/.bygones-ready").join(name)).unwrap();
    }
    scratch.run("tell run");
    assert!(scratch.files("run") == files);
}

#[test]
fn a_full_disk_costs_no_finished_run() {
    let (scratch, old) = edited_run();
    for blocks in [0, 8, 100] {
        for arguments in [AGAIN, "tell run --words 60"] {
            assert_fails(&scratch.under_limit(&format!("-f {blocks}"), arguments), 1, "cannot write run/");
            assert!(run_files(&scratch) == old, "{arguments}");
            assert!(!scratch.path("run/.partial-draft").exists());
        }
    }
}

#[test]
fn a_full_disk_costs_no_cell_profiles_or_description() {
    let scratch = Scratch::new();
    scratch.write("plan.json", PLAN);
    scratch.write("quests.json", include_str!("../../examples/quests.json"));
    for (arguments, changed, folder) in [
        ("experiment plan.json --out study", "--seed 2", "study/cells"),
        ("evolve revenge --seed 1 --out tuned --force", "--budget 30", "tuned"),
        ("quest describe quests.json --out out/described.json --force", "--seed 2", "out"),
    ] {
        scratch.run(&arguments.replace("--seed 1", "--seed 1 --budget 20"));
        let old = scratch.files(folder);
        assert_fails(&scratch.under_limit("-f 0", &format!("{arguments} {changed}")), 1, "cannot write");
        assert!(!old.is_empty() && scratch.files(folder) == old, "{arguments}");
    }
    assert_eq!(scratch.json("experiment plan.json --out study --dry-run")["pending"], 0);
}

#[test]
fn a_read_only_folder_is_refused_before_any_work() {
    let (scratch, old) = edited_run();
    scratch.write("plan.json", PLAN);
    let set_mode = |name, mode| fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    // Permissions do not bind root, and another user may not reach the binary where it was built.
    let is_root = fs::metadata(scratch.path("run")).unwrap().uid() == 0;
    let program = scratch.path("bygones");
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_bygones")).arg(&program).status().unwrap().success());
    set_mode("", 0o755);
    set_mode("run/.bygones-lock", 0o666);
    set_mode("run", 0o555);
    let endless = "revenge --budget 1000000000";
    let (generate, evolve) =
        (format!("generate {endless} --out run --force"), format!("evolve {endless} --out run/new"));
    for arguments in [&generate, &evolve, "tell run", "experiment plan.json --out run/new"] {
        let mut command = Command::new(&program);
        command.current_dir(scratch.path("")).args(arguments.split(' '));
        if is_root {
            command.uid(65534);
        }
        assert_fails(&command.output().unwrap(), 2, "cannot write to run");
    }
    set_mode("run", 0o755);
    assert!(scratch.files("run") == old);
}

#[test]
fn a_closed_pipe_is_no_failure_and_the_run_is_still_written() {
    let (scratch, _) = edited_run();
    scratch.run(AGAIN);
    let expected = scratch.files("run");
    fs::remove_file(scratch.path("run/cast.json")).unwrap();
    let others = ["tell run --json", "sift run feud", "list", "schema", "quest format run", "completions bash", "help"];
    for arguments in [AGAIN].into_iter().chain(others) {
        let closed = || std::io::pipe().unwrap().1;
        let status = scratch.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert!(status.success(), "{arguments}: {status}");
    }
    assert!(scratch.files("run") == expected);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_finds_no_room_is_a_failure() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    assert_fails(&Scratch::new().command("list").stdout(full).output().unwrap(), 1, "standard output");
}

#[test]
fn a_folder_that_another_process_is_writing_is_left_alone() {
    let (scratch, old) = edited_run();
    let lock = File::open(scratch.path("run/.bygones-lock")).unwrap();
    lock.lock().unwrap();
    for arguments in [AGAIN, "tell run", "evolve revenge --out run --force"] {
        assert!(scratch.refuses(arguments).contains("another bygones"), "{arguments}");
    }
    assert!(scratch.files("run") == old);
}

#[test]
fn of_two_processes_that_race_for_a_new_folder_one_wins_whole() {
    let scratch = town();
    let command = |seed, out| format!("generate town.json --from profiles.json --cast 4 --seed {seed} --out {out}");
    let rivals = [1, 2].map(|seed| start(&scratch, &command(seed, "run")));
    let ends = rivals.map(|rival| rival.wait_with_output().unwrap());
    let winner = ends.iter().position(|end| end.status.success()).unwrap();
    assert_fails(&ends[1 - winner], 2, "choose another --out");
    scratch.run(&command(winner + 1, "alone"));
    assert!(scratch.files("run") == scratch.files("alone"));
}
