//! pass@k, its error, and scores by group.

use itertools::Itertools;
use make24::{GradeJob, Output, Solver};
use proptest::prelude::*;

use crate::sandbox::{Sandbox, column};

/// Puzzle `i` is `1 i = i + 1`, whose cards come in either order.
fn replies(puzzles: &[Vec<bool>]) -> String {
    let rows = (2..).zip(puzzles).flat_map(|(card, replies)| {
        replies.iter().enumerate().map(move |(turn, &is_right)| {
            let hand = if turn % 2 == 0 { format!("1 {card}") } else { format!("{card} 1") };
            format!(
                "{hand},{},{card} {} 1,{}\n",
                card + 1,
                if is_right { '+' } else { '*' },
                card % 2
            )
        })
    });
    "hand,target,reply,parity\n".to_owned() + &rows.collect::<String>()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = values.collect_vec();
    values.iter().sum::<f64>() / values.len() as f64
}

fn by_subsets(replies: &[bool], k: usize) -> f64 {
    mean(replies.iter().combinations(k).map(|subset| f64::from(subset.contains(&&true))))
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn pass_at_k_is_the_average_over_subsets(
        puzzles in (1..9_usize).prop_flat_map(|fewest| {
            prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.3), fewest..fewest + 4), 4..9)
        })
    ) {
        let sandbox = Sandbox::new();
        sandbox.write("in.csv", replies(&puzzles));
        let mut job = GradeJob::new(sandbox.path("in.csv"));
        job.by = Some("parity".to_owned());
        let scores = job.write(&Solver::default(), &Output::to(sandbox.path("out.csv")), &()).unwrap();
        let groups = [0, 1].map(|first| puzzles.iter().skip(first).step_by(2).cloned().collect_vec());
        let [(_, even), (_, odd)] = &scores.groups[..] else { panic!("{scores:?}") };
        for (scores, puzzles) in [(&scores, &puzzles), (even, &groups[0]), (odd, &groups[1])] {
            let fewest = puzzles.iter().map(Vec::len).min().unwrap();
            for k in 1..=fewest {
                let expected = mean(puzzles.iter().map(|replies| by_subsets(replies, k)));
                prop_assert!((scores.pass_at(k as u64).unwrap() - expected).abs() < 1e-12);
            }
            prop_assert_eq!([scores.pass_at(0), scores.pass_at(fewest as u64 + 1)], [None; 2]);
            // The variance is half the mean square of the differences between two puzzles.
            let pairs = puzzles.iter().map(|replies| by_subsets(replies, 1)).array_combinations();
            let variance = mean(pairs.map(|[a, b]| (a - b).powi(2) / 2.0));
            let error = (variance / puzzles.len() as f64).sqrt();
            prop_assert!((scores.pass_at_1_se().unwrap() - error).abs() < 1e-12);
        }
    }
}

#[test]
fn the_summary_goes_up_to_the_fewest_replies() {
    let sandbox = Sandbox::new();
    let one_right = |replies: usize| (0..replies).map(|turn| turn == 0).collect_vec();
    sandbox.write("in.csv", replies(&[one_right(5), one_right(20_000)]));
    sandbox.run("grade in.csv --summary s.csv").exits(0).says(&["5 to 20,000", "pass@5"]);
    let rows = sandbox.rows("s.csv");
    let last = ["solved", "pass_at_1", "pass_at_2", "pass_at_4", "pass_at_5", "pass_at_1_se"];
    assert!(column(&rows, "metric").windows(last.len()).any(|run| run == last));
    let rate: f64 = sandbox.metric("s.csv", "pass_at_5").parse().unwrap();
    assert!((rate - 0.500_125).abs() < 1e-9, "{rate}");

    sandbox.ok("grade --hand '4 6' --answer 4*6 --summary s.csv");
    assert_eq!(sandbox.metric("s.csv", "pass_at_1_se"), "");
}

#[test]
fn groups_are_in_order_and_hold_every_row() {
    let sandbox = Sandbox::new();
    let rows =
        ["4 6,4*6,hard", "4 6,4+6, easy", "1 4 6,4*6*1,10", "x,1,9", "3 8,3*8,", "3 8,3,=A1"];
    sandbox.write("in.csv", format!("hand,reply,kind\n{}", rows.join("\n")));
    let figures = |by: &str, metric: &str| {
        sandbox
            .run(&format!("grade in.csv --by {by} --summary s.csv"))
            .exits(1)
            .says(&["by group"]);
        assert!(sandbox.read("s.csv").starts_with("group,metric,value\n"));
        let rows = sandbox.rows("s.csv").into_iter().filter(|row| row["metric"] == metric);
        rows.map(|row| format!("{}:{}", row["group"], row["value"])).join(" ")
    };
    assert_eq!(figures("Kind", "correct"), "9:0 10:1 easy:0 hard:1 :1 '=A1:0");
    assert_eq!(figures("hand_size", "rows"), "2:4 3:1 :1");
    sandbox.run("grade in.csv --by model").refuses(&["'model'", "--by", "'kind'"]);
}
