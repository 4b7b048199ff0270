use std::fs;

use itertools::Itertools;

use crate::sandbox::{Sandbox, project};

fn run_shards(sandbox: &Sandbox, job: &str, count: usize) {
    for shard in 1..=count {
        sandbox.ok(&format!("{job} --shard {shard}/{count} --out s{shard}"));
    }
}

#[test]
fn merged_shards_are_a_single_run() {
    for (job, count) in [
        ("census --cards 5 --deck 1-9 --format csv,jsonl,parquet,sqlite", 3),
        ("census --deck 0-30 --only solvable --no-solutions", 4),
        ("census --cards 2 --deck 4,6", 5),
        ("sweep --targets 0-100 --per-hand", 3),
        ("sweep --deck 1-40 --targets 24", 2),
        ("sweep --cards 2 --deck 4,6", 5),
        (
            "census --game poker --holding 1-2:11-13 --targets 10,24 --use any --format csv,sqlite",
            3,
        ),
        ("census --deck 1-6x2 --draw-target --tiers relative --sample 300 --seed 4", 4),
        ("census --cards 5 --deck 1-500 --sample 3", 5),
        ("sweep --deck 1-30x2 --holding 0-1:1-5 --draw-target --missed --distances", 3),
        ("sweep --deck 1-900 --sample 30000 --targets 1-9 --per-hand --distances", 2),
        ("sweep --holding 4:1-2 --missed", 7),
    ] {
        let sandbox = Sandbox::new();
        run_shards(&sandbox, job, count);
        let folders = (1..=count).rev().map(|shard| format!("s{shard}")).join(" ");
        let summaries = [format!("merge {folders} --out merged"), format!("{job} --out single")]
            .map(|arguments| sandbox.ok(&arguments).replace("merged", "single"));
        assert_eq!(summaries[0], summaries[1]);
        sandbox.assert_same("merged", "single");
    }
}

#[test]
fn each_bad_merge_names_its_shard() {
    let sandbox = Sandbox::replacing();
    run_shards(&sandbox, "census", 3);
    let refuses = |third: &str, phrases: &[&str]| {
        sandbox.run(&format!("merge s1 {third} s2 --out merged")).refuses(phrases);
        assert!(!sandbox.path("merged").exists());
    };
    refuses("", &["shard 3/3 is missing"]);
    refuses("s3 s3", &["shard 3/3 is repeated"]);
    refuses("absent", &["absent", "no finished shard"]);

    for (job, phrase) in [
        ("census --shard 3/3 --target 25", "rules"),
        ("census --shard 3/3 --no-solutions", "options"),
        ("census --shard 3/4", "number of shards"),
        ("sweep --shard 3/3", "command"),
        ("census", "not a shard"),
    ] {
        sandbox.ok(&format!("{job} --out foreign"));
        refuses("foreign", &["error: foreign", phrase]);
    }

    for (file, from, to) in
        [("hands.csv", "true", "trUe"), ("shard.json", "165", "166"), ("datapackage.json", "{", "")]
    {
        sandbox.copy(&sandbox.path("s3"), "broken");
        sandbox.edit(&format!("broken/{file}"), from, to);
        refuses("broken", &["broken", "damaged", file]);
    }
    sandbox.copy(&sandbox.path("s3"), "broken");
    fs::remove_file(sandbox.path("broken/solutions.csv")).unwrap();
    refuses("broken", &["broken", "damaged", "solutions.csv"]);

    sandbox.run("merge s1 s2 s3 --out s2").refuses(&["s2 is both a shard and --out"]);
}

#[test]
fn a_shard_cannot_be_edited_into_another() {
    for from_first_release in [false, true] {
        let (sandbox, target) = (Sandbox::new(), if from_first_release { 10 } else { 24 });
        match from_first_release {
            true => (1..=2).for_each(|i| {
                sandbox.copy(
                    &project(&format!("tests/fixtures/format-1/census-{i}")),
                    &format!("s{i}"),
                )
            }),
            false => run_shards(&sandbox, "census --game poker", 2),
        }
        sandbox.copy(&sandbox.path("s1"), "twin");
        sandbox.edit("twin/datapackage.json", "\"index\": 1", "\"index\": 2");
        sandbox.run("merge s1 twin --out merged").refuses(&["twin", "edited", "number"]);

        // A licence is no reason to refuse it.
        sandbox.edit("s1/datapackage.json", "{", "{\"licenses\": [],");
        sandbox.ok("merge s1 s2 --out merged");

        for package in ["s1/datapackage.json", "s2/datapackage.json"] {
            sandbox.edit(package, &format!("\"target\": {target}"), "\"target\": 11");
        }
        sandbox.run("merge s1 s2 --out merged").refuses(&["s1", "edited"]);
    }
}
