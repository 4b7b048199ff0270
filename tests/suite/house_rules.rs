//! House rules, positions and large hands, in every command.

use itertools::Itertools;

use crate::sandbox::{Sandbox, column, csv_rows, json_rows};

const EVERY_EXTRA: &str = "--ops +-*/^ --unary neg,sqrt,fact --join";

fn grade(hand: &str, answer: &str, flags: &str) -> crate::sandbox::Row {
    let line = serde_json::json!({"hand": hand, "answer": answer}).to_string();
    csv_rows(&Sandbox::new().pipe(line, &format!("grade - --keep-formulas {flags}")).exits(0).out)
        .remove(0)
}

#[test]
fn a_census_of_six_cards_has_one_solution_for_each_hand_and_no_ratings() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "census --cards 6 --deck 0-1 {EVERY_EXTRA} --format csv,jsonl,parquet,sqlite --out out"
    ));
    let rows = sandbox.rows("out/hands.csv");
    assert!(
        rows.iter().all(|row| ["solutions", "difficulty", "tier"]
            .iter()
            .all(|name| row[*name].is_empty()))
    );
    assert_eq!((&*rows[0]["hand"], &*rows[0]["tags"]), ("0 0 0 0 0 0", "factorial"));
    assert!(!sandbox.names("out").iter().any(|name| name.starts_with("solutions.")));
    assert_eq!(
        ["solutions", "tag_unique", "tag_factorial"]
            .map(|name| sandbox.metric("out/summary.csv", name)),
        ["", "", "5"]
    );
    assert!(sandbox.read("out/datapackage.json").contains("\"unary\": \"neg,sqrt,fact\""));

    sandbox.ok(&format!(
        "grade out/hands.parquet --answer-column easiest {EVERY_EXTRA} --summary scores.csv"
    ));
    assert_eq!(
        sandbox.metric("scores.csv", "solved"),
        sandbox.metric("out/summary.csv", "solvable_hands")
    );
}

#[test]
fn results_are_the_same_on_any_threads_memory_and_shards() {
    for job in [
        "census --deck 0-4x2,9 --order fixed --ops +-*/^ --use any --targets 0,7,24 --holding 1-2:3-9",
        "census --cards 5 --deck 1-6 --unary sqrt,fact --join --target 97",
        "census --game make10-ordered --unary neg --sample 300",
        "sweep --deck 1-5x2 --order fixed --draw-target --missed --distances",
        "sweep --deck 1-6 --ops +-*/^ --join --targets 0-300 --per-hand",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{job} --threads 3 --out whole"));
        for shard in 1..=3 {
            sandbox.ok(&format!("{job} --threads 1 --memory 100k --shard {shard}/3 --out {shard}"));
        }
        sandbox.ok("merge 1 2 3 --out merged");
        sandbox.assert_same("whole", "merged");
    }
}

#[test]
fn a_sweep_marks_what_a_census_solves() {
    for rules in [
        "--ops +-*/^ --join",
        "--order fixed --unary neg --deck 1-3x2,7 --draw-target",
        "--ops -/ --use any",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("census --cards 3 --targets 0-150 {rules} --out census"));
        sandbox.ok(&format!("sweep --cards 3 --targets 0-150 {rules} --out sweep"));
        let rows = sandbox.rows("census/hands.csv");
        for target in sandbox.rows("sweep/targets.csv") {
            let solved = rows
                .iter()
                .filter(|row| row["target"] == target["target"] && row["solvable"] == "true");
            let deals = solved.map(|row| row["deals"].parse::<u64>().unwrap()).collect_vec();
            let counts = [deals.len() as u64, deals.iter().sum()].map(|count| count.to_string());
            assert_eq!(counts, [&*target["solvable_hands"], &*target["solvable_deals"]], "{rules}");
        }
    }
}

#[test]
fn an_ordered_census_lists_every_sequence_with_its_ordered_draws() {
    let sandbox = Sandbox::new();
    sandbox.ok("census --cards 2 --deck 1x2,2x3,4 --order fixed --target 2 --out out");
    let rows = sandbox.rows("out/hands.csv");
    assert_eq!(column(&rows, "hand"), ["1 1", "1 2", "1 4", "2 1", "2 2", "2 4", "4 1", "4 2"]);
    assert_eq!(column(&rows, "deals"), ["2", "6", "2", "6", "6", "3", "2", "3"]);
    assert_eq!(column(&rows, "easiest"), ["1 + 1", "1 * 2", "", "2 * 1", "", "", "", "4 - 2"]);

    sandbox.ok("census --game make10-ordered --sample 4000 --out sample");
    let share = |end: &str| {
        sandbox
            .metric("sample/summary.csv", &format!("share_of_deals_{end}"))
            .parse::<f64>()
            .unwrap()
    };
    assert!((share("low")..share("high")).contains(&0.5878));
}

#[test]
fn solve_takes_what_it_prints() {
    let sandbox = Sandbox::new();
    for (position, solution) in [
        ("8/3 3 8", "8 / (3 - 8/3)"),
        ("-8/3 -9", "(-9) * (-8/3)"),
        ("24", "24"),
        ("[1/3, 8]", "8 / (1/3)"),
        ("5 5 --target 0", "5 - 5"),
        ("-24 --unary neg", "(-(-24))"),
        ("2 4 --join", "24"),
        ("1 2 5 --ops -^", "5 ^ 2 - 1"),
    ] {
        assert_eq!(sandbox.ok(&format!("solve {position}")).trim_end(), solution);
    }
    sandbox.run("solve 2/1 4 --join").exits(1).says(&["cannot make 24", "nearest is 8"]);
    let json = &json_rows(&sandbox.run("solve 1/2 7 --json").exits(1).out)[0];
    assert_eq!(
        serde_json::json!([json["hand"], json["solutions"], json["nearest"]]).to_string(),
        r#"[["1/2","7"],null,14]"#
    );
}

#[test]
fn moves_lists_each_step_once_with_the_hint_first() {
    let moves: Vec<serde_json::Value> =
        serde_json::from_str(&Sandbox::new().ok("moves 3 3 8 8 --json")).unwrap();
    assert_eq!(
        moves[0].to_string(),
        r#"{"step":"8 / 3 = 8/3","left":["8/3","3","8"],"wins":true,"operands":["8","3"],"operator":"/","result":"8/3","steps_left":2}"#
    );
    assert_eq!((moves.len(), moves.iter().filter(|step| step["wins"] == true).count()), (14, 1));
}

#[test]
fn a_printed_position_tells_results_from_digits_that_can_be_joined() {
    let sandbox = Sandbox::new();
    let moves = sandbox.ok("moves 2 2 2 --join --json");
    assert!(
        moves.contains(r#"{"step":"2 * 2 = 4","left":["2","4"],"wins":false,"position":"2/1 4","operands":["2","2"],"operator":"*","result":"4","steps_left":null}"#)
    );
    sandbox.write("in.txt", "2 4/1\n2/1 4/1\n2 4\n");
    let rows = csv_rows(&sandbox.ok("analyze in.txt --positions --join"));
    assert_eq!(column(&rows, "puzzle"), ["2/1 4 = 24", "2/1 4 = 24", "2 4 = 24"]);
    assert_eq!(column(&rows, "solvable"), ["false", "false", "true"]);
    sandbox.run("solve 4/1 2 --join").exits(1).says(&["4/1 2 cannot make 24"]);
    assert!(sandbox.ok("solve 4/1 2 --join --target 8 --json").contains(r#""hand":["2/1","4"]"#));
}

#[test]
fn moves_says_how_near_the_end_is_where_the_numbers_do_not() {
    let sandbox = Sandbox::new();
    let joined = sandbox.ok("moves 1 2 3 4 --join --target 127 --json");
    assert!(
        joined.contains(
            r#""operands":["1","2","3"],"operator":"join","result":"123","steps_left":1}"#
        )
    );
    let lines = sandbox.ok("moves 1 3 8 --use any");
    assert!(lines.contains("(left: 1 24)  0 to go\n") && lines.contains("(left: 3 8)  1 to go\n"));
    assert!(!sandbox.ok("moves 3 3 8 8").contains("to go"));
    let run = sandbox.run("moves 4 4 4 4 --game four-fours --target 73 --effort 0.001 --json");
    assert!(!run.exits(0).says(&["--effort"]).out.is_empty());
}

#[test]
fn moves_says_when_the_game_is_won() {
    Sandbox::new().run("moves 24 3 --use any").exits(0).says(&["has made 24 already"]);
}

#[test]
fn the_nine_digits_in_order_make_each_number_to_100_with_signs_and_joins() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", (1..=100).map(|n| format!("1 2 3 4 5 6 7 8 9 = {n}\n")).join(""));
    sandbox.ok("analyze in.txt --order fixed --ops +- --join --summary audit.csv");
    assert_eq!(sandbox.metric("audit.csv", "solvable"), "100");
}

#[test]
fn analyze_reads_positions_only_when_asked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.csv",
        "id,hand\n1,8/3 3 8\n2,\"[3, 8, 8/3]\"\n3,-1 5\n4,3 3 8 8\n5,24\n6,1/0 2\n",
    );
    let rows = csv_rows(&sandbox.run("analyze in.csv --positions --nearest").exits(1).out);
    assert_eq!(column(&rows, "solvable"), ["true", "true", "false", "true", "true", ""]);
    assert_eq!(column(&rows, "duplicate_of"), ["", "1", "", "", "", ""]);
    assert_eq!(column(&rows, "tier"), ["", "", "", "expert", "", ""]);
    assert_eq!((&*rows[2]["nearest"], &*rows[2]["puzzle"]), ("6", "'-1 5 = 24"));
    assert!(rows[5]["error"].contains("divides by zero"));
    let rows = csv_rows(&sandbox.run("analyze in.csv").exits(1).out);
    assert!(rows[0]["error"].contains("fraction") && rows[0]["error"].contains("--positions"));

    sandbox.write("ordered.txt", "8 4 1 3\n4 8 1 3\n8 4 1 3\n");
    let rows = csv_rows(&sandbox.ok("analyze ordered.txt --order fixed"));
    assert_eq!(column(&rows, "duplicate_of"), ["", "", "1"]);
}

#[test]
fn grade_reads_the_usual_spellings_and_allows_exactly_the_rules() {
    let (power, root, fact) = ("--ops +-*/^", "--unary sqrt", "--unary fact");
    for (hand, answer, flags) in [
        ("1 2 5", "5^2 - 1", power),
        ("1 2 5", "5**2 - 1 = 24", power),
        ("1 2 5", "5² − 1", power),
        ("1 2 5", "5 squared minus 1", power),
        ("1 2 5", "5 to the power of 2 minus 1", power),
        ("1 2 5", "<answer>5 raised to 2 - 1</answer>", power),
        ("1 2 5", r"\boxed{5^{2} - 1}", power),
        ("1 2 3 3", "3 * 2^3^1", power),
        ("1 2 2 3 = 512", "2^3^2 * 1", power),
        ("8 9", "8 * sqrt(9)", root),
        ("8 9", "8√9", root),
        ("8 9", "√9 × 8", root),
        ("8 9", r"$8 \times \sqrt{9}$", root),
        ("8 9", "8 * math.sqrt(9)", root),
        ("8 9", "The square root of 9 is 3, and 3 * 8 = 24.", root),
        ("1 3", "(1 + 3)!", fact),
        ("1 3", "The answer is (1 + 3)!", fact),
        ("1 3", "factorial(1 + 3)", fact),
        ("1 3", "1 + 3 = 4\n4! = 24", fact),
        ("3 4", "3! * 4", fact),
        ("3 4", "<answer>3 factorial times 4</answer>", fact),
        ("1 25", "-1 + 25", "--unary neg"),
        ("1 2 2", "12 * 2", "--join"),
        ("2 4", "Answer: 24", "--join"),
    ] {
        assert_eq!(grade(hand, answer, flags)["verdict"], "solved", "{answer}");
        assert_eq!(grade(hand, answer, "")["correct"], "false", "{answer}");
    }
    for (hand, answer, flags, verdict) in [
        ("9 9 9", "9^9^9", power, "illegal_step"),
        ("9 9", "99!", EVERY_EXTRA, "illegal_step"),
        ("0 0 24", "24 * 0^0", power, "illegal_step"),
        ("0 1 2", "0^(1 - 2)", power, "division_by_zero"),
        ("1 2 576", "576^(1/2)", power, "illegal_step"),
        ("2 2 12", "sqrt(2) * sqrt(2) * 12", root, "illegal_step"),
        ("3 8 12", r"12 * \sqrt[3]{8}", root, "illegal_operation"),
        ("4 6", "It is 4 * 6!", fact, "solved"),
        ("4 6", "4 * 6!", fact, "wrong_value"),
        ("3 8", "3!! * 8", fact, "malformed"),
        ("4 6", "<answer>2 to the power of 4 * 6</answer>", "", "illegal_operation"),
        ("4 6", "<answer>4 * 6 raised to the power 2</answer>", power, "wrong_cards"),
        ("4 6", "<answer>4 * 6 to the 2nd power</answer>", power, "malformed"),
        ("4 6", "<answer>4 * 6 to the third power</answer>", "", "illegal_operation"),
        ("4 6", "<answer>4 * 6 factorial</answer>", "", "illegal_operation"),
        ("4 6", "<answer>9 factorial - 4 * 6</answer>", fact, "wrong_cards"),
        ("4 6", "<answer>4||4 * 6</answer>", "--join", "malformed"),
        ("2 2 28", "-2^2 + 28", "--ops +^ --unary neg", "solved"),
        ("1 1 2 2", "(1 + 1)2 + 2", "--join", "wrong_value"),
        ("2 10 4", "210 / 4", "--join", "wrong_cards"),
        ("3 8", "8 * 3", "--order fixed", "wrong_cards"),
        ("2 2 1", "2 * 12", "--order fixed --join", "wrong_cards"),
        ("4 2 2 8", "2 + 2 = 4, 4 * 4 = 16, 16 + 8 = 24", "--order fixed", "solved"),
        ("1 25", "25 - 1", "--ops +*", "illegal_operation"),
        ("1 1 1 1", "no solution", fact, "missed_solution"),
        ("1 1 1 1", "no solution", power, "unsolvable"),
        ("3 17 45 99 23 8 61 72 5 14", "There is no solution.", "", "missed_solution"),
        ("1 1 1 1 1 1 1 1 1 = 100", "There is no solution.", "", "unsolvable"),
    ] {
        assert_eq!(grade(hand, answer, flags)["verdict"], verdict, "{answer}");
    }
}

#[test]
fn check_steps_finds_the_first_false_step_and_the_first_dead_one() {
    for (hand, answer, expected) in [
        ("4 5 6 10", "10 - 4 = 7\n5 * 6 = 31\n31 - 7 = 24", ["false_step", "1", ""]),
        ("4 5 6 10", "10 - 4 = 6\n5 * 6 = 31\n31 - 6 = 24", ["false_step", "2", ""]),
        ("3 3 8 8", "8/3 = 2.67, 3 - 2.67 = 0.33, 8/0.33 = 24", ["solved", "", ""]),
        ("3 3 8 8", "8/3 = 2.7, 3 - 2.7 = 0.5, 8/0.5 = 24", ["false_step", "2", ""]),
        ("1 3 4 6", "3 ÷ 4 = 3/4\n1 - 3/4 = 1/4\n6 ÷ 1/4 = 24", ["solved", "", ""]),
        ("1 5 5 5", "1/5 = 1/5\n5 - 1/5 = 4 4/5\n5 × 4 4/5 = 24", ["solved", "", ""]),
        ("3 3 8 8", "8/3 = 2 2/3", ["wrong_cards", "", ""]),
        ("3 3 8 8", "8/3 = 2 1/3", ["wrong_cards", "1", ""]),
        ("4 5 6 10", "24 = 4 × 6.\n5*6=30\n30-10=20\n20+4=24", ["solved", "", ""]),
        ("4 5 6 10", "24 = 4 × 6.\n5*6=30\n30*10=300", ["wrong_cards", "", "3"]),
        ("3 3 8 8", "8 / 3 = 3", ["wrong_cards", "1", ""]),
        ("3 3 8 8", "8 / 3 = 8/3", ["wrong_cards", "", ""]),
        ("3 3 8 8", "8 / 3 = 8/3\n8 + 3 = 11", ["wrong_cards", "", "2"]),
        ("1 1 1 1", "1 + 1 = 2", ["wrong_cards", "", "1"]),
        ("4 5 6 10", "10 - 4 = 6\n6 * 7 = 42", ["wrong_cards", "", "2"]),
        (
            "4 5 6 10",
            "10 - 4 = 6 (left: 5 6 6)\n6 / 6 = 2 (left: 2 5)\nAnswer: None",
            ["missed_solution", "2", "2"],
        ),
        (
            "4 5 6 10",
            "<think>1 + 1 = 3</think>We need 30 - 6 = 24.\n<answer>5 * 6 - 10 + 4</answer>",
            ["solved", "", ""],
        ),
        ("4 5 6 10", "4 + 5 + 6 + 10 = 24", ["wrong_value", "1", "1"]),
    ] {
        let row = grade(hand, answer, "--check-steps");
        assert_eq!(
            ["verdict", "first_false_step", "first_dead_step"].map(|name| &*row[name]),
            expected,
            "{answer}"
        );
        assert_eq!(grade(hand, answer, "")["verdict"], row["verdict"]);
    }
}

#[test]
fn a_set_is_graded_solved_and_rebuilt_by_its_card() {
    for rules in [
        "--game make10-ordered --unary neg --unsolvable 0.2",
        "--game four-fours --deck 2-9 --unary sqrt --no-join --targets 0-50 --tag root",
        "--game classic --cards 20 --deck 1-100 --targets 100-999 --split a=0.5,b=0.5",
        "--game poker --cards 10 --order fixed --steps whole --draw-target --holding 1-10:11-13",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("dataset {rules} --size 40 --threads 3 --out set"));
        let card = sandbox.read("set/README.md");
        let command =
            |start: &str| card.lines().find_map(|line| line.trim().strip_prefix(start)).unwrap();
        sandbox.ok(&format!("dataset {} --threads 1", command("make24 dataset ")));
        sandbox.assert_same("set", "rebuilt");
        let is_rated = rules.contains("make10");
        let file = sandbox.names("set").into_iter().find(|name| name.ends_with(".jsonl")).unwrap();
        for key in ["solution", "steps"] {
            let rows = csv_rows(&sandbox.ok(&format!("grade set/{file} --answer-column {key}")));
            assert!(
                rows.iter().all(|row| (row["verdict"] == "solved") == (row["solvable"] == "true")),
                "{rules}"
            );
            assert!(
                rows.iter()
                    .all(|row| row["tier"].is_empty() == (!is_rated || row["solvable"] == "false"))
                    && column(&rows, "id").iter().all_unique()
            );
        }
    }
}

#[test]
fn a_set_of_large_hands_says_how_often_it_drew_again() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .run("dataset --cards 9 --deck 2-30 --targets 1000000-9000000 --size 5 --out set")
        .exits(0);
    let remark = run.err.lines().find(|line| line.contains("drawn again")).unwrap();
    assert!(
        !remark.starts_with("0 of") && sandbox.read("set/README.md").contains(remark),
        "{remark}"
    );

    sandbox.ok("dataset --cards 12 --deck 1-50 --size 10 --out first");
    sandbox.ok("dataset --cards 12 --deck 1-50 --size 10 --exclude first/train.jsonl --out second");
    sandbox.ok("analyze second/train.jsonl --against first/train.jsonl --summary audit.csv");
    assert_eq!(sandbox.metric("audit.csv", "overlap"), "0");
}

#[test]
fn what_cannot_go_together_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let large = format!("census --cards 8 --deck 1-13 {EVERY_EXTRA} --memory 100M");
    for (arguments, phrases) in [
        (&*large, &["MB of tables", "drop ", "--memory"][..]),
        ("census --unary cos", &["--unary", "'cos'", "sqrt"]),
        ("census --join --no-join", &["--join", "--no-join"]),
        ("census --cards 6 --join --tiers relative", &["--tiers", "--join and more than 5 cards"]),
        ("solve 1 2 3 4 5 6 --order fixed --model human-1", &["--model", "--order fixed"]),
        ("sweep --cards 13", &["--cards", "2 to 12", "make24 dataset"]),
        ("census --cards 5 --deck 999999990-1000000000 --order fixed", &["too large"]),
        (
            "dataset --size 9 --cards 6 --ops +^ --balance-tiers --out out",
            &["--balance-tiers", "^ in --ops"],
        ),
        (
            "dataset --size 9 --cards 6 --ops -* --tag unique --out out",
            &["--tag unique", "--ops '-*'"],
        ),
        ("dataset --size 9 --tag power --out out", &["--tag power", "do not allow"]),
        ("dataset --size all --cards 9 --out out", &["--size all", "--cards"]),
        ("dataset --size 99 --cards 9 --deck 5-6 --out out", &["only 10", "99 are needed"]),
        (
            "calibrate absent.csv --score-column a --out m --unary neg",
            &["calibrate", "--unary neg"],
        ),
        ("moves 1 2 3 4 5 6 7 8 9", &["9 numbers", "at most 8"]),
        ("moves 3388", &["--digits"]),
        ("census --ops +-!", &["--ops", "unary"]),
        ("moves 2.67 3", &["'2.67'", "8/3"]),
        ("solve 1/10000000000000000000 2 --unary fact", &["10^18"]),
    ] {
        sandbox.run(arguments).refuses(phrases);
        assert_eq!(sandbox.names("."), [""; 0], "{arguments}");
    }
}
