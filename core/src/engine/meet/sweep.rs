//! All the targets that one hand after another makes.
//!
//! A small hand marks the whole numbers that the tables of its parts give, and those are shared with
//! the other hands. A large hand does the same with a [draft](super::draft) for as long as that pays, and
//! a [search](super::search) decides the rest.

use std::sync::atomic::AtomicBool;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::groups::{Group, Groups, Key, Shared, len};
use super::laws::{Laws, PLUS};
use super::limits::{Limits, Room};
use super::marks::{Marks, Sink};
use super::plan::{Plan, Sizes};
use super::recent::Recent;
use super::schedule::Schedule;
use super::search::{LEAST_TO_SHARE, Search, SearchWorker};
use super::store::Store;
use super::table::Table;
use super::wholes;
use crate::engine::height::{check_height, height};
use crate::engine::{Budget, Scope};
use crate::error::{Error, Problem, Result};
use crate::game::{Hand, Number, Selection, Targets, Unary, Value};
use crate::observer::Tick;
use crate::parallel::in_order;

/// How many of a job's hands are looked at, to find one with many different cards.
const HANDS_WEIGHED: u128 = 7;
/// A hand of so many cards makes most small targets with the first of its drafts.
const ALWAYS_DRAFTED: usize = 6;
/// A smaller one starts with a draft while drafts have paid. Otherwise one in so many still tries it.
const HANDS_PER_TRIAL: f64 = 50.0;
/// A draft often ends early, so the first may be expected to take so many times as long as all else.
const EARLY_END: f64 = 3.0;
/// Later ones go on until those that found nothing have taken this share of what is left to do.
const PATIENCE: f64 = 0.6;
/// So many open targets are searched for even if that cannot be finished.
const FEW_TARGETS: usize = 4;
/// With fewer hands than this for each thread, the threads share one hand's work.
const HANDS_PER_THREAD: f64 = 4.0;
/// A size of table is kept for other hands unless more than this share of its uses would be the first.
const MOST_UNSHARED: f64 = 0.4;

/// Making it checks that the tables fit.
pub(in crate::engine) struct HandPlan<'a> {
    targets: &'a Targets,
    shared: Shared,
    sizes: Sizes,
    room: Room,
    draft: Draft,
    schedule: Schedule,
    /// The same for a lone hand on one thread, with at least the default memory. The limit on work goes by
    /// this, so that whether a hand is given up depends on neither threads nor a smaller memory.
    standard: Schedule,
    pub(in crate::engine) shares_a_hand: bool,
}

/// One thread's memory.
#[derive(Default)]
pub(in crate::engine) struct HandWorker {
    numbers: Vec<Number>,
    /// The tables that no other hand is likely to use.
    own: Option<Store<Key, Table>>,
    /// By a hand's repeats, its cuts: the most even first, since those make the most for the least.
    cuts: FxHashMap<Group, Vec<(Group, Group)>>,
    /// For the first parts of those cuts, and for the second.
    recent: [Recent; 2],
    search: SearchWorker,
    /// The nanoseconds that its recent drafts have saved.
    credit: f64,
}

fn numbers(hand: &Hand) -> impl Iterator<Item = Number> {
    hand.iter().copied().map(Number::card)
}

fn larger(&(first, second): &(Group, Group)) -> usize {
    len(first).max(len(second))
}

impl<'a> HandPlan<'a> {
    /// Within this share of the memory.
    pub(in crate::engine) fn new(
        scope: &Scope<'_>,
        hands: &Selection,
        (targets, share): (&'a Targets, f64),
    ) -> Result<Self> {
        let (moves, largest, threads) =
            (scope.moves, hands.deals.largest(), rayon::current_num_threads());
        check_height(&numbers(&largest).collect_vec(), moves, moves)?;
        let shares_a_hand = scope.hands < HANDS_PER_THREAD * threads as f64;
        let budget = scope.budget.undivided();
        let limits = Limits { budget, share, time: budget.most_steps() as f64 * Budget::STEP_TIME };
        let mut shared = Shared::new(Laws::new(moves, moves), limits, threads);
        let typical = typical(hands, &shared);
        let typical_numbers = numbers(&typical).collect_vec();
        let most_values = std::mem::replace(&mut shared.most_values, usize::MAX);
        let mut sizes =
            Sizes::measure(Groups::new(&shared, &typical_numbers, &typical), typical.len() - 1)?;
        (shared.most_values, shared.lanes) =
            (most_values, limits.lanes(&typical_numbers, sizes.least_values())?);
        let usual = Budget { bytes: budget.bytes.max(Budget::default().bytes), ..budget };
        let standard = Schedule::new(
            &sizes,
            targets.len(),
            Limits { budget: usual, share: 1.0, ..limits }.room(1),
        );
        let mut room = limits.room(shared.lanes.count());
        // What is made serves many hands, and what is needed only one.
        if !shares_a_hand {
            room.made += room.needed / 2.0;
            room.needed /= 2.0 * shared.lanes.count() as f64;
            shared.made.allow(room.made);
        }
        let unshared = |most: f64| sizes.unshared_among((hands, scope.hands), room.made, most);
        let draft = Draft::new((&sizes, moves), (&largest, targets.largest()), unshared);
        sizes.unshared = unshared(f64::INFINITY);
        if hands.sampling().is_some() && !shares_a_hand {
            shared.most_cards =
                (1..sizes.cards).take_while(|&size| sizes.unshared[size] < MOST_UNSHARED).count();
        }
        let schedule = Schedule::new(&sizes, targets.len(), room);
        Ok(Self { targets, shared, sizes, room, draft, schedule, standard, shares_a_hand })
    }

    /// The nanoseconds that a hand is expected to take. A draft is taken to leave the root of its targets.
    pub(in crate::engine) fn time_per_hand(&self) -> f64 {
        let (all, drafting) =
            (self.schedule.time(self.targets.len()), self.draft.times.iter().sum());
        match self.sizes.cards {
            _ if self.draft.is_complete => drafting,
            ALWAYS_DRAFTED.. => all.min(drafting + self.schedule.time(self.targets.len().isqrt())),
            _ => all,
        }
    }

    fn is_too_long(&self, open: usize) -> bool {
        self.standard.time(open) > self.shared.limits.time
    }

    /// Sets the bit of each target that a hand makes. The ticks add up to at most 1.
    pub(in crate::engine) fn mark(
        &self,
        hand: &Hand,
        (bits, worker): (&mut [u64], &mut HandWorker),
        tick: &mut Tick<'_>,
    ) -> Result<()> {
        let HandWorker { numbers: own_numbers, own, cuts, recent, search, credit } = worker;
        own_numbers.clear();
        own_numbers.extend(numbers(hand));
        let own = own.get_or_insert_with(|| {
            Store::new(self.room.made / rayon::current_num_threads() as f64, 1)
        });
        own.clear();
        let groups = Groups::new(&self.shared, own_numbers, hand).with_own(own);
        let cuts = cuts.entry(groups.repeats).or_insert_with(|| {
            let by_size = groups.cuts(groups.all()).into_iter().into_group_map_by(larger);
            (1..hand.len()).filter_map(|size| by_size.get(&size)).flatten().copied().collect()
        });
        let mut marks = Marks::new(self.targets, groups.laws().winning_signs());
        marks.give_up_above(height(own_numbers, groups.laws().moves));
        let open = self.mark_drafts((groups, cuts), (&mut marks, recent), credit, tick)?;
        if open > 0 && !self.draft.is_complete {
            let _lane = (!self.shares_a_hand).then(|| self.shared.lanes.enter());
            let (shallow, needed) =
                (Plan { depth: hand.len() / 2, batch: 1, time: 0.0 }, self.standard.time(open));
            // A search for a few targets may end early. Any other that is too long is not begun.
            let (plan, limit) = match self.is_too_long(open) {
                true if open > FEW_TARGETS => {
                    return Err(self.shared.limits.gave_up(own_numbers, needed));
                }
                true => (Some(shallow), needed),
                false => (self.schedule.search(open), 0.0),
            };
            let mut decide = |plan: Option<Plan>| {
                if plan.is_none() {
                    let tables = (None, self.schedule.marking);
                    self.mark_cuts((groups, cuts), tables, (&mut marks, recent), &mut |_| {
                        tick(0.0)
                    })?;
                    self.mark_written(groups, &mut marks);
                }
                self.search(groups, (plan, limit), (&mut marks, search), &mut |done| {
                    tick(done / 2.0)
                })
            };
            match decide(plan) {
                // A hand's tables may be far larger than a typical hand's.
                Err(Error::Unmet { problem: Problem::TooLittleMemory { .. }, .. }) => {
                    decide(Some(shallow))?
                }
                outcome => outcome?,
            }
        }
        marks.write(bits);
        Ok(())
    }

    /// Drafts one size of cut after another while that pays, and returns how many targets are then open.
    /// The ticks add up to at most a half.
    fn mark_drafts(
        &self,
        (groups, cuts): (Groups<'_>, &[(Group, Group)]),
        (marks, recent): (&mut Marks<'a>, &mut [Recent; 2]),
        credit: &mut f64,
        tick: &mut Tick<'_>,
    ) -> Result<usize> {
        let (mut open, mut spent, each) = (marks.possible, 0.0, 0.5 / cuts.len() as f64);
        let (all, mut wasted) = (self.schedule.time(open), 0.0);
        for cuts in cuts.chunk_by(|a, b| larger(a) == larger(b)) {
            let time = self.draft.times[larger(&cuts[0])];
            let pays = match spent > 0.0 {
                true => wasted + time < PATIENCE * self.schedule.time(open),
                false => {
                    time < EARLY_END * all && (*credit >= 0.0 || self.sizes.cards >= ALWAYS_DRAFTED)
                }
            };
            if open == 0 || !(pays || self.draft.is_complete || self.is_too_long(open)) {
                break;
            }
            self.mark_cuts(
                (groups, cuts),
                (Some(&self.draft), time),
                (marks, recent),
                &mut |cuts| tick(cuts * each),
            )?;
            let before = std::mem::replace(&mut open, marks.count_open());
            (spent, wasted) = (spent + time, if open < before { 0.0 } else { wasted + time });
        }
        let saved = match open {
            _ if spent == 0.0 => self.draft.times[larger(&cuts[0])] / HANDS_PER_TRIAL,
            0 => all,
            _ => all - self.schedule.time(open) - spent,
        };
        *credit = (*credit + saved).min(EARLY_END * all);
        Ok(open)
    }

    /// Marks what a last step makes of a draft's tables, or else of whole ones, in about so many
    /// nanoseconds. The ticks count the cuts.
    fn mark_cuts(
        &self,
        (groups, cuts): (Groups<'_>, &[(Group, Group)]),
        (draft, time): (Option<&Draft>, f64),
        (marks, recent): (&mut Marks<'a>, &mut [Recent; 2]),
        tick: &mut Tick<'_>,
    ) -> Result<()> {
        let table = |group: Group| {
            draft.map_or_else(|| groups.table(group), |draft| draft.table(groups, group))
        };
        let key =
            |group: Group| groups.key(group, draft.is_some_and(|draft| len(group) > draft.exact));
        if self.shares_a_hand && time > LEAST_TO_SHARE {
            let start = marks.clone();
            let work = |own: &mut Marks<'a>, &(first, second): &(Group, Group)| {
                let _lane = draft.is_none().then(|| self.shared.lanes.enter());
                wholes::mark(
                    groups.laws(),
                    (&*table(first)?, &*table(second)?),
                    groups.place(),
                    own,
                );
                Ok(own.clone())
            };
            let sink = |own: Result<Marks<'a>>| {
                marks.add(&own?);
                tick(1.0).map(|()| !marks.is_full())
            };
            return in_order(cuts.iter(), || start.clone(), work, sink).map(drop);
        }
        let [firsts, seconds] = recent;
        for &(first, second) in cuts {
            let tables = (
                firsts.get(key(first), || table(first))?,
                seconds.get(key(second), || table(second))?,
            );
            wholes::mark(groups.laws(), tables, groups.place(), marks);
            if marks.is_full() {
                break;
            }
            if time > LEAST_TO_SHARE {
                tick(0.0)?;
            }
        }
        tick(cuts.len() as f64)
    }

    /// Marks the targets that the hand's digits spell.
    fn mark_written(&self, groups: Groups<'_>, marks: &mut Marks<'_>) {
        let (moves, digits) = (groups.laws().moves, self.targets.largest().max(1).ilog10() + 1);
        if moves.join
            && (moves.decimals || moves.in_order() || groups.numbers.len() <= digits as usize)
        {
            let numbers = groups.written(groups.all()).filter_map(Value::natural);
            numbers.for_each(|number| marks.mark(number as u64, PLUS));
        }
    }

    /// Decides the targets that are not marked. With no plan, all that a last step on two values makes
    /// is marked already, and only what a root or a factorial makes of that is left. It gives up if the
    /// nanoseconds that are `needed` are past the limit.
    fn search(
        &self,
        groups: Groups<'_>,
        (plan, needed): (Option<Plan>, f64),
        (marks, worker): (&mut Marks<'_>, &mut SearchWorker),
        tick: &mut Tick<'_>,
    ) -> Result<()> {
        let unary =
            groups.laws().moves.unary.iter().filter(|&unary| unary != Unary::Negate).collect_vec();
        let goals: Vec<(Value, u32)> = match plan {
            Some(_) => marks.open().map(|target| (target.into(), target)).collect(),
            None if unary.is_empty() => return Ok(()),
            None => {
                let operands = marks.open().flat_map(|target| {
                    let operands =
                        unary.iter().filter_map(move |unary| unary.operand(target.into()));
                    operands
                        .filter(move |&operand| operand != target.into())
                        .map(move |it| (it, target))
                });
                operands.collect()
            }
        };
        let last_step = (groups.numbers.len() - 1, 1 + self.room.values as usize / 8);
        let (depth, batch) = plan.map_or(last_step, |plan| (plan.depth, plan.batch));
        let (mut spent, mut planned): (f64, f64) = (0.0, 0.0);
        for asked in goals.chunks(batch) {
            let labelled = (0..).zip(asked).map(|(label, &(goal, _))| (goal, label)).collect_vec();
            let (sizes, bytes, is_parallel) = (&self.sizes, self.room.needed, self.shares_a_hand);
            let search = Search { groups, sizes, depth, goals: &labelled, bytes, is_parallel };
            let (steps, mut left) = (search.steps(), asked.len());
            planned = planned.max(steps.time * goals.len().div_ceil(batch) as f64);
            let made = asked.iter().map(|_| AtomicBool::new(false)).collect_vec();
            search.run(&steps, (&made, worker), &mut |time, hits| {
                hits.iter().for_each(|hit| marks.mark(asked[hit.label as usize].1.into(), PLUS));
                (left, spent) = (left - hits.len(), spent + time);
                tick(time / planned)?;
                let goes_on = || self.shared.limits.check_time(groups.numbers, (spent, needed));
                Ok(left > 0 && goes_on().map(|()| true)?)
            })?;
        }
        Ok(())
    }
}

/// Of a few scattered hands, the one whose different cards above 1 have the most values.
fn typical(hands: &Selection, shared: &Shared) -> Hand {
    const GOLDEN_SECTION: f64 = 0.618;
    let values = |card: u32| {
        let table = Groups::new(shared, &[Number::card(card)], &[card]).table(1);
        table.map_or(0, |table| 1 + table.len())
    };
    let richness = |hand: &Hand| {
        hand.iter().copied().filter(|&card| card > 1).unique().map(values).product::<usize>()
    };
    let shares = (1..=HANDS_WEIGHED).map(|turn| (turn as f64 * GOLDEN_SECTION).fract());
    let scattered = shares.map(|share| hands.at((share * (hands.count() - 1) as f64) as u128).hand);
    scattered.max_by_key(richness).expect("some are weighed")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::{Moves, Rules};
    use crate::games::{flags, game};
    use crate::house;

    proptest! {
        #![proptest_config(crate::seeded(400))]

        #[test]
        fn every_plan_matches_the_reference_solver(
            (rules, numbers) in game().prop_filter("", |(_, numbers)| numbers.len() > 1),
            targets in prop::sample::select(vec!["0", "24", "0-130", "7-300", "1,5-9,720,5040,999900-1000000"]),
            scale in prop_oneof![5 => Just(1), 1 => Just(76_923)],
            (cap, batch) in (1..200_u32, 1..300_usize),
        ) {
            let moves = Moves::from_row_text(&flags(&rules)).unwrap();
            let cards = numbers.iter().map(|(value, _)| value.numer().unsigned_abs() as u32);
            let cards = cards.map(|card| if card > 2 && numbers.len() < 6 && !rules.bounded { card * scale } else { card }).collect_vec();
            let deck = cards.iter().sorted().dedup_with_count().map(|(copies, card)| format!("{card}x{copies}")).join(",");
            let game = Rules { moves, ..Rules::default() }.with_deck(&deck).unwrap().with_cards(cards.len()).unwrap();
            let (hands, targets): (_, Targets) = (Selection::new(&game, None).unwrap(), targets.parse().unwrap());
            let hand = Hand::in_order(&cards).map(|hand| if rules.fixed { hand } else { hand.sorted() }).unwrap();
            let made = house::values(&cards.iter().map(|&card| (i128::from(card).into(), true)).collect_vec(), &rules);
            let expected = targets.iter().filter(|&target| made.contains(&i128::from(target).into())).collect_vec();
            let moves = moves.for_verdicts(hands.deals.cards()[0]);
            let scope = Scope { deals: &hands.deals, hands: 1.0, moves, budget: Budget::default() };
            let mut plan = HandPlan::new(&scope, &hands, (&targets, 4.0)).unwrap();
            let marked = |plan: &HandPlan<'_>, has_draft: bool| {
                let mut worker = HandWorker { credit: if has_draft { 0.0 } else { -1.0 }, ..HandWorker::default() };
                let mut bits = vec![0; targets.len().div_ceil(64)];
                plan.mark(&hand, (&mut bits, &mut worker), &mut |_| Ok(())).unwrap();
                let marked = targets.iter().enumerate().filter(|(at, _)| bits[at / 64] >> (at % 64) & 1 == 1);
                marked.map(|(_, target)| target).collect_vec()
            };
            plan.draft.exact = 1;
            prop_assert_eq!(&marked(&plan, true), &expected, "{} as planned", hand);
            let time = if cap % 2 == 0 { 0.0 } else { 1e9 };
            plan.draft = Draft { exact: 1, cap, is_complete: false, times: [time; _] };
            (plan.schedule.marking, plan.shared.most_cards) = (time, cap as usize % 6);
            plan.shared.made.clear();
            let searches = (cards.len() / 2..cards.len()).map(|depth| Some(Plan { depth, batch, time: 1e10 }));
            for (search, has_draft) in searches.chain([None]).cartesian_product([false, true]) {
                plan.schedule.searches.fill(search);
                prop_assert_eq!(&marked(&plan, has_draft), &expected, "{} {:?} {:?}", hand, search, has_draft);
            }
        }
    }
}
