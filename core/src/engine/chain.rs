//! Looks for a solution that is one chain: each step takes the last result and one more card.
//!
//! It works backwards. For `1 4 7 8` to make 24 with a last step `* 8`, the cards `1 4 7` must make 3;
//! with `* 1` before that, `4 7` must make 3, and `7 - 4` does.

use crate::game::{Expression, Item, Moves, Need, Op, Side, Value};

/// The most questions that one search asks. That is every chain of up to five cards.
const FUEL: u32 = 300_000;

struct Search {
    moves: Moves,
    fuel: u32,
}

/// A chain of all these cards, under plain rules, with no negative step. It may miss one for large hands.
pub fn chain(cards: &[Value], target: u32, moves: Moves) -> Option<Expression<Value>> {
    let mut cards = cards.to_vec();
    cards.sort_unstable();
    Search { moves, fuel: FUEL }.make(&mut cards, Need::Exactly(target.into())).map(Expression)
}

impl Search {
    fn make(&mut self, cards: &mut Vec<Value>, need: Need) -> Option<Vec<Item<Value>>> {
        self.fuel = self.fuel.checked_sub(1)?;
        let wanted = match need {
            Need::Exactly(wanted) if cards.len() > 1 => wanted,
            _ => return self.in_one_line(cards, need),
        };
        if wanted.is_negative() || !self.moves.admits(wanted) {
            return None;
        }
        for at in 0..cards.len() {
            if at == 0 || cards[at - 1] != cards[at] {
                let card = cards.remove(at);
                let found = self.end_with(card, cards, wanted);
                cards.insert(at, card);
                if found.is_some() {
                    return found;
                }
            }
        }
        None
    }

    fn end_with(
        &mut self,
        card: Value,
        others: &mut Vec<Value>,
        wanted: Value,
    ) -> Option<Vec<Item<Value>>> {
        let steps = itertools::iproduct!([Side::Right, Side::Left], Op::ALL);
        let ops = self.moves.ops;
        steps
            .filter(|&(side, op)| ops.allows(op) && (side == Side::Right || !op.commutes()))
            .find_map(|(side, op)| {
                let before = self.make(others, op.needs((card, side), wanted)[0]?)?;
                let (left, right) = side.arrange(vec![Item::Number(card)], before);
                Some([left, right, vec![Item::Apply(op)]].concat())
            })
    }

    /// A lone card; or the cards' sum or product, where a zero leaves them free to make nearly anything.
    fn in_one_line(&self, cards: &[Value], need: Need) -> Option<Vec<Item<Value>>> {
        let op = if self.moves.ops.add { Op::Add } else { Op::Multiply };
        let (&first, rest) = cards.split_first()?;
        let value = rest.iter().try_fold(first, |value, &card| op.apply(value, card).ok())?;
        let later = rest.iter().flat_map(|&card| [Item::Number(card), Item::Apply(op)]);
        need.is_met_by(value).then(|| [Item::Number(first)].into_iter().chain(later).collect())
    }
}
