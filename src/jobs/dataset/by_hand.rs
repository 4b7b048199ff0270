//! Chooses each split's puzzles: an exact mix, with no hand in two splits.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::divide::divide;
use super::draw::Pick;
use super::request::Mix;
use super::space::Space;
use super::values::{MAX_ROWS, Size};
use crate::advice::Setting;
use crate::error::{Problem, Result, refused, unmet};
use crate::jobs::shuffle::Purpose;
use crate::observer::Observer;
use crate::text::grouped;

/// The puzzles chosen so far.
struct Chosen {
    /// The numbers of each split's puzzles.
    splits: Vec<Vec<u128>>,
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
        self.splits[split].push(pick.number);
        self.split_of_hand.insert(pick.hand, split);
        true
    }
}

fn total(mixes: &[Mix]) -> Mix {
    std::array::from_fn(|class| mixes.iter().map(|mix| mix[class]).sum())
}

/// The numbers of each split's puzzles, in the order of its rows.
pub(crate) fn select(space: &Space<'_>, observer: &dyn Observer) -> Result<Vec<Vec<u128>>> {
    let request = space.request;
    let exact: Option<Vec<Mix>> = match request.size {
        Size::Rows(rows) => {
            Some(request.splits.apportion(rows).into_iter().map(|rows| request.mix(rows)).collect())
        }
        Size::All => None,
    };
    exact.as_deref().map_or(Ok(()), |quotas| refuse_empty_split(space, quotas))?;
    let mut picks: Vec<Pick> = Vec::new();
    let found = space.draw(exact.as_deref().map(total), observer, |pick| {
        picks.push(pick);
        true
    })?;
    refuse_shortage(
        space,
        &found,
        &exact.as_deref().map_or_else(|| request.mix(MAX_ROWS).map(|rows| rows.min(1)), total),
    )?;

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
    let by_class = found.map(|rows| request.splits.apportion(rows));
    let even: Vec<Mix> = (0..request.splits.0.len())
        .map(|split| by_class.each_ref().map(|sizes| sizes[split]))
        .collect();
    let splits = divide(&hands, exact.as_ref().unwrap_or(&even));
    let lacking = exact.unwrap_or_else(|| {
        let held = |split: usize| {
            total(
                &hands
                    .iter()
                    .zip(&splits)
                    .filter(|&(_, &other)| other == split)
                    .map(|(mix, _)| *mix)
                    .collect_vec(),
            )
        };
        (0..even.len()).map(|split| request.largest_mix(&held(split))).collect()
    });
    refuse_empty_split(space, &lacking)?;

    let mut chosen = Chosen {
        splits: vec![Vec::new(); even.len()],
        lacking,
        split_of_hand: FxHashMap::default(),
    };
    for (&pick, &place) in picks.iter().zip(&place_of_pick) {
        chosen.add(pick, Some(splits[place]));
    }
    top_up(space, &mut chosen, observer)?;
    // Common classes fill first, so the order of drawing would leave the rare ones at the end.
    chosen.splits.iter_mut().for_each(|numbers| {
        numbers.sort_by_cached_key(|&number| space.shuffle.noise(number, Purpose::OrderOfRows))
    });
    Ok(chosen.splits)
}

/// Where whole hands could not fill the quotas exactly, draws again for the few rows that are lacking.
fn top_up(space: &Space<'_>, chosen: &mut Chosen, observer: &dyn Observer) -> Result<()> {
    let lacking = total(&chosen.lacking);
    if lacking == [0; 5] {
        return Ok(());
    }
    let taken: FxHashSet<u128> = chosen.splits.iter().flatten().copied().collect();
    let added = space.draw(Some(lacking), observer, |pick| {
        let with_room = chosen.lacking.iter().position(|lacking| lacking[pick.class] > 0);
        !taken.contains(&pick.number) && chosen.add(pick, with_room)
    })?;
    match added == lacking {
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

fn refuse_shortage(space: &Space<'_>, found: &Mix, wanted: &Mix) -> Result<()> {
    match found.iter().zip(wanted).position(|(found, wanted)| found < wanted) {
        None => Ok(()),
        Some(class) => Err(unmet!(
            Problem::TooFewPuzzles,
            format!(
                "exactly {} of the {} pass the filters and are {}, but the set needs {}; lower ",
                found[class],
                space.size(),
                space.request.describe(class),
                grouped(wanted[class])
            ),
            Setting::Size,
            ", ",
            space.request.loosen(class),
            ", or widen ",
            Setting::Deck,
            " or ",
            Setting::Targets
        )),
    }
}

fn refuse_empty_split(space: &Space<'_>, quotas: &[Mix]) -> Result<()> {
    match quotas.iter().position(|mix| *mix == [0; 5]) {
        None => Ok(()),
        Some(split) => Err(refused!(
            "the split {} would have no rows; raise its share or the size of the set",
            space.request.splits.0[split].0
        )),
    }
}
