//! Stored files keep opening. The fixtures are never written again: a new format gets a folder of
//! its own.

use rusqlite::Connection;
use rusqlite::types::Value;

use itertools::Itertools;

use crate::sandbox::{Row, Sandbox, csv_rows, files, project};

fn with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["census-1", "census-2", "sweep-1", "sweep-2", "files"] {
        sandbox.copy(&project("tests/fixtures/format-1").join(folder), folder);
    }
    sandbox
}

/// Rows of a game with `use = "any"`, without the column that format 1 lacks.
fn first_columns(mut rows: Vec<Row>) -> Vec<Row> {
    rows.iter_mut().for_each(|row| {
        row.retain(|name, _| name != "input_fewest_cards" && name != "fewest_cards")
    });
    rows
}

/// The two folders have the same files, and the same bytes in all `but` these.
fn assert_same_but(sandbox: &Sandbox, but: &[&str]) {
    let (merged, fresh) = (files(&sandbox.path("merged")), files(&sandbox.path("fresh")));
    itertools::assert_equal(merged.keys(), fresh.keys());
    let differing = merged.keys().filter(|&name| merged[name] != fresh[name]);
    itertools::assert_equal(differing, but);
}

#[test]
fn shards_of_format_1_merge_into_what_their_game_and_model_files_give() {
    let sandbox = with_fixtures();
    sandbox.ok("merge census-1 census-2 --out merged");
    sandbox.ok("census --game files/game.toml --model files/model.toml --out fresh");
    assert_same_but(&sandbox, &["datapackage.json", "hands.csv"]);
    assert_eq!(sandbox.rows("merged/hands.csv"), first_columns(sandbox.rows("fresh/hands.csv")));

    sandbox.ok("merge sweep-1 sweep-2 --out merged --replace");
    sandbox.ok("sweep --game files/game.toml --per-hand --out fresh --replace");
    assert_same_but(&sandbox, &["datapackage.json", "index.html"]);
    let [merged, fresh] =
        ["merged", "fresh"].map(|folder| sandbox.read(&format!("{folder}/index.html")));
    let around_heat_map = |page: &str| {
        let (before, rest) = page.split_once("<section id=\"heat\">").unwrap();
        before.to_owned() + rest.split_once("</section>").unwrap().1
    };
    assert!(merged.contains("from an earlier make24"));
    assert_eq!(around_heat_map(&merged), around_heat_map(&fresh));
}

#[test]
fn shards_of_later_formats_merge_into_what_their_game_file_gives() {
    for format in ["format-2", "format-3", "format-4"] {
        let sandbox = Sandbox::new();
        for folder in ["census-1", "census-2", "sweep-1", "sweep-2", "files"] {
            sandbox.copy(&project("tests/fixtures").join(format).join(folder), folder);
        }
        for (job, flags) in [("census", "--sample 8 --seed 3"), ("sweep", "--missed --distances")] {
            sandbox.ok(&format!("merge {job}-1 {job}-2 --out merged --replace"));
            let model = match (format, job) {
                ("format-2", "census") => "--model human-1 --tiers 1,2,3",
                ("format-4", "census") => "--model files/model.toml",
                _ => "",
            };
            sandbox
                .ok(&format!("{job} --game files/game.toml {flags} {model} --out fresh --replace"));
            if format == "format-4" || job == "sweep" {
                sandbox.assert_same("merged", "fresh");
                continue;
            }
            if format == "format-3" {
                // Those shards did not count what the extras gain.
                assert_same_but(&sandbox, &["datapackage.json", "index.html", "summary.csv"]);
                let fresh = sandbox.read("fresh/summary.csv");
                let added = fresh.strip_prefix(&sandbox.read("merged/summary.csv")).unwrap();
                assert!(added.starts_with("gained_by_extras,") && added.lines().count() == 1);
                continue;
            }
            // Those shards list a hand's solutions each time that it was dealt.
            assert_same_but(&sandbox, &["datapackage.json", "solutions.csv"]);
            let [merged, fresh] =
                ["merged", "fresh"].map(|it| sandbox.rows(&format!("{it}/solutions.csv")));
            itertools::assert_equal(merged.iter().unique(), &fresh);
        }
    }
}

#[test]
fn shards_from_before_house_rules_were_rated_merge_without_ratings() {
    let sandbox = Sandbox::new();
    for folder in ["unrated-1", "unrated-2"] {
        sandbox.copy(&project("tests/fixtures/format-3").join(folder), folder);
    }
    sandbox.ok("merge unrated-1 unrated-2 --out merged");
    sandbox.ok("census --cards 3 --deck 1-3 --join --out fresh");
    let [merged, fresh] = ["merged", "fresh"].map(|it| sandbox.rows(&format!("{it}/hands.csv")));
    assert!(merged.iter().all(|row| row["tier"].is_empty()));
    itertools::assert_equal(
        merged.iter().map(|row| &row["solvable"]),
        fresh.iter().map(|row| &row["solvable"]),
    );
    assert_eq!(
        sandbox.metric("merged/summary.csv", "solvable_hands"),
        sandbox.metric("fresh/summary.csv", "solvable_hands")
    );
}

#[test]
fn a_folder_of_format_1_is_known_as_ours() {
    let sandbox = with_fixtures();
    sandbox.ok("sweep --out census-1 --replace");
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
    sandbox.ok("census --game files/game.toml --model human-1 --format parquet,sqlite --out fresh");
    assert_same_but(&sandbox, &["datapackage.json", "hands.parquet", "puzzles.sqlite"]);
    let [merged, fresh] = ["merged", "fresh"].map(|folder| {
        let hands =
            first_columns(csv_rows(&sandbox.ok(&format!("analyze {folder}/hands.parquet"))));
        let database = Connection::open(sandbox.path(&format!("{folder}/puzzles.sqlite"))).unwrap();
        let tables = [("hands", 9), ("solutions", 4), ("rules", 2)].map(|(table, columns)| {
            let mut query = database.prepare(&format!("SELECT * FROM {table}")).unwrap();
            let rows = query.query_map([], |row| (0..columns).map(|at| row.get(at)).collect());
            rows.unwrap().map(Result::unwrap).collect::<Vec<Vec<Value>>>()
        });
        (hands, tables)
    });
    assert_eq!((merged.0.len(), merged.1[0].len()), (13, 13));
    assert_eq!(merged, fresh);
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
