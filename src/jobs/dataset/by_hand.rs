//! Chooses each split's puzzles of one size by drawing them all first, and then dividing their hands.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::divide::{divide, regroup};
use super::draw::{Bins, Drawer, Pick};
use super::request::{Mix, total};
use crate::error::{Problem, Result, unmet};
use crate::observer::Observer;
use crate::request::DatasetJob;

/// The puzzles chosen so far.
pub(super) struct Chosen {
    pub(super) splits: Vec<Vec<Pick>>,
    /// The rows that each split still lacks.
    lacking: Vec<Mix>,
    split_of_hand: FxHashMap<u128, usize>,
}

impl Chosen {
    pub(super) fn new(quotas: &[Mix]) -> Self {
        let splits = vec![Vec::new(); quotas.len()];
        Self { splits, lacking: quotas.to_vec(), split_of_hand: FxHashMap::default() }
    }

    /// The split of a puzzle's hand, or else `preferred`, if there is room.
    pub(super) fn place(&self, pick: Pick, preferred: Option<usize>) -> Option<usize> {
        let split = self.split_of_hand.get(&pick.hand).copied().or(preferred);
        split.filter(|&split| self.lacking[split][pick.class] > 0)
    }

    /// Adds a puzzle to its [place](Self::place), and says whether it had one.
    pub(super) fn add(&mut self, pick: Pick, place: Option<usize>) -> bool {
        let Some(split) = place else { return false };
        self.lacking[split][pick.class] -= 1;
        self.splits[split].push(pick);
        self.split_of_hand.insert(pick.hand, split);
        true
    }

    /// Draws again for any rows that are lacking, and takes the puzzles that their split `may_have`.
    pub(super) fn top_up(
        &mut self,
        drawer: &Drawer<'_>,
        observer: &dyn Observer,
        mut may_have: impl FnMut(Pick, usize) -> bool,
    ) -> Result<()> {
        let lacking = total(&self.lacking);
        if lacking == [0; 5] {
            return Ok(());
        }
        let taken: FxHashSet<u128> = self.splits.iter().flatten().map(|pick| pick.number).collect();
        let added = drawer.draw((Bins::Pooled, Some(&[lacking])), observer, |pick, _| {
            let places = (0..self.splits.len()).filter_map(|split| self.place(pick, Some(split)));
            let is_new = !taken.contains(&pick.number);
            let place = places.dedup().find(|&split| is_new && may_have(pick, split));
            self.add(pick, place)
        })?;
        match added == [lacking] {
            true => Ok(()),
            false => Err(unmet!(
                Problem::TooFewPuzzles,
                "enough puzzles pass, but no way was found to give each split its exact size without putting a hand or a solution in two; lower ",
                DatasetJob::SIZE,
                ", or use ",
                DatasetJob::SIZE.to("all")
            )),
        }
    }
}

/// Each split's puzzles, as many as its quota.
pub(super) fn exactly(
    drawer: &Drawer<'_>,
    quotas: &[Mix],
    observer: &dyn Observer,
) -> Result<Vec<Vec<Pick>>> {
    let picks = drawer.picks((Bins::Pooled, Some(&[total(quotas)])), observer)?.remove(0);
    drawer.refuse_shortage(&Pick::mix(&picks), &total(quotas))?;
    let mut chosen = Chosen::new(quotas);
    for (&pick, split) in picks.iter().zip(splits_of(&picks, |hands| divide(hands, quotas))) {
        chosen.add(pick, chosen.place(pick, Some(split)));
    }
    chosen.top_up(drawer, observer, |_, _| true).map(|()| chosen.splits)
}

/// Every puzzle that passes, by split, as near to the splits' shares as whole hands allow.
pub(super) fn all(drawer: &Drawer<'_>, observer: &dyn Observer) -> Result<Vec<Vec<Pick>>> {
    let picks = drawer.picks((Bins::Pooled, None), observer)?.remove(0);
    let (request, found) = (drawer.space.request, Pick::mix(&picks));
    drawer.refuse_shortage(&found, &request.least())?;
    let shares = request.shares_of(&found);
    let mut splits: Vec<Vec<Pick>> = vec![Vec::new(); shares.len()];
    let division = |hands: &[Mix]| {
        let mut groups = divide(hands, &shares);
        let mut held: Vec<Vec<Mix>> = vec![vec![[0; 5]]; shares.len()];
        for (hand, &split) in hands.iter().zip(&groups) {
            held[split][0] = total(&[held[split][0], *hand]);
        }
        if request.largest_of_each(&held).is_none() {
            regroup(|hand, _| hands[hand], &request.proportions(), &mut groups);
        }
        groups
    };
    picks
        .iter()
        .zip(splits_of(&picks, division))
        .for_each(|(&pick, split)| splits[split].push(pick));
    Ok(splits)
}

/// The split of each puzzle's hand, by a `division` of the hands' rows.
pub(super) fn splits_of(
    picks: &[Pick],
    division: impl FnOnce(&[Mix]) -> Vec<usize>,
) -> impl Iterator<Item = usize> {
    let mut places: FxHashMap<u128, usize> = FxHashMap::default();
    let mut hands: Vec<Mix> = Vec::new();
    let place_of_pick = picks.iter().map(|pick| {
        let place = *places.entry(pick.hand).or_insert(hands.len());
        hands.resize(places.len(), [0; 5]);
        hands[place][pick.class] += 1;
        place
    });
    let place_of_pick = place_of_pick.collect_vec();
    drop(places);
    let splits = division(&hands);
    place_of_pick.into_iter().map(move |place| splits[place])
}
