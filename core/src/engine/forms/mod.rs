//! A puzzle's distinct solutions, each built once, with its cost.
//!
//! The distinct solutions are the [forms](form) that make the target from some of the cards, where
//! the other cards can be [used up](spare). For `4 6 7 7`, the group `4 6` gives `4 * 6`, whose
//! spare `7 7` vanishes, and all four cards give `7 + 7 + 6 + 4`.

mod answer;
mod follow_up;
mod form;
mod found;
mod idle;
mod look_up;
mod measure;
mod need;
mod search;
mod spare;
mod spell;
mod tables;

pub use answer::{Answer, Detail};
pub(crate) use form::traits;
pub(crate) use measure::{ExtraStep, Group, Measure, Number, Part, Pricing, Spares, capped};

use self::answer::Measuring;
use self::form::Goal;
use self::found::{Collector, SpareMemory};
use self::measure::Unpriced;
use self::search::FormSearch;
use self::spare::Known;
use self::tables::{FormTables, Scratch, View, costs};
use super::Scope;
use super::fraction::{Int, Width};
use super::screen::Leads;
use super::shape::{Cards, MASKS, Shape, Slots};
use crate::error::Result;
use crate::game::{Deal, Hand, Moves, Ops, Puzzle, Targets};
use crate::observer::Observer;

/// The work of solving a hand of 2 to 8 cards alone, in look-ups.
pub fn work_of_a_hand(cards: usize) -> f64 {
    costs::<f64>().with_own_tables(cards, 1.0)
}

/// Solves one puzzle after another, each with tables of its own. It reuses its memory.
pub(crate) struct HandSolver<'a, P> {
    moves: Moves,
    pricing: &'a P,
    workspaces: Workspaces,
    answer: Answer,
}

#[derive(Default)]
struct Workspaces {
    narrow: Workspace<f64>,
    wide: Workspace<i128>,
}

struct Workspace<I> {
    tables: FormTables<I>,
    scratch: Scratch<I>,
    view: View,
    memory: search::SearchMemory<I>,
    spares: SpareMemory,
}

impl<I: Int> Default for Workspace<I> {
    fn default() -> Self {
        Self {
            tables: FormTables::default(),
            scratch: Scratch::default(),
            view: [0; MASKS],
            memory: search::SearchMemory::default(),
            spares: SpareMemory::default(),
        }
    }
}

impl<I: Int> Workspace<I> {
    fn solve<P: Pricing>(
        &mut self,
        deal: &Deal,
        shared: Option<(&FormTables<I>, &Slots)>,
        goal: Goal<'_, P>,
        collector: &mut impl Collector,
    ) {
        let leads = Leads::of(&deal.hand, goal.target);
        if !leads.rule_out(goal.moves) {
            self.search((deal, leads), shared, goal, |it, spares| it.collect(spares, collector));
        }
    }

    #[inline(always)]
    fn search<P: Pricing, T>(
        &mut self,
        (deal, leads): (&Deal, Leads),
        shared: Option<(&FormTables<I>, &Slots)>,
        goal: Goal<'_, P>,
        ask: impl FnOnce(&FormSearch<'_, I, P>, &mut SpareMemory) -> T,
    ) -> T {
        let Self { tables: own, scratch, view, memory, spares } = self;
        let (hand, shape) = (&deal.hand, Shape::of(&deal.hand));
        let tables = match shared {
            Some((tables, slots)) => {
                slots.locate(deal, shape, tables.depth, view);
                tables
            }
            None => {
                own.rebuild_for(hand, &goal, view, scratch);
                own
            }
        };
        ask(&FormSearch { hand, shape, tables, view, goal, leads, memory }, spares)
    }
}

impl Workspaces {
    fn solve_alone<P: Pricing>(
        &mut self,
        puzzle: &Puzzle,
        goal: Goal<'_, P>,
        collector: &mut impl Collector,
    ) -> Result<()> {
        let deal = Deal::from(puzzle.hand);
        match Width::of(&puzzle.hand, puzzle.target)? {
            Width::Narrow => self.narrow.solve(&deal, None, goal, collector),
            Width::Wide => self.wide.solve(&deal, None, goal, collector),
        }
        Ok(())
    }
}

impl<'a, P: Pricing> HandSolver<'a, P> {
    pub(crate) fn new(moves: Moves, pricing: &'a P) -> Self {
        Self { moves, pricing, workspaces: Workspaces::default(), answer: Answer::default() }
    }

    fn goal(&self, target: u32) -> Goal<'a, P> {
        Goal { moves: self.moves, target, pricing: self.pricing }
    }

    /// Fails only if the puzzle's numbers are too large to search exactly.
    pub(crate) fn solve(&mut self, puzzle: &Puzzle, detail: Detail) -> Result<&Answer> {
        self.answer.start(&puzzle.hand, detail);
        self.workspaces.solve_alone(puzzle, self.goal(puzzle.target), &mut self.answer)?;
        self.answer.finish();
        Ok(&self.answer)
    }

    /// Lists every solution, with another measure of each in the same order.
    pub(crate) fn measure<M: Measure>(
        &mut self,
        puzzle: &Puzzle,
        measure: &M,
    ) -> Result<(&Answer, Vec<M::Amount>)> {
        let goal = self.goal(puzzle.target);
        let mut measuring = Measuring::start(&mut self.answer, &puzzle.hand, measure);
        self.workspaces.solve_alone(puzzle, goal, &mut measuring)?;
        let amounts = measuring.finish();
        Ok((&self.answer, amounts))
    }

    pub(crate) fn into_answer(self) -> Answer {
        self.answer
    }
}

/// Tells another engine how this one would use up some spare cards.
#[derive(Default)]
pub(crate) struct SpareFinder(Box<Workspace<i128>>);

impl SpareFinder {
    /// With the game's steps and its `+ - * /`, in any order. There are one to seven cards.
    pub(crate) fn find(&mut self, spare: &[u32], game: Moves) -> Option<Spares> {
        let Ops { add, subtract, multiply, divide, .. } = game.ops;
        let ops =
            Ops { add: add || subtract, multiply: multiply || divide, power: false, ..game.ops };
        // They are spare beside a card that is the target, and that sorts last.
        let target = *spare.iter().max()?.max(&1);
        let hand = Hand::new(&[spare, &[target]].concat()).ok()?;
        Width::of(&hand, target).ok()?;
        let moves = Moves { ops, steps: game.steps, ..Moves::CLASSIC };
        let (goal, leads) = (Goal { moves, target, pricing: &Unpriced }, Leads::of(&hand, target));
        self.0.search((&Deal::from(hand), leads), None, goal, |search, _| {
            let is_spare = |cards: &Cards| cards.mask() == (1 << spare.len()) - 1;
            let cards = search.shape.groups(spare.len()).find(is_spare)?;
            Some(search.disposal(cards, &mut Known::default())?.spares)
        })
    }
}

/// How a deck's hands will be solved. Making it checks that they can be, and does no work.
#[derive(Clone, Copy, PartialEq)]
pub struct DeckPlan {
    width: Width,
    depth: Option<usize>,
    largest_target: u32,
}

impl DeckPlan {
    pub fn new(scope: &Scope<'_>, targets: &Targets) -> Result<Self> {
        let largest_target = targets.largest();
        let width = Width::of(&scope.deals.largest(), largest_target)?;
        let costs = if width == Width::Narrow { costs::<f64>() } else { costs::<i128>() };
        Ok(Self { width, depth: scope.shared_depth(&costs, targets.len() as f64)?, largest_target })
    }
}

/// Solves a deck's hands, with tables that all hands, targets and threads share.
pub(crate) struct DeckSolver {
    width: Width,
    slots: Option<Slots>,
    narrow: FormTables<f64>,
    wide: FormTables<i128>,
}

impl DeckSolver {
    pub(crate) fn new(
        scope: &Scope<'_>,
        plan: DeckPlan,
        pricing: &impl Pricing,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let goal = Goal { moves: scope.moves, target: plan.largest_target, pricing };
        let slots = plan.depth.map(|depth| Slots::new(scope.deals, depth));
        let (mut narrow, mut wide) = (FormTables::default(), FormTables::default());
        if let Some((slots, depth)) = slots.as_ref().zip(plan.depth) {
            match plan.width {
                Width::Narrow => {
                    narrow = FormTables::for_deck(scope, slots, depth, &goal, observer)?
                }
                Width::Wide => wide = FormTables::for_deck(scope, slots, depth, &goal, observer)?,
            }
        }
        Ok(Self { width: plan.width, slots, narrow, wide })
    }

    /// The worker must have the rules and the prices that the tables were made with.
    pub(crate) fn solve<'w>(
        &self,
        (deal, target): (&Deal, u32),
        detail: Detail,
        worker: &'w mut HandSolver<'_, impl Pricing>,
    ) -> &'w Answer {
        let (slots, goal) = (self.slots.as_ref(), worker.goal(target));
        let HandSolver { workspaces: Workspaces { narrow, wide }, answer, .. } = worker;
        answer.start(&deal.hand, detail);
        match self.width {
            Width::Narrow => narrow.solve(deal, Some(&self.narrow).zip(slots), goal, answer),
            Width::Wide => wide.solve(deal, Some(&self.wide).zip(slots), goal, answer),
        }
        answer.finish();
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Budget;
    use crate::game::{Deals, Rules, Steps, Use};
    use crate::rating::Model;

    /// Hands solved alone are held to the reference solver in `tests/`; this extends that to every plan.
    #[test]
    fn every_depth_width_and_largest_target_gives_the_same_answers() {
        let model = Model::default();
        let classic = Rules::default();
        for (rules, deck, cards, target) in [
            (classic.clone(), "0-12", 3, 6),
            (classic.clone(), "0-4,6,7", 5, 12),
            (classic.clone(), "1-2x3,3-5x1", 6, 7),
            (classic.clone().with_steps(Steps::Whole).with_use(Use::Any), "1-4x2,9", 6, 30),
            (classic.clone().with_ops("+*/").unwrap(), "0-6", 4, 3),
            (classic.clone(), "2x4,3x3,7", 7, 100),
        ] {
            let deals = Deals::new(&deck.parse().unwrap(), cards).unwrap();
            let scope =
                Scope { deals: &deals, hands: 1.0, moves: rules.moves, budget: Budget::default() };
            let mut alone = HandSolver::new(rules.moves, &model);
            let widths = [(Width::Narrow, target), (Width::Wide, target), (Width::Narrow, 999)];
            for (depth, (width, largest_target)) in
                itertools::iproduct!(cards / 2..cards.min(6), widths)
            {
                let shared = DeckSolver::new(
                    &scope,
                    DeckPlan { width, depth: Some(depth), largest_target },
                    &model,
                    &(),
                )
                .unwrap();
                let mut worker = HandSolver::new(rules.moves, &model);
                for deal in (0..deals.count()).map(|rank| deals.unrank(rank)) {
                    let expected =
                        alone.solve(&Puzzle { hand: deal.hand, target }, Detail::All).unwrap();
                    let found = shared.solve((&deal, target), Detail::All, &mut worker);
                    let rating = |answer| {
                        crate::rating::Rated::new(&model, &deal.hand, target, answer).rating
                    };
                    assert_eq!(rating(found), rating(expected), "{}", deal.hand);
                    itertools::assert_equal(found.listed(), expected.listed());
                    assert_eq!(
                        shared.solve((&deal, target), Detail::Easiest, &mut worker).easiest(),
                        expected.easiest()
                    );
                }
            }
        }
    }
}
