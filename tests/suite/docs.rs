//! The manual is true: its commands run, and print what it shows.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::sandbox::{PROGRAM, Sandbox, files, project};

fn block<'a>(page: &'a str, language: &str) -> &'a str {
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

#[cfg(unix)]
#[test]
fn every_console_example_prints_what_it_shows() {
    let sandbox = Sandbox::new();
    let mut pages = files(&project("docs"));
    pages.insert("README.md".to_owned(), fs::read(project("README.md")).unwrap());
    for (name, page) in pages.iter().filter(|(name, _)| name.ends_with(".md")) {
        // trycmd runs the commands of `page.md` in the folder `page.in`.
        let examples = name.replace(".md", ".in/data/examples");
        sandbox.write(name, page).copy(&project("data/examples"), &examples);
    }
    let path = std::env::var_os("PATH").unwrap();
    let tool = |name| {
        std::env::split_paths(&path)
            .map(|folder| folder.join(name))
            .find(|tool| tool.exists())
            .unwrap()
    };
    trycmd::TestCases::new()
        .register_bin("make24", Path::new(PROGRAM))
        .register_bin("head", tool("head"))
        .register_bin("grep", tool("grep"))
        .case(sandbox.path("*.md"))
        .run();

    let recipes = sandbox.read("recipes.md");
    let database =
        rusqlite::Connection::open(sandbox.path("recipes.in/poker/puzzles.sqlite")).unwrap();
    let hand: String = database.query_one(block(&recipes, "sql"), [], |row| row.get(0)).unwrap();
    assert!(sandbox.ok(&format!("solve {hand} --json")).contains("\"hard\""));
}

#[test]
fn the_examples_can_be_run_again_in_one_folder_and_lose_nothing() {
    let sandbox = Sandbox::new();
    sandbox.copy(&project("data/examples"), "data/examples");
    sandbox.copy(&project("reports/classic"), "reports/classic");
    let readme = fs::read(project("README.md")).unwrap();
    let pages = Vec::from_iter(files(&project("docs")).into_values().chain([readme]));
    let mut tables: BTreeMap<(String, String), Vec<u8>> = BTreeMap::new();
    for page in pages.iter().chain(pages.iter().rev()) {
        let lines = str::from_utf8(page).unwrap().lines();
        for command in lines.filter_map(|line| line.strip_prefix("$ make24 ")) {
            let run = sandbox.run(&command.replace('"', "'"));
            assert!(matches!(run.code, Some(0 | 1)), "{command}: {}", run.err);
            let Some((_, folder)) = run.out.trim_end().rsplit_once("\nWrote ") else { continue };
            for (name, bytes) in files(&sandbox.path(folder)) {
                tables.entry((folder.to_owned(), name)).or_insert(bytes);
            }
        }
    }
    assert!(tables.len() > 50);
    for ((folder, name), bytes) in tables {
        assert!(fs::read(sandbox.path(&folder).join(&name)).unwrap() == bytes, "{folder}/{name}");
    }
}

#[test]
fn the_example_game_file_loads() {
    let page = fs::read_to_string(project("docs/rules.md")).unwrap();
    let rules = make24::Rules::from_toml(block(&page, "toml")).unwrap();
    assert_eq!(
        make24::SweepJob::default().run(&make24::Solver::new(rules), &()).unwrap().hands,
        252
    );
}

#[test]
fn the_readmes_chart_is_the_reports() {
    let [chart, page] = ["docs/difficulty.svg", "reports/classic/index.html"]
        .map(|path| fs::read_to_string(project(path)).unwrap());
    assert!(chart.starts_with("<svg") && page.contains(chart.trim_end()));
}
