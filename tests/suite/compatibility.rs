//! Stored files keep opening. The fixtures of format 1 are never written again: a new format gets
//! a folder of its own.

use crate::sandbox::{Sandbox, project};

fn with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["census-1", "census-2", "sweep-1", "sweep-2", "files"] {
        sandbox.copy(&project("tests/fixtures/format-1").join(folder), folder);
    }
    sandbox
}

#[test]
fn shards_of_format_1_merge_into_what_their_game_and_model_files_give() {
    let sandbox = with_fixtures();
    for (command, flags) in [("census", "--model files/model.toml"), ("sweep", "--per-hand")] {
        sandbox.ok(&format!("merge {command}-1 {command}-2 --out merged"));
        sandbox.ok(&format!("{command} --game files/game.toml {flags} --out fresh"));
        sandbox.assert_same("merged", "fresh");
    }
}

#[test]
fn a_folder_of_format_1_is_known_as_ours() {
    let sandbox = with_fixtures();
    sandbox.ok("sweep --out census-1");
    assert!(!sandbox.path("census-1/hands.csv").exists());
}

#[test]
fn a_newer_format_is_refused() {
    let sandbox = with_fixtures();
    sandbox.edit("census-1/datapackage.json", "\"format_version\": 1", "\"format_version\": 99");
    for file in ["files/game.toml", "files/model.toml"] {
        sandbox.edit(file, "format_version = 1", "format_version = 99\nnew_key = true");
    }
    for (arguments, file) in [
        ("merge census-1 census-2 --out out", "datapackage.json"),
        ("census --out census-1", "datapackage.json"),
        ("census --game files/game.toml", "game.toml"),
        ("census --model files/model.toml", "model.toml"),
    ] {
        sandbox.run(arguments).refuses(&[file, "99", "upgrade make24"]);
    }
}

#[test]
fn parquet_and_sqlite_shards_of_format_1_merge_into_what_a_run_writes() {
    let sandbox = with_fixtures();
    for shard in ["census-1", "census-2"] {
        sandbox
            .copy(&project("tests/fixtures/format-1-typed").join(shard), &format!("typed/{shard}"));
    }
    sandbox.ok("merge typed/census-1 typed/census-2 --out merged");
    sandbox.ok("census --game files/game.toml --format parquet,sqlite --out fresh");
    sandbox.assert_same("merged", "fresh");
}

#[test]
fn a_weight_that_a_model_file_lacks_is_zero() {
    let sandbox = with_fixtures();
    let model = sandbox.read("files/model.toml");
    let line = model.lines().find(|line| line.starts_with("fraction =")).unwrap();
    let rate = |line_instead: &str| {
        sandbox
            .write("mine.toml", model.replace(line, line_instead))
            .run("solve 3 3 8 8 --json --model mine.toml")
    };
    let lacking = rate("").exits(0).out;
    assert_eq!(lacking, rate("fraction = 0").exits(0).out);
    assert_ne!(lacking, rate(line).exits(0).out);
    rate("fractoin = 1").refuses(&["no weight 'fractoin'"]);
}
