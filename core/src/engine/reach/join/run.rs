//! Runs the joins of a region, and of the smaller groups that those ask about.

use std::ops::Range;

use super::choice::{Choice, Helping, Load};
use super::costs::JoinCosts;
use super::goals::{Goals, Marker};
use super::index::IndexRequest;
use super::lists::{ALL_SIZES, Batches, Lister, Sizes, ValueList, listed_depth};
use super::numbering::Numbering;
use super::region::{Region, Run};
use super::rows::{RowLayout, Rows};
use super::side::{SideBuilder, Spread, SpreadMemory};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::reach::store::{Desk, Store};
use crate::engine::shape::Shape;
use crate::error::Result;
use crate::game::{Deal, Targets};
use crate::observer::Tick;
use crate::parallel::{chunks, in_order};

/// The nanoseconds of work that a thread takes at a time.
const CHUNK_TIME: f64 = 2e6;
/// How many listed values a thread gathers at a time.
const VALUES_PER_CHUNK: f64 = 4e3;

/// Where the rows of some groups go.
#[derive(Clone, Copy)]
enum Outlet<'a> {
    /// They are the hands' own.
    Hands(&'a Rows),
    Spread(&'a Spread<'a>),
}

/// One thread's memory.
#[derive(Default)]
struct JoinWorker<I> {
    desk: Desk<ValueList<I>>,
    batches: Batches<I>,
    marker: Marker,
    spread: SpreadMemory,
}

pub(super) struct Joiner<'a, I> {
    costs: JoinCosts<'a>,
    store: Store<ValueList<I>>,
    /// As in [`Spread`].
    later: Vec<Vec<u32>>,
}

impl<'a, I: Int> Joiner<'a, I> {
    pub(super) fn new(costs: JoinCosts<'a>) -> Self {
        let deals = costs.deals;
        let later = |size: usize| {
            (0..deals.cards().len()).map(|place| deals.count_after(size, place) as u32).collect()
        };
        Self {
            costs,
            store: Store::new(deals, costs.shared, usize::MAX),
            later: (0..=deals.size()).map(later).collect(),
        }
    }

    fn lister<'l>(&'l self, deal: &'l Deal, desk: &'l mut Desk<ValueList<I>>) -> Lister<'l, I> {
        let (shape, JoinCosts { moves, shared, .. }) = (Shape::of(&deal.hand), &self.costs);
        let (shelf, depth) =
            (self.store.shelf(deal, shape, desk), listed_depth(deal.hand.len(), *shared));
        Lister { hand: &deal.hand, shape, shelf, moves: *moves, depth }
    }

    /// Marks what one stage makes of a region's hands. The ticks add up to the choice's time.
    pub(super) fn fill(
        &self,
        (region, choice): (&Region, &Choice),
        targets: &Targets,
        rows: &Rows,
        load: Load,
        tick: &mut Tick<'_>,
    ) -> Result<()> {
        let goals = &Goals::Targets(targets);
        match choice.forwards {
            0 => self.backwards(choice, goals, rows, load, tick),
            _ => self.last_pass((region, choice), goals, Some(rows), Outlet::Hands(rows), tick),
        }
    }

    fn backwards(
        &self,
        choice: &Choice,
        goals: &Goals<'_, I>,
        rows: &Rows,
        load: Load,
        tick: &mut Tick<'_>,
    ) -> Result<()> {
        let (deals, moves) = (self.costs.deals, self.costs.moves);
        let load = Load { bytes: load.bytes - rows.bytes() as f64, ..load };
        let mostly_full = load.larges_wanted() < 1.0;
        for (smalls, larges, time) in &choice.backwards {
            let helping = self.costs.helping(smalls, larges, load);
            let known = helping.filters.then(|| self.values_of(larges, tick)).transpose()?;
            let mut left = smalls.clone();
            while left.len() > 0 {
                let SideBuilder { side, operands, .. } =
                    self.take_side(&mut left, &helping, rows.layout);
                let (width, known, no_fractions) =
                    (side.width, known.as_ref(), moves.no_fractions());
                let request =
                    IndexRequest { goals, operands: &operands, width, known, no_fractions };
                let needs = request.build(&mut || tick(0.0))?;
                let spread = Spread { deals, later: &self.later, side: &side, rows, mostly_full };
                let (goals, time) =
                    (Goals::Needs(&needs), time * side.len() as f64 / smalls.len() as f64);
                let load = load.of_larges(goals.entries() as f64, goals.width(), &helping);
                self.ask(larges, &goals, &spread, load, &mut |share| tick(share * time))?;
            }
        }
        Ok(())
    }

    /// Takes the first few of some small groups.
    fn take_side(&self, smalls: &mut Run, helping: &Helping, layout: RowLayout) -> SideBuilder<I> {
        let mut taken = SideBuilder::new(smalls.size, layout, self.costs.moves);
        let mut desk = Desk::default();
        for rank in &mut smalls.ranks {
            let deal = self.costs.deals.unrank_of(smalls.size, rank);
            let lister = self.lister(&deal, &mut desk);
            taken.add(&deal, lister.list(lister.shape.all));
            let (operands, width) = (taken.operands.len(), taken.side.width);
            if operands as f64 >= helping.operands || width as f64 >= helping.width {
                break;
            }
        }
        taken
    }

    /// All the values that some listed groups make.
    fn values_of(&self, run: &Run, tick: &mut Tick<'_>) -> Result<Numbering<I>> {
        let work = |desk: &mut Desk<ValueList<I>>, ranks: Range<u128>| {
            let mut made: Vec<Fraction<I>> = Vec::new();
            self.costs.deals.visit_of(run.size, ranks, |deal| {
                let lister = self.lister(deal, desk);
                made.extend_from_slice(lister.list(lister.shape.all).all);
            });
            made
        };
        let mut values = Numbering::with_room(0);
        let add = |made: Vec<Fraction<I>>| {
            made.into_iter().for_each(|value| _ = values.add(value));
            tick(0.0).map(|()| true)
        };
        let most = VALUES_PER_CHUNK / self.costs.yields[run.size].all;
        in_order(chunks(run.ranks.clone(), most as usize), Desk::default, work, add)?;
        Ok(values)
    }

    /// Works out the row of each large group, and spreads it. The ticks add up to 1.
    fn ask(
        &self,
        larges: &Run,
        goals: &Goals<'_, I>,
        spread: &Spread<'_>,
        load: Load,
        tick: &mut Tick<'_>,
    ) -> Result<()> {
        for region in larges.regions(self.costs.deals, self.costs.most_rows(larges.size, load), 0) {
            let (choice, run) = (self.costs.choose(&region, ALL_SIZES, load), &region.run);
            let scale = run.len() as f64 / larges.len() as f64 / choice.time();
            let tick = &mut |time: f64| tick(time * scale);
            let joined = !choice.backwards.is_empty();
            let rows = joined.then(|| Rows::new(run.ranks.start, run.len() as usize, load.width));
            if let Some(rows) = &rows {
                self.backwards(&choice, goals, rows, load, tick)?;
            }
            self.last_pass((&region, &choice), goals, rows.as_ref(), Outlet::Spread(spread), tick)?;
        }
        Ok(())
    }

    /// Adds each group's forward cuts to what its backward joins have marked, and passes its row on.
    fn last_pass(
        &self,
        (Region { run, .. }, choice): (&Region, &Choice),
        goals: &Goals<'_, I>,
        joined: Option<&Rows>,
        outlet: Outlet<'_>,
        tick: &mut Tick<'_>,
    ) -> Result<()> {
        let (Outlet::Hands(out) | Outlet::Spread(&Spread { rows: out, .. })) = outlet;
        let work = |worker: &mut JoinWorker<I>, mut ranks: Range<u128>| {
            let groups = ranks.end - ranks.start;
            self.costs.deals.visit_of(run.size, ranks.clone(), |deal| {
                let rank = ranks.next().expect("each group has a number");
                let wanted = match outlet {
                    Outlet::Hands(rows) => !rows.is_full(rows.row_of(rank)),
                    Outlet::Spread(spread) => spread.wants(deal, &mut worker.spread),
                };
                if !wanted {
                    return;
                }
                goals.start(&mut worker.marker);
                if let Some(rows) = joined {
                    rows.add_to(&mut worker.marker.row, rank);
                }
                self.forwards(deal, choice.forwards, goals, worker);
                goals.finish(&mut worker.marker);
                let JoinWorker { marker: Marker { row, .. }, spread: memory, .. } = worker;
                match outlet {
                    Outlet::Spread(spread) => spread.spread(deal, row, memory),
                    Outlet::Hands(rows) => memory.marks.add_row(rows, rows.row_of(rank), row),
                }
            });
            worker.spread.marks.write(out);
            groups
        };
        let each = choice.last_pass / run.len() as f64;
        let jobs = chunks(run.ranks.clone(), (CHUNK_TIME / each) as usize);
        let done = |groups: u128| tick(groups as f64 * each).map(|()| true);
        in_order(jobs, JoinWorker::default, work, done).map(drop)
    }

    /// Offers the values that a group's list holds, or else those that these cuts make.
    fn forwards(
        &self,
        deal: &Deal,
        sizes: Sizes,
        goals: &Goals<'_, I>,
        worker: &mut JoinWorker<I>,
    ) {
        let JoinWorker { desk, batches, marker, .. } = worker;
        if self.costs.is_listed(deal.hand.len()) {
            let lister = self.lister(deal, desk);
            goals.offer(lister.list(lister.shape.all).all, marker);
        } else if sizes != 0 {
            let lister = self.lister(deal, desk);
            // The even cuts are the quickest, and may be all that a hand needs.
            let cuts = lister.shape.splits(lister.shape.all).iter().rev();
            for &cut in cuts.filter(|(small, _)| sizes >> small.len() & 1 == 1) {
                lister.stream(cut, batches, &mut |values, _| goals.offer(values, marker));
                if goals.are_met(marker) {
                    break;
                }
            }
        }
    }
}
