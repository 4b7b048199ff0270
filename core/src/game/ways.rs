//! Counts and numbers the ways to fill a hand that meets some [holdings](super::holding).
//!
//! Trying every hand could take years to find the few that pass. So a hand is filled from a row of
//! piles, left to right, and a *stage* is all that matters about the cards so far: how many are still
//! to come, and how many each holding has counted. There are few: under 20 for `2:25-100` and six cards.
//! Each knows its ways to finish from any pile on, which leads straight to the way with any number.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::RuleChanges;
use super::holding::{Holding, MAX_HOLDINGS, Membership};
use crate::error::{Problem, Result, unmet};
use crate::text::grouped;

/// The most counts that are kept: one for each stage and pile.
const MAX_COUNTS: usize = 5_000_000;
/// Stands for the count of a holding that any further cards would meet.
const MET: u8 = u8::MAX;

/// What a hand is filled from.
pub(super) trait Piles {
    /// The ways for so many of the `left` cards that a hand still lacks to come from this pile.
    fn ways_to_take(&self, pile: usize, taken: usize, left: usize) -> u128;
}

/// The cards still to come, and those that each holding has counted.
type Progress = (usize, [u8; MAX_HOLDINGS]);

struct Stage {
    left: usize,
    /// By class: the stage after one more card, unless that leaves a holding out of reach.
    next: Vec<Option<usize>>,
    /// By pile: the ways to finish with only that pile and later ones.
    ways: Vec<u128>,
}

pub(super) struct Ways {
    /// By pile. Piles of one class count for the same holdings.
    classes: Vec<u8>,
    /// The empty hand is first, and each stage comes before those that follow from it.
    stages: Vec<Stage>,
}

impl Ways {
    /// For hands of `size` cards, from piles of which each has one of these cards.
    pub(super) fn new(
        piles: &impl Piles,
        cards: impl Iterator<Item = u32>,
        holdings: &[Holding],
        size: usize,
    ) -> Result<Self> {
        let by_pile = cards.map(|card| Holding::membership(holdings, card)).collect_vec();
        let mut occurs = [false; 1 << Membership::BITS];
        by_pile.iter().for_each(|&bits| occurs[usize::from(bits)] = true);
        let memberships = (0..=Membership::MAX).filter(|&bits| occurs[bits as usize]).collect_vec();
        let class = |bits: &Membership| memberships.partition_point(|other| other < bits) as u8;
        let most_stages = MAX_COUNTS / (by_pile.len() + memberships.len());
        let Some(stages) = stages(holdings, &memberships, size, most_stages) else {
            return Err(unmet!(
                Problem::TooLarge,
                format!(
                    "{} different cards are too many for these holdings; choose a smaller ",
                    grouped(by_pile.len())
                ),
                RuleChanges::DECK,
                ", or give fewer of ",
                RuleChanges::HOLDING
            ));
        };
        let mut ways = Self { classes: by_pile.iter().map(class).collect(), stages };
        for stage in (0..ways.stages.len()).rev() {
            let mut row = vec![u128::from(ways.stages[stage].left == 0); by_pile.len() + 1];
            for pile in (0..by_pile.len()).rev() {
                let here = ways.choices(piles, stage, pile).map(|choice| choice.ways());
                row[pile] = row[pile + 1] + here.sum::<u128>();
            }
            ways.stages[stage].ways = row;
        }
        Ok(ways)
    }

    pub(super) fn count(&self) -> u128 {
        self.stages[0].ways[0]
    }

    /// Whether a card from the next pile would do as well as one from this.
    #[inline(always)]
    pub(super) fn is_like_next(&self, pile: usize) -> bool {
        self.classes.get(pile + 1) == Some(&self.classes[pile])
    }

    /// The ways to take one card from a pile, two cards, and so on.
    fn choices(
        &self,
        piles: &impl Piles,
        stage: usize,
        pile: usize,
    ) -> impl Iterator<Item = Taking> {
        let (class, left) = (usize::from(self.classes[pile]), self.stages[stage].left);
        let later = std::iter::successors(Some(stage), move |&at| self.stages[at].next[class]);
        later.enumerate().skip(1).map(move |(taken, stage)| Taking {
            taken,
            stage,
            here: piles.ways_to_take(pile, taken, left),
            after: self.stages[stage].ways[pile + 1],
        })
    }

    /// Gives `take` each pile of the way with this number, and how many cards come from it. Ways are
    /// in the order of their hands, so more cards from an earlier pile come first.
    pub(super) fn unrank(
        &self,
        piles: &impl Piles,
        mut rank: u128,
        mut take: impl FnMut(usize, usize),
    ) {
        let (mut stage, mut from) = (0, 0);
        while self.stages[stage].left > 0 {
            let ways = &self.stages[stage].ways;
            let pile = from + ways[from + 1..].partition_point(|&later| ways[from] - later <= rank);
            // Counted from the pile's last way, since its choices start with the fewest cards.
            let mut back = ways[from] - ways[pile + 1] - 1 - rank;
            let chosen = self
                .choices(piles, stage, pile)
                .find(|choice| back.checked_sub(choice.ways()).map(|rest| back = rest).is_none());
            let chosen = chosen.expect("a pile's choices add up to its ways");
            take(pile, chosen.taken);
            (stage, from, rank) = (chosen.stage, pile + 1, chosen.after - 1 - back % chosen.after);
        }
    }

    /// How many ways come before the hand with these piles, which need not be one. There must
    /// be at most one way to take so many cards from a pile.
    pub(super) fn rank(&self, piles: &impl Piles, hand: &[u32]) -> u128 {
        let (mut rank, mut stage, mut from) = (0, 0, 0);
        for (taken, pile) in hand.iter().map(|&pile| pile as usize).dedup_with_count() {
            let more = self.choices(piles, stage, pile).skip(taken).map(|choice| choice.ways());
            let ways = &self.stages[stage].ways;
            rank += ways[from] - ways[pile] + more.sum::<u128>();
            let Some(chosen) = self.choices(piles, stage, pile).nth(taken - 1) else {
                break;
            };
            (stage, from) = (chosen.stage, pile + 1);
        }
        rank
    }
}

/// So many cards from one pile, and the stage that they lead to.
struct Taking {
    taken: usize,
    stage: usize,
    /// The ways to take them, and to finish after them.
    here: u128,
    after: u128,
}

impl Taking {
    fn ways(&self) -> u128 {
        self.here * self.after
    }
}

/// Every stage, with no ways counted yet; nothing if there are more than `most`.
fn stages(
    holdings: &[Holding],
    memberships: &[Membership],
    size: usize,
    most: usize,
) -> Option<Vec<Stage>> {
    let mut found: Vec<Progress> = vec![(size, [0; MAX_HOLDINGS])];
    let mut numbers: FxHashMap<Progress, usize> = FxHashMap::default();
    let mut stages: Vec<Stage> = Vec::new();
    while let Some(&progress) = found.get(stages.len()) {
        let next = memberships.iter().map(|&bits| {
            let later = after_card(holdings, progress, bits)?;
            Some(*numbers.entry(later).or_insert_with(|| {
                found.push(later);
                found.len() - 1
            }))
        });
        stages.push(Stage { left: progress.0, next: next.collect(), ways: Vec::new() });
        if found.len() > most {
            return None;
        }
    }
    Some(stages)
}

fn after_card(
    holdings: &[Holding],
    (left, mut counts): Progress,
    bits: Membership,
) -> Option<Progress> {
    let left = left.checked_sub(1)?;
    for (at, (holding, count)) in holdings.iter().zip(&mut counts).enumerate() {
        if *count == MET {
            continue;
        }
        *count += bits >> at & 1;
        let (least, most) = (u32::from(*count), u32::from(*count) + left as u32);
        if least > holding.counts.last || most < holding.counts.first {
            return None;
        }
        if least >= holding.counts.first && most <= holding.counts.last {
            *count = MET;
        }
    }
    Some((left, counts))
}
