//! Games that are played a step at a time.

use itertools::Itertools;
use make24::{Faces, Game, Rules, Solver, State};
use proptest::prelude::*;

use crate::games::game;
use crate::general::{position, solver, targets, wholes};
use crate::house;

fn start(numbers: &str, flags: &str) -> Game {
    let rules = match flags {
        "" => Rules::default(),
        "whole" => Rules::default().with_steps(make24::Steps::Whole),
        "join" => Rules::default().with_join(true).with_decimals(true),
        "fixed" => Rules::default().with_order(make24::Order::Fixed),
        unary => Rules::default().with_unary(unary).unwrap(),
    };
    Game::new(Solver::new(rules), numbers.parse().unwrap()).unwrap()
}

/// Follows the hints, and says whether that won.
fn follow(game: &mut Game) -> bool {
    for _ in 0..300 {
        let Some(hint) = game.hint(&()).unwrap() else { break };
        game.play(&hint).unwrap();
    }
    game.state(&()).unwrap() == State::Won
}

#[test]
fn a_step_is_read_in_any_spelling() {
    for (numbers, flags, step, left) in [
        ("3 3 8 8", "", "3 + 8", "3 8 11"),
        ("3 3 8 8", "", "8+3=11", "3 8 11"),
        ("3 3 8 8", "", "8 ÷ 3 ≈ 2.67", "8/3 3 8"),
        ("3 3 8 8", "", r"$\frac{8}{3}$", "8/3 3 8"),
        ("3 3 8 8", "", "I will take 8 times 3.", "3 8 24"),
        ("3 3 8 8", "", "<think>3 * 3?</think> Not 8 + 8. <answer>3 - 8</answer>", "-5 3 8"),
        ("3 3 8 8", "", "8 / 3 = 8/3 (left: 8/3 3 8)", "8/3 3 8"),
        ("3 3 8 8", "", "8 / (3 - 8/3)", "24"),
        ("8/3 3 8", "", "3 - 8/3", "1/3 8"),
        ("8/3 3 8", "", "8/3", "8/3 8/3"),
        ("8/3 3 8", "", "3 - 2.67", "1/3 8"),
        ("0.5 -2 7", "", "-2 * 0.5", "-1 7"),
        ("1 12 13", "", "K - Q", "1 1"),
        ("4 -4 3", "neg,sqrt,fact", "-(4)", "-4 -4 3"),
        ("4 -4 3", "neg,sqrt,fact", "3!", "-4 4 6"),
        ("4 -4 3", "neg,sqrt,fact", "√4", "-4 2 3"),
        ("1 2 12", "join", "join 1 2", "12 12"),
        ("1 2 12", "join", "21", "12 21"),
        ("1 2 12", "join", "point 2", "1/5 1 12"),
        ("1 2 12", "join", "12 + 1", "2 13"),
        ("3 3 8 8", "", "8 / 3 = 8/3. Numbers left: 8/3 3 8. Target: 24.", "8/3 3 8"),
        ("3 3 8 8", "", "3 - 8\nRemaining: 3, 8, -5", "-5 3 8"),
        (
            "8/3 3 8",
            "",
            "Numbers left: 8/3 3 8. That is not easy. Let me multiply 8 * 3.",
            "8/3 24",
        ),
        ("3 3 8 8", "", "That leaves 8 * 3", "3 8 24"),
        ("4 -4 3", "neg", "-4", "-4 -4 3"),
        ("2 2 2 1", "fixed", "2 + 2 = 4. Numbers left: 2 4 1", "2 4 1"),
        (
            "2 2 2 1",
            "fixed",
            "Left: 2 2 2 1\n<answer>2 + 2</answer> (remaining: [2, 4, 1])",
            "2 4 1",
        ),
        ("1 1 5 1 1", "fixed", "1 + 1", "2 5 1 1"),
        ("1 1 5 1 1", "fixed", "1 + 1 = 2 (left: 1 1 5 2)", "1 1 5 2"),
    ] {
        let mut game = start(numbers, flags);
        let played = game.play(step).map(drop).map(|()| game.left().to_string());
        assert_eq!(played.map_err(|it| it.to_string()).as_deref(), Ok(left), "{step}");
    }
    assert_eq!(start("1 10 10", "").with_faces(Faces::Ten).play("K + Q").unwrap(), "10 + 10 = 20");
}

#[test]
fn an_illegal_step_has_its_reason_and_changes_nothing() {
    let huge = ["1000000000"; 5].join(" * ");
    for (numbers, flags, step, reason) in [
        ("3 3 8 8", "", "8 + 5", "uses 5, which is not among"),
        ("3 8 8", "", "3 * 3", "uses 3 more often"),
        ("3 3 8 8", "", "8 * 3 = 25", "untrue, since 8 * 3 = 24"),
        ("3 3 8 8", "", "8 ^ 3", "a power"),
        ("3 3 8 8", "", "-3 + 8", "unary minus"),
        ("3 3 8 8", "", "38", "no step"),
        ("3 3 8 8", "", "", "no step"),
        ("3 3 8 8", "", "(8 + 3", "never closed"),
        ("3 3 8 8", "", "8 + 3 or 8 - 3", "2 steps"),
        ("4 6", "", "<answer>no solution or 4*6</answer>", "may deny"),
        ("4 6", "", "<answer>half of 4*6</answer>", "may deny"),
        ("4 6", "", "4*6 plus one", "may deny"),
        ("4 6", "", "4*6. No, that is wrong.", "may deny"),
        ("4 6", "", "Don't do 4 * 6", "may deny"),
        ("4 6", "", "undo 4 * 6", "may deny"),
        ("2 2 2 1", "fixed", "2 + 2 (left: 9 9)", "cannot leave 9 9"),
        ("3 0", "", "3 / 0", "divides by zero"),
        ("3 3 8 8", "whole", "8 / 3", "gives 8/3, but every step must give a whole"),
        ("3 3 8 8", "whole", "3 - 8", "gives -5"),
        ("2 3", "sqrt", "sqrt(2)", "rational"),
        ("1 2 3", "fixed", "1 + 3", "not neighbours"),
        ("1 2 3", "fixed", "2 + 1", "order 1 2 3"),
        ("1 2/1 12", "join", "join 1 2", "do not spell"),
        ("-8/3 3", "", "-8/3", "no step"),
        ("24", "neg", "-(24)", "won"),
        (&huge.replace("* ", ""), "", &huge, "38 digits"),
    ] {
        let mut game = start(numbers, flags);
        let before = game.left().clone();
        let error = game.play(step).unwrap_err().to_string();
        assert!(error.contains(reason) && *game.left() == before, "{step}: {error}");
        assert_eq!(game.undo(), None);
    }
}

#[test]
fn hints_win_a_large_hand_after_any_first_steps() {
    for (count, turn) in [9, 12, 13, 20, 60].into_iter().cartesian_product(0..4_u32) {
        let cards = (0..count).map(|at| 2 + (7 * at + turn * at * at) % 12).collect_vec();
        let mut game = start(&cards.iter().join(" "), "");
        game.play(&format!("{} / {}", cards[0], cards[1])).unwrap();
        game.play(&format!("{} - {}", cards[2], cards[3])).unwrap();
        assert!(game.state(&()).unwrap() == State::Open && follow(&mut game), "{cards:?}");
    }
}

#[test]
fn a_negative_number_is_not_overlooked_in_a_large_position() {
    let sums = Rules::default().with_ops("+-").unwrap().with_target(21).unwrap();
    let mut game =
        Game::new(Solver::new(sums), "1 1 1 1 1 1 1 1 1 1 1 1 1 1 2 9".parse().unwrap()).unwrap();
    game.play("2 - 9").unwrap();
    assert!(game.state(&()).unwrap() == State::Open && follow(&mut game));
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn it_plays_each_move_as_listed_and_its_hints_win((rules, mut numbers) in game(), pick in 0..10_000_usize) {
        numbers.truncate(4);
        let made = wholes(&house::values(&numbers, &rules));
        let target = *targets(&made, pick).iter().rev().nth(pick % 2).unwrap();
        let solver = solver(&rules, target);
        let mut game = Game::new(solver.clone(), position(&numbers)).unwrap();
        let moves = if game.is_won() { Vec::new() } else { solver.moves(game.left()).unwrap() };
        for (turn, step) in moves.iter().enumerate() {
            let played = game.play(&format!("{step} (left: {})", step.left)).map(str::to_owned);
            prop_assert_eq!(played.map_err(|it| it.to_string()), Ok(step.to_string()));
            prop_assert_eq!(game.left(), &step.left, "{}", step);
            if turn % 7 == pick % 7 {
                prop_assert_eq!(game.state(&()).unwrap() != State::Lost, step.wins);
                prop_assert_eq!(follow(&mut game.clone()), step.wins, "{}", step.left);
            }
            prop_assert_eq!(game.undo(), Some(step.to_string()));
        }
        prop_assert_eq!(follow(&mut game), made.contains(&target.into()));
    }
}
