//! An option is declared once, and every front end offers it alike.

use make24::options::{Kind, Options};
use make24::{CensusJob, Command, DatasetJob, Error, SweepJob};

use crate::sandbox::Sandbox;

fn flags<O: Options>(is_wanted: impl Fn(bool) -> bool) -> Vec<String> {
    let options = O::default().texts().into_iter().map(|(option, _)| option);
    let options = options.filter(|option| is_wanted(option.is_common));
    options.map(|option| format!("--{}", option.flag())).collect()
}

fn listed(help: &str) -> Vec<&str> {
    let starts = help.lines().filter(|line| line.starts_with("      --"));
    starts.filter_map(|line| line.split_whitespace().next()).collect()
}

fn check_help<O: Options>(command: &str) {
    let sandbox = Sandbox::new();
    let [short, long] = ["-h", "--help"].map(|flag| sandbox.ok(&format!("{command} {flag}")));
    assert!(short.lines().count() <= 45, "{short}");
    for flag in flags::<O>(|_| true) {
        assert!(listed(&long).contains(&&flag[..]), "{flag}");
    }
    for is_common in [true, false] {
        for flag in flags::<O>(|common| common == is_common) {
            assert_eq!(listed(&short).contains(&&flag[..]), is_common, "{flag}");
        }
    }
}

#[test]
fn the_long_help_has_every_option_and_the_short_only_the_common_ones() {
    check_help::<Command<CensusJob>>("census");
    check_help::<Command<SweepJob>>("sweep");
    check_help::<Command<DatasetJob>>("dataset");
}

/// A rebuild command depends on this.
#[test]
fn every_option_of_a_set_prints_as_it_is_read() {
    let given = "size=7 seed=3 unsolvable=0.25 cards=3-5 targets=1-9,20 tier=easy,hard tag=unique \
        without_tag=large,fraction difficulty=2..6.5 solutions=..3 split=a=0.5,b=0.5 hold_out=targets \
        exclude=a.csv exclude_hands=b.csv format=csv,html sort=difficulty layout=verl template=t.txt \
        game=poker deck=1-9x2 target=5 ops=+* steps=whole use=any unary=neg,fact order=fixed holding=2:1-3 \
        model=m.toml tiers=1,2.5,4 largest_step=30 fewest_cards=2..3";
    let text =
        |name: &str| given.split(' ').find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
    let expected = |name: &str, kind: Kind| match kind {
        Kind::Switch => (!["no_join", "no_decimals"].contains(&name)).then_some("true"),
        _ => Some(text(name).unwrap_or_else(|| panic!("give {name} a value in this test"))),
    };
    let (command, _) = Command::<DatasetJob>::from_texts::<Error>(|option| {
        Ok(expected(option.setting.as_str(), option.kind).map(|text| vec![text.into()]))
    })
    .unwrap();
    for (option, texts) in command.texts() {
        assert_eq!(texts, Vec::from_iter(expected(option.setting.as_str(), option.kind)));
    }
}

#[test]
fn flags_that_do_not_go_together_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for (arguments, phrases) in [
        ("solve 1 2 --join --no-join", &["--join", "--no-join"][..]),
        ("sweep --target 3 --targets 1-9", &["--target ", "--targets"]),
        ("sweep --seed 0", &["--seed", "--sample"]),
        ("census --shard 1/2", &["--shard", "--out"]),
        ("dataset --size 1 --target 3 --targets 1-9 --out o", &["--targets", "--exclude"]),
        ("analyze a --target-last --target-column t", &["--target-last", "--target-column"]),
        ("grade", &["FILE", "--hand"]),
        ("grade --hand 12", &["--hand", "--answer"]),
        ("grade a.csv --hand 12 --answer 3", &["FILE", "--hand"]),
        ("census --threads 0", &["--threads", "1 to 1024"]),
    ] {
        sandbox.run(arguments).refuses(phrases);
    }
    assert!(sandbox.names(".").is_empty());
}

#[test]
fn the_man_page_explains_every_flag() {
    let page = Sandbox::new().ok("man");
    let entries: Vec<&str> = page.split("\n.TP\n").skip(1).collect();
    assert!(entries.len() > 150 && page.matches("The threads to use").count() == 1);
    for entry in entries {
        assert!(entry.lines().nth(1).is_some_and(|text| !text.trim().is_empty()), "{entry}");
    }
}
