//! Places relative tiers, and says when a run's tiers tell its puzzles little apart.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::shuffle::Shuffle;
use super::{Setup, Solver};
use crate::advice::{Advice, advice};
use crate::answer::{Answered, Answerer, Kept};
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::game::{AnyPuzzle, Puzzle, Puzzles, Rules};
use crate::observer::{Aside, Observer};
use crate::rating::{DeckRater, Milli, Thresholds, Tier};
use crate::text::{counted, grouped, percent};

/// By the size of a hand: the solvable puzzles that place the tiers, and the most that are tried to
/// find them. Released thresholds depend on these, and on the next two.
const WANTED: [usize; 9] = [0, 0, 5000, 5000, 5000, 1500, 1000, 500, 100];
const MOST_DRAWS: [u128; 9] = [0, 0, 2_000_000, 2_000_000, 2_000_000, 200_000, 20_000, 2000, 200];
/// A few puzzles do once they have so many solutions, which bounds the wait.
const MOST_SOLUTIONS: u64 = 300_000;
const LEAST_WANTED: usize = 40;
/// A model of format 1 under plain rules takes so many, however many solutions they have.
const WANTED_IN_FIRST_FORMAT: [usize; 9] = [0, 0, 5000, 5000, 5000, 3000, 2000, 500, 100];
/// A census of more than so many times the sample gains too little from a [`HeadStart`].
const CENSUS_PER_SAMPLE: u128 = 100;
/// Draws are made in rounds, each at most so many times those so far, and at most so many in all.
const GROWTH: u64 = 8;
const MOST_PER_ROUND: u64 = 1 << 13;
/// One tier that has this percentage of at least so many puzzles has nearly all.
const NEARLY_ALL: u128 = 90;
const LEAST_TO_JUDGE: u128 = 20;

/// The work that placing the tiers shares with a census of the same puzzles. The default shares none.
#[derive(Default)]
pub struct HeadStart {
    /// The census's own, if its rules are plain.
    pub tables: Option<DeckRater>,
    /// Which solutions it lists.
    pub detail: Option<Detail>,
    /// Some of its puzzles, which it need not solve again.
    pub answers: FxHashMap<Puzzle, Box<Kept>>,
}

impl HeadStart {
    pub fn pays(puzzles: &Puzzles) -> bool {
        let most = CENSUS_PER_SAMPLE * WANTED[puzzles.hands.deals.size()] as u128;
        puzzles.hands.sampling().is_none() && puzzles.count().is_ok_and(|count| count <= most)
    }

    #[inline]
    pub fn answer(&self, puzzle: impl FnOnce() -> Puzzle) -> Option<Answered<'_>> {
        if self.answers.is_empty() {
            None
        } else {
            self.answers.get(&puzzle()).map(|kept| kept.answered())
        }
    }
}

/// Thresholds for the solvable puzzles of these rules, or the model's own if none is found.
pub(super) fn relative(
    solver: &Solver,
    start: &mut HeadStart,
    observer: &dyn Observer,
) -> Result<Thresholds> {
    let Solver { rules, model, .. } = solver;
    let (size, targets) = (rules.cards, rules.own_targets());
    // A file may have a target that the game's deck cannot give, or a size of hand that it cannot deal.
    let drawn = rules.in_play(&targets).ok();
    let rules = &Rules { draws_target: rules.draws_target && drawn.is_some(), ..rules.clone() };
    let targets = drawn.unwrap_or(targets);
    let difficulties = match Puzzles::new(rules, &targets, None) {
        Ok(puzzles) => sample(&puzzles, solver, start, observer)?,
        Err(_) => Vec::new(),
    };
    let placed = Thresholds::splitting(&difficulties);
    let thresholds = placed.unwrap_or(model.thresholds());
    let source = match placed {
        Some(_) => format!("by {}", counted(difficulties.len(), "solvable puzzle")),
        None => "the model's own, since no solvable puzzle was found".to_owned(),
    };
    // Nobody needs to be told of tiers that nobody asked for. Every output records them.
    if solver.tiers().is_some() {
        observer.notice(&format!(
            "tiers for {size} cards from {} against {targets}: {thresholds} ({source})",
            rules.deck
        ));
    }
    Ok(thresholds)
}

/// The difficulties of some solvable puzzles, drawn without repeats, in ascending order.
fn sample(
    puzzles: &Puzzles,
    solver: &Solver,
    start: &mut HeadStart,
    observer: &dyn Observer,
) -> Result<Vec<Milli>> {
    let (count, size, moves) = (puzzles.count()?, puzzles.hands.deals.size(), solver.rules.moves);
    let most = count.min(MOST_DRAWS[size]) as u64;
    let (wanted, most_solutions) = match moves.is_plain() && solver.model.fitted.is_none() {
        true => (WANTED_IN_FIRST_FORMAT[size] as u64, u64::MAX),
        false => (WANTED[size] as u64, MOST_SOLUTIONS),
    };
    let (shuffle, aside) = (Shuffle::new(count, 0), Aside(observer));
    let HeadStart { tables, detail, answers } = start;
    let rate = |answerer: &mut Answerer<'_>, number: u128, keeps: bool| {
        let (deal, target) = puzzles.at(number).filter(|_| !aside.is_cancelled())?;
        let puzzle =
            AnyPuzzle::of_cards(&deal.hand, target, moves).ok().filter(AnyPuzzle::is_rated)?;
        let detail = detail.filter(|_| keeps);
        let answered = match tables.as_ref() {
            Some(tables) => Answered::Rated(tables.rate(
                (&deal, target),
                detail.unwrap_or_default(),
                &mut answerer.rater,
            )),
            None => answerer.answer_in(&puzzle, detail.unwrap_or_default()).ok()?.0,
        };
        let kept =
            detail.filter(|_| (1..=MOST_SOLUTIONS).contains(&answered.count())).map(|_| answered);
        Some((
            answered.rating()?,
            kept.map(|it| (Puzzle { hand: deal.hand, target }, Box::new(Kept::from(it)))),
        ))
    };
    let new = || Answerer::new(moves, &solver.model, (solver.budget, &aside));
    let mut answerers =
        std::iter::repeat_with(new).take(rayon::current_num_threads()).collect_vec();
    let (mut difficulties, mut draws, mut solutions): (Vec<Milli>, u64, u64) = (Vec::new(), 0, 0);
    let has_enough = |found: usize, solutions: u64| {
        found as u64 == wanted || (solutions > most_solutions && found >= LEAST_WANTED)
    };
    observer.begin(None, "puzzles tried for the tiers");
    let mut expected: u64 = 0;
    while draws < most && !has_enough(difficulties.len(), solutions) {
        // Progress is told between rounds, so slow puzzles go in short ones.
        let per_draw = solutions.checked_div(draws).unwrap_or(0).max(1);
        let longest = MOST_PER_ROUND.min(MOST_SOLUTIONS / per_draw);
        let more = expected.saturating_sub(draws).min(GROWTH * draws).min(longest);
        let end = most.min(draws + more.max(answerers.len() as u64));
        let (numbers, keeps) =
            ((draws..end).map(|draw| shuffle.at(draw.into())), solutions <= MOST_SOLUTIONS);
        let rated = on_own_threads(&mut answerers, numbers, |own, number| rate(own, number, keeps));
        answers.reserve(if detail.is_some() { rated.len() } else { 0 });
        for (rating, kept) in rated.into_iter().flatten() {
            answers.extend(kept);
            if !has_enough(difficulties.len(), solutions) {
                difficulties.push(rating.difficulty);
                solutions += rating.solutions;
            }
        }
        observer.step(end - draws)?;
        let found = difficulties.len() as u64;
        let fewer = found.saturating_mul(most_solutions).checked_div(solutions).map(|it| it + 1);
        let wanted = wanted.min(fewer.unwrap_or(wanted).max(LEAST_WANTED as u64));
        (draws, expected) = (end, (end * wanted).checked_div(found).unwrap_or(most).min(most));
        observer.expect(expected, found, wanted);
    }
    difficulties.sort_unstable();
    Ok(difficulties)
}

/// What `work` makes of each number, in order, with a thread for each worker. The pool's threads will not
/// do, since they may be waiting for the result.
fn on_own_threads<W: Send, T: Send>(
    workers: &mut [W],
    numbers: impl Iterator<Item = u128>,
    work: impl Fn(&mut W, u128) -> T + Sync,
) -> Vec<T> {
    // A hand is solved faster after its neighbour than after any other.
    let ascending = numbers.enumerate().sorted_unstable_by_key(|&(_, number)| number).collect_vec();
    let next = AtomicUsize::new(0);
    let run = |worker: &mut W| {
        let own = std::iter::from_fn(|| ascending.get(next.fetch_add(1, Relaxed)));
        own.map(|&(place, number)| (place, work(worker, number))).collect_vec()
    };
    let (first, others) = workers.split_first_mut().expect("there is a thread");
    let mut done = std::thread::scope(|scope| {
        let others = others.iter_mut().map(|worker| scope.spawn(|| run(worker))).collect_vec();
        let own = run(first);
        let joined =
            others.into_iter().flat_map(|it| it.join().unwrap_or_else(|it| resume_unwind(it)));
        joined.chain(own).collect_vec()
    });
    done.sort_unstable_by_key(|&(place, _)| place);
    done.into_iter().map(|(_, result)| result).collect()
}

/// What to say if nearly all of some puzzles, counted by tier, are in one.
pub fn lopsided(counts: impl IntoIterator<Item = (Tier, u128)>) -> Option<Advice> {
    let by_tier = counts.into_iter().into_grouping_map().sum();
    let all: u128 = by_tier.values().sum();
    let (tier, most) = by_tier.into_iter().max_by_key(|&(_, count)| count)?;
    (all >= LEAST_TO_JUDGE && 100 * most >= NEARLY_ALL * all).then(|| {
        advice![
            format!(
                "{} of {} ({}) are {tier}, so these tiers say little; ",
                grouped(most),
                counted(all, "solvable puzzle"),
                percent(most, all)
            ),
            Setup::TIERS.to("relative"),
            " fits them to the rules, and ",
            Setup::TIERS.to("A,B,C"),
            " sets them"
        ]
    })
}
