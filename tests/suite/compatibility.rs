//! Stored files keep opening. `tests/fixtures/format-1` is never written again: a new format gets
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
