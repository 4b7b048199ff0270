//! A run takes nothing of a user's away, and replaces another job's results only when told to.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox::{Sandbox, files, project};

fn package(sandbox: &Sandbox, folder: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{folder}/datapackage.json"))).unwrap()
}

#[test]
fn no_output_replaces_the_runs_game_or_model() {
    let sandbox = Sandbox::new();
    sandbox.copy(&project("tests/fixtures/format-1/files"), "mine");
    sandbox.write("in.csv", "hand,reply,seconds\n4 6,4+6,3");
    for arguments in [
        "analyze in.csv --model mine/model.toml --summary mine/model.toml",
        "analyze in.csv --model mine/model.toml --out mine/../mine/model.toml",
        "analyze in.csv --game mine/game.toml --out mine/game.toml",
        "analyze in.csv --game mine/game.toml --out new/../mine/game.toml",
        "grade in.csv --game mine/game.toml --summary mine/game.toml",
        "grade --hand '4 6' --answer 4+6 --game mine/game.toml --out mine/game.toml",
        "calibrate in.csv --score-column seconds --game mine/game.toml --out mine/game.toml",
    ] {
        sandbox.run(arguments).refuses(&["would overwrite", ".toml"]);
    }
    crate::sandbox::assert_same_files(
        &sandbox.path("mine"),
        &project("tests/fixtures/format-1/files"),
    );

    // A dataset's own copy of its model would go as a stale file.
    let model = make24::Model::from_toml(&sandbox.read("mine/model.toml")).unwrap();
    let job = make24::DatasetJob::new(make24::Size::Rows(5));
    job.write(&make24::Solver::default().with_model(model), &sandbox.path("set"), &()).unwrap();
    sandbox.run("census --model set/model.toml --out set").refuses(&["would overwrite"]);
}

#[test]
fn additions_to_a_data_package_outlast_any_rerun() {
    for from_first_release in [false, true] {
        let sandbox = Sandbox::new();
        match from_first_release {
            true => sandbox.copy(&project("tests/fixtures/format-1/census-1"), "out"),
            false => drop(sandbox.ok("census --out out")),
        }
        let mut edited = package(&sandbox, "out");
        // Their copy of our file is listed just as we would list it.
        sandbox.write("out/hands.jsonl", sandbox.read("out/hands.csv"));
        let mut copy = edited["resources"][0].clone();
        (copy["name"], copy["path"]) = (json!("copy"), json!("hands.jsonl"));
        let theirs = [
            copy,
            json!({"name": "paper", "path": "docs/paper.pdf"}),
            json!({"name": "inline", "data": [1]}),
        ];
        let resources = edited["resources"].as_array_mut().unwrap();
        let summary = resources.iter_mut().find(|resource| resource["name"] == "summary").unwrap();
        (summary["title"], summary["schema"]["primaryKey"]) = (json!("Totals"), json!(["metric"]));
        resources.extend(theirs.clone());
        (edited["name"], edited["licenses"]) = (json!("our-census"), json!([{"name": "CC0-1.0"}]));
        sandbox.write("out/datapackage.json", edited.to_string());

        for job in ["census", "sweep", "sweep"] {
            sandbox.ok(&format!("{job} --out out --replace"));
            let now = package(&sandbox, "out");
            assert_eq!((&now["name"], &now["licenses"]), (&edited["name"], &edited["licenses"]));
            let resources = now["resources"].as_array().unwrap();
            let summary = resources.iter().find(|resource| resource["name"] == "summary").unwrap();
            assert!(summary["title"] == "Totals" && summary["schema"]["primaryKey"][0] == "metric");
            assert!(resources.ends_with(&theirs) && now.get("shard").is_none());
        }
        let left = ["datapackage.json", "hands.jsonl", "index.html", "summary.csv", "targets.csv"];
        assert_eq!(sandbox.names("out"), left);
    }
}

#[test]
fn a_package_with_no_list_of_files_still_knows_its_own() {
    for job in [
        "dataset --size 9 --split a=0.5,b=0.5 --format csv,parquet",
        "census --format sqlite,jsonl --no-solutions",
        "sweep --per-hand --shard 1/2",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{job} --out out"));
        let mut old = package(&sandbox, "out");
        old.as_object_mut().unwrap().remove("files").unwrap();
        sandbox.write("out/datapackage.json", old.to_string()).ok("census --out out --replace");
        sandbox.ok("census --out fresh");
        sandbox.assert_same("out", "fresh");
    }
}

#[test]
fn another_jobs_results_go_only_when_that_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.ok("sweep --shard 1/1 --out shard");
    for (first, second, cause) in [
        ("census", "census --only unsolvable", "'only'"),
        ("census", "census --target 10", "their rules"),
        ("census", "census --tiers 1,2,3", "their model"),
        ("census", "census --shard 1/2", "their shard"),
        ("census", "dataset --size 5", "a census"),
        ("census", "merge shard", "a census"),
        ("dataset --size 5", "dataset --size 5 --seed 1", "another dataset"),
        ("census --format sqlite", "census --format sqlite --no-solutions", "'solutions'"),
        ("sweep --missed", "sweep --per-hand", "'missed'"),
    ] {
        for out in ["out", "before"] {
            sandbox.ok(&format!("{first} --out {out} --replace"));
        }
        sandbox.run(&format!("{second} --out out")).refuses(&[cause, "--out", "--replace"]);
        sandbox.assert_same("out", "before");
        sandbox.ok(&format!("{second} --out out --replace"));
        std::fs::remove_dir_all(sandbox.path("before")).unwrap();
        sandbox.ok(&format!("{second} --out before"));
        sandbox.assert_same("out", "before");
    }
}

#[test]
fn the_same_job_adds_to_its_folder_in_any_order() {
    for (job, ways) in [
        ("census", ["", "--format sqlite", "--no-solutions --format csv,jsonl"]),
        ("sweep", ["", "--per-hand", "--distances"]),
        ("dataset --size 8", ["", "--format csv,parquet", "--format html"]),
    ] {
        for order in ways.iter().permutations(3) {
            let (sandbox, mut tables) = (Sandbox::new(), BTreeMap::new());
            for flags in order.iter().chain(&order) {
                sandbox.ok(&format!("{job} {flags} --out out"));
                let mut now = files(&sandbox.path("out"));
                now.remove("datapackage.json");
                let listed = package(&sandbox, "out")["resources"].as_array().unwrap().clone();
                let listed = listed.iter().map(|it| it["path"].as_str().unwrap()).sorted();
                itertools::assert_equal(listed, now.keys());
                now.retain(|name, _| name != "index.html" && name != "README.md");
                assert!(tables.iter().all(|(name, bytes)| now.get(name) == Some(bytes)));
                tables = now;
            }
            match job.starts_with("dataset") {
                true => sandbox.assert_rebuilds("out"),
                false => {
                    assert!(tables.keys().all(|it| sandbox.read("out/index.html").contains(it)))
                }
            }
        }
    }
}

#[test]
fn a_merge_has_all_that_was_added_to_its_shards() {
    for (job, first, second, both) in [
        ("census --tiers relative", "", "--format sqlite --no-solutions", "--format csv,sqlite"),
        ("sweep", "--missed", "--distances", "--missed --distances"),
    ] {
        let sandbox = Sandbox::new();
        for (flags, shard) in itertools::iproduct!([first, second], 1..=2) {
            sandbox.ok(&format!("{job} {flags} --shard {shard}/2 --out {shard}"));
        }
        sandbox.ok("merge 1 2 --out merged");
        sandbox.ok(&format!("{job} {both} --out whole"));
        sandbox.assert_same("merged", "whole");
    }
}

#[test]
fn a_set_that_an_earlier_release_drew_otherwise_is_not_changed_unasked() {
    let sandbox = Sandbox::new();
    let job = "dataset --size 9 --out set";
    sandbox.ok(job);
    let rows = sandbox.read("set/train.jsonl");
    let other = rows.lines().rev().map(|row| row.to_owned() + "\n").join("");
    let digest = |text: &str| Sha256::digest(text).iter().map(|it| format!("{it:02x}")).join("");
    sandbox.write("set/train.jsonl", &other).edit(
        "set/datapackage.json",
        &digest(&rows),
        &digest(&other),
    );
    sandbox.run(&format!("{job} --format csv")).refuses(&["train.jsonl", "--replace"]);
    assert_eq!(sandbox.read("set/train.jsonl"), other);
    sandbox.run(job).exits(0).says(&["train.jsonl", "earlier make24"]);
}

#[test]
fn a_job_of_an_earlier_release_is_still_the_same_job() {
    let sandbox = Sandbox::new();
    sandbox.ok("census --use any --out out");
    let mut old = package(&sandbox, "out");
    old["options"].as_object_mut().unwrap().remove("fewest_cards").unwrap();
    sandbox.write("out/datapackage.json", old.to_string()).ok("census --use any --out out");
}

#[test]
fn a_file_of_finished_results_is_no_other_commands_output() {
    let sandbox = Sandbox::new();
    for out in ["out", "before"] {
        sandbox.ok(&format!("census --only solvable --out {out}"));
    }
    for arguments in [
        "analyze before/hands.csv --out out/hands.csv",
        "analyze before/hands.csv --out out/new/../hands.csv",
        "analyze before/hands.csv --summary out/../out/summary.csv",
        "grade before/hands.csv --out out/datapackage.json --format jsonl",
        "calibrate before/hands.csv --score-column difficulty --out out/index.html",
    ] {
        sandbox.run(arguments).refuses(&["data package", "another name"]);
        sandbox.assert_same("out", "before");
    }
    for _ in [1, 2] {
        sandbox.ok("analyze before/hands.csv --out out/audit.csv");
    }
}

#[test]
fn a_job_that_cannot_fit_its_disk_is_refused() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("census --cards 7 --deck 1-85 --format csv,jsonl --out out");
    run.refuses(&["TB", "free", "--no-solutions", "--format parquet", "--shard", "--out"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_dash_never_names_a_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("census --only solvable --out out");
    let fit = "calibrate out/hands.csv --score-column difficulty --out";
    sandbox.ok(&format!("{fit} model.toml"));
    assert_eq!(sandbox.ok(&format!("{fit} -")), sandbox.read("model.toml"));
    sandbox.run("census --out -").refuses(&["standard output"]);
    assert_eq!(sandbox.names("."), ["model.toml", "out"]);
}
