//! A reply has one reading, which does not depend on what its answer is worth.

use make24::{FoundIn, Grade, GradeOptions, Rules, Solver, Verdict};
use proptest::prelude::*;
use proptest::sample::select;

use crate::seeded;

const CARDS: [u32; 4] = [1, 4, 7, 8];
const RIGHT: &str = "(8 - 4) * (7 - 1)";

fn grade(cards: &[u32], reply: &str, strict: bool) -> Grade {
    thread_local!(static SOLVER: Solver = Solver::default());
    let mut options = GradeOptions::default();
    options.strict = strict;
    SOLVER.with(|solver| solver.grade(cards, reply, options)).unwrap()
}

/// Ways to give an answer, which stands for the `@`.
const FRAMES: &[&str] = &[
    "@",
    "<answer>@</answer>",
    "\\boxed{@}",
    "Answer: @",
    "Final answer:\n@",
    "The answer is @.",
    "So we get @.",
    "答案：@",
];
const JOINTS: &[&str] = &[
    " ",
    "\n",
    "\n\n",
    ". ",
    ", ",
    " or ",
    ", otherwise ",
    ". Wait, ",
    ". No. ",
    "\nActually, ",
    "\nScratch that. ",
    ". Let me check. ",
];
const CLAIMS: &[&str] =
    &["no solution", "NO", "It is impossible", "there is no way to make 24", "None", "无解"];
const MARKS: &[&str] =
    &["<think>", "</think>", "<answer>", "</answer>", "\\boxed{", "}", "(", ")", " = 24", "!"];

/// A reply in which `#` stands for a guess.
fn hedged_reply() -> impl Strategy<Value = String> {
    let answer = prop_oneof![select(&["#", "# = 24"][..]), select(CLAIMS)];
    let framed = (select(FRAMES), answer).prop_map(|(frame, answer)| frame.replace('@', answer));
    let piece = prop_oneof![
        3 => framed,
        3 => select(JOINTS).prop_map(str::to_owned),
        1 => select(MARKS).prop_map(str::to_owned),
    ];
    let pieces = prop::collection::vec(piece, 1..8);
    (select(FRAMES), pieces).prop_map(|(frame, pieces)| frame.replace('@', &pieces.concat()))
}

proptest! {
    #![proptest_config(seeded(20_000))]

    /// The same words are tried with a guess that is right, and on a hand that has no solution.
    #[test]
    fn no_reply_is_paid_both_as_a_guess_and_as_a_claim(reply in hedged_reply(), strict: bool) {
        let guess = grade(&CARDS, &reply.replace('#', RIGHT), strict);
        let claim = grade(&[1, 1, 5, 9], &reply.replace('#', "(9 - 5) * (1 + 1)"), strict);
        prop_assert!(!(guess.verdict.is_correct() && claim.verdict.is_correct()), "{:?}", reply);
        prop_assert_eq!(guess.found, claim.found, "{:?}", reply);
    }

    #[test]
    fn a_right_attempt_is_not_paid_after_a_different_final_answer(
        first in select(FRAMES),
        attempt in select(vec![RIGHT, "(8 - 4) * (7 - 1) = 24", "8 - 4 = 4, 7 - 1 = 6, 4 * 6 = 24"]),
        joints in prop::collection::vec(select(&JOINTS[1..]), 1..3),
        last in select(FRAMES),
        other in select(vec![
            "8 + 7 + 4 + 1",
            "(8 - 4) * (7 + 1) = 24",
            "(8 - 4) * 7 - 1",
            "(8 - 4) * (7 - 1) * 1",
            "8 + 4 = 12, 7 + 1 = 8, 12 + 8 = 24",
            "12 + 12",
            "no solution",
        ]),
    ) {
        let reply = first.replace('@', attempt) + &joints.concat() + &last.replace('@', other);
        prop_assert!(!grade(&CARDS, &reply, false).verdict.is_correct(), "{:?}", reply);
    }
}

#[test]
fn each_place_of_an_answer_is_named_and_strict_reads_three() {
    for (frame, found, is_read) in [
        ("I have it. <answer>@</answer> Done.", FoundIn::Tag, true),
        ("So $\\boxed{@}$.", FoundIn::Box, true),
        ("<think>8 + 7 = 15</think> @ = 24", FoundIn::Whole, true),
        ("I have it.\nAnswer:\n@", FoundIn::Label, false),
        ("I think that @ works.", FoundIn::Prose, false),
    ] {
        let reply = frame.replace('@', RIGHT);
        let loose = grade(&CARDS, &reply, false);
        assert_eq!((loose.verdict, loose.found), (Verdict::Solved, Some(found)), "{reply}");
        assert_eq!(grade(&CARDS, &reply, true).verdict.is_correct(), is_read, "{reply}");
    }
    assert_eq!(grade(&CARDS, "I give up.", false).found, None);
}

#[test]
fn a_doubt_is_quoted_with_the_answer() {
    let reason = grade(&CARDS, &format!("Answer: {RIGHT}\nScratch that."), false).reason;
    assert!(reason.contains(RIGHT) && reason.contains("Scratch that"), "{reason}");
}

#[test]
fn an_exclamation_mark_is_read_the_same_for_any_target() {
    let rules = Rules::default().with_unary("fact").unwrap();
    for reply in ["It is 1 + 3!", "1 + 3!", "Answer: 1 + 3!", "I get 1 + 3 = 4!"] {
        let read = [4, 7].map(|target| {
            let solver = Solver::new(rules.clone().with_target(target).unwrap());
            solver.grade(&[1, 3], reply, GradeOptions::default()).unwrap().expression
        });
        assert!(read[0].is_none() || read[1].is_none() || read[0] == read[1], "{reply}: {read:?}");
        assert!(read[0].is_some(), "{reply}");
    }
}
