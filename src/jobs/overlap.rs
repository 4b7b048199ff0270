//! Another list's puzzles, to tell which of them, and which of their hands and solutions, a file has too.
//!
//! A leak is one under any rules, so only the numbers count. Their order matters only to a puzzle whose
//! rules fix it, and never to a hand.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::answer::{Answered, Answerer};
use crate::error::Result;
use crate::game::{AnyPuzzle, Hand, Moves, Value};
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::solver::Solver;

/// How many of the other list's puzzles a thread solves at a time.
const CHUNK: usize = 64;

/// The cards behind a solution's written numbers, in ascending order. Where digits may be joined, each
/// digit counts as a card, so that `12` and `1 + 2` are alike.
pub(crate) fn solution_cards(numbers: impl Iterator<Item = u128>, moves: Moves) -> Vec<u32> {
    let cards = numbers.flat_map(|number| match moves.join {
        true => number.to_string().chars().filter_map(|digit| digit.to_digit(10)).collect(),
        false => vec![number as u32],
    });
    cards.sorted_unstable().collect()
}

/// The cards of a solution that has these `written` numbers, if the puzzle has them.
fn written_cards(written: &[u128], puzzle: &AnyPuzzle, moves: Moves) -> Option<Vec<u32>> {
    let hand = puzzle.cards().into_iter().map(u128::from);
    let mut hand = solution_cards(hand, moves).into_iter();
    let cards = solution_cards(written.iter().copied(), moves);
    (!cards.is_empty() && cards.iter().all(|card| hand.contains(card))).then_some(cards)
}

fn easiest_cards(answered: Answered<'_>, moves: Moves) -> Option<Vec<u32>> {
    let numbers = answered.solution(0)?.wholes().collect::<Option<Vec<_>>>();
    Some(solution_cards(numbers?.into_iter(), moves))
}

#[derive(PartialEq, Eq, Hash)]
enum Numbers {
    Cards(Hand),
    Other(Vec<Value>),
}

impl Numbers {
    fn of(puzzle: &AnyPuzzle, in_order: bool) -> Self {
        let position = match puzzle {
            AnyPuzzle::Plain(puzzle) => return Self::Cards(puzzle.hand),
            AnyPuzzle::House(position, _) | AnyPuzzle::General(position, _) => position,
        };
        match position.cards().and_then(|cards| Hand::in_order(&cards).ok()) {
            Some(hand) => Self::Cards(if in_order { hand } else { hand.sorted() }),
            None => {
                let mut values: Vec<Value> = position.0.iter().map(|number| number.value).collect();
                if !in_order {
                    values.sort_unstable();
                }
                Self::Other(values)
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Others {
    /// A number for each hand, and whether it is in the order dealt.
    hands: FxHashMap<(Numbers, bool), u32>,
    /// A hand's number and a target.
    puzzles: FxHashSet<(u32, u32)>,
    /// The rules, if a solution may leave out cards, so that different hands can share one.
    sparing: Option<Moves>,
    /// The cards and the target of each row's solution: its own, or else the easiest.
    solutions: FxHashSet<(Vec<u32>, u32)>,
    unsolved: Vec<AnyPuzzle>,
}

impl Others {
    pub(crate) fn new(moves: Moves) -> Self {
        Self { sparing: moves.any_cards().then_some(moves), ..Self::default() }
    }

    pub(crate) fn compares_solutions(&self) -> bool {
        self.sparing.is_some()
    }

    /// Adds a puzzle, whose numbers may be `in_order`, and whose row may have a solution `written`.
    pub(crate) fn add(
        &mut self,
        puzzle: AnyPuzzle,
        in_order: bool,
        written: &dyn Fn() -> Vec<u128>,
    ) {
        for in_order in [Some(false), in_order.then_some(true)].into_iter().flatten() {
            let next = self.hands.len() as u32;
            let hand = self.hands.entry((Numbers::of(&puzzle, in_order), in_order)).or_insert(next);
            self.puzzles.insert((*hand, puzzle.target()));
        }
        let Some(moves) = self.sparing else { return };
        match written_cards(&written(), &puzzle, moves) {
            Some(cards) => _ = self.solutions.insert((cards, puzzle.target())),
            None => self.unsolved.push(puzzle),
        }
    }

    /// Finds the solutions that no row gave.
    pub(crate) fn solved(mut self, solver: &Solver, observer: &dyn Observer) -> Result<Self> {
        let Some(moves) = self.sparing else { return Ok(self) };
        let puzzles = std::mem::take(&mut self.unsolved);
        let work = |answerer: &mut Answerer<'_>, puzzles: &[AnyPuzzle]| {
            let found = puzzles.iter().filter_map(|puzzle| {
                let (position, target) = (puzzle.position(), puzzle.target());
                let puzzle = AnyPuzzle::of_position(position, target, moves).ok()?;
                Some((easiest_cards(answerer.answer(&puzzle).ok()?, moves)?, target))
            });
            (found.collect_vec(), puzzles.len() as u64)
        };
        observer.begin(Some(puzzles.len() as u64), "other puzzles solved");
        let new_worker = || Answerer::new(moves, &solver.model, (solver.budget, &()));
        in_order(puzzles.chunks(CHUNK), new_worker, work, |(found, done)| {
            self.solutions.extend(found);
            observer.step(done).map(|()| true)
        })?;
        Ok(self)
    }

    /// Nothing unless it has this puzzle's hand; and then whether it has the puzzle.
    pub(super) fn find(&self, puzzle: &AnyPuzzle, in_order: bool) -> Option<bool> {
        let hand = |in_order: bool| self.hands.get(&(Numbers::of(puzzle, in_order), in_order));
        let cards = hand(false)?;
        let own = if in_order { hand(true) } else { Some(cards) };
        Some(own.is_some_and(|&own| self.puzzles.contains(&(own, puzzle.target()))))
    }

    /// Whether it has the solution that is `written` in a puzzle's row, or else the easiest.
    pub(super) fn has_solution(
        &self,
        (puzzle, written): (&AnyPuzzle, &[u128]),
        answered: Answered<'_>,
    ) -> bool {
        let cards = self.sparing.and_then(|moves| {
            written_cards(written, puzzle, moves).or_else(|| easiest_cards(answered, moves))
        });
        cards.is_some_and(|cards| self.solutions.contains(&(cards, puzzle.target())))
    }
}
