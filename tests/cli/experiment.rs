//! `bygones experiment`. `.ci/checks/slurm.sh` tests it on a real Slurm.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::json;

use crate::support::Scratch;

const PLAN: &str = r#"{
  "repeats": 6,
  "base": { "setting": "revenge", "world.days": 60, "budget": 40, "unseen": 8, "count": "warrior" },
  "vary": { "profiles": [1, 2] }
}"#;

fn with_plan(plan: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("plan.json", plan);
    scratch
}

fn saved_cells(scratch: &Scratch) -> Vec<PathBuf> {
    let paths = fs::read_dir(scratch.path("runs/plan/cells")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect()
}

#[track_caller]
fn assert_same_as_a_straight_run(scratch: &Scratch) {
    scratch.run("experiment plan.json --out straight --threads 3");
    for file in ["results.csv", "curves.csv", "pairs.csv", "report.json"] {
        assert_eq!(scratch.read(&format!("runs/plan/{file}")), scratch.read(&format!("straight/{file}")), "{file}");
    }
}

/// A run that has saved a cell, and has dozens to go.
fn under_way() -> (Scratch, Child) {
    let scratch = with_plan(&PLAN.replace("\"repeats\": 6", "\"repeats\": 30"));
    let mut command = scratch.command("experiment plan.json --threads 1");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(child.stderr.as_mut().unwrap()).lines().any(|line| line.unwrap().starts_with("Saved")));
    (scratch, child)
}

#[test]
fn a_run_leaves_tidy_results_a_report_and_usable_winners() {
    let scratch = with_plan(PLAN);
    let result = scratch.json("experiment plan.json");
    let table = scratch.read("runs/plan/results.csv");
    let header = "profiles,repeat,seed,score,goals_met,search_score,worlds,characters,count_avenger,count_warrior";
    assert_eq!((table.lines().next(), table.lines().count()), (Some(header), 13));
    // Revenge's score is its number of avengers.
    assert!(result["results"].as_array().unwrap().iter().all(|row| row["score"] == row["count_avenger"]));

    let again = scratch.json("compare runs/plan/results.csv --group profiles --value score");
    assert_eq!(result["comparisons"][0]["pairs"], again["pairs"]);
    let page = scratch.read("runs/plan/report.html");
    assert!(page.matches("<svg").count() == 2 && page.contains("bygones experiment plan.json"));
    assert!(scratch.read("runs/plan/plots/convergence-by-profiles.svg").contains("<polyline"));

    let rows = &result["results"].as_array().unwrap()[6..];
    let best = rows.iter().min_by(|a, b| b["score"].as_f64().partial_cmp(&a["score"].as_f64()).unwrap()).unwrap();
    assert_eq!(scratch.read_json("runs/plan/winners/2.json")["seed"], best["seed"]);
    scratch.run("simulate revenge --from runs/plan/winners/2.json --runs 1 --seed 1");
}

#[test]
fn an_archetype_is_counted_alike_as_a_goal_and_by_request() {
    // Crowded from the start, so that there are avengers to count.
    let crowded = PLAN.replace(r#""world.days": 60"#, r#""world.days": 25, "world.founders": 60"#);
    let scratch = with_plan(&crowded.replace("\"warrior\"", "\"twin\""));
    scratch.write("archetypes/twin.json", r#"{ "is": "avenger" }"#);
    let rows = scratch.json("experiment plan.json")["results"].as_array().unwrap().clone();
    assert!(rows.iter().all(|row| row["count_twin"] == row["count_avenger"]));
    assert!(rows.iter().any(|row| row["count_twin"] != 0.0));
}

#[test]
fn a_killed_run_resumes_to_the_same_results() {
    let (scratch, mut child) = under_way();
    child.kill().unwrap();
    child.wait().unwrap();
    let before: Vec<_> = saved_cells(&scratch).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    assert!((1..60).contains(&before.len()) && !scratch.path("runs/plan/results.csv").exists());
    scratch.run("experiment plan.json");
    // A cell's file holds its time, so one that was run again would differ.
    assert!(before.iter().all(|(bytes, path)| fs::read(path).unwrap() == *bytes));
    assert_same_as_a_straight_run(&scratch);
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_what_is_saved_and_how_to_resume() {
    let (scratch, child) = under_way();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let expected = format!("{} of 60 cells are saved", saved_cells(&scratch).len());
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(130) && message.contains(&expected) && message.contains("resume"),
        "{message}"
    );
}

#[test]
fn shards_at_the_same_time_merge_to_the_same_results() {
    let scratch = with_plan(PLAN);
    let start =
        |shard| scratch.command(&format!("experiment plan.json -q --shard {shard}/3")).stdout(Stdio::null()).spawn();
    for mut child in [1, 3].map(|shard| start(shard).unwrap()) {
        assert!(child.wait().unwrap().success());
    }
    let early = String::from_utf8(scratch.exits(1, "experiment plan.json --merge").stderr).unwrap();
    assert!(early.contains("lacks 4 of 12 cells"), "{early}");
    scratch.run("experiment plan.json --shard 2/3");
    scratch.run("experiment plan.json --merge");
    assert_same_as_a_straight_run(&scratch);
}

#[test]
fn only_cells_that_still_match_are_reused() {
    let scratch = with_plan(PLAN);
    scratch.run("experiment plan.json");
    let reused = |flags: &str| scratch.json(&format!("experiment plan.json --dry-run {flags}"))["reused"].clone();
    assert_eq!((reused(""), reused("--seed 2")), (json!(12), json!(0)));

    scratch.write("archetypes/unrelated.json", r#"{ "event": "self eat" }"#);
    fs::write(&saved_cells(&scratch)[0], "{\"version\":1,\"rel").unwrap();
    assert_eq!(reused(""), 11);
    scratch.run("experiment plan.json");

    scratch.write("plan.json", PLAN.replace("[1, 2]", "[3, 2]").replace("\"repeats\": 6", "\"repeats\": 7"));
    assert_eq!(reused(""), 6);
    scratch.run("experiment plan.json");
    assert_same_as_a_straight_run(&scratch);
    assert!(!scratch.path("runs/plan/winners/1.json").exists());

    scratch.write("archetypes/avenger.json", r#"{ "event": "self attack" }"#);
    assert_eq!(reused(""), 0);
}

#[test]
fn a_dry_run_counts_and_estimates_but_writes_nothing() {
    let scratch = with_plan(PLAN);
    let in_job = scratch.command("experiment plan.json --dry-run --threads 8").env("SLURM_CPUS_PER_TASK", "3").output();
    let words = String::from_utf8(in_job.unwrap().stdout).unwrap();
    assert!(words.contains("12 cells") && words.contains("of CPU time") && words.contains("on 3 threads"), "{words}");
    assert!(!scratch.path("runs").exists());
}

#[test]
fn what_would_lose_work_is_refused_first() {
    let scratch = with_plan(PLAN);
    assert!(scratch.refuses("experiment plan.json --out .").contains("not an experiment's"));
    assert!(scratch.refuses("experiment plan.json --out plan.json/inside").contains("choose another --out"));
    assert!(scratch.refuses("experiment plan.json --shard 0/2").contains("counting from 1"));
    let no_slurm = scratch.command("experiment plan.json --slurm").env("PATH", scratch.path("empty")).output().unwrap();
    assert!(String::from_utf8_lossy(&no_slurm.stderr).contains("a machine that can submit Slurm jobs"));

    scratch.run("experiment plan.json --shard 1/12");
    fs::write(&saved_cells(&scratch)[0], "{\"version\":2}").unwrap();
    assert!(scratch.refuses("experiment plan.json").contains("newer bygones"));
}

#[test]
fn an_archetype_that_a_world_rules_out_counts_0() {
    let scratch = with_plan(
        r#"{ "repeats": 2, "base": { "setting": "haven", "world.years": 20, "budget": 20, "unseen": 2, "count": "killer" } }"#,
    );
    assert_eq!(scratch.json("experiment plan.json")["results"][0]["count_killer"], 0.0);
}

#[cfg(unix)]
#[test]
fn a_submission_keeps_within_the_limit_on_jobs() {
    use std::os::unix::fs::PermissionsExt;

    // Stand-ins for a Slurm that lets the user have five jobs, of which `queue` has a line for each.
    const SBATCH: &str = r#"jobs=1
        for word; do case $word in --array=*-*) jobs=$((${word##*-} + 1));; esac; done
        [ $(($(wc -l <queue) + jobs)) -le 5 ] || { echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; }
        seq $jobs >>queue; echo 7"#;
    for (accounts, tasks) in [("echo 5", 4), ("exit 1", 3)] {
        let scratch = with_plan(PLAN);
        scratch.write("queue", "");
        let programs = [
            ("sbatch", SBATCH),
            ("scontrol", "echo MaxArraySize = 1001"),
            ("sacctmgr", accounts),
            ("squeue", "cat queue"),
            ("scancel", ": >queue"),
        ];
        for (name, script) in programs {
            scratch.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
            fs::set_permissions(scratch.path(&format!("bin/{name}")), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let path = format!("{}:/usr/bin:/bin", scratch.path("bin").display());
        let output =
            scratch.command("experiment plan.json --slurm").env("PATH", path).env("USER", "writer").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(scratch.read("queue").lines().count(), tasks + 1);
    }
}

#[test]
fn each_world_has_a_row_and_the_untuned_baseline_spends_nothing() {
    let scratch = with_plan(&PLAN.replace(r#""profiles": [1, 2]"#, r#""search": ["untuned", "default"]"#));
    let results = scratch.json("experiment plan.json")["results"].clone();
    assert_eq!(
        (&results[0]["search"], &results[0]["worlds"], &results[0]["search_score"]),
        (&json!("untuned"), &json!(0.0), &json!(null))
    );
    assert_eq!(scratch.read_json("runs/plan/winners/untuned.json")["profiles"][0]["bite"], 0.5);
    assert_eq!(scratch.read("runs/plan/worlds.csv").lines().count(), 1 + 2 * 6 * 8);
    for measure in ["score", "characters", "count_warrior"] {
        let cells =
            scratch.json(&format!("compare runs/plan/worlds.csv --group search --group repeat --value {measure}"));
        for (cell, result) in cells["groups"].as_array().unwrap().iter().zip(results.as_array().unwrap()) {
            assert!(
                (cell["mean"].as_f64().unwrap() - result[measure].as_f64().unwrap()).abs() < 1e-9,
                "{cell} and {result}"
            );
        }
    }
    scratch.run("experiment plan.json --dry-run --out other");
}

#[test]
fn the_search_through_time_finds_a_cast_that_as_many_whole_worlds_do_not() {
    let scratch = Scratch::new();
    let exactly = |name: &str, count: u32| serde_json::json!({ "archetype": name, "count": count, "tolerance": 0 });
    let goals = [exactly("killer", 2), exactly("thief", 3), exactly("mourner", 4), exactly("maimed", 1)];
    let base = serde_json::json!({ "world": { "rules": "society", "years": 30 }, "goals": goals, "search": "untuned", "unseen": 1, "tries": 150 });
    let plan = serde_json::json!({ "repeats": 4, "base": base, "vary": { "through_time": [false, true] }, "measures": ["found"] });
    scratch.write("plan.json", plan.to_string());
    let results = scratch.json("experiment plan.json --out out")["results"].clone();
    let cells = results.as_array().unwrap();
    let found = |cells: &[serde_json::Value]| cells.iter().filter(|cell| cell["found"] == 1.0).count();
    assert!(found(&cells[..4]) <= 1 && found(&cells[4..]) >= 3, "{results}");
    assert!(
        cells
            .iter()
            .all(|cell| cell["tries"].as_f64() <= Some(150.0)
                && (cell["found"] == 1.0) == (cell["best_goals_met"] == 1.0))
    );
    assert!(scratch.run("experiment tuned-or-random --dry-run").contains("20 cells"), "its name was released");
}
