//! When a search for rare puzzles is given up, and how long it is expected to take.
//!
//! Giving up only refuses a request. So more patience changes no set's rows, and less could.

use super::request::Mix;
use crate::engine::forms::work_of_a_hand;
use crate::game::{MAX_CARDS, Rules};

/// The look-ups that a search may take before it is judged: up to about a minute on one core.
const WORK: f64 = 2e10;
/// Dealing a puzzle and sorting it take about so many, however small its hand is.
const LEAST_WORK_OF_A_DRAW: f64 = 2000.0;
/// A large hand that gets no verdict has had all its random tries, which take about so many.
const WORK_IF_LARGE: f64 = 1e8;
/// A draw under house rules takes so many times the work.
pub(super) const SLOWER_IF_GENERAL: usize = 16;
/// Once a search is judged, the most draws for each row that it is to find.
const DRAWS_PER_ROW: u128 = 1000;

/// A space of up to this many puzzles is searched to its end, and a larger one gets at least this many draws.
fn least_draws(rules: &Rules) -> u128 {
    let slower = if rules.moves.is_plain() { 1 } else { SLOWER_IF_GENERAL };
    let draw = match rules.cards <= MAX_CARDS {
        true => work_of_a_hand(rules.cards).max(LEAST_WORK_OF_A_DRAW) * slower as f64,
        false => WORK_IF_LARGE,
    };
    (WORK / draw).ceil() as u128
}

/// The limits of one search.
pub(super) struct Patience {
    /// The size of the space.
    count: u128,
    least: u128,
    most: u128,
}

impl Patience {
    pub(super) fn new(rules: &Rules, count: u128, wanted: &[Mix]) -> Self {
        let (least, rows) = (least_draws(rules), wanted.as_flattened().iter().sum::<u64>());
        Self { count, least, most: least.max(DRAWS_PER_ROW * u128::from(rows)).min(count) }
    }

    /// Whether a class is too rare to be filled within the draws that are allowed.
    pub(super) fn is_spent(&self, draws: u128, found: u64, wanted: u64) -> bool {
        let at_best =
            || u128::from(found + 4 * found.isqrt() + 4).saturating_mul(self.most) / draws;
        found < wanted
            && (self.least..self.count).contains(&draws)
            && (draws >= self.most || at_best() < wanted.into())
    }

    /// The draws after which the search should end at this pace: filled, given up, or out of puzzles.
    pub(super) fn expected_end(&self, draws: u128, found: &[Mix], wanted: &[Mix]) -> u128 {
        let classes = found.as_flattened().iter().zip(wanted.as_flattened());
        let lacking = classes.filter(|(found, wanted)| found < wanted);
        let filled = |(&found, &wanted): (&u64, &u64)| {
            (draws * u128::from(wanted)).checked_div(found.into()).unwrap_or(u128::MAX)
        };
        let end = lacking.clone().map(filled).max().unwrap_or(draws).min(self.most);
        let is_spent = |&later: &u128| {
            lacking.clone().any(|(&found, &wanted)| {
                self.is_spent(later, (u128::from(found) * later / draws) as u64, wanted)
            })
        };
        let later = std::iter::successors(Some(draws.max(self.least)), |at| Some(at + at / 8 + 1));
        later.take_while(|&later| later < end).find(is_spent).unwrap_or(end).max(draws)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_search_is_given_up_sooner_than_a_release_did() {
        let released = [5_000_000, 5_000_000, 5_000_000, 700_000, 20_000, 6500, 200_u128];
        for (cards, draws) in (2..).zip(released) {
            let rules = Rules::default().with_cards(cards).unwrap();
            assert!(least_draws(&rules) >= draws, "{cards}");
            assert!(least_draws(&rules.with_join(true)) >= draws.div_ceil(16), "{cards}");
        }
        for join in [false, true] {
            assert!(least_draws(&Rules::default().with_cards(9).unwrap().with_join(join)) >= 200);
        }
    }

    #[test]
    fn the_expected_end_is_where_a_steady_search_ends() {
        let rules = Rules::default().with_cards(7).unwrap();
        for (count, wanted, draws_per_find) in itertools::iproduct!(
            [3000, 50_000, u128::MAX],
            [5, 400],
            [2, 300, 1500, 3000, 1_000_000]
        ) {
            let found = |draws: u128| (draws / draws_per_find) as u64;
            let mix = |rows: u64| [[0, rows, 0, 0, 0]];
            let patience = Patience::new(&rules, count, &mix(wanted));
            let has_ended = |&draws: &u128| {
                draws == count
                    || found(draws) == wanted
                    || patience.is_spent(draws, found(draws), wanted)
            };
            let end = (1..).find(has_ended).unwrap();
            // Just after a find, or else before any.
            let now = if draws_per_find < end { draws_per_find } else { end / 2 };
            let expected = patience.expected_end(now, &mix(found(now)), &mix(wanted));
            assert!(expected.abs_diff(end) <= end / 3, "{expected} for {end}");
        }
    }
}
