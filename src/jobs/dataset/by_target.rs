//! Chooses each split's puzzles of one size, where no two splits may share a target or a hand.
//!
//! Each split gets its share of the targets, and a group of the hands, and draws from only those. The
//! groups are random, and so large that all splits fill at the same pace. If the space runs out first,
//! then every puzzle is counted, and hands move to the splits that need them most.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::{Itertools, iproduct};
use rustc_hash::FxBuildHasher;

use super::divide::regroup;
use super::draw::{Bins, Drawer, Pick};
use super::request::{Mix, Request, total};
use crate::error::{Problem, Result, unmet};
use crate::game::RuleChanges;
use crate::observer::Observer;
use crate::request::DatasetJob;
use crate::solver::shuffle::{Purpose, Shuffle};
use crate::text::grouped;

/// Which split has each target. It is the same for every size of hand.
struct Owners<'a> {
    request: &'a Request,
    shuffle: Shuffle,
    /// How many targets each split has.
    counts: Vec<u64>,
}

impl<'a> Owners<'a> {
    fn new(request: &'a Request) -> Self {
        let all = request.targets.len() as u64;
        let mut counts = request.job.splits.apportion(all);
        while let Some(empty) = counts.iter().position(|&count| count == 0) {
            let richest =
                (0..counts.len()).min_by_key(|&split| Reverse(counts[split])).unwrap_or(0);
            (counts[richest], counts[empty]) = (counts[richest] - 1, 1);
        }
        Self { request, shuffle: Shuffle::new(all.into(), !request.job.seed), counts }
    }

    fn split_of(&self, target: u32) -> Option<usize> {
        let place = self.shuffle.at(self.request.targets.position(target)?.into()) as u64;
        let mut end: u64 = 0;
        self.counts.iter().position(|count| {
            end += count;
            place < end
        })
    }

    /// For each split but the last, the random bits below which a hand is in its group or an earlier one.
    fn group_ends(&self) -> Vec<u64> {
        let shares = self.request.job.splits.0.iter().map(|(_, share)| share.0 as f64);
        let sizes = shares.zip(&self.counts).map(|(share, &targets)| share / targets as f64);
        let sizes = sizes.collect_vec();
        let up_to = |end: usize| sizes[..end].iter().sum::<f64>();
        (1..sizes.len())
            .map(|end| (up_to(end) / up_to(sizes.len()) * u64::MAX as f64) as u64)
            .collect()
    }
}

/// Each split's puzzles: as many as its quota, or else all that it can have.
pub(super) fn choose(
    drawer: &Drawer<'_>,
    quotas: Option<&[Mix]>,
    observer: &dyn Observer,
) -> Result<Vec<Vec<Pick>>> {
    let (space, request) = (drawer.space, drawer.space.request);
    let owners = Owners::new(request);
    let (ends, splits) = (owners.group_ends(), owners.counts.len());
    let group_of = |hand: u128| {
        let noise = space.shuffle.noise(hand, Purpose::SplitOfHand);
        ends.partition_point(|&end| end <= noise)
    };
    let draw = |group_of: &(dyn Fn(u128) -> Option<usize> + Sync)| {
        let split_of = |hand: u128, target: u32| {
            owners.split_of(target).filter(|&split| group_of(hand) == Some(split))
        };
        drawer.picks((Bins::BySplit(&split_of), quotas), observer)
    };
    if let Some(quotas) = quotas
        && let picks = draw(&|hand| Some(group_of(hand)))?
        && picks.iter().zip(quotas).all(|(picks, quota)| Pick::mix(picks) == *quota)
    {
        return Ok(picks);
    }

    // What each hand could give each split.
    let mut supplies: IndexMap<u128, Vec<Mix>, FxBuildHasher> = IndexMap::default();
    let by_target = Bins::BySplit(&|_, target| owners.split_of(target));
    let found = total(&drawer.draw((by_target, None), observer, |pick, split| {
        supplies.entry(pick.hand).or_insert_with(|| vec![[0; 5]; splits])[split][pick.class] += 1;
        true
    })?);
    drawer.refuse_shortage(&found, &quotas.map_or_else(|| request.least(), total))?;
    let mut groups = supplies.keys().map(|&hand| group_of(hand)).collect_vec();
    let aims = quotas.map_or_else(|| request.proportions(), <[Mix]>::to_vec);
    let held = regroup(|hand, split| supplies[hand][split], &aims, &mut groups);
    quotas.map_or(Ok(()), |quotas| refuse_shortage(request, &held, quotas))?;
    let picks = draw(&|hand| Some(groups[supplies.get_index_of(&hand)?]))?;
    // In a matched set, that may have parted some twins.
    let held = picks.iter().map(|picks| Pick::mix(picks)).collect_vec();
    quotas.map_or(Ok(()), |quotas| refuse_shortage(request, &held, quotas)).map(|()| picks)
}

fn refuse_shortage(request: &Request, held: &[Mix], quotas: &[Mix]) -> Result<()> {
    let lacks = |&(split, class): &(usize, usize)| held[split][class] < quotas[split][class];
    let Some((split, class)) = iproduct!(0..quotas.len(), 0..5).find(lacks) else { return Ok(()) };
    Err(unmet!(
        Problem::TooFewPuzzles,
        format!(
            "with no hand or target in two splits, the best division that was found gives {} only {} of the {} {} puzzles that it needs; lower ",
            request.job.splits.0[split].0,
            grouped(held[split][class]),
            grouped(quotas[split][class]),
            request.describe(class)
        ),
        DatasetJob::SIZE,
        ", widen ",
        RuleChanges::DECK,
        " or ",
        DatasetJob::TARGETS,
        ", or try another ",
        DatasetJob::SEED
    ))
}
