//! Every position that a game can reach and still be won, each with its best next step.
//!
//! From `3 3 8 8`, only `8/3 3 8`, `1/3 8` and `24` can make 24. A walk outwards from the hand finds them,
//! and goes no further from a position that is lost. A second walk, backwards from the won positions and
//! cheapest first, gives each its next step. So following the steps always ends the game, even where a
//! step can be taken back, as a negation can.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::general::General;
use crate::error::{Result, refused};
use crate::game::{Expression, Item, Moves, Play, Position, Value, Working};
use crate::observer::Observer;
use crate::text::grouped;

/// The most positions that one game may lead to, won or lost. They take about a gigabyte.
const MOST_POSITIONS: usize = 3_000_000;
/// With no more numbers than this, a lost position is judged again rather than kept.
const FEW_NUMBERS: usize = 3;

/// What a route makes of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Toll {
    Free,
    /// It is taken only where there is no other way.
    Avoided,
    Barred,
}

/// The steps that are avoided; all steps; those that give no whole number; and their results' weight.
type Cost = [u64; 4];

/// A position, and the result that led to it if that matters.
type Stop = (Position, Option<Value>);

/// A step that can be taken at a stop, by its number among the plays there.
#[derive(Clone, Copy)]
struct Leg {
    from: u32,
    to: u32,
    play: u32,
    is_avoided: bool,
    is_awkward: bool,
    weight: u32,
}

pub struct Routes {
    moves: Moves,
    target: u32,
    /// The first is the start.
    stops: Vec<Stop>,
    /// By stop, if it has a route: its steps, and the first of them.
    best: Vec<Option<(u32, Option<Leg>)>>,
}

/// A position on a route.
pub struct Waypoint<'a> {
    pub position: &'a Position,
    pub steps_left: u32,
    /// Its next step and what that leaves, unless the game is won.
    pub next: Option<(Play, &'a Position)>,
}

impl Routes {
    /// `toll` is shown each step, and if it `minds_last`, the result of the step before.
    pub fn new(
        (start, target, moves): (Position, u32, Moves),
        (toll, minds_last): (impl Fn(Play, Option<Value>) -> Toll, bool),
        (general, observer): (&mut General<'_>, &dyn Observer),
    ) -> Result<Self> {
        let (mut stops, mut legs): (Vec<Stop>, Vec<Leg>) = (Vec::new(), Vec::new());
        // Nothing for a stop that is lost.
        let mut numbers: FxHashMap<Stop, Option<u32>> = FxHashMap::default();
        if general.makes(&start, target)? {
            numbers.insert((start.clone(), None), Some(0));
            stops.push((start, None));
        }
        let mut from: usize = 0;
        while let Some((position, last)) = stops.get(from).cloned() {
            let is_won = position.is_won(target, moves);
            let plays = if is_won { Vec::new() } else { position.plays(moves) };
            for (play, (step, left)) in (0..).zip(plays) {
                let (toll, result) = (toll(step, last), step.result());
                if toll == Toll::Barred {
                    continue;
                }
                let stop = (left, minds_last.then_some(result));
                let to = match numbers.get(&stop) {
                    Some(&known) => known,
                    None => {
                        let wins = general.makes(&stop.0, target)?;
                        let number = wins.then_some(stops.len() as u32);
                        stops.extend(wins.then(|| stop.clone()));
                        if wins || stop.0.0.len() > FEW_NUMBERS {
                            numbers.insert(stop, number);
                        }
                        number
                    }
                };
                legs.extend(to.map(|to| Leg {
                    from: from as u32,
                    to,
                    play,
                    is_avoided: toll == Toll::Avoided,
                    is_awkward: result.natural().is_none(),
                    weight: result.weight().try_into().unwrap_or(u32::MAX),
                }));
            }
            if numbers.len() > MOST_POSITIONS {
                return Err(refused!(
                    "{} = {target} leads to more than {} positions; take fewer cards, or allow fewer extras",
                    stops[0].0,
                    grouped(MOST_POSITIONS)
                ));
            }
            observer.step(0)?;
            from += 1;
        }
        let is_won = |(position, _): &Stop| position.is_won(target, moves);
        let best = cheapest(stops.len(), stops.iter().positions(is_won), legs);
        Ok(Self { moves, target, stops, best })
    }

    /// The start comes first, and then those that are fewer steps from it.
    pub fn waypoints(&self) -> impl Iterator<Item = Waypoint<'_>> {
        self.stops.iter().zip(&self.best).filter_map(|((position, _), best)| {
            let (steps_left, leg) = (*best)?;
            let next = leg.map(|leg| (self.play(leg), &self.stops[leg.to as usize].0));
            Some(Waypoint { position, steps_left, next })
        })
    }

    fn play(&self, leg: Leg) -> Play {
        self.stops[leg.from as usize].0.plays(self.moves)[leg.play as usize].0
    }

    /// The same, with the places of its operands.
    fn placed_play(&self, leg: Leg) -> (Play, Vec<usize>) {
        let (position, left) = (&self.stops[leg.from as usize].0, &self.stops[leg.to as usize].0);
        let (step, mut found) = (self.play(leg), None);
        position.each_play(self.moves, |play, places| {
            if play == step && position.after(places, play.result(), self.moves) == *left {
                found.get_or_insert_with(|| places.to_vec());
            }
        });
        (step, found.expect("it is among the plays"))
    }

    /// The start's route as one expression, if it has a route.
    pub fn solution(&self) -> Option<Expression<Value>> {
        let (mut position, mut leg) = (&self.stops.first()?.0, self.best[0]?.1);
        // How each number of the position was made.
        let mut parts = position.0.iter().map(|it| vec![Item::Number(it.value)]).collect_vec();
        while let Some(next) = leg {
            let ((play, places), to) = (self.placed_play(next), next.to as usize);
            let operands = places.iter().flat_map(|&at| parts[at].clone());
            let made = match play {
                Play::Step(Working::Binary(_, op, ..)) => {
                    operands.chain([Item::Apply(op)]).collect()
                }
                Play::Step(Working::Unary(it, ..)) => operands.chain([Item::Unary(it)]).collect(),
                Play::Join(number) => vec![Item::Number(number)],
                Play::Point(decimal) => vec![Item::Decimal(decimal)],
            };
            (position, leg) = (&self.stops[to].0, self.best[to]?.1);
            if self.moves.in_order() {
                parts.splice(places[0]..=places[places.len() - 1], [made]);
            } else {
                places.iter().sorted_unstable().rev().for_each(|&at| drop(parts.remove(at)));
                parts.insert(position.0.partition_point(|it| it.value < play.result()), made);
            }
        }
        let end = position.0.iter().position(|it| it.value == self.target.into())?;
        Some(Expression(parts.swap_remove(end)))
    }
}

/// For each stop, the steps and the first leg of its cheapest route to one of the `ends`. Of equal legs it
/// takes the earlier play, so that a position has the same one from wherever it is reached.
fn cheapest(
    stops: usize,
    ends: impl Iterator<Item = usize>,
    mut legs: Vec<Leg>,
) -> Vec<Option<(u32, Option<Leg>)>> {
    legs.sort_unstable_by_key(|leg| leg.to);
    let mut best: Vec<Option<(u32, Option<Leg>)>> = vec![None; stops];
    /// A cost and a play; and the stop, and the place of its leg.
    type Offer = (Cost, u32, usize, Option<usize>);
    let mut offers: BinaryHeap<Reverse<Offer>> =
        ends.map(|stop| Reverse((Cost::default(), 0, stop, None))).collect();
    while let Some(Reverse(([avoided, steps, awkward, weight], _, stop, leg))) = offers.pop() {
        if best[stop].is_some() {
            continue;
        }
        best[stop] = Some((steps as u32, leg.map(|at| legs[at])));
        let first = legs.partition_point(|leg| (leg.to as usize) < stop);
        for (at, leg) in (first..).zip(&legs[first..]).take_while(|(_, it)| it.to as usize == stop)
        {
            let cost = [
                avoided + u64::from(leg.is_avoided),
                steps + 1,
                awkward + u64::from(leg.is_awkward),
                weight + u64::from(leg.weight),
            ];
            if best[leg.from as usize].is_none() {
                offers.push(Reverse((cost, leg.play, leg.from as usize, Some(at))));
            }
        }
    }
    best
}
