//! What every report page says.

use crate::game::Rules;

/// What the page says of hands and deals.
pub(super) fn deals_note(rules: &Rules) -> String {
    let deal = if rules.deck.is_finite() {
        "a combination of the deck's physical cards"
    } else {
        "an ordered draw"
    };
    format!(
        "A hand is a set of cards in any order. A deal is {deal}, so a share of deals is the chance in play."
    )
}
