//! Adds up a model's weights over the features of a step, without working out those that it lacks.
//!
//! Every solution of a census is costed, so features are much of its time. No released model uses
//! both the retired features and those of magnitude. So a step has two passes, each compiled
//! without one of those families, and a model takes only the pass that it needs.

use super::features::{
    Amounts, COUNT, FIRST_FORMAT_COUNT, Feature, Tally, tally_extra, tally_hand, tally_product,
    tally_spares, tally_sum,
};
use crate::engine::forms::{ExtraStep, Group, Spares};

/// In thousandths.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weights {
    pub(super) all: [i32; COUNT],
    /// Whether it takes the pass over all the features of format 1.
    has_retired: bool,
    /// The weights for the other pass, if the first leaves any.
    current: Option<[i32; COUNT]>,
}

/// The weighted sum of the features added so far.
struct Cost<'a, const RETIRED: bool> {
    weights: &'a [i32; COUNT],
    total: i64,
}

impl<const RETIRED: bool> Tally for Cost<'_, RETIRED> {
    const RETIRED: bool = RETIRED;
    const MAGNITUDE: bool = !RETIRED;

    #[inline(always)]
    fn add(&mut self, feature: Feature, amount: i32) {
        if RETIRED || !feature.is_retired() {
            self.total += i64::from(self.weights[feature as usize]) * i64::from(amount);
        }
    }
}

/// The total of the passes that some weights take, each of which evaluates `tally` with its `cost`.
macro_rules! in_passes {
    ($weights:expr, |$cost:ident| $tally:expr) => {{
        let mut total = 0;
        if $weights.has_retired {
            let $cost = &mut Cost::<true> { weights: &$weights.all, total };
            $tally;
            total = $cost.total;
        }
        if let Some(weights) = &$weights.current {
            let $cost = &mut Cost::<false> { weights, total };
            $tally;
            total = $cost.total;
        }
        total
    }};
}

impl Weights {
    pub(super) fn new(all: [i32; COUNT]) -> Self {
        let is_used = |feature: &&Feature| all[**feature as usize] != 0;
        let has_retired = Feature::ALL.iter().filter(is_used).any(|feature| feature.is_retired());
        let mut later = Feature::ALL[FIRST_FORMAT_COUNT..].iter().filter(is_used);
        let mut current = all;
        if has_retired {
            current[..FIRST_FORMAT_COUNT].fill(0);
        }
        let is_needed = !has_retired || later.any(|feature| !feature.is_of_an_extra());
        Self { all, has_retired, current: is_needed.then_some(current) }
    }

    pub(super) fn of(&self, amounts: &Amounts) -> i64 {
        self.all
            .iter()
            .zip(amounts.0)
            .map(|(&weight, amount)| i64::from(weight) * i64::from(amount))
            .sum()
    }

    #[inline(always)]
    pub(super) fn sum<Factors: Iterator<Item = u64>>(
        &self,
        sum: &Group<'_>,
        card_factors: impl Fn(usize) -> Factors,
    ) -> i64 {
        in_passes!(self, |cost| tally_sum(sum, &card_factors, cost))
    }

    #[inline(always)]
    pub(super) fn product(&self, product: &Group<'_>) -> i64 {
        in_passes!(self, |cost| tally_product(product, cost))
    }

    pub(super) fn hand(&self, cards: &[u32], target: u32) -> i64 {
        in_passes!(self, |cost| tally_hand(cards, target, cost))
    }

    #[inline]
    pub(super) fn spares(&self, spares: Spares, after_sum: bool) -> i64 {
        let mut cost = Cost::<true> { weights: &self.all, total: 0 };
        tally_spares(spares, after_sum, &mut cost);
        cost.total
    }

    pub(super) fn extra(&self, step: ExtraStep) -> i64 {
        let mut cost = Cost::<true> { weights: &self.all, total: 0 };
        tally_extra(step, &mut cost);
        cost.total
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::forms::{Measure, Number, Part};
    use crate::rating::features::CountFeatures;

    fn number() -> impl Strategy<Value = Number> {
        let whole = |whole: u64| Number { approx: whole as f64, whole };
        let extreme = prop::sample::select(vec![1e-300, 1e-18, 0.5, 1e18 + 0.5, 1e300]);
        prop_oneof![
            (1..=13_u64).prop_map(whole),
            (1..=8_u64).prop_map(move |quarters| whole(25 * quarters)),
            (1..=i64::MAX as u64).prop_map(whole),
            extreme.prop_map(|approx| Number { approx, whole: 0 }),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn the_passes_cost_each_feature_once_and_in_any_order_of_parts(
            mut all in prop::array::uniform::<_, COUNT>(-20_000..=20_000),
            family in 0..3,
            parts in prop::collection::vec((number(), any::<bool>(), any::<bool>()), 2..=8),
            (value, last, target) in (number(), any::<bool>(), prop_oneof![0..200_u32, 0..=1_000_000_000_u32]),
        ) {
            for (at, feature) in Feature::ALL.iter().enumerate() {
                if [feature.is_retired(), at >= FIRST_FORMAT_COUNT, false][family as usize] {
                    all[at] = 0;
                }
            }
            let weights = Weights::new(all);
            let part = |&(value, inverse, built)| Part { value, inverse, built };
            let costs = |parts: &[Part]| {
                let group = Group { parts, value, last, target };
                let factors = |i: usize| [2, parts[i].value.whole / 2].into_iter();
                let counted = [CountFeatures.sum(&group, factors), CountFeatures.product(&group)];
                ([weights.sum(&group, factors), weights.product(&group)], counted.map(|it| weights.of(&it)))
            };
            let mut parts: Vec<Part> = parts.iter().map(part).collect();
            let (in_passes, counted) = costs(&parts);
            prop_assert_eq!(in_passes, counted);
            // Equal terms of opposite sign are idle and never shown, so their order may count.
            parts.sort_by_key(|part| part.inverse);
            let before = costs(&parts);
            parts.reverse();
            parts.sort_by_key(|part| part.inverse);
            prop_assert_eq!(costs(&parts), before);
        }
    }
}
