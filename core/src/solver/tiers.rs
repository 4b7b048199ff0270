//! Places relative tiers, and says when a run's tiers tell its puzzles little apart.

use itertools::Itertools;

use super::Setup;
use super::shuffle::Shuffle;
use crate::advice::{Advice, advice};
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::game::{Puzzle, Puzzles, Rules};
use crate::observer::Observer;
use crate::rating::{Milli, Model, Rater, Thresholds, Tier};
use crate::text::{counted, grouped, percent};

/// By the size of a hand: the solvable puzzles that place the tiers, and the most that are tried to
/// find them. Released thresholds depend on both.
const WANTED: [usize; 9] = [0, 0, 5000, 5000, 5000, 3000, 2000, 500, 100];
const MOST_DRAWS: [u128; 9] = [0, 0, 2_000_000, 2_000_000, 2_000_000, 200_000, 20_000, 2000, 200];
/// One tier that has this percentage of at least so many puzzles has nearly all.
const NEARLY_ALL: u128 = 90;
const LEAST_TO_JUDGE: u128 = 20;

/// Thresholds for the solvable puzzles of these rules, or the model's own if none is found.
///
/// It uses one thread, since the pool's others may be waiting for the result.
pub(super) fn relative(
    rules: &Rules,
    model: &Model,
    observer: &dyn Observer,
) -> Result<Thresholds> {
    let (size, targets) = (rules.cards, rules.own_targets());
    // A file may have a target that the game's deck cannot give, or a size of hand that it cannot deal.
    let drawn = rules.in_play(&targets).ok();
    let rules = &Rules { draws_target: rules.draws_target && drawn.is_some(), ..rules.clone() };
    let targets = drawn.unwrap_or(targets);
    let difficulties = match Puzzles::new(rules, &targets, None) {
        Ok(puzzles) => sample(&puzzles, Rater::new(rules.moves, model), observer)?,
        Err(_) => Vec::new(),
    };
    let placed = Thresholds::splitting(&difficulties);
    let thresholds = placed.unwrap_or(model.thresholds());
    let source = match placed {
        Some(_) => format!("by {}", counted(difficulties.len(), "solvable puzzle")),
        None => "the model's own, since no solvable puzzle was found".to_owned(),
    };
    observer.notice(&format!(
        "tiers for {size} cards from {} against {targets}: {thresholds} ({source})",
        rules.deck
    ));
    Ok(thresholds)
}

/// The difficulties of some solvable puzzles, drawn without repeats, in ascending order.
fn sample(puzzles: &Puzzles, mut rater: Rater<'_>, observer: &dyn Observer) -> Result<Vec<Milli>> {
    let (count, size) = (puzzles.count()?, puzzles.hands.deals.size());
    let (shuffle, mut difficulties) = (Shuffle::new(count, 0), Vec::new());
    let (most, wanted) = (count.min(MOST_DRAWS[size]) as u64, WANTED[size] as u64);
    observer.begin(None, "puzzles tried for the tiers");
    for draws in 1..=most {
        let rating = puzzles
            .at(shuffle.at((draws - 1).into()))
            .filter(|&(_, target)| target > 0)
            .and_then(|(deal, target)| {
                rater.rate(&Puzzle { hand: deal.hand, target }, Detail::Easiest).ok()?.rating
            });
        difficulties.extend(rating.map(|rating| rating.difficulty));
        let found = difficulties.len() as u64;
        observer.step(1)?;
        if rating.is_some() || draws.is_power_of_two() {
            observer.expect(
                (draws * wanted).checked_div(found).unwrap_or(most).min(most),
                found,
                wanted,
            );
        }
        if found == wanted {
            break;
        }
    }
    difficulties.sort_unstable();
    Ok(difficulties)
}

/// What to say if nearly all of some puzzles, counted by tier, are in one.
pub fn lopsided(counts: impl IntoIterator<Item = (Tier, u128)>) -> Option<Advice> {
    let by_tier = counts.into_iter().into_grouping_map().sum();
    let all: u128 = by_tier.values().sum();
    let (tier, most) = by_tier.into_iter().max_by_key(|&(_, count)| count)?;
    (all >= LEAST_TO_JUDGE && 100 * most >= NEARLY_ALL * all).then(|| {
        advice![
            format!(
                "{} of {} ({}) are {tier}, so these tiers say little; ",
                grouped(most),
                counted(all, "solvable puzzle"),
                percent(most, all)
            ),
            Setup::TIERS.to("relative"),
            " fits them to the rules, and ",
            Setup::TIERS.to("A,B,C"),
            " sets them"
        ]
    })
}
