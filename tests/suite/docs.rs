//! The manual is true: its commands run, and print what it shows.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::sandbox::{PROGRAM, Sandbox, cards, files, project};

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n"))
        .skip(1)
        .map(|it| it.split("```").next().unwrap())
        .collect()
}

/// The recipes' queries, on the databases that their commands wrote.
fn check_queries(sandbox: &Sandbox) {
    let recipes = sandbox.read("recipes.md");
    let [hard, daily, hint] = blocks(&recipes, "sql")[..] else { panic!("a query is not run") };
    let open = |folder: &str| {
        rusqlite::Connection::open(sandbox.path(&format!("recipes.in/{folder}/puzzles.sqlite")))
            .unwrap()
    };
    let hand: String = open("poker").query_one(hard, [], |row| row.get(0)).unwrap();
    assert!(sandbox.ok(&format!("solve {hand} --json")).contains("\"hard\""));

    let database = open("daily");
    let mut query = database.prepare(daily).unwrap();
    let days = query.query_map([], |row| <(u32, String, f64)>::try_from(row)).unwrap();
    let days = days.map(Result::unwrap).collect_vec();
    assert!(days.iter().map(|day| day.0).eq(0..371) && days.iter().map(|day| &day.1).all_unique());
    assert!(
        days.chunks(7)
            .all(|week| week.is_sorted_by_key(|day| day.2) && week[6].2 > week[0].2 + 2.0)
    );

    let (pack, hints) = (open("children"), open("children-hints"));
    let look_up = |numbers: &[u32]| {
        let query = hint.replace("4 6", &numbers.iter().sorted().join(" "));
        hints.query_one(&query, [], |row| <(Option<String>, u32)>::try_from(row)).unwrap()
    };
    let mut levels = pack.prepare("SELECT numbers FROM train").unwrap();
    for hand in levels.query_map([], |row| row.get::<_, String>(0)).unwrap() {
        let mut left = cards(&hand.unwrap());
        while let (Some(step), steps_left) = look_up(&left) {
            assert_eq!(steps_left as usize + 1, left.len());
            let [a, b, result] = step.split(' ').flat_map(str::parse).collect_array().unwrap();
            for operand in [a, b] {
                left.remove(left.iter().position(|&it| it == operand).unwrap());
            }
            assert!(result <= 24, "{step}");
            left.push(result);
        }
        assert_eq!(left, [24]);
    }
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
    check_queries(&sandbox);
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
    let rules = make24::Rules::from_toml(blocks(&page, "toml")[0]).unwrap();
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
