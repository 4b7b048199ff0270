//! Whether, and how, the cards that a solution leaves over can be used up.
//!
//! `4 * 6` solves `4 6 7 7` because `7 7` can vanish. Cards vanish if they fall into groups that
//! each make 1 (`* (8 - 7)`) or 0 (`+ 7 - 7`), or if some make 0 and multiply all the others
//! (`+ (7 - 7) * 5`). The plainest way is kept, by a fixed rule that no model changes.

use super::form::{Form, FormId, Forms, traits};
use super::measure::{Pricing, Spares};
use super::search::FormSearch;
use crate::engine::fraction::{Fraction, Int};
use crate::engine::shape::Cards;

/// What a group of spare cards is made into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Zero,
    One,
    /// Zero, times all the remaining cards.
    Absorb,
}

/// A way to use up some cards: its first group, and the cards that then remain.
#[derive(Clone, Copy, Debug)]
pub(super) struct Disposal {
    pub(super) role: Role,
    pub(super) group: Cards,
    pub(super) remaining: Cards,
    pub(super) spares: Spares,
    /// Each trait that this way, or any other, has.
    pub(super) traits: u8,
}

/// What is known about one hand's groups, by mask.
#[derive(Default)]
pub(super) struct Known(Vec<Facts>);

#[derive(Clone, Copy, Default)]
struct Facts {
    /// Nothing until it has been worked out, as is the other.
    neutral: Option<Neutral>,
    disposal: Option<Option<Disposal>>,
}

/// The traits with which a group makes 0, and 1, where it can and the rules can use that.
#[derive(Clone, Copy)]
struct Neutral {
    zero: Option<u8>,
    one: Option<u8>,
}

impl Known {
    pub(super) fn forget(&mut self) {
        self.0.clear();
    }

    fn of(&mut self, cards: Cards) -> &mut Facts {
        if self.0.len() <= cards.mask() {
            self.0.resize(cards.mask() + 1, Facts::default());
        }
        &mut self.0[cards.mask()]
    }
}

/// Spare cards are no part of what the `large` and `branching` tags describe.
const IGNORED: u8 = traits::SMALL | traits::CHAIN;

/// How much work a way looks like. It decides what is printed, so released reports depend on it.
fn effort(spares: Spares) -> u8 {
    const NEUTRAL_CARD: u8 = 1;
    const PAIR: u8 = 2;
    const WORKED_GROUP: u8 = 6;
    const FURTHER_WORKED_CARD: u8 = 4;
    const ABSORBED_CARD: u8 = 2;
    NEUTRAL_CARD * spares.neutral
        + PAIR * spares.pairs
        + WORKED_GROUP * spares.worked
        + FURTHER_WORKED_CARD * spares.worked_cards
        + ABSORBED_CARD * spares.absorbed
}

impl<I: Int, P: Pricing> FormSearch<'_, I, P> {
    /// The plainest way to use up these cards, of which there is at least one.
    #[inline(always)]
    pub(super) fn disposal(&self, cards: Cards, known: &mut Known) -> Option<Disposal> {
        if !self.may_be_neutral(cards) {
            return None;
        }
        known.of(cards).disposal.unwrap_or_else(|| {
            let disposal = self.find_disposal(cards, known);
            *known.of(cards).disposal.insert(disposal)
        })
    }

    /// A card or a pair can only be used up if it makes 0 or 1.
    #[inline(always)]
    fn may_be_neutral(&self, cards: Cards) -> bool {
        self.may_make(cards, 0) | self.may_make(cards, 1)
    }

    fn find_disposal(&self, cards: Cards, known: &mut Known) -> Option<Disposal> {
        let mut best: Option<Disposal> = None;
        let mut any_traits = IGNORED;
        let mut consider = |way: Disposal| {
            any_traits |= way.traits;
            if best.is_none_or(|best| effort(way.spares) < effort(best.spares)) {
                best = Some(way);
            }
        };
        for &(group, remaining) in self.shape.parts(cards) {
            if !self.may_be_neutral(group) {
                continue;
            }
            let Neutral { zero, one } =
                known.of(group).neutral.unwrap_or_else(|| self.neutral(group));
            known.of(group).neutral = Some(Neutral { zero, one });
            if zero.or(one).is_none() {
                continue;
            }
            if let Some(traits) = zero
                && self.goal.moves.ops.multiply
                && remaining.len() > 0
            {
                let spares = self.count_group(
                    group,
                    Spares { absorbed: remaining.len() as u8, ..Spares::default() },
                );
                consider(Disposal {
                    role: Role::Absorb,
                    group,
                    remaining,
                    spares,
                    traits: traits & !traits::ADDITIVE,
                });
            }
            let after = match remaining.len() {
                0 => Some((Spares::default(), traits::ALL)),
                _ => self.disposal(remaining, known).map(|after| (after.spares, after.traits)),
            };
            for (role, traits) in [(Role::Zero, zero), (Role::One, one)] {
                if let Some((traits, (spares, later))) = traits.zip(after) {
                    let spares = self.count_group(group, spares);
                    consider(Disposal { role, group, remaining, spares, traits: traits & later });
                }
            }
        }
        best.map(|best| Disposal { traits: any_traits, ..best })
    }

    fn count_group(&self, group: Cards, mut spares: Spares) -> Spares {
        let last = self.hand[group.last_position()];
        match group.len() {
            1 => spares.neutral += 1,
            2 if group.positions().all(|position| self.hand[position] == last) => spares.pairs += 1,
            len => {
                spares.worked += 1;
                spares.worked_cards += len as u8 - 2;
            }
        }
        spares
    }

    fn neutral(&self, group: Cards) -> Neutral {
        let ops = self.goal.moves.ops;
        let (mut zero, mut one): (Option<u8>, Option<u8>) = (None, None);
        if ops.add && group.len() == 1 && self.hand[group.last_position()] == 0 {
            zero = Some(traits::ALL);
        }
        self.for_each_balance(group, &mut |(_, a), (_, b)| {
            let whole = if a.is_whole() { traits::ALL } else { !traits::WHOLE };
            *zero.get_or_insert(0) |= a.traits & b.traits & whole;
        });
        if ops.multiply {
            self.forms(group, Fraction::from(1), &mut |_, form| {
                *one.get_or_insert(0) |= form.traits & !traits::ADDITIVE;
            });
        }
        Neutral { zero, one }
    }

    /// Visits each pair of forms that have one value, and between them exactly these cards.
    pub(super) fn for_each_balance(&self, group: Cards, visit: &mut Balance<'_, I>) {
        let moves = self.goal().moves;
        if !moves.ops.subtract {
            return;
        }
        for &(small, large) in self.shape.splits(group) {
            for (id, form) in self.tables.table(small, self.view).forms() {
                if form.is_whole() || !moves.no_fractions() {
                    self.forms(large, form.value, &mut |other_id, other| {
                        visit((id, form), (other_id, other))
                    });
                }
            }
        }
    }
}

type Balance<'v, I> = dyn FnMut((FormId, &Form<I>), (FormId, &Form<I>)) + 'v;
