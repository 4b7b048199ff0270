//! Complete answers for up to eight numbers, within limits on memory and on work.

use std::ops::Range;

use itertools::Itertools;

use super::few;
use super::groups::Id;
use super::search::Search;
use super::tables::{Spent, Tables};
use super::ways::Ways;
use crate::Running;
use crate::advice::{Advice, advice};
use crate::engine::Budget;
use crate::engine::height::check_height;
use crate::engine::meet::Part;
use crate::engine::plan::MIB;
use crate::error::{Error, Problem, Result, unmet};
use crate::game::{Expression, Extra, MAX_CARDS, Moves, Need, Number, Position, Value};
use crate::observer::Observer;
use crate::text::{grouped, rough_bytes};

/// Fewer numbers than this need only the tables of pairs.
const LEAST_TO_WEIGH: usize = 6;

/// A solution, after a cost that is lower for a plainer one.
type Costed = (u64, Expression<Value>);

/// One solution, and what no solution can do without.
#[derive(Clone, Debug)]
pub struct Found {
    pub solution: Expression<Value>,
    pub(crate) needed: Vec<Extra>,
    /// Whether it needs some extra, though perhaps no particular one.
    pub(crate) needs_extras: bool,
    /// If any of the numbers will do, and there are at most eight.
    pub(crate) fewest_numbers: Option<usize>,
}

pub(super) struct Exact<'a> {
    pub(super) ways: Ways<'a>,
    pub(super) game: Moves,
    pub(super) budget: Budget,
    /// How many threads need tables like its own within that memory.
    sharers: usize,
    /// The work that each question may take.
    pub(super) allowance: u64,
    /// The work that all its questions may take, less that of any tables that it has dropped.
    pub(super) in_all: u64,
}

impl<'a> Exact<'a> {
    pub(super) fn new(game: Moves, budget: Budget, observer: &'a dyn Observer) -> Self {
        let kept = budget.bytes as usize / 2 / rayon::current_num_threads();
        let ways = Ways::new(Search::new(Tables::new(game, observer), kept, Some(budget)));
        let allowance = budget.most_steps();
        Self { ways, game, budget, sharers: 1, allowance, in_all: u64::MAX }
    }

    /// With tables of its own, and the same room for them on any number of threads, whether it gives up
    /// depends on nothing but its questions.
    pub(super) fn bounded(game: Moves, budget: Budget, work: u64) -> Self {
        let mut exact = Self { allowance: work, in_all: work, ..Self::new(game, budget, &()) };
        exact.search().most_bytes = Budget::default().bytes as usize;
        exact
    }

    pub(super) fn work_left(&self) -> u64 {
        self.in_all.saturating_sub(self.ways.search.tables.work)
    }

    pub(super) fn search(&mut self) -> &mut Search<'a> {
        &mut self.ways.search
    }

    /// The group for a new question, under the game's rules or narrower ones. Earlier ids are void.
    pub(super) fn start(&mut self, numbers: &[Number], moves: Moves) -> Result<Id> {
        let Search { tables, most_bytes, budget, .. } = &self.ways.search;
        if tables.groups.bytes > *most_bytes {
            self.in_all = self.work_left();
            self.ways = Ways::new(Search::new(
                Tables::new(self.game, tables.observer),
                *most_bytes,
                *budget,
            ));
        }
        check_height(numbers, moves, self.game)?;
        let allowance = self.allowance.min(self.work_left());
        let tables = &mut self.ways.search.tables;
        tables.allow(allowance);
        let id = tables.groups.of(numbers, moves);
        // With + - * / alone, the tables of any hand take a few megabytes.
        if (LEAST_TO_WEIGH..=MAX_CARDS).contains(&numbers.len()) && moves.extras().next().is_some()
        {
            let bytes = self.bytes(numbers, moves)?;
            if bytes > self.budget.bytes as f64 {
                return Err(self.too_large(numbers, moves, bytes));
            }
        }
        Ok(id)
    }

    fn bytes(&mut self, numbers: &[Number], moves: Moves) -> Result<f64> {
        let tables = &mut self.ways.search.tables;
        let id = tables.groups.of(numbers, moves);
        let each = tables.least_bytes(id).map_err(|Spent| self.gave_up(numbers))?;
        Ok(each * self.sharers as f64)
    }

    /// Refuses a hand whose tables would not fit if every thread had one like it.
    pub(super) fn check_for_every_thread(mut self, numbers: &[Number]) -> Result<()> {
        self.sharers = rayon::current_num_threads();
        self.start(numbers, self.game).map(drop)
    }

    fn too_large(&mut self, numbers: &[Number], moves: Moves, bytes: f64) -> Error {
        let most = self.budget.bytes as f64;
        let mut drops = moves.extras().powerset().skip(1);
        let enough = drops.find(|dropped| {
            let kept = moves.with_only(moves.extras().filter(|extra| !dropped.contains(extra)));
            self.bytes(numbers, kept).is_ok_and(|bytes| bytes <= most)
        });
        let names = enough.into_iter().flatten().map(Extra::setting);
        let drop = names.reduce(|all, name| advice![all, " and ", name]);
        let threads =
            if self.sharers > 1 { format!(" on {} threads", self.sharers) } else { String::new() };
        unmet!(
            Problem::TooLittleMemory { needed: bytes as u64 },
            format!(
                "under these rules, hands like {} need about {} of tables{threads}, and ",
                Position(numbers.to_vec()),
                rough_bytes(bytes)
            ),
            Running::MEMORY,
            format!(" allows {}; ", rough_bytes(most)),
            drop.map_or_else(Advice::default, |drop| advice!["drop ", drop, ", "]),
            "take fewer cards, or pass ",
            Running::MEMORY.to(format!("{}M", (bytes / MIB).ceil()))
        )
    }

    pub(super) fn gave_up(&mut self, numbers: &[Number]) -> Error {
        if self.ways.search.tables.observer.is_cancelled() {
            return Error::Cancelled;
        }
        self.search().failure.take().unwrap_or_else(|| {
            unmet!(
                Problem::TooLarge,
                format!(
                    "the search of {} under these rules was given up after {} steps, so there is no verdict; allow fewer operators, take fewer cards, or pass ",
                    Position(numbers.to_vec()),
                    grouped(self.allowance)
                ),
                Running::EFFORT.to((10.0 * self.budget.effort).ceil())
            )
        })
    }

    /// Part of some solution, for up to twelve numbers.
    pub(super) fn part(
        &mut self,
        numbers: &[Number],
        moves: Moves,
        value: Value,
    ) -> Result<Option<Part>> {
        check_height(numbers, moves, self.game)?;
        let allowance = self.allowance.min(self.work_left());
        self.search().tables.allow(allowance);
        self.search().part(numbers, moves, value)
    }

    /// The group of these numbers, if it makes the value under these rules.
    pub(super) fn maker(
        &mut self,
        numbers: &[Number],
        moves: Moves,
        value: Value,
    ) -> Result<Option<Id>> {
        let id = self.start(numbers, moves)?;
        let is_made = self.search().decide(id, Need::Exactly(value));
        Ok(is_made.map_err(|Spent| self.gave_up(numbers))?.then_some(id))
    }

    /// The plainest way that is found under these rules, with its cost.
    pub(super) fn way(
        &mut self,
        numbers: &[Number],
        moves: Moves,
        value: Value,
    ) -> Result<Option<Costed>> {
        let way = self.maker(numbers, moves, value)?.map(|id| self.ways.expression(id, value));
        way.transpose().map_err(|Spent| self.gave_up(numbers))
    }

    /// Whether there is a way with only these extras. Tables with none are far smaller, and most
    /// puzzles need no more, so they go first; then those with one, where the hand is large.
    pub(super) fn makes(
        &mut self,
        numbers: &[Number],
        extras: &[Extra],
        value: Value,
    ) -> Result<bool> {
        let trials = match numbers.len() {
            LEAST_TO_WEIGH.. => 1 + extras.len(),
            _ => 1,
        };
        let fewer =
            extras.iter().copied().powerset().take(trials).filter(|some| some.len() < extras.len());
        for some in fewer {
            if self.maker(numbers, self.game.with_only(some), value)?.is_some() {
                return Ok(true);
            }
        }
        Ok(self.maker(numbers, self.game.with_only(extras.iter().copied()), value)?.is_some())
    }

    pub(super) fn solve(&mut self, numbers: &[Number], value: Value) -> Result<Option<Found>> {
        let (game, extras) = (self.game, self.useful_extras(numbers, value));
        if extras.len() > 1 && !self.makes(numbers, &extras, value)? {
            return Ok(None);
        }
        let mut solvers: Vec<(Vec<Extra>, Costed)> = Vec::new();
        for some in extras.iter().copied().powerset() {
            if solvers.first().is_some_and(|(fewest, _)| fewest.len() < some.len()) {
                break;
            }
            let way = self.way(numbers, game.with_only(some.iter().copied()), value)?;
            solvers.extend(way.map(|way| (some, way)));
        }
        let mut needed: Vec<Extra> = Vec::new();
        for &extra in &extras {
            let others = extras.iter().copied().filter(|&other| other != extra).collect_vec();
            if !solvers.is_empty()
                && solvers.iter().all(|(some, _)| some.contains(&extra))
                && !self.makes(numbers, &others, value)?
            {
                needed.push(extra);
            }
        }
        let Some((used, (_, solution))) = solvers.into_iter().min_by_key(|(_, (cost, _))| *cost)
        else {
            return Ok(None);
        };
        let counts = game.any_cards() && numbers.len() <= MAX_CARDS;
        let fewer = counts.then(|| self.fewest((numbers, 1..numbers.len()), &extras, value));
        let fewest_numbers = fewer.transpose()?.map(|fewer| fewer.unwrap_or(numbers.len()));
        Ok(Some(Found { solution, needed, needs_extras: !used.is_empty(), fewest_numbers }))
    }

    /// The game's extras, less a negation that can make no solution where there is none without it.
    fn useful_extras(&self, numbers: &[Number], value: Value) -> Vec<Extra> {
        let is_signed =
            numbers.iter().map(|number| number.value).chain([value]).any(Value::is_negative);
        if is_signed { self.game } else { self.game.for_verdicts(0) }.extras().collect()
    }

    /// The least of these counts at which some of the numbers make a value.
    pub(super) fn fewest(
        &mut self,
        (numbers, counts): (&[Number], Range<usize>),
        extras: &[Extra],
        value: Value,
    ) -> Result<Option<usize>> {
        for count in counts {
            for some in numbers.iter().copied().combinations(count).unique() {
                let makes = match extras.is_empty() && count <= few::MOST {
                    true => few::makes(&some, value, self.game.with_only([])),
                    false => self.makes(&some, extras, value)?,
                };
                if makes {
                    return Ok(Some(count));
                }
            }
        }
        Ok(None)
    }
}
