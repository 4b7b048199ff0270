//! A run takes nothing of a user's away, and says what it replaces.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project};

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
            sandbox.ok(&format!("{job} --out out"));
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
        sandbox.write("out/datapackage.json", old.to_string()).ok("census --out out");
        sandbox.ok("census --out fresh");
        sandbox.assert_same("out", "fresh");
    }
}

#[test]
fn only_replacing_a_different_job_gets_a_notice() {
    let sandbox = Sandbox::new();
    for (job, notice) in [
        ("census", None),
        ("census", None),
        ("census --target 10", Some("their rules")),
        ("census --target 10 --shard 1/2", Some("their shard")),
        ("dataset --size 5", Some("their command")),
        ("dataset --size 5", None),
    ] {
        let run = sandbox.run(&format!("{job} --out out")).exits(0).says(notice.as_slice());
        assert_eq!(run.err.contains("will replace"), notice.is_some(), "{job}");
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
