//! A set's filters, and those that contradict each other.

use itertools::{Itertools, iproduct};
use make24::{DatasetJob, Error, Problem, Rules, Size, Solver, Steps, Tag, Use};

use crate::sandbox::{Sandbox, column};

#[test]
fn ranges_keep_exactly_the_census_rows_within_them() {
    let sandbox = Sandbox::replacing();
    sandbox.ok("census --only solvable --out census");
    let census = sandbox.rows("census/hands.csv");
    let known = column(&census, "difficulty");
    let (low, high) = (known[..9].iter().min().unwrap(), "11.964");
    for (flag, least, most) in [
        ("difficulty", *low, high),
        ("difficulty", "", low),
        ("difficulty", "-3", "4"),
        ("solutions", "2", "3"),
        ("solutions", "7", ""),
    ] {
        sandbox.ok(&format!("dataset --size all --{flag} {least}..{most} --format csv --out set"));
        let range = least.parse().unwrap_or(f64::MIN)..=most.parse().unwrap_or(f64::MAX);
        let expected = census.iter().filter(|row| range.contains(&row[flag].parse().unwrap()));
        let rows = sandbox.rows("set/train.csv");
        itertools::assert_equal(
            column(&rows, "solution").into_iter().sorted(),
            expected.map(|row| &row["easiest"]).sorted(),
        );
        sandbox.assert_rebuilds("set");
    }
}

#[test]
fn contradictions_are_refused_by_name() {
    let sandbox = Sandbox::replacing();
    for (flags, phrases) in [
        ("--tag additive --tag division", &["--tag additive contradicts --tag division"][..]),
        ("--tag fraction --steps whole", &["--tag fraction contradicts --steps whole"]),
        ("--tag fraction --without-tag division", &["--tag fraction", "--without-tag division"]),
        ("--tag unique --solutions 2..", &["--solutions 2..", "--tag unique"]),
        ("--without-tag unique --solutions 1", &["--solutions 1..1", "--without-tag unique"]),
        ("--solutions 0", &["--unsolvable"]),
        ("--tier easy --difficulty 19..", &["--tier easy", "--difficulty 19.."]),
        ("--balance-tiers --tiers 1,2,3 --difficulty ..2.999", &["--balance-tiers", "expert"]),
        ("--tier hard --tiers 1,2,2", &["--tier hard contradicts --tiers"]),
        ("--unary neg --steps whole --tag negation", &["--tag negation", "--steps whole"]),
        ("--cards 6 --join --difficulty 1..", &["--difficulty", "--join"]),
        ("--solutions 1.5..", &["whole numbers"]),
        ("--solutions 3..1", &["backwards"]),
        ("--difficulty 4-6", &["4..6"]),
        ("--difficulty 1...5", &["4..6"]),
        ("--difficulty nan..", &["4..6"]),
    ] {
        sandbox.run(&format!("dataset --deck 1-100 --size 9 {flags} --out set")).refuses(phrases);
    }
    sandbox.ok("dataset --size 9 --tier easy,hard --tiers 1,5,9 --difficulty 5.. --out set");
    sandbox.ok("dataset --size 9 --tag additive,division --unsolvable 1 --out set");
    sandbox.run("dataset --size 200 --unsolvable 0.5 --out set").refuses(&["lower --unsolvable"]);
}

/// Puzzles with pairs of tags that a small deck lacks, such as a fraction in each of two solutions.
const RARE: [(u32, [u32; 4]); 5] = [
    (45, [2, 4, 6, 7]),
    (3, [7, 12, 18, 19]),
    (6, [2, 9, 11, 18]),
    (13, [2, 4, 4, 6]),
    (5, [1, 1, 2, 16]),
];

/// Both ways: a refusal loses no puzzle, and every pair of tags that is let through has one.
#[test]
fn tags_are_called_contradictory_only_if_no_puzzle_has_them() {
    let sandbox = Sandbox::new();
    let (mut refusals, rated) = (0, &Tag::ALL[..6]);
    for (cards, ops, &steps, &usage) in
        iproduct!(2..=4, ["+-*/", "+*/", "+-*", "+-", "*/"], Steps::ALL, Use::ALL)
    {
        let rules = Rules::default().with_cards(cards).unwrap().with_deck("0-3,5,7,8").unwrap();
        let rules = rules.with_ops(ops).unwrap().with_steps(steps).with_use(usage);
        let mut seen = Vec::new();
        let hands = [0, 1, 2, 3, 5, 7, 8].into_iter().combinations_with_replacement(cards);
        let rare =
            RARE.iter().filter(|_| cards == 4).map(|(target, hand)| (*target, hand.to_vec()));
        for (target, hand) in iproduct!([1, 2, 6, 24, 37], hands).chain(rare) {
            let solved =
                Solver::new(rules.clone().with_target(target).unwrap()).solve(&hand).unwrap();
            seen.extend((!solved.solutions.is_empty()).then_some(solved.tags));
        }
        let conditions = iproduct!(rated.iter().copied(), [true, false]);
        for pair in conditions.combinations_with_replacement(2) {
            let mut job = DatasetJob::new(Size::Rows(1));
            let of = |wanted| pair.iter().filter(|it| it.1 == wanted).map(|it| it.0).collect();
            // A missing template stops the job just after its filters are checked.
            (job.tags, job.without_tags, job.template) =
                (of(true), of(false), Some(sandbox.path("none")));
            let outcome = job.write(&Solver::new(rules.clone()), &sandbox.path("set"), &());
            let is_refused =
                matches!(outcome, Err(Error::Unmet { problem: Problem::BadSetting, .. }));
            let exists = seen
                .iter()
                .any(|tags| pair.iter().all(|(tag, wanted)| tags.contains(tag) == *wanted));
            assert!(!(is_refused && exists), "{pair:?} under {rules:?}");
            if (cards, ops, steps) == (4, "+-*/", Steps::Rational) {
                assert!(is_refused || exists, "{pair:?}");
            }
            refusals += usize::from(is_refused);
        }
    }
    assert!(refusals > 1000);
}

#[test]
fn an_excluded_file_with_no_targets_is_not_blamed_on_column_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", "hand\n4 3 2 1\n");
    let run = sandbox.run("dataset --game countdown --size 3 --exclude old.csv --out set");
    assert!(!run.err.contains("column flags"), "{}", run.err);
    run.refuses(&["old.csv has no column of targets", "--target"]);
}
