//! The precision and the recall of "no solution".

use itertools::{Itertools, iproduct};

use crate::reference::{CLASSIC, whole_values};
use crate::sandbox::{Sandbox, column};

const METRICS: [&str; 2] = ["no_solution_precision", "no_solution_recall"];

fn figures(log: &str, flags: &str) -> [String; 2] {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", log).ok(&format!("grade in.csv --summary s.csv {flags}"));
    METRICS.map(|name| sandbox.metric("s.csv", name))
}

#[test]
fn they_agree_with_the_reference_solver() {
    let replies = ["no solution", "Hmm.", "1 + 1"];
    let (mut log, mut counts) = ("hand,target,reply\n".to_owned(), [[0.0; 2]; 2]);
    let puzzles = iproduct!((1..=6).combinations_with_replacement(3), [7, 24], 0..2);
    for (turn, (hand, target, _)) in puzzles.enumerate() {
        log += &format!("{},{target},{}\n", hand.iter().join(" "), replies[turn % 3]);
        let is_solvable = whole_values(&hand, &CLASSIC).contains(&target);
        counts[usize::from(is_solvable)][usize::from(turn % 3 == 0)] += 1.0;
    }
    let [[unclaimed, right], [_, wrong]] = counts;
    for flags in ["", "--threads 1", "--allow-unary-minus"] {
        let found = figures(&log, flags).map(|it| it.parse::<f64>().unwrap());
        assert!((found[0] - right / (right + wrong)).abs() < 1e-9, "{found:?} {counts:?}");
        assert!((found[1] - right / (right + unclaimed)).abs() < 1e-9, "{found:?} {counts:?}");
    }
}

#[test]
fn each_group_has_its_own_and_they_come_last() {
    let sandbox = Sandbox::new();
    let rows =
        "1 1,None,a\n4 6,None,a\n1 2,1+2,a\n1 3,1+3,a\n3 1,3,a\nx,None,a\n1 1,1+1,b\n3 8,3+8,c";
    sandbox.write("in.csv", format!("hand,reply,model\n{rows}"));
    sandbox.run("grade in.csv --by model --summary s.csv").exits(1).says(&[
        "\"no solution\"       precision 1 of 2 (50.0%), recall 1 of 5 (20.0%)\n",
        "; \"no solution\": precision 1 of 2 (50.0%), recall 1 of 4 (25.0%)\n",
        "0 of 1 (0.0%); \"no solution\": recall 0 of 1 (0.0%)\n",
        "'c'                 0 of 1 (0.0%)\n",
    ]);
    let rows = sandbox.rows("s.csv");
    assert!(column(&rows, "metric").ends_with(&METRICS));
    let ours = rows.into_iter().filter(|row| METRICS.contains(&&row["metric"][..])).collect_vec();
    assert_eq!(column(&ours, "value"), ["0.5", "0.25", "", "0.0", "", ""]);
    assert!(!sandbox.run("grade --hand '4 6' --answer 4+6").exits(0).err.contains("no solution"));
}

#[test]
fn a_puzzle_is_solvable_by_the_rules_that_it_is_graded_by() {
    let log = "hand,target,reply,solvable\n1 1,24,None,false\n5 2,25,5*2,false\n5 2,3,5*2,true";
    assert_eq!(figures(log, ""), ["1.0", "0.5"]);
    assert_eq!(figures(log, "--ops +*")[1], "0.3333333333333333");
    assert_eq!(figures(log, "--ops +* --allow-unary-minus"), ["1.0", "0.5"]);
    let log = "hand,target,reply\n1 1,24,None\n5 2,25,5*2\n1 1 1 1 1 1 1,99,1";
    assert_eq!(figures(log, "--ops +-*/^"), ["1.0", "0.5"]);
    let log = "hand,target,reply,solvable\n1 1,24,None,\n9 1 1 1 1 1 1,3,1,false";
    assert_eq!(figures(log, "--ops +"), ["1.0", "0.5"]);
    assert_eq!(figures(log, "--ops + --allow-unary-minus"), ["1.0", "1.0"]);
}

#[test]
fn a_puzzle_that_is_too_hard_takes_its_rows_word_or_leaves_no_recall() {
    let hard = "2 3 4 5 6 7 8 9 10 11 12 13 14,999999937,1+1";
    let log = |words: &[&str]| {
        let rows = words.iter().map(|word| format!("{hard},{word}\n")).join("");
        format!("hand,target,reply,solvable\n{rows}1 1,24,None,\n1 2 3 4 5 6 7 8 9,24,1+1,\n")
    };
    for (words, recall) in [
        (&["true"][..], "1.0"),
        (&["false"], "0.5"),
        (&["", "false", ""], "0.25"),
        (&[""], ""),
        (&["true", "false"], ""),
    ] {
        assert_eq!(figures(&log(words), "--effort 0.1"), ["1.0", recall], "{words:?}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", log(&[""]));
    let run = sandbox.run("grade in.csv --by hand_size --effort 0.1");
    run.exits(0).says(&["recall unknown", "recall 1 of 1 (100.0%)"]);
}
