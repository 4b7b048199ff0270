//! Criterion benchmarks of the library. Each asserts its answer.

use std::hint::black_box;
use std::ops::ControlFlow;

use criterion::{Criterion, criterion_group, criterion_main};
use make24::{CensusJob, GradeOptions, Rules, Solver, SweepJob, Verdict};

fn solver(game: &str, cards: usize, deck: &str) -> Solver {
    Solver::new(
        Rules::game(game)
            .and_then(|rules| rules.with_cards(cards)?.with_deck(deck))
            .expect("the rules are valid"),
    )
}

fn one_hand(c: &mut Criterion) {
    let solver = Solver::default();
    c.bench_function("is_solvable 1 2 1 2", |b| {
        b.iter(|| assert!(!make24::is_solvable(black_box(&[1, 2, 1, 2]), 24).unwrap()))
    });
    for (hand, solutions) in
        [(&[2, 4, 8, 10][..], 11), (&[1, 2, 3, 4, 5], 47), (&[1, 2, 3, 4, 5, 6], 737)]
    {
        c.bench_function(&format!("solve {hand:?}"), |b| {
            b.iter(|| assert_eq!(solver.solve(black_box(hand)).unwrap().solutions.len(), solutions))
        });
    }
    let reply = "8 / 3 = 2.67\n3 - 2.67 = 0.33\n8 / 0.33 = 24";
    c.bench_function("grade a chain of steps", |b| {
        b.iter(|| {
            assert_eq!(
                solver
                    .grade(&[3, 3, 8, 8], black_box(reply), GradeOptions::default())
                    .unwrap()
                    .verdict,
                Verdict::Solved
            )
        });
    });
}

fn whole_decks(c: &mut Criterion) {
    let mut group = c.benchmark_group("decks");
    group.sample_size(10);
    for (cards, deck, expected) in [(4, "1-9", 995), (5, "1-13", 88_503)] {
        let solver = solver("classic", cards, deck);
        let census = || {
            let mut solutions: usize = 0;
            let count = |hand: make24::Solved, _| {
                solutions += hand.solutions.len();
                ControlFlow::Continue(())
            };
            CensusJob::default().run(&solver, &(), count).unwrap();
            assert_eq!(solutions, expected);
        };
        group.bench_function(format!("census of {cards} from {deck}"), |b| b.iter(census));
    }
    let countdown = Solver::new(Rules::game("countdown").unwrap());
    group.bench_function("sweep countdown", |b| {
        b.iter(|| {
            let hardest = SweepJob::default()
                .run(&countdown, &())
                .unwrap()
                .targets
                .into_iter()
                .min_by_key(|count| count.solvable_hands)
                .unwrap();
            assert_eq!((hardest.target, hardest.solvable_hands), (947, 9017));
        });
    });
}

criterion_group!(benches, one_hand, whole_decks);
criterion_main!(benches);
