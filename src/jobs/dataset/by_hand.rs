//! Chooses each split's puzzles of one size by drawing them all first, and then dividing their hands.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::divide::{divide, regroup};
use super::draw::{Bins, Drawer, Pick};
use super::request::{Mix, total};
use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};
use crate::observer::Observer;

/// The puzzles chosen so far.
struct Chosen {
    splits: Vec<Vec<Pick>>,
    /// The rows that each split still lacks.
    lacking: Vec<Mix>,
    split_of_hand: FxHashMap<u128, usize>,
}

impl Chosen {
    /// Adds a puzzle to its hand's split, or else to `preferred`, if there is room.
    fn add(&mut self, pick: Pick, preferred: Option<usize>) -> bool {
        let split = self.split_of_hand.get(&pick.hand).copied().or(preferred);
        let Some(split) = split.filter(|&split| self.lacking[split][pick.class] > 0) else {
            return false;
        };
        self.lacking[split][pick.class] -= 1;
        self.splits[split].push(pick);
        self.split_of_hand.insert(pick.hand, split);
        true
    }
}

/// Each split's puzzles, as many as its quota.
pub(super) fn exactly(
    drawer: &Drawer<'_>,
    quotas: &[Mix],
    observer: &dyn Observer,
) -> Result<Vec<Vec<Pick>>> {
    let (picks, found) = draw(drawer, Some(&[total(quotas)]), observer)?;
    drawer.refuse_shortage(&found, &total(quotas))?;
    let mut chosen = Chosen {
        splits: vec![Vec::new(); quotas.len()],
        lacking: quotas.to_vec(),
        split_of_hand: FxHashMap::default(),
    };
    for (&pick, split) in picks.iter().zip(splits_of(&picks, |hands| divide(hands, quotas))) {
        chosen.add(pick, Some(split));
    }
    top_up(drawer, &mut chosen, observer).map(|()| chosen.splits)
}

/// Every puzzle that passes, by split, as near to the splits' shares as whole hands allow.
pub(super) fn all(drawer: &Drawer<'_>, observer: &dyn Observer) -> Result<Vec<Vec<Pick>>> {
    let (request, (picks, found)) = (drawer.space.request, draw(drawer, None, observer)?);
    drawer.refuse_shortage(&found, &request.least())?;
    let shares = request.shares_of(&found);
    let mut splits: Vec<Vec<Pick>> = vec![Vec::new(); shares.len()];
    let division = |hands: &[Mix]| {
        let mut groups = divide(hands, &shares);
        if request.is_mixed() {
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

fn draw(
    drawer: &Drawer<'_>,
    wanted: Option<&[Mix]>,
    observer: &dyn Observer,
) -> Result<(Vec<Pick>, Mix)> {
    let mut picks: Vec<Pick> = Vec::new();
    let found = drawer.draw((Bins::Pooled, wanted), observer, |pick, _| {
        picks.push(pick);
        true
    })?;
    Ok((picks, found[0]))
}

/// The split of each puzzle's hand, by a `division` of the hands' rows.
fn splits_of(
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

/// Where whole hands could not fill the quotas exactly, draws again for the few rows that are lacking.
fn top_up(drawer: &Drawer<'_>, chosen: &mut Chosen, observer: &dyn Observer) -> Result<()> {
    let lacking = total(&chosen.lacking);
    if lacking == [0; 5] {
        return Ok(());
    }
    let taken: FxHashSet<u128> = chosen.splits.iter().flatten().map(|pick| pick.number).collect();
    let added = drawer.draw((Bins::Pooled, Some(&[lacking])), observer, |pick, _| {
        let with_room = chosen.lacking.iter().position(|lacking| lacking[pick.class] > 0);
        !taken.contains(&pick.number) && chosen.add(pick, with_room)
    })?;
    match added == [lacking] {
        true => Ok(()),
        false => Err(unmet!(
            Problem::TooFewPuzzles,
            "enough puzzles pass, but no way was found to give each split its exact size without putting a hand in two; lower ",
            Setting::Size,
            ", or use ",
            Setting::Size.to("all")
        )),
    }
}
